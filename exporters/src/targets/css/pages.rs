//! The package's own page and its README.

use serde_json::json;

use super::Recording;
use crate::flat::Clip;
use crate::prepare::Source;
use crate::targets::page::DemoPage;
use crate::text::{fill, identifier, readme_literal, script_literal};
use crate::{ExportError, Target};

const STYLESHEET: &str = "<link rel=\"stylesheet\" href=\"movie.css\">";
/// `?action=A&frame=N` keeps the stage's size.
const FITTING_STAGE: &str = "\n<style>body:not(.still) #stage { width: auto; height: auto; margin: 24px 0; }</style>";

pub(super) fn index(source: &Source, recording: &Recording, html: &str) -> Result<String, ExportError> {
    let describe = |(index, Clip { name, length, plays, speed, .. }): (usize, &Clip)| {
        let (class, next, fps) = (&recording.classes[index], recording.followers[index], source.rig.document().fps());
        json!({ "name": name, "className": class, "fps": fps * speed, "length": length, "plays": plays, "next": next })
    };
    let actions = script_literal(&recording.clips.iter().enumerate().map(describe).collect::<Vec<_>>())?;
    let scripts = format!("<script>\n{}startCssDemo({actions});\n</script>", include_str!("../../../page/css-demo.js"));
    let head = [STYLESHEET, if source.options.fit { FITTING_STAGE } else { "" }].concat();
    DemoPage { head: &head, stage: html, scripts: &scripts }.html(source, Target::Css)
}

pub(super) fn readme(source: &Source, recording: &Recording, live_layer: Option<&str>) -> Result<String, ExportError> {
    let cell = |text: &str| {
        let literal = readme_literal(text)?.replace('|', "\\u007c");
        Ok::<_, ExportError>(format!("`{literal}`"))
    };
    let row = |(index, clip): (usize, &Clip)| {
        let next = recording.followers[index].map(|next| cell(&recording.clips[next].name)).transpose()?;
        Ok(format!("| {} | `{}` | {} |\n", cell(&clip.name)?, recording.classes[index], next.unwrap_or_default()))
    };
    let rows = recording.clips.iter().enumerate().map(row).collect::<Result<String, ExportError>>()?;
    let stage = &source.rig.document().stage;
    let size = match source.options.fit {
        true => "It takes the width of the element that you paste it into, and keeps its proportions.".to_owned(),
        false => format!(
            "It is {} × {} pixels; export with `--fit` to scale it to its container.",
            stage.width, stage.height
        ),
    };
    let values = [("name", &*identifier(&source.name)), ("classes", &rows), ("size", &size)];
    let mut readme = fill(include_str!("../../../page/css-readme.md"), &values);
    if !recording.buttons.all.is_empty() {
        readme += include_str!("../../../page/css-readme-buttons.md");
    }
    if let Some(layer) = live_layer {
        let name = readme_literal(layer)?;
        readme += &fill(include_str!("../../../page/css-readme-text.md"), &[("layer", &name)]);
    }
    Ok(readme)
}

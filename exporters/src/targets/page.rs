//! The `index.html` of a package: the stage, the controls, and `?action=A&frame=N`.

use serde_json::json;

use crate::prepare::Source;
use crate::text::{escape_html, fill, script_literal};
use crate::{ExportError, Target};

/// A target's own part of the page. Each is HTML that is already escaped.
#[derive(Default)]
pub(crate) struct DemoPage<'a> {
    /// Goes into `<head>`.
    pub head: &'a str,
    /// Goes into `#stage`.
    pub stage: &'a str,
    /// Ends `<body>`. It must call `startDemo` of `page/controls.js` with the target's driver.
    pub scripts: &'a str,
}

impl DemoPage<'_> {
    pub fn html(&self, source: &Source, target: Target) -> Result<String, ExportError> {
        let stage = &source.rig.document().stage;
        let actions =
            source.actions.iter().map(|action| json!({ "name": action.name, "frames": action.frame_count() }));
        let values = [
            ("title", &*escape_html(&source.name)),
            ("target", target.name()),
            ("width", &stage.width.to_string()),
            ("height", &stage.height.to_string()),
            ("actions", &script_literal(&actions.collect::<Vec<_>>())?),
            ("controls", include_str!("../../page/controls.js")),
            ("head", self.head),
            ("stage", self.stage),
            ("scripts", self.scripts),
        ];
        Ok(fill(include_str!("../../page/index.html"), &values))
    }
}

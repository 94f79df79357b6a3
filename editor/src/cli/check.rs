//! `moorea check`.

use moorea_engine::Project;
use moorea_engine::unstable::{Link, why_not_classic};
use serde::Serialize;
use serde_json::Value;

use super::batch::Batch;
use super::{Choices, Failure};

pub(super) fn run(batch: &Batch, choices: &Choices) -> Result<(), Failure> {
    batch.run(choices, |index, project, outcome| {
        let summary = Summary::new(project);
        let gap = if index > 0 { "\n" } else { "" };
        outcome.text = format!("{gap}{}", summary.text(project.warnings().len()));
        if let Value::Object(data) = serde_json::to_value(summary)? {
            outcome.data = data;
        }
        batch.hold_to_strictness(outcome)
    })
}

/// What a project holds. The fields are the keys that `--json` prints.
#[derive(Serialize)]
struct Summary<'a> {
    name: &'a str,
    format: &'a str,
    armatures: &'a [String],
    width: u32,
    height: u32,
    fps: f64,
    layers: usize,
    bones: usize,
    images: usize,
    keys: usize,
    constraints: Vec<&'a str>,
    masks: Vec<&'a str>,
    skins: Vec<&'a str>,
    symbols: Vec<&'a str>,
    buttons: Vec<ButtonSummary<'a>>,
    actions: Vec<ActionSummary<'a>>,
}

#[derive(Serialize)]
struct ButtonSummary<'a> {
    layer: &'a str,
    label: &'a str,
    link: Option<&'a str>,
}

#[derive(Serialize)]
struct ActionSummary<'a> {
    name: &'a str,
    frames: u32,
    plays: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<&'a str>,
}

impl<'a> Summary<'a> {
    fn new(project: &'a Project) -> Self {
        let document = project.document();
        let (scene, armatures) = (document.root(), &project.details().armatures);
        let format = match why_not_classic(document) {
            _ if !armatures.is_empty() => "DragonBones",
            _ if project.details().is_psd => "Photoshop",
            None => "classic Tahiti",
            Some(_) => "Tahiti version 2",
        };
        let tracks = scene.actions.iter().flat_map(|action| action.all_tracks());
        let masks = project.rig().nodes().iter().filter(|node| node.instance == 0 && node.is_mask);
        let actions = scene.actions.iter().map(|action| ActionSummary {
            name: &action.name,
            frames: action.length,
            plays: action.plays,
            next: scene.next_action(action).map(|next| &*next.name),
        });
        let buttons = document.symbols().flat_map(|(_, symbol)| &symbol.layers).filter_map(|layer| {
            let button = layer.button.as_ref()?;
            Some(ButtonSummary {
                layer: &layer.name,
                label: &button.label,
                link: button.link.as_ref().map(Link::as_str),
            })
        });
        Self {
            name: project.name(),
            format,
            armatures,
            width: document.stage.width,
            height: document.stage.height,
            fps: scene.fps,
            layers: scene.layers.len(),
            bones: scene.layers.iter().filter(|layer| layer.length.is_some()).count(),
            images: document.textures.len(),
            keys: tracks.map(|(_, _, track)| track.keys().len()).sum(),
            constraints: scene.constraints.iter().map(|constraint| &*constraint.name).collect(),
            masks: masks.map(|node| &*node.layer.name).collect(),
            skins: project.skins().collect(),
            symbols: document.symbols().skip(1).map(|(_, symbol)| &*symbol.name).collect(),
            buttons: buttons.collect(),
            actions: actions.collect(),
        }
    }

    /// One subject to a line.
    fn text(&self, warnings: usize) -> String {
        let lines = [
            ("name", self.name.to_owned()),
            ("format", self.format.to_owned()),
            ("armatures", self.armatures.join(", ")),
            ("stage", format!("{} × {}, {} fps", self.width, self.height, self.fps)),
            ("layers", format!("{}, of which {} are bones", self.layers, self.bones)),
            ("images", self.images.to_string()),
            ("keys", self.keys.to_string()),
            ("constraints", self.constraints.join(", ")),
            ("masks", self.masks.join(", ")),
            ("skins", self.skins.join(", ")),
            ("symbols", self.symbols.join(", ")),
        ];
        let actions = self.actions.iter().map(|action| ("action", action.text()));
        let buttons = self.buttons.iter().map(|button| ("button", button.text()));
        let all = lines.into_iter().chain(buttons).chain(actions).chain([("warnings", warnings.to_string())]);
        let filled = all.filter(|(_, value)| !value.is_empty());
        filled.map(|(subject, value)| format!("{subject:<12}{}\n", value.replace(char::is_control, " "))).collect()
    }
}

impl ButtonSummary<'_> {
    fn text(&self) -> String {
        format!(
            "{}: \"{}\", {}",
            self.layer,
            self.label,
            self.link.map_or("no link".to_owned(), |link| format!("to {link}"))
        )
    }
}

impl ActionSummary<'_> {
    fn text(&self) -> String {
        let plays = match self.plays {
            0 => "loops".to_owned(),
            1 => "plays once".to_owned(),
            times => format!("plays {times} times"),
        };
        let then = self.next.map(|next| format!(", then {next}")).unwrap_or_default();
        format!("{}: {} {}, {plays}{then}", self.name, self.frames, if self.frames == 1 { "frame" } else { "frames" })
    }
}

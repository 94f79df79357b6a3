//! The dockable panels, one to a folder. A panel keeps only how it is scrolled, folded or being dragged; it reads
//! everything else from the [`Editor`] on each frame.

mod actions;
mod art;
mod curves;
mod dock;
mod history;
mod inspector;
mod layers;
mod library;
mod mask_marks;
mod problems;
mod skins;
mod targets;
mod time;
mod timeline;
mod viewport;

use eframe::egui::{Context, Ui};
use moorea_engine::unstable::{DisplayKind, Document, Layer, LayerId};
use serde::{Deserialize, Serialize};

pub use art::take_wish_for_fonts;
pub use dock::Dock;
pub use inspector::begin_naming_event;
pub use viewport::{Camera, allow_slow_clicks, install_renderer, state_note, tool_hint};

use crate::command::Command;
use crate::edit::rig::ik;
use crate::state::Editor;
use crate::theme::{Icon, icon};

/// Names a panel in the dock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Panel {
    Viewport,
    Targets,
    Layers,
    Library,
    History,
    Problems,
    Inspector,
    Actions,
    Skins,
    Timeline,
    Curves,
}

impl Panel {
    fn title(self) -> &'static str {
        match self {
            Self::Viewport => "Viewport",
            Self::Targets => "Targets",
            Self::Layers => "Layers",
            Self::Library => "Library",
            Self::History => "History",
            Self::Problems => "Problems",
            Self::Inspector => "Inspector",
            Self::Actions => "Actions",
            Self::Skins => "Skins",
            Self::Timeline => "Timeline",
            Self::Curves => "Curves",
        }
    }
}

/// The state of every panel, for one open project.
#[derive(Default)]
pub struct Panels {
    pub viewport: viewport::Viewport,
    targets: targets::Targets,
    layers: layers::Layers,
    library: library::Library,
    history: history::HistoryPanel,
    timeline: timeline::Timeline,
    curves: curves::Curves,
    pub time: time::TimeView,
    actions: actions::Actions,
    skins: skins::Skins,
    /// Keeps what egui remembers of the panels, such as how far they are scrolled, apart from an earlier project's.
    opened_in_pass: u64,
}

impl Panels {
    pub fn new(ctx: &Context) -> Self {
        Self { opened_in_pass: ctx.cumulative_pass_nr(), ..Self::default() }
    }

    fn show(&mut self, panel: Panel, ui: &mut Ui, editor: &mut Editor) {
        match panel {
            Panel::Viewport => {
                self.viewport.show(ui, editor);
                library::accept_drop_on_stage(ui, editor, self.viewport.camera());
            }
            Panel::Targets => self.targets.show(ui, editor),
            Panel::Layers => self.layers.show(ui, editor),
            Panel::Library => self.library.show(ui, editor),
            Panel::History => self.history.show(ui, editor),
            Panel::Problems => problems::show(ui, editor),
            Panel::Inspector => inspector::show(ui, editor),
            Panel::Actions => self.actions.show(ui, editor),
            Panel::Skins => self.skins.show(ui, editor),
            Panel::Timeline => self.timeline.show(ui, editor, &mut self.time),
            Panel::Curves => self.curves.show(ui, editor, &mut self.time),
        }
    }

    /// The command that a shortcut stands for in the panel where the user is at work.
    pub fn reinterpret(&self, command: Command) -> Command {
        self.library.reinterpret(command)
    }

    /// Offers a command to the panels that have commands of their own.
    pub fn run(&mut self, command: Command, editor: &mut Editor) {
        self.layers.run(command, editor);
        self.library.run(command, editor);
        self.viewport.run(command, editor);
        self.time.run(command);
        self.curves.run(command, editor);
        self.actions.run(command);
        self.skins.run(command, editor);
    }
}

fn layer_icon(document: &Document, layer: &Layer) -> Icon {
    if ik::all(document.root()).any(|(_, ik)| ik.target == layer.id) {
        return icon::TARGET;
    }
    match layer.displays.first().map(|display| &display.kind) {
        Some(DisplayKind::Symbol { .. }) => return icon::CUBE,
        _ if layer.button.is_some() => return icon::CURSOR_CLICK,
        Some(DisplayKind::HitArea(_)) => return icon::HAND_TAP,
        _ => {}
    }
    match (layer.length, layer.setup.image.is_some() || !layer.displays.is_empty()) {
        (Some(_), _) => icon::BONE,
        (None, true) => art::layer_icon(document, layer).unwrap_or(icon::IMAGE),
        (None, false) => icon::BOUNDING_BOX,
    }
}

/// Tells a list when to scroll to the primary selected layer: once, when it changes.
#[derive(Default)]
struct SelectionFollower(Option<LayerId>);

impl SelectionFollower {
    fn newly_selected(&mut self, editor: &Editor) -> Option<LayerId> {
        let primary = editor.selection.primary();
        let previous = std::mem::replace(&mut self.0, primary);
        primary.filter(|_| previous != primary)
    }
}

//! Editing inside a symbol.
//!
//! While one is open, [`Editor::document`] has it in the scene's place, so panels, tools and edits work on it
//! unawares. Saving, exporting and problems use [`Editor::whole_document`].

use std::cell::OnceCell;
use std::sync::Arc;

use glam::{DAffine2, DVec2};
use moorea_engine::DrawList;
use moorea_engine::unstable::{Action, ActionId, Display, DisplayKind, Document, LayerId, Rig, Shown, SymbolId};

use super::{Editor, Mode, Notice, Scene};
use crate::edit::clipboard::layers::Site;
use crate::edit::{stage, symbols};

/// The opacity of what lies round an open symbol.
const DIMMED: f64 = 0.28;

/// One open symbol, and how things stood outside it.
#[derive(Clone)]
pub(super) struct Level {
    symbol: SymbolId,
    entrance: Entrance,
    outer_action: Option<ActionId>,
    outer_mode: Mode,
    outer_frame: u32,
}

#[derive(Clone, Copy)]
enum Entrance {
    Instance(LayerId),
    /// It shows alone, moved by this much to the middle of the stage.
    Library(DVec2),
}

impl Level {
    fn shown_action(&self) -> Option<ActionId> {
        self.outer_action.filter(|_| self.outer_mode == Mode::Animate)
    }
}

/// What is worked out from the document while a symbol is open, on first use after each change.
#[derive(Default)]
pub(super) struct Outside {
    document: OnceCell<Document>,
    rig: OnceCell<Result<Arc<Rig>, String>>,
    surroundings: OnceCell<Surroundings>,
}

impl Outside {
    pub fn forget_picture(&mut self) {
        self.surroundings.take();
    }
}

/// What lies round the open symbol.
#[derive(Default)]
pub struct Surroundings {
    /// Where its instance puts it in the scene.
    pub scene_from_symbol: DAffine2,
    /// Everything else, dimmed, in the symbol's coordinates.
    pub picture: DrawList,
}

impl Editor {
    /// The project's own document, whichever symbol is open.
    pub fn whole_document(&self) -> &Document {
        if self.levels.is_empty() {
            return &self.document;
        }
        self.outside.document.get_or_init(|| symbols::exchanged(&self.document, self.open_symbol()))
    }

    pub(super) fn whole_rig(&self) -> Result<Arc<Rig>, String> {
        if self.levels.is_empty() {
            return Ok(Arc::clone(self.scene()?.rig()));
        }
        self.outside.rig.get_or_init(|| Rig::new(self.whole_document()).map(Arc::new)).clone()
    }

    /// The open symbols, from the outermost.
    pub fn open_symbols(&self) -> impl ExactSizeIterator<Item = SymbolId> {
        self.levels.iter().map(|level| level.symbol)
    }

    /// What is being edited, by its id in the whole document.
    pub fn open_symbol(&self) -> SymbolId {
        self.open_symbols().last().unwrap_or(SymbolId::ROOT)
    }

    /// Turns an id of the whole document into one of [`Self::document`], and back.
    pub fn exchanged_id(&self, id: SymbolId) -> SymbolId {
        symbols::exchanged_id(id, self.open_symbol())
    }

    /// The scene's own action and frame. They stand still while a symbol is open.
    pub fn scene_moment(&self) -> (Option<&Action>, f64) {
        let Some(level) = self.levels.first() else { return (self.action(), self.playback.position()) };
        (level.shown_action().and_then(|id| self.whole_document().root().action(id)), level.outer_frame.into())
    }

    /// The symbol that a layer shows at the playhead, or else the first that it may.
    pub fn placing(&self, layer: LayerId) -> Option<&Display> {
        let is_symbol = |display: &&Display| matches!(display.kind, DisplayKind::Symbol { .. });
        let mut placings = self.document.root().layer(layer)?.displays.iter().filter(is_symbol).peekable();
        let first = *placings.peek()?;
        let shown = self.scene().ok().and_then(|scene| scene.layer_pose(layer)?.shown);
        placings.find(|display| shown == Some(Shown::Display(display.id))).or(Some(first))
    }

    /// Opens the symbol that a layer places, at the action and frame that it shows there.
    pub fn enter_instance(&mut self, layer: LayerId) {
        let Some(&Display { id, kind: DisplayKind::Symbol { symbol, .. }, .. }) = self.placing(layer) else { return };
        let playing = self.scene().ok().and_then(|scene| {
            let instance = scene.rig().nodes().get(scene.rig().node_of(layer)?)?.placed_instance(Shown::Display(id))?;
            scene.pose().instances().get(instance).filter(|pose| pose.active).map(|pose| (pose.action, pose.frame))
        });
        let (action, frame) = playing.unwrap_or_default();
        self.enter(self.exchanged_id(symbol), Entrance::Instance(layer), action, frame.round() as u32);
    }

    /// Opens a symbol of the library on an empty stage.
    pub fn enter_symbol(&mut self, id: SymbolId) {
        if self.leave_to(0) && id != SymbolId::ROOT && self.document.symbol(id).is_some() {
            let shift = stage::middle(&self.document.stage) - symbols::middle(&self.document, id);
            self.enter(id, Entrance::Library(shift), None, 0);
        }
    }

    /// Closes symbols until `depth` are open, and says whether it could.
    pub fn leave_to(&mut self, depth: usize) -> bool {
        let Some(level) = self.levels.get(depth).cloned() else { return true };
        if !self.open(self.levels.iter().take(depth).cloned().collect(), level.outer_action, level.outer_frame) {
            return false;
        }
        self.mode = level.outer_mode;
        if let Entrance::Instance(layer) = level.entrance {
            self.selection.set_layers(self.document.root().layer(layer).map(|layer| layer.id));
        }
        true
    }

    /// [`Self::try_edit`] for a change to the symbols. It is also refused if the whole project would not play.
    pub fn edit_symbols<R>(&mut self, name: &str, edit: impl FnOnce(&mut Document) -> Result<R, String>) -> Option<R> {
        let (open, innermost): (Vec<_>, _) = (self.open_symbols().collect(), self.open_symbol());
        self.try_edit(name, |document| {
            let result = edit(document)?;
            if open.iter().any(|id| document.symbol(*id).is_none()) {
                return Err("A symbol cannot be deleted while it is being edited".to_owned());
            }
            Rig::new(&symbols::exchanged(document, innermost))
                .map_err(|fault| format!("It would not play: {fault}"))?;
            Ok(result)
        })
    }

    /// Where copied layers come from, and pasted ones go.
    pub fn site(&self) -> Site {
        let stage_from_scene = DAffine2::from_translation(self.document.stage.origin.map(f64::from).into());
        let scene_from_document = self.surroundings().map_or(DAffine2::IDENTITY, |around| around.scene_from_symbol);
        let (project, scene) = (self.identity, self.exchanged_id(SymbolId::ROOT));
        Site { project, scene, stage_from_document: stage_from_scene * scene_from_document }
    }

    /// `None` while the scene itself is being edited.
    pub fn surroundings(&self) -> Option<&Surroundings> {
        (!self.levels.is_empty()).then(|| self.outside.surroundings.get_or_init(|| self.look_around()))
    }

    fn enter(&mut self, symbol: SymbolId, entrance: Entrance, action: Option<ActionId>, frame: u32) {
        let (outer_action, outer_mode, outer_frame) = (self.action, self.mode, self.playback.frame());
        let level = Level { symbol, entrance, outer_action, outer_mode, outer_frame };
        self.open(self.levels.iter().cloned().chain([level]).collect(), action, frame);
    }

    fn open(&mut self, levels: Vec<Level>, action: Option<ActionId>, frame: u32) -> bool {
        if !self.unkeyed.is_empty() {
            self.notice = Some(Notice::Problem("Key or discard the unkeyed changes first".to_owned()));
            return false;
        }
        self.finish_gesture();
        let whole = self.whole_document().clone();
        self.levels = levels;
        self.document = symbols::exchanged(&whole, self.open_symbol());
        self.action = action;
        self.selection.set_layers([]);
        self.playback.seek(frame);
        self.playback.range = None;
        self.document_changed();
        true
    }

    fn look_around(&self) -> Surroundings {
        let (mut around, mut outer) = (Surroundings::default(), SymbolId::ROOT);
        for level in &self.levels {
            match level.entrance {
                Entrance::Library(shift) => around.scene_from_symbol = DAffine2::from_translation(shift),
                Entrance::Instance(host) => {
                    if let Ok(mut scene) = Scene::new(&symbols::exchanged(self.whole_document(), outer), &self.skins) {
                        scene.go_to((level.shown_action(), level.outer_frame.into()));
                        around = around.entered(&scene, host);
                    }
                }
            }
            outer = level.symbol;
        }
        around
    }
}

impl Surroundings {
    /// From inside the symbol that `host` places in `scene`.
    fn entered(&self, scene: &Scene, host: LayerId) -> Self {
        let placement = scene.rig().node_of(host).map(|node| scene.pose().display_world(scene.rig(), node));
        // An instance that is scaled to nothing could not be worked in.
        let outer_from_inner = placement.filter(|it| it.matrix2.determinant().abs() > 1e-6).unwrap_or_default();
        let inner_from_outer = outer_from_inner.inverse();
        let others = scene.draw_list().parts().filter(|part| scene.layer_of(part.draw().node) != Some(host));
        let mut picture = self.picture.clone();
        others.for_each(|part| picture.push_part(part));
        picture.draws_mut().iter_mut().skip(self.picture.parts().len()).for_each(|draw| draw.alpha *= DIMMED);
        picture.transform(inner_from_outer);
        Self { scene_from_symbol: self.scene_from_symbol * outer_from_inner, picture }
    }

    /// With the open symbol's own picture in front.
    pub fn behind(&self, own: &DrawList) -> DrawList {
        let mut list = self.picture.clone();
        own.parts().for_each(|part| list.push_part(part));
        list
    }
}

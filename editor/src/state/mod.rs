//! The editor without its window: one open project, and where the user is in it.

mod art;
mod campaign_problems;
mod changes;
mod exporting;
mod history;
mod keys;
mod meshing;
mod nesting;
mod outline;
mod pictures;
mod placing;
mod playback;
mod problems;
mod saving;
mod scene;
mod selection;
mod sequence;
mod simulated;
mod solo;
mod storage;
mod unkeyed;
mod view;
mod wardrobe;

use std::cell::{OnceCell, RefCell};
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use moorea_engine::Project;
use moorea_engine::unstable::{Action, ActionId, Document, LayerId, Picture, SymbolId, TextureId};

pub use self::art::{ArtKind, Drawing, Typing, TypingInto};
use self::changes::Gesture;
pub use self::exporting::{ExportSettings, ExportSnapshot};
pub use self::history::History;
pub use self::meshing::{Meshing, PosedMesh};
pub use self::nesting::Surroundings;
use self::nesting::{Level, Outside};
pub use self::outline::{OutlineRow, outline};
pub use self::playback::Playback;
pub use self::problems::{Place, Problem};
pub use self::saving::{NotSaved, Revision, Save, Saved};
pub use self::scene::Scene;
pub use self::selection::Selection;
pub use self::unkeyed::Unkeyed;
pub use self::view::{Axes, Onion, Tool, ViewOptions};
use crate::backup::Fingerprint;
use crate::command::Command;
use crate::edit::pose::Target;

/// What a change to a layer means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It changes the pose that every action starts from.
    Setup,
    /// It sets a key at the playhead.
    Animate,
}

/// A line for the status bar. It stays until the next change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    Working(String),
    Done(String),
    Problem(String),
}

/// One open project. Its document changes only through [`Self::edit`], [`Self::drag`] and their kin.
pub struct Editor {
    /// With the open symbol, if there is one, in the scene's place.
    document: Document,
    /// The open symbols, from the outermost.
    levels: Vec<Level>,
    outside: Outside,
    /// The name, path and warnings. Its own document is the one that was opened.
    project: Project,
    /// Tells it from every other open project, in this process or another.
    identity: u64,
    /// The file that it was last saved as or opened from.
    source: Option<PathBuf>,
    /// What its own file held when it was last read or written.
    on_disk: Option<Fingerprint>,
    /// Since the last save.
    export_settings_changed: bool,
    /// Where the user last exported to, since opening the project.
    pub exported_to: Option<PathBuf>,
    /// The folder of the Flash player, from the preferences.
    pub ruffle: Option<PathBuf>,
    history: History,
    gesture: Gesture,
    mode: Mode,
    /// Kept in Setup, to come back to.
    action: Option<ActionId>,
    /// The skins that the viewport shows.
    skins: Vec<String>,
    /// Made on first use after each change.
    scene: RefCell<Option<Rc<Scene>>>,
    unkeyed: Unkeyed,
    /// The scene with the unkeyed changes of one frame.
    unkeyed_scene: RefCell<Option<Rc<Scene>>>,
    solo: Vec<LayerId>,
    solo_scene: RefCell<Option<Rc<Scene>>>,
    problems: OnceCell<Vec<Problem>>,
    /// Files that the window has yet to start watching.
    picture_files: Vec<(PathBuf, Arc<Picture>)>,
    /// In the library, in the order they were chosen.
    pub selected_images: Vec<TextureId>,
    /// In the library, by its id in the whole document.
    pub selected_symbol: Option<SymbolId>,
    requests: Vec<Command>,
    pub selection: Selection,
    pub meshing: Meshing,
    pub playback: Playback,
    pub view: ViewOptions,
    pub notice: Option<Notice>,
}

impl Editor {
    /// A project with actions starts in Animate, on the first.
    pub fn new(project: Project) -> Self {
        let mut editor = Self {
            document: project.document().clone(),
            levels: Vec::new(),
            outside: Outside::default(),
            project,
            identity: RandomState::new().hash_one(std::process::id()),
            source: None,
            on_disk: None,
            export_settings_changed: false,
            exported_to: None,
            ruffle: None,
            history: History::default(),
            gesture: Gesture::None,
            mode: Mode::Animate,
            action: None,
            skins: Vec::new(),
            scene: RefCell::default(),
            unkeyed: Unkeyed::default(),
            unkeyed_scene: RefCell::default(),
            solo: Vec::new(),
            solo_scene: RefCell::default(),
            problems: OnceCell::new(),
            picture_files: Vec::new(),
            selected_images: Vec::new(),
            selected_symbol: None,
            requests: Vec::new(),
            selection: Selection::default(),
            meshing: Meshing::default(),
            playback: Playback::default(),
            view: ViewOptions::default(),
            notice: None,
        };
        editor.document_changed();
        editor
    }

    /// What is being edited. Its root is the open symbol, if there is one: see [`Self::whole_document`].
    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// Always Setup while there is no action.
    pub fn mode(&self) -> Mode {
        if self.action.is_some() { self.mode } else { Mode::Setup }
    }

    pub fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
        self.playback.pause();
        self.selection.keys.clear();
    }

    /// The action being animated; `None` in Setup.
    pub fn action(&self) -> Option<&Action> {
        self.document().root().action(self.action.filter(|_| self.mode == Mode::Animate)?)
    }

    /// Switches to Animate, at the start of an action. Playback goes on if it was running.
    pub fn show_action(&mut self, action: ActionId) {
        let was_playing = self.playback.is_playing();
        self.action = Some(action);
        self.set_mode(Mode::Animate);
        self.playback.seek(0);
        self.playback.range = None;
        if was_playing {
            self.playback.play(self.action().map_or(0, |action| action.length));
        }
    }

    /// Where a changed value goes now.
    pub fn target(&self) -> Target {
        self.action().map_or(Target::Setup, |action| Target::Key { action: action.id, frame: self.playback.frame() })
    }

    /// Lets `seconds` of playback pass.
    pub fn advance(&mut self, seconds: f64) {
        if let Some(run) = self.playback.sequence() {
            return self.advance_sequence(run, seconds);
        }
        let (speed, length) = self.action().map_or((0.0, 0), |action| (action.speed, action.length));
        self.playback.advance(seconds * self.document().fps() * speed, length);
    }

    /// The document posed at the playhead.
    ///
    /// # Errors
    /// Says why the document cannot be played.
    pub fn scene(&self) -> Result<Rc<Scene>, String> {
        self.cached_scene(&self.scene, || self.document.clone())
    }

    fn cached_scene(
        &self,
        cache: &RefCell<Option<Rc<Scene>>>,
        document: impl FnOnce() -> Document,
    ) -> Result<Rc<Scene>, String> {
        let moment = (self.action().map(|action| action.id), self.playback.position());
        let mut cached = cache.borrow_mut();
        let scene = match &mut *cached {
            Some(scene) => scene,
            None => cached.insert(Rc::new(Scene::new(&document(), &self.skins)?)),
        };
        if !scene.is_at(moment) {
            Rc::make_mut(scene).go_to(moment);
        }
        Ok(Rc::clone(scene))
    }

    /// Queues a command, to run once the panels have been drawn.
    pub fn request(&mut self, command: Command) {
        self.requests.push(command);
    }

    pub fn take_requests(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.requests)
    }

    /// Drops whatever was derived from the old document, or names something that is gone.
    fn document_changed(&mut self) {
        self.scene.take();
        self.outside = Outside::default();
        self.skins.retain(|skin| self.document.skin(skin).is_some());
        self.selected_symbol.take_if(|symbol| self.document.symbol(*symbol).is_none());
        self.unkeyed_scene.take();
        self.unkeyed.prune(&self.document);
        self.notice = None;
        self.problems.take();
        self.solo_scene.take();
        self.selected_images.retain(|image| self.document.textures.contains_key(image));
        let root = self.document.root();
        self.solo.retain(|&layer| root.layer(layer).is_some());
        let action = self.action.and_then(|id| root.action(id)).or(root.actions.first().map(AsRef::as_ref));
        self.action = action.map(|action| action.id);
        self.selection.prune(root, action);
    }
}

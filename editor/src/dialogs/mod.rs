//! Modal dialogs. Each is shown once a frame until its [`Outcome`] is no longer pending.

mod backups;
mod browser;
mod chooser;
mod export;
mod frame;
mod listing;
mod questions;
mod sequence;

pub use backups::{Conflict, KeptList, Wish, ask_about_conflict};
pub use chooser::{Chooser, PathKind, PathRequest, has_extension};
pub use export::{ExportDialog, ROUTES, Titled};
pub use frame::{Outcome, buttons, confirm_button, confirm_or_cancel, dialog, progress_dialog, wide_dialog};
pub use questions::{Choice, Message, Unsaved, ask_about_unsaved};
pub use sequence::{SequenceDialog, SheetDialog};

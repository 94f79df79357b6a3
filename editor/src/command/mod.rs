//! Commands: declared in `table`, carried out in `run`, and offered through `controls` and `keyboard`.

mod controls;
mod keyboard;
mod run;
mod table;

pub use keyboard::take_shortcuts;
pub use table::Command;

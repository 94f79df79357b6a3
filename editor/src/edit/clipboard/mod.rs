//! Keys and layers as text for the system's clipboard. The text holds all that they need, so that it can be pasted
//! in another action, symbol, project or running editor.

pub mod keys;
pub mod layers;

/// Why a text cannot be pasted.
pub const NEITHER: &str = "The clipboard holds neither layers nor keys";

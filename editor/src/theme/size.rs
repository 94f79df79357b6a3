//! Sizes in points.

pub const TEXT: f32 = 12.0;
pub const TEXT_SMALL: f32 = 10.5;
pub const TEXT_HEADING: f32 = 16.0;
pub const TEXT_TITLE: f32 = 28.0;
pub const ICON: f32 = 15.0;

pub const GAP: f32 = 8.0;
pub const GAP_SMALL: f32 = 4.0;
pub const PADDING: f32 = 12.0;
/// One level of a tree, and the slot that a row's icon or fold triangle takes.
pub const INDENT: f32 = 16.0;

pub const ROW: f32 = 24.0;
pub const CONTROL: f32 = 22.0;
pub const TAB_BAR: f32 = 26.0;
pub const TOOLBAR: f32 = 32.0;
pub const TOP_BAR: f32 = 36.0;
pub const PROPERTY_LABEL: f32 = 80.0;
pub const DIALOG_WIDTH: f32 = 440.0;

pub const RADIUS: u8 = 4;
pub const RADIUS_POPUP: u8 = 6;

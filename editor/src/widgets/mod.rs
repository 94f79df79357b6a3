//! The widgets that every panel shares. They know the theme and nothing of the document.

mod arithmetic;
mod button;
mod field;
mod layout;
mod list_tools;
mod row;
mod selection_box;
mod thumbnail;

pub use button::{icon_button, primary_button, secondary_button, toggle_button};
pub use field::{
    FieldChange, NumberField, drop_down, focus_and_select, focus_name_field, format_number, line_field, name_field,
    text_field,
};
pub use layout::{
    divider, empty_note, footer, list, property, right_aligned, section, shared_width, side_note, toolbar,
};
pub use list_tools::{
    InlineRename, drag_label, matches_search, paint_drop_target, scroll_while_dragging, search_field,
};
pub use row::{Badge, Fold, Row, RowResponse, Switch};
pub use selection_box::paint_selection_box;
pub use thumbnail::Thumbnails;

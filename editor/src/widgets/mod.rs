//! The widgets that every panel shares. They know the theme and nothing of the document.

mod button;
mod field;
mod layout;
mod row;

pub use button::{icon_button, primary_button, secondary_button, toggle_button};
pub use field::{FieldChange, NumberField, name_field, text_field};
pub use layout::{divider, empty_note, list, property, right_aligned, section, toolbar};
pub use row::{Fold, Row, RowResponse, Switch};

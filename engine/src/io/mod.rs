//! Files: finding them, reading JSON as people write it, and writing without ever leaving half a file.

mod archive;
mod atomic;
mod folder;
mod foreign;
mod json;
mod layout;
mod names;
mod paths;
mod repeats;
mod script;
mod text;

pub use atomic::{write_atomically, write_together};
pub use folder::{Folder, IMAGE_EXTENSIONS, extension, file_name, read_file, stem};
pub use foreign::{foreign_file, foreign_json};
pub use json::Json;
pub use layout::{number, to_text};
pub use names::{is_device_name, portable_name};
pub use paths::{absolute_path, relative_path};
pub(crate) use text::parse_json_with_repeats;
pub use text::{check_json_limits, check_text_size, decode_text, parse_json};

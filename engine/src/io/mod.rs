//! Files: finding them, reading JSON as people write it, and writing without ever leaving half a file.

mod atomic;
mod folder;
mod json;
mod layout;
mod paths;
mod text;

pub use atomic::{write_atomically, write_together};
pub use folder::{Folder, IMAGE_EXTENSIONS, extension, file_name, read_file, stem};
pub use json::Json;
pub use layout::{number, to_text};
pub use paths::{absolute_path, relative_path};
pub use text::parse_json;

//! What goes wrong, said in one line.

use std::fmt;
use std::path::{Path, PathBuf};

/// Why something could not be opened, saved or found. It prints as one line: the file, the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: Option<PathBuf>,
    cause: String,
}

impl Error {
    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.file.get_or_insert_with(|| file.as_ref().to_owned());
        self
    }

    /// For a name that is not among those there are.
    pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<String> = known.into_iter().map(|name| format!("\"{name}\"")).collect();
        let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        format!("there is no {kind} named \"{name}\"; there are: {known}").into()
    }
}

impl From<String> for Error {
    fn from(cause: String) -> Self {
        Self { file: None, cause }
    }
}

impl From<&str> for Error {
    fn from(cause: &str) -> Self {
        cause.to_owned().into()
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        let text = error.to_string();
        text.split(" (os error").next().unwrap_or(&text).into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        f.write_str(&self.cause.replace(char::is_control, " "))
    }
}

impl std::error::Error for Error {}

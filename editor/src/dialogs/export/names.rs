//! What the interface calls the export's choices, whose own names are spelled for the command line.

use moorea_exporters::{Module, PictureFormat, Target};

use super::routes::ROUTES;

pub trait Titled {
    fn title(&self) -> &str;
}

impl Titled for Target {
    fn title(&self) -> &str {
        ROUTES.iter().find(|route| route.target == *self).map_or(self.name(), |route| route.title)
    }
}

impl Titled for Module {
    fn title(&self) -> &str {
        match self {
            Self::Standalone => "Script tags",
            Self::Esm => "ES modules",
            Self::CommonJs => "CommonJS",
            Self::Amd => "AMD (RequireJS)",
            Self::Cmd => "CMD (Sea.js)",
            Self::Kissy => "KISSY",
            other => other.name(),
        }
    }
}

impl Titled for PictureFormat {
    fn title(&self) -> &str {
        match self {
            Self::Png => "PNG",
            Self::WebP => "WebP",
            other => other.name(),
        }
    }
}

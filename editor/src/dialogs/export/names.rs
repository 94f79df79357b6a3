//! What the interface calls the export's choices, whose own names are spelled for the command line.

use moorea_exporters::{Module, PictureFormat, Target};

pub trait Titled {
    fn title(&self) -> &str;

    /// What the choice is for, where its title does not say.
    fn hint(&self) -> Option<&'static str> {
        None
    }
}

impl Titled for String {
    fn title(&self) -> &str {
        self
    }
}

impl Titled for Target {
    fn title(&self) -> &str {
        match self {
            Self::Css => "CSS",
            Self::Dom => "DOM",
            Self::Canvas => "Canvas",
            Self::WebGl => "WebGL",
            Self::Auto => "Automatic",
            Self::Flash => "Flash",
            Self::Tahiti => "Tahiti",
            Self::DragonBones => "DragonBones",
            other => other.name(),
        }
    }

    fn hint(&self) -> Option<&'static str> {
        Some(match self {
            Self::Css => "HTML and keyframes, with no script",
            Self::Dom => "A script that moves HTML elements",
            Self::Canvas => "A script that draws on a 2D canvas",
            Self::WebGl => "A script that draws on the graphics card",
            Self::Auto => "WebGL, Canvas and DOM in one package, which uses the best that works",
            Self::Flash => "A SWF file",
            Self::Tahiti => "Classic Tahiti JSON and one picture",
            Self::DragonBones => "A skeleton and atlas for any engine with a DragonBones runtime",
            _ => return None,
        })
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

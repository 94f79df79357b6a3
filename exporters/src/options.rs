//! What to export, and how.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::ExportError;

/// Declares a choice whose names are the same on the command line, in saved settings and in folders.
macro_rules! named_choice {
    ($(#[$meta:meta])* $choice:ident, $what:literal { $($(#[$variant_meta:meta])* $variant:ident = $name:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $choice {
            $($(#[$variant_meta])* #[serde(rename = $name)] $variant,)+
        }

        impl $choice {
            /// Every choice.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name that [`FromStr`] reads.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        impl fmt::Display for $choice {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl FromStr for $choice {
            type Err = ExportError;

            fn from_str(text: &str) -> Result<Self, ExportError> {
                Self::ALL.iter().copied().find(|choice| choice.name() == text).ok_or_else(|| {
                    ExportError::Options(format!("no {} is called {text:?}; choose from {}", $what, [$($name),+].join(", ")))
                })
            }
        }
    };
}

named_choice! {
    /// What a package plays on. Its name is also the package's folder.
    Target, "target" {
        /// HTML and `@keyframes`, with no script.
        Css = "css",
        /// The browser runtime, moving HTML elements.
        Dom = "dom",
        /// The browser runtime, drawing on a 2D canvas.
        Canvas = "canvas",
        /// The browser runtime, drawing with WebGL 1.
        WebGl = "webgl",
        /// The browser runtime with all three renderers, using the best that works.
        Auto = "auto",
        /// A view for the Hilo game engine.
        Hilo = "hilo",
        /// A container for PixiJS 8.
        Pixi = "pixi",
        /// A SWF file.
        Flash = "flash",
        /// Flat, classic Tahiti JSON and one picture.
        Tahiti = "tahiti",
        /// A DragonBones 5.5 skeleton and its atlas.
        DragonBones = "dragonbones",
        /// Rendered frames in a sprite sheet, with a JSON-hash atlas.
        Sheet = "sheet",
        /// A PNG file for each frame.
        Png = "png",
        /// An animated GIF for each action.
        Gif = "gif",
        /// An animated PNG for each action.
        Apng = "apng",
        /// An H.264 video for each action. It needs ffmpeg on the PATH.
        Mp4 = "mp4",
    }
}

impl Target {
    /// The targets that draw the editor's picture in a browser, which preview and verify show.
    #[cfg(feature = "unstable")]
    pub const FIVE: [Self; 5] = [Self::Css, Self::Dom, Self::Canvas, Self::WebGl, Self::Flash];
}

named_choice! {
    /// How the scripts of a package are loaded.
    #[derive(Default)]
    Module, "module format" {
        /// Plain `<script>` tags, which set globals.
        #[default]
        Standalone = "standalone",
        /// ES modules.
        Esm = "esm",
        /// `require` and `module.exports`.
        CommonJs = "commonjs",
        /// RequireJS.
        Amd = "amd",
        /// Sea.js.
        Cmd = "cmd",
        /// KISSY 1.4.
        Kissy = "kissy",
    }
}

named_choice! {
    /// How atlas pages are encoded. Both are lossless.
    #[derive(Default)]
    PictureFormat, "picture format" {
        /// PNG.
        #[default]
        Png = "png",
        /// WebP.
        WebP = "webp",
    }
}

/// The settings of an export. Start from the default and change fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The packages to write.
    pub targets: Vec<Target>,
    /// The actions to include, by name. Empty means all.
    pub actions: Vec<String>,
    /// The skins that the movie wears at first, later ones on top. The browser runtime carries the others too.
    pub skins: Vec<String>,
    /// Atlas pixels per image pixel. The stage keeps its size, except in rendered frames, which grow with it.
    pub scale: f64,
    /// Rendered frames a second, in place of the stage's rate. Actions keep their duration.
    pub fps: Option<f64>,
    /// Red, green and blue in place of the stage's own colour.
    pub background: Option<[u8; 3]>,
    /// Whether the stage's own colour is left out.
    pub transparent: bool,
    /// How scripts are wrapped.
    pub module: Module,
    /// How atlas pages are encoded.
    pub picture_format: PictureFormat,
    /// A folder holding `ruffle.js`, to copy into the Flash package.
    pub ruffle: Option<PathBuf>,
    /// Whether the Tahiti package holds a script, `var name = {…};`, as the Flash plug-in wrote, in place of JSON.
    pub tahiti_script: bool,
    /// Whether PNG pictures are reduced to 256 colours.
    pub palette: bool,
    /// Whether a package for a page is one self-contained HTML file.
    pub single_file: bool,
    /// Whether the css target takes the width of its container.
    pub fit: bool,
    /// What the css target shows to a visitor who prefers reduced motion.
    pub poster: Option<Poster>,
    /// Whether the browser runtime carries the camera even for a small movie. A large one always has it.
    pub camera: bool,
}

/// One frame that stands for a whole movie.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Poster {
    /// The name of an exported action.
    pub action: String,
    /// From 0 to the action's length.
    pub frame: u32,
}

impl Poster {
    /// A frame of an action.
    pub fn new(action: impl Into<String>, frame: u32) -> Self {
        Self { action: action.into(), frame }
    }
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self {
            targets: vec![Target::Auto],
            actions: Vec::new(),
            skins: Vec::new(),
            scale: 1.0,
            fps: None,
            background: None,
            transparent: false,
            module: Module::default(),
            picture_format: PictureFormat::default(),
            ruffle: None,
            tahiti_script: false,
            palette: false,
            single_file: false,
            fit: false,
            poster: None,
            camera: false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_saved_by_an_older_release_still_load() {
        let options: ExportOptions = serde_json::from_str(r#"{"targets":["webgl"],"module":"commonjs"}"#).unwrap();
        assert_eq!((options.targets, options.module, options.scale), (vec![Target::WebGl], Module::CommonJs, 1.0));
    }

    #[test]
    fn an_unknown_name_lists_the_choices() {
        let error = "gif".parse::<PictureFormat>().unwrap_err();
        assert_eq!(error.to_string(), "no picture format is called \"gif\"; choose from png, webp");
    }
}

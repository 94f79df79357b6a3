//! What the export dialog says about each target, and which settings bear on it.

use moorea_exporters::Target;

/// Where a target's files are going.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    WebPage,
    GameEngine,
    PicturesAndVideo,
}

impl Group {
    pub const ALL: [Self; 3] = [Self::WebPage, Self::GameEngine, Self::PicturesAndVideo];

    pub fn title(self) -> &'static str {
        match self {
            Self::WebPage => "Web page",
            Self::GameEngine => "Game engine",
            Self::PicturesAndVideo => "Pictures and video",
        }
    }
}

/// A setting that only some targets read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    AtlasFormat,
    Module,
    FrameRate,
    TahitiScript,
    /// Its pictures are PNG, whatever the atlas format.
    AlwaysPng,
    SingleFile,
    FitAndPoster,
    Camera,
}

pub struct Route {
    pub target: Target,
    pub group: Group,
    pub title: &'static str,
    /// Short enough to stand beside the title.
    pub summary: &'static str,
    pub settings: &'static [Setting],
}

const RUNTIME: &[Setting] = &[Setting::AtlasFormat, Setting::Module];
const PAGE: &[Setting] = &[Setting::AtlasFormat, Setting::Module, Setting::SingleFile, Setting::Camera];
const CSS: &[Setting] = &[Setting::AtlasFormat, Setting::SingleFile, Setting::FitAndPoster];
const ATLAS: &[Setting] = &[Setting::AtlasFormat];
const RENDERED: &[Setting] = &[Setting::FrameRate];

/// One for each of [`Target::ALL`], as a test checks, in the dialog's order.
#[rustfmt::skip]
pub const ROUTES: &[Route] = {
    use {Group::*, Target::*};
    &[
        route(Auto, WebPage, "Automatic", "WebGL, or Canvas where there is none", PAGE),
        route(WebGl, WebPage, "WebGL", "For many characters, or large meshes", PAGE),
        route(Canvas, WebPage, "Canvas", "For many small stages on one page", PAGE),
        route(Dom, WebPage, "DOM", "A script that moves HTML elements", PAGE),
        route(Css, WebPage, "CSS", "HTML and keyframes, with no script", CSS),
        route(Flash, WebPage, "Flash", "A SWF file, for Flash Player or Ruffle", &[]),
        route(Hilo, GameEngine, "Hilo", "A view, under any of Hilo's renderers", RUNTIME),
        route(Pixi, GameEngine, "PixiJS", "A container, with meshes and blends", RUNTIME),
        route(Sheet, GameEngine, "Sprite sheet", "Packed frames, for Phaser and most others", &[Setting::AtlasFormat, Setting::FrameRate]),
        route(DragonBones, GameEngine, "DragonBones", "A skeleton, for Cocos, Egret, Unity or Godot", ATLAS),
        route(Tahiti, GameEngine, "Tahiti", "Flat JSON and one picture, for classic players", &[Setting::TahitiScript, Setting::AlwaysPng]),
        route(Gif, PicturesAndVideo, "GIF", "Plays anywhere, in 255 colours", RENDERED),
        route(Apng, PicturesAndVideo, "Animated PNG", "Every colour, and soft transparency", RENDERED),
        route(Mp4, PicturesAndVideo, "MP4 video", "Small and opaque; needs ffmpeg", RENDERED),
        route(Png, PicturesAndVideo, "PNG frames", "A numbered file for each frame", &[Setting::FrameRate, Setting::AlwaysPng]),
    ]
};

const fn route(
    target: Target,
    group: Group,
    title: &'static str,
    summary: &'static str,
    settings: &'static [Setting],
) -> Route {
    Route { target, group, title, summary, settings }
}

impl Setting {
    pub fn applies_to(self, targets: &[Target]) -> bool {
        ROUTES.iter().any(|route| targets.contains(&route.target) && route.settings.contains(&self))
    }
}

//! One module per target, each turning the [`Prepared`] export into a [`Package`].

mod css;
mod dragonbones;
mod engines;
mod flash;
pub(crate) mod frames;
mod movie_script;
mod page;
mod runtime;
pub(crate) mod single_file;
mod tahiti;
pub(crate) mod unheld;

use crate::prepare::Prepared;
use crate::{ExportError, Package, Progress, Target};

pub(crate) fn package(prepared: &Prepared, target: Target, progress: &Progress) -> Result<Package, ExportError> {
    progress.check()?;
    match target {
        Target::Css => css::package(prepared, progress),
        Target::DragonBones => dragonbones::package(prepared, progress),
        Target::Flash => flash::package(prepared, progress),
        Target::Sheet => frames::package(&prepared.source, frames::Format::Sheet, progress),
        Target::Png => frames::package(&prepared.source, frames::Format::Png, progress),
        Target::Gif => frames::package(&prepared.source, frames::Format::Gif, progress),
        Target::Apng => frames::package(&prepared.source, frames::Format::Apng, progress),
        Target::Mp4 => frames::package(&prepared.source, frames::Format::Mp4, progress),
        Target::Tahiti => tahiti::package(prepared, progress),
        Target::Hilo => engines::package(prepared, &engines::HILO),
        Target::Pixi => engines::package(prepared, &engines::PIXI),
        Target::Dom => runtime::package(prepared, target, &["dom.js"]),
        Target::Canvas => runtime::package(prepared, target, &["canvas.js"]),
        Target::WebGl => runtime::package(prepared, target, &["webgl.js"]),
        Target::Auto => runtime::package(prepared, target, &["webgl.js", "canvas.js", "dom.js"]),
    }
}

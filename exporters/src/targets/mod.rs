//! One module per target, each turning the [`Prepared`] export into a [`Package`].

mod css;
mod dragonbones;
mod flash;
mod page;
mod runtime;
mod tahiti;

use crate::prepare::Prepared;
use crate::{ExportError, Package, Progress, Target};

pub(crate) fn package(prepared: &Prepared, target: Target, progress: &Progress) -> Result<Package, ExportError> {
    progress.check()?;
    match target {
        Target::Css => css::package(prepared, progress),
        Target::DragonBones => dragonbones::package(prepared, progress),
        Target::Flash => flash::package(prepared, progress),
        Target::Tahiti => tahiti::package(prepared, progress),
        Target::Dom => runtime::package(prepared, target, &["dom.js"]),
        Target::Canvas => runtime::package(prepared, target, &["canvas.js"]),
        Target::WebGl => runtime::package(prepared, target, &["webgl.js"]),
        Target::Auto => runtime::package(prepared, target, &["webgl.js", "canvas.js", "dom.js"]),
    }
}

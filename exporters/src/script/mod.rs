//! Turns the runtime's ES modules and a movie's data into script files of one module format.

mod join;
mod minify;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::bake::Movie;
use crate::{ExportError, Module};
pub(crate) use minify::minify_script;

/// One minified script, offering `exports`: the runtime modules `hosts`, the optional ones that `movie` needs, and
/// all that they import.
pub(crate) fn runtime_script(
    hosts: &[&str],
    movie: &Movie,
    exports: &[&str],
    module: Module,
) -> Result<String, ExportError> {
    let entries = &join::entries(hosts, &movie.modules);
    // The preview asks for the same few scripts after every edit.
    static MADE: Mutex<BTreeMap<(String, Module), String>> = Mutex::new(BTreeMap::new());
    let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    Ok(match made.entry((format!("{entries:?}{exports:?}"), module)) {
        Entry::Occupied(script) => script.get().clone(),
        Entry::Vacant(place) => place.insert(make_runtime_script(entries, exports, module)?).clone(),
    })
}

fn make_runtime_script(entries: &[String], exports: &[&str], module: Module) -> Result<String, ExportError> {
    let (body, exports) = (join::join(entries)?, exports.join(", "));
    let source = match module {
        Module::Esm => format!("{body}\nexport {{ {exports} }};"),
        _ => wrap(&format!("(() => {{ \"use strict\";\n{body}\nreturn {{ {exports} }}; }})()"), "self.Moorea", module),
    };
    minify::minify_runtime(&source, module == Module::Esm)
}

/// The minified function of `runtime/geometry.js`, as an expression.
pub(crate) fn geometry_unpacker() -> Result<&'static str, ExportError> {
    static MADE: OnceLock<String> = OnceLock::new();
    if let Some(made) = MADE.get() {
        return Ok(made);
    }
    let body = join::join(&["geometry.js".to_owned()])?;
    let script = minify_script(&body.replacen("const unpackGeometry", "self.unpack", 1))?;
    let function = script.strip_prefix("self.unpack=").map(|rest| rest.trim_end().trim_end_matches(';'));
    let function =
        function.ok_or_else(|| ExportError::Encode("geometry.js holds more than its function".to_owned()))?;
    Ok(MADE.get_or_init(|| function.to_owned()))
}

/// A script whose value is `expression`. Only a standalone script assigns it to `global`.
pub(crate) fn wrap(expression: &str, global: &str, module: Module) -> String {
    match module {
        Module::Standalone => format!("{global}={expression};\n"),
        Module::Esm => format!("export default {expression};\n"),
        Module::CommonJs => format!("module.exports={expression};\n"),
        Module::Amd => format!("define([],function(){{return {expression}}});\n"),
        // Given no list of dependencies, Sea.js and KISSY search the source for `require(`, even inside names.
        Module::Cmd => format!("define([],function(r,e,module){{module.exports={expression}}});\n"),
        Module::Kissy => format!("KISSY.add(function(){{return {expression}}},{{requires:[]}});\n"),
    }
}

//! Minifies JavaScript with oxc.

use oxc_allocator::Allocator;
use oxc_codegen::{Codegen, CodegenOptions};
use oxc_minifier::{ManglePropertiesOptions, Minifier, MinifierOptions};
use oxc_parser::Parser;
use oxc_span::SourceType;

use crate::ExportError;

/// Properties that are shortened wherever the runtime names them. None may also be a name in its API, in a movie's
/// data, or of anything that it uses in the browser, Hilo or PixiJS.
const PRIVATE_PROPERTIES: &str = "^(advance|area|createScene|cursors|drawn|emit|head|hears|lens|listener|nextDepth|order|\
    overlay|pictures|place|placementOf|playsLeft|pose|reachLayer|redrawn|refreshTexts|replacements|root|seconds|\
    secondsLeft|shown|skips|texels|visit|worlds)$";

pub(super) fn minify_runtime(source: &str, is_es_module: bool) -> Result<String, ExportError> {
    let private = ManglePropertiesOptions::from_pattern(PRIVATE_PROPERTIES).map_err(ExportError::Encode)?;
    minify(source, is_es_module, MinifierOptions { mangle_properties: Some(private), ..MinifierOptions::default() })
}

/// A plain script, minified.
pub(crate) fn minify_script(source: &str) -> Result<String, ExportError> {
    minify(source, false, MinifierOptions::default())
}

fn minify(source: &str, is_es_module: bool, options: MinifierOptions) -> Result<String, ExportError> {
    let allocator = Allocator::default();
    let source_type = if is_es_module { SourceType::mjs() } else { SourceType::script() };
    let mut parsed = Parser::new(&allocator, source, source_type).parse();
    if let Some(problem) = parsed.diagnostics.iter().next() {
        return Err(ExportError::Encode(format!("the browser runtime does not parse: {problem}")));
    }
    let minified = Minifier::new(options).minify(&allocator, &mut parsed.program);
    let codegen = Codegen::new()
        .with_options(CodegenOptions::minify())
        .with_scoping(minified.scoping)
        .with_private_member_mappings(minified.class_private_mappings);
    Ok(codegen.build(&parsed.program).code)
}

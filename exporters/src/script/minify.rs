//! Minifies JavaScript with oxc.

use oxc_allocator::Allocator;
use oxc_codegen::{Codegen, CodegenOptions};
use oxc_minifier::{Minifier, MinifierOptions};
use oxc_parser::Parser;
use oxc_span::SourceType;

use crate::ExportError;

pub(super) fn minify(source: &str, is_es_module: bool) -> Result<String, ExportError> {
    let allocator = Allocator::default();
    let source_type = if is_es_module { SourceType::mjs() } else { SourceType::script() };
    let mut parsed = Parser::new(&allocator, source, source_type).parse();
    if let Some(problem) = parsed.diagnostics.iter().next() {
        return Err(ExportError::Encode(format!("the browser runtime does not parse: {problem}")));
    }
    let minified = Minifier::new(MinifierOptions::default()).minify(&allocator, &mut parsed.program);
    let codegen = Codegen::new()
        .with_options(CodegenOptions::minify())
        .with_scoping(minified.scoping)
        .with_private_member_mappings(minified.class_private_mappings);
    Ok(codegen.build(&parsed.program).code)
}

//! From a file's bytes to JSON, as people and old tools write it. A script is parsed, never run.

use std::borrow::Cow;

use encoding_rs::{Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE};
use jsonc_parser::ParseOptions;
use serde_json::Value;

use super::script::{self, Data};
use crate::{Error, limits};

/// Text in UTF-8, UTF-16 or GBK. Bytes that could be either are taken as UTF-8.
pub fn decode_text(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let strictly =
        |encoding: &'static Encoding, bytes| encoding.decode_without_bom_handling_and_without_replacement(bytes);
    match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, mark)), _) => strictly(encoding, bytes.get(mark..)?),
        // JSON and SVG start with an ASCII character, half of which is zero in UTF-16.
        (None, [1..=127, 0, ..]) => strictly(UTF_16LE, bytes),
        (None, [0, 1..=127, ..]) => strictly(UTF_16BE, bytes),
        (None, _) => strictly(UTF_8, bytes).or_else(|| strictly(GB18030, bytes)),
    }
}

/// Refuses text that is too long to parse.
pub fn check_text_size(bytes: &[u8]) -> Result<(), String> {
    if bytes.len() > limits::TEXT_BYTES {
        return Err(format!("it is larger than the limit of {} MiB for JSON and SVG", limits::TEXT_BYTES >> 20));
    }
    Ok(())
}

/// Refuses JSON that [`parse_json`] would refuse for its size or depth.
pub fn check_json_limits(text: &str) -> Result<(), String> {
    check_text_size(text.as_bytes())?;
    script::data(text).map(drop)
}

/// Parses JSON that may have comments, trailing commas, `undefined`, or a script's `var name = …;` around it.
pub fn parse_json(bytes: &[u8]) -> Result<Value, Error> {
    parse_json_with_repeats(bytes).map(|(value, _)| value)
}

/// The same, with a warning for each name that one of Tahiti's tables has twice.
pub fn parse_json_with_repeats(bytes: &[u8]) -> Result<(Value, Vec<String>), Error> {
    const NOT_TEXT: &str = "it is not text in UTF-8, UTF-16 or GBK";
    check_text_size(bytes)?;
    let text = decode_text(bytes).or_else(|| without_half_a_character(bytes)).ok_or(NOT_TEXT)?;
    // A crash in the middle of a write can leave zeros for the rest of the file.
    let text = text.trim_end_matches('\0');
    match text.trim_start().chars().next() {
        None => return Err("the file is empty".into()),
        Some(_) if text.contains('\0') => return Err(NOT_TEXT.into()),
        Some('<') => return Err("it is XML, which Moorea does not read; export the animation as JSON".into()),
        Some(_) => {}
    }
    let Data { json, is_closed, repeats } = script::data(text)?;
    if let Ok(value) = serde_json::from_str(&json) {
        return Ok((value, repeats));
    }
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    jsonc_parser::parse_to_serde_value(&json, &options).map(|value| (value, repeats)).map_err(|error| {
        let hint = if is_closed { "" } else { "; the file seems to be cut short" };
        let cause = error.kind().to_string();
        format!("line {}, column {}: {}{hint}", error.line_display(), error.column_display(), cause.to_lowercase())
            .into()
    })
}

/// Text that was cut short inside its last character, so that the error can say where it ends.
fn without_half_a_character(bytes: &[u8]) -> Option<Cow<'_, str>> {
    (1..=3).find_map(|cut| decode_text(bytes.get(..bytes.len().checked_sub(cut).filter(|rest| *rest > 0)?)?))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn wrappers_comments_and_encodings_give_the_same_value() {
        let plain = r#"{"走路":"undefined }\"","elem":null}"#;
        let utf16: Vec<u8> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let spellings = [
            format!("\u{feff}{plain}").into_bytes(),
            utf16[2..].to_vec(),
            utf16,
            format!("{plain};\n// the end").into_bytes(),
            format!("(function () {{ window.a = {plain}; }})();").into_bytes(),
            GB18030.encode(plain).0.into_owned(),
            format!("// {{not this}}\r\nexport default {plain};").into_bytes(),
            r#"var a = {"走路":"undefined }\"", /* } */ "elem":undefined,}; use(a);"#.into(),
        ];
        for bytes in spellings {
            assert_eq!(parse_json(&bytes), Ok(json!({"走路": "undefined }\"", "elem": null})));
        }
    }

    #[test]
    fn an_error_has_the_line_and_column_of_the_original() {
        let error = parse_json(b"var a =\n{\"x\": undefined, \"y\": @}").unwrap_err().to_string();
        assert!(error.starts_with("line 2, column 23:"), "{error}");
        assert!(parse_json(b"{\"x\": [1, ").unwrap_err().to_string().ends_with("cut short"));
    }
}

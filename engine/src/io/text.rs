//! From a file's bytes to JSON, as people and old tools write it. A script is parsed, never run.

use encoding_rs::{Encoding, GB18030, UTF_8};
use jsonc_parser::ParseOptions;
use serde_json::Value;

use crate::Error;

/// Text in UTF-8, in UTF-16 with a byte-order mark, or in GBK. Bytes that could be either are taken as UTF-8.
pub(super) fn decode(bytes: &[u8]) -> Option<String> {
    let strictly = |encoding: &'static Encoding, bytes| {
        encoding.decode_without_bom_handling_and_without_replacement(bytes).map(String::from)
    };
    match Encoding::for_bom(bytes) {
        Some((encoding, mark)) => strictly(encoding, &bytes[mark..]),
        None => strictly(UTF_8, bytes).or_else(|| strictly(GB18030, bytes)),
    }
}

/// Parses JSON that may have comments, trailing commas, `undefined`, or a script's `var name = …;` around it.
pub fn parse_json(bytes: &[u8]) -> Result<Value, Error> {
    let text = decode(bytes).filter(|text| !text.contains('\0')).ok_or("it is not text in UTF-8, UTF-16 or GBK")?;
    if let Ok(value) = serde_json::from_str(&text) {
        return Ok(value);
    }
    match text.trim_start().chars().next() {
        None => return Err("the file is empty".into()),
        Some('<') => return Err("it is XML, which Moorea does not read; export the animation as JSON".into()),
        Some(_) => {}
    }
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let (data, is_closed) = data_of_script(&text).ok_or("it is not JSON, nor a script that holds JSON")?;
    jsonc_parser::parse_to_serde_value(&data, &options).map_err(|error| {
        let hint = if is_closed { "" } else { "; the file seems to be cut short" };
        let cause = error.kind().to_string();
        format!("line {}, column {}: {}{hint}", error.line_display(), error.column_display(), cause.to_lowercase())
            .into()
    })
}

/// The first object in `text`, with `undefined` as `null` and what comes before it blanked, so that lines and
/// columns stay true; and whether the object ends.
fn data_of_script(text: &str) -> Option<(String, bool)> {
    let (mut data, mut depth, mut rest) = (String::with_capacity(text.len()), 0_usize, text);
    let mut before = "";
    while !rest.is_empty() {
        let (token, after) = rest.split_at(token_length(rest));
        rest = after;
        // A brace after `)` or `=>` opens a function that wraps the data.
        depth += usize::from(token == "{" && (depth > 0 || !matches!(before, ")" | ">")));
        if !token.trim().is_empty() {
            before = token;
        }
        match token {
            _ if depth == 0 => data.extend(token.chars().map(|c| if c == '\n' { c } else { ' ' })),
            "undefined" => data.push_str("null     "),
            _ => data.push_str(token),
        }
        if token == "}" && depth > 0 {
            depth -= 1;
            if depth == 0 {
                return Some((data, true));
            }
        }
    }
    (depth > 0).then_some((data, false))
}

/// The length of the string, comment, word or single character that `text` starts with.
fn token_length(text: &str) -> usize {
    let through = |end: &str| text[2..].find(end).map_or(text.len(), |at| 2 + at + end.len());
    match text.chars().next() {
        Some(quote @ ('"' | '\'')) => {
            let mut escaped = false;
            let closes = |c: char| {
                let is_end = !escaped && c == quote;
                escaped = !escaped && c == '\\';
                is_end
            };
            text[1..].find(closes).map_or(text.len(), |at| at + 2)
        }
        Some('/') if text.starts_with("//") => through("\n"),
        Some('/') if text.starts_with("/*") => through("*/"),
        Some(c) if c.is_alphanumeric() => text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()),
        other => other.map_or(0, char::len_utf8),
    }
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
            utf16,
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

//! Keeps users' text as text in HTML, scripts and file names.

use std::collections::HashSet;

use moorea_engine::unstable::is_device_name;
use serde::Serialize;

use crate::ExportError;

/// Text for an HTML element or a quoted attribute.
pub(crate) fn escape_html(text: &str) -> String {
    let escape = |c: char| if "&<>\"'".contains(c) || c.is_control() { format!("&#{};", c as u32) } else { c.into() };
    text.chars().map(escape).collect()
}

/// A value as a JavaScript literal that is plain ASCII and safe inside a `<script>` element.
pub(crate) fn script_literal(value: &impl Serialize) -> Result<String, ExportError> {
    let json = serde_json::to_string(value).map_err(|error| ExportError::Encode(error.to_string()))?;
    let mut literal = String::with_capacity(json.len());
    for c in json.chars() {
        if c.is_ascii() && c != '<' {
            literal.push(c);
        } else {
            literal.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        }
    }
    Ok(literal)
}

/// An ASCII name that is at once a JavaScript identifier, a CSS identifier and a file stem.
/// Letters of other scripts become their code points, so that `走路` and `跑步` stay apart.
pub(crate) fn identifier(name: &str) -> String {
    const MAX_LEN: usize = 64;
    let spell = |c: char| if c.is_ascii() { c.into() } else { format!("u{:x}", c as u32) };
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut identifier = words.map(|word| word.chars().map(spell).collect()).collect::<Vec<String>>().join("_");
    if !identifier.starts_with(|c: char| c.is_ascii_alphabetic()) {
        identifier.insert_str(0, "movie");
    }
    identifier.truncate(MAX_LEN);
    identifier
}

/// A name that is safe for a file on every system and in an address. It keeps the letters of any script.
pub fn file_stem(name: &str) -> String {
    const MAX_CHARACTERS: usize = 48;
    let words = name.split(|c: char| !(c.is_alphanumeric() || c == '-')).filter(|word| !word.is_empty());
    let stem: String =
        words.collect::<Vec<_>>().join("_").trim_start_matches('-').chars().take(MAX_CHARACTERS).collect();
    match stem {
        _ if stem.is_empty() => "unnamed".to_owned(),
        _ if is_device_name(&stem) => format!("{stem}_"),
        _ => stem,
    }
}

/// A [`file_stem`] for each name, numbered where two would be one file on a disk that ignores case. A name that is
/// safe as it stands has first claim on itself.
pub(crate) fn distinct_file_stems<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::new();
    let claim = |name: &str| {
        let stem = file_stem(name);
        (stem == name && taken.insert(stem.to_lowercase()), stem)
    };
    let claims: Vec<_> = names.map(claim).collect();
    let settle = |(is_claimed, stem): (bool, String)| {
        let (mut candidate, mut number) = (stem.clone(), 1);
        while !is_claimed && !taken.insert(candidate.to_lowercase()) {
            number += 1;
            candidate = format!("{stem}-{number}");
        }
        candidate
    };
    claims.into_iter().map(settle).collect()
}

/// A string for a README's block of code, which it cannot end.
pub(crate) fn readme_literal(text: &str) -> Result<String, ExportError> {
    script_literal(&text).map(|literal| literal.replace('`', "\\u0060"))
}

/// Replaces each `{{name}}` in one pass, so that a value is never itself taken for a placeholder.
pub(crate) fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split("{{");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece
            .split_once("}}")
            .and_then(|(name, rest)| values.iter().find(|(key, _)| *key == name).map(|(_, value)| [*value, rest]));
        text.extend(known.unwrap_or(["{{", piece]));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hostile_names_stay_text() {
        assert_eq!(escape_html("</b>\"&"), "&#60;/b&#62;&#34;&#38;");
        assert_eq!(script_literal(&"</script>走😀").unwrap(), r#""\u003c/script>\u8d70\ud83d\ude00""#);
        let identifiers = ["../x", "1 up", "走路", "", "__proto__"].map(identifier);
        assert_eq!(identifiers, ["x", "movie1_up", "u8d70u8def", "movie", "proto"]);
        assert_eq!(fill("{{a}} {{b}} {{c}}", &[("a", "{{b}}"), ("b", "2")]), "{{b}} 2 {{c}}");
    }
}

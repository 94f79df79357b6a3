//! Finds the data in a text, and holds it to the limits before a parser spends any memory on it.

use super::repeats::Repeats;
use crate::limits;

/// What [`limits::JSON_VALUES`] counts for a list or an object.
const VALUES_FOR_A_CONTAINER: usize = 4;

/// The object that a text holds.
pub struct Data {
    /// With `undefined` as `null`, and a script's words before it blanked, so that lines and columns stay true.
    pub json: String,
    /// Whether every bracket is closed.
    pub is_closed: bool,
    /// A warning for each name that a table has twice.
    pub repeats: Vec<String>,
}

pub fn data(text: &str) -> Result<Data, String> {
    let (start, is_script) = find_start(text.as_bytes()).ok_or("it is not JSON, nor a script that holds JSON")?;
    let (before, rest) = text.split_at_checked(start).unwrap_or(("", text));
    let mut json: Vec<u8> = before.chars().map(|c| if c == '\n' { b'\n' } else { b' ' }).collect();
    let (offset, mut end, mut depth, mut values) = (json.len(), 0, 0, 0);
    json.extend_from_slice(rest.as_bytes());
    let mut repeats = Repeats::default();
    for (at, token) in tokens(rest.as_bytes()) {
        repeats.see(token);
        end = at + token.len();
        match token {
            b"{" | b"[" => (depth, values) = (depth + 1, values + VALUES_FOR_A_CONTAINER),
            b"}" | b"]" => depth -= 1,
            b"," => values += 1,
            b"undefined" => json.iter_mut().skip(offset + at).zip(b"null     ").for_each(|(old, new)| *old = *new),
            _ => {}
        }
        if depth == 0 {
            break;
        } else if depth > limits::NESTING || values > limits::JSON_VALUES {
            let line = 1 + json.iter().take(offset + at).filter(|byte| **byte == b'\n').count();
            return Err(format!("line {line}: {}", limit_passed(depth)));
        }
    }
    if depth == 0 && may_follow(rest.as_bytes().get(end..).unwrap_or_default(), is_script) {
        json.truncate(offset + end);
    }
    let json = String::from_utf8(json).map_err(|error| error.to_string())?;
    Ok(Data { json, is_closed: depth == 0, repeats: repeats.into_warnings() })
}

fn limit_passed(depth: usize) -> String {
    if depth > limits::NESTING {
        format!("lists and objects are nested deeper than the limit of {}", limits::NESTING)
    } else {
        format!("the file holds more than the limit of {} values", limits::JSON_VALUES)
    }
}

/// Where the data starts, and whether there is code before it. Of a script's objects, the largest is the data.
fn find_start(text: &[u8]) -> Option<(usize, bool)> {
    let (mut tokens, mut before, mut largest) = (tokens(text), &[][..], 0..0);
    while let Some((at, token)) = tokens.next() {
        match (before, token) {
            ([], b"{" | b"[") => return Some((at, false)),
            // These braces open a function or a block, which may wrap the data.
            (b")" | b">" | b"else" | b"try" | b"catch" | b"finally" | b"do", _) => {}
            (_, b"{") => {
                let end = end_of_object(&mut tokens).unwrap_or(text.len());
                if !may_follow(text.get(end..).unwrap_or_default(), true) {
                    // A stray brace closed it, and the parser will say where.
                    return Some((at, true));
                } else if end - at > largest.len() {
                    largest = at..end;
                }
            }
            _ => {}
        }
        before = token;
    }
    (!largest.is_empty()).then_some((largest.start, true))
}

/// Takes tokens up to the end of an object that has just been opened.
fn end_of_object<'a>(tokens: &mut impl Iterator<Item = (usize, &'a [u8])>) -> Option<usize> {
    let mut depth = 1_usize;
    tokens.find_map(|(at, token)| {
        match token {
            b"{" | b"[" => depth += 1,
            b"}" | b"]" => depth -= 1,
            _ => {}
        }
        (depth == 0).then_some(at + 1)
    })
}

/// Whether what comes after the data can be ignored. A stray `}` must not end it early and hide the rest.
fn may_follow(rest: &[u8], is_script: bool) -> bool {
    let mut tokens = tokens(rest).map(|(_, token)| token);
    if is_script {
        !matches!([tokens.next(), tokens.next(), tokens.next()], [Some(b","), _, Some(b":")])
    } else {
        tokens.all(|token| token == b";")
    }
}

/// Each string, word and sign with its place, without spaces and comments.
fn tokens(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            let start = rest.trim_ascii_start();
            let (token, after) = start.split_at_checked(token_length(start)?)?;
            rest = after;
            if !matches!(token, [b'/', b'/' | b'*', ..]) {
                return Some((text.len() - start.len(), token));
            }
        }
    })
}

/// The length of the string, comment, word or sign that `text` starts with.
fn token_length(text: &[u8]) -> Option<usize> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | 128..);
    let length = match text {
        [] => return None,
        [quote @ (b'"' | b'\''), inside @ ..] => {
            let mut escaped = false;
            let closes = |byte: &u8| {
                let is_end = !escaped && byte == quote;
                escaped = !escaped && *byte == b'\\';
                is_end
            };
            inside.iter().position(closes).map(|at| at + 2)
        }
        [b'/', b'/', ..] => text.iter().position(|byte| matches!(byte, b'\n' | b'\r')),
        [b'/', b'*', inside @ ..] => inside.windows(2).position(|pair| pair == b"*/").map(|at| at + 4),
        [first, ..] if is_word(first) => text.iter().position(|byte| !is_word(byte)),
        _ => Some(1),
    };
    Some(length.unwrap_or(text.len()))
}

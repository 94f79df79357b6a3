//! The name of a thing on the other side of the body.

const PAIRS: [[&str; 2]; 4] = [["left", "right"], ["l", "r"], ["near", "far"], ["左", "右"]];

/// `name` with left and right exchanged, or marked as a mirror image if it names no side.
pub fn opposite(name: &str) -> String {
    let swapped: String = words(name).map(|word| other_side(word).unwrap_or_else(|| word.to_owned())).collect();
    if swapped == name { format!("{name} mirrored") } else { swapped }
}

/// Runs of Latin letters, split where a capital follows a small one, and every other character alone.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_letter = |letter: char| letter.is_lowercase() || letter.is_uppercase();
        let continues = |last: char, next: char| {
            is_letter(last) && is_letter(next) && !(last.is_lowercase() && next.is_uppercase())
        };
        let end = text.chars().zip(text.char_indices().skip(1)).find(|&(last, (_, next))| !continues(last, next));
        let (word, rest) = text.split_at(end.map_or(text.len(), |(_, (at, _))| at));
        text = rest;
        (!word.is_empty()).then_some(word)
    })
}

/// In the same case as `word`.
fn other_side(word: &str) -> Option<String> {
    let mut sides = PAIRS.into_iter().flat_map(|[one, other]| [(one, other), (other, one)]);
    let (_, other) = sides.find(|(side, _)| side.eq_ignore_ascii_case(word))?;
    let capitals = word.chars().map(char::is_uppercase).chain(std::iter::repeat(word.ends_with(char::is_uppercase)));
    let cased = |(letter, capital): (char, bool)| if capital { letter.to_ascii_uppercase() } else { letter };
    Some(other.chars().zip(capitals).map(cased).collect())
}

//! Counts and lists, as messages put them.

/// With a capital first letter.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

/// Such as `1 key` or `3 keys`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Such as `“a”, “b”, “c” and 2 more`.
pub fn quoted_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const NAMED: usize = 3;
    let mut names = names.into_iter();
    let named: Vec<_> = names.by_ref().take(NAMED).map(|name| format!("“{}”", name.as_ref())).collect();
    match names.count() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

//! Which bytes of a file are pictures, keys, code or something else.

use swf::TagCode;

use super::apportion;
use crate::package::gzipped_len;
use crate::{Size, Target};

/// In the order of [`crate::Breakdown`]'s fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Pictures,
    Keys,
    Code,
    Rest,
}

/// A file's bytes, gathered by [`Kind`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Sorted([Vec<u8>; 4]);

impl Sorted {
    /// The `data:` pictures in it count as pictures, whatever it is.
    pub fn add_text(&mut self, kind: Kind, mut text: &str) {
        while let Some((start, end)) = first_picture_address(text) {
            self.add(kind, &text.as_bytes()[..start]);
            self.add(Kind::Pictures, &text.as_bytes()[start..end]);
            text = &text[end..];
        }
        self.add(kind, text.as_bytes());
    }

    fn add(&mut self, kind: Kind, bytes: &[u8]) {
        self.0[kind as usize].extend(bytes);
    }

    /// Each kind's part of a file of plain text. Its gzipped size is shared by what each kind takes gzipped alone.
    pub(super) fn shares_of(&self, file: &[u8]) -> [Size; 4] {
        shares(file, self.0.each_ref().map(Vec::len), self.gzipped_alone())
    }

    fn gzipped_alone(&self) -> [usize; 4] {
        let is_mixed = self.0.iter().filter(|bytes| !bytes.is_empty()).count() > 1;
        self.0.each_ref().map(|bytes| if is_mixed && !bytes.is_empty() { gzipped_len(bytes) } else { bytes.len() })
    }
}

fn shares(file: &[u8], plain_weights: [usize; 4], gzipped_weights: [usize; 4]) -> [Size; 4] {
    let plain = apportion(file.len(), plain_weights.into_iter());
    let gzipped = apportion(gzipped_len(file), gzipped_weights.into_iter());
    std::array::from_fn(|kind| Size { bytes: plain[kind], gzipped_bytes: gzipped[kind] })
}

/// How much of one of a package's files is of each kind.
pub(super) fn sizes_in(target: Target, name: &str, contents: &[u8]) -> [Size; 4] {
    let kind = kind_of(target, name);
    if let Some(tags) = name.ends_with(".swf").then(|| sorted_tags(contents)).flatten() {
        // The file is compressed as a whole, so it has no plain bytes to count.
        let weights = tags.gzipped_alone();
        return shares(contents, weights, weights);
    }
    match str::from_utf8(contents) {
        Ok(text) if kind != Kind::Pictures && first_picture_address(text).is_some() => {
            let mut sorted = Sorted::default();
            sorted.add_text(kind, text);
            sorted.shares_of(contents)
        }
        _ => {
            let weights = std::array::from_fn(|each| usize::from(each == kind as usize));
            shares(contents, weights, weights)
        }
    }
}

fn kind_of(target: Target, name: &str) -> Kind {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    match (name, extension) {
        ("index.html", _) | (_, "md" | "ts") => Kind::Rest,
        (_, "js" | "wasm") if name.starts_with("ruffle/") => Kind::Code,
        _ if name.starts_with("ruffle/") => Kind::Rest,
        // Its script is named after the project, which may be called anything.
        (_, "js") if target == Target::Tahiti => Kind::Keys,
        ("moorea.js", _) => Kind::Code,
        ("atlas.js", _) | (_, "png" | "webp") => Kind::Pictures,
        _ => Kind::Keys,
    }
}

/// Where the first `data:image/…;base64,…` starts and ends.
fn first_picture_address(text: &str) -> Option<(usize, usize)> {
    const START: &str = "data:image/";
    text.match_indices(START).find_map(|(start, _)| {
        let after_type = text[start + START.len()..].trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '+');
        let data = after_type.strip_prefix(";base64,")?;
        let after = data.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+/=".contains(c));
        Some((start, text.len() - after.len()))
    })
}

/// A SWF file's tags: bitmaps are pictures, scripts are code, and shapes and placings are keys.
fn sorted_tags(file: &[u8]) -> Option<Sorted> {
    /// In a tag's header, this length says that the real one follows.
    const LONG: usize = 0x3f;
    let (movie, mut sorted) = (swf::decompress_swf(file).ok()?, Sorted::default());
    let mut tags = &movie.data[..];
    while let Some((header, body)) = tags.split_first_chunk() {
        let header = u16::from_le_bytes(*header);
        let length = match usize::from(header) & LONG {
            LONG => 6 + u32::from_le_bytes(*body.first_chunk()?) as usize,
            short => 2 + short,
        };
        let kind = match TagCode::from_u16(header >> 6) {
            Some(TagCode::DefineBitsLossless | TagCode::DefineBitsLossless2) => Kind::Pictures,
            Some(TagCode::DoAction | TagCode::DoInitAction) => Kind::Code,
            _ => Kind::Keys,
        };
        let (tag, rest) = tags.split_at_checked(length)?;
        sorted.add(kind, tag);
        tags = rest;
    }
    Some(sorted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_data_picture_is_a_picture_in_any_file() {
        let css = "data:image/ i{background:url(data:image/png;base64,AAA=)}";
        assert_eq!(
            sizes_in(Target::Css, "movie.css", css.as_bytes()).map(|size| size.bytes),
            [26, css.len() - 26, 0, 0]
        );
    }
}

//! The fonts that text can be set in.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use resvg::usvg::fontdb::{self, Database, FaceInfo, Query, Source, Style, Weight};
use resvg::usvg::{FontData, FontKey};
use skrifa::{FontRef, MetadataProvider, Tag};

/// The family that is there on every machine.
pub const BUNDLED_FAMILY: &str = "Inter";
/// Its file.
pub static BUNDLED_FONT: &[u8] = include_bytes!("../../assets/fonts/Inter-Medium.otf");

/// Tried in this order for a character that a font lacks, before any other. Left to chance, Chinese often lands in a
/// Japanese font, which writes many characters differently and lacks others.
const FALLBACKS: [&str; 7] = [
    BUNDLED_FAMILY,
    "PingFang SC",
    "Microsoft YaHei",
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "Noto Sans SC",
    "WenQuanYi Micro Hei",
];

static INSTALLED: OnceLock<Fonts> = OnceLock::new();

/// A set of fonts, which always holds the bundled one.
pub struct Fonts {
    database: Database,
    /// A [`FontKey`] is an index into this. Each file is read when it is first used.
    faces: Vec<(FaceInfo, OnceLock<Option<FontData>>)>,
    families: Vec<Family>,
}

/// Fonts that share a name.
#[derive(Debug)]
pub struct Family {
    /// In English, if it has such a name.
    pub name: String,
    /// In every language, joined by spaces.
    pub all_names: String,
}

impl Fonts {
    /// This machine's. The first call looks through its font folders, which may take seconds.
    pub fn installed() -> &'static Self {
        INSTALLED.get_or_init(|| {
            let mut database = Database::new();
            database.load_system_fonts();
            Self::new(database)
        })
    }

    /// [`Self::installed`], if that would not have to wait.
    pub fn installed_if_found() -> Option<&'static Self> {
        INSTALLED.get()
    }

    /// Those of a machine with no font installed.
    pub fn bundled() -> Self {
        Self::new(Database::new())
    }

    fn new(mut database: Database) -> Self {
        // Plain text in the bundled family is the same everywhere, even where that family is also installed.
        let is_rival = |face: &&FaceInfo| {
            is_named(face, BUNDLED_FAMILY) && face.style == Style::Normal && face.weight <= Weight::MEDIUM
        };
        let rivals: Vec<_> = database.faces().filter(is_rival).map(|face| face.id).collect();
        rivals.into_iter().for_each(|face| database.remove_face(face));
        database.load_font_source(Source::Binary(Arc::new(BUNDLED_FONT)));

        let mut faces: Vec<_> = database.faces().map(|face| (face.clone(), OnceLock::new())).collect();
        faces.sort_by_cached_key(|(face, _)| {
            let rank = FALLBACKS.iter().position(|name| is_named(face, name));
            (rank.unwrap_or(FALLBACKS.len()), face.post_script_name.clone())
        });
        let mut families = BTreeMap::new();
        for (face, _) in &faces {
            let names: Vec<&str> = face.families.iter().map(|(name, _)| name.as_str()).collect();
            // macOS keeps its private fonts behind a dot.
            if let Some(&name) = names.first().filter(|name| !name.starts_with('.')) {
                families.insert(name.to_lowercase(), Family { name: name.to_owned(), all_names: names.join(" ") });
            }
        }
        Self { database, faces, families: families.into_values().collect() }
    }

    /// In alphabetical order.
    pub fn families(&self) -> &[Family] {
        &self.families
    }

    /// Whether there is a family of that name.
    pub fn has(&self, family: &str) -> bool {
        self.faces.iter().any(|(face, _)| is_named(face, family))
    }

    /// The family's face that is nearest to a weight and style.
    pub(super) fn face(&self, family: fontdb::Family, weight: Weight, style: Style) -> Option<FontKey> {
        let id = self.database.query(&Query { families: &[family], weight, style, ..Query::default() })?;
        self.faces.iter().position(|(face, _)| face.id == id).map(|index| FontKey(index as u64))
    }

    /// A face that can draw a character, as near to a weight and style as its family allows.
    pub(super) fn fallback(&self, character: char, weight: Weight, style: Style) -> Option<FontKey> {
        let found = (0..self.faces.len() as u64).map(FontKey).find(|&face| self.draws(face, character))?;
        let (family, _) = self.info(found)?.families.first()?;
        let styled = self.face(fontdb::Family::Name(family), weight, style);
        styled.filter(|&face| self.draws(face, character)).or(Some(found))
    }

    /// Whether a face has a plain outline for a character. Those of colour fonts are pictures.
    pub(super) fn draws(&self, face: FontKey, character: char) -> bool {
        self.inspect(face, |font| {
            let is_coloured = [b"COLR", b"SVG ", b"sbix"].iter().any(|tag| font.table_data(Tag::new(tag)).is_some());
            let glyph = font.charmap().map(character).filter(|glyph| glyph.to_u32() != 0);
            !is_coloured && glyph.is_some() && font.outline_glyphs().format().is_some()
        })
    }

    /// Whether a face is bold, or can vary its weight.
    pub(super) fn has_bold(&self, face: FontKey) -> bool {
        self.info(face).is_some_and(|face| face.weight >= Weight::SEMIBOLD)
            || self.inspect(face, |font| font.axes().get_by_tag(Tag::new(b"wght")).is_some())
    }

    pub(super) fn is_slanted(&self, face: FontKey) -> bool {
        self.info(face).is_some_and(|face| face.style != Style::Normal)
    }

    pub(super) fn load(&self, face: FontKey) -> Option<FontData> {
        let (face, data) = self.faces.get(face.0 as usize)?;
        let read = || self.database.with_face_data(face.id, |bytes, index| FontData::new(bytes.to_vec(), index));
        data.get_or_init(read).clone()
    }

    fn info(&self, face: FontKey) -> Option<&FaceInfo> {
        self.faces.get(face.0 as usize).map(|(face, _)| face)
    }

    /// Tests a face without keeping its file in memory.
    fn inspect(&self, face: FontKey, test: impl Fn(&FontRef) -> bool) -> bool {
        let Some((face, data)) = self.faces.get(face.0 as usize) else { return false };
        let test = |bytes: &[u8], index| FontRef::from_index(bytes, index).is_ok_and(|font| test(&font));
        match data.get() {
            Some(data) => data.as_ref().is_some_and(|data| test(data.as_bytes(), data.index)),
            None => self.database.with_face_data(face.id, test).unwrap_or(false),
        }
    }
}

fn is_named(face: &FaceInfo, family: &str) -> bool {
    face.families.iter().any(|(name, _)| name == family)
}

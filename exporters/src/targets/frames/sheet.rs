//! A sprite sheet in the JSON-hash format that PixiJS, Phaser and most other engines read.

use crunch::{Item, Packer, Rect, Rotation};
use image::{RgbaImage, imageops};
use indexmap::IndexSet;
use moorea_engine::unstable::colour_text;
use serde_json::{Map, Value, json};

use super::region::{Region, pixels};
use super::{Camera, Clip};
use crate::atlas::{Atlas, Cell};
use crate::prepare::Source;
use crate::size::Ledger;
use crate::text::{file_stem, fill, script_literal};
use crate::{ExportError, Note, Package};

/// The texture size that phones can be relied on for.
const PAGE_SIDE: u32 = 4096;
/// Clear pixels on each side of a frame, so that filtering never reaches a neighbour.
const PADDING: u32 = 1;
/// A gigabyte of frames.
const MOST_PIXELS: usize = 1 << 28;

/// One picture of a clip.
struct Frame {
    /// An index into [`Sheet::cuts`].
    cut: usize,
    /// Where it was cut from.
    region: Region,
}

/// Clips that are packed together: several on one page, or one that needs several pages.
#[derive(Default)]
struct Group {
    clips: Vec<usize>,
    cuts: IndexSet<usize>,
}

/// What one JSON file lists.
#[derive(Default)]
struct Page {
    size: (u32, u32),
    frames: Map<String, Value>,
    animations: Map<String, Value>,
    playback: Map<String, Value>,
}

struct Sheet<'a> {
    source: &'a Source,
    clips: &'a [Clip<'a>],
    stem: String,
    /// Of an untrimmed frame.
    size: (u32, u32),
    /// Every distinct frame, trimmed and padded.
    cuts: IndexSet<RgbaImage>,
    /// For each clip.
    frames: Vec<Vec<Frame>>,
}

pub(super) fn write(
    source: &Source,
    clips: &[Clip],
    camera: &mut Camera,
    package: &mut Package,
) -> Result<(), ExportError> {
    let sheet = Sheet::shoot(source, clips, camera)?;
    sheet.weigh(&mut package.ledger);
    let mut pages = Vec::new();
    for group in sheet.groups() {
        let atlas = Atlas::pack(group.cuts.iter().map(|cut| &sheet.cuts[*cut]), PAGE_SIDE);
        for (index, picture) in atlas.pages.iter().enumerate() {
            let contents = package.ledger.encode(source, source.options.picture_format, picture)?;
            package.add_large(&sheet.picture_file(pages.len() + index), &contents)?;
        }
        pages.extend(sheet.pages(&group, &atlas, &mut package.notes));
    }
    if pages.iter().any(|page| page.size.0.max(page.size.1) > PAGE_SIDE) {
        let note = format!("a frame is over {PAGE_SIDE} pixels a side, which WebGL on some phones cannot draw");
        package.notes.push(Note::Other(note));
    }
    for (index, page) in pages.iter().enumerate() {
        package.add(sheet.data_file(index), format!("{}\n", sheet.data(page, index, pages.len())));
    }
    package.add("README.md", sheet.readme(pages.len())?);
    Ok(())
}

impl<'a> Sheet<'a> {
    fn shoot(source: &'a Source, clips: &'a [Clip<'a>], camera: &mut Camera) -> Result<Self, ExportError> {
        let (mut cuts, mut frames, mut pixel_count) = (IndexSet::new(), Vec::new(), 0);
        for clip in clips {
            let mut of_clip = Vec::new();
            for index in 0..clip.count {
                let (picture, region) = trimmed(&camera.shoot(clip, index)?);
                let area = pixels(&picture).len();
                let (cut, is_new) = cuts.insert_full(picture);
                pixel_count += if is_new { area } else { 0 };
                if pixel_count > MOST_PIXELS {
                    return Err(ExportError::Limit(format!(
                        "the sheet takes over {MOST_PIXELS} pixels; export fewer actions, or at a lower scale or frame rate"
                    )));
                }
                of_clip.push(Frame { cut, region });
            }
            frames.push(of_clip);
        }
        Ok(Self { source, clips, stem: file_stem(&source.name), size: camera.size(), cuts, frames })
    }

    /// An action's share of the sheet is taken to be the area of the frames that it is the first to show.
    fn weigh(&self, ledger: &mut Ledger) {
        let mut counted = IndexSet::new();
        for (clip, frames) in self.clips.iter().zip(&self.frames) {
            let own = frames.iter().filter(|frame| counted.insert(frame.cut));
            ledger.weigh_frames(clip.name(), own.map(|frame| pixels(&self.cuts[frame.cut]).len()).sum());
        }
    }

    /// Keeps each clip on one page where it can, since an engine looks for an animation's frames on its own page.
    fn groups(&self) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        for (clip, frames) in self.frames.iter().enumerate() {
            let cuts: IndexSet<usize> = frames.iter().map(|frame| frame.cut).collect();
            match groups.iter_mut().find(|group| self.fit_one_page(group.cuts.union(&cuts))) {
                Some(group) => {
                    group.clips.push(clip);
                    group.cuts.extend(cuts);
                }
                None => groups.push(Group { clips: vec![clip], cuts }),
            }
        }
        groups
    }

    fn fit_one_page<'c>(&self, cuts: impl Iterator<Item = &'c usize>) -> bool {
        let item = |cut: &usize| {
            Item::new((), self.cuts[*cut].width() as usize, self.cuts[*cut].height() as usize, Rotation::None)
        };
        let (items, side) = (cuts.map(item).collect::<Vec<_>>(), PAGE_SIDE as usize);
        items.iter().map(|item| item.w * item.h).sum::<usize>() <= side * side
            && Packer::with_items(items).pack(Rect::of_size(side, side)).is_ok()
    }

    fn pages(&self, group: &Group, atlas: &Atlas, notes: &mut Vec<Note>) -> Vec<Page> {
        let mut pages: Vec<_> =
            atlas.pages.iter().map(|it| Page { size: it.dimensions(), ..Page::default() }).collect();
        for (clip, frames) in group.clips.iter().map(|clip| (&self.clips[*clip], &self.frames[*clip])) {
            let mut names = Vec::new();
            let cells = frames.iter().filter_map(|frame| atlas.cells.get(group.cuts.get_index_of(&frame.cut)?));
            for ((index, frame), cell) in (0..).zip(frames).zip(cells) {
                // PixiJS keeps the frames of all its sheets under one set of names.
                let name = format!("{}/{}", self.stem, clip.picture_name(index));
                pages[cell.page].frames.insert(name.clone(), self.frame_data(frame.region, cell));
                names.push(name);
            }
            pages[0].animations.insert(clip.name().to_owned(), names.into());
            pages[0].playback.insert(clip.name().to_owned(), self.playback(clip));
            if let count @ 2.. = pages.len() {
                let name = clip.name();
                notes.push(Note::Other(format!("action {name:?} spans {count} pages; load it as the README does")));
            }
        }
        pages
    }

    fn frame_data(&self, region: Region, cell: &Cell) -> Value {
        let origin = self.source.rig.document().stage.origin.map(|at| f64::from(at) * self.source.options.scale);
        let pivot = json!({ "x": origin[0] / f64::from(self.size.0), "y": origin[1] / f64::from(self.size.1) });
        json!({
            "frame": { "x": cell.x + PADDING, "y": cell.y + PADDING, "w": region.width, "h": region.height },
            "rotated": false,
            "trimmed": region != Region::whole(self.size),
            "spriteSourceSize": { "x": region.x, "y": region.y, "w": region.width, "h": region.height },
            "sourceSize": { "w": self.size.0, "h": self.size.1 },
            "pivot": pivot,
            // PixiJS's name for the pivot.
            "anchor": pivot,
        })
    }

    /// What the format has no place for.
    fn playback(&self, clip: &Clip) -> Value {
        let events = clip.action.into_iter().flat_map(|action| self.source.rig.events(action.id, &self.source.skins));
        let events = events.map(|timed| {
            let layer = timed.node.map(|node| self.source.rig.path(node));
            json!({ "frame": clip.index_at(timed.frame), "name": timed.event.name, "layer": layer, "data": timed.event.data })
        });
        let mut playback = json!({ "fps": clip.fps(), "plays": clip.plays(), "events": events.collect::<Value>() });
        if let Some(next) = clip.action.and_then(|action| self.source.next_of(action)) {
            playback["next"] = next.name.as_str().into();
        }
        playback
    }

    fn data(&self, page: &Page, index: usize, page_count: usize) -> Value {
        let mut meta = json!({
            "app": "Moorea",
            "image": self.picture_file(index),
            "format": "RGBA8888",
            "size": { "w": page.size.0, "h": page.size.1 },
            "scale": self.source.options.scale.to_string(),
        });
        // Only the first names the others, so that loading several at once never has them wait for one another.
        if index == 0 && page_count > 1 {
            meta["related_multi_packs"] = (1..page_count).map(|other| self.data_file(other)).collect();
        }
        json!({ "frames": page.frames, "animations": page.animations, "playback": page.playback, "meta": meta })
    }

    fn page_stem(&self, index: usize) -> String {
        if index == 0 { self.stem.clone() } else { format!("{}-{}", self.stem, index + 1) }
    }

    fn data_file(&self, index: usize) -> String {
        format!("{}.json", self.page_stem(index))
    }

    fn picture_file(&self, index: usize) -> String {
        format!("{}.{}", self.page_stem(index), self.source.options.picture_format)
    }

    fn readme(&self, page_count: usize) -> Result<String, ExportError> {
        let (stage, options) = (&self.source.rig.document().stage, &self.source.options);
        let pages: Vec<_> = (0..page_count).map(|index| self.page_stem(index)).collect();
        let values = [
            ("name", &*self.stem),
            ("pages", &script_literal(&pages)?),
            ("action", &script_literal(&self.clips.first().map(Clip::name))?),
            ("extension", options.picture_format.name()),
            ("size", &format!("width: {}, height: {}", stage.width, stage.height)),
            ("colour", &colour_text(self.source.background.unwrap_or([255; 3]))),
            ("origin", &format!("{}, {}", stage.origin[0], stage.origin[1])),
            ("scale", &options.scale.to_string()),
        ];
        Ok(fill(include_str!("../../../page/sheet-readme.md"), &values))
    }
}

/// The painted part of a picture inside its padding, and where that part was.
fn trimmed(picture: &RgbaImage) -> (RgbaImage, Region) {
    let all = pixels(picture);
    let region = Region::around(picture.dimensions(), |at| all[at][3] > 0);
    let mut padded = RgbaImage::new(region.width + 2 * PADDING, region.height + 2 * PADDING);
    let painted = imageops::crop_imm(picture, region.x, region.y, region.width, region.height);
    imageops::replace(&mut padded, &*painted, PADDING.into(), PADDING.into());
    (padded, region)
}

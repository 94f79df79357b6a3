//! All the elements of a movie: their HTML, their fixed rules, and their keys through each take and state.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use moorea_engine::Blend;

use super::SCOPE;
use super::keying::Keying;
use super::links::{Link, links};
use super::masks::{self, Mask};
use super::mount::blend_class;
use super::order::{Block, Order};
use super::pictures::{Picture, Sprite, pictures};
use super::take::Take;
use crate::atlas::Atlas;
use crate::flat::{Buttons, Film, size_of};
use crate::{ExportError, Progress};

pub(super) struct Elements<'a> {
    blocks: &'a [Block<'a>],
    /// One for each slot.
    pictures: Vec<Picture<'a>>,
    /// By node.
    masks: BTreeMap<usize, Mask<'a>>,
    links: Vec<Link<'a>>,
}

impl<'a> Elements<'a> {
    pub fn new(film: &Film, order: &'a Order, buttons: &'a Buttons, takes: &[Take]) -> Result<Self, ExportError> {
        let nodes: BTreeSet<usize> = order.blocks.iter().flat_map(|block| block.masks).copied().collect();
        Ok(Self {
            blocks: &order.blocks,
            pictures: pictures(film, buttons, &order.slots)?,
            masks: nodes.into_iter().map(|node| (node, Mask::new(node, film, buttons, takes))).collect(),
            links: links(buttons),
        })
    }

    /// What the atlas holds.
    pub fn sprites(&self) -> impl Iterator<Item = &Sprite> {
        self.pictures.iter().flat_map(Picture::sprites)
    }

    /// The layers that are real text, from the front.
    pub fn live_layers(&self) -> impl Iterator<Item = &str> {
        self.pictures.iter().rev().filter_map(Picture::live_layer)
    }

    /// The nodes that cut something.
    pub fn mask_nodes(&self) -> impl Iterator<Item = usize> {
        self.masks.keys().copied()
    }

    /// The film's pictures that they show.
    pub fn mask_pictures(&self) -> BTreeSet<usize> {
        self.masks.values().flat_map(|mask| &mask.pictures).copied().collect()
    }

    pub fn html(&self) -> String {
        let block = |block: &Block| {
            let inside: String = self.pictures[block.slots.clone()].iter().map(Picture::html).collect();
            block.masks.iter().enumerate().rev().fold(inside, |inside, (depth, node)| {
                self.masks[node].html(&inside, &Vec::from_iter(blend_class(block.blend).filter(|_| depth == 0)))
            })
        };
        self.blocks.iter().map(block).chain(self.links.iter().map(Link::html)).collect()
    }

    /// `atlas` holds [`Self::sprites`].
    pub fn rules(&self, atlas: &Atlas, page_files: &[String]) -> String {
        let mut css = String::new();
        css.extend(page_files.first().map(|file| format!(":where(.{SCOPE} i){{background:url({file}) no-repeat}}\n")));
        for (sprite, cell) in self.sprites().zip(&atlas.cells) {
            let (class, [x, y]) = (&sprite.class, [cell.x, cell.y].map(|at| -i64::from(at)));
            css +=
                &format!(".{class}{{width:{}px;height:{}px;background-position:{x}px {y}px", cell.width, cell.height);
            if cell.page > 0 {
                css += &format!(";background-image:url({})", page_files[cell.page]);
            }
            if sprite.body.pivot != size_of(&sprite.pixels) / 2.0 {
                css += &format!(";{}", sprite.body.origin_declaration());
            }
            css += "}\n";
        }
        css.extend(self.pictures.iter().map(Picture::rules));
        css.extend(self.masks.values().map(Mask::rules));
        css.extend((!self.masks.is_empty()).then(masks::property_rules));
        css.extend(self.links.iter().map(Link::rule));
        for blend in self.blocks.iter().map(|block| block.blend).collect::<IndexSet<_>>() {
            let mode = if blend == Blend::Add { "plus-lighter" } else { blend.name() };
            css.extend(blend_class(blend).map(|class| format!(".{class}{{mix-blend-mode:{mode}}}\n")));
        }
        css
    }

    /// `index` is the take's among those that the order was made from.
    pub fn key_take(&self, index: usize, take: &Take, progress: &Progress) -> Result<Keying, ExportError> {
        let (mut keying, mut cutting) = (Keying::new(take.last_step()), BTreeSet::<usize>::new());
        for block in self.blocks {
            for picture in &self.pictures[block.slots.clone()] {
                progress.check()?;
                if picture.key_take(&mut keying, index, take) {
                    cutting.extend(block.masks);
                }
            }
        }
        cutting.iter().for_each(|node| self.masks[node].key_take(&mut keying, take));
        self.links.iter().for_each(|link| link.key_take(&mut keying, take));
        Ok(keying)
    }

    pub fn key_state(&self, state: usize, last_step: usize) -> Keying {
        let mut keying = Keying::new(last_step);
        self.pictures.iter().for_each(|picture| picture.key_state(&mut keying, state));
        self.masks.values().for_each(|mask| mask.key_state(&mut keying, state));
        keying
    }
}

//! The layers as a tree of trimmed pictures, with layer masks applied and clipping masks resolved.

use super::Progress;
use super::raster::{Raster, times};
use super::records::{File, Record, Role, damaged};
use crate::limits;

const DEEPEST: usize = 64;

pub struct Node<'a> {
    pub record: &'a Record<'a>,
    /// Empty for a group.
    pub raster: Raster,
    /// Top to bottom.
    pub children: Vec<Node<'a>>,
    pub is_hidden: bool,
    /// Opacity times fill, from 0 to 255.
    pub opacity: u8,
    /// Its base masks it as it plays, so its pixels are whole.
    pub is_masked: bool,
}

impl<'a> Node<'a> {
    pub fn new(record: &'a Record<'a>, raster: Raster, children: Vec<Self>) -> Self {
        let fill = record.block("iOpa").and_then(|fill| fill.first().copied()).unwrap_or(255);
        Self {
            record,
            raster,
            children,
            is_hidden: record.is_hidden,
            opacity: times(record.opacity, fill),
            is_masked: false,
        }
    }

    /// The layers that paint when it is shown: itself, or those inside it.
    pub fn painters(&self) -> Vec<&Self> {
        let inside = self.children.iter().filter(|child| !child.is_hidden).flat_map(Self::painters);
        inside.chain((self.raster.rect().area() > 0).then_some(self)).collect()
    }

    /// Whether it is the base of any clipped layers just above it.
    fn ends_run(&self) -> bool {
        !self.record.is_clipped
    }

    /// A clipped layer inside it is left whole, since its base passes the cut on.
    fn keep(&mut self, coverage: &dyn Fn([i64; 2]) -> u8) {
        self.raster.keep(coverage);
        let bases = self.children.split_inclusive_mut(Self::ends_run).filter_map(<[Self]>::last_mut);
        bases.for_each(|base| base.keep(coverage));
    }

    /// Its alpha, before its own opacity.
    fn alpha_at(&self, point: [i64; 2]) -> u8 {
        let bases = self.children.split_inclusive(Self::ends_run).filter_map(<[Self]>::last);
        let shown = bases.filter(|base| !base.is_hidden);
        let alphas = shown.map(|child| times(child.alpha_at(point), child.opacity));
        alphas.fold(self.raster.at(point)[3], |sum, alpha| sum + times(alpha, 255 - sum))
    }
}

/// The top-level layers, top to bottom, each cut by its own masks and by those of its groups.
pub fn build<'a>(file: &'a File<'a>, progress: Progress) -> Result<Vec<Node<'a>>, String> {
    let (mut siblings, mut outer) = (Vec::new(), Vec::<Vec<Node>>::new());
    for (index, record) in file.records.iter().enumerate() {
        progress(index as f32 / file.records.len() as f32)?;
        let in_layer = |cause| damaged(format!("layer \"{}\": {cause}", record.name));
        let mut node = match record.role() {
            Role::GroupEnd if outer.len() == DEEPEST => {
                return Err(format!("its groups are nested deeper than the limit of {DEEPEST}"));
            }
            Role::GroupEnd => {
                outer.push(std::mem::take(&mut siblings));
                continue;
            }
            Role::Group => {
                let around = outer.pop().ok_or_else(|| in_layer("the group has no end".to_owned()))?;
                let children = std::mem::replace(&mut siblings, around).into_iter().rev().collect();
                Node::new(record, Raster::default(), children)
            }
            Role::Layer => Node::new(record, file.pixels_of(record).map_err(in_layer)?, Vec::new()),
        };
        for mask in &record.masks {
            node.keep(&file.coverage(record, mask).map_err(in_layer)?);
        }
        siblings.push(node);
    }
    if !outer.is_empty() {
        return Err(damaged("a group has no start".to_owned()));
    }
    siblings.reverse();
    Ok(siblings)
}

/// Gives each clipped layer the shape, opacity and visibility of its base, the first unclipped layer below it.
pub fn apply_clipping(siblings: &mut [Node]) {
    clip(siblings, limits::MASKS);
}

/// The base becomes a mask where it is a picture and `masks_left` allows. Otherwise the pixels are cut.
fn clip(siblings: &mut [Node], masks_left: usize) {
    for run in siblings.split_inclusive_mut(Node::ends_run) {
        let Some((base, clipped)) = run.split_last_mut() else { continue };
        for node in clipped {
            node.is_hidden |= base.is_hidden;
            node.is_masked = masks_left > 0 && base.raster.rect().area() > 0;
            if !node.is_masked {
                node.keep(&|point| base.alpha_at(point));
                node.opacity = times(node.opacity, base.opacity);
            }
        }
    }
    for node in siblings {
        // A see-through group would fade a masked layer twice: once itself, and once through its mask.
        let masks_left = if node.opacity < 255 { 0 } else { masks_left - usize::from(node.is_masked) };
        clip(&mut node.children, masks_left);
    }
}

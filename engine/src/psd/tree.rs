//! The layers as a tree of trimmed pictures, with masks and clipping masks applied.

use super::Progress;
use super::raster::{Raster, times};
use super::records::{File, Record, Role, damaged};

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
}

impl<'a> Node<'a> {
    pub fn new(record: &'a Record<'a>, raster: Raster, children: Vec<Self>) -> Self {
        let fill = record.block("iOpa").and_then(|fill| fill.first().copied()).unwrap_or(255);
        Self { record, raster, children, is_hidden: record.is_hidden, opacity: times(record.opacity, fill) }
    }

    /// The layers that paint when it is shown: itself, or those inside it.
    pub fn painters(&self) -> Vec<&Self> {
        let inside = self.children.iter().filter(|child| !child.is_hidden).flat_map(Self::painters);
        inside.chain((self.raster.rect().area() > 0).then_some(self)).collect()
    }

    fn keep(&mut self, coverage: &dyn Fn([i64; 2]) -> u8) {
        self.raster.keep(coverage);
        self.children.iter_mut().for_each(|child| child.keep(coverage));
    }

    /// Its alpha, before its own opacity.
    fn alpha_at(&self, point: [i64; 2]) -> u8 {
        let shown = self.children.iter().filter(|child| !child.is_hidden);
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

/// Cuts each clipped layer to the shape of its base, the first unclipped layer below it, whose opacity and
/// visibility it also takes.
pub fn apply_clipping(siblings: &mut [Node]) {
    siblings.iter_mut().for_each(|node| apply_clipping(&mut node.children));
    for run in siblings.split_inclusive_mut(|node| !node.record.is_clipped) {
        let Some((base, clipped)) = run.split_last_mut() else { continue };
        for node in clipped {
            node.keep(&|point| base.alpha_at(point));
            node.is_hidden |= base.is_hidden;
            node.opacity = times(node.opacity, base.opacity);
        }
    }
}

//! Keeps packages small, and accounts for their bytes.

mod kinds;
mod ledger;
mod oversized;
mod palette;
mod png;

use std::cmp::Reverse;
use std::path::PathBuf;

use crate::{Breakdown, Note, Package, PackageReport, PictureCost, PictureSource, Size, Target};
pub(crate) use kinds::{Kind, Sorted};
pub(crate) use ledger::Ledger;
pub(crate) use oversized::point_at_oversized;
pub(crate) use png::{optimise_animation, optimise_frame};

/// Gzipped. More than this keeps a visitor waiting.
const HEAVY_KEYS_BYTES: usize = 500_000;

/// What the report says about a package.
pub(crate) fn describe(target: Target, folder: PathBuf, package: &Package) -> PackageReport {
    let breakdown = breakdown(target, package);
    let pictures = picture_costs(package, breakdown.pictures);
    let Size { bytes, gzipped_bytes } =
        breakdown.parts().into_iter().map(|(_, size)| size).fold(Size::ZERO, Size::plus);
    let mut notes = priced(&package.notes, &pictures);
    notes.extend(heavy_keys_note(target, breakdown.keys));
    PackageReport { target, folder, bytes, gzipped_bytes, breakdown, pictures, notes }
}

fn heavy_keys_note(target: Target, keys: Size) -> Option<Note> {
    let is_flat = matches!(target, Target::Css | Target::Flash | Target::Tahiti);
    (is_flat && keys.gzipped_bytes > HEAVY_KEYS_BYTES).then(|| {
        Note::Info(format!(
            "its keys take {:.1} MB gzipped, since it keys every moving part, and every triangle of a mesh, by itself; \
             dom, canvas and webgl key only the skeleton",
            keys.gzipped_bytes as f64 / 1e6
        ))
    })
}

fn breakdown(target: Target, package: &Package) -> Breakdown {
    let mut sizes = [Size::ZERO; 4];
    sizes[Kind::Pictures as usize] = package.spool.size();
    for (name, contents) in &package.files {
        let parts = match &package.ledger.single_file {
            Some(sorted) => sorted.shares_of(contents),
            None => kinds::sizes_in(target, name, contents),
        };
        sizes.iter_mut().zip(parts).for_each(|(size, part)| *size = size.plus(part));
    }
    let [pictures, keys, code, rest] = sizes;
    Breakdown { pictures, keys, code, rest }
}

/// Shares `all` out among the pictures, by what each would take alone. The largest comes first.
fn picture_costs(package: &Package, all: Size) -> Vec<PictureCost> {
    let mut weights = package.ledger.weights.clone();
    for note in &package.notes {
        if let Note::PreRendered { layer, bytes, .. } = note {
            *weights.entry((PictureSource::Layer, layer.clone())).or_default() += bytes;
        }
    }
    weights.retain(|_, weight| *weight > 0);
    let [plain, gzipped] = [all.bytes, all.gzipped_bytes].map(|total| apportion(total, weights.values().copied()));
    let cost =
        |((source, name), (bytes, gzipped_bytes))| PictureCost { source, name, size: Size { bytes, gzipped_bytes } };
    let mut costs: Vec<_> = weights.into_keys().zip(plain.into_iter().zip(gzipped)).map(cost).collect();
    costs.sort_by_key(|cost| Reverse((cost.size.bytes, cost.size.gzipped_bytes)));
    costs
}

/// The notes, with each pre-rendered layer at the price that the list of pictures gives it.
fn priced(notes: &[Note], pictures: &[PictureCost]) -> Vec<Note> {
    let mut notes = notes.to_vec();
    for picture in pictures.iter().filter(|picture| picture.source == PictureSource::Layer) {
        let of_layer = notes.iter_mut().filter_map(|note| match note {
            Note::PreRendered { layer, bytes, .. } if *layer == picture.name => Some(bytes),
            _ => None,
        });
        let prices: Vec<&mut usize> = of_layer.collect();
        let shares = apportion(picture.size.bytes, prices.iter().map(|bytes| **bytes));
        prices.into_iter().zip(shares).for_each(|(bytes, share)| *bytes = share);
    }
    notes
}

/// Whole shares in proportion to `weights`, which add up to `total` unless every weight is 0.
fn apportion(total: usize, weights: impl Iterator<Item = usize> + Clone) -> Vec<usize> {
    let whole = weights.clone().sum::<usize>().max(1) as u128;
    let (mut passed, mut given) = (0, 0);
    let share = |weight: usize| {
        passed += weight as u128;
        let due = (total as u128 * passed / whole) as usize;
        due - std::mem::replace(&mut given, due)
    };
    weights.map(share).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_flat_target_with_heavy_keys_is_pointed_to_the_runtime() {
        let note = |target, gzipped_bytes| heavy_keys_note(target, Size { bytes: 15_000_000, gzipped_bytes });
        assert!(note(Target::Css, 2_300_000).unwrap().to_string().starts_with("its keys take 2.3 MB gzipped"));
        assert_eq!([note(Target::Css, 400_000), note(Target::WebGl, 2_300_000)], [None, None]);
    }

    #[test]
    fn shares_lose_nothing_to_rounding() {
        assert_eq!(apportion(10, [1, 1, 0, 1].into_iter()), [3, 3, 0, 4]);
        assert_eq!(apportion(10, [0, 0].into_iter()), [0, 0]);
    }
}

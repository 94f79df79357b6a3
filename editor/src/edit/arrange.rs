//! Moving, flipping, aligning and distributing layers on the stage, whatever their parents do.

use glam::{DAffine2, DMat2, DVec2};
use moorea_engine::unstable::{Channel, LayerId, Properties, Stage, Transform};

use super::pose::Change;

/// A direction of the stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Along {
    Across,
    Down,
}

impl Along {
    fn unit(self) -> DVec2 {
        if self == Self::Across { DVec2::X } else { DVec2::Y }
    }
}

/// An upright box in the document.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    pub fn of_stage(stage: &Stage) -> Self {
        let min = -DVec2::from(stage.origin.map(f64::from));
        Self { min, max: min + DVec2::new(stage.width.into(), stage.height.into()) }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The point `share` of the way from the top-left corner to the bottom-right.
    pub fn at(self, share: f64) -> DVec2 {
        self.min.lerp(self.max, share)
    }

    pub fn corners(self) -> [DVec2; 4] {
        [self.min, self.min.with_x(self.max.x), self.max, self.max.with_x(self.min.x)]
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

/// A layer as it stands at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub id: LayerId,
    pub values: Properties,
    /// Document from layer.
    pub world: DAffine2,
    /// The space that its position is in.
    pub document_from_parent: DMat2,
    /// The space that its angles and scales are in, which its inherit flags may make another.
    pub inherited: DMat2,
}

impl Placed {
    /// Whether its parents mirror it, so that its angles run the other way.
    pub fn is_mirrored(&self) -> bool {
        self.inherited.determinant() < 0.0
    }

    /// Moves it by `offset` pixels of the document.
    pub fn moved(&self, offset: DVec2) -> [Change; 2] {
        let (start, change) = (self.values.transform.position, inverse_or_zero(self.document_from_parent) * offset);
        [self.change_by(Channel::X, start.x, change.x, 2), self.change_by(Channel::Y, start.y, change.y, 2)]
    }

    /// Moves its pivot by `offset` pixels of the document, while its picture and its `children` stay where they are.
    pub fn pivot_moved(&self, offset: DVec2, children: &[Self], has_picture: bool) -> Vec<Change> {
        let mut changes = self.moved(offset).to_vec();
        if has_picture {
            let (start, change) = (self.values.origin, inverse_or_zero(self.world.matrix2) * offset);
            changes.push(self.change_by(Channel::OriginX, start.x, change.x, 2));
            changes.push(self.change_by(Channel::OriginY, start.y, change.y, 2));
        }
        changes.extend(children.iter().flat_map(|child| child.moved(-offset)));
        changes
    }

    /// Mirrors it about its pivot, as the stage sees it.
    fn flipped(&self, along: Along) -> Vec<Change> {
        let mirror = DVec2::ONE - 2.0 * along.unit();
        let old = self.values.transform;
        let near = Transform { rotation: -old.rotation, skew: -old.skew, scale: old.scale * mirror, ..old };
        let new = if self.inherited.determinant().is_normal() {
            let in_parent = self.inherited.inverse() * DMat2::from_diagonal(mirror) * self.inherited;
            Transform::from_matrix(&DAffine2::from_mat2(in_parent * old.matrix().matrix2), &near)
        } else {
            near
        };
        let numbers = [
            (Channel::Rotation, old.rotation, new.rotation),
            (Channel::Skew, old.skew, new.skew),
            (Channel::ScaleX, old.scale.x, new.scale.x),
            (Channel::ScaleY, old.scale.y, new.scale.y),
        ];
        numbers.map(|(channel, old, new)| self.change_by(channel, old, new - old, 4)).to_vec()
    }

    /// `start` changed by `change`, rounded so that files hold short numbers. No change keeps it exactly.
    pub fn change_by(&self, channel: Channel, start: f64, change: f64, decimals: i32) -> Change {
        let unit = 10_f64.powi(decimals);
        let number = if (change * unit).abs() < 0.5 { start } else { ((start + change) * unit).round() / unit + 0.0 };
        Change::number(self.id, channel, number)
    }
}

/// A space scaled to nothing leaves no way to move.
fn inverse_or_zero(matrix: DMat2) -> DMat2 {
    if matrix.determinant().is_normal() { matrix.inverse() } else { DMat2::ZERO }
}

/// Mirrors one layer about its pivot, or several as a whole about their middle.
pub fn flip(layers: &[(Placed, Bounds)], along: Along) -> Vec<Change> {
    let middle = whole(layers).filter(|_| layers.len() > 1).map(|whole| whole.at(0.5));
    let flipped = |(layer, _): &(Placed, Bounds)| {
        let offset = middle.map_or(DVec2::ZERO, |middle| 2.0 * (middle - layer.world.translation) * along.unit());
        layer.flipped(along).into_iter().chain(layer.moved(offset))
    };
    layers.iter().flat_map(flipped).collect()
}

/// Lines up the starts (`share` 0), middles (0.5) or ends (1) of several layers, or of one layer and the stage.
pub fn align(layers: &[(Placed, Bounds)], stage: &Stage, along: Along, share: f64) -> Vec<Change> {
    let line = whole(layers).filter(|_| layers.len() > 1).unwrap_or(Bounds::of_stage(stage)).at(share);
    layers.iter().flat_map(|(layer, bounds)| layer.moved((line - bounds.at(share)) * along.unit())).collect()
}

/// Spaces the layers' middles evenly between the two outermost.
pub fn distribute(layers: &[(Placed, Bounds)], along: Along) -> Vec<Change> {
    let mut middles: Vec<_> = layers.iter().map(|(layer, bounds)| (layer, bounds.at(0.5).dot(along.unit()))).collect();
    middles.sort_by(|a, b| a.1.total_cmp(&b.1));
    let [(_, first), .., (_, last)] = middles[..] else { return Vec::new() };
    let gap = (last - first) / (middles.len() - 1) as f64;
    let spaced = middles.iter().enumerate();
    spaced.flat_map(|(place, (layer, at))| layer.moved((first + gap * place as f64 - at) * along.unit())).collect()
}

fn whole(layers: &[(Placed, Bounds)]) -> Option<Bounds> {
    layers.iter().map(|(_, bounds)| *bounds).reduce(Bounds::union)
}

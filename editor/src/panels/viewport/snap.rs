//! The grid, and what a dragged layer snaps to.

use eframe::egui::{Color32, Painter};
use glam::DVec2;
use moorea_engine::unstable::Stage;

use super::Camera;
use crate::edit::arrange::Bounds;
use crate::state::{Editor, Scene};
use crate::theme::color;

/// How near a line must be to pull, in points.
const PULL: f64 = 6.0;
/// Grid lines are left out where they would be closer than this, in points.
const FINEST_GRID: f64 = 6.0;
/// Only a symbol that is squashed almost flat could ask for more.
const MOST_GRID_LINES: usize = 2000;

/// The x of an upright line and the y of a level one that a drag has snapped to, in the document.
#[derive(Clone, Copy, Default)]
pub struct Guides([Option<f64>; 2]);

impl Guides {
    pub fn paint(self, painter: &Painter, camera: &Camera) {
        for (axis, at) in self.0.into_iter().enumerate().filter_map(|(axis, at)| Some((axis, at?))) {
            paint_line(painter, camera, camera.bounds_of(camera.area), (axis, at), color::GUIDE);
        }
    }
}

/// The line through `bounds` on which an axis of the document has one value. Inside a symbol it may be slanted.
fn paint_line(painter: &Painter, camera: &Camera, bounds: Bounds, (axis, at): (usize, f64), tint: Color32) {
    let ends = [bounds.min, bounds.max].map(|mut end| {
        end[axis] = at;
        camera.to_screen(end)
    });
    painter.line_segment(ends, (1.0, tint));
}

/// Corrects the offset of one drag.
pub struct Snapper {
    /// The dragged points, where they began. The pivot is first.
    features: Vec<DVec2>,
    /// Points whose x and y pull.
    magnets: Vec<DVec2>,
    /// The grid's corner and size. While it shows, the pivot goes to it and nothing else pulls.
    grid: Option<(DVec2, f64)>,
}

impl Snapper {
    /// For the selection, which fills `bounds`. It snaps to the stage and to the layers that stay behind.
    pub fn new(editor: &Editor, scene: &Scene, pivot: DVec2, bounds: Option<Bounds>) -> Self {
        let mut snapper = Self::toward(editor, scene, pivot, |node| {
            !scene.is_carried_by(node, |layer| editor.selection.contains(layer))
        });
        snapper.features.extend(bounds.into_iter().flat_map(edges_and_middle));
        snapper
    }

    /// For a pivot alone, which also snaps to its own picture.
    pub fn for_pivot(editor: &Editor, scene: &Scene, pivot: DVec2) -> Self {
        Self::toward(editor, scene, pivot, |_| true)
    }

    fn toward(editor: &Editor, scene: &Scene, pivot: DVec2, pulls: impl Fn(usize) -> bool) -> Self {
        let stage = Bounds::of_stage(&editor.document().stage);
        let parts = scene.pictures().parts().filter(|part| pulls(part.draw().node));
        let boxes = parts.filter_map(|part| Bounds::around(part.points())).chain([stage]);
        Self {
            features: vec![pivot],
            magnets: boxes.flat_map(edges_and_middle).collect(),
            grid: editor.view.show_grid.then_some((stage.min, editor.view.grid_size)),
        }
    }

    /// `offset` after snapping. With a `rail` it stays on that line.
    pub fn snap(&self, offset: DVec2, rail: Option<DVec2>, zoom: f64) -> (DVec2, Guides) {
        let (mut snapped, mut guides) = (offset, Guides::default());
        for (axis, unit) in DVec2::AXES.into_iter().enumerate() {
            // A rail can meet only one line at a time: the one that it crosses more squarely.
            let direction = match rail {
                Some(rail) if usize::from(rail.y.abs() > rail.x.abs()) != axis => continue,
                Some(rail) => rail / rail[axis],
                None => unit,
            };
            if let Some((line, gap)) = self.nearest_line(axis, offset[axis], PULL / zoom) {
                snapped += direction * gap;
                guides.0[axis] = Some(line);
            }
        }
        (snapped, guides)
    }

    /// A line across `axis`, and how much further the drag must go to meet it.
    fn nearest_line(&self, axis: usize, offset: f64, reach: f64) -> Option<(f64, f64)> {
        let mut moved = self.features.iter().map(|feature| feature[axis] + offset);
        if let Some((corner, size)) = self.grid {
            let pivot = moved.next()?;
            let line = corner[axis] + ((pivot - corner[axis]) / size).round() * size;
            return Some((line, line - pivot));
        }
        let gaps = moved.flat_map(|at| self.magnets.iter().map(move |magnet| (magnet[axis], magnet[axis] - at)));
        gaps.filter(|(_, gap)| gap.abs() <= reach).min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
    }
}

/// Snaps single points, such as the ends of a bone, if snapping is on.
pub struct PointSnapper {
    snapper: Option<Snapper>,
    zoom: f64,
}

impl PointSnapper {
    pub fn new(editor: &Editor, scene: &Scene, camera: &Camera) -> Self {
        Self { snapper: editor.view.snap.then(|| Snapper::for_pivot(editor, scene, DVec2::ZERO)), zoom: camera.zoom() }
    }

    pub fn snap(&self, point: DVec2) -> DVec2 {
        self.snapper.as_ref().map_or(point, |snapper| snapper.snap(point, None, self.zoom).0)
    }
}

fn edges_and_middle(bounds: Bounds) -> [DVec2; 3] {
    [bounds.min, bounds.at(0.5), bounds.max]
}

/// Lines `size` pixels apart from the stage's corner, thinned when they would crowd.
pub fn paint_grid(painter: &Painter, camera: &Camera, stage: &Stage, size: f64) {
    let step = size * (FINEST_GRID / (size * camera.zoom())).log2().ceil().max(0.0).exp2();
    let (corner, shown) = (Bounds::of_stage(stage).min, camera.area.intersect(camera.stage_rect(stage)));
    if !shown.is_positive() {
        return;
    }
    let (painter, bounds) = (painter.with_clip_rect(shown), camera.bounds_of(shown));
    let (first, last) = (((bounds.min - corner) / step).ceil(), ((bounds.max - corner) / step).floor());
    for axis in [0, 1] {
        for index in (first[axis] as i64..=last[axis] as i64).take(MOST_GRID_LINES) {
            paint_line(&painter, camera, bounds, (axis, corner[axis] + index as f64 * step), color::GRID);
        }
    }
}

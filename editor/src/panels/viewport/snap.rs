//! The grid, and what a dragged layer snaps to.

use eframe::egui::Painter;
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

/// The x of an upright line and the y of a level one that a drag has snapped to, in the document.
#[derive(Clone, Copy, Default)]
pub struct Guides([Option<f64>; 2]);

impl Guides {
    pub fn paint(self, painter: &Painter, camera: &Camera) {
        let Self([x, y]) = self;
        let at = camera.to_screen(DVec2::new(x.unwrap_or_default(), y.unwrap_or_default()));
        if x.is_some() {
            painter.vline(at.x, camera.area.y_range(), (1.0, color::GUIDE));
        }
        if y.is_some() {
            painter.hline(camera.area.x_range(), at.y, (1.0, color::GUIDE));
        }
    }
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
        let parts = scene.draw_list().parts().filter(|part| pulls(part.draw().node));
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
    let first = ((camera.to_document(shown.min) - corner) / step).ceil();
    let last = ((camera.to_document(shown.max) - corner) / step).floor();
    let line = |index: i64| camera.to_screen(corner + index as f64 * step);
    for column in first.x as i64..=last.x as i64 {
        painter.vline(line(column).x, shown.y_range(), (1.0, color::GRID));
    }
    for row in first.y as i64..=last.y as i64 {
        painter.hline(shown.x_range(), line(row).y, (1.0, color::GRID));
    }
}

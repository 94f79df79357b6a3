//! Which part of the document the viewport shows.

use eframe::egui::{Pos2, Rect, Vec2, pos2};
use glam::{DAffine2, DVec2};
use moorea_engine::unstable::Stage;

use crate::edit::arrange::Bounds;

const ZOOM_RANGE: (f64, f64) = (0.01, 64.0);
/// Pasteboard left around a fitted stage, in points.
const FIT_MARGIN: f32 = 24.0;
/// What is fitted sits this much below the middle, in points, which leaves room for a tool's options.
const FIT_DROP: f64 = 12.0;

/// Maps the document's pixels to screen points and back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The viewport on the screen.
    pub area: Rect,
    /// Where the open symbol stands. Tools see its coordinates as the document's.
    pub scene_from_document: DAffine2,
    /// The point of the scene in the middle of it.
    focus: DVec2,
    /// Screen points to a pixel of the scene.
    zoom: f64,
}

impl Camera {
    pub fn fitted(area: Rect, stage: &Stage) -> Self {
        Self::showing(area, Bounds::of_stage(stage))
    }

    /// Takes another part of the screen. The picture keeps to its middle, but stays put when a bar above it comes or goes.
    pub fn set_area(&mut self, area: Rect) {
        if area != self.area && area.with_min_y(self.area.top()) == self.area {
            let offset = self.on_scene().screen_from_document().translation;
            self.focus = (to_dvec(area.center().to_vec2()) - offset) / self.zoom;
        }
        self.area = area;
    }

    pub fn showing(area: Rect, bounds: Bounds) -> Self {
        let zoom = (to_dvec(area.shrink(FIT_MARGIN).size()) / (bounds.max - bounds.min).max(DVec2::ONE)).min_element();
        let zoom = zoom.clamp(ZOOM_RANGE.0, ZOOM_RANGE.1);
        let focus = bounds.at(0.5) - DVec2::Y * FIT_DROP / zoom;
        Self { area, scene_from_document: DAffine2::IDENTITY, focus, zoom }
    }

    /// The same view, in the scene's own coordinates.
    pub fn on_scene(&self) -> Self {
        Self { scene_from_document: DAffine2::IDENTITY, ..*self }
    }

    /// Screen points to a document pixel.
    pub fn zoom(&self) -> f64 {
        self.zoom * self.scene_from_document.matrix2.determinant().abs().sqrt()
    }

    pub fn screen_from_document(&self) -> DAffine2 {
        // Whole points keep the picture sharp at 100%.
        let offset = (to_dvec(self.area.center().to_vec2()) - self.focus * self.zoom).round();
        DAffine2::from_scale_angle_translation(DVec2::splat(self.zoom), 0.0, offset) * self.scene_from_document
    }

    pub fn to_screen(&self, point: DVec2) -> Pos2 {
        let point = self.screen_from_document().transform_point2(point);
        pos2(point.x as f32, point.y as f32)
    }

    pub fn to_document(&self, point: Pos2) -> DVec2 {
        self.screen_from_document().inverse().transform_point2(to_dvec(point.to_vec2()))
    }

    pub fn stage_rect(&self, stage: &Stage) -> Rect {
        let bounds = Bounds::of_stage(stage);
        Rect::from_min_max(self.on_scene().to_screen(bounds.min), self.on_scene().to_screen(bounds.max))
    }

    /// The box of the document that holds a box of the screen.
    pub fn bounds_of(&self, rect: Rect) -> Bounds {
        let corner = |point| Bounds { min: self.to_document(point), max: self.to_document(point) };
        [rect.right_top(), rect.max, rect.left_bottom()].map(corner).into_iter().fold(corner(rect.min), Bounds::union)
    }

    pub fn pan(&mut self, points: Vec2) {
        self.focus -= to_dvec(points) / self.zoom;
    }

    /// Zooms, keeping what is at `anchor` where it is.
    pub fn zoom_at(&mut self, anchor: Pos2, factor: f64) {
        let from_middle = to_dvec(anchor - self.area.center());
        let zoom = (self.zoom * factor).clamp(ZOOM_RANGE.0, ZOOM_RANGE.1);
        self.focus += from_middle / self.zoom - from_middle / zoom;
        self.zoom = zoom;
    }
}

fn to_dvec(vector: Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

#[cfg(test)]
mod tests {
    use moorea_engine::unstable::Document;

    use super::*;

    #[test]
    fn zooming_keeps_the_point_under_the_pointer() {
        let area = Rect::from_min_max(pos2(200.0, 60.0), pos2(1000.0, 600.0));
        let mut camera = Camera::fitted(area, &Document::default().stage);
        let (point, zoom) = (DVec2::new(40.0, 300.0), camera.zoom());
        let pointer = camera.to_screen(point);
        camera.zoom_at(pointer, 2.0);
        assert_eq!(camera.zoom(), zoom * 2.0);
        assert!(camera.to_screen(point).distance(pointer) < 1.5);
    }
}

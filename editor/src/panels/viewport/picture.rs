//! The stage, and the engine's picture on it.

use std::sync::Arc;

use eframe::egui::{Color32, PaintCallbackInfo, Painter, Rect, StrokeKind, Vec2, vec2};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, RenderState, ScreenDescriptor};
use eframe::wgpu;
use glam::{DAffine2, DVec2};
use moorea_engine::unstable::{GpuPainter, Stage};
use moorea_engine::{DrawList, View};

use super::Camera;
use crate::theme::color;

const CHECK_SIZE: f32 = 16.0;

/// Gives the window's GPU the engine's renderer.
pub fn install_renderer(gpu: &RenderState) {
    gpu.renderer.write().callback_resources.insert(GpuPainter::new(&gpu.device, gpu.target_format));
}

/// The pasteboard and the stage's background.
pub fn paint_backdrop(painter: &Painter, camera: &Camera, stage: &Stage) {
    painter.rect_filled(camera.area, 0.0, color::PASTEBOARD);
    let rect = camera.stage_rect(stage);
    match stage.background {
        Some([red, green, blue]) => {
            painter.rect_filled(rect, 0.0, Color32::from_rgb(red, green, blue));
        }
        None => paint_checks(painter, rect.intersect(camera.area), rect.min.to_vec2().round()),
    }
}

/// Draws `list` with the engine's renderer.
pub fn paint_list(painter: &Painter, camera: &Camera, list: Arc<DrawList>) {
    // egui cuts a callback's viewport to the window, which would squeeze the picture.
    let area = camera.area.intersect(painter.ctx().viewport_rect());
    if area.is_positive() {
        let draw = DrawInViewport { list, area, screen_from_document: camera.screen_from_document() };
        painter.add(Callback::new_paint_callback(area, draw));
    }
}

/// Dims what lies off the stage, since exports leave it out.
pub fn paint_stage_edge(painter: &Painter, camera: &Camera, stage: &Stage) {
    let (area, rect) = (camera.area, camera.stage_rect(stage));
    let beside = area.with_min_y(rect.top()).with_max_y(rect.bottom());
    let margins = [
        area.with_max_y(rect.top()),
        area.with_min_y(rect.bottom()),
        beside.with_max_x(rect.left()),
        beside.with_min_x(rect.right()),
    ];
    for margin in margins.into_iter().filter(Rect::is_positive) {
        painter.rect_filled(margin, 0.0, color::PASTEBOARD.gamma_multiply(0.55));
    }
    painter.rect_stroke(rect, 0.0, (1.0, color::PRESSED), StrokeKind::Outside);
}

fn paint_checks(painter: &Painter, rect: Rect, origin: Vec2) {
    if !rect.is_positive() {
        return;
    }
    let [light, dark] = color::STAGE_CHECKS;
    painter.rect_filled(rect, 0.0, light);
    let first = ((rect.min.to_vec2() - origin) / CHECK_SIZE).floor();
    let last = ((rect.max.to_vec2() - origin) / CHECK_SIZE).floor();
    let mut mesh = eframe::egui::Mesh::default();
    for row in first.y as i32..=last.y as i32 {
        for column in (first.x as i32..=last.x as i32).filter(|column| (column + row) % 2 != 0) {
            let corner = (origin + vec2(column as f32, row as f32) * CHECK_SIZE).to_pos2();
            mesh.add_colored_rect(Rect::from_min_size(corner, Vec2::splat(CHECK_SIZE)), dark);
        }
    }
    painter.with_clip_rect(rect).add(mesh);
}

struct DrawInViewport {
    list: Arc<DrawList>,
    area: Rect,
    screen_from_document: DAffine2,
}

impl CallbackTrait for DrawInViewport {
    fn prepare(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        screen: &ScreenDescriptor,
        _: &mut wgpu::CommandEncoder,
        resources: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        let pixels = self.area * screen.pixels_per_point;
        let (corner, size) = (pixels.min.round(), pixels.max.round() - pixels.min.round());
        let scale = DVec2::splat(screen.pixels_per_point.into());
        let picture_from_screen =
            DAffine2::from_scale_angle_translation(scale, 0.0, -DVec2::new(corner.x.into(), corner.y.into()));
        let mut view = View::new((size.x as u32).max(1), (size.y as u32).max(1));
        view.transform = (picture_from_screen * self.screen_from_document).to_cols_array();
        if let Some(painter) = resources.get_mut::<GpuPainter>() {
            painter.prepare(device, queue, &self.list, &view);
        }
        Vec::new()
    }

    fn paint(&self, _: PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, resources: &CallbackResources) {
        if let Some(painter) = resources.get::<GpuPainter>() {
            painter.paint(pass);
        }
    }
}

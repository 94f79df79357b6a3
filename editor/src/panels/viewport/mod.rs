//! The viewport: the stage, with tools to pose what is on it.

mod camera;
mod exported;
mod overlay;
mod picture;
mod tools;

use std::sync::Arc;

use eframe::egui::{Align2, CursorIcon, Painter, PointerButton, Pos2, Rect, Response, Role, Sense, Ui, WidgetInfo};
use glam::DVec2;
use moorea_engine::unstable::{LayerId, Stage};

pub use self::camera::Camera;
pub use self::picture::install_renderer;
use self::tools::{Drag, Gizmo, Handle};
use crate::command::Command;
use crate::state::{Editor, Scene, Tool};
use crate::theme::{self, color, size};
use crate::widgets;

const ZOOM_STEP: f64 = std::f64::consts::SQRT_2;
/// How far the wheel turns, in points, to double the zoom.
const WHEEL_PER_DOUBLING: f64 = 200.0;

#[derive(Default)]
pub struct Viewport {
    pub exported: exported::AsExported,
    /// As last shown.
    camera: Option<Camera>,
    /// Until the user pans or zooms, the stage stays fitted.
    adjusted: bool,
    drag: Option<Drag>,
}

/// What is under the pointer.
#[derive(Clone, Copy, Default)]
struct Hit {
    handle: Option<Handle>,
    layer: Option<LayerId>,
}

/// What a tool does, for the status bar.
pub fn tool_hint(tool: Tool) -> &'static str {
    tools::behaviour(tool).hint()
}

impl Viewport {
    pub fn camera(&self) -> Option<Camera> {
        self.camera
    }

    /// Where something dropped at `pointer` belongs: under it if that is on the stage, or else in the middle.
    pub fn drop_position(&self, stage: &Stage, pointer: Option<Pos2>) -> DVec2 {
        let on_stage = |(camera, at): &(Camera, Pos2)| camera.area.intersect(camera.stage_rect(stage)).contains(*at);
        let (corner, size) = camera::stage_bounds(stage);
        self.camera.zip(pointer).filter(on_stage).map_or(corner + size / 2.0, |(camera, at)| camera.to_document(at))
    }

    pub(super) fn run(&mut self, command: Command) {
        let Some(camera) = &mut self.camera else { return };
        let factor = match command {
            Command::ZoomIn => ZOOM_STEP,
            Command::ZoomOut => ZOOM_STEP.recip(),
            Command::ActualSize => camera.zoom().recip(),
            Command::FitStage => return self.adjusted = false,
            _ => return,
        };
        camera.zoom_at(camera.area.center(), factor);
        self.adjusted = true;
    }

    pub(super) fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        widgets::toolbar(ui, |ui| self.toolbar(ui, editor));
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Stage"));
        let camera = self.navigate(ui, &response, area, &editor.document().stage);
        self.use_tool(ui, editor, &camera, &response);

        let painter = ui.painter_at(area);
        picture::paint_backdrop(&painter, &camera, &editor.document().stage);
        match editor.scene() {
            Ok(scene) => self.paint_scene(&painter, editor, &scene, &camera, response.hover_pos()),
            Err(fault) => paint_note(&painter, area, &format!("This project cannot be shown: {fault}")),
        }
        if editor.document().root().layers.is_empty() {
            paint_note(&painter, area, "Drop pictures here, or choose File › Import images");
        }
    }

    fn toolbar(&self, ui: &mut Ui, editor: &mut Editor) {
        for command in [Command::MoveTool, Command::RotateTool, Command::ScaleTool] {
            command.button(ui, editor);
        }
        widgets::divider(ui);
        Command::ShowBones.button(ui, editor);
        Command::AsExported.button(ui, editor);
        widgets::right_aligned(ui, |ui| {
            for command in [Command::FitStage, Command::ZoomIn, Command::ZoomOut] {
                command.button(ui, editor);
            }
            ui.add_space(size::GAP_SMALL);
            ui.weak(format!("{:.0}%", self.camera.map_or(1.0, |camera| camera.zoom()) * 100.0));
        });
    }

    /// The camera, after this frame's panning and zooming.
    fn navigate(&mut self, ui: &Ui, response: &Response, area: Rect, stage: &Stage) -> Camera {
        let mut camera = self.camera.filter(|_| self.adjusted).unwrap_or_else(|| Camera::fitted(area, stage));
        camera.area = area;
        let before = camera;
        if response.dragged_by(PointerButton::Middle) || response.dragged_by(PointerButton::Secondary) {
            camera.pan(response.drag_delta());
            ui.set_cursor_icon(CursorIcon::Grabbing);
        }
        if let Some(pointer) = response.hover_pos() {
            let (pinch, wheel) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta().y));
            camera.zoom_at(pointer, f64::from(pinch) * (f64::from(wheel) / WHEEL_PER_DOUBLING).exp2());
        }
        self.adjusted |= camera != before;
        if self.camera.replace(camera).map(|last| last.zoom()) != Some(camera.zoom()) {
            // The toolbar has already shown the old zoom.
            ui.request_repaint();
        }
        camera
    }

    fn use_tool(&mut self, ui: &Ui, editor: &mut Editor, camera: &Camera, response: &Response) {
        let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        if let Some(clicked) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            click(editor, camera, clicked, modifiers.shift || modifiers.command);
        }
        if let Some(pressed) = pointer.press_origin().filter(|_| response.drag_started_by(PointerButton::Primary)) {
            self.drag = begin_drag(editor, camera, pressed);
        }
        if let (Some(drag), Some(position)) = (&mut self.drag, pointer.latest_pos())
            && drag.update(editor, camera.to_document(position), modifiers.shift).is_none()
        {
            self.drag = None;
        }
        self.drag.take_if(|_| !pointer.primary_down());
    }

    fn paint_scene(
        &mut self,
        painter: &Painter,
        editor: &Editor,
        scene: &Scene,
        camera: &Camera,
        pointer: Option<Pos2>,
    ) {
        self.exported.update(painter.ctx(), editor);
        let exported = self.exported.draw_list(editor);
        picture::paint_list(painter, camera, exported.unwrap_or_else(|| Arc::clone(scene.draw_list())));
        picture::paint_stage_edge(painter, camera, &editor.document().stage);
        self.exported.paint_status(painter);
        if editor.playback.is_playing() {
            return;
        }
        let hovered = match (&self.drag, pointer) {
            (Some(drag), _) => Hit { handle: Some(drag.handle), layer: None },
            (None, Some(pointer)) => hit(editor, scene, camera, pointer),
            (None, None) => Hit::default(),
        };
        let hovered_layer = hovered.layer.filter(|_| hovered.handle.is_none());
        overlay::paint_outlines(painter, scene, camera, &editor.selection, hovered_layer);
        if editor.view.show_bones {
            overlay::paint_bones(painter, scene, camera, &editor.selection, hovered_layer);
        }
        if let Some(gizmo) = gizmo(editor, scene, camera) {
            tools::behaviour(editor.view.tool).paint(painter, &gizmo, hovered.handle);
        }
    }
}

fn gizmo(editor: &Editor, scene: &Scene, camera: &Camera) -> Option<Gizmo> {
    Gizmo::new(scene, camera, editor.selection.primary()?)
}

fn hit(editor: &Editor, scene: &Scene, camera: &Camera, point: Pos2) -> Hit {
    let tool = tools::behaviour(editor.view.tool);
    let bone = if editor.view.show_bones { overlay::bone_at(scene, camera, point) } else { None };
    Hit {
        handle: gizmo(editor, scene, camera).and_then(|gizmo| tool.handle_at(&gizmo, point)),
        layer: bone.or_else(|| scene.picture_at(camera.to_document(point))),
    }
}

fn click(editor: &mut Editor, camera: &Camera, point: Pos2, toggle: bool) {
    let Ok(scene) = editor.scene() else { return };
    match hit(editor, &scene, camera, point) {
        Hit { layer: Some(layer), .. } => editor.selection.click(layer, toggle),
        Hit { handle: None, .. } if !toggle => editor.selection.set_layers([]),
        _ => {}
    }
}

/// A drag takes the gizmo's handle, or else the layer under it, which it selects unless the selection carries it.
fn begin_drag(editor: &mut Editor, camera: &Camera, pressed: Pos2) -> Option<Drag> {
    editor.playback.pause();
    let scene = editor.scene().ok()?;
    let Hit { handle, layer } = hit(editor, &scene, camera, pressed);
    if handle.is_none() {
        let layer = layer?;
        if !editor.selection.contains(layer) && !is_picture_of_selected_bone(editor, layer) {
            editor.selection.set_layers([layer]);
        }
    }
    let gizmo = gizmo(editor, &scene, camera)?;
    Drag::begin(editor, &scene, &gizmo, handle.unwrap_or(Handle::Free), camera.to_document(pressed))
}

fn is_picture_of_selected_bone(editor: &Editor, layer: LayerId) -> bool {
    let root = editor.document().root();
    let parent = root.layer(layer).filter(|layer| layer.length.is_none()).and_then(|layer| root.layer(layer.parent?));
    parent.is_some_and(|parent| parent.length.is_some() && editor.selection.contains(parent.id))
}

fn paint_note(painter: &Painter, area: Rect, text: &str) {
    painter.text(area.center(), Align2::CENTER_CENTER, text, theme::body_font(), color::TEXT_SUBDUED);
}

//! The viewport: the stage, with tools to pose what is on it.

mod authoring;
mod breadcrumb;
mod buttons;
mod camera;
mod exported;
mod gesture;
mod hit_areas;
mod masks;
mod movers;
mod notes;
mod onion;
mod overlay;
mod path;
mod physics;
mod picking;
mod picture;
mod press;
mod sharp;
mod snap;
mod toolbar;
mod tools;

use std::rc::Rc;
use std::sync::Arc;

use eframe::egui::{CursorIcon, Painter, PointerButton, Pos2, Response, Role, Sense, Ui, WidgetInfo};
use glam::{DAffine2, DVec2};
use moorea_engine::DrawList;
use moorea_engine::unstable::{Stage, SymbolId};

use self::authoring::Author;
pub(super) use self::authoring::density_field;
pub use self::buttons::state_note;
pub use self::camera::Camera;
use self::gesture::Gesture;
use self::path::MotionPath;
use self::picking::{Hit, Picker};
pub use self::picture::install_renderer;
pub use self::press::allow_slow_clicks;
use self::tools::Gizmo;
use crate::command::Command;
use crate::edit::arrange::Bounds;
use crate::state::{Editor, Scene, Tool};
use crate::widgets;

const ZOOM_STEP: f64 = std::f64::consts::SQRT_2;
/// How far the wheel turns, in points, to double the zoom.
const WHEEL_PER_DOUBLING: f64 = 200.0;
/// Room left round a fitted selection, in pixels, so that a bare bone does not fill the screen.
const SELECTION_MARGIN: f64 = 24.0;

#[derive(Default)]
pub struct Viewport {
    pub exported: exported::AsExported,
    /// As last shown.
    camera: Option<Camera>,
    /// Until the user pans or zooms, the stage stays fitted.
    adjusted: bool,
    gesture: Option<Gesture>,
    sharpener: sharp::Sharpener,
    /// The tool that `author` was made for.
    tool: Tool,
    /// The symbol that it was made in.
    symbol: Option<SymbolId>,
    author: Option<Box<dyn Author>>,
    /// As last shown.
    path: Option<MotionPath>,
    simulation: physics::Simulation,
    physics_marks: physics::Marks,
}

/// What a tool does, for the status bar.
pub fn tool_hint(tool: Tool) -> &'static str {
    authoring::author(tool).map_or(tools::behaviour(tool).hint(), |author| author.hint())
}

impl Viewport {
    /// What the tool shows in place of the editor's own scene.
    pub fn tool_scene(&self, editor: &Editor) -> Option<Rc<Scene>> {
        self.author.as_ref()?.scene(editor)
    }

    pub fn camera(&self) -> Option<Camera> {
        self.camera
    }

    /// Where something dropped at `pointer` belongs: under it if that is on the stage, or else in the middle.
    pub fn drop_position(&self, stage: &Stage, pointer: Option<Pos2>) -> DVec2 {
        let on_stage = |(camera, at): &(Camera, Pos2)| camera.area.intersect(camera.stage_rect(stage)).contains(*at);
        let document_from_scene = self.camera.map_or(DAffine2::IDENTITY, |camera| camera.scene_from_document.inverse());
        let middle = document_from_scene.transform_point2(Bounds::of_stage(stage).at(0.5));
        self.camera.zip(pointer).filter(on_stage).map_or(middle, |(camera, at)| camera.to_document(at))
    }

    pub(super) fn run(&mut self, command: Command, editor: &Editor) {
        self.simulation.wants_bake |= command == Command::BakeBodies;
        let Some(camera) = &mut self.camera else { return };
        let middle = camera.area.center();
        match command {
            Command::ZoomIn => camera.zoom_at(middle, ZOOM_STEP),
            Command::ZoomOut => camera.zoom_at(middle, ZOOM_STEP.recip()),
            Command::ActualSize => camera.zoom_at(middle, camera.on_scene().zoom().recip()),
            Command::FitSelection => {
                let corners = selection_bounds(editor).into_iter().flat_map(Bounds::corners);
                let in_scene = corners.map(|corner| camera.scene_from_document.transform_point2(corner));
                let Some(Bounds { min, max }) = Bounds::around(in_scene) else { return };
                *camera =
                    Camera::showing(camera.area, Bounds { min: min - SELECTION_MARGIN, max: max + SELECTION_MARGIN });
            }
            Command::FitStage => return self.adjusted = false,
            _ => return,
        }
        self.adjusted = true;
    }

    pub(super) fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        widgets::toolbar(ui, |ui| {
            toolbar::show(ui, editor, self.camera.map_or(1.0, |camera| camera.on_scene().zoom()))
        });
        toolbar::tool_strip(ui, editor);
        let top = ui.available_rect_before_wrap().top();
        breadcrumb::show(ui, editor);
        let is_elsewhere = self.symbol.replace(editor.open_symbol()) != self.symbol;
        if std::mem::replace(&mut self.tool, editor.view.tool) != self.tool || is_elsewhere {
            self.author = authoring::author(self.tool);
        }
        if let Some(author) = &mut self.author {
            widgets::toolbar(ui, |ui| author.options(ui, editor));
        }
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Stage"));
        press::watch(&response);
        let camera = self.navigate(ui, &response, top, editor);
        let preview = self.simulation.update(ui.ctx(), editor);
        // A preview and the document agree only at frame 0, so that is where layers are picked and moved.
        if preview.is_some() && response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down()) {
            editor.playback.seek(0);
        }
        let preview = preview.filter(|_| editor.playback.position() > 0.0);
        match &mut self.author {
            Some(author) => author.interact(ui, editor, &camera, &response),
            None => self.use_tool(ui, editor, &camera, &response),
        }
        if response.secondary_clicked() {
            // The menu's Cut and Copy must take the layers, not the keys.
            editor.selection.keys.clear();
        }
        response.context_menu(|ui| toolbar::context_menu(ui, editor));

        let painter = ui.painter_at(area);
        picture::paint_backdrop(&painter, &camera, &editor.document().stage);
        let stand_in = preview.clone().or_else(|| self.tool_scene(editor));
        match stand_in.map_or_else(|| editor.posed_scene(), Ok) {
            Ok(scene) if preview.is_some() => {
                picture::paint_list(&painter, &camera, in_surroundings(editor, Arc::clone(scene.draw_list())));
                picture::paint_stage_edge(&painter, &camera, &editor.document().stage);
                self.physics_marks.paint(&painter, editor, &scene, &camera);
            }
            Ok(scene) => {
                self.path = MotionPath::refreshed(self.path.take(), editor, &scene);
                self.paint_picture(&painter, editor, &scene, &camera);
                if self.tool == Tool::Pose && !editor.playback.is_playing() {
                    self.path.iter().for_each(|path| path.paint(&painter, &camera, None));
                }
                match &self.author {
                    Some(author) => author.paint(&painter, editor, &scene, &camera, &response),
                    None => self.paint_controls(&painter, editor, &scene, &camera, response.hover_pos()),
                }
                self.physics_marks.paint(&painter, editor, &scene, &camera);
            }
            Err(fault) => notes::paint_in_middle(&painter, area, &format!("This project cannot be shown: {fault}")),
        }
        if editor.document().root().layers.is_empty() && self.author.is_none() {
            notes::paint_in_middle(&painter, area, "Drop pictures here, or choose File › Import images");
        }
        notes::paint_mode(&painter, editor, area);
        buttons::paint_state_note(&painter, editor, area);
        notes::unkeyed_bar(ui, editor, area);
        self.simulation.bar(ui, editor, area);
    }

    /// The camera, after this frame's panning and zooming. The stage is fitted from `top`, under the bars that come and go.
    fn navigate(&mut self, ui: &Ui, response: &Response, top: f32, editor: &Editor) -> Camera {
        let fitted = || Camera::fitted(response.rect.with_min_y(top), &editor.document().stage);
        let mut camera = self.camera.filter(|_| self.adjusted).unwrap_or_else(fitted);
        camera.set_area(response.rect);
        camera.scene_from_document = editor.surroundings().map_or(DAffine2::IDENTITY, |it| it.scene_from_symbol);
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
        let (pointer, keys) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        match response.interact_pointer_pos() {
            Some(point) if response.double_clicked() && keys.is_none() => {
                gesture::click(editor, camera, self.path.as_ref(), point, keys);
                authoring::open_art_at(editor, camera.to_document(point));
                breadcrumb::double_click(editor, camera, point);
                ui.request_repaint();
            }
            Some(point) if response.clicked() => gesture::click(editor, camera, self.path.as_ref(), point, keys),
            Some(point) if response.secondary_clicked() => gesture::select_for_menu(editor, camera, point, keys),
            _ => {}
        }
        if let Some(pressed) = press::drag_began_at(response) {
            self.gesture = Gesture::begin(editor, camera, self.path.as_ref(), pressed, keys);
        }
        if let (Some(gesture), Some(position)) = (&mut self.gesture, pointer.latest_pos())
            && gesture.update(editor, camera, position, keys).is_none()
        {
            self.gesture = None;
        }
        self.gesture.take_if(|_| !pointer.primary_down());
    }

    fn paint_picture(&mut self, painter: &Painter, editor: &Editor, scene: &Scene, camera: &Camera) {
        self.exported.update(painter.ctx(), editor);
        let from_tool = self.author.as_ref().and_then(|author| author.picture(scene)).map(Arc::new);
        if let Some(list) = self.exported.draw_list(editor).filter(|_| from_tool.is_none()) {
            picture::paint_list(painter, &camera.on_scene(), list);
        } else {
            let list = Arc::clone(scene.draw_list());
            let list = from_tool.unwrap_or_else(|| {
                let list = onion::with_ghosts(editor, scene, &list).map_or(list, Arc::new);
                let list = masks::with_hidden_parts(editor, scene, list);
                self.sharpener.sharpen(painter.ctx(), list, camera.zoom(), editor.is_dragging())
            });
            picture::paint_list(painter, camera, in_surroundings(editor, list));
        }
        picture::paint_stage_edge(painter, camera, &editor.document().stage);
        if editor.view.show_grid {
            snap::paint_grid(painter, camera, &editor.document().stage, editor.view.grid_size);
        }
        self.exported.paint_status(painter);
    }

    fn paint_controls(
        &self,
        painter: &Painter,
        editor: &Editor,
        scene: &Scene,
        camera: &Camera,
        pointer: Option<Pos2>,
    ) {
        hit_areas::paint(painter, editor, scene, camera);
        if editor.playback.is_playing() {
            return;
        }
        let (exact, latest) = painter.ctx().input(|input| (input.modifiers.alt, input.pointer.latest_pos()));
        let lit = match (&self.gesture, pointer) {
            (Some(gesture), _) => gesture.held(),
            (None, Some(pointer)) => Picker { editor, scene, camera, path: self.path.as_ref() }.hit(pointer, exact),
            (None, None) => Hit::default(),
        };
        let lit_handle = lit.handle.filter(|_| lit.path_key.is_none());
        let lit_layer = lit.layer.filter(|_| lit.handle.is_none() && lit.path_key.is_none());
        overlay::paint_outlines(painter, scene, camera, &editor.selection, lit_layer);
        masks::paint_outlines(painter, editor, scene, camera, lit_layer);
        if editor.view.show_bones {
            overlay::paint_bones(painter, scene, camera, &editor.selection, lit_layer);
        }
        if let Some(path) = &self.path {
            path.paint(painter, camera, lit.path_key);
        }
        if let Some(gizmo) = Gizmo::of_selection(editor, scene, camera) {
            tools::behaviour(editor.view.tool).paint(painter, &gizmo, lit_handle);
        }
        match (&self.gesture, latest, lit.path_key) {
            (Some(gesture), Some(pointer), _) => gesture.paint(painter, camera, pointer),
            (None, Some(pointer), Some(frame)) => {
                notes::paint_beside_pointer(painter, pointer, &format!("Frame {frame}"))
            }
            _ => {}
        }
    }
}

/// With the dimmed scene behind it, while a symbol is open.
fn in_surroundings(editor: &Editor, list: Arc<DrawList>) -> Arc<DrawList> {
    editor.surroundings().map(|around| around.behind(&list)).map_or(list, Arc::new)
}

fn selection_bounds(editor: &Editor) -> Option<Bounds> {
    let scene = editor.posed_scene().ok()?;
    editor.selection.outermost(editor.document().root()).filter_map(|layer| scene.bounds(layer)).reduce(Bounds::union)
}

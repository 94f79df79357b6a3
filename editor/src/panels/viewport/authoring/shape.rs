//! The rectangle and ellipse tools: a drag draws a shape, and handles resize the selected one.

use eframe::egui::{CursorIcon, Modifiers, Painter, Pos2, Rect, Response, Shape, StrokeKind, Ui, Vec2};
use glam::{DAffine2, DVec2};
use moorea_engine::unstable::art::{Art, Figure, Frame};
use moorea_engine::unstable::{Geometry, LayerId, TextureId};

use super::Author;
use crate::edit::arrange::Bounds;
use crate::edit::art;
use crate::panels::art as controls;
use crate::panels::viewport::press;
use crate::panels::viewport::tools::REACH;
use crate::panels::viewport::{Camera, notes};
use crate::state::{ArtKind, Editor, Notice, Scene};
use crate::theme::color;

/// The side of a shape that is made with a click.
const CLICKED_SIDE: f64 = 100.0;
const HANDLE_POINTS: f32 = 7.0;
/// From the middle of a box to each handle, in half sizes. Corners come first, to win on a small shape.
const HANDLES: [[f64; 2]; 8] =
    [[1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];

pub struct ShapeTool {
    is_round: bool,
    drag: Option<Drag>,
    /// A click that begins while a colour picker is open only closes it.
    was_busy_at_press: bool,
}

#[derive(Clone, Copy)]
enum Drag {
    Drawing { from: DVec2 },
    Resizing { shape: Framed, handle: DVec2 },
}

/// The selected shape, where it stands.
#[derive(Clone, Copy)]
struct Framed {
    layer: LayerId,
    texture: TextureId,
    frame: Frame,
    document_from_art: DAffine2,
}

impl Framed {
    /// `None` for a shape that a mesh bends, since its box is not where it is drawn.
    fn selected(editor: &Editor, scene: &Scene) -> Option<Self> {
        let layer = editor.selection.primary().filter(|&layer| scene.is_grabbable(layer))?;
        let node = scene.rig().node_of(layer)?;
        let draw = scene.pictures().parts().map(|part| part.draw()).find(|draw| draw.node == node)?;
        let frame = draw.texture.art().filter(|art| art.text().is_none())?.figure.frame().ok()?;
        let document_from_art =
            scene.pose().display_world(scene.rig(), node) * DAffine2::from_scale(DVec2::ONE / draw.texture.scale);
        (matches!(draw.geometry, Geometry::Quad(_)) && document_from_art.inverse().is_finite()).then_some(Self {
            layer,
            texture: draw.texture_id,
            frame,
            document_from_art,
        })
    }

    fn on_screen(&self, camera: &Camera, handle: DVec2) -> Pos2 {
        camera.to_screen(self.document_from_art.transform_point2(point_of(self.frame, handle)))
    }

    fn handle_at(&self, camera: &Camera, pointer: Pos2) -> Option<DVec2> {
        HANDLES.into_iter().map(DVec2::from).find(|&handle| self.on_screen(camera, handle).distance(pointer) <= REACH)
    }

    /// The box with a handle pulled to a point of the document.
    fn pulled(&self, handle: DVec2, pointer: DVec2, keys: Modifiers) -> Frame {
        let (old, fixed) = (self.frame.size, if keys.alt { DVec2::ZERO } else { -handle });
        let anchor = point_of(self.frame, fixed);
        let reach = (self.document_from_art.inverse().transform_point2(pointer) - anchor) * handle;
        let pulled = if keys.alt { reach * 2.0 } else { reach };
        let size = match keys.shift {
            true => old * (pulled / old).max_element(),
            false => DVec2::select(handle.cmpne(DVec2::ZERO), pulled, old),
        };
        let size = allowed(size);
        Frame { corner: (anchor - size * (fixed + 1.0) / 2.0).round(), size }
    }
}

fn point_of(frame: Frame, handle: DVec2) -> DVec2 {
    frame.corner + frame.size * (handle + 1.0) / 2.0
}

fn allowed(size: DVec2) -> DVec2 {
    size.round().clamp(DVec2::ONE, DVec2::splat(art::LONGEST_SIDE))
}

/// The box that a drag spans. Shift makes it square, and Alt grows it from the middle.
fn spanned(from: DVec2, to: DVec2, keys: Modifiers) -> Frame {
    let reach = (to - from).abs();
    let reach = if keys.shift { DVec2::splat(reach.max_element()) } else { reach };
    let size = allowed(if keys.alt { reach * 2.0 } else { reach });
    let corner = if keys.alt { from - (size / 2.0).floor() } else { DVec2::select(to.cmplt(from), from - size, from) };
    Frame { corner, size }
}

/// The whole pixel under the pointer, or the grid's nearest crossing while it shows and snapping is on.
fn snapped(editor: &Editor, camera: &Camera, pointer: Pos2, keys: Modifiers) -> DVec2 {
    let step = if editor.view.show_grid && editor.view.snap != keys.command { editor.view.grid_size } else { 1.0 };
    let origin = Bounds::of_stage(&editor.document().stage).min;
    (origin + ((camera.to_document(pointer) - origin) / step).round() * step).round()
}

impl ShapeTool {
    pub fn rectangle() -> Self {
        Self { is_round: false, drag: None, was_busy_at_press: false }
    }

    pub fn ellipse() -> Self {
        Self { is_round: true, ..Self::rectangle() }
    }

    fn step_name(&self) -> &'static str {
        if self.is_round { "Draw ellipse" } else { "Draw rectangle" }
    }

    /// A shape that fills a box of the document, and the place of its middle.
    fn shape(&self, editor: &Editor, place: Frame) -> (Art, DVec2) {
        let (model, frame) = (editor.current_art(ArtKind::Shape), art::centred(place.size));
        let figure = match model.figure {
            _ if self.is_round => Figure::Ellipse(frame),
            Figure::Rectangle(_, radius) => Figure::Rectangle(frame, radius),
            _ => Figure::Rectangle(frame, 0.0),
        };
        (Art { figure, ..model.clone() }, place.corner - frame.corner)
    }

    fn click(&self, editor: &mut Editor, point: DVec2) {
        let under = editor.posed_scene().ok().and_then(|scene| scene.picture_at(point));
        if let Some(layer) = under.filter(|&layer| editor.art_of(layer).is_some_and(|art| art.text().is_none())) {
            return editor.selection.set_layers([layer]);
        } else if !editor.selection.layers().is_empty() {
            return editor.selection.set_layers([]);
        }
        let size = DVec2::splat(CLICKED_SIDE);
        let (shape, position) = self.shape(editor, Frame { corner: point - size / 2.0, size });
        editor.add_layers(self.step_name(), |document| Ok(vec![art::add(document, shape, position)?]));
    }

    /// `None` once the drag has been cancelled.
    fn follow(&self, editor: &mut Editor, drag: Drag, pointer: DVec2, keys: Modifiers) -> Option<()> {
        let outcome = match drag {
            Drag::Drawing { from } => {
                let (shape, position) = self.shape(editor, spanned(from, pointer, keys));
                let added = editor.drag(self.step_name(), |document| art::add(document, shape, position))?;
                added.map(|layer| editor.selection.set_layers([layer]))
            }
            Drag::Resizing { shape, handle } => {
                let frame = shape.pulled(handle, pointer, keys);
                editor.drag("Resize shape", |document| art::reframe(document, shape.layer, shape.texture, frame))?
            }
        };
        editor.notice = outcome.err().map(Notice::Problem);
        Some(())
    }
}

impl Author for ShapeTool {
    fn hint(&self) -> &'static str {
        "Drag to draw, or drag a handle to resize. Shift keeps the proportions; Alt works from the middle."
    }

    fn options(&mut self, ui: &mut Ui, editor: &mut Editor) {
        controls::bar(ui, editor, ArtKind::Shape, !self.is_round);
    }

    fn interact(&mut self, ui: &Ui, editor: &mut Editor, camera: &Camera, stage: &Response) {
        let (pointer, keys) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let selected = editor.posed_scene().ok().and_then(|scene| Framed::selected(editor, &scene));
        let grip = |at| selected.and_then(|shape| Some((shape, shape.handle_at(camera, at)?)));
        if let Some(at) = stage.hover_pos() {
            let arrow = |(shape, handle): (Framed, DVec2)| cursor(at - shape.on_screen(camera, -handle));
            ui.set_cursor_icon(grip(at).map_or(CursorIcon::Crosshair, arrow));
        }
        if pointer.primary_pressed() {
            self.was_busy_at_press = ui.any_popup_open();
        }
        let is_click = stage.clicked() && !self.was_busy_at_press;
        if let Some(at) = stage.interact_pointer_pos().filter(|&at| is_click && grip(at).is_none()) {
            let point = snapped(editor, camera, at, keys);
            self.click(editor, point);
        }
        if let Some(at) = press::drag_began_at(stage) {
            let drawing = Drag::Drawing { from: snapped(editor, camera, at, keys) };
            self.drag = Some(grip(at).map_or(drawing, |(shape, handle)| Drag::Resizing { shape, handle }));
        }
        if let Some((drag, at)) = self.drag.zip(pointer.latest_pos()) {
            let point = snapped(editor, camera, at, keys);
            let goes_on = self.follow(editor, drag, point, keys).is_some() && pointer.primary_down();
            self.drag = goes_on.then_some(drag);
        }
    }

    fn paint(&self, painter: &Painter, editor: &Editor, scene: &Scene, camera: &Camera, _: &Response) {
        let Some(shape) = Framed::selected(editor, scene).filter(|_| !editor.playback.is_playing()) else { return };
        let corners = Bounds { min: DVec2::NEG_ONE, max: DVec2::ONE }.corners();
        let outline = corners.map(|corner| shape.on_screen(camera, corner)).to_vec();
        painter.add(Shape::closed_line(outline, (1.0, color::ACCENT_BRIGHT)));
        for handle in HANDLES {
            let rect = Rect::from_center_size(shape.on_screen(camera, handle.into()), Vec2::splat(HANDLE_POINTS));
            painter.rect(rect, 1.0, color::TEXT_STRONG, (1.0, color::ACCENT), StrokeKind::Outside);
        }
        if let Some(pointer) = painter.ctx().pointer_latest_pos().filter(|_| self.drag.is_some()) {
            notes::paint_beside_pointer(painter, pointer, &format!("{} × {}", shape.frame.size.x, shape.frame.size.y));
        }
    }
}

/// The double arrow nearest to a direction on the screen.
fn cursor(direction: Vec2) -> CursorIcon {
    match (direction.angle() / std::f32::consts::FRAC_PI_4).round().rem_euclid(4.0) as u8 {
        0 => CursorIcon::ResizeHorizontal,
        1 => CursorIcon::ResizeNwSe,
        2 => CursorIcon::ResizeVertical,
        _ => CursorIcon::ResizeNeSw,
    }
}

//! The hit area tool: it draws new areas, and reshapes the selected one.

use eframe::egui::{Event, Key, Painter, Pos2, Rect, Response, StrokeKind, Ui, Vec2};
use glam::{DAffine2, DVec2};
use moorea_engine::unstable::{Channel, HitShape, LayerId};

use super::Author;
use crate::edit::arrange::{Bounds, Placed};
use crate::edit::hit_areas;
use crate::edit::pose::Change;
use crate::panels::viewport::Camera;
use crate::panels::viewport::hit_areas::{Area, areas, paint, paint_outline, pick};
use crate::panels::viewport::press;
use crate::state::{Editor, Scene};
use crate::theme::{color, icon, size};
use crate::widgets;

/// How far from a handle a press still takes it, in points.
const REACH: f32 = 8.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Kind {
    #[default]
    Rectangle,
    Ellipse,
    Polygon,
}

enum Drag {
    /// A new rectangle or ellipse, from this point of the document.
    Drawing(DVec2),
    /// One corner of the area as it was when the drag began.
    Corner(Area, usize),
    Moving(Box<Placed>, DVec2),
}

#[derive(Default)]
pub struct HitAreaTool {
    kind: Kind,
    drag: Option<Drag>,
    /// The corners of a polygon that is not yet closed, in the document.
    corners: Vec<DVec2>,
}

impl Author for HitAreaTool {
    fn hint(&self) -> &'static str {
        "Draw a hit area; it follows the selected layer. Drag a corner to reshape one. On a polygon, drag a dot to add \
         a corner and Alt+click to remove one."
    }

    fn options(&mut self, ui: &mut Ui, editor: &mut Editor) {
        for (kind, mark, name, hint) in [
            (Kind::Rectangle, icon::RECTANGLE, "Rectangle", "Drag from one corner to the other"),
            (Kind::Ellipse, icon::CIRCLE, "Ellipse", "Drag across the box round it"),
            (Kind::Polygon, icon::POLYGON, "Polygon", "Click each corner, then the first again or press Enter"),
        ] {
            if widgets::toggle_button(ui, mark, name, self.kind == kind).on_hover_text(hint).clicked() {
                *self = Self { kind, ..Self::default() };
            }
        }
        ui.add_space(size::GAP);
        let parent = parent(editor).and_then(|parent| editor.document().root().layer(parent));
        let note = match (self.corners.is_empty(), parent) {
            (false, _) => "Click the first corner or press Enter to close it".to_owned(),
            (true, Some(parent)) => format!("A new area follows “{}”", parent.name),
            (true, None) => "Select a layer first for a new area to follow it".to_owned(),
        };
        widgets::side_note(ui, &note);
    }

    fn interact(&mut self, ui: &Ui, editor: &mut Editor, camera: &Camera, stage: &Response) {
        let (pointer, alt) = ui.input(|input| (input.pointer.clone(), input.modifiers.alt));
        // The shortcuts have already taken Esc out of the other list.
        let is_pressed = |wanted: Key| {
            let is_it = |event: &Event| matches!(event, Event::Key { key, pressed: true, .. } if *key == wanted);
            ui.input(|input| input.raw.events.iter().any(is_it))
        };
        if is_pressed(Key::Escape) {
            self.corners.clear();
        } else if is_pressed(Key::Enter) && !self.corners.is_empty() {
            self.close_polygon(editor);
        }
        if let Some(point) = press::clicked_at(stage) {
            self.click(editor, camera, point, alt);
        }
        if let Some(pressed) = press::drag_began_at(stage) {
            self.drag = self.grab(editor, camera, pressed);
        }
        if let (Some(drag), Some(point)) = (self.drag.take(), pointer.latest_pos()) {
            let is_on = self.follow(&drag, editor, camera, point).is_some();
            match drag {
                _ if pointer.primary_down() => self.drag = is_on.then_some(drag),
                Drag::Drawing(from) if is_on => {
                    let (shape, middle) = self.boxed(from, camera.to_document(point));
                    add(editor, shape, middle);
                }
                _ => {}
            }
        }
    }

    fn paint(&self, painter: &Painter, editor: &Editor, scene: &Scene, camera: &Camera, stage: &Response) {
        paint(painter, editor, scene, camera);
        let pointer = painter.ctx().pointer_latest_pos();
        if let (Some(Drag::Drawing(from)), Some(pointer)) = (&self.drag, pointer) {
            let (shape, middle) = self.boxed(*from, camera.to_document(pointer));
            let outline = shape.outline().into_iter().map(|point| camera.to_screen(middle + point));
            paint_outline(painter, outline.collect(), color::HIT_AREA);
        } else if !self.corners.is_empty() {
            let corners = || self.corners.iter().map(|corner| camera.to_screen(*corner));
            paint_outline(painter, corners().chain(stage.hover_pos()).collect(), color::HIT_AREA);
            corners().for_each(|corner| paint_handle(painter, corner, stage));
        } else if let Some(area) = selected(editor, scene) {
            for middle in edge_middles(&area.shape) {
                painter.circle(area.to_screen(camera, middle), 3.0, color::ACCENT_BRIGHT, (1.0, color::SHADE));
            }
            for corner in hit_areas::corners(&area.shape) {
                paint_handle(painter, area.to_screen(camera, corner), stage);
            }
        }
    }
}

impl HitAreaTool {
    fn click(&mut self, editor: &mut Editor, camera: &Camera, point: Pos2, alt: bool) {
        let Ok(scene) = editor.posed_scene() else { return };
        let is_on = |corner: &DVec2| camera.to_screen(*corner).distance(point) <= REACH;
        if self.corners.first().is_some_and(is_on) || self.corners.last().is_some_and(is_on) {
            return self.close_polygon(editor);
        }
        let area = selected(editor, &scene).filter(|_| self.corners.is_empty());
        let corner =
            area.and_then(|area| Some((handle_at(&area, &hit_areas::corners(&area.shape), camera, point)?, area)));
        let on_edge = pick(editor, &scene, |area| self.corners.is_empty() && area.has_edge_at(camera, point));
        match (corner, on_edge) {
            (Some((index, area)), _) if alt => remove_corner(editor, &area, index),
            (Some(_), _) => {}
            (None, Some(layer)) => editor.selection.set_layers([layer]),
            (None, None) if self.kind == Kind::Polygon => self.corners.push(camera.to_document(point).round()),
            (None, None) => {
                let inside = pick(editor, &scene, |area| area.holds(camera, point));
                editor.selection.set_layers(inside.or(scene.picture_at(camera.to_document(point))));
            }
        }
    }

    fn close_polygon(&mut self, editor: &mut Editor) {
        let corners = std::mem::take(&mut self.corners);
        let middle = Bounds::around(corners.iter().copied()).map_or(DVec2::ZERO, |bounds| bounds.at(0.5).round());
        add(editor, HitShape::Polygon(corners.iter().map(|corner| *corner - middle).collect()), middle);
    }

    fn grab(&mut self, editor: &Editor, camera: &Camera, point: Pos2) -> Option<Drag> {
        let (scene, pressed) = (editor.posed_scene().ok()?, camera.to_document(point));
        if let Some(mut area) = selected(editor, &scene).filter(|_| self.corners.is_empty()) {
            let middles = edge_middles(&area.shape);
            if let Some(index) = handle_at(&area, &hit_areas::corners(&area.shape), camera, point) {
                return Some(Drag::Corner(area, index));
            } else if let Some(edge) = handle_at(&area, &middles, camera, point)
                && let HitShape::Polygon(corners) = &mut area.shape
            {
                corners.insert(edge + 1, *middles.get(edge)?);
                return Some(Drag::Corner(area, edge + 1));
            } else if area.holds(camera, point) {
                return Some(Drag::Moving(Box::new(scene.placed(area.layer)?), pressed));
            }
        }
        if self.kind == Kind::Polygon {
            // A click that slips still sets a corner.
            self.corners.push(pressed.round());
            return None;
        }
        Some(Drag::Drawing(pressed))
    }

    /// `None` once the drag has been cancelled.
    fn follow(&self, drag: &Drag, editor: &mut Editor, camera: &Camera, point: Pos2) -> Option<()> {
        match drag {
            Drag::Drawing(_) => editor.hold_gesture().then_some(()),
            Drag::Corner(area, index) => {
                let (shape, shift) = hit_areas::with_corner(&area.shape, *index, area.to_shape(camera, point).round());
                let id = (area.layer, area.display?);
                let outcome =
                    editor.drag("Reshape hit area", |document| hit_areas::reshape(document, id, shape, shift))?;
                editor.notice = outcome.err().map(crate::state::Notice::Problem);
                Some(())
            }
            Drag::Moving(placed, pressed) => {
                let offset = placed.document_from_parent.inverse() * (camera.to_document(point) - *pressed).round();
                let to = Some(placed.values.transform.position + offset).filter(|to| to.is_finite())?;
                let changes = [(Channel::X, to.x), (Channel::Y, to.y)];
                editor.pose("Move", true, &changes.map(|(channel, number)| Change::number(placed.id, channel, number)))
            }
        }
    }

    /// The shape between two corners, and its middle.
    fn boxed(&self, from: DVec2, to: DVec2) -> (HitShape, DVec2) {
        let (from, to) = (from.round(), to.round());
        let shape = if self.kind == Kind::Ellipse { HitShape::Ellipse } else { HitShape::Rectangle };
        (shape((to - from).abs()), from.midpoint(to))
    }
}

fn selected(editor: &Editor, scene: &Scene) -> Option<Area> {
    let layer = editor.selection.primary().filter(|layer| scene.is_grabbable(*layer))?;
    areas(scene).find(|area| area.layer == layer && area.display.is_some())
}

/// What a new area hangs from: the selected layer, or the parent of the selected area.
fn parent(editor: &Editor) -> Option<LayerId> {
    let layer = editor.document().root().layer(editor.selection.primary()?)?;
    if selected(editor, &*editor.posed_scene().ok()?).is_some() { layer.parent } else { Some(layer.id) }
}

fn add(editor: &mut Editor, shape: HitShape, middle: DVec2) {
    let parent = parent(editor);
    let world = parent.and_then(|parent| Some(editor.posed_scene().ok()?.layer_pose(parent)?.world));
    let parent_from_shape = world.unwrap_or_default().inverse() * DAffine2::from_translation(middle);
    editor.add_layers("Add hit area", |document| Ok(vec![hit_areas::add(document, shape, parent, parent_from_shape)?]));
}

fn remove_corner(editor: &mut Editor, area: &Area, index: usize) {
    let (HitShape::Polygon(corners), Some(display)) = (&area.shape, area.display) else { return };
    let kept = corners.iter().enumerate().filter(|(each, _)| *each != index).map(|(_, corner)| *corner);
    let shape = HitShape::Polygon(kept.collect());
    editor
        .try_edit("Remove corner", |document| hit_areas::reshape(document, (area.layer, display), shape, DVec2::ZERO));
}

/// Where a polygon can be given another corner.
fn edge_middles(shape: &HitShape) -> Vec<DVec2> {
    let HitShape::Polygon(corners) = shape else { return Vec::new() };
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(from, to)| from.midpoint(*to)).collect()
}

fn handle_at(area: &Area, handles: &[DVec2], camera: &Camera, point: Pos2) -> Option<usize> {
    let distances = handles.iter().map(|handle| area.to_screen(camera, *handle).distance(point)).enumerate();
    distances.filter(|(_, distance)| *distance <= REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

fn paint_handle(painter: &Painter, at: Pos2, stage: &Response) {
    let is_lit = stage.hover_pos().is_some_and(|pointer| pointer.distance(at) <= REACH);
    let fill = if is_lit { color::ACCENT_BRIGHT } else { color::TEXT_STRONG };
    painter.rect(Rect::from_center_size(at, Vec2::splat(7.0)), 1.0, fill, (1.0, color::ACCENT), StrokeKind::Outside);
}

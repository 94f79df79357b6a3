//! The Weights tool: a heat map of one bone's weights, and a brush to change them.

use std::rc::Rc;

use eframe::egui::{Modifiers, Painter, Pos2, Response, Ui, vec2};
use glam::DVec2;
use moorea_engine::unstable::{LayerId, wrap_degrees};

use super::trial::Trial;
use super::wire::Wire;
use super::{Choice, choices, clicked_at, drag_began_at, setting};
use crate::command::Command;
use crate::edit::layers::name_of;
use crate::edit::mesh::brush::{self, Brush};
use crate::edit::mesh::geometry::{distance_to, falloff};
use crate::edit::mesh::{Locator, bind, weight_of};
use crate::panels::viewport::authoring::Author;
use crate::panels::viewport::{Camera, notes, overlay};
use crate::state::{Editor, Notice, PosedMesh, Scene, Selection};
use crate::theme::{color, icon, size};
use crate::widgets::{self, NumberField};

const BRUSHES: [Choice<Brush>; 3] = [
    (Brush::Add, icon::PLUS, "Add weight", "Add: give the bone more weight"),
    (Brush::Subtract, icon::MINUS, "Subtract weight", "Subtract: give the bone's weight to the others (or hold Ctrl)"),
    (Brush::Smooth, icon::DROP, "Smooth weights", "Smooth: even the weights out (or hold Shift)"),
];
/// The ring on the chosen bone's tip, in points.
const HANDLE_RADIUS: f32 = 8.0;
const BONE_LIST_WIDTH: f32 = 144.0;

pub struct WeightsTool {
    brush: Brush,
    /// In points of the screen, so that zooming in paints finer.
    radius: f64,
    /// From 0 to 100.
    strength: f64,
    trial: Trial,
    /// The primary layer as last seen, to follow a bone that is selected elsewhere.
    followed: Option<LayerId>,
    drag: Option<Drag>,
}

enum Drag {
    Stroke(Box<Stroke>),
    Turn(Turning),
}

impl Default for WeightsTool {
    fn default() -> Self {
        Self { brush: Brush::Add, radius: 48.0, strength: 30.0, trial: Trial::default(), followed: None, drag: None }
    }
}

/// The bound mesh that is being worked on, and the bone whose weights show.
fn subject(editor: &Editor, scene: &Scene) -> Option<(PosedMesh, LayerId)> {
    let posed = PosedMesh::of(scene, editor.selected_picture()?.0)?;
    let bones = posed.bones();
    let bone = editor.meshing.bone.filter(|bone| bones.contains(bone)).or(bones.first().copied())?;
    Some((posed, bone))
}

fn tip_of(scene: &Scene, camera: &Camera, bone: LayerId) -> Option<Pos2> {
    overlay::bones(scene, camera).find(|each| each.layer == bone).map(|bone| bone.tip)
}

impl Author for WeightsTool {
    fn hint(&self) -> &'static str {
        "Click a bone to see its weights, and drag to paint: Ctrl subtracts, Shift smooths. Drag its ring to try a bend."
    }

    fn scene(&self, editor: &Editor) -> Option<Rc<Scene>> {
        self.trial.scene(editor)
    }

    fn options(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let Some((posed, bone)) = self.follow_selection(editor) else {
            Command::BindBones.labelled_button(ui, editor);
            return widgets::side_note(ui, "Select an image or a mesh. Shift-click bones, or let Moorea choose them.");
        };
        bone_list(ui, editor, &posed, bone);
        widgets::divider(ui);
        choices(ui, &mut self.brush, &BRUSHES, false);
        let field = NumberField::new("Brush size", self.radius).range(4.0..=400.0);
        self.radius = setting(ui, "Size", "The brush's radius on the screen", field).unwrap_or(self.radius);
        let field = NumberField::new("Brush strength", self.strength).unit("%").per_point(0.5).range(1.0..=100.0);
        self.strength = setting(ui, "Strength", "The most that one stroke changes", field).unwrap_or(self.strength);
        widgets::divider(ui);
        let field = NumberField::new("Trial bend", self.trial.turn_of(bone)).unit("°").range(-180.0..=180.0);
        if let Some(degrees) = setting(ui, "Bend", "Turns the bone on trial. The project does not change.", field) {
            self.trial.turn(bone, degrees);
        }
        let button = |ui: &mut Ui| widgets::icon_button(ui, icon::ARROW_U_UP_LEFT, "Straighten", false);
        if ui.add_enabled_ui(!self.trial.is_empty(), button).inner.on_hover_text("End the trial bends").clicked() {
            self.trial = Trial::default();
        }
        widgets::divider(ui);
        Command::AutoWeights.button(ui, editor);
        Command::BindBones.button(ui, editor);
    }

    fn interact(&mut self, ui: &Ui, editor: &mut Editor, camera: &Camera, stage: &Response) {
        let (pointer, keys) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        if let Some(point) = clicked_at(stage) {
            self.click(editor, camera, point, keys);
        }
        if let Some(point) = drag_began_at(stage) {
            self.drag = self.begin(editor, camera, point, keys);
        }
        let goes_on = pointer.latest_pos().and_then(|point| match self.drag.as_mut()? {
            Drag::Stroke(stroke) => stroke.extend(editor, camera.to_document(point)),
            Drag::Turn(turning) => turning.update(editor, &mut self.trial, camera.to_document(point)),
        });
        self.drag.take_if(|_| goes_on.is_none() || !pointer.primary_down());
    }

    fn paint(&self, painter: &Painter, editor: &Editor, scene: &Scene, camera: &Camera, stage: &Response) {
        let pointer = stage.hover_pos().or(stage.interact_pointer_pos());
        let hovered = pointer.filter(|_| self.drag.is_none()).and_then(|point| overlay::bone_at(scene, camera, point));
        let Some((posed, bone)) = subject(editor, scene) else {
            match editor.posed_mesh() {
                Some(posed) => Wire::of(&posed, camera).paint_edges(painter),
                None => super::paint_pictures(painter, editor, scene, camera, stage),
            }
            return overlay::paint_bones(painter, scene, camera, &editor.selection, hovered);
        };
        let (wire, weights) = (Wire::of(&posed, camera), weights_of(&posed, bone));
        wire.paint_heat(painter, &posed.mesh.triangles, &weights);
        wire.paint_edges(painter);
        let mut chosen = Selection::default();
        chosen.set_layers(editor.selection.layers().iter().copied().chain([bone]));
        overlay::paint_bones(painter, scene, camera, &chosen, hovered);
        let tip = tip_of(scene, camera, bone);
        let is_on_ring = tip.zip(pointer).is_some_and(|(tip, point)| tip.distance(point) <= HANDLE_RADIUS + 2.0);
        if let Some(tip) = tip {
            paint_ring(painter, tip, HANDLE_RADIUS, if is_on_ring { 3.0 } else { 2.0 });
        }
        match (&self.drag, pointer) {
            (Some(Drag::Turn(_)), Some(point)) => {
                notes::paint_beside_pointer(painter, point, &format!("{:+.0}° on trial", self.trial.turn_of(bone)));
            }
            (_, Some(point)) if !is_on_ring => {
                paint_ring(painter, point, self.radius as f32, 1.0);
                if let Some(vertex) = wire.vertex_at(point) {
                    notes::paint_beside_pointer(painter, point, &format!("{:.0}%", weights[vertex as usize] * 100.0));
                }
            }
            _ => {}
        }
    }
}

fn paint_ring(painter: &Painter, center: Pos2, radius: f32, width: f32) {
    painter.circle_stroke(center, radius - 1.0, (width + 2.0, color::SHADE));
    painter.circle_stroke(center, radius, (width, color::TEXT_STRONG));
}

fn weights_of(posed: &PosedMesh, bone: LayerId) -> Vec<f64> {
    let Some(skinning) = &posed.mesh.skinning else { return vec![0.0; posed.points.len()] };
    let index = bind::index_of(skinning, bone).unwrap_or(0);
    skinning.weights.iter().map(|pulls| weight_of(pulls, index)).collect()
}

fn bone_list(ui: &mut Ui, editor: &mut Editor, posed: &PosedMesh, mut chosen: LayerId) {
    let name = |bone| name_of(editor.document().root(), bone);
    ui.allocate_ui(vec2(BONE_LIST_WIDTH, size::CONTROL), |ui| {
        widgets::drop_down(ui, "Bone to paint", name(chosen), |ui| {
            for bone in posed.bones() {
                ui.selectable_value(&mut chosen, bone, name(bone));
            }
        });
    });
    editor.meshing.bone = Some(chosen);
}

impl WeightsTool {
    /// [`subject`], after taking up a bound bone that has just been selected.
    fn follow_selection(&mut self, editor: &mut Editor) -> Option<(PosedMesh, LayerId)> {
        let (posed, mut bone) = subject(editor, &*editor.posed_scene().ok()?)?;
        let primary = editor.selection.primary();
        if std::mem::replace(&mut self.followed, primary) != primary {
            bone = primary.filter(|layer| posed.bones().contains(layer)).unwrap_or(bone);
        }
        (editor.meshing.weighted, editor.meshing.bone) = (Some(posed.id.layer), Some(bone));
        Some((posed, bone))
    }

    /// Chooses a bound bone, selects another to bind, goes on to another picture, or dabs.
    fn click(&mut self, editor: &mut Editor, camera: &Camera, point: Pos2, keys: Modifiers) {
        let Some(scene) = self.trial.scene(editor) else { return };
        let (at, subject) = (camera.to_document(point), subject(editor, &scene));
        let is_on = |posed: &PosedMesh| {
            Locator::new(&posed.points, &posed.mesh.triangles).spot(at).is_some_and(|spot| spot.is_inside())
        };
        match (overlay::bone_at(&scene, camera, point), subject, scene.picture_at(at)) {
            (Some(bone), Some((posed, _)), _) if posed.bones().contains(&bone) => editor.meshing.bone = Some(bone),
            (Some(bone), ..) => editor.selection.click(bone, true),
            (None, Some((posed, bone)), picture) if picture.is_none() || is_on(&posed) => {
                self.stroke(posed, bone, camera, at, keys).extend(editor, at);
            }
            (None, _, Some(picture)) => editor.selection.click(picture, keys.shift),
            (None, _, None) => editor.selection.set_layers([]),
        }
    }

    fn begin(&self, editor: &mut Editor, camera: &Camera, point: Pos2, keys: Modifiers) -> Option<Drag> {
        editor.playback.pause();
        let (scene, pressed) = (self.trial.scene(editor)?, camera.to_document(point));
        let (posed, bone) = subject(editor, &scene)?;
        if tip_of(&scene, camera, bone).is_none_or(|tip| tip.distance(point) > HANDLE_RADIUS + 2.0) {
            return Some(Drag::Stroke(Box::new(self.stroke(posed, bone, camera, pressed, keys))));
        }
        let placed = scene.placed(bone)?;
        let (joint, sense) = (placed.world.translation, if placed.is_mirrored() { -1.0 } else { 1.0 });
        Some(Drag::Turn(Turning { bone, joint, arm: pressed - joint, sense, start: self.trial.turn_of(bone) }))
    }

    fn stroke(&self, posed: PosedMesh, bone: LayerId, camera: &Camera, last: DVec2, keys: Modifiers) -> Stroke {
        let brush = match self.brush {
            _ if keys.shift => Brush::Smooth,
            Brush::Subtract if keys.command => Brush::Add,
            _ if keys.command => Brush::Subtract,
            brush => brush,
        };
        let (radius, strength) = (self.radius / camera.zoom(), self.strength / 100.0);
        Stroke { amounts: vec![0.0; posed.points.len()], posed, bone, brush, radius, strength, last }
    }
}

/// One press of the brush. Going over a vertex twice does no more than once.
struct Stroke {
    /// As it was when the stroke began, so that vertices do not slip from under the brush as they are painted.
    posed: PosedMesh,
    bone: LayerId,
    brush: Brush,
    /// In the document.
    radius: f64,
    last: DVec2,
    strength: f64,
    amounts: Vec<f64>,
}

impl Stroke {
    /// `None` once it has been cancelled.
    fn extend(&mut self, editor: &mut Editor, to: DVec2) -> Option<()> {
        let path = [std::mem::replace(&mut self.last, to), to];
        for (amount, &point) in self.amounts.iter_mut().zip(&self.posed.points) {
            *amount = amount.max(self.strength * falloff(distance_to(path, point), self.radius));
        }
        let paint = |document: &mut _| brush::paint(document, self.posed.id, self.bone, self.brush, &self.amounts);
        editor.notice = editor.drag("Paint weights", paint)?.err().map(Notice::Problem);
        Some(())
    }
}

/// A bone held by its ring.
struct Turning {
    bone: LayerId,
    joint: DVec2,
    /// From the joint to where the pointer was pressed.
    arm: DVec2,
    /// −1 under a mirrored parent.
    sense: f64,
    start: f64,
}

impl Turning {
    /// `None` once it has been cancelled.
    fn update(&self, editor: &mut Editor, trial: &mut Trial, pointer: DVec2) -> Option<()> {
        let (goes_on, arm) = (editor.hold_gesture().then_some(()), pointer - self.joint);
        let swept = goes_on.map_or(0.0, |()| self.arm.perp_dot(arm).atan2(self.arm.dot(arm)).to_degrees());
        trial.turn(self.bone, wrap_degrees(self.start + swept * self.sense).round());
        goes_on
    }
}

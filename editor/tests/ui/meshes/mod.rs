//! The Mesh, Weights and Deform tools.

mod deforming;
mod imported;
mod nested;
mod shaping;
mod tracing;
mod weighting;

use std::sync::Arc;

use eframe::egui::{Key, Modifiers};
use glam::{DVec2, dvec2};
use moorea::edit::mesh::geometry::{corners, signed_area};
use moorea::edit::{actions, images};
use moorea::state::{Editor, PosedMesh};
use moorea_engine::unstable::{Document, Layer, LayerId, Mesh, Picture, Pose, TextureId};
use moorea_engine::{CpuRenderer, DrawList, Project, Renderer};

use crate::driver::{Driver, MIDDLE};

const SHOULDER: DVec2 = dvec2(125.0, 200.0);
const ELBOW: DVec2 = MIDDLE;
const WRIST: DVec2 = dvec2(425.0, 200.0);

/// 340 × 280 and striped. `is_painted` is asked about points from its middle.
fn add_image(document: &mut Document, name: &str, is_painted: impl Fn(DVec2) -> bool) -> TextureId {
    let pixels = image::RgbaImage::from_fn(340, 280, |x, y| {
        let stripe = if (x / 20 + y / 20) % 2 == 0 { [240, 180, 90, 255] } else { [200, 110, 60, 255] };
        image::Rgba(if is_painted(dvec2(f64::from(x) - 169.5, f64::from(y) - 139.5)) { stripe } else { [0; 4] })
    });
    images::add_to_library(document, name, Picture::from_pixels(format!("images/{name}.png"), pixels).unwrap())
}

/// A layer `skin` in the middle of the stage, and an action with no keys.
fn drawing(is_painted: impl Fn(DVec2) -> bool) -> Document {
    let mut document = Document::default();
    let texture = add_image(&mut document, "skin", is_painted);
    images::place(&mut document, texture, MIDDLE).unwrap();
    actions::add(&mut document, "move", 12);
    document
}

fn add_bone(
    document: &mut Document,
    name: &str,
    parent: Option<LayerId>,
    position: DVec2,
    turn: f64,
    length: f64,
) -> LayerId {
    let id = document.new_id();
    let mut bone = Layer { parent, length: Some(length), ..Layer::new(id, name) };
    (bone.setup.transform.position, bone.setup.transform.rotation) = (position, turn);
    document.root_mut().layers.push(Arc::new(bone));
    id
}

/// 60 thick with round ends, on the bones `upper` and `lower`.
fn arm() -> Document {
    let mut document = drawing(|point| dvec2((point.x.abs() - 135.0).max(0.0), point.y).length() < 30.0);
    let upper = add_bone(&mut document, "upper", None, SHOULDER, 0.0, 150.0);
    add_bone(&mut document, "lower", Some(upper), ELBOW - SHOULDER, 0.0, 150.0);
    document
}

/// The first action at a frame, as the reference renderer draws it.
fn rendered(document: &Document, frame: f64, skinned: bool) -> Vec<u8> {
    let project = Project::from_document("test", document).unwrap();
    let (mut pose, mut list) = (Pose::new(project.rig()), DrawList::default());
    pose.set_skins(if skinned { &document.skins } else { &[] });
    pose.set(project.rig(), document.root().actions.first().map(|action| action.id), frame);
    pose.draw(project.rig(), &mut list);
    CpuRenderer::default().render(&list, &project.view()).unwrap().bytes().to_vec()
}

/// In levels of 255, over red, green and blue times alpha, and alpha.
fn largest_difference(one: &[u8], other: &[u8]) -> u32 {
    let level = |pixel: &[u8; 4], channel: usize| {
        u32::from(pixel[3]) * if channel == 3 { 255 } else { pixel[channel].into() } / 255
    };
    let changed = one.as_chunks::<4>().0.iter().zip(other.as_chunks::<4>().0).filter(|(a, b)| a != b);
    changed
        .flat_map(|(a, b)| (0..4).map(move |channel| level(a, channel).abs_diff(level(b, channel))))
        .max()
        .unwrap_or(0)
}

/// The least that any triangle's area is multiplied by. It is negative if one has turned over.
fn least_area_ratio(mesh: &Mesh, points: &[DVec2]) -> f64 {
    let ratio =
        |&triangle: &[u32; 3]| signed_area(corners(points, triangle)) / signed_area(corners(&mesh.vertices, triangle));
    mesh.triangles.iter().map(ratio).fold(f64::INFINITY, f64::min)
}

impl Driver {
    /// In Animate, with `skin` selected.
    fn with_skin(document: &Document) -> Self {
        let mut driver = Self::new();
        driver.harness.state_mut().show_project(Editor::new(Project::from_document("test", document).unwrap()));
        driver.settle();
        driver.click("Layer skin");
        driver
    }

    /// The arm, traced and bound in one step.
    fn with_bound_arm() -> Self {
        let mut driver = Self::with_skin(&arm());
        driver.key_with(Modifiers::SHIFT, Key::J);
        driver
    }

    fn trace(&mut self) {
        self.key_with(Modifiers::SHIFT, Key::N);
    }

    fn posed_skin(&self) -> PosedMesh {
        PosedMesh::of(&self.editor().posed_scene().unwrap(), self.layer("skin")).unwrap()
    }

    /// The nearest vertex, and where it is.
    fn vertex_near(&self, point: DVec2) -> (usize, DVec2) {
        let points = self.posed_skin().points.into_iter().enumerate();
        points.min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point))).unwrap()
    }

    fn click_on_stage_at(&mut self, point: DVec2) {
        self.click_at(self.on_screen(point));
    }
}

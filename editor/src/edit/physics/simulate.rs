//! Runs a document's rigid bodies through one action, with rapier.

use glam::{DAffine2, DVec2};
use moorea_engine::unstable::{Action, Body, BodyKind, Document, LayerId, Pose, Rig, wrap_degrees};
use rapier2d::math::{Pose as Placement, Vector};
use rapier2d::prelude::{CoefficientCombineRule, ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle};

use super::shape::{Outlines, Shape, Solid, unscaled};
use crate::edit::arrange::Bounds;

/// rapier is tuned for things about a metre across.
const PIXELS_A_METRE: f64 = 100.0;
const STEPS_A_SECOND: f64 = 120.0;
const MOST_STEPS_A_FRAME: f64 = 120.0;
/// Half the length of the floor and the walls, and how far out a body may start, in pixels.
const WORLD_REACH: f64 = 50_000.0;
const WALL_THICKNESS: f64 = 2000.0;

/// Hears what share of the work is done. An error from it stops the work.
pub type Report<'a> = &'a dyn Fn(f64) -> Result<(), String>;

/// Where one dynamic body goes.
#[derive(Clone, Debug)]
pub struct Flight {
    pub layer: LayerId,
    /// How far from its pivot it draws, in pixels.
    pub reach: f64,
    /// For each frame up to the action's length: its pivot in the document, and the radians that it has turned.
    pub frames: Vec<(DVec2, f64)>,
}

/// Lets the dynamic bodies go from where frame 0 has them.
///
/// # Errors
/// Says which body cannot be simulated.
pub fn simulate(rig: &Rig, action: &Action, report: Report) -> Result<Vec<Flight>, String> {
    let mut pose = Pose::new(rig);
    pose.set(rig, Some(action.id), 0.0);
    let solids = Outlines::default().solids(rig, &pose);
    refuse_shapeless(rig, &pose, &solids)?;

    let rate = rig.document().fps() * action.speed;
    let steps = (STEPS_A_SECOND / rate).ceil().clamp(1.0, MOST_STEPS_A_FRAME);
    let mut world = empty_world(rig.document(), (rate * steps).recip());
    let (mut keyed, mut flying) = (Vec::new(), Vec::new());
    for solid in &solids {
        let layer = &rig.nodes()[solid.node].layer;
        let Some(body) = &layer.body else { continue };
        let collider = collider(solid, body).ok_or_else(|| format!("“{}” is too thin for a hull", layer.name))?;
        let (handle, _) = world.insert(rigid_body(solid, body), collider);
        let frames = vec![(solid.document_from_body.translation, 0.0)];
        match body.kind {
            BodyKind::Dynamic => flying.push((handle, Flight { layer: layer.id, reach: solid.reach, frames })),
            BodyKind::Keyed => keyed.push((handle, solid.node)),
            BodyKind::Fixed => {}
        }
    }

    // Each body's last angle, and all that it has turned. Steps are short enough to count whole turns by.
    let angle = |world: &PhysicsWorld, handle: RigidBodyHandle| f64::from(world.bodies[handle].rotation().angle());
    let mut turns: Vec<(f64, f64)> = flying.iter().map(|(handle, _)| (angle(&world, *handle), 0.0)).collect();
    for frame in 0..action.length {
        report(f64::from(frame) / f64::from(action.length))?;
        for step in 1..=steps as u32 {
            if !keyed.is_empty() {
                pose.set(rig, Some(action.id), f64::from(frame) + f64::from(step) / steps);
            }
            for &(handle, node) in &keyed {
                world.bodies[handle].set_next_kinematic_position(placement(unscaled(pose.nodes()[node].world)));
            }
            world.step();
            for ((handle, _), (last, turned)) in flying.iter().zip(&mut turns) {
                let now = angle(&world, *handle);
                (*last, *turned) = (now, *turned + wrap_degrees((now - *last).to_degrees()).to_radians());
            }
        }
        for ((handle, flight), (_, turned)) in flying.iter_mut().zip(&turns) {
            let at = world.bodies[*handle].translation();
            flight.frames.push((DVec2::new(at.x.into(), at.y.into()) * PIXELS_A_METRE, *turned));
        }
    }
    Ok(flying.into_iter().map(|(_, flight)| flight).collect())
}

fn refuse_shapeless(rig: &Rig, pose: &Pose, solids: &[Solid]) -> Result<(), String> {
    let layers = rig.document().root().layers.iter().enumerate();
    for (node, layer) in layers.filter(|(node, layer)| layer.body.is_some() && !pose.nodes()[*node].hidden) {
        let solid = solids.iter().find(|solid| solid.node == node);
        let solid = solid.ok_or_else(|| format!("“{}” draws nothing at frame 0, so it has no collider", layer.name))?;
        if !(..WORLD_REACH).contains(&(solid.document_from_body.translation.length() + solid.reach)) {
            return Err(format!("“{}” reaches more than {WORLD_REACH} pixels from the stage", layer.name));
        }
    }
    Ok(())
}

/// With gravity, and the stage's solid edges.
fn empty_world(document: &Document, step_secs: f64) -> PhysicsWorld {
    let (settings, stage) = (&document.physics, Bounds::of_stage(&document.stage));
    let mut world = PhysicsWorld::new();
    world.gravity = metres(settings.gravity);
    world.integration_parameters.dt = step_secs as f32;
    // A tenth of a pixel, so that a body at rest is not seen to sink in.
    world.integration_parameters.normalized_allowed_linear_error = 0.001;
    let (half, middle) = (WALL_THICKNESS / 2.0, stage.at(0.5));
    let edges = [
        (settings.floor, middle.with_y(stage.max.y + half), DVec2::new(WORLD_REACH, half)),
        (settings.walls, middle.with_x(stage.min.x - half), DVec2::new(half, WORLD_REACH)),
        (settings.walls, middle.with_x(stage.max.x + half), DVec2::new(half, WORLD_REACH)),
    ];
    for (_, centre, half_size) in edges.into_iter().filter(|(is_solid, ..)| *is_solid) {
        let slab = ColliderBuilder::cuboid(metres(half_size).x, metres(half_size).y);
        world.insert(RigidBodyBuilder::fixed().translation(metres(centre)), surface(slab, 0.0, 1.0));
    }
    world
}

fn rigid_body(solid: &Solid, body: &Body) -> RigidBodyBuilder {
    let builder = match body.kind {
        BodyKind::Dynamic => {
            let spin = body.spin.to_radians() as f32;
            RigidBodyBuilder::dynamic().linvel(metres(body.velocity)).angvel(spin).ccd_enabled(true)
        }
        BodyKind::Fixed => RigidBodyBuilder::fixed(),
        BodyKind::Keyed => RigidBodyBuilder::kinematic_position_based(),
    };
    builder.pose(placement(solid.document_from_body))
}

fn collider(solid: &Solid, body: &Body) -> Option<ColliderBuilder> {
    let builder = match &solid.shape {
        Shape::Polygon(corners) => ColliderBuilder::convex_polyline(corners.iter().copied().map(metres).collect())?,
        Shape::Circle { centre, radius } => {
            ColliderBuilder::ball((radius / PIXELS_A_METRE) as f32).translation(metres(*centre))
        }
    };
    Some(surface(builder, body.bounce, body.friction))
}

/// Of two that touch, the bouncier and the more slippery decide.
fn surface(builder: ColliderBuilder, bounce: f64, friction: f64) -> ColliderBuilder {
    let builder = builder.restitution(bounce as f32).restitution_combine_rule(CoefficientCombineRule::Max);
    builder.friction(friction as f32).friction_combine_rule(CoefficientCombineRule::Min)
}

fn placement(matrix: DAffine2) -> Placement {
    Placement::new(metres(matrix.translation), matrix.matrix2.x_axis.to_angle() as f32)
}

fn metres(pixels: DVec2) -> Vector {
    Vector::new((pixels.x / PIXELS_A_METRE) as f32, (pixels.y / PIXELS_A_METRE) as f32)
}

//! One random edit of springs or rigid bodies.

use fastrand::Rng;
use glam::DVec2;
use moorea::edit::physics::{self, bake, springs};
use moorea::state::Editor;
use moorea_engine::unstable::{BodyKind, Collider};

pub fn edit(editor: &mut Editor, rng: &mut Rng) {
    let (chosen, action) = (editor.selection.layers().to_vec(), editor.action().map(|action| action.id));
    let (preset, share) = (rng.choice(springs::PRESETS).unwrap(), rng.f64());
    let (kind, collider) = (rng.choice(BodyKind::ALL).unwrap(), rng.choice(Collider::ALL).unwrap());
    match (rng.u8(..5), action) {
        (0..2, _) => editor.edit("add a spring", |document| {
            springs::add(document, &chosen).ok();
            springs::change(document, &chosen, |root, spring| *spring = preset.applied(root, spring));
        }),
        (2, _) => editor.edit("set up bodies", |document| {
            physics::add_bodies(document, &chosen);
            physics::change_bodies(document, &chosen, |body| {
                (body.kind, body.collider, body.bounce) = (kind, collider, share);
                body.velocity = DVec2::from_angle(share * 6.0) * 300.0;
            });
            document.physics.walls ^= true;
        }),
        (3, Some(action)) => {
            editor.try_edit("bake bodies", |document| {
                physics::add_bodies(document, &chosen[..chosen.len().min(1)]);
                bake::bake(document, action, &|_| Ok(())).map(|baked| *document = baked.document)
            });
        }
        _ => editor.edit("remove a spring", |document| springs::remove(document, &chosen)),
    }
}

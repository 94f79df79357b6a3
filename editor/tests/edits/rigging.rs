//! One random edit of the skeleton.

use fastrand::Rng;
use glam::DVec2;
use moorea::edit::physics::{self, springs};
use moorea::edit::pose::Target;
use moorea::edit::rig::bones::{self, NewBone};
use moorea::edit::rig::joints::{self, Carry, Grip};
use moorea::edit::rig::{bound_bones, ik, mirror};
use moorea::edit::{layers, tree};
use moorea::state::Editor;
use moorea_engine::unstable::{Document, Rig};

pub fn edit(editor: &mut Editor, rng: &mut Rng) {
    let (document, moment) = (editor.document().clone(), editor.target());
    let root = document.root();
    let bone = rng.choice(root.layers.iter().filter(|layer| layer.length.is_some()).collect::<Vec<_>>());
    let (id, other) = (bone.map(|bone| bone.id), editor.selection.primary());
    let constraint = rng.choice(ik::all(root).map(|(constraint, _)| constraint.id).collect::<Vec<_>>());
    let [joint, tip] = [(); 2].map(|()| DVec2::new(rng.f64(), rng.f64()) * 200.0 - 50.0);
    let (grip, carry) = (
        rng.choice([Grip::Joint, Grip::Tip, Grip::Whole]).unwrap(),
        Carry { children: rng.bool(), images: rng.bool() },
    );
    let (kind, flag) = (rng.u8(..12), rng.bool());
    editor.try_edit(&format!("rig {kind}"), |document| match (kind, id, constraint.zip(other)) {
        (0 | 1, Some(id), _) => joints::drag(document, id, grip, tip, carry),
        (2, Some(id), _) => joints::set_length(document, id, tip.x.max(0.0)),
        (3, Some(id), _) => bones::set_level(document, id, flag),
        (4, Some(id), _) => bones::attach(document, other.as_slice(), id, moment),
        (5, Some(id), _) => mirror::mirror(document, &[id]).map(drop),
        (6, Some(id), _) => {
            let chain: Vec<_> = root.ancestors(id).take(flag.into()).chain([id]).collect();
            ik::add(document, &chain, moment).map(drop)
        }
        (7, _, Some((constraint, target))) => ik::retarget(document, constraint, target),
        (8, _, Some((constraint, _))) => ik::set_two_bones(document, constraint, flag),
        (9, _, Some((constraint, _))) => ik::rename(document, constraint, "a \"b\" 脚"),
        _ => bones::add(document, NewBone { parent: id, joint, tip, picture: other.filter(|_| flag) }).map(drop),
    });
    let scene = editor.scene().unwrap();
    let is_ik = |id| ik::all(editor.document().root()).any(|(constraint, _)| constraint.id == id);
    assert!(!scene.rig().unsolvable_constraints().any(|constraint| is_ik(constraint.id)), "an IK cannot be solved");
}

#[test]
fn a_mirrored_name_changes_its_side_and_keeps_its_case() {
    let names =
        [("左手", "右手"), ("LEFT.leg", "RIGHT.leg"), ("earR", "earL"), ("Bright scarf", "Bright scarf mirrored")];
    for (name, expected) in names {
        let mut document = Document::default();
        let layer = tree::add_empty(&mut document, name);
        let copy = mirror::mirror(&mut document, &[layer]).unwrap()[0];
        assert_eq!(document.root().layer(copy).unwrap().name, expected);
    }
}

#[test]
fn any_selection_of_a_full_rig_can_be_copied_mirrored_grouped_or_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let mut rig = crate::projects::gecko(folder.path()).document().clone();
    let all: Vec<_> = rig.root().layers.iter().map(|layer| layer.id).collect();
    let tail = rig.root().layers.iter().find(|layer| layer.name == "tail 1").unwrap().id;
    springs::add(&mut rig, &[tail]).ok();
    physics::add_bodies(&mut rig, &all[..4]);
    let odd = [vec![], vec![rig.new_id()], vec![tail, tail], all.clone()];
    for chosen in all.chunks(1).chain(all.chunks(3)).chain(odd.iter().map(Vec::as_slice)) {
        for kind in 0..4 {
            let mut document = rig.clone();
            let outcome = match kind {
                0 => layers::delete(&mut document, chosen),
                1 => mirror::mirror(&mut document, chosen).map(drop),
                2 => tree::group(&mut document, chosen, Target::Setup).map(drop),
                _ => {
                    tree::duplicate(&mut document, chosen);
                    Ok(())
                }
            };
            let root = document.root();
            let named = root.constraints.iter().flat_map(|it| it.layers());
            let mut named = named.chain(root.layers.iter().flat_map(|layer| bound_bones(layer)));
            let is_sound = named.all(|layer| root.layer(layer).is_some())
                && Rig::new(&document).is_ok_and(|rig| rig.unsolvable_constraints().next().is_none());
            assert!(outcome.is_err() || is_sound, "edit {kind} of {chosen:?}");
        }
    }
}

//! Copying and pasting layers.

use fastrand::Rng;
use glam::dvec2;
use moorea::edit::clipboard::layers::{Pasted, copy, paste};
use moorea::edit::pose::Target;
use moorea::edit::{Progress, buttons, layers, order, pose, symbols};
use moorea::state::{Editor, Mode, Notice};
use moorea_engine::Project;
use moorea_engine::unstable::{Channel, Document, LayerId, why_not_classic};

use crate::pictures::{assert_same, drawn, events};
use crate::projects::{self, layer, sample};

/// One random paste: here, in or out of a symbol, or of layers from another project.
pub fn edit(editor: &mut Editor, rng: &mut Rng) {
    let mut text = copied(editor, editor.selection.layers());
    match rng.u8(..5) {
        0 => {
            let other = sample(&moorea_samples::BANNER);
            text = copied(&other, &[rng.choice(&other.document().root().layers).unwrap().id]);
        }
        1 => editor.leave_symbol(),
        2 => editor.selection.primary().into_iter().for_each(|layer| editor.enter_instance(layer)),
        _ => {}
    }
    pasted(editor, &text);
}

fn copied(editor: &Editor, chosen: &[LayerId]) -> String {
    copy(editor.document(), chosen, editor.target(), editor.site()).unwrap()
}

fn pasted(editor: &mut Editor, text: &str) -> Option<Pasted> {
    let site = editor.site();
    editor.edit_symbols("Paste layers", |document| paste(document, text, site))
}

fn blank(fps: f64) -> Editor {
    let mut document = Document::default();
    document.root_mut().fps = fps;
    Editor::new(Project::from_document("blank", &document).unwrap())
}

fn library(editor: &Editor) -> [usize; 3] {
    let document = editor.whole_document();
    [document.textures.len(), document.symbols().count(), document.skins.len()]
}

#[test]
fn every_sample_is_the_same_in_another_project_and_a_second_paste_adds_nothing_to_the_library() {
    for each in moorea_samples::ALL {
        let source = sample(each);
        let text = copied(&source, &order::setup(source.document().root()));
        let mut other = blank(source.document().fps());
        pasted(&mut other, &text).unwrap();
        let mut expected = source.document().clone();
        expected.root_mut().actions.retain(|action| !action.tracks.is_empty());
        assert_same(other.document(), &expected);
        let (first, count) = (library(&other), other.document().root().layers.len());
        pasted(&mut other, &text).unwrap();
        assert_eq!((library(&other), other.document().root().layers.len()), (first, 2 * count), "{}", each.title);
    }
}

#[test]
fn cutting_everything_and_pasting_it_gives_the_project_back() {
    for each in moorea_samples::ALL {
        let mut editor = sample(each);
        let (before, all, counts) =
            (editor.document().clone(), order::setup(editor.document().root()), library(&editor));
        let text = copied(&editor, &all);
        editor.try_edit("Cut layers", |document| layers::delete(document, &all)).unwrap();
        let added = pasted(&mut editor, &text).unwrap();
        assert_same(editor.document(), &before);
        assert_eq!((events(editor.document()), library(&editor)), (events(&before), counts), "{}", each.title);
        assert_eq!((added.actions, added.companions), (vec![], vec![]), "{}", each.title);
    }
}

#[test]
fn a_limb_shares_its_parent_and_target_at_home_and_brings_its_target_abroad() {
    let mut editor = sample(&moorea_samples::GECKO);
    editor.set_mode(Mode::Setup);
    let thigh = layer(&editor, "near thigh");
    let text = copied(&editor, &[thigh]);
    let home = pasted(&mut editor, &text).unwrap();
    let root = editor.document().root();
    assert_eq!(root.layer(home.layers[0]).unwrap().parent, root.layer(thigh).unwrap().parent);
    assert_eq!(root.constraints.last().unwrap().ik().unwrap().target, layer(&editor, "near foot"));

    let mut other = blank(editor.document().fps());
    assert_eq!(pasted(&mut other, &text).unwrap().companions, ["near foot"]);
    assert_eq!(other.document().root().constraints[0].ik().unwrap().target, layer(&other, "near foot"));
    other.set_mode(Mode::Setup);
    let world = |editor: &Editor| editor.scene().unwrap().layer_pose(layer(editor, "near shin")).unwrap().world;
    let shift = dvec2(editor.document().stage.origin[0].into(), editor.document().stage.origin[1].into());
    assert!((world(&editor).translation + shift).abs_diff_eq(world(&other).translation, 1e-6));
}

#[test]
fn a_weighted_mesh_and_a_masked_layer_bring_what_they_need() {
    let gecko = sample(&moorea_samples::GECKO);
    let mut other = blank(24.0);
    let companions = pasted(&mut other, &copied(&gecko, &[layer(&gecko, "tail")])).unwrap().companions;
    assert!(companions.contains(&"tail 1".to_owned()), "{companions:?}");

    let banner = sample(&moorea_samples::BANNER);
    let masked = banner.document().root().layers.iter().find(|layer| layer.mask.is_some()).unwrap();
    let added = pasted(&mut other, &copied(&banner, &[masked.id])).unwrap();
    let mask = other.document().root().layer(added.layers[0]).unwrap().mask.unwrap();
    assert_eq!(added.companions, [other.document().root().layer(mask).unwrap().name.as_str()]);
}

#[test]
fn a_pasted_button_has_states_of_its_own() {
    let mut editor = projects::button();
    let text = copied(&editor, &order::setup(editor.document().root()));
    pasted(&mut editor, &text).unwrap();
    let states = editor.document().root().layers.iter().flat_map(|layer| buttons::states(layer));
    let names: Vec<_> = states.map(|(_, name)| name).collect();
    assert_eq!(names, ["hover 2", "hover"]);
    let keyed = |name| Vec::from_iter(buttons::keyed_layers(editor.document().root().action_named(name).unwrap()));
    assert_eq!([keyed("hover"), keyed("hover 2")], [[layer(&editor, "art")], [layer(&editor, "art 2")]]);
    crate::campaigns::check_names(editor.document()).unwrap();
}

#[test]
fn keys_keep_their_time_at_another_frame_rate_and_a_classic_project_stays_classic() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::new(projects::classic(folder.path()));
    let text = copied(&editor, &order::setup(editor.document().root()));
    let mut fast = blank(48.0);
    pasted(&mut fast, &text).unwrap();
    assert_eq!(drawn(fast.document(), "", "roll", 9)[8], drawn(editor.document(), "", "roll", 5)[4]);
    pasted(&mut editor, &text).unwrap();
    assert_eq!(why_not_classic(editor.document()), None);
}

#[test]
fn a_layer_keeps_its_place_on_the_stage_through_a_turned_instance_which_cannot_go_inside_itself() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::new(projects::classic(folder.path()));
    let [first, _, last] = order::setup(editor.document().root())[..] else { panic!("not three layers") };
    editor.make_symbol(|document| symbols::make(document, &[first], &Progress::default()));
    let (instance, numbers) =
        (editor.selection.primary().unwrap(), [(Channel::Rotation, 40.0), (Channel::ScaleX, 2.0)]);
    editor.edit("turn", |document| pose::set_numbers(document, instance, Target::Setup, &numbers));
    let (of_instance, of_layer) = (copied(&editor, &[instance]), copied(&editor, &[last]));
    let world = |editor: &Editor, layer| {
        editor.site().stage_from_document * editor.scene().unwrap().layer_pose(layer).unwrap().world
    };
    let place = world(&editor, last);

    editor.enter_instance(instance);
    let inside = pasted(&mut editor, &of_layer).unwrap().layers[0];
    assert!(world(&editor, inside).abs_diff_eq(place, 1e-6));
    assert!(pasted(&mut editor, &of_instance).is_none());
    assert!(matches!(&editor.notice, Some(Notice::Problem(it)) if it.starts_with("A symbol cannot contain itself")));

    let of_inner = copied(&editor, &[inside]);
    editor.leave_symbol();
    let outside = pasted(&mut editor, &of_inner).unwrap().layers[0];
    assert!(world(&editor, outside).abs_diff_eq(place, 1e-6));
    pasted(&mut editor, &of_instance).unwrap();
    assert_eq!(editor.document().symbols().count(), 2, "the symbol has been edited, and is still the same one");
}

#[test]
fn damaged_text_changes_nothing() {
    let mut editor = sample(&moorea_samples::GECKO);
    let text = copied(&editor, &[layer(&editor, "near thigh")]);
    for damaged in [
        text[..text.len() / 2].to_owned(),
        text.replace("true", "false"),
        text.replace(r#"\"version\": 2"#, r#"\"version\": 9"#),
        text.replace(r#""stage_from_parent":["#, r#""stage_from_parent":[1e300,"#),
    ] {
        assert!(pasted(&mut editor, &damaged).is_none() && editor.history().steps_done() == 0);
    }
}

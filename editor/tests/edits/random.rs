//! One random edit, from every file of `edit/`.

use std::sync::Arc;

use fastrand::Rng;
use glam::DVec2;
use moorea::command::Command;
use moorea::edit::keys::KeySet;
use moorea::edit::order::Restack;
use moorea::edit::pose::{Change, Target};
use moorea::edit::sequence::Grid;
use moorea::edit::{
    actions, clipboard, eases, events, images, keys, layers, library, order, pose, reparent, sequence, simplify, stage,
    timing,
};
use moorea::state::{Editor, Mode};
use moorea_engine::unstable::{ActionId, Channel, Curve, Direction, Document, Ease, Picture, Value};

/// Some repeat, and some need escaping.
pub const NAMES: [&str; 7] = ["ball", "a", "default", "手", "a \"b\" \\ </c>", "7", "deform/x"];

type Edit<'a> = (&'static str, &'a dyn Fn(&mut Document));

/// Selects something, moves the playhead, and does what a command or a gesture would. It may change nothing.
pub fn edit(editor: &mut Editor, rng: &mut Rng) {
    wander(editor, rng);
    if rng.u8(..10) == 0 {
        return crate::art::edit(editor, rng);
    }
    if rng.u8(..8) == 0 {
        return crate::rigging::edit(editor, rng);
    } else if rng.u8(..8) == 0 {
        return crate::reuse::edit(editor, rng);
    }
    if rng.u8(..8) == 0 {
        return crate::masks::edit(editor, rng);
    } else if rng.u8(..16) == 0 {
        return crate::pasting::edit(editor, rng);
    }
    if rng.u8(..10) == 0 {
        return crate::physics::edit(editor, rng);
    } else if rng.u8(..7) == 0 {
        return crate::campaigns::edit(editor, rng);
    }
    if rng.u8(..8) == 0 {
        return crate::meshes::edit(editor, rng);
    }
    match (rng.u8(..10), editor.action().map(|action| action.id)) {
        (0..4, _) => run_command(editor, rng),
        (4..7, Some(action)) => edit_keys(editor, rng, action),
        (7, _) if rng.u8(..3) == 0 => crate::photoshop::edit(editor, rng),
        (7, _) if rng.u8(..3) == 0 => crate::relinking::edit(editor, rng),
        (8, _) if rng.u8(..3) == 0 => crate::scenes::edit(editor, rng),
        (7, _) => edit_images(editor, rng),
        _ => edit_layers(editor, rng),
    }
}

fn wander(editor: &mut Editor, rng: &mut Rng) {
    let document = editor.document().clone();
    match rng.choice(&document.root().actions).filter(|_| rng.u8(..5) > 0) {
        Some(action) => {
            editor.show_action(action.id);
            editor.playback.seek(rng.u32(..=action.length + 2));
        }
        None => editor.set_mode(Mode::Setup),
    }
    let count = rng.usize(1..4);
    editor.selection.set_layers(rng.choose_multiple(document.root().layers.iter().map(|layer| layer.id), count));
    editor.selected_images = rng.choose_multiple(document.textures.keys().copied(), count);
    if let Some(all) = editor.action().map(keys::all) {
        let (frame, share) = (rng.choice(all.iter()).map(|key| key.frame()), rng.choice([0.0, 0.1, 0.5, 1.0]).unwrap());
        let by_frame = rng.bool();
        let is_chosen = |key: &keys::KeyId| if by_frame { Some(key.frame()) == frame } else { rng.f64() < share };
        editor.selection.keys = all.into_iter().filter(is_chosen).collect();
    }
}

fn run_command(editor: &mut Editor, rng: &mut Rng) {
    // With auto-key off, a step can change what is outside the document alone.
    let is_wanted = |command: &Command| !matches!(command, Command::Undo | Command::Redo | Command::AutoKey);
    let commands = Command::ALL.iter().copied().filter(|command| is_wanted(command) && command.is_enabled(editor));
    rng.choice(commands.collect::<Vec<_>>()).unwrap().run(editor);
}

fn apply_one(editor: &mut Editor, rng: &mut Rng, edits: &[Edit]) {
    let (name, edit) = rng.choice(edits).unwrap();
    editor.edit(name, edit);
}

fn edit_layers(editor: &mut Editor, rng: &mut Rng) {
    let (chosen, target) = (editor.selection.layers().to_vec(), editor.target());
    let Some(&layer) = chosen.first() else { return };
    let parent = rng.choice(&editor.document().root().layers).map(|layer| layer.id).filter(|_| rng.u8(..4) > 0);
    let (name, channel, share) = (rng.choice(NAMES).unwrap(), rng.choice(Channel::NUMBERS).unwrap(), rng.f64());
    let number = match channel {
        Channel::ScaleX | Channel::ScaleY => rng.choice([0.0, -1.0, 0.5 + share]).unwrap(),
        _ => share * 100.0,
    };
    let (fps, retime, gap) = (rng.choice([12.0, 24.0, 29.97, 30.0]).unwrap(), rng.bool(), rng.usize(..6));
    if rng.u8(..8) == 0 {
        return editor.restack(&chosen, Restack::ToGap(gap));
    }
    apply_one(
        editor,
        rng,
        &[
            ("set a number", &|document| pose::set_numbers(document, layer, target, &[(channel, number)])),
            ("pose", &|document| pose::apply(document, target, &[Change::number(layer, channel, number)])),
            ("tint", &|document| pose::set(document, layer, target, Channel::Tint, Value::Tint([share, 1.0, 0.5]))),
            ("rename a layer", &|document| layers::change(document, layer, |layer| layer.name = name.to_owned())),
            ("delete layers", &|document| drop(layers::delete(document, &[layer]))),
            ("reparent", &|document| drop(reparent::set_parent(document, &chosen, parent, target))),
            ("frame rate", &|document| stage::set_frame_rate(document, fps, retime).unwrap()),
            ("stage size", &|document| document.stage.width = 100 + gap as u32),
        ],
    );
}

fn edit_images(editor: &mut Editor, rng: &mut Rng) {
    let (chosen, layer, target) = (editor.selected_images.clone(), editor.selection.primary(), editor.target());
    let (name, hold, place) = (rng.choice(NAMES).unwrap(), rng.u32(1..4), DVec2::new(rng.f64() * 99.0, 20.0));
    let pixels = image::RgbaImage::from_pixel(rng.u32(2..40), rng.u32(2..40), image::Rgba([rng.u8(..), 9, 9, 255]));
    let picture = Arc::new(Picture::from_pixels("images/new.png", pixels).unwrap());
    let import = |document: &mut Document| {
        let texture = images::add_to_library(document, name, Arc::clone(&picture));
        images::place(document, texture, place);
    };
    let Some(&texture) = chosen.first() else { return editor.edit("import", import) };
    let old = [Arc::clone(editor.document().textures[&texture].picture())];
    apply_one(
        editor,
        rng,
        &[
            ("import", &import),
            ("rename an image", &|document| library::rename(document, texture, name)),
            ("swap", &|document| layer.into_iter().for_each(|layer| library::swap(document, layer, texture, target))),
            ("replace", &|document| library::replace_picture(document, texture, Arc::clone(&picture))),
            ("reload", &|document| library::reload(document, &old, &picture)),
            ("sequence", &|document| drop(sequence::add(document, &chosen, hold, target, place))),
            ("cut a sheet", &|document| drop(sequence::cut_sheet(document, texture, Grid { columns: hold, rows: 2 }))),
        ],
    );
}

fn edit_keys(editor: &mut Editor, rng: &mut Rng, action: ActionId) {
    let Target::Key { frame, .. } = editor.target() else { return };
    let (chosen, layers): (KeySet, _) = (editor.selection.keys.clone(), editor.selection.layers().to_vec());
    let (name, offset, count) = (rng.choice(NAMES).unwrap(), rng.i64(-6..7), rng.u32(1..12));
    let (at, channel) = (f64::from(frame), rng.choice(Channel::NUMBERS).unwrap());
    let named = Ease::Named(Curve::Sine, Direction::Out);
    let table = Ease::Table([0.0, 0.8, 1.0].into());
    let ease = rng.choice([Ease::Hold, Ease::Linear, named, table, Ease::Bezier([0.3, -0.2, 0.6, 1.4])]).unwrap();
    let source = rng.choice(&editor.document().root().actions).unwrap();
    let copied = clipboard::keys::copy(
        editor.document(),
        source.id,
        &rng.choose_multiple(keys::all(source), 9).into_iter().collect(),
    );
    let onto = if rng.bool() { &layers[..] } else { &[] };
    let (Some(&layer), Some(&other)) = (layers.first(), layers.last()) else { return };
    apply_one(
        editor,
        rng,
        &[
            ("shift keys", &|document| drop(keys::shift(document, action, &chosen, offset))),
            ("duplicate keys", &|document| drop(keys::duplicate(document, action, &chosen, offset))),
            ("delete keys", &|document| keys::delete(document, action, &chosen)),
            ("add a key", &|document| _ = keys::add(document, action, layer.into(), channel, frame)),
            ("unkey", &|document| pose::unkey(document, layer.into(), action, frame, &[channel])),
            ("key values", &|document| keys::change_numbers(document, action, &chosen, |_, number| number * 0.75)),
            ("stretch", &|document| drop(timing::stretch(document, action, &chosen, at, at + f64::from(count)))),
            ("reverse", &|document| drop(timing::reverse(document, action, &chosen))),
            ("stagger", &|document| drop(timing::stagger(document, action, &chosen, &layers, 2))),
            ("insert a frame", &|document| timing::insert_frame(document, action, onto, frame)),
            ("remove a frame", &|document| timing::remove_frame(document, action, onto, frame)),
            ("ease", &|document| eases::set(document, action, &chosen, &ease)),
            ("smooth", &|document| eases::smooth(document, action, &chosen)),
            ("simplify", &|document| {
                drop(simplify::simplify(document, action, &chosen, 2.0, &moorea::edit::Progress::default()))
            }),
            ("paste", &|document| {
                copied.iter().for_each(|text| drop(clipboard::keys::paste(document, action, frame, onto, text)))
            }),
            ("add an event", &|document| events::add(document, action, at, name)),
            ("event data", &|document| events::change(document, action, 0.0, 0, |event| event.data = name.into())),
            ("remove an event", &|document| events::remove(document, action, at, 0)),
            ("key the order", &|document| order::key_move(document, action, at, layer, other)),
            ("rename an action", &|document| actions::rename(document, action, name)),
            ("duplicate an action", &|document| _ = actions::duplicate(document, action)),
            ("reorder actions", &|document| actions::reorder(document, action, count as usize % 3)),
            ("close the loop", &|document| actions::close_loop(document, action)),
            ("action length", &|document| actions::change(document, action, |action| action.length = count * 2)),
        ],
    );
}

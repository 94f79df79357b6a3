//! One random change to symbols, skins or hit areas. It may also go into a symbol, so that other edits run there.

use fastrand::Rng;
use glam::{DAffine2, DVec2};
use moorea::command::Command;
use moorea::edit::{Progress, hit_areas, skins, symbols};
use moorea::state::Editor;
use moorea_engine::unstable::{DisplayKind, HitShape, SymbolId};

use crate::random::NAMES;

pub fn edit(editor: &mut Editor, rng: &mut Rng) {
    let whole = editor.whole_document().clone();
    let ids: Vec<_> = whole.symbols().map(|(id, _)| id).filter(|id| *id != SymbolId::ROOT).collect();
    editor.selected_symbol = rng.choice(ids);
    editor.set_skins(rng.choice(&whole.skins).map(|skin| skin.name.clone()).into_iter().collect());
    match rng.u8(..8) {
        0 | 1 => {
            let chosen = editor.selection.layers().to_vec();
            editor.make_symbol(|document| symbols::make(document, &chosen, &Progress::default()));
        }
        2 if whole.symbols().count() < 4 => editor.import_symbol(&whole, rng.choice(NAMES).unwrap()),
        2..5 => edit_symbol(editor, rng),
        5 => edit_hit_area(editor, rng),
        _ => edit_skin(editor, rng),
    }
}

fn edit_symbol(editor: &mut Editor, rng: &mut Rng) {
    let Some(symbol) = editor.selected_symbol else { return };
    let layers = editor.document().root().layers.iter();
    let placings: Vec<_> = layers.filter_map(|layer| Some((layer.id, editor.placing(layer.id)?.id))).collect();
    let actions = editor.whole_document().symbol(symbol).unwrap().actions.clone();
    let (name, frame) = (rng.choice(&actions).map(|action| action.name.as_str()), rng.u32(..9));
    let (id, action) = (editor.exchanged_id(symbol), editor.action().map(|action| action.id));
    match (rng.u8(..9), rng.choice(placings), action) {
        (0, ..) => editor.rename_symbol(symbol, rng.choice(NAMES).unwrap()),
        (1, Some((layer, display)), _) => {
            editor.edit_symbols("swap a symbol", |document| symbols::swap(document, layer, display, id));
        }
        (2, Some((layer, display)), _) => {
            editor.edit("instance start", |document| symbols::set_start(document, layer, display, name, frame.into()));
        }
        (3, Some((layer, _)), Some(action)) => {
            editor.edit("key play", |document| symbols::key_play(document, layer, action, frame, name));
        }
        (4 | 5, Some((layer, _)), _) => editor.enter_instance(layer),
        (6 | 7, Some((layer, _)), _) => drop(crate::breaking::break_apart(editor, layer)),
        _ => editor.place_symbol(symbol, DVec2::new(rng.f64() * 99.0, 30.0)),
    }
}

fn edit_skin(editor: &mut Editor, rng: &mut Rng) {
    let Some(skin) = editor.current_skin().map(str::to_owned) else { return Command::NewSkin.run(editor) };
    let (name, layers) = (rng.choice(NAMES).unwrap(), editor.selection.layers().to_vec());
    match (rng.u8(..4), editor.selected_images.first().copied()) {
        (0, _) => editor.edit_skins("rename a skin", |document| Ok(Some(skins::rename(document, &skin, name)))),
        (1 | 2, Some(image)) => {
            editor.dress("assign", &skin, &layers, |document, slot| skins::assign(document, &skin, slot, image));
        }
        _ => Command::UseAsVariant.run(editor),
    }
}

fn edit_hit_area(editor: &mut Editor, rng: &mut Rng) {
    let point = DVec2::new(rng.f64() * 40.0, rng.f64() * 40.0);
    let triangle = HitShape::Polygon(vec![DVec2::ZERO, DVec2::X * 20.0, point]);
    let mut displays = editor.document().root().layers.iter().filter_map(|it| Some((it.id, it.displays.first()?)));
    let known = displays.find_map(|(layer, display)| match &display.kind {
        DisplayKind::HitArea(shape) => {
            Some(((layer, display.id), hit_areas::with_corner(shape, rng.usize(..4), point)))
        }
        _ => None,
    });
    if let Some((id, (shape, shift))) = known.filter(|_| rng.bool()) {
        editor.try_edit("reshape a hit area", |document| hit_areas::reshape(document, id, shape, shift));
    } else {
        let shape = rng.choice([HitShape::Rectangle(point), HitShape::Ellipse(point), triangle]).unwrap();
        let (parent, place) = (editor.selection.primary(), DAffine2::from_translation(point));
        editor.try_edit("add a hit area", |document| hit_areas::add(document, shape, parent, place));
    }
}

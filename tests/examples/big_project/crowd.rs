//! A dancing crowd: 25 figures of 20 layers, with bones, IK, pictures and weighted meshes. The same on every run.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DAffine2, DVec2};
use image::{Rgba, RgbaImage};
use moorea_engine::unstable::{
    Action, Binding, Channel, Constraint, ConstraintKind, Curve, Direction, Display, DisplayKind, Document, Ease,
    Extra, Ik, Influence, Key, Layer, LayerId, Mesh, Picture, Shown, Skinning, Texture, TextureId, Track, Value,
};

const FIGURES: u32 = 25;
const BONE_LENGTH: f64 = 30.0;
/// The name, parent, place in the parent and rotation of each bone of a figure.
const BONES: [(&str, Option<usize>, [f64; 2], f64); 10] = [
    ("hip", None, [0.0, 0.0], 0.0),
    ("chest", Some(0), [0.0, 0.0], -90.0),
    ("left arm", Some(1), [BONE_LENGTH, -8.0], -130.0),
    ("left forearm", Some(2), [BONE_LENGTH, 0.0], 30.0),
    ("right arm", Some(1), [BONE_LENGTH, 8.0], 130.0),
    ("right forearm", Some(4), [BONE_LENGTH, 0.0], -30.0),
    ("left thigh", Some(0), [-6.0, 0.0], 105.0),
    ("left shin", Some(6), [BONE_LENGTH, 0.0], -15.0),
    ("right thigh", Some(0), [6.0, 0.0], 75.0),
    ("right shin", Some(8), [BONE_LENGTH, 0.0], 15.0),
];
const CHEST: usize = 1;
const RIGHT_ARM: usize = 4;
const RIGHT_FOREARM: usize = 5;

/// The crowd, with exactly `keys` keys in one action of `frames` frames.
pub fn document(keys: usize, frames: u32) -> Result<Document, String> {
    let mut document = Document::default();
    (document.stage.width, document.stage.height) = (1280, 720);
    let limbs = (0..12).map(|shade| limb_texture(&mut document, shade)).collect::<Result<Vec<_>, _>>()?;
    for figure in 0..FIGURES {
        add_figure(&mut document, figure, &limbs);
    }
    let action = Action::new(document.new_id(), "dance", frames);
    let action = keyed(action, &document, keys)?;
    document.root_mut().actions.push(Arc::new(action));
    Ok(document)
}

fn limb_texture(document: &mut Document, shade: u8) -> Result<TextureId, String> {
    let pixel = |x: u32, y: u32| {
        let from_middle = (DVec2::new(x.into(), y.into()) + 0.5) / DVec2::new(18.0, 7.0) - 1.0;
        let alpha = ((1.0 - from_middle.length()) * 8.0).clamp(0.0, 1.0) * 255.0;
        Rgba([250 - shade * 18, 90 + (shade * 5 % 12) * 12, 60 + shade * 16, alpha as u8])
    };
    let picture = Picture::from_pixels(format!("limb{shade}.png"), RgbaImage::from_fn(36, 14, pixel))?;
    Ok(document.add_texture(Texture::whole(format!("limb{shade}"), Arc::new(picture))))
}

fn add_figure(document: &mut Document, figure: u32, limbs: &[TextureId]) {
    let place = DVec2::new(f64::from(figure % 7) * 170.0 + 130.0, f64::from(figure / 7) * 170.0 + 90.0);
    let ids = BONES.map(|_| document.new_id::<LayerId>());
    let mut layers = Vec::new();
    for (index, (name, parent, position, rotation)) in BONES.into_iter().enumerate() {
        let mut bone = Layer::new(ids[index], format!("{name} {figure}"));
        (bone.parent, bone.length) = (parent.map(|parent| ids[parent]), Some(BONE_LENGTH));
        bone.setup.transform.position = if parent.is_some() { position.into() } else { place };
        bone.setup.transform.rotation = rotation;
        layers.push(bone);
        if parent.is_some() {
            let texture = limbs[(figure as usize + index) % limbs.len()];
            let mut picture = Layer::new(document.new_id(), format!("{name} picture {figure}"));
            (picture.parent, picture.setup.image) = (Some(ids[index]), Some(Shown::Texture(texture)));
            picture.setup.origin = DVec2::new(3.0, 7.0);
            if index == RIGHT_ARM && figure.is_multiple_of(5) {
                let mesh = Arc::new(sleeve([ids[RIGHT_ARM], ids[RIGHT_FOREARM]]));
                let display = Display::new(document.new_id(), "sleeve", DisplayKind::Mesh { texture, mesh });
                picture.setup.image = Some(Shown::Display(display.id));
                picture.displays.push(display);
            }
            layers.push(picture);
        }
    }
    let mut target = Layer::new(document.new_id(), format!("hand target {figure}"));
    (target.parent, target.setup.transform.position) = (Some(ids[CHEST]), DVec2::new(20.0, 50.0));
    let ik = Ik { bone: ids[RIGHT_FOREARM], two_bones: true, target: target.id, weight: 1.0, bend_positive: false };
    let (id, name) = (document.new_id(), format!("reach {figure}"));
    layers.push(target);
    let root = document.root_mut();
    root.constraints.push(Constraint { id, name, kind: ConstraintKind::Ik(ik), extra: Extra::new() });
    root.layers.extend(layers.into_iter().map(Arc::new));
}

/// A grid along two bones, handed from the first to the second about the elbow.
fn sleeve(bones: [LayerId; 2]) -> Mesh {
    const COLUMNS: u32 = 20;
    const ROWS: u32 = 5;
    let uv = |index: u32| DVec2::new((index % COLUMNS).into(), (index / COLUMNS).into());
    let last = uv(COLUMNS * ROWS - 1);
    let uvs: Vec<DVec2> = (0..COLUMNS * ROWS).map(|index| uv(index) / last).collect();
    let cells = (0..COLUMNS * (ROWS - 1)).filter(|corner| corner % COLUMNS < COLUMNS - 1);
    let pulls = |uv: &DVec2| {
        let weight = (uv.x * 3.0 - 1.0).clamp(0.0, 1.0);
        let both = [Influence { bone: 0, weight: 1.0 - weight }, Influence { bone: 1, weight }];
        both.into_iter().filter(|pull| pull.weight > 0.0).collect()
    };
    let bound = |layer, x: f64| Binding { layer, bone_from_mesh: DAffine2::from_translation(DVec2::new(-x, 0.0)) };
    Mesh {
        vertices: uvs.iter().map(|uv| DVec2::new(uv.x * 2.0 * BONE_LENGTH, uv.y * 20.0 - 10.0)).collect(),
        triangles: cells.flat_map(|a| [[a, a + 1, a + COLUMNS], [a + 1, a + COLUMNS + 1, a + COLUMNS]]).collect(),
        edges: Vec::new(),
        skinning: Some(Skinning {
            bones: vec![bound(bones[0], 0.0), bound(bones[1], BONE_LENGTH)],
            weights: uvs.iter().map(pulls).collect(),
        }),
        uvs,
    }
}

/// The channels that are keyed on a layer, and how far each strays from its setup value.
fn swings(layer: &Layer) -> &'static [(Channel, f64)] {
    match (layer.length, layer.setup.image) {
        (Some(_), _) => &[(Channel::X, 3.0), (Channel::Y, 3.0), (Channel::Rotation, 20.0)],
        (None, Some(_)) => &[(Channel::ScaleX, 0.1), (Channel::ScaleY, 0.2), (Channel::Alpha, 20.0)],
        (None, None) => &[(Channel::X, 15.0), (Channel::Y, 8.0)],
    }
}

/// Shares `keys` evenly among the tracks. Each track has its keys on frames of its own.
fn keyed(mut action: Action, document: &Document, keys: usize) -> Result<Action, String> {
    let mut random = Rng::with_seed(10);
    let layers = document.root().layers.iter();
    let tracks: Vec<_> = layers.flat_map(|layer| swings(layer).iter().map(move |swing| (layer, *swing))).collect();
    let mut frames: Vec<u32> = (0..=action.length).collect();
    for (index, (layer, (channel, swing))) in tracks.iter().enumerate() {
        let count = keys * (index + 1) / tracks.len() - keys * index / tracks.len();
        random.shuffle(&mut frames);
        let chosen =
            frames.get(..count).ok_or_else(|| format!("{keys} keys need more than {} frames", action.length))?;
        let rest = layer.setup.number(*channel).unwrap_or_default();
        let middle = if *channel == Channel::Alpha { rest - swing } else { rest };
        let key = |frame: &u32| {
            let value = middle + swing * (random.f64() * 2.0 - 1.0);
            Key::new((*frame).into(), Value::Number((value * 100.0).round() / 100.0), ease(&mut random))
        };
        let new: Track = chosen.iter().map(key).collect();
        action.edit_track(layer.id, *channel, |track| *track = new);
    }
    Ok(action)
}

fn ease(random: &mut Rng) -> Ease {
    match random.u8(..20) {
        0 => Ease::Hold,
        1..=7 => Ease::Linear,
        8..=11 => Ease::Named(Curve::Ease, Direction::InOut),
        12..=13 => Ease::Named(Curve::Sine, Direction::InOut),
        14 => Ease::Named(Curve::Quad, Direction::In),
        15 => Ease::Named(Curve::Back, Direction::Out),
        _ => Ease::Bezier([10..50, 0..30, 50..90, 70..100].map(|range| f64::from(random.u8(range)) / 100.0)),
    }
}

//! Ways to damage a file: blindly, or knowing its structure, so that it gets past the first checks.

use fastrand::Rng;
use serde_json::{Value, json};

pub type Damage = fn(&[u8], &mut Rng) -> Vec<u8>;

const NUMBERS: [f64; 18] = [
    0.0,
    -1.0,
    1.0,
    2.0,
    3.0,
    0.5,
    -0.5,
    1e-6,
    1e-300,
    90.0,
    255.0,
    4096.0,
    65_535.0,
    1e5,
    1e9,
    -1e9,
    4_294_967_296.0,
    1e300,
];
const WORDS: [u16; 10] = [0, 1, 2, 3, 8, 255, 256, 0x7fff, 0x8000, 0xffff];

/// Overwrites, drops, repeats or cuts off bytes.
pub fn bytewise(file: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = file.to_vec();
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..=bytes.len());
        let run = at..bytes.len().min(at + rng.usize(1..12));
        match rng.u8(..12) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(run)),
            2 => drop(bytes.splice(at..at, bytes[run].to_vec())),
            3..6 => bytes[run].iter_mut().take(1).for_each(|byte| *byte = rng.u8(..)),
            _ => {
                bytes[at..].iter_mut().filter(|it| it.is_ascii_digit()).take(2).for_each(|it| *it = rng.u8(b'0'..=b'9'))
            }
        }
    }
    bytes
}

/// The JSON pointer of every value. Long lists of numbers get few, or they would take all the damage.
pub fn places(value: &Value, at: &str, found: &mut Vec<String>) {
    found.push(at.to_owned());
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        if index < 6 || !item.is_number() {
            places(item, &format!("{at}/{index}"), found);
        }
    }
    for (key, field) in value.as_object().into_iter().flatten() {
        places(field, &format!("{at}/{}", key.replace('/', "~1")), found);
    }
}

/// Changes values, mostly for others of their kind.
pub fn json(file: &[u8], rng: &mut Rng) -> Vec<u8> {
    let original: Value = serde_json::from_slice(file).unwrap();
    let (mut damaged, mut all) = (original.clone(), Vec::new());
    places(&original, "", &mut all);
    for _ in 0..rng.usize(1..5) {
        let Some(value) = damaged.pointer_mut(rng.choice(&all).unwrap()) else { continue };
        let mut others = (0..20).map(|_| original.pointer(rng.choice(&all).unwrap()).unwrap());
        let alike = others.find(|other| std::mem::discriminant(*other) == std::mem::discriminant(value)).cloned();
        match (rng.u8(..10), value) {
            (0, value) => {
                *value = rng.choice([json!(null), json!("../</x>"), json!([]), json!({}), json!(true)]).unwrap()
            }
            (1..3, value) | (_, value @ Value::String(_)) => *value = alike.unwrap_or_default(),
            (_, Value::Bool(flag)) => *flag = !*flag,
            (3..6, Value::Array(items)) if !items.is_empty() => drop(items.remove(rng.usize(..items.len()))),
            (6..8, Value::Array(items)) => items.extend(rng.choice(items.clone())),
            (_, Value::Array(items)) => rng.shuffle(items),
            (_, Value::Object(fields)) => fields.retain(|_, _| rng.u8(..4) > 0),
            (_, value) => *value = rng.choice(NUMBERS).into(),
        }
    }
    damaged.to_string().into_bytes()
}

/// Damages the JSON header and mends its length, or else numbers in the arrays after it.
pub fn dbbin(file: &[u8], rng: &mut Rng) -> Vec<u8> {
    let (header, body) = file[12..].split_at(u32::from_le_bytes(file[8..12].try_into().unwrap()) as usize);
    let (mut header, mut body) = (header.to_vec(), body.to_vec());
    if rng.bool() {
        header.retain(|byte| *byte != 0);
        header = json(&header, rng);
    } else {
        for _ in 0..rng.usize(1..5) {
            let at = 4 * rng.usize(..body.len() / 4);
            match rng.u8(..3) {
                0 => body[at..][..4].copy_from_slice(&(rng.choice(NUMBERS).unwrap() as f32).to_le_bytes()),
                half => body[at + 2 * usize::from(half - 1)..][..2]
                    .copy_from_slice(&rng.choice(WORDS).unwrap().to_le_bytes()),
            }
        }
    }
    [&file[..8], &(header.len() as u32).to_le_bytes(), &header, &body].concat()
}

/// Changes fields of the header, and around the signature of a layer or block, where its bounds and lengths are.
pub fn psd(file: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = file.to_vec();
    let signatures = (0..file.len()).filter(|at| file[*at..].starts_with(b"8BIM"));
    let anchors: Vec<usize> = signatures.chain([0]).collect();
    for _ in 0..rng.usize(1..3) {
        let at = (rng.choice(&anchors).unwrap() + 2 * rng.usize(..48)).saturating_sub(48).min(file.len() - 2);
        bytes[at..][..2].copy_from_slice(&rng.choice(WORDS).unwrap().to_be_bytes());
    }
    bytes
}

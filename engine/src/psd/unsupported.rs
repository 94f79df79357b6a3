//! What Moorea cannot show as Photoshop does, each with what to do about it there.

use super::records::{ColourMode, File, Record, Role};
use super::tree::Node;
use crate::doc::Blend;

#[rustfmt::skip]
const BLENDS: [(&str, &str); 23] = [
    ("diss", "Dissolve"), ("dark", "Darken"), ("idiv", "Colour Burn"), ("lbrn", "Linear Burn"),
    ("dkCl", "Darker Colour"), ("lite", "Lighten"), ("div ", "Colour Dodge"), ("lgCl", "Lighter Colour"),
    ("over", "Overlay"), ("sLit", "Soft Light"), ("hLit", "Hard Light"), ("vLit", "Vivid Light"),
    ("lLit", "Linear Light"), ("pLit", "Pin Light"), ("hMix", "Hard Mix"), ("diff", "Difference"),
    ("smud", "Exclusion"), ("fsub", "Subtract"), ("fdiv", "Divide"), ("hue ", "Hue"), ("sat ", "Saturation"),
    ("colr", "Colour"), ("lum ", "Luminosity"),
];
#[rustfmt::skip]
const ADJUSTMENTS: [(&str, &str); 17] = [
    ("brit", "Brightness/Contrast"), ("levl", "Levels"), ("curv", "Curves"), ("expA", "Exposure"),
    ("vibA", "Vibrance"), ("hue ", "Hue/Saturation"), ("hue2", "Hue/Saturation"), ("blnc", "Colour Balance"),
    ("blwh", "Black & White"), ("phfl", "Photo Filter"), ("mixr", "Channel Mixer"), ("clrL", "Colour Lookup"),
    ("nvrt", "Invert"), ("post", "Posterize"), ("thrs", "Threshold"), ("grdm", "Gradient Map"),
    ("selc", "Selective Colour"),
];
#[rustfmt::skip]
const EFFECTS: [(&str, &str); 10] = [
    ("DrSh", "Drop Shadow"), ("IrSh", "Inner Shadow"), ("OrGl", "Outer Glow"), ("IrGl", "Inner Glow"),
    ("ebbl", "Bevel & Emboss"), ("SoFi", "Colour Overlay"), ("ChFX", "Satin"), ("FrFX", "Stroke"),
    ("GrFl", "Gradient Overlay"), ("patternFill", "Pattern Overlay"),
];
/// The blocks of shape and fill layers.
const FILLS: [&str; 4] = ["SoCo", "GdFl", "PtFl", "vscg"];

/// The mode that Moorea has for a layer's, if it has one.
pub fn blend_of(record: &Record) -> Option<Blend> {
    match record.blend {
        b"norm" | b"pass" => Some(Blend::Normal),
        b"lddg" => Some(Blend::Add),
        b"mul " => Some(Blend::Multiply),
        b"scrn" => Some(Blend::Screen),
        _ => None,
    }
}

pub fn in_file(file: &File) -> Option<String> {
    let (mode, result) = match file.mode {
        ColourMode::Cmyk => ("CMYK", "its colours are only close"),
        ColourMode::Lab => ("Lab", "it shows in grey"),
        ColourMode::Duotone => ("Duotone", "it shows in grey"),
        ColourMode::Multichannel => ("Multichannel", "its first channel shows in grey"),
        _ if file.bits == 32 => ("32 bits a channel", "its brightest colours are cut off"),
        _ => return None,
    };
    Some(format!("the colour mode is {mode}, so {result}; convert it to RGB of 8 or 16 bits with Image › Mode"))
}

/// Adds the warnings of these layers and of those inside them. `prefix` is their groups' path.
pub fn in_layers(siblings: &[Node], prefix: &str, warnings: &mut Vec<String>) {
    for run in siblings.split_inclusive(|node| !node.record.is_clipped) {
        for (index, node) in run.iter().enumerate() {
            let path = format!("{prefix}{}", node.record.name);
            let is_group = node.record.role() == Role::Group;
            let own = if is_group { in_group(node) } else { left_out(node) };
            let is_base = index > 0 && index + 1 == run.len();
            let faults = own.into_iter().chain(in_record(node.record)).chain(in_base(node).filter(|_| is_base));
            let kind = if is_group { "group" } else { "layer" };
            warnings.extend(faults.map(|fault| format!("{kind} \"{path}\" {fault}")));
            in_layers(&node.children, &format!("{path}/"), warnings);
        }
    }
}

fn left_out(node: &Node) -> Option<String> {
    let adjustment = ADJUSTMENTS.iter().find(|(key, _)| node.record.block(key).is_some());
    Some(match adjustment {
        Some((_, name)) => format!("is an adjustment ({name}), which is left out; merge it into the layers below"),
        None if node.raster.rect().area() > 0 => return None,
        None if is_fill(node.record) => "is a fill or shape with no pixels, and is left out; rasterise it".to_owned(),
        None => "shows nothing, and is left out".to_owned(),
    })
}

fn is_fill(record: &Record) -> bool {
    FILLS.iter().any(|key| record.block(key).is_some())
}

/// Photoshop flattens a group before it fades or blends it. Moorea draws each layer by itself.
fn in_group(group: &Node) -> Option<String> {
    let painters = group.painters();
    let is_blended = |node: &Node| blend_of(node.record).is_some_and(|blend| blend != Blend::Normal);
    let overlap =
        || painters.iter().enumerate().any(|(i, a)| painters.iter().take(i).any(|b| a.raster.overlaps(&b.raster)));
    if (group.opacity < 255 || is_blended(group)) && overlap() {
        let what = if group.opacity < 255 { "an opacity" } else { "a blend mode" };
        Some(format!("has {what}, which each of its layers takes by itself, so overlaps show; merge the group"))
    } else if group.record.blend != b"pass" && painters.iter().any(|node| is_blended(node) && !node.record.is_clipped) {
        Some("is not Pass Through, yet its layers blend with all that is behind; merge the group".to_owned())
    } else {
        None
    }
}

fn in_base(base: &Node) -> Option<String> {
    let fault = "is see-through or blended under a clipping mask, which looks a little different; merge them";
    (base.opacity < 255 || blend_of(base.record) != Some(Blend::Normal)).then(|| fault.to_owned())
}

fn in_record(record: &Record) -> Vec<String> {
    let mut faults = Vec::new();
    if blend_of(record).is_none() {
        let name = BLENDS.iter().find(|(key, _)| key.as_bytes() == record.blend).map_or("unknown", |(_, name)| name);
        faults.push(format!(
            "has a blend mode ({name}) that is drawn as Normal; merge it down, or use Multiply, Screen or Linear Dodge"
        ));
    }
    let effects = effects_of(record).join(", ");
    if !effects.is_empty() {
        faults.push(format!("has effects ({effects}) that are not drawn; rasterise its layer style"));
    }
    let is_rendered = is_fill(record) && record.rect.area() > 0 || record.masks.iter().any(|mask| mask.is_from_vector);
    let vector_flags = record.block("vmsk").or(record.block("vsms")).and_then(|mask| mask.get(7));
    let is_whole_range = |range: &[u8]| matches!(range, [0, 0, 255, 255] | [0, 0, 0, 0]);
    let others = [
        (vector_flags.is_some_and(|flags| flags & 4 == 0) && !is_rendered, "a vector mask", "rasterise it"),
        (record.has_feather, "a mask feather", "apply the mask"),
        (!record.blend_ranges.chunks(4).all(is_whole_range), "a Blend If range", "merge it down"),
        (record.block("knko").is_some_and(|depth| depth.first() > Some(&0)), "a knockout", "merge it down"),
    ];
    let found = others.into_iter().filter(|(applies, ..)| *applies);
    faults.extend(found.map(|(_, what, remedy)| format!("has {what}, which is not applied; {remedy}")));
    faults
}

/// The effects that are switched on. In their descriptor each one's class comes just before its switch, which is
/// all that is needed of it.
fn effects_of(record: &Record) -> Vec<&'static str> {
    let Some(descriptor) = ["lmfx", "lfx2", "lfxs"].iter().find_map(|key| record.block(key)) else {
        return record.block("lrFX").map(|_| "a layer style").into_iter().collect();
    };
    let (mut names, mut class) = (Vec::new(), None);
    for rest in (0..descriptor.len()).filter_map(|start| descriptor.get(start..)) {
        class = EFFECTS.iter().find(|(key, _)| rest.starts_with(key.as_bytes())).map(|(_, name)| *name).or(class);
        if rest.starts_with(b"masterFXSwitchbool\0") {
            return Vec::new();
        } else if rest.starts_with(b"enabbool\x01") {
            names.extend(class.take());
        }
    }
    names.dedup();
    names
}

//! Frame-by-frame animation, from numbered images or a sprite sheet.

use std::sync::Arc;

use glam::DVec2;
use moorea_engine::unstable::{
    Channel, Document, Ease, Key, LayerId, Region, Shown, Texture, TextureId, Value, limits,
};

use super::pose::Target;
use super::{actions, images, layers};

/// How a sprite sheet is divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub columns: u32,
    pub rows: u32,
}

/// A name without the digits that it ends in, and their value.
fn split_number(name: &str) -> (&str, Option<u64>) {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (stem, name.strip_prefix(stem).and_then(|digits| digits.parse().ok()))
}

/// A key that sorts `walk 2` before `walk 10`.
pub fn natural_order(name: &str) -> (String, Option<u64>) {
    let (stem, number) = split_number(name);
    (stem.to_lowercase(), number)
}

/// Whether there are several names, and they differ only in the number that they end in.
pub fn are_numbered(names: &[&str]) -> bool {
    let parts: Vec<_> = names.iter().map(|name| split_number(name)).collect();
    parts.len() > 1 && parts.iter().all(|(stem, number)| number.is_some() && *stem == parts[0].0)
}

/// Adds a layer that shows `textures` in turn, each for `hold` frames, from the moment that `start` names.
///
/// In Setup it gets an action of its own. An action with no keys takes the sequence's length, so that it loops.
///
/// # Errors
/// Says that there are no images, or too many frames.
pub fn add(
    document: &mut Document,
    textures: &[TextureId],
    hold: u32,
    start: Target,
    position: DVec2,
) -> Result<LayerId, String> {
    let first_frame = if let Target::Key { frame, .. } = start { frame } else { 0 };
    let end = u64::from(first_frame) + textures.len() as u64 * u64::from(hold);
    let too_long = || format!("The sequence would pass the limit of {} frames", limits::FRAMES);
    let end = u32::try_from(end).ok().filter(|&end| end <= limits::FRAMES).ok_or_else(too_long)?;
    let layer = textures.first().and_then(|&first| images::place(document, first, position));
    let layer = layer.ok_or("The sequence has no images")?;
    let mut name = String::new();
    layers::change(document, layer, |layer| {
        let stem = split_number(&layer.name).0.trim_end_matches([' ', '_', '-', '.']);
        name = if stem.is_empty() { "sequence" } else { stem }.to_owned();
        layer.name.clone_from(&name);
    });
    let action = if let Target::Key { action, .. } = start { action } else { actions::add(document, &name, end) };
    let blank_lead = (first_frame > 0).then_some((0, None));
    let frames = (0..).map(|index| first_frame + index * hold);
    let shown = textures.iter().zip(frames).map(|(&texture, frame)| (frame, Some(Shown::Texture(texture))));
    let keys =
        blank_lead.into_iter().chain(shown).map(|(at, image)| Key::new(at.into(), Value::Image(image), Ease::Hold));
    actions::change(document, action, |action| {
        action.length = if action.tracks.is_empty() { end } else { action.length.max(end) };
        action.edit_track(layer, Channel::Image, |track| *track = keys.collect());
    });
    Ok(layer)
}

/// The cells of a sheet, row by row, without the clear ones at its end.
pub fn cells(sheet: &Texture, grid: Grid) -> Vec<Region> {
    let whole = sheet.region();
    let size = (whole.size / DVec2::new(grid.columns.into(), grid.rows.into()).max(DVec2::ONE)).floor();
    if whole.rotated || size.min_element() < 1.0 {
        return Vec::new();
    }
    let cell = |column: u32, row: u32| Region {
        corner: whole.corner + DVec2::from([column, row].map(f64::from)) * size,
        size,
        ..whole
    };
    let mut cells: Vec<_> =
        (0..grid.rows).flat_map(|row| (0..grid.columns).map(move |column| cell(column, row))).collect();
    while cells.pop_if(|cell| is_clear(sheet, cell)).is_some() {}
    cells
}

/// Adds an image for each of a sheet's [`cells`].
pub fn cut_sheet(document: &mut Document, sheet: TextureId, grid: Grid) -> Vec<TextureId> {
    let Some(sheet) = document.textures.get(&sheet).cloned() else { return Vec::new() };
    let add_cell = |(region, number): (Region, u32)| {
        let mut cell = Texture::new(format!("{} {number}", sheet.name), Arc::clone(sheet.picture()), region);
        cell.scale = sheet.scale;
        document.add_texture(cell)
    };
    cells(&sheet, grid).into_iter().zip(1..).map(add_cell).collect()
}

fn is_clear(sheet: &Texture, cell: &Region) -> bool {
    let (from, to) = (cell.corner, cell.corner + cell.size);
    sheet.picture().pixels().is_some_and(|pixels| {
        let is_clear = |x, y| pixels.get_pixel_checked(x, y).is_none_or(|pixel| pixel.0[3] == 0);
        (from.y as u32..to.y as u32).all(|y| (from.x as u32..to.x as u32).all(|x| is_clear(x, y)))
    })
}

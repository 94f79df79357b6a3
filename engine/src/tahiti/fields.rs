//! The parts that both forms of the file share.

use std::sync::Arc;

use glam::DVec2;
use serde_json::Value;

use crate::doc::{Channel, Document, Extra, Layer, Picture, Region, Texture};
use crate::io::{Json, number};
use crate::{Error, limits};

/// An object being written, with its fields in the order that they are set.
#[derive(Default)]
pub struct Fields(pub Extra);

impl Fields {
    pub fn set(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(key.to_owned(), value.into());
        self
    }

    pub fn maybe(self, key: &str, value: Option<impl Into<Value>>) -> Self {
        match value {
            Some(value) => self.set(key, value),
            None => self,
        }
    }

    pub fn number(self, key: &str, value: f64) -> Self {
        self.set(key, number(value))
    }

    pub fn number_unless(self, key: &str, value: f64, default: f64) -> Self {
        self.maybe(key, (value != default).then(|| number(value)))
    }

    pub fn flag_unless(self, key: &str, value: bool, default: bool) -> Self {
        self.maybe(key, (value != default).then_some(value))
    }

    /// Sets a list or object that has members.
    pub fn filled(self, key: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        let is_empty = value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(Extra::is_empty);
        self.maybe(key, (!is_empty).then_some(value))
    }

    /// Adds unknown keys, which never displace known ones.
    pub fn with_unknown(mut self, extra: &Extra) -> Self {
        for (key, value) in extra {
            match (self.0.get_mut(key), value) {
                (None, _) => drop(self.0.insert(key.clone(), value.clone())),
                (Some(Value::Object(known)), Value::Object(inner)) => {
                    *known = Self(std::mem::take(known)).with_unknown(inner).0;
                }
                _ => {}
            }
        }
        self
    }

    pub fn editor_flags(self, layer: &Layer) -> Self {
        self.flag_unless("hidden", layer.hidden, false).flag_unless("locked", layer.locked, false)
    }

    pub fn region(self, region: Region) -> Self {
        self.number("x", region.corner.x)
            .number("y", region.corner.y)
            .number("w", region.size.x)
            .number("h", region.size.y)
    }

    pub fn stage(document: &Document) -> Self {
        Self::default()
            .set("width", document.stage.width)
            .set("height", document.stage.height)
            .number("fps", document.fps())
    }
}

impl From<Fields> for Value {
    fn from(fields: Fields) -> Self {
        Self::Object(fields.0)
    }
}

pub fn numbers(values: impl IntoIterator<Item = f64>) -> Value {
    values.into_iter().map(number).collect()
}

pub fn points(points: &[DVec2]) -> Value {
    numbers(points.iter().flat_map(DVec2::to_array))
}

/// The unknown keys of an object, with those of its field `inner` under that name.
pub fn unknown_with(json: Json, known: &[&str], inner: &str, known_inside: &[&str]) -> Extra {
    let inside = json.get(inner).map(|inner| inner.unknown(known_inside)).unwrap_or_default();
    Fields(json.unknown(known)).filled(inner, inside).0
}

pub fn channel_names(channels: &[Channel], others: &[&'static str]) -> Vec<&'static str> {
    channels.iter().map(|channel| channel.name()).chain(others.iter().copied()).collect()
}

pub fn read_editor_flags(json: Json, layer: &mut Layer) -> Result<(), Error> {
    layer.hidden = json.flag_or("hidden", false)?;
    layer.locked = json.flag_or("locked", false)?;
    Ok(())
}

/// Refuses a list or object field of more than `limit` members, before any work is done on them.
pub fn check_length(owner: Json, key: &str, limit: usize) -> Result<(), Error> {
    let Some(field) = owner.get(key) else { return Ok(()) };
    let count = field.value().as_array().map(Vec::len).or(field.value().as_object().map(Extra::len));
    limits::check_count(key, count.unwrap_or(0), limit).map_err(|cause| field.error(cause))
}

/// Reads the stage's size and frame rate.
pub fn read_stage(file: Json, document: &mut Document, warnings: &mut Vec<String>) -> Result<(), Error> {
    let Some(stage) = file.optional("stage", Json::object)? else {
        warnings.push("the file has no \"stage\"; 550 × 400 at 24 frames a second is used".to_owned());
        return Ok(());
    };
    let mut positive_or = |key, default: f64| match stage.optional(key, Json::positive)? {
        Some(value) => Ok::<_, Error>(value),
        None => {
            warnings.push(stage.describe(format!("\"{key}\" is missing; {default} is used")));
            Ok(default)
        }
    };
    let width = positive_or("width", document.stage.width.into())?;
    let height = positive_or("height", document.stage.height.into())?;
    document.root_mut().fps = positive_or("fps", document.fps())?;
    for (key, size) in [("width", width), ("height", height)].into_iter().filter(|(_, size)| size.fract() != 0.0) {
        warnings.push(stage.describe(format!("\"{key}\" is {size}, not whole pixels; {} is used", size.ceil())));
    }
    let (width, height) = (width.ceil(), height.ceil());
    limits::check_area("the stage", width, height)?;
    (document.stage.width, document.stage.height) = (width as u32, height as u32);
    Ok(())
}

/// Reads a texture's rectangle. With none, it is the whole picture.
pub fn read_texture(
    name: &str,
    json: Json,
    picture: Arc<Picture>,
    rotated: bool,
    warnings: &mut Vec<String>,
) -> Result<Texture, Error> {
    let whole = Texture::whole(name, picture.clone());
    let available = whole.region().size;
    let corner = DVec2::new(json.object()?.number_or("x", 0.0)?, json.number_or("y", 0.0)?);
    let states_size = json.get("w").is_some() || json.get("h").is_some();
    if !states_size && corner == DVec2::ZERO && !rotated {
        return Ok(whole);
    }
    let size = DVec2::new(json.require("w")?.number()?, json.require("h")?.number()?);
    if size.min_element() < 0.0 {
        return Err(json.error("its width or height is negative"));
    }
    limits::check_area("it", size.x, size.y).map_err(|cause| json.error(cause))?;
    if picture.pixels().is_some() && (corner.min_element() < 0.0 || (corner + size).cmpgt(available + 0.5).any()) {
        let (file, width, height) = (picture.file(), available.x, available.y);
        json.warn(warnings, format!("it reaches outside \"{file}\" ({width} × {height}); that part is clear"));
    }
    Ok(Texture::new(name, picture, Region { corner, size, rotated }))
}

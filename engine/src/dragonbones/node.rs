//! A place in a DragonBones file. Its editors and converters write more loosely than [`Json`] reads.

use serde_json::Value;

use crate::Error;
use crate::io::Json;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy)]
pub struct Node<'a>(Json<'a>);

impl<'a> Node<'a> {
    pub fn root(root: &'a Value) -> Self {
        Self(Json::new(root))
    }

    pub fn fault(self, cause: impl std::fmt::Display) -> Error {
        self.0.error(cause)
    }

    /// `null` is the same as absent.
    pub fn field(self, name: &str) -> Option<Self> {
        self.0.get(name).map(Self)
    }

    pub fn has(self, name: &str) -> bool {
        self.field(name).is_some()
    }

    /// Whether the field is written at all, be it as `null`.
    pub fn mentions(self, name: &str) -> bool {
        self.0.value().get(name).is_some()
    }

    pub fn keys(self) -> impl Iterator<Item = &'a str> {
        self.0.value().as_object().into_iter().flat_map(|object| object.keys().map(String::as_str))
    }

    pub fn as_items(self) -> Option<impl Iterator<Item = Self>> {
        Some(self.0.value().is_array().then(|| self.0.items())?.ok()?.into_iter().map(Self))
    }

    /// The entries of a list, with `None` for each `null`. Files converted from XML write a list of one bare.
    pub fn items_with_gaps(self, name: &str) -> Result<impl Iterator<Item = Option<Self>> + use<'a>> {
        let items = match self.0.get(name) {
            None => Vec::new(),
            Some(only) if only.value().is_object() => vec![only],
            Some(list) => list.items()?,
        };
        Ok(items.into_iter().map(|item| (!item.value().is_null()).then_some(Self(item))))
    }

    pub fn items(self, name: &str) -> Result<impl Iterator<Item = Self> + use<'a>> {
        Ok(self.items_with_gaps(name)?.flatten())
    }

    /// Converters write the names `true` and `7` without quotes.
    pub fn is_text(self) -> bool {
        !(self.0.value().is_array() || self.0.value().is_object())
    }

    pub fn as_text(self) -> Result<String> {
        self.0.value().as_bool().map_or_else(|| self.0.text(), |flag| Ok(flag.to_string()))
    }

    /// Empty when absent.
    pub fn text(self, name: &str) -> Result<String> {
        self.field(name).map_or(Ok(String::new()), Self::as_text)
    }

    fn spells_nothing(self) -> bool {
        matches!(self.0.value().as_str(), Some("" | "NaN" | "null" | "undefined"))
    }

    fn as_number(self) -> Result<Option<f64>> {
        match self.0.value().as_bool() {
            Some(flag) => Ok(Some(flag.into())),
            None => (!self.spells_nothing()).then(|| self.0.number()).transpose(),
        }
    }

    pub fn optional_number(self, name: &str) -> Result<Option<f64>> {
        self.field(name).map_or(Ok(None), Self::as_number)
    }

    pub fn number(self, name: &str, default: f64) -> Result<f64> {
        Ok(self.optional_number(name)?.unwrap_or(default))
    }

    pub fn numbers(self, name: &str) -> Result<Vec<f64>> {
        self.items_with_gaps(name)?.map(|item| Ok(item.map_or(Ok(None), Self::as_number)?.unwrap_or(0.0))).collect()
    }

    /// Numbers that are the game's own, such as ids and times, and so may be of any size.
    pub fn data_numbers(self, name: &str) -> Result<Vec<f64>> {
        let number = |item: Self| {
            Ok(item.0.value().as_f64().map_or_else(|| item.as_number(), |number| Ok(Some(number)))?.unwrap_or(0.0))
        };
        self.items_with_gaps(name)?.map(|item| item.map_or(Ok(0.0), number)).collect()
    }

    pub fn flag(self, name: &str, default: bool) -> Result<bool> {
        self.field(name).map_or(Ok(default), |node| if node.spells_nothing() { Ok(false) } else { node.0.flag() })
    }
}

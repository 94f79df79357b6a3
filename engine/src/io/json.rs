//! Reads parsed JSON forgivingly, with errors that say where.

use glam::DVec2;
use serde_json::Value;

use crate::doc::Extra;
use crate::{Error, limits};

/// A value inside a parsed file. `null` counts as absent, and numbers and flags may be in quotes.
#[derive(Clone, Copy, Debug)]
pub struct Json<'a> {
    root: &'a Value,
    value: &'a Value,
}

impl<'a> Json<'a> {
    /// The whole file.
    pub fn new(root: &'a Value) -> Self {
        Self { root, value: root }
    }

    /// The value as parsed.
    pub fn value(self) -> &'a Value {
        self.value
    }

    /// A field, unless it is absent or `null`.
    pub fn get(self, key: &str) -> Option<Self> {
        const FEW_FIELDS: usize = 8;
        let fields = self.value.as_object()?;
        // Most objects are frames, among whose few fields looking is quicker than hashing.
        let found = match fields.len() {
            ..=FEW_FIELDS => fields.iter().find(|(name, _)| *name == key).map(|(_, value)| value),
            _ => fields.get(key),
        };
        found.filter(|value| !value.is_null()).map(|value| Self { value, ..self })
    }

    /// A field that must be there.
    pub fn require(self, key: &str) -> Result<Self, Error> {
        self.get(key).ok_or_else(|| self.error(format!("\"{key}\" is missing")))
    }

    /// A field read with `read`, unless it is absent.
    pub fn optional<T>(self, key: &str, read: impl FnOnce(Self) -> Result<T, Error>) -> Result<Option<T>, Error> {
        self.get(key).map(read).transpose()
    }

    /// An error at this place.
    pub fn error(self, cause: impl std::fmt::Display) -> Error {
        self.describe(cause).into()
    }

    /// A remark after this value's path, such as `layers[2].name: …`.
    pub fn describe(self, remark: impl std::fmt::Display) -> String {
        // The path is searched for here, so that reading a good file never builds one.
        match path_to(self.root, self.value).as_deref() {
            None | Some("") => remark.to_string(),
            Some(path) => format!("{}: {remark}", path.trim_start_matches('.')),
        }
    }

    /// Adds a remark on this value to the warnings. Finding a path takes a search of the file, so of very many
    /// only the first get one.
    pub fn warn(self, warnings: &mut Vec<String>, remark: impl std::fmt::Display) {
        const MOST_WITH_A_PATH: usize = 100;
        warnings.push(if warnings.len() < MOST_WITH_A_PATH { self.describe(remark) } else { remark.to_string() });
    }

    /// An error that says what should have been here.
    pub fn expected(self, what: &str) -> Error {
        let found = match self.value {
            Value::Array(_) => "a list".to_owned(),
            Value::Object(_) => "an object".to_owned(),
            other => other.to_string().chars().take(40).collect(),
        };
        self.error(format!("expected {what}, found {found}"))
    }

    /// A number within [`limits::NUMBER`].
    pub fn number(self) -> Result<f64, Error> {
        let number = self.value.as_f64().or_else(|| self.value.as_str()?.trim().parse().ok());
        match number {
            Some(number) if number.abs() <= limits::NUMBER => Ok(number),
            Some(_) => Err(self.expected(&format!("a number within ±{}", limits::NUMBER))),
            None => Err(self.expected("a number")),
        }
    }

    /// A number above 0.
    pub fn positive(self) -> Result<f64, Error> {
        Some(self.number()?).filter(|number| *number >= 1e-6).ok_or_else(|| self.expected("a number above 0"))
    }

    /// A whole number from 0 to `most`.
    pub fn whole(self, most: u32) -> Result<u32, Error> {
        let fits = |number: &f64| number.fract() == 0.0 && (0.0..=f64::from(most)).contains(number);
        let number = self.number().ok().filter(fits);
        number.map(|number| number as u32).ok_or_else(|| self.expected(&format!("a whole number from 0 to {most}")))
    }

    /// True or false, which may be written as 1 or 0.
    pub fn flag(self) -> Result<bool, Error> {
        match self.value {
            Value::Bool(flag) => Ok(*flag),
            Value::String(text) if text.eq_ignore_ascii_case("true") => Ok(true),
            Value::String(text) if text.eq_ignore_ascii_case("false") => Ok(false),
            _ => self.number().map(|number| number != 0.0).map_err(|_| self.expected("true or false")),
        }
    }

    /// Text. A number stands for its digits, and `3.0` for those of 3.
    pub fn text(self) -> Result<String, Error> {
        match self.value {
            Value::String(text) => Ok(text.clone()),
            Value::Number(number) => {
                let digits = number.to_string();
                Ok(digits.strip_suffix(".0").unwrap_or(&digits).to_owned())
            }
            _ => Err(self.expected("text")),
        }
    }

    /// A list's items.
    pub fn items(self) -> Result<Vec<Self>, Error> {
        let items = self.value.as_array().ok_or_else(|| self.expected("a list"))?;
        Ok(items.iter().map(|value| Self { value, ..self }).collect())
    }

    /// This value, which must be an object.
    pub fn object(self) -> Result<Self, Error> {
        if self.value.is_object() { Ok(self) } else { Err(self.expected("an object")) }
    }

    /// A list of numbers.
    pub fn numbers(self) -> Result<Vec<f64>, Error> {
        self.items()?.into_iter().map(Self::number).collect()
    }

    /// A list of exactly `N` numbers.
    pub fn array<const N: usize>(self) -> Result<[f64; N], Error> {
        self.numbers()?.try_into().map_err(|_| self.error(format!("expected {N} numbers")))
    }

    /// A flat list of x, y pairs.
    pub fn points(self) -> Result<Vec<DVec2>, Error> {
        match self.numbers()?.as_chunks::<2>() {
            (pairs, []) => Ok(pairs.iter().copied().map(DVec2::from).collect()),
            _ => Err(self.error("expected x, y pairs, and found an odd count of numbers")),
        }
    }

    /// A number field, or `default`.
    pub fn number_or(self, key: &str, default: f64) -> Result<f64, Error> {
        self.get(key).map_or(Ok(default), Self::number)
    }

    /// A flag field, or `default`.
    pub fn flag_or(self, key: &str, default: bool) -> Result<bool, Error> {
        self.get(key).map_or(Ok(default), Self::flag)
    }

    /// A text field, or `default`.
    pub fn text_or(self, key: &str, default: &str) -> Result<String, Error> {
        self.get(key).map_or_else(|| Ok(default.to_owned()), Self::text)
    }

    /// The objects in a list field; none if it is absent.
    pub fn list(self, key: &str) -> Result<Vec<Self>, Error> {
        self.get(key).map_or(Ok(Vec::new()), Self::items)?.into_iter().map(Self::object).collect()
    }

    /// The names and values in an object field, in the file's order; none if it is absent or an empty list.
    pub fn entries(self, key: &str) -> Result<Vec<(&'a str, Self)>, Error> {
        let Some(field) = self.get(key).filter(|field| field.value.as_array().is_none_or(|list| !list.is_empty()))
        else {
            return Ok(Vec::new());
        };
        let fields = field.value.as_object().ok_or_else(|| field.expected("an object"))?;
        let present = fields.iter().filter(|(_, value)| !value.is_null());
        Ok(present.map(|(name, value)| (name.as_str(), Self { value, ..self })).collect())
    }

    /// The fields whose names are not among `known`.
    pub fn unknown(self, known: &[&str]) -> Extra {
        let fields = self.value.as_object().into_iter().flatten();
        fields
            .filter(|(key, _)| !known.contains(&key.as_str()))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect()
    }
}

fn path_to(from: &Value, wanted: &Value) -> Option<String> {
    match from {
        _ if std::ptr::eq(from, wanted) => Some(String::new()),
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(i, item)| Some(format!("[{i}]{}", path_to(item, wanted)?)))
        }
        Value::Object(fields) => {
            fields.iter().find_map(|(key, field)| Some(format!(".{key}{}", path_to(field, wanted)?)))
        }
        _ => None,
    }
}

//! The expression that `movie.js` exports.

use serde_json::Value;

use crate::ExportError;
use crate::bake::Movie;
use crate::package::gzipped_len;
use crate::script::geometry_unpacker;
use crate::text::script_literal;

/// Its value is the same whether or not its geometry travels packed, so any runtime plays either.
pub(super) fn movie_expression(movie: &Movie) -> Result<String, ExportError> {
    let mut value = serde_json::to_value(movie).map_err(|error| ExportError::Encode(error.to_string()))?;
    compact(&mut value);
    let (unpacker, plain) = (geometry_unpacker()?, Movie::GEOMETRY.map(|name| value[name].to_string()).concat());
    let pays = |text: &String| gzipped_len((unpacker.to_owned() + text).as_bytes()) < gzipped_len(plain.as_bytes());
    let (Some(text), Some(fields)) = (movie.packed_geometry().filter(pays), value.as_object_mut()) else {
        return parsed(&value);
    };
    fields.retain(|name, _| !Movie::GEOMETRY.contains(&name.as_str()));
    Ok(format!("({unpacker})({},\"{text}\")", parsed(&value)?))
}

/// As JSON: in a literal, event data named `__proto__` would be lost.
fn parsed(value: &Value) -> Result<String, ExportError> {
    Ok(format!("JSON.parse('{}')", script_literal(value)?.replace('\\', "\\\\").replace('\'', "\\'")))
}

/// Writes `1` for `1.0`.
fn compact(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(compact),
        Value::Object(fields) => fields.values_mut().for_each(compact),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|float| *float == f64::from(*float as i32)) {
                *number = (whole as i32).into();
            }
        }
        _ => {}
    }
}

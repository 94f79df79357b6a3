//! Lays JSON out with one frame, texture or display to a line, so that a small edit is a small diff.

use serde_json::Value;

/// The fields whose members each get a line.
const LISTINGS: [&str; 11] = [
    "texture",
    "actions",
    "layers",
    "frames",
    "displays",
    "events",
    "order",
    "constraints",
    "skins",
    "swaps",
    "symbols",
];

/// A number that prints without a fraction when it has none. What is not finite becomes 0.
pub fn number(value: f64) -> Value {
    if !value.is_finite() || (value.fract() == 0.0 && value.abs() < 1e15) {
        Value::from(if value.is_finite() { value as i64 } else { 0 })
    } else {
        Value::from(value)
    }
}

/// Makes a listing just when it is to be written, given what stands in its place. `None` for any other value.
pub type Expand<'a> = &'a dyn Fn(&Value) -> Option<Value>;

/// The text of a project file.
pub fn to_text(project: &Value, expand: Expand) -> String {
    let mut text = String::new();
    write(&mut text, project, true, 0, expand);
    text + "\n"
}

fn members(value: &Value) -> impl Iterator<Item = (Option<&str>, &Value)> {
    let items = value.as_array().into_iter().flatten().map(|item| (None, item));
    items.chain(value.as_object().into_iter().flatten().map(|(key, field)| (Some(key.as_str()), field)))
}

fn takes_lines(key: Option<&str>, value: &Value) -> bool {
    let is_listing =
        key.is_some_and(|key| LISTINGS.contains(&key)) && members(value).any(|(_, member)| member.is_object());
    is_listing || members(value).any(|(key, member)| takes_lines(key, member))
}

fn write(text: &mut String, value: &Value, on_lines: bool, depth: usize, expand: Expand) {
    if !on_lines {
        return text.push_str(&serde_json::to_string(value).unwrap_or_default());
    }
    let expanded = expand(value);
    let value = expanded.as_ref().unwrap_or(value);
    let (open, close) = if value.is_array() { ('[', ']') } else { ('{', '}') };
    text.push(open);
    for (index, (key, member)) in members(value).enumerate() {
        text.push_str(if index == 0 { "\n" } else { ",\n" });
        (0..=depth).for_each(|_| text.push_str("  "));
        if let Some(key) = key {
            text.push_str(&format!("{}: ", Value::from(key)));
        }
        write(text, member, takes_lines(key, member), depth + 1, expand);
    }
    text.push('\n');
    text.push_str(&"  ".repeat(depth));
    text.push(close);
}

//! File names that every system takes. Windows is the strictest.

/// Whether Windows takes the name for a device, as it does whatever the extension.
pub fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_port = port.is_some_and(|number| number.chars().count() == 1 && number.starts_with(char::is_numeric));
    is_port || ["CON", "PRN", "AUX", "NUL"].contains(&&*stem)
}

/// The name itself if every system takes it, and otherwise one like it that they do.
pub fn portable_name(name: &str) -> String {
    let name = name.replace(|letter: char| letter.is_control() || r#"<>:"/\|?*"#.contains(letter), "_");
    match name.trim_end_matches(['.', ' ']) {
        "" => "unnamed".to_owned(),
        name if is_device_name(name) => format!("_{name}"),
        name => name.to_owned(),
    }
}

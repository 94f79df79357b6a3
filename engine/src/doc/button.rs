//! What makes a hit area a button.

use super::Extra;

/// A hit area's label, link and states.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Button {
    /// What a screen reader calls it.
    pub label: String,
    /// Where a click goes.
    pub link: Option<Link>,
    /// The action of the same symbol that plays under the pointer, or with the keyboard's focus.
    pub hover: Option<String>,
    /// The action of the same symbol that plays while it is held down.
    pub pressed: Option<String>,
    /// Unknown keys.
    pub extra: Extra,
}

/// An http, https or relative address: one that cannot run a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link(String);

impl Link {
    /// Checks an address, without the spaces around it, or says why it is refused.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text.is_empty() {
            return Err("the link is empty".to_owned());
        }
        // Browsers drop these before they look for a scheme.
        if text.contains(char::is_control) {
            return Err("a link cannot hold a tab, a line break or another control character".to_owned());
        }
        // Browsers read it as a slash, so `/\host` would pass for a path.
        if text.contains('\\') {
            return Err("a link cannot hold a backslash; write / or %5C".to_owned());
        }
        // In a page that was opened from a disk, this names a file on another computer.
        if text.starts_with("//") {
            return Err("a link to another site must start with https:// or http://".to_owned());
        }
        let has_host =
            |rest: &str| rest.strip_prefix("//").is_some_and(|host| host.starts_with(|it| !"/?# ".contains(it)));
        let before_path = text.split(['/', '?', '#']).next().unwrap_or_default();
        match before_path.split_once(':').map(|(scheme, _)| scheme) {
            Some(scheme) if !["http", "https"].contains(&scheme.to_ascii_lowercase().as_str()) => {
                Err(format!("a link cannot start with \"{scheme}:\"; only http, https and relative links are accepted"))
            }
            Some(scheme) if !text.split_once(':').is_some_and(|(_, rest)| has_host(rest)) => {
                Err(format!("\"{scheme}:\" must be followed by // and the name of a site"))
            }
            _ => Ok(Self(text.to_owned())),
        }
    }

    /// As it was written.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

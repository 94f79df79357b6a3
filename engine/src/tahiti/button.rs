//! Reads and writes buttons.

use super::fields::Fields;
use crate::Error;
use crate::doc::{Button, Link};
use crate::io::Json;

pub fn read(json: Json) -> Result<Button, Error> {
    let link = |json: Json| Link::parse(&json.text()?).map_err(|cause| json.error(cause));
    Ok(Button {
        label: json.object()?.text_or("label", "")?,
        link: json.optional("link", link)?,
        hover: json.optional("hover", Json::text)?,
        pressed: json.optional("pressed", Json::text)?,
        extra: json.unknown(&["label", "link", "hover", "pressed"]),
    })
}

pub fn write(button: &Button) -> Fields {
    Fields::default()
        .set("label", &*button.label)
        .maybe("link", button.link.as_ref().map(Link::as_str))
        .maybe("hover", button.hover.as_deref())
        .maybe("pressed", button.pressed.as_deref())
        .with_unknown(&button.extra)
}

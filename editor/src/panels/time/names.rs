//! What rows are called, and their icons.

use moorea_engine::unstable::{Channel, Document, Subject, Symbol};

use crate::panels::layer_icon;
use crate::theme::{Icon, icon};

pub fn subject(symbol: &Symbol, subject: Subject) -> &str {
    let name = match subject {
        Subject::Action => None,
        Subject::Layer(id) => symbol.layer(id).map(|layer| &layer.name),
        Subject::Constraint(id) => symbol.constraints.iter().find(|each| each.id == id).map(|it| &it.name),
    };
    name.map_or("Action", String::as_str)
}

pub fn subject_icon(document: &Document, subject: Subject) -> Icon {
    let symbol = document.root();
    let found = match subject {
        Subject::Action => None,
        Subject::Layer(id) => symbol.layer(id).map(|layer| layer_icon(document, layer)),
        Subject::Constraint(id) => {
            let constraint = symbol.constraints.iter().find(|each| each.id == id);
            constraint.map(|it| if it.spring().is_some() { icon::WAVE_SINE } else { icon::CROSSHAIR })
        }
    };
    found.unwrap_or(icon::FILM_STRIP)
}

/// What a channel's number is multiplied by to read as it does in the inspector, and the unit that it then has.
pub fn unit(channel: Channel) -> (f64, &'static str) {
    match channel {
        Channel::ScaleX | Channel::ScaleY | Channel::Weight => (100.0, "%"),
        Channel::Alpha => (1.0, "%"),
        Channel::Rotation | Channel::Skew => (1.0, "°"),
        _ => (1.0, ""),
    }
}

pub fn channel(symbol: &Symbol, subject: Subject, channel: Channel) -> String {
    let name = match channel {
        Channel::X => "X",
        Channel::Y => "Y",
        Channel::Rotation => "Rotation",
        Channel::Skew => "Skew",
        Channel::ScaleX => "Scale X",
        Channel::ScaleY => "Scale Y",
        Channel::OriginX => "Pivot X",
        Channel::OriginY => "Pivot Y",
        Channel::Alpha => "Opacity",
        Channel::Tint => "Tint",
        Channel::Image => "Image",
        Channel::Play => "Play",
        Channel::Weight if symbol.constraints.iter().any(|it| subject == it.id.into() && it.spring().is_some()) => {
            "Mix"
        }
        Channel::Weight => "Weight",
        Channel::Bend => "Bend",
        Channel::Events => "Events",
        Channel::Order => "Draw order",
        Channel::Unknown => "Other data",
        Channel::Deform(mesh) => {
            let layer = if let Subject::Layer(id) = subject { symbol.layer(id) } else { None };
            return format!("Deform {}", layer.and_then(|layer| layer.display(mesh)).map_or("", |mesh| &mesh.name));
        }
    };
    name.to_owned()
}

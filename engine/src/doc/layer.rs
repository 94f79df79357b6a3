//! The one kind of node: bone, group, image, mesh and symbol instance are all layers.

use glam::DVec2;

use super::{Body, Button, Channel, Display, DisplayId, Extra, LayerId, Shown, Transform, Value};

/// A transform with an optional parent, which may show one thing at a time.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// Its id.
    pub id: LayerId,
    /// Names may repeat.
    pub name: String,
    /// A layer of the same symbol.
    pub parent: Option<LayerId>,
    /// Present on a bone: its length along its x axis.
    pub length: Option<f64>,
    /// The red, green and blue in which the editor draws it as a bone.
    pub bone_colour: Option<[u8; 3]>,
    /// Its values where no key says otherwise.
    pub setup: Properties,
    /// What it takes from its parent's transform.
    pub inherit: Inherit,
    /// Applies to what it shows, the whole of a symbol included, and not to its children.
    pub blend: Blend,
    /// The layer of the same symbol whose alpha cuts what this one shows. Like `blend`, it spares the children.
    pub mask: Option<LayerId>,
    /// Whether it is still drawn while it masks others.
    pub visible_mask: bool,
    /// Whether a page or a game may change the text that it shows.
    pub live: bool,
    /// Whether it, its children and what they place ignore the browser runtime's camera.
    pub fixed: bool,
    /// Present when the hit area that it shows is a button.
    pub button: Option<Button>,
    /// Present when it takes part in the editor's rigid-body simulation. Posing ignores it.
    pub body: Option<Body>,
    /// What it may show besides a bare texture.
    pub displays: Vec<Display>,
    /// Neither it nor its children are drawn or exported.
    pub hidden: bool,
    /// The editor does not pick or move it.
    pub locked: bool,
    /// Unknown keys; those inside `setup` are under that name.
    pub extra: Extra,
}

impl Layer {
    /// An empty layer at its parent's origin.
    pub fn new(id: LayerId, name: impl Into<String>) -> Self {
        Self {
            id,
            name: name.into(),
            parent: None,
            length: None,
            bone_colour: None,
            setup: Properties::default(),
            inherit: Inherit::default(),
            blend: Blend::Normal,
            mask: None,
            visible_mask: false,
            live: false,
            fixed: false,
            button: None,
            body: None,
            displays: Vec::new(),
            hidden: false,
            locked: false,
            extra: Extra::new(),
        }
    }

    /// One of its displays.
    pub fn display(&self, id: DisplayId) -> Option<&Display> {
        self.displays.iter().find(|display| display.id == id)
    }
}

/// The values of a layer that keys change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Properties {
    /// Local to the parent.
    pub transform: Transform,
    /// The point of what it shows that lands on its position. It does not move children.
    pub origin: DVec2,
    /// From 0 to 100, as in the file.
    pub alpha: f64,
    /// Red, green and blue multipliers from 0 to 1.
    pub tint: [f64; 3],
    /// What it shows, before skins.
    pub image: Option<Shown>,
}

impl Default for Properties {
    fn default() -> Self {
        Self { transform: Transform::IDENTITY, origin: DVec2::ZERO, alpha: 100.0, tint: [1.0; 3], image: None }
    }
}

impl Properties {
    /// The field behind one of [`Channel::NUMBERS`].
    #[inline]
    pub fn number_mut(&mut self, channel: Channel) -> Option<&mut f64> {
        Some(match channel {
            Channel::X => &mut self.transform.position.x,
            Channel::Y => &mut self.transform.position.y,
            Channel::Rotation => &mut self.transform.rotation,
            Channel::Skew => &mut self.transform.skew,
            Channel::ScaleX => &mut self.transform.scale.x,
            Channel::ScaleY => &mut self.transform.scale.y,
            Channel::OriginX => &mut self.origin.x,
            Channel::OriginY => &mut self.origin.y,
            Channel::Alpha => &mut self.alpha,
            _ => return None,
        })
    }

    /// The value of one of [`Channel::NUMBERS`].
    pub fn number(&self, channel: Channel) -> Option<f64> {
        { *self }.number_mut(channel).copied()
    }

    /// The value of a channel, if it is one of these properties.
    pub fn get(&self, channel: Channel) -> Option<Value> {
        match channel {
            Channel::Tint => Some(Value::Tint(self.tint)),
            Channel::Image => Some(Value::Image(self.image)),
            _ => self.number(channel).map(Value::Number),
        }
    }

    /// Sets a channel, if it is one of these properties and the value is of its kind.
    pub fn set(&mut self, channel: Channel, value: &Value) {
        match (channel, value) {
            (Channel::Tint, Value::Tint(tint)) => self.tint = *tint,
            (Channel::Image, Value::Image(image)) => self.image = *image,
            (_, Value::Number(number)) => {
                if let Some(field) = self.number_mut(channel) {
                    *field = *number;
                }
            }
            _ => {}
        }
    }
}

/// Which parts of its parent's transform a layer follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inherit {
    /// Without it, the position is in the symbol's own space.
    pub position: bool,
    /// Without it, the parent's rotation is taken away from the layer's own.
    pub rotation: bool,
    /// Without it, the parent's scale and skew move the layer and do not stretch it.
    pub scale: bool,
    /// Whether a mirrored parent still mirrors a layer that does not inherit scale.
    pub reflection: bool,
}

impl Default for Inherit {
    fn default() -> Self {
        Self { position: true, rotation: true, scale: true, reflection: true }
    }
}

/// How a drawn part is combined with what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Covers it.
    #[default]
    Normal,
    /// Adds light to it.
    Add,
    /// Darkens it.
    Multiply,
    /// Lightens it.
    Screen,
}

impl Blend {
    /// Every mode.
    pub const ALL: &[Self] = &[Self::Normal, Self::Add, Self::Multiply, Self::Screen];

    /// Its name in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Add => "add",
            Self::Multiply => "multiply",
            Self::Screen => "screen",
        }
    }
}

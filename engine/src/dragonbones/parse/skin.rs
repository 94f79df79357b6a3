//! Skins: what each slot can show.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use glam::DVec2;

use super::{Reader, values};
use crate::doc::HitShape;
use crate::dragonbones::node::{Node, Result};
use crate::dragonbones::rig::{Display, Geometry, Kind, Pivot, Skin};

const DISPLAY_TYPES: [&str; 5] = ["image", "armature", "mesh", "boundingbox", "path"];

/// The name in `field`, where none means the default skin.
pub fn skin_name(node: Node, field: &str) -> Result<String> {
    Ok(Some(node.text(field)?).filter(|name| !name.is_empty()).unwrap_or_else(|| "default".to_owned()))
}

/// A display that takes another mesh's shape, to be filled in once all skins are read.
struct Link<'a> {
    node: Node<'a>,
    skin: usize,
    slot: usize,
    display: usize,
}

impl Reader<'_> {
    pub(super) fn skins(&mut self, armature: Node, is_legacy: bool) -> Result<()> {
        let mut links = Vec::new();
        for node in armature.items("skin")? {
            self.reserve(node, self.armature.slots.len() + self.armature.skins.len())?;
            let skin = self.skin(node, is_legacy, &mut links)?;
            self.armature.skins.push(skin);
        }
        self.link_meshes(&links)?;
        self.reserve(armature, self.armature.expanded_numbers())?;
        self.pass_on_slot_actions();
        if let Some(place) = self.armature.skins.iter().position(|skin| skin.name == "default") {
            let default = self.armature.skins.remove(place);
            self.armature.skins.insert(0, default);
        }
        Ok(())
    }

    fn skin<'a>(&mut self, node: Node<'a>, is_legacy: bool, links: &mut Vec<Link<'a>>) -> Result<Skin> {
        let mut skin = Skin { name: skin_name(node, "name")?, displays: BTreeMap::new() };
        for entry in node.items("slot")? {
            let name = entry.text("name")?;
            let Some(&slot) = self.names.slots.get(&name) else {
                self.warn(format!("skin \"{}\" has images for \"{name}\", which is not a slot", skin.name));
                continue;
            };
            for node in entry.items_with_gaps("display")? {
                let list = skin.displays.entry(slot).or_default();
                if let Some(node) = node.filter(|node| node.has("share")) {
                    links.push(Link { node, skin: self.armature.skins.len(), slot, display: list.len() });
                }
                list.push(node.map_or(Ok(Display::EMPTY), |node| self.display(node, &name, is_legacy))?);
            }
        }
        Ok(skin)
    }

    fn display(&mut self, node: Node, slot: &str, is_legacy: bool) -> Result<Display> {
        let (name, path) = (node.text("name")?, node.text("path")?);
        let kind = match values::variant(node, "type", &DISPLAY_TYPES)?.as_str() {
            "image" => Ok(Kind::Image(pivot(node, is_legacy)?)),
            "armature" => Ok(Kind::Armature { plays: self.plays(node, "actions")? }),
            "mesh" if node.has("share") => Ok(Kind::Empty),
            "mesh" => match self.geometry(node)? {
                Ok(geometry) => Ok(mesh(node, Rc::new(geometry))?),
                Err(cause) => Err(cause),
            },
            "boundingbox" => Ok(Kind::HitArea(hit_shape(node)?)),
            other => Err(format!("the type \"{other}\" is not supported")),
        };
        let kind = kind.unwrap_or_else(|cause| {
            self.warn(format!("\"{name}\" in slot \"{slot}\" is left out: {cause}"));
            Kind::Empty
        });
        let path = if path.is_empty() { name.clone() } else { path };
        Ok(Display { name, path, transform: values::transform(node)?, kind })
    }

    /// Up to 5.0 it is the slot that says what the armature that it shows at first should play.
    fn pass_on_slot_actions(&mut self) {
        for (index, slot) in self.armature.slots.iter_mut().enumerate().filter(|(_, slot)| !slot.plays.is_empty()) {
            let lists = self.armature.skins.iter_mut().filter_map(|skin| skin.displays.get_mut(&index));
            for display in lists.filter_map(|list| list.get_mut(usize::try_from(slot.display).ok()?)) {
                if let Kind::Armature { plays } = &mut display.kind
                    && plays.is_empty()
                {
                    plays.append(&mut slot.plays);
                }
            }
        }
    }

    fn link_meshes(&mut self, links: &[Link]) -> Result<()> {
        // A link means the mesh of that name in its own slot, or else in any.
        let mut sources = HashMap::new();
        for skin in &self.armature.skins {
            for (&slot, display) in skin.displays.iter().flat_map(|(slot, list)| list.iter().map(move |it| (slot, it)))
            {
                if let Kind::Mesh { geometry, .. } = &display.kind {
                    for slot in [Some(slot), None] {
                        sources.entry((skin.name.clone(), slot, display.name.clone())).or_insert(geometry.clone());
                    }
                }
            }
        }
        for link in links {
            let (skin, share) = (skin_name(link.node, "skin")?, link.node.text("share")?);
            let source = |slot| sources.get(&(skin.clone(), slot, share.clone()));
            let Some(geometry) = source(Some(link.slot)).or_else(|| source(None)) else {
                let (name, slot) = (link.node.text("name")?, self.slot_name(link.slot));
                self.warn(format!("\"{name}\" in slot \"{slot}\" is left out: there is no mesh \"{share}\" to share"));
                continue;
            };
            let list = self.armature.skins.get_mut(link.skin).and_then(|skin| skin.displays.get_mut(&link.slot));
            if let Some(display) = list.and_then(|list| list.get_mut(link.display)) {
                display.kind = mesh(link.node, geometry.clone())?;
            }
        }
        Ok(())
    }

    /// The shapes of the meshes that a slot can show, each with its skin's name and its own.
    pub(super) fn meshes_of(&self, slot: usize) -> impl Iterator<Item = (&str, &str, &Rc<Geometry>)> {
        self.armature.skins.iter().flat_map(move |skin| {
            skin.displays.get(&slot).into_iter().flatten().filter_map(|display| match &display.kind {
                Kind::Mesh { geometry, .. } => Some((skin.name.as_str(), display.name.as_str(), geometry)),
                _ => None,
            })
        })
    }
}

fn mesh(node: Node, geometry: Rc<Geometry>) -> Result<Kind> {
    Ok(Kind::Mesh { geometry, deforms: node.flag("inheritDeform", node.flag("inheritFFD", true)?)? })
}

fn pivot(image: Node, is_legacy: bool) -> Result<Pivot> {
    Ok(match (image.field("pivot"), image.field("transform")) {
        (Some(pivot), _) => Pivot::Fraction(values::pair(pivot, ["x", "y"], 0.0)?),
        (None, Some(transform)) if is_legacy => Pivot::Pixels(values::pair(transform, ["pX", "pY"], 0.0)?),
        _ => Pivot::Fraction(DVec2::splat(0.5)),
    })
}

fn hit_shape(node: Node) -> Result<HitShape> {
    let size = values::pair(node, ["width", "height"], 0.0)?;
    Ok(match values::variant(node, "subType", &["rectangle", "ellipse", "polygon"])?.as_str() {
        "polygon" => HitShape::Polygon(values::points(node, "vertices")?),
        "ellipse" => HitShape::Ellipse(size),
        _ => HitShape::Rectangle(size),
    })
}

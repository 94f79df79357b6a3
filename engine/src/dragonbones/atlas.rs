//! One page of a texture atlas.

use std::sync::Arc;

use glam::DVec2;

use super::node::{Node, Result};
use crate::doc::{Picture, Region, Texture, Trim};
use crate::limits;

#[derive(Clone)]
pub struct Atlas {
    /// The name of the skeleton that it was exported with.
    pub name: String,
    /// Relative to the atlas's file.
    pub image_path: String,
    scale: f64,
    pub regions: Vec<NamedRegion>,
}

#[derive(Clone)]
pub struct NamedRegion {
    pub name: String,
    region: Region,
    trim: Option<Trim>,
}

impl Atlas {
    pub fn read(node: Node) -> Result<Self> {
        let scale = node.number("scale", 1.0)?;
        if !(0.001..=1000.0).contains(&scale) {
            return Err(node.fault(format!("the scale is {scale}; it must be from 0.001 to 1000")));
        }
        let regions = node.items("SubTexture")?.map(region).collect::<Result<_>>()?;
        Ok(Self { name: node.text("name")?, image_path: node.text("imagePath")?, scale, regions })
    }

    /// A texture for each region, and a warning for each that its picture does not hold.
    pub fn textures(&self, picture: &Arc<Picture>, warnings: &mut Vec<String>) -> Vec<Texture> {
        let bounds = picture.pixels().map(|pixels| DVec2::new(pixels.width().into(), pixels.height().into()));
        let texture = |NamedRegion { name, region, trim }: &NamedRegion| {
            let sticks_out =
                |bounds| region.corner.min_element() < 0.0 || (region.corner + region.size).cmpgt(bounds).any();
            if bounds.is_some_and(sticks_out) {
                warnings.push(format!("region \"{name}\" reaches outside {}; that part is clear", picture.file()));
            }
            let mut texture = Texture::new(name, picture.clone(), *region);
            (texture.trim, texture.scale) = (*trim, self.scale);
            texture
        };
        self.regions.iter().map(texture).collect()
    }
}

fn region(node: Node) -> Result<NamedRegion> {
    let pair = |x, y| -> Result<DVec2> { Ok(DVec2::new(node.number(x, 0.0)?, node.number(y, 0.0)?)) };
    let region =
        Region { corner: pair("x", "y")?, size: pair("width", "height")?, rotated: node.flag("rotated", false)? };
    if region.size.min_element() < 0.0 {
        return Err(node.fault("the region has a negative size"));
    }
    limits::check_area("the region", region.size.x, region.size.y).map_err(|cause| node.fault(cause))?;
    let trim = Trim { offset: DVec2::ZERO - pair("frameX", "frameY")?, size: pair("frameWidth", "frameHeight")? };
    Ok(NamedRegion { name: node.text("name")?, region, trim: Some(trim).filter(|trim| trim.size.min_element() > 0.0) })
}

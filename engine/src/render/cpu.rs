//! The reference renderer: it follows a GPU's rules and needs none.

use glam::DVec2;

use super::fill::{Surface, pixel_bounds};
use super::{DrawList, Image, Renderer, Run, View};
use crate::doc::Blend;
use crate::limits;

/// Draws without a GPU.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct CpuRenderer {}

impl Renderer for CpuRenderer {
    fn render(&mut self, list: &DrawList, view: &View) -> Result<Image, Box<dyn std::error::Error + Send + Sync>> {
        limits::check_area("the picture", view.width.into(), view.height.into())?;
        let pixels = vec![view.backdrop(); view.width as usize * view.height as usize];
        Ok(draw(list, view, pixels).ok_or("no pixels")?)
    }
}

#[cfg(feature = "unstable")]
impl CpuRenderer {
    /// Draws over a picture with straight alpha, in place of the view's background. `None` if their sizes differ.
    pub fn render_over(&self, list: &DrawList, view: &View, behind: &image::RgbaImage) -> Option<Image> {
        let pixels = behind.pixels().map(|pixel| crate::doc::premultiplied(pixel.0)).collect();
        (behind.dimensions() == (view.width, view.height)).then(|| draw(list, view, pixels))?
    }
}

fn draw(list: &DrawList, view: &View, pixels: Vec<[u8; 4]>) -> Option<Image> {
    let size = DVec2::new(view.width.into(), view.height.into());
    let mut picture = Surface { corner: DVec2::ZERO, size, pixels };
    for run in list.runs() {
        if run.masks().len() == 0 {
            run.parts().for_each(|part| picture.draw(part, view, part.blend()));
        } else if let Some(cut) = masked(run, view, size) {
            picture.lay(&cut, run.blend());
        }
    }
    Image::from_premultiplied(view.width, view.height, picture.pixels.into_flattened())
}

/// A run through its masks, on a surface no larger than what can show.
fn masked(run: Run, view: &View, picture_size: DVec2) -> Option<Surface> {
    let bounds = |part| pixel_bounds(part, view);
    let painted = run.parts().map(bounds).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    let limits = run.masks().map(bounds).chain([(DVec2::ZERO, picture_size)]);
    let (start, end) = limits.fold(painted, |a, b| (a.0.max(b.0), a.1.min(b.1)));
    let mut content = Surface::clear(start, end)?;
    run.parts().for_each(|part| content.draw(part, view, part.blend()));
    for mask in run.masks() {
        let mut stencil = Surface::clear(start, end)?;
        stencil.draw(mask, view, Blend::Normal);
        content.cut(&stencil);
    }
    Some(content)
}

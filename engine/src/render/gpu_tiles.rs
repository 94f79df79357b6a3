//! Where the wgpu renderer puts a masked run together: a tile, which is only as large as what shows of the run.

use glam::{DAffine2, DVec2, Vec2};

use super::gpu::texture_descriptor;
use super::{Part, Run, View};

/// Surfaces come in steps of this many pixels, so that a moving run seldom needs a new one.
const SIZE_STEP: f64 = 64.0;
/// The tiles of one picture are thinned to hold no more than this together: 512 MB.
const MOST_PIXELS: f64 = 128.0 * 1024.0 * 1024.0;

/// Whole pixels of the picture.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub corner: DVec2,
    pub size: DVec2,
}

impl Area {
    pub fn of_view(view: &View) -> Self {
        Self { corner: DVec2::ZERO, size: DVec2::new(view.width.into(), view.height.into()) }
    }

    /// What the run's parts, each of its masks and the view all reach. `None` if that is nothing.
    pub fn of_run(run: &Run, view: &View) -> Option<Self> {
        let picture_from_document = view.picture_from_document();
        let nothing = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        let grow = |bounds, part: Part| {
            let points = part.vertices().map(|vertex| Vec2::from(vertex.position).as_dvec2());
            let points = points.map(|point| picture_from_document.transform_point2(point));
            points.fold(bounds, |(low, high): (DVec2, DVec2), point| (low.min(point), high.max(point)))
        };
        let boxes = run.masks().map(|mask| grow(nothing, mask)).chain([run.parts().fold(nothing, grow)]);
        let (low, high) = boxes.fold((DVec2::ZERO, Self::of_view(view).size), |a, b| (a.0.max(b.0), a.1.min(b.1)));
        low.cmplt(high).all().then(|| Self { corner: low.floor(), size: high.ceil() - low.floor() })
    }

    /// For a viewport that shows just this area.
    pub fn clip_from_picture(self) -> DAffine2 {
        DAffine2::from_scale_angle_translation(DVec2::new(2.0, -2.0) / self.size, 0.0, DVec2::new(-1.0, 1.0))
            * DAffine2::from_translation(-self.corner)
    }

    /// The size of its tile.
    pub fn texels(self, density: f64, longest_side: u32) -> DVec2 {
        (self.size * density).ceil().clamp(DVec2::ONE, DVec2::splat(longest_side.into()))
    }
}

/// Texels to a pixel: 1, unless these tiles would take too much memory.
pub(super) fn density(areas: impl Iterator<Item = Area>) -> f64 {
    let pixels: f64 = areas.map(|area| area.size.element_product()).sum();
    (MOST_PIXELS / pixels.max(MOST_PIXELS)).sqrt()
}

/// A texture to draw on and then to draw with. A tile is its top-left corner.
#[derive(Clone)]
pub(super) struct Surface {
    pub view: wgpu::TextureView,
    pub bitmap: wgpu::BindGroup,
    pub size: DVec2,
}

/// Keeps one picture's surfaces for the next.
pub(super) struct Surfaces {
    format: wgpu::TextureFormat,
    spare: Vec<Surface>,
    in_use: Vec<Surface>,
}

impl Surfaces {
    pub fn new(format: wgpu::TextureFormat) -> Self {
        Self { format, spare: Vec::new(), in_use: Vec::new() }
    }

    /// Frees what the last picture did not take, and offers the rest again.
    pub fn start_picture(&mut self) {
        self.spare = std::mem::take(&mut self.in_use);
    }

    /// One that holds `texels`, and that this picture does not use yet.
    pub fn take(
        &mut self,
        device: &wgpu::Device,
        texels: DVec2,
        bind: impl FnOnce(&wgpu::TextureView) -> wgpu::BindGroup,
    ) -> Surface {
        let longest_side = DVec2::splat(device.limits().max_texture_dimension_2d.into());
        let size = ((texels / SIZE_STEP).ceil() * SIZE_STEP).min(longest_side);
        let surface = self.spare.extract_if(.., |spare| spare.size == size).next().unwrap_or_else(|| {
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
            let descriptor = wgpu::TextureDescriptor {
                format: self.format,
                ..texture_descriptor(size.x as u32, size.y as u32, usage)
            };
            let view = device.create_texture(&descriptor).create_view(&Default::default());
            Surface { bitmap: bind(&view), view, size }
        });
        self.in_use.push(surface.clone());
        surface
    }
}

//! Draws a list into any wgpu render pass: the editor's viewport, or an offscreen picture.
//!
//! Each masked run is put together beforehand on a tile of its own, which that pass then draws like an image.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use glam::{DAffine2, DVec2, Vec2};
use wgpu::util::DeviceExt;

use super::gpu_pipelines::{GpuVertex, Mix, pipelines};
use super::gpu_tiles::{self, Area, Surface, Surfaces};
use super::{DrawList, Part, Run, View};
use crate::doc::{Bitmap, Blend};

/// Triangles that share a bitmap and a mix.
struct Batch {
    bitmap: wgpu::BindGroup,
    mix: Mix,
    indices: Range<u32>,
}

/// Batches for the top-left `texels` of a surface.
struct TilePass {
    target: wgpu::TextureView,
    texels: DVec2,
    load: wgpu::LoadOp<wgpu::Color>,
    batches: Vec<Batch>,
}

/// The triangles of all the passes of one picture.
#[derive(Default)]
struct Triangles {
    vertices: Vec<GpuVertex>,
    indices: Vec<u32>,
}

/// Makes bitmaps and surfaces ready to be drawn with.
struct Binder {
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
}

/// The wgpu renderer. Call [`Self::prepare`] before a render pass, and [`Self::paint`] inside it.
pub struct GpuPainter {
    pipelines: HashMap<Mix, Vec<wgpu::RenderPipeline>>,
    binder: Binder,
    /// By the bitmap's address, which the `Weak` keeps from being reused.
    uploaded: HashMap<usize, (Weak<Bitmap>, wgpu::BindGroup)>,
    surfaces: Surfaces,
    buffers: Option<(wgpu::Buffer, wgpu::Buffer)>,
    batches: Vec<Batch>,
}

impl GpuPainter {
    /// For targets of `format`, which must have alpha and not be an sRGB one: blending works on the stored values.
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("bitmap"),
            entries: &[entry(0, texture), entry(1, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering))],
        });
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        Self {
            pipelines: pipelines(device, &layout, format),
            binder: Binder { layout, sampler },
            uploaded: HashMap::new(),
            surfaces: Surfaces::new(format),
            buffers: None,
            batches: Vec::new(),
        }
    }

    /// Uploads a list, to fill the pass's viewport as `view` says. The view's background is the caller's to draw.
    pub fn prepare(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, list: &DrawList, view: &View) {
        self.uploaded.retain(|_, (bitmap, _)| bitmap.strong_count() > 0);
        self.surfaces.start_picture();
        let mut plan = Plan { painter: self, device, queue, view, triangles: Triangles::default(), passes: Vec::new() };
        let batches = plan.picture(list);
        let Plan { triangles: Triangles { vertices, indices }, passes, .. } = plan;
        let buffer = |contents, usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        self.batches = batches;
        self.buffers = (!indices.is_empty()).then(|| {
            (
                buffer(bytemuck::cast_slice(&vertices), wgpu::BufferUsages::VERTEX),
                buffer(bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX),
            )
        });
        if !passes.is_empty() {
            let mut encoder = device.create_command_encoder(&Default::default());
            passes.iter().for_each(|tile| self.paint_tile(&mut encoder, tile));
            queue.submit([encoder.finish()]);
        }
    }

    /// Draws what was last prepared.
    pub fn paint(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.paint_batches(pass, &self.batches);
    }

    fn paint_tile(&self, encoder: &mut wgpu::CommandEncoder, tile: &TilePass) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("masked run"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &tile.target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: tile.load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        pass.set_viewport(0.0, 0.0, tile.texels.x as f32, tile.texels.y as f32, 0.0, 1.0);
        pass.set_scissor_rect(0, 0, tile.texels.x as u32, tile.texels.y as u32);
        self.paint_batches(&mut pass, &tile.batches);
    }

    fn paint_batches(&self, pass: &mut wgpu::RenderPass<'_>, batches: &[Batch]) {
        let Some((vertices, indices)) = &self.buffers else { return };
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        for batch in batches {
            pass.set_bind_group(0, &batch.bitmap, &[]);
            for pipeline in self.pipelines.get(&batch.mix).into_iter().flatten() {
                pass.set_pipeline(pipeline);
                pass.draw_indexed(batch.indices.clone(), 0, 0..1);
            }
        }
    }

    fn bind_group(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, bitmap: &Arc<Bitmap>) -> wgpu::BindGroup {
        let entry = self.uploaded.entry(Arc::as_ptr(bitmap).addr()).or_insert_with(|| {
            let view = upload(device, queue, bitmap).create_view(&Default::default());
            (Arc::downgrade(bitmap), self.binder.bind(device, &view))
        });
        entry.1.clone()
    }

    fn surface(&mut self, device: &wgpu::Device, texels: DVec2) -> Surface {
        self.surfaces.take(device, texels, |view| self.binder.bind(device, view))
    }
}

/// Works out the triangles and the tiles of one picture.
struct Plan<'a> {
    painter: &'a mut GpuPainter,
    device: &'a wgpu::Device,
    queue: &'a wgpu::Queue,
    view: &'a View,
    triangles: Triangles,
    passes: Vec<TilePass>,
}

impl Plan<'_> {
    /// Returns the batches of the caller's pass.
    fn picture(&mut self, list: &DrawList) -> Vec<Batch> {
        let (view, whole) = (self.view, Area::of_view(self.view));
        let area_of = |run: &Run| run.masks().next().and_then(|_| Area::of_run(run, view));
        let areas: Vec<_> = list.runs().map(|run| area_of(&run)).collect();
        let density = gpu_tiles::density(areas.iter().flatten().copied());
        let longest_side = self.device.limits().max_texture_dimension_2d;
        let largest = areas.iter().flatten().map(|area| area.texels(density, longest_side)).reduce(DVec2::max);
        let scratch = largest.map(|texels| self.painter.surface(self.device, texels));

        let mut batches = Vec::new();
        for (run, area) in list.runs().zip(areas) {
            if run.masks().next().is_none() {
                run.parts().for_each(|part| self.add_part(&mut batches, part, run.blend(), whole));
            } else if let (Some(area), Some(scratch)) = (area, &scratch) {
                let texels = area.texels(density, longest_side);
                let tile = self.painter.surface(self.device, texels);
                self.draw_afresh((&tile, texels), area, run.parts(), run.blend());
                for mask in run.masks() {
                    // A mesh may fold over itself, so a mask is drawn whole before it is applied.
                    self.draw_afresh((scratch, texels), area, [mask], Blend::Normal);
                    let cut = self.triangles.add_tile((scratch, texels), area, area, Mix::Mask);
                    let target = tile.view.clone();
                    self.passes.push(TilePass { target, texels, load: wgpu::LoadOp::Load, batches: vec![cut] });
                }
                batches.push(self.triangles.add_tile((&tile, texels), area, whole, Mix::Blend(run.blend())));
            }
        }
        batches
    }

    /// Adds a pass that clears a tile, and draws `area` of some parts on it.
    fn draw_afresh<'p>(
        &mut self,
        (surface, texels): (&Surface, DVec2),
        area: Area,
        parts: impl IntoIterator<Item = Part<'p>>,
        blend: Blend,
    ) {
        let mut batches = Vec::new();
        parts.into_iter().for_each(|part| self.add_part(&mut batches, part, blend, area));
        let load = wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT);
        self.passes.push(TilePass { target: surface.view.clone(), texels, load, batches });
    }

    fn add_part(&mut self, batches: &mut Vec<Batch>, part: Part, blend: Blend, viewport: Area) {
        let clip_from_document = viewport.clip_from_picture() * self.view.picture_from_document();
        let corners = part.vertices().map(|vertex| (Vec2::from(vertex.position).as_dvec2(), vertex.uv));
        let indices = self.triangles.add(corners, part.triangles(), part.colour(), clip_from_document);
        let (bitmap, mix) = (self.painter.bind_group(self.device, self.queue, part.bitmap()), Mix::Blend(blend));
        match batches.last_mut() {
            // Multiply's two passes must finish one part before the next begins.
            Some(last) if last.bitmap == bitmap && last.mix == mix && blend != Blend::Multiply => {
                last.indices.end = indices.end
            }
            _ => batches.push(Batch { bitmap, mix, indices }),
        }
    }
}

impl Triangles {
    /// Each corner is a point and its texture coordinates.
    fn add(
        &mut self,
        corners: impl IntoIterator<Item = (DVec2, [f32; 2])>,
        triangles: &[[u32; 3]],
        colour: [f32; 4],
        clip_from_points: DAffine2,
    ) -> Range<u32> {
        let (first_vertex, first_index) = (self.vertices.len() as u32, self.indices.len() as u32);
        self.vertices.extend(corners.into_iter().map(|(point, uv)| GpuVertex {
            position: clip_from_points.transform_point2(point).as_vec2().into(),
            uv,
            colour,
        }));
        self.indices.extend(triangles.as_flattened().iter().map(|index| first_vertex + index));
        first_index..self.indices.len() as u32
    }

    /// Lays a tile over `area`, in a pass that shows `viewport`.
    fn add_tile(&mut self, (surface, texels): (&Surface, DVec2), area: Area, viewport: Area, mix: Mix) -> Batch {
        let used = texels.as_vec2() / surface.size.as_vec2();
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
            .map(|corner| (area.corner + corner.as_dvec2() * area.size, (corner * used).to_array()));
        let indices = self.add(corners, &[[0, 1, 2], [0, 2, 3]], [1.0; 4], viewport.clip_from_picture());
        Batch { bitmap: surface.bitmap.clone(), mix, indices }
    }
}

impl Binder {
    fn bind(&self, device: &wgpu::Device, view: &wgpu::TextureView) -> wgpu::BindGroup {
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(view) },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&self.sampler) },
            ],
        })
    }
}

/// A bitmap that is larger than the device allows is thinned to fit.
fn upload(device: &wgpu::Device, queue: &wgpu::Queue, bitmap: &Bitmap) -> wgpu::Texture {
    let most = device.limits().max_texture_dimension_2d;
    let (width, height) = (bitmap.width().min(most), bitmap.height().min(most));
    let nearest = |at: u32, fitted: u32, whole: u32| at as usize * (whole as usize - 1) / (fitted as usize - 1);
    let thinned: Vec<[u8; 4]>;
    let texels = if (width, height) == (bitmap.width(), bitmap.height()) {
        bitmap.texels()
    } else {
        let row = |y| &bitmap.texels()[nearest(y, height, bitmap.height()) * bitmap.width() as usize..];
        thinned =
            (0..height).flat_map(|y| (0..width).map(move |x| row(y)[nearest(x, width, bitmap.width())])).collect();
        &thinned
    };
    let descriptor = texture_descriptor(width, height, wgpu::TextureUsages::TEXTURE_BINDING);
    device.create_texture_with_data(queue, &descriptor, Default::default(), texels.as_flattened())
}

pub(super) fn texture_descriptor(
    width: u32,
    height: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage,
        view_formats: &[],
    }
}

//! Draws a list into any wgpu render pass: the editor's viewport, or an offscreen picture.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use glam::{DAffine2, DVec2, Vec2};
use wgpu::BlendFactor::{Dst, One, OneMinusDstAlpha, OneMinusSrc, OneMinusSrcAlpha, Zero};
use wgpu::util::DeviceExt;

use super::{DrawList, View};
use crate::doc::{Bitmap, Blend};

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct GpuVertex {
    position: [f32; 2],
    uv: [f32; 2],
    colour: [f32; 4],
}

/// Triangles that share a bitmap and a blend.
struct Batch {
    bitmap: wgpu::BindGroup,
    blend: Blend,
    indices: Range<u32>,
}

/// The wgpu renderer. Call [`Self::prepare`] before a render pass, and [`Self::paint`] inside it.
pub struct GpuPainter {
    /// The passes that each blend takes.
    pipelines: HashMap<Blend, Vec<wgpu::RenderPipeline>>,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    /// By the bitmap's address, which the `Weak` keeps from being reused.
    uploaded: HashMap<usize, (Weak<Bitmap>, wgpu::BindGroup)>,
    buffers: Option<(wgpu::Buffer, wgpu::Buffer)>,
    batches: Vec<Batch>,
}

impl GpuPainter {
    /// For targets of `format`, which must not be an sRGB one: blending works on the stored values.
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
        let pipelines = pipelines(device, &layout, format);
        Self { pipelines, layout, sampler, uploaded: HashMap::new(), buffers: None, batches: Vec::new() }
    }

    /// Uploads a list, to fill the pass's viewport as `view` says. The view's background is the caller's to draw.
    pub fn prepare(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, list: &DrawList, view: &View) {
        self.uploaded.retain(|_, (bitmap, _)| bitmap.strong_count() > 0);
        self.batches.clear();
        let scale = DVec2::new(2.0, -2.0) / DVec2::new(view.width.into(), view.height.into());
        let clip_from_document =
            DAffine2::from_scale_angle_translation(scale, 0.0, DVec2::new(-1.0, 1.0)) * view.picture_from_document();
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for part in list.parts() {
            let (first_vertex, first_index, colour) = (vertices.len() as u32, indices.len() as u32, part.colour());
            vertices.extend(part.vertices().map(|vertex| GpuVertex {
                position: clip_from_document.transform_point2(Vec2::from(vertex.position).as_dvec2()).as_vec2().into(),
                uv: vertex.uv,
                colour,
            }));
            indices.extend(part.triangles().as_flattened().iter().map(|index| first_vertex + index));
            let (bitmap, blend, end) =
                (self.bind_group(device, queue, part.bitmap()), part.blend(), indices.len() as u32);
            match self.batches.last_mut() {
                // Multiply's two passes must finish one part before the next begins.
                Some(last) if last.bitmap == bitmap && last.blend == blend && blend != Blend::Multiply => {
                    last.indices.end = end
                }
                _ => self.batches.push(Batch { bitmap, blend, indices: first_index..end }),
            }
        }
        let buffer = |contents, usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        self.buffers = (!indices.is_empty()).then(|| {
            (
                buffer(bytemuck::cast_slice(&vertices), wgpu::BufferUsages::VERTEX),
                buffer(bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX),
            )
        });
    }

    /// Draws what was last prepared.
    pub fn paint(&self, pass: &mut wgpu::RenderPass<'_>) {
        let Some((vertices, indices)) = &self.buffers else { return };
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        for batch in &self.batches {
            pass.set_bind_group(0, &batch.bitmap, &[]);
            for pipeline in self.pipelines.get(&batch.blend).into_iter().flatten() {
                pass.set_pipeline(pipeline);
                pass.draw_indexed(batch.indices.clone(), 0, 0..1);
            }
        }
    }

    fn bind_group(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, bitmap: &Arc<Bitmap>) -> wgpu::BindGroup {
        let entry = self.uploaded.entry(Arc::as_ptr(bitmap).addr()).or_insert_with(|| {
            let view = upload(device, queue, bitmap).create_view(&Default::default());
            let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.layout,
                entries: &[
                    wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) },
                    wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&self.sampler) },
                ],
            });
            (Arc::downgrade(bitmap), group)
        });
        entry.1.clone()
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

fn blend_passes(blend: Blend) -> Vec<wgpu::BlendState> {
    let mix =
        |src_factor, dst_factor| wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    let both = |component| wgpu::BlendState { color: component, alpha: component };
    match blend {
        Blend::Normal => vec![both(mix(One, OneMinusSrcAlpha))],
        Blend::Add => vec![both(mix(One, One))],
        Blend::Screen => vec![both(mix(One, OneMinusSrc))],
        // The second pass fills in where the backdrop is not opaque, as a browser's multiply does.
        Blend::Multiply => vec![
            wgpu::BlendState { color: mix(Dst, OneMinusSrcAlpha), alpha: mix(Zero, One) },
            both(mix(OneMinusDstAlpha, One)),
        ],
    }
}

fn pipelines(
    device: &wgpu::Device,
    bitmap_layout: &wgpu::BindGroupLayout,
    format: wgpu::TextureFormat,
) -> HashMap<Blend, Vec<wgpu::RenderPipeline>> {
    let module = device.create_shader_module(wgpu::include_wgsl!("gpu.wgsl"));
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &[Some(bitmap_layout)],
        immediate_size: 0,
    });
    let pipeline = |blend| {
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("draw list"),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some("place"),
                compilation_options: Default::default(),
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<GpuVertex>() as u64,
                    step_mode: wgpu::VertexStepMode::Vertex,
                    attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32x4],
                })],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some("paint"),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    format,
                    blend: Some(blend),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    };
    Blend::ALL.iter().map(|blend| (*blend, blend_passes(*blend).into_iter().map(pipeline).collect())).collect()
}

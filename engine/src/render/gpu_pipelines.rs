//! How the wgpu renderer combines triangles with what is behind them.

use std::collections::HashMap;

use wgpu::BlendFactor::{Dst, One, OneMinusDstAlpha, OneMinusSrc, OneMinusSrcAlpha, SrcAlpha, Zero};

use crate::doc::Blend;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct GpuVertex {
    pub position: [f32; 2],
    pub uv: [f32; 2],
    pub colour: [f32; 4],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Mix {
    Blend(Blend),
    /// Paints nothing, and multiplies what is there by its alpha.
    Mask,
}

fn blend_passes(how: Mix) -> Vec<wgpu::BlendState> {
    let mix =
        |src_factor, dst_factor| wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    let both = |component| wgpu::BlendState { color: component, alpha: component };
    let Mix::Blend(blend) = how else { return vec![both(mix(Zero, SrcAlpha))] };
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

/// The passes that each mix takes.
pub(super) fn pipelines(
    device: &wgpu::Device,
    bitmap_layout: &wgpu::BindGroupLayout,
    format: wgpu::TextureFormat,
) -> HashMap<Mix, Vec<wgpu::RenderPipeline>> {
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
    let mixes = Blend::ALL.iter().copied().map(Mix::Blend).chain([Mix::Mask]);
    mixes.map(|mix| (mix, blend_passes(mix).into_iter().map(pipeline).collect())).collect()
}

//! The wgpu renderer without a window.

use super::gpu::{GpuPainter, texture_descriptor};
use super::{DrawList, Image, Renderer, View};

/// Renders to a picture on a device of its own.
pub struct GpuRenderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    painter: GpuPainter,
    adapter_name: String,
}

impl GpuRenderer {
    /// Opens the system's graphics driver, or says why it cannot.
    pub fn new() -> Result<Self, String> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).map_err(
            |_| "no graphics driver was found; install one (on Debian, mesa-vulkan-drivers) or use the cpu renderer",
        )?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| format!("the graphics driver did not start: {error}"))?;
        let painter = GpuPainter::new(&device, wgpu::TextureFormat::Rgba8Unorm);
        Ok(Self { device, queue, painter, adapter_name: adapter.get_info().name })
    }

    /// What the driver calls the device.
    pub fn adapter_name(&self) -> &str {
        &self.adapter_name
    }
}

impl Renderer for GpuRenderer {
    fn render(&mut self, list: &DrawList, view: &View) -> Result<Image, Box<dyn std::error::Error + Send + Sync>> {
        let (width, height, limits) = (view.width, view.height, self.device.limits());
        let row_bytes =
            width.saturating_mul(4).checked_next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT).unwrap_or(0);
        let size = u64::from(row_bytes) * u64::from(height);
        if size == 0 || size > limits.max_buffer_size || width.max(height) > limits.max_texture_dimension_2d {
            return Err(format!("this graphics driver cannot make a picture of {width} × {height}").into());
        }
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target = self.device.create_texture(&texture_descriptor(width, height, usage));
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let buffer =
            self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        self.painter.prepare(&self.device, &self.queue, list, view);

        let [r, g, b, a] = view.backdrop().map(|channel| f64::from(channel) / 255.0);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.painter.paint(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        }));
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            target.size(),
        );
        self.queue.submit([encoder.finish()]);

        // A failed mapping shows as an error from `get_mapped_range`.
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        let rows = buffer.get_mapped_range(..)?;
        let bytes = rows.chunks(row_bytes as usize).flat_map(|row| &row[..width as usize * 4]).copied().collect();
        Ok(Image::from_premultiplied(width, height, bytes).ok_or("the graphics driver returned no pixels")?)
    }
}

//! Animated PNG: lossless, with each frame replacing the rectangle that changed.

use image::RgbaImage;
use png::{BitDepth, BlendOp, ColorType, Encoder, EncodingError, Writer};

use super::clip::Ticks;
use super::region::{Region, pixels};
use super::{Camera, Clip};
use crate::ExportError;

pub(super) fn encode(clip: &Clip, camera: &mut Camera) -> Result<Vec<u8>, ExportError> {
    let failed = |error: EncodingError| ExportError::Encode(format!("cannot write {:?} as APNG: {error}", clip.name()));
    let (mut bytes, size) = (Vec::new(), camera.size());
    let mut encoder = Encoder::new(&mut bytes, size.0, size.1);
    encoder.set_color(ColorType::Rgba);
    encoder.set_depth(BitDepth::Eight);
    encoder.set_animated(clip.count, clip.plays()).map_err(failed)?;
    encoder.set_blend_op(BlendOp::Source).map_err(failed)?;
    let mut writer = encoder.write_header().map_err(failed)?;

    let mut previous: Option<RgbaImage> = None;
    for index in 0..clip.count {
        let picture = camera.shoot(clip, index)?;
        let region = match &previous {
            Some(previous) => {
                let (before, after) = (pixels(previous), pixels(&picture));
                Region::around(size, |at| before[at] != after[at])
            }
            None => Region::whole(size),
        };
        write_frame(&mut writer, &picture, region, clip.delay(index, Ticks::APNG)).map_err(failed)?;
        previous = Some(picture);
    }
    writer.finish().map_err(failed)?;
    Ok(bytes)
}

fn write_frame(
    writer: &mut Writer<&mut Vec<u8>>,
    picture: &RgbaImage,
    Region { x, y, width, height }: Region,
    delay: u16,
) -> Result<(), EncodingError> {
    writer.set_frame_delay(delay, Ticks::APNG.per_second)?;
    // Each setter checks against the other's last value.
    writer.reset_frame_position()?;
    writer.set_frame_dimension(width, height)?;
    writer.set_frame_position(x, y)?;
    writer.write_image_data(&image::imageops::crop_imm(picture, x, y, width, height).to_image())
}

//! Lossless PNG optimising. The effort depends on a picture's size and never on a clock, so the bytes repeat.

use image::RgbaImage;
use oxipng::{BitDepth, ColorType, Deflater, Options, RawImage};

use crate::ExportError;

/// Each step down in effort takes under half the time, and gives up 2 to 5% of the bytes.
const MOST_THOROUGH_PIXELS: usize = 1 << 19;
const MOST_CAREFUL_PIXELS: usize = 1 << 21;

/// An atlas page, in whichever colour type holds its pixels in the fewest bytes.
pub(super) fn optimise_page(page: &RgbaImage) -> Result<Vec<u8>, ExportError> {
    let options = match page.len() / 4 {
        pixels if pixels <= MOST_THOROUGH_PIXELS => Options::from_preset(2),
        pixels if pixels <= MOST_CAREFUL_PIXELS => Options::from_preset(1),
        _ => quick(),
    };
    // Some game engines load a grey PNG as a texture of another kind.
    optimise(page, Options { grayscale_reduction: false, ..options })
}

/// One frame of a sequence. All stay RGBA, since video tools take the pixel format from the first.
pub(crate) fn optimise_frame(frame: &RgbaImage) -> Result<Vec<u8>, ExportError> {
    optimise(frame, without_reductions(quick()))
}

/// An animated PNG with its frames compressed again, if that makes it smaller.
pub(crate) fn optimise_animation(file: &[u8]) -> Result<Vec<u8>, ExportError> {
    oxipng::optimize_from_memory(file, &without_reductions(quick())).map_err(failed)
}

fn quick() -> Options {
    Options { deflater: Deflater::Libdeflater { compression: 7 }, ..Options::from_preset(1) }
}

fn without_reductions(options: Options) -> Options {
    Options {
        bit_depth_reduction: false,
        color_type_reduction: false,
        palette_reduction: false,
        grayscale_reduction: false,
        ..options
    }
}

fn optimise(picture: &RgbaImage, options: Options) -> Result<Vec<u8>, ExportError> {
    // An engine that filters straight alpha lets the colour under clear pixels bleed into edges.
    let options = Options { optimize_alpha: false, ..options };
    RawImage::new(picture.width(), picture.height(), ColorType::RGBA, BitDepth::Eight, picture.to_vec())
        .and_then(|image| image.create_optimized_png(&options))
        .map_err(failed)
}

fn failed(cause: oxipng::PngError) -> ExportError {
    ExportError::Encode(format!("cannot write a picture as png: {cause}"))
}

//! GIF, with one palette for the whole action and no dithering, so that what stands still does not flicker.

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use super::clip::Ticks;
use super::palette::{CLEAR, Census, Palette};
use super::region::Region;
use super::{Camera, Clip};
use crate::{ExportError, Note};

/// Each frame is drawn once to count its colours and once to be written, which spares keeping it.
pub(super) const RENDERINGS: u64 = 2;
/// The mean error, in levels of 255, above which the palette's steps can be seen.
const VISIBLE_ERROR_LEVELS: f64 = 2.0;

pub(super) fn encode(clip: &Clip, camera: &mut Camera, notes: &mut Vec<Note>) -> Result<Vec<u8>, ExportError> {
    let mut census = Census::default();
    for index in 0..clip.count {
        census.add(&camera.shoot(clip, index)?);
    }
    let palette = Palette::new(&census);
    notes.extend(losses(clip, &census, &palette));

    let failed = |error: EncodingError| ExportError::Encode(format!("cannot write {:?} as GIF: {error}", clip.name()));
    // The renderer's limit on a side is well within 16 bits.
    let size = camera.size();
    let mut encoder = Encoder::new(Vec::new(), size.0 as u16, size.1 as u16, palette.table()).map_err(failed)?;
    // The file counts the plays after the first.
    let repeats = clip.plays().checked_sub(1).map(|repeats| u16::try_from(repeats).unwrap_or(u16::MAX));
    encoder.set_repeat(repeats.map_or(Repeat::Infinite, Repeat::Finite)).map_err(failed)?;

    let mut previous: Option<Vec<u8>> = None;
    for index in 0..clip.count {
        let indices = palette.indices(&camera.shoot(clip, index)?);
        let mut frame = frame(size, &indices, previous.as_deref(), camera.is_opaque());
        frame.delay = clip.delay(index, Ticks::GIF);
        encoder.write_frame(&frame).map_err(failed)?;
        previous = Some(indices);
    }
    encoder.into_inner().map_err(failed)
}

/// An opaque frame paints only what changed. A clear pixel cannot paint over another, so any other frame is
/// wiped once it has been shown.
fn frame(size: (u32, u32), indices: &[u8], previous: Option<&[u8]>, is_opaque: bool) -> Frame<'static> {
    let behind = previous.filter(|_| is_opaque);
    let painted = |at: usize| if behind.is_some_and(|behind| behind[at] == indices[at]) { CLEAR } else { indices[at] };
    let region = if previous.is_some() { Region::around(size, |at| painted(at) != CLEAR) } else { Region::whole(size) };
    Frame {
        left: region.x as u16,
        top: region.y as u16,
        width: region.width as u16,
        height: region.height as u16,
        buffer: region.offsets(size.0).map(painted).collect(),
        transparent: Some(CLEAR),
        dispose: if is_opaque { DisposalMethod::Keep } else { DisposalMethod::Background },
        ..Frame::default()
    }
}

fn losses(clip: &Clip, census: &Census, palette: &Palette) -> impl Iterator<Item = Note> {
    let alpha = census.has_partial_alpha.then(|| {
        "has partial transparency, which GIF lacks: pixels become clear or solid; set a background, or use apng".into()
    });
    let error = palette.mean_error_levels;
    let colours = (error > VISIBLE_ERROR_LEVELS).then(|| {
        format!("has more colours than GIF holds, and is off by a mean of {error:.1} levels; use apng or mp4")
    });
    let most_plays = u32::from(u16::MAX) + 1;
    let plays = (clip.plays() > most_plays).then(|| format!("plays {most_plays} times, the most that GIF can count"));
    let name = clip.name();
    let of_clip = |loss: Option<String>| loss.map(|loss| format!("action {name:?} {loss}"));
    [of_clip(alpha).map(Note::Info), of_clip(colours).map(Note::Other), of_clip(plays).map(Note::Other)]
        .into_iter()
        .flatten()
}

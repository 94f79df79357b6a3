//! Which moments of an action become pictures, and how long each is shown.

use std::fmt;

use moorea_engine::unstable::{Action, limits};

use super::Format;
use crate::ExportError;
use crate::prepare::Source;
use crate::text::distinct_file_stems;

/// Keeps a delay within the 16 bits that APNG and GIF have for it.
const LONGEST_PICTURE_SECS: f64 = 60.0;

/// The unit in which a file counts delays.
#[derive(Clone, Copy)]
pub(super) struct Ticks {
    pub per_second: u16,
    /// Browsers show a picture of 10 ms or less for 100 ms.
    pub least: u16,
}

impl Ticks {
    pub const GIF: Self = Self { per_second: 100, least: 2 };
    /// APNG could hold 1/24 s exactly, but browsers would cut it to 41 ms.
    pub const APNG: Self = Self { per_second: 1000, least: 11 };

    fn total(self, seconds: f64) -> u64 {
        ((seconds * f64::from(self.per_second)).round() as u64).max(self.least.into())
    }
}

/// An action, cut into equal steps so that a loop has no seam.
pub(super) struct Clip<'a> {
    /// `None` is the setup pose of a project with no action.
    pub action: Option<&'a Action>,
    /// Its name, made safe for a file and unlike any other clip's.
    pub stem: String,
    /// How many pictures it has; at least 1.
    pub count: u32,
    /// Whether it has fewer than were asked for, to stay above the shortest delay.
    pub is_thinned: bool,
    /// The rate that was asked for.
    pub asked_fps: f64,
    pub duration_secs: f64,
    /// How many of the action's frames it covers.
    frames: f64,
}

impl<'a> Clip<'a> {
    /// One for each chosen action.
    pub fn all(source: &'a Source, format: Format) -> Result<Vec<Self>, ExportError> {
        let actions = source.actions.iter().map(|action| Some(&**action));
        let actions: Vec<_> = actions.chain(source.actions.is_empty().then_some(None)).collect();
        let stems = distinct_file_stems(actions.iter().map(|action| name_of(*action)));
        let fps = source.rig.document().fps();
        let clip = |(action, stem)| Self::new(action, stem, fps, source.options.fps.unwrap_or(fps), format);
        actions.into_iter().zip(stems).map(clip).collect()
    }

    fn new(
        action: Option<&'a Action>,
        stem: String,
        stage_fps: f64,
        asked_fps: f64,
        format: Format,
    ) -> Result<Self, ExportError> {
        // A video has no play count, so it holds every play.
        let passes = action.filter(|_| format == Format::Mp4).map_or(1, |action| action.plays.max(1));
        let frames = f64::from(action.map_or(1, Action::frame_count)) * f64::from(passes);
        let duration_secs = frames / (stage_fps * action.map_or(1.0, |action| action.speed));
        let wanted = (duration_secs * asked_fps).round().max((duration_secs / LONGEST_PICTURE_SECS).ceil()).max(1.0);
        let ticks = match format {
            Format::Gif => Some(Ticks::GIF),
            Format::Apng => Some(Ticks::APNG),
            Format::Sheet | Format::Png | Format::Mp4 => None,
        };
        let count =
            ticks.map_or(wanted, |ticks| wanted.min((ticks.total(duration_secs) / u64::from(ticks.least)) as f64));
        if count > f64::from(limits::FRAMES) {
            return Err(ExportError::Limit(format!(
                "action {:?} would take {count} pictures, and the limit is {}; lower the frame rate",
                name_of(action),
                limits::FRAMES
            )));
        }
        Ok(Self { action, stem, count: count as u32, is_thinned: count < wanted, asked_fps, duration_secs, frames })
    }

    pub fn name(&self) -> &'a str {
        name_of(self.action)
    }

    /// How many times it plays; 0 loops.
    pub fn plays(&self) -> u32 {
        self.action.map_or(0, |action| action.plays)
    }

    /// The rate at which its pictures take exactly its duration.
    pub fn fps(&self) -> f64 {
        (f64::from(self.count) / self.duration_secs * 1e6).round() / 1e6
    }

    /// The action's frame that a picture shows.
    pub fn frame(&self, index: u32) -> f64 {
        let elapsed = f64::from(index) * self.frames / f64::from(self.count);
        self.action.map_or(0.0, |action| action.pass_and_frame(elapsed).1)
    }

    /// The picture that is showing at one of the action's frames.
    pub fn index_at(&self, frame: f64) -> u32 {
        ((frame * f64::from(self.count) / self.frames) as u32).min(self.count - 1)
    }

    /// Such as `walk_0007`. The names of one clip sort in order.
    pub fn picture_name(&self, index: u32) -> String {
        let digits = if self.count > 10_000 { 5 } else { 4 };
        format!("{}_{index:0digits$}", self.stem)
    }

    /// For how many ticks a picture shows. What rounding takes from one goes to the next, so the sum is right.
    pub fn delay(&self, index: u32, ticks: Ticks) -> u16 {
        let (total, count) = (ticks.total(self.duration_secs), u64::from(self.count));
        let start = |index: u32| (total * u64::from(index) + count / 2) / count;
        u16::try_from(start(index + 1) - start(index)).unwrap_or(u16::MAX)
    }
}

fn name_of(action: Option<&Action>) -> &str {
    action.map_or("setup", |action| &action.name)
}

impl fmt::Display for Clip<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}, {} pictures in {:.3} s", self.name(), self.count, self.duration_secs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn delays_add_up_and_none_is_too_short_for_a_browser() {
        for (format, ticks) in [(Format::Gif, Ticks::GIF), (Format::Apng, Ticks::APNG)] {
            for (length, fps) in [(24, 24.0), (7, 30.0), (25, 60.0), (100, 240.0), (1000, 1.0), (1, 240.0)] {
                let action = Action::new(1.into(), "a", length);
                let clip = Clip::new(Some(&action), "a".into(), 24.0, fps, format).unwrap();
                let delays: Vec<_> = (0..clip.count).map(|index| clip.delay(index, ticks)).collect();
                let exact = f64::from(length) / 24.0 * f64::from(ticks.per_second);
                assert_eq!(delays.iter().copied().map(f64::from).sum::<f64>(), exact.round(), "{length} at {fps}");
                assert!(delays.iter().all(|delay| *delay >= ticks.least), "{delays:?}");
            }
        }
    }
}

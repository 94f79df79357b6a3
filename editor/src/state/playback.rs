//! The playhead.

use moorea_engine::unstable::limits;

use super::sequence::SequenceRun;

/// Where the playhead is, and whether it moves. It rests only on whole frames.
#[derive(Clone, Debug)]
pub struct Playback {
    position: f64,
    playing: bool,
    sequence: Option<SequenceRun>,
    pub looping: bool,
    /// The first and last frame to play, in place of the whole action.
    pub range: Option<(u32, u32)>,
    /// Multiplies the frame rate in the editor alone.
    pub speed: f64,
}

impl Default for Playback {
    fn default() -> Self {
        Self { position: 0.0, playing: false, sequence: None, looping: true, range: None, speed: 1.0 }
    }
}

impl Playback {
    /// In frames; between two while playing.
    pub fn position(&self) -> f64 {
        self.position
    }

    /// The frame that an edit would key.
    pub fn frame(&self) -> u32 {
        self.position as u32
    }

    pub fn is_playing(&self) -> bool {
        self.playing
    }

    /// Stops on `frame`, which may be past the end of the action.
    pub fn seek(&mut self, frame: u32) {
        self.position = frame.min(limits::FRAMES).into();
        (self.playing, self.sequence) = (false, None);
    }

    /// Present while it plays through actions that follow each other.
    pub fn sequence(&self) -> Option<SequenceRun> {
        self.sequence
    }

    pub(super) fn play_in_sequence(&mut self, position: f64, run: SequenceRun) {
        (self.position, self.playing, self.sequence) = (position, true, Some(run));
    }

    pub fn pause(&mut self) {
        self.seek(self.frame());
    }

    /// What plays of an action `length` frames long: the loop range, or all of it if the range is past its end.
    pub fn bounds(&self, length: u32) -> (u32, u32) {
        let range = self.range.map(|(first, last)| (first, last.min(length)));
        range.filter(|(first, last)| first < last).unwrap_or((0, length))
    }

    /// Plays an action of `length` frames, from the start of its bounds unless the playhead is inside them.
    pub fn play(&mut self, length: u32) {
        let (first, last) = self.bounds(length);
        if !(first..last).contains(&self.frame()) {
            self.position = first.into();
        }
        self.playing = true;
    }

    /// Moves on by `frames` at normal speed, if playing.
    pub fn advance(&mut self, frames: f64, length: u32) {
        if !self.playing {
            return;
        }
        let (first, last) = self.bounds(length);
        let passed = (self.position - f64::from(first)).max(0.0) + frames.max(0.0) * self.speed;
        if first == last || (!self.looping && passed >= f64::from(last - first)) {
            self.seek(last);
        } else {
            self.position = f64::from(first) + passed % f64::from(last - first);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_wraps_when_looping_and_otherwise_stops_at_the_end() {
        let mut playback = Playback::default();
        playback.play(10);
        playback.advance(12.5, 10);
        assert_eq!((playback.position(), playback.is_playing()), (2.5, true));
        playback.looping = false;
        playback.advance(12.5, 10);
        assert_eq!((playback.position(), playback.is_playing()), (10.0, false));
        playback.play(10);
        assert_eq!(playback.position(), 0.0);
    }
}

//! The playhead.

use moorea_engine::unstable::limits;

/// Where the playhead is, and whether it moves. It rests only on whole frames.
#[derive(Clone, Debug)]
pub struct Playback {
    position: f64,
    playing: bool,
    pub looping: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self { position: 0.0, playing: false, looping: true }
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
        self.playing = false;
    }

    pub fn pause(&mut self) {
        self.seek(self.frame());
    }

    /// Plays an action of `length` frames, from its start if the playhead is at its end.
    pub fn play(&mut self, length: u32) {
        if self.frame() >= length {
            self.position = 0.0;
        }
        self.playing = true;
    }

    /// Moves on by `frames`, if playing.
    pub fn advance(&mut self, frames: f64, length: u32) {
        if !self.playing {
            return;
        }
        self.position += frames.max(0.0);
        if length == 0 || (!self.looping && self.position >= length.into()) {
            self.seek(length);
        } else {
            self.position %= f64::from(length);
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

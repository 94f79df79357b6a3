//! What is recorded of one action, or of a poster's one frame.

use glam::{DAffine2, DVec2};
use moorea_engine::Blend;

use super::STEPS_PER_FRAME;
use crate::ExportError;
use crate::flat::{Buttons, Clip, Film, INSTANT_FRAMES, Look, Piece, Staging, Step};

/// Each list has an entry for each step.
pub(super) struct Take {
    pub shots: Vec<Vec<Step>>,
    pub masks: Vec<Vec<Step>>,
    pub stagings: Vec<Staging>,
    /// The buttons an instant before the next step.
    arrivals: Vec<Staging>,
}

impl Take {
    pub fn record(film: &mut Film, buttons: &Buttons, clip: &Clip, moments: &[f64]) -> Result<Self, ExportError> {
        let hold = STEPS_PER_FRAME as usize;
        let (shots, masks) = (film.record(clip, moments, hold)?, film.record_masks(clip, moments, hold)?);
        let before_next: Vec<_> = moments.iter().skip(1).map(|next| next - INSTANT_FRAMES).collect();
        let arrivals = film.stagings(buttons, clip, &before_next, &vec![Vec::new(); before_next.len()])?;
        Ok(Self { stagings: film.stagings(buttons, clip, moments, &shots)?, shots, masks, arrivals })
    }

    pub fn last_step(&self) -> usize {
        self.shots.len().saturating_sub(1)
    }

    /// The steps of something that follows a button, wherever `piece_of` finds it.
    pub fn follow(&self, piece_of: impl Fn(&Staging) -> Option<Piece>) -> Vec<(usize, Step)> {
        let step = |(at, staging): (usize, &Staging)| {
            let from = piece_of(staging)?;
            Some((at, Step { to: self.arrivals.get(at).and_then(&piece_of).unwrap_or_else(|| from.clone()), from }))
        };
        self.stagings.iter().enumerate().filter_map(step).collect()
    }
}

/// A piece with no picture, for an element that only moves others or takes clicks.
pub(super) fn bare_piece(stage_from_picture: DAffine2, alpha: f64, tint: [f64; 3]) -> Piece {
    let look = Look { node: 0, picture: 0, mesh: None, blend: Blend::Normal };
    Piece { look, alpha, tint, stage_from_picture, pivot: DVec2::ZERO, points: Vec::new(), masks: Vec::new() }
}

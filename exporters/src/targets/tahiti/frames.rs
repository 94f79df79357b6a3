//! The frames of one classic layer.

use glam::DVec2;
use serde_json::{Value, json};

use crate::flat::{ALPHA_TOLERANCE, ON_FRAME_PIXELS, Piece, Placing, Step, round_to, thin};

/// The part of a picture that a layer shows.
pub(super) struct Region<'a> {
    pub name: &'a str,
    /// Its top-left corner in the picture.
    pub corner: DVec2,
    /// The picture's size.
    pub end: DVec2,
}

/// Frames of the timeline, rising, with what a layer shows on each.
type Track<'a> = [(usize, &'a Step)];

struct Frame {
    start: usize,
    tweens: bool,
    /// `None` is blank.
    elem: Option<Value>,
}

impl Region<'_> {
    /// From frame 0 to `total`. There is a track for each action in which the layer shows.
    pub fn frames(&self, tracks: &[Vec<(usize, &Step)>], total: usize) -> Vec<Value> {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| corner * self.end);
        let carries_on = |(at, step): &(usize, &Step), (next_at, next): &(usize, &Step)| {
            *next_at == at + 1
                && step.to.joins(&next.from, corners)
                && (step.to.alpha - next.from.alpha).abs() < ALPHA_TOLERANCE
        };
        let mut frames = vec![Frame { start: 0, tweens: false, elem: None }];
        for run in tracks.iter().flat_map(|track| track.chunk_by(carries_on)) {
            let keys = self.keys(run, corners);
            frames.pop_if(|blank| keys.first().is_some_and(|first| first.start == blank.start));
            frames.extend(keys);
            frames.extend(run.last().map(|(last, _)| Frame { start: last + 1, tweens: false, elem: None }));
        }
        frames.pop_if(|blank| blank.start == total);
        frames.dedup_by(|next, held| !held.tweens && !next.tweens && next.elem == held.elem);

        let ends: Vec<_> = frames.iter().skip(1).map(|frame| frame.start).chain([total]).collect();
        let write = |(Frame { start, tweens, elem }, end): (Frame, usize)| {
            let mut frame = json!({ "tween": tweens, "duration": end - start, "image": self.name });
            if let Some(elem) = elem {
                frame["elem"] = elem;
            }
            frame
        };
        frames.into_iter().zip(ends).map(write).collect()
    }

    /// The keys of frames that follow one another without a jump.
    fn keys(&self, run: &Track, corners: [DVec2; 4]) -> Vec<Frame> {
        let pieces: Vec<&Piece> = run.iter().map(|(_, step)| &step.from).collect();
        let origin = pieces.first().map_or(DVec2::ZERO, |first| first.pivot - self.corner);
        let origin = origin.clamp(-self.end, 2.0 * self.end).map(|at| round_to(at, 2));
        let pivot = origin + self.corner;
        let follow = |last: &mut Placing, piece: &&Piece| {
            *last = Placing { slant: 0.0, ..last.followed_by(&piece.stage_from_picture, pivot) };
            Some(*last)
        };
        let placings: Vec<_> = pieces.iter().scan(Placing::IDENTITY, follow).collect();
        let outline = corners.map(|corner| corner - pivot);
        let kept = thin(&run.iter().map(|(at, _)| *at as f64).collect::<Vec<_>>(), |from, to, progress, at| {
            let alpha = pieces[from].alpha + (pieces[to].alpha - pieces[from].alpha) * progress;
            let pixels = placings[from].lerp(&placings[to], progress).distance(&placings[at], &outline);
            f64::max(pixels / ON_FRAME_PIXELS, (alpha - pieces[at].alpha).abs() / ALPHA_TOLERANCE)
        });
        let elem = |index: usize| {
            let Placing { position, rotation, scale, .. } = placings[index];
            json!({
                "scaleX": number(scale.x, 5),
                "scaleY": number(scale.y, 5),
                "rotation": number(rotation, 3),
                "originX": number(origin.x, 2),
                "originY": number(origin.y, 2),
                "x": number(position.x, 2),
                "y": number(position.y, 2),
                "alpha": number(pieces[index].alpha * 100.0, 1),
            })
        };
        let frame = |(place, index): (usize, &usize)| {
            let tweens = kept.get(place + 1).is_some_and(|next| elem(*next) != elem(*index));
            Frame { start: run[*index].0, tweens, elem: Some(elem(*index)) }
        };
        kept.iter().enumerate().map(frame).collect()
    }
}

/// Rounded, and `1` for `1.0`.
pub(super) fn number(value: f64, decimals: i32) -> Value {
    let value = round_to(value, decimals);
    if value == f64::from(value as i32) { (value as i32).into() } else { value.into() }
}

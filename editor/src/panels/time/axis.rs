//! Where each frame is across the timeline.

use eframe::egui::Rangef;

/// Room before frame 0, so that its keys are not cut in half.
const LEFT_MARGIN: f64 = 22.0;
const POINTS_PER_FRAME: (f64, f64) = (0.005, 80.0);

/// Maps frames to screen points and back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeAxis {
    /// The part of the screen that shows time.
    pub span: Rangef,
    first_frame: f64,
    points_per_frame: f64,
}

impl TimeAxis {
    /// Shows all of an action `length` frames long, with some room after it.
    pub fn fitted(span: Rangef, length: u32) -> Self {
        let frames = f64::from(length.max(10)) * 1.2;
        let points_per_frame = (f64::from(span.span()) - LEFT_MARGIN) / frames;
        Self {
            span,
            first_frame: 0.0,
            points_per_frame: points_per_frame.clamp(POINTS_PER_FRAME.0, POINTS_PER_FRAME.1),
        }
    }

    pub fn x(&self, frame: f64) -> f32 {
        self.span.min + (LEFT_MARGIN + (frame - self.first_frame) * self.points_per_frame) as f32
    }

    pub fn frame(&self, x: f32) -> f64 {
        self.first_frame + (f64::from(x - self.span.min) - LEFT_MARGIN) / self.points_per_frame
    }

    /// The whole frame nearest to `x`.
    pub fn nearest_frame(&self, x: f32) -> u32 {
        self.frame(x).round() as u32
    }

    /// Slides the frames to the right by `points`, no further than frame 0.
    pub fn scroll(&mut self, points: f32) {
        self.first_frame = (self.first_frame - f64::from(points) / self.points_per_frame).max(0.0);
    }

    /// Turns the page if `frame` is out of sight.
    pub fn reveal(&mut self, frame: f64) {
        if !self.span.contains(self.x(frame)) {
            self.scroll(self.span.min + self.span.span() * 0.1 - self.x(frame));
        }
    }

    /// Zooms, keeping the frame at `x` where it is.
    pub fn zoom(&mut self, factor: f32, x: f32) {
        let anchor = self.frame(x);
        self.points_per_frame =
            (self.points_per_frame * f64::from(factor)).clamp(POINTS_PER_FRAME.0, POINTS_PER_FRAME.1);
        self.scroll(x - self.x(anchor));
    }

    /// The smallest round number of frames that is at least `points` wide and a multiple of `unit`.
    pub fn step(&self, points: f64, unit: u32) -> u32 {
        let round_numbers = (0..7).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u32.pow(power)));
        let mut fitting = round_numbers.filter(|step| f64::from(*step) * self.points_per_frame >= points);
        fitting.find(|step| step.is_multiple_of(unit)).unwrap_or(unit)
    }

    /// The multiples of `step` that are in sight.
    pub fn frames_in_sight(&self, step: u32) -> impl Iterator<Item = u32> + use<> {
        let first = self.frame(self.span.min) as u32 / step * step;
        (first..=self.frame(self.span.max) as u32).step_by(step as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_keeps_the_frame_under_the_pointer() {
        let mut axis = TimeAxis::fitted(Rangef::new(200.0, 1000.0), 48);
        let x = axis.x(30.0);
        axis.zoom(2.5, x);
        assert!((axis.frame(x) - 30.0).abs() < 1e-4);
        assert_eq!(axis.nearest_frame(axis.x(31.0) + 3.0), 31);
    }
}

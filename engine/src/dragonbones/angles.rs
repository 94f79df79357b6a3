//! Which way round a bone turns between two keys.
//!
//! Keys exactly half a turn apart are common, and there the runtime's rounding picks the direction.
//! So the choice is made in radians as it is there, and the result given in the file's own degrees.

use std::f64::consts::{PI, TAU};

/// The same direction within half a turn of zero.
pub fn wrap_radians(radians: f64) -> f64 {
    let rest = (radians + PI) % TAU;
    if rest > 0.0 { rest - PI } else { rest + PI }
}

/// `degrees` plus the whole turns that bring it closest to `radians`.
fn turned_to(degrees: f64, radians: f64) -> f64 {
    degrees + 360.0 * ((radians.to_degrees() - degrees) / 360.0).round()
}

/// The same direction within half a turn of zero.
pub fn wrap(degrees: f64) -> f64 {
    turned_to(degrees, wrap_radians(degrees.to_radians()))
}

/// The direction `to`, reached from `from` the short way round.
pub fn short_way(from: f64, to: f64) -> f64 {
    let stored = |degrees: f64| f64::from(degrees.to_radians() as f32);
    turned_to(to, from.to_radians() + wrap_radians(stored(to) - stored(from)))
}

/// Turns the angles of successive keys into one continuous angle.
#[derive(Default)]
pub struct Winding {
    previous_radians: Option<f64>,
    turns: f64,
}

impl Winding {
    /// For a key that is taken as written. `turns` is what it asks for on the way to the next.
    pub fn follow(&mut self, degrees: f64, turns: f64) -> f64 {
        self.step(degrees, degrees.to_radians(), turns)
    }

    /// For a key that is first brought within half a turn of zero.
    pub fn follow_wrapped(&mut self, degrees: f64, turns: f64) -> f64 {
        self.step(degrees, wrap_radians(degrees.to_radians()), turns)
    }

    fn step(&mut self, degrees: f64, written: f64, next_turns: f64) -> f64 {
        let radians = match self.previous_radians {
            None => written,
            Some(previous) if self.turns == 0.0 => previous + wrap_radians(written - previous),
            Some(previous) => {
                let already_that_way = if self.turns > 0.0 { written >= previous } else { written <= previous };
                let turns = if already_that_way { self.turns - self.turns.signum() } else { self.turns };
                previous + written - previous + TAU * turns
            }
        };
        *self = Self { previous_radians: Some(radians), turns: next_turns };
        turned_to(degrees, radians)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn followed(keys: &[(f64, f64)]) -> Vec<f64> {
        let mut winding = Winding::default();
        keys.iter().map(|&(degrees, turns)| winding.follow(degrees, turns)).collect()
    }

    #[test]
    fn keys_take_the_short_way() {
        assert_eq!(followed(&[(170.0, 0.0), (-170.0, 0.0), (-10.0, 0.0)]), [170.0, 190.0, 350.0]);
    }

    #[test]
    fn one_turn_only_picks_the_direction() {
        assert_eq!(followed(&[(0.0, 1.0), (90.0, 0.0)]), [0.0, 90.0]);
        assert_eq!(followed(&[(0.0, 1.0), (-90.0, 0.0)]), [0.0, 270.0]);
        assert_eq!(followed(&[(0.0, -2.0), (-90.0, 0.0)]), [0.0, -450.0]);
    }

    #[test]
    fn half_a_turn_goes_the_way_of_the_runtime() {
        assert_eq!([wrap(180.0), wrap(-180.0)], [180.0, 180.0]);
        assert_eq!([short_way(180.0, 0.0), short_way(-180.0, 0.0)], [360.0, -360.0]);
    }
}

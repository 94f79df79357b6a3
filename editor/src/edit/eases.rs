//! Choosing and shaping the ease that follows a key.

use moorea_engine::unstable::{ActionId, Channel, Direction, Document, Ease, Key, Subject, Track};

use super::keys::{self, KeyId, KeySet};

/// A Bézier that is a straight line, with its handles a third of the way along.
const STRAIGHT: [f64; 4] = [1.0 / 3.0, 1.0 / 3.0, 2.0 / 3.0, 2.0 / 3.0];

/// Gives keys an ease. Those of channels that cannot tween go on holding.
pub fn set(document: &mut Document, action: ActionId, chosen: &KeySet, ease: &Ease) {
    change(document, action, chosen, |_, key| key.ease = ease.clone());
}

/// Makes the keys that hold tween. The others keep their ease.
pub fn tween(document: &mut Document, action: ActionId, chosen: &KeySet) {
    change(document, action, chosen, |_, key| {
        if key.ease == Ease::Hold {
            key.ease = Ease::Linear;
        }
    });
}

fn change(document: &mut Document, action: ActionId, chosen: &KeySet, change: impl Fn((Subject, Channel), &mut Key)) {
    keys::rearrange(document, action, chosen, |track, keys| {
        keys.iter_mut().filter(|_| track.1.tweens()).for_each(|key| change(track, key));
    });
}

/// Turns the handles on both sides of each key so that the curve runs through it with no corner and no overshoot.
pub fn smooth(document: &mut Document, action: ActionId, chosen: &KeySet) {
    let Some(action) = document.root_mut().action_mut(action) else { return };
    let loop_length = (action.plays == 0).then_some(f64::from(action.length));
    for (subject, channel, _) in keys::by_track(action, chosen) {
        let is_chosen = |key: &Key| chosen.contains(&KeyId::new(subject, channel, key.at));
        action.edit_track(subject, channel, |track| *track = smoothed(track, is_chosen, loop_length));
    }
}

fn smoothed(track: &Track, is_chosen: impl Fn(&Key) -> bool, loop_length: Option<f64>) -> Track {
    let keys = track.keys();
    let slope_after = |index: usize| {
        let (key, next) = (keys.get(index)?, keys.get(index + 1)?);
        Some((next.value.number()? - key.value.number()?) / (next.at - key.at))
    };
    let is_closed_loop = matches!(keys, [first, .., last] if first.at == 0.0 && Some(last.at) == loop_length && first.value == last.value);
    let slopes_around = |index: usize| match is_closed_loop && (index == 0 || index + 1 == keys.len()) {
        true => (slope_after(keys.len() - 2), slope_after(0)),
        false => (index.checked_sub(1).and_then(slope_after), slope_after(index)),
    };
    // The harmonic mean of the two sides never overshoots; peaks and open ends are level.
    let slope_at = |index: usize| match slopes_around(index) {
        (Some(before), Some(after)) if before * after > 0.0 => 2.0 * before * after / (before + after),
        _ => 0.0,
    };
    let reshape = |(index, key): (usize, &Key)| {
        let (leaves, arrives) = (is_chosen(key), keys.get(index + 1).is_some_and(&is_chosen));
        let moving = slope_after(index).filter(|slope| *slope != 0.0 && key.ease != Ease::Hold);
        let Some(slope) = moving.filter(|_| leaves || arrives) else { return key.clone() };
        let [mut x1, mut y1, mut x2, mut y2] = if leaves && arrives { STRAIGHT } else { as_bezier(&key.ease) };
        if leaves {
            (x1, y1) = (STRAIGHT[0], slope_at(index) / slope / 3.0);
        }
        if arrives {
            (x2, y2) = (STRAIGHT[2], 1.0 - slope_at(index + 1) / slope / 3.0);
        }
        Key { ease: Ease::Bezier([x1, y1, x2, y2]), ..key.clone() }
    };
    keys.iter().enumerate().map(reshape).collect()
}

/// The same motion, run backward.
pub fn mirrored(ease: &Ease) -> Ease {
    match ease {
        Ease::Named(curve, Direction::In) => Ease::Named(*curve, Direction::Out),
        Ease::Named(curve, Direction::Out) => Ease::Named(*curve, Direction::In),
        Ease::Bezier([x1, y1, x2, y2]) => Ease::Bezier([1.0 - x2, 1.0 - y2, 1.0 - x1, 1.0 - y1]),
        Ease::Table(samples) => Ease::Table(samples.iter().rev().map(|sample| 1.0 - sample).collect()),
        symmetric => symmetric.clone(),
    }
}

/// The control points of the Bézier closest to an ease.
pub fn as_bezier(ease: &Ease) -> [f64; 4] {
    match ease {
        Ease::Bezier(controls) => *controls,
        Ease::Hold | Ease::Linear => STRAIGHT,
        Ease::Named(..) | Ease::Table(_) => fit(ease),
    }
}

/// Walks the two x downhill in shrinking steps, from the best of a coarse grid, as there are false valleys. For each
/// pair the best two y follow by least squares.
fn fit(ease: &Ease) -> [f64; 4] {
    let samples: Vec<_> = (1..24).map(|step| f64::from(step) / 24.0).map(|t| (t, ease.progress(t))).collect();
    let tenths = || (0..=10).map(|tenth| f64::from(tenth) / 10.0);
    let grid = tenths().flat_map(|x1| tenths().map(move |x2| (x1, x2))).map(|(x1, x2)| fit_heights(&samples, x1, x2));
    let mut best = grid.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, STRAIGHT));
    let mut step = 0.05;
    for _ in 0..40 {
        let (error, [x1, _, x2, _]) = best;
        let around = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, 1), (-1, 1), (1, -1)].map(|(a, b): (i8, i8)| {
            let moved = |x: f64, way: i8| (x + step * f64::from(way)).clamp(0.0, 1.0);
            fit_heights(&samples, moved(x1, a), moved(x2, b))
        });
        match around.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).filter(|found| found.0 < error - 1e-9) {
            Some(better) => best = better,
            None if step < 0.01 => break,
            None => step /= 2.0,
        }
    }
    best.1
}

/// The squared error and the control points of the best Bézier with these x.
fn fit_heights(samples: &[(f64, f64)], x1: f64, x2: f64) -> (f64, [f64; 4]) {
    let height = |y1, y2, t| Ease::Bezier([x1, y1, x2, y2]).progress(t);
    // A Bézier's height is linear in y1 and y2, so three curves give its parts.
    let parts = |&(t, wanted): &(f64, f64)| {
        let base = height(0.0, 0.0, t);
        [height(1.0, 0.0, t) - base, height(0.0, 1.0, t) - base, wanted - base]
    };
    let rows: Vec<_> = samples.iter().map(parts).collect();
    let sum = |i: usize, j: usize| rows.iter().map(|row| row[i] * row[j]).sum::<f64>();
    let determinant = sum(0, 0) * sum(1, 1) - sum(0, 1).powi(2);
    let y1 = (sum(0, 2) * sum(1, 1) - sum(1, 2) * sum(0, 1)) / determinant;
    let y2 = (sum(1, 2) * sum(0, 0) - sum(0, 2) * sum(0, 1)) / determinant;
    (rows.iter().map(|[a, b, wanted]| (a * y1 + b * y2 - wanted).powi(2)).sum(), [x1, y1, x2, y2])
}

#[cfg(test)]
mod tests {
    use moorea_engine::unstable::Value;

    use super::*;

    #[test]
    fn smoothing_carries_the_speed_through_the_ends_of_a_closed_loop_only() {
        let first_and_last_slopes = |end: f64, loop_length: Option<f64>| {
            let keys = [(0.0, 0.0), (6.0, 6.0), (18.0, -6.0), (24.0, end)];
            let track = keys.into_iter().map(|(at, x)| Key::new(at, Value::Number(x), Ease::Linear)).collect();
            let smooth = smoothed(&track, |_| true, loop_length);
            let [first, last] = [0, 2].map(|index| as_bezier(&smooth.keys()[index].ease));
            [first[1] / first[0], (1.0 - last[3]) / (1.0 - last[2])].map(|slope| (slope * 100.0).round() / 100.0)
        };
        assert_eq!(first_and_last_slopes(0.0, Some(24.0)), [1.0, 1.0]);
        for (end, loop_length) in [(0.0, None), (0.0, Some(30.0)), (1.0, Some(24.0))] {
            assert_eq!(first_and_last_slopes(end, loop_length), [0.0, 0.0]);
        }
    }

    #[test]
    fn a_table_made_from_a_bezier_is_fitted_within_one_percent() {
        for controls in [[0.25, 0.1, 0.25, 1.0], [0.5, 0.0, 0.5, 1.0], [0.7, -0.4, 0.9, 0.6], [0.1, 0.6, 0.3, 1.4]] {
            let times = || (0..=40).map(|step| f64::from(step) / 40.0);
            let table = Ease::Table(times().map(|t| Ease::Bezier(controls).progress(t)).collect());
            let fitted = Ease::Bezier(as_bezier(&table));
            let worst = times().map(|t| (fitted.progress(t) - table.progress(t)).abs()).fold(0.0, f64::max);
            assert!(worst < 0.01, "{controls:?} became {fitted:?}, {worst} away");
        }
    }
}

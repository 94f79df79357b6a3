//! When the keys of a JSON timeline fall, and how each moves on.

use super::values;
use crate::doc::Ease;
use crate::dragonbones::eases;
use crate::dragonbones::node::{Node, Result};
use crate::dragonbones::timeline::{Key, Timeline, Timing};

/// A list of keys that are placed in time and not yet read.
pub struct KeyList<'a> {
    pub keys: Vec<PlacedKey<'a>>,
    timing: Timing,
}

pub struct PlacedKey<'a> {
    pub node: Node<'a>,
    pub frame: u32,
    /// How long its tween takes; 0 if it cannot have one.
    pub span: u32,
}

impl<'a> KeyList<'a> {
    /// The keys in `field` of `timeline` that start within an action of `length` frames.
    pub fn place(timeline: Node<'a>, field: &str, length: u32) -> Result<Self> {
        let mut nodes = timeline.items(field)?.peekable();
        let (mut keys, mut frame) = (Vec::new(), 0);
        while let Some(node) = nodes.next().filter(|_| frame <= length) {
            let duration = if nodes.peek().is_some() { duration(node)? } else { length - frame };
            let next = frame.saturating_add(duration.max(1));
            // With the next key dropped there is nothing to tween to.
            keys.push(PlacedKey { node, frame, span: if next <= length { duration } else { 0 } });
            frame = next;
        }
        // The runtime keeps these in 16 bits.
        let percent = |field, default| timeline.number(field, default).map(|it| (it * 100.0).round() as i64 as u16);
        let timing = Timing { scale_percent: percent("scale", 1.0)?, offset_percent: percent("offset", 0.0)? };
        Ok(Self { keys, timing })
    }

    /// Reads each key's value. A key without an ease holds.
    pub fn read<T>(&self, value: impl FnMut(Node) -> Result<T>) -> Result<Timeline<T>> {
        self.read_with(|key| ease(key, None), value)
    }

    pub fn read_with<T>(
        &self,
        ease: impl Fn(&PlacedKey) -> Result<Ease>,
        mut value: impl FnMut(Node) -> Result<T>,
    ) -> Result<Timeline<T>> {
        let key = |key: &PlacedKey| Ok(Key { frame: key.frame.into(), value: value(key.node)?, ease: ease(key)? });
        Ok(Timeline { keys: self.keys.iter().map(key).collect::<Result<_>>()?, timing: self.timing })
    }
}

/// A key's gap to the next, in whole frames.
pub fn duration(key: Node) -> Result<u32> {
    let frames = key.number("duration", 1.0)?;
    if frames < 0.0 {
        return Err(key.fault(format!("the duration is {frames}, and cannot be negative")));
    }
    Ok(frames.ceil() as u32)
}

/// A key's ease; `fallback` is the `tweenEasing` of one that does not mention its own.
pub fn ease(key: &PlacedKey, fallback: Option<f64>) -> Result<Ease> {
    /// How versions 2.3 and 3.0 ask for the action's easing.
    const AUTOMATIC: f64 = 10.0;
    let curve = values::points(key.node, "curve")?;
    let easing = match key.node.optional_number("tweenEasing")? {
        Some(AUTOMATIC) if fallback.is_some() => fallback,
        None if !key.node.mentions("tweenEasing") => fallback,
        written => written,
    };
    Ok(match easing {
        _ if key.span == 0 => Ease::Hold,
        _ if curve.len() >= 2 => eases::from_curve(&curve, key.span),
        Some(easing) => eases::from_easing(easing, key.span),
        None => Ease::Hold,
    })
}

//! The layout of a .dbbin: a JSON header, then flat arrays that the header points into.

use std::cell::Cell;

use glam::DVec2;

use crate::dragonbones::node::{Node, Result};
use crate::limits;

/// Parts of a file may point at the same numbers, so a small one could otherwise ask for endless work.
const READS_PER_BYTE_OF_FILE: usize = 16;
/// Lets many keys share a few colours, and deform keys their still vertices, however small the file.
const SPARE_READS: usize = 1 << 22;

/// The header's text and the bytes after it.
pub fn split_binary(bytes: &[u8]) -> Result<(&[u8], &[u8])> {
    let parts = || {
        let (length, rest) = bytes.get(8..)?.split_first_chunk()?;
        rest.split_at_checked(u32::from_le_bytes(*length) as usize)
    };
    Ok(parts().ok_or("the file is cut off inside its header")?)
}

pub struct Arrays<'a> {
    pub ints: Array<'a>,
    pub floats: Array<'a>,
    pub key_ints: Array<'a>,
    pub key_floats: Array<'a>,
    pub keys: Array<'a>,
    pub timelines: Array<'a>,
    pub colours: Array<'a>,
}

impl<'a> Arrays<'a> {
    pub fn new(header: Node, body: &'a [u8]) -> Result<Self> {
        let ranges = header.numbers("offset")?;
        let array = |place: usize, name, holds_floats| -> Result<Array<'a>> {
            let range = ranges.as_chunks().0.get(place);
            let &[start, length] = range.ok_or_else(|| format!("the header does not say where the {name} are"))?;
            let bytes = body.get(start as usize..).and_then(|rest| rest.get(..length as usize));
            let bytes = bytes.ok_or_else(|| format!("the file is cut off before the end of its {name}"))?;
            let reads = body.len().saturating_mul(READS_PER_BYTE_OF_FILE).saturating_add(SPARE_READS);
            Ok(Array { name, bytes, holds_floats, reads_left: Cell::new(reads.min(limits::EXPANDED_NUMBERS)) })
        };
        // Before 5.6, colours are among the other whole numbers.
        let colours = if ranges.get(13).is_some_and(|length| *length > 0.0) { 6 } else { 0 };
        Ok(Self {
            ints: array(0, "mesh indices", false)?,
            floats: array(1, "mesh points", true)?,
            key_ints: array(2, "whole key values", false)?,
            key_floats: array(3, "key values", true)?,
            keys: array(4, "keys", false)?,
            timelines: array(5, "timelines", false)?,
            colours: array(colours, "colours", false)?,
        })
    }
}

/// 16-bit whole numbers or 32-bit floats.
pub struct Array<'a> {
    name: &'static str,
    bytes: &'a [u8],
    holds_floats: bool,
    reads_left: Cell<usize>,
}

impl Array<'_> {
    pub fn from(&self, index: usize) -> Cursor<'_> {
        Cursor { array: self, index }
    }

    fn get(&self, index: usize) -> Option<f64> {
        if self.holds_floats {
            self.bytes.as_chunks().0.get(index).map(|bytes| f32::from_le_bytes(*bytes).into())
        } else {
            self.bytes.as_chunks().0.get(index).map(|bytes| i16::from_le_bytes(*bytes).into())
        }
    }
}

/// Reads an array onward from some place.
pub struct Cursor<'a> {
    array: &'a Array<'a>,
    index: usize,
}

impl Cursor<'_> {
    pub fn number(&mut self) -> Result<f64> {
        let (name, index) = (self.array.name, self.index);
        let damaged = |cause| format!("the file is damaged: entry {index} of its {name} {cause}");
        let number = self.array.get(index).ok_or_else(|| damaged("does not exist"))?;
        if !(-limits::NUMBER..=limits::NUMBER).contains(&number) {
            return Err(damaged("is not a usable number").into());
        }
        let reads_left = self.array.reads_left.get().checked_sub(1);
        self.array.reads_left.set(reads_left.ok_or_else(|| damaged("is used more often than the limit allows"))?);
        self.index += 1;
        Ok(number)
    }

    /// A count or an offset, which has no sign.
    pub fn index(&mut self) -> Result<usize> {
        Ok(usize::from(self.number()? as i16 as u16))
    }

    pub fn point(&mut self) -> Result<DVec2> {
        Ok(DVec2::new(self.number()?, self.number()?))
    }

    pub fn numbers(&mut self, count: usize) -> Result<Vec<f64>> {
        (0..count).map(|_| self.number()).collect()
    }
}

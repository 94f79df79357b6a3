//! Big-endian fields, read from a slice that may end too soon.

/// What is left to read. An error is the cause alone.
#[derive(Clone, Copy)]
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], String> {
        self.0.split_off(..count).ok_or_else(|| "it ends too soon".to_owned())
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], String> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N)?);
        Ok(array)
    }

    pub fn u8(&mut self) -> Result<u8, String> {
        self.array().map(u8::from_be_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, String> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn i16(&mut self) -> Result<i16, String> {
        self.array().map(i16::from_be_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, String> {
        self.array().map(u32::from_be_bytes)
    }

    /// A length of four bytes, or of eight where a PSB widens it.
    pub fn length(&mut self, is_wide: bool) -> Result<usize, String> {
        let length = if is_wide { self.array().map(u64::from_be_bytes)? } else { self.u32()?.into() };
        Ok(usize::try_from(length).unwrap_or(usize::MAX))
    }

    /// A length, and then that many bytes.
    pub fn section(&mut self, is_wide: bool) -> Result<Self, String> {
        let length = self.length(is_wide)?;
        self.take(length).map(Self)
    }
}

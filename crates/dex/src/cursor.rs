//! The one place where bytes of the input are read.

use crate::{Error, Result};

/// A reader of a slice that checks every bound.
#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    rest: &'a [u8],
    /// What is being read, for errors.
    what: &'static str,
}

impl<'a> Cursor<'a> {
    pub fn at(bytes: &'a [u8], offset: usize, what: &'static str) -> Result<Self> {
        Ok(Self { rest: bytes.get(offset..).ok_or(Error::Truncated(what))?, what })
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn bytes(&mut self, length: usize) -> Result<&'a [u8]> {
        let (head, rest) = self.rest.split_at_checked(length).ok_or(Error::Truncated(self.what))?;
        self.rest = rest;
        Ok(head)
    }

    #[inline]
    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let Some((head, rest)) = self.rest.split_first_chunk() else { return Err(Error::Truncated(self.what)) };
        self.rest = rest;
        Ok(*head)
    }

    #[inline]
    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    #[inline]
    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    #[inline]
    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// A LEB128 number and how many bits it had. As in ART, the fifth byte always ends it.
    #[inline]
    fn leb(&mut self) -> Result<(u32, u32)> {
        let (mut value, mut bits) = (0, 0);
        loop {
            let byte = self.u8()?;
            value |= u32::from(byte & 0x7f) << bits;
            bits += 7;
            if byte < 0x80 || bits > 28 {
                return Ok((value, bits.min(32)));
            }
        }
    }

    #[inline]
    pub fn uleb(&mut self) -> Result<u32> {
        Ok(self.leb()?.0)
    }

    pub fn sleb(&mut self) -> Result<i32> {
        let (value, bits) = self.leb()?;
        Ok((value << (32 - bits)) as i32 >> (32 - bits))
    }

    /// An index stored plus one, with zero for none.
    pub fn optional_uleb(&mut self) -> Result<Option<u32>> {
        Ok(self.uleb()?.checked_sub(1))
    }

    /// Reads `count` items, once the input has shown that it holds `least_size` bytes for each.
    pub fn list<T>(
        &mut self,
        count: u32,
        least_size: usize,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        if count as usize > self.rest.len() / least_size {
            return Err(Error::Truncated(self.what));
        }
        // Lists nest, and each could claim the whole rest of the file.
        let mut items = Vec::with_capacity((count as usize).min(4096));
        for _ in 0..count {
            items.push(read(self)?);
        }
        Ok(items)
    }
}

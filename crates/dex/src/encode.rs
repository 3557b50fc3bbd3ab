//! Writes numbers and single instructions.

use crate::opcode::{self, Format};
use crate::{Arguments, Code, Error, Instruction, Result};

/// Writes of numbers in a dex file's encodings.
pub(crate) trait Output {
    fn u16(&mut self, value: u16);
    fn u32(&mut self, value: u32);
    fn uleb(&mut self, value: u32);
    fn sleb(&mut self, value: i32);
    fn align(&mut self, to: usize);
}

impl Output for Vec<u8> {
    #[inline]
    fn u16(&mut self, value: u16) {
        self.extend_from_slice(&value.to_le_bytes());
    }

    #[inline]
    fn u32(&mut self, value: u32) {
        self.extend_from_slice(&value.to_le_bytes());
    }

    #[inline]
    fn uleb(&mut self, mut value: u32) {
        while value >= 0x80 {
            self.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.push(value as u8);
    }

    fn sleb(&mut self, mut value: i32) {
        while !(-0x40..0x40).contains(&value) {
            self.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.push(value as u8 & 0x7f);
    }

    fn align(&mut self, to: usize) {
        self.resize(self.len().next_multiple_of(to), 0);
    }
}

const DOES_NOT_FIT: Error = Error::TooLarge("an operand does not fit its instruction");

fn register(number: u16, bits: u32) -> Result<u64> {
    if u32::from(number) >> bits == 0 { Ok(number.into()) } else { Err(DOES_NOT_FIT) }
}

pub(crate) fn fits(value: i64, bits: u32) -> bool {
    matches!(value >> (bits - 1), 0 | -1)
}

fn signed(value: i64, bits: u32) -> Result<u64> {
    if fits(value, bits) { Ok(value as u64 & ((1 << bits) - 1)) } else { Err(DOES_NOT_FIT) }
}

impl Code<'_> {
    pub(crate) fn append(&mut self, instruction: &Instruction) -> Result<()> {
        use Format::*;

        let &Instruction { opcode, info, a, b, c, literal, arguments, .. } = instruction;
        let address = self.units();
        let mut short_index = |unit, index| {
            u64::from(u16::try_from(index).unwrap_or_else(|_| {
                self.long_indices.insert(address + unit, index);
                0
            }))
        };
        let index = if info.format == F31c { instruction.index.into() } else { short_index(1, instruction.index) };
        let proto = short_index(3, instruction.proto);
        let nibbles = || Ok(register(a, 4)? | register(b, 4)? << 4);
        // The byte after the opcode, and the units after that.
        let (byte, rest) = match (info.format, arguments) {
            (F10x, _) => (0, 0),
            (F12x, _) => (nibbles()?, 0),
            (F11n, _) => (register(a, 4)? | signed(literal, 4)? << 4, 0),
            (F11x, _) => (register(a, 8)?, 0),
            (F10t, _) => (signed(literal, 8)?, 0),
            (F20t, _) => (0, signed(literal, 16)?),
            (F30t, _) => (0, signed(literal, 32)?),
            (F22x, _) => (register(a, 8)?, b.into()),
            (F21t | F21s, _) => (register(a, 8)?, signed(literal, 16)?),
            (F21h, _) => {
                let shift = if opcode == opcode::CONST_HIGH16 { 16 } else { 48 };
                if literal.trailing_zeros() < shift {
                    return Err(DOES_NOT_FIT);
                }
                (register(a, 8)?, signed(literal >> shift, 16)?)
            }
            (F21c | F31c, _) => (register(a, 8)?, index),
            (F23x, _) => (register(a, 8)?, register(b, 8)? | register(c, 8)? << 8),
            (F22b, _) => (register(a, 8)?, register(b, 8)? | signed(literal, 8)? << 8),
            (F22t | F22s, _) => (nibbles()?, signed(literal, 16)?),
            (F22c, _) => (nibbles()?, index),
            (F32x, _) => (0, u64::from(a) | u64::from(b) << 16),
            (F31i | F31t, _) => (register(a, 8)?, signed(literal, 32)?),
            (F51l, _) => (register(a, 8)?, literal as u64),
            (F35c | F45cc, _) if arguments.iter().len() <= 5 => {
                let mut list = 0;
                for (number, shift) in arguments.iter().zip((0..).step_by(4)) {
                    list |= register(number, 4)? << shift;
                }
                ((arguments.iter().len() as u64) << 4 | list >> 16, index | (list & 0xffff) << 16 | proto << 32)
            }
            (F3rc | F4rcc, Arguments::Range { count, first }) => {
                (count.into(), index | u64::from(first) << 16 | proto << 32)
            }
            (F35c | F45cc | F3rc | F4rcc, _) => return Err(DOES_NOT_FIT),
        };
        let bytes = self.bytes.to_mut();
        bytes.extend([opcode, byte as u8]);
        bytes.extend_from_slice(&rest.to_le_bytes()[..(info.format.units() as usize - 1) * 2]);
        Ok(())
    }
}

//! Decodes a method's instructions and their payloads.

use std::collections::BTreeMap;

use crate::cursor::Cursor;
use crate::opcode::{self, Format, Info, Pool};
use crate::{Code, Error, Result};

pub(crate) const PACKED_SWITCH_PAYLOAD: u16 = 0x100;
pub(crate) const SPARSE_SWITCH_PAYLOAD: u16 = 0x200;
pub(crate) const ARRAY_PAYLOAD: u16 = 0x300;

/// One instruction. Operands that its format lacks are zero. A payload is a `nop` of more than one unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Instruction {
    pub address: u32,
    pub units: u32,
    pub opcode: u8,
    pub info: &'static Info,
    /// The first register. The registers are in the order in which assembly lists them.
    pub a: u16,
    pub b: u16,
    pub c: u16,
    /// A constant, sign-extended and shifted into place, or a branch's distance.
    pub literal: i64,
    /// An index into the pool that `info` names.
    pub index: u32,
    /// The prototype of `invoke-polymorphic`.
    pub proto: u32,
    pub arguments: Arguments,
}

impl Instruction {
    /// An instruction for [`crate::Assembler`], with up to three registers.
    ///
    /// # Panics
    /// If the opcode is not in use.
    pub fn new(opcode: u8, registers: &[u16]) -> Self {
        let info = opcode::info(opcode).expect("an opcode that is in use");
        let [a, b, c] = [0, 1, 2].map(|position| registers.get(position).copied().unwrap_or(0));
        let (units, arguments) = (info.format.units(), Arguments::Range { count: 0, first: 0 });
        Self { address: 0, units, opcode, info, a, b, c, literal: 0, index: 0, proto: 0, arguments }
    }

    pub fn with_index(self, index: u32) -> Self {
        Self { index, ..self }
    }

    pub fn with_literal(self, literal: i64) -> Self {
        Self { literal, ..self }
    }

    pub fn with_arguments(self, arguments: Arguments) -> Self {
        Self { arguments, ..self }
    }

    /// The same operands under another opcode, which must be in use.
    pub fn with_opcode(self, opcode: u8) -> Self {
        let Self { info, units, .. } = Self::new(opcode, &[]);
        Self { opcode, info, units, ..self }
    }

    pub fn is_payload(&self) -> bool {
        self.opcode == opcode::NOP && self.units > 1
    }

    /// Where a branch goes, or where a payload is.
    pub fn target(&self) -> Result<u32> {
        u32::try_from(i64::from(self.address) + self.literal)
            .map_err(|_| Error::Malformed("a branch leaves its method"))
    }
}

/// The registers that a call passes. A long or a double takes two.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arguments {
    List { count: u8, registers: [u8; 5] },
    Range { count: u8, first: u16 },
}

impl Arguments {
    pub fn iter(self) -> impl ExactSizeIterator<Item = u16> {
        let (Self::List { count, .. } | Self::Range { count, .. }) = self;
        (0..count).map(move |i| match self {
            Self::List { registers, .. } => registers.get(usize::from(i)).copied().unwrap_or(0).into(),
            Self::Range { first, .. } => first.saturating_add(i.into()),
        })
    }
}

/// An index in a method's code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reference {
    /// The address of the instruction that holds the index.
    pub address: u32,
    pub opcode: u8,
    pub pool: Pool,
    pub index: u32,
    /// The unit that holds it.
    pub(crate) unit: u32,
}

/// The payload of `fill-array-data`.
pub struct ArrayData<'a> {
    pub element_size: u16,
    /// The elements, little-endian.
    pub bytes: &'a [u8],
}

/// An iterator over a method's instructions, which ends after the first error.
pub struct Instructions<'a> {
    rest: &'a [u8],
    address: u32,
    long_indices: &'a BTreeMap<u32, u32>,
}

impl Iterator for Instructions<'_> {
    type Item = Result<Instruction>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        let mut decoded = decode(self.rest, self.address);
        match &mut decoded {
            Ok(instruction) => {
                if instruction.info.pool.is_some() && !self.long_indices.is_empty() {
                    let long =
                        |unit| self.long_indices.get(&(self.address + unit)).filter(|_| unit < instruction.units);
                    instruction.index = long(1).copied().unwrap_or(instruction.index);
                    instruction.proto = long(3).copied().unwrap_or(instruction.proto);
                }
                self.rest = &self.rest[instruction.units as usize * 2..];
                self.address += instruction.units;
            }
            Err(_) => self.rest = &[],
        }
        Some(decoded)
    }
}

/// What the instruction at the start of `bytes` is, and its length in units, which `bytes` is sure to hold.
#[inline]
pub(crate) fn measure(bytes: &[u8]) -> Result<(&'static Info, u32)> {
    const WHAT: &str = "an instruction";
    let &[number, high, ..] = bytes else { return Err(Error::Truncated(WHAT)) };
    let Some(info) = opcode::info(number) else { return Err(Error::Malformed("an opcode is not in use")) };
    let mut units = u64::from(info.format.units());
    if number == opcode::NOP && high != 0 {
        let mut payload = Cursor::at(bytes, 0, WHAT)?;
        units = match payload.u16()? {
            PACKED_SWITCH_PAYLOAD => 4 + u64::from(payload.u16()?) * 2,
            SPARSE_SWITCH_PAYLOAD => 2 + u64::from(payload.u16()?) * 4,
            ARRAY_PAYLOAD => 4 + (u64::from(payload.u16()?) * u64::from(payload.u32()?)).div_ceil(2),
            _ => 1,
        };
    }
    if units * 2 > bytes.len() as u64 { Err(Error::Truncated(WHAT)) } else { Ok((info, units as u32)) }
}

#[inline]
fn decode(bytes: &[u8], address: u32) -> Result<Instruction> {
    use Format::*;

    let (info, units) = measure(bytes)?;
    let unit = |i: usize| u16::from_le_bytes([bytes[i * 2], bytes[i * 2 + 1]]);
    let pair = |i: usize| u32::from(unit(i)) | u32::from(unit(i + 1)) << 16;
    let (opcode, byte) = (bytes[0], u16::from(bytes[1]));
    let (low, high) = (byte & 0xf, byte >> 4);
    let short = || i64::from(unit(1) as i16);

    let (a, b, c) = match info.format {
        F10x | F10t | F20t | F30t | F35c | F3rc | F45cc | F4rcc => (0, 0, 0),
        F11n => (low, 0, 0),
        F12x | F22t | F22s | F22c => (low, high, 0),
        F11x | F21t | F21s | F21h | F21c | F31i | F31t | F31c | F51l => (byte, 0, 0),
        F22x => (byte, unit(1), 0),
        F23x => (byte, unit(1) & 0xff, unit(1) >> 8),
        F22b => (byte, unit(1) & 0xff, 0),
        F32x => (unit(1), unit(2), 0),
    };
    let literal = match info.format {
        F11n => i64::from(bytes[1] as i8 >> 4),
        F10t => i64::from(bytes[1] as i8),
        F22b => i64::from(bytes[3] as i8),
        F20t | F21t | F21s | F22t | F22s => short(),
        F21h => short() << if opcode == opcode::CONST_HIGH16 { 16 } else { 48 },
        F30t | F31i | F31t => i64::from(pair(1) as i32),
        F51l => i64::from(pair(1)) | i64::from(pair(3)) << 32,
        _ => 0,
    };
    let index = match info.format {
        F31c => pair(1),
        _ if info.pool.is_some() => unit(1).into(),
        _ => 0,
    };
    let arguments = match info.format {
        F35c | F45cc if high > 5 => return Err(Error::Malformed("a call lists more than five registers")),
        F35c | F45cc => Arguments::List {
            count: high as u8,
            registers: [bytes[4] & 0xf, bytes[4] >> 4, bytes[5] & 0xf, bytes[5] >> 4, low as u8],
        },
        F3rc | F4rcc => Arguments::Range { count: bytes[1], first: unit(2) },
        _ => Arguments::Range { count: 0, first: 0 },
    };
    let proto = if matches!(info.format, F45cc | F4rcc) { unit(3).into() } else { 0 };
    Ok(Instruction { address, units, opcode, info, a, b, c, literal, index, proto, arguments })
}

impl Code<'_> {
    /// The length in 16-bit units.
    pub fn units(&self) -> u32 {
        (self.bytes.len() / 2) as u32
    }

    pub fn instructions(&self) -> Instructions<'_> {
        Instructions { rest: &self.bytes, address: 0, long_indices: &self.long_indices }
    }

    /// Visits each index in the code. This is several times faster than decoding the instructions.
    #[inline]
    pub fn for_each_reference(&self, mut visit: impl FnMut(Reference) -> Result<()>) -> Result<()> {
        let (mut rest, mut address) = (&self.bytes[..], 0);
        while !rest.is_empty() {
            let (info, units) = measure(rest)?;
            if let Some(pool) = info.pool {
                let read = |unit: usize| u32::from(u16::from_le_bytes([rest[unit * 2], rest[unit * 2 + 1]]));
                let mut found = |unit: u32, pool, index| {
                    let index = self.long_indices.get(&(address + unit)).copied().unwrap_or(index);
                    visit(Reference { address, opcode: rest[0], unit: address + unit, pool, index })
                };
                found(1, pool, if info.format == Format::F31c { read(1) | read(2) << 16 } else { read(1) })?;
                if matches!(info.format, Format::F45cc | Format::F4rcc) {
                    found(3, Pool::Proto, read(3))?;
                }
            }
            rest = &rest[units as usize * 2..];
            address += units;
        }
        Ok(())
    }

    fn payload(&self, user: &Instruction, expected: u16) -> Result<Cursor<'_>> {
        let mut payload = Cursor::at(&self.bytes, (user.target()? as usize).saturating_mul(2), "a payload")?;
        if payload.u16()? == expected { Ok(payload) } else { Err(Error::Malformed("a payload is of the wrong kind")) }
    }

    /// Returns each key of a switch, with the address that it leads to.
    pub fn switch_cases(&self, switch: &Instruction) -> Result<Vec<(i32, u32)>> {
        let packed = switch.opcode == opcode::PACKED_SWITCH;
        let mut payload = self.payload(switch, if packed { PACKED_SWITCH_PAYLOAD } else { SPARSE_SWITCH_PAYLOAD })?;
        let count = payload.u16()?.into();
        let keys = payload.list(if packed { 1 } else { count }, 4, |keys| Ok(keys.u32()? as i32))?;
        let mut position = 0;
        payload.list(count, 4, |targets| {
            let key = if packed { keys[0].wrapping_add(position as i32) } else { keys[position] };
            position += 1;
            Ok((key, Instruction { literal: (targets.u32()? as i32).into(), ..*switch }.target()?))
        })
    }

    pub fn array_data(&self, fill: &Instruction) -> Result<ArrayData<'_>> {
        let mut payload = self.payload(fill, ARRAY_PAYLOAD)?;
        let element_size = payload.u16()?;
        if !matches!(element_size, 1 | 2 | 4 | 8) {
            return Err(Error::Malformed("array data has elements of an impossible size"));
        }
        let length = (payload.u32()? as usize).saturating_mul(element_size.into());
        Ok(ArrayData { element_size, bytes: payload.bytes(length)? })
    }
}

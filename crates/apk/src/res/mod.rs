//! Android's compiled resources: binary XML and the resource table, and the chunks that both are made of.

mod chunk;
mod strings;
mod table;
pub(crate) mod xml;

pub(crate) use table::{Resolved, ResourceTable};

/// The kinds of typed value that we read or write.
pub(crate) mod kind {
    pub const REFERENCE: u8 = 0x01;
    pub const STRING: u8 = 0x03;
    pub const DYNAMIC_REFERENCE: u8 = 0x07;
    pub const DECIMAL: u8 = 0x10;
    pub const BOOLEAN: u8 = 0x12;
    /// The types of integers: decimal, hexadecimal, boolean and the colours.
    pub const INTEGERS: std::ops::RangeInclusive<u8> = 0x10..=0x1f;
}

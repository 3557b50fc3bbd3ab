//! Zip files as Android reads them, and as it wants them written.

mod directory;
mod read;
mod source;
mod write;

pub(crate) use read::Archive;
pub(crate) use source::Source;
pub(crate) use write::{Packed, ZipWriter};

use crate::Error;

const LOCAL_HEADER: u32 = 0x0403_4b50;
const CENTRAL_HEADER: u32 = 0x0201_4b50;
const END_RECORD: u32 = 0x0605_4b50;
const LOCAL_HEADER_BYTES: usize = 30;
const DEFLATED: u16 = 8;
const BUFFER_BYTES: u64 = 128 << 10;

/// What both of an entry's headers say about its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub deflated: bool,
    pub crc: u32,
    pub packed_size: u64,
    pub size: u64,
}

/// One file in a zip, as the central directory lists it.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// The entry's path. It is nearly always UTF-8, but Android is less strict than `str`.
    pub name: Vec<u8>,
    pub layout: Layout,
    header_offset: u64,
}

impl Entry {
    pub fn display_name(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.name)
    }

    fn damaged(&self, problem: &str) -> Error {
        damaged(format_args!("{} {problem}", self.display_name()))
    }
}

fn damaged(problem: impl std::fmt::Display) -> Error {
    Error::bad_input("damaged_apk", format_args!("the APK is damaged: {problem}"))
}

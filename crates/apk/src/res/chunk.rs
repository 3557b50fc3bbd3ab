//! Reads and writes chunks, of which binary XML and the resource table are made.

use crate::bytes::{Fields, Put};

pub(super) const STRING_POOL: u16 = 0x0001;

/// One chunk, which begins with a `ResChunk_header`.
#[derive(Clone, Copy)]
pub(super) struct Chunk<'a> {
    pub kind: u16,
    /// The whole chunk, with its header.
    pub bytes: &'a [u8],
    /// What follows the header.
    pub body: &'a [u8],
}

impl<'a> Chunk<'a> {
    /// The chunk at the start of `bytes`.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let header_size = usize::from(bytes.u16_at(2)?);
        let bytes = bytes.slice(0, bytes.size_at(4)?)?;
        (header_size >= 8).then_some(Self { kind: bytes.u16_at(0)?, bytes, body: bytes.get(header_size..)? })
    }

    /// The chunks in the body. A last item of `None` means that what remains is not a chunk.
    pub fn children(&self) -> impl Iterator<Item = Option<Chunk<'a>>> + use<'a> {
        let mut rest = self.body;
        std::iter::from_fn(move || {
            if rest.len() < 8 {
                return None;
            }
            let chunk = Chunk::parse(rest);
            rest = chunk.map_or(&[], |chunk| &rest[chunk.bytes.len()..]);
            Some(chunk)
        })
    }
}

/// Appends a chunk. `header` is what follows the eight bytes that all headers share.
pub(super) fn write(output: &mut Vec<u8>, kind: u16, header: &[u8], body: &[u8]) {
    let header_size = 8 + header.len();
    output.u16(kind).u16(header_size as u16).u32((header_size + body.len()) as u32).put(header).put(body);
}

//! Finds the entries of a zip, and unpacks them.

use flate2::{Decompress, FlushDecompress, Status};

use super::{BUFFER_BYTES, Entry, LOCAL_HEADER, LOCAL_HEADER_BYTES, Source, directory};
use crate::Result;
use crate::bytes::Fields;

/// The largest factor by which Deflate can shrink data.
const BEST_RATIO: u64 = 1032;
const HAS_DATA_DESCRIPTOR: u16 = 1 << 3;

/// A zip that is open for reading.
pub(crate) struct Archive {
    source: Source,
    entries: Vec<Entry>,
    /// Indices into `entries`, in order of name.
    by_name: Vec<usize>,
    directory_offset: u64,
}

impl Archive {
    pub fn new(source: Source) -> Result<Self> {
        let (entries, directory_offset) = directory::read(&source)?;
        let mut by_name: Vec<usize> = (0..entries.len()).collect();
        by_name.sort_unstable_by_key(|&index| &entries[index].name);
        if let Some(pair) = by_name.windows(2).find(|pair| entries[pair[0]].name == entries[pair[1]].name) {
            return Err(entries[pair[0]].damaged("is in it twice"));
        }
        Ok(Self { source, entries, by_name, directory_offset })
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn directory_offset(&self) -> u64 {
        self.directory_offset
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn find(&self, name: &str) -> Option<&Entry> {
        let found = self.by_name.binary_search_by_key(&name.as_bytes(), |&index| &self.entries[index].name).ok()?;
        Some(&self.entries[self.by_name[found]])
    }

    /// Returns the sum of the declared sizes. No entry is ever unpacked past its own, so this bounds the real total
    /// too.
    pub fn unpacked_size(&self) -> u64 {
        self.entries.iter().fold(0, |sum, entry| sum.saturating_add(entry.layout.size))
    }

    /// An entry's whole content. The caller has checked its size against a limit.
    pub fn read(&self, entry: &Entry) -> Result<Vec<u8>> {
        let layout = entry.layout;
        let at = self.data_offset(entry)?;
        let content = if layout.deflated && layout.size > 0 {
            if layout.size / BEST_RATIO > layout.packed_size || layout.packed_size / 2 > layout.size + 1024 {
                return Err(entry.damaged("has an impossible size"));
            }
            let packed = self.source.read_vec(at, layout.packed_size as usize)?;
            let mut content = vec![0; layout.size as usize];
            if libdeflater::Decompressor::new().deflate_decompress(&packed, &mut content).ok() != Some(content.len()) {
                return Err(entry.damaged("cannot be unpacked"));
            }
            content
        } else {
            self.source.read_vec(at, layout.size as usize)?
        };
        if crc32fast::hash(&content) != layout.crc {
            return Err(entry.damaged("fails its checksum"));
        }
        Ok(content)
    }

    /// An entry's bytes as they are in the file.
    pub fn packed(&self, entry: &Entry) -> Result<Source> {
        Ok(self.source.window(self.data_offset(entry)?, entry.layout.packed_size))
    }

    /// Hands over an entry both packed and unpacked in one pass, and checks its size and checksum.
    pub fn stream(
        &self,
        entry: &Entry,
        mut packed: impl FnMut(&[u8]) -> Result<()>,
        mut unpacked: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let (mut crc, mut size) = (crc32fast::Hasher::new(), 0);
        let mut checked = |piece: &[u8]| {
            size += piece.len() as u64;
            if size > entry.layout.size {
                return Err(entry.damaged("is larger than it says"));
            }
            crc.update(piece);
            unpacked(piece)
        };
        let mut inflater = entry.layout.deflated.then(|| Inflater::new(entry));
        self.packed(entry)?.stream(|piece| {
            packed(piece)?;
            match &mut inflater {
                Some(inflater) => inflater.feed(piece, &mut checked),
                None => checked(piece),
            }
        })?;
        if size != entry.layout.size || crc.finalize() != entry.layout.crc {
            return Err(entry.damaged("fails its checksum"));
        }
        Ok(())
    }

    /// Checks the local header as Android does, and that the data lies before the directory.
    fn data_offset(&self, entry: &Entry) -> Result<u64> {
        let header = self.source.read_vec(entry.header_offset, LOCAL_HEADER_BYTES + entry.name.len())?;
        let agrees = |at, value: u64| header.u32_at(at).is_some_and(|own| own == u32::MAX || u64::from(own) == value);
        let sizes_follow = header.u16_at(6).is_some_and(|flags| flags & HAS_DATA_DESCRIPTOR != 0);
        let sizes_agree = agrees(14, entry.layout.crc.into())
            && agrees(22, entry.layout.size)
            && (!entry.layout.deflated || agrees(18, entry.layout.packed_size));
        let same_name = header.u16_at(26).map(usize::from) == Some(entry.name.len()) && header.ends_with(&entry.name);
        if header.u32_at(0) != Some(LOCAL_HEADER) || !same_name || !(sizes_follow || sizes_agree) {
            return Err(entry.damaged("has two headers that disagree"));
        }
        let offset = entry.header_offset + header.len() as u64 + u64::from(header.u16_at(28).unwrap_or(0));
        if offset.saturating_add(entry.layout.packed_size) > self.directory_offset {
            return Err(entry.damaged("runs past the end of the data"));
        }
        Ok(offset)
    }
}

struct Inflater<'a> {
    entry: &'a Entry,
    state: Decompress,
    buffer: Vec<u8>,
    ended: bool,
}

impl<'a> Inflater<'a> {
    fn new(entry: &'a Entry) -> Self {
        let buffer = vec![0; entry.layout.size.clamp(512, BUFFER_BYTES) as usize];
        Self { entry, state: Decompress::new(false), buffer, ended: false }
    }

    fn feed(&mut self, mut input: &[u8], output: &mut impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        while !self.ended {
            let (read_before, written_before) = (self.state.total_in(), self.state.total_out());
            let status = self.state.decompress(input, &mut self.buffer, FlushDecompress::None);
            self.ended = status.map_err(|_| self.entry.damaged("cannot be unpacked"))? == Status::StreamEnd;
            let read = (self.state.total_in() - read_before) as usize;
            let written = (self.state.total_out() - written_before) as usize;
            if read == 0 && written == 0 {
                break;
            }
            input = &input[read..];
            output(&self.buffer[..written])?;
        }
        Ok(())
    }
}

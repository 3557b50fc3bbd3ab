//! The growing file, and its map of sections.

use foldhash::HashMap;

use crate::encode::Output;

/// A kind of item, by its number in the map.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Header = 0x0000,
    StringIds = 0x0001,
    TypeIds = 0x0002,
    ProtoIds = 0x0003,
    FieldIds = 0x0004,
    MethodIds = 0x0005,
    ClassDefs = 0x0006,
    CallSiteIds = crate::read::CALL_SITE_IDS as isize,
    MethodHandles = crate::read::METHOD_HANDLES as isize,
    Map = 0x1000,
    TypeLists = 0x1001,
    AnnotationSetLists = 0x1002,
    AnnotationSets = 0x1003,
    ClassData = 0x2000,
    Code = 0x2001,
    StringData = 0x2002,
    DebugInfo = 0x2003,
    Annotations = 0x2004,
    EncodedArrays = 0x2005,
    AnnotationDirectories = 0x2006,
}

/// A file under construction. Items of one kind must be added one after another, and each after the items whose offsets
/// it holds.
#[derive(Default)]
pub struct Layout {
    pub bytes: Vec<u8>,
    /// The kind, count and offset of each section.
    map: Vec<(Section, u32, u32)>,
    /// The shareable items of the current section.
    shared: HashMap<Box<[u8]>, u32>,
}

impl Layout {
    /// Leaves room for a table, and gives its offset.
    pub fn reserve(&mut self, section: Section, count: usize, item_size: usize) -> u32 {
        if count == 0 {
            return 0;
        }
        let offset = self.bytes.len() as u32;
        self.map.push((section, count as u32, offset));
        self.bytes.resize(self.bytes.len() + count * item_size, 0);
        offset
    }

    pub fn fill(&mut self, offset: u32, content: &[u8]) {
        self.bytes[offset as usize..][..content.len()].copy_from_slice(content);
    }

    /// Starts an item, to be written at the end of `bytes`, and gives its offset.
    pub fn begin(&mut self, section: Section) -> u32 {
        use Section::*;
        if !matches!(section, ClassData | StringData | DebugInfo | Annotations | EncodedArrays) {
            self.bytes.align(4);
        }
        let offset = self.bytes.len() as u32;
        match self.map.last_mut() {
            Some((current, count, _)) if *current == section => *count += 1,
            _ => {
                self.map.push((section, 1, offset));
                self.shared.clear();
            }
        }
        offset
    }

    /// Adds an item unless its section has an equal one, and gives its offset.
    pub fn share(&mut self, section: Section, item: &[u8]) -> u32 {
        let in_section = self.map.last().is_some_and(|&(current, ..)| current == section);
        if let Some(&offset) = self.shared.get(item).filter(|_| in_section) {
            return offset;
        }
        let offset = self.begin(section);
        self.bytes.extend_from_slice(item);
        self.shared.insert(item.into(), offset);
        offset
    }

    /// Shares a list of offsets.
    pub fn share_list(&mut self, section: Section, offsets: &[u32]) -> u32 {
        let words = [offsets.len() as u32].into_iter().chain(offsets.iter().copied());
        self.share(section, &words.flat_map(u32::to_le_bytes).collect::<Vec<_>>())
    }

    pub fn write_map(&mut self) -> u32 {
        let offset = self.begin(Section::Map);
        self.bytes.u32(self.map.len() as u32);
        for &(section, count, offset) in &self.map {
            [section as u32, count, offset].into_iter().for_each(|word| self.bytes.u32(word));
        }
        offset
    }
}

//! Sparse vectors of counts that share what they have in common, so that work on two costs only what differs.

const BITS: u32 = 3;
const WIDTH: usize = 1 << BITS;
/// Enough for an index for each node of the longest trace.
const TOP: u32 = 7;

/// The root of a tree of blocks. The default is all zeros.
#[derive(Debug, Clone, Copy, Default)]
pub struct Vector(u32);

/// A block holds counts at level 0, and above that the numbers of blocks. None ever changes, and the first is empty.
pub(crate) struct Vectors(Vec<[u32; WIDTH]>);

impl Default for Vectors {
    fn default() -> Self {
        Self(vec![[0; WIDTH]])
    }
}

fn slot(index: u32, level: u32) -> usize {
    (index >> (BITS * level)) as usize % WIDTH
}

impl Vectors {
    pub fn bytes(&self) -> usize {
        size_of_val(self.0.as_slice())
    }

    pub fn get(&self, vector: Vector, index: u32) -> u32 {
        (0..=TOP).rev().fold(vector.0, |block, level| self.0[block as usize][slot(index, level)])
    }

    pub fn with(&mut self, vector: Vector, index: u32, count: u32) -> Vector {
        Vector(self.put(vector.0, TOP, index, count))
    }

    /// The greater count at each index.
    pub fn max(&mut self, one: Vector, other: Vector) -> Vector {
        Vector(self.merge([one.0, other.0], TOP))
    }

    /// The indices and counts at which `vector` is above `base`.
    pub fn excess(&self, vector: Vector, base: Vector) -> Vec<(u32, u32)> {
        let mut found = Vec::new();
        self.compare([vector.0, base.0], TOP, 0, &mut found);
        found
    }

    fn add(&mut self, block: [u32; WIDTH]) -> u32 {
        self.0.push(block);
        self.0.len() as u32 - 1
    }

    fn put(&mut self, block: u32, level: u32, index: u32, count: u32) -> u32 {
        let (mut copy, slot) = (self.0[block as usize], slot(index, level));
        copy[slot] = if level == 0 { count } else { self.put(copy[slot], level - 1, index, count) };
        self.add(copy)
    }

    fn merge(&mut self, [one, other]: [u32; 2], level: u32) -> u32 {
        let (older, newer) = (one.min(other), one.max(other));
        if older == 0 || older == newer {
            return newer;
        }
        let [old, new] = [older, newer].map(|block| self.0[block as usize]);
        let merged = std::array::from_fn(|slot| {
            if level == 0 { old[slot].max(new[slot]) } else { self.merge([old[slot], new[slot]], level - 1) }
        });
        // Of two that are equal the older is kept, so that in time all vectors have the same.
        match merged {
            _ if merged == old => older,
            _ if merged == new => newer,
            _ => self.add(merged),
        }
    }

    fn compare(&self, blocks: [u32; 2], level: u32, prefix: u32, found: &mut Vec<(u32, u32)>) {
        let [own, base] = blocks.map(|block| self.0[block as usize]);
        for slot in (0..WIDTH).filter(|&slot| own[slot] != 0 && own[slot] != base[slot]) {
            let index = prefix << BITS | slot as u32;
            if level > 0 {
                self.compare([own[slot], base[slot]], level - 1, index, found);
            } else if own[slot] > base[slot] {
                found.push((index, own[slot]));
            }
        }
    }
}

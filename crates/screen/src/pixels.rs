//! Summaries of a frame's pixels, by which frames are compared without being kept.

use crate::{Frame, Rect};

impl Frame {
    pub fn bounds(&self) -> Rect {
        [0, 0, self.width() as i32, self.height() as i32].into()
    }

    /// The mean red, green and blue of each cell of a grid over `area`.
    pub fn mean_colours(&self, area: Rect, grid: [i32; 2]) -> Vec<u8> {
        let mean = |cell: Rect| {
            let (mut sums, mut count) = ([0_u64; 3], 0);
            for pixel in self.rows(cell).flatten() {
                (0..3).for_each(|channel| sums[channel] += u64::from(pixel[channel]));
                count += 1;
            }
            sums.map(|sum| (sum / count.max(1)) as u8)
        };
        cells(area, grid).flat_map(mean).collect()
    }

    /// A checksum of each cell of a grid over the whole frame. Recordings keep these, so the sum must not change.
    pub fn checksums(&self, grid: [i32; 2]) -> Vec<u16> {
        let sum = |cell: Rect| {
            let mut hasher = crc32fast::Hasher::new();
            self.rows(cell).for_each(|row| hasher.update(row.as_flattened()));
            hasher.finalize() as u16
        };
        cells(self.bounds(), grid).map(sum).collect()
    }

    /// Whether no pixel of `area` is as much as `contrast` from the first, in any channel.
    pub fn is_flat(&self, area: Rect, contrast: u8) -> bool {
        let mut pixels = self.rows(area).flatten();
        let first = pixels.next().unwrap_or(&[0; 4]);
        pixels.all(|pixel| pixel.iter().zip(first).all(|(a, b)| a.abs_diff(*b) < contrast))
    }

    /// The box around the pixels of `area` that `other` has otherwise. All of it if their sizes differ.
    pub fn changed_part(&self, other: &Self, area: Rect) -> Option<Rect> {
        let area = area.intersection(self.bounds())?;
        if self.bounds() != other.bounds() {
            return Some(area);
        }
        let changed = (area.top..).zip(self.rows(area).zip(other.rows(area))).filter(|(_, (a, b))| a != b);
        let boxes = changed.filter_map(|(top, (a, b))| {
            let differs = |&x: &usize| a[x] != b[x];
            let (first, last) = (0..a.len()).find(differs).zip((0..a.len()).rfind(differs))?;
            Some(Rect { left: area.left + first as i32, top, right: area.left + last as i32 + 1, bottom: top + 1 })
        });
        boxes.reduce(|a, b| Rect { left: a.left.min(b.left), right: a.right.max(b.right), bottom: b.bottom, ..a })
    }

    fn rows(&self, area: Rect) -> impl Iterator<Item = &[[u8; 4]]> {
        let (area, all) = (area.intersection(self.bounds()).unwrap_or_default(), self.rgba().as_chunks().0);
        (area.top..area.bottom)
            .map(move |y| &all[y as usize * self.width() as usize + area.left as usize..][..area.width() as usize])
    }
}

/// The cells of a grid with so many columns and rows, row by row.
pub fn cells(area: Rect, [columns, rows]: [i32; 2]) -> impl Iterator<Item = Rect> {
    let along = |start: i32, length: i32, index: i32, count: i32| {
        start.saturating_add((i64::from(length) * i64::from(index) / i64::from(count)) as i32)
    };
    let (x, y) =
        (move |n| along(area.left, area.width(), n, columns), move |n| along(area.top, area.height(), n, rows));
    (0..rows).flat_map(move |row| (0..columns).map(move |column| [x(column), y(row), x(column + 1), y(row + 1)].into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_pixel_changes_one_cell() {
        let plain = Frame::new(8, 8, vec![200; 256]).unwrap();
        let mut dotted = plain.clone();
        dotted.fill([5, 1, 6, 2].into(), [0, 0, 0, 200]);
        let differing = plain.checksums([2, 2]).into_iter().zip(dotted.checksums([2, 2])).map(|(a, b)| a != b);
        assert_eq!(Vec::from_iter(differing), [false, true, false, false]);
        assert_eq!(plain.changed_part(&dotted, plain.bounds()), Some([5, 1, 6, 2].into()));
        assert_eq!(dotted.mean_colours([4, 0, 6, 2].into(), [1, 1]), [150; 3]);
        assert!(plain.is_flat(plain.bounds(), 16) && !dotted.is_flat(dotted.bounds(), 16));
    }
}

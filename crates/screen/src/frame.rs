//! The pixels of a display, and their PNG files.

use std::io::Cursor;

use crate::{DrawnText, Rect};

/// The most pixels on a side. A PNG may come from an uploaded recording, and claim any size.
const MAX_SIDE: u32 = 8192;
/// The keyword of the `iTXt` chunk in which a PNG keeps its drawn text.
const TEXT_KEYWORD: &str = "Retake drawn text";

/// The whole display, as opaque RGBA rows from the top.
#[derive(Clone, PartialEq, Eq)]
pub struct Frame {
    width: u32,
    height: u32,
    rgba: Vec<u8>,
    /// The text in it, in the order of drawing. Absent when the device does not tell, as a phone does not.
    pub text: Option<Vec<DrawnText>>,
}

impl Frame {
    /// Makes a frame, or returns `None` unless there are four bytes for each of at least one pixel.
    pub fn new(width: u32, height: u32, rgba: Vec<u8>) -> Option<Self> {
        let fits = u128::from(width) * u128::from(height) * 4 == rgba.len() as u128;
        (fits && !rgba.is_empty()).then_some(Self { width, height, rgba, text: None })
    }

    /// Makes a frame from rows that each repeat as often as `bands` says. Returns `None` unless a display can have that
    /// size.
    pub fn from_bands(width: u32, bands: &[u32], mut rows: Vec<u8>, blue_first: bool) -> Option<Self> {
        let height = bands.iter().try_fold(0u32, |height, &band| height.checked_add(band))?;
        let stride = width as usize * 4;
        if width == 0 || width.max(height) > MAX_SIDE || rows.len() != stride * bands.len() {
            return None;
        }
        for pixel in rows.as_chunks_mut::<4>().0.iter_mut().filter(|_| blue_first) {
            *pixel = u32::from_le_bytes(*pixel).swap_bytes().rotate_right(8).to_le_bytes();
        }
        let mut rgba = Vec::with_capacity(stride * height as usize);
        for (row, &band) in rows.chunks(stride).zip(bands) {
            (0..band).for_each(|_| rgba.extend_from_slice(row));
        }
        Self::new(width, height, rgba)
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn height(&self) -> u32 {
        self.height
    }

    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// Decodes a PNG in colour, of a size that a display can have. Returns `None` for anything else.
    pub fn from_png(png: &[u8]) -> Option<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(png));
        decoder.set_transformations(png::Transformations::ALPHA);
        let mut reader = decoder.read_info().ok()?;
        let (width, height) = reader.info().size();
        let mut rgba = vec![0; reader.output_buffer_size().filter(|_| width.max(height) <= MAX_SIDE)?];
        reader.next_frame(&mut rgba).ok()?;
        Some(Self { text: drawn_text(reader.info()), ..Self::new(width, height, rgba)? })
    }

    /// The text that a PNG keeps, without decoding its pixels.
    pub fn text_of_png(png: &[u8]) -> Option<Vec<DrawnText>> {
        drawn_text(png::Decoder::new(Cursor::new(png)).read_info().ok()?.info())
    }

    pub fn to_png(&self) -> Vec<u8> {
        encode(&[(self, 0)])
    }

    /// An animated PNG that loops, with the milliseconds for which each frame stays. Each is fitted to the first's size.
    pub fn animate(frames: &[(Self, u16)]) -> Option<Vec<u8>> {
        let (width, height) = frames.first().map(|(first, _)| (first.width, first.height))?;
        let fitted: Vec<_> = frames.iter().map(|(frame, stay)| (frame.framed(width, height), *stay)).collect();
        Some(encode(&fitted.iter().map(|(frame, stay)| (frame, *stay)).collect::<Vec<_>>()))
    }

    /// Paints over the part of `area` that is on it.
    pub fn fill(&mut self, area: Rect, colour: [u8; 4]) {
        let Some(area) = area.intersection([0, 0, self.width as i32, self.height as i32].into()) else { return };
        for row in self
            .rgba
            .as_chunks_mut()
            .0
            .chunks_mut(self.width as usize)
            .take(area.bottom as usize)
            .skip(area.top as usize)
        {
            row[area.left as usize..area.right as usize].fill(colour);
        }
    }

    /// Returns it shrunk by a whole factor, until neither side is longer than `side`. Each pixel is the mean of those
    /// it stands for.
    pub fn within(&self, side: u32) -> Self {
        let factor = self.width.max(self.height).div_ceil(side.max(1)) as usize;
        let (width, rows) = (self.width as usize, self.rgba.chunks(self.width as usize * 4 * factor));
        let mut rgba = Vec::new();
        for band in rows {
            let mut sums = vec![[0u32; 4]; width.div_ceil(factor)];
            for row in band.as_chunks::<4>().0.chunks(width) {
                for (sum, pixels) in sums.iter_mut().zip(row.chunks(factor)) {
                    for &[red, green, blue, _] in pixels {
                        *sum =
                            [sum[0] + u32::from(red), sum[1] + u32::from(green), sum[2] + u32::from(blue), sum[3] + 1];
                    }
                }
            }
            rgba.extend(
                sums.iter().flat_map(|sum| [sum[0] / sum[3], sum[1] / sum[3], sum[2] / sum[3], 255].map(|it| it as u8)),
            );
        }
        Self {
            width: self.width.div_ceil(factor as u32),
            height: self.height.div_ceil(factor as u32),
            rgba,
            text: None,
        }
    }

    /// Returns it in the middle of a black frame of this size, made smaller if it must be.
    fn framed(&self, width: u32, height: u32) -> Self {
        let factor = self.width.div_ceil(width).max(self.height.div_ceil(height));
        let inner = self.within(self.width.max(self.height).div_ceil(factor));
        let mut rgba = [0, 0, 0, 255].repeat((width * height) as usize);
        let (left, top) = ((width - inner.width) as usize / 2 * 4, (height - inner.height) as usize / 2);
        for (row, own) in rgba.chunks_mut(width as usize * 4).skip(top).zip(inner.rgba.chunks(inner.width as usize * 4))
        {
            row[left..left + own.len()].copy_from_slice(own);
        }
        Self { width, height, rgba, text: None }
    }
}

fn drawn_text(info: &png::Info) -> Option<Vec<DrawnText>> {
    // We never compress it, and another's could unpack to any size.
    let chunk = info.utf8_text.iter().find(|chunk| chunk.keyword == TEXT_KEYWORD && !chunk.compressed)?;
    serde_json::from_str(&chunk.get_text().ok()?).ok()
}

/// Encodes one or more frames of one size as a PNG.
fn encode(frames: &[(&Frame, u16)]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut write = || {
        let mut encoder = png::Encoder::new(&mut file, frames[0].0.width, frames[0].0.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        // Most rows of a screen are like the one above, so trying other filters gains little.
        encoder.set_filter(png::Filter::Up);
        if frames.len() > 1 {
            encoder.set_compression(png::Compression::Balanced);
            encoder.set_animated(frames.len() as u32, 0)?;
        }
        if let Some(text) = &frames[0].0.text {
            encoder
                .add_itxt_chunk(TEXT_KEYWORD.to_owned(), serde_json::to_string(text).expect("text is plain data"))?;
        }
        let mut writer = encoder.write_header()?;
        for &(frame, stay) in frames {
            if frames.len() > 1 {
                writer.set_frame_delay(stay, 1000)?;
            }
            writer.write_image_data(&frame.rgba)?;
        }
        writer.finish()
    };
    write().expect("the size was checked, and writing to memory cannot fail");
    file
}

impl std::fmt::Debug for Frame {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Frame({}x{})", self.width, self.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn greys(width: u32, greys: &[u8]) -> Frame {
        let rgba = greys.iter().flat_map(|&grey| [grey, grey, grey, 255]).collect();
        Frame::new(width, greys.len() as u32 / width, rgba).unwrap()
    }

    #[test]
    fn bands_unfold_to_rows_unless_they_do_not_fit() {
        let frame = Frame::from_bands(1, &[2, 1], vec![1, 2, 3, 4, 5, 6, 7, 8], true).unwrap();
        assert_eq!((frame.height(), frame.rgba()), (3, &[3, 2, 1, 4, 3, 2, 1, 4, 7, 6, 5, 8][..]));
        for (width, bands) in [(0, &[1, 1]), (2, &[1, 1]), (1, &[0, 0]), (1, &[9000, 1]), (1, &[u32::MAX, 2])] {
            assert_eq!(Frame::from_bands(width, bands, vec![0; 8], false), None);
        }
    }

    #[test]
    fn a_png_keeps_the_drawn_text_and_a_smaller_copy_does_not() {
        let text = Some(vec![DrawnText { text: "你好".to_owned(), ..DrawnText::default() }]);
        let frame = Frame { text: text.clone(), ..greys(2, &[1, 2]) };
        assert!(Frame::from_png(&frame.to_png()).as_ref() == Some(&frame));
        assert_eq!((Frame::text_of_png(&frame.to_png()), frame.within(1).text), (text, None));
    }

    #[test]
    fn shrinking_takes_means_and_keeps_the_edges() {
        assert!(greys(3, &[0, 40, 7, 80, 120, 9]).within(2) == greys(2, &[60, 8]));
    }

    #[test]
    fn filling_stays_within_the_frame() {
        let mut frame = greys(3, &[0; 6]);
        frame.fill([2, -5, 99, 1].into(), [9, 9, 9, 255]);
        assert!(frame == greys(3, &[0, 0, 9, 0, 0, 0]));
    }

    #[test]
    fn an_animation_takes_frames_of_any_shape() {
        for (width, height) in (1..12).flat_map(|width| (1..12).map(move |height| (width, height))) {
            let first = greys(3, &[5; 15]);
            let png = Frame::animate(&[(first.clone(), 500), (greys(width, &vec![7; (width * height) as usize]), 500)])
                .unwrap();
            assert!(Frame::from_png(&png) == Some(first) && png.windows(4).filter(|name| name == b"fcTL").count() == 2);
        }
    }
}

//! Compares a replay's frames with the approved ones.

use std::fs;
use std::path::Path;

use anyhow::Context;
use retake_device::Frame;
use retake_report::{ComparedStep, PixelChange};
use retake_store::{BaselineFrames, Region, StoredFile};

const MARK: [u8; 4] = [230, 0, 90, 255];

/// Gives each step that differs its change, whose pictures go into `out`.
pub fn compare(steps: &mut [ComparedStep], baseline: &BaselineFrames, out: &Path) -> anyhow::Result<()> {
    for (index, step) in steps.iter_mut().enumerate() {
        if let Some(approved) = baseline.frames.get(&index) {
            let holds = |region: &&Region| region.step.is_none_or(|only| only as usize == index);
            let ignored: Vec<_> = baseline.ignore.iter().filter(holds).map(|region| region.rect).collect();
            let live = step.report.frame.as_ref().map(|name| fs::read(out.join(name))).transpose()?;
            step.pixel_change = change(index, approved, live.as_deref(), &ignored, out)?;
        }
    }
    Ok(())
}

fn change(
    index: usize,
    approved: &StoredFile,
    live: Option<&[u8]>,
    ignored: &[[u32; 4]],
    out: &Path,
) -> anyhow::Result<Option<PixelChange>> {
    let approved = approved.read_all()?;
    if live == Some(&approved) {
        return Ok(None);
    }
    let (pixels, picture) = difference(&decode(&approved)?, live.map(decode).transpose()?.as_ref(), ignored);
    if pixels == 0 {
        return Ok(None);
    }
    let save = |kind: &str, png: &[u8]| {
        let name = format!("{kind}-{index}.png");
        fs::write(out.join(&name), png).map(|()| name)
    };
    let difference = picture.map(|picture| save("difference", &picture.to_png())).transpose()?;
    Ok(Some(PixelChange { pixels, baseline: save("baseline", &approved)?, difference }))
}

fn decode(png: &[u8]) -> anyhow::Result<Frame> {
    Frame::from_png(png).context("a frame cannot be read")
}

/// Counts the pixels that differ, and marks them on a faded live frame. With another size or no frame, all differ.
fn difference(approved: &Frame, live: Option<&Frame>, ignored: &[[u32; 4]]) -> (u64, Option<Frame>) {
    let (width, height) = (approved.width(), approved.height());
    let Some(live) = live.filter(|live| (live.width(), live.height()) == (width, height)) else {
        return (u64::from(width) * u64::from(height), None);
    };
    let is_ignored = |x, y| {
        ignored.iter().any(|&[left, top, right, bottom]| (left..right).contains(&x) && (top..bottom).contains(&y))
    };
    let (mut count, mut picture) = (0, Vec::with_capacity(live.rgba().len()));
    for (at, (before, now)) in (0..).zip(approved.rgba().chunks_exact(4).zip(live.rgba().chunks_exact(4))) {
        if before != now && !is_ignored(at % width, at / width) {
            count += 1;
            picture.extend(MARK);
        } else {
            picture.extend([192 + now[0] / 4, 192 + now[1] / 4, 192 + now[2] / 4, 255]);
        }
    }
    (count, Frame::new(width, height, picture))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame(width: u32, greys: &[u8]) -> Frame {
        let rgba = greys.iter().flat_map(|&grey| [grey, grey, grey, 255]).collect();
        decode(&Frame::new(width, greys.len() as u32 / width, rgba).unwrap().to_png()).unwrap()
    }

    #[test]
    fn the_least_change_counts_unless_it_is_in_a_region() {
        let (approved, live) = (frame(3, &[0; 6]), frame(3, &[1, 0, 0, 0, 9, 9]));
        assert_eq!(difference(&approved, Some(&live), &[]).0, 3);
        let (count, picture) = difference(&approved, Some(&live), &[[1, 1, 2, 2]]);
        let marked: Vec<_> = picture.unwrap().rgba().chunks(4).map(|pixel| pixel == MARK).collect();
        assert_eq!((count, marked), (2, vec![true, false, false, false, false, true]));
    }

    #[test]
    fn another_size_or_no_frame_is_a_whole_change() {
        let approved = frame(3, &[0; 6]);
        assert_eq!(difference(&approved, Some(&frame(2, &[0; 6])), &[[0, 0, 9, 9]]), (6, None));
        assert_eq!(difference(&approved, None, &[]), (6, None));
    }
}

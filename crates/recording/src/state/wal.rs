//! SQLite's write-ahead log, in which each frame has a checksum of all before it. A changed page would cost the app
//! every transaction from there on, and an unchanged checksum would tell of what the page held.

const HEADER_BYTES: usize = 32;
const FRAME_HEADER_BYTES: usize = 24;
/// The first word of a log. Its last bit says whether the checksums read big-endian words.
const MAGIC: u32 = 0x377f_0682;

fn word(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// Returns the frames of a log. Any other file has none.
fn frames(log: &mut [u8]) -> impl Iterator<Item = &mut [u8]> {
    let page =
        word(log, 8).filter(|_| log.len() >= HEADER_BYTES && word(log, 0).is_some_and(|magic| magic & !1 == MAGIC));
    let frames = page.map(|page| log[HEADER_BYTES..].chunks_exact_mut(FRAME_HEADER_BYTES + page as usize));
    frames.into_iter().flatten()
}

pub(super) fn clear_checksums(log: &mut [u8]) {
    frames(log).for_each(|frame| frame[16..24].fill(0));
}

/// Frames with other salts than the header's are left over from before a checkpoint, and stay invalid.
pub(super) fn write_checksums(log: &mut [u8]) {
    let Some(&header) = log.first_chunk::<HEADER_BYTES>() else { return };
    let read = if header[3] & 1 == 1 { u32::from_be_bytes } else { u32::from_le_bytes };
    let mut sums = [24, 28].map(|at| word(&header, at).unwrap_or_default());
    for frame in frames(log).take_while(|frame| frame[8..16] == header[16..24]) {
        let words = frame[..8].as_chunks().0.iter().chain(frame[FRAME_HEADER_BYTES..].as_chunks().0);
        for (index, &word) in words.enumerate() {
            sums[index % 2] = sums[index % 2].wrapping_add(read(word)).wrapping_add(sums[1 - index % 2]);
        }
        frame[16..24].copy_from_slice(sums.map(u32::to_be_bytes).as_flattened());
    }
}

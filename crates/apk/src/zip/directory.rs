//! The end record and the central directory.

use std::ops::Range;

use super::{CENTRAL_HEADER, DEFLATED, END_RECORD, Entry, LOCAL_HEADER, Layout, Source, damaged};
use crate::bytes::Fields;
use crate::{Error, Result};

const END_RECORD_BYTES: usize = 22;
const ZIP64_LOCATOR: u32 = 0x0706_4b50;
const ZIP64_END_RECORD: u32 = 0x0606_4b50;
const ZIP64_FIELD: u16 = 1;
/// The most bytes in a central directory. A signed APK has at most 65,535 entries; this leaves each a kilobyte.
const LARGEST_DIRECTORY: u64 = 64 << 20;

/// The entries, and the offset of the directory.
pub(super) fn read(source: &Source) -> Result<(Vec<Entry>, u64)> {
    if source.length() < 4 || source.read_vec(0, 4)?.u32_at(0) != Some(LOCAL_HEADER) {
        return Err(Error::bad_input("not_an_apk", "this is not an APK: it does not begin like a zip of files"));
    }
    let (count, place) = find(source)?;
    let directory = source.read_vec(place.start, (place.end - place.start) as usize)?;
    let mut rest = directory.as_slice();
    let mut entries = Vec::new();
    for _ in 0..count {
        let entry = next_entry(&mut rest).ok_or_else(|| damaged("its list of entries cannot be read"))?;
        if entry.name.contains(&0) {
            return Err(entry.damaged("is not a valid name"));
        }
        entries.push(entry);
    }
    // Entries that share their data would multiply in size when copied.
    if entries.iter().fold(0u64, |sum, entry| sum.saturating_add(entry.layout.packed_size)) > place.start {
        return Err(damaged("its entries claim more data than the file holds"));
    }
    Ok((entries, place.start))
}

/// How many entries the directory has, and where it is.
fn find(source: &Source) -> Result<(u64, Range<u64>)> {
    let tail_start = source.length().saturating_sub((END_RECORD_BYTES + usize::from(u16::MAX)) as u64);
    let tail = source.read_vec(tail_start, (source.length() - tail_start) as usize)?;
    let at = tail.windows(END_RECORD_BYTES).rposition(|record| record.u32_at(0) == Some(END_RECORD));
    let at = at.ok_or_else(|| damaged("its end is missing, so it was probably cut off"))?;
    let record = &tail[at..];
    if record.u16_at(20).map(usize::from) != Some(record.len() - END_RECORD_BYTES) {
        return Err(damaged("it does not end where its end record says"));
    }
    let end = tail_start + at as u64;
    let fields = match zip64_record(source, end)? {
        Some(record) => (record.u64_at(32), record.u64_at(40), record.u64_at(48)),
        None => (record.u16_at(10).map(u64::from), record.u32_at(12).map(u64::from), record.u32_at(16).map(u64::from)),
    };
    match fields {
        (Some(count), Some(size), Some(offset)) if size <= LARGEST_DIRECTORY && offset.saturating_add(size) <= end => {
            Ok((count, offset..offset + size))
        }
        _ => Err(damaged("its list of entries is not where its end record says")),
    }
}

fn zip64_record(source: &Source, end: u64) -> Result<Option<Vec<u8>>> {
    let Some(at) = end.checked_sub(20) else { return Ok(None) };
    let locator = source.read_vec(at, 20)?;
    match (locator.u32_at(0), locator.u64_at(8)) {
        (Some(ZIP64_LOCATOR), Some(offset)) if offset.saturating_add(56) <= at => {
            Ok(Some(source.read_vec(offset, 56)?).filter(|record| record.u32_at(0) == Some(ZIP64_END_RECORD)))
        }
        _ => Ok(None),
    }
}

fn next_entry(rest: &mut &[u8]) -> Option<Entry> {
    let header = *rest;
    if header.u32_at(0)? != CENTRAL_HEADER {
        return None;
    }
    let name = header.slice(46, header.u16_at(28)?.into())?;
    let extra = header.slice(46 + name.len(), header.u16_at(30)?.into())?;
    *rest = header.get(46 + name.len() + extra.len() + usize::from(header.u16_at(32)?)..)?;

    let mut wide_values = zip64_field(extra).unwrap_or_default().chunks_exact(8);
    let mut field = |at| match header.u32_at(at)? {
        u32::MAX => wide_values.next()?.u64_at(0),
        value => Some(u64::from(value)),
    };
    let (size, packed_size, header_offset) = (field(24)?, field(20)?, field(42)?);
    // Android ignores the encryption flag, and reads `size` plain bytes for every method but deflate.
    let deflated = header.u16_at(10)? == DEFLATED;
    let layout =
        Layout { deflated, crc: header.u32_at(16)?, packed_size: if deflated { packed_size } else { size }, size };
    Some(Entry { name: name.to_vec(), layout, header_offset })
}

/// Finds the zip64 extra field. The others, well-formed or not, mean nothing to Android.
fn zip64_field(mut extra: &[u8]) -> Option<&[u8]> {
    loop {
        let value = extra.slice(4, extra.u16_at(2)?.into())?;
        if extra.u16_at(0)? == ZIP64_FIELD {
            return Some(value);
        }
        extra = extra.get(4 + value.len()..)?;
    }
}

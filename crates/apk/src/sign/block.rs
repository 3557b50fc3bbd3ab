//! Schemes v2 and v3, which live in a block before the central directory and cover every other byte.

use std::io::Write;

use aws_lc_rs::digest::{Context, Digest, SHA256};

use super::SigningKey;
use crate::Result;
use crate::bytes::{Fields, Put};
use crate::zip::Archive;

const MAGIC: &[u8; 16] = b"APK Sig Block 42";
const V2: u32 = 0x7109_871a;
const V3: u32 = 0xf053_68c0;
const V3_1: u32 = 0x1b93_ad61;
/// The id of the attribute of a v2 signature which says that a v3 one must be there too.
const STRIPPING_PROTECTION: u32 = 0xbeef_f00d;
const RSA_SHA256: u32 = 0x0103;
const ECDSA_SHA256: u32 = 0x0201;
const FIRST_V3_SDK: u32 = 28;
const CHUNK_BYTES: usize = 1 << 20;
const LARGEST_BLOCK: u64 = 16 << 20;

/// Passes the entries on to `output` while taking the digests of their chunks, so the APK is never read back.
pub(super) struct ChunkDigester<W> {
    output: W,
    chunk: Vec<u8>,
    digests: Vec<Digest>,
}

impl<W: Write> ChunkDigester<W> {
    pub fn new(output: W) -> Self {
        Self { output, chunk: Vec::with_capacity(CHUNK_BYTES), digests: Vec::new() }
    }

    fn end_chunk(&mut self) -> std::io::Result<()> {
        if !self.chunk.is_empty() {
            self.digests.push(tagged_digest(0xa5, self.chunk.len(), [self.chunk.as_slice()]));
            self.output.write_all(&self.chunk)?;
            self.chunk.clear();
        }
        Ok(())
    }

    /// The digest of the whole APK. The directory and the end record are only hashed here, not written.
    pub fn finish(mut self, directory: &[u8], end_record: &[u8]) -> std::io::Result<(W, Digest)> {
        self.end_chunk()?;
        let chunks = directory.chunks(CHUNK_BYTES).chain([end_record]);
        self.digests.extend(chunks.map(|chunk| tagged_digest(0xa5, chunk.len(), [chunk])));
        Ok((self.output, tagged_digest(0x5a, self.digests.len(), self.digests.iter().map(Digest::as_ref))))
    }
}

impl<W: Write> Write for ChunkDigester<W> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        if self.chunk.len() == CHUNK_BYTES {
            self.end_chunk()?;
        }
        let taken = bytes.len().min(CHUNK_BYTES - self.chunk.len());
        self.chunk.put(&bytes[..taken]);
        Ok(taken)
    }

    /// Flushes only as far as it can. A chunk cannot end early, so what is buffered waits for [`Self::finish`].
    fn flush(&mut self) -> std::io::Result<()> {
        self.output.flush()
    }
}

fn tagged_digest<'a>(tag: u8, count: usize, parts: impl IntoIterator<Item = &'a [u8]>) -> Digest {
    let mut context = Context::new(&SHA256);
    context.update(vec![tag].u32(count as u32));
    parts.into_iter().for_each(|part| context.update(part));
    context.finish()
}

/// The signing block for an APK with this content digest.
pub(super) fn sign(content: &Digest, key: &SigningKey) -> Result<Vec<u8>> {
    let v2 = signers(content, key, &[], &prefixed(Vec::new().u32(STRIPPING_PROTECTION).u32(3)))?;
    let v3 = signers(content, key, Vec::new().u32(FIRST_V3_SDK).u32(i32::MAX.cast_unsigned()), &[])?;
    let mut pairs = Vec::new();
    for (id, value) in [(V2, v2), (V3, v3)] {
        pairs.u64(4 + value.len() as u64).u32(id).put(&value);
    }
    let size = (pairs.len() + 8 + MAGIC.len()) as u64;
    let mut block = Vec::new();
    block.u64(size).put(&pairs).u64(size).put(MAGIC);
    Ok(block)
}

/// The two schemes differ only in v3's range of SDK levels.
fn signers(content: &Digest, key: &SigningKey, sdk_range: &[u8], attributes: &[u8]) -> Result<Vec<u8>> {
    let algorithm = if key.is_rsa() { RSA_SHA256 } else { ECDSA_SHA256 };
    let list_of_one = |item: &[u8]| prefixed(&prefixed(item));
    let by_algorithm = |bytes: &[u8]| list_of_one(Vec::new().u32(algorithm).put(&prefixed(bytes)));

    let mut signed = by_algorithm(content.as_ref());
    signed.put(&list_of_one(&key.certificate.der)).put(sdk_range).put(&prefixed(attributes));
    let mut signer = prefixed(&signed);
    signer.put(sdk_range).put(&by_algorithm(&key.sign(&signed)?)).put(&prefixed(&key.certificate.public_key));
    Ok(list_of_one(&signer))
}

fn prefixed(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

/// The first certificate of each scheme in the block, oldest scheme first.
pub(super) fn read_certificates(archive: &Archive) -> Option<Vec<(&'static str, Vec<u8>)>> {
    let end = archive.directory_offset();
    let footer = archive.source().read_vec(end.checked_sub(24)?, 24).ok().filter(|footer| footer.ends_with(MAGIC))?;
    let size = footer.u64_at(0).filter(|size| (24..=LARGEST_BLOCK).contains(size))?;
    let pairs = archive.source().read_vec(end.checked_sub(size)?, size as usize - 24).ok()?;
    let schemes = [("v2", V2), ("v3", V3), ("v3.1", V3_1)].into_iter();
    Some(schemes.filter_map(|(name, id)| Some((name, first_certificate(value_of(&pairs, id)?)?.to_vec()))).collect())
}

fn value_of(mut pairs: &[u8], id: u32) -> Option<&[u8]> {
    loop {
        let pair = pairs.slice(8, pairs.u64_at(0)?.try_into().ok()?)?;
        if pair.u32_at(0)? == id {
            return pair.get(4..);
        }
        pairs = pairs.get(8 + pair.len()..)?;
    }
}

fn first_certificate(scheme: &[u8]) -> Option<&[u8]> {
    fn first(bytes: &[u8]) -> Option<&[u8]> {
        bytes.slice(4, bytes.size_at(0)?)
    }
    let signed = first(first(first(scheme)?)?)?;
    let after_digests = signed.get(4 + first(signed)?.len()..)?;
    first(first(after_digests)?)
}

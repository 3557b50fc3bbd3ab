//! Writes the entries of an APK, and signs it on the way.

use std::io::Write;

use aws_lc_rs::digest::{Context, Digest, SHA256};

use super::block::{self, ChunkDigester};
use super::{SigningKey, jar, sha256};
use crate::zip::{Archive, Entry, Layout, Packed, ZipWriter};
use crate::{Error, Result};

/// A new entry's data. Making it is the slow part, and needs no writer.
pub(crate) struct Content {
    packed: Packed,
    digest: Digest,
}

impl Content {
    pub fn new(bytes: &[u8], deflated: bool) -> Result<Self> {
        Ok(Self { packed: Packed::new(bytes, deflated)?, digest: sha256(bytes) })
    }

    pub fn remembered(bytes: &[u8], deflated: bool, memo: Option<&dyn retake_dex::Memo>) -> Result<Self> {
        Ok(Self { packed: Packed::remembered(bytes, deflated, memo)?, digest: sha256(bytes) })
    }
}

/// Writes an aligned and signed APK in one pass.
pub(crate) struct SignedWriter<W> {
    zip: ZipWriter<ChunkDigester<W>>,
    digests: Vec<(Vec<u8>, Digest)>,
}

impl<W: Write> SignedWriter<W> {
    pub fn new(output: W) -> Self {
        Self { zip: ZipWriter::new(ChunkDigester::new(output)), digests: Vec::new() }
    }

    pub fn add(&mut self, name: &str, content: &Content) -> Result<()> {
        self.digests.push((name.into(), content.digest));
        self.zip.add(name.as_bytes(), &content.packed)
    }

    /// Copies an entry as it is packed.
    pub fn copy(&mut self, name: &[u8], archive: &Archive, entry: &Entry) -> Result<()> {
        let mut digest = Context::new(&SHA256);
        self.zip.begin(name, entry.layout)?;
        let hash = |piece: &[u8]| {
            digest.update(piece);
            Ok(())
        };
        archive.stream(entry, |piece| self.zip.write(piece), hash)?;
        self.digests.push((name.to_vec(), digest.finish()));
        Ok(())
    }

    /// Copies an entry as [`Self::copy`] does, when the caller has read it already and it need not be unpacked again.
    pub fn copy_known(&mut self, name: &str, archive: &Archive, entry: &Entry, content: &[u8]) -> Result<()> {
        self.digests.push((name.into(), sha256(content)));
        self.zip.begin(name.as_bytes(), entry.layout)?;
        archive.packed(entry)?.stream(|piece| self.zip.write(piece))
    }

    /// Copies an entry and leaves it uncompressed.
    pub fn copy_stored(&mut self, archive: &Archive, entry: &Entry) -> Result<()> {
        let mut digest = Context::new(&SHA256);
        self.zip.begin(&entry.name, Layout { deflated: false, packed_size: entry.layout.size, ..entry.layout })?;
        let write = |piece: &[u8]| {
            digest.update(piece);
            self.zip.write(piece)
        };
        archive.stream(entry, |_| Ok(()), write)?;
        self.digests.push((entry.name.clone(), digest.finish()));
        Ok(())
    }

    /// Signs and ends the APK, and says whether it has a v1 signature beside v2 and v3.
    pub fn finish(mut self, key: &SigningKey) -> Result<bool> {
        let v1 = jar::sign(&self.digests, key)?;
        for (name, content) in v1.iter().flatten() {
            self.zip.add(name.as_bytes(), &Packed::new(content, true)?)?;
        }
        let (digester, directory) = self.zip.into_directory();
        let finished = digester.finish(&directory.records, &directory.end_record(0)?);
        let (mut output, digest) = finished.map_err(|error| Error::io("write the app", error))?;
        directory.write(&mut output, &block::sign(&digest, key)?)?;
        Ok(v1.is_some())
    }
}

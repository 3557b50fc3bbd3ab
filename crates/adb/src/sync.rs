//! Files to and from a device.

use std::io::{Read, Write};
use std::time::Duration;

use crate::{Connection, DeviceHandle, Error, Result, excerpt};

/// The time allowed for each piece, so that a large file has as long as it needs while it moves.
pub(crate) const PIECE_TIMEOUT: Duration = Duration::from_secs(60);
pub(crate) const PIECE: usize = 64 << 10;
const MAX_PULLED: usize = 1 << 20;
/// A plain file that everyone may read.
const MODE: u32 = 0o100_644;

impl DeviceHandle {
    /// Makes the folders that `path` needs.
    pub fn push(&self, content: impl Read, path: &str) -> Result<()> {
        let mut connection = self.service("sync:", PIECE_TIMEOUT)?;
        send(&mut connection, b"SEND", format!("{path},{MODE}").as_bytes())?;
        in_pieces(content, |piece| send(&mut connection, b"DATA", piece))?;
        send(&mut connection, b"DONE", &[])?;
        receive(&mut connection).map(drop)
    }

    /// A small file, or `None` if it cannot be read.
    pub fn pull(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let (mut connection, mut content) = (self.service("sync:", PIECE_TIMEOUT)?, Vec::new());
        send(&mut connection, b"RECV", path.as_bytes())?;
        loop {
            match receive(&mut connection) {
                Ok(Some(piece)) if content.len() < MAX_PULLED => content.extend(piece),
                Ok(None) => return Ok(Some(content)),
                Ok(Some(_)) | Err(Error::Refused(_)) => return Ok(None),
                Err(error) => return Err(error),
            }
        }
    }
}

pub(crate) fn in_pieces(mut content: impl Read, mut each: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let mut piece = vec![0; PIECE];
    loop {
        match content.read(&mut piece).map_err(|error| Error::Local(format!("cannot read a file: {error}")))? {
            0 => return Ok(()),
            length => each(&piece[..length])?,
        }
    }
}

fn send(connection: &mut Connection, kind: &[u8; 4], data: &[u8]) -> Result<()> {
    connection.set_timeout(Some(PIECE_TIMEOUT));
    Ok(connection.write_all(&[kind, &(data.len() as u32).to_le_bytes()[..], data].concat())?)
}

/// Reads the next piece of a file, or returns `None` when the transfer is done.
fn receive(connection: &mut Connection) -> Result<Option<Vec<u8>>> {
    let (kind, length) = (connection.bytes::<4>()?, (u32::from_le_bytes(connection.bytes()?) as usize).min(PIECE));
    match &kind {
        b"OKAY" | b"DONE" => Ok(None),
        b"DATA" => connection.block(length).map(Some),
        _ => Err(Error::Refused(excerpt(&String::from_utf8_lossy(&connection.block(length)?)))),
    }
}

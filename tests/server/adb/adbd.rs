//! A device's side of adb's wire protocol, on a loopback port.

use std::collections::HashMap;
use std::io::{self, Cursor, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;

const VERSION: u32 = 0x0100_0001;
const MAX_PAYLOAD: usize = 1 << 20;
const BANNER: &str =
    "device::ro.product.name=test;ro.product.model=Test Phone;ro.product.device=test;features=shell_v2,cmd";

/// What serves a stream that it has accepted.
pub type Service = Box<dyn FnOnce(Input, Output) -> io::Result<()> + Send>;

#[derive(Clone)]
struct Cable(Arc<Mutex<TcpStream>>);

pub struct Input(Receiver<Vec<u8>>, Cursor<Vec<u8>>);

pub struct Output {
    cable: Cable,
    ids: [u32; 2],
    acknowledgements: Receiver<()>,
}

/// Gives the address to connect to. `open` refuses a service by giving nothing.
pub fn listen(open: impl Fn(&str) -> Option<Service> + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || listener.incoming().flatten().for_each(|server| drop(converse(server, &open))));
    address
}

fn converse(mut server: TcpStream, open: &impl Fn(&str) -> Option<Service>) -> io::Result<()> {
    server.set_nodelay(true)?;
    let cable = Cable(Arc::new(Mutex::new(server.try_clone()?)));
    let mut streams: HashMap<u32, (Sender<Vec<u8>>, Sender<()>)> = HashMap::new();
    for fresh in 1.. {
        let mut header = [0; 24];
        server.read_exact(&mut header)?;
        let word = |index: usize| u32::from_le_bytes(header.as_chunks().0[index]);
        let (theirs, ours, mut payload) = (word(1), word(2), vec![0; word(3) as usize]);
        server.read_exact(&mut payload)?;
        match (&header[..4], streams.get(&ours)) {
            (b"CNXN", _) => cable.send(b"CNXN", [VERSION, MAX_PAYLOAD as u32], BANNER.as_bytes())?,
            (b"OPEN", _) => match open(String::from_utf8_lossy(&payload).trim_end_matches('\0')) {
                None => cable.send(b"CLSE", [0, theirs], &[])?,
                Some(service) => {
                    let ((data, input), (acknowledge, acknowledgements)) = (mpsc::channel(), mpsc::channel());
                    streams.insert(fresh, (data, acknowledge));
                    cable.send(b"OKAY", [fresh, theirs], &[])?;
                    let output = Output { cable: cable.clone(), ids: [fresh, theirs], acknowledgements };
                    thread::spawn(move || service(Input(input, Cursor::default()), output));
                }
            },
            (b"WRTE", Some((data, _))) => {
                data.send(payload).ok();
                cable.send(b"OKAY", [ours, theirs], &[])?;
            }
            (b"OKAY", Some((_, acknowledge))) => drop(acknowledge.send(())),
            (b"CLSE", _) => drop(streams.remove(&ours)),
            _ => {}
        }
    }
    Ok(())
}

impl Cable {
    fn send(&self, command: &[u8; 4], [first, second]: [u32; 2], payload: &[u8]) -> io::Result<()> {
        let command = u32::from_le_bytes(*command);
        let header = [command, first, second, payload.len() as u32, 0, !command].map(u32::to_le_bytes);
        self.0.lock().unwrap().write_all(&[header.as_flattened(), payload].concat())
    }
}

impl Output {
    /// Gives a way to pull the cable out, which the adb server then plugs in again by itself.
    pub fn plug(&self) -> impl Fn() + Send + use<> {
        let cable = self.cable.clone();
        move || drop(cable.0.lock().unwrap().shutdown(Shutdown::Both))
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.position() == self.1.get_ref().len() as u64 {
            self.1 = Cursor::new(self.0.recv().unwrap_or_default());
        }
        self.1.read(buffer)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let piece = &bytes[..bytes.len().min(MAX_PAYLOAD)];
        self.cable.send(b"WRTE", self.ids, piece)?;
        self.acknowledgements.recv().map(|()| piece.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.cable.send(b"CLSE", self.ids, &[]).ok();
    }
}

//! A loopback port that leads to one of the test's own services, and that can be cut.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

pub struct Relay {
    pub port: u16,
    /// The open connections, or `None` while it is cut.
    clients: Arc<Mutex<Option<Vec<TcpStream>>>>,
    trigger: Arc<Mutex<Option<&'static [u8]>>>,
}

impl Relay {
    /// `connect` gives both ends of a new connection to the service, and `close` ends it.
    pub fn start<S: Read + Write + Send + 'static>(
        connect: impl Fn() -> io::Result<(S, S)> + Send + 'static,
        close: fn(&S),
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let relay = Self {
            port: listener.local_addr().unwrap().port(),
            clients: Arc::new(Mutex::new(Some(Vec::new()))),
            trigger: Arc::default(),
        };
        let (clients, trigger) = (Arc::clone(&relay.clients), Arc::clone(&relay.trigger));
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let mut clients = clients.lock().unwrap();
                let Some(open) = clients.as_mut() else { continue };
                let (mut from_service, mut to_service) = connect().unwrap();
                let [mut from_client, mut to_client] = [(); 2].map(|()| client.try_clone().unwrap());
                client.set_nodelay(true).unwrap();
                open.push(client);
                let trigger = Arc::clone(&trigger);
                thread::spawn(move || {
                    let mut bytes = vec![0; 1 << 16];
                    while let Ok(length @ 1..) = from_client.read(&mut bytes) {
                        let holds = |words: &mut &[u8]| bytes[..length].windows(words.len()).any(|part| part == *words);
                        let is_cut = trigger.lock().unwrap().take_if(holds).is_some();
                        if to_service.write_all(&bytes[..if is_cut { length / 2 } else { length }]).is_err() || is_cut {
                            break;
                        }
                    }
                    close(&to_service);
                });
                thread::spawn(move || {
                    io::copy(&mut from_service, &mut to_client).map(drop).and(to_client.shutdown(Shutdown::Both))
                });
            }
        });
        relay
    }

    /// Ends the first connection whose client sends these bytes, part of the way through.
    pub fn cut_once_at(&self, bytes: &'static [u8]) {
        *self.trigger.lock().unwrap() = Some(bytes);
    }

    pub fn cut(&self) {
        self.clients
            .lock()
            .unwrap()
            .take()
            .into_iter()
            .flatten()
            .for_each(|client| drop(client.shutdown(Shutdown::Both)));
    }

    pub fn mend(&self) {
        self.clients.lock().unwrap().get_or_insert_default();
    }
}

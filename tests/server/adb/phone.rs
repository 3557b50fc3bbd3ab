//! A phone for adb to find: a bare virtual device, and the services that adbd has.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use retake_apk::ApkInfo;
use retake_device::{Cancel, DeviceError, LogLine};
use retake_device_farm::{BareDevice, BareEvent, Farm};
use serde_json::Value;

use super::adbd::{self, Input, Output, Service};
use super::{packages, shell};

const PID: u32 = 4321;

#[derive(Clone)]
pub struct Phone {
    pub serial: String,
    state: Arc<Mutex<State>>,
}

pub struct State {
    pub device: BareDevice,
    pub app: Option<ApkInfo>,
    /// The file of that app.
    pub apk: PathBuf,
    /// Also `size`, `density`, `night` and `locale`.
    pub settings: BTreeMap<String, String>,
    pub files: BTreeMap<String, Vec<u8>>,
    pub sessions: Vec<packages::Session>,
    /// The title of a window of the system's that has the focus.
    pub dialog: Option<String>,
    pub is_full: bool,
    /// The cable is pulled, once, when a service's name or a request to the agent has these words.
    pub pull_at: Option<&'static str>,
    pub commands: Vec<String>,
    pub logcats: Vec<Sender<String>>,
    /// What lasts as long as the app's process.
    pub life: Life,
}

#[derive(Default)]
pub struct Life {
    pub instrumentation: Option<Sender<String>>,
    /// For each request that has no answer yet.
    pub waiting: Vec<Sender<Value>>,
    listening: Option<String>,
    socket: Option<Sender<Vec<u8>>>,
}

impl Phone {
    pub fn new(farm: &Farm) -> Self {
        let device = farm.bare_device("small-phone".parse().unwrap(), &Cancel::default()).unwrap();
        let (app, apk, settings, files, sessions, dialog, is_full, pull_at, commands, logcats, life) =
            Default::default();
        let state =
            State { device, app, apk, settings, files, sessions, dialog, is_full, pull_at, commands, logcats, life };
        let phone = Self { serial: String::new(), state: Arc::new(Mutex::new(state)) };
        let (served, pumped) = (phone.clone(), phone.clone());
        thread::spawn(move || {
            loop {
                let event = pumped.state().pump();
                thread::sleep(Duration::from_micros(if event { 20 } else { 2000 }));
            }
        });
        Self { serial: adbd::listen(move |name| served.open(name)), ..phone }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    fn pulls_at(&self, text: &str) -> bool {
        self.state().pull_at.take_if(|words| text.contains(*words)).is_some()
    }

    fn open(&self, name: &str) -> Option<Service> {
        let (phone, (kind, rest)) = (self.clone(), name.split_once(':')?);
        let (words, line) = (shlex::split(rest).unwrap_or_default(), rest.to_owned());
        Some(match kind {
            _ if self.pulls_at(name) => {
                Box::new(|mut input, output| input.read_exact(&mut [0; 1000]).map(|()| output.plug()()))
            }
            "sync" => Box::new(move |input, output| phone.sync(input, output)),
            "exec" => {
                Box::new(move |input, mut output| output.write_all(packages::run(&phone, &words, input).as_bytes()))
            }
            "localabstract" => {
                self.state().life.listening.take_if(|own| own == rest)?;
                Box::new(move |input, output| phone.join_socket(input, output))
            }
            _ if kind.starts_with("shell,v2") => Box::new(move |_, output| shell::serve(&phone, &line, output)),
            _ => return None,
        })
    }

    fn join_socket(&self, mut input: Input, mut output: Output) -> io::Result<()> {
        let ((sender, from_app), pull) = (mpsc::channel::<Vec<u8>>(), output.plug());
        let life = self.state().commands.iter().filter(|line| line.starts_with("am instrument")).count();
        self.state().life.socket = Some(sender);
        thread::spawn(move || from_app.iter().try_for_each(|bytes| output.write_all(&bytes)));
        loop {
            let mut bytes = vec![0; 1 << 16];
            let length = input.read(&mut bytes)?;
            bytes.truncate(length);
            if self.pulls_at(&String::from_utf8_lossy(&bytes)) {
                pull();
            }
            let mut state = self.state();
            if state.commands.iter().filter(|line| line.starts_with("am instrument")).count() == life {
                state.device.write_socket(bytes);
            }
            if length == 0 {
                return Ok(());
            }
        }
    }

    fn sync(&self, mut input: Input, mut output: Output) -> io::Result<()> {
        let mut next = || {
            let mut head = [0; 8];
            input.read_exact(&mut head)?;
            let length = if head.starts_with(b"DONE") { 0 } else { u32::from_le_bytes(head.as_chunks().0[1]) };
            let mut data = vec![0; length as usize];
            input.read_exact(&mut data).map(|()| (head[..4].to_vec(), data))
        };
        let mut send =
            |kind: &[u8], data: &[u8]| output.write_all(&[kind, &(data.len() as u32).to_le_bytes(), data].concat());
        let (kind, path) = next().map(|(kind, path)| (kind, String::from_utf8(path).unwrap()))?;
        if kind == b"RECV" {
            let file = self.state().files.get(&path).cloned();
            return match file {
                Some(content) => send(b"DATA", &content).and_then(|()| send(b"DONE", &[])),
                None => send(b"FAIL", b"open failed: No such file or directory"),
            };
        }
        let mut content = Vec::new();
        while let (_, piece) = next()?
            && !piece.is_empty()
        {
            content.extend(piece);
        }
        assert!(path.starts_with("/data/local/tmp/"), "the shell cannot write {path}");
        self.state().files.insert(path.rsplit_once(',').unwrap().0.to_owned(), content);
        send(b"OKAY", &[])
    }
}

impl State {
    pub fn stop_app(&mut self) {
        self.device.stop();
        if let Some(instrumentation) = std::mem::take(&mut self.life).instrumentation {
            instrumentation
                .send("INSTRUMENTATION_RESULT: shortMsg=Process crashed.\nINSTRUMENTATION_CODE: 0\n".to_owned())
                .ok();
        }
    }

    pub fn log(&mut self, pid: u32, level: &str, tag: &str, message: &str) {
        let lines: String = message
            .lines()
            .map(|line| format!("01-15 09:30:00.000 {pid:5} {pid:5} {level} {tag:8}: {line}\n"))
            .collect();
        self.logcats.retain(|logcat| logcat.send(lines.clone()).is_ok());
    }

    fn pump(&mut self) -> bool {
        let Some(event) = self.device.poll() else { return false };
        match event {
            BareEvent::Answer(answer) => drop(self.life.waiting.remove(0).send(answer)),
            BareEvent::Listening(name) => self.life.listening = Some(name),
            BareEvent::Socket(bytes) => drop(self.life.socket.as_ref().map(|socket| socket.send(bytes))),
            BareEvent::Log(LogLine { level, tag, mut message, .. }) => {
                if message.starts_with("FATAL EXCEPTION") {
                    message = message.replacen(
                        '\n',
                        &format!("\nProcess: {}, PID: {PID}\n", self.app.as_ref().unwrap().package),
                        1,
                    );
                }
                self.log(PID, ["V", "D", "I", "W", "E"][level as usize], &tag, &message);
            }
            BareEvent::Ended(how) => {
                match how {
                    DeviceError::Exited(_) => {
                        self.log(PID, "I", "Process", &format!("Sending signal. PID: {PID} SIG: 9"))
                    }
                    DeviceError::Crashed(_) => {}
                    other => eprintln!("the virtual device behind the phone ended: {other}"),
                }
                self.stop_app();
            }
        }
        true
    }
}

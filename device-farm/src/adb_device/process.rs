//! One life of the app's process on a real device, under instrumentation, and the line to its agent.

use std::io::{self, BufReader, ErrorKind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use retake_adb::instrument::Report;
use retake_adb::{Connection, Error, Handle, Lines};
use retake_apk::AGENT_INSTRUMENTATION;
use retake_device::protocol::Request;
use retake_device::wire::{self, Channel, Message};
use retake_device::{DeviceError, Until};
use retake_recording::journal::Crash;
use serde_json::Value;

use super::log::Log;
use crate::conversation::{Agent, Inbox, Reply, garbled, is_event, to_json};

const LOOK_EVERY: Duration = Duration::from_millis(50);
/// Beyond the time that a request is meant to take. The agent reports an app that hangs well before.
const ANSWER_TIME: Duration = Duration::from_secs(60);
/// How long Android may take to write of a death, and then to write the rest of it.
const INQUEST_TIME: Duration = Duration::from_secs(5);
const LAST_LINES_TIME: Duration = Duration::from_millis(500);
const HIDES_ITS_INSIDES: u32 = 28;

pub(super) struct Process {
    pub agent: Agent,
    link: Connection,
    messages: Receiver<io::Result<Message>>,
    watch: Watch,
}

/// What sees the process from outside.
struct Watch {
    handle: Handle,
    package: String,
    answer_time: Duration,
    log: Log,
    instrumentation: Lines,
    printed: String,
}

impl Process {
    /// Returns once the agent has `setup`, and has said hello. No activity has started yet.
    pub fn start(
        handle: &Handle,
        package: &str,
        api: u32,
        setup: &Value,
        inbox: &mut Inbox,
    ) -> Result<Self, DeviceError> {
        let component = format!("{package}/{AGENT_INSTRUMENTATION}");
        let unhidden = (api >= HIDES_ITS_INSIDES).then_some("--no-hidden-api-checks");
        let command: Vec<_> =
            ["am", "instrument", "-w", "-r"].into_iter().chain(unhidden).chain([&*component]).collect();
        let mut watch = Watch {
            handle: handle.clone(),
            package: package.to_owned(),
            answer_time: ANSWER_TIME * setup["patience"].as_u64().unwrap_or(1) as u32,
            log: Log::follow(handle)?,
            instrumentation: handle.follow(&command)?,
            printed: String::new(),
        };
        let link = watch.connect(inbox)?;
        let (mut reader, (sender, messages)) = (link.twin()?, mpsc::sync_channel(16));
        reader.allow(None);
        std::thread::spawn(move || {
            let (mut reader, mut is_open) = (BufReader::new(reader), true);
            while is_open {
                let message = wire::read(&mut reader);
                is_open = message.is_ok();
                is_open &= sender.send(message).is_ok();
            }
        });
        let mut process = Self { agent: Agent::default(), link, messages, watch };
        let deadline = process.send(setup, Duration::ZERO)?;
        while process.agent.versions.is_none() {
            process.receive(deadline, inbox)?;
        }
        Ok(process)
    }

    pub fn ask(&mut self, request: &Request<'_>, inbox: &mut Inbox) -> Result<Reply, DeviceError> {
        let meant = match *request {
            Request::Send { batch } => batch.last().map_or(0, |input| input.after),
            Request::Advance(Until::Time { time }) => time.saturating_sub(inbox.now),
            Request::Advance(Until::Settled { limit, .. }) => limit,
            _ => 0,
        };
        let deadline = self.send(request, Duration::from_millis(meant))?;
        loop {
            if let Some(answer) = self.receive(deadline, inbox)? {
                let reply = inbox.answered(answer);
                return self.watch.log.pass_on(self.agent.pid, inbox).and(reply);
            }
        }
    }

    /// Gives the deadline. If the link has gone, receiving says why.
    fn send(&mut self, request: &impl serde::Serialize, meant: Duration) -> Result<Instant, DeviceError> {
        self.link.allow(Some(self.watch.answer_time));
        let _ = wire::write(&mut self.link, Channel::Agent, &to_json(request)?);
        Ok(Instant::now() + meant + self.watch.answer_time)
    }

    /// Waits a moment, and gives an answer if one has come.
    fn receive(&mut self, deadline: Instant, inbox: &mut Inbox) -> Result<Option<Message>, DeviceError> {
        if self.watch.handle.is_cancelled() {
            return Err(DeviceError::Cancelled);
        } else if Instant::now() > deadline {
            return Err(DeviceError::Fault("the device has stopped answering".to_owned()));
        }
        match self.messages.recv_timeout(LOOK_EVERY) {
            Ok(Ok(message)) if !is_event(&message)? => return Ok(Some(message)),
            Ok(Ok(event)) => inbox.hear(&mut self.agent, event)?,
            Ok(Err(error)) if error.kind() == ErrorKind::InvalidData => return Err(garbled(error)),
            Err(RecvTimeoutError::Timeout) => self.watch.log.pass_on(self.agent.pid, inbox)?,
            _ => return Err(self.watch.inquest(self.agent.pid, inbox)?),
        }
        let Some(crash) = self.agent.crash.take() else { return Ok(None) };
        std::thread::sleep(LAST_LINES_TIME);
        self.watch.log.pass_on(self.agent.pid, inbox)?;
        Err(blame(crash))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.link.close();
    }
}

impl Watch {
    fn connect(&mut self, inbox: &mut Inbox) -> Result<Connection, DeviceError> {
        let began = Instant::now();
        loop {
            match self.handle.local_socket(&format!("retake.{}", self.package)) {
                Err(Error::Refused(_)) if self.has_ended() => return Err(self.inquest(None, inbox)?),
                Err(Error::Refused(_)) if began.elapsed() < self.answer_time => std::thread::sleep(LOOK_EVERY),
                Err(Error::Refused(_)) => return Err(DeviceError::Fault("the agent did not start".to_owned())),
                connected => return Ok(connected?),
            }
        }
    }

    fn has_ended(&mut self) -> bool {
        self.instrumentation.take().iter().for_each(|line| self.printed += &format!("{line}\n"));
        self.instrumentation.has_ended()
    }

    /// Why the process is gone. The app is blamed only for what the device says that it did.
    fn inquest(&mut self, pid: Option<u32>, inbox: &mut Inbox) -> Result<DeviceError, DeviceError> {
        self.handle.run(&["true"])?;
        let began = Instant::now();
        loop {
            let is_last_look = began.elapsed() > INQUEST_TIME || self.log.end_of(&self.package, pid).is_some();
            std::thread::sleep(LAST_LINES_TIME);
            self.log.pass_on(pid, inbox)?;
            if is_last_look {
                break;
            }
        }
        self.has_ended();
        let report = Report::of(&self.printed);
        Ok(match (self.log.end_of(&self.package, pid), report.failure.as_ref()) {
            (Some(DeviceError::Crashed(crash)), _) if pid.is_none() && is_all_androids(&crash) => DeviceError::Fault(
                format!("Android failed to start the app under instrumentation: {}", crash.exception),
            ),
            (Some(DeviceError::Crashed(crash)), _) => blame(crash),
            (Some(exit), _) => exit,
            _ if report.timed_out_on_input() => {
                let (message, thread) = (Some("the app took no input".to_owned()), "main".to_owned());
                DeviceError::Crashed(Crash { exception: "ANR".to_owned(), message, thread, stack: "ANR\n".to_owned() })
            }
            (_, Some(why)) if why.contains("Unable to find instrumentation") => crate::conversation::too_old(),
            (_, Some(why)) => DeviceError::Fault(format!("Android does not start the agent: {why}")),
            _ => DeviceError::Fault("the app's process was lost, and the device does not say why".to_owned()),
        })
    }
}

/// The agent's own failures are uncaught exceptions in the app's process too.
fn blame(crash: Crash) -> DeviceError {
    let said = |start| crash.stack.lines().find_map(|line| line.find(start).map(|at| line[at..].to_owned()));
    match (said("Retake cannot"), said("Retake lost")) {
        (Some(what), _) => DeviceError::Unsupported(what),
        (_, Some(what)) => DeviceError::Fault(what),
        _ if crash.thread.starts_with("Retake ") => DeviceError::Fault(format!("the agent failed: {}", crash.stack)),
        _ => DeviceError::Crashed(crash),
    }
}

fn is_all_androids(crash: &Crash) -> bool {
    let mut methods = crash.stack.lines().filter_map(|line| line.trim().strip_prefix("at "));
    methods.all(|method| ["android.", "com.android.", "dalvik.", "java."].iter().any(|own| method.starts_with(own)))
}

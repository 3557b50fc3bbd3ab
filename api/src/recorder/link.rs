//! Joins a device to whichever browsers are watching it. A browser may leave and come back.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use actix_web::http::{StatusCode, header};
use actix_web::web::{Bytes, Payload};
use actix_web::{HttpRequest, HttpResponse};
use actix_ws::{AggregatedMessage as Message, AggregatedMessageStream, Closed, Session};
use retake_device::Input;
use retake_live::{LiveCommand, LiveStatus, LiveView, NextPage};
use retake_recording::journal::{Phase, Touch};
use retake_store::Tenant;
use tokio::sync::watch;
use tokio::time::{MissedTickBehavior, interval};

use crate::auth::on;
use crate::problem::{Problem, Result};
use crate::request::header_text;

/// How many commands may wait, which is minutes of a finger's movement. Beyond that the browser is disconnected.
const MAX_WAITING_COMMANDS: usize = 20_000;

/// The size of one command, with room for the largest file that can be fed, in Base64.
const MAX_COMMAND_BYTES: usize = 23 << 20;
/// How much one connection may send. Commands wait in memory, so one connection may not send files without end.
const MAX_FED_BYTES: usize = 10 * MAX_COMMAND_BYTES;

/// The longest that a browser which sends nothing still sees the screen after its access has ended.
const CHECK_ACCESS_EVERY: Duration = Duration::from_millis(250);

/// The device's end. Dropping it hangs up.
pub struct DeviceEnd {
    pictures: watch::Sender<Bytes>,
    statuses: watch::Sender<LiveStatus>,
}

/// The browsers' end.
#[derive(Clone)]
pub struct BrowserEnd {
    commands: SyncSender<LiveCommand>,
    pictures: watch::Receiver<Bytes>,
    statuses: watch::Receiver<LiveStatus>,
}

pub fn open() -> (DeviceEnd, BrowserEnd, Receiver<LiveCommand>) {
    let (commands, received) = mpsc::sync_channel(MAX_WAITING_COMMANDS);
    let device_end = DeviceEnd { pictures: watch::Sender::default(), statuses: watch::Sender::default() };
    let browser_end =
        BrowserEnd { commands, pictures: device_end.pictures.subscribe(), statuses: device_end.statuses.subscribe() };
    (device_end, browser_end, received)
}

impl DeviceEnd {
    pub fn end(&self, how: &str, next: Option<NextPage>) {
        self.statuses.send_modify(|status| (status.ending, status.next) = (Some(how.to_owned()), next));
    }

    /// How many clones of its [`BrowserEnd`] there are. Each connected browser has one.
    pub fn browser_ends(&self) -> usize {
        self.statuses.receiver_count()
    }
}

impl LiveView for DeviceEnd {
    fn picture(&self, png: Vec<u8>) {
        self.pictures.send_replace(png.into());
    }

    fn status(&self, status: &LiveStatus) {
        self.statuses.send_replace(status.clone());
    }
}

impl BrowserEnd {
    pub fn stop(&self) {
        self.commands.try_send(LiveCommand::Stop).ok();
    }

    /// Connects a browser by a WebSocket.
    ///
    /// Only a page of `own_origin` may connect. On a server, it stays connected while `member` has access.
    pub fn connect(
        mut self,
        request: &HttpRequest,
        own_origin: &str,
        payload: Payload,
        member: Option<Tenant>,
    ) -> Result<HttpResponse> {
        let host_of = |origin: &str| origin.split_once("://").map(|(_, host)| host.to_ascii_lowercase());
        if header_text(request, header::ORIGIN).and_then(host_of).is_none_or(|host| Some(host) != host_of(own_origin)) {
            return Err(Problem::new(StatusCode::FORBIDDEN, "foreign_origin", "another site opened this"));
        }
        let (response, mut session, messages) = actix_ws::handle(request, payload).map_err(Problem::malformed)?;
        let messages = messages
            .max_frame_size(MAX_COMMAND_BYTES)
            .aggregate_continuations()
            .max_continuation_size(MAX_COMMAND_BYTES);
        let access = Access { member, page: request.path().trim_end_matches("/socket").to_owned() };
        actix_web::rt::spawn(async move {
            let _ = self.converse(&mut session, messages, &access).await;
            let _ = self.commands.try_send(LiveCommand::Left);
            session.close(None).await
        });
        Ok(response)
    }

    /// Sends the latest status and picture whenever they change, and so at once to a browser that has come back.
    async fn converse(
        &mut self,
        session: &mut Session,
        mut messages: AggregatedMessageStream,
        access: &Access,
    ) -> Result<(), Closed> {
        let (mut room, mut checks) = (MAX_FED_BYTES, interval(CHECK_ACCESS_EVERY));
        checks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                biased;
                _ = checks.tick() => access.check(session).await?,
                changed = self.statuses.changed() => {
                    changed.map_err(|_| Closed)?;
                    let json = serde_json::to_string(&*self.statuses.borrow_and_update()).map_err(|_| Closed)?;
                    session.text(json).await?;
                }
                message = messages.recv() => match message {
                    Some(Ok(Message::Text(json))) => {
                        room = room.checked_sub(json.len()).ok_or(Closed)?;
                        let command = serde_json::from_str(&json).map_err(|_| Closed)?;
                        // A finger moves too often to ask the database each time, and it came down with access.
                        if !matches!(command, LiveCommand::Input { input: Input::Touch(Touch { phase: Phase::Move, .. }), .. }) {
                            access.check(session).await?;
                        }
                        self.commands.try_send(command).map_err(|_| Closed)?;
                    }
                    Some(Ok(Message::Ping(bytes))) => session.pong(&bytes).await?,
                    _ => return Ok(()),
                },
                Ok(()) = self.pictures.changed() => {
                    let png = self.pictures.borrow_and_update().clone();
                    session.binary(png).await?;
                }
            }
        }
    }
}

/// One browser's right to see and drive the device.
struct Access {
    member: Option<Tenant>,
    /// The path of the recorder's page, which has the person sign in again.
    page: String,
}

impl Access {
    /// Fails once access has ended.
    ///
    /// If the database cannot tell, it hangs up with no word, and the browser connects again.
    async fn check(&self, session: &mut Session) -> Result<(), Closed> {
        let Some(member) = &self.member else { return Ok(()) };
        let Err(problem) = on(member.clone(), Tenant::check_access).await else { return Ok(()) };
        if problem.status == StatusCode::FORBIDDEN {
            let status = LiveStatus {
                ending: Some("You are signed out, or may no longer record. The steps until now are kept.".to_owned()),
                next: Some(NextPage { label: "Sign in and go on", path: self.page.clone(), is_automatic: false }),
                ..LiveStatus::default()
            };
            session.text(serde_json::to_string(&status).map_err(|_| Closed)?).await?;
        }
        Err(Closed)
    }
}

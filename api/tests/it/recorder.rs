//! Recording and editing in the portal.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::Receiver;
use std::time::Duration;

use retake_api::{RecordingDevices, RecordingFailure, RecordingTask};
use retake_live::{LiveCommand, LiveStatus, LiveView};
use retake_recording::step::{Launch, SystemAction};
use retake_recording::{Draft, Header};
use retake_store::{Quotas, Store, Time};
use serde_json::{Value, json};

use crate::accounts::join;
use crate::client::{Answered, Client, each, text};
use crate::stores::{StoreKind, on_each_store};
use crate::world::World;

/// A device on which each change is a press of Home.
#[derive(Default)]
struct Phone {
    presses: AtomicUsize,
}

fn launched(recording: &std::path::Path) -> Draft {
    let mut draft = Draft::create(&recording.with_extension("draft"), &Header::default(), Default::default()).unwrap();
    draft.system(1, &SystemAction::Launch(Launch::default())).unwrap();
    draft
}

impl RecordingDevices for Phone {
    fn capacity(&self) -> usize {
        8
    }

    fn record(
        &self,
        take: &RecordingTask<'_>,
        wishes: Receiver<LiveCommand>,
        watcher: &dyn LiveView,
    ) -> Result<(), RecordingFailure> {
        let mut draft = launched(take.out);
        for wish in wishes.iter().take_while(|wish| *wish != LiveCommand::Stop) {
            if matches!(wish, LiveCommand::Change(_)) {
                let presses = self.presses.fetch_add(1, Ordering::SeqCst) + 1;
                draft.system(1 + 1000 * presses as u64, &SystemAction::Home).unwrap();
                watcher.status(&LiveStatus { steps: vec!["Home".to_owned()], ..LiveStatus::default() });
            }
        }
        draft.end(true).unwrap();
        Draft::seal(&take.out.with_extension("draft"), take.out).unwrap();
        Ok(())
    }
}

/// The recorder's WebSocket, as its page uses it.
struct Socket(BufReader<TcpStream>);

impl Socket {
    fn open(client: &Client, take: &str) -> Self {
        let (origin, token) = (&client.origin, client.token.as_ref().unwrap());
        let host = origin.trim_start_matches("http://");
        let mut stream = TcpStream::connect(host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let request = format!(
            "GET {take}/socket HTTP/1.1\r\nHost: {host}\r\nOrigin: {origin}\r\nAuthorization: Bearer {token}\r\n\
             Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
             Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut stream = BufReader::new(stream);
        let head: Vec<_> = stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        assert!(head[0].contains(" 101 "), "{head:?}");
        Self(stream)
    }

    /// Sends one short text frame, with a mask of zeros. The server may have hung up.
    fn send(&mut self, wish: &Value) {
        let wish = wish.to_string();
        self.0.get_mut().write_all(&[&[0x81, 0x80 | wish.len() as u8, 0, 0, 0, 0], wish.as_bytes()].concat()).ok();
    }

    fn status(&mut self) -> Value {
        let mut read = |count: usize| {
            let mut bytes = vec![0; count];
            self.0.read_exact(&mut bytes).map(|()| bytes).unwrap()
        };
        let length = match read(2)[1] {
            126 => u16::from_be_bytes(read(2).try_into().unwrap()),
            length => length.into(),
        };
        serde_json::from_slice(&read(length.into())).unwrap()
    }
}

fn start(client: &Client, name: &str) -> String {
    let form = [("device", "pixel"), ("name", name)];
    let started = client.request("POST", &format!("/builds/{}/record", client.build())).form(&form).answer();
    assert_eq!(started.status, 303, "{}", started.text());
    started.header("location").to_owned()
}

fn recordings(client: &Client, field: &str) -> Vec<String> {
    each(&client.get("recordings").ok()["items"], field)
}

#[apply(on_each_store)]
fn any_loss_of_access_ends_control_of_a_recorder_and_keeps_the_earlier_steps(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, phone, home) =
            (world.organization("acme"), Arc::new(Phone::default()), json!({"wish": "change", "change": "home"}));
        world.server.offer(phone.clone());
        let [leaves, demoted, removed] =
            ["leaves", "demoted", "removed"].map(|name| join(&acme, &format!("{name}@acme.example"), "member"));
        let token = acme.post("tokens", json!({"name": "ci", "scopes": ["upload", "run"]})).ok();
        let losses: [(&Client, &dyn Fn() -> Value); 4] = [
            (&leaves.0, &|| leaves.0.post("auth/sign-out", json!({})).ok()),
            (&demoted.0, &|| acme.send("PATCH", &format!("members/{}", demoted.1), json!({"role": "viewer"})).ok()),
            (&removed.0, &|| acme.delete(&format!("members/{}", removed.1)).ok()),
            (&acme.with_token(text(&token["token"])), &|| acme.delete(&format!("tokens/{}", text(&token["id"]))).ok()),
        ];
        for (client, lose_access) in losses {
            let take = start(client, "interrupted");
            let (mut driving, mut watching) = (Socket::open(client, &take), Socket::open(client, &take));
            driving.send(&home);
            assert_eq!([driving.status(), watching.status()].map(|status| status["steps"][0].clone()), ["Home"; 2]);

            lose_access();
            driving.send(&home);
            assert!(text(&watching.status()["ending"]).contains("signed out"));
            let mut colleague = Socket::open(&acme, &take);
            colleague.send(&json!({"wish": "stop"}));
            while colleague.status()["ending"].is_null() {}
        }
        assert_eq!((phone.presses.load(Ordering::SeqCst), recordings(&acme, "steps")), (4, vec!["2".to_owned(); 4]));
    });
}

#[apply(on_each_store)]
fn a_recording_is_stored_though_the_storage_fills_up_meanwhile(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        world.server.offer(Arc::new(Phone::default()));
        let mut socket = Socket::open(&acme, &start(&acme, "last"));
        let full = Quotas { max_stored_bytes: Some(1), max_devices: None };
        world.store.tenant_named("acme").unwrap().set_quotas(full).unwrap();
        socket.send(&json!({"wish": "stop"}));
        assert_eq!(socket.status()["ending"], "It is saved.");
        assert_eq!(recordings(&acme, "name"), ["last"]);
    });
}

fn drafts_on_disk(world: &World) -> usize {
    std::fs::read_dir(world.place.data.join("drafts")).unwrap().count()
}

#[apply(on_each_store)]
fn a_draft_is_stored_once_when_its_process_has_gone_and_never_before(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, tenant) = (world.organization("acme"), world.store.tenant_named("acme").unwrap());
        let [unsealed, sealed, empty] = ["unsealed", "sealed", "empty"].map(|name| tenant.begin_draft(name).unwrap());
        launched(&unsealed.recording_file()).system(1000, &SystemAction::Home).unwrap();
        launched(&sealed.recording_file()).end(true).unwrap();
        Draft::seal(&sealed.recording_file().with_extension("draft"), &sealed.recording_file()).unwrap();
        Store::open(&world.place).unwrap().recover_drafts().unwrap();
        assert_eq!((recordings(&acme, "name").len(), drafts_on_disk(world)), (0, 3));

        drop((unsealed, sealed, empty));
        world.sweep_at(Time::now());
        assert_eq!(drafts_on_disk(world), 0);
        let mut stored: Vec<_> = recordings(&acme, "name").into_iter().zip(recordings(&acme, "steps")).collect();
        stored.sort();
        assert_eq!(json!(stored), json!([["sealed", "1"], ["unsealed", "2"]]));
    });
}

#[apply(on_each_store)]
fn an_edit_of_a_copy_deletes_nothing(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let mut page = format!("/recordings/{}", acme.recording("login"));
        for _ in 0..3 {
            let form = [("step", "1"), ("edit", "visible"), ("text", "Ready")];
            let edited = acme.request("POST", &format!("{page}/edit")).form(&form).answer();
            page = edited.header("location").split('?').next().unwrap().to_owned();
        }
        assert_eq!(recordings(&acme, "name"), ["login (edited 3)", "login (edited 2)", "login (edited)", "login"]);
    });
}

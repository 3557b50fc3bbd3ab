//! Access ends when it is withdrawn, by whatever it was passed on to.

use std::io::{BufRead, BufReader};

use retake_store::{Error, NewToken, Role, Scope};
use serde_json::{Value, json};

use crate::accounts::{PASSWORD, join};
use crate::client::{Answered, Client, each, form, text};
use crate::stores::{StoreKind, on_each_store};
use crate::world::World;

/// All that an owner can leave behind. Each but the first is made through the first, which is a token.
struct Legacy {
    token: Client,
    host_token: Client,
    cookie: String,
    invitation: Value,
    share: String,
    tester_link: String,
}

impl Legacy {
    fn of(world: &World, owner: &Client) -> Self {
        let token = owner.scoped(&["read", "upload", "run", "share", "admin"]);
        let run = token.run(&token.start(&["passes"], &["pixel"]));
        let link = |route: String| text(&token.post(&route, json!({})).ok()["url"]).to_owned();
        token.post("webhooks", json!({"url": world.anonymous.origin})).ok();
        let session = world.store.sign_in_by_token(token.token.as_ref().unwrap()).unwrap().unwrap();
        let email = format!("friend-{}@acme.example", text(&run["id"]));
        Self {
            host_token: token.scoped(&["host"]),
            cookie: format!("retake_session={}", session.secret),
            invitation: token.post("members", json!({"email": email, "role": "owner"})).ok()["invitation"].take(),
            share: link(format!("runs/{}/shares", text(&run["id"]))),
            tester_link: link(format!("builds/{}/tester-links", text(&run["build"]))),
            token,
        }
    }

    /// The names of those that still work.
    fn working(&self, world: &World) -> Vec<&'static str> {
        let anyone = &world.anonymous;
        let browse = |page| anyone.request("GET", page).header("cookie", &self.cookie).answer();
        let tries = [
            ("read", self.token.get("runs")),
            ("admin", self.token.get("tokens")),
            ("host", self.host_token.post("/host/v1/leases", json!({"has_virtual": false, "real": []}))),
            ("browse", browse("/runs")),
            ("manage", browse("/settings/tokens")),
            ("share", anyone.get(&self.share)),
            ("tester", anyone.get(&self.tester_link)),
        ];
        let is_invited = world.store.invitation(text(&self.invitation)).is_ok();
        let open = tries.into_iter().filter(|(_, answer)| answer.status == 200).map(|(name, _)| name);
        open.chain(is_invited.then_some("invitation")).collect()
    }
}

#[apply(on_each_store)]
fn what_a_member_made_shrinks_with_their_role_and_ends_with_them(store_kind: StoreKind) {
    const ALL: [&str; 8] = ["read", "admin", "host", "browse", "manage", "share", "tester", "invitation"];
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let [(stays, _), (leaves, id)] =
            ["stays", "leaves"].map(|name| join(&acme, &format!("{name}@acme.example"), "owner"));
        let (namesake, _) = join(&world.organization("other"), "leaves@acme.example", "owner");
        let [of_operator, of_colleague, of_namesake, left] =
            [&acme, &stays, &namesake, &leaves].map(|maker| Legacy::of(world, maker));
        let makers = each(&acme.get("tokens").ok()["items"], "made_by");
        assert_eq!(
            makers[..4],
            ["leaves@acme.example", "leaves@acme.example", "stays@acme.example", "stays@acme.example"]
        );
        assert_eq!(makers[4..], ["null"; 3]);
        assert!(acme.get("/settings/tokens").text().contains("leaves@acme.example"));

        let webhooks = || each(&acme.get("webhooks").ok()["items"], "id").len();
        let set_role = |role| acme.send("PATCH", &format!("members/{id}"), json!({"role": role})).ok();
        for (role, working) in [
            ("owner", &ALL[..]),
            ("member", &["read", "browse", "share", "tester"]),
            ("viewer", &["read", "browse"]),
            ("owner", &["read", "browse"]),
        ] {
            set_role(role);
            assert_eq!((left.working(world), webhooks()), (working.to_vec(), 3), "{role}");
        }
        let acceptance = json!({"invitation": left.invitation, "password": PASSWORD});
        world.anonymous.post("auth/accept-invitation", acceptance).refused(404, "not_found");

        let last = Legacy::of(world, &leaves);
        acme.delete(&format!("members/{id}")).ok();
        assert_eq!((left.working(world), last.working(world), webhooks()), (vec![], vec![], 2));
        for others in [of_operator, of_colleague, of_namesake] {
            assert_eq!(others.working(world), ALL);
        }
        assert_eq!(each(&acme.get("organization/audit-log?action=token.revoke").ok()["items"], "subject").len(), 4);
    });
}

#[apply(on_each_store)]
fn a_request_that_began_with_access_changes_nothing_once_that_has_ended(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        join(&acme, "stays@acme.example", "owner");
        let (leaves, id) = join(&acme, "leaves@acme.example", "owner");
        let access = world.store.access_by_token(&leaves.scoped(&["read", "admin"]).token.unwrap()).unwrap().unwrap();
        let tenant = access.tenant_with(Scope::Admin).unwrap();
        acme.send("PATCH", &format!("members/{id}"), json!({"role": "member"})).ok();
        let made = tenant.create_token(&NewToken { name: "late", scopes: Role::Owner.scopes(), expires_at: None });
        assert!(matches!(made, Err(Error::Forbidden { code: "access_withdrawn", .. })));
    });
}

#[apply(on_each_store)]
fn a_stream_of_events_ends_with_its_token(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let (run, token) =
            (acme.start(&["passes"], &["pixel"]), acme.post("tokens", json!({"name": "ci", "scopes": ["read"]})).ok());
        let events =
            acme.with_token(text(&token["token"])).request("GET", &format!("runs/{run}/events")).send().unwrap();
        acme.delete(&format!("tokens/{}", text(&token["id"]))).ok();
        let lines = BufReader::new(events).lines().map(Result::unwrap);
        // The run never ends, so only the server can end this.
        assert_eq!(lines.filter(|line| line.starts_with("event: ")).collect::<Vec<_>>(), ["event: run"]);
    });
}

#[apply(on_each_store)]
fn turning_links_off_closes_tester_links_and_their_apps_until_it_is_undone(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, anyone) = (world.organization("acme"), &world.anonymous);
        let build = acme.build();
        let make = || acme.post(&format!("builds/{build}/tester-links"), json!({}));
        let link = text(&make().ok()["url"]).to_owned();
        let app = anyone.with_token(&world.store.upload_token(link.rsplit('/').next().unwrap()));
        let take = std::fs::read(retake_testkit::checkout().join("crates/tester/tests/fixtures/v1.take")).unwrap();
        let statuses = |allowed: bool| {
            acme.send("PUT", "organization/policy", json!({"retention_days": null, "allow_shares": allowed})).ok();
            assert_eq!(acme.get(&format!("/builds/{build}")).text().contains("Make a link"), allowed);
            let sent = app.upload("/takes/v1", form("take", &take));
            [anyone.get(&link), anyone.get(&format!("{link}/app.apk")), sent, make()].map(|answer| answer.status)
        };
        assert_eq!(statuses(false), [404, 404, 401, 403]);
        assert_eq!(statuses(true), [200, 200, 201, 201]);
    });
}

#[apply(on_each_store)]
fn a_reader_gets_no_requests_or_stored_values_in_a_replay(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, _workers) = (world.organization("acme"), world.workers());
        let run = acme.ended(&acme.start(&["diverges"], &["pixel"]));
        let (id, replay) = (text(&run["id"]), text(&run["replays"][0]["id"]));
        let routes = [
            format!("runs/{id}"),
            format!("runs/{id}/events"),
            format!("replays/{replay}"),
            format!("replays/{replay}/steps"),
            format!("/runs/{id}"),
        ];
        let clients = [acme.scoped(&["read"]), acme.scoped(&["read", "run"])];
        for route in routes {
            let pages = clients.each_ref().map(|client| client.get(&route));
            assert_eq!(
                pages.map(|page| (page.status, page.text().contains("private-"))),
                [(200, false), (200, true)],
                "{route}"
            );
        }
    });
}

//! Walks every operation in the OpenAPI document, so that no route can be left out of these checks.

use std::collections::BTreeMap;
use std::time::Duration;

use retake_store::{NewToken, Role, Scope, Time};
use serde_json::{Value, json};

use crate::accounts::join;
use crate::client::{Answer, Answered, Client, text};
use crate::searches;
use crate::stores::{StoreKind, on_each_store};
use crate::world::{SIGNING_KEY, World};

/// Operations that anyone may call. Each carries its own proof.
const OPEN: [&str; 4] = ["accept_invitation", "refresh_session", "sign_in", "sign_up"];

/// An organization with one of everything.
struct Victim {
    owner: Client,
    /// By the name of the route's first segment.
    ids: BTreeMap<&'static str, String>,
    operations: Vec<Operation>,
}

struct Operation {
    id: String,
    method: String,
    path: String,
    needs_token: bool,
    scope: Option<String>,
}

impl Victim {
    fn new(world: &World) -> Self {
        let owner = world.organization("victim");
        let workers = world.workers();
        let run = owner.ended(&owner.start(&["passes", "crashes"], &["pixel-8"]));
        let search = searches::ended(&owner, &searches::start(&owner, &[], json!({})));
        drop(workers);
        let id = |value: &Value| text(value).to_owned();
        owner.send("PUT", "secrets/victims-pin", json!({ "value": "1234" })).ok();
        owner.send("PUT", "suites/victims-suite", json!({ "recordings": [run["replays"][0]["recording"]] })).ok();
        owner.send("PUT", "matrices/victims-matrix", json!({ "devices": ["pixel"] })).ok();
        owner.send("PUT", "interceptors/victims-sdk", json!({ "text": "" })).ok();
        let ids = BTreeMap::from([
            ("interceptors", "victims-sdk".to_owned()),
            ("baselines", owner.post(&format!("replays/{}/approve", id(&run["replays"][0]["id"])), json!({})).id()),
            ("crashes", id(&run["replays"][1]["crash"]["group"])),
            ("matrices", "victims-matrix".to_owned()),
            ("suites", "victims-suite".to_owned()),
            ("builds", id(&run["build"])),
            ("members", owner.post("members", json!({ "email": "member@victim.example", "role": "member" })).id()),
            ("organizations", owner.get("organization").id()),
            ("recordings", id(&run["replays"][0]["recording"])),
            ("replays", id(&run["replays"][0]["id"])),
            ("runs", id(&run["id"])),
            ("searches", id(&search["id"])),
            ("secrets", "victims-pin".to_owned()),
            ("shares", owner.post(&format!("runs/{}/shares", text(&run["id"])), json!({})).id()),
            ("tester-links", owner.post(&format!("builds/{}/tester-links", id(&run["build"])), json!({})).id()),
            ("tokens", owner.post("tokens", json!({ "name": "ci", "scopes": ["read"] })).id()),
            ("webhooks", owner.post("webhooks", json!({ "url": world.anonymous.origin })).id()),
        ]);
        Self { owner, ids, operations: operations(&world.anonymous.get("openapi.json").ok()) }
    }

    /// Calls an operation on the victim's objects, with a body that is valid.
    fn call(&self, client: &Client, operation: &Operation) -> Answer {
        let mut path = operation.path.clone();
        if path.contains('{') {
            let id = &self.ids[path.split('/').nth(3).unwrap()];
            let file = if path.contains("searches") { "files/01/way.retake" } else { "files/app.log" };
            path = path.replace("files/{name}", file).replace("{id}", id).replace("{name}", id);
        }
        let body = match &*operation.id {
            "create_run" => {
                json!({ "build": self.ids["builds"], "recordings": [self.ids["recordings"]], "devices": ["pixel"] })
            }
            "create_search" => json!({ "kind": "explore", "build": self.ids["builds"] }),
            "keep_paths" => json!({ "name": "ways" }),
            "replace_signing_key" => json!({ "pem": *SIGNING_KEY }),
            "set_matrix" => json!({ "devices": ["nexus-7"] }),
            "set_suite" => json!({ "recordings": [self.ids["recordings"]] }),
            "set_interceptors" => json!({ "text": "# Nothing." }),
            "set_role" => json!({ "role": "owner" }),
            "set_secret" => json!({ "value": "changed" }),
            _ => json!({}),
        };
        let request = client.request(&operation.method, &path);
        if operation.method == "GET" { request } else { request.json(&body) }.answer()
    }

    /// What the owner gets from each operation that only reads.
    fn everything(&self) -> Vec<String> {
        let reads = self.operations.iter().filter(|operation| operation.method == "GET");
        let read = |operation: &Operation| {
            let answer = self.call(&self.owner, operation);
            assert_eq!(answer.status, 200, "{}", operation.id);
            answer.text()
        };
        reads.map(read).collect()
    }

    fn guarded(&self) -> impl Iterator<Item = &Operation> {
        self.operations.iter().filter(|operation| operation.needs_token)
    }
}

fn operations(document: &Value) -> Vec<Operation> {
    let mut all = Vec::new();
    for (path, methods) in document["paths"].as_object().unwrap() {
        all.extend(methods.as_object().unwrap().iter().map(|(method, operation)| Operation {
            id: text(&operation["operationId"]).to_owned(),
            method: method.to_uppercase(),
            path: path.clone(),
            needs_token: operation["security"].is_array(),
            scope: operation["security"][0]["bearer"][0].as_str().map(str::to_owned),
        }));
    }
    all
}

#[apply(on_each_store)]
fn every_route_refuses_a_missing_revoked_or_expired_token(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let victim = Victim::new(world);
        let open = victim.operations.iter().filter(|operation| !operation.needs_token).map(|operation| &operation.id);
        assert_eq!(open.collect::<Vec<_>>(), OPEN);

        let tenant = world.store.tenant_named("victim").unwrap();
        let token =
            |expires_at| tenant.create_token(&NewToken { name: "old", scopes: Role::Owner.scopes(), expires_at });
        let (revoked, expired) = (token(None).unwrap(), token(Some(Time::now() - Duration::from_secs(1))).unwrap());
        victim.owner.delete(&format!("tokens/{}", revoked.0.id)).ok();
        let (signed_out, _) = join(&victim.owner, "owner@victim.example", "owner");
        signed_out.post("auth/sign-out", json!({})).ok();

        let with = |token: &str| world.anonymous.with_token(token);
        for client in [world.anonymous.clone(), with(&revoked.1), with(&expired.1), with("nonsense"), signed_out] {
            for operation in victim.guarded() {
                victim.call(&client, operation).refused(401, "unauthorized");
            }
        }
    });
}

#[apply(on_each_store)]
fn every_route_needs_the_scope_that_it_documents(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let victim = Victim::new(world);
        let lacking = |lacked: &Scope| {
            let others: Vec<_> = Scope::ALL.iter().filter(|&scope| scope != lacked).map(Scope::as_str).collect();
            (lacked.as_str(), victim.owner.scoped(&others))
        };
        let lacking: BTreeMap<_, _> = Scope::ALL.iter().map(lacking).collect();
        let (viewer, _) = join(&victim.owner, "viewer@victim.example", "viewer");
        let before = victim.everything();
        for operation in victim.guarded() {
            let Some(scope) = operation.scope.as_deref() else { continue };
            victim.call(&lacking[scope], operation).refused(403, "missing_scope");
            let by_viewer = victim.call(&viewer, operation).status;
            // The search's file is a recording, with the app's private data.
            let is_open = scope == "read" && operation.id != "download_search_file";
            assert_eq!(by_viewer, if is_open { 200 } else { 403 }, "{}", operation.id);
            assert!(scope != "read" || operation.method == "GET", "{}", operation.id);
        }
        assert!(victim.everything() == before);
    });
}

#[apply(on_each_store)]
fn no_route_shows_or_changes_anything_of_another_tenant(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (victim, stranger) = (Victim::new(world), world.organization("stranger"));
        let hash = victim.owner.get(&format!("builds/{}", victim.ids["builds"])).ok()["sha256"].clone();
        let before = victim.everything();
        let makes_own =
            |operation: &&Operation| matches!(&*operation.id, "set_secret" | "set_matrix" | "set_interceptors");
        for operation in victim.guarded().filter(|operation| !makes_own(operation)) {
            let answer = victim.call(&stranger, operation);
            if operation.path.contains('{') || operation.id == "create_run" {
                answer.refused(404, "not_found");
            }
            for private in victim.ids.values().map(String::as_str).chain([text(&hash), "victim"]) {
                assert!(answer.status < 500 && !answer.text().contains(private), "{}: {}", operation.id, answer.text());
            }
        }
        victim.guarded().filter(makes_own).for_each(|operation| drop(victim.call(&stranger, operation).ok()));

        assert_eq!(stranger.get(&format!("builds?sha256={}", text(&hash))).ok()["items"], json!([]));
        let own = stranger.get(&format!("builds/{}", stranger.build())).ok();
        assert_eq!(stranger.get("organization").ok()["stored_bytes"], own["size"], "the same file is stored anew");
        let mixed = json!({ "build": own["id"], "recordings": [victim.ids["recordings"]], "devices": ["pixel"] });
        stranger.post("runs", mixed).refused(404, "not_found");

        let (run, replay) = (&victim.ids["runs"], &victim.ids["replays"]);
        for (method, page) in [("GET", ""), ("GET", "/files/{}/app.log"), ("POST", "/share"), ("POST", "/cancel")] {
            let page = format!("/runs/{run}{}", page.replace("{}", replay));
            for (client, status) in [(&stranger, 404), (&world.anonymous, 303)] {
                let request = client.request(method, &page).header("Content-Type", "application/x-www-form-urlencoded");
                assert_eq!(request.answer().status, status, "{page}");
            }
        }
        assert!(victim.everything() == before);
    });
}

/// The file makes each change to the API show in review. Nothing that is in it may be removed or change its meaning.
#[apply(on_each_store)]
fn the_openapi_document_is_the_one_in_the_manual(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let path = retake_testkit::checkout().join("docs/openapi.json");
        let served = world.anonymous.get("openapi.json").ok();
        if std::env::var_os("RETAKE_UPDATE").is_some() {
            std::fs::write(&path, format!("{served:#}\n")).unwrap();
        }
        let kept: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        assert!(served == kept, "the API has changed; run this test with RETAKE_UPDATE=1 and review the difference");
        for reference in served.to_string().split(r##""$ref":"#"##).skip(1).filter_map(|rest| rest.split('"').next()) {
            assert!(served.pointer(reference).is_some(), "{reference}");
        }
        let page = world.anonymous.get("/api/docs").text();
        assert!(operations(&served).iter().all(|operation| page.contains(&operation.path)));
    });
}

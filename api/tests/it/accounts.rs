use std::num::NonZeroU32;

use retake_api::Settings;
use retake_store::{Quotas, Store};
use serde_json::{Value, json};

use crate::client::{Client, each, text};
use crate::stores::{StoreKind, on_each_store};
use crate::world::SIGNING_KEY;

pub const PASSWORD: &str = "correct horse battery";

/// Invites someone, who accepts. Gives their client and their id.
pub fn join(owner: &Client, email: &str, role: &str) -> (Client, String) {
    let invited = owner.post("members", json!({ "email": email, "role": role })).ok();
    let acceptance = json!({ "invitation": invited["invitation"], "password": PASSWORD });
    (holder(owner, &owner.post("auth/accept-invitation", acceptance).ok()), text(&invited["id"]).to_owned())
}

fn holder(client: &Client, session: &Value) -> Client {
    client.with_token(text(&session["access_token"]))
}

#[apply(on_each_store)]
fn an_invitation_works_once_and_a_refresh_token_too(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, anyone) = (world.organization("acme"), &world.anonymous);
        let invited = acme.post("members", json!({ "email": "Tester@Acme.example", "role": "member" })).ok();
        acme.post("members", json!({ "email": "tester@acme.example", "role": "owner" })).refused(409, "member_exists");
        let sign_in = |email, password| anyone.post("auth/sign-in", json!({ "email": email, "password": password }));
        sign_in("tester@acme.example", "").refused(401, "unauthorized");

        let accept = |invited: &Value, password| {
            anyone.post("auth/accept-invitation", json!({ "invitation": invited["invitation"], "password": password }))
        };
        accept(&invited, "short").refused(422, "weak_password");
        accept(&invited, PASSWORD).ok();
        accept(&invited, "another password").refused(404, "not_found");
        let wrong = sign_in("tester@acme.example", "another password").refused(401, "unauthorized");
        assert_eq!(sign_in("nobody@acme.example", PASSWORD).refused(401, "unauthorized"), wrong);
        sign_in("\0", PASSWORD).refused(401, "unauthorized");

        let first = sign_in("TESTER@acme.example", PASSWORD).ok();
        let refresh =
            |session: &Value| anyone.post("auth/refresh", json!({ "refresh_token": session["refresh_token"] }));
        let second = refresh(&first).ok();
        refresh(&first).refused(401, "unauthorized");
        assert_eq!(holder(anyone, &second).get("organization").ok()["name"], "acme");

        let again = acme.post(&format!("members/{}/invitation", text(&invited["id"])), json!({})).ok();
        accept(&again, "a replacement password").ok();
        holder(anyone, &second).get("organization").refused(401, "unauthorized");
        refresh(&second).refused(401, "unauthorized");
        sign_in("tester@acme.example", PASSWORD).refused(401, "unauthorized");
    });
}

#[apply(on_each_store)]
fn a_change_of_role_holds_at_once_and_is_in_the_audit_log(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let (owner, owner_id) = join(&acme, "owner@acme.example", "owner");
        let (member, member_id) = join(&acme, "member@acme.example", "member");
        let build = member.build();
        member.get("tokens").refused(403, "missing_scope");
        owner.send("PATCH", &format!("members/{member_id}"), json!({ "role": "viewer" })).ok();
        member.delete(&format!("builds/{build}")).refused(403, "missing_scope");
        owner.delete(&format!("members/{member_id}")).ok();
        member.get("builds").refused(401, "unauthorized");
        owner.delete(&format!("members/{owner_id}")).refused(409, "last_owner");
        owner.send("PATCH", &format!("members/{owner_id}"), json!({ "role": "member" })).refused(409, "last_owner");

        let log = &owner.get("organization/audit-log?limit=3").ok()["items"];
        assert_eq!(each(log, "action"), ["member.remove", "member.set_role", "build.create"]);
        assert_eq!(each(log, "actor"), ["owner@acme.example", "owner@acme.example", "member@acme.example"]);
        assert_eq!(each(&owner.get("organization/audit-log?action=build.create").ok()["items"], "subject"), [build]);
    });
}

#[apply(on_each_store)]
fn one_address_in_two_organizations_chooses_by_name(store_kind: StoreKind) {
    store_kind.serve(|world| {
        for name in ["first", "second"] {
            join(&world.organization(name), "both@example.org", "viewer");
        }
        let sign_in = |name| {
            let body = json!({ "email": "both@example.org", "password": PASSWORD, "organization": name });
            world.anonymous.post("auth/sign-in", body)
        };
        assert_eq!(holder(&world.anonymous, &sign_in("second").ok()).get("organization").ok()["name"], "second");
        sign_in("third").refused(401, "unauthorized");
    });
}

#[apply(on_each_store)]
fn sign_up_is_closed_unless_the_operator_opens_it(store_kind: StoreKind) {
    let body = |email| json!({ "organization": "new", "email": email, "password": PASSWORD });
    store_kind
        .serve(|world| drop(world.anonymous.post("auth/sign-up", body("a@b.example")).refused(403, "sign_up_closed")));
    let sign_up = Some(Quotas { max_devices: Some(2), max_stored_bytes: None });
    store_kind.serve_with(&Settings { sign_up, ..Settings::default() }, |world| {
        world.anonymous.post("auth/sign-up", body("no address")).refused(422, "invalid_request");
        let owner = holder(&world.anonymous, &world.anonymous.post("auth/sign-up", body("a@b.example")).ok());
        assert_eq!(owner.get("organization").ok()["quotas"]["max_devices"], 2);
        assert_eq!(each(&owner.get("members").ok()["items"], "role"), ["owner"]);
        world.anonymous.post("auth/sign-up", body("c@d.example")).refused(409, "name_taken");
    });
}

#[apply(on_each_store)]
fn rate_limits_are_for_each_organization_and_each_email_address(store_kind: StoreKind) {
    let mut settings = Settings::default();
    (settings.limits.requests_per_minute, settings.limits.sign_ins_per_minute) =
        (NonZeroU32::new(2), NonZeroU32::new(1));
    store_kind.serve_with(&settings, |world| {
        let [busy, quiet] = ["busy", "quiet"].map(|name| world.organization(name));
        assert_eq!([(); 3].map(|()| busy.get("runs").status), [200, 200, 429]);
        let refusal = busy.get("runs");
        refusal.refused(429, "rate_limited");
        assert!((1..=31).contains(&refusal.header("retry-after").parse().unwrap()));
        quiet.get("runs").ok();

        let guess = |email| world.anonymous.post("auth/sign-in", json!({ "email": email, "password": "guess" })).status;
        assert_eq!(["a@b.example", " A@b.example", "c@b.example"].map(guess), [401, 429, 401]);
    });
}

#[apply(on_each_store)]
fn an_organization_can_bring_its_own_signing_key(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let fingerprint = || acme.get("organization/signing-key").ok()["fingerprint"].clone();
        assert_eq!(fingerprint(), retake_apk::SigningKey::from_pem(SIGNING_KEY.as_bytes()).unwrap().fingerprint());
        acme.send("PUT", "organization/signing-key", json!({ "pem": "hello" })).refused(422, "invalid_key");
        let own = retake_apk::SigningKey::generate().unwrap();
        acme.send("PUT", "organization/signing-key", json!({ "pem": own.to_pem() })).ok();
        assert_eq!(fingerprint(), own.fingerprint());
    });
}

#[apply(on_each_store)]
fn a_store_opens_only_with_its_own_secret_key(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let refusal = |settings| Store::open(&settings).err().unwrap().to_string();
        let with_key = |key: &str| retake_store::Settings { secret_key: Some(key.to_owned()), ..world.place.clone() };
        assert!(refusal(with_key(&"0".repeat(64))).contains("has another secret key"));
        assert!(refusal(with_key("hunter2")).contains("64 hex digits"));
        let file = world.place.data.join("secret.key");
        let key = std::fs::read_to_string(&file).unwrap();
        std::fs::remove_file(&file).unwrap();
        assert!(refusal(world.place.clone()).contains("RETAKE_SECRET_KEY") && !file.exists());
        Store::open(&with_key(&key)).unwrap().check().unwrap();
    });
}

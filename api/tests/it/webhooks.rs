use aws_lc_rs::hmac;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::client::{Client, text};
use crate::mock::{Mock, Received};
use crate::stores::{StoreKind, on_each_store};
use crate::world::eventually;

fn delivery(client: &Client, webhook: &Value, wanted: impl Fn(&Value) -> bool) -> Value {
    let route = format!("webhooks/{}/deliveries", text(&webhook["id"]));
    eventually(|| Some(client.get(&route).ok()["items"][0].clone()).filter(&wanted))
}

#[apply(on_each_store)]
fn a_webhook_is_signed_and_sent_until_it_is_taken(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, receiver, elsewhere) = (world.organization("acme"), Mock::new(), Mock::new());
        let _workers = world.workers_with(|settings| settings.private_webhook_hosts = vec!["127.0.0.1".to_owned()]);
        let webhook = acme.post("webhooks", json!({ "url": receiver.url() })).ok();
        let run = acme.ended(&acme.start(&["crashes"], &["pixel-8"]));

        let first = receiver.answer("500 Oops", "");
        receiver.answer(&format!("307 Moved\r\nlocation: {}", elsewhere.url()), "");
        let Received { headers, body, .. } = receiver.answer("204 Taken", "");
        assert_eq!((&headers["webhook-id"], &body), (&first.headers["webhook-id"], &first.body));
        assert!(!elsewhere.was_called());

        let key = STANDARD.decode(text(&webhook["secret"]).strip_prefix("whsec_").unwrap()).unwrap();
        let signed = format!("{}.{}.{body}", headers["webhook-id"], headers["webhook-timestamp"]);
        let tag = STANDARD.decode(headers["webhook-signature"].strip_prefix("v1,").unwrap()).unwrap();
        hmac::verify(&hmac::Key::new(hmac::HMAC_SHA256, &key), signed.as_bytes(), &tag).unwrap();
        let message: Value = serde_json::from_str(&body).unwrap();
        assert_eq!([&message["type"], &message["data"]["outcome"]], ["run.finished", "crashed"]);
        assert_eq!(message["data"]["url"], run["url"]);
        assert_eq!(delivery(&acme, &webhook, |it| it["state"] == "delivered")["attempts"], 3);
        assert!(!acme.get("webhooks").text().contains("whsec_"));
    });
}

#[apply(on_each_store)]
fn a_private_address_is_not_called_unless_it_is_listed(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, receiver) = (world.organization("acme"), Mock::new());
        acme.post("webhooks", json!({ "url": "hook" })).refused(422, "invalid_request");
        let webhook = acme.post("webhooks", json!({ "url": receiver.url() })).ok();
        let _workers = world.workers_with(|settings| settings.retry_delay = std::time::Duration::ZERO);
        acme.start(&["passes"], &["pixel-8"]);
        let failed = delivery(&acme, &webhook, |it| it["state"] == "failed");
        assert!(text(&failed["last_error"]).contains("private address") && failed["attempts"] == 9, "{failed}");
        assert!(!receiver.was_called());
    });
}

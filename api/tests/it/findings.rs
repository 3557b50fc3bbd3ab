//! What the server adds to a device's report: groups of crashes, stacks in the developer's names, and pixel changes.

use std::sync::atomic::Ordering;

use retake_store::Time;
use serde_json::{Value, json};

use crate::client::{Answered, each, form, text};
use crate::stores::{StoreKind, on_each_store};

const MAPPING: &str = "# compiler: R8\ncom.example.Checkout -> App:\n    7:7:void pay():42:42 -> tap\n";

#[apply(on_each_store)]
fn equal_crashes_are_grouped_across_devices_and_builds(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, _workers) = (world.organization("acme"), world.workers());
        let runs = [(); 2].map(|()| acme.ended(&acme.start(&["crashes"], &["pixel-8", "pixel"])));
        let groups = acme.get("crashes").ok()["items"].clone();
        assert_eq!([each(&groups, "method"), each(&groups, "replays")], [["App.tap"], ["4"]]);
        let group = acme.get(&format!("crashes/{}", text(&runs[0]["replays"][1]["crash"]["group"]))).ok();
        assert_eq!([&group["first_build"], &group["last_build"]], [&runs[0]["build"], &runs[1]["build"]]);
        assert_eq!(group["last_run"], runs[1]["id"]);
        assert!(text(&group["first_seen_at"]) < text(&group["last_seen_at"]));
        assert_eq!(acme.get("crashes?package=other").ok()["items"], json!([]));
    });
}

#[apply(on_each_store)]
fn a_builds_mapping_is_applied_to_its_stacks(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, _workers) = (world.organization("acme"), world.workers());
        let request = acme.run_request(&["crashes"], &["pixel-8"], json!({}));
        let route = format!("builds/{}/mapping", text(&request["build"]));
        let put =
            |content: &str| acme.request("PUT", &route).multipart(form("mapping.txt", content.as_bytes())).answer();
        put("hello").refused(422, "not_a_mapping");
        put("com.example.Old -> App:\n").ok();
        put(&MAPPING.replace('\n', "\r\n")).ok();
        let run = acme.ended(&acme.post("runs", request).id());
        let stack = text(&run["replays"][0]["crash"]["stack"]);
        assert!(stack.contains("at com.example.Checkout.pay(Checkout.java:42)"), "{stack}");
        assert_eq!(each(&acme.get("crashes").ok()["items"], "method"), ["com.example.Checkout.pay"]);
    });
}

#[apply(on_each_store)]
fn a_frame_that_differs_from_its_baseline_is_shown_and_can_fail_the_run(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, _workers) = (world.organization("acme"), world.workers());
        let mut request = acme.run_request(&["draws"], &["pixel-8"], json!({}));
        let mut replay = |fail: bool, dark_pixels| {
            world.devices.dark_pixels.store(dark_pixels, Ordering::SeqCst);
            request["options"]["fail_on_pixel_change"] = fail.into();
            acme.ended(&acme.post("runs", request.clone()).id())["replays"][0].clone()
        };
        let verdict = |replay: Value| format!("{} {}", text(&replay["outcome"]), replay["changed_steps"]);
        let approve = |replay: &Value, body| acme.post(&format!("replays/{}/approve", text(&replay["id"])), body);

        let first = replay(true, 0);
        approve(&first, json!({})).ok();
        acme.delete(&format!("runs/{}", text(&first["run"]))).ok();
        world.sweep_at(Time::now());
        assert_eq!([first, replay(true, 0), replay(false, 2)].map(verdict), ["passed null", "passed 0", "passed 1"]);

        let failed = replay(true, 2);
        assert_eq!(
            [&failed["outcome"], &failed["reason"]],
            ["diverged", "step 2 (Tap <b>1</b>): 2 pixels differ from the baseline"]
        );
        let steps = acme.get(&format!("replays/{}/steps", text(&failed["id"]))).ok()["items"].clone();
        for picture in ["baseline", "difference"] {
            assert!(acme.get(text(&steps[1]["pixel_change"][picture])).body.starts_with(b"\x89PNG"));
        }
        assert!(steps[0]["pixel_change"].is_null());
        let page = acme.get(&format!("/runs/{}", text(&failed["run"]))).text();
        assert!(page.contains("difference-1.png") && page.contains(r#"data-start="2""#));

        approve(
            &failed,
            json!({ "ignore": [{ "step": 1, "rect": [2, 0, 3, 1] }, { "step": 0, "rect": [0, 0, 9, 9] }] }),
        )
        .ok();
        assert_eq!([replay(true, 3), replay(true, 4)].map(verdict), ["passed 0", "diverged 1"]);
        let baseline = approve(&failed, json!({})).ok();
        assert_eq!(each(&baseline["ignore"], "step"), ["1", "0"]);
        assert_eq!(acme.get("baselines").ok()["items"], json!([baseline]));
        acme.delete(&format!("baselines/{}", text(&baseline["id"]))).ok();
        assert_eq!(verdict(replay(true, 4)), "passed null");

        let diverged = acme.ended(&acme.start(&["diverges"], &["pixel-8"]));
        approve(&diverged["replays"][0], json!({})).refused(409, "not_approvable");
    });
}

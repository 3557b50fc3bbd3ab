use std::process::Command;

use crate::site::Site;
use crate::{each, in_checkout, text};

#[test]
#[ignore = "needs RETAKE_TEST_APPS"]
fn api_demos_is_replayed_and_shared_with_curl_alone() {
    let (apk, mut site) = (retake_testkit::real_app("apidemos-5.0.0"), Site::with_organization());
    site.copy(apk, "app.apk");
    let record = |name: &str, plays: &[&str]| {
        site.write_flow("flow.yaml", &[&["tapOn: App", "tapOn: Fragment", "tapOn: Layout"], plays].concat());
        site.run(&format!("record app.apk --device pixel-8 --script flow.yaml -o {name}"), 0);
    };
    let (henry, othello) = ("assertVisible: Hear him but reason in divinity.*", "assertVisible: Virtue! a fig!.*");
    record("plays.retake", &["tapOn: Henry V", henry, "back", "tapOn: Othello", othello]);
    record("first.retake", &["tapOn: Henry IV (1)", "assertVisible: So shaken.*", "back", "assertVisible: King Lear"]);
    let mut server = site.serve("");

    let id = site.start_run("app.apk", "plays.retake", &["pixel-8", "small-phone", "pixel-tablet"]);
    let run = site.ended(&id);
    assert_eq!(each(&run["replays"], "outcome"), ["passed", "passed", "crashed"], "{run}");
    let steps = site.steps(&run["replays"][1]);
    let last_tree = String::from_utf8(site.fetch(each(&steps, "tree")[8], &[])).unwrap();
    assert!(last_tree.contains("Virtue! a fig!"));
    // With two panes, the app puts every play but the first into a container that its layout lacks.
    assert!(text(&run["replays"][2]["crash"]["message"]).contains("No view found for id"));
    let junit = String::from_utf8(site.fetch(&format!("/api/v1/runs/{id}/junit.xml"), &[])).unwrap();
    assert!(junit.contains(r#"tests="3" skipped="0" failures="1" errors="0""#), "{junit}");

    let on_tablet = site.ended(&site.start_run("app.apk", "first.retake", &["pixel-tablet"]));
    assert_eq!(on_tablet["outcome"], "passed", "{on_tablet}");
    assert_eq!(each(&site.steps(&on_tablet["replays"][0]), "status")[6], "skipped");

    let share = site.api(&format!("runs/{id}/shares"), &["-X", "POST"]);
    let page = site.open_shared(text(&share["url"]));
    assert!(["Small Phone", "Othello", "No view found for id"].iter().all(|shown| page.contains(shown)));

    assert_eq!(server.signal("TERM"), Some(0));
    let (log, secret) = (server.stderr(), text(&share["url"]).rsplit('/').next().unwrap());
    assert!(log.contains("/s/{secret}") && !log.contains(secret) && !log.contains(&site.token), "{log}");
}

#[test]
#[ignore = "needs apksigner"]
fn the_rewritten_app_is_signed_with_the_organizations_key() {
    let (apksigner, mut site) = (retake_testkit::tool("apksigner"), Site::with_organization());
    let _server = site.serve("--no-devices");
    let build = site.api("builds", &["-F", &format!("file=@{}", in_checkout("sample/sample.apk"))]);
    site.fetch(&format!("/api/v1/builds/{}/rewritten", text(&build["id"])), &["-o", "rewritten.apk"]);
    assert!(retake_apk::Apk::open(site.path("rewritten.apk")).unwrap().info().rewritten.is_some());

    let verified = Command::new(apksigner).args(["verify", "--print-certs"]).arg(site.path("rewritten.apk")).output();
    let fingerprint = text(&site.api("organization/signing-key", &[])["fingerprint"]).replace(':', "").to_lowercase();
    assert!(String::from_utf8(verified.unwrap().stdout).unwrap().contains(&fingerprint));
}

#[test]
fn an_organizations_own_keystore_and_interceptors_go_into_its_apps() {
    let mut site = Site::with_organization();
    let _server = site.serve("--no-devices");
    let mut keytool = Command::new(retake_jdk::Jdk::find().unwrap().tool("keytool"));
    keytool.args("-genkeypair -keyalg EC -groupname secp256r1 -storetype JKS -storepass sesame -keypass sesame -dname CN=Own -keystore".split(' '));
    assert!(keytool.arg(site.path("own.jks")).output().unwrap().status.success());
    let encoded = Command::new("base64").arg(site.path("own.jks")).output().unwrap().stdout;
    let keystore = serde_json::json!({"keystore": String::from_utf8(encoded).unwrap(), "password": "sesame"});
    let fingerprint =
        site.api("organization/signing-key", &["-X", "PUT", "-d", &keystore.to_string()])["fingerprint"].clone();
    let file = serde_json::json!({"text": "class android.widget.TextView\n  call void setText(CharSequence text)"});
    site.api("interceptors/texts", &["-X", "PUT", "-d", &file.to_string()]);

    let build = site.api("builds", &["-F", &format!("file=@{}", in_checkout("sample/sample.apk"))]);
    let stubs = |query: &str| {
        site.fetch(&format!("/api/v1/builds/{}/rewritten{query}", text(&build["id"])), &["-o", "rewritten.apk"]);
        let app = retake_apk::Apk::open(site.path("rewritten.apk")).unwrap();
        assert_eq!(app.info().signer.as_ref().unwrap().sha256, text(&fingerprint));
        app.dex_files().unwrap().concat().windows(18).filter(|name| name == b"Ldev/retake/stubs/").count()
    };
    assert!(stubs("?interceptors=texts") > stubs(""));

    let mut rewrite = site.retake(&format!("rewrite {} -o local.apk --key own.jks", in_checkout("sample/sample.apk")));
    assert!(String::from_utf8(rewrite.output().unwrap().stderr).unwrap().contains("password is wrong"));
    let signed = rewrite.env("RETAKE_KEYSTORE_PASSWORD", "sesame").output().unwrap().stdout;
    assert!(String::from_utf8(signed).unwrap().contains(text(&fingerprint)));
}

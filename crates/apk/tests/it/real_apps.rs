//! Signatures and code of rewritten real apps are checked with the real agent, in the device farm's tests.

use std::path::Path;

use retake_apk::Apk;

use crate::support::*;

#[test]
#[ignore = "needs RETAKE_TEST_APPS and aapt2"]
fn facts_agree_with_aapt2() {
    retake_testkit::for_each_real_app(|path| {
        let badging = android_tool("aapt2 dump badging", path);
        let info = Apk::open(path).unwrap().info().clone();
        let field = |start: &str| Some(badging.split_once(start)?.1.split_once('\'')?.0).filter(|it| !it.is_empty());
        assert_eq!(Some(&*info.package), field("package: name='"));
        assert_eq!(info.version_code, field("versionCode='").map_or(0, |code| code.parse().unwrap()), "{path:?}");
        assert_eq!(info.version_name.as_deref(), field("versionName='"), "{path:?}");
        if let Some(level) = field("\nsdkVersion:'").and_then(|level| level.parse::<u32>().ok()) {
            assert_eq!(info.min_sdk, level, "{path:?}");
        }
        if let Some(label) = field("application-label:'") {
            assert_eq!(info.label.as_deref(), Some(label), "{path:?}");
        }
        if let Some(launcher) = field("\nlaunchable-activity: name='") {
            assert_eq!(info.launcher.unwrap().name, launcher, "{path:?}");
        }
        assert!(info.permissions.iter().all(|name| badging.contains(&format!("name='{name}'"))), "{path:?}");
    });
}

#[test]
#[ignore = "needs RETAKE_TEST_APPS and apksigner"]
fn signers_agree_with_apksigner() {
    let apps = [("jamendo", "v1"), ("appium-settings", "v2"), ("uia2-server-test", "v1 v2 v3")];
    for (name, schemes) in apps {
        let path = retake_testkit::real_app(name);
        let printed = android_tool("apksigner verify --print-certs", &path);
        let signer = Apk::open(&path).unwrap().info().signer.clone().unwrap();
        assert_eq!(signer.schemes.join(" "), schemes);
        let bare = |fingerprint: &str| fingerprint.replace(':', "").to_lowercase();
        for fact in [signer.subject, bare(&signer.sha256), bare(&signer.sha1)] {
            assert!(printed.contains(&format!(": {fact}\n")), "{fact} is not in {printed}");
        }
    }
}

#[test]
#[ignore = "needs RETAKE_TEST_APPS and aapt2"]
fn a_rewrite_changes_nothing_else() {
    retake_testkit::for_each_real_app(|path| {
        let app = Scratch::copy(path);
        app.rewrite();
        let after = entries(&app.path);
        for (name, before) in entries(path) {
            let is_signature = name == "META-INF/MANIFEST.MF" || [".SF", ".RSA"].iter().any(|end| name.ends_with(end));
            if !is_signature && name != "AndroidManifest.xml" {
                assert!(after[&name].content == before.content, "{name} of {path:?}");
                assert_eq!(after[&name].stored, before.stored || name == "resources.arsc", "{name} of {path:?}");
            }
        }
        assert_eq!(manifest_apart_from_our_changes(&app.path), manifest_apart_from_our_changes(path), "{path:?}");

        let once = app.bytes();
        app.rewrite();
        assert!(app.bytes() == once, "{path:?}");
    });
}

fn manifest_apart_from_our_changes(path: &Path) -> String {
    let tree = android_tool("aapt2 dump xmltree --file AndroidManifest.xml", path);
    let is_ours = |element: &&str| {
        element.contains("\"dev.retake.") || (element.starts_with("uses-sdk") && !element.contains("maxSdk"))
    };
    let lines = tree.split("E: ").filter(|element| !is_ours(element)).flat_map(str::lines).map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.contains("SdkVersion(0x010102")).collect::<Vec<_>>().join("\n")
}

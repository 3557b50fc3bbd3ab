use retake_apk::{
    ApkInfo, DexChange, DexFile, DexTransform, Error, FORMAT_VERSION, RewriteOptions, SigningKey, Transformed,
};

use crate::support::*;

fn manifest_tree(app: &Scratch) -> String {
    android_tool("aapt2 dump xmltree --file AndroidManifest.xml", &app.path)
}

#[test]
#[ignore = "needs aapt2 and apksigner"]
fn the_agent_gets_a_dex_file_and_a_provider() {
    let app = Scratch::copy(&sample());
    let own_dex = app.open().dex_files().unwrap();
    let report = app.rewrite();
    assert_eq!((&*report.agent_dex, report.changed_dex, report.warnings.len()), ("classes2.dex", 0, 0));
    assert!(app.open().dex_files().unwrap() == [own_dex[0].as_slice(), AGENT]);
    assert_eq!(app.open().info().rewritten, Some(FORMAT_VERSION));
    assert_eq!(app.open().info().signer, Some(report.signer));
    assert_signed(&app.path, &KEY);

    let tree = manifest_tree(&app);
    let provider = tree.lines().skip_while(|line| !line.contains("E: provider")).skip(1).take(4);
    let provider: Vec<_> = provider.map(|line| line.rsplit_once("android:").unwrap().1).collect();
    let expected = [
        r#"name(0x01010003)="dev.retake.agent.AgentProvider" (Raw: "dev.retake.agent.AgentProvider")"#,
        "exported(0x01010010)=false",
        r#"authorities(0x01010018)="dev.retake.sample.retake-agent" (Raw: "dev.retake.sample.retake-agent")"#,
        "initOrder(0x0101001a)=2147483647",
    ];
    assert_eq!(provider, expected);
}

#[test]
fn equal_input_and_key_give_identical_bytes() {
    let key = SigningKey::generate().unwrap();
    let reloaded = SigningKey::from_pem(key.to_pem()).unwrap();
    let [first, second] = [&key, &reloaded].map(|key| {
        let app = Scratch::copy(&sample());
        app.rewrite_with(&RewriteOptions::new(AGENT, key));
        app.bytes()
    });
    assert!(first == second);
}

#[test]
fn rewriting_again_gives_what_rewriting_the_original_gives() {
    let original = Zip::app(PLAIN).with("classes2.dex", dex("two")).with("assets/a", "a").bytes();
    let (old_agent, other_key) = (dex("old agent"), SigningKey::generate().unwrap());
    let old = RewriteOptions::new(&old_agent, &other_key);
    for earlier in [old, old.with_transform(&Overflow)] {
        for later in [options(), options().with_transform(&Overflow)] {
            let (once, twice) = (Scratch::new(&original), Scratch::new(&original));
            once.rewrite_with(&later);
            twice.rewrite_with(&earlier);
            assert_eq!(twice.rewrite_with(&later).app.rewritten, Some(FORMAT_VERSION));
            assert!(once.bytes() == twice.bytes());
        }
    }
}

#[test]
#[ignore = "needs aapt2"]
fn an_app_in_format_1_opens_and_upgrades() {
    let app = Scratch::new(include_bytes!("../fixtures/rewritten-v1.apk"));
    let (info, before) = (app.open().info().clone(), app.open().dex_files().unwrap());
    assert_eq!((&*info.package, info.rewritten, before.len()), ("dev.retake.sample", Some(1), 3));
    assert_eq!(info.signer.unwrap().sha256, KEY.fingerprint());

    let agent = dex("a later agent");
    app.rewrite_with(&RewriteOptions::new(&agent, &KEY));
    assert!(app.open().dex_files().unwrap() == [before[0].clone(), agent]);
    let tree = manifest_tree(&app);
    assert_eq!((tree.matches("E: provider").count(), tree.matches("E: meta-data").count()), (1, 1));
}

#[test]
#[ignore = "needs aapt2"]
fn a_low_minimum_is_raised_and_the_target_stays() {
    let cases = [
        ("uses-sdk minSdkVersion=9 targetSdkVersion=28 /;", (21, 28), true),
        ("uses-sdk minSdkVersion=9 /;", (21, 9), true),
        ("uses-sdk targetSdkVersion=30 /;", (21, 30), true),
        ("", (21, 1), true),
        ("uses-sdk minSdkVersion=Froyo /;", (21, 8), true),
        ("uses-sdk minSdkVersion=26 /;", (26, 26), false),
    ];
    for (uses_sdk, (min, target), raised) in cases {
        let app = Scratch::new(Zip::app(&format!("manifest package=a.b; {uses_sdk} application")).bytes());
        let report = app.rewrite();
        assert_eq!((report.min_sdk, codes(&report.warnings) == ["min_sdk_raised"]), (min, raised), "{uses_sdk}");
        assert_eq!((app.open().info().min_sdk, app.open().info().target_sdk), (min, target), "{uses_sdk}");
        let badging = android_tool("aapt2 dump badging", &app.path);
        assert!(badging.contains(&format!("sdkVersion:'{min}'\ntargetSdkVersion:'{target}'")), "{badging}");
    }
}

#[test]
fn an_app_without_code_gets_only_the_agent() {
    let no_code = format!("{PLAIN} hasCode=false");
    for zip in [Zip::manifest(&no_code), Zip::app(&no_code), Zip::manifest("manifest package=a.b")] {
        let app = Scratch::new(zip.bytes());
        assert_eq!(app.rewrite().agent_dex, "classes.dex");
        assert_eq!(app.open().dex_files().unwrap(), [AGENT]);
        app.rewrite();
        assert_eq!(app.open().dex_files().unwrap(), [AGENT]);
    }
}

#[test]
fn a_dex_file_past_a_gap_stays_unloaded() {
    let app = Scratch::new(Zip::app(PLAIN).with("classes3.dex", dex("three")).bytes());
    assert_eq!(codes(&app.rewrite().warnings), ["unloaded_dex"]);
    assert_eq!(app.open().dex_files().unwrap(), [&dex("one"), AGENT]);
    assert_eq!(entries(&app.path)["dev.retake/unloaded/classes3.dex"].content, dex("three"));
}

#[test]
fn embedded_dex_is_stored_and_aligned() {
    let app =
        Scratch::new(Zip::manifest(&format!("{PLAIN} useEmbeddedDex=true")).stored("classes.dex", dex("")).bytes());
    app.rewrite_with(&options().with_transform(&Overflow));
    let entries = entries(&app.path);
    let code: Vec<_> = entries.iter().filter(|(name, _)| name.starts_with("classes")).collect();
    assert_eq!(code.len(), 4);
    assert!(code.iter().all(|(_, entry)| entry.stored && entry.offset % 4 == 0));
}

#[test]
#[ignore = "needs aapt2"]
fn only_what_signing_again_breaks_is_dropped() {
    let stamped = format!("{PLAIN}; meta-data name=com.android.stamp.type value=x /; meta-data name=kept value=x /");
    let stale = ["META-INF/CERT.SF", "META-INF/cert.rsa", "META-INF/SIG-X", "stamp-cert-sha256"];
    let kept = ["META-INF/services/a.RSA", "META-INF/app.version", "assets/dexopt/baseline.prof"];
    let app = Scratch::new(stale.iter().chain(&kept).fold(Zip::app(&stamped), |zip, name| zip.with(name, "x")).bytes());
    app.rewrite();
    let after = entries(&app.path);
    assert_eq!(
        (stale.map(|it| after.contains_key(it)), kept.map(|it| after.contains_key(it))),
        ([false; 4], [true; 3])
    );

    app.rewrite_with(&options().with_transform(&Overflow));
    assert!(!entries(&app.path).contains_key("assets/dexopt/baseline.prof"), "it is keyed by the old code");
    let tree = manifest_tree(&app);
    assert!(tree.contains("\"kept\"") && !tree.contains("stamp"));
}

#[test]
#[ignore = "needs apksigner"]
fn long_and_foreign_names_and_several_chunks_are_signed() {
    let large: Vec<u8> = (0..2_500_000u32).map(|i| (i % 251) as u8).collect();
    let zip = Zip::app(PLAIN).stored("assets/large", &large).with(&format!("assets/{}", "日本語é".repeat(30)), "x");
    let app = Scratch::new(zip.stored("assets/folder/", "").with("assets/empty", "").with("assets/b", &large).bytes());
    app.rewrite();
    assert!(entries(&app.path)["assets/large"].content == large);
    assert_signed(&app.path, &KEY);
}

#[test]
fn a_name_with_a_line_break_cannot_forge_the_v1_manifest() {
    let app = Scratch::new(Zip::app(PLAIN).with("a\r\nName: b", "x").bytes());
    let report = app.rewrite();
    assert_eq!(codes(&report.warnings), ["no_v1_signature"]);
    assert_eq!(report.signer.schemes, ["v2", "v3"]);
    assert_eq!(app.open().info().signer, Some(report.signer));
}

#[test]
fn a_transform_that_loses_a_dex_file_is_our_fault() {
    struct Lossy;
    impl DexTransform for Lossy {
        fn transform(&self, _: &ApkInfo, _: &[DexFile]) -> Result<Transformed, Error> {
            Ok(Transformed { dex: vec![DexChange::Replaced(Vec::new())], ..Transformed::default() })
        }
    }
    let app = Scratch::copy(&sample());
    let error = app.open().rewrite(&app.path, &options().with_transform(&Lossy)).unwrap_err();
    assert_eq!((error.code(), error.is_bad_input()), ("transform_failed", false));
}

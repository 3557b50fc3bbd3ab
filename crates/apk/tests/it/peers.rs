//! Faults that other tools have had when repacking apps.

use std::io::Write;

use retake_apk::{RewriteOptions, SigningKey};

use crate::support::*;

#[test]
fn compression_stays_as_it_was_but_the_resource_table_is_stored() {
    let table = &entries(&sample())["resources.arsc"].content;
    let zip =
        Zip::app(PLAIN).with("resources.arsc", table).stored("res/raw/a.ogg", [0; 99]).with("assets/b.png", [0; 99]);
    let app = Scratch::new(zip.bytes());
    app.rewrite();
    let after = entries(&app.path);
    for name in ["resources.arsc", "res/raw/a.ogg"] {
        assert!(after[name].stored && after[name].offset.is_multiple_of(4), "{name}");
    }
    assert!(&after["resources.arsc"].content == table);
    assert!(!after["assets/b.png"].stored && !after["classes.dex"].stored);
}

#[test]
#[ignore = "needs apksigner and zipalign"]
fn stored_libraries_start_on_16_kib_pages() {
    let names = ["lib/arm64-v8a/liba.so", "lib/arm64-v8a/libbb.so", "lib/x86/libccc.so"];
    let zip = Zip::app(&format!("{PLAIN} extractNativeLibs=false"));
    let app = Scratch::new(names.iter().fold(zip, |zip, name| zip.stored(name, name.repeat(999))).bytes());
    app.rewrite();
    let after = entries(&app.path);
    assert_eq!(names.map(|name| (after[name].stored, after[name].offset % 16_384)), [(true, 0); 3]);
    assert_signed(&app.path, &KEY);
    android_tool("zipalign -c -p 4", &app.path);
}

#[test]
fn an_app_that_needs_splits_is_told_which_are_absent() {
    let base = Zip::app("manifest package=a.b requiredSplitTypes=base__abi,base__density; application").bytes();
    let abi = Zip::manifest("manifest package=a.b split=config.x86 splitTypes=base__abi").bytes();
    let partial = Zip::default().stored("base.apk", &base).stored("abi.apk", abi).bytes();
    let older = Zip::app("manifest package=a.b isSplitRequired=true; application").bytes();
    for (app, absent) in [(base, "(base__abi, base__density)"), (partial, "(base__density)"), (older, "(all of them)")]
    {
        let error = refusal(app, &options());
        assert!(error.code() == "missing_splits" && error.to_string().contains(absent), "{error:?}");
    }
}

#[test]
fn our_code_and_classes_that_overflow_get_dex_files_of_their_own() {
    let app = Scratch::new(Zip::app(PLAIN).with("classes2.dex", dex("two")).bytes());
    let report = app.rewrite_with(&options().with_transform(&Overflow));
    let expected = [dex("one+hooks"), dex("moved"), dex("two"), dex("stubs"), AGENT.to_vec()];
    assert_eq!(app.open().dex_files().unwrap(), expected);
    assert_eq!((&*report.agent_dex, report.changed_dex, report.hooked["clock"]), ("classes5.dex", 1, 3));
}

#[test]
fn odd_extra_fields_are_read_and_sound_ones_written() {
    let mut writer = zip::ZipWriter::new_append(std::io::Cursor::new(Zip::app(PLAIN).bytes())).unwrap();
    let mut with_field = zip::write::FullFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    with_field.add_extra_field(0xbeef, *b"odd", false).unwrap();
    writer.start_file("assets/a", with_field).unwrap();
    writer.write_all(b"content").unwrap();
    let mut bytes = writer.finish().unwrap().into_inner();
    // In both headers, the field now claims to be far longer than it is.
    let places: Vec<_> = memchr::memmem::find_iter(&bytes, b"\xef\xbe\x03\x00odd").collect();
    assert_eq!(places.len(), 2);
    places.into_iter().for_each(|at| bytes[at + 3] = 0x7f);

    let app = Scratch::new(bytes);
    app.rewrite();
    let (entry, bytes) = (&entries(&app.path)["assets/a"], app.bytes());
    assert_eq!(entry.content, b"content");
    let extra = &bytes[memchr::memmem::find(&bytes, b"assets/a").unwrap() + 8..entry.offset as usize];
    assert_eq!(extra[..6], [0x35, 0xd9, extra.len() as u8 - 4, 0, 4, 0]);
}

#[test]
#[ignore = "needs apksigner"]
fn an_app_with_google_sign_in_is_warned_and_can_keep_its_own_key() {
    let sign_in = format!("{PLAIN}; activity name=com.google.android.gms.auth.api.signin.internal.SignInHubActivity");
    let own_key = SigningKey::generate().unwrap();
    let app = Scratch::new(Zip::app(&sign_in).bytes());
    let report = app.rewrite_with(&RewriteOptions::new(AGENT, &own_key));
    assert!(report.warnings[0].message.starts_with("Google sign-in"));
    assert_eq!(report.signer.sha256, own_key.fingerprint());
    assert_ne!(own_key.fingerprint(), KEY.fingerprint());
    assert_signed(&app.path, &own_key);
}

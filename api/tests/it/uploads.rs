use reqwest::blocking::multipart::{Form, Part};
use retake_api::Settings;

use retake_script::Env;
use retake_store::Quotas;
use serde_json::json;

use crate::client::{APK, Answered, PACKAGE, each, flow, form, text};
use crate::stores::{StoreKind, on_each_store};

/// A `.retake` file that needs `secrets`.
pub fn sealed(secrets: &[&str]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let [script, file] = ["flow.yaml", "flow.retake"].map(|name| folder.path().join(name));
    std::fs::write(&script, flow(&PACKAGE)).unwrap();
    let mut recording = retake_script::load(&script, &Env::new()).unwrap();
    recording.header.secrets = secrets.iter().map(|&name| name.to_owned()).collect();
    recording.save(&file).unwrap();
    std::fs::read(file).unwrap()
}

#[apply(on_each_store)]
fn a_build_is_described_comes_back_whole_and_is_stored_once(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let first = acme.upload("builds", form("a.apk", &APK).text("commit", "abc").text("branch", "")).ok();
        assert_eq!(
            [&first["package"], &first["commit"], &first["branch"]],
            [&json!(*PACKAGE), &json!("abc"), &json!(null)]
        );
        let second = acme.build();
        assert_eq!(acme.get(&format!("builds/{second}/file")).body, *APK);
        assert_eq!(acme.get("organization").ok()["stored_bytes"], APK.len());

        let listed = |query: &str| each(&acme.get(&format!("builds?{query}")).ok()["items"], "id");
        assert_eq!(listed(&format!("sha256={}", text(&first["sha256"]))), [&second, text(&first["id"])]);
        assert_eq!(listed("commit=abc"), [text(&first["id"])]);
        assert!(listed("package=other").is_empty());
    });
}

#[apply(on_each_store)]
fn a_file_of_many_parts_comes_back_whole_and_by_range(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let bytes: Vec<u8> = (0..251).collect::<Vec<u8>>().repeat(70_000);
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &bytes).unwrap();
        let (tenant, content) = (world.store.tenant_named("acme").unwrap(), retake_store::Content::of(file.path()));
        let id = tenant.add_build(&Default::default(), &content.unwrap(), None).unwrap().id;
        let local = tenant.build_file(&id).unwrap().local(&world.place.data.join("spare")).unwrap();
        assert!(std::fs::read(local).unwrap() == bytes);

        let get =
            |name: &str, value: &str| acme.request("GET", &format!("builds/{id}/file")).header(name, value).answer();
        let whole = get("accept", "*/*");
        assert!(whole.body == bytes);
        let part = get("range", "bytes=2000000-4300000");
        assert_eq!((part.status, part.header("content-range")), (206, "bytes 2000000-4300000/17570000"));
        assert!(part.body == bytes[2_000_000..=4_300_000]);
        assert_eq!(get("range", "bytes=-1").body, [250]);
        get("range", "bytes=17570000-").refused(416, "bad_range");
        assert_eq!(get("if-none-match", whole.header("etag")).status, 304);
    });
}

#[apply(on_each_store)]
fn bad_files_are_refused_by_name_and_leave_nothing(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let recording = sealed(&[]);
        for (route, name, bytes, code) in [
            ("builds", "a.apk", &b"hello"[..], "not_an_apk"),
            ("builds", "a.apk", b"", "not_an_apk"),
            ("builds", "a.apk", &recording, "not_an_apk"),
            ("builds", "a.apk", &APK[..APK.len() / 2], "damaged_apk"),
            ("recordings", "a.retake", b"hello", "not_a_recording"),
            ("recordings", "a.retake", &APK, "not_a_recording"),
            ("recordings", "a.retake", &recording[..recording.len() / 2], "damaged_recording"),
        ] {
            acme.upload(route, form(name, bytes)).refused(422, code);
        }
        acme.upload("builds", Form::new().text("commit", "abc")).refused(422, "invalid_request");
        acme.upload("builds", Form::new().part("apk", Part::bytes(APK.clone()))).refused(422, "invalid_request");
        acme.post("builds", json!({})).refused(400, "malformed_request");
        let cut_off = "--x\r\nContent-Disposition: form-data; name=\"file\"\r\n\r\nPK";
        let request = acme.request("POST", "builds").header("content-type", "multipart/form-data; boundary=x");
        request.body(cut_off).answer().refused(400, "malformed_request");

        assert_eq!(acme.get("organization").ok()["stored_bytes"], 0);
        assert_eq!(std::fs::read_dir(world.place.data.join("scratch")).unwrap().count(), 0);
    });
}

#[apply(on_each_store)]
fn input_past_each_limit_is_refused_by_name(store_kind: StoreKind) {
    let mut settings = Settings::default();
    settings.limits.apk.apk_bytes = APK.len() as u64;
    settings.limits.apk.unpacked_bytes = 100;
    settings.limits.recording =
        retake_recording::Limits { recording_bytes: 5000, unpacked_bytes: 100, script_bytes: 10 };
    settings.limits.json_bytes = 20_000;
    store_kind.serve_with(&settings, |world| {
        let acme = world.organization("acme");
        acme.upload("builds", form("a.apk", &[&APK[..], b"!"].concat())).refused(413, "apk_too_large");
        acme.upload("builds", form("a.apk", &APK)).refused(413, "apk_unpacked_too_large");
        let of_unknown_length = Form::new().part("file", Part::reader(std::io::Cursor::new([0; 5001])));
        acme.upload("recordings", of_unknown_length).refused(413, "recording_too_large");
        acme.upload("recordings", form("a.retake", &sealed(&[]))).refused(413, "recording_too_large");
        acme.upload("recordings", form("a.yaml", &flow(&PACKAGE))).refused(413, "script_too_large");
        acme.post("runs", json!({ "build": "x".repeat(20_000) })).refused(413, "json_too_large");
        let many = json!({ "build": "", "recordings": vec![""; 167], "devices": vec!["pixel"; 3] });
        assert!(acme.post("runs", many).refused(422, "too_many_replays").contains("501 replays"));
    });
}

#[apply(on_each_store)]
fn recordings_are_named_tagged_filtered_and_paged(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let tagged =
            acme.upload("recordings", form("C:\\flows\\Ünï.retake", &sealed(&[])).text("tags", "Smoke, a_b")).ok();
        assert_eq!(
            [&tagged["name"], &tagged["tags"], &tagged["steps"]],
            [&json!("Ünï"), &json!(["a_b", "smoke"]), &json!(2)]
        );
        let ids = ["a", "b", "c", "d"].map(|name| acme.recording(name));
        acme.send("PATCH", &format!("recordings/{}", ids[0]), json!({ "name": "A", "tags": ["smoke", "axb"] })).ok();
        let page = |query: &str| acme.get(&format!("recordings?{query}")).ok();
        assert_eq!(each(&page("tag=SMOKE")["items"], "name"), ["A", "Ünï"]);
        assert_eq!(each(&page("tag=a_b")["items"], "name"), ["Ünï"]);

        let first = page("limit=3");
        acme.recording("added meanwhile");
        let second = page(&format!("limit=2&cursor={}", text(&first["next"])));
        assert_eq!(
            [each(&first["items"], "name"), each(&second["items"], "name")].concat(),
            ["d", "c", "b", "A", "Ünï"]
        );
        assert!(second["next"].is_null());
        acme.get("recordings?cursor=nonsense").refused(422, "invalid_cursor");
        acme.get("recordings?limit=0").refused(422, "invalid_request");
        acme.get("recordings?limit=many").refused(400, "malformed_request");
        acme.get("recordings?name=%00").refused(400, "malformed_request");
    });
}

#[apply(on_each_store)]
fn a_repeated_idempotency_key_makes_nothing_new(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let [acme, other] = ["acme", "other"].map(|name| world.organization(name));
        let upload = |client: &crate::client::Client, commit: &'static str| {
            let request = client.request("POST", "builds").header("idempotency-key", "build 7");
            request.multipart(form("a.apk", &APK).text("commit", commit)).answer()
        };
        assert_eq!(upload(&acme, "abc").id(), upload(&acme, "abc").id());
        upload(&acme, "def").refused(422, "idempotency_key_reused");
        upload(&other, "def").ok();

        let body = acme.run_request(&["passes"], &["pixel-8"], json!({}));
        let start = || acme.request("POST", "runs").header("idempotency-key", "run 7").json(&body).answer().id();
        let ids = std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(start)).map(|it| it.join().unwrap()));
        assert!(ids.iter().all(|id| *id == ids[0]));
        assert_eq!(each(&acme.get("runs").ok()["items"], "id"), ids[..1]);
    });
}

#[apply(on_each_store)]
fn a_full_storage_quota_refuses_new_content_and_new_runs(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let request = acme.run_request(&["passes"], &["pixel-8"], json!({}));
        let quotas =
            Quotas { max_stored_bytes: acme.get("organization").ok()["stored_bytes"].as_i64(), max_devices: None };
        world.store.tenant_named("acme").unwrap().set_quotas(quotas).unwrap();
        acme.build();
        acme.upload("recordings", form("a.retake", &sealed(&[]))).refused(403, "storage_quota_exceeded");
        acme.post("runs", request).refused(403, "storage_quota_exceeded");
    });
}

#[apply(on_each_store)]
fn an_app_is_listed_once_with_its_newest_build(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let sample = std::fs::read(retake_testkit::checkout().join("sample/sample.apk")).unwrap();
        let (other, _, newest) = (acme.upload("builds", form("sample.apk", &sample)).id(), acme.build(), acme.build());
        let first = acme.get("apps?limit=1").ok();
        let second = acme.get(&format!("apps?cursor={}", first["next"].as_str().unwrap())).ok();
        assert_eq!([&first, &second].map(|page| page["items"][0]["newest_build"]["id"].clone()), [newest, other]);
        assert_eq!((second["items"].as_array().unwrap().len(), second["next"].is_null()), (1, true));
    });
}

/// The app, with what its headers say of one entry's unpacked size changed.
fn with_size(entry: &str, size: u32) -> Vec<u8> {
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(&*APK)).unwrap();
    let (entry, mut apk) = (zip.by_name(entry).unwrap(), APK.clone());
    for at in [entry.header_start() + 22, entry.central_header_start() + 24] {
        apk[at as usize..][..4].copy_from_slice(&size.to_le_bytes());
    }
    apk
}

#[apply(on_each_store)]
fn an_apk_whose_code_is_too_large_or_not_as_it_says_is_refused(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let upload = |size| {
            world.organization(&format!("o{size}")).upload("builds", form("a.apk", &with_size("classes.dex", size)))
        };
        upload(100).refused(422, "damaged_apk");
        upload(1 << 20).refused(422, "damaged_apk");
        upload(1 << 30).refused(413, "dex_too_large");
    });
}

#[apply(on_each_store)]
fn a_download_keeps_a_name_in_any_script(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let id = acme.upload("recordings", form("a.yaml", &flow(&PACKAGE)).text("name", "ロ Ü/\"x")).id();
        assert_eq!(
            acme.get(&format!("/recordings/{id}/as/retake")).header("content-disposition"),
            "attachment; filename=\"-----x.retake\"; filename*=UTF-8''%E3%83%AD%20%C3%9C%2D%2Dx.retake"
        );
    });
}

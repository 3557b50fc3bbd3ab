use std::process::Command;

use retake_apk::{Apk, ApkInfo, DexChange, DexFile, DexTransform, Error, Limits, Transformed};

use crate::support::*;

fn base() -> Vec<u8> {
    Zip::app(
        "manifest package=a.b versionCode=3 requiredSplitTypes=base__abi; uses-sdk minSdkVersion=24 /; application",
    )
    .bytes()
}

fn abi() -> Vec<u8> {
    let manifest =
        "manifest package=a.b versionCode=3 split=config.x86_64 splitTypes=base__abi; application hasCode=false";
    Zip::manifest(manifest).stored("lib/x86_64/liba.so", "elf").bytes()
}

fn feature() -> Vec<u8> {
    let manifest =
        "manifest package=a.b versionCode=3 split=shop isFeatureSplit=true; application; activity name=.Shop";
    Zip::manifest(manifest).with("classes.dex", dex("shop")).bytes()
}

fn assert_whole(apk: &Apk) {
    let info = apk.info();
    assert_eq!(info.splits, ["config.x86_64", "shop"]);
    assert_eq!((&*info.activities[0].name, &*info.native_libraries["x86_64"][0]), ("a.b.Shop", "liba.so"));
    assert_eq!((info.dex_count, apk.dex_files().unwrap()), (2, vec![dex("one"), dex("shop")]));
}

#[test]
fn every_kind_of_set_is_the_same_app() {
    let newer_variant = Zip::manifest("manifest package=a.b versionCode=3").bytes();
    let apks = Zip::default()
        .with("toc.pb", "")
        .stored("splits/base-master_2.apk", &newer_variant)
        .stored("splits/base-x86_64.apk", abi())
        .stored("splits/base-x86_64_2.apk", abi())
        .stored("splits/shop-master.apk", feature())
        .stored("splits/base-master.apk", base())
        .stored("standalones/standalone-x86.apk", &newer_variant);
    let xapk = Zip::default().with("manifest.json", "{}").stored("shop.apk", feature()).stored("a.b.apk", base());
    let xapk = xapk.stored("config.x86_64.apk", abi()).with("__MACOSX/._a.b.apk", "x");
    let apkm = Zip::default().with("info.json", "{}").with("base.apk", base()).with("split_shop.apk", feature());
    let apkm = apkm.stored("split_config.x86_64.apk", abi());

    let files = [abi(), feature(), base()].map(Scratch::new);
    let loose = Apk::open_files(&files.each_ref().map(|file| &file.path), &Limits::default()).unwrap();
    assert_whole(&loose);
    let expected = Scratch::new("");
    loose.rewrite(&expected.path, &options()).unwrap();
    for set in [apks.bytes(), xapk.streamed(), apkm.bytes()].map(Scratch::new) {
        assert_whole(&set.open());
        set.rewrite();
        assert!(set.bytes() == expected.bytes());
    }
}

#[test]
#[ignore = "needs aapt2 and apksigner"]
fn every_split_is_signed_and_only_the_base_gets_the_agent() {
    struct MarkWithSplit;
    impl DexTransform for MarkWithSplit {
        fn transform(&self, _: &ApkInfo, files: &[DexFile]) -> Result<Transformed, Error> {
            let mark = |file: &DexFile| [&file.bytes, format!(" in {:?}", file.split).as_bytes()].concat();
            let dex = files.iter().map(|file| DexChange::Replaced(vec![mark(file)])).collect();
            Ok(Transformed { dex, ..Transformed::default() })
        }
    }
    let set = Scratch::new(Zip::default().with("a.apk", abi()).with("b.apk", base()).with("c.apk", feature()).bytes());
    set.rewrite_with(&options().with_transform(&MarkWithSplit));
    let once = set.bytes();
    set.rewrite_with(&options().with_transform(&MarkWithSplit));
    assert!(set.bytes() == once);
    assert_eq!(set.open().dex_files().unwrap(), [&dex("one in None"), AGENT, &dex("shop in Some(\"shop\")")]);
    assert_eq!(entries(&set.path).len(), 3);

    let files = set.open().extract(set.folder.path()).unwrap();
    let names: Vec<_> = files.iter().map(|path| path.file_name().unwrap()).collect();
    assert_eq!(names, ["base.apk", "split_config.x86_64.apk", "split_shop.apk"]);
    assert_eq!(entries(&files[1])["lib/x86_64/liba.so"].offset % 16_384, 0);
    for (index, file) in files.iter().enumerate() {
        android_tool("apksigner verify --Werr", file);
        let tree = android_tool("aapt2 dump xmltree --file AndroidManifest.xml", file);
        assert_eq!(tree.contains("AgentProvider"), index == 0);
    }
}

#[test]
fn a_set_of_one_apk_becomes_a_plain_apk() {
    let universal = Zip::default().with("toc.pb", "").stored("universal.apk", Zip::app(PLAIN).bytes());
    let set = Scratch::new(universal.with("Android/obb/a.b/main.1.a.b.obb", "").bytes());
    assert_eq!(codes(&set.rewrite().warnings), ["expansion_files"]);
    assert!(entries(&set.path).contains_key("classes2.dex"));
}

#[test]
fn an_apk_among_an_apps_assets_is_only_an_asset() {
    assert!(info(&Zip::app(PLAIN).stored("assets/plugin.apk", feature())).splits.is_empty());
}

#[test]
fn a_set_that_android_would_refuse_is_refused() {
    let split = |attributes: &str| Zip::manifest(&format!("manifest split=extra {attributes}")).bytes();
    let cases = [
        (vec![abi(), feature()], "missing_base", "base APK"),
        (vec![base(), abi(), base()], "mismatched_splits", "the base APK is there twice"),
        (vec![base(), abi(), abi()], "mismatched_splits", "config.x86_64 is there twice"),
        (vec![base(), abi(), split("package=c.d versionCode=3")], "mismatched_splits", "a.b and c.d"),
        (vec![base(), abi(), split("package=a.b versionCode=4")], "mismatched_splits", "split_extra.apk has 4"),
        (vec![base(), abi(), split("package=a.b versionCode=3 configForSplit=shop")], "missing_splits", "(shop)"),
        (vec![base(), b"junk".to_vec()], "not_an_apk", "1.apk: "),
    ];
    for (apks, code, words) in cases {
        let set = apks.iter().enumerate().fold(Zip::default(), |zip, (i, apk)| zip.with(&format!("{i}.apk"), apk));
        let error = refusal(set.bytes(), &options());
        assert!(error.code() == code && error.to_string().contains(words), "{error:?}");
    }
}

#[test]
#[ignore = "needs aapt2 and android-framework-res"]
fn the_icon_is_found_in_a_density_split_made_by_aapt2() {
    let framework = std::path::Path::new("/usr/share/android-framework-res/framework-res.apk");
    assert!(framework.exists(), "this test needs android-framework-res");
    let aapt2 = retake_testkit::tool("aapt2");
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str, path: &std::path::Path| {
        output(Command::new(&aapt2).current_dir(&folder).args(arguments.split(' ')).arg(path));
    };
    for density in ["mdpi", "xxxhdpi"] {
        let drawables = folder.path().join(format!("res/drawable-{density}"));
        std::fs::create_dir_all(&drawables).unwrap();
        std::fs::write(drawables.join("icon.png"), Apk::open(sample()).unwrap().icon().unwrap().unwrap().bytes)
            .unwrap();
    }
    let manifest = r#"<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="a.b">
        <application android:icon="@drawable/icon" /></manifest>"#;
    std::fs::write(folder.path().join("manifest.xml"), manifest).unwrap();
    run("compile -o res.zip --dir", "res".as_ref());
    run("link res.zip --manifest manifest.xml -o base.apk --split split.apk:xxxhdpi -I", framework);

    let apk =
        Apk::open_files(&["split.apk", "base.apk"].map(|name| folder.path().join(name)), &Limits::default()).unwrap();
    assert_eq!(apk.info().splits, ["config.xxxhdpi_v4"]);
    assert!(entries(&folder.path().join("split.apk")).contains_key(apk.info().icon.as_ref().unwrap()));
    assert_eq!(apk.icon().unwrap().unwrap().media_type, "image/png");
}

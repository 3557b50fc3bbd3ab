//! A user's interceptors for an app's own classes, run on the JVM.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use retake_dex::Dex;
use retake_dex2jvm::Redirects;
use retake_intercept::{Error, Intercepted, Spec, intercept};

use crate::all_files;
use crate::toolchain::{App, dx, files_in, java, javac};

/// The app in two dex files, and the agent in a third.
static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let folders = ["crates/intercept/tests/app/src", "device-farm/agent/src/main/java/dev/retake/agent/hooks"];
    let classes = javac(&folders.map(files_in).concat(), &[]);
    let file = dx(classes.path(), &["--min-sdk-version=26"]);
    let whole = Dex::parse(&file).unwrap().remove(0);
    let part = |package: &str| {
        let mut dex = whole.clone();
        dex.classes.retain(|class| whole.class_name(class.ty).unwrap().starts_with(package.as_bytes()));
        dex.write().unwrap().remove(0)
    };
    ["shop/", "sdk/", "dev/"].map(part).into()
});

fn files() -> Vec<&'static [u8]> {
    FILES.iter().map(Vec::as_slice).collect()
}

fn spec() -> Spec {
    Spec::built_in().with(include_str!("../app/sdk.interceptors")).unwrap()
}

fn intercepted() -> Intercepted {
    intercept(&files(), &spec()).unwrap()
}

fn run(files: &[&[u8]], main: &str) -> String {
    let app = App::new(files, &Redirects::default());
    assert_eq!(app.summary.untranslatable, [""; 0]);
    app.run(&mut java(&[]), None, &[main])
}

fn run_intercepted(main: &str) -> String {
    run(&all_files(&files(), &intercepted()), main)
}

#[test]
fn with_no_listener_the_app_behaves_as_before() {
    let before = run(&files(), "shop.Shop");
    assert!(before.ends_with("the world is fixed: false\n"), "{before}");
    assert_eq!(run_intercepted("shop.Shop"), before);
}

#[test]
fn stubs_see_arguments_results_exceptions_and_callbacks() {
    let output = run_intercepted("dev.retake.agent.Observe");
    assert!(output.lines().eq(include_str!("../app/observed.txt").lines()), "{output}");
}

#[test]
fn a_listener_can_replace_them_all() {
    let output = run_intercepted("dev.retake.agent.Replace");
    assert!(output.lines().eq(include_str!("../app/replaced.txt").lines()), "{output}");
}

#[test]
fn the_report_counts_sites_and_warns_of_what_is_not_hooked() {
    let result = intercepted();
    let sites = |method: &str| result.hooked.iter().find(|hooked| hooked.method == method).map(|hooked| hooked.sites);
    assert_eq!(sites("sdk.Terminal.<init>(java.lang.String)"), Some(3));
    assert_eq!(sites("sdk.Terminal.charge(java.lang.String, double)"), Some(2));
    assert_eq!(sites("sdk.Terminal$Observer.onReceipt(byte[], long)"), Some(2));
    assert_eq!(sites("java.security.SecureRandom.nextBytes(byte[])"), Some(1));
    assert_eq!(sites("java.util.Random.nextBytes(byte[])"), None);
    let warnings: Vec<_> = result.warnings.iter().map(|warning| (warning.code, &warning.message[..])).collect();
    let unmatched = "line 24: nothing in the app matches void sdk.Terminal.neverCalled()";
    let skipped = "sdk.Terminal.hidden(sdk.Hidden) is not intercepted in 1 place(s), such as \
                   shop.Shop.main([Ljava/lang/String;)V: its signature has a type that is not visible there";
    assert_eq!(warnings, [("interceptor_unmatched", unmatched), ("interceptor_skipped", skipped)]);
}

#[test]
fn files_that_need_no_change_are_left_and_hooks_are_never_doubled() {
    let result = intercepted();
    assert_eq!(result.files.iter().map(Option::is_some).collect::<Vec<_>>(), [true, true, false]);
    assert_eq!(all_files(&files(), &result), all_files(&files(), &intercepted()));
    assert!(matches!(intercept(&all_files(&files(), &result), &spec()), Err(Error::AlreadyIntercepted)));

    let untouched = intercept(&files(), &Spec::default()).unwrap();
    assert_eq!(all_files(&files(), &untouched), files());
}

#[test]
fn a_damaged_file_is_refused_by_number_or_hooked() {
    let config = Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let spec = spec();
    let outcome = TestRunner::new(config).run(&prop::collection::vec(any::<(Index, u8)>(), 1..4), |damage| {
        let mut shop = FILES[0].clone();
        damage.iter().for_each(|(place, byte)| *place.get_mut(&mut shop) = *byte);
        let error = intercept(&[&FILES[1], &shop], &spec).err();
        prop_assert!(matches!(error, None | Some(Error::Dex { number: 2, .. })), "{:?}", error);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
#[ignore = "needs ART's verifier"]
fn arts_verifier_accepts_every_kind_of_stub() {
    assert_eq!(crate::apps::refused_classes(&all_files(&files(), &intercepted())), 0);
}

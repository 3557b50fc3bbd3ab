use std::io::Read;

use crate::*;

const PASSWORD: &str = "correct horse";

/// It is careless: it logs the password and shows it.
fn login() -> App {
    one_button(|state| {
        let sign_in = button("Sign in", |state| {
            let password = state.get("pass").to_owned();
            state.log.push(format!("signing in with {password}"));
            state.set(
                "status",
                if password == PASSWORD { format!("welcome, {password}") } else { "refused".to_owned() },
            );
        });
        vec![field("pass", state, true), sign_in]
    })
}

fn all_text(take: &Take) -> String {
    let mut bytes = Vec::new();
    if let Ok(file) = std::fs::File::open(take.folder.path().join("take.retake")) {
        let mut zip = zip::ZipArchive::new(file).unwrap();
        (0..zip.len()).for_each(|index| drop(zip.by_index(index).unwrap().read_to_end(&mut bytes)));
    }
    for file in std::fs::read_dir(take.folder.path().join("out")).unwrap() {
        bytes.extend(std::fs::read(file.unwrap().path()).unwrap());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn with_secret(name: &str, value: &str) -> ReplayOptions {
    ReplayOptions { secrets: [(name.to_owned(), value.to_owned())].into_iter().collect(), ..ReplayOptions::default() }
}

#[test]
fn a_password_is_named_after_its_field_and_is_written_nowhere() {
    let take = record(
        &login(),
        PHONE,
        &format!("tapOn: PASS; inputText: {PASSWORD}; tapOn: Sign in; assertVisible: .*{PASSWORD}"),
    );
    assert_eq!(take.recording.header.secrets, ["pass"]);
    assert_eq!(take.steps()[2], "Type \"${pass}\" in \"PASS\"");
    assert_eq!(ReplayOptions::default().check(&take.recording, "app").unwrap_err().code(), "missing_secret");

    take.replay_with(Fake::new(PHONE, &login()), &with_secret("pass", "wrong one")).diverged(3, "refused");
    let played = take.replay_with(Fake::new(TABLET, &login()), &with_secret("pass", PASSWORD));
    let text = all_text(&take) + &format!("{:?}", played.report);
    assert!(text.contains("signing in with ${pass}") && !text.contains(PASSWORD));
    played.passed("done done done done done");
}

#[test]
fn a_secret_that_the_flow_names_keeps_its_name() {
    let (folder, options) = (
        TempDir::new().unwrap(),
        RecordOptions { secrets: with_secret("LOGIN", PASSWORD).secrets, ..RecordOptions::default() },
    );
    let recording = try_record(
        &mut Fake::new(PHONE, &login()),
        "tapOn: PASS; inputText: ${LOGIN}; tapOn: Sign in",
        &options,
        &folder,
    );
    assert_eq!(recording.unwrap().header.secrets, ["LOGIN"]);
}

#[test]
fn a_password_spelt_out_in_a_flow_stays_out_of_its_report() {
    let take = script(&format!("tapOn: PASS; inputText: {PASSWORD}; tapOn: Sign in"));
    let played = take.replay(&login(), PHONE);
    assert!(!(all_text(&take) + &format!("{:?}", played.report)).contains(PASSWORD));
    assert_eq!(played.passed("done done done done").get("pass"), PASSWORD);
}

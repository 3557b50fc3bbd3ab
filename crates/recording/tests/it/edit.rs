use retake_recording::{Check, Edit, Recording, Selector};

fn sample() -> Recording {
    Recording::open(&retake_testkit::checkout().join("sample/sample.retake")).unwrap()
}

fn visible(text: &str) -> Check {
    Check::Visible(Selector::with_text(text))
}

#[test]
fn a_trimmed_recording_keeps_nothing_of_what_was_cut() {
    let (mut recording, folder) = (sample(), tempfile::tempdir().unwrap());
    let typing = recording.steps.iter().position(|step| step.to_string().starts_with("Type")).unwrap();
    let typed = recording.steps[typing].to_string().split('"').nth(1).unwrap().to_owned();
    recording.edit(Edit::EndAfter(typing - 1)).unwrap();
    recording.edit(Edit::CheckAfter(typing - 1, Check::NotVisible(Selector::with_text("Nothing")))).unwrap();
    recording.edit(Edit::Remove(1)).unwrap();
    let path = folder.path().join("short.retake");
    recording.save(&path).unwrap();

    let saved = Recording::open(&path).unwrap();
    assert_eq!((saved.steps.len(), &saved.steps), (typing, &recording.steps));
    let mut zip = zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap();
    assert!(
        (0..zip.len())
            .all(|index| !std::io::read_to_string(zip.by_index(index).unwrap()).unwrap_or_default().contains(&typed))
    );
}

#[test]
fn an_edit_that_cannot_work_changes_nothing() {
    let mut recording = sample();
    for (edit, refusal) in [
        (Edit::Remove(0), "the first step starts the app, and must stay"),
        (Edit::EndAfter(999), "there is no step 1000"),
        (Edit::CheckAfter(0, visible("Nothing")), "on the recorded screen it is not so that \"Nothing\" is visible"),
    ] {
        assert_eq!(recording.edit(edit).unwrap_err().to_string(), refusal);
    }
    assert_eq!(recording.steps, sample().steps);
}

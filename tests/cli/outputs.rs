//! What a command writes replaces nothing but Retake's own earlier output, and never tells of an earlier run.

use std::process::Stdio;

use crate::*;

const REPORTS: &str = "-d small-phone --out out --junit junit.xml --summary summary.md";

#[track_caller]
fn assert_refused(desk: &Desk, arguments: &str, kept: &str, why: &str) {
    let before = std::fs::read(desk.path(kept)).ok();
    let refusal = desk.json(arguments, 2);
    assert!(refusal["code"] == "unwritable_file" && text(&refusal["detail"]).contains(why), "{arguments}: {refusal}");
    assert!(std::fs::read(desk.path(kept)).ok() == before, "{arguments}");
}

#[track_caller]
fn assert_no_result(desk: &Desk, why: &str) {
    assert!(
        desk.read("junit.xml").contains(r#"tests="1" skipped="0" failures="0" errors="1""#),
        "{}",
        desk.read("junit.xml")
    );
    assert!(
        desk.read("out/index.html").contains("<h1>No result</h1>") && desk.read("summary.md").contains("no result")
    );
    for report in ["junit.xml", "summary.md", "out/index.html"] {
        assert!(desk.read(report).contains(why), "{report} lacks {why}");
    }
}

#[test]
fn no_output_replaces_an_input_another_output_or_a_file_of_the_users() {
    let desk = Desk::new();
    desk.flow("fine", "tapOn: Login");
    desk.flow("main", "runFlow: sub.yaml");
    desk.write("mine", "the user's own");
    desk.write("readings.csv", "0,light,1");
    desk.json("import fine.yaml -o pre.retake", 0);
    desk.json("import fine.yaml -o new.incomplete.retake", 0);
    desk.json("export pre.retake --format maestro -o sub.yaml", 0);
    std::fs::copy(desk.path("app.apk"), desk.path("other.apk")).unwrap();
    std::fs::create_dir_all(desk.path("site/01-fine-small-phone")).unwrap();
    desk.write("site/01-fine-small-phone/step-001.png", "the user's own");
    desk.write("site/crash-01.yaml", "the user's own");
    desk.write("index.html", "the user's own");

    let (record, replay) =
        ("record app.apk -d small-phone --script fine.yaml", "replay app.apk fine.yaml -d small-phone");
    let (input, output, foreign) = ("also an input", "also another output", "did not write");
    for (arguments, kept, why) in [
        (format!("{record} -o same.retake --save-state site/../same.retake"), "same.retake", output),
        (format!("{record} --prefix pre.retake -o ./pre.retake"), "pre.retake", input),
        (format!("{record} --prefix new.incomplete.retake -o new.retake"), "new.incomplete.retake", input),
        (format!("{record} --feed picker=pre.retake -o pre.retake"), "pre.retake", input),
        (format!("{record} --feed sensors=readings.csv -o readings.csv"), "readings.csv", input),
        (format!("{record} -o mine"), "mine", foreign),
        (format!("{record} -o a.retake --save-state other.apk"), "other.apk", foreign),
        ("import main.yaml -o sub.yaml".to_owned(), "sub.yaml", input),
        ("export main.yaml --format maestro -o sub.yaml".to_owned(), "sub.yaml", input),
        ("export pre.retake --format maestro -o main.yaml".to_owned(), "main.yaml", foreign),
        ("rewrite app.apk -o other.apk".to_owned(), "other.apk", foreign),
        (format!("{replay} --junit mine"), "mine", foreign),
        (format!("{replay} --summary mine"), "mine", foreign),
        (format!("{replay} --junit both --summary both"), "mine", output),
        (format!("{replay} --junit fresh/index.html --out fresh"), "mine", output),
        (format!("{replay} --out ."), "index.html", foreign),
        (format!("{replay} --out site"), "site/01-fine-small-phone/step-001.png", foreign),
        ("races app.apk fine.yaml --out .".to_owned(), "index.html", foreign),
        ("explore app.apk -d small-phone --out site".to_owned(), "site/crash-01.yaml", foreign),
    ] {
        assert_refused(&desk, &arguments, kept, why);
    }
}

#[test]
fn retakes_own_outputs_are_replaced_until_a_person_changes_them() {
    let desk = Desk::new();
    for screen in ["Login", "List"] {
        desk.flow("flow", &format!("tapOn: {screen}"));
        desk.json("import flow.yaml -o flow.retake", 0);
        desk.json("export flow.retake --format maestro -o exported.yaml", 0);
        desk.json("rewrite app.apk -o rewritten.apk", 0);
        desk.json(&format!("replay app.apk flow.retake {REPORTS}"), 0);
        assert!(desk.read("exported.yaml").contains(screen) && desk.read("out/index.html").contains(screen));
        desk.write("out/01-flow-small-phone/notes.txt", "the user's own");
    }
    // As the last release left it, or a copy that leaves hidden files out.
    std::fs::remove_file(desk.path("out/.retake-files.json")).unwrap();
    desk.json(&format!("replay app.apk flow.retake {REPORTS}"), 0);
    assert_eq!(desk.read("out/01-flow-small-phone/notes.txt"), "the user's own");

    for (file, arguments) in [
        ("exported.yaml", "export flow.retake --format maestro -o exported.yaml"),
        ("out/01-flow-small-phone/app.log", "replay app.apk flow.retake -d small-phone --out out"),
    ] {
        desk.write(file, desk.read(file) + "# a remark\n");
        assert_refused(&desk, arguments, file, "has been changed since");
    }
}

#[test]
fn a_command_with_no_result_leaves_no_earlier_one() {
    let desk = Desk::new();
    desk.flow("fine", "tapOn: Login");
    desk.flow("odd", "wiggle: hard");
    desk.json(&format!("replay app.apk fine.yaml {REPORTS}"), 0);
    let green =
        ["junit.xml", "summary.md", "out/index.html", "out/.retake-files.json"].map(|name| (name, desk.read(name)));
    let restore = || green.iter().for_each(|(name, text)| desk.write(name, text));
    for (arguments, why) in [
        ("odd.yaml", "unknown command"),
        ("fine.yaml --pace sluggish", "sluggish"),
        ("fine.yaml -d pixel-99", "unknown device"),
        ("fine.yaml --server http://127.0.0.1:1", "RETAKE_TOKEN"),
    ] {
        restore();
        let failed = desk.command(&format!("replay app.apk {arguments} {REPORTS}")).env_remove("RETAKE_TOKEN").output();
        assert_eq!(failed.unwrap().status.code(), Some(2), "{arguments}");
        assert_no_result(&desk, why);
    }
    for search in ["explore absent.apk -d pixel-8", "races absent.apk fine.yaml"] {
        restore();
        desk.json(&format!("{search} --out out --junit=junit.xml"), 2);
        assert!(["junit.xml", "out/index.html"].iter().all(|report| desk.read(report).contains("absent.apk")));
    }
}

#[cfg(unix)]
#[test]
fn a_run_has_its_reports_to_itself_and_they_tell_of_its_being_cancelled_or_killed() {
    let desk = Desk::new();
    desk.flow("fine", "tapOn: Login");
    desk.flow("long", "tapOn: Touch; repeat: {times: 5000, commands: [tapOn: Press me]}");
    let (fine, frame) =
        (format!("replay app.apk fine.yaml {REPORTS}"), desk.path("out/01-long-small-phone/step-002.json"));
    for (signal, why) in [("KILL", "was killed"), ("TERM", "cancelled")] {
        desk.json(&fine, 0);
        // The second round also replaces what the killed run had no time to list.
        std::fs::remove_file(&frame).ok();
        let mut long =
            desk.command(&format!("replay app.apk long.yaml {REPORTS}")).stderr(Stdio::null()).spawn().unwrap();
        while !frame.exists() && long.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
        let others = ["--out out", "--junit junit.xml"]
            .map(|flag| desk.run(&format!("replay app.apk fine.yaml -d small-phone {flag}")));
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", long.id())]).status().unwrap();
        long.wait().unwrap();
        assert!(others.iter().all(|other| other.code == 2 && other.stderr.contains("another run is writing there")));
        assert_no_result(&desk, why);
    }
}

#[test]
#[ignore = "needs a working bubblewrap"]
fn a_full_disk_is_this_machines_fault_and_is_told_in_one_line() {
    let bubblewrap = retake_testkit::tool("bwrap");
    let desk = Desk::new();
    desk.flow("fine", "tapOn: Login");
    std::fs::create_dir(desk.path("full")).unwrap();
    let on_full_disk = |arguments: &str| {
        let (mut sandbox, retake) = (Command::new(&bubblewrap), desk.command(arguments));
        sandbox
            .args(["--dev-bind", "/", "/", "--size", "4096", "--tmpfs"])
            .arg(desk.path("full"))
            .current_dir(desk.path(""));
        sandbox.args(["sh", "-c", "echo > full/filler && exec \"$@\"", "sh"]).arg(retake.get_program());
        sandbox.args(retake.get_args()).output().unwrap()
    };
    assert!(on_full_disk("--version").status.success(), "this test needs a bubblewrap that can mount a small disk");
    for arguments in [
        "import fine.yaml -o full/a.retake",
        "export fine.yaml --format maestro -o full/a.yaml",
        "rewrite app.apk -o full/a.apk",
        "record app.apk -d small-phone --script fine.yaml -o full/a.retake",
        "replay app.apk fine.yaml -d small-phone --out full",
        "replay app.apk fine.yaml -d small-phone --junit full/junit.xml",
    ] {
        let output = on_full_disk(arguments);
        let said = String::from_utf8(output.stderr).unwrap();
        let last = said.lines().last().unwrap_or_default();
        assert!(
            output.status.code() == Some(20) && last.starts_with("error: ") && last.contains("No space"),
            "{arguments}: {said}"
        );
    }
}

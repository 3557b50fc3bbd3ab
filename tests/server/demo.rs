use crate::process::Process;
use crate::site::Site;

#[test]
fn the_demo_ends_with_a_link_to_a_passed_phone_and_tablet_replay() {
    let mut site = Site::empty();
    std::fs::create_dir(site.path("tmp")).unwrap();
    let mut command = site.retake("demo");
    command.env("TMPDIR", site.path("tmp"));
    let mut demo = Process::start(command);
    let link = demo.url();
    assert_eq!(demo.stdout(), format!("{link}\n"));

    site.origin = link.split_once("/s/").unwrap().0.to_owned();
    let page = site.open_shared(&link);
    for shown in ["<title>Passed", "2 of 2 replays passed", "Pixel 8: done", "Pixel Tablet: skipped"] {
        assert!(page.contains(shown), "{shown}");
    }
    assert_eq!(demo.signal("INT"), Some(0));
    let left = std::fs::read_dir(site.path("tmp")).unwrap().map(|entry| entry.unwrap().file_name());
    assert!(!left.into_iter().any(|name| name.to_string_lossy().starts_with("retake-demo")));
}

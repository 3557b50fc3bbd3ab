use retake_recording::{Flow, Limits};
use retake_script::Env;

use crate::*;

pub const FLOW: &str = r#"# A comment
appId: com.example.shop
env:
  WHO: Zoë
  WHERE: ${CITY || "Oslo"}
---
- launchApp:
    clearState: true
- tapOn: no
- tapOn:
    id: price
    text: 1.10
- doubleTapOn: {point: "50%, 80%"}
- longPressOn: "${WHO} in ${WHERE}"
- inputText: \${WHO} ${PIN}
- eraseText: 3
- swipe:
    direction: LEFT
    from: {id: card}
- swipe: {start: "10,20", end: "90%,20%"}
- scroll
- scrollUntilVisible: {element: End, direction: up}
- pressKey: Volume Up
- pressKey: back
- hideKeyboard
- setOrientation: LANDSCAPE_LEFT
- openLink: shop://cart
- waitForAnimationToEnd
- extendedWaitUntil: {notVisible: Loading, timeout: 30_000}
- takeScreenshot: done
- repeat: {times: 2, commands: [back]}
- runFlow: {when: {platform: iOS}, commands: [runScript: x.js]}
- assertVisible: {text: Total, label: The total shows}
"#;

fn parse(text: &str) -> Result<Flow, retake_script::ScriptError> {
    retake_script::parse_flow(text.as_bytes(), &Env::new())
}

#[test]
fn a_flow_becomes_commands() {
    let flow = parse(FLOW).unwrap();
    let expected = [
        "Launch the app with no data",
        "Tap \"no\"",
        "Tap \"1.10\" with id \"price\"",
        "Double-tap the point 50%,80%",
        "Long-press \"Zoë in Oslo\"",
        "Type \"${WHO} ${PIN}\"",
        "Erase up to 3 characters",
        "Swipe left from id \"card\"",
        "Swipe from the point 10,20 to 90%,20%",
        "Swipe up from the screen",
        "Scroll up to \"End\"",
        "Press Volume Up",
        "Press Back",
        "Close the keyboard",
        "Turn to landscape",
        "Open \"shop://cart\"",
        "Wait until the screen is still",
        "Check that \"Loading\" is not visible",
        "Press Back",
        "Press Back",
        "The total shows",
    ];
    assert_eq!(flow.commands.iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
    assert_eq!(flow.app_id.as_deref(), Some("com.example.shop"));
    assert_eq!(flow.secrets.iter().map(|(name, at)| (name.as_str(), at.line)).collect::<Vec<_>>(), [("PIN", 15)]);
    let given = retake_script::parse_flow(FLOW.as_bytes(), &Env::from([("WHO".to_owned(), "Bo".to_owned())])).unwrap();
    assert_eq!(given.commands[4].to_string(), "Long-press \"Bo in Oslo\"");
}

#[test]
fn a_flow_survives_being_saved_as_a_recording() {
    let (recording, folder) = (Recording::from(parse(FLOW).unwrap()), TempDir::new().unwrap());
    recording.save(&folder.path().join("flow.retake")).unwrap();
    let opened = Recording::open(&folder.path().join("flow.retake")).unwrap();
    assert_eq!((opened.steps, opened.header), (recording.steps, recording.header));
}

#[test]
fn however_a_flow_was_saved_it_reads_the_same() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let (marked, windows) = (format!("\u{feff}{FLOW}"), FLOW.replace('\n', "\r\n"));
    for bytes in [
        marked.clone().into_bytes(),
        FLOW.replace("# A comment", "```yaml")
            .replace("- scroll\n", "-\u{a0}\x1b[32mscroll\x1b[0m\n")
            .replace("id: ", "id:\u{a0}")
            .into_bytes(),
        windows.clone().into_bytes(),
        FLOW.replace('\n', "\r").into_bytes(),
        FLOW.replace("\n    ", "\n\t").into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(&windows, u16::to_le_bytes),
    ] {
        assert_eq!(retake_script::parse_flow(&bytes, &Env::new()), parse(FLOW));
    }
}

#[test]
fn every_mistake_names_its_line() {
    for (command, line, words) in [
        ("- tap: OK", 4, "unknown command \"tap\"; did you mean `tapOn`?"),
        ("- tapOn:", 4, "say which view is meant"),
        ("- tapOn:\n    txt: OK", 5, "unknown field \"txt\""),
        ("- assertNotVisible:\n    text: OK\n    enabld: true", 6, "unknown field \"enabld\""),
        ("- tapOn:\n  id: ok", 5, "indent \"id\" further"),
        ("- tapOn: {text: a, text: b}", 4, "is given twice"),
        ("- tapOn: {point: '150%,5%'}", 4, "is not a point"),
        ("- eraseText: many", 4, "\"many\" is not a number"),
        ("- swipe:\n    direction: north", 5, "one of up, down, left, right"),
        ("- pressKey: Any", 4, "is not a key"),
        ("- inputText", 4, "`text` is missing"),
        ("- tapOn: \"open", 4, "not valid YAML"),
        ("- evalScript: ${1}", 4, "runs JavaScript"),
        ("- inputText: ${output.name}", 4, "is JavaScript"),
        ("- assertNotVisible: (?!OK).*", 4, "look-around"),
        ("- launchApp: other.app", 4, "not the flow's own app"),
        ("- runFlow: /etc/passwd", 4, "may not read other files"),
        ("- repeat: {times: 4000000000, commands: [back]}", 4, "too long"),
        (&format!("- tapOn: {}", "[".repeat(200)), 4, ""),
    ] {
        let error = parse(&format!("appId: app\n---\n- back\n{command}\n")).unwrap_err();
        let message = error.to_string();
        assert!(
            message.starts_with(&format!("line {line}: ")) && message.contains(words) && !message.contains('\n'),
            "{command}: {message}"
        );
    }
}

#[test]
fn aliases_cannot_blow_a_flow_up() {
    let levels: String =
        (1..30).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1)).collect();
    assert!(parse(&format!("a0: &a0 x\n{levels}---\n- back")).unwrap_err().to_string().contains("too large"));
}

#[test]
fn sub_flows_take_variables_and_name_themselves_in_errors() {
    let folder = TempDir::new().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let load = || retake_script::load_flow(&folder.path().join("main.yaml"), &Env::new());
    std::fs::create_dir(folder.path().join("parts")).unwrap();
    write(
        "main.yaml",
        "appId: app\n---\n- runFlow: {file: parts/greet.yaml, env: {WHO: Bo}}\n- runFlow: parts/greet.yaml",
    );
    write("parts/greet.yaml", "appId: app\nenv: {WHO: nobody}\n---\n- runFlow: type.yaml");
    write("parts/type.yaml", "- inputText: Hello ${WHO}");
    assert_eq!(words(&load().unwrap().into()), ["Type \"Hello Bo\"", "Type \"Hello nobody\""]);
    assert_eq!(
        retake_script::load_upload(&folder.path().join("main.yaml"), &Limits::default()).unwrap_err().code(),
        "unsupported_script"
    );

    write("parts/type.yaml", "- back\n- wink");
    assert_eq!(load().unwrap_err().to_string(), "line 2 of \"type.yaml\": unknown command \"wink\"");
    write("parts/type.yaml", "- runFlow: ../main.yaml");
    assert!(load().unwrap_err().to_string().contains("does one run itself?"));
}

#[test]
fn a_flow_of_repeats_is_refused_by_the_limit_that_it_passes() {
    let refusal = |times: u32, text: &str| {
        parse(&format!("- repeat: {{times: {times}, commands: [inputText: {text}]}}")).unwrap_err().message
    };
    assert!(refusal(21_000, "a").ends_with("20000 commands"));
    assert!(refusal(19_000, &"a".repeat(5000)).ends_with("16777216 bytes"));
}

#[test]
fn patterns_may_be_indented_with_tabs() {
    let read = |text: &str| retake_script::parse_patterns(text.as_bytes()).unwrap();
    let spaces = "- name: filters\n  toReach:\n    id: price\n  firstTap: Show\n";
    let tabs = spaces.replace("  ", "\t");
    for text in [&tabs, &tabs.replace("- ", "-\t"), &spaces.replace("    ", "\t")] {
        assert_eq!(read(text), read(spaces), "{text}");
    }
}

#[test]
fn a_password_that_a_flow_spells_out_is_known_by_its_field_its_variable_or_its_look() {
    let flow = "appId: a\nenv: {USER_PASSWORD: by variable}\n---\n- tapOn: Password\n- inputText: Password\n\
        - tapOn: {id: 'a:id/pin'}\n- inputText: '12'\n- tapOn: Name\n- inputText: TestUser1\n- inputText: ${USER_PASSWORD}\n\
        - pressKey: Enter\n- inputText: Sesame123\n- tapOn: Forgot your password?\n- inputText: ada@a.test\n\
        - assertVisible: Hello Sesame123\n";
    let script = Recording::from(retake_script::parse_flow(flow.as_bytes(), &Default::default()).unwrap());
    let mut names = retake_recording::Secrets::default();
    let (stored, secrets) = script.without_passwords(|id, value| names.adopt(id, value, &[])).unwrap();
    let found =
        [("USER_PASSWORD", "by variable"), ("password", "Password"), ("password_2", "Sesame123"), ("pin", "12")];
    assert_eq!(secrets.iter().collect::<Vec<_>>(), found);
    assert_eq!(words(&stored)[..2], ["Tap \"Password\"", "Type \"${password}\""]);
    assert_eq!(words(&stored)[11], "Check that \"Hello ${password_2}\" is visible");
    assert!(stored.without_passwords(|_, _| unreachable!()).is_none());
}

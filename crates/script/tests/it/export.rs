use retake_recording::flow::{Command, Op, SourceLocation};
use retake_recording::{Flow, NodeRef};
use retake_script::{Env, ExportFormat};

use crate::*;

pub fn exported(recording: &Recording, format: ExportFormat) -> (Flow, Vec<String>) {
    let exported = retake_script::export(recording, format).unwrap();
    let flow = retake_script::parse_flow(exported.text.as_bytes(), &Env::new());
    (flow.unwrap_or_else(|error| panic!("{error}\n{}", exported.text)), exported.losses)
}

/// Without the lines that they came from.
pub fn plain(commands: &[Command]) -> Vec<Command> {
    let mut commands = commands.to_vec();
    for command in &mut commands {
        command.source = SourceLocation::default();
        if let Op::Group { commands, .. } | Op::Retry { commands, .. } = &mut command.op {
            *commands = plain(commands);
        }
    }
    commands
}

#[test]
fn a_script_exported_in_its_own_format_imports_to_the_same_commands() {
    for (text, format) in [(flows::FLOW, ExportFormat::Maestro), (import::ROBO, ExportFormat::Robo)] {
        let flow = retake_script::parse_flow(text.as_bytes(), &Env::new()).unwrap();
        let (again, losses) = exported(&flow.clone().into(), format);
        assert_eq!((plain(&again.commands), losses), (plain(&flow.commands), Vec::new()));
    }
}

#[test]
fn recorded_steps_are_named_by_selectors_and_what_is_lost_is_listed() {
    let (pear, apple) = ((200.0, 550.0), (200.0, 450.0));
    let mut builder = DraftBuilder::new();
    builder
        .tap(1000, (130.0, 250.0))
        .look(2000)
        .see(2000, Observation::Text { field: NodeRef { window: 0, node: 2 }, text: None });
    builder.stroke(3000, 200, pear, apple).tap(4000, pear).look(5000).touch(5000, Phase::Down, &[apple]).touch(
        5000,
        Phase::Down,
        &[apple, pear],
    );
    let recording = builder.look(6000).see(6000, Observation::Back).seal();

    let (flow, losses) = exported(&recording, ExportFormat::Maestro);
    let (ok, swipe) = (r#"Tap "OK \(1\+1\)""#, "Swipe from the point 33%,55% to 33%,45%");
    let typing = [r#"Tap id "app:id/pin""#, "Erase up to 50 characters", r#"Type "${pin}""#];
    assert_eq!(import::timeline(&flow), [&[ok][..], &typing, &[swipe, "Tap \"Pear\"", "Press Back"]].concat());
    assert!(flow.secrets.contains_key("pin"));
    assert_eq!(losses[..2], ["the time between steps", "a gesture with several fingers, which is left out (step 6)"]);

    let (flow, _) = exported(&recording, ExportFormat::Robo);
    let typing = r#"2000: Type "${pin}" in id "app:id/pin""#;
    assert_eq!(
        import::timeline(&flow),
        [&format!("1000: {ok}"), typing, &format!("3000: {swipe}"), "4000: Tap \"Pear\"", "6000: Press Back"]
    );
}

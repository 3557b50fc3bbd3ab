//! Mutations of the toasts, requests, intents and stored data of a trace.

use retake_align::wording::Wording;
use retake_recording::ExpectationKind as Kind;
use retake_verdict::Output;

use crate::*;

const READ: &str = "read";

/// One mutant for each output that lasts. Reads are left out, since a cache and the screen's size decide how many there are.
fn of_each_output(fixture: &Fixture, change: impl Fn(&mut Vec<Output>, usize)) -> Vec<Mutant> {
    let outputs = fixture.trace.outputs.all.iter().enumerate().filter(|(_, it)| it.until.is_none() && is_own(it));
    let mutant = |(index, output)| (describe(output), fixture.mutated(|trace| change(&mut trace.outputs.all, index)));
    outputs.filter(|(_, output)| output.of != READ).map(mutant).collect()
}

/// Whether it is more than a library's bookkeeping.
fn is_own(output: &Output) -> bool {
    !["room_master_table", "androidx."].iter().any(|name| describe(output).contains(name))
}

fn describe(output: &Output) -> String {
    format!("{:?} {} {:.100}", output.kind, output.of, output.wording.text)
}

#[test]
fn an_output_that_is_dropped_is_never_green() {
    none_is_green(14, |fixture| of_each_output(fixture, |all, index| drop(all.remove(index))));
}

#[test]
fn an_output_that_comes_twice_is_never_green() {
    none_is_green(14, |fixture| of_each_output(fixture, |all, index| all.push(all[index].clone())));
}

#[test]
fn an_output_that_is_altered_is_never_green() {
    let alter = |all: &mut Vec<Output>, index: usize| {
        all[index].wording = Wording::new(format!("Not {}", all[index].wording.text))
    };
    none_is_green(14, |fixture| of_each_output(fixture, alter));
}

#[test]
fn a_read_that_is_never_made_diverges_on_the_recordings_own_device() {
    let fixture = Fixture::open("sunflower", DEVICES[0]);
    let read = &fixture.trace.outputs.all.iter().find(|output| output.of == READ).unwrap().wording;
    let conclusion = fixture.conclusion(&fixture.mutated(|trace| trace.outputs.all.retain(|it| it.wording != *read)));
    assert!(matches!(&conclusion, Conclusion::Diverged { why, .. } if why.contains("did not send")), "{conclusion:?}");
}

#[test]
fn a_value_beside_one_that_changes_by_itself_is_still_exact() {
    for device in DEVICES {
        let fixture = Fixture::open("checkout", device);
        for (right, wrong) in [("1800", "1801"), ("state=paid", "state=void"), ("USD", "EUR")] {
            let trace = fixture.mutated(|trace| {
                trace.outputs.all.iter_mut().for_each(|it| it.wording.text = it.wording.text.replace(right, wrong));
            });
            let conclusion = fixture.conclusion(&trace);
            assert!(matches!(conclusion, Conclusion::Diverged { .. }), "{wrong} on {device}: {conclusion:?}");
        }
    }
}

#[test]
fn an_output_that_the_recording_lacks_is_never_green_even_if_a_speculative_move_caused_it() {
    let added = [
        (Kind::Toast, "", "Something went wrong"),
        (Kind::Request, "", "POST https://shop.test/pay amount=10"),
        (Kind::Intent, "", "android.intent.action.VIEW https://shop.test"),
        (Kind::Stored, "databases/app.db/orders", r#"{"cents":"10"}"#),
    ];
    none_is_green(80, |fixture| {
        let mut mutants = Vec::new();
        for (step, is_speculative) in [(0, false), (fixture.trace.steps.len() - 1, true)] {
            for (kind, of, text) in added {
                let output =
                    Output { step, kind, of: of.to_owned(), wording: Wording::new(text), until: None, is_speculative };
                mutants.push((format!("{output:?}"), fixture.mutated(|trace| trace.outputs.all.push(output))));
            }
        }
        mutants
    });
}

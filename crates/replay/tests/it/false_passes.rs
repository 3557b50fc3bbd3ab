//! Builds in which the recorded step no longer works. No check is recorded: the engine alone must notice.

use retake_recording::Role;
use retake_recording::streams::{Flip, Hold, SchedulePoint};

use crate::*;

const DEVICES: [&str; 5] = [PHONE, SMALL, TABLET, "pixel-fold", FRENCH];

fn on_every_device(take: &Take, broken: &App, step: usize, why: &str) {
    for profile in DEVICES {
        println!("on {profile}");
        take.replay(broken, profile).diverged(step, why);
    }
}

/// The replay may fail as soon as a screen shows the fault. One that goes on must not get past the step either.
fn no_later_than_the_first_step(take: &Take, broken: &App, why: &str) {
    for profile in DEVICES {
        let report = take.replay(broken, profile).report;
        assert_eq!(report.outcome, Outcome::Diverged, "on {profile}: {report:#?}");
        take.follow(broken, profile).diverged(1, why);
    }
}

/// The working build passes on every device, and the broken one diverges there at the first step after the launch.
fn told_apart(commands: &str, working: &App, broken: &App, why: &str) {
    let take = record_with_outputs(working, commands);
    for profile in DEVICES {
        println!("on {profile}");
        take.replay(working, profile).passed("done done");
        take.replay(broken, profile).diverged(1, why);
    }
}

/// Its button says "Save", and does this besides.
fn saving(besides: impl Fn(&mut State) + Copy + 'static) -> App {
    one_button(move |_| {
        vec![save().on_tap(move |state| {
            state.set("status", "saved");
            besides(state);
        })]
    })
}

#[test]
fn a_broken_button_never_passes() {
    let take = record(&one_button(|_| vec![save()]), PHONE, "tapOn: Save");
    type Views = fn() -> Vec<View>;
    let cases: [(Views, &str); 7] = [
        (Vec::new, "\"Save\" was not found"),
        (|| vec![save().with(|node| node.disabled = true)], "is disabled"),
        (|| vec![stack([save(), button("", |_| {})])], "is covered"),
        (|| vec![stack([save(), column([]).with(|node| node.opaque = true)])], "is covered"),
        (|| vec![save().on_tap(|_| {})], "where the recording has \"Status: saved\""),
        (|| vec![button("Erase", |state| state.set("status", "saved")).id("save").string("erase")], "was not found"),
        (|| vec![save(), save()], "cannot be told from the others"),
    ];
    for (views, why) in cases {
        no_later_than_the_first_step(&take, &one_button(move |_| views()), why);
    }
}

#[test]
fn another_result_in_the_same_view_is_not_the_effect() {
    let take = record(&one_button(|_| vec![save()]), PHONE, "tapOn: Save");
    let failing = one_button(|_| vec![save().on_tap(|state| state.set("status", "failed"))]);
    let why = "the screen shows \"Status: failed\", where the recording has \"Status: saved\"";
    on_every_device(&take, &failing, 1, why);
    take.replay(&failing, "pixel-8,locale=en-GB").diverged(1, why);
}

#[test]
fn a_sibling_that_was_always_there_does_not_stand_in_for_a_removed_target() {
    let other = || save().id("save_copy");
    let take = record(&one_button(move |_| vec![save(), other()]), PHONE, "tapOn: {id: save}");
    no_later_than_the_first_step(&take, &one_button(move |_| vec![other()]), "was not found");
}

#[test]
fn a_switch_that_stays_off_is_noticed() {
    let switch = |works: bool| {
        app(move |state| {
            column([button("Wi-Fi", move |state| state.set("on", works))
                .with(|node| node.checked = Some(state.get("on") == "true"))])
        })
    };
    on_every_device(&record(&switch(true), PHONE, "tapOn: Wi-Fi"), &switch(false), 1, "is not checked");
}

#[test]
fn the_wrong_details_are_noticed_in_one_pane_or_two() {
    let take = record(&plays(), PHONE, "tapOn: Play 3");
    let off_by_one = app(|state| {
        let mut shifted = state.clone();
        shifted.set("play", state.number("play") * 2);
        plays()(&shifted, false)
    });
    on_every_device(&take, &off_by_one, 1, "\"The text of play 3\"");
}

fn notes(deletes: bool, in_dialog: bool) -> App {
    let delete = move |_: &State| {
        column([
            text("Delete this note?"),
            button("Yes", move |state| {
                state.set("deleted", deletes);
                state.overlay = None;
                state.stack.truncate(1);
            }),
        ])
    };
    let ask = move |state: &mut State| {
        if in_dialog { state.overlay = Some("ask".to_owned()) } else { state.stack.push("Ask".to_owned()) }
    };
    let main = move |state: &State| {
        let kept = (0..30).filter(|&index| index != 2 || state.get("deleted") != "true");
        let notes = list("notes", kept.map(|index| text(&format!("Note {index}")).on_tap(ask)));
        if state.activity() == "Ask" { delete(state) } else { notes }
    };
    app_with_dialog(main, delete)
}

#[test]
fn a_row_that_is_not_deleted_is_noticed_behind_a_dialog_or_another_activity() {
    for in_dialog in [true, false] {
        let take = record(&notes(true, in_dialog), PHONE, "tapOn: Note 2; tapOn: 'Yes'");
        for profile in [PHONE, SMALL, TABLET] {
            take.replay(&notes(true, in_dialog), profile).passed("done done done");
        }
        for profile in DEVICES {
            let played = take.replay(&notes(false, in_dialog), profile);
            let differences = played.report.steps.last().unwrap().differences.join("; ");
            assert!(
                differences.contains("has 30 rows, but in the recording it has 29 rows"),
                "{profile}: {differences}"
            );
            played.diverged(2, "");
        }
    }
}

#[test]
fn a_row_that_leads_nowhere_is_noticed_though_the_list_could_scroll() {
    let menu = |works: bool| {
        app(move |state| {
            let entry = |index| {
                text(&format!("{}Entry {index}", state.get("path")))
                    .on_tap(move |state| state.set("path", if works { "Sub " } else { "" }))
            };
            list("menu", (0..30).map(entry))
        })
    };
    let take = record(&menu(true), PHONE, "tapOn: Entry 1");
    on_every_device(&take, &menu(false), 1, "where the recording has \"Sub Entry 0\"");
}

#[test]
fn a_canvas_that_draws_nothing_is_noticed() {
    let board = |ink: i32| app(move |_| column([canvas("board").on_tap(move |state| state.set("ink", ink))]));
    let take = record(&board(200), PHONE, "tapOn: {id: board}");
    take.replay(&board(200), TABLET).passed("done done");
    on_every_device(&take, &board(0), 1, "nothing was drawn");
}

#[test]
fn another_last_screen_is_noticed() {
    let home = |words: [&'static str; 2]| app(move |_| column(words.map(text)));
    let take = record(&home(["Inbox", "No mail"]), PHONE, "launchApp");
    for profile in [PHONE, TABLET] {
        take.replay(&home(["Error", "Try again"]), profile)
            .diverged(0, "shows \"Error\", where the recording has \"Inbox\"");
    }
    take.replay(&home(["Error", "Try again"]), FRENCH).inconclusive("it comes from no string resource");
    let home = |names: [&'static str; 2]| app(move |_| column(names.map(|name| text(name).string(name))));
    let take = record(&home(["Inbox", "No mail"]), PHONE, "launchApp");
    on_every_device(&take, &home(["Error", "Try again"]), 0, "shows \"Error\", where the recording has \"Inbox\"");
}

#[test]
fn what_must_be_gone_may_not_hide_below_the_fold() {
    let page = |warns: bool| {
        app(move |_| {
            scroller("page", (0..13).map(|line| text(&format!("Line {line}"))).chain(warns.then(|| text("Warning"))))
        })
    };
    let take = record(&page(false), PHONE, "assertNotVisible: Warning");
    take.replay(&page(false), SMALL).passed("done done");
    take.replay(&page(true), SMALL).diverged(0, "shows \"Warning\", which is not in the recording");
    take.follow(&page(true), SMALL).diverged(1, "\"Warning\" is visible");
}

#[test]
fn a_request_that_is_wrong_or_never_sent_is_noticed_behind_a_hopeful_screen() {
    let paying = |body: &'static str| saving(move |state| state.post("https://shop.test/pay", body));
    told_apart("tapOn: Save", &paying(r#"{"amount":10}"#), &paying(r#"{"amount":9999}"#), "9999");
    told_apart("tapOn: Save", &paying(r#"{"amount":10}"#), &saving(|_| {}), "the app did not send");
    told_apart("tapOn: Save", &saving(|_| {}), &paying(r#"{"amount":10}"#), "which is not in the recording");
}

#[test]
fn a_request_with_another_state_or_id_is_never_green() {
    let sending = |body: &'static str| saving(move |state| state.post("https://shop.test/orders", body));
    for (right, wrong) in [
        (r#"{"state":"paid"}"#, r#"{"state":"cancelled"}"#),
        (r#"{"to":"0b0e7c1a-52f4-4c1e-9a55-3d6f0e2b7a11"}"#, r#"{"to":"9f3d2c48-7be1-40aa-8c02-e5a1b6d94c70"}"#),
    ] {
        let take = record_with_outputs(&sending(right), "tapOn: Save");
        for profile in [PHONE, SMALL, TABLET] {
            take.replay(&sending(right), profile).passed("done done");
            take.replay(&sending(wrong), profile).diverged(1, "the app sent");
        }
        // Other words may be a translation, so there it takes the control to tell.
        let in_french = |app: &App| take.settle(app, Fake::new(FRENCH, app).with_streams(true));
        in_french(&sending(right)).passed("done done");
        in_french(&sending(wrong)).diverged(1, "the app sent");
    }
}

#[test]
fn a_request_with_another_password_than_was_typed_is_noticed() {
    let login = |mangle: fn(&str) -> String| {
        one_button(move |state| {
            let sign_in = move |state: &mut State| {
                state.post("https://shop.test/login", &format!(r#"{{"password":"{}"}}"#, mangle(state.get("pass"))));
                state.set("status", "sent");
            };
            vec![field("pass", state, true), button("Sign in", sign_in)]
        })
    };
    let take = record_with_outputs(&login(str::to_owned), "tapOn: PASS; inputText: correct horse; tapOn: Sign in");
    let secrets = [("pass".to_owned(), "correct horse".to_owned())].into_iter().collect();
    let options = ReplayOptions { secrets, ..ReplayOptions::default() };
    let replay = |app: App| take.replay_with(Fake::new(PHONE, &app).with_streams(true), &options);
    replay(login(str::to_owned)).passed("done done done done");
    replay(login(|typed| typed.chars().rev().collect())).diverged(3, "the app sent");
}

#[test]
fn what_looks_like_a_time_a_date_or_an_id_is_exact() {
    let showing = |words: &'static str| saving(move |state| state.set("status", words));
    for (right, wrong) in [
        ("Alarm set for 7:00 AM", "Alarm set for 7:00 PM"),
        ("Departs Mar 3, 1997", "Departs Dec 24, 1991"),
        ("Account 1234567890", "Account 1999999999"),
        ("3 decks", "12 decks"),
        ("1 marker", "7 markers"),
    ] {
        told_apart("tapOn: Save", &showing(right), &showing(wrong), wrong);
    }
}

/// Its button opens a screen with these labels.
fn leading_to(labels: impl Fn(&State) -> Vec<String> + 'static) -> App {
    app(move |state| match state.activity() {
        "Main" => column([text("Basket"), button("Open", |state| state.stack.push("Order".to_owned()))]),
        _ => column(labels(state).iter().map(|label| text(label).height(24))),
    })
}

#[test]
fn one_wrong_label_among_many_right_ones_is_noticed() {
    let order =
        |total| leading_to(move |_| ["Order", "Teapot", "Cup", "Saucer", "Spoon", total].map(str::to_owned).into());
    told_apart("tapOn: Open", &order("Total $42"), &order("Total $4200"), "shows \"Total $4200\"");
}

#[test]
fn a_tablet_that_shows_only_the_title_of_the_details_is_noticed() {
    let details = |on_a_tablet: usize| {
        leading_to(move |state| {
            let facts = (0..if state.is_wide() { on_a_tablet } else { 19 }).map(|index| format!("Fact {index}"));
            std::iter::once("Order".to_owned()).chain(facts).collect()
        })
    };
    let take = record(&details(19), PHONE, "tapOn: Open");
    take.replay(&details(19), TABLET).passed("done done");
    take.replay(&details(0), TABLET).diverged(1, "lacks \"Fact 0\"");
}

#[test]
fn an_error_that_comes_with_the_right_result_is_noticed() {
    let toasting = saving(|state| state.toasts.push("Could not save".to_owned()));
    told_apart("tapOn: Save", &saving(|_| {}), &toasting, "the app showed the toast \"Could not save\"");
    let with_snackbar = one_button(|state| {
        [save()].into_iter().chain((state.get("status") == "saved").then(|| text("Could not save"))).collect()
    });
    told_apart("tapOn: Save", &saving(|_| {}), &with_snackbar, "\"Could not save\", which is not in the recording");
}

#[test]
fn a_preference_or_a_row_that_is_never_stored_is_noticed() {
    let ticking = saving(|state| drop(state.preferences.insert("settings/alerts".to_owned(), "true".to_owned())));
    told_apart("tapOn: Save", &ticking, &saving(|_| {}), "the preference \"settings/alerts\"");
    let inserting = saving(|state| state.rows.push("name = Teapot".to_owned()));
    told_apart("tapOn: Save", &inserting, &saving(|_| {}), "\"app.db/rows\" lacks");
}

#[test]
fn a_number_that_follows_a_drag_may_be_a_little_off_on_another_size_but_no_more() {
    let tipping = |tip: &'static str| {
        app(move |state| {
            let tip = if state.get("stroke").is_empty() { "0.00" } else { tip };
            column([text(&format!("Tip ${tip}")).id("tip"), canvas("dial")])
        })
    };
    let take = record(&tipping("4.50"), PHONE, "swipe: {start: '20%,50%', end: '80%,50%'}");
    take.replay(&tipping("4.75"), TABLET).passed("done done");
    take.replay(&tipping("4.75"), PHONE).diverged(1, "Tip $4.75");
    on_every_device(&take, &tipping("-999"), 1, "Tip $-999");
}

#[test]
fn a_canvas_that_draws_something_else_is_noticed() {
    let board = |part: &'static str| {
        app(move |_| {
            column([canvas("board").on_tap(move |state| (_, _) = (state.set("ink", 200), state.set("part", part)))])
        })
    };
    let take = record(&board("top"), PHONE, "tapOn: {id: board}");
    for profile in [PHONE, SMALL] {
        let replay = |part| take.replay(&board(part), profile);
        replay("top").passed("done done");
        replay("bottom").diverged(1, "draws another picture");
        replay("dot").diverged(1, "draws another picture");
    }
}

#[test]
fn what_must_be_visible_is_not_looked_for_on_another_tab() {
    let tabbed = app(|state| {
        let tab = |(index, name): (i32, &str)| {
            button(name, move |state| state.set("tab", index)).with(|node| node.selected = state.number("tab") == index)
        };
        let tabs = row([(0, "Sound"), (1, "Display")].map(tab)).role(Role::Tabs).height(ROW);
        match state.is_wide() {
            true => row([column([text("Sound"), text("Muted")]), column([text("Display"), text("Dimmed")])]),
            false => column([tabs, text(["Muted", "Dimmed"][state.number("tab") as usize])]),
        }
    });
    let take = record(&tabbed, TABLET, "assertVisible: Dimmed");
    assert_eq!(take.replay(&tabbed, PHONE).diverged(1, "\"Dimmed\" is not visible").get("tab"), "");
}

#[test]
fn a_race_whose_events_are_not_flipped_is_inconclusive() {
    let mut take = record_with_outputs(&saving(|_| {}), "tapOn: Save");
    let point = |name: &str| SchedulePoint { name: name.to_owned(), nth: 1 };
    let hold = Hold { launch: 0, at: point("app.Renamed.run"), until: point("app.Main.onClick"), limit: 1000 };
    take.recording.header.flip = Some(Flip { hold: Some(hold), step: 1, ..Flip::default() });
    take.replay(&saving(|_| {}), PHONE).inconclusive("its events were not flipped");
}

#[test]
fn a_recording_that_was_cut_short_is_inconclusive_but_can_still_diverge() {
    let mut take = record_with_outputs(&saving(|_| {}), "tapOn: Save");
    take.recording.complete = false;
    for profile in DEVICES {
        take.replay(&saving(|_| {}), profile).inconclusive("record it again to its end");
    }
    on_every_device(&take, &saving(|state| state.set("status", "failed")), 1, "Status: failed");
}

use retake_recording::Role;

use crate::*;

#[test]
fn a_back_is_skipped_where_list_and_details_share_the_screen() {
    let take = record(
        &plays(),
        PHONE,
        "tapOn: Play 14; assertVisible: The text of play 14; back; tapOn: Play 2; assertVisible: .*play 2",
    );
    let steps = ["Launch the app", "Tap \"Play 14\"", "Check that \"The text of play 14\" is visible", "Press Back"];
    assert_eq!(take.steps()[..4], steps);
    let same = take.replay(&plays(), PHONE);
    assert_eq!((same.report.fidelity.checked, same.report.fidelity.matched), (6, 6));
    same.passed("done done done done done done");
    take.replay(&plays(), SMALL).passed("done scroll done done scroll done");
    assert_eq!(take.replay(&plays(), TABLET).passed("done scroll done skipped scroll done").get("play"), "2");
}

#[test]
fn tapping_the_row_whose_details_already_show_is_skipped() {
    record(&plays(), PHONE, "tapOn: Play 0").replay(&plays(), TABLET).passed("done skipped");
}

#[test]
fn a_back_that_left_two_panes_leaves_two_screens() {
    let take = record(&plays(), TABLET, "tapOn: Play 3; back");
    assert!(take.replay(&plays(), PHONE).passed("done done panes").stack.is_empty());
}

#[test]
fn each_layout_may_have_its_own_copy_of_an_unlabelled_button() {
    let with_ids = |narrow: &'static str| {
        app(move |state| {
            let add = button("", |state| state.set("added", 1)).id(if state.is_wide() { "add_wide" } else { narrow });
            column(
                [text(&format!("Added {}", state.number("added"))), row([add]).height(ROW)]
                    .into_iter()
                    .chain((!state.is_wide()).then(|| text("Narrow"))),
            )
        })
    };
    let take = record(&with_ids("add"), TABLET, "tapOn: {id: add_wide}");
    assert_eq!(take.replay(&with_ids("add"), PHONE).passed("done done").get("added"), "1");
}

#[test]
fn a_back_that_has_somewhere_to_go_is_not_skipped() {
    let nested = app(|state| match state.activity() {
        "Main" => column([text("Home"), button("Open", |state| state.stack.push("Inner".to_owned()))]),
        _ => column([text("Inside"), text("More inside")]),
    });
    let take = record(&nested, PHONE, "tapOn: Open; back; back");
    assert!(take.replay(&nested, TABLET).passed("done done done done").stack.is_empty());
}

#[test]
fn a_recorded_scroll_is_left_out_where_everything_fits() {
    let form =
        one_button(|_| vec![scroller("page", (0..10).map(|line| text(&format!("Line {line}"))).chain([save()]))]);
    let take = record(&form, SMALL, "scroll; tapOn: Save");
    assert_eq!(take.steps()[1], "Scroll down in the page \"page\"");
    take.replay(&form, SMALL).passed("done done done");
    take.replay(&form, PHONE).passed("done skipped done");
}

#[test]
fn the_keyboard_is_closed_when_it_covers_the_target() {
    let form = one_button(|state| vec![field("name", state, false), column([]).height(300), save()]);
    let take = record(&form, PHONE, "tapOn: NAME; inputText: Zoë 你好; eraseText: 3; tapOn: Save");
    let state = take.replay(&form, SMALL).passed("done done done done keyboard");
    assert_eq!((state.get("name"), state.get("status")), ("Zoë 你", "saved"));
}

#[test]
fn a_button_in_a_row_is_found_by_its_row() {
    let people = |names: &'static [&'static str]| {
        let person = |&name: &&'static str| {
            row([text(name).id("name"), button("Call", move |state| state.set("status", name)).id("call")])
        };
        one_button(move |_| vec![list("people", names.iter().map(person))])
    };
    let take = record(&people(&["Ada", "Bo", "Cy"]), PHONE, "tapOn: {text: Call, index: 1}");
    assert_eq!(take.steps()[1], "Tap \"Call\" in the row \"Bo\"");
    take.replay(&people(&["Bo", "Ada", "Cy"]), PHONE).diverged(0, "shows \"Bo\", where the recording has \"Ada\"");
    assert_eq!(take.follow(&people(&["Bo", "Ada", "Cy"]), PHONE).passed("done done").get("status"), "Bo");
    assert_eq!(take.follow(&people(&["Ada", "Di", "Cy"]), PHONE).diverged(1, "was not found").get("status"), "");
}

#[test]
fn rows_with_one_name_go_by_position() {
    let item =
        |index: i32| text(if index % 12 == 2 { "Milk" } else { "Other" }).on_tap(move |state| state.set("row", index));
    let items = app(move |_| list("items", (0..40).map(item)));
    let take = record(&items, PHONE, "tapOn: {text: Milk, index: 1}");
    assert_eq!(take.replay(&items, SMALL).passed("done scroll").get("row"), "14");
}

#[test]
fn labels_and_checks_follow_their_string_resources_into_another_language() {
    let greeter = app(|state| {
        let say =
            |english: &str, french: &str| text(if state.locale == "fr" { french } else { english }).string(english);
        let greeting = (state.get("greeted") == "true").then(|| say("Hello", "Bonjour"));
        let buttons = [("Greet", "Saluer", true), ("Hush", "Taire", false)];
        let buttons =
            buttons.map(|(english, french, to)| say(english, french).on_tap(move |state| state.set("greeted", to)));
        column(buttons.into_iter().chain(greeting))
    });
    let mut take = record(&greeter, PHONE, "tapOn: Greet; assertVisible: Hello; tapOn: Hush; assertNotVisible: Hello");
    take.replay(&greeter, "pixel-8,locale=fr").passed("done done done done done");
    take.recording.steps.remove(3);
    take.replay(&greeter, "pixel-8,locale=fr").diverged(3, "\"Hello\" is visible");
}

#[test]
fn a_later_build_may_move_reword_or_rename_the_target() {
    let take = record(&one_button(|_| vec![save(), text("Footer")]), PHONE, "tapOn: Save");
    let reworded = one_button(|_| vec![text("Footer"), save().with(|node| node.text = Some("Keep".to_owned()))]);
    let played = take.replay(&reworded, PHONE);
    assert_eq!(played.report.steps[1].differences, ["the screen shows \"Keep\", where the recording has \"Save\""]);
    assert_eq!(played.report.steps[1].matched.as_deref(), Some("\"Keep\", 100% alike by id, label"));
    played.passed("done done");
    take.replay(&one_button(|_| vec![column([save().id("a1").role(Role::Text)]), text("Footer")]), PHONE)
        .passed("done done");
}

#[test]
fn a_clock_on_the_screen_is_no_obstacle_once_controls_have_shown_that_it_moves() {
    let clock = |words: &'static str| {
        one_button(move |state| vec![text(&format!("{words} 10:{:02}", state.now / 60_000)).id("clock"), save()])
    };
    let take = record(&clock("It is"), PHONE, "tapOn: Save");
    let settled = |app: &App| take.settle(app, Fake::new(PHONE, app).later(17 * 60_000));
    settled(&clock("It is")).passed("done done");
    settled(&clock("It was")).diverged(0, "It was 10:17");
    take.replay_with(Fake::new(PHONE, &clock("It is")).later(17 * 60_000), &ReplayOptions::default())
        .diverged(0, "It is 10:17");
}

#[test]
fn a_tap_beside_a_dialog_dismisses_it_on_any_screen() {
    let asking = app_with_dialog(
        |_| column([button("Ask", |state| state.overlay = Some("ask".to_owned()))]),
        |_| column([text("Sure?")]),
    );
    let take = record(&asking, PHONE, "tapOn: Ask; tapOn: {point: '50%,10%'}");
    assert_eq!(take.steps()[2], "Tap outside the window");
    assert_eq!(take.replay(&asking, TABLET).passed("done done done").overlay, None);
}

#[test]
fn a_device_that_is_already_held_that_way_is_still_turned() {
    let form = one_button(|_| vec![save()]);
    let take = record(&form, PHONE, "setOrientation: LANDSCAPE_LEFT");
    assert_eq!(take.replay(&form, TABLET).passed("done rotate").get("turns"), "2");
}

#[test]
fn a_step_between_screens_that_differ_only_in_their_bars_is_not_skipped() {
    let notes = app(|state| {
        let bar = match state.number("closed") {
            0 => toolbar([text("Note"), button("Edit", |_| {})]),
            _ => toolbar([text("Notes"), button("Sort", |_| {})]),
        };
        column([bar, text("Milk"), button("Done", |state| state.set("closed", 1))])
    });
    let take = record(&notes, PHONE, "tapOn: Done");
    assert_eq!(take.replay(&notes, SMALL).passed("done done").get("closed"), "1");
}

//! What other tools have got wrong.

use retake_device::Input;
use retake_recording::Role;
use retake_recording::screen::Side;
use retake_replay::Pace;

use crate::*;

/// Each point that a finger was at, from the left.
fn path(device: &Fake) -> Vec<f32> {
    let x = |(_, input): &(u64, Input)| if let Input::Touch(touch) = input { Some(touch.pointers[0].x) } else { None };
    device.inputs.iter().filter_map(x).collect()
}

#[test]
fn text_in_any_script_is_entered_whole_and_a_hint_is_not_content() {
    let form = one_button(|state| vec![field("name", state, false)]);
    let played = record(&form, PHONE, "tapOn: NAME; inputText: Zoë 你好 مرحبا").replay(&form, TABLET);
    assert_eq!(played.device.inputs.last().unwrap().1, Input::SetText { text: "Zoë 你好 مرحبا".to_owned() });
    assert_eq!(played.passed("done done done").get("name"), "Zoë 你好 مرحبا");
}

#[test]
fn no_tap_lands_on_the_keyboard() {
    let form = one_button(|state| vec![field("name", state, false), column([]).height(300), save()]);
    let played = record(&form, PHONE, "tapOn: NAME; tapOn: Save").replay(&form, SMALL);
    assert_eq!(played.report.steps[2].adaptations[0].description, "Closed the keyboard to reach \"Save\"");
    assert_eq!(played.passed("done done keyboard").get("status"), "saved");
}

#[test]
fn a_view_that_only_peeks_out_from_behind_a_bar_is_scrolled_in() {
    let page = one_button(|_| {
        let content = [column([]).height(468), save(), column([]).height(200)];
        vec![scroller("page", content), button("Home", |state| state.set("status", "home"))]
    });
    assert_eq!(record(&page, PHONE, "tapOn: Save").replay(&page, SMALL).passed("done scroll").get("status"), "saved");
}

#[test]
fn inverted_bounds_are_off_the_screen() {
    let sunk = one_button(|_| vec![save().height(-40)]);
    let take = record(&one_button(|_| vec![save()]), PHONE, "tapOn: Save");
    take.replay(&sunk, PHONE).diverged(0, "lacks \"Save\"");
    take.follow(&sunk, PHONE).diverged(1, "is off the screen");
}

#[test]
fn rows_of_a_popup_that_share_an_id_go_by_their_menu_items() {
    let menu = |names: [(&'static str, &'static str); 2]| {
        let item = |(id, words): (&'static str, &str)| {
            let item = text(words).id("title").with(|node| node.menu_item = Some(id.to_owned()));
            item.on_tap(move |state| (_, state.overlay) = (state.set("status", id), None))
        };
        app_with_dialog(
            |state| column([text(state.get("status")), button("Menu", |it| it.overlay = Some("menu".to_owned()))]),
            move |_| list("menu", names.map(item)),
        )
    };
    let take = record(&menu([("print", "Print"), ("help", "Help")]), PHONE, "tapOn: Menu; tapOn: Help");
    let german = menu([("help", "Hilfe"), ("print", "Drucken")]);
    assert_eq!(take.replay(&german, "pixel-8,locale=de").passed("done done done").get("status"), "help");
}

fn pages(is_rtl: bool, inset: i32) -> App {
    app(move |state| {
        let page = column([text(&format!("Page {}", state.number("page").abs()))]).role(Role::Pager).id("pages");
        let page = page.with(|node| (node.rtl, node.scrolls) = (is_rtl, vec![Side::Left, Side::Right]));
        row([column([]).width(if state.is_wide() { inset } else { 0 }), page])
    })
}

#[test]
fn a_swipe_is_mirrored_by_its_view_and_not_by_the_locale() {
    let take = record(&pages(false, 0), PHONE, "swipe: {direction: LEFT}");
    assert_eq!(take.replay(&pages(true, 0), PHONE).passed("done done").get("page"), "-1");
    assert_eq!(take.replay(&pages(false, 0), "pixel-8,locale=ar").passed("done done").get("page"), "1");
}

#[test]
fn a_swipe_keeps_clear_of_the_edge_that_means_back() {
    let take = record(&pages(false, 0), TABLET, "swipe: {start: '96%,50%', end: '30%,50%'}");
    let played = take.replay(&pages(false, 0), SMALL);
    assert_eq!(path(&played.device)[0], 720.0 - 64.0);
    assert_eq!(played.passed("done done").get("page"), "1");
}

#[test]
fn compose_needs_no_test_tags() {
    let composed = one_button(|_| {
        let node = |label: &str| column([text(label)]).height(ROW).role(Role::View).with(|node| node.is_virtual = true);
        vec![node("Keep").on_tap(|it| it.set("status", "kept")), node("Drop").on_tap(|it| it.set("status", "dropped"))]
    });
    assert_eq!(
        record(&composed, PHONE, "tapOn: Drop").replay(&composed, TABLET).passed("done done").get("status"),
        "dropped"
    );
}

#[test]
fn a_screen_that_never_rests_holds_up_no_fast_replay() {
    let form = one_button(|_| vec![save(), button("Undo", |state| state.set("status", ""))]);
    let take = record(&form, PHONE, "tapOn: Save; tapOn: Undo; tapOn: Save");
    let fast = ReplayOptions { pace: Pace::Fast, ..ReplayOptions::default() };
    let played = take.replay_with(Fake::new(TABLET, &form).restless(), &fast);
    assert_eq!(played.report.device_ms, 500 + 3 * (48 + 500));
    played.passed("done done done done");
}

#[test]
fn a_quick_sequence_says_how_late_it_was() {
    let form = one_button(|_| vec![save(), column([]).height(600), button("Undo", |it| it.set("status", "undone"))]);
    let form = app(move |state| scroller("page", [form(state, false).height(900)]));
    let mut take = record(&form, PHONE, "tapOn: Save; tapOn: Undo");
    take.recording.steps[2].at = take.recording.steps[1].end() + 20;
    let lateness = |device| take.replay(&form, device).report.steps.iter().map(|step| step.late_ms).collect::<Vec<_>>();
    assert_eq!(lateness(PHONE), [None, None, Some(0)]);
    assert!(lateness(SMALL)[2] > Some(400), "it had to scroll in between");
}

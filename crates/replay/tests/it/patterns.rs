//! Each pattern in both directions: a step is inserted on the narrow screen, and skipped on the wide one.

use retake_recording::Role;
use retake_recording::screen::Side;

use crate::*;

fn status(state: &State) -> View {
    text(&format!("Status: {}", state.get("status"))).id("status")
}

fn action(name: &'static str) -> View {
    button(name, move |state| {
        state.set("status", name);
        state.set("drawer", "");
        state.overlay = None;
    })
}

#[track_caller]
fn both_ways(app: &App, wide: (&str, &str), narrow: (&str, &str), ends_with: &str) {
    assert_eq!(record(app, TABLET, wide.0).replay(app, PHONE).passed(wide.1).get("status"), ends_with);
    assert_eq!(record(app, PHONE, narrow.0).replay(app, TABLET).passed(narrow.1).get("status"), ends_with);
}

fn with_overflow() -> App {
    let item = |name: &'static str| action(name).id("title").with(|node| node.menu_item = Some(name.to_lowercase()));
    let more = || {
        button("", |state| state.overlay = Some("menu".to_owned()))
            .with(|node| node.description = Some("More options".to_owned()))
    };
    app_with_dialog(
        move |state| {
            column([
                toolbar(
                    [text("Title")]
                        .into_iter()
                        .chain(state.is_wide().then(|| item("Share").id("share")))
                        .chain([more()]),
                ),
                status(state),
            ])
        },
        move |state| {
            list("menu", (!state.is_wide()).then(|| item("Share")).into_iter().chain([item("Print"), item("Help")]))
        },
    )
}

#[test]
fn a_toolbar_action_and_an_overflow_item_stand_in_for_each_other() {
    both_ways(
        &with_overflow(),
        ("tapOn: Share", "done overflow"),
        ("tapOn: More options; tapOn: Share", "done skipped done"),
        "Share",
    );
    record(&with_overflow(), PHONE, "tapOn: More options; tapOn: Help")
        .replay(&with_overflow(), TABLET)
        .passed("done done done");
    script("tapOn: Share").replay(&with_overflow(), PHONE).passed("done overflow");
}

#[test]
fn a_move_that_leads_nowhere_is_taken_back() {
    let state = script("tapOn: Missing").replay(&with_overflow(), PHONE).diverged(1, "\"Missing\" was not found");
    assert_eq!((state.overlay.as_deref(), state.get("status")), (None, ""));
}

#[test]
fn a_rail_and_a_drawer_stand_in_for_each_other() {
    let mail = app(|state| {
        let places = || ["Inbox", "Sent"].map(action);
        if state.is_wide() {
            return row([column(places()).width(100), column([status(state)])]);
        }
        let open = button("", |state| state.set("drawer", "open"))
            .with(|node| node.description = Some("Open navigation drawer".to_owned()));
        let panel =
            (state.get("drawer") == "open").then(|| column([text("My account"), list("places", places())]).width(280));
        stack([column([toolbar([open.width(56), text("Mail")]), status(state)])].into_iter().chain(panel))
            .role(Role::Drawer)
    });
    both_ways(
        &mail,
        ("tapOn: Sent", "done drawer"),
        ("tapOn: Open navigation drawer; tapOn: Sent", "done skipped done"),
        "Sent",
    );
}

#[test]
fn a_drawer_that_leaves_no_scrim_to_tap_is_swiped_shut() {
    let mail = app(|state| {
        let of_compose = |view: View| view.with(|node| node.is_virtual = true);
        if state.get("drawer") != "open" || !state.get("stroke").is_empty() {
            let open = of_compose(button("Menu", |state| state.set("drawer", "open")));
            return column([status(state), open, action("Send")]);
        }
        let panel = of_compose(column([text("My account"), text("Inbox")]).role(Role::Drawer));
        let scrim = of_compose(button("", |state| state.set("drawer", "")))
            .with(|node| (node.text, node.description) = (None, Some("Close navigation menu".to_owned())));
        if state.is_wide() { row([panel.width(360), scrim]) } else { row([panel]) }
    });
    let take = record(&mail, TABLET, "tapOn: Menu; tapOn: Close navigation menu; tapOn: Send");
    assert_eq!(take.replay(&mail, PHONE).passed("done done drawer done").get("status"), "Send");
}

#[test]
fn a_sheet_that_leaves_no_scrim_to_tap_is_closed_with_back() {
    let sorter = app(|state| {
        if state.activity() != "Sheet" {
            return column([status(state), button("Sort", |it| it.stack.push("Sheet".to_owned())), action("Send")]);
        }
        let of_compose = |view: View| view.with(|node| node.is_virtual = true);
        let scrim = of_compose(button("", |state| state.stack.truncate(1)))
            .with(|node| (node.text, node.description) = (None, Some("Close sheet".to_owned())));
        let sheet = of_compose(column([text("By date"), text("By title")]).role(Role::Sheet));
        column(state.is_wide().then_some(scrim).into_iter().chain([sheet]))
    });
    let take = record(&sorter, TABLET, "tapOn: Sort; tapOn: Close sheet; tapOn: Send");
    assert_eq!(take.replay(&sorter, PHONE).passed("done done sheet done").get("status"), "Send");
}

const SECTIONS: [(&str, &str); 3] = [("Sound", "Mute"), ("Display", "Dim"), ("Network", "Connect")];

fn sections(narrow: impl Fn(&State) -> View + 'static) -> App {
    app(move |state| {
        let wide = row(SECTIONS.map(|(heading, name)| column([text(heading), action(name)])));
        column([status(state), if state.is_wide() { wide } else { narrow(state) }])
    })
}

#[test]
fn columns_and_tabs_stand_in_for_each_other() {
    let tabbed = sections(|state| {
        let tab = |index: i32| {
            button(SECTIONS[index as usize].0, move |state| state.set("tab", index))
                .with(|node| node.selected = state.number("tab") == index)
        };
        column([row([0, 1, 2].map(tab)).role(Role::Tabs).height(ROW), action(SECTIONS[state.number("tab") as usize].1)])
    });
    both_ways(
        &tabbed,
        ("tapOn: Connect", "done tabs"),
        ("tapOn: Network; tapOn: Connect", "done skipped done"),
        "Connect",
    );
}

#[test]
fn columns_and_pages_stand_in_for_each_other() {
    let paged = sections(|state| {
        let page = state.number("page").clamp(0, 2);
        let (heading, name) = SECTIONS[page as usize];
        let sides =
            [(Side::Left, page > 0), (Side::Right, page < 2)].into_iter().filter(|side| side.1).map(|side| side.0);
        column([text(heading), action(name)]).role(Role::Pager).with(|node| node.scrolls = sides.collect())
    });
    both_ways(
        &paged,
        ("tapOn: Connect", "done pager+pager+pager+pager"),
        (
            "swipe: {direction: LEFT}; tapOn: Dim; swipe: {direction: LEFT}; tapOn: Connect",
            "done skipped done skipped done",
        ),
        "Connect",
    );
}

#[test]
fn open_and_folded_sections_stand_in_for_each_other() {
    let folded = sections(|state| {
        let section = |(heading, name): (&'static str, &'static str)| {
            let toggle = button(heading, move |state| state.set(heading, 1 - state.number(heading)));
            [toggle].into_iter().chain((state.number(heading) == 1).then(|| action(name)))
        };
        column(SECTIONS.into_iter().flat_map(section))
    });
    both_ways(&folded, ("tapOn: Dim", "done expand"), ("tapOn: Display; tapOn: Dim", "done skipped done"), "Dim");
}

#[test]
fn two_panes_and_two_screens_stand_in_for_each_other() {
    let take = record(
        &plays(),
        TABLET,
        "tapOn: Like; tapOn: Play 4; assertVisible: .*of play 4; tapOn: Play 7; tapOn: Like; assertVisible: Liked",
    );
    assert_eq!(take.replay(&plays(), PHONE).passed("done panes panes done panes done done").get("liked"), "8");
    let take = record(&plays(), PHONE, "tapOn: Play 4; back; tapOn: Play 7; tapOn: Like");
    assert_eq!(take.replay(&plays(), TABLET).passed("done done skipped done done").get("liked"), "8");
}

#[test]
fn a_whole_text_and_its_stub_stand_in_for_each_other() {
    let order = app(|state| {
        let stub = button("Deliver to the…", |state| state.set("open", 1));
        let is_whole = state.is_wide() || state.number("open") == 1;
        column([status(state), action("Deliver…"), if is_whole { action("Deliver to the office") } else { stub }])
    });
    both_ways(
        &order,
        ("tapOn: Deliver to the office", "done expand"),
        ("tapOn: Deliver to the…; tapOn: Deliver to the office", "done skipped done"),
        "Deliver to the office",
    );
}

#[test]
fn a_field_and_its_icon_stand_in_for_each_other() {
    let finder = app(|state| {
        let icon = button("", |state| state.set("open", 1)).with(|node| node.description = Some("Status".to_owned()));
        let is_open = state.is_wide() || state.number("open") == 1;
        column([text("Finder"), if is_open { field("status", state, false) } else { icon }])
    });
    both_ways(
        &finder,
        ("tapOn: {id: status}; inputText: owl", "done expand done"),
        ("tapOn: Status; tapOn: {id: status}; inputText: owl", "done skipped done done"),
        "owl",
    );
}

#[test]
fn a_row_of_tabs_and_a_dropdown_of_them_stand_in_for_each_other() {
    let tabs =
        |state: &State| ["Day", "Week"].map(|name| action(name).with(|it| it.selected = state.get("status") == name));
    let calendar = app_with_dialog(
        move |state| {
            let folded = button("Day", |state| state.overlay = Some("tabs".to_owned())).role(Role::Dropdown);
            column([
                if state.is_wide() { row(tabs(state)).role(Role::Tabs).height(ROW) } else { folded },
                status(state),
            ])
        },
        move |state| list("choices", tabs(state)),
    );
    both_ways(&calendar, ("tapOn: Week", "done tabs"), ("tapOn: Day; tapOn: Week", "done skipped done"), "Week");
}

#[test]
fn a_pager_of_several_pages_and_one_of_single_pages_stand_in_for_each_other() {
    let book = app(|state| {
        let page = |(heading, name)| column([text(heading), action(name)]);
        let at = state.number("page").clamp(0, 1) as usize;
        let (shown, sides) = match state.is_wide() {
            true => (&SECTIONS[..2], Vec::new()),
            false => (&SECTIONS[at..=at], vec![[Side::Right, Side::Left][at]]),
        };
        column([status(state), row(shown.iter().copied().map(page)).role(Role::Pager).with(|it| it.scrolls = sides)])
    });
    both_ways(
        &book,
        ("tapOn: Dim", "done pager"),
        ("swipe: {direction: LEFT}; tapOn: Dim", "done skipped done"),
        "Dim",
    );
}

fn up() -> View {
    let up = button("", |state| drop(state.stack.pop())).width(ROW);
    up.with(|node| node.description = Some("Navigate up".to_owned()))
}

/// B12 of the peers' reports.
#[test]
fn up_is_inserted_where_a_pane_has_become_a_screen_and_skipped_where_it_has_not() {
    let settings = app(|state| {
        let open = button("Account", |state| state.stack.push("Account".to_owned()));
        let open = if state.is_wide() { open.on_tap(|state| state.set("open", 1)) } else { open };
        let (menu, pane) =
            (column([status(state), open, action("Sign out")]), column([text("Ada"), text("Since May")]));
        match state.activity() {
            "Account" => column([toolbar([up(), text("Account")]), pane]),
            _ => row([menu].into_iter().chain((state.is_wide() && state.number("open") == 1).then_some(pane))),
        }
    });
    both_ways(
        &settings,
        ("tapOn: Account; tapOn: Sign out", "done done up"),
        ("tapOn: Account; tapOn: Navigate up; tapOn: Sign out", "done done skipped done"),
        "Sign out",
    );
}

#[test]
fn a_dialog_and_a_whole_screen_stand_in_for_each_other() {
    let form = || [text("Terms of use"), text("Be kind")];
    let terms = app_with_dialog(
        move |state| {
            let read = match state.is_wide() {
                true => button("Read", |state| state.overlay = Some("terms".to_owned())),
                false => button("Read", |state| state.stack.push("Terms".to_owned())),
            };
            match state.activity() {
                "Terms" => column([toolbar([up(), text("Terms")])].into_iter().chain(form())),
                _ => column([status(state), read, action("Agree")]),
            }
        },
        move |_| column(form().into_iter().chain([button("Cancel", |it| it.overlay = None).string("android:cancel")])),
    );
    let narrow = ("tapOn: Read; tapOn: Navigate up; tapOn: Agree", "done done up done");
    both_ways(&terms, ("tapOn: Read; tapOn: Cancel; tapOn: Agree", "done done up done"), narrow, "Agree");
    both_ways(&terms, ("tapOn: Read; tapOn: {point: '5%,5%'}; tapOn: Agree", "done done up done"), narrow, "Agree");
}

#[test]
fn a_sheet_is_pulled_up_only_where_it_hangs_over_the_edge() {
    let picker = app(|state| {
        let above = if state.is_wide() || !state.get("stroke").is_empty() { ROW } else { 700 };
        let sheet = column([text("Send to"), column([]).height(300), action("Printer")]).height(420);
        column([status(state), column([]).height(above), sheet])
    });
    both_ways(
        &picker,
        ("tapOn: Printer", "done sheet"),
        ("swipe: {from: Send to, direction: UP}; tapOn: Printer", "done skipped done"),
        "Printer",
    );
}

#[test]
fn a_bottom_bar_a_rail_and_a_drawer_stand_in_for_each_other() {
    let mail = app(|state| {
        let places = ["Inbox", "Sent"].map(|name| action(name).with(|node| node.menu_item = Some(name.to_lowercase())));
        match state.is_wide() {
            true => row([list("rail", places).width(100), column([status(state)])]),
            false => column([column([status(state)]), row(places).height(ROW)]),
        }
    });
    both_ways(&mail, ("tapOn: Sent", "done done"), ("tapOn: Sent", "done done"), "Sent");
}

#[test]
fn a_list_and_a_grid_stand_in_for_each_other() {
    let photos = app(|state| {
        let photo = |index: i32| text(&format!("Photo {index}")).on_tap(move |state| state.set("status", index));
        let cell = |index: i32| photo(index).with(|node| node.row = Some(index as u32));
        let grid = column((0..10).map(|line| row((0..3).map(|column| cell(line * 3 + column))).height(ROW)));
        column([status(state), if state.is_wide() { grid.id("grid") } else { list("photos", (0..30).map(photo)) }])
    });
    both_ways(&photos, ("tapOn: Photo 19", "done scroll"), ("scroll; tapOn: Photo 19", "done skipped done"), "19");
}

#[test]
fn a_user_may_say_what_to_tap_first() {
    let shop = app(|state| {
        let opener = (!state.is_wide()).then(|| button("Refine", |it| it.set("open", 1 - it.number("open"))));
        let filter = (state.is_wide() || state.number("open") == 1).then(|| action("In stock").id("filter_stock"));
        let hint = (!state.is_wide() && filter.is_none()).then(|| text("No filter is set"));
        column([status(state)].into_iter().chain(opener).chain(filter).chain(hint))
    });
    let patterns =
        retake_script::parse_patterns(b"- {name: filters, toReach: {id: filter_.*}, firstTap: Refine}").unwrap();
    let options = ReplayOptions { patterns, ..ReplayOptions::default() };
    let wide = record(&shop, TABLET, "tapOn: In stock");
    wide.replay(&shop, PHONE).diverged(1, "was not found");
    for take in [wide, script("tapOn: {id: filter_stock}")] {
        assert_eq!(
            take.replay_with(Fake::new(PHONE, &shop), &options).passed("done filters").get("status"),
            "In stock"
        );
    }
    let narrow = record(&shop, PHONE, "tapOn: Refine; tapOn: In stock");
    narrow.replay(&shop, TABLET).diverged(1, "was not found");
    narrow.replay_with(Fake::new(TABLET, &shop), &options).passed("done skipped done");
}

#[test]
fn a_mistake_in_a_file_of_patterns_is_named_by_its_line() {
    let error = |text: &str| retake_script::parse_patterns(text.as_bytes()).unwrap_err().to_string();
    assert_eq!(error("- toReach: A\n  firstTap: B\n- toReach: C\n"), "line 3: `firstTap` is missing");
    assert_eq!(error("- toReach: A\n  first: B\n"), "line 2: unknown field \"first\"");
}

//! The display, the keyboard and Back.

use crate::*;

const APP: &str = "platform.apk";

#[apply(on_each_level)]
fn profile_options_reach_the_app(api: u32) {
    let mut phone =
        Phone::new(APP, &format!("pixel,size=900x1500,dpi=240,locale=ar-EG,font-scale=1.3,theme=dark,api={api}"));
    assert_eq!(phone.open("Screen.describe"), format!("API {api} ar_EG rtl 1.3 dark 600dp"));
}

#[apply(on_each_level)]
fn the_keyboard_comes_with_a_tap_and_goes_with_back(api: u32) {
    let mut phone = Phone::at_level(APP, api);
    phone.open("Screen.field");
    assert_eq!(phone.tree().insets, [0, 132, 0, 63].into());
    for _ in 0..2 {
        phone.tap("Field");
        assert_eq!(phone.tree().keyboard, Some([0, 1665, 1080, 2400].into()));
        assert_eq!(phone.press(Input::Back), "");
        assert_eq!(phone.tree().keyboard, None);
    }
}

#[apply(on_each_level)]
fn a_surface_shows_what_is_drawn_on_it(api: u32) {
    let mut phone = Phone::at_level(APP, api);
    assert_eq!(phone.open("Screen.surface"), "surface 1080");
    assert_eq!(phone.pixel(540, 1200), [255, 0, 0]);
    assert_eq!(phone.change(DeviceChange::Home), "surface gone");
}

#[apply(on_each_level)]
fn a_dialog_dims_what_is_below_it_and_takes_the_focus(api: u32) {
    let mut phone = Phone::at_level("lifecycle.apk", api);
    phone.start();
    let bright = phone.pixel(540, 2200)[0];
    phone.tap("Floating");
    assert!(phone.pixel(540, 2200)[0] < bright / 2);
    let tree = phone.tree();
    assert_eq!(tree.windows.iter().map(|window| window.focused).collect::<Vec<_>>(), [false, true]);
    assert!((tree.windows[1].bounds.center().0 - 540.0).abs() <= 1.0 && tree.windows[1].bounds.top > 500);
}

fn back_in_an_app_that_targets_36(api: u32) -> String {
    let mut phone = Phone::new(APP, &format!("pixel-8,api={api}"));
    phone.open("Screen.back");
    phone.press(Input::Back)
}

#[test]
#[ignore = "needs a download of API 33"]
fn back_is_a_key_on_33() {
    assert_eq!(back_in_an_app_that_targets_36(33), "Back as a key");
}

#[test]
fn back_is_a_key_on_35() {
    assert_eq!(back_in_an_app_that_targets_36(35), "Back as a key");
}

#[test]
#[ignore = "needs a download of API 36"]
fn back_is_a_callback_on_36() {
    assert_eq!(back_in_an_app_that_targets_36(36), "Back as a callback");
}

#[apply(on_each_level)]
fn two_fingers_press_two_views(api: u32) {
    let mut phone = Phone::at_level(APP, api);
    phone.open("Screen.halves");
    let [left, right] = [(0, 200.0), (1, 800.0)].map(|(id, x)| Pointer { id, x, y: 900.0 });
    let touches = [
        (0, Phase::Down, 0, vec![left]),
        (20, Phase::Down, 1, vec![left, right]),
        (90, Phase::Up, 1, vec![left, right]),
        (90, Phase::Up, 0, vec![left]),
    ];
    let timed = |(after, phase, pointer, pointers)| TimedInput {
        after,
        input: Input::Touch(Touch { phase, pointer, pointers }),
    };
    phone.0.send(&touches.map(timed)).unwrap();
    assert_eq!(phone.after(100).unwrap(), "right left");
}

//! Whose fault it is when a class, a method or a field is missing.

use crate::*;

const APP: &str = "shrunk.apk";

#[apply(on_each_level)]
fn what_a_phone_would_lack_too_is_a_crash(api: u32) {
    let mut phone = Phone::at_level(APP, api);
    for (link, error, missing) in [
        ("method", "NoSuchMethodError", "Report.export("),
        ("constructor", "NoSuchMethodError", "Report.<init>("),
        ("field", "NoSuchFieldError", "pages"),
        ("class", "NoClassDefFoundError", "Dropped"),
        ("superclass", "NoClassDefFoundError", "Dropped"),
        ("implementation", "AbstractMethodError", "print()"),
        ("initializer", "NoClassDefFoundError", "Dropped"),
        ("newer-class", "NoClassDefFoundError", "android.os.Later"),
        ("newer-method", "NoSuchMethodError", "android.os.Debug.later()"),
    ] {
        let result = phone.launch(&fresh(link));
        let Err(DeviceError::Crashed(crash)) = result else { panic!("{link}: {result:?}") };
        assert!(crash.stack.contains(error) && crash.stack.contains(missing), "{link}: {}", crash.stack);
        assert!(!crash.stack.contains("dex2jvm"), "{link}: {}", crash.stack);
    }
}

#[apply(on_each_level)]
fn what_only_this_device_lacks_is_unsupported(api: u32) {
    let mut phone = Phone::at_level(APP, api);
    for (link, missing) in [
        ("libcore-class", "Compiler"),
        ("libcore-method", "traceInstructions"),
        ("libcore-inherited", "destroy"),
        ("libcore-initializer", "Compiler"),
        ("outside-the-jar", "SipManager"),
        ("reflection", "Dropped"),
    ] {
        let result = phone.launch(&fresh(link));
        let is_named = matches!(&result, Err(DeviceError::Unsupported(what)) if what.contains(missing));
        assert!(is_named, "{link}: {result:?}");
    }
}

fn fresh(link: &str) -> LaunchOptions {
    LaunchOptions { link: Some(format!("fixture://{link}")), stop: true, ..LaunchOptions::default() }
}

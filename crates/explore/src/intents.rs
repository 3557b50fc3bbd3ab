//! The app's activities, and the intents by which another app may open them.

use std::collections::BTreeSet;

use retake_apk::{ApkInfo, DeclaredIntent};

const VIEW: &str = "android.intent.action.VIEW";

pub(crate) fn activities(app: &ApkInfo) -> BTreeSet<String> {
    app.activities.iter().filter(|it| it.enabled && it.alias_of.is_none()).map(|it| it.name.clone()).collect()
}

/// Each activity's class with a link that opens it, but for what the launcher does.
pub(crate) fn links(app: &ApkInfo) -> Vec<(String, String)> {
    let mut links = Vec::new();
    for activity in app.activities.iter().filter(|it| it.enabled && it.process.is_none()) {
        let is_launcher = app.launcher.as_ref().is_some_and(|launcher| launcher.name == activity.name);
        let is_launch =
            |intent: &&DeclaredIntent| is_launcher && intent.action.as_deref() == Some("android.intent.action.MAIN");
        let component = format!("{}/{}", app.package, activity.name);
        for intent in activity.intents.iter().filter(|intent| !is_launch(intent)) {
            let link = (activity.class().to_owned(), link(&component, intent));
            if !links.contains(&link) {
                links.push(link);
            }
        }
    }
    links
}

/// Gives a link that fits a filter. It has the extras that the action's contract demands, so that a crash is not the
/// caller's fault.
fn link(component: &str, intent: &DeclaredIntent) -> String {
    let action = intent.action.as_deref();
    let is_sent = action.is_some_and(|action| action.starts_with("android.intent.action.SEND"));
    let scheme = intent.scheme.as_deref().or(intent.mime_type.as_ref().filter(|_| !is_sent).map(|_| "content"));
    let host = intent.host.as_deref().unwrap_or("example.com").replace('*', "www");
    let path = intent.path.as_deref().unwrap_or("/1").replace(".*", "1").replace('\\', "");
    let data =
        scheme.map(|_| format!("//{}/{}", escaped(&host), escaped(path.trim_start_matches('/')))).unwrap_or_default();
    if let (Some(VIEW), Some(scheme), None) = (action, scheme, &intent.mime_type) {
        return format!("{scheme}:{data}");
    }
    let mime_type = intent
        .mime_type
        .as_ref()
        .map(|given| if given == "*/*" { "text/plain".to_owned() } else { given.replace('*', "plain") });
    let fields = [
        ("scheme", scheme),
        ("action", action),
        ("type", mime_type.as_deref()),
        ("component", Some(component)),
        ("S.android.intent.extra.TEXT", is_sent.then_some("Retake")),
        ("S.query", action.filter(|action| action.ends_with("SEARCH")).map(|_| "a")),
    ];
    let fields: String =
        fields.into_iter().filter_map(|(key, value)| Some(format!("{key}={};", escaped(value?)))).collect();
    format!("intent:{data}#Intent;{fields}end")
}

fn escaped(text: &str) -> String {
    retake_report::page::escape_path(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_becomes_an_intent_that_fits_it() {
        let made = |action: &str, scheme: Option<&str>, mime_type: Option<&str>| {
            let (action, scheme, mime_type) =
                (Some(action.to_owned()), scheme.map(str::to_owned), mime_type.map(str::to_owned));
            link(
                "a.b/a.b.C",
                &DeclaredIntent { action, scheme, mime_type, host: Some("*.b.org".into()), path: Some("/x/.*".into()) },
            )
        };
        assert_eq!(made(VIEW, Some("https"), None), "https://www.b.org/x/1");
        assert_eq!(
            made("android.intent.action.SEND", None, Some("*/*")),
            "intent:#Intent;action=android.intent.action.SEND;type=text/plain;component=a.b/a.b.C;S.android.intent.extra.TEXT=Retake;end"
        );
        assert_eq!(made("x;SEL", None, None), "intent:#Intent;action=x%3BSEL;component=a.b/a.b.C;end");
    }
}

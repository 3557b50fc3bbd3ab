//! What this machine has of what virtual devices need.

use retake_jdk::Jdk;
use serde::Serialize;

use crate::virtual_device::{Host, jars};

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Check {
    pub name: &'static str,
    pub health: Health,
    /// What was found, or what to do.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Good,
    /// Replays work, with a drawback.
    Warning,
    /// No replay can run.
    Bad,
}

pub(crate) fn examine(host: &Host) -> Vec<Check> {
    let fetched = jars::are_fetched(&host.cache, retake_device::DEFAULT_API_LEVEL);
    let jdk = Jdk::find().map(|jdk| format!("version {} in {}", jdk.major, jdk.home.display()));
    let maven = retake_jdk::find_maven().map(|maven| maven.display().to_string());
    let isolation = host.check_isolation().map_err(|refusal| refusal.to_string()).and_then(|()| match host.sandbox() {
        Ok(_) => Ok("apps run under bubblewrap, with no network".to_owned()),
        Err(why) => Err(format!("apps run with your own rights and network: {why}")),
    });
    let jars = if fetched { Ok("downloaded".to_owned()) } else { Err("the first replay downloads about 400 MB") };
    let unless = |harmless| if harmless { Health::Warning } else { Health::Bad };
    vec![
        check("platform", platform(), Health::Bad),
        check("jdk", jdk, Health::Bad),
        check("maven", maven, unless(fetched)),
        check("cache", writable_cache(host), Health::Bad),
        check("android", jars, Health::Warning),
        check("isolation", isolation, unless(host.settings.trusts_apps)),
    ]
}

fn check(name: &'static str, found: Result<String, impl ToString>, otherwise: Health) -> Check {
    match found {
        Ok(detail) => Check { name, health: Health::Good, detail },
        Err(problem) => Check { name, health: otherwise, detail: problem.to_string() },
    }
}

/// Those for which Robolectric has built Android's graphics.
fn platform() -> Result<String, String> {
    use std::env::consts::{ARCH, OS};
    match (OS, ARCH) {
        ("linux" | "macos", "x86_64" | "aarch64") | ("windows", "x86_64") => Ok(format!("{OS} on {ARCH}")),
        _ => Err(format!("virtual devices do not run on {OS} on {ARCH}")),
    }
}

fn writable_cache(host: &Host) -> Result<String, String> {
    let root = host.cache.root();
    let existing = root.ancestors().find(|folder| folder.exists()).unwrap_or(root);
    match tempfile::tempfile_in(existing) {
        Ok(_) => Ok(root.display().to_string()),
        Err(error) => Err(format!("cannot write in {}: {error}; set XDG_CACHE_HOME", existing.display())),
    }
}

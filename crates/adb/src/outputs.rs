//! What Android's shell commands print.

use std::collections::BTreeMap;

/// The first line of a Java exception that a command printed in place of its answer.
pub fn thrown(text: &str) -> Option<&str> {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("Exception occurred"));
    let first = lines.next()?;
    lines.next()?.starts_with("\tat ").then_some(first)
}

/// Reads the output of `getprop`.
pub fn properties(text: &str) -> BTreeMap<&str, &str> {
    text.lines().filter_map(|line| line.trim().strip_prefix('[')?.strip_suffix(']')?.split_once("]: [")).collect()
}

/// The language tag that a device's properties give.
pub fn locale(properties: &BTreeMap<&str, &str>) -> Option<String> {
    let set = |name: &str| properties.get(name).copied().filter(|value| !value.is_empty());
    let in_parts = || Some(format!("{}-{}", set("ro.product.locale.language")?, set("ro.product.locale.region")?));
    set("persist.sys.locale").or(set("ro.product.locale")).map(str::to_owned).or_else(in_parts)
}

/// What `wm size` and `wm density` print.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Overridable<'a> {
    pub physical: &'a str,
    pub overridden: Option<&'a str>,
}

impl<'a> Overridable<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let value = |kind| text.lines().find_map(|line| Some(line.trim().strip_prefix(kind)?.split_once(": ")?.1));
        Some(Self { physical: value("Physical ")?, overridden: value("Override ") })
    }

    pub fn current(&self) -> &'a str {
        self.overridden.unwrap_or(self.physical)
    }
}

/// Reads a size such as `1080x2400`.
pub fn size(text: &str) -> Option<(u32, u32)> {
    text.split_once('x').and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()))
}

/// The names that `pm list features` or `pm list libraries` prints.
pub fn names(text: &str) -> Vec<String> {
    text.lines().filter_map(|line| line.trim().split_once(':')?.1.split('=').next().map(str::to_owned)).collect()
}

/// The bytes that `df -k FOLDER` says are free.
pub fn free_bytes(text: &str) -> Option<u64> {
    Some(text.lines().nth(1)?.split_whitespace().nth(3)?.parse::<u64>().ok()?.saturating_mul(1024))
}

/// Why `am start` started nothing. Its exit status does not always say.
pub fn start_error(text: &str) -> Option<&str> {
    text.lines().find_map(|line| line.strip_prefix("Error: "))
}

/// The title of the window that takes keys, by `dumpsys window`. An activity's is `package/class`.
pub fn focused_window(text: &str) -> Option<&str> {
    let titled = |field: &str| {
        let line = text.lines().map(str::trim).find(|line| line.starts_with(field) && line.contains("Window{"))?;
        line.split_once("Window{")?.1.strip_suffix('}')?.splitn(3, ' ').nth(2)
    };
    // From Android 10 on, the focus is in another section than the windows.
    titled("mCurrentFocus=").or_else(|| titled("imeInputTarget"))
}

/// Reads the quarter turns from the natural way, from `dumpsys window`.
pub fn rotation(text: &str) -> Option<u32> {
    let value = text.lines().find_map(|line| line.trim().strip_prefix("mRotation="))?;
    value.split_whitespace().next()?.parse().ok()
}

/// The size that touches are measured in, as the screen is turned now, by `dumpsys input`.
pub fn touch_area(text: &str) -> Option<(u32, u32)> {
    let line = text.lines().find(|line| line.contains("Viewport") && line.contains("displayId=0,"))?;
    let edges = line.split_once("logicalFrame=[")?.1.split_once(']')?.0.split(", ");
    let edges: Vec<u32> = edges.map(str::parse).collect::<Result<_, _>>().ok()?;
    Some((*edges.get(2)?, *edges.get(3)?))
}

/// The resumed activity as `package/class`, by `dumpsys activity activities`.
pub fn resumed_activity(text: &str) -> Option<&str> {
    let line = text.lines().find(|line| line.contains("ResumedActivity"))?;
    line.split_whitespace().find(|word| word.contains('/')).map(|word| word.trim_end_matches('}'))
}

/// The number of a posture such as `CLOSED`, by `cmd device_state print-states`.
pub fn posture<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let line = text.lines().find(|line| line.contains(&format!("name='{name}'")))?;
    line.split_once("identifier=")?.1.split(',').next()
}

//! Crashes, ANRs and native crashes, as Android writes of them in its log and in its reports.

use crate::logcat::Line;

/// The most lines that are kept of a stack, which an app can make as long as it likes.
const MAX_STACK_LINES: usize = 400;

/// A crash or an ANR of one process.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Incident {
    /// The name of the process, which for an app's main one is its package.
    pub process: String,
    pub pid: u32,
    pub crash: Crash,
}

/// What a process died of.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Crash {
    /// The class of the innermost cause, `ANR`, or a signal's name.
    pub exception: String,
    pub message: Option<String>,
    pub thread: String,
    /// The stack as Java prints one, even for an ANR or a native crash.
    pub stack: String,
}

/// Returns the incidents that a log tells of, in order. Other processes may write in between.
pub fn in_log(lines: &[Line]) -> Vec<Incident> {
    let incidents = lines.iter().enumerate().filter_map(|(index, first)| {
        let read: fn(&str) -> Option<Incident> = match first.tag.as_str() {
            "AndroidRuntime" if first.message.starts_with("FATAL EXCEPTION") => fatal_exception,
            "ActivityManager" if first.message.starts_with("ANR in ") => not_responding,
            "DEBUG" if first.message.starts_with("*** ***") => in_report,
            _ => return None,
        };
        let own = lines[index + 1..]
            .iter()
            .filter(|line| (line.pid, &line.tag, line.level) == (first.pid, &first.tag, first.level));
        let opening = first.message.get(..7).unwrap_or_default();
        let rest = own.map(|line| line.message.as_str()).take_while(|message| !message.starts_with(opening));
        read(&[first.message.as_str()].into_iter().chain(rest.take(MAX_STACK_LINES)).collect::<Vec<_>>().join("\n"))
    });
    incidents.collect()
}

/// The one in a tombstone, in a report of a Java crash that has a tombstone's head, or in an ANR's dump of threads.
pub fn in_report(text: &str) -> Option<Incident> {
    let Some(head) = text.lines().find(|line| line.starts_with("pid: ") && line.contains(">>> ")) else {
        return thread_dump(text);
    };
    let thread = between(head, "name: ", "  >>>")?;
    let crash = match section(text, "java stacktrace:") {
        Some(stack) => java_crash(thread, &stack)?,
        None => {
            let signal = text.lines().find(|line| line.starts_with("signal "))?;
            let message = after(text, "Abort message: ").map_or(signal, |message| message.trim_matches('\''));
            let frames = section(text, "backtrace:").unwrap_or_default();
            let frames: String = frames.lines().filter_map(native_frame).collect();
            let exception = between(signal, "(", ")")?;
            crash(exception, Some(message), thread, format!("{exception}: {message}\n{frames}"))
        }
    };
    Some(Incident {
        process: between(head, ">>> ", " <<<")?.to_owned(),
        pid: between(head, "pid: ", ",")?.parse().ok()?,
        crash,
    })
}

fn fatal_exception(text: &str) -> Option<Incident> {
    let [first, second, stack] = text.splitn(3, '\n').collect::<Vec<_>>()[..] else { return None };
    let (process, pid) = second.strip_prefix("Process: ")?.rsplit_once(", PID: ")?;
    let crash = java_crash(first.split_once(": ")?.1, stack)?;
    Some(Incident { process: process.to_owned(), pid: pid.trim().parse().ok()?, crash })
}

fn java_crash(thread: &str, stack: &str) -> Option<Crash> {
    let innermost = stack.rsplit("\nCaused by: ").next()?.split("\n\tat ").next()?;
    let (exception, message) =
        innermost.split_once(": ").map_or((innermost, None), |(class, text)| (class, Some(text)));
    Some(crash(exception.trim(), message, thread, format!("{}\n", stack.trim_end())))
}

fn not_responding(text: &str) -> Option<Incident> {
    let (process, reason) = (after(text, "ANR in ")?.split(' ').next()?, after(text, "Reason: "));
    let crash = crash("ANR", reason, "main", format!("ANR: {}\n", reason.unwrap_or_default()));
    Some(Incident { process: process.to_owned(), pid: after(text, "PID: ")?.parse().ok()?, crash })
}

fn thread_dump(text: &str) -> Option<Incident> {
    let main = text.split("\n\"main\" ").nth(1)?.lines().take_while(|line| !line.trim().is_empty()).map(str::trim);
    let frames: String = main.filter(|line| line.starts_with("at ")).map(|line| format!("\t{line}\n")).collect();
    let crash = crash("ANR", None, "main", format!("ANR\n{frames}"));
    Some(Incident {
        process: after(text, "Cmd line: ")?.to_owned(),
        pid: between(text, "----- pid ", " ")?.parse().ok()?,
        crash,
    })
}

/// Rewrites `#00 pc 0060c74c  /lib/libx.so (work+20)` as the Java frame `at libx.so.work(pc 0060c74c)`.
fn native_frame(line: &str) -> Option<String> {
    let (address, rest) = line.split_once(" pc ")?.1.split_once(' ')?;
    let library = rest.split_whitespace().next()?.rsplit('/').next()?;
    let symbol = rest.split(" (").skip(1).find(|part| !part.starts_with("BuildId") && !part.starts_with("offset "));
    let symbol = symbol.and_then(|symbol| symbol.split(['+', '(', ')']).next()).unwrap_or("unknown");
    let is_system = ["/system/", "/apex/", "/vendor/"].iter().any(|folder| rest.trim_start().starts_with(folder));
    Some(format!("\tat {}{library}.{symbol}(pc {address})\n", if is_system { "android." } else { "" }))
}

fn crash(exception: &str, message: Option<&str>, thread: &str, stack: String) -> Crash {
    Crash { exception: exception.to_owned(), message: message.map(str::to_owned), thread: thread.to_owned(), stack }
}

/// The lines below a heading, up to an empty one.
fn section(text: &str, heading: &str) -> Option<String> {
    let mut lines = text.lines().skip_while(|line| line.trim() != heading);
    lines.next()?;
    Some(lines.take_while(|line| !line.trim().is_empty()).take(MAX_STACK_LINES).collect::<Vec<_>>().join("\n"))
}

fn after<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.strip_prefix(start)).map(str::trim)
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

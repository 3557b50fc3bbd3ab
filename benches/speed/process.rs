//! Running programs, and looking at them.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

pub fn retake() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_retake"));
    command.env("RETAKE_ADB", "off").env_remove("RETAKE_SERVER");
    command
}

pub fn timed<T>(work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<(f64, T)> {
    let began = Instant::now();
    work().map(|result| (began.elapsed().as_secs_f64(), result))
}

/// What it printed. It must succeed.
pub fn output(command: &mut Command) -> anyhow::Result<String> {
    let output = command.output()?;
    let [out, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    anyhow::ensure!(output.status.success(), "{command:?} failed:\n{out}\n{errors}");
    Ok(out.into_owned())
}

/// The id and the resident MiB of each JVM below a process.
pub fn jvms(process: u32) -> Vec<(u32, f64)> {
    let folder = Path::new("/proc").join(process.to_string());
    let status = fs::read_to_string(folder.join("status")).unwrap_or_default();
    let field = |name| status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next());
    if let (Some("java"), Some(Ok(kib))) = (field("Name:"), field("VmRSS:").map(str::parse::<f64>)) {
        return vec![(process, kib / 1024.0)];
    }
    let tasks = fs::read_dir(folder.join("task")).into_iter().flatten().flatten();
    let children: String = tasks.filter_map(|task| fs::read_to_string(task.path().join("children")).ok()).collect();
    children.split_whitespace().filter_map(|child| child.parse().ok()).flat_map(jvms).collect()
}

//! What this process and its devices use, as Linux tells it.

use std::fs;
use std::path::PathBuf;

/// The JVM's own threads, whose work comes and goes whatever the app does.
const HOUSEKEEPING: [&str; 6] = ["C1 ", "C2 ", "GC ", "G1 ", "VM ", "Service"];

fn threads(process: &str) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten().map(|thread| thread.path())
}

fn read(folder: &std::path::Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap_or_default()
}

fn descendants(process: &str) -> Vec<String> {
    let children: Vec<String> = threads(process).map(|thread| read(&thread, "children")).collect();
    let children = children.iter().flat_map(|list| list.split_whitespace());
    children.flat_map(|child| descendants(child).into_iter().chain([child.to_owned()])).collect()
}

/// Of the devices' living threads.
pub fn processor_nanos() -> u64 {
    let is_counted = |thread: &PathBuf| !HOUSEKEEPING.iter().any(|start| read(thread, "comm").starts_with(start));
    let counted = descendants("self").into_iter().flat_map(|process| threads(&process)).filter(is_counted);
    counted.filter_map(|thread| read(&thread, "schedstat").split(' ').next()?.parse::<u64>().ok()).sum()
}

/// Resident pages: this process's, and its devices'.
pub fn pages() -> [u64; 2] {
    let resident =
        |process: &str| read(format!("/proc/{process}").as_ref(), "statm").split(' ').nth(1)?.parse::<u64>().ok();
    [resident("self").unwrap_or(0), descendants("self").iter().filter_map(|process| resident(process)).sum()]
}

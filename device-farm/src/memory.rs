//! How much memory this machine, or its container, has.

use std::fs;

/// Gives the memory that this process may use, or `None` where there is no `/proc`.
pub(crate) fn total_bytes() -> Option<u64> {
    let (machine, group) = (fs::read_to_string("/proc/meminfo").ok()?, fs::read_to_string("/sys/fs/cgroup/memory.max"));
    least(&machine, &group.unwrap_or_default())
}

fn least(meminfo: &str, group_limit: &str) -> Option<u64> {
    let total = meminfo.lines().find_map(|line| line.strip_prefix("MemTotal:")?.split_whitespace().next())?;
    Some((total.parse::<u64>().ok()? << 10).min(group_limit.trim().parse().unwrap_or(u64::MAX)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_containers_limit_counts_when_it_is_lower() {
        let with = |limit| super::least("MemTotal:    2048 kB\nMemFree: 1 kB\n", limit);
        assert_eq!([with("max\n"), with(""), with("4096\n")], [Some(2 << 20), Some(2 << 20), Some(4096)]);
    }
}

//! What this machine allows.

use std::fs;
use std::num::NonZero;
use std::path::Path;
use std::sync::LazyLock;

/// Assumed where the system does not say how much memory there is.
const ASSUMED_MEMORY: u64 = 4 << 30;

pub(crate) static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));

/// Half of the least of the machine's memory, its cgroups' limits and the process's own.
pub(crate) static MEMORY: LazyLock<usize> = LazyLock::new(|| {
    let allowed = allowed_memory(|path| fs::read_to_string(path).unwrap_or_default());
    usize::try_from(allowed / 2).unwrap_or(usize::MAX)
});

fn allowed_memory(read: impl Fn(&Path) -> String) -> u64 {
    let installed = number_after(&read(Path::new("/proc/meminfo")), "MemTotal:")
        .map_or(ASSUMED_MEMORY, |kibibytes| kibibytes << 10);
    let limits = read(Path::new("/proc/self/limits"));
    let own = ["Max data size", "Max address space"].map(|name| number_after(&limits, name));
    let groups = read(Path::new("/proc/self/cgroup"));
    let shared = groups.lines().map(|line| cgroup_limit(line, &read));
    own.into_iter().chain(shared).flatten().fold(installed, u64::min)
}

fn number_after(text: &str, label: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
    rest.split_whitespace().next()?.parse().ok()
}

/// A scheduler such as Slurm sets the limit on a group above the process's own.
fn cgroup_limit(line: &str, read: impl Fn(&Path) -> String) -> Option<u64> {
    let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
    let (root, file) = match controllers {
        "" => ("/sys/fs/cgroup", "memory.max"),
        "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
        _ => return None,
    };
    let limit = |group| number_after(&read(&Path::new(root).join(group).join(file)), "");
    Path::new(group).ancestors().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowed(files: &[(&str, &str)]) -> u64 {
        let installed = [("/proc/meminfo", "MemTotal:  8192 kB\nMemFree: 1 kB\n")];
        allowed_memory(|path| {
            let mut files = files.iter().chain(&installed);
            let file = files.find(|(name, _)| Path::new(name) == path);
            file.map_or(String::new(), |(_, text)| text.to_string())
        })
    }

    #[test]
    fn the_least_limit_holds() {
        assert_eq!(allowed(&[]), 8 << 20);
        let limits =
            "Max data size  unlimited  unlimited  bytes\nMax address space  5000  9000  bytes";
        assert_eq!(allowed(&[("/proc/self/limits", limits)]), 5000);
    }

    #[test]
    fn a_limit_on_a_parent_cgroup_holds() {
        let version_2 = [
            ("/proc/self/cgroup", "0::/job/step\n"),
            ("/sys/fs/cgroup/job/step/memory.max", "max\n"),
            ("/sys/fs/cgroup/job/memory.max", "7000\n"),
        ];
        assert_eq!(allowed(&version_2), 7000);
        let version_1 = [
            ("/proc/self/cgroup", "5:cpu:/a\n4:memory:/a\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "6000\n"),
        ];
        assert_eq!(allowed(&version_1), 6000);
    }
}

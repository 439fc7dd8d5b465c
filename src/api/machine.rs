//! What this machine allows.

use std::fs;
use std::num::NonZero;
use std::path::Path;
use std::sync::LazyLock;

pub(crate) static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));

/// Half of the least of the machine's memory, its cgroups' limits and the process's own.
pub(crate) static MEMORY: LazyLock<usize> = LazyLock::new(|| {
    let allowed =
        allowed_memory(installed_memory(), |path| fs::read_to_string(path).unwrap_or_default());
    usize::try_from(allowed / 2).unwrap_or(usize::MAX)
});

#[cfg(not(target_family = "wasm"))]
fn installed_memory() -> u64 {
    /// For a system that does not say.
    const ASSUMED: u64 = 4 << 30;

    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    NonZero::new(system.total_memory()).map_or(ASSUMED, NonZero::get)
}

/// A module can address 4 GB, but a phone's browser often grants no more than one.
#[cfg(target_family = "wasm")]
fn installed_memory() -> u64 {
    1 << 30
}

/// Only Linux has these files. `sysinfo` knows neither `ulimit` nor `memory.high`.
fn allowed_memory(installed: u64, read: impl Fn(&Path) -> String) -> u64 {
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
    let (root, files): (_, &[_]) = match controllers {
        // Past `memory.high` a process lives on, but is throttled to a crawl.
        "" => ("/sys/fs/cgroup", &["memory.max", "memory.high"]),
        "memory" => ("/sys/fs/cgroup/memory", &["memory.limit_in_bytes"]),
        _ => return None,
    };
    let folders = Path::new(group).ancestors().map(|group| Path::new(root).join(group));
    let paths = folders.flat_map(|folder| files.iter().map(move |file| folder.join(file)));
    paths.filter_map(|path| number_after(&read(&path), "")).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowed(files: &[(&str, &str)]) -> u64 {
        allowed_memory(8 << 20, |path| {
            let file = files.iter().find(|(name, _)| Path::new(name) == path);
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
        let throttled = [("/sys/fs/cgroup/job/step/memory.high", "6500\n")];
        assert_eq!(allowed(&[&version_2[..], &throttled].concat()), 6500);
        let version_1 = [
            ("/proc/self/cgroup", "5:cpu:/a\n4:memory:/a\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "6000\n"),
        ];
        assert_eq!(allowed(&version_1), 6000);
    }
}

//! Runs the real binary.

use std::fmt;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Output, Stdio};

use sha2::{Digest, Sha256};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_qsolve");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// How a run ended. Its `Display` suits a snapshot.
#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    /// For death by a signal, the signal's number negated.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Standard output, of a run that must have answered.
    #[track_caller]
    pub fn answer(self) -> String {
        assert_eq!(self.status, 0, "{self}");
        self.stdout
    }
}

#[cfg(unix)]
fn status(status: ExitStatus) -> i32 {
    use std::os::unix::process::ExitStatusExt;

    status.code().unwrap_or_else(|| -status.signal().unwrap())
}

#[cfg(not(unix))]
fn status(status: ExitStatus) -> i32 {
    status.code().unwrap()
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            status: status(output.status),
            stdout: String::from_utf8(output.stdout).expect("standard output is UTF-8"),
            stderr: String::from_utf8(output.stderr).expect("standard error is UTF-8"),
        }
    }
}

impl fmt::Display for Run {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "status: {}", self.status)?;
        for (name, text) in [("stdout", &self.stdout), ("stderr", &self.stderr)] {
            if !text.is_empty() {
                write!(out, "--- {name}\n{text}")?;
            }
        }
        Ok(())
    }
}

/// The binary in a folder, with no input and its output piped.
pub fn command(folder: impl AsRef<Path>, arguments: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    command.current_dir(folder).args(arguments);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Runs the binary in the project's root.
pub fn run(arguments: &[&str]) -> Run {
    command(ROOT, arguments).output().unwrap().into()
}

/// A folder for a test's own files.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn file(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(name, contents);
        self
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        command(self.0.path(), arguments)
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs arguments that are separated by spaces.
    pub fn line(&self, arguments: &str) -> Run {
        self.run(&arguments.split_whitespace().collect::<Vec<_>>())
    }

    /// Runs with `input` in a pipe.
    pub fn pipe(&self, arguments: &[&str], input: &str) -> Run {
        let mut child = self.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
        // A run that ignores its input may have ended already.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap().into()
    }

    /// Each command with how it ended, for one snapshot.
    pub fn transcript(&self, lines: &[&str]) -> String {
        let entry = |line: &&str| format!("$ qsolve {line}\n{}\n", self.line(line));
        lines.iter().map(entry).collect()
    }
}

/// A file that a release once wrote. Never regenerate one: users hold files like it.
pub fn fixture(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join("tests/stored/v1").join(name)).unwrap()
}

/// An edited checkpoint or shard result with its checksum made right, as the manual defines it.
pub fn reseal(text: &str) -> String {
    let (head, rest) = text.split_once(r#""checksum":""#).unwrap();
    let body = rest.split_once(r#""body":"#).unwrap().1.trim_end().strip_suffix('}').unwrap();
    let checksum: String =
        Sha256::digest(body)[..16].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{head}\"checksum\":\"{checksum}\",\"body\":{body}}}\n")
}

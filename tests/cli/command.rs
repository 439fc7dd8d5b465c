//! The main command: its input, its goals and its exit statuses.

use crate::support::{Scratch, run};

#[test]
fn no_arguments_is_bad_usage() {
    let run = run(&[]);
    assert_eq!((run.status, &*run.stdout), (2, ""));
}

#[test]
fn a_missing_file_is_named() {
    let run = Scratch::new().line("absent.q");
    assert_eq!(run.status, 1);
    assert!(run.stderr.contains("absent.q"), "{run}");
}

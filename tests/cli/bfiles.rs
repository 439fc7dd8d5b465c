//! `--format bfile`.

use crate::samples::samples;
use crate::support::Scratch;

fn problems() -> Scratch {
    samples()
        .file("by.q", "let n = 2\nboard n\nplace any kings\ncount by 2 * kings")
        .file("scaled.q", "let k = 2\ninput repeat { n }\nboard n\nplace k rooks\ndata { 2 3 }")
}

#[test]
fn indices_rise_by_one_and_tables_are_read_by_rows() {
    let scratch = problems();
    let table = [
        ("queens.q -D n=4,5..6", "4 2; 5 10; 6 4"),
        ("rooks.q -D r=2..3 -D c=2..r", "2 2; 3 6; 4 18"),
        ("rooks.q -D c=3 -D r=2..c", "2 6; 3 18"),
        ("by.q -D n=1..2", "1 1; 2 0; 3 1; 4 1; 5 0; 6 4"),
        ("by.q -D n=2", "0 1; 1 0; 2 4"),
        ("by.q", "0 1; 1 0; 2 4"),
        ("scaled.q -D k=2", "1 2; 2 18"),
        ("scaled.q -D k=1..2", "1 4; 2 9; 3 2; 4 18"),
        ("guards.q -D n=2..4", "2 1; 3 1; 4 2"),
    ];
    for (line, expected) in table {
        let written = scratch.line(&format!("{line} --format bfile")).answer();
        assert_eq!(written.trim_end().replace('\n', "; "), expected, "{line}");
    }
}

#[test]
fn what_makes_no_b_file_is_refused_before_the_work() {
    let scratch = problems();
    let lines = ["queens.q -D n=6,4,8", "queens.q -D n=4..5,7", "queens.q -D n=4..5 --unique"];
    for line in lines.into_iter().chain(["rooks.q -D r=2 -D c=3", "rooks.q -D r=2,4 -D c=2..3"]) {
        let run = scratch.line(&format!("{line} --format bfile"));
        assert_eq!((run.status, &*run.stdout), (2, ""), "{line}: {run}");
    }
}

#[test]
fn under_a_time_limit_it_ends_at_an_index_that_does_not_rise_by_one() {
    let run = problems().line("queens.q -D n=4..5,7 --time-limit-each 1000 --format bfile");
    assert_eq!((run.status, &*run.stdout), (2, "4 2\n5 10\n"), "{run}");
}

#[test]
fn it_ends_at_a_term_that_is_no_integer() {
    let run = samples().line("heavy.q -D n=1..4 --format bfile");
    assert_eq!((run.status, &*run.stdout), (1, "1 20\n"));
    assert!(run.stderr.contains("n = 2: there is no solution"), "{run}");
}

#[test]
fn merged_shards_follow_the_same_rules() {
    let scratch = problems();
    let merged = |line: &str| {
        let shard = scratch.line(&format!("{line} --shard 1/1")).answer();
        scratch.pipe(&["merge", "-", "--format", "bfile"], &shard)
    };
    assert_eq!(merged("rooks.q -D r=2..3 -D c=2..r").answer(), "2 2\n3 6\n4 18\n");
    let uneven = merged("queens.q -D n=6,4");
    assert_eq!((uneven.status, &*uneven.stdout), (2, ""), "{uneven}");
}

//! The main command: its input, its goals and its exit statuses.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use insta::assert_snapshot;

use crate::samples::samples;
use crate::support::{Run, Scratch};

#[test]
fn flags_replace_the_goal() {
    assert_snapshot!(samples().transcript(&[
        "queens.q",
        "queens.q --distinct",
        "queens.q -D n=4 --all",
        "queens.q -D N=6 --find=3 -q",
        "queens.q -D n=6 --find=9 -q",
        "queens.q --all -q",
        "queens.q -D n=3 --find",
        "queens.q -D n=0 --all",
        "queens.q -D n=5 -D n=6",
        "yard.q --count",
    ]));
}

#[test]
fn flags_keep_the_objective() {
    assert_snapshot!(samples().transcript(&[
        "heavy.q",
        "heavy.q -q",
        "guards.q --count",
        "guards.q --distinct",
        "guards.q --all -q",
        "guards.q -D n=2 --all",
        "heavy.q -D n=3",
        "heavy.q -D n=3 -q",
        "heavy.q -D n=3 --count",
    ]));
}

#[test]
fn ranges_print_a_b_file() {
    assert_snapshot!(samples().transcript(&[
        "queens.q -D n=4..6",
        "queens.q -D n=4..6 -q",
        "queens.q -D n=5..5 --find",
        "rooks.q -D r=2..3 -D c=2..4",
        "heavy.q -D n=3..5",
        "queens.q -D n=4..5 --format json",
        "queens.q -D n=-1..1",
    ]));
}

#[test]
fn each_case_is_answered_in_order() {
    assert_snapshot!(samples().transcript(&[
        "sizes.q cases.txt",
        "sizes.q cases.txt --all",
        "sizes.q cases.txt --find -q",
    ]));
}

#[test]
fn what_rules_out_every_solution_is_said() {
    let text = "let n = 1\nboard 2\nblock at (1, 1)\nplace 1 rook\nfix rook at (n, n)\n";
    let scratch = samples().file("fixed.q", text);
    assert_snapshot!(scratch.transcript(&["rooks.q -D r=1..2", "fixed.q -D n=1..2"]));
}

#[test]
fn bad_usage_is_explained() {
    assert_snapshot!(samples().transcript(&[
        "queens.q -D m=4",
        "bare.q -D n=4",
        "pairs.dlx -D n=4",
        "queens.q -D n=four",
        "queens.q -D n=5..4",
        "queens.q --count --all",
        "queens.q --find=0",
        "queens.q -j 0",
        "queens.q --time-limit soon",
        "queens.q --memory-limit lots",
        "queens.q --format svg",
        "pairs.dlx --all --format fen",
        "pairs.dlx --distinct",
        "queens.q cases.txt",
        "queens.q --find 2",
        "absent.q",
        "explian queens.q",
    ]));
}

#[test]
fn standard_input_is_read_when_there_is_no_data_block_or_a_dash() {
    let scratch = samples();
    assert_eq!(scratch.pipe(&["bare.q"], "5").answer(), "10\n");
    assert_eq!(scratch.pipe(&["sizes.q", "-"], "5").answer(), "10\n");
    let wrong = scratch.pipe(&["bare.q"], "five");
    assert_eq!((wrong.status, &*wrong.stdout), (1, ""));
    assert!(wrong.stderr.contains("standard input:1"), "{wrong}");
}

#[test]
fn a_redirected_file_replaces_the_data_block_unless_it_is_empty() {
    let scratch = samples().file("empty.txt", "");
    let from = |name| -> Run {
        let input = File::open(scratch.path(name)).unwrap();
        scratch.command(&["sizes.q"]).stdin(input).output().unwrap().into()
    };
    assert_eq!(from("cases.txt").answer(), "2\n0\n1\n");
    let fallback = from("empty.txt");
    assert!(fallback.stderr.contains("`data` block"), "{fallback}");
    assert_eq!(fallback.answer(), "2\n4\n");
}

#[test]
fn a_pipe_replaces_the_data_block_unless_it_is_blank_or_taken() {
    let scratch = samples();
    assert_eq!(scratch.pipe(&["sizes.q"], "5").answer(), "10\n");
    assert!(scratch.pipe(&["explain", "sizes.q"], "5").answer().starts_with("Board, 5 x 5"));
    assert_eq!(scratch.pipe(&["sizes.q"], "five").status, 1);
    for blank in ["", " \r\n"] {
        assert_eq!(scratch.pipe(&["sizes.q"], blank).answer(), "2\n4\n");
    }
    let verify = ["verify", "sizes.q", "--case", "1", "--solution", "-"];
    assert_eq!(scratch.pipe(&verify, "2 4 1 3").answer(), "valid\n");
}

#[test]
fn a_silent_pipe_is_refused_only_where_there_is_other_data() {
    let scratch = samples();
    let start = |arguments| scratch.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
    let patient = [start(&["sizes.q", "-"]), start(&["bare.q"])];
    let mut doubtful = start(&["sizes.q"]);
    let _silent = doubtful.stdin.take();
    let run = Run::from(doubtful.wait_with_output().unwrap());
    assert_eq!((run.status, &*run.stdout), (2, ""));
    assert!(run.stderr.contains("`-`") && run.stderr.contains("data` block"), "{run}");
    for mut child in patient {
        child.stdin.take().unwrap().write_all(b"5").unwrap();
        assert_eq!(Run::from(child.wait_with_output().unwrap()).answer(), "10\n");
    }
}

#[test]
fn output_does_not_depend_on_threads() {
    let scratch = samples();
    for line in [
        "queens.q -D n=10 --all",
        "queens.q -D n=30 --find=3",
        "heavy.q -D n=12",
        "guards.q -D n=6",
    ] {
        let with = |threads| scratch.line(&format!("{line} -j {threads}")).answer();
        assert_eq!(with(1), with(5), "{line}");
    }
}

#[test]
fn stats_go_to_standard_error() {
    let run = samples().line("queens.q --stats --strategy links");
    for word in ["plan:", "links", "steps: ", "time: "] {
        assert!(run.stderr.contains(word), "{run}");
    }
    assert_eq!(run.answer(), "92\n");
}

#[test]
fn a_sweep_leaves_a_long_listing_to_the_search() {
    let rules = "require at most 2 pieces per row, (col - 1) / 2";
    let scratch = Scratch::new().file("quotas.q", format!("board 6\nplace any stones\n{rules}"));
    let run = scratch.line("quotas.q --distinct --stats -j 1");
    assert!(run.stderr.contains("bits (finished)"), "{run}");
    assert_eq!(run.answer(), "77326\n");
}

/// None of these would end by itself, so each also shows that output streams.
#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let scratch = samples();
    let endless = [
        (["kings.q", "-D", "n=12", "--all"], ". . . . . . . . . . . ."),
        (["rooks.q", "-D", "r=2..9000000000000000000", "-q"], "2"),
    ];
    for (arguments, first_line) in endless {
        let mut child = scratch.command(&arguments).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert_eq!(lines.next().unwrap().unwrap(), first_line);
        drop(lines);
        let run = Run::from(child.wait_with_output().unwrap());
        assert_eq!((run.status, &*run.stderr), (0, ""));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_answer_that_cannot_be_written_is_a_failure() {
    let scratch = samples();
    let full = File::options().write(true).open("/dev/full").unwrap();
    let run = Run::from(scratch.command(&["queens.q"]).stdout(full).output().unwrap());
    assert_eq!(run.status, 1);
    assert!(run.stderr.contains("cannot write to standard output"), "{run}");
}

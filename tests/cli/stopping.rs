//! Time limits and signals.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};

use insta::assert_snapshot;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::samples::samples;
use crate::support::Run;

fn signal(child: Child, signal: Signal) -> Run {
    kill_process(Pid::from_child(&child), signal).unwrap();
    child.wait_with_output().unwrap().into()
}

/// Only death by Ctrl-C's own signal stops a shell's loop.
fn status_after(signal: Signal) -> i32 {
    if signal == Signal::INT { -signal.as_raw() } else { 130 }
}

#[test]
fn a_run_that_learnt_nothing_says_so() {
    assert_snapshot!(samples().transcript(&[
        "queens.q --time-limit 0",
        "queens.q --time-limit 0 --all",
        "queens.q --time-limit 0 --format json",
        "queens.q --time-limit 0 --find --format json",
        "queens.q --time-limit 0 -D n=4..9",
        "heavy.q --time-limit 0",
        "heavy.q --time-limit 0 --format json",
        "costs.dlx --time-limit 0 -q",
    ]));
}

#[test]
fn every_strategy_stops_with_a_bound() {
    let scratch = samples();
    for (strategy, n) in [("auto", 26), ("links", 26), ("bits", 26), ("sweep", 26), ("brute", 11)] {
        let run = scratch.line(&format!(
            "queens.q -D n={n} --no-symmetry --strategy {strategy} --time-limit 0.2"
        ));
        assert_eq!(run.status, 3, "{strategy}: {run}");
        let bound = run.stdout.trim_end().strip_prefix("at least ");
        assert!(bound.is_some_and(|bound| bound.parse::<u64>().is_ok()), "{strategy}: {run}");
    }
}

#[test]
fn a_stopped_listing_ends_with_how_far_it_got() {
    let scratch = samples();
    let run = scratch.line("queens.q -D n=18 --all --format columns --time-limit 0.3");
    let lines: Vec<_> = run.stdout.lines().collect();
    assert_eq!(lines.last().unwrap(), &format!("at least {}", lines.len() - 1));
    let json = scratch.line("queens.q -D n=18 --all --format json --time-limit 0.2");
    assert_eq!(serde_json::from_str::<Value>(&json.stdout).unwrap()["status"], "stopped");
    assert_eq!((run.status, json.status), (3, 3));
}

#[test]
fn a_stopped_optimisation_gives_its_best_as_unproved() {
    let scratch = samples();
    let problem = "guards.q -D n=24";
    let with_a_solution = |format| {
        let limited =
            |ms| scratch.line(&format!("{problem} --format {format} --time-limit {ms}ms"));
        let mut runs = [300, 2000, 20_000].into_iter().map(limited);
        let run = runs.find(|run| run.stdout.contains(['Q', 'q'])).unwrap();
        assert_eq!(run.status, 3);
        scratch.write("best", &run.stdout);
        let verdict = scratch.line(&format!("verify {problem} --solution best")).answer();
        (run.stdout, verdict.trim_end().rsplit(' ').next().unwrap().parse::<i64>().unwrap())
    };
    let (text, value) = with_a_solution("text");
    let headline = text.lines().next().unwrap();
    assert!(headline.starts_with(&format!("at most {value} and at least ")), "{headline}");
    assert!(headline.ends_with("not proved optimal"), "{headline}");
    let (json, value) = with_a_solution("json");
    let json: Value = serde_json::from_str(&json).unwrap();
    assert_eq!((&json["status"], &json["proved_optimal"]), (&"stopped".into(), &false.into()));
    assert!(json["bound"].as_i64().unwrap() < value, "{json}");
}

/// The first answer must arrive while the second case runs, so this also shows prompt flushing.
#[test]
fn a_signal_stops_a_count() {
    let scratch = samples().file("slow.txt", "4 26 5");
    for kind in [Signal::INT, Signal::TERM] {
        let mut child = scratch.command(&["sizes.q", "slow.txt"]).spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let mut text = String::new();
        output.read_line(&mut text).unwrap();
        let run = signal(child, kind);
        output.read_to_string(&mut text).unwrap();
        assert_eq!(run.status, status_after(kind), "{run}");
        assert!(text.starts_with("2\nat least ") && text.lines().count() == 2, "{text}");
    }
}

#[test]
fn ctrl_c_saves_before_the_process_dies() {
    let scratch = samples().file("slow.txt", "4 26");
    let line = ["sizes.q", "slow.txt", "--checkpoint", "saved", "--checkpoint-every", "1h"];
    let mut child = scratch.command(&line).spawn().unwrap();
    let mut output = child.stdout.take().unwrap();
    output.read_exact(&mut [0]).unwrap();
    // Let the second case be compiled, since nothing is saved if that is cut short.
    std::thread::sleep(std::time::Duration::from_millis(500));
    assert_eq!(signal(child, Signal::INT).status, status_after(Signal::INT));
    let saved = std::fs::read_to_string(scratch.path("saved")).unwrap();
    assert!(saved.contains(r#""sum":"2""#), "{saved}");
}

#[test]
fn waiting_for_input_can_be_stopped() {
    let scratch = samples();
    let waiting = |arguments: &[&str]| {
        let mut child = scratch.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
        let input = child.stdin.take().unwrap();
        (child, input)
    };
    let (child, _idle) = waiting(&["bare.q", "--time-limit", "0.1"]);
    let run = Run::from(child.wait_with_output().unwrap());
    assert_eq!((run.status, &*run.stdout), (3, "at least 0\n"));

    let (child, mut input) = waiting(&["bare.q"]);
    // More than a pipe holds, so that the reading has begun.
    input.write_all(&vec![b' '; 1 << 20]).unwrap();
    let run = signal(child, Signal::INT);
    assert_eq!((run.status, &*run.stdout), (status_after(Signal::INT), "at least 0\n"));
}

#[test]
fn a_reader_that_has_stalled_does_not_hold_up_a_signal() {
    let scratch = samples();
    let mut child = scratch.command(&["kings.q", "-D", "n=12", "--all"]).spawn().unwrap();
    let mut stalled = child.stdout.take().unwrap();
    stalled.read_exact(&mut [0]).unwrap();
    assert_eq!(signal(child, Signal::TERM).status, 130);
}

#[test]
fn every_tool_ends_on_a_signal() {
    let scratch = samples();
    let tools = ["explain -", "compare -", "export - --to dlx", "verify - --solution s", "merge -"];
    for (tool, kind) in tools.into_iter().zip([Signal::TERM, Signal::INT].into_iter().cycle()) {
        let arguments: Vec<_> = tool.split(' ').collect();
        let mut child = scratch.command(&arguments).stdin(Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        // More than a pipe holds, so that the tool has begun.
        input.write_all(&vec![b' '; 1 << 20]).unwrap();
        assert_eq!(signal(child, kind).status, status_after(kind), "{tool}");
    }
}

/// Each of these has a set-up that would run for minutes if it did not look for a stop.
#[test]
fn the_set_up_of_a_huge_problem_can_be_stopped() {
    let scratch = samples()
        .file("wide.q", "board 300\nplace 300 rooks\nrequire at most 2 rooks per row + col")
        .file("many.q", "board 400\nplace 9 queens")
        .file("heavy.q", "board 300\nplace 300 queens\nmaximize row * col % 17");
    for problem in ["wide.q --shard 1/2", "wide.q --all", "many.q --distinct", "heavy.q --count"] {
        assert_eq!(scratch.line(&format!("{problem} --time-limit 1")).status, 3, "{problem}");
    }
}

#[test]
fn a_deep_listing_keeps_within_the_memory_limit() {
    let scratch = samples().file("stones.q", "board 100\nplace any stones\nfind all");
    let script = "ulimit -d 200000; \"$0\" stones.q --memory-limit 20M -j 1 | head -n 10100";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_qsolve")]).current_dir(scratch.path(""));
    let run = Run::from(shell.output().unwrap());
    // The first hundred boards have 0 to 99 stones.
    let stones = run.stdout.split_whitespace().filter(|&cell| cell != ".").count();
    assert_eq!(stones, 4950, "{}", run.stderr);
}

/// The solution has 14,400 pieces, and the stack has under 75 bytes for each.
#[test]
fn no_strategy_recurses_as_deep_as_a_solution_is_long() {
    let rules = "board 120\nplace any stones\nrequire 1 stone per (row, col)";
    let scratch = samples().file("full.q", rules);
    for strategy in ["auto", "links", "sweep", "brute"] {
        let script = format!("ulimit -s 1024; exec \"$0\" full.q --strategy {strategy}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_qsolve")]).current_dir(scratch.path(""));
        shell.env("RUST_MIN_STACK", (1 << 20).to_string());
        assert_eq!(Run::from(shell.output().unwrap()).answer(), "1\n", "{strategy}");
    }
}

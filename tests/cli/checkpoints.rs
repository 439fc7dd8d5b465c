//! `--checkpoint`.

use std::fs;
use std::process::Child;
use std::thread::sleep;
use std::time::Duration;

use insta::assert_snapshot;

use crate::samples::samples;
use crate::support::{ROOT, Run, Scratch, fixture, reseal};

const MOST_KILLS: u64 = 10;

fn saved(scratch: &Scratch) -> String {
    fs::read_to_string(scratch.path("saved")).unwrap_or_default()
}

/// Tells whether the run saved something new before it ended.
fn await_save(scratch: &Scratch, child: &mut Child, before: &str) -> bool {
    while saved(scratch) == before {
        if child.try_wait().unwrap().is_some() {
            return false;
        }
        sleep(Duration::from_millis(1));
    }
    true
}

/// Kills the run again and again, at varied moments, and then lets it finish.
fn answer_despite_kills(scratch: &Scratch, problem: &str) -> String {
    let line = format!("{problem} --checkpoint saved --checkpoint-every 2ms");
    let mut resumed_midway = false;
    for kill in 0..MOST_KILLS {
        let before = saved(scratch);
        let line = format!("{line} -j {}", 1 + kill % 2);
        let mut child = scratch.command(&line.split(' ').collect::<Vec<_>>()).spawn().unwrap();
        if await_save(scratch, &mut child, &before) {
            sleep(Duration::from_millis(kill * 7 % 23));
        }
        child.kill().unwrap();
        let run = Run::from(child.wait_with_output().unwrap());
        assert!(run.status <= 0, "{run}");
        resumed_midway |= saved(scratch).contains(r#""pending":[["#);
    }
    assert!(resumed_midway, "{problem} was never killed in the midst of a case");
    scratch.line(&line).answer()
}

#[test]
fn a_count_survives_sigkill() {
    let answer = |problem| answer_despite_kills(&samples(), problem);
    assert_eq!(answer("queens.q -D n=13 --strategy links"), "73712\n");
    assert_eq!(answer("queens.q -D n=14 --distinct"), "45752\n");
    assert_eq!(answer("queens.q -D n=10..14"), "10 724\n11 2680\n12 14200\n13 73712\n14 365596\n");
}

#[test]
fn an_optimisation_survives_sigkill() {
    for problem in ["heavy.q -D n=22", "guards.q -D n=8 --count"] {
        let scratch = samples();
        assert_eq!(
            answer_despite_kills(&scratch, problem),
            scratch.line(problem).answer(),
            "{problem}"
        );
    }
}

#[test]
fn a_shard_survives_sigkill() {
    let scratch = samples();
    let problem = "queens.q -D n=14 --strategy links --shard";
    let first = answer_despite_kills(&scratch, &format!("{problem} 1/2"));
    let second = scratch.line(&format!("{problem} 2/2")).answer();
    assert_eq!(scratch.pipe(&["merge", "-"], &(first + &second)).answer(), "365596\n");
}

#[test]
fn each_stop_saves_the_bound_that_it_prints() {
    let scratch = samples();
    let line = "queens.q -D n=17 --strategy links --checkpoint saved --checkpoint-every 1h";
    let (mut bound, mut rises) = (0, 0);
    // The limit grows so that even a slow machine gets somewhere.
    for millis in (100..3000).step_by(100) {
        let run = scratch.line(&format!("{line} --time-limit {millis}ms"));
        let reached = run.stdout.trim_end().strip_prefix("at least ");
        let reached: u64 = reached.unwrap().parse().unwrap();
        if reached > bound {
            assert!(saved(&scratch).contains(&format!(r#""counted":"{reached}""#)));
            (bound, rises) = (reached, rises + 1);
        }
        if rises == 3 {
            return;
        }
    }
    panic!("resuming got no further than {bound}");
}

#[test]
fn a_finished_run_is_not_done_again() {
    let scratch = samples();
    scratch.line("queens.q --checkpoint saved").answer();
    scratch.write("saved", reseal(&saved(&scratch).replace(r#""sum":"92""#, r#""sum":"93""#)));
    scratch.write("same.q", "# Spelt another way\nboard 8\nplace 8 QUEENS\ncount\n");
    assert_eq!(scratch.line("same.q --checkpoint saved").answer(), "93\n");
}

#[test]
fn a_foreign_or_damaged_file_is_refused_and_left_alone() {
    let scratch = samples().file("other.txt", "4 3 2");
    scratch.line("sizes.q cases.txt --checkpoint saved").answer();
    let good = saved(&scratch);
    let same = "sizes.q cases.txt";
    let trials = [
        ("sizes.q other.txt", good.clone()),
        ("sizes.q cases.txt --distinct", good.clone()),
        ("sizes.q cases.txt --shard 1/2", good.clone()),
        ("sizes.q cases.txt --find", good.clone()),
        (same, good.replace(r#""sum":"2""#, r#""sum":"3""#)),
        (same, good[..good.len() / 2].to_owned()),
        (same, good.replace(r#""version":2"#, r#""version":3"#)),
        (same, scratch.line("queens.q --shard 1/1").answer()),
        (same, String::new()),
    ];
    let entry = |(problem, text): (&str, String)| {
        scratch.write("saved", &text);
        let transcript = scratch.transcript(&[&format!("{problem} --checkpoint saved")]);
        assert_eq!(saved(&scratch), text);
        transcript
    };
    let unwritable = ["queens.q --checkpoint absent/saved", "queens.q --checkpoint ."];
    assert_snapshot!(trials.map(entry).concat() + &scratch.transcript(&unwritable));
}

/// A limit on the size of files fails a write as a full disk does.
#[cfg(unix)]
#[test]
fn a_failed_save_keeps_the_last_good_file() {
    let scratch = samples();
    let line = "rooks.q -D r=2..20 -q --checkpoint saved --checkpoint-every 0";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("ulimit -f 1; exec \"$0\" {line}"), crate::support::BINARY]);
    let run = Run::from(shell.current_dir(scratch.path("")).output().unwrap());
    assert_eq!(run.status, 1, "{run}");
    assert!(run.stderr.contains("cannot write the checkpoint `saved`"), "{run}");
    let resumed = scratch.line(line);
    assert!(resumed.stderr.contains("resuming"), "{resumed}");
    assert_eq!(
        resumed.answer(),
        (2..=20).map(|r| format!("{}\n", r * (r - 1))).collect::<String>()
    );
}

#[test]
fn stored_version_2_files_are_finished_and_merged() {
    let stored = |name| fs::read_to_string(format!("{ROOT}/tests/stored/v2/{name}.json")).unwrap();
    let scratch = samples()
        .file("hoppers.q", "board 5\nplace any grasshoppers")
        .file("boards.q", "board 14 x 29\nwall where col == 15\nplace any queens\nrequire 1 queen per (row, col > 15) where col != 15");
    for (name, problem, answer) in [
        ("product", "boards.q", "133660435216\n"),
        ("hoppers", "hoppers.q", "179983\n"),
        ("sweep", "kings.q -D n=20 --mod 1000000007", "840602829\n"),
        ("optimum", "heavy.q -D n=22 -q", "475\n"),
    ] {
        scratch.write("saved", stored(format!("{name}.checkpoint")));
        assert!(saved(&scratch).contains(r#""pending":[["#), "{name} is midway");
        let resumed = scratch.line(&format!("{problem} --checkpoint saved"));
        assert!(resumed.stderr.contains("resuming"), "{resumed}");
        assert_eq!(resumed.answer(), answer, "{name}");
    }
    for (name, answer) in [("totals", "1 16 78 40 79\n"), ("product", "133660435216\n")] {
        let merged = scratch.pipe(&["merge", "-", "-q"], &stored(format!("{name}.shards")));
        assert_eq!(merged.answer(), answer, "{name}");
    }
}

#[test]
fn stored_version_1_checkpoints_are_finished() {
    let stored = [
        ("count.checkpoint.json", "queens.q -D n=11..12"),
        ("distinct.checkpoint.json", "queens.q -D n=12 --distinct"),
        ("optimum.checkpoint.json", "heavy.q -D n=22 -q"),
        ("balance.checkpoint.json", "armies.q -D n=6"),
    ];
    for (name, problem) in stored {
        let scratch = samples().file("saved", fixture(name));
        assert!(saved(&scratch).contains(r#""pending":[{"#), "{name} is midway");
        let resumed = scratch.line(&format!("{problem} --checkpoint saved"));
        assert!(resumed.stderr.contains("resuming"), "{resumed}");
        assert_eq!(resumed.answer(), scratch.line(problem).answer(), "{name}");
    }
}

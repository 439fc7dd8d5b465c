//! The subcommands beside the main command.

use insta::assert_snapshot;

use crate::samples::samples;
use crate::support::{Run, Scratch, run};

#[test]
fn help() {
    assert_snapshot!(Scratch::new().transcript(&["-h", "verify -h"]));
}

#[test]
fn no_arguments_gives_the_help_as_bad_usage() {
    let run = run(&[]);
    assert_eq!((run.status, &*run.stdout), (2, ""));
    assert!(run.stderr.contains("Examples:"), "{run}");
}

#[test]
fn completions_and_man_pages_know_the_flags() {
    let scratch = Scratch::new();
    for shell in ["bash", "zsh", "fish"] {
        let script = scratch.run(&["completions", shell]).answer();
        assert!(script.contains("time-limit") && script.contains("verify"), "{shell}");
    }
    assert!(scratch.line("man").answer().contains(r"\-\-checkpoint"));
    scratch.line("man --into man1").answer();
    let page = std::fs::read_to_string(scratch.path("man1/qsolve-export.1")).unwrap();
    assert!(page.contains(r"\-\-to"));
}

#[test]
fn pieces() {
    let own = "piece lance \"!\" = ray(-1, 0, 3) + step(1, 1)\npiece comet = leap(0, 40)\n";
    assert_snapshot!(Scratch::new().file("own.q", own).transcript(&[
        "pieces --from own.q",
        "pieces Knights",
        "pieces lance --from own.q",
        "pieces nightrider",
        "pieces knigth",
    ]));
}

#[test]
fn a_piece_answers_to_either_plural() {
    let scratch = Scratch::new()
        .file("late.q", "board 3\nplace 2 heroes\npiece hero = king")
        .file("tiles.q", "board 2\nplace 2 dominoes");
    let domino = scratch.line("pieces domino").answer();
    assert_eq!(scratch.line("pieces dominoes").answer(), domino);
    assert_eq!(scratch.line("pieces dominos").answer(), domino);
    assert!(scratch.line("explain tiles.q").answer().contains("dominoes: 2"));
    let late = scratch.line("late.q");
    assert!(late.stderr.contains("`heroes` is used before it is defined"), "{late}");
}

/// Up to the plan, whose words are the engine's.
fn understanding(run: Run) -> String {
    let text = run.answer();
    let (understood, plan) = text.split_once("\nPlan\n").unwrap();
    assert!(plan.contains("no solution") || plan.contains("Estimated work\n  about "), "{plan}");
    understood.to_owned()
}

#[test]
fn explain() {
    let scratch = samples();
    let lines = [
        "queens.q",
        "yard.q",
        "regions.q",
        "heavy.q",
        "armies.q",
        "guards.q",
        "rooks.q -D r=1",
        "pairs.dlx",
    ];
    let entry = |line| {
        format!(
            "$ qsolve explain {line}\n{}\n",
            understanding(scratch.line(&format!("explain {line}")))
        )
    };
    assert_snapshot!(lines.map(entry).concat());
}

#[test]
fn compare() {
    let run = samples().line("compare queens.q -D n=6 --time-limit 1h");
    let steps = |strategy| -> u64 {
        let row = run.stdout.lines().find(|row| row.starts_with(strategy)).unwrap();
        row.split_whitespace().nth(2).unwrap().replace(',', "").parse().unwrap()
    };
    assert!(steps("brute") > 10 * steps("links"), "{run}");
    insta::with_settings!({ filters => [(r" +[\d,]+ +[\d.]+ m?s\n", "  STEPS TIME\n"), (" +steps +time", "  steps time")] }, {
        assert_snapshot!(run);
    });
}

#[test]
fn compare_leaves_out_what_does_not_apply_and_says_if_none_finished() {
    let run = samples().line("compare queens.q -D n=40 --time-limit 0.2");
    assert_eq!(run.status, 3, "{run}");
    assert!(run.stderr.contains("no strategy finished"), "{run}");
    assert!(run.stdout.contains("at least"), "{run}");
}

#[test]
fn verify_accepts_what_qsolve_prints() {
    let scratch = samples()
        .file("many.q", "input repeat { n }\nboard n\nplace any kings\nmaximize row\n")
        .file("line.q", "board 1 x 3\nplace 1 rook\nmaximize col\n");
    let all = ["text", "columns", "json"];
    let problems = [
        ("two.q", "--all", &all[..], 2),
        ("yard.q", "", &all, 4),
        ("regions.q", "", &all, 1),
        ("queens.q -D n=0", "--find", &all, 1),
        ("heavy.q", "", &all, 1),
        ("line.q", "", &all, 1),
        ("guards.q", "--all", &all, 12),
        ("kings.q -D n=3", "--all", &all, 35),
        ("many.q cases.txt", "", &all, 3),
        ("pairs.dlx", "--all", &["text", "json"], 2),
        ("costs.dlx", "", &["text", "json"], 1),
    ];
    for (problem, goal, formats, count) in problems {
        for format in formats {
            scratch
                .write("s", scratch.line(&format!("{problem} {goal} --format {format}")).answer());
            let verdicts = scratch.line(&format!("verify {problem} --solution s")).answer();
            let valid = verdicts.lines().filter(|line| line.starts_with("valid"));
            assert_eq!(valid.count(), count, "{problem} as {format}");
        }
    }
}

#[test]
fn verify_names_the_broken_rule() {
    let scratch = samples();
    let queens = "queens.q -D n=4";
    let claims = [
        (queens, ".Q..\n...Q\nQ...\n..Q.\n"),
        (
            queens,
            "Solution 1\n4  · ♛ · ·\n3  · · · ♛\n2  ♛ · · ·\n1  · · ♛ ·\n   a b c d\n\n♛ queen\n",
        ),
        (queens, "2 4 1 3\n1 3 4 2\n"),
        (queens, "2 4 1 0"),
        (queens, "2 4 1 5"),
        (queens, "2 4 1"),
        (queens, ". Q . .\n. . . Q\nQ . . .\n"),
        (queens, ". Q . .\n. . . K\nQ . . .\n. . Q .\n"),
        (queens, ". Q . .\n. . Q\nQ . . .\n. . Q .\n"),
        (queens, r#"[{"row": 1, "col": 1, "piece": "rook"}]"#),
        (queens, r#"{"status": "complete", "count": "2"}"#),
        (queens, "\n"),
        ("heavy.q -D n=4", "1000\n2 4 1 3\n"),
        ("yard.q", ". . # G\nR . . .\n. R x .\n"),
        ("sizes.q cases.txt", "2 4 1 3\n"),
        ("sizes.q cases.txt --case 1", "2 4 1 3\n"),
        ("pairs.dlx", "a s:1\nb s:2\n"),
        ("pairs.dlx", "a s:1\n"),
        ("pairs.dlx", "a b\na b\n"),
        ("pairs.dlx", "a c\n"),
    ];
    let entry = |(problem, claim): (&str, &str)| {
        let line = format!("verify {problem} --solution -");
        let run = scratch.pipe(&line.split(' ').collect::<Vec<_>>(), claim);
        format!("$ qsolve {line}\n{}\n{run}\n", claim.trim_end())
    };
    assert_snapshot!(claims.map(entry).concat());
}

#[test]
fn export() {
    let scratch = samples().file("long.dlx", "extraordinary | s\nextraordinary s:crimson\n");
    assert_snapshot!(scratch.transcript(&[
        "export queens.q -D n=4 --to dlx",
        "export kings.q -D n=2 --to dlx",
        "export heavy.q -D n=1 --to dlx",
        "export long.dlx --to dlx",
        "export guards.q --to dlx",
        "export rooks.q --to dot",
        "export pairs.dlx --to dot",
        "export queens.q -D n=1..2 --to dot",
        "export sizes.q cases.txt --case 4 --to dot",
    ]));
}

/// What Knuth's programs ask of a file, beyond what qsolve's own reader does.
fn assert_knuth_would_read(text: &str) {
    let mut lines = text.lines().filter(|line| !line.starts_with('|'));
    let items = lines.next().unwrap().split(' ');
    assert!(items.map(|item| item.rsplit('|').next().unwrap()).all(|name| name.len() <= 8));
    for word in lines.flat_map(|line| line.split(' ')) {
        assert!(word.split_once(':').is_none_or(|(_, tint)| tint.len() == 1), "{word}");
        assert!(!word.starts_with("|-"), "{word}");
    }
}

#[test]
fn an_exported_matrix_has_the_same_solutions() {
    let scratch = samples()
        .file("most.q", "board 4\nplace any kings\nmaximize row - 2\n")
        .file("none.q", "board 3\nplace 0 kings\nplace 1..2 rooks\n");
    let problems = [
        "queens.q",
        "queens.q -D n=0",
        "rooks.q -D r=1",
        "rooks.q -D r=4 -D c=5",
        "kings.q",
        "two.q -D n=6",
        "yard.q",
        "regions.q",
        "armies.q",
        "heavy.q",
        "most.q",
        "none.q",
        "pairs.dlx",
        "costs.dlx",
    ];
    for problem in problems {
        let text = scratch.line(&format!("export {problem} --to dlx")).answer();
        assert_knuth_would_read(&text);
        scratch.write("out.dlx", &text);
        let exported = scratch.line("out.dlx --count");
        assert!(exported.stderr.is_empty() || exported.stdout == "0\n", "{problem}: {exported}");
        assert!(!exported.stderr.contains("dropped"), "{problem}");
        assert_eq!(
            exported.answer(),
            scratch.line(&format!("{problem} --count")).answer(),
            "{problem}"
        );
        if let Some((_, rest)) = text.split_once("the maximum is ") {
            let number =
                |text: &str| text.split_whitespace().next().unwrap().parse::<i64>().unwrap();
            let optimum = |problem| number(&scratch.line(&format!("{problem} -q")).answer());
            assert_eq!(number(rest) - optimum("out.dlx"), optimum(problem), "{problem}");
        }
    }
}

#[test]
fn verify_passes_over_a_case_without_a_solution() {
    let problem = "input repeat { n }\nboard n\nplace n queens\n";
    let scratch = Scratch::new()
        .file("best.q", format!("{problem}maximize 1"))
        .file("any.q", format!("{problem}find"))
        .file("some", "3 4")
        .file("both", "1 4");
    let verdicts = |problem: &str, format: &str| {
        scratch.write("s", scratch.line(&format!("{problem} --format {format}")).answer());
        scratch.line(&format!("verify {problem} --solution s")).answer()
    };
    for format in ["text", "columns", "json"] {
        let expected = "no solution to check\nvalid, with the value 4\n";
        assert_eq!(verdicts("best.q some", format), expected, "{format}");
    }
    assert_eq!(verdicts("any.q both", "columns"), "valid\nvalid\n");
}

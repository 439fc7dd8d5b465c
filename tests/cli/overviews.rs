//! `--sample`, `--heatmap` and `--forced`.

use itertools::Itertools;
use serde_json::Value;

use crate::support::Scratch;

const PROBLEMS: [&str; 7] = [
    "board 6\nblock at a1\nplace 5 queens",
    "board 3 x 4\nplace any dominoes\nplace 2 stones\nfix stone at a1\ncover",
    "board 4\ncolours black, white\nplace any kings of each colour\nrequire as many black as white\nmaximize pieces",
    "board 3 x 4\nplace at least 10 stones\nconnect stones as a loop",
    "board 4\nplace 4 rooks\nsymmetric under half turn",
    "board 4\nplace 4 queens\nplace 1 stone\nshield stones\nignore attacks between queens and stones",
    "board 3\nplace any kings\nfix king at a1\ncount by kings",
];

fn json(scratch: &Scratch, flags: &str) -> Value {
    serde_json::from_str(&scratch.line(&format!("p.q --format json {flags}")).answer()).unwrap()
}

/// The piece of a solution that holds a cell, whose row and column count from 0.
fn piece_on(solution: &Value, row: usize, col: usize) -> Option<&Value> {
    let holds = |piece: &&Value| match piece["cells"].as_array() {
        Some(cells) => cells.iter().any(|cell| cell[0] == row + 1 && cell[1] == col + 1),
        None => piece["row"] == row + 1 && piece["col"] == col + 1,
    };
    solution.as_array().unwrap().iter().find(holds)
}

fn cells(rows: &Value) -> impl Iterator<Item = (usize, usize, &Value)> {
    let rows = rows.as_array().unwrap().iter().enumerate();
    rows.flat_map(|(row, cells)| {
        cells.as_array().unwrap().iter().enumerate().map(move |(col, cell)| (row, col, cell))
    })
}

#[test]
fn each_question_agrees_with_the_listed_solutions() {
    for text in PROBLEMS {
        let scratch = Scratch::new().file("p.q", text);
        let all = json(&scratch, "--all")["solutions"].as_array().unwrap().clone();
        assert!(all.len() > 1, "{text}");

        let heatmap = json(&scratch, "--heatmap");
        assert_eq!(heatmap["count"], all.len().to_string(), "{text}");
        for (row, col, heat) in cells(&heatmap["heatmap"]) {
            let holding = all.iter().filter(|it| piece_on(it, row, col).is_some());
            assert_eq!(*heat, holding.count().to_string(), "{text}: {row} {col}");
        }

        for (row, col, forced) in cells(&json(&scratch, "--forced")["forced"]) {
            let kind =
                |solution| piece_on(solution, row, col).map(|it| (&it["piece"], &it["colour"]));
            match all.iter().map(kind).all_equal_value() {
                Ok(Some(kind)) => assert_eq!((&forced["piece"], &forced["colour"]), kind, "{text}"),
                Ok(None) => assert_eq!(forced, "empty", "{text}: {row} {col}"),
                Err(_) => assert_eq!(forced, "open", "{text}: {row} {col}"),
            }
        }

        let samples = json(&scratch, "--sample=20 --seed 5 -j 1");
        let drawn = samples["solutions"].as_array().unwrap();
        assert!(drawn.len() == 20 && drawn.iter().all(|it| all.contains(it)), "{text}");
        assert_eq!(json(&scratch, "--sample=20 --seed 5 -j 3"), samples, "{text}");
    }
}

#[test]
fn the_seed_of_unseeded_samples_draws_them_again() {
    let scratch = Scratch::new().file("p.q", "board 6\nplace any kings");
    let runs = [0, 1].map(|_| scratch.line("p.q --sample=3"));
    assert_ne!(runs[0].stdout, runs[1].stdout);
    let flag = runs[0].stderr.split('`').nth(1).unwrap();
    assert_eq!(scratch.line(&format!("p.q --sample=3 {flag}")).answer(), runs[0].stdout);
}

#[test]
fn the_seed_varies_what_is_found() {
    for text in [
        "board 8\nplace any dominoes\ncover",
        "board 8\nplace any kings",
        "board 9\nwall where (7 * row + 3 * col) % 11 == 0\nplace any rooks\ncover",
        "board 9\ncolours 9\nplace 9 rooks of each colour\nignore attacks between colours",
    ] {
        let scratch = Scratch::new().file("p.q", text);
        let found = (0..10).map(|seed| scratch.line(&format!("p.q --find --seed {seed}")).answer());
        assert!(found.unique().count() >= 9, "{text}");
    }
}

#[test]
fn a_stopped_question_shows_no_board_and_says_that_it_was_stopped() {
    let scratch = Scratch::new().file("p.q", "board 40 torus\nplace 40 queens");
    for (flag, answer) in
        [("--sample", "at least 0\n"), ("--heatmap", "at least 0\n"), ("--forced", "unknown\n")]
    {
        let run = scratch.line(&format!("p.q {flag} --time-limit 0.3"));
        assert_eq!((run.status, run.stdout.as_str()), (3, answer), "{run}");
    }
}

#[test]
fn the_three_questions_in_each_form() {
    let scratch = Scratch::new()
        .file("p.q", "let n = 4\nboard n\nplace n queens")
        .file("two.q", "board 2 x 3\nblock at c1\ncolours black, white\nplace 1 king of each colour\nfix black king at a1")
        .file("p.dlx", "a b | s\na\nb s\nb\na s:red\na b s\n");
    // A seed's samples are a promise to users, so these must never change by accident.
    insta::assert_snapshot!(scratch.transcript(&[
        "p.q -D n=6 --sample=2 --seed 1 --format columns",
        "p.q -D n=3 --sample --seed 1 -q",
        "p.q --heatmap",
        "p.q -D n=2 --heatmap",
        "p.q -D n=5 --heatmap --mod 3",
        "p.q --heatmap -q",
        "p.q --forced",
        "p.q -D n=3 --forced",
        "two.q --heatmap=white",
        "two.q --heatmap=rooks",
        "two.q --forced",
        "two.q --forced --format json",
        "p.dlx --heatmap",
        "p.dlx --forced",
        "p.dlx --sample=2 --seed 1",
        "p.q --heatmap --format fen",
        "p.q --forced --checkpoint saved",
    ]));
}

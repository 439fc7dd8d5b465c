//! `--format`.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::samples::samples;

#[test]
fn text_gives_each_kind_a_symbol() {
    assert_snapshot!(samples().transcript(&[
        "two.q --all",
        "yard.q --all -q",
        "yard.q",
        "regions.q",
        "pairs.dlx --all",
        "costs.dlx",
    ]));
}

#[test]
fn json() {
    assert_snapshot!(samples().transcript(&[
        "queens.q --format json",
        "queens.q -D n=4 --all --format json",
        "queens.q -D n=0 --find --format json",
        "queens.q -D n=3 --find --format json",
        "sizes.q cases.txt --format json",
        "heavy.q --format json",
        "heavy.q -D n=3 --format json",
        "guards.q --count --format json",
        "guards.q -D n=1 --all --format json",
        "costs.dlx --format json",
    ]));
}

#[test]
fn json_names_or_numbers_the_colour() {
    let scratch = samples();
    for (colours, first) in [("Rouge, Noir", json!("rouge")), ("2", json!(1))] {
        let rules = "place 1 Stones of each colour where col == colour\nfind";
        scratch.write("c.q", format!("board 1 x 2\ncolours {colours}\n{rules}"));
        let answer: Value =
            serde_json::from_str(&scratch.line("c.q --format json").answer()).unwrap();
        let expected = json!({"row": 1, "col": 1, "piece": "stone", "colour": first});
        assert_eq!(answer["solutions"][0][0], expected);
    }
}

#[test]
fn columns_and_fen() {
    let lines =
        ["queens.q -D n=6 --all", "two.q --all", "yard.q", "regions.q", "heavy.q", "queens.q"];
    let lines = lines.map(|line| ["columns", "fen"].map(|f| format!("{line} --format {f}")));
    let lines: Vec<_> = lines.iter().flatten().map(String::as_str).collect();
    assert_snapshot!(samples().transcript(&lines));
}

#[test]
fn svg() {
    assert_snapshot!(samples().transcript(&[
        "yard.q --format svg",
        "regions.q --format svg",
        "heavy.q --format svg",
        "queens.q -D n=3 --find --format svg",
        "kings.q --all --format svg",
    ]));
}

#[test]
fn a_symbol_stays_text_in_svg() {
    let scratch = samples().file("odd.q", "board 1\npiece imp \"<\" = king\nplace 1 imp\nfind");
    assert!(scratch.line("odd.q --format svg").answer().contains(">&lt;</text>"));
}

#[test]
fn an_option_line_cannot_command_the_terminal() {
    let scratch = samples().file("odd.dlx", "a\u{1b}[2J\na\u{1b}[2J\n");
    let run = scratch.line("odd.dlx --all");
    assert!(!run.to_string().contains('\u{1b}'), "{run}");
}

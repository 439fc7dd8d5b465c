//! The counted work and the winning methods on quick problems of every sort, so that a change to
//! planning shows in a diff. A new snapshot is no fault, but work that has grown needs a reason.

use crate::support::Scratch;

/// A weight from 0 to 46 for each cell, with no pattern.
const WEIGHT: &str = "let w = (7 * row * row + 3 * col * row + 11 * col * col * col) % 47";

const COUNTS: &[&str] = &[
    "board 15; place 15 queens",
    "board 14; place 14 queens; block where w < 3",
    "board 15; place 15 queens; count distinct",
    "board 17; place any kings",
    "board 8; place 8 knights",
    "board 40; place 4 queens",
    "board 30; place 30 bishops",
    "board 22; place 22 rooks; block where w < 18",
    "board 60; place 60 rooks; block where w < 1",
    "board 14; place any dominoes; cover",
    "board 4 x 15; place any pentominoes; cover; require 1 pentomino per shape",
    "board 12; colours 2; place 12 queens of each colour; ignore attacks between colours",
    "board 10; place 11 queens; place 1 stone; shield stones; ignore attacks between queens and stones",
    "board 12; place any kings; count by kings",
    "board 6; place 36 stones; connect stones by knight as a loop",
];

const FINDS: &[&str] = &[
    "board 400; place 400 queens; find",
    "board 70; place 70 amazons; find",
    "board 14 torus; place 14 queens; find",
    "board 8; colours 8; place 8 queens of each colour; ignore attacks between colours; find",
    "board 14; place any dominoes; cover; block at a1; block at n14; find",
    "board 16; place any kings; require 2 kings per row, col, (row + 2 * col) % 16; find",
    "board 8; colours 2; place 10 queens of each colour; ignore attacks within colours; find",
    "board 20; place 400 stones; connect stones by knight as a loop; find",
];

const OPTIMA: &[&str] = &[
    "board 22; place 22 queens; maximize w",
    "board 100; place 100 rooks; maximize w",
    "board 50; place any knights; block where w < 8; maximize knights",
    "board 24; place any kings; maximize w",
    "board 14; place any queens; wall where w < 8; maximize queens",
    "board 10 torus; place any queens; maximize queens",
    "board 11; place any queens; ignore attacks; cover; minimize queens",
    "board 10; place any knights; ignore attacks; cover; minimize knights",
    "board 14; place any knights; ignore attacks; cover; minimize 1 + w",
    "board 7; colours black, white; place any queens of each colour; ignore attacks within colours; \
     require as many black as white; maximize white",
];

/// The steps, the plan's first line, which has the work, and what finished in each portfolio. Where there is
/// no portfolio, the last line names the method.
fn summary(problem: &str) -> String {
    let scratch = Scratch::new().file("p.q", format!("{WEIGHT}\n{}", problem.replace("; ", "\n")));
    let flags = ["p.q", "-q", "--stats", "-j", "1", "--memory-limit", "1G"];
    let output = scratch.command(&flags).env("QSOLVE_CPU", "portable").output().unwrap();
    let stats = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{problem}\n{stats}");
    let from_plan = stats.lines().skip_while(|line| !line.starts_with("plan:")).skip(1);
    let plan: Vec<&str> = from_plan.take_while(|line| line.starts_with("  ")).collect();
    let steps = stats.lines().find(|line| line.starts_with("steps:")).unwrap();
    let mut winners: Vec<_> = plan.iter().filter_map(|it| it.split_once(" (finished)")).collect();
    if winners.is_empty() {
        winners.extend(plan[plan.len() - 1].split_once(':'));
    }
    let winners: String = winners.iter().map(|(line, _)| format!("  {}\n", line.trim())).collect();
    format!("{problem}\n  {steps}\n{}\n{winners}\n", plan[0])
}

#[test]
fn counts() {
    insta::assert_snapshot!(COUNTS.iter().copied().map(summary).collect::<String>());
}

#[test]
fn finds() {
    insta::assert_snapshot!(FINDS.iter().copied().map(summary).collect::<String>());
}

#[test]
fn optima() {
    insta::assert_snapshot!(OPTIMA.iter().copied().map(summary).collect::<String>());
}

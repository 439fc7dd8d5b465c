//! The exact words of the errors in shapes, hoppers, counts for each cell, loops, symmetry and goals.

use insta::assert_snapshot;

use crate::mistakes::{refusal, refusals, with_rooks};
use crate::support::Scratch;

#[test]
fn hoppers_and_lame_leapers() {
    assert_snapshot!(with_rooks(&[
        "piece p = hop queen",
        "piece p = hop()",
        "piece p = hop(king + cannon)",
        "piece p = over(domino)",
        "piece p = knight via (0, 1)",
        "piece p = leap(1, 2) via (0, 0)",
        "piece p = leap(1, 2) via (1)",
        "piece p = here",
        "shield",
        "shield pawns",
        "place 1 lion\npiece lion = king",
        "place lion kings\nlet lion = 1",
    ]));
}

#[test]
fn shapes() {
    assert_snapshot!(
        with_rooks(&[
            "piece p = shape",
            "piece p = shape { .. }",
            "piece p = shape {\nxx\npiece q = shape { x }",
            "piece p = shape { xx } unfliped",
            "piece p = domino unturned",
            "piece p = box(2)",
            "piece p = box(0, 2)",
            "piece p = shapes(0)",
            "piece p = domino + mao",
            "place size kings",
            "block where size > 1",
            "place 1 domino where shape == 1",
            "place 1 cells of domino",
            "grid g { abcd\nabcd\nabcd\nabcd }\nplace 1 domino\nminimize dominoes and g == \"a\"",
        ]) + &refusals(
            "a.q",
            ["board 4 torus\npiece p = shape { x..x } + domino\nplace 1 p\nrequire 1 p per shape",]
        )
    );
}

#[test]
fn counts_for_each_cell_or_piece() {
    assert_snapshot!(with_rooks(&[
        "require 1 rook around each",
        "require 1 rook around each cell",
        "require 1 rook around each rook by",
        "require 1 rook around cell by king",
        "require 1 rook arond each cell by king",
        "require 1 rook attacked each rook",
        "require 1 rook attacked by each cell",
        "require 1 rook attacking each king",
        "require 1 rook attacking each cell per row",
        "require 1 rook around each cell by grasshopper",
        "require 1 rook attacking each rook where rooks",
        "require 2 - row rooks attacking each cell",
        "require row rooks",
        "require col rooks per row",
        "place any trominoes\nrequire size pieces per row",
    ]));
}

#[test]
fn lists_and_functions() {
    let texts = [
        "maximize a",
        "maximize a[row]",
        "maximize a[0]",
        "maximize a[1, 1]",
        "maximize g[1]",
        "maximize g[1, 3]",
        "maximize g[1, 1, 1]",
        "maximize rooks[1]",
        "maximize b[1]",
        "let n = 2 ^ -1",
        "let n = 2 ^ 63",
        "let n = isqrt(-1)",
        "let n = gcd(4)",
        "let n = gcd(-9223372036854775808, 0)",
        "let d = row - col\nplace d kings",
        "let r = rooks\nblock where r",
        "let m = max(rooks, 1)\nmaximize m",
    ];
    let header = "input a[2]\ngrid g { 1 2\n3 4 }\nboard 4\nplace 4 rooks";
    let scratch = Scratch::new().file("a.q", "board 4\nlet d = row - col\nplace 4 rooks");
    let set = scratch.transcript(&["a.q -D d=1"]);
    let refuse = |text| {
        let scratch = Scratch::new().file("a.q", format!("{header}\n{text}")).file("a.txt", "1 2");
        refusal(&scratch, "a.q a.txt")
    };
    assert_snapshot!(texts.map(refuse).concat() + &set);
}

#[test]
fn loops() {
    assert_snapshot!(with_rooks(&[
        "for i in 1..4 block at (i, i)",
        "block at (i, i) for",
        "block at (i, i) for i = 1..4",
        "block at (i, i) for i in 4",
        "require 1 rook for row in 1..4",
        "place 1 king for i in 1..2",
        "block at (i, i) for i in 1..2, i in 1..2",
        "let i = 1\nblock at (i, i) for i in 1..2",
        "block at (i, j) for i in 1..j, j in 1..2",
        "block at (i, i) for i in 1..2\nblock at (i, 1)",
        "block at (i, i) for i in 1..4 if row > 1",
        "block at (i, j) for i in 1..2, j in i..i + 3",
    ]));
}

#[test]
fn symmetries() {
    let others = [
        "board 3 x 4\nplace 1 rook\nsymmetric under quarter turn",
        "board 3 cylinder\nplace 1 rook\ncount distinct under quarter turn",
    ];
    assert_snapshot!(
        with_rooks(&[
            "symmetric",
            "symmetric under flps",
            "symmetric under half",
            "symmetric under colours",
            "count distinct under colours",
            "count under turns",
            "block at a1\nsymmetric under half turn",
            "symmetric under (row, 1)",
            "symmetric under (row, col + 1)",
            "wall at b1\nsymmetric under (col, row)",
        ]) + &refusals("a.q", others)
    );
}

#[test]
fn goals_and_print() {
    assert_snapshot!(with_rooks(&[
        "count by",
        "count mod 0",
        "count mod 7 by row",
        "count by min(rooks, 1)",
        "count by row\nmaximize col",
        "maximize row\nminimize col",
        "find first",
        "find first 0",
        "print count",
        "print \"{count\"",
        "print \"a } b\"",
        "print \"{cuont}\"",
        "print \"{rooks}\"",
        "print \"{value}\"",
        "print \"{board}\"",
        "find\nprint \"{count}\"",
        "find\nprint \"yes\" else \"{board}\"",
        "count by row\nprint \"{count}\"",
        "print \"a\"\nprint \"b\"",
    ]));
}

#[test]
fn what_the_language_lacks() {
    let boards = ["board 4 x 4 x 4", "board 8 hex", "board 8 klein"];
    assert_snapshot!(
        with_rooks(&[
            "require connected rooks",
            "require rooks connected",
            "require 2 rooks adjacent",
            "require 1 rook per row distinct",
            "loop through rooks",
            "maximize attacks",
            "maximize sum of row",
            "maximize count(rooks)",
            "let n = if rows > 3 then 1 else 2",
            "if rows > 3",
        ]) + &refusals("a.q", boards)
    );
}

#[test]
fn sizes_past_the_limits() {
    let doubled: String = (0..16).map(|n| format!("let d{} = d{n} + d{n}\n", n + 1)).collect();
    let chained: String = (0..256).map(|n| format!("let d{} = d{n}\n", n + 1)).collect();
    let names = ["a", "b", "c", "d", "e", "f", "g", "h", "i"].map(|it| format!("{it} in 1..1"));
    let texts = [
        "piece p = shapes(11)".to_owned(),
        "piece p = shapes(8)\nplace 1 p".to_owned(),
        "piece p = box(500, 500)\nplace 1 p".to_owned(),
        "piece p = box(5000, 5000)\nplace 1 p".to_owned(),
        "block at a1 for i in 1..9223372036854775807".to_owned(),
        "block at a1 for i in 1..100000, j in 1..100000".to_owned(),
        "block where row == i for i in 1..1000".to_owned(),
        format!("block at a1 for {}", names.join(", ")),
        format!("let d0 = row\n{doubled}"),
        format!("let d0 = row\n{chained}"),
        format!("let n = 1{}", " ^\n1".repeat(129)),
    ];
    assert_snapshot!(refusals("a.q", texts.map(|it| format!("board 1000\nplace 0 kings\n{it}"))));
}

#[test]
fn doubtful_rules() {
    let texts = ["place 1 domino\nblock at b1, a2\nfix domino at a1"];
    let warnings = texts.map(|text| {
        let case = qsolve::Model::parse(&format!("board 3\n{text}")).unwrap().case().unwrap();
        case.warnings().iter().map(|warning| warning.render(false) + "\n\n").collect::<String>()
    });
    assert_snapshot!(warnings.concat());
}

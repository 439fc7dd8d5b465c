//! Why there is no solution, or no way to ask for one.

use insta::assert_snapshot;
use qsolve::{Model, Options};

use crate::support::Scratch;

/// The causes as `LINE: TEXT`. In the problem, `;` ends a line.
fn causes(text: &str) -> Option<Vec<String>> {
    let case = Model::parse(&text.replace("; ", "\n")).unwrap().case().unwrap();
    let conflict = case.conflict(&Options::new()).unwrap()?;
    assert!(conflict.is_minimal(), "{text}");
    Some(conflict.causes().iter().map(|it| format!("{}: {}", it.line, it.text)).collect())
}

#[test]
fn the_causes_are_the_statements_that_matter() {
    let table = [
        ("board 3; place 3 queens", "2: place 3 queens"),
        (
            "board 8; place 8 queens; fix queen at a1, h3; fix queen at (7, 2)",
            "3: fix queen at a1; 4: fix queen at (7, 2)",
        ),
        (
            "board 4; place 4 queens; fix queen at a1; cover",
            "2: place 4 queens; 3: fix queen at a1",
        ),
        (
            "board 4; block at d4; block where row == 2; place any rooks; require 1 rook per row",
            "3: block where row == 2; 5: require 1 rook per row",
        ),
        (
            "board 3; wall at a1; place any kings; fix king at a1",
            "2: wall at a1; 4: fix king at a1",
        ),
        (
            "board 4; place 1 king; require at most 1 king per row; cover; maximize row",
            "2: place 1 king; 4: cover",
        ),
        (
            "board 3; place 2 stones; place at most 1 wazir; require as many stones as wazirs",
            "2: place 2 stones; 3: place at most 1 wazir; 4: require as many stones as wazirs",
        ),
        // The wall lets the rooks stand, so they are not to blame.
        (
            "board 1 x 3; wall at b1; place any rooks; fix rook at a1, c1; require 0 rooks at c1",
            "4: fix rook at c1; 5: require 0 rooks at c1",
        ),
        (
            "board 1 x 4; place any rooks; place any stones; shield stones; \
             ignore attacks between rooks and stones; fix rook at a1, c1; require 0 stones at b1",
            "6: fix rook at a1; 6: fix rook at c1; 7: require 0 stones at b1",
        ),
        (
            "board 3; place any kings; require 2 kings around each cell by wazir at a1; cover",
            "3: require 2 kings around each cell by wazir at a1",
        ),
        (
            "board 6; place 6 rooks; fix rook at (i, 1 + i / 2) for i in 1..3",
            "3: fix rook at (2, 2); 3: fix rook at (3, 2)",
        ),
        (
            "board 4; place 3 stones; require at most 2 stones per row; symmetric under half turn",
            "2: place 3 stones; 4: symmetric under half turn",
        ),
        ("board 4; block at a1, d4; place any dominoes; cover", "2: block at a1, d4; 4: cover"),
        (
            "board 3; place any stones; connect stones; fix stone at c3, c1; \
             require 0 stones where row == 2",
            "3: connect stones; 4: fix stone at c3; 4: fix stone at c1; \
             5: require 0 stones where row == 2",
        ),
    ];
    for (text, expected) in table {
        assert_eq!(causes(text).unwrap().join("; "), expected, "{text}");
    }
}

/// A Latin square in which the second row has no room for a 1.
const SQUARE: &str = "grid clue {; 1 2 . .; . . 2 3; . 1 . .; . . . .; }; board clue; colours 4; \
                      ignore attacks between colours; place 4 rooks of each colour";

#[test]
fn givens_are_named_one_by_one_however_they_are_stated() {
    let cells = |causes: Vec<String>| {
        let cells = causes.iter().filter_map(|cause| Some(cause.split_once(" at ")?.1));
        cells.collect::<Vec<_>>().join(" ")
    };
    let fixed = causes(&format!("{SQUARE}; fix rook of colour clue where clue != \".\"")).unwrap();
    assert!(fixed.contains(&"11: fix rook of colour 2 at (2, 3)".to_owned()), "{fixed:?}");
    assert_eq!(cells(fixed), "(1, 1) (2, 3) (2, 4) (3, 2)");
    let placed = causes(&format!("{SQUARE} where clue == colour or clue == \".\"")).unwrap();
    assert_eq!(placed[0], "10: place 4 rooks of each colour");
    assert!(placed.contains(&"10: only rook of colour 2 at (2, 3)".to_owned()), "{placed:?}");
    assert_eq!(cells(placed), "(1, 1) (2, 3) (2, 4) (3, 2)");
}

#[test]
fn clues_are_named_one_by_one() {
    let table = [
        (
            "board 3; place any stones; require 2 * row - 2 stones per row",
            "3: require 2 * row - 2 stones per row  # row 3 needs 4",
        ),
        (
            "board 1 x 5; place any stones; \
             require col / 2 stones around each cell by wazir at a1, c1, e1",
            "3: require col / 2 stones around each cell by wazir at a1, c1, e1  # (1, 5) needs 2",
        ),
        (
            "board 3; place any rooks; require k rooks where row == k for k in 1..2",
            "3: require k rooks where row == k for k = 2",
        ),
        (
            "grid cage {; A A B; C D B; C D D; }; grid total {; 3 3 6; 5 6 6; 5 6 6; }; board cage; \
             colours 3; ignore attacks between colours; place 3 rooks of each colour; \
             sum colour to total per cage",
            "15: sum colour to total per cage  # cage B needs 6",
        ),
        (
            "board 1 x 6; colours 2; place any stones of each colour; cover; \
             forbid colour >= colour[row, col + 1] at a1, b1, e1",
            "4: cover; 5: forbid colour >= colour[row, col + 1] at a1, b1, e1  # at (1, 1); \
             5: forbid colour >= colour[row, col + 1] at a1, b1, e1  # at (1, 2)",
        ),
    ];
    for (text, expected) in table {
        assert_eq!(causes(text).unwrap().join("; "), expected, "{text}");
    }
}

#[test]
fn a_case_with_a_solution_has_no_conflict() {
    assert_eq!(causes("board 4; place 4 queens; fix queen at b1"), None);
    let cover = Model::parse_dlx("a b\na\n").unwrap().case().unwrap();
    assert_eq!(cover.conflict(&Options::new()).unwrap(), None);
}

#[test]
fn a_single_case_says_why() {
    let scratch = Scratch::new()
        .file("a.q", "let n = 8\nboard n\nplace n queens\nfix queen at a1, b2, h5\n")
        .file("b.q", "input repeat { n }\nboard n\nplace 3 queens\ndata { 3 4 }")
        .file("c.q", "board 4\nblock at b2\nplace 2 kings\nfix king at b2\n")
        .file("d.q", "board 8\nplace 8 queens\n");
    assert_snapshot!(scratch.transcript(&[
        "a.q",
        "a.q --find -q",
        "a.q -D n=8..9",
        "b.q",
        "c.q",
        "d.q --mod 2",
    ]));
    assert_eq!(scratch.line("a.q --shard 1/2").stderr, "");
    assert!(scratch.line("explain a.q").answer().contains("a.q:4: fix queen at b2"));
    assert!(!scratch.line("explain d.q").answer().contains("cannot"));
}

#[test]
fn a_run_gives_up_where_the_work_is_more_than_a_moment() {
    let text = "board 400\nplace any rooks\nfix rook at (1, 1), (1, 2)\nrequire 1 rook per row";
    let scratch = Scratch::new().file("a.q", text);
    assert!(!scratch.line("a.q").stderr.contains("a.q:3"));
    assert!(scratch.line("explain a.q").answer().contains("a.q:3: fix rook at (1, 2)"));
}

#[test]
fn what_the_language_lacks_is_not_blamed_on_a_name() {
    let rules = ["require 1 stone per diagonal", "require 1 stone per box", "minimize distance"];
    for rule in rules {
        let error = Model::parse(&format!("board 4\nplace 2 stones\n{rule}")).unwrap_err();
        assert!(error.message().starts_with("the language has no"), "{rule}: {error}");
    }
    assert!(Model::parse("let distance = 2\nboard distance\nplace 2 stones").is_ok());
}

//! Shields, hoppers, shapes, counts for each cell, loops and symmetry: what their text means.

use std::collections::HashSet;

use crate::support::Scratch;

#[track_caller]
fn answer(text: &str) -> String {
    let scratch =
        Scratch::new().file("a.q", text).file("lib.q", "piece bar = box(1, k) for k in 1..2");
    let run = scratch.line("a.q -q");
    assert_eq!(run.status, 0, "{text}\n{run}");
    run.stdout.trim_end().replace('\n', " ")
}

/// Every word that has a meaning and is not reserved, and some plurals and stems of those.
const FREE_WORDS: &str = "around attacked attacking box by case cell cells columns digits else empty \
    first flips for gcd half here hop in isqrt mod over print quarter shape shapes shield shifts size \
    symmetric turn turns under unflipped unturned value via \
    cannon cannons domino dominoe dominoes elephant elephants grasshopper grasshoppers lion lions \
    mao maos moa moas pentomino pentominos superqueen superqueens tetromino tetrominoes tromino";

/// `$` is the word. They use it wherever a name can stand, also at the start of a continued line.
const USES: [(&str, &str); 6] = [
    (
        "let $ = 3\nlet n = 1 +\n$ - 1\nboard $ x n\npiece p = ride(0, 1, $)\nplace $ p\n\
         require 0..$ p per row % $ where col <= $\nfind $ - 1",
        "2",
    ),
    ("input $, repeat $ { n }\ndata { 1 2 }\nboard n\nplace $ rook\nfind $", "1"),
    ("grid $ { 1 2 }\nboard $\nplace any stones\nrequire 1 stone per $\nmaximize $", "3"),
    (
        "piece $ = rook\npiece q = $ +\n$\nboard 3\nplace 3 $s\nfix $ at a1\nrequire 1 $ per row\n\
         require 3 $es\nmaximize $",
        "3",
    ),
    (
        "piece $ = rook\ngrid g { 1 2 }\ncolours red, blue\nboard g\nplace 1 red $\nplace 1 blue $ at a1\n\
         require 1 red $ per g where g > 1\nrequire as many red $ as blue $\nrequire 1 red $\n\
         ignore attacks between red $ and blue $",
        "1",
    ),
    (
        "colours red,\n$\nboard 2\nplace 1 $ rook\nplace 0 red rooks\nrequire 1 $\nrequire 1 $ pieces\n\
         require 1 $ rook where $",
        "4",
    ),
];

#[test]
fn a_file_may_take_any_word_that_is_not_reserved() {
    for (word, (text, expected)) in itertools::iproduct!(FREE_WORDS.split(' '), USES) {
        let text = text.replace('$', word);
        let model = qsolve::Model::parse(&text).unwrap_or_else(|error| panic!("{text}\n{error}"));
        let case = model.case().unwrap_or_else(|error| panic!("{text}\n{error}"));
        let found = case.solve(case.goal(), &qsolve::Options::new().threads(1)).unwrap();
        let found =
            found.optimum().map_or_else(|| found.count().unwrap().to_string(), |it| it.to_string());
        assert_eq!(found, expected, "{text}");
    }
}

#[test]
fn a_word_can_be_a_name_and_a_keyword_in_one_statement() {
    let table = [
        ("let for = 2\nboard 3\nplace any stones\nfix stone at (for, in) for in in 1..for", "128"),
        ("let mod = 5\nboard 3\nplace 1 stone\ncount mod mod", "4"),
        ("let first = 2\nboard 3\nplace 1 stone\nfind first first", "2"),
        (
            "piece around = king\ncolours a, b\nboard 1 x 3\nplace 2 a arounds\nignore attacks\n\
          require 1 a around around each a around by around",
            "2",
        ),
        ("board 2\nplace 1 stone\nblock at (size, lion) for size in 1..2, lion in 1..1", "2"),
        ("piece domino = domino + king\nboard 3\nplace 2 dominoes", "8"),
    ];
    for (text, expected) in table {
        assert_eq!(answer(text), expected, "{text}");
    }
}

#[test]
fn powers_roots_and_entries_have_their_values() {
    let table = [
        ("2 ^ 3 ^ 2", "512"),
        ("-2 ^ 2", "-4"),
        ("(-2) ^ 3 * 2", "-16"),
        ("2 * 3 ^\n2", "18"),
        ("0 ^ 0", "1"),
        ("(-1) ^ 9223372036854775807", "-1"),
        ("(-2) ^ 63", "-9223372036854775808"),
        ("gcd(-12, 18) + gcd(0, 0)", "6"),
        ("isqrt(24) + isqrt(25)", "9"),
        ("a[3] * g[2, 1] + tall[a[1]]", "26"),
        ("early + hole[1, 1] + 2 * near", "4"),
    ];
    let header = "input a[3], hole[1] cells\ndata { 2\n4 6 1 1 }\ngrid g { 1 2\n3 4 }\ngrid tall { 7\n8 }\n\
                  board 1\nlet early = hole[1, 1]\nlet near = row == col\nplace 1 stone";
    for (expr, expected) in table {
        assert_eq!(answer(&format!("{header}\nmaximize {expr}")), expected, "{expr}");
    }
}

/// The answers are small enough to count by hand.
#[test]
fn shapes_take_their_cells() {
    let table = [
        ("board 2 x 3\npiece p = stone + domino\nplace 1 p", "7"),
        ("board 2 x 3\npiece p = box(1, 2) unturned\nplace 1 p", "4"),
        ("board 3 x 3\npiece p = shape { #..\n### } unflipped\nplace 1 p", "8"),
        ("board 1 x 2 torus\npiece p = shape { x..x }\nplace 1 p", "1"),
        ("board 1 x 2 torus\npiece p = shape { x.x }\nplace 1 p", "0"),
        ("board 3 x 20\nplace at most 11 pentominoes\nrequire 1 pentomino per shape", "0"),
        ("board 2\npiece p = box(k, k) for k in 1..0\nplace 1 p", "4"),
        ("use \"lib.q\"\nboard 1 x 3\nplace 1 bar where size == 2 or col == 1", "3"),
        ("use \"lib.q\"\nboard 1 x 3\nplace any bars\nfix bar where col == 2 and size == 2", "4"),
        ("use \"lib.q\"\nboard 1 x 4\nplace any bars\nrequire 3 - size bars per size", "3"),
        (
            "board 1 x 4\nplace 1 domino\nplace any stones\nrequire as many cells of dominoes as stones",
            "3",
        ),
        (
            "board 2\npiece p = box(1, 1)\nplace 1 p\nplace any stones\nrequire 1 piece per shape",
            "4",
        ),
    ];
    for (text, expected) in table {
        assert_eq!(answer(text), expected, "{text}");
    }
}

#[test]
fn shifts_are_those_that_keep_the_board() {
    let classes =
        |board: &str| answer(&format!("board {board}\nplace 1 stone\ncount distinct under shifts"));
    assert_eq!(classes("3 x 4 torus"), "1");
    assert_eq!(classes("3 x 4 cylinder"), "3");
    assert_eq!(classes("{ x..x.. } cylinder"), "2");
    assert_eq!(classes("{ x...\n..x. } torus"), "3");
    assert_eq!(classes("{ x...\n..#. } torus"), "6");
}

#[test]
fn betza_says_what_the_moves_say() {
    let pairs = [
        ("gQ", "grasshopper"),
        ("mRcpR", "cannon"),
        ("pW", "cannon"),
        ("nN", "mao"),
        ("nA", "elephant"),
        ("nfD", "step(-2, 0) via (-1, 0)"),
        ("nWLJ", "wazir + camel + zebra"),
    ];
    let of = |moves: &str| fingerprint(&format!("piece p = {moves}\nboard 2\nplace 1 p"));
    for (notation, moves) in pairs {
        assert_eq!(of(&format!("betza \"{notation}\"")), of(moves), "{notation}");
    }
}

#[track_caller]
fn fingerprint(text: &str) -> String {
    let stored = Scratch::new().file("a.q", text).line("a.q --shard 1/1 -j 1").answer();
    stored.split_once(r#""fingerprint":""#).unwrap().1[..32].to_owned()
}

/// Version 0.1.0 gave this value, and stored files carry it.
#[test]
fn a_fingerprint_never_changes() {
    let text = "board 4 x 5 cylinder\nblock at a1\nwall at (2, 2)\ncolours red, blue\n\
                piece hawk = betza \"fF2bW\"\nplace 1..2 hawks of each colour where row + colour > 2\n\
                place at most 1 red rook\nfix red hawk at (3, 3)\n\
                require at most 2 pieces per (row, colour), col where row > 1\n\
                require 0..3 pieces per row where row > 9\nrequire at least 1 blue\n\
                require as many red as blue\ncover where row == 4 and col == 3\n\
                ignore attacks between colours\nignore attacks within hawks\nmaximize row * colour";
    assert_eq!(fingerprint(text), "e5f3531545368c3d6c0269fd97d4dc7f");
}

#[test]
fn every_form_changes_the_fingerprint() {
    let moves = [
        "nothing",
        "rook",
        "hop(rook)",
        "over(rook)",
        "leap(1, 2) via (0, 1)",
        "leap(1, 2) via (1, 1)",
        "box(1, 2)",
        "box(1, 2) unturned",
        "box(2, 1) unturned",
        "box(9, 9)",
    ];
    let rules = [
        "shield p",
        "shield stones",
        "require 1 p per row",
        "require row p per row",
        "require 1 cells of p per row",
        "require as many p as stones",
        "require as many cells of p as stones",
        "require 1 p attacking each cell",
        "require 2 p attacking each cell",
        "require 1 cells of p attacking each cell",
        "require 1 stone attacking each cell",
        "require 1 p attacking each empty cell",
        "require 1 p attacking each p",
        "require 1 p attacked by each p",
        "require 1 p around each p by king",
        "require 1 p around each p by wazir",
        "require 1 p around each p by wazir + here",
        "symmetric under half turn",
        "symmetric under (col, row)",
        "count distinct",
        "count distinct under turns",
        "count distinct under turns, colours",
        "count by row",
        "count by col",
        "count mod 7",
        "count mod 8",
    ];
    let rules = rules.map(|rule| ("box(1, 2)", rule));
    let mut seen = HashSet::new();
    for (moves, rule) in moves.map(|moves| (moves, "")).into_iter().chain(rules) {
        let places = "place 1 p of each colour\nplace 0 stones of each colour\nignore attacks within colours";
        let text = format!("piece p = {moves}\ncolours 2\nboard 3\n{places}\n{rule}");
        assert!(seen.insert(fingerprint(&text)), "{text}");
    }
}

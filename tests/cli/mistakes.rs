//! The exact words of every error in a problem, data or `.dlx` file.

use insta::assert_snapshot;

use crate::support::Scratch;

/// Runs a command that must be refused, and gives what it said.
#[track_caller]
pub fn refusal(scratch: &Scratch, arguments: &str) -> String {
    let run = scratch.line(arguments);
    assert_eq!((run.status, run.stdout.as_str()), (1, ""), "{run}");
    run.stderr + "\n"
}

pub fn refusals(name: &str, texts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let refuse = |text| refusal(&Scratch::new().file(name, text), name);
    texts.into_iter().map(refuse).collect()
}

/// Each text comes after a board and a `place`.
pub fn with_rooks(texts: &[&str]) -> String {
    let whole = |text| format!("board 4\nplace 4 rooks\n{text}\n");
    refusals("a.q", texts.iter().map(whole))
}

/// Each pair is the items of an `input` and the data.
fn with_data(pairs: &[(&str, &str)]) -> String {
    let refuse = |(items, data): &(&str, &str)| {
        let problem = format!("input {items}\nboard 2\nplace 2 rooks\n");
        let scratch = Scratch::new().file("a.q", problem).file("a.txt", data);
        refusal(&scratch, "a.q a.txt")
    };
    pairs.iter().map(refuse).collect()
}

#[test]
fn files_that_are_not_text() {
    let files: [&[u8]; 5] = [
        b"PK\x03\x04rest",
        b"{\\rtf1 board 8}",
        b"b\0o\0a\0r\0d\0",
        b"\xff\xfeb\0o",
        b"board 8\nlet caf\xe9 = 1\n",
    ];
    let scratch = Scratch::new().file("folder/a.q", "");
    let unreadable = refusal(&scratch, "absent.q") + &refusal(&scratch, "folder");
    assert_snapshot!(refusals("a.q", files) + &unreadable);
}

#[test]
fn unbalanced_brackets() {
    assert_snapshot!(with_rooks(&[
        "block at (1, 2\ncount",
        "block at (1, 2]",
        "block at d4)",
        "use \"pieces.q\ncount",
        "grid g {\n1 2",
        "grid g {\n1 2\ngrid h {\n3 4\n}",
        "input repeat { n\ncount",
    ]));
}

#[test]
fn unknown_statements() {
    assert_snapshot!(with_rooks(&[
        "maxmize row",
        "solve",
        "n = 8",
        "1 2 3",
        "// comment",
        "maximize row\n  + col",
        "require 1 rook\n  per row",
    ]));
}

#[test]
fn missing_and_stray_words() {
    assert_snapshot!(with_rooks(&[
        "let",
        "let row = 1",
        "let n 8",
        "let n =\ncount",
        "let n = 1 +",
        "let n = (1 2)",
        "let n = abs 1",
        "grid g",
        "input",
        "input rows, cols",
        "input g[2] of labels",
        "input g[2, 2] of",
        "input g[2] cells from 2",
        "input repeat { n m }",
        "input repeat { n, stop n }",
        "board",
        "board 8 by 8",
        "board 8 x 8 tours",
        "block",
        "block (1, 2)",
        "block at a1,\ncount",
        "block at (1 2)",
        "colours black white",
        "colours black,",
        "piece p",
        "piece p =",
        "piece p = rook +",
        "piece p = leap 1, 2",
        "piece p = rook, bishop",
        "use pieces.q",
        "place",
        "place kings",
        "place at 2 kings",
        "place 2 kings of colour",
        "place 2 kings of each",
        "place 2 kings wehre row == 1",
        "place 2 kings count",
        "fix rook",
        "require 1 rook per",
        "require as rooks",
        "require as many rooks",
        "ignore",
        "ignore attacks within",
        "ignore attacks between rooks",
        "count distnct",
        "maximize",
    ]));
}

#[test]
fn habits_from_other_languages() {
    assert_snapshot!(with_rooks(&[
        "block where row = 1",
        "block where row =< 1",
        "block where row => 1",
        "block where row == 1 && col == 1",
        "block where row == 1 || col == 1",
        "block where !row",
        "block where row == 'a'",
        "let n = 2 ** 3",
        "let n = 8 // the size",
        "let n = 8;",
        "let n = 2.5",
        "let n = sqrt(4)",
        "grid weight { 1 }\nmaximize weight[row][col]",
        "let n = 2\nlet m = nxn",
    ]));
}

#[test]
fn expressions() {
    assert_snapshot!(with_rooks(&[
        "block where 1 < row < 3",
        "block where row == 1 or 3",
        "block where row == 1 or -3",
        "block where \"a\" and row",
        "let n = 9223372036854775808",
        "let n = abs(1, 2)",
        "let n = min(1)",
        "let n = 9223372036854775807 + 1",
        "let n = -9223372036854775808 / -1",
        "let n = abs(-9223372036854775808)",
        "let n = -(-9223372036854775808)",
        "block at d4\nblock where 1 / (row - col + 3) > 9",
        "let n = \"a\"",
        "block where \"a\" < \"b\"",
        "grid g {\n1111\n1111\n11l1\n1111\n}\nmaximize g",
        "grid g { 1 2 }\nblock where row > 9 and g",
    ]));
}

#[test]
fn names() {
    assert_snapshot!(with_rooks(&[
        "let size = 1\nlet n = szie",
        "let n = m\nlet m = 1",
        "let n = n",
        "let n = 1\ngrid N { 1 }",
        "let kings = 1\nplace kings kings",
        "let towers = 1\npiece tower = rook",
        "piece rook = king",
        "piece king = rook\npiece king = bishop",
        "piece ax = rook\npiece axe = king\nplace 1 axes",
        "place 1 knigt",
        "place 1 dragon",
        "place 1 dragons\npiece dragon = rook",
        "let n = 1\nplace 1 n",
        "place row kings",
        "place rooks kings",
        "block where rooks",
        "maximize kings",
        "maximize max(rooks, 1)",
        "minimize abs(1 - pieces)",
    ]));
}

#[test]
fn whole_problems() {
    let texts = [
        "",
        "board 4",
        "let n = rows\nboard 4",
        "board cols x 4",
        "board -1\nplace 1 rook",
        "board 4\nboard 5",
        "board {\n. X\n. .\n}",
        "board {\n.. .\n. .\n}",
        "board {\n..\n...\n...\n}",
        "grid g {\n1,2\n3,,4\n}",
        "grid g { 1 99999999999999999999 }",
        "input h[1] cells\nboard h",
    ];
    assert_snapshot!(refusals("a.q", texts));
}

#[test]
fn rules() {
    assert_snapshot!(with_rooks(&[
        "count\nfind",
        "find 0",
        "place 1 rook",
        "place 1 piece",
        "place 1 king torus",
        "place -1 kings",
        "place 3..2 kings",
        "block at (0, 1)",
        "wall at e1",
        "cover at a5",
        "fix king at a1",
        "fix pieces at a1",
        "require 1 rook per 2",
        "require 1 rook per row or col",
        "require 1 rook per (row, row and col)",
        "place 1 king of each colour",
        "place 1 black king",
        "maximize colour",
        "ignore attacks within colours",
    ]));
}

#[test]
fn colours() {
    let texts = [
        "colours black",
        "colours 0\nplace 1 rook of each colour",
        "colours 2\ncolors 3",
        "colours red, red",
        "colours 2\nplace 1 rook",
        "colours red, blue\nplace 1 red rook of each colour",
        "colours red, blue\nplace 1 rde rook",
        "colours red, blue\nplace 1 red rook\nplace 1 rook of each colour",
        "colours red, blue\nplace 1 red rook\nrequire 1 blue",
        "colours red, blue\nplace 1 rook of each colour\nfix rook at a1",
        "colours red, blue\nplace 1 rook of each colour\nrequire 1 rook pieces",
        "colours 2\nplace 1 rook of each colour\ncover where colour == 1",
    ];
    assert_snapshot!(refusals("a.q", texts.map(|it| format!("board 4\n{it}"))));
}

#[test]
fn pieces() {
    assert_snapshot!(with_rooks(&[
        "piece p \"\" = rook",
        "piece p = leap(0, 0)",
        "piece p = leap(1, 2, 3)",
        "piece p = ray(1)",
        "piece p = ride(1, 2, rows - 4)",
        "piece p = leap(-9223372036854775808, 1)",
        "piece p = bishp",
        "let n = 1\npiece p = n",
        "piece p = betza \"\"",
        "piece p = betza \"WX\"",
        "piece p = betza \"Wf\"",
        "piece p = betza \"nZ\"",
        "piece p = betza \"nNN\"",
        "piece p = betza \"pR3\"",
        "piece p = betza \"jD\"",
        "piece p = betza \"fxW\"",
    ]));
}

#[test]
fn used_files() {
    let scratch = Scratch::new()
        .file("missing.q", "use \"absent.q\"")
        .file("folder.q", "use \"lib\"")
        .file("value.q", "let n = 2\nuse \"lib/value.q\"")
        .file("lib/value.q", "let n = 3\npiece p = leap(n, 1)")
        .file("unknown.q", "use \"lib/unknown.q\"")
        .file("lib/unknown.q", "piece p = rok")
        .file("late.q", "place 1 king\nuse \"lib/king.q\"")
        .file("lib/king.q", "piece king = rook");
    for depth in 0..=101 {
        scratch.write(&format!("{depth}.q"), format!("use \"{}.q\"", depth + 1));
    }
    let files = ["missing.q", "folder.q", "value.q", "unknown.q", "late.q", "0.q"];
    assert_snapshot!(files.map(|file| refusal(&scratch, file)).concat());
}

#[test]
fn input_statements() {
    assert_snapshot!(with_rooks(&[
        "data { 1 }",
        "input n\ninput m",
        "input n\ndata { 1 }\ndata { 2 }",
        "input repeat { n }, m",
        "input repeat { repeat { n } }",
        "input n, stop if n == 0",
        "input g[1, 1] of \"\"",
        "input n\ndata {\n x\n}",
        "input repeat { c }\nfix rook at (1, c)\ndata {\n1\n5\n}",
        "input k\nplace k kings\ndata { -2 }",
    ]));
}

#[test]
fn data() {
    assert_snapshot!(with_data(&[
        ("n", " \n"),
        ("n, m", "1\n\n"),
        ("n", "1\n2"),
        ("n", "n=8"),
        ("n", "# size\n8"),
        ("n", "8.0"),
        ("n", "\"1,000\""),
        ("n", "99999999999999999999"),
        ("n, m", "1,,2"),
        ("g[2, 2]", "1 2\n"),
        ("g[2, 2]", "1 2\n3 4 5"),
        ("g[2, 2]", "1\n2 3\n4"),
        ("g[2, 3]", "1 2 3 4\n5 6"),
        ("g[2, 2] of \"01\"", "01\n0l"),
        ("g[2, 2] of labels", "ab\nabc"),
        ("g[]", ""),
        ("g[]", "1 2\n3"),
        ("g[]", "1 2\n\n3 4"),
        ("n, g[n, n]", "-1"),
        ("h[2] cells", "1 1\n2"),
        ("h[1] cells", "0 1"),
        ("h[1] cells from 0", "2 1"),
        ("k, repeat k { n }", "3\n1\n2"),
        ("k, repeat k { n }", "-1"),
        ("repeat { n, m }", "1 2\n3"),
        ("repeat { n, stop if 1 / n }", "0"),
    ]));
}

#[test]
fn past_the_limits() {
    let pieces = "piece many = ".to_owned()
        + &(1..100).map(|it| format!("leap({it}, 100) + ")).collect::<String>()
        + "nothing\npiece more = many"
        + &" + many".repeat(6000);
    let problems = [
        "board 4097\nplace 1 rook".to_owned(),
        "board 0 x 99999999999\nplace 1 rook".to_owned(),
        "board 4096\nplace 1 rook\nplace 1 king".to_owned(),
        "board 1\ncolours 4097\nplace 1 rook of each colour".to_owned(),
        "board 1\ncolours 4096\nplace 1 rook of each colour\nplace 1 king of each colour"
            .to_owned(),
        format!("board 1000\nplace 1 rook\nrequire 1 rook per row{}", ", col".repeat(70)),
        format!("let n = {}1{}", "(".repeat(129), ")".repeat(129)),
        format!("use \"{}\"", "a".repeat(17 << 20)),
        pieces,
    ];
    let data = with_data(&[("n, g[n, n]", "5000"), ("repeat { g[0, 0] }", "1")]);
    let scratch = Scratch::new();
    let sparse = std::fs::File::create(scratch.path("huge.q")).unwrap();
    sparse.set_len(257 << 20).unwrap();
    assert_snapshot!(refusals("a.q", problems) + &data + &refusal(&scratch, "huge.q"));
}

#[test]
fn knuths_format() {
    let texts = [
        "| only a comment",
        "a a",
        "a | b | c",
        "a| b",
        "a | 2|b",
        "a:b",
        "x|a",
        "3:2|a",
        "left right\nleft rihgt",
        "a b\nb a b",
        "a | b\na:1",
        "a | b\na b:",
        "a\na |cheap",
    ];
    assert_snapshot!(refusals("a.dlx", texts));
}

#[test]
fn control_characters_are_spelt_out() {
    let report = with_rooks(&["block where \"\u{1b}[2J\u{202e}\" + 1"]);
    assert!(!report.contains(['\u{1b}', '\u{202e}']));
    assert_snapshot!(report);
}

#[test]
fn warnings_and_parameters() {
    let scratch = Scratch::new()
        .file("blocked.q", "board { .x }\nplace 1 rook\nfix rook at b1")
        .file("wall.q", "board { .# }\nplace 1 rook\nfix rook at b1")
        .file("place.q", "board 1 x 2\nplace 1 rook at a1\nfix rook at b1")
        .file("dropped.dlx", "a | b c\na\nb\nc")
        .file("read.q", "let side = 2\ninput n\nboard side\nplace n rooks\ndata { 1 }");
    assert_snapshot!(scratch.transcript(&[
        "blocked.q",
        "wall.q",
        "place.q",
        "dropped.dlx",
        "read.q -D N=2",
        "read.q -D sied=2",
        "read.q -D k=2",
        "wall.q -D k=2",
        "wall.q read.q",
    ]));
}

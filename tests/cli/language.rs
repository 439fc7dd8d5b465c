//! What the language accepts, and what it means.

use crate::support::Scratch;

/// The answers of a problem, separated by spaces.
#[track_caller]
fn answers(scratch: &Scratch, arguments: &str) -> String {
    let answer = scratch.line(&format!("{arguments} -q")).answer();
    answer.trim_end().replace('\n', " ")
}

#[track_caller]
fn assert_answers(table: &[(&str, &str)]) {
    for (text, expected) in table {
        let scratch = Scratch::new().file("a.q", text);
        assert_eq!(answers(&scratch, "a.q"), *expected, "{text}");
    }
}

/// The value of an expression on a board of one cell.
#[track_caller]
fn value(expr: &str) -> String {
    let text = format!("let zero = 0\nlet two = 2\nboard 1\nplace 1 stone\nmaximize {expr}");
    answers(&Scratch::new().file("a.q", text), "a.q")
}

#[test]
fn expressions_have_their_precedence_and_rounding() {
    let table = [
        ("1 + 2 * 3 - 4", "3"),
        ("2 - 3 - 4", "-5"),
        ("2 -3", "-1"),
        ("24 / 4 / 2 * 3", "9"),
        ("-1 % 3", "2"),
        ("-two % 3", "1"),
        ("1 % -3", "-2"),
        ("-7 / 2", "-4"),
        ("7 / -2", "-4"),
        ("-7 / -2", "3"),
        ("-9223372036854775808 % -1", "0"),
        ("- - - two", "-2"),
        ("1 + 1 == 2", "1"),
        ("(1 < 2) < 3", "1"),
        ("not two == 3", "1"),
        ("not not two", "1"),
        ("not zero and zero", "0"),
        ("two or two and zero", "1"),
        ("zero and 1 / zero", "0"),
        ("two or 1 / zero", "1"),
        ("abs(-3) + min(4, 5) * max(1, 7, 2)", "31"),
        ("\"007\" + \"-2\"", "5"),
        ("(\"a\" == \"a\") + 2 * (\"a\" == \"A\") + 4 * (\"a\" != 0)", "5"),
        ("\"#\" == \"#\" # a comment", "1"),
    ];
    for (expr, expected) in table {
        assert_eq!(value(expr), expected, "{expr}");
    }
}

#[test]
fn deep_and_long_expressions_do_not_overflow_the_stack() {
    let level = "(zero or two and not zero == zero + zero * -";
    assert_eq!(value(&format!("{}two{}", level.repeat(128), ")".repeat(128))), "0");
    assert_eq!(value(&format!("0{}", " + 1".repeat(100_000))), "100000");
    assert_eq!(value(&format!("{}two", "- ".repeat(100_001))), "-2");
    assert_eq!(value(&format!("{}two", "not ".repeat(100_000))), "1");
}

#[test]
fn statements_go_on_and_come_in_any_order() {
    assert_answers(&[
        ("let n =\n # four\n\n 2 +\n 2\nboard n x\n n\nplace n rooks", "24"),
        ("board 2\nplace 1 rook where (row == 1 # top\n or\n col == 1)", "3"),
        ("board 2\nplace 1 rook where row == 1 and\nnot\ncol == 1", "1"),
        ("board 2\nblock at a1,\n(\n1,1\n), A1\nplace 1 rook", "2"),
        ("board\n{\n..\n} cylinder\nplace 1 rook", "2"),
        ("maximize kings\nblock at a1\nplace any kings\nboard 1 x 3", "1"),
        ("place 1 rook of each color\nignore attacks between colors\nboard 1x2\ncolors 2", "2"),
        ("data { 3 }\ninput n\nboard n\nplace n rooks", "6"),
        ("board 2 x 3\nlet k = min(rows, cols)\nplace k rooks", "6"),
    ]);
}

#[test]
fn only_reserved_words_are_reserved() {
    assert_answers(&[
        ("let x = 2\nboard x x x\nplace x rooks", "2"),
        ("let x = 2\nboard x\nplace x rooks", "2"),
        ("let torus = 3\nboard torus×torus torus\nplace 2 kings", "0"),
        ("let all = 1\nboard 2\nplace 1 rook\nfind all + 1", "2"),
        ("piece step = king\npiece ray = step + step(0, 2)\nboard 1 x 3\nplace 2 rays", "0"),
        ("let columns = 2\nlet notes = 1\nlet d4 = 1\nboard notes x columns\nplace d4 rook", "2"),
        ("let आकार = 3\nLET Ñ = आकार\nboard ñ\nplace ñ ROOKS", "6"),
    ]);
}

#[test]
fn rules_mean_what_the_manual_says() {
    assert_answers(&[
        ("board 0 x 0\nplace 0 queens", "1"),
        ("board { }\nplace 0 queens", "1"),
        ("board 1 x 3\nwall at b1\nblock at b1\nplace 2 rooks", "1"),
        ("board 1 x 3\nblock at b1\nplace 2 rooks", "0"),
        ("board 2\nblock where row == 1\nplace any stones\nrequire 1 stone per row", "0"),
        ("board 2\nplace any stones\nrequire 1 stone per row where row > 5", "16"),
        ("board 2\nplace any stones\nrequire 1 stone where row > 5", "0"),
        ("board 2\nplace any stones\nrequire 2 stones at a1, a1", "0"),
        ("board 2\nplace any stones\nrequire 1 stone per (row, col)", "1"),
        ("board 2\nplace any stones\nrequire 1 stone per (row, row > 1 and col > 1)", "2"),
        ("board 1 x 2\nblock at a1\nplace 1 stone\nmaximize 6 / (col - 1)", "6"),
        ("board 2\ncolours a, b\nplace 1 a king\nfix king at a1\nmaximize 5 * b + row", "2"),
        ("piece rook = wazir\nboard 1 x 3\nplace 2 queens", "0"),
        ("piece king = king + dabbaba\nboard 1 x 3\nplace 2 kings", "0"),
        ("input k\npiece p = ride(0, 1, k)\npiece q = p\nboard 1 x 4\nplace 2 q\ndata { 2 }", "1"),
    ]);
}

#[test]
fn a_parameter_replaces_its_expression() {
    let text = "let N = 1 / 0\nlet k = n - 1\nboard n\nplace k rooks";
    assert_eq!(answers(&Scratch::new().file("a.q", text), "a.q -D n=3"), "18");
}

#[test]
fn a_used_file_loads_once_and_relative_to_its_user() {
    let scratch = Scratch::new()
        .file("a.q", "use \"lib/b.q\"\nuse \"lib/../lib/c.q\"\nboard 3\nplace 3 towers")
        .file("lib/b.q", "use \"c.q\"\nuse \"../a.q\"\nboard 9\npiece tower = keep")
        .file("lib/c.q", "piece keep = rook");
    assert_eq!(answers(&scratch, "a.q"), "6");
}

/// The sum of each cell's value times its place in reading order, for each case.
#[track_caller]
fn read(items: &str, value: &str, data: impl AsRef<[u8]>) -> String {
    let text = format!(
        "input {items}\nboard 2 x 3\nplace 6 stones\nmaximize ({value}) * (3 * row + col - 3)"
    );
    answers(&Scratch::new().file("a.q", text).file("a.txt", data), "a.q a.txt")
}

#[test]
fn every_input_item_reads_its_layouts() {
    let table = [
        ("g[2, 3]", "g", "1 0 0 0 0 +2", "13"),
        ("g[2, 3]", "g", "1\n0\n0\n0\n0\n2", "13"),
        ("g[2, 3], n", "g * n", "1 0 0 0 0 2 -1", "-13"),
        ("g[2, 3] of \"012\"", "g", "100\n0 02", "13"),
        ("n, g[2, 3] of \" ,\"", "g == \",\"", "1 \n,  \n  ,\n", "7"),
        ("g[2, 3] of \"'.\"", "g == \"'\"", "'.'\n...", "4"),
        ("g[2, 3] of labels", "g == \"a\"", "abb\n\nb bb a", "7"),
        ("g[2, 3] of labels", "g == \"a b\"", "\"a b\",c,c\nc,c,c", "1"),
        ("g[] of labels", "g", "\n100\n002\n", "13"),
        ("repeat { g[] }", "g", "1 0 0\n0 0 2\n,,\n\n0 1 0\n0 0 0\n\n", "13 2"),
        ("k, g[k] cells", "g", "3\n1 1\n2 3\n1 1", "7"),
        ("g[1] cells from 0", "g", "1 0", "4"),
        ("repeat { n, stop if n < 0 }", "n", "1 2 -1 not read", "21 42"),
        ("repeat { n, stop if n < 0 }", "n", "1", "21"),
        ("g[2, 3], k, repeat k { n }", "g * n", "1 0 0\n0 0 2\n2\n1 3", "13 39"),
        ("k, repeat k { n }", "n", "0", ""),
    ];
    for (items, value, data, expected) in table {
        assert_eq!(read(items, value, data), expected, "{items} on {data:?}");
    }
}

#[test]
fn data_reads_the_same_however_it_was_saved() {
    let clean = "2\n1 0 0\n0 0 -2\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        let units = "\u{feff}".encode_utf16().chain(clean.encode_utf16());
        units.flat_map(bytes).collect()
    };
    let texts = [
        clean.replace('\n', "\r\n") + "\u{1a}",
        clean.replace('\n', "\r"),
        clean.replace('\n', " \r\r\n\n"),
        clean.replace(' ', "\t"),
        clean.replace(' ', "\u{a0}\u{200b}"),
        clean.replace('-', "−"),
        format!("\u{feff}{}", clean.trim_end()),
        "2;;\n1;0;0\n0;0;-2\n;;\n".to_owned(),
        "\"2\",\"\",\"\"\n“1”,‘0’,\"0\"\n000,0,\"-2\"".to_owned(),
        "２\n１，０，０\n０\u{3000}０\u{3000}－２".to_owned(),
    ];
    let encoded = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    for bytes in texts.map(String::into_bytes).into_iter().chain(encoded) {
        assert_eq!(read("n, g[n, 3]", "g", &bytes), "-11", "{bytes:?}");
    }
}

#[test]
fn knuths_format_has_bounds_tints_and_costs() {
    let table = [
        ("| two of three\n\n2|a\na\na\na", "3"),
        ("0:99999999999|a\na\na", "4"),
        ("a b | s\na s:red\nb s:red\nb s:blue\nb s", "1"),
        ("a b\nb |2 a |3\na |-1\nb |7", "5"),
        ("a\na |0\na", "0"),
    ];
    for (text, expected) in table {
        let scratch = Scratch::new().file("a.dlx", text);
        assert_eq!(answers(&scratch, "a.dlx"), expected, "{text}");
    }
}

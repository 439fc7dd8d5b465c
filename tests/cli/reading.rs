//! Files as people bring them: each gives the clean file's answer, or a message with the cause.

use insta::assert_snapshot;

use crate::support::{Run, Scratch};

/// Runs a problem whose optimum adds up each cell's value times its place in reading order.
pub fn weigh(items: &str, value: &str, data: impl AsRef<[u8]>) -> Run {
    let text = format!(
        "input {items}\nboard g\nplace rows * cols stones\n\
         maximize ({value}) * (cols * (row - 1) + col)"
    );
    Scratch::new().file("a.q", text).file("a.txt", data).line("a.q a.txt -q")
}

#[track_caller]
pub fn assert_read(items: &[&str], value: &str, expected: &str, texts: &[&str]) {
    for (items, text) in items.iter().flat_map(|it| texts.iter().map(move |text| (it, text))) {
        let run = weigh(items, value, text);
        let seen = (run.status, run.stdout.trim_end(), run.stderr.as_str());
        assert_eq!(seen, (0, expected, ""), "{items} on {text:?}");
    }
}

#[track_caller]
pub fn assert_refused(items: &[&str], cause: &str, texts: &[&str]) {
    for (items, text) in items.iter().flat_map(|it| texts.iter().map(move |text| (it, text))) {
        let run = weigh(items, "1", text);
        assert_eq!((run.status, run.stdout.as_str()), (1, ""), "{items} on {text:?}");
        assert!(run.stderr.contains(cause), "{items} on {text:?}: {run}");
    }
}

const NUMBERS: [&str; 4] = ["g[]", "g[2, 2]", "g[] of labels", "g[2, 2] of labels"];

#[test]
fn a_separator_inside_a_number_is_refused() {
    let thousands = [
        "1,200\t2,500\n3,000\t4,100",
        "1,200;2,500\n3,000;4,100",
        "1,200 2,500\n3,000 4,100",
        "1,200, 2,500\n3,700, 4,100",
        "7, 2,000\n3,700, 4",
        "7\t-1,200,000\n12,00,000\t4",
        "1 200;2 500\n3 000;4 100",
        "1\u{202f}200\t5\n6\t4\u{a0}100",
    ];
    assert_refused(&NUMBERS, "between its thousands", &thousands);
    assert_refused(
        &NUMBERS,
        "decimal comma",
        &["1,5;2,5\n3,5;4,0", "0,25\t2\n3\t-4,5", "1,5 2\n3 4,5"],
    );
    assert_refused(&["repeat { a, b, g[1, 1] }"], "thousands", &["1,200\t2,500\t3,000"]);
}

#[test]
fn commas_between_numbers_still_separate_them() {
    let texts = [
        "5,100,20\n7,300,1",
        "  5,100, 20\n  7,300,  1",
        "5,100,20;\n7,300,1;",
        "5,100, 20\n7, 300,1",
    ];
    assert_read(&["g[]", "g[2, 3]"], "g", "1799", &texts);
    assert_read(&["g[2, 3]"], "g", "1799", &["5,100,20; 7,300,1", "5 100 20\t\n7 300 1;"]);
    assert_read(&["g[1, 2], k, c[k] cells"], "g * c", "8", &["3 4\n1 1,2", "3 4\n2\n1,2;1,2"]);
    assert_read(&["r, c, k, g[r, c]"], "g * k", "33", &["1,2 3\n3 4"]);
}

#[test]
fn empty_cells_never_shift_a_row() {
    let texts = [
        "\t1\t2\n3\t4\t",
        "1\t2\t\n\t3\t4",
        "1\t\t2\n3\t4\t",
        "1\t\t2\n3\t4",
        "1\t\t2\n30000000\t4\t",
        ",1,2\n3,4,",
        ";1;2\n3;4",
        "\"\",\"1\",\"2\"\n\"3\",\"4\",\"\"",
    ];
    assert_refused(&NUMBERS, "a cell is empty", &texts);
    assert_refused(&["g[2, 2] of \"1234\""], "a cell is empty", &texts[..4]);
    assert_refused(&NUMBERS, "a value is missing", &["1,,2\n3,4,", "1 \"\" 2\n3 4 \"\""]);
}

#[test]
fn padding_and_alignment_are_no_empty_cells() {
    let texts = [
        "1\t2\t\t\n00000003\t4",
        ",1,2,\n,3,4,",
        "\t1\t2\n\t3\t4\t",
        "1\t2\n\t3\t4",
        "\t1 2\n3 4\t",
        "1\t\t2\n3\t\t4",
        "1\t\t2\n00000003\t4",
        "0001\t2\n3\t\t4",
    ];
    assert_read(&NUMBERS, "g", "30", &texts);
}

#[test]
fn a_list_of_lists_reads_as_its_rows() {
    let texts = [
        "[[1,2],[3,4]]",
        "[1, 2]\n[3, 4]\n",
        "[1, 2],\n[3, 4],\n",
        "[\n  [\n    1,\n    2\n  ],\n  [\n    3,\n    4\n  ]\n]\n",
        "[[1 2]\n [3 4]]",
        "array([[1, 2],\n       [3, 4]])",
        "((1, 2), (3, 4))",
        "[1 2; 3 4]",
        "int level[2][2] = {\n  {1, 2}, // top\n  {3, 4},\n};",
        "level = [  # easy\n  [1, 2],  # top\n  [3, 4],\n]",
        "const level = [\n  1, 2,\n  3, 4\n];",
        "{\n  \"level\": [[\"1\", \"2\"], ['3', '4']]\n}",
    ];
    assert_read(&NUMBERS, "g", "30", &texts);
    assert_read(&["g[2, 2]"], "g", "30", &["[1, 2, 3, 4]"]);
    let cases = ["[[1, 2]]\n\n[[3, 4]]", "[1, 2]\n\n[3, 4]"];
    assert_read(&["repeat { g[] }", "repeat { g[1, 2] }"], "g", "5\n11", &cases);
    assert_read(
        &["g[1, 2], c[2] cells"],
        "g * c",
        "11",
        &["3 4\n[(1, 1), (1, 2)]", "3 4\n(1,1) (1,2)"],
    );
}

#[test]
fn a_list_of_labels_or_strings_reads_as_its_rows() {
    let texts = [
        r##"[["#", ".", "."], [".", "#", "#"]]"##,
        "['#', '.', '.']\n['.', '#', '#']",
        "[[#, ., .], [., #, #]]",
        r###"["#..", ".##"]"###,
        "LEVEL = [\n    \"#..\",\n    \".##\",\n]",
        r##"["# . .", ". # #"]"##,
    ];
    let items = ["g[] of labels", "g[2, 3] of labels", "g[2, 3] of \".#\""];
    assert_read(&items, "g == \"#\"", "12", &texts);
    assert_read(&items[..2], "g == \" \"", "9", &[r###"["#  ", " ##"]"###]);
}

#[test]
fn brackets_that_are_cells_stay_cells() {
    let items = ["g[] of labels", "g[2, 4] of labels", "g[2, 4] of \".[]\""];
    assert_read(&items, "g == \"[\"", "6", &["[]..\n[]..", "[..]\n[..]", "[ ] . .\n[ ] . ."]);
}

#[test]
fn a_broken_list_is_refused() {
    let broken = ["[[1, 2], [3, 4]", "[[[1, 2], [3, 4]]]", "[[1, 2], 3, 4]", "[[1,,2], [3,4,]]"];
    assert_refused(&NUMBERS, "a.txt:1", &broken);
    assert_refused(&NUMBERS, "this row has 1 value", &["[[1, 2], [3], [5, 6]]"]);
    assert_refused(&["g[2, 2]"], "this list has 3 rows", &["[[1, 2], [3, 4], [5, 6]]"]);
    assert_refused(&["g[] of labels"], "escape", &[r#"[["\u2b1b", "a"], ["a", "a"]]"#]);
}

#[test]
fn a_character_is_what_a_reader_sees_as_one() {
    for cell in ["⬛\u{fe0f}", "e\u{302}", "🇫🇷", "👩\u{200d}🌾", "👍🏽"] {
        let items = ["g[] of labels", "g[2, 2] of labels", &format!("g[2, 2] of \".{cell}\"")];
        assert_read(&items, &format!("g == \"{cell}\""), "6", &[&format!(".{cell}\n.{cell}")]);
    }
}

#[test]
fn the_words_for_doubtful_data() {
    let runs: [(&str, &[u8]); 12] = [
        ("g[]", b"1,200\t2,500\n3,000\t4,100\n"),
        ("g[]", b"1,5;2,5\n"),
        ("g[]", b"1\t\t2\n3\t4\t\n"),
        ("g[] of labels", b"[[a, b], [c, d]\n"),
        ("g[] of labels", b"A 1,B 2\n"),
        ("g[]", b"101\n011\n"),
        ("g[]", b"530\n069\n"),
        ("g[] of labels", b"mer mer\nmer for\xeat\n"),
        ("g[] of labels", b"red,sea\nRed,sea\n"),
        ("g[] of labels", b"Level 1\n\nred,sea\n"),
        ("g[]", b"0,1,2\n5,9,2\n"),
        ("g[] of labels", b"2.|.3\n--+--\n3.|.4\n"),
    ];
    let transcript = runs.map(|(items, data)| format!("{}\n", weigh(items, "1", data)));
    assert_snapshot!(transcript.concat());
}

#[test]
fn a_label_that_occurs_nowhere_is_named() {
    let runs = [
        ("g[] of labels", "g == \"x\"", "X . o"),
        ("g[] of \"X.\"", "\"#\" != (g)", "X."),
        ("repeat { g[] of labels }", "g[1, 1] == \"forrest\"", "sea forest\n\nsea 7"),
        ("g[]", "g == \"x\"", "1 2"),
        ("g[] of labels", "g == 0", "O ."),
    ];
    let transcript = runs.map(|(items, value, data)| weigh(items, value, data).stderr + "\n");
    assert_snapshot!(transcript.concat());
}

#[test]
fn a_label_is_not_doubted_for_one_case_or_if_it_is_declared() {
    assert_read(&["repeat { g[] of labels }"], "g == \"x\"", "0\n2", &["..\n\n.x"]);
    assert_read(&["g[] of \".x\""], "g == \"x\"", "0", &[".."]);
    assert_read(&["g[] of labels"], "g == \"x\" or g == 3", "1", &["xX1"]);
}

#[test]
fn a_list_of_numbers_is_read_with_the_same_care() {
    let texts = ["1 2\n3 4", "1 2\n[3, 4]", "1 2\nsums = [\n  3,\n  4,\n]"];
    assert_read(&["g[1, 2], a[2]"], "a[col]", "11", &texts);
    assert_refused(&["g[1, 1], a[4]"], "thousands", &["1\n1,200\t2,500"]);
    assert_refused(&["g[1, 1], a[2]"], "this list has 3 values", &["1\n[1, 2, 3]"]);
}

#[test]
fn a_column_of_numbers_is_not_always_in_doubt() {
    assert_read(&["g[]"], "g", "3", &["1\n1"]);
    assert_read(&["g[]"], "g", "80", &["12\n34"]);
}

#[test]
fn names_in_knuths_format_are_bytes() {
    let tints: [[&[u8]; 2]; 4] = [
        [b"\xa1", b"\xa2"],
        [b"\x85", b"\xa0"],
        ["Ａ".as_bytes(), b"A"],
        ["‘".as_bytes(), "’".as_bytes()],
    ];
    for [one, other] in tints {
        let text = [b"| caf\xe9\r\na b |s\r\na s:", one, b"\r\nb s:", one, b"\r\nb s:", other];
        let run = Scratch::new().file("a.dlx", text.concat()).line("a.dlx");
        assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("1\n", ""), "{one:?}");
    }
    let printed = |text: &[u8]| Scratch::new().file("a.dlx", text).line("a.dlx --all").answer();
    let scratch = Scratch::new().file("a.dlx", b"caf\xe9\ncaf\xe9\n");
    assert!(scratch.line("a.dlx").stderr.contains("--encoding"));
    assert_eq!(scratch.line("a.dlx --all --encoding latin1").answer(), "café\n");
    assert_eq!(
        printed(&[b"| \xe9\n", "２｜é\u{a0}｜ s\né\né s：x".as_bytes()].concat()),
        "é\né s:x\n"
    );
}

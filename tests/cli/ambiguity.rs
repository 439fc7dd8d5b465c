//! Where one reading of a file is plainly meant, it is used. Where there are two, it is refused.

use insta::assert_snapshot;
use qsolve::{Model, Options, Source};

use crate::mistakes::{refusals, with_rooks};
use crate::reading::{assert_read, assert_refused, weigh};

const LABELS: [&str; 2] = ["g[] of labels", "g[2, 2] of labels"];

fn count(model: qsolve::Result<Model>) -> String {
    let answer = model.unwrap().case().unwrap().count(&Options::new()).unwrap();
    answer.count().unwrap().to_string()
}

#[test]
fn a_cell_of_a_table_may_hold_spaces() {
    let texts = [
        "old town,sea\nsea,old town",
        "old town ; sea\nRegion 1 ; old town ;",
        "old town\tParis, Texas\n7\told town",
        "old town,\tsea\n\"a, b\",\t\" old town \"",
        r#"[["old town ", "sea"], ["sea", " old town"]]"#,
    ];
    assert_read(&LABELS, "g == \"old town\"", "5", &texts);
    assert_read(&LABELS, "g == \" old town \"", "5", &texts[..1]);
    assert_read(&["g[] of labels"], "g == 2", "9", &["1 2\t. .\n. .\t2 1"]);
    assert_read(&["g[1, 2] of labels, h[1, 2] of labels"], "h == \"to\"", "2", &["up,on\nat to"]);
    assert_refused(&LABELS, "one cell, or several", &["A 1,B 2\nB 2,A 1"]);
}

#[test]
fn the_form_of_a_character_makes_no_other_label() {
    for [one, other] in
        [["é", "e\u{301}"], ["⬛", "⬛\u{fe0f}"], ["한", "\u{1112}\u{1161}\u{11ab}"]]
    {
        for label in [one, other] {
            let items = [LABELS[0], LABELS[1], &format!("g[2, 2] of \".{label}\"")];
            assert_read(&items, &format!("g == \"{label}\""), "5", &[&format!("{one}.\n.{other}")]);
        }
    }
}

#[test]
fn words_that_differ_only_in_case_are_refused() {
    let texts = ["red,Red\nblue,blue", "ÉTÉ a\nb été", r#"[["red", "a"], ["b", "RED"]]"#];
    assert_refused(&LABELS, "differs only in case", &texts);
    assert_read(&LABELS, "g == \"a\"", "1", &["aA\nbB"]);
}

#[test]
fn a_look_alike_of_an_absent_label_is_refused() {
    let pairs = [
        ("\"x\"", "X"),
        ("\"x\"", "×"),
        ("0", "O"),
        ("\"O\"", "0"),
        ("1", "l"),
        ("\"forêt\"", "foret"),
        ("\"forrest\"", "Forrest"),
        ("\"forrest\"", "forest"),
    ];
    for (literal, found) in pairs {
        let data = format!("{} .\n\n{found} .", literal.trim_matches('"'));
        let run = weigh("repeat { g[] of labels }", &format!("g == {literal}"), &data);
        let says = run.stderr.contains(&format!("but it has \"{found}\""));
        assert!(run.status == 1 && run.stdout.is_empty() && says, "{run}");
        let both = format!("g == {literal} and g != \"{found}\"");
        assert_read(&["repeat { g[] of labels }"], &both, "1\n0", &[&data]);
    }
    assert_read(&["g[] of \"xX.\""], "g == \"x\"", "0", &["X."]);
    assert_read(&["repeat { g[] of labels }"], "g == \"が\"", "1\n0", &["が.\n\nか."]);
}

#[test]
fn fences_comments_and_excels_first_line_are_skipped() {
    let texts = [
        "```\n1 2\n3 4\n```\n",
        "\n```json\n[[1, 2], [3, 4]]\n```",
        "sep=;\r\n1;2\r\n3;4\r\n",
        "```csv\n\"sep=,\"\n1,2\n3,4\n```",
        "// level one\n# by hand\n[[1, 2], [3, 4]]",
    ];
    assert_read(&["g[]", "g[2, 2]", LABELS[0], LABELS[1]], "g", "30", &texts);
}

#[test]
fn what_is_no_row_is_blamed_by_name() {
    let unsized_labels = &LABELS[..1];
    let titled = ["Level 1\n\nred,red\nsea,sea", "Level 1\nred,red\nsea,sea", "Level 1\na b\nc d"];
    assert_refused(unsized_labels, "title", &titled);
    assert_refused(unsized_labels, "comments", &["# level 1\na b c", "a b c\n// next row\nd e f"]);
    assert_refused(unsized_labels, "indentation", &[" ab\ncd", "ab\n cd\nef"]);
    assert_refused(&["g[]", "g[2, 2]", "n, g[n, n]"], "title", &["Sample Input\n1 2\n3 4"]);
    assert_refused(&["g[]", LABELS[0]], "fence", &["```\n123\n456"]);
    assert_refused(&["g[]", LABELS[0]], "`sep=`", &["sep=|\n1 2\n3 4"]);
    let frames =
        ["0,1,2\n1,9,2\n3,1,1", ",0,1\n0,1,9\n1,3,1", "0,5\n1,7\n2,4", "   0  1\n0  1  9\n1  3  1"];
    assert_refused(&["g[]", LABELS[0]], "data frame", &frames);
    assert_refused(unsized_labels, "data frame", &["\"V1\",\"V2\"\n\"sea\",\"red\""]);
    let ruled = ["2.|.3\n--+--\n3.|.4", "2 . | . 3\n---------\n3 . | . 4", "2.│.3\n3.│.4"];
    assert_refused(&[LABELS[0], "g[4, 4] of \".1234\""], "ruled lines", &ruled);
}

#[test]
fn a_size_or_the_other_rows_can_show_that_every_value_is_a_cell() {
    assert_read(&["g[2, 3]"], "g", "14", &["0,1,2\n0,0,1"]);
    assert_read(&["g[2, 1]"], "g", "123", &["101\n011"]);
    assert_read(&["g[2, 3] of labels", "g[] of \"|.\""], "g == \"|\"", "7", &[".|.\n.|."]);
    assert_read(&LABELS, "g == \"-\"", "5", &["+-\n-+"]);
    assert_read(&LABELS, "g == \"#\"", "1", &["# sea\nsea sea", "#a\n  bc"]);
    assert_read(&LABELS, "g == \"start\"", "1", &["start .\n. ."]);
}

#[test]
fn data_without_a_case_is_refused() {
    assert_refused(&["repeat { g[] }", "repeat { n, g[n, n] }"], "is empty", &["", "\n \n"]);
    assert_read(&["k, repeat k { g[] }", "repeat { n, stop if n == 0, g[n, n] }"], "g", "", &["0"]);
}

/// A shape that may not turn covers a board of its own form in one way, and no other board.
#[track_caller]
fn assert_drawn(picture: &str, expected: &str) {
    let board = expected.replace('.', "#").replace('x', ".").replace('/', "\n");
    let text =
        format!("piece p = shape {{{picture}}} unturned\nboard {{\n{board}\n}}\nplace 1 p\ncover");
    assert_eq!(count(Model::parse(&text)), "1", "{picture}");
}

#[test]
fn a_shape_means_what_it_shows() {
    let skews = [
        "\n.xx\nxx.\n",
        "\n   xx\n  xx\n",
        "\n\t xx\n\txx \n",
        "\n.##\n##\n",
        "\n  x x\nx x\n",
        "\n0 1 1\n1 1 0\n",
        "\n011\n110\n",
        "\n_oo\noo_\n",
        "\n,x,x\nx,x,\n",
        "\n\tx\tx\nx\tx\t\n",
        " .ab\n   cd. ",
        " [[0, 1, 1], [1, 1, 0]] ",
        r#" [" xx", "xx "] "#,
    ];
    for picture in skews {
        assert_drawn(picture, ".xx/xx.");
    }
    assert_drawn("\nx x\nxxx\n", "x.x/xxx");
    assert_drawn("\nx\nxx\n", "x./xx");
    assert_drawn(" x x\nx x ", "xx/xx");
    assert_drawn("\n00\n.0\n", "xx/.x");
}

#[test]
fn a_shape_with_two_readings_is_refused() {
    assert_snapshot!(with_rooks(&[
        "piece p = shape { [(0, 1), (0, 2), (1, 0)] }",
        "piece p = shape { [[0, 1], [1, 1]] }",
        "piece p = shape {\nxo\noo\n}",
        "piece p = shape {\n[][]\n[]\n}",
        "piece p = shape {  x\nxxx }",
        "piece p = shape {\n  🟥🟥\n🟥🟥\n}",
        "piece p = shape { xx, x }",
    ]));
}

#[test]
fn a_rule_that_contradicts_the_file_is_refused() {
    assert_snapshot!(with_rooks(&[
        "require 1 rook attacking each rook",
        "require 1..2 rooks attacked by each rook where row == 1",
        "symmetric under shifts",
    ]));
    let allowed = "board 2\nplace 2 rooks\nrequire 1 rook attacking each rook\nignore attacks";
    assert_eq!(count(Model::parse(allowed)), "4");
}

#[test]
fn other_programs_exact_cover_files() {
    assert_eq!(count(Model::parse_dlx("// two ways\nu v // items\nu\nv\n  // both\nu v")), "2");
    assert_eq!(count(Model::parse_dlx("u[1:2] v\nu\nu v\nv")), "3");
    assert_eq!(count(Model::parse_dlx("u[1] a//b\nu[1]\na//b")), "1");
    let dialects = ["< u v >\nu;\nv;", "< u v >\nu\nv", "1 0 0\n0 1 1", "# items\nu v\nu v"];
    assert_snapshot!(refusals("a.dlx", dialects));
}

#[test]
fn every_built_in_piece_gives_way_to_a_name() {
    for name in ["king", "kings", "rook", "stone", "lion", "dominoes"] {
        let text = format!("let {name} = 4\nboard {name}\nplace {name} queens");
        assert_eq!(count(Model::parse(&text)), "2", "{name}");
    }
}

#[test]
fn files_in_memory_are_the_only_ones_that_use_finds() {
    let files = vec![
        Source::from_text("a.q", "use \"b.q\"\npiece tower = line"),
        Source::from_text("b.q", "use \"a.q\"\nuse \"main.q\"\npiece line = rook"),
    ];
    let model = |text| Model::new(Source::from_text("main.q", text).with_files(files.clone()));
    assert_eq!(count(model("use \"a.q\"\nboard 3\nplace 3 towers")), "6");
    let error = model("use \"problems/queens.q\"\nboard 3\nplace 3 rooks").unwrap_err();
    assert!(error.message().contains("no such file"), "{error}");
}

/// The rule on line 3 would fail with a message of its own, if it were ever built.
#[test]
fn rules_that_are_too_large_are_refused_before_any_is_built() {
    let first = "board 1000\nplace any stones\nrequire -1 stones";
    let too_large = [
        "require 1 stone per row, col for k in 1..34",
        "require at most 1 stone for k in 1..67\nrequire 1 stone per (row, col) at (1, k) for k in 1..1000, j in 1..30",
    ];
    for rules in too_large {
        let error = Model::parse(&format!("{first}\n{rules}")).unwrap().case().unwrap_err();
        assert_eq!(error.kind(), qsolve::ErrorKind::TooLarge, "{error}");
    }
}

/// The mistake on line 1 would be found first, if the file were parsed at all.
#[test]
fn statements_that_are_too_long_are_refused_before_any_is_parsed() {
    let line = format!("use \"{}\"\n", "a".repeat(1 << 20));
    let error = Model::parse(&format!("board\n{}", line.repeat(17))).unwrap_err();
    assert_eq!(error.kind(), qsolve::ErrorKind::TooLarge, "{error}");
}

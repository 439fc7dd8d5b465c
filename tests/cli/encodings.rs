//! Files that are not UTF-8, and options that Knuth's format drops.

use crate::support::{Run, Scratch};

const FOREST: &str = "input g[] of labels\nboard g\nblock where g == \"forêt\"\nplace 1 rook";

#[track_caller]
fn assert_silent(run: Run, answer: &str) {
    assert_eq!((run.status, run.stdout.trim_end(), run.stderr.as_str()), (0, answer, ""));
}

#[test]
fn a_named_encoding_is_obeyed_unless_the_file_has_a_mark() {
    let utf_16: Vec<_> = "forêt mer".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let table: [(&str, &[u8]); 5] = [
        ("windows-1252", b"for\xeat mer"),
        ("latin1", "\u{feff}forêt mer".as_bytes()),
        ("gbk", b"for\xa8\xbat mer"),
        ("utf-16le", &utf_16),
        ("shift_jis", &[b"\xff\xfe", &utf_16[..]].concat()),
    ];
    for (label, data) in table {
        let scratch = Scratch::new().file("a.q", FOREST).file("a.txt", data);
        assert_silent(scratch.line(&format!("a.q a.txt --encoding {label}")), "1");
    }
    let scratch = Scratch::new().file("a.q", FOREST).file("a.txt", b"for\xeat mer");
    assert_eq!(scratch.line("a.q a.txt --encoding klingon").status, 2);
    let run = scratch.line("a.q a.txt");
    assert!(run.status == 1 && run.stderr.contains("a.txt:1:4"), "{run}");

    // These two bytes of GBK happen to be a letter in UTF-8 too.
    let scratch =
        Scratch::new().file("a.q", FOREST.replace("forêt", "山")).file("a.txt", b"\xc9\xbd.");
    assert_silent(scratch.line("a.q a.txt --encoding gbk"), "1");
}

#[test]
fn the_bytes_of_a_comment_never_matter() {
    let bytes: Vec<u8> = (1..=u8::MAX).filter(|byte| !b"\n\r".contains(byte)).collect();
    for comment in [&bytes[..], b"caf\xe9", b"\xb5\xe3", b"\x81"] {
        for mark in [&b""[..], b"\xef\xbb\xbf"] {
            let text = [mark, b"# ", comment, b"\n", FOREST.as_bytes(), b" #", comment].concat();
            let scratch = Scratch::new().file("a.q", text).file("a.txt", "forêt mer");
            assert_silent(scratch.line("a.q a.txt"), "1");
        }
    }
}

#[test]
fn bad_bytes_outside_comments_need_an_encoding() {
    let scratch = Scratch::new()
        .file("name.q", b"# \xe9\nlet \xb5\xe3 = 1\nboard \xb5\xe3\nplace 1 rook")
        .file("grid.q", b"board 1\ngrid g { #\xb5\xe3 }\nplace 1 rook")
        .file("user.q", "use \"piece.q\"\nboard 1\nplace 1 点")
        .file("piece.q", b"\npiece \xb5\xe3 = rook");
    for (file, place) in [("name.q", "name.q:2"), ("grid.q", "grid.q:2"), ("user.q", "piece.q:2")] {
        let run = scratch.line(file);
        let is_named = run.stderr.contains(place) && run.stderr.contains("--encoding");
        assert!(run.status == 1 && is_named, "{run}");
        assert_silent(scratch.line(&format!("{file} --encoding gbk")), "1");
    }
}

#[test]
fn options_keep_their_numbers_after_a_dropped_one() {
    let scratch = Scratch::new().file("a.dlx", "a b | s\ns\na s |1\nb\n");
    let json = scratch.line("a.dlx --format json").answer();
    assert!(json.contains(r#"[{"option":2,"line":"a s |1"},{"option":3,"line":"b"}]"#), "{json}");
    scratch.write("answer.json", &json);
    assert!(scratch.line("verify a.dlx --solution answer.json").answer().starts_with("valid"));

    let shard = scratch.line("a.dlx --shard 1/1").answer();
    assert!(shard.contains(r#"[[0,"a s |1"],[1,"b"]]"#), "{shard}");
    scratch.write("shard.json", shard);
    assert_eq!(scratch.line("merge shard.json --format json").answer(), json);
}

#[test]
fn an_item_in_no_option_is_named() {
    let run = Scratch::new().file("a.dlx", "a b 0:1|c\na\n").line("a.dlx");
    assert!(run.stdout == "0\n" && run.stderr.contains("no option holds `b`"), "{run}");
}

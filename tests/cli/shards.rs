//! `--shard` and `qsolve merge`.

use std::io::Read;

use insta::assert_snapshot;
use qsolve::{Encoding, ShardResult};

use crate::samples::samples;
use crate::support::{Scratch, fixture, reseal};

fn shard(scratch: &Scratch, problem: &str, index: u32, of: u32) -> String {
    scratch.line(&format!("{problem} --shard {index}/{of}")).answer()
}

#[test]
fn merged_shards_equal_the_single_run() {
    let scratch = samples();
    let problems = [
        "queens.q -D n=10",
        "queens.q -D n=9 --strategy links",
        "queens.q -D n=9 --strategy bits",
        "queens.q -D n=6 --strategy brute",
        "kings.q -D n=9 --strategy sweep",
        "kings.q -D n=12",
        "two.q -D n=8",
        "queens.q -D n=9 --distinct",
        "armies.q",
        "heavy.q -D n=10 -q",
        "heavy.q -D n=3",
        "guards.q -D n=5 --count",
        "guards.q -D n=5 --distinct",
        "rooks.q -D r=1..3",
        "sizes.q cases.txt",
        "pairs.dlx",
        "costs.dlx",
    ];
    for problem in problems {
        let single = scratch.line(problem).answer();
        for of in [1, 4] {
            let on_any_machine = |index| {
                let machine = ["-j 1", "-j 3 --memory-limit 2M"][index as usize % 2];
                shard(&scratch, &format!("{problem} {machine}"), index, of)
            };
            let shards: String = (1..=of).rev().map(on_any_machine).collect();
            let merge = ["merge", "-", "-q"];
            let merge = &merge[..2 + usize::from(problem.ends_with("-q"))];
            assert_eq!(scratch.pipe(merge, &shards).answer(), single, "{problem} in {of}");
        }
    }
}

#[test]
fn a_merged_optimum_has_the_single_runs_board() {
    let scratch = samples();
    for problem in ["heavy.q -D n=9", "guards.q -D n=5"] {
        let shards: String = (1..=5).map(|index| shard(&scratch, problem, index, 5)).collect();
        for format in ["text", "json", "svg"] {
            let merged = scratch.pipe(&["merge", "-", "--format", format], &shards).answer();
            assert_eq!(
                merged,
                scratch.line(&format!("{problem} --format {format}")).answer(),
                "{problem}"
            );
        }
    }
}

#[test]
fn merge_refuses_what_does_not_add_up() {
    let scratch = samples();
    let (one, two) = (shard(&scratch, "queens.q", 1, 2), shard(&scratch, "queens.q", 2, 2));
    let altered = two.replacen(r#""sum":""#, r#""sum":"1"#, 1);
    let files = [
        ("1", one.clone()),
        ("2", two.clone()),
        ("2-again", shard(&scratch, "queens.q -j 1", 2, 2)),
        ("3-of-40", shard(&scratch, "queens.q", 3, 40)),
        ("foreign", shard(&scratch, "queens.q -D n=7", 2, 2)),
        ("distinct", shard(&scratch, "queens.q --distinct", 2, 2)),
        ("stopped", scratch.line("queens.q --shard 2/2 --time-limit 0").stdout),
        ("cut-short", two[..two.len() / 2].to_owned()),
        ("contradicting", reseal(&altered)),
        ("other-cut", reseal(&shard_with_cut(&two, 12345))),
        ("no-divisor", reseal(&two.replace(r#""divisor":1"#, r#""divisor":0"#))),
        ("future", two.replace(r#""version":2"#, r#""version":3"#)),
        ("both", one + &altered),
        ("empty", String::new()),
    ];
    files.iter().for_each(|(name, text)| scratch.write(name, text));
    assert_snapshot!(scratch.transcript(&[
        "merge 2 1 2-again",
        "merge 1 stopped 2",
        "merge 1",
        "merge 3-of-40",
        "merge 1 stopped",
        "merge 1 foreign",
        "merge 1 distinct",
        "merge 1 2 3-of-40",
        "merge 1 2 contradicting",
        "merge 1 other-cut",
        "merge 1 no-divisor",
        "merge 1 cut-short",
        "merge 1 future",
        "merge both",
        "merge 1 empty",
        "merge 1 queens.q",
        "queens.q --shard 0/2",
        "queens.q --shard 3/2",
        "queens.q --shard 1/2 --all",
    ]));
}

#[test]
fn merge_names_the_file_and_line_at_fault() {
    let scratch = samples();
    scratch.write("padded", format!("\n\n{}junk\n", shard(&scratch, "queens.q", 1, 1)));
    for (file, words) in [("padded", "padded:4"), ("absent", "`absent`: there is no such file")] {
        let run = scratch.run(&["merge", file]);
        assert!(run.status == 1 && run.stderr.contains(words), "{run}");
    }
}

#[test]
fn merge_reads_a_file_however_it_was_saved() {
    // The checksum covers the name, so its full-width letter must reach `merge` unchanged.
    let scratch = Scratch::new().file("forêt-Ｑ.q", "board 6\nplace 6 queens");
    let [one, two] =
        [1, 2].map(|index| shard(&scratch, "forêt-Ｑ.q", index, 2).replace('\n', "\r\n"));
    let marked = format!("\u{feff}{one}\u{feff}{two}");
    let utf_16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let files: [(Vec<u8>, &str); 4] = [
        (marked.clone().into(), ""),
        (utf_16(&marked, u16::to_le_bytes), ""),
        (utf_16(&marked, u16::to_be_bytes), ""),
        (utf_16(&(one + &two), u16::to_le_bytes), "--encoding utf-16le"),
    ];
    for (bytes, flag) in files {
        scratch.write("results", bytes);
        assert_eq!(scratch.line(&format!("merge results {flag}")).answer(), "4\n");
    }
}

#[test]
fn merge_refuses_a_huge_file_before_it_reads_it() {
    let scratch = Scratch::new();
    std::fs::File::create(scratch.path("huge")).unwrap().set_len(1100 << 20).unwrap();
    let run = scratch.line("merge huge");
    assert!(run.status == 1 && run.stderr.contains("larger than the limit of 1 GB"), "{run}");

    let mut endless = std::io::repeat(b'x').take(u64::MAX);
    let error =
        ShardResult::all_from_reader("pipe", &mut endless, Encoding::default()).unwrap_err();
    assert!(error.message().contains("not a shard result"), "{error}");
    assert!(u64::MAX - endless.limit() < 1 << 20);
}

fn shard_with_cut(text: &str, cut: u64) -> String {
    let (before, rest) = text.split_once(r#""cut":"#).unwrap();
    format!(r#"{before}"cut":{cut}{}"#, rest.trim_start_matches(|c: char| c.is_ascii_digit()))
}

#[test]
fn stored_version_1_results_merge() {
    let scratch = samples();
    let merged = |name| scratch.pipe(&["merge", "-"], &fixture(name)).answer();
    assert_eq!(merged("count.shards.json"), "8 92\n9 352\n");
    assert_snapshot!(merged("optimum.shards.json"));
}

#[test]
fn each_shard_of_a_narrow_problem_is_swept() {
    let problem = "board 7 cylinder\ncolours 2\nignore attacks between colours\n\
                   place any bishops of each colour\nblock where row * col % 5 == 0\ncover";
    let scratch = Scratch::new().file("p.q", problem);
    for shard in ["1", "2", "3"] {
        let run = scratch.line(&format!("p.q --shard {shard}/3 -j 1 --stats"));
        assert!(run.stderr.contains("sweep"), "{}", run.stderr);
        scratch.write(shard, run.answer());
    }
    assert_eq!(scratch.line("merge 1 2 3").answer(), "337515360\n");
}

//! The forms of an answer that judges, the OEIS and puzzle setters ask for.

use insta::assert_snapshot;
use qsolve::{Format, Goal, Model, Options};

use crate::samples::samples;
use crate::support::Scratch;

const QUEENS: &str = "let n = 6\nboard n\nplace n queens\n";
const GUARDS: &str =
    "let n = 4\nboard n\nplace any queens\nignore attacks\ncover\nminimize queens\n";
const KINGS: &str = "let n = 4\nboard n\nplace any kings\n";

fn problems() -> Scratch {
    let cases = "input repeat { n }\nboard n\nplace n queens\n";
    let files = [
        ("cases.q", format!("{cases}print \"Case {{case}}: {{count}} of size {{n}}\"")),
        ("first.q", format!("{cases}find first 2\nprint \"{{columns}}\" else \"-1\"")),
        (
            "drawn.q",
            format!("{QUEENS}find first 1\nprint \"{{{{{{n}}}}}}\\n{{board}}\\n{{digits}}\""),
        ),
        ("residue.q", format!("{QUEENS}count mod 4\nprint \"{{count}}\" else \"impossible\"")),
        ("ways.q", format!("{GUARDS}count\nprint \"{{value}} {{count}}\"")),
        ("least.q", format!("{GUARDS}print \"Least: {{value}}\"")),
        ("by.q", format!("{KINGS}count by kings")),
        ("by-mod.q", format!("{KINGS}count distinct by kings mod 3")),
        ("gaps.q", "let n = 2\nboard n\nplace 2 rooks\ncount by row * col * col - 4".to_owned()),
        ("wide.q", "board 2\nplace 1 rook\ncount by row * 1000000000000".to_owned()),
    ];
    files.into_iter().fold(samples(), |scratch, (name, text)| scratch.file(name, text))
}

#[test]
fn print_words_each_case() {
    assert_snapshot!(problems().transcript(&[
        "cases.q cases.txt",
        "cases.q cases.txt -q",
        "cases.q cases.txt --count",
        "cases.q cases.txt --format json",
        "first.q cases.txt",
        "drawn.q -D n=4",
        "residue.q -D n=3..6",
        "residue.q --mod 3",
        "ways.q",
        "least.q -D n=3..4",
        "least.q --time-limit-each 0",
    ]));
}

#[test]
fn count_by_gives_each_total() {
    assert_snapshot!(problems().transcript(&[
        "by.q",
        "by.q -q",
        "by.q --format json",
        "by.q --mod 13",
        "by.q --distinct -q",
        "by.q -D n=1..2",
        "by.q --all -q",
        "by.q --find=400 -q",
        "by-mod.q",
        "by-mod.q --all -q",
        "gaps.q",
        "gaps.q -q",
        "gaps.q -D n=1 -q",
        "gaps.q -D n=1 --format json",
        "wide.q",
        "wide.q -q",
    ]));
}

#[test]
fn a_modulus_reduces_counts_and_nothing_else() {
    assert_snapshot!(problems().transcript(&[
        "queens.q --mod 10",
        "queens.q --mod 1",
        "queens.q --distinct --mod 8",
        "guards.q --count --mod 5",
        "queens.q --mod 10 --time-limit-each 0",
        "queens.q --mod 10 --find",
        "queens.q --mod 0",
        "queens.q --mod 9223372036854775808",
    ]));
}

#[test]
fn shards_and_checkpoints_keep_totals_residues_and_wording() {
    let scratch = problems();
    let lines =
        ["by.q -D n=6", "by-mod.q -D n=5", "queens.q --distinct --mod 8", "residue.q -D n=3..6"];
    for line in lines.into_iter().chain(["cases.q cases.txt", "ways.q", "least.q", "gaps.q -D n=5"])
    {
        let single = scratch.line(line).answer();
        let shard = |index| scratch.line(&format!("{line} --shard {index}/3")).answer();
        let shards: String = (1..=3).map(shard).collect();
        assert!(shards.contains(r#""version":2"#), "{line}");
        assert_eq!(scratch.pipe(&["merge", "-"], &shards).answer(), single, "{line}");
        for _ in 0..2 {
            assert_eq!(
                scratch.line(&format!("{line} --checkpoint saved")).answer(),
                single,
                "{line}"
            );
        }
        std::fs::remove_file(scratch.path("saved")).unwrap();
    }
    let mixed = ["--shard 1/2", "--shard 2/2 --mod 5"];
    let mixed = mixed.map(|flags| scratch.line(&format!("queens.q {flags}")).answer());
    assert!(
        scratch.pipe(&["merge", "-"], &mixed.concat()).stderr.contains("another problem or goal")
    );
}

#[test]
fn find_first_is_the_start_of_the_whole_list() {
    let scratch = samples();
    for rules in [QUEENS.replace('6', "8"), KINGS.to_owned(), GUARDS.to_owned()] {
        scratch.write("p.q", format!("{rules}find first 5"));
        let lines =
            |line| scratch.line(line).answer().lines().map(String::from).collect::<Vec<_>>();
        let (first, all) = (lines("p.q --format fen"), lines("p.q --all --format fen"));
        assert_eq!(first, all[..5 + usize::from(rules == GUARDS)]);
        assert_eq!(scratch.line("p.q -q").answer(), "5\n");
    }
}

#[test]
fn unique_and_distinct_lists() {
    assert_snapshot!(samples().transcript(&[
        "queens.q -D n=1 --unique",
        "queens.q -D n=3 --unique -q",
        "queens.q -D n=1..4 --unique",
        "rooks.q --unique --format json -D r=1",
        "queens.q -D n=6 --distinct --all --format columns",
        "queens.q -D n=5 --all --distinct --format columns",
        "queens.q --distinct --all -q",
        "queens.q --unique --all",
        "queens.q --unique --time-limit 0",
    ]));
}

#[test]
fn two_solutions_are_marked_where_they_differ() {
    let scratch = samples().file("p.q", "board 3\nplace 3 rooks\nfix rook at (1, 1)");
    let run = scratch.line("p.q --unique");
    assert_eq!(run.status, 4);
    let boards = [" R  .  .\n . [R][.]\n . [.][R]\n", " R  .  .\n . [.][R]\n . [R][.]\n"];
    let either = [[0, 1], [1, 0]].map(|[a, b]| format!("several\n{}\n{}", boards[a], boards[b]));
    assert!(either.contains(&run.stdout), "{run}");
    let verify =
        |problem, text| scratch.pipe(&["verify", problem, "--solution", "-"], text).answer();
    assert_eq!(verify("p.q", &run.stdout), "valid\nvalid\n");
    let picture = scratch.line("p.q --unique --format svg").stdout;
    assert_eq!(picture.matches("stroke-dasharray").count(), 8);

    let options = scratch.line("pairs.dlx --unique").stdout;
    assert_eq!(options.matches("\n* ").count(), 3, "{options}");
    assert_eq!(verify("pairs.dlx", &options), "valid\nvalid\n");
}

#[test]
fn digits_are_written_and_read() {
    let scratch = samples();
    let written = scratch.line("two.q --all --format digits").answer();
    assert_eq!(written.split("\n\n").next().unwrap(), "0 1 2 0\n2 0 0 1\n1 0 0 2\n0 2 1 0");
    for problem in ["two.q", "queens.q", "heavy.q", "regions.q"] {
        let text = scratch.line(&format!("{problem} --find=2 --format digits")).answer();
        let verdict = scratch.pipe(&["verify", problem, "--solution", "-"], &text).answer();
        assert_eq!(verdict.matches("valid").count(), text.matches("\n\n").count() + 1, "{problem}");
    }
    // As columns, these would be three valid solutions.
    let arguments = ["verify", "kings.q", "-D", "n=3", "--solution", "-"];
    let touching = scratch.pipe(&arguments, "1 0 0\n0 1 0\n0 0 0\n");
    assert!(touching.stderr.contains("attack each other"), "{touching}");
}

#[test]
fn lists_of_values_and_b_files() {
    assert_snapshot!(samples().transcript(&[
        "queens.q -D n=7,4..5",
        "rooks.q -D r=2..3 -D c=2..r",
        "queens.q -D n=2..5 --format bfile",
        "queens.q -D n=8 --format bfile",
        "sizes.q cases.txt --format bfile",
        "queens.q --format bfile",
        "queens.q -D n=5..9 --format bfile --time-limit-each 0",
        "queens.q -D n=5.. --time-limit-each 0",
        "queens.q -D n=5.. --shard 1/2",
        "queens.q -D n=1,000",
        "rooks.q -D r=2..c -D c=3",
        "rooks.q -D r=1 -D c=1..4",
    ]));
}

#[test]
fn a_case_that_is_stopped_does_not_hold_up_the_next() {
    let scratch = samples().file("slow.txt", "5 30 6");
    let run = scratch.line("sizes.q slow.txt --time-limit-each 1.5");
    let lines: Vec<_> = run.stdout.lines().collect();
    assert!(matches!(lines[..], ["10", stopped, "4"] if stopped.starts_with("at least ")), "{run}");
    assert_eq!(run.status, 3);
}

#[test]
fn a_problem_comes_from_a_pipe_or_under_any_name() {
    let scratch = samples().file("cover.txt", "a b\na\nb\na b\n").file("q.dlx", QUEENS);
    assert_eq!(scratch.pipe(&["-"], "a b\na\nb\na b\n").answer(), "2\n");
    assert_eq!(scratch.pipe(&["-", "--from", "q"], QUEENS).answer(), "4\n");
    assert_eq!(scratch.line("cover.txt --from dlx").answer(), "2\n");
    assert_eq!(scratch.line("q.dlx --from q").answer(), "4\n");
    assert!(scratch.pipe(&["-"], QUEENS).stderr.contains("`--from q`"));
    assert!(scratch.line("cover.txt").stderr.contains("`--from dlx`"));
    let needs_data = "input n\nboard n\nplace n queens";
    assert_eq!(scratch.pipe(&["-", "--from", "q"], needs_data).status, 2);
    assert_eq!(scratch.pipe(&["verify", "-", "--solution", "-"], "a\na").status, 2);
}

#[test]
fn the_library_writes_what_the_command_prints() {
    let scratch = problems();
    let trials = [
        ("by.q", None, Format::Text, ""),
        ("ways.q", None, Format::Text, ""),
        ("drawn.q", Some(Goal::AllDistinct), Format::Digits, "--distinct --all --format digits"),
        ("heavy.q", Some(Goal::Unique), Format::Json, "--unique --format json"),
        ("heavy.q", None, Format::Svg, "--format svg"),
    ];
    for (file, goal, format, flags) in trials {
        let (case, mut out) =
            (Model::open(scratch.path(file)).unwrap().case().unwrap(), Vec::new());
        case.write(goal, format, &Options::new(), &mut out).unwrap();
        assert_eq!(
            String::from_utf8(out).unwrap(),
            scratch.line(&format!("{file} {flags}")).stdout
        );
    }
}

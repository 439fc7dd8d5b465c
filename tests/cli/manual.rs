//! Runs the examples in the README and in `docs/`, each page in a folder of its own.
//!
//! - A `q` block is a whole problem, and must run.
//! - A block with a file name after its language is saved under that name.
//! - In a `console` block, each `$` line is run, and what follows is all that it prints. `...`
//!   stands for any text.
//!
//! Blocks of Rust are doc tests.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::{BINARY, ROOT, Scratch, run};

/// Each block's info string and text.
fn blocks(page: &str) -> Vec<(&str, &str)> {
    let fenced = page.split("\n```").skip(1).step_by(2);
    fenced.map(|block| block.split_once('\n').unwrap_or((block, ""))).collect()
}

fn matches(text: &str, pattern: &str) -> bool {
    let Some((start, rest)) = pattern.split_once("...") else {
        return text == pattern;
    };
    let skips = |text: &str| {
        (0..=text.len()).filter_map(|skip| text.get(skip..)).any(|text| matches(text, rest))
    };
    text.strip_prefix(start).is_some_and(skips)
}

fn shell(scratch: &Scratch, line: &str) -> String {
    let folder = Path::new(BINARY).parent().unwrap().display();
    let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1\n{line}")]).env("PATH", path);
    let output = shell.current_dir(scratch.path("")).stdin(Stdio::null()).output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

fn copy(scratch: &Scratch, name: &Path) {
    let path = Path::new(ROOT).join(name);
    match fs::read_dir(&path) {
        Ok(entries) => {
            entries.for_each(|entry| copy(scratch, &name.join(entry.unwrap().file_name())))
        }
        Err(_) => scratch.write(name.to_str().unwrap(), fs::read(path).unwrap()),
    }
}

/// Gives how many examples ran, and what went wrong.
fn check(page: &Path) -> (usize, Vec<String>) {
    let scratch = Scratch::new();
    copy(&scratch, Path::new("problems"));
    let (mut ran, mut faults) = (0, Vec::new());
    let mut judge = |is_right: bool, example: &str, outcome: String| {
        ran += 1;
        faults.extend(
            (!is_right).then(|| format!("{}:\n{example}\n--- gave\n{outcome}", page.display())),
        );
    };
    for (info, text) in blocks(&fs::read_to_string(page).unwrap()) {
        if let Some((_, name)) = info.split_once(' ') {
            scratch.write(name, format!("{text}\n"));
        } else if info == "q" {
            scratch.write("example.q", text);
            let run = scratch.line("example.q");
            judge(run.status == 0, text, run.to_string());
        } else if info == "console" {
            for example in format!("\n{text}").split("\n$ ").skip(1) {
                let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
                let printed = shell(&scratch, line);
                judge(matches(printed.trim_end(), expected.trim_end()), example, printed);
            }
        }
    }
    (ran, faults)
}

#[test]
fn every_example_in_the_manual_is_true() {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
    let pages = docs
        .map(|entry| entry.unwrap().path())
        .chain(["README.md", "problems/README.md"].map(|name| Path::new(ROOT).join(name)));
    let pages = pages.filter(|page| page.extension().is_some_and(|extension| extension == "md"));
    let (ran, faults): (Vec<_>, Vec<_>) = pages.map(|page| check(&page)).unzip();
    assert!(ran.iter().sum::<usize>() >= 20, "too few examples were found");
    assert!(faults.concat().is_empty(), "{}", faults.concat().join("\n\n"));
}

/// Each picture in `docs/pictures`, and the arguments that draw it.
const PICTURES: [(&str, &str); 5] = [
    ("twon", "problems/twon.q --all"),
    ("nightriders", "problems/fairy/nightriders.q --sample --seed 1"),
    ("knights-tour", "problems/knights-tour.q"),
    ("killer-sudoku", "problems/puzzles/killer-sudoku.q"),
    ("heatmap", "problems/queens.q --heatmap"),
];

#[test]
fn the_pictures_are_what_the_command_draws() {
    for (name, line) in PICTURES {
        let arguments: Vec<_> = line.split(' ').chain(["--format", "svg"]).collect();
        let drawn = run(&arguments).answer();
        let path = Path::new(ROOT).join(format!("docs/pictures/{name}.svg"));
        if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
            fs::write(&path, &drawn).unwrap();
        }
        assert!(fs::read_to_string(path).unwrap() == drawn, "{name}.svg is out of date");
    }
}

#[test]
fn dots_stand_for_any_text_and_nothing_else_does() {
    assert!(matches("at least 12\ndone", "at least ...\ndone"));
    assert!(!matches("at least 12\ndone!", "at least ...\ndone"));
    assert!(!matches("92", "9"));
}

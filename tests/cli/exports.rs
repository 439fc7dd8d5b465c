//! `qsolve export` for general solvers, judged by plain enumeration of what it writes.

use std::collections::HashMap;

use insta::assert_snapshot;

use crate::samples::samples;
use crate::support::Scratch;

/// Bounds on a sum of binary variables with their coefficients.
struct Row {
    terms: Vec<(usize, i64)>,
    least: i64,
    most: i64,
}

/// Every assignment that begins with `values` and keeps the rows.
fn solutions(rows: &[Row], variables: usize, values: &mut Vec<i64>) -> Vec<Vec<i64>> {
    let may_hold = |row: &Row| {
        let end = |pick: fn(i64, i64) -> i64| -> i64 {
            let term = |&(variable, times): &(usize, i64)| match values.get(variable) {
                Some(value) => value * times,
                None => pick(0, times),
            };
            row.terms.iter().map(term).sum()
        };
        end(i64::min) <= row.most && end(i64::max) >= row.least
    };
    if !rows.iter().all(may_hold) {
        return Vec::new();
    } else if values.len() == variables {
        return vec![values.clone()];
    }
    let with = |value| {
        values.push(value);
        let found = solutions(rows, variables, values);
        values.pop();
        found
    };
    [0, 1].into_iter().flat_map(with).collect()
}

fn models(cnf: &str) -> usize {
    let mut lines = cnf.lines().filter(|line| !line.starts_with('c'));
    let sizes: Vec<usize> = lines.next().unwrap().split(' ').flat_map(str::parse).collect();
    let clause = |line: &str| {
        let literals = line.split(' ').map(|word| word.parse::<i64>().unwrap());
        let literals = literals.take_while(|&literal| literal != 0);
        let terms: Vec<_> =
            literals.map(|it| (it.unsigned_abs() as usize - 1, it.signum())).collect();
        let negated = terms.iter().filter(|term| term.1 < 0).count() as i64;
        Row { terms, least: 1 - negated, most: i64::MAX }
    };
    let rows: Vec<_> = lines.map(clause).collect();
    assert_eq!(rows.len(), sizes[1]);
    solutions(&rows, sizes[0], &mut Vec::new()).len()
}

/// The optimum, and how many solutions have it.
fn optimum(lp: &str) -> (Option<i64>, usize) {
    let text: Vec<_> = lp.lines().filter(|line| !line.starts_with('\\')).collect();
    let text = text.join(" ");
    let (objective, rest) = text.split_once("Subject To").unwrap();
    let (rows, binaries) = rest.strip_suffix("End").unwrap().split_once("Binaries").unwrap();
    let variables: HashMap<_, _> = binaries.split_whitespace().zip(0..).collect();
    let row = |text: &str| {
        let (mut terms, mut times) = (Vec::new(), 1);
        let mut words = text.split_whitespace();
        while let Some(word) = words.next() {
            match word {
                "+" => times = 1,
                "-" => times = -1,
                "=" | "<=" | ">=" => {
                    let bound = words.next().unwrap().parse().unwrap();
                    let least = if word == "<=" { i64::MIN } else { bound };
                    return Row { terms, least, most: if word == ">=" { i64::MAX } else { bound } };
                }
                _ => match word.parse::<i64>() {
                    Ok(number) => times *= number,
                    Err(_) => terms.push((variables[word], times)),
                },
            }
        }
        Row { terms, least: 0, most: 0 }
    };
    let rows: Vec<_> = rows.split(':').skip(1).map(row).collect();
    let (heading, objective) = objective.split_once(':').unwrap();
    let terms = row(objective).terms;
    let value = |values: &Vec<i64>| terms.iter().map(|&(it, times)| values[it] * times).sum();
    let values: Vec<i64> =
        solutions(&rows, variables.len(), &mut Vec::new()).iter().map(value).collect();
    let best = if heading.contains("Maximize") { values.iter().max() } else { values.iter().min() };
    (best.copied(), values.iter().filter(|&value| Some(value) == best).count())
}

fn problems() -> Scratch {
    samples()
        .file("halves.q", "board 2 x 3\nplace any dominoes\nplace any stones\nrequire as many cells of dominoes as stones")
        .file("folded.q", "board 4\nplace 2 kings\nsymmetric under half turn")
        .file("hops.q", "board 1 x 4\nplace 2 grasshoppers")
}

#[test]
fn clauses_and_integer_programs_have_the_problems_solutions() {
    let scratch = problems();
    let plain = [
        "queens.q -D n=5",
        "queens.q -D n=0",
        "rooks.q -D r=1",
        "kings.q -D n=3",
        "armies.q -D n=2",
    ];
    for problem in
        plain.into_iter().chain(["yard.q", "pairs.dlx", "halves.q", "folded.q", "hops.q"])
    {
        let export = |to| scratch.line(&format!("export {problem} --to {to}")).answer();
        let count = scratch.line(&format!("{problem} --count")).answer().trim().parse().unwrap();
        assert_eq!((models(&export("cnf")), optimum(&export("lp")).1), (count, count), "{problem}");
    }
}

#[test]
fn an_integer_program_has_the_objective() {
    let scratch = problems();
    for problem in ["heavy.q", "guards.q -D n=3", "costs.dlx"] {
        let (best, count) = optimum(&scratch.line(&format!("export {problem} --to lp")).answer());
        let answer = |flag| scratch.line(&format!("{problem} {flag}")).answer();
        assert_eq!(
            format!("{}\n{count}\n", best.unwrap()),
            answer("-q") + &answer("--count"),
            "{problem}"
        );
    }
}

#[test]
fn what_a_file_leaves_out_is_said() {
    let scratch = problems()
        .file("huge.q", "board 1\nplace 1 king\nmaximize 9007199254740993")
        .file("by.q", "board 1 x 2\nplace any kings\ncount distinct by kings");
    assert_snapshot!(scratch.transcript(&[
        "export costs.dlx --to cnf",
        "export huge.q --to lp",
        "export by.q --to lp"
    ]));
}

#[test]
fn a_search_that_may_be_too_deep_for_knuths_program_gets_a_warning() {
    let warnings = |text: &str| Scratch::new().file("p.q", text).line("export p.q --to dlx").stderr;
    let stones = |amount| format!("board 25\nplace {amount} stones");
    assert_eq!(warnings(&stones(400)), "");
    assert!(warnings(&stones(600)).contains("DLX3 may need `max_level` raised from 500 to 601"));
    assert!(
        warnings("board 101\nplace 2 kings").contains("DLX3 needs `max_cols` raised from 10000")
    );
}

#[test]
fn an_export_says_how_to_get_the_true_answer_from_it() {
    let scratch = crate::samples::samples().file("mod.q", "board 4\nplace 4 queens\ncount mod 7");
    let says = |line: &str, words: &str| {
        let run = scratch.line(&format!("export {line}"));
        assert_eq!(run.stderr.contains(words), run.stdout.contains(words), "{run}");
        run.answer().contains(words)
    };
    for form in ["dlx", "cnf", "lp"] {
        assert!(says(&format!("mod.q --to {form}"), "leaves out `mod 7`"));
    }
    assert!(says("heavy.q --to lp", "relative gap to 0"));
    assert!(!says("queens.q --to lp", "gap") && !says("queens.q --to lp", "`mod"));
}

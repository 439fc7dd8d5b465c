//! Random problems through the library, on every strategy, against answers found independently.
//!
//! The seeds are fixed. `QSOLVE_TEST_EFFORT=20` runs twenty times the cases, and
//! `QSOLVE_TEST_SEED=7` runs others.

mod choices;
mod compare;
mod covers;
mod known;
mod oracle;
mod pieces;
mod script;
mod statements;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};
use qsolve::{Case, Model, Options, Strategy};

use choices::Choices;
use compare::{Expected, Outcome, Runs};
use oracle::Position;

/// The subsets that the oracle may look at before a problem counts as too large.
const PATIENCE: usize = 20_000;

fn setting(name: &str) -> u32 {
    std::env::var(name).map_or(1, |value| value.parse().expect("a number"))
}

/// Runs `test` on random bytes for a problem, and random choices for the ways to solve it.
fn for_random(cases: u32, test: impl Fn(&[u8], Choices, &Runs) -> Outcome) -> Runs {
    let mut runner = TestRunner::new(Config {
        cases: cases * setting("QSOLVE_TEST_EFFORT"),
        rng_seed: RngSeed::Fixed(setting("QSOLVE_TEST_SEED").into()),
        max_global_rejects: u32::MAX,
        max_shrink_iters: 3000,
        failure_persistence: None,
        ..Config::default()
    });
    let runs = Runs::default();
    let bytes = |count| prop::collection::vec(any::<u8>(), count);
    let result = runner
        .run(&(bytes(200), bytes(64)), |(problem, ways)| test(&problem, Choices(&ways), &runs));
    match result {
        Ok(()) => runs,
        Err(proptest::test_runner::TestError::Fail(reason, _)) => panic!("{reason}"),
        Err(aborted) => panic!("{aborted}"),
    }
}

fn parse(text: &str, parser: fn(&str) -> qsolve::Result<Model>) -> Result<Case, TestCaseError> {
    let case = parser(text).and_then(|model| model.case());
    case.map_err(|error| TestCaseError::fail(error.render(false)))
}

fn naming(text: &str, outcome: Outcome) -> Outcome {
    outcome.map_err(|error| match error {
        TestCaseError::Fail(reason) => TestCaseError::fail(format!("{reason}\non\n{text}")),
        rejection => rejection,
    })
}

fn by_oracle(model: &oracle::Model) -> Option<Expected> {
    let solutions = model.solve(PATIENCE)?;
    let spell = |position: &Position| {
        let pieces = position.iter().map(|&((row, col), kind)| {
            let kind = &model.kinds[kind];
            compare::spell_piece(row as u32, col as u32, &kind.piece, kind.colour)
        });
        pieces.collect()
    };
    Some(Expected {
        count: solutions.len().into(),
        distinct: Some(model.board.classes(&solutions).into()),
        optimum: solutions.first().and_then(|first| model.value(first)),
        listing: Some(solutions.iter().map(spell).collect()),
        is_easy: true,
    })
}

#[test]
fn small_problems_agree_with_the_oracle() {
    let runs = for_random(300, |bytes, mut ways, runs| {
        let script = statements::small(bytes);
        let expected = by_oracle(&script.model).ok_or(TestCaseError::reject("too large"))?;
        let text = script.text();
        let case = parse(&text, Model::parse);
        let outcome = case.and_then(|case| runs.compare(&case, &expected, &mut ways));
        naming(&text, outcome)
    });
    runs.assert_varied(&compare::STRATEGIES);
}

/// One count a problem leaves time for many more of them, which is what the compiler needs.
#[test]
fn the_compiler_agrees_with_the_oracle() {
    for family in [statements::small, statements::sparse] {
        for_random(1500, |bytes, _, _| {
            let script = family(bytes);
            let solutions = script.model.solve(PATIENCE / 4);
            let expected = solutions.ok_or(TestCaseError::reject("too large"))?.len();
            let (text, options) = (script.text(), Options::new().threads(1));
            let outcome = parse(&text, Model::parse).and_then(|case| {
                prop_assert_eq!(case.count(&options)?.count(), Some(expected.into()));
                Ok(())
            });
            naming(&text, outcome)
        });
    }
}

#[test]
fn medium_problems_agree_with_plain_links() {
    let runs = for_random(70, |bytes, mut ways, runs| {
        let text = statements::medium(bytes).text();
        let outcome = parse(&text, Model::parse).and_then(|case| {
            let expected = compare::by_plain_links(&case)?;
            runs.compare(&case, &expected, &mut ways)
        });
        naming(&text, outcome)
    });
    runs.assert_varied(&[Strategy::Auto, Strategy::Bits, Strategy::Sweep]);
}

/// Only the automatic choice multiplies and joins, and only where the search is long enough.
#[test]
fn planned_counts_of_armies_agree_with_plain_links() {
    for_random(120, |bytes, _, _| {
        let text = statements::armies(bytes).text();
        let outcome = parse(&text, Model::parse).and_then(|case| compare::planned_count(&case));
        naming(&text, outcome)
    });
}

#[test]
fn exact_covers_agree_with_every_subset() {
    let runs = for_random(400, |bytes, mut ways, runs| {
        let cover = covers::Cover::random(&mut Choices(bytes));
        let text = cover.to_string();
        let case = parse(&text, Model::parse_dlx);
        let outcome = case.and_then(|case| runs.compare(&case, &cover.solve(), &mut ways));
        naming(&text, outcome)
    });
    runs.assert_varied(&compare::STRATEGIES);
}

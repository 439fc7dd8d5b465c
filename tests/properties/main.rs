//! Random problems through the library, on every strategy, against answers found independently.
//!
//! The seeds are fixed. `QSOLVE_TEST_SCALE=20` runs twenty times the cases, and
//! `QSOLVE_TEST_SEED=7` runs others.

mod board;
mod choices;
mod compare;
mod connections;
mod covers;
mod expected;
mod goals;
mod known;
mod oracle;
mod pieces;
mod rules;
mod script;
mod statements;
mod values;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};
use qsolve::{Case, Model, Strategy};

use choices::Choices;
use compare::{Outcome, Runs};
use expected::Expected;
use script::Script;

/// The subsets that the oracle may look at before a problem counts as too large.
const PATIENCE: usize = 20_000;

type Family = fn(&[u8]) -> Script<'_>;

fn setting(name: &str) -> u32 {
    std::env::var(name).map_or(1, |value| value.parse().expect("a number"))
}

/// Runs `test` on random bytes for a problem, and random choices for the ways to solve it.
fn for_random(cases: u32, test: impl Fn(&[u8], Choices, &Runs) -> Outcome) -> Runs {
    let mut runner = TestRunner::new(Config {
        cases: cases * setting("QSOLVE_TEST_SCALE"),
        rng_seed: RngSeed::Fixed(setting("QSOLVE_TEST_SEED").into()),
        max_global_rejects: u32::MAX,
        max_shrink_iters: 3000,
        failure_persistence: None,
        ..Config::default()
    });
    let runs = Runs::default();
    let bytes = |count| prop::collection::vec(any::<u8>(), count);
    let result = runner
        .run(&(bytes(400), bytes(128)), |(problem, ways)| test(&problem, Choices(&ways), &runs));
    match result {
        Ok(()) => runs,
        Err(proptest::test_runner::TestError::Fail(reason, _)) => panic!("{reason}"),
        Err(aborted) => panic!("{aborted}"),
    }
}

fn parse(text: &str, parser: fn(&str) -> qsolve::Result<Model>) -> Result<Case, TestCaseError> {
    let case = parser(text).and_then(|model| model.case());
    case.map_err(|error| match error.message().contains("needs attacks that are banned") {
        true => TestCaseError::reject("the rules contradict each other"),
        false => TestCaseError::fail(error.render(false)),
    })
}

fn naming(text: &str, outcome: Outcome) -> Outcome {
    outcome.map_err(|error| match error {
        TestCaseError::Fail(reason) => TestCaseError::fail(format!("{reason}\non\n{text}")),
        rejection => rejection,
    })
}

/// Asks every question of every strategy.
fn compare_in_all_ways(family: Family, cases: u32, patience: usize) -> Runs {
    for_random(cases, |bytes, mut ways, runs| {
        let script = family(bytes);
        let expected = Expected::by_oracle(&script.model, patience, true)?;
        let expected = Expected { may_be_wide: script.is_extended, ..expected };
        let text = script.text();
        let case = parse(&text, Model::parse);
        let outcome = case.and_then(|case| runs.compare(&case, &expected, &mut ways));
        naming(&text, outcome)
    })
}

/// One count a problem leaves time for many more of them, which is what the compiler needs.
fn compare_counts(family: Family, cases: u32, patience: usize) {
    for_random(cases, |bytes, _, _| {
        let script = family(bytes);
        let expected = Expected::by_oracle(&script.model, patience, script.model.under.is_some())?;
        let text = script.text();
        let outcome =
            parse(&text, Model::parse).and_then(|case| compare::stated_count(&case, &expected));
        naming(&text, outcome)
    });
}

#[test]
fn small_problems_agree_with_the_oracle() {
    compare_in_all_ways(statements::small, 300, PATIENCE).assert_varied(&compare::STRATEGIES);
}

#[test]
fn the_compiler_agrees_with_the_oracle() {
    compare_counts(statements::small, 1500, PATIENCE / 4);
    compare_counts(statements::sparse, 1500, PATIENCE / 4);
}

/// Both comparisons, for each family of the problems that need more than cliques and amounts.
macro_rules! extended {
    ($($family:ident),*) => {$(
        mod $family {
            use qsolve::Strategy::{Auto, Bits, Links, Sweep};

            use crate::{PATIENCE, compare_counts, compare_in_all_ways, statements};

            #[test]
            fn agree_with_the_oracle() {
                let runs = compare_in_all_ways(statements::$family, 50, PATIENCE / 10);
                runs.assert_varied(&[Auto, Links, Bits, Sweep]);
            }

            #[test]
            fn are_counted_as_by_the_oracle() {
                compare_counts(statements::$family, 500, PATIENCE / 10);
            }
        }
    )*};
}

extended!(meetings, tilings, tallies, shielded, totals, patterns, networks);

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

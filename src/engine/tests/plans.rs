//! Each sort of plan and method wins somewhere, and is right.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;

use super::matrices::{Square, at_any_cost};
use super::{Case, SEARCHES, answer, cases, firsts, small_budgets};
use crate::engine::model::subproblem::Subproblem;
use crate::engine::model::variant::Variant;
use crate::engine::plan::table::METHODS;
use crate::engine::{Goal, Outline, Settings, Strategy};
use crate::matrix::{Bounds, Entry, Matrix};

/// Those of the plans that gave the answer.
pub fn kinds(outline: &Outline) -> Vec<&'static str> {
    let parts = outline.parts.iter().filter(|part| !part.is_behind);
    parts.flat_map(kinds).chain([outline.kind]).collect()
}

/// Those of the plans that had a turn.
pub fn all_kinds(outline: &Outline) -> Vec<&'static str> {
    outline.parts.iter().flat_map(all_kinds).chain([outline.kind]).collect()
}

/// Asks every goal, and returns the plans.
pub fn check(case: &Case, alone: &Settings, is_threaded: bool) -> Vec<Outline> {
    let (Case { seed, matrix, solutions }, strategy) = (case, alone.strategy);
    let mut plans = Vec::new();
    let mut ask = |goal| {
        let (outcome, found) = answer(matrix, goal, alone);
        if is_threaded {
            let (other, together) = answer(matrix, goal, &Settings { threads: 3, ..alone.clone() });
            let (own, other) =
                ((&outcome.sum, &outcome.best, &found), (&other.sum, &other.best, &together));
            assert_eq!(own, other, "{seed} {strategy:?} {goal:?}");
        }
        plans.push(outcome.plan.clone());
        (outcome, found)
    };
    let firsts = firsts(matrix, solutions);
    assert_eq!(ask(Goal::Count).0.count(), solutions.len().into(), "{seed} {strategy:?}");
    assert_eq!(ask(Goal::Distinct).0.count(), firsts.len().into(), "{seed} {strategy:?}");
    if solutions.len() < 200 {
        assert_eq!(ask(Goal::All).1, *solutions, "{seed} {strategy:?}");
        assert_eq!(ask(Goal::AllDistinct).1, firsts, "{seed} {strategy:?}");
    }
    assert_eq!(ask(Goal::First(2)).1, solutions[..solutions.len().min(2)], "{seed} {strategy:?}");
    for most in [1, 7] {
        let found = ask(Goal::Find(most)).1;
        assert_eq!(found.len(), solutions.len().min(most as usize), "{seed} {strategy:?}");
        let is_sound = found.iter().all(|solution| solutions.contains(solution));
        assert!(is_sound && found.iter().all_unique(), "{seed} {strategy:?}");
    }
    let best = ask(Goal::Optimum { witness: true }).0.best;
    assert_eq!(best.is_some(), !solutions.is_empty(), "{seed} {strategy:?}");
    assert!(best.is_none_or(|best| {
        solutions.contains(&best.options) && matrix.total_cost(&best.options) == best.cost
    }));
    plans
}

#[test]
fn every_route_agrees_with_enumeration() {
    let mut winners = BTreeSet::new();
    for case in cases(100) {
        let is_tiny = case.matrix.option_count() < 14;
        let threaded = SEARCHES[case.seed as usize / 10 % SEARCHES.len()];
        for strategy in SEARCHES.into_iter().chain(is_tiny.then_some(Strategy::Brute)) {
            let plans = check(&case, &small_budgets(case.seed, strategy), strategy == threaded);
            winners.extend(plans.iter().flat_map(kinds));
        }
    }
    for kind in ["product", "join", "lift", "orbits", "deepening", "burnside", "sum", "stages"] {
        assert!(winners.contains(kind), "no case took the route `{kind}`");
    }
}

/// Left to their estimates, some methods would seldom win on matrices this small. A heuristic
/// answers by finding a solution where one is wanted, or one that meets the bound.
#[test]
fn every_method_agrees_with_enumeration_when_it_is_favoured() {
    for row in METHODS.iter().filter(|row| row.strategies.contains(&Strategy::Auto)) {
        let answers = |case: &Case| {
            let settings =
                Settings { favoured: Some(row.name), ..small_budgets(case.seed, Strategy::Auto) };
            let plans = check(case, &settings, case.seed.is_multiple_of(7));
            // These only improve the incumbent, and another member's proof ends the run.
            let kinds =
                if ["greedy", "neighbourhood"].contains(&row.name) { all_kinds } else { kinds };
            plans.iter().any(|plan| kinds(plan).contains(&row.name))
        };
        let answered = cases(40).filter(answers).count();
        assert!(answered > 0, "`{}` never gave an answer", row.name);
    }
}

#[test]
fn counts_by_cost_agree_with_enumeration_under_any_modulus() {
    for Case { seed, matrix, .. } in cases(120).filter(|case| case.matrix.costs.is_some()) {
        let all = at_any_cost(&matrix);
        let modulus = [None, Some(1), Some(4), Some(i64::MAX as u64)][seed as usize / 10 % 4];
        for (goal, counted) in [(Goal::Distinct, firsts(&matrix, &all)), (Goal::Count, all)] {
            let totals: BTreeMap<_, _> = counted
                .iter()
                .map(|solution| matrix.total_cost(solution))
                .counts()
                .into_iter()
                .collect();
            let residue =
                |(total, count)| (total, (count as u64 % modulus.unwrap_or(u64::MAX)).into());
            let expected: Vec<_> = totals.into_iter().map(residue).collect();
            for strategy in [Strategy::Auto, Strategy::Bits] {
                let settings = Settings { by_cost: true, modulus, ..small_budgets(seed, strategy) };
                let outcome = answer(&matrix, goal, &settings).0;
                assert_eq!(
                    outcome.sum.totals(outcome.divisor, modulus),
                    expected,
                    "{seed} {goal:?}"
                );
            }
        }
    }
}

#[test]
fn parts_that_do_not_meet_are_multiplied() {
    let mut matrix = Square { size: 12, layers: 2, amount: 8, diagonals: false }.matrix();
    let without_cell = |entries: &[Entry]| entries[1..].to_vec();
    matrix.options = matrix.options.iter().map(without_cell).collect();
    let (outcome, _) = answer(&matrix, Goal::Count, &Settings::default());
    // Eight of the rows, eight of the columns, and a way to pair them.
    assert_eq!(outcome.count(), BigUint::from(495u64 * 495 * 40_320).pow(2));
    assert_eq!(outcome.plan.parts[0].kind, "product");
}

/// Parts of `size` options with an amount each, whose `i`th options share the `i`th item.
fn stacked(size: u32, shared: Bounds, amounts: &[(u32, u32)]) -> Matrix {
    let own = amounts.iter().map(|&(lo, hi)| Bounds { lo, hi });
    let entries = |option: u32| [option % size, size + option / size].map(Entry::plain);
    Matrix {
        items: (0..size).map(|_| shared).chain(own).collect(),
        options: (0..size * amounts.len() as u32).map(entries).collect(),
        ..Matrix::default()
    }
}

#[test]
fn a_join_counts_only_what_fills_the_shared_items() {
    let mut joins = 0;
    for size in 5..10 {
        let matrix = stacked(size, Bounds::PRIMARY, &[(0, size - 1), (2, 2), (2, 2)]);
        let settings = Settings { favoured: Some("join"), quantum: 30, ..Settings::default() };
        let (outcome, _) = answer(&matrix, Goal::Count, &settings);
        joins += usize::from(kinds(&outcome.plan).contains(&"join"));
        // A pair, a pair of the others, and the first part takes the rest.
        let pairs = |among: u32| among * (among - 1) / 2;
        assert_eq!(outcome.count(), BigUint::from(pairs(size) * pairs(size - 2)));
    }
    assert!(joins > 0);
}

#[test]
fn a_variant_keeps_only_the_symmetries_that_keep_its_amounts() {
    let mut matrix = stacked(6, Bounds::SECONDARY, &[(0, 3); 4]);
    matrix.balances = vec![(6, 7), (8, 9)];
    matrix.symmetries = vec![matrix.option_ids().map(|option| (option + 12) % 24).collect()];
    let whole = Arc::new(Subproblem::of(&matrix));
    let kept = |amounts| {
        Variant { amounts, ..Variant::default() }.subproblem(&whole).matrix.symmetries.len()
    };
    assert_eq!((kept(vec![1, 1]), kept(vec![1, 2])), (1, 0));
}

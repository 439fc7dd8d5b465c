//! Samples, heat maps and forced cells against the listed solutions.

use std::collections::BTreeSet;

use itertools::Itertools;
use num_bigint::BigUint;

use super::lines::{ANY, Lines};
use super::random::Rng;
use super::{Case, cases, small_budgets};
use crate::engine::{Forced, Outline, Settings, Strategy, forced, heatmap, sample};
use crate::matrix::{Bounds, Lists, Matrix, OptionId};

/// Each placement alone, and the options of each item that allows at most one.
fn exclusive_sets(matrix: &Matrix) -> Lists<OptionId> {
    let occurrences = matrix.occurrences();
    let is_exclusive = |&item: &u32| {
        matrix.bounds(item).hi == 1 && occurrences[item].iter().all(|it| it.tint() == 0)
    };
    let of_item = |item: u32| {
        matrix.placements(&occurrences[item].iter().map(|it| it.option).collect_vec()).to_vec()
    };
    let of_items = matrix.item_ids().filter(is_exclusive).map(of_item);
    matrix.placement_ids().map(|option| vec![option]).chain(of_items).collect()
}

/// Settings that lead a small matrix to the diagram, to a listing, and to counts under assumptions.
fn routes(seed: u64) -> [Settings; 3] {
    let no_diagram = |quantum| Settings { quantum, without: "sweep", seed, ..Settings::default() };
    [
        Settings { memory: 1 << 30, ..small_budgets(seed, Strategy::Sweep) },
        no_diagram(3000),
        no_diagram(1),
    ]
}

fn kinds(outline: &Outline) -> Vec<&'static str> {
    [outline.kind].into_iter().chain(outline.parts.iter().flat_map(kinds)).collect()
}

fn samples(
    matrix: &Matrix,
    wanted: u64,
    settings: &Settings,
) -> (Vec<Vec<OptionId>>, Vec<&'static str>) {
    let mut drawn = Vec::new();
    let outcome = sample(matrix, wanted, settings, &mut drawn).unwrap();
    assert!(outcome.complete);
    (drawn, kinds(&outcome.plan))
}

#[test]
fn a_heat_map_counts_the_listed_solutions() {
    let mut taken = BTreeSet::new();
    for Case { seed, matrix, solutions } in cases(30) {
        let sets = exclusive_sets(&matrix);
        let heat = |set: &[OptionId]| {
            solutions
                .iter()
                .filter(|it| set.iter().any(|option| it.contains(option)))
                .count()
                .into()
        };
        let expected: Vec<BigUint> = sets.iter().map(heat).collect();
        for settings in routes(seed) {
            let (outcome, heats) = heatmap(&matrix, &sets, &settings, &mut ()).unwrap();
            assert_eq!(
                (outcome.count(), heats),
                (solutions.len().into(), Some(expected.clone())),
                "{seed}"
            );
            taken.extend(kinds(&outcome.plan));
        }
    }
    assert!(taken.contains("diagram") && taken.contains("tally"), "{taken:?}");
}

#[test]
fn a_heat_map_of_too_many_solutions_to_list_is_counted_cell_by_cell() {
    let matrix = Lines::rooks([14; 2], Bounds::PRIMARY, ANY).matrix(|row, col| row != col);
    let sets = matrix.option_ids().map(|option| [option]).collect();
    let settings = Settings { without: "sweep", ..Settings::default() };
    let (outcome, heats) = heatmap(&matrix, &sets, &settings, &mut ()).unwrap();
    assert!(kinds(&outcome.plan).contains(&"assumptions"));
    // Each of a row's 13 cells is in as many of the derangements of 14 things.
    assert_eq!(heats.unwrap(), vec![BigUint::from(32_071_101_049u64 / 13); 14 * 13]);
}

#[test]
fn forced_sets_are_those_on_which_the_listed_solutions_agree() {
    for Case { seed, matrix, solutions } in cases(40) {
        let sets = exclusive_sets(&matrix);
        let sets: Lists<_> = sets.iter().map(|set| set.iter().map(|&it| (it, it % 2))).collect();
        let shared = |set: &[(OptionId, u32)]| {
            let label = |solution: &Vec<OptionId>| {
                set.iter().find(|it| solution.contains(&it.0)).map(|it| it.1)
            };
            match solutions.iter().map(label).all_equal_value() {
                Ok(label) => label.map_or(Forced::Nothing, Forced::Label),
                Err(_) => Forced::Open,
            }
        };
        let expected = sets.iter().map(shared).filter(|_| !solutions.is_empty()).collect();
        let settings = small_budgets(seed, Strategy::Auto);
        assert_eq!(forced(&matrix, &sets, &settings, &mut ()).unwrap().1, Some(expected), "{seed}");
    }
}

/// Pearson's statistic, in standard deviations above its mean.
fn deviation<T: std::hash::Hash + Eq>(
    drawn: impl ExactSizeIterator<Item = T>,
    outcomes: usize,
) -> f64 {
    let (total, freedom) = (drawn.len() as f64, outcomes as f64 - 1.0);
    let squares: f64 = drawn.counts().into_values().map(|times| (times * times) as f64).sum();
    (squares * outcomes as f64 / total - total - freedom) / (2.0 * freedom).sqrt()
}

fn equal_armies(seed: u64) -> Case {
    let mut matrix = super::methods::armies(&mut Rng::with_seed(seed));
    matrix.items[..2].fill(Bounds { lo: 0, hi: 2 });
    matrix.balances.push((0, 1));
    Case { seed, solutions: super::matrices::solutions(&matrix), matrix }
}

#[test]
fn samples_are_uniform_and_independent_on_every_route() {
    let (mut taken, mut is_sum) = (BTreeSet::new(), false);
    let is_small = |case: &Case| (4..100).contains(&case.solutions.len());
    let balanced = (0..).map(equal_armies).filter(is_small).take(2);
    for Case { seed, matrix, solutions } in cases(60).filter(is_small).chain(balanced) {
        for settings in routes(seed) {
            let (drawn, route) = samples(&matrix, 40 * solutions.len() as u64, &settings);
            assert!(drawn.iter().all(|it| solutions.contains(it)), "{seed}");
            assert!(deviation(drawn.iter(), solutions.len()).abs() < 7.0, "{seed} {route:?}");
            let pairs = drawn.chunks_exact(2);
            assert!(deviation(pairs, solutions.len().pow(2)).abs() < 7.0, "{seed} {route:?}");
            taken.extend(route);
            is_sum |= !matrix.balances.is_empty();
        }
    }
    for kind in ["diagram", "lottery", "product"] {
        assert!(taken.contains(kind), "no case took the route `{kind}`");
    }
    assert!(is_sum, "no case was a sum over the amounts of a balance");
}

/// With fewer samples than solutions, the lottery has losers and a descent has several levels.
#[test]
fn single_samples_are_uniform_over_the_seeds() {
    let mut taken = BTreeSet::new();
    let is_suitable = |case: &Case| (4..12).contains(&case.solutions.len());
    let (symmetric, plain): (Vec<_>, Vec<_>) =
        cases(100).filter(is_suitable).partition(|it| !it.matrix.symmetries.is_empty());
    assert!(symmetric.len() >= 2 && plain.len() >= 2);
    for Case { seed, matrix, solutions } in
        symmetric.into_iter().take(2).chain(plain.into_iter().take(2))
    {
        for route in 1..3 {
            let draws = (0..10 * solutions.len() as u64)
                .map(|seed| samples(&matrix, 1, &routes(seed)[route]));
            let (drawn, kinds): (Vec<_>, Vec<_>) = draws.unzip();
            assert!(drawn.iter().all(|it| solutions.contains(&it[0])), "{seed}");
            assert!(deviation(drawn.iter(), solutions.len()) < 5.0, "{seed} {route}");
            taken.extend(kinds.concat());
        }
    }
    assert!(taken.contains("lottery") && taken.contains("assumptions"), "{taken:?}");
}

#[test]
fn a_seed_gives_the_same_samples_with_any_threads_and_symmetry() {
    for Case { seed, matrix, solutions } in cases(20) {
        for alone in routes(seed) {
            let drawn = samples(&matrix, 3, &alone).0;
            assert_eq!(drawn.len(), if solutions.is_empty() { 0 } else { 3 }, "{seed}");
            assert_eq!(
                samples(&matrix, 3, &Settings { threads: 3, symmetry: false, ..alone }).0,
                drawn,
                "{seed}"
            );
        }
    }
}

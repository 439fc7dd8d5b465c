//! Every strategy and route against plain enumeration, with budgets so small that little
//! problems are planned, cut and resumed as large ones are.

mod bounds;
mod kernel;
mod matrices;

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::Duration;

use fastrand::Rng;
use num_bigint::BigUint;

use self::matrices::{Square, clashing, packing, parted, scattered, solutions, square};
use super::variant::Variant;
use super::{
    Best, Goal, Observer, Outcome, Refusal, Settings, Shard, Snapshot, Stage, Strategy, solve,
};
use crate::matrix::{Bounds, Entry, Lists, Matrix, OptionId};

const SEARCHES: [Strategy; 4] = [Strategy::Auto, Strategy::Links, Strategy::Bits, Strategy::Sweep];

/// A matrix with its solutions and their number of classes.
struct Case {
    seed: u64,
    matrix: Matrix,
    solutions: Vec<Vec<OptionId>>,
    classes: usize,
}

fn cases(count: u64) -> impl Iterator<Item = Case> {
    let scale = std::env::var("QSOLVE_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    (0..count * scale).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let matrix = match seed % 8 {
            0 | 4 => square(&mut rng),
            1 => clashing(&mut rng),
            2 | 6 => parted(&mut rng),
            7 => packing(&mut rng),
            _ => scattered(&mut rng),
        };
        let solutions = solutions(&matrix);
        let class = |solution: &Vec<OptionId>| {
            let images = matrix
                .equivalence
                .maps
                .iter()
                .map(|map| solution.iter().map(|&o| map[o as usize]).collect::<BTreeSet<_>>());
            images.chain([solution.iter().copied().map(Some).collect()]).min()
        };
        let classes = solutions.iter().map(class).collect::<BTreeSet<_>>().len();
        Case { seed, matrix, solutions, classes }
    })
}

fn small_budgets(seed: u64, strategy: Strategy) -> Settings {
    let mut rng = Rng::with_seed(seed);
    Settings {
        strategy,
        quantum: [1, 30, 1000][rng.usize(..3)],
        memory: [0, 1 << 30, 1 << 30][rng.usize(..3)],
        seed,
        ..Settings::default()
    }
}

fn answer(matrix: &Matrix, goal: Goal, settings: &Settings) -> (Outcome, Vec<Vec<OptionId>>) {
    let mut found = Lists::default();
    let outcome = solve(matrix, goal, settings, &mut found).unwrap();
    assert!(outcome.complete);
    (outcome, found.iter().map(<[_]>::to_vec).collect())
}

#[test]
fn every_route_agrees_with_enumeration() {
    let mut plans = String::new();
    for Case { seed, matrix, solutions, classes } in cases(200) {
        let is_tiny = matrix.option_count() < 14;
        let threaded = SEARCHES[seed as usize / 8 % 4];
        for strategy in SEARCHES.into_iter().chain(is_tiny.then_some(Strategy::Brute)) {
            let alone = small_budgets(seed, strategy);
            let together = Settings { threads: 3, ..alone.clone() };
            let mut ask = |goal| {
                let (outcome, found) = answer(&matrix, goal, &alone);
                if strategy == threaded {
                    let (other, found_together) = answer(&matrix, goal, &together);
                    assert_eq!(
                        (&outcome.sum, &found),
                        (&other.sum, &found_together),
                        "{seed} {strategy:?} {goal:?}"
                    );
                    assert!(
                        goal != Goal::Optimum { witness: true } || outcome.best == other.best,
                        "{seed} {strategy:?}"
                    );
                }
                plans.extend(
                    outcome
                        .plan
                        .parts
                        .iter()
                        .filter(|_| strategy == Strategy::Auto)
                        .map(|part| format!("{}\n", part.action)),
                );
                (outcome, found)
            };
            assert_eq!(ask(Goal::Count).0.count(), solutions.len().into(), "{seed} {strategy:?}");
            assert_eq!(ask(Goal::Distinct).0.count(), classes.into(), "{seed} {strategy:?}");
            if solutions.len() < 200 {
                assert_eq!(ask(Goal::All).1, solutions, "{seed} {strategy:?}");
            }
            for most in [1, 7] {
                let found: BTreeSet<_> = ask(Goal::Find(most)).1.into_iter().collect();
                assert_eq!(found.len(), solutions.len().min(most as usize), "{seed} {strategy:?}");
                assert!(
                    found.iter().all(|solution| solutions.contains(solution)),
                    "{seed} {strategy:?}"
                );
            }
            let best = ask(Goal::Optimum { witness: true }).0.best;
            assert_eq!(best.is_some(), !solutions.is_empty(), "{seed} {strategy:?}");
            assert!(best.is_none_or(|best| solutions.contains(&best.options)
                && matrix.total_cost(&best.options) == best.cost));
        }
    }
    for route in [
        "product of",
        "join of",
        " roots",
        "Lagrangian",
        "rising ceiling",
        "on the ",
        "Burnside",
        "minimum cut",
        "common amounts",
    ] {
        assert!(plans.contains(route), "no case took the route `{route}`");
    }
}

#[test]
fn parts_that_do_not_meet_are_swept_and_multiplied() {
    let mut matrix = Square { size: 12, layers: 2, amount: 8, diagonals: false }.matrix();
    let without_cell = |entries: &[Entry]| entries[1..].to_vec();
    matrix.options = matrix.options.iter().map(without_cell).collect();
    let (outcome, _) = answer(&matrix, Goal::Count, &Settings::default());
    // Eight of the rows, eight of the columns, and a way to pair them.
    assert_eq!(outcome.count(), BigUint::from(495u64 * 495 * 40_320).pow(2));
    let actions: Vec<&str> =
        outcome.plan.parts.iter().filter_map(|part| part.action.split([' ', ',']).next()).collect();
    assert_eq!(actions, ["product", "sweep"]);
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
        let (outcome, _) =
            answer(&matrix, Goal::Count, &Settings { quantum: 1, ..Settings::default() });
        joins += outcome.plan.parts.iter().filter(|part| part.action.starts_with("join")).count();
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
    let kept =
        |amounts| Variant { fixed_by: None, amounts }.subproblem(&matrix).matrix.symmetries.len();
    assert_eq!((kept(vec![1, 1]), kept(vec![1, 2])), (1, 0));
}

#[test]
fn the_witness_does_not_depend_on_which_optimum_came_first() {
    let mut matrix = Square { size: 6, layers: 1, amount: 6, diagonals: false }.matrix();
    matrix.costs =
        Some(matrix.option_ids().map(|option| (option / 18 != option % 6 / 3).into()).collect());
    matrix.symmetries.clear();
    let (goal, settings) =
        (Goal::Optimum { witness: true }, Settings { quantum: 1, ..Settings::default() });
    let expected = answer(&matrix, goal, &settings).0.best;
    for options in solutions(&matrix) {
        let snapshot = Snapshot {
            stage: Stage::Optimising { ceiling: None },
            sum: BigUint::ZERO,
            divisor: 1,
            cut: 0,
            best: Some(Best { cost: 0, options }),
            bound: None,
            pending: Vec::new(),
            whole: Vec::new(),
        };
        assert_eq!(
            answer(&matrix, goal, &Settings { resume: Some(snapshot), ..settings.clone() }).0.best,
            expected
        );
    }
}

#[test]
fn shards_add_up_to_the_whole() {
    for Case { seed, matrix, solutions, classes } in cases(120) {
        for (goal, expected) in [(Goal::Count, solutions.len()), (Goal::Distinct, classes)] {
            let of = [1, 2, 5][seed as usize % 3];
            let shard = |index| {
                let settings = small_budgets(seed + u64::from(index), SEARCHES[index as usize % 4]);
                answer(&matrix, goal, &Settings { shard: Some(Shard { index, of }), ..settings }).0
            };
            let shards: Vec<Outcome> = (0..of).map(shard).collect();
            let cost = |shard: &Outcome| shard.best.as_ref().map(|best| best.cost);
            let least = shards.iter().filter_map(cost).min();
            let sum: BigUint =
                shards.iter().filter(|shard| cost(shard) == least).map(|shard| &shard.sum).sum();
            assert_eq!(sum, BigUint::from(expected) * shards[0].divisor, "{seed} {goal:?}");
            assert!(shards.iter().all(|shard| shard.cut == shards[0].cut), "{seed}");
        }
    }
}

/// Stops the run at its `countdown`th save.
struct Interrupter {
    countdown: u32,
    snapshot: Option<Snapshot>,
}

impl Observer for Interrupter {
    fn save(&mut self, snapshot: &Snapshot) -> ControlFlow<()> {
        self.snapshot = Some(snapshot.clone());
        self.countdown = self.countdown.saturating_sub(1);
        if self.countdown == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

#[test]
fn any_strategy_finishes_a_snapshot_of_any_other() {
    let mut resumptions = 0;
    for Case { seed, matrix, solutions, classes } in cases(120) {
        let (goal, expected) =
            if seed % 8 < 4 { (Goal::Distinct, classes) } else { (Goal::Count, solutions.len()) };
        let least = solutions
            .first()
            .filter(|_| matrix.costs.is_some())
            .map(|solution| matrix.total_cost(solution));
        let mut resume = None;
        for turn in 0.. {
            let settings = small_budgets(seed + turn, SEARCHES[(seed + turn) as usize % 4]);
            let settings = Settings {
                resume,
                save_every: Some(Duration::ZERO),
                threads: 1 + turn as usize % 2,
                ..settings
            };
            let mut interrupter = Interrupter { countdown: 1 << turn, snapshot: None };
            let outcome = solve(&matrix, goal, &settings, &mut interrupter).unwrap();
            if outcome.complete {
                assert_eq!(
                    (outcome.count(), outcome.best.map(|best| best.cost)),
                    (expected.into(), least),
                    "{seed}"
                );
                break;
            }
            assert!(
                outcome.count() <= expected.into() && (least.is_none() || outcome.bound <= least),
                "{seed}"
            );
            resume = interrupter.snapshot;
            resumptions += 1;
        }
    }
    assert!(resumptions > 100, "only {resumptions} runs were interrupted");
}

#[test]
fn a_snapshot_of_another_matrix_is_refused() {
    let settings = Settings {
        quantum: 1,
        save_every: Some(Duration::ZERO),
        strategy: Strategy::Links,
        ..Settings::default()
    };
    let matrix = |size| Square { size, layers: 1, amount: size, diagonals: false }.matrix();
    let mut interrupter = Interrupter { countdown: 40, snapshot: None };
    solve(&matrix(9), Goal::Count, &settings, &mut interrupter).unwrap();
    let refusal = solve(
        &matrix(2),
        Goal::Count,
        &Settings { resume: interrupter.snapshot, ..settings },
        &mut (),
    );
    assert!(matches!(refusal, Err(Refusal::ForeignSnapshot(_))));
}

//! The sweep against counts made a row at a time: whole, in shards, across stops and on threads.

mod connections;
mod diagram;

use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigUint;

use super::counting::{Totals, check};
use super::lines::{ANY, Lines, has_cell, rooks_by_sets};
use super::pieces::run_for;
use super::{answer, seeds, small_budgets};
use crate::engine::{Goal, Outcome, Settings, Shard, Strategy};
use crate::matrix::{Bounds, Cost, Entry, Matrix, OptionId};

/// The count in one piece, and in so many shards.
fn swept(matrix: &Matrix, of: u32) -> (Outcome, Vec<Outcome>) {
    let run = |shard| {
        let settings =
            Settings { strategy: Strategy::Sweep, by_cost: true, shard, ..Settings::default() };
        answer(matrix, Goal::Count, &settings).0
    };
    let (whole, shards) = (run(None), (0..of).map(|index| run(Some(Shard { index, of }))));
    let shards = shards.collect_vec();
    assert_eq!(shards.iter().map(Outcome::count).sum::<BigUint>(), whole.count());
    (whole, shards)
}

#[test]
fn shards_of_a_sweep_each_do_a_part_of_its_work() {
    // Each column stays open from the first row to the last.
    let (whole, shards) = swept(&Lines::rooks([15; 2], Bounds::PRIMARY, ANY).matrix(has_cell), 16);
    assert_eq!(whole.count(), rooks_by_sets(15, has_cell));
    assert!(shards.iter().all(|shard| 2 * shard.steps < whole.steps));
    // One that may stay empty is held neither early nor late.
    swept(&Lines::rooks([14; 2], Bounds::SECONDARY, ANY).matrix(has_cell), 4);
}

/// Options on a grid that clash with the eight around them.
fn kings(rows: u32, cols: u32, cost: impl Fn(OptionId) -> Cost) -> Matrix {
    let corners =
        |cell: u32| [0, 1, cols + 1, cols + 2].map(|it| Entry::plain(cell + cell / cols + it));
    Matrix {
        items: vec![Bounds::SECONDARY; ((rows + 1) * (cols + 1)) as usize],
        options: (0..rows * cols).map(corners).collect(),
        costs: Some((0..rows * cols).map(cost).collect()),
        ..Matrix::default()
    }
}

/// A row at a time, by the set of its kings.
fn kings_by_rows(rows: u32, cols: u32, cost: impl Fn(OptionId) -> Cost) -> Totals {
    let sets: Vec<u32> = (0..1 << cols).filter(|set| set & set << 1 == 0).collect();
    let mut states = BTreeMap::from([((0, 0), BigUint::from(1u32))]);
    for row in 0..rows {
        let mut next: BTreeMap<(u32, Cost), BigUint> = BTreeMap::new();
        for ((&(above, total), count), &set) in states.iter().cartesian_product(&sets) {
            if above & (set | set << 1 | set >> 1) == 0 {
                let costs =
                    (0..cols).filter(|col| set >> col & 1 == 1).map(|col| cost(row * cols + col));
                let last = if row + 1 < rows { set } else { 0 };
                *next.entry((last, total + costs.sum::<Cost>())).or_default() += count;
            }
        }
        states = next;
    }
    states.into_iter().map(|((_, total), count)| (total, count)).collect()
}

#[test]
fn a_sweep_counts_by_any_totals_in_any_buckets() {
    let costs: [fn(OptionId) -> Cost; 4] =
        [|_| 0, |_| 7, |it| Cost::from(it % 3) - 1, |it| [1000, -1001, 0, 0, 0][it as usize % 5]];
    for seed in seeds(12) {
        let (cost, rows) = (costs[seed as usize % 4], if seed % 4 < 2 { 30 } else { 5 });
        let settings = Settings { memory: 1 << 30, ..small_budgets(seed, Strategy::Sweep) };
        check(&kings(rows, 6, cost), Goal::Count, &kings_by_rows(rows, 6, cost), settings);
    }
}

#[test]
fn a_sweep_advances_by_a_turn_a_run_and_ignores_the_table_of_another() {
    let (matrix, other) =
        (kings(40, 5, |it| -Cost::from(it % 5)), kings(40, 5, |it| -Cost::from(it % 4)));
    let settings = Settings { strategy: Strategy::Sweep, quantum: 3000, ..Settings::default() };
    for goal in [Goal::Optimum { witness: false }, Goal::Count] {
        let settings = Settings { by_cost: goal == Goal::Count, ..settings.clone() };
        let result = |matrix: &Matrix, resume| {
            let outcome = answer(matrix, goal, &Settings { resume, ..settings.clone() }).0;
            let best = outcome.best.inspect(|best| {
                assert!(
                    matrix.is_solution(&best.options)
                        && matrix.total_cost(&best.options) == best.cost
                )
            });
            (outcome.sum, best.map(|best| best.cost))
        };
        let (mut resume, mut snapshots) = (None, Vec::new());
        while let (_, Some(snapshot)) =
            run_for(2, &matrix, goal, Settings { resume, ..settings.clone() })
        {
            snapshots.push(snapshot.clone());
            resume = Some(snapshot);
            assert!(snapshots.len() < 100, "it does not advance");
        }
        assert!(snapshots.len() > 3);
        let middle = snapshots.swap_remove(snapshots.len() / 2);
        assert_eq!(result(&matrix, Some(middle.clone())), result(&matrix, None));
        assert_eq!(result(&other, Some(middle)), result(&other, None));
    }
}

#[test]
fn the_work_of_a_sweep_does_not_depend_on_the_threads() {
    let matrix = kings(10, 10, |it| -Cost::from(it * it % 7));
    let run = |threads| {
        let settings =
            Settings { strategy: Strategy::Sweep, quantum: 1000, threads, ..Settings::default() };
        let outcome = answer(&matrix, Goal::Optimum { witness: true }, &settings).0;
        (outcome.best, outcome.work)
    };
    assert_eq!(run(1), run(3));
}

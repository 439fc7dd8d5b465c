//! Sweeps of regions, loops and paths, against plain enumeration and published counts.

use itertools::Itertools;

use crate::engine::tests::counting::{check, totals};
use crate::engine::tests::matrices::at_any_cost;
use crate::engine::tests::networks::network;
use crate::engine::tests::random::Rng;
use crate::engine::tests::{answer, seeds, small_budgets};
use crate::engine::{Goal, Settings, Strategy};
use crate::matrix::connection::{Edges, Link};
use crate::matrix::{Bounds, Connection, Entry, Matrix};

/// The pairs of neighbours in a square grid.
fn pairs(side: u32) -> Vec<[u32; 2]> {
    let across = (0..side * side).filter(|cell| cell % side + 1 < side).map(|it| [it, it + 1]);
    across.chain((0..side * (side - 1)).map(|cell| [cell, cell + side])).collect()
}

fn regions(side: u32) -> Matrix {
    let vertices = (0..side * side).map(|cell| [cell]).collect();
    Matrix {
        options: (0..side * side).map(|_| []).collect(),
        connections: vec![Connection { vertices, edges: Edges::Region(pairs(side)) }],
        ..Matrix::default()
    }
}

/// Loops, or paths between opposite corners. Each cell has an item for its links, and one that
/// either its piece or its auxiliary holds.
fn lines(side: u32, is_loop: bool) -> Matrix {
    let (cells, pairs) = (side * side, pairs(side));
    let is_end = |cell: u32| !is_loop && (cell == 0 || cell + 1 == cells);
    let degree = |cell| if is_end(cell) { Bounds::PRIMARY } else { Bounds { lo: 2, hi: 2 } };
    let pieces = (0..cells).map(|cell| vec![Entry::plain(cells + cell)]);
    let links = pairs.iter().map(|pair| pair.map(Entry::plain).to_vec());
    let absences = (0..cells).filter(|&cell| !is_end(cell));
    let absences = absences.map(|it| vec![Entry::weighted(it, 2), Entry::plain(cells + it)]);
    let all = (cells..).zip(&pairs).map(|(option, &ends)| Link { option, ends }).collect();
    Matrix {
        items: (0..cells).map(degree).chain((0..cells).map(|_| Bounds::PRIMARY)).collect(),
        auxiliaries: absences.clone().count(),
        options: pieces.chain(links).chain(absences).collect(),
        connections: vec![Connection {
            vertices: (0..cells).map(|cell| [cell]).collect(),
            edges: if is_loop { Edges::Loop(all) } else { Edges::Path(all) },
        }],
        ..Matrix::default()
    }
}

#[test]
fn a_sweep_counts_small_networks_by_cost_with_any_memory() {
    for seed in seeds(40) {
        let matrix = network(&mut Rng::with_seed(seed));
        let expected = totals(&matrix, &at_any_cost(&matrix));
        check(&matrix, Goal::Count, &expected, small_budgets(seed, Strategy::Sweep));
    }
}

#[test]
fn a_sweep_counts_the_connections_of_grids_in_buckets() {
    // OEIS A059525 and A140517, each with the empty board, and A007764.
    let grids = [
        (regions(6), 1_732_082_741 + 1u64),
        (lines(7, true), 487_150_371 + 1),
        (lines(7, false), 575_780_564),
    ];
    for ((matrix, count), seed) in grids.iter().cartesian_product(seeds(2)) {
        let settings =
            Settings { strategy: Strategy::Sweep, quantum: 1000, seed, ..Settings::default() };
        check(matrix, Goal::Count, &vec![(0, (*count).into())], settings);
    }
}

#[test]
fn a_sweep_finds_the_longest_loop() {
    let mut matrix = lines(7, true);
    matrix.costs = Some(matrix.option_ids().map(|option| -i128::from(option < 49)).collect());
    let settings = Settings { strategy: Strategy::Sweep, quantum: 1000, ..Settings::default() };
    let best = answer(&matrix, Goal::Optimum { witness: true }, &settings).0.best.unwrap();
    // A loop has as many dark cells as light ones.
    assert_eq!((best.cost, matrix.total_cost(&best.options)), (-48, -48));
    assert_eq!(best.options.iter().filter(|&&option| option < 49).count(), 48);
}

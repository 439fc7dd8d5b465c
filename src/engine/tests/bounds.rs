//! What is known of an optimum before any search.

use super::matrices::Square;
use super::{Case, answer, cases};
use crate::engine::greedy::cheap_solution;
use crate::engine::relax::lane_bound;
use crate::engine::subproblem::Subproblem;
use crate::engine::{Goal, Settings};
use crate::matrix::{Bounds, Entry, Matrix};
use crate::stop::Stop;

#[test]
fn the_greedy_solution_and_the_lanes_enclose_the_optimum() {
    let (mut found, mut tight) = (0, 0);
    for Case { seed, matrix, solutions, .. } in cases(200).filter(|it| it.matrix.costs.is_some()) {
        let greedy = cheap_solution(&matrix, &Stop::new()).unwrap();
        let Some(least) = solutions.first().map(|solution| matrix.total_cost(solution)) else {
            assert_eq!(greedy, None, "{seed}");
            continue;
        };
        let subproblem = Subproblem::of(&matrix);
        let bound = subproblem.offset + lane_bound(&subproblem);
        assert!(bound <= least, "{seed}");
        tight += u32::from(bound == least);
        if let Some(best) = greedy {
            assert!(matrix.is_solution(&best.options), "{seed}");
            assert_eq!(best.cost, matrix.total_cost(&best.options), "{seed}");
            found += 1;
        }
    }
    assert!(found > 20 && tight > 3, "{found} solutions, {tight} tight bounds");
}

/// Squares that do not meet, with any number of options and a gain for each.
fn side_by_side(sizes: [u32; 2]) -> Matrix {
    let mut matrix = Matrix::default();
    for size in sizes {
        let square = Square { size, layers: 1, amount: 1, diagonals: true }.matrix();
        let first = matrix.items.len() as u32;
        for entries in square.options.iter() {
            let without_amount = &entries[..entries.len() - 1];
            matrix
                .options
                .push(without_amount.iter().map(|entry| Entry::plain(first + entry.item)));
        }
        matrix.items.extend(square.items.iter().map(|_| Bounds::SECONDARY));
    }
    Matrix { costs: Some(vec![-1; matrix.option_count()]), ..matrix }
}

#[test]
fn lanes_that_cannot_all_be_filled_prove_nothing_beyond_the_ceiling() {
    for size in 4..12 {
        // The small square has three rows and room for two.
        let matrix = side_by_side([size, 3]);
        let settings = Settings { quantum: 1, ..Settings::default() };
        let best = answer(&matrix, Goal::Optimum { witness: false }, &settings).0.best;
        assert_eq!(best.map(|best| best.options.len()), Some(size as usize + 2));
    }
}

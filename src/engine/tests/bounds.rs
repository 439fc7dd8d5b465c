//! What is known of an optimum before any search.

use super::matrices::{Square, side_by_side};
use super::{Case, answer, cases};
use crate::engine::methods::local::greedy::cheap_solution;
use crate::engine::model::lanes::lane_bound;
use crate::engine::model::subproblem::Subproblem;
use crate::engine::{Goal, Settings, Strategy};
use crate::matrix::{Bounds, Matrix};
use crate::stop::Stop;

#[test]
fn the_greedy_solution_and_the_lanes_enclose_the_optimum() {
    let (mut found, mut tight) = (0, 0);
    for Case { seed, matrix, solutions, .. } in cases(200).filter(|it| it.matrix.costs.is_some()) {
        let subproblem = Subproblem::of(&matrix);
        let greedy = cheap_solution(&subproblem, seed, &Stop::new()).unwrap();
        let Some(least) = solutions.first().map(|solution| matrix.total_cost(solution)) else {
            assert_eq!(greedy, None, "{seed}");
            continue;
        };
        let bound = subproblem.offset + lane_bound(&subproblem);
        assert!(bound <= least, "{seed}");
        tight += u32::from(bound == least);
        if let Some(best) = greedy {
            assert!(matrix.is_solution(&best), "{seed}");
            assert!(matrix.total_cost(&best) >= least, "{seed}");
            found += 1;
        }
    }
    assert!(found > 20 && tight > 3, "{found} solutions, {tight} tight bounds");
}

/// Squares that do not meet, with any number of options and a gain for each.
fn packings(sizes: [u32; 2]) -> Matrix {
    let [left, right] =
        sizes.map(|size| Square { size, layers: 1, amount: 1, diagonals: true }.matrix());
    let mut matrix = side_by_side(left, &right);
    for amount in matrix.items.iter_mut().filter(|bounds| bounds.lo == 1) {
        *amount = Bounds { lo: 0, hi: Bounds::UNLIMITED };
    }
    Matrix { costs: Some(vec![-1; matrix.option_count()]), ..matrix }
}

#[test]
fn lanes_that_cannot_all_be_filled_prove_nothing_beyond_the_cutoff() {
    for size in 4..12 {
        // The small square has three rows and room for two.
        let matrix = packings([size, 3]);
        for strategy in [Strategy::Auto, Strategy::Bits] {
            let settings = Settings { quantum: 1000, strategy, ..Settings::default() };
            let best = answer(&matrix, Goal::Optimum { witness: false }, &settings).0.best;
            assert_eq!(best.map(|best| best.options.len()), Some(size as usize + 2));
        }
    }
}

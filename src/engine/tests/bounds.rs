//! What is known of an optimum before any search.

use super::{Case, cases};
use crate::engine::greedy::cheap_solution;
use crate::engine::relax::lane_bound;
use crate::engine::subproblem::Subproblem;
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

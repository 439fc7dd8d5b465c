//! Presolving keeps every solution, and its cost.

use itertools::Itertools;

use super::matrices::at_any_cost;
use super::{Case, cases};
use crate::engine::model::presolve::presolve;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Assumption, Lists, Matrix, OptionId};

/// All solutions, each with all of its options.
fn with_auxiliaries(matrix: &Matrix) -> Vec<Vec<OptionId>> {
    at_any_cost(&Matrix { auxiliaries: 0, ranks: Lists::default(), ..matrix.clone() })
}

#[test]
fn a_matrix_with_givens_keeps_its_solutions() {
    let mut presolved = 0;
    for Case { seed, matrix, solutions } in cases(200).filter(|it| it.matrix.balances.is_empty()) {
        let Some(solution) = solutions.first() else { continue };
        let givens = solution.iter().step_by(2).map(|&option| Assumption::one_of([option]));
        let matrix = matrix.assuming(&givens.collect_vec());
        let Some(smaller) = presolve(&Subproblem::of(&matrix)) else { continue };
        presolved += usize::from(smaller.matrix.option_count() < matrix.option_count());
        let restored = with_auxiliaries(&smaller.matrix).into_iter().map(|options| {
            (smaller.restore(&options), smaller.offset + smaller.total_cost(&options))
        });
        let expected =
            with_auxiliaries(&matrix).into_iter().map(|it| (it.clone(), matrix.total_cost(&it)));
        assert_eq!(restored.sorted().collect_vec(), expected.sorted().collect_vec(), "{seed}");
    }
    assert!(presolved > 20, "only {presolved} matrices got smaller");
}

//! The diagram's counts and numbered solutions, against plain enumeration.

use itertools::Itertools;
use num_bigint::BigUint;

use super::{kings, kings_by_rows};
use crate::engine::methods::sweep::Diagram;
use crate::engine::model::subproblem::Subproblem;
use crate::engine::tests::random::Rng;
use crate::engine::tests::{cases, matrices, networks, seeds};
use crate::matrix::{Matrix, OptionId};
use crate::stop::{Stop, Stopped};

fn diagram(matrix: &Matrix) -> Diagram {
    Diagram::new(&Subproblem::of(matrix), 1 << 30, &Stop::new()).unwrap().expect("it is small")
}

/// `expected` has the placements of each cheapest solution.
fn check_diagram(matrix: &Matrix, expected: &[Vec<OptionId>], seed: u64) {
    let (diagram, stop) = (diagram(matrix), Stop::new());
    assert_eq!(*diagram.total(), expected.len().into(), "{seed}");
    let indices = (0..expected.len()).map(BigUint::from).collect_vec();
    let found = diagram.solutions(&indices, &stop).unwrap();
    assert!(found.iter().all(|solution| matrix.is_solution(solution)), "{seed}");
    let placements = found.iter().map(|solution| matrix.placements(solution));
    assert!(placements.sorted().eq(expected.iter().sorted()), "{seed}");
    let count = |option| found.iter().filter(|it| it.contains(&option)).count().into();
    let counts: Vec<BigUint> = matrix.option_ids().map(count).collect();
    assert_eq!(diagram.option_counts(&stop).unwrap(), counts, "{seed}");
}

#[test]
fn a_diagram_numbers_each_cheapest_solution_once() {
    for case in cases(100).filter(|case| case.matrix.balances.is_empty()) {
        check_diagram(&case.matrix, &case.solutions, case.seed);
    }
    for seed in seeds(60) {
        let matrix = networks::network(&mut Rng::with_seed(seed));
        check_diagram(&matrix, &matrices::solutions(&matrix), seed);
    }
}

#[test]
fn a_diagram_of_many_segments_has_exact_large_counts() {
    let (rows, cols, stop) = (40, 9, Stop::new());
    let matrix = kings(rows, cols, |_| 0);
    let diagram = diagram(&matrix);
    let counts = diagram.option_counts(&stop).unwrap();
    for option in [0, 13, 200] {
        let totals = kings_by_rows(rows, cols, |it| (it == option).into());
        assert_eq!(*diagram.total(), &totals[0].1 + &totals[1].1);
        assert_eq!(counts[option as usize], totals[1].1);
    }
    let indices = [BigUint::ZERO, diagram.total() / 3u32, diagram.total() - 1u32];
    let found = diagram.solutions(&indices, &stop).unwrap();
    assert!(found.iter().all_unique() && found.iter().all(|it| matrix.is_solution(it)));
    assert_eq!(diagram.solutions(&indices[1..2], &stop).unwrap(), found[1..2]);
}

#[test]
fn a_diagram_heeds_its_memory_and_the_stop() {
    let (matrix, stop) = (kings(24, 24, |_| 0), Stop::new());
    let build = || Diagram::new(&Subproblem::of(&matrix), 1 << 20, &stop).map(|it| it.is_some());
    assert_eq!(build(), Ok(false));
    stop.raise();
    assert_eq!(build(), Err(Stopped));
}

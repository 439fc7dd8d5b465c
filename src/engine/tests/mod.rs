//! Every strategy and plan against plain enumeration, with budgets so small that little
//! problems are planned, cut and resumed as large ones are.

mod bounds;
mod counting;
mod features;
mod kernel;
mod limits;
mod lines;
mod matrices;
mod methods;
mod networks;
mod pieces;
mod plans;
mod presolve;
mod questions;
mod random;
mod sweep;
mod symmetries;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use num_bigint::BigUint;

use self::matrices::{add_auxiliaries, clashing, packing, pair, parted, scattered, square, tiles};
use self::random::Rng;
use super::{Goal, Observer, Outcome, Settings, Strategy, solve};
use crate::matrix::{Matrix, OptionId};

const SEARCHES: [Strategy; 6] = [
    Strategy::Auto,
    Strategy::Links,
    Strategy::Bits,
    Strategy::Sweep,
    Strategy::Clauses,
    Strategy::Lp,
];

/// A matrix with its cheapest solutions.
struct Case {
    seed: u64,
    matrix: Matrix,
    solutions: Vec<Vec<OptionId>>,
}

fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("QSOLVE_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap())
}

fn cases(count: u64) -> impl Iterator<Item = Case> {
    seeds(count).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let mut matrix = match seed % 10 {
            0 | 4 => square(&mut rng),
            1 => clashing(&mut rng),
            2 | 6 => parted(&mut rng),
            7 => packing(&mut rng),
            8 => tiles(&mut rng),
            9 => pair(&mut rng),
            5 if seed % 20 == 5 => methods::armies(&mut rng),
            3 if seed % 20 == 3 => networks::network(&mut rng),
            _ => scattered(&mut rng),
        };
        if rng.u8(..5) == 0 {
            add_auxiliaries(&mut matrix, &mut rng);
        }
        Case { seed, solutions: matrices::solutions(&matrix), matrix }
    })
}

/// The first of each class, among solutions that are in the order of listing.
fn firsts(matrix: &Matrix, solutions: &[Vec<OptionId>]) -> Vec<Vec<OptionId>> {
    let mut seen = BTreeSet::new();
    let is_first = |solution: &&Vec<OptionId>| {
        let image =
            |map: &Vec<Option<OptionId>>| solution.iter().map(|&o| map[o as usize]).collect();
        let images = matrix.equivalence.maps.iter().map(image);
        let class: Option<BTreeSet<_>> =
            images.chain([solution.iter().copied().map(Some).collect()]).min();
        seen.insert((matrix.total_cost(solution), class))
    };
    solutions.iter().filter(is_first).cloned().collect()
}

fn small_budgets(seed: u64, strategy: Strategy) -> Settings {
    let mut rng = Rng::with_seed(seed);
    Settings {
        strategy,
        quantum: [30, 1000, 10_000][rng.usize(..3)],
        memory: [0, 1 << 30, 1 << 30][rng.usize(..3)],
        seed,
        ..Settings::default()
    }
}

impl Observer for Vec<Vec<OptionId>> {
    fn solution(&mut self, options: &[OptionId]) -> ControlFlow<()> {
        self.push(options.to_vec());
        ControlFlow::Continue(())
    }
}

impl Outcome {
    fn count(&self) -> BigUint {
        self.sum.count(self.divisor, None)
    }
}

fn answer(matrix: &Matrix, goal: Goal, settings: &Settings) -> (Outcome, Vec<Vec<OptionId>>) {
    let mut found = Vec::new();
    let outcome = solve(matrix, goal, settings, &mut found).unwrap();
    assert!(outcome.complete);
    (outcome, found)
}

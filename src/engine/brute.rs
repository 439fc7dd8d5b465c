//! Generate and test, with no pruning: the baseline that the other strategies are measured by.

use super::partial::Partial;
use super::root::{Decision, Root};
use super::shape::partition;
use super::sink::{Sink, Work};
use crate::matrix::{Matrix, OptionId};
use crate::stop::Stopped;

/// About a day's work.
pub(super) const MOST_CANDIDATES: f64 = 1e12;

/// A candidate turns each wheel to one option or to none. The wheels are a partition of 1..=1
/// items where there is one, and otherwise each option has a wheel of its own.
pub(super) struct Brute<'m> {
    matrix: &'m Matrix,
    wheels: Vec<Vec<Option<OptionId>>>,
}

impl<'m> Brute<'m> {
    pub fn new(matrix: &'m Matrix) -> Self {
        let holders = matrix.holders();
        let wheels = match partition(matrix, &holders) {
            Some(items) => {
                let wheel = |&item| {
                    holders[item]
                        .iter()
                        .map(|&(option, _)| Some(option))
                        .collect()
                };
                items.iter().map(wheel).collect()
            }
            None => {
                let empty = Partial::new(matrix);
                let usable = matrix.option_ids().filter(|&option| empty.fits(option));
                usable.map(|option| vec![Some(option), None]).collect()
            }
        };
        Self { matrix, wheels }
    }

    pub fn candidates(&self) -> f64 {
        self.wheels.iter().map(|wheel| wheel.len() as f64).product()
    }

    /// Tests all of a small root, and cuts a large one at its first wheel with a choice.
    pub fn run(&self, root: &Root, sink: &mut Sink) -> Result<Vec<Root>, Stopped> {
        let mut wheels = self.wheels.clone();
        for decision in root.decisions() {
            let option = Some(decision.option());
            let wheel = wheels.iter_mut().find(|wheel| wheel.contains(&option));
            match (decision, wheel) {
                (Decision::Take(_), None) => return Ok(Vec::new()),
                (Decision::Take(_), Some(wheel)) => *wheel = vec![option],
                (Decision::Exclude(_), Some(wheel)) => wheel.retain(|&other| other != option),
                (Decision::Exclude(_), None) => {}
            }
        }
        let candidates: f64 = wheels.iter().map(|wheel| wheel.len() as f64).product();
        if candidates > 2e5
            && let Some(wheel) = wheels.iter().find(|wheel| wheel.len() > 1)
        {
            let decide = |choice: &Option<OptionId>| {
                choice
                    .map(Decision::Take)
                    .or(wheel[0].map(Decision::Exclude))
            };
            let part = 1.0 / wheel.len() as f64;
            return Ok(wheel
                .iter()
                .filter_map(decide)
                .map(|d| root.child(&[d], part))
                .collect());
        }
        let mut options = Vec::new();
        for mut number in 0..candidates as usize {
            options.clear();
            for wheel in wheels.iter().rev() {
                options.extend(wheel[number % wheel.len()]);
                number /= wheel.len();
            }
            sink.steps += 1;
            sink.work += 100 + self.matrix.items.len() as Work;
            sink.poll()?;
            if self.matrix.is_solution(&options) {
                sink.record(
                    &options,
                    options
                        .iter()
                        .map(|&option| sink.subproblem.cost(option))
                        .sum(),
                );
            }
            if sink.is_full() {
                break;
            }
        }
        Ok(Vec::new())
    }
}

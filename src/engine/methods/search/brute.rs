//! Generate and test, with no pruning: the baseline that the other strategies are measured by.

use crate::engine::Outline;
use crate::engine::method::sink::{Sink, Work};
use crate::engine::method::{Estimate, Method, Proposal, Step, Task};
use crate::engine::model::partial::Partial;
use crate::engine::model::root::{Decision, Root};
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Matrix, OptionId};
use crate::stop::Stopped;

/// About an hour's work.
pub(crate) const MOST_CANDIDATES: f64 = 1e12;

/// A candidate turns each wheel to one option or to none. The wheels are a partition of 1..=1
/// items where there is one, and otherwise each option has a wheel of its own.
#[derive(Clone)]
pub(crate) struct Brute {
    wheels: Vec<Vec<Option<OptionId>>>,
}

pub(crate) fn propose<'m>(task: &Task<'m>) -> Proposal<'m> {
    Some(Box::new(Brute::new(&task.subproblem)))
}

impl Brute {
    pub fn new(subproblem: &Subproblem) -> Self {
        let (matrix, occurrences) = (&subproblem.matrix, subproblem.occurrences());
        let empty = Partial::new(matrix);
        let wheels = match subproblem.partition() {
            Some(items) => {
                let wheel = |&item| {
                    occurrences[item]
                        .iter()
                        .map(|it| it.option)
                        .filter(|&it| empty.fits(it))
                        .map(Some)
                        .collect()
                };
                items.iter().map(wheel).collect()
            }
            None => {
                let usable = matrix.option_ids().filter(|&option| empty.fits(option));
                usable.map(|option| vec![Some(option), None]).collect()
            }
        };
        Self { wheels }
    }

    pub fn candidates(&self) -> f64 {
        self.wheels.iter().map(|wheel| wheel.len() as f64).product()
    }
}

impl<'m> Method<'m> for Brute {
    fn outline(&self) -> Outline {
        Outline {
            steps: Some(self.candidates()),
            ..Outline::new("brute", "brute", "it was asked for")
        }
    }

    fn estimate(&self) -> Estimate {
        Estimate::new(3.0 * self.candidates())
    }

    fn fork(&self) -> Proposal<'m> {
        Some(Box::new(self.clone()))
    }

    /// Tests all of a small root, and cuts a large one at its first wheel with a choice.
    fn run(&mut self, root: &Root, sink: &mut Sink) -> Result<Step, Stopped> {
        let mut wheels = self.wheels.clone();
        for decision in root.decisions() {
            let option = Some(decision.option());
            let wheel = wheels.iter_mut().find(|wheel| wheel.contains(&option));
            match (decision, wheel) {
                (Decision::Take(_), None) => return Ok(Step::Done(Vec::new())),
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
                choice.map(Decision::Take).or(wheel[0].map(Decision::Exclude))
            };
            let part = 1.0 / wheel.len() as f64;
            let children = wheel.iter().filter_map(decide).map(|d| root.child(&[d], part));
            return Ok(Step::Done(children.collect()));
        }
        let matrix = &*sink.subproblem.matrix;
        let mut odometer = Odometer { matrix, partial: Partial::new(matrix), options: Vec::new() };
        // Wheels without a choice are set at once, so that few are left to recurse on.
        let (fixed, wheels): (Vec<_>, Vec<_>) = wheels.into_iter().partition(|w| w.len() == 1);
        let mut fit = true;
        for option in fixed.iter().filter_map(|wheel| wheel[0]) {
            fit &= odometer.partial.fits(option);
            odometer.partial.add(option);
            odometer.options.push(option);
        }
        if candidates > 0.0 {
            odometer.turn(&wheels, fit, sink);
        }
        sink.work += 3 * candidates as Work + 20 * fixed.len() as Work;
        sink.poll()?;
        Ok(Step::Done(Vec::new()))
    }
}

/// Keeps the counts of the items as the wheels turn, so that most tests are one comparison.
struct Odometer<'m> {
    matrix: &'m Matrix,
    partial: Partial<'m>,
    options: Vec<OptionId>,
}

impl Odometer<'_> {
    /// Goes through every setting of the wheels, even when the earlier ones do not `fit`.
    fn turn(&mut self, wheels: &[Vec<Option<OptionId>>], fit: bool, sink: &mut Sink) {
        let Some((wheel, later)) = wheels.split_first() else {
            return self.test(None, fit, sink);
        };
        for &choice in wheel {
            match choice {
                _ if later.is_empty() => self.test(choice, fit, sink),
                None => self.turn(later, fit, sink),
                Some(option) if !fit || !self.partial.fits(option) => self.turn(later, false, sink),
                Some(option) => {
                    self.partial.add(option);
                    self.options.push(option);
                    self.turn(later, fit, sink);
                    self.options.pop();
                    self.partial.remove(option);
                }
            }
        }
    }

    #[inline]
    fn test(&self, last: Option<OptionId>, fit: bool, sink: &mut Sink) {
        sink.steps += 1;
        if fit && !sink.is_full() && last.is_none_or(|option| self.partial.fits(option)) {
            let options: Vec<OptionId> = self.options.iter().copied().chain(last).collect();
            if self.matrix.is_solution(&options) {
                sink.record(
                    &options,
                    options.iter().map(|&option| sink.subproblem.cost(option)).sum(),
                );
            }
        }
    }
}

//! A method that has all it needs after one turn.

use super::sink::{Sink, Want, Work};
use super::{Estimate, Method, Step, Task};
use crate::engine::model::root::Root;
use crate::engine::model::subproblem::Subproblem;
use crate::engine::{Outline, Settings};
use crate::matrix::OptionId;
use crate::stop::Stopped;

pub(crate) enum Finding {
    Nothing,
    Solution(Vec<OptionId>),
    Optimum(Vec<OptionId>),
}

type Solve = fn(&Subproblem, &Settings) -> Result<Finding, Stopped>;

/// `work` is about what `solve` needs for each entry of the matrix.
pub(crate) fn once<'m>(
    task: &Task<'m>,
    work: f64,
    outline: impl Fn() -> Outline + Send + 'm,
    solve: Solve,
) -> Box<dyn Method<'m> + 'm> {
    Box::new(Once { settings: task.settings(), work: task.per_entry(work), outline, solve })
}

struct Once<'m, F> {
    settings: &'m Settings,
    work: f64,
    outline: F,
    solve: Solve,
}

impl<'m, F: Fn() -> Outline + Send> Method<'m> for Once<'m, F> {
    fn outline(&self) -> Outline {
        (self.outline)()
    }

    fn estimate(&self) -> Estimate {
        Estimate::unexamined(self.work)
    }

    fn run(&mut self, _: &Root, sink: &mut Sink) -> Result<Step, Stopped> {
        sink.work += self.work as Work;
        let (options, step) = match (self.solve)(sink.subproblem, self.settings)? {
            Finding::Nothing => return Ok(Step::GaveUp),
            Finding::Solution(options) => (options, Step::GaveUp),
            Finding::Optimum(options) => (options, Step::Done(Vec::new())),
        };
        let cost = sink.subproblem.total_cost(&options);
        match sink.want {
            Want::Cheapest => sink.offer(&options, cost),
            _ => sink.record(&options, cost),
        }
        Ok(step)
    }
}

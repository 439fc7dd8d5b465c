//! A method that has all it needs after one turn.

use super::sink::{Sink, Want, Work};
use super::{Estimate, Method, Step, Task};
use crate::engine::Outline;
use crate::engine::model::root::Root;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::OptionId;
use crate::stop::{Stop, Stopped};

pub(crate) enum Finding {
    Nothing,
    Solution(Vec<OptionId>),
    Optimum(Vec<OptionId>),
}

type Solve = fn(&Subproblem, &Stop) -> Result<Finding, Stopped>;

/// `work` is about what `solve` needs for each entry of the matrix.
pub(crate) fn once<'m>(
    task: &Task<'m>,
    work: f64,
    outline: impl Fn() -> Outline + Send + 'm,
    solve: Solve,
) -> Box<dyn Method<'m> + 'm> {
    Box::new(Once { stop: &task.settings().stop, work: task.per_entry(work), outline, solve })
}

struct Once<'m, F> {
    stop: &'m Stop,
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
        let (options, step) = match (self.solve)(sink.subproblem, self.stop)? {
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

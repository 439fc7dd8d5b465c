//! A proof that there is no solution, even with options taken in part.
//!
//! The proof is a price for each item at which the bounds ask for more than the options can give
//! (Farkas's lemma). The colouring that shows why bars cannot tile a board is such a set of prices.
//! Where the linear program has no solution, its prices run off in the direction of a proof. So
//! each restart tries the prices and their latest move, and checks them in integers.

use super::program::Program;
use super::{MOST_ENTRIES, bytes, work_per_restart};
use crate::engine::Outline;
use crate::engine::method::sink::Sink;
use crate::engine::method::{Estimate, Lease, Method, Proposal, Step, Task};
use crate::engine::model::root::Root;
use crate::stop::Stopped;

/// It gives up once the amounts miss the bounds by less than this,
const SMALL_VIOLATION: f32 = 0.05;
/// or after so many restarts.
const MOST_RESTARTS: u32 = 1000;
/// Most proofs come within so many restarts, and so many quanta.
const TRIAL_RESTARTS: f64 = 6.0;
const LONGEST_TRIAL: f64 = 30.0;

pub(crate) fn propose<'m>(task: &Task<'m>) -> Proposal<'m> {
    let matrix = task.matrix();
    let needs_options = matrix.items.iter().any(|bounds| bounds.lo > 0);
    (needs_options && matrix.options.values().len() <= MOST_ENTRIES).then(|| {
        let (task, memory) = (task.clone(), task.context.memory.lease());
        Box::new(Refutation { task, memory, program: None, restarts: 0, is_proved: false }) as _
    })
}

struct Refutation<'m> {
    task: Task<'m>,
    memory: Lease<'m>,
    program: Option<Program>,
    restarts: u32,
    /// The proof holds for every root.
    is_proved: bool,
}

impl<'m> Method<'m> for Refutation<'m> {
    fn outline(&self) -> Outline {
        Outline::new("refutation", "linear programming", "it may show that even fractions fail")
    }

    fn estimate(&self) -> Estimate {
        let next = work_per_restart(&self.task);
        match self.is_proved {
            true => Estimate::new(0.0),
            false => {
                let trial = TRIAL_RESTARTS * self.task.per_entry(200.0);
                Estimate::on_trial(trial.min(self.task.quanta(LONGEST_TRIAL)), next)
            }
        }
    }

    fn run(&mut self, _: &Root, sink: &mut Sink) -> Result<Step, Stopped> {
        if !self.memory.hold(bytes(self.task.matrix())) {
            return Ok(Step::GaveUp);
        }
        let program = self.program.get_or_insert_with(|| Program::new(sink.subproblem, &[]));
        while !self.is_proved {
            let earlier = program.prices();
            program.improve(&mut sink.work);
            let prices = program.prices();
            let moves = prices.iter().zip(earlier).map(|(now, before)| now - before).collect();
            // Every solution costs 0, so a bound above that leaves none.
            self.is_proved = [prices, moves].iter().any(|it| program.bound(it, &[]).0 > 0);
            self.restarts += 1;
            sink.steps += 1;
            sink.poll()?;
            if self.is_proved {
                break;
            } else if self.restarts == MOST_RESTARTS || program.violation() < SMALL_VIOLATION {
                return Ok(Step::GaveUp);
            } else if sink.is_spent() {
                return Ok(Step::Paused);
            }
        }
        Ok(Step::Done(Vec::new()))
    }
}

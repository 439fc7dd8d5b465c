//! Clause learning, on the matrix itself.
//!
//! The search forgets why a subtree failed. A SAT solver keeps the reason as a clause, which pays
//! on large puzzles whose rules are local. It is poor at counting arguments and at many solutions,
//! so it runs beside the search and never instead of it.
//!
//! A root's decisions are assumptions, so all roots share what is learnt. Each solution is barred
//! by a clause, and kept back until its root is finished, so that the method can always give up.

mod formula;
mod learner;
mod solver;
#[cfg(test)]
mod tests;
mod translate;

use itertools::Itertools;

use self::formula::Weight;
use self::learner::{Learner, Saved, WORK_PER_LITERAL};
use self::solver::{Solver, Verdict};
use crate::engine::method::sink::{Sink, Want};
use crate::engine::method::{Estimate, Lease, Method, Proposal, Step, Task};
use crate::engine::methods::search::relax::Relaxed;
use crate::engine::model::root::Root;
use crate::engine::{Outline, Strategy};
use crate::matrix::Cost;
use crate::stop::Stopped;

/// It leaves a task with more solutions than this to the search, since each slows the next.
const MOST_SOLUTIONS: usize = 64;
const MOST_IF_FORCED: usize = 1000;
/// For how many quanta a count is tried as if it were a puzzle with one or two solutions.
const PUZZLE_TRIAL: f64 = 200.0;
/// With more different costs than this, clauses bound a total far worse than prices do.
const MOST_COSTS: usize = 8;
/// It mostly wins where a learnt clause has less than this part of the variables. It then expects
/// to need only `HOPE` times its work so far.
const SHORT_CLAUSE: f64 = 0.04;
const HOPE: f64 = 1.5;
/// The sizes of all costs together stay below this, so that the solver's sums cannot overflow.
const LARGEST_TOTAL: Cost = 1 << 60;

pub(crate) fn propose<'m>(task: &Task<'m>) -> Proposal<'m> {
    // It could not give up once the solutions of one root were listed.
    let is_listing = matches!(task.want, Want::First(2..) | Want::Every);
    if is_listing && task.roots.len() > 1 {
        return None;
    }
    let has_varied_costs = task.subproblem.costs.iter().unique().nth(MOST_COSTS).is_some();
    Some(Box::new(Clauses {
        task: task.clone(),
        memory: task.context.memory.lease(),
        learner: None,
        saved: None,
        is_outdone: has_varied_costs
            && task.matrix().connections.is_empty()
            && Relaxed::supports(task.matrix()),
    }))
}

struct Clauses<'m> {
    task: Task<'m>,
    memory: Lease<'m>,
    learner: Option<Learner>,
    saved: Option<Saved>,
    /// Whether the bounded search is far likelier to win.
    is_outdone: bool,
}

impl Clauses<'_> {
    fn is_forced(&self) -> bool {
        self.task.settings().strategy == Strategy::Clauses
    }

    /// `None` if the subproblem is too large, or its costs are.
    fn start(&mut self, sink: &mut Sink) -> Result<Option<Learner>, Stopped> {
        let (matrix, settings) = (self.task.matrix(), self.task.settings());
        let costs_matter = sink.has_cutoff() || sink.want == Want::Cheapest;
        let costs = if costs_matter { &sink.subproblem.costs[..] } else { &[] };
        let bytes = Solver::bytes_for(matrix.option_count(), 2 * matrix.options.values().len());
        if !self.memory.hold(bytes) || costs.iter().map(|it| it.abs()).sum::<Cost>() > LARGEST_TOTAL
        {
            return Ok(None);
        }
        let costs: Vec<Weight> = costs.iter().map(|&cost| cost as Weight).collect();
        let learner = Learner::new(sink.subproblem, &costs, settings.seed, &settings.stop)?;
        sink.work += learner.solver.work;
        Ok(Some(learner))
    }
}

impl<'m> Method<'m> for Clauses<'m> {
    fn outline(&self) -> Outline {
        Outline::new("clauses", "clause learning", "it remembers why a choice failed")
    }

    fn estimate(&self) -> Estimate {
        let setup = self.task.per_entry(2.0 * WORK_PER_LITERAL as f64) + self.task.quanta(0.5);
        let next = if self.learner.is_some() { 0.0 } else { setup };
        let has_few = self.learner.as_ref().is_some_and(|it| it.found.len() < 3);
        match self.task.want {
            _ if self.is_outdone => Estimate::unlikely(next),
            Want::Cheapest => Estimate::open_ended(next),
            Want::First(most) if most <= MOST_SOLUTIONS as u64 => {
                let solver = self.learner.as_ref().map(|learner| &learner.solver);
                let thriving = solver.filter(|solver| solver.clause_share() < SHORT_CLAUSE);
                let work = thriving.map_or(f64::INFINITY, |solver| HOPE * solver.work as f64);
                Estimate { work, ..Estimate::open_ended(next) }
            }
            // A count of a puzzle's few solutions is a search for them.
            Want::Count | Want::Every if has_few => {
                Estimate::on_trial(self.task.quanta(PUZZLE_TRIAL), next)
            }
            _ => Estimate::unlikely(next),
        }
    }

    fn run(&mut self, root: &Root, sink: &mut Sink) -> Result<Step, Stopped> {
        if self.learner.is_none() {
            self.learner = self.start(sink)?;
        }
        let most_solutions = if self.is_forced() { MOST_IF_FORCED } else { MOST_SOLUTIONS };
        let (Some(learner), matrix) = (&mut self.learner, self.task.matrix()) else {
            return Ok(Step::GaveUp);
        };
        learner.enter(root);
        learner.lower_cutoff(sink.cutoff);
        self.saved.take().into_iter().for_each(|saved| learner.restore(saved, matrix));
        while !matches!(sink.want, Want::First(most) if learner.found.len() as u64 >= most) {
            match learner.search(sink) {
                Verdict::Refuted => break,
                Verdict::Undecided => {}
                Verdict::Satisfied if sink.want == Want::Cheapest => {
                    let options = learner.solution(matrix);
                    sink.record(&options, sink.subproblem.total_cost(&options));
                    learner.lower_cutoff(sink.cutoff);
                }
                Verdict::Satisfied => learner.keep(learner.solution(matrix), matrix),
            }
            sink.poll()?;
            if learner.found.len() > most_solutions || !self.memory.hold(learner.bytes()) {
                return Ok(Step::GaveUp);
            } else if sink.is_spent() {
                return Ok(Step::Paused);
            }
        }
        for options in &learner.found {
            sink.record(options, sink.subproblem.total_cost(options));
        }
        Ok(Step::Done(Vec::new()))
    }

    fn save(&self) -> Option<String> {
        let current = self.learner.as_ref().map(Learner::save);
        serde_json::to_string(current.as_ref().or(self.saved.as_ref())?).ok()
    }

    fn restore(&mut self, state: String) {
        self.saved = serde_json::from_str(&state).ok();
    }
}

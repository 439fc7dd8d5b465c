//! Clause learning, by the `batsat` crate.
//!
//! The search forgets why a subtree failed. A SAT solver keeps the reason as a clause, which pays
//! on large puzzles whose rules are local. It is poor at counting arguments and at many solutions,
//! so it runs beside the search and never instead of it.
//!
//! A root's decisions are assumptions, so all roots share what is learnt. Each solution is barred
//! by a clause, and kept back until its root is finished, so that the method can always give up.

use std::cell::Cell;
use std::collections::VecDeque;
use std::hash::BuildHasher;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, Var, lbool};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::engine::method::sink::{NO_CUTOFF, Sink, Want, Work};
use crate::engine::method::{Estimate, Lease, Method, Proposal, Step, Task};
use crate::engine::methods::forced::{Rest, forced};
use crate::engine::methods::search::searcher;
use crate::engine::model::partial::Partial;
use crate::engine::model::root::{Decision, Root};
use crate::engine::{Outline, Strategy};
use crate::matrix::cnf::{self, Formula, Literal};
use crate::matrix::{Bounds, Cost, Entry, OptionId};
use crate::stop::{Stop, Stopped};

/// It leaves a task with more solutions than this to the search, since each slows the next.
const MOST_SOLUTIONS: usize = 64;
const MOST_IF_FORCED: usize = 1000;
/// It wins where a learnt clause has less than this part of the variables: 0.3 to 4% on Star
/// Battle, sudokus and Latin squares, and 9 to 14% on queens, where the search wins.
const SHORT_CLAUSE: f64 = 0.06;
/// The solver first keeps so many learnt clauses.
const FIRST_KEPT: f64 = 3000.0;
/// How much of its activity a variable keeps at each conflict. Sudokus and Latin squares, whose
/// items are held just once, are solved twice as fast with a long memory, and Star Battle is not.
const DECAY: f64 = 0.95;
const SLOW_DECAY: f64 = 0.99;
/// A turn lasts for at least so many conflicts, since each starts from an empty trail.
const FEWEST_CONFLICTS: u64 = 20;
/// A checkpoint keeps so many of the latest clauses that are no longer than this.
const MOST_SAVED: usize = 20_000;
const LONGEST_SAVED: usize = 40;

const MOST_COUNTING_LITERALS: Work = 1_000_000;
const WORK_PER_PROPAGATION: Work = 80;
const WORK_PER_CONFLICT: Work = 4000;
const WORK_PER_LITERAL: Work = 100;
/// With the room that the solver's vectors keep for growing.
const BYTES_PER_LITERAL: usize = 8;
const BYTES_PER_CLAUSE: usize = 56;
const BYTES_PER_VARIABLE: usize = 200;

pub(crate) fn propose<'m>(task: &Task<'m>) -> Proposal<'m> {
    let is_forced = task.settings().strategy == Strategy::Clauses;
    let is_priced = !task.subproblem.costs.is_empty();
    let is_suited = match task.want {
        // It could not give up once the solutions of one root were listed.
        Want::First(2..) | Want::Every if task.roots.len() > 1 => return None,
        _ if is_forced => true,
        _ if is_priced && !has_few_costs(task) => return None,
        Want::First(most) if !is_priced && most <= MOST_SOLUTIONS as u64 => true,
        _ => false,
    };
    let (task, memory) = (task.clone(), task.context.memory.lease());
    Some(Box::new(Clauses {
        literals: literals(&task),
        task,
        is_suited,
        is_forced,
        memory,
        learner: None,
        saved: None,
        deputy: None,
    }))
}

/// Most of them count the options that have a cost, if any do.
fn literals(task: &Task) -> Work {
    let priced = task.subproblem.costs.iter().filter(|&&cost| cost != 0).count() as Work;
    task.matrix().options.values().len() as Work + priced.pow(2).min(MOST_COUNTING_LITERALS)
}

/// Whether a cutoff is a plain count of options. A sum of weights propagates too little.
fn has_few_costs(task: &Task) -> bool {
    let mut costs = task.subproblem.costs.iter().filter(|&&cost| cost != 0);
    let first = costs.next();
    task.cutoff < NO_CUTOFF / 2 && costs.all(|cost| Some(cost) == first)
}

struct Clauses<'m> {
    task: Task<'m>,
    is_suited: bool,
    /// A guess at the size of its formula.
    literals: Work,
    is_forced: bool,
    memory: Lease<'m>,
    learner: Option<Learner>,
    saved: Option<Lessons>,
    /// The search that goes on where it was forced, and has had to give up.
    deputy: Proposal<'m>,
}

/// A solver with the formula for one cutoff.
struct Learner {
    solver: Solver<Watch>,
    rest: Rest,
    cutoff: Cost,
    /// Names the formula, for which alone its lessons hold.
    digest: u64,
    root: Vec<Decision>,
    /// Of that root, in the options of `rest`.
    found: Vec<Vec<OptionId>>,
    work: Work,
}

#[derive(Serialize, Deserialize)]
struct Lessons {
    digest: u64,
    /// They follow from the bars on its solutions, so they serve only a run that goes on with it.
    root: Vec<Decision>,
    found: Vec<Vec<OptionId>>,
    learnt: VecDeque<Vec<Literal>>,
}

/// Ends the solver's turn, and follows the size of its clauses.
struct Watch {
    stop: Stop,
    calls: Cell<u32>,
    conflicts_left: u64,
    bytes: usize,
    room: usize,
    learnt_literals: u64,
    /// Present if the run is saved.
    latest: Option<VecDeque<Vec<Literal>>>,
}

impl Callbacks for Watch {
    fn on_new_clause(&mut self, clause: &[Lit], _: ClauseKind) {
        self.conflicts_left = self.conflicts_left.saturating_sub(1);
        self.bytes += clause_bytes(clause.len());
        self.learnt_literals += clause.len() as u64;
        if let Some(latest) = self.latest.as_mut().filter(|_| clause.len() <= LONGEST_SAVED) {
            latest.push_front(clause.iter().copied().map(from_solver).collect());
            latest.truncate(MOST_SAVED);
        }
    }

    fn on_delete_clause(&mut self, clause: &[Lit]) {
        self.bytes = self.bytes.saturating_sub(clause_bytes(clause.len()));
    }

    fn stop(&self) -> bool {
        let is_due = self.calls.get().is_multiple_of(64) && self.stop.is_due();
        self.calls.set(self.calls.get().wrapping_add((!is_due).into()));
        is_due || self.conflicts_left == 0 || self.bytes > self.room
    }
}

fn clause_bytes(literals: usize) -> usize {
    BYTES_PER_CLAUSE + BYTES_PER_LITERAL * literals
}

fn formula_bytes(formula: &Formula) -> usize {
    BYTES_PER_VARIABLE * formula.variables as usize
        + BYTES_PER_CLAUSE * formula.clauses.len()
        + BYTES_PER_LITERAL * formula.clauses.values().len()
}

fn to_solver(literal: Literal) -> Lit {
    Lit::new(Var::unsafe_from_idx(literal.unsigned_abs() - 1), literal > 0)
}

fn from_solver(literal: Lit) -> Literal {
    let variable = literal.var().idx() as Literal + 1;
    if to_solver(variable) == literal { variable } else { -variable }
}

enum Setback {
    NoSolution,
    TooLarge,
    Stopped,
}

impl Learner {
    fn new(task: &Task, room: usize, sink: &mut Sink) -> Result<Self, Setback> {
        let (whole, stop) = (&*task.subproblem, &task.settings().stop);
        sink.work += task.per_entry(30.0) as Work;
        let rest = Rest::after(whole, forced(whole)).ok_or(Setback::NoSolution)?;
        let cutoff = sink.has_cutoff().then(|| sink.cutoff - whole.total_cost(&rest.taken));
        let proceed = |formula: &Formula| match stop.is_due() {
            true => Err(Setback::Stopped),
            false if formula_bytes(formula) > room => Err(Setback::TooLarge),
            false => Ok(()),
        };
        let formula =
            cnf::encode(&rest.subproblem.matrix, &rest.subproblem.costs, cutoff, proceed)?;
        sink.work += WORK_PER_LITERAL * formula.clauses.values().len() as Work;
        let watch = Watch {
            stop: stop.clone(),
            calls: Cell::new(0),
            conflicts_left: 0,
            bytes: formula_bytes(&formula),
            room,
            learnt_literals: 0,
            latest: task.settings().save_every.map(|_| VecDeque::new()),
        };
        let matrix = &rest.subproblem.matrix;
        let options = SolverOpts {
            var_decay: if matrix.items.contains(&Bounds::PRIMARY) { SLOW_DECAY } else { DECAY },
            learntsize_factor: FIRST_KEPT / (formula.clauses.len() + 1) as f64,
            ..SolverOpts::default()
        };
        let mut solver = Solver::new(options, watch);
        for variable in 0..formula.variables as OptionId {
            // Taking an option settles such an item, where leaving one out tells little.
            let settles = |entry: &Entry| matrix.bounds(entry.item) == Bounds::PRIMARY;
            let is_taken_first = matrix.option_ids().contains(&variable)
                && matrix.options[variable].iter().any(settles);
            solver.new_var(if is_taken_first { lbool::TRUE } else { lbool::UNDEF }, true);
        }
        let mut scratch = Vec::new();
        for (index, clause) in formula.clauses.iter().enumerate() {
            if index % 4096 == 0 && stop.is_due() {
                return Err(Setback::Stopped);
            }
            scratch.clear();
            scratch.extend(clause.iter().copied().map(to_solver));
            solver.add_clause_reuse(&mut scratch);
        }
        let digest = FxBuildHasher.hash_one((&rest.live, formula.clauses.values()));
        Ok(Self {
            solver,
            rest,
            cutoff: sink.cutoff,
            digest,
            root: Vec::new(),
            found: Vec::new(),
            work: 0,
        })
    }

    fn add(&mut self, clause: &[Literal]) {
        let mut clause: Vec<Lit> = clause.iter().copied().map(to_solver).collect();
        self.solver.cb_mut().on_new_clause(&clause, ClauseKind::Axiom);
        self.solver.add_clause_reuse(&mut clause);
    }

    fn recall(&mut self, lessons: Lessons) {
        let (matrix, variables) = (&self.rest.subproblem.matrix, 1..=self.solver.num_vars());
        let is_solution = |options: &Vec<OptionId>| {
            options.iter().all(|option| matrix.option_ids().contains(option))
                && matrix.is_solution(options)
        };
        if (lessons.digest, &lessons.root) == (self.digest, &self.root)
            && lessons.found.iter().all(is_solution)
            && lessons.learnt.iter().flatten().all(|it| variables.contains(&it.unsigned_abs()))
        {
            lessons.learnt.iter().rev().for_each(|clause| self.add(clause));
            lessons.found.into_iter().for_each(|options| self.keep(options));
        }
    }

    /// Bars a solution from coming again. Any other lacks one of its options, or has one more.
    fn keep(&mut self, options: Vec<OptionId>) {
        let matrix = &self.rest.subproblem.matrix;
        let mut partial = Partial::new(matrix);
        options.iter().for_each(|&option| partial.add(option));
        let differs = |option: OptionId| match options.binary_search(&option) {
            Ok(_) => Some(-cnf::literal(option)),
            Err(_) => partial.fits(option).then(|| cnf::literal(option)),
        };
        let clause: Vec<Literal> = matrix.option_ids().filter_map(differs).collect();
        self.add(&clause);
        self.solver.cb_mut().bytes += clause_bytes(options.len());
        self.found.push(options);
    }

    /// `None` if the root contradicts what is forced.
    fn assumptions(&self, root: &Root) -> Option<Vec<Lit>> {
        let mut assumptions = Vec::new();
        for decision in root.decisions() {
            let (option, is_take) = (decision.option(), matches!(decision, Decision::Take(_)));
            match self.rest.live.binary_search(&option) {
                Ok(own) => {
                    let taken = cnf::literal(own as OptionId);
                    assumptions.push(to_solver(if is_take { taken } else { -taken }));
                }
                Err(_) if self.rest.taken.binary_search(&option).is_ok() == is_take => {}
                Err(_) => return None,
            }
        }
        Some(assumptions)
    }

    /// Looks for one more solution until the budget is spent. `None` if it cannot tell yet.
    fn solve(&mut self, assumptions: &[Lit], sink: &mut Sink) -> Option<bool> {
        let (solver, before) = (&mut self.solver, self.work);
        let each = (self.work + 50_000) / (solver.num_conflicts() + 1);
        let conflicts = sink.budget.saturating_sub(sink.work) / each.max(1);
        solver.cb_mut().conflicts_left = conflicts.max(FEWEST_CONFLICTS);
        let decisions = solver.num_decisions();
        let answer = solver.solve_limited(assumptions);
        self.work = WORK_PER_PROPAGATION * solver.num_propagations()
            + WORK_PER_CONFLICT * solver.num_conflicts()
            + WORK_PER_LITERAL * solver.cb().learnt_literals;
        sink.work += self.work - before + 10 * Work::from(solver.num_vars());
        sink.steps += solver.num_decisions() - decisions;
        if answer == lbool::TRUE {
            let is_taken = |&option: &OptionId| {
                solver.value_lit(to_solver(cnf::literal(option))) == lbool::TRUE
            };
            let options = self.rest.subproblem.matrix.option_ids().filter(is_taken).collect();
            self.keep(options);
        }
        (answer != lbool::UNDEF).then_some(answer == lbool::TRUE)
    }

    fn hand_over(&mut self, sink: &mut Sink) {
        for options in self.found.drain(..) {
            let options = self.rest.complete(&options);
            assert!(sink.subproblem.matrix.is_solution(&options), "a model is a solution");
            sink.record(&options, sink.subproblem.total_cost(&options));
        }
    }
}

impl Clauses<'_> {
    fn learn(&mut self, root: &Root, sink: &mut Sink) -> Result<Step, Stopped> {
        self.learner.take_if(|learner| learner.cutoff > sink.cutoff);
        let learner = match &mut self.learner {
            Some(learner) => learner,
            None => match Learner::new(&self.task, self.memory.room(), sink) {
                Ok(learner) => self.learner.insert(learner),
                Err(Setback::NoSolution) => return Ok(Step::Done(Vec::new())),
                Err(Setback::TooLarge) => return Ok(Step::GaveUp),
                Err(Setback::Stopped) => return Err(Stopped),
            },
        };
        learner.root = root.decisions().collect();
        self.saved.take().into_iter().for_each(|lessons| learner.recall(lessons));
        let Some(assumptions) = learner.assumptions(root) else {
            return Ok(Step::Done(Vec::new()));
        };
        let wanted = match sink.want {
            Want::First(most) => most,
            Want::Cheapest => 1,
            Want::Count | Want::Every => u64::MAX,
        };
        learner.solver.cb_mut().room = self.memory.room();
        let mut is_exhausted = false;
        while !is_exhausted && (learner.found.len() as u64) < wanted {
            let answer = learner.solve(&assumptions, sink);
            self.task.settings().stop.check()?;
            is_exhausted = answer == Some(false);
            let is_too_many =
                learner.found.len() > if self.is_forced { MOST_IF_FORCED } else { MOST_SOLUTIONS };
            if is_too_many || !self.memory.hold(learner.solver.cb().bytes) {
                return Ok(Step::GaveUp);
            } else if answer.is_none() || (sink.is_spent() && answer == Some(true) && wanted > 1) {
                return Ok(Step::Paused);
            }
        }
        learner.hand_over(sink);
        let may_improve = sink.want == Want::Cheapest && !is_exhausted;
        Ok(if may_improve { Step::Paused } else { Step::Done(Vec::new()) })
    }
}

impl<'m> Method<'m> for Clauses<'m> {
    fn outline(&self) -> Outline {
        let own = || Outline::new("clauses", "clause learning", "it remembers why a choice failed");
        self.deputy.as_ref().map_or_else(own, |deputy| deputy.outline())
    }

    fn estimate(&self) -> Estimate {
        let setup = (WORK_PER_LITERAL * self.literals + FEWEST_CONFLICTS * WORK_PER_CONFLICT)
            as f64
            + self.task.quanta(0.5);
        let (next, is_short) = self.learner.as_ref().map_or((setup, true), |learner| {
            let Learner { solver, work, .. } = learner;
            let conflicts = (solver.num_conflicts() + 1) as f64;
            let length = solver.cb().learnt_literals as f64 / conflicts;
            let next = FEWEST_CONFLICTS as f64 * *work as f64 / conflicts;
            (next, length < SHORT_CLAUSE * f64::from(solver.num_vars()))
        });
        // A count of a puzzle's few solutions is a search for them.
        let has_few = self.learner.as_ref().is_some_and(|learner| learner.found.len() < 3);
        let is_puzzle = is_short && has_few && self.task.subproblem.costs.is_empty();
        if is_puzzle || (self.is_suited && is_short) {
            Estimate::open_ended(next)
        } else {
            Estimate::unlikely(next)
        }
    }

    fn run(&mut self, root: &Root, sink: &mut Sink) -> Result<Step, Stopped> {
        if let Some(deputy) = &mut self.deputy {
            return deputy.run(root, sink);
        }
        match self.learn(root, sink)? {
            Step::GaveUp if self.is_forced => {
                (self.learner, self.saved, self.deputy) = (None, None, searcher::plain(&self.task));
                self.memory.hold(0);
                Ok(Step::Paused)
            }
            step => Ok(step),
        }
    }

    fn save(&self) -> Option<String> {
        let Some(Learner { solver, digest, root, found, .. }) = &self.learner else {
            return serde_json::to_string(self.saved.as_ref()?).ok();
        };
        let learnt = solver.cb().latest.clone()?;
        serde_json::to_string(&Lessons {
            digest: *digest,
            root: root.clone(),
            found: found.clone(),
            learnt,
        })
        .ok()
    }

    fn restore(&mut self, state: String) {
        self.saved = serde_json::from_str(&state).ok();
    }
}

//! A case on its way through the compiler and the engine, and back into the user's terms.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::answer::Answer;
use super::case::{Case, Subject};
use super::options::{Options, Progress, ProgressHook};
use super::overview::Survey;
use super::solution::Solution;
use crate::answer::{Choices, Found, Goal, Position, Tally};
use crate::compile::{self, Compiled, Wanted};
use crate::engine::{self, Observer, Outcome, Outline, Refusal, Settings, Snapshot};
use crate::matrix::{Cost, Matrix, OptionId};
use crate::problem::{self, Sense};
use crate::text::{Error, ErrorKind, Result};

/// Hears from a run as an [`Observer`] does, but of checked solutions and of values, not costs.
pub(crate) trait Listener: Send {
    fn optimum(&mut self, _value: i128) {}

    fn solution(&mut self, _solution: Solution) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn save(&mut self, _snapshot: &Snapshot) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl Listener for () {}

/// A compiled case with a goal.
pub(crate) struct Run {
    case: Case,
    /// Nothing for an exact-cover problem, which is a matrix already.
    compiled: Option<Compiled>,
    goal: Goal,
    sense: Option<Sense>,
    pub settings: Settings,
    progress: ProgressHook,
    /// Whether an optimum's solution is shown, and so must be the same on every run.
    pub witness: bool,
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Unsupported(why) => Self::new(ErrorKind::Unsupported, why),
            Refusal::ForeignSnapshot(why) => Self::new(ErrorKind::Data, why),
        }
    }
}

impl Run {
    /// Compiles the case. The options' time limit counts from now.
    pub fn prepare(case: &Case, goal: Goal, options: &Options) -> Result<Self> {
        let (settings, counting) = (options.settings(), case.counting(goal));
        case.check(goal, settings.shard.is_some())?;
        let settings = Settings { by_cost: counting.by, modulus: counting.modulus, ..settings };
        settings.stop.check()?;
        let (sense, progress) = (case.sense(), options.progress_hook());
        let case = case.clone();
        let mut run = Self { case, compiled: None, goal, sense, settings, progress, witness: true };
        run.compile(run.settings.shard.is_some())?;
        Ok(run)
    }

    /// Gives the run the matrix whose options a checkpoint can name.
    pub fn make_storable(&mut self) -> Result<()> {
        let is_storable = self.compiled().is_none_or(|compiled| compiled.is_storable);
        if is_storable { Ok(()) } else { self.compile(true) }
    }

    fn compile(&mut self, storable: bool) -> Result<()> {
        let Some(board) = self.case.board() else { return Ok(()) };
        let equivalence = matches!(self.goal, Goal::Distinct | Goal::AllDistinct);
        let wanted = Wanted { symmetries: self.settings.symmetry, equivalence, storable };
        let made = compile::compile(&board.problem, wanted, &self.settings.stop);
        let compiled = self.compiled.insert(made.map_err(|error| board.explain_failure(error))?);
        if board.problem.by && !self.settings.by_cost {
            compiled.matrix.costs = None;
        }
        Ok(())
    }

    pub fn matrix(&self) -> &Matrix {
        match &*self.case.subject {
            Subject::Board(_) => &self.compiled().expect("a board is always compiled").matrix,
            Subject::Dlx(file) => &file.matrix,
            Subject::Built(matrix) => matrix,
        }
    }

    pub fn compiled(&self) -> Option<&Compiled> {
        self.compiled.as_ref()
    }

    fn engine_goal(&self) -> engine::Goal {
        match self.goal {
            // The three questions begin with a count or a search, and that is the plan to explain.
            Goal::Count | Goal::Heatmap | Goal::Sample(_) => engine::Goal::Count,
            Goal::Forced => engine::Goal::Find(1),
            Goal::Distinct => engine::Goal::Distinct,
            Goal::Find(most) => engine::Goal::Find(most),
            Goal::Unique => engine::Goal::Find(2),
            Goal::All => engine::Goal::All,
            Goal::First(most) => engine::Goal::First(most),
            Goal::AllDistinct => engine::Goal::AllDistinct,
            Goal::Optimum => engine::Goal::Optimum { witness: self.witness },
        }
    }

    /// How the engine would go about it.
    pub fn plan(&self) -> Result<Outline> {
        if let Some(why) = self.compiled().and_then(|c| c.impossible.as_ref()) {
            return Ok(self.impossible(why).plan);
        }
        Ok(engine::explain(self.matrix(), self.engine_goal(), &self.settings)?)
    }

    pub fn finish(&self, listener: &mut dyn Listener) -> Result<Answer> {
        let impossible = self.compiled().and_then(|compiled| compiled.impossible.clone());
        // A heat map of no solutions is still a board of zeros.
        if let Some(why) = impossible.as_ref().filter(|_| self.goal != Goal::Heatmap) {
            return Ok(self.impossible(why));
        }
        let mut bridge = Bridge { run: self, listener, listed: 0, optimum: None, fault: None };
        let (matrix, settings) = (self.matrix(), &self.settings);
        let survey = Survey { case: &self.case, compiled: self.compiled(), matrix };
        let (outcome, overview) = match self.goal {
            Goal::Heatmap => survey.heatmap(settings, &mut bridge)?,
            Goal::Forced => survey.forced(settings, &mut bridge)?,
            Goal::Sample(wanted) => (engine::sample(matrix, wanted, settings, &mut bridge)?, None),
            _ => (engine::solve(matrix, self.engine_goal(), settings, &mut bridge)?, None),
        };
        bridge.fault.map_or(Ok(()), Err)?;
        let mut answer = self.answer(outcome, bridge.listed)?;
        (answer.tally.overview, answer.impossible) = (overview, impossible);
        Ok(answer)
    }

    fn impossible(&self, why: &str) -> Answer {
        let mut answer = Answer::from(self.case.unknown(self.goal));
        answer.tally.complete = true;
        answer.plan.action = "no search".to_owned();
        answer.plan.reason = why.to_owned();
        answer.impossible = Some(why.to_owned());
        answer
    }

    fn answer(&self, outcome: Outcome, listed: u64) -> Result<Answer> {
        let best = outcome.best.map(|best| self.checked(&best.options, Some(best.cost)));
        let mut tally = Tally {
            complete: outcome.complete,
            share: outcome.share,
            sum: outcome.sum,
            divisor: outcome.divisor.max(1),
            cut: outcome.cut,
            best: best.transpose()?,
            bound: outcome.bound.and_then(|cost| self.value(cost)),
            steps: outcome.steps,
            ..self.case.unknown(self.goal)
        };
        if self.goal.lists() && self.goal != Goal::Forced {
            (tally.sum, tally.divisor) = (BigUint::from(listed).into(), 1);
        } else if self.goal == Goal::Optimum || (self.sense.is_some() && !tally.is_proved()) {
            // Solutions as good as an unproved best may turn out not to be optimal.
            tally.sum = BigUint::ZERO.into();
        }
        Ok(Answer { tally, plan: outcome.plan, impossible: None })
    }

    fn value(&self, cost: Cost) -> Option<i128> {
        self.sense.map(|sense| sense.orient(cost))
    }

    /// The options as a solution, if a checker that knows nothing of the search agrees.
    fn checked(&self, options: &[OptionId], claimed: Option<Cost>) -> Result<Found> {
        let value = self.value(claimed.unwrap_or_else(|| self.matrix().total_cost(options)));
        let (choices, total) = match self.case.board().zip(self.compiled()) {
            Some((board, compiled)) => {
                let mut placed: Vec<_> =
                    options.iter().flat_map(|&id| compiled.placed(id)).collect();
                placed.sort_unstable();
                let links: Vec<_> = options.iter().filter_map(|&id| compiled.link(id)).collect();
                let total =
                    problem::check(&board.problem, &placed, &links).map_err(wrong_solution)?;
                let position = Position::new(board.layout(), &board.problem, &placed, &links);
                (Choices::Board(position), total)
            }
            None if !self.matrix().is_solution(options) => {
                return Err(wrong_solution("its options are no exact cover"));
            }
            None => {
                let file = self.case.dlx_file();
                let line = |id| file.map_or("", |file| file.option_line(id)).to_owned();
                let lines = options.iter().map(|&id| (id, line(id))).collect();
                (Choices::Cover(lines), self.matrix().total_cost(options))
            }
        };
        match value {
            Some(value) if value != total => {
                Err(wrong_solution(format!("its value is {total}, not {value}")))
            }
            _ => Ok(Found { value, choices, numbers: self.renumbered(options) }),
        }
    }

    /// The numbers that a `.dlx` file gives to options, unless they are the matrix's own.
    fn renumbered(&self, options: &[OptionId]) -> Vec<u32> {
        let Some(file) = self.case.dlx_file() else {
            return Vec::new();
        };
        let numbers: Vec<_> = options.iter().map(|&id| file.option_number(id)).collect();
        if numbers == options { Vec::new() } else { numbers }
    }
}

fn wrong_solution(why: impl std::fmt::Display) -> Error {
    Error::internal(format!("the search gave a solution that fails the check: {why}"))
}

struct Bridge<'a> {
    run: &'a Run,
    listener: &'a mut dyn Listener,
    listed: u64,
    optimum: Option<Cost>,
    fault: Option<Error>,
}

impl Observer for Bridge<'_> {
    fn optimum(&mut self, cost: Cost) {
        if let Some(value) = self.run.value(cost) {
            self.optimum = Some(cost);
            self.listener.optimum(value);
        }
    }

    fn solution(&mut self, options: &[OptionId]) -> ControlFlow<()> {
        match self.run.checked(options, self.optimum) {
            Ok(found) => {
                self.listed += 1;
                self.listener.solution(Solution(found))
            }
            Err(fault) => {
                self.fault = Some(fault);
                ControlFlow::Break(())
            }
        }
    }

    fn progress(&mut self, progress: &engine::Progress) {
        let best = progress.best.and_then(|cost| self.run.value(cost));
        let (share, count) = (progress.share.clamp(0.0, 1.0), progress.count.clone());
        self.run.progress.tell(&Progress { share, count, best });
    }

    fn save(&mut self, snapshot: &Snapshot) -> ControlFlow<()> {
        self.listener.save(snapshot)
    }
}

//! A case on its way through the compiler and the engine, and back into the user's terms.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::answer::{Answer, Goal};
use super::case::{BoardCase, Case, Subject};
use super::solution::{Choices, Found, Position, Solution};
use super::tally::Tally;
use crate::compile::{self, CompileError, Compiled, Wanted};
use crate::engine::{self, Observer, Outcome, Outline, Progress, Refusal, Settings, Snapshot};
use crate::matrix::{Cost, Matrix, OptionId, dlx::DlxFile};
use crate::problem::{self, Sense};
use crate::stop::Stopped;
use crate::text::{Error, ErrorKind, Result};

/// Hears from a run as an [`Observer`] does, but of checked solutions and of values, not costs.
pub(crate) trait Listener: Send {
    fn optimum(&mut self, _value: i128) {}

    fn solution(&mut self, _solution: Solution) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn progress(&mut self, _share: f64, _count: &BigUint, _best: Option<i128>) {}

    fn save(&mut self, _snapshot: &Snapshot) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl Listener for () {}

/// A compiled case with a goal.
pub(crate) struct Run<'a> {
    case: &'a Case,
    form: Form<'a>,
    goal: Goal,
    sense: Option<Sense>,
    pub settings: Settings,
    /// Whether an optimum's solution is shown, and so must be the same on every run.
    pub witness: bool,
}

enum Form<'a> {
    Board(&'a BoardCase, Box<Compiled>),
    Cover(&'a Matrix, Option<&'a DlxFile>),
}

impl BoardCase {
    pub fn explain_failure(&self, error: CompileError) -> Error {
        match error {
            CompileError::Stopped => Stopped.into(),
            CompileError::TooLarge(why) => {
                Error::new(ErrorKind::TooLarge, why).in_file(self.source.name())
            }
        }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Unsupported(why) => Self::new(ErrorKind::Unsupported, why),
            Refusal::ForeignSnapshot(why) => Self::new(ErrorKind::Data, why),
        }
    }
}

impl<'a> Run<'a> {
    pub fn prepare(case: &'a Case, goal: Goal, settings: Settings) -> Result<Self> {
        case.check(goal, settings.shard.is_some())?;
        let counting = case.counting(goal);
        let settings = Settings { by_cost: counting.by, modulus: counting.modulus, ..settings };
        settings.stop.check()?;
        let form = match &*case.subject {
            Subject::Board(board) => {
                let wanted = Wanted {
                    symmetries: settings.symmetry,
                    equivalence: matches!(goal, Goal::Distinct | Goal::AllDistinct),
                };
                let compiled = compile::compile(&board.problem, wanted, &settings.stop);
                let mut compiled = compiled.map_err(|error| board.explain_failure(error))?;
                if board.problem.by && !counting.by {
                    compiled.matrix.costs = None;
                }
                Form::Board(board, Box::new(compiled))
            }
            Subject::Dlx(file) => Form::Cover(&file.matrix, Some(file)),
            Subject::Built(matrix) => Form::Cover(matrix, None),
        };
        Ok(Self { case, form, goal, sense: case.sense(), settings, witness: true })
    }

    pub fn matrix(&self) -> &Matrix {
        match &self.form {
            Form::Board(_, compiled) => &compiled.matrix,
            Form::Cover(matrix, _) => matrix,
        }
    }

    pub fn compiled(&self) -> Option<&Compiled> {
        match &self.form {
            Form::Board(_, compiled) => Some(compiled),
            Form::Cover(..) => None,
        }
    }

    fn engine_goal(&self) -> engine::Goal {
        match self.goal {
            Goal::Count => engine::Goal::Count,
            Goal::Distinct => engine::Goal::Distinct,
            Goal::Find(most) => engine::Goal::Find(most),
            Goal::Unique => engine::Goal::Find(2),
            Goal::All => engine::Goal::All,
            Goal::First(most) => engine::Goal::First(most),
            Goal::AllDistinct => engine::Goal::AllDistinct,
            Goal::Optimum => engine::Goal::Optimum { witness: self.witness },
        }
    }

    pub fn plan(&self) -> Result<Outline> {
        Ok(engine::explain(self.matrix(), self.engine_goal(), &self.settings)?)
    }

    pub fn finish(&self, listener: &mut dyn Listener) -> Result<Answer> {
        if let Some(why) = self.compiled().and_then(|c| c.impossible.as_ref()) {
            return Ok(self.impossible(why));
        }
        let mut bridge = Bridge { run: self, listener, listed: 0, optimum: None, fault: None };
        let goal = self.engine_goal();
        let outcome = engine::solve(self.matrix(), goal, &self.settings, &mut bridge)?;
        match bridge.fault {
            Some(fault) => Err(fault),
            None => self.answer(outcome, bridge.listed),
        }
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
        if self.goal.lists() {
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
        let (choices, total) = match &self.form {
            Form::Board(board, compiled) => {
                let mut placed: Vec<_> =
                    options.iter().flat_map(|&id| compiled.placed(id)).collect();
                placed.sort_unstable();
                let links: Vec<_> = options.iter().filter_map(|&id| compiled.link(id)).collect();
                let total =
                    problem::check(&board.problem, &placed, &links).map_err(wrong_solution)?;
                (Choices::Board(Position::new(board.layout(), &board.problem, &placed)), total)
            }
            Form::Cover(matrix, _) if !matrix.is_solution(options) => {
                return Err(wrong_solution("its options are no exact cover"));
            }
            Form::Cover(matrix, file) => {
                let line = |id| file.map_or("", |file| file.option_line(id)).to_owned();
                let lines = options.iter().map(|&id| (id, line(id))).collect();
                (Choices::Cover(lines), matrix.total_cost(options))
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
        let Form::Cover(_, Some(file)) = self.form else {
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
    run: &'a Run<'a>,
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

    fn progress(&mut self, progress: &Progress) {
        let best = progress.best.and_then(|cost| self.run.value(cost));
        self.listener.progress(progress.share, &progress.count, best);
    }

    fn save(&mut self, snapshot: &Snapshot) -> ControlFlow<()> {
        self.listener.save(snapshot)
    }
}

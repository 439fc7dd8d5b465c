//! The solutions that a question is about, and the plain runs that answer it.

use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::engine::method::Weigher;
use crate::engine::method::sink::Work;
use crate::engine::methods::sweep::Diagram;
use crate::engine::model::subproblem::Subproblem;
use crate::engine::{
    Best, Counts, Goal, Observer, Outcome, Outline, Progress, Refusal, Settings, Strategy,
};
use crate::engine::{Given, answer};
use crate::matrix::{Assumption, Cost, Matrix, OptionId, Permutation};
use crate::stop::{Stop, Stopped};

/// A diagram may take a byte for every so many solutions. One that does not fit has then cost less
/// than listing them will.
const SOLUTIONS_PER_BYTE: u32 = 2;
/// It does not follow the machine's memory, so that a seed gives the same samples everywhere.
const LARGEST_DIAGRAM: usize = 256 << 20;

/// Why a question has no answer.
pub(super) enum Halt {
    Stopped,
    Refused(Refusal),
}

impl From<Stopped> for Halt {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

impl From<Refusal> for Halt {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

/// What a search for one solution came to.
pub(super) enum Search {
    Found(Vec<OptionId>),
    None,
    OutOfWork,
}

/// All the solutions of a matrix, or its cheapest if it has costs.
pub(super) struct Solutions<'a> {
    pub matrix: &'a Matrix,
    pub settings: Settings,
    pub observer: &'a mut dyn Observer,
    /// It adds up all the runs.
    pub outcome: Outcome,
    optimum: Option<Cost>,
}

/// Asks a question, which is answered `None` if it is stopped. It is not asked if a search for the
/// optimum shows that there is no solution, and the answer is then `if_none`.
pub(super) fn ask<T>(
    matrix: &Matrix,
    settings: &Settings,
    observer: &mut dyn Observer,
    if_none: T,
    question: impl FnOnce(&mut Solutions) -> Result<T, Halt>,
) -> Result<(Outcome, Option<T>), Refusal> {
    if settings.is_stored() {
        return Err(Refusal::Unsupported(
            "only a count or an optimum can be sharded or saved".into(),
        ));
    }
    // The totals of `count by` say nothing about which solutions there are.
    let uncosted = settings.by_cost.then(|| Matrix { costs: None, ..matrix.clone() });
    let mut solutions = Solutions {
        matrix: uncosted.as_ref().unwrap_or(matrix),
        settings: Settings { by_cost: false, modulus: None, ..settings.clone() },
        observer,
        outcome: Outcome { divisor: 1, ..Outcome::default() },
        optimum: None,
    };
    let has_any = solutions.prove_optimum();
    match has_any.and_then(|has_any| if has_any { question(&mut solutions) } else { Ok(if_none) }) {
        Ok(answer) => {
            Ok((Outcome { complete: true, share: 1.0, ..solutions.outcome }, Some(answer)))
        }
        Err(Halt::Stopped) => Ok((solutions.outcome, None)),
        Err(Halt::Refused(refusal)) => Err(refusal),
    }
}

impl Solutions<'_> {
    /// False if that shows that there is no solution.
    fn prove_optimum(&mut self) -> Result<bool, Halt> {
        if self.matrix.costs.is_none() {
            return Ok(true);
        }
        let goal = Goal::Optimum { witness: false };
        let run = answer(self.matrix, goal, &self.settings, Given::default(), self.observer)?;
        (self.outcome.best, self.outcome.bound) = (run.best.clone(), run.bound);
        self.optimum = self.add_up(run)?.best.map(|Best { cost, .. }| cost);
        self.optimum.into_iter().for_each(|cost| self.observer.optimum(cost));
        Ok(self.optimum.is_some())
    }

    fn add_up(&mut self, run: Outcome) -> Result<Outcome, Halt> {
        self.outcome.steps += run.steps;
        self.outcome.work += run.work;
        if run.complete { Ok(run) } else { Err(Halt::Stopped) }
    }

    pub fn stop(&self) -> &Stop {
        &self.settings.stop
    }

    /// Says how the question is being answered.
    pub fn note(&mut self, kind: &'static str, action: &str, reason: &str) {
        self.outcome.plan.parts.push(Outline::new(kind, action, reason));
    }

    pub fn report(&mut self, share: f64) {
        self.outcome.share = share;
        let count = self.outcome.sum.count(1, None);
        self.observer.progress(&Progress { share, count, best: self.optimum });
    }

    fn given(&self) -> Given<'static> {
        Given { optimum: self.optimum, weigher: None }
    }

    /// The number of all the solutions, and the work that it took.
    pub fn count_all(&mut self) -> Result<(BigUint, Work), Halt> {
        let run = answer(self.matrix, Goal::Count, &self.settings, self.given(), self.observer)?;
        self.outcome.plan.parts.push(Outline::new("goal", "count", "").of([run.plan.clone()]));
        let run = self.add_up(run)?;
        Ok((run.sum.count(1, None), run.work))
    }

    pub fn count(&mut self, assumptions: &[Assumption]) -> Result<BigUint, Halt> {
        let matrix = self.matrix.assuming(assumptions);
        let run = answer(&matrix, Goal::Count, &self.settings, self.given(), &mut ())?;
        Ok(self.add_up(run)?.sum.count(1, None))
    }

    pub fn find(
        &mut self,
        assumptions: &[Assumption],
        seed: u64,
        most_work: Option<Work>,
    ) -> Result<Search, Halt> {
        let narrowed = (!assumptions.is_empty()).then(|| self.matrix.assuming(assumptions));
        let (matrix, mut first) = (narrowed.as_ref().unwrap_or(self.matrix), First(None));
        let settings = Settings { seed, most_work, ..self.settings.clone() };
        let run = answer(matrix, Goal::Find(1), &settings, self.given(), &mut first)?;
        match self.add_up(run) {
            Ok(_) => Ok(first.0.map_or(Search::None, Search::Found)),
            Err(_) => Ok(self.stop().check().map(|()| Search::OutOfWork)?),
        }
    }

    /// Shows the weigher the solutions of a copy of the matrix, which may be narrowed.
    pub fn weigh(
        &mut self,
        matrix: &Matrix,
        weigher: Arc<dyn Weigher + '_>,
    ) -> Result<Counts, Halt> {
        let given = Given { weigher: Some(weigher), ..self.given() };
        let run = answer(matrix, Goal::Count, &self.settings, given, &mut ())?;
        Ok(self.add_up(run)?.sum)
    }

    /// The symmetries that a weigher may rely on. A subcase can have more than the whole has.
    pub fn symmetries(&self) -> &[Permutation] {
        let is_usable = self.settings.symmetry && self.matrix.subcases.is_none();
        if is_usable { &self.matrix.symmetries } else { &[] }
    }

    /// The diagram of all the solutions, which number `count`, if it pays and fits.
    pub fn diagram(&mut self, count: &BigUint) -> Result<Option<Diagram>, Halt> {
        let may_sweep = matches!(self.settings.strategy, Strategy::Auto | Strategy::Sweep);
        if !may_sweep || !self.settings.uses("sweep") {
            return Ok(None);
        }
        let worth = usize::try_from(count / SOLUTIONS_PER_BYTE).unwrap_or(usize::MAX);
        let bytes = match self.settings.strategy {
            Strategy::Sweep => LARGEST_DIAGRAM,
            _ => LARGEST_DIAGRAM.min(worth),
        };
        let diagram = Diagram::new(
            &Subproblem::of(self.matrix),
            bytes.min(self.settings.memory),
            self.stop(),
        )?;
        if diagram.is_some() {
            self.note("diagram", "a decision diagram", "a sweep holds all the solutions");
        }
        Ok(diagram)
    }
}

struct First(Option<Vec<OptionId>>);

impl Observer for First {
    fn solution(&mut self, options: &[OptionId]) -> ControlFlow<()> {
        self.0 = Some(options.to_vec());
        ControlFlow::Continue(())
    }
}

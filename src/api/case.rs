//! One problem, ready to be solved.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use super::answer::{Answer, Goal, Sense};
use super::fingerprint::Fingerprint;
use super::layout::Layout;
use super::options::Options;
use super::run::{Listener, Run};
use super::shard::{Entry, Label, ShardResult, shard};
use super::solution::Solution;
use crate::engine::Settings;
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::matrix::Matrix;
use crate::matrix::dlx::DlxFile;
use crate::problem::{self, Problem};
use crate::source::Source;

/// One problem with all its values known.
#[derive(Clone, Debug)]
pub struct Case(pub(crate) Arc<Subject>);

#[derive(Debug)]
pub(crate) enum Subject {
    Board(Box<BoardCase>),
    Dlx(Arc<DlxFile>),
    Built(Box<Matrix>),
}

#[derive(Debug)]
pub(crate) struct BoardCase {
    pub problem: Problem,
    pub source: Source,
    layout: OnceLock<Arc<Layout>>,
}

impl BoardCase {
    pub fn layout(&self) -> Arc<Layout> {
        Arc::clone(self.layout.get_or_init(|| Arc::new(Layout::of(&self.problem))))
    }
}

impl Case {
    pub(super) fn board(problem: Problem, source: &Source) -> Self {
        Self(Arc::new(Subject::Board(Box::new(BoardCase {
            problem,
            source: source.clone(),
            layout: OnceLock::new(),
        }))))
    }

    pub(super) fn dlx(file: Arc<DlxFile>) -> Self {
        Self(Arc::new(Subject::Dlx(file)))
    }

    /// The goal that the problem states.
    pub fn goal(&self) -> Goal {
        match &*self.0 {
            Subject::Board(board) => Goal::stated(board.problem.goal),
            _ if self.sense().is_some() => Goal::Optimum,
            _ => Goal::Count,
        }
    }

    /// What is allowed in this case but was probably not meant, such as a piece fixed on a wall.
    pub fn warnings(&self) -> &[Warning] {
        match &*self.0 {
            Subject::Board(board) => &board.problem.warnings,
            Subject::Dlx(_) | Subject::Built(_) => &[],
        }
    }

    /// Counts the solutions, or the optimal ones where there is an objective.
    pub fn count(&self, options: &Options) -> Result<Answer> {
        self.solve(Goal::Count, options)
    }

    /// Finds the best value of the objective, and a solution that has it.
    ///
    /// ```
    /// use qsolve::{Model, Options};
    ///
    /// let case = Model::parse("board 4\nplace any kings\nmaximize kings")?.case()?;
    /// let answer = case.optimise(&Options::new())?;
    /// assert_eq!(answer.optimum(), Some(4));
    /// assert_eq!(answer.best().unwrap().pieces().len(), 4);
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn optimise(&self, options: &Options) -> Result<Answer> {
        self.solve(Goal::Optimum, options)
    }

    /// Answers any goal. To see the solutions of one that lists them, use [`visit`](Self::visit).
    pub fn solve(&self, goal: Goal, options: &Options) -> Result<Answer> {
        self.visit(goal, options, |_| ControlFlow::Continue(()))
    }

    /// Answers a goal, and shows `visitor` each solution of [`Goal::Find`] or [`Goal::All`], one
    /// at a time and in order. `Break` stops the run.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use qsolve::{Goal, Model, Options};
    ///
    /// let mut seen = Vec::new();
    /// let case = Model::parse("board 4\nplace 4 queens")?.case()?;
    /// case.visit(Goal::All, &Options::new(), |solution| {
    ///     seen.push(solution.pieces().iter().map(|piece| piece.col).collect::<Vec<_>>());
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(seen, [[2, 4, 1, 3], [3, 1, 4, 2]]);
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn visit(
        &self,
        goal: Goal,
        options: &Options,
        visitor: impl FnMut(Solution) -> ControlFlow<()> + Send,
    ) -> Result<Answer> {
        self.answer(goal, options.settings(), &mut Visitor(visitor))
    }

    /// Does share `index` (from 1) of `of` deterministic shares of a count or an optimisation.
    pub fn solve_shard(
        &self,
        goal: Goal,
        index: u32,
        of: u32,
        options: &Options,
    ) -> Result<ShardResult> {
        let shard = shard(index, of)?;
        let mut settings = options.settings();
        settings.shard = Some(shard);
        let tally = self.answer(goal, settings, &mut ())?.tally;
        let complete = tally.complete;
        let entry = Entry { label: Label::default(), fingerprint: self.fingerprint(goal), tally };
        Ok(ShardResult::new(shard, complete, vec![entry]))
    }

    fn answer(&self, goal: Goal, settings: Settings, to: &mut dyn Listener) -> Result<Answer> {
        match Run::prepare(self, goal, settings) {
            Ok(run) => run.finish(to),
            Err(error) if error.kind() == ErrorKind::Stopped => {
                Ok(super::Tally::unknown(goal, self.sense()).into())
            }
            Err(error) => Err(error),
        }
    }

    pub(crate) fn sense(&self) -> Option<Sense> {
        match &*self.0 {
            Subject::Board(board) => board.problem.objective.map(|sense| match sense {
                problem::Sense::Maximize => Sense::Maximize,
                problem::Sense::Minimize => Sense::Minimize,
            }),
            Subject::Dlx(file) => file.matrix.costs.as_ref().map(|_| Sense::Minimize),
            Subject::Built(matrix) => matrix.costs.as_ref().map(|_| Sense::Minimize),
        }
    }

    /// What a `.dlx` file calls its items.
    pub(crate) fn item_names(&self) -> &[String] {
        match &*self.0 {
            Subject::Dlx(file) => &file.item_names,
            Subject::Board(_) | Subject::Built(_) => &[],
        }
    }

    /// The board, for `what`, which means nothing without one.
    pub(crate) fn board_for(&self, what: &str) -> Result<&BoardCase> {
        match &*self.0 {
            Subject::Board(board) => Ok(board),
            Subject::Dlx(_) | Subject::Built(_) => {
                let message = format!("{what} needs a board, and an exact-cover problem has none");
                Err(Error::new(ErrorKind::Usage, message))
            }
        }
    }

    pub(crate) fn fingerprint(&self, goal: Goal) -> String {
        let mut fingerprint = Fingerprint::default();
        fingerprint.goal(goal);
        match &*self.0 {
            Subject::Board(board) => fingerprint.problem(&board.problem),
            Subject::Dlx(file) => fingerprint.matrix(&file.matrix),
            Subject::Built(matrix) => fingerprint.matrix(matrix),
        }
        fingerprint.finish()
    }
}

struct Visitor<F>(F);

impl<F: FnMut(Solution) -> ControlFlow<()> + Send> Listener for Visitor<F> {
    fn solution(&mut self, solution: Solution) -> ControlFlow<()> {
        self.0(solution)
    }
}

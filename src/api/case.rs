//! One problem, ready to be solved.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use super::answer::{Answer, Goal};
use super::fingerprint::Fingerprint;
use super::layout::Layout;
use super::options::Options;
use super::run::{Listener, Run};
use super::shard::ShardResult;
use super::solution::Solution;
use super::tally::Tally;
use crate::engine::Settings;
use crate::matrix::Matrix;
use crate::matrix::dlx::DlxFile;
use crate::problem::{Print, Problem, Sense, Statements};
use crate::text::{Error, ErrorKind, Result, Source, Warning};

/// One problem with all its values known.
#[derive(Clone, Debug)]
pub struct Case {
    pub(crate) subject: Arc<Subject>,
    /// Its place in the data, from 1.
    pub(crate) number: usize,
    counting: Counting,
}

/// How solutions are counted, where the goal is to count them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counting {
    /// Whether each total of the weights has a count of its own.
    pub by: bool,
    pub modulus: Option<u64>,
}

#[derive(Debug)]
pub(crate) enum Subject {
    Board(Box<BoardCase>),
    Dlx(Arc<DlxFile>),
    Built(Box<Matrix>),
}

#[derive(Debug)]
pub(crate) struct BoardCase {
    pub problem: Problem,
    pub statements: Statements,
    pub source: Source,
    layout: OnceLock<Arc<Layout>>,
}

impl BoardCase {
    pub fn layout(&self) -> Arc<Layout> {
        Arc::clone(self.layout.get_or_init(|| Arc::new(Layout::of(&self.problem))))
    }
}

impl Case {
    pub(super) fn board(
        problem: Problem,
        statements: Statements,
        source: &Source,
        number: usize,
    ) -> Self {
        let counting = Counting { by: problem.by, modulus: problem.modulus };
        let board =
            BoardCase { problem, statements, source: source.clone(), layout: OnceLock::new() };
        Self { subject: Arc::new(Subject::Board(Box::new(board))), number, counting }
    }

    pub(super) fn cover(subject: Subject) -> Self {
        Self { subject: Arc::new(subject), number: 1, counting: Counting::default() }
    }

    /// The goal that the problem states.
    pub fn goal(&self) -> Goal {
        match &*self.subject {
            Subject::Board(board) => Goal::stated(board.problem.goal),
            _ if self.sense().is_some() => Goal::Optimum,
            _ => Goal::Count,
        }
    }

    /// The same case with its counts taken modulo `modulus`, from 1 to 2^63 - 1, or exact for
    /// `None`. This overrides the file's `mod`.
    ///
    /// ```
    /// let case = qsolve::Model::parse("board 8\nplace 8 queens")?.case()?.modulo(Some(10))?;
    /// assert_eq!(case.count(&qsolve::Options::new())?.count(), Some(2u32.into()));
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn modulo(mut self, modulus: Option<u64>) -> Result<Self> {
        if modulus.is_some_and(|modulus| !(1..1 << 63).contains(&modulus)) {
            return Err(Error::new(ErrorKind::Usage, "a modulus must be from 1 to 2^63 - 1"));
        }
        self.counting.modulus = modulus;
        Ok(self)
    }

    /// The same case without `by` and `mod`.
    pub(crate) fn counted_plainly(self) -> Self {
        Self { counting: Counting::default(), ..self }
    }

    pub(crate) fn counting(&self, goal: Goal) -> Counting {
        if goal.counts() { self.counting } else { Counting::default() }
    }

    /// The file's `print` statement.
    pub(crate) fn template(&self) -> Option<Print> {
        self.problem()?.print.clone()
    }

    pub(crate) fn has_shapes(&self) -> bool {
        self.problem().is_some_and(Problem::has_shapes)
    }

    pub(crate) fn problem(&self) -> Option<&Problem> {
        match &*self.subject {
            Subject::Board(board) => Some(&board.problem),
            Subject::Dlx(_) | Subject::Built(_) => None,
        }
    }

    /// What is allowed in this case but was probably not meant, such as a piece fixed on a wall.
    pub fn warnings(&self) -> &[Warning] {
        self.problem().map_or(&[], |problem| &problem.warnings)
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

    /// Answers a goal, and shows `visitor` each solution, if the goal is to find or list them,
    /// one at a time and in order. `Break` stops the run.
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
        ShardResult::solved(self, index, of, options, |share| self.answer(goal, share, &mut ()))
    }

    pub(crate) fn answer(
        &self,
        goal: Goal,
        settings: Settings,
        to: &mut dyn Listener,
    ) -> Result<Answer> {
        self.unless_stopped(goal, Run::prepare(self, goal, settings).and_then(|run| run.finish(to)))
    }

    /// A stop that came before the search is no error: it leaves an answer that knows nothing.
    pub(crate) fn unless_stopped(&self, goal: Goal, answer: Result<Answer>) -> Result<Answer> {
        match answer {
            Err(error) if error.kind() == ErrorKind::Stopped => Ok(self.unknown(goal).into()),
            answer => answer,
        }
    }

    pub(crate) fn unknown(&self, goal: Goal) -> Tally {
        let Counting { by, modulus } = self.counting(goal);
        Tally { by, modulus, ..Tally::unknown(goal, self.sense()) }
    }

    /// Refuses a goal that makes no sense here, or that cannot be `stored` in shards or checkpoints.
    pub(crate) fn check(&self, goal: Goal, stored: bool) -> Result<()> {
        let why = match goal {
            Goal::Optimum if self.sense().is_none() => "the problem has no objective to optimise",
            Goal::Find(0) | Goal::First(0) => "at least one solution must be asked for",
            _ if stored && goal.lists() => {
                "shards and checkpoints are for counts and optima, not for lists of solutions"
            }
            Goal::Distinct | Goal::AllDistinct => {
                return self.board_for("counting distinct solutions").map(drop);
            }
            _ => return Ok(()),
        };
        Err(Error::new(ErrorKind::Usage, why))
    }

    pub(crate) fn sense(&self) -> Option<Sense> {
        match &*self.subject {
            Subject::Board(board) => board.problem.objective,
            Subject::Dlx(file) => file.matrix.costs.as_ref().map(|_| Sense::Minimize),
            Subject::Built(matrix) => matrix.costs.as_ref().map(|_| Sense::Minimize),
        }
    }

    /// The board, for `what`, which means nothing without one.
    pub(crate) fn board_for(&self, what: &str) -> Result<&BoardCase> {
        match &*self.subject {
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
        match &*self.subject {
            Subject::Board(board) => fingerprint.problem(&board.problem),
            Subject::Dlx(file) => fingerprint.matrix(&file.matrix),
            Subject::Built(matrix) => fingerprint.matrix(matrix),
        }
        let Counting { by, modulus } = self.counting(goal);
        let manner = [by.then(|| "by".to_owned()), modulus.map(|modulus| format!("mod {modulus}"))];
        manner.iter().flatten().for_each(|word| fingerprint.text(word));
        fingerprint.finish()
    }
}

struct Visitor<F>(F);

impl<F: FnMut(Solution) -> ControlFlow<()> + Send> Listener for Visitor<F> {
    fn solution(&mut self, solution: Solution) -> ControlFlow<()> {
        self.0(solution)
    }
}

//! One problem, ready to be solved.

use std::sync::{Arc, OnceLock};

use super::fingerprint::Fingerprint;
use crate::answer::{Counting, Goal, Layout, Tally};
use crate::compile::CompileError;
use crate::matrix::Matrix;
use crate::matrix::dlx::DlxFile;
use crate::problem::{KindId, Print, Problem, Sense, Statements};
use crate::stop::Stopped;
use crate::text::{Error, ErrorKind, Result, Source, Warning};

/// One problem with all its values known.
#[derive(Clone, Debug)]
pub struct Case {
    pub(crate) subject: Arc<Subject>,
    /// Its place in the data, from 1.
    pub(crate) number: usize,
    counting: Counting,
    /// The kinds that a heat map shows, unless it shows all.
    pub(super) focus: Option<Arc<[KindId]>>,
}

#[derive(Debug)]
pub(crate) enum Subject {
    Board(Box<BoardCase>),
    Dlx(Arc<DlxFile>),
    Built(Box<Matrix>),
}

#[derive(Clone, Debug)]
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

    pub fn explain_failure(&self, error: CompileError) -> Error {
        match error {
            CompileError::Stopped => Stopped.into(),
            CompileError::TooLarge(why) => {
                Error::new(ErrorKind::TooLarge, why).in_file(self.source.name())
            }
        }
    }
}

impl Case {
    pub(super) fn on_board(
        problem: Problem,
        statements: Statements,
        source: &Source,
        number: usize,
    ) -> Self {
        let counting = Counting { by: problem.by, modulus: problem.modulus };
        let board =
            BoardCase { problem, statements, source: source.clone(), layout: OnceLock::new() };
        Self { subject: Arc::new(Subject::Board(Box::new(board))), number, counting, focus: None }
    }

    pub(super) fn cover(subject: Subject) -> Self {
        Self { subject: Arc::new(subject), number: 1, counting: Counting::default(), focus: None }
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

    /// The number that counts are taken modulo, if there is one.
    pub fn modulus(&self) -> Option<u64> {
        self.counting.modulus
    }

    /// The same case without `by`.
    pub(crate) fn counted_together(self) -> Self {
        Self { counting: Counting { by: false, ..self.counting }, ..self }
    }

    /// The same case without `by` and `mod`.
    pub(crate) fn counted_plainly(self) -> Self {
        Self { counting: Counting::default(), ..self }
    }

    pub(crate) fn counting(&self, goal: Goal) -> Counting {
        match goal {
            Goal::Heatmap => Counting { by: false, ..self.counting },
            _ if goal.counts() => self.counting,
            _ => Counting::default(),
        }
    }

    /// The file's `print` statement.
    pub(crate) fn template(&self) -> Option<Print> {
        self.problem()?.print.clone()
    }

    pub(crate) fn has_shapes(&self) -> bool {
        self.problem().is_some_and(Problem::has_shapes)
    }

    pub(crate) fn problem(&self) -> Option<&Problem> {
        self.board().map(|board| &board.problem)
    }

    pub(crate) fn board(&self) -> Option<&BoardCase> {
        match &*self.subject {
            Subject::Board(board) => Some(board),
            Subject::Dlx(_) | Subject::Built(_) => None,
        }
    }

    pub(crate) fn dlx_file(&self) -> Option<&DlxFile> {
        match &*self.subject {
            Subject::Dlx(file) => Some(file),
            Subject::Board(_) | Subject::Built(_) => None,
        }
    }

    /// The rows and columns of the board. An exact-cover problem has none.
    pub fn size(&self) -> Option<(u32, u32)> {
        self.problem().map(|problem| (problem.board.rows, problem.board.cols))
    }

    /// The value that a [`Parameter`](crate::Parameter) has in this case.
    pub fn parameter(&self, name: &str) -> Option<i64> {
        self.board()?.statements.value_of(&name.to_lowercase())
    }

    /// What is allowed in this case but was probably not meant, such as a piece fixed on a wall.
    pub fn warnings(&self) -> &[Warning] {
        self.problem().map_or(&[], |problem| &problem.warnings)
    }

    pub(crate) fn unknown(&self, goal: Goal) -> Tally {
        let Counting { by, modulus } = self.counting(goal);
        Tally { by, modulus, ..Tally::unknown(goal, self.sense()) }
    }

    /// Refuses a goal that makes no sense here, or that cannot be `stored` in shards or checkpoints.
    pub(crate) fn check(&self, goal: Goal, stored: bool) -> Result<()> {
        let why = match goal {
            Goal::Optimum if self.sense().is_none() => "the problem has no objective to optimise",
            Goal::Find(0) | Goal::First(0) | Goal::Sample(0) => {
                "at least one solution must be asked for"
            }
            Goal::Heatmap | Goal::Forced if stored => {
                "shards and checkpoints are for counts and optima, not for heat maps or forced cells"
            }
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
        self.board().ok_or_else(|| {
            let message = format!("{what} needs a board, and an exact-cover problem has none");
            Error::new(ErrorKind::Usage, message)
        })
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

//! The questions that a case answers.

use std::ops::ControlFlow;

use super::answer::Answer;
use super::case::Case;
use super::options::Options;
use super::run::{Listener, Run};
use super::solution::Solution;
use crate::answer::Goal;
use crate::text::{ErrorKind, Result};

impl Case {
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
        let answer =
            Run::prepare(self, goal, options).and_then(|run| run.finish(&mut Visitor(visitor)));
        self.unless_stopped(goal, answer)
    }

    /// A stop that came before the search is no error: it leaves an answer that knows nothing.
    pub(super) fn unless_stopped(&self, goal: Goal, answer: Result<Answer>) -> Result<Answer> {
        match answer {
            Err(error) if error.kind() == ErrorKind::Stopped => Ok(self.unknown(goal).into()),
            answer => answer,
        }
    }
}

struct Visitor<F>(F);

impl<F: FnMut(Solution) -> ControlFlow<()> + Send> Listener for Visitor<F> {
    fn solution(&mut self, solution: Solution) -> ControlFlow<()> {
        self.0(solution)
    }
}

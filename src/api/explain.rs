//! How a case was understood.

use super::case::Case;
use super::options::Options;
use super::run::Run;
use crate::answer::Goal;
use crate::report::Look;
use crate::report::explanation::{self, Explanation};
use crate::text::Result;

impl Case {
    /// What `qsolve explain` prints: the problem as it is understood, its matrix and the plan.
    pub fn explain(&self, goal: Goal, options: &Options) -> Result<String> {
        self.explain_for(Look::Plain, goal, options)
    }

    /// The same for any kind of reader, such as a terminal with colour.
    pub fn explain_for(&self, look: Look, goal: Goal, options: &Options) -> Result<String> {
        let run = Run::prepare(self, goal, options)?;
        let conflict = self.conflict(options)?;
        let explanation = Explanation {
            board: self.board().map(|board| (&board.problem, board.layout())),
            goal,
            sense: self.sense(),
            counting: self.counting(goal),
            conflict: conflict.map(|it| (it.heading(), it.lines())),
            matrix: run.matrix(),
            compiled: run.compiled(),
            looked_for_symmetries: run.settings.symmetry,
            plan: run.plan()?,
        };
        Ok(explanation.text(look))
    }

    /// The unsolved puzzle in SVG, with its clues, totals and fixed pieces.
    pub fn picture(&self) -> Result<String> {
        let board = self.board_for("a picture")?;
        explanation::picture(&board.layout())
    }
}

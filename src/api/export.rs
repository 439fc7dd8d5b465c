//! A case for another program to solve.

use super::case::{Case, Subject};
use super::options::Options;
use super::run::Run;
use crate::answer::Goal;
use crate::compile;
use crate::report::export::{self, Export, Names, Target};
use crate::stop::Stop;
use crate::text::{Error, ErrorKind, Result, quote};

impl Case {
    /// Writes the problem for another program, with the same solutions one for one.
    ///
    /// ```
    /// use qsolve::{Model, Options, Target};
    ///
    /// let export = Model::parse("board 6\nplace 6 queens")?.case()?.export(Target::Dlx)?;
    /// let answer = Model::parse_dlx(&export.text)?.case()?.count(&Options::new())?;
    /// assert_eq!(answer.count(), Some(4u32.into()));
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn export(&self, target: Target) -> Result<Export> {
        if target == Target::Dot {
            let board = self.board_for("an attack graph")?;
            let graph = compile::attack_graph(&board.problem, &Stop::new());
            let graph = graph.map_err(|error| board.explain_failure(error))?;
            return Ok(export::attack_graph(&board.problem, &graph));
        }
        if let Some(rule) = self.problem().and_then(|problem| problem.connections.first()) {
            let message = format!("this format has no way to state {}", quote(&rule.text));
            let hint = "without that statement, the export has every solution of the other rules";
            return Err(Error::new(ErrorKind::Unsupported, message).with_hint(hint));
        }
        let case = self.clone().counted_plainly();
        let run = Run::prepare(&case, Goal::Count, &Options::new().symmetry(false))?;
        let names = match (&*case.subject, run.compiled()) {
            (Subject::Board(board), Some(compiled)) => Names::Board(&board.problem, compiled),
            (Subject::Dlx(file), _) => Names::Dlx(file),
            _ => Names::Numbers,
        };
        export::matrix(target, run.matrix(), case.sense(), &names, self.left_out_of_export())
    }

    /// The parts of the goal that no other program's format can state.
    fn left_out_of_export(&self) -> Vec<String> {
        let counting = self.counting(Goal::Count);
        let distinct = "the file has every solution, not only the distinct ones";
        let by = "the file does not have the totals of `count by`";
        let modulus = |modulus| {
            format!("the file leaves out `mod {modulus}`, so take its count modulo that yourself")
        };
        let parts = [
            (self.goal() == Goal::Distinct).then(|| distinct.to_owned()),
            counting.by.then(|| by.to_owned()),
            counting.modulus.map(modulus),
        ];
        parts.into_iter().flatten().collect()
    }
}

//! Checks solutions that come from elsewhere against the rules.

use super::case::Case;
use super::model::Cases;
use crate::problem::counted;
use crate::report::reading::{self, nothing_to_check};
use crate::text::{Error, ErrorKind, Result, Source};

impl Case {
    /// Checks each solution in a text, which is in the form of [`Format::Text`], `Columns`,
    /// `Digits` or `Json`, and gives its value if there is an objective. The error names the
    /// first rule that is broken.
    ///
    /// [`Format::Text`]: crate::Format::Text
    ///
    /// ```
    /// use qsolve::{Model, Source};
    ///
    /// let case = Model::parse("board 4\nplace 4 queens")?.case()?;
    /// assert_eq!(case.verify(&Source::from_text("mine", "2 4 1 3"))?, [None]);
    /// let error = case.verify(&Source::from_text("mine", "2 4 3 1")).unwrap_err();
    /// assert!(error.message().contains("attack each other"));
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn verify(&self, solutions: &Source) -> Result<Vec<Option<i128>>> {
        let mut values = Vec::new();
        self.verify_each(solutions, |value| values.push(value))?;
        Ok(values)
    }

    /// The same, but `valid` hears of each solution in turn, up to the first that breaks a rule.
    pub fn verify_each(
        &self,
        solutions: &Source,
        mut valid: impl FnMut(Option<i128>),
    ) -> Result<()> {
        let source = self.solution_text(solutions)?;
        match self.verify_part(&source, source.text(), &mut valid)? {
            0 => Err(nothing_to_check(&source)),
            _ => Ok(()),
        }
    }

    /// A file of solutions, decoded as this problem's own text is.
    fn solution_text(&self, solutions: &Source) -> Result<Source> {
        if self.problem().is_none() {
            return Ok(solutions.verbatim());
        }
        solutions.check_legible(solutions.text())?;
        Ok(solutions.clone())
    }

    /// Checks `text`, which is a part of `source`, and tells how many solutions it holds.
    fn verify_part(
        &self,
        source: &Source,
        text: &str,
        valid: &mut dyn FnMut(Option<i128>),
    ) -> Result<usize> {
        let mut checked = 0;
        let valid = &mut |value| {
            checked += 1;
            valid(self.sense().map(|_| value));
        };
        if let Some(file) = self.dlx_file() {
            reading::verify_cover(file, source, text, valid)?;
        } else {
            let board = self.board_for("verifying")?;
            reading::verify_board(&board.problem, board.layout(), source, text, valid)?;
        }
        Ok(checked)
    }
}

impl Cases {
    /// Checks a text that holds one answer for each case, in order. For each case, `valid` gets
    /// what [`Case::verify`] would give, which is an empty list if the answer is `none`.
    pub fn verify(&self, answers: &Source, mut valid: impl FnMut(&[Option<i128>])) -> Result<()> {
        let (first, total) = (self.get(0)?, self.total());
        let source = first.solution_text(answers)?;
        let parts = reading::split_cases(&source, first.sense().is_some());
        if parts.len() != total {
            let parts = counted(parts.len() as u64, "answer");
            let message =
                format!("the data holds {total} cases, but the solution file has {parts}");
            let error = Error::new(ErrorKind::Usage, message);
            return Err(error.with_hint("name one case with `--case N`"));
        }
        let mut checked = 0;
        for (index, part) in parts.into_iter().enumerate() {
            let mut values = Vec::new();
            checked += self.get(index)?.verify_part(&source, part, &mut |it| values.push(it))?;
            valid(&values);
        }
        if checked == 0 { Err(nothing_to_check(&source)) } else { Ok(()) }
    }
}

//! Judges the solutions that a text claims.

use itertools::Itertools;

use super::boards::BoardNotation;
use super::options::CoverNotation;
use super::{Claim, read};
use crate::api::{Case, Subject};
use crate::matrix::dlx::DlxFile;
use crate::matrix::{Bounds, OptionId};
use crate::problem::{self, Amount, counted};
use crate::text::{Error, ErrorKind, Result, Source, quote};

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
        let (source, mut values) = (self.solution_text(solutions)?, Vec::new());
        self.verify_part(&source, source.text(), &mut |value| values.push(value))?;
        if values.is_empty() { Err(nothing_to_check(&source)) } else { Ok(values) }
    }

    /// A file of solutions, decoded as this problem's own text is.
    pub(crate) fn solution_text(&self, solutions: &Source) -> Result<Source> {
        if self.problem().is_none() {
            return Ok(solutions.verbatim());
        }
        solutions.check_legible(solutions.text())?;
        Ok(solutions.clone())
    }

    /// Tells `valid` of each solution in `text`, a part of `source`, up to the first that is none.
    pub(crate) fn verify_part(
        &self,
        source: &Source,
        text: &str,
        valid: &mut dyn FnMut(Option<i128>),
    ) -> Result<()> {
        let has_objective = self.sense().is_some();
        let valid = &mut |value| valid(has_objective.then_some(value));
        if let Subject::Dlx(file) = &*self.subject {
            let claims = read(&CoverNotation::new(file), source, text)?;
            return judge(source, &claims, |options| check_cover(file, options), valid);
        }
        let board = self.board_for("verifying")?;
        let mut claims = read(&BoardNotation::new(board), source, text)?;
        // The solution of a board without cells prints as nothing.
        if claims.is_empty() && board.problem.board.terrain.is_empty() {
            claims.push(Claim { chosen: Vec::new(), value: None, span: source.span_of(text) });
        }
        let check = |placed: &[_]| problem::check(&board.problem, placed, &[]).map_err(|it| it.0);
        judge(source, &claims, check, valid)
    }
}

pub(crate) fn nothing_to_check(source: &Source) -> Error {
    Error::new(ErrorKind::Data, "there is no solution here to check").in_file(source.name())
}

fn judge<T>(
    source: &Source,
    claims: &[Claim<T>],
    check: impl Fn(&[T]) -> Result<i128, String>,
    valid: &mut dyn FnMut(i128),
) -> Result<()> {
    for (number, claim) in (1..).zip(claims) {
        let verdict = check(&claim.chosen).and_then(|value| match claim.value {
            Some(claimed) if claimed != value => {
                Err(format!("the value is {value}, not {claimed}"))
            }
            _ => Ok(value),
        });
        valid(verdict.map_err(|why| {
            let error = source.error(ErrorKind::Data, claim.span, why);
            match claims.len() {
                1 => error,
                total => error.with_note(format!("this is solution {number} of {total}")),
            }
        })?);
    }
    Ok(())
}

/// The total cost, or the rule that the options break.
fn check_cover(file: &DlxFile, options: &[OptionId]) -> Result<i128, String> {
    let matrix = &file.matrix;
    if let Some(&twice) = options.iter().duplicates().min() {
        return Err(format!("the option {} is chosen twice", quote(file.option_line(twice))));
    }
    let mut tints = vec![Vec::new(); matrix.items.len()];
    for entry in options.iter().flat_map(|&option| &matrix.options[option]) {
        tints[entry.item as usize].push(entry.tint());
    }
    for ((name, tints), &Bounds { lo, hi }) in file.item_names.iter().zip(&tints).zip(&matrix.items)
    {
        let name = quote(name);
        if tints.iter().any(|&tint| tint != tints[0]) {
            return Err(format!("the options disagree on the tint of {name}"));
        }
        if tints.iter().all(|&tint| tint == 0) && !(lo..=hi).contains(&(tints.len() as u32)) {
            let held = counted(tints.len() as u64, "option");
            let allowed = Amount { least: lo.into(), most: hi.into() };
            return Err(format!("the item {name} is in {held}, and must be in {allowed}"));
        }
    }
    Ok(matrix.total_cost(options))
}

//! Judges the solutions that a text claims.

use std::sync::Arc;

use itertools::Itertools;

use super::boards::BoardNotation;
use super::options::CoverNotation;
use super::{Claim, places, read};
use crate::answer::Layout;
use crate::matrix::dlx::DlxFile;
use crate::matrix::{Bounds, OptionId};
use crate::problem::{Amount, Problem, counted};
use crate::text::{Error, ErrorKind, Result, Source, quote};

/// Tells `valid` the value of each solution in `text`, a part of `source`, up to the first that
/// breaks a rule.
pub(crate) fn verify_board(
    problem: &Problem,
    layout: Arc<Layout>,
    source: &Source,
    text: &str,
    valid: &mut dyn FnMut(i128),
) -> Result<()> {
    let mut claims = read(&BoardNotation::new(problem, layout), source, text)?;
    // The solution of a board without cells prints as nothing.
    if claims.is_empty() && problem.board.terrain.is_empty() {
        claims.push(Claim { chosen: Vec::new(), value: None, span: source.span_of(text) });
    }
    judge(source, &claims, |pieces| places::check(problem, pieces), valid)
}

/// The same for a `.dlx` file.
pub(crate) fn verify_cover(
    file: &DlxFile,
    source: &Source,
    text: &str,
    valid: &mut dyn FnMut(i128),
) -> Result<()> {
    let claims = read(&CoverNotation::new(file), source, text)?;
    judge(source, &claims, |options| check_cover(file, options), valid)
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

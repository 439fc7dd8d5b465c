//! Answers as a b-file for the OEIS: two integers a line, with indices that rise by one.
//!
//! A table is read by rows, and its indices start at the first range's first value.

use num_bigint::BigUint;

use super::Report;
use super::text::counts_in_a_row;
use crate::answer::{Goal, Label, Tally};
use crate::text::{Error, ErrorKind, Result};

pub(super) struct Bfile {
    /// Whether the parameters in the labels were written as ranges, and not as single values.
    has_range: bool,
    /// The index of the next line, once a line is written.
    next: Option<i128>,
    /// The value of the only range, in the last case.
    previous: Option<i64>,
}

impl Bfile {
    pub fn new(has_range: bool) -> Self {
        Self { has_range, next: None, previous: None }
    }

    fn first_index(&self, label: &Label, tally: &Tally) -> Result<i128> {
        let least_total = tally.counts_by_total().and_then(|by| Some(by.first()?.0));
        match (&label.parameters[..], label.case, least_total) {
            ([(_, first), ..], ..) if self.has_range => Ok((*first).into()),
            (_, Some(case), _) => Ok(case as i128),
            (_, _, Some(total)) => Ok(total),
            ([(_, only)], ..) => Ok((*only).into()),
            _ => Err(no_index()),
        }
    }

    /// Most batches check their ranges before they start, but merged shards may have any.
    fn check_rises(&mut self, label: &Label) -> Result<()> {
        let &[(ref name, value)] = &label.parameters[..] else { return Ok(()) };
        match self.previous.replace(value) {
            Some(previous) if value != previous && Some(value) != previous.checked_add(1) => {
                Err(does_not_rise(name))
            }
            _ => Ok(()),
        }
    }
}

impl Report for Bfile {
    fn end(&mut self, label: &Label, tally: &Tally, out: &mut String) -> Result<()> {
        if !tally.complete {
            return Ok(());
        }
        self.check_rises(label)?;
        let first = self.next.map_or_else(|| self.first_index(label, tally), Ok)?;
        let terms = terms(label, tally)?;
        out.extend((first..).zip(&terms).map(|(index, term)| format!("{index} {term}\n")));
        self.next = Some(first + terms.len() as i128);
        Ok(())
    }
}

fn terms(label: &Label, tally: &Tally) -> Result<Vec<String>> {
    if tally.goal != Goal::Optimum {
        return Ok(counts_in_a_row(tally)?.iter().map(BigUint::to_string).collect());
    }
    let value = tally.value().ok_or_else(|| {
        let message = label.on("there is no solution, and so no optimum to put in a b-file");
        Error::new(ErrorKind::Meaning, message).with_hint("`-q` prints `none` for it, and goes on")
    })?;
    Ok(vec![value.to_string()])
}

pub(crate) fn no_index() -> Error {
    Error::new(ErrorKind::Usage, "a b-file needs an index for its lines")
        .with_hint("give a range, as in `-D n=1..12`")
}

pub(crate) fn does_not_rise(name: &str) -> Error {
    let message = format!("the indices of a b-file rise by one, and the values of `{name}` do not");
    Error::new(ErrorKind::Usage, message)
        .with_hint("give one range, as in `-D n=1..12`, or use `--format text` for a table")
}

//! A program with its parameters and data.
//!
//! Only where each case starts is kept. A case is read once to check it and again to solve it, so
//! that a file of many cases takes little more memory than its text.

use std::sync::Arc;

use super::build;
use super::demands::Statements;
use super::eval::{Evaluator, Values};
use super::limits::MAX_CASES;
use super::model::Problem;
use super::outline::Outline;
use super::read::{Comparisons, Data};
use crate::stop::{Pace, Stop};
use crate::syntax::ast::{Input, Repeat};
use crate::text::{Error, ErrorKind, Result, Source, Span, Warning};

/// A program with its parameters and data, all checked.
#[derive(Clone, Debug)]
pub(crate) struct Cases {
    outline: Arc<Outline>,
    /// The values that all cases share.
    shared: Values,
    data: Option<(Source, Span)>,
    /// Where each case starts in the data. Without `repeat` there is one.
    starts: Vec<usize>,
    /// Doubts about the files as a whole, which the first case carries.
    warnings: Vec<Warning>,
}

impl Cases {
    pub(super) fn new(
        outline: Arc<Outline>,
        shared: Values,
        data: Option<&Source>,
        pace: &Pace,
    ) -> Result<Self> {
        data.map(|data| data.check_legible(data.text())).transpose()?;
        let mut cases = Self {
            data: choose_data(&outline, data)?,
            outline: Arc::clone(&outline),
            shared,
            starts: vec![0],
            warnings: Vec::new(),
        };
        cases.warnings = cases.check_all(pace)?.into_iter().map(Warning::of_all_cases).collect();
        Ok(cases)
    }

    /// Finds where each case starts, and builds it. Gives the doubts about their grids.
    fn check_all(&mut self, pace: &Pace) -> Result<Vec<Warning>> {
        let outline = Arc::clone(&self.outline);
        if let Some(((position, input), (source, span))) = outline.input().zip(self.data.clone()) {
            build::define(&outline, &outline.statements[..position], &mut self.shared, pace)?;
            self.read_all(input, Data::new(&outline, &source, span, pace), pace)?;
        }
        let mut comparisons = Comparisons::new(&outline);
        for index in 0..self.len() {
            self.with_values(index, pace, |values| {
                comparisons.check(&values, pace)?;
                build::problem(&outline, values, pace)
            })?;
        }
        Ok(comparisons.warnings())
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    #[cfg(test)]
    pub fn problem(&self, index: usize, stop: &Stop) -> Result<Problem> {
        Ok(self.case(index, stop)?.0)
    }

    /// Fails only if it is stopped, since every case has been checked.
    pub fn case(&self, index: usize, stop: &Stop) -> Result<(Problem, Statements)> {
        let pace = &Pace::new(stop);
        self.with_values(index, pace, |values| {
            let mut problem = build::problem(&self.outline, values.clone(), pace)?;
            if index == 0 {
                problem.warnings.splice(..0, self.warnings.iter().cloned());
            }
            Ok((problem, Statements::new(Arc::clone(&self.outline), values)))
        })
    }

    fn read_all<'a>(&mut self, input: &'a Input, mut data: Data<'a>, pace: &Pace) -> Result<()> {
        self.starts = vec![data.position()];
        data.read(&input.header, &mut self.shared)?;
        match &input.repeat {
            Some(repeat) => self.read_cases(repeat, data, pace),
            None => data.expect_end(),
        }
    }

    fn read_cases<'a>(
        &mut self,
        repeat: &'a Repeat,
        mut data: Data<'a>,
        pace: &Pace,
    ) -> Result<()> {
        let evaluator = Evaluator::new(&self.outline, &self.shared, pace);
        let count = repeat.count.as_ref().map(|it| data.amount(&evaluator, it, "number of cases"));
        let count = count.transpose()?;
        let mut values = self.shared.clone();
        self.starts.clear();
        for number in 1..=count.unwrap_or(u64::MAX) {
            let (start, at_end) = (data.position(), data.next_value()?.is_none());
            match (data.read(&repeat.items, &mut values), count) {
                (_, None) if at_end && number == 1 => return Err(data.missing("a case")),
                (_, None) if at_end => return Ok(()),
                (Err(error), Some(count)) if at_end && error.kind() == ErrorKind::Data => {
                    return Err(data.missing(&format!("case {number} of {count}")));
                }
                (Err(error), _) => return Err(error.with_note(format!("this is in case {number}"))),
                (Ok(false), _) => return Ok(()),
                (Ok(true), _) => self.starts.push(start),
            }
            let is_endless = data.position() == start && count.is_none_or(|it| it > MAX_CASES);
            if is_endless || number > MAX_CASES {
                return Err(self.too_many_cases(is_endless));
            }
        }
        data.expect_end()
    }

    fn too_many_cases(&self, is_endless: bool) -> Error {
        let message = format!("there are more than the limit of {MAX_CASES} cases");
        let source = self.data.as_ref().map_or(&self.outline.source, |data| &data.0);
        let error = Error::new(ErrorKind::TooLarge, message).in_file(source.name());
        match is_endless {
            true => error.with_note("a case reads nothing, so the data never ends"),
            false => error,
        }
    }

    /// Hands a case's values to `work`, and says of any error which case it is in.
    fn with_values<T>(
        &self,
        index: usize,
        pace: &Pace,
        work: impl FnOnce(Values) -> Result<T>,
    ) -> Result<T> {
        let outline = &*self.outline;
        let mut values = self.shared.clone();
        let Some(((position, input), (source, span))) = outline.input().zip(self.data.as_ref())
        else {
            build::define(outline, &outline.statements, &mut values, pace)?;
            return work(values);
        };
        let start = Data::new(outline, source, Span::new(self.starts[index], span.end), pace);
        if let Some(repeat) = &input.repeat {
            start.clone().read(&repeat.items, &mut values)?;
        }
        let outcome = build::define(outline, &outline.statements[position..], &mut values, pace)
            .and_then(|()| work(values));
        outcome.map_err(|error| {
            let first = start.next_value().ok().flatten().map_or(start.position(), |it| it.start);
            let place = source.file_and_line(first);
            match input.repeat {
                Some(_) => error.with_note(format!("this is in case {}, at {place}", index + 1)),
                None if error.kind() == ErrorKind::Data => error,
                None => error.with_note(format!("this is with the data at {place}")),
            }
        })
    }
}

/// The text that `input` reads: the given file, or else the `data` block.
fn choose_data(outline: &Outline, given: Option<&Source>) -> Result<Option<(Source, Span)>> {
    let within = |source: &Source, span| Some((source.clone(), Data::within(source, span)));
    match (outline.input(), given, outline.data()) {
        // `Model::data` has refused a file that nothing would read.
        (None, ..) => Ok(None),
        (Some(_), Some(given), _) => Ok(within(given, Span::new(0, given.text().len()))),
        (Some(_), None, Some(block)) => Ok(within(&outline.source, block)),
        (Some(_), None, None) => {
            let message = "this problem has an `input` statement, but no data";
            let error = Error::new(ErrorKind::Data, message).in_file(outline.source.name());
            Err(error.with_hint("give it a data file, or add `data { ... }`"))
        }
    }
}

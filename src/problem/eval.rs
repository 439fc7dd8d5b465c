//! The values of expressions.

use std::fmt;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::limits::Pace;
use super::outline::{Identity, Meaning, Outline};
use super::read::{CellList, Grid};
use crate::error::{Error, ErrorKind, Result, quote};
use crate::source::{Source, Span};
use crate::syntax::ast::{Expr, Function, Name, Operator, Term, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Value<'a> {
    Integer(i64),
    Label(&'a str),
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(integer) => integer.fmt(out),
            Self::Label(label) => label.fmt(out),
        }
    }
}

/// What the names stand for in one case, filled in as the statements and the data are read.
#[derive(Clone, Debug, Default)]
pub(super) struct Values {
    pub numbers: Vec<Option<i64>>,
    pub grids: Vec<Option<Arc<Grid>>>,
    pub lists: Vec<Option<Arc<CellList>>>,
    /// The cells of each list, once the board is known.
    pub marks: Vec<FixedBitSet>,
    /// The board's rows and columns.
    pub size: Option<[usize; 2]>,
}

impl Values {
    pub fn new(outline: &Outline) -> Self {
        Self {
            numbers: vec![None; outline.number_count],
            grids: outline.grids.clone(),
            lists: vec![None; outline.list_count],
            ..Self::default()
        }
    }
}

/// The cell and the kind that an expression is about. Resolving has made sure that it names
/// neither where there is none.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Subject {
    pub cell: usize,
    pub kind: Identity,
}

#[derive(Clone, Copy)]
pub(super) struct Evaluator<'a> {
    outline: &'a Outline,
    /// The file of the expressions.
    source: &'a Source,
    values: &'a Values,
    pace: &'a Pace,
    subject: Subject,
}

impl<'a> Evaluator<'a> {
    pub fn new(outline: &'a Outline, values: &'a Values, pace: &'a Pace) -> Self {
        Self { outline, source: &outline.source, values, pace, subject: Subject::default() }
    }

    /// For the expressions of a file that was brought in by `use`.
    pub fn in_file(self, source: &'a Source) -> Self {
        Self { source, ..self }
    }

    /// The value on a cell, for a kind.
    pub fn value_on(self, subject: Subject, expr: &'a Expr) -> Result<Value<'a>> {
        let value = Self { subject, ..self }.value(expr);
        value.map_err(|error| self.on_cell(error, subject.cell))
    }

    /// The same, which must be an integer.
    pub fn integer_on(self, subject: Subject, expr: &'a Expr) -> Result<i64> {
        let integer = Self { subject, ..self }.integer(expr);
        integer.map_err(|error| self.on_cell(error, subject.cell))
    }

    pub fn integer(&self, expr: &'a Expr) -> Result<i64> {
        self.as_integer(self.value(expr)?, expr)
    }

    /// An integer that is the `what` of something, and no less than `least`.
    pub fn at_least(&self, least: u64, expr: &'a Expr, what: &str) -> Result<u64> {
        let integer = self.integer(expr)?;
        let enough = u64::try_from(integer).ok().filter(|&it| it >= least);
        enough.ok_or_else(|| {
            let rule = match least {
                0 => "cannot be negative".to_owned(),
                _ => format!("must be at least {least}"),
            };
            self.error(expr.span, format!("the {what} is {integer}, but it {rule}"))
        })
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Error {
        self.source.error(ErrorKind::Meaning, span, message)
    }

    pub fn overflow(&self, span: Span) -> Error {
        self.error(span, "this overflows: the result does not fit in a 64-bit integer")
    }

    fn value(&self, expr: &'a Expr) -> Result<Value<'a>> {
        self.pace.advance(1)?;
        let integer = match &expr.term {
            Term::Label(label) => return Ok(Value::Label(label)),
            Term::Name(name) => return self.named(name),
            Term::Bracketed(inner) => return self.value(inner),
            Term::Chain(first, links) => return self.chain(first, links),
            Term::Integer(integer) => Some(*integer),
            Term::Word(word) => Some(self.word(*word, expr.span)? as i64),
            Term::Negate(inner) => self.integer(inner)?.checked_neg(),
            Term::Not(inner) => Some((self.integer(inner)? == 0).into()),
            Term::Call(function, arguments) => self.call(*function, arguments)?,
        };
        let value = integer.map(Value::Integer);
        value.ok_or_else(|| self.overflow(expr.span))
    }

    fn named(&self, name: &Name) -> Result<Value<'a>> {
        let Subject { cell, kind } = self.subject;
        let value = match self.outline.meaning(name) {
            Meaning::Number(slot) => self.values.numbers[slot].map(Value::Integer),
            Meaning::Grid(slot) => self.values.grids[slot].as_ref().map(|it| it.value(cell)),
            Meaning::List(slot) => Some(Value::Integer(self.values.marks[slot][cell].into())),
            part => Some(Value::Integer(part.fits(kind).into())),
        };
        value.ok_or_else(|| self.needs_data(name.span))
    }

    fn word(&self, word: Word, span: Span) -> Result<usize> {
        let [rows, cols] = self.values.size.ok_or_else(|| self.needs_data(span))?;
        Ok(match word {
            Word::Rows => rows,
            Word::Cols => cols,
            Word::Row => self.subject.cell / cols + 1,
            Word::Col => self.subject.cell % cols + 1,
            Word::Colour => self.subject.kind.colour.map_or(0, |colour| colour + 1),
            Word::Pieces => 1,
        })
    }

    /// Nothing on overflow.
    fn call(&self, function: Function, arguments: &'a [Expr]) -> Result<Option<i64>> {
        let first = self.integer(&arguments[0])?;
        let choose = match function {
            Function::Abs => return Ok(first.checked_abs()),
            Function::Min => i64::min,
            Function::Max => i64::max,
        };
        let mut others = arguments[1..].iter();
        let chosen = others.try_fold(first, |best, next| Ok(choose(best, self.integer(next)?)));
        chosen.map(Some)
    }

    fn chain(&self, first: &'a Expr, links: &'a [(Operator, Expr)]) -> Result<Value<'a>> {
        let mut left = self.value(first)?;
        for (operator, right) in links {
            left = Value::Integer(match operator {
                Operator::Equal => (left == self.value(right)?).into(),
                Operator::Unequal => (left != self.value(right)?).into(),
                _ => self.apply(self.as_integer(left, first)?, *operator, right, first.span)?,
            });
        }
        Ok(left)
    }

    fn apply(&self, left: i64, operator: Operator, right: &'a Expr, start: Span) -> Result<i64> {
        match operator {
            Operator::And => return Ok((left != 0 && self.integer(right)? != 0).into()),
            Operator::Or => return Ok((left != 0 || self.integer(right)? != 0).into()),
            _ => {}
        }
        let (span, right) = (right.span, self.integer(right)?);
        if right == 0 && matches!(operator, Operator::Divide | Operator::Remainder) {
            return Err(self.error(span, "this divides by zero"));
        }
        arithmetic(left, operator, right).ok_or_else(|| self.overflow(start.to(span)))
    }

    fn as_integer(&self, value: Value, expr: &Expr) -> Result<i64> {
        match value {
            Value::Integer(integer) => Ok(integer),
            Value::Label(label) => Err(self.label_as_integer(label, expr)),
        }
    }

    fn label_as_integer(&self, label: &str, expr: &Expr) -> Error {
        let message = format!("a number is needed here, but this is the label {}", quote(label));
        let error = self.error(expr.span, message);
        let error = error.with_hint("a label can only be compared with `==` and `!=`, or be a key");
        if let Term::Name(name) = &expr.without_brackets().term
            && let Meaning::Grid(slot) = self.outline.meaning(name)
            && let Some(grid) = &self.values.grids[slot]
        {
            let line = grid.source.line_of(grid.source.span_of(label).start);
            return error.with_note(format!("the label is at {}:{line}", grid.source.name()));
        }
        error
    }

    fn on_cell(&self, error: Error, cell: usize) -> Error {
        let cols = self.values.size.map_or(1, |[_, cols]| cols);
        let (row, col) = (cell / cols + 1, cell % cols + 1);
        error.with_note(format!("this happens in row {row}, column {col}"))
    }

    fn needs_data(&self, span: Span) -> Error {
        let message = format!("{} is not known without the data", quote(self.source.slice(span)));
        self.source.error(ErrorKind::Data, span, message)
    }
}

/// Nothing on overflow. Division rounds down, so a remainder has the divisor's sign.
fn arithmetic(left: i64, operator: Operator, right: i64) -> Option<i64> {
    let rounds_up = || left.wrapping_rem(right) != 0 && (left < 0) != (right < 0);
    match operator {
        Operator::Times => left.checked_mul(right),
        Operator::Divide => Some(left.checked_div(right)? - i64::from(rounds_up())),
        Operator::Remainder => Some(left.wrapping_rem(right) + if rounds_up() { right } else { 0 }),
        Operator::Plus => left.checked_add(right),
        Operator::Minus => left.checked_sub(right),
        Operator::Less => Some((left < right).into()),
        Operator::AtMost => Some((left <= right).into()),
        Operator::Greater => Some((left > right).into()),
        Operator::AtLeast => Some((left >= right).into()),
        Operator::Equal | Operator::Unequal | Operator::And | Operator::Or => {
            unreachable!("these take labels, or may not need their right side")
        }
    }
}

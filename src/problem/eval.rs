//! The values of expressions.

use std::fmt;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::loops;
use super::outline::{Identity, Meaning, Outline};
use super::read::{CellList, Grid};
use crate::stop::Pace;
use crate::syntax::ast::{Expr, Function, Loop, Name, Operator, Term, Word};
use crate::text::{Error, ErrorKind, Result, Source, Span, quote};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Value<'a> {
    Integer(i64),
    Label(&'a str),
}

impl<'a> Value<'a> {
    pub fn label(self) -> Option<&'a str> {
        match self {
            Self::Integer(_) => None,
            Self::Label(label) => Some(label),
        }
    }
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
    /// Whether its top is joined to its bottom, and its left to its right.
    pub joined: [bool; 2],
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
pub(super) struct Subject<'a> {
    pub cell: usize,
    pub kind: Identity,
    pub size: u32,
    /// A number that the turns and flips of one shape share.
    pub shape: u32,
    /// In an objective, the footprint over which a grid is summed.
    pub summed: &'a [u32],
    /// In a `forbid`, what stands on the board, in the order of the cells.
    pub filling: &'a [Held],
}

/// A cell and the piece that holds it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Held {
    pub cell: u32,
    pub kind: Identity,
    pub size: u32,
}

impl<'a> Subject<'a> {
    /// A cell of a filled board, with whatever stands on it.
    pub fn among(filling: &'a [Held], cell: u32) -> Self {
        let held = filling.binary_search_by_key(&cell, |it| it.cell).map(|index| filling[index]);
        let (kind, size) = held.map_or((Identity::NONE, 0), |it| (it.kind, it.size));
        Self { cell: cell as usize, kind, size, filling, ..Self::default() }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Evaluator<'a> {
    outline: &'a Outline,
    /// The file of the expressions.
    pub source: &'a Source,
    values: &'a Values,
    pub pace: &'a Pace,
    /// The values of the names of a `for`.
    pub locals: [i64; Loop::MAX_NAMES],
    /// The product of the lengths of their ranges.
    pub repeats: u64,
}

/// An evaluator with the cell and the kind that it speaks of.
#[derive(Clone, Copy)]
struct At<'e, 'a> {
    evaluator: &'e Evaluator<'a>,
    subject: &'e Subject<'e>,
}

impl<'a> Evaluator<'a> {
    pub fn new(outline: &'a Outline, values: &'a Values, pace: &'a Pace) -> Self {
        Self { outline, source: &outline.source, values, pace, locals: [0; _], repeats: 1 }
    }

    /// For the expressions of a file that was brought in by `use`.
    pub fn in_file(self, source: &'a Source) -> Self {
        Self { source, ..self }
    }

    /// The value on a cell, for a kind.
    pub fn value_on(&self, subject: Subject, expr: &'a Expr) -> Result<Value<'a>> {
        let value = At { evaluator: self, subject: &subject }.value(expr);
        value.map_err(|error| self.on_cell(error, subject.cell))
    }

    /// The same, which must be an integer.
    pub fn integer_on(&self, subject: Subject, expr: &'a Expr) -> Result<i64> {
        let integer = At { evaluator: self, subject: &subject }.integer(expr);
        integer.map_err(|error| self.on_cell(error, subject.cell))
    }

    pub fn integer(&self, expr: &'a Expr) -> Result<i64> {
        At { evaluator: self, subject: &Subject::default() }.integer(expr)
    }

    /// An integer, perhaps on a cell.
    pub fn integer_at(&self, subject: Option<Subject>, expr: &'a Expr) -> Result<i64> {
        subject.map_or_else(|| self.integer(expr), |subject| self.integer_on(subject, expr))
    }

    /// The cell of `stones[r, c]`, unless that is off the board.
    pub fn cell_at(&self, subject: Subject, indices: &'a [Expr]) -> Result<Option<u32>> {
        let (at, size) = (At { evaluator: self, subject: &subject }, self.values.size);
        let [rows, cols] = size.expect("a pattern is worked out on a board").map(|it| it as i128);
        let index = |axis: usize, length: i128| -> Result<_> {
            let index = i128::from(at.integer(&indices[axis])?) - 1;
            let wrapped = if self.values.joined[axis] { index.rem_euclid(length) } else { index };
            Ok((0..length).contains(&wrapped).then_some(wrapped))
        };
        Ok(index(0, rows)?.zip(index(1, cols)?).map(|(row, col)| (row * cols + col) as u32))
    }

    /// The size and the entries of a grid or a list. With one index it is a single row, and it has
    /// no entries if it needs two.
    pub fn table(&self, name: &Name, indices: usize) -> Result<([usize; 2], Vec<Value<'a>>)> {
        let (slot, missing) = (self.outline.slot(name), || self.needs_data(name.span));
        let (size, entries): (_, Vec<_>) = match self.outline.meaning(name) {
            Meaning::CellList(_) => {
                let marks = &self.values.marks[slot];
                let entries = (0..marks.len()).map(|cell| Value::Integer(marks[cell].into()));
                (self.values.size.ok_or_else(missing)?, entries.collect())
            }
            _ => {
                let grid = self.values.grids[slot].as_ref().ok_or_else(missing)?;
                let entries = (0..grid.rows * grid.cols).map(|cell| grid.value(cell));
                ([grid.rows, grid.cols], entries.collect())
            }
        };
        Ok(match indices {
            2 => (size, entries),
            _ if size[0].min(size[1]) <= 1 => ([1, entries.len()], entries),
            _ => ([0, 0], Vec::new()),
        })
    }

    /// An integer that is the `what` of something, and no less than `least`.
    pub fn at_least(&self, least: u64, expr: &'a Expr, what: &str) -> Result<u64> {
        self.enough(least, self.integer(expr)?, expr, what)
    }

    /// An amount, perhaps on a cell.
    pub fn amount(&self, subject: Option<Subject>, expr: &'a Expr) -> Result<u64> {
        let Some(subject) = subject else {
            return self.at_least(0, expr, "amount");
        };
        let amount = self.enough(0, self.integer_on(subject, expr)?, expr, "amount");
        amount.map_err(|error| self.on_cell(error, subject.cell))
    }

    fn enough(&self, least: u64, integer: i64, expr: &Expr, what: &str) -> Result<u64> {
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
        if let Term::Name(name) | Term::Entry(name, _) = &expr.without_brackets().term
            && let Meaning::Grid(slot) = self.outline.meaning(name)
            && let Some(grid) = &self.values.grids[slot]
        {
            let place = grid.source.file_and_line(grid.source.span_of(label).start);
            return error.with_note(format!("the label is at {place}"));
        }
        error
    }

    pub fn on_cell(&self, error: Error, cell: usize) -> Error {
        let cols = self.values.size.map_or(1, |[_, cols]| cols);
        let (row, col) = (cell / cols + 1, cell % cols + 1);
        error.with_note(format!("this happens in row {row}, column {col}"))
    }

    fn needs_data(&self, span: Span) -> Error {
        let message = format!("{} is not known without the data", quote(self.source.slice(span)));
        self.source.error(ErrorKind::Data, span, message)
    }
}

impl<'a> At<'_, 'a> {
    fn integer(&self, expr: &'a Expr) -> Result<i64> {
        self.evaluator.as_integer(self.value(expr)?, expr)
    }

    fn value(&self, expr: &'a Expr) -> Result<Value<'a>> {
        self.evaluator.pace.advance(1)?;
        let integer = match &expr.term {
            Term::Label(label) => return Ok(Value::Label(label)),
            Term::Name(name) => return self.named(name),
            Term::Entry(name, indices) => match self.evaluator.outline.meaning(name) {
                part if part.is_of_kind() => Some(part.fits(self.kind_at(indices)?).into()),
                _ => return self.entry(name, indices, expr.span),
            },
            Term::Bracketed(inner) => return self.value(inner),
            Term::Chain(first, links) => return self.chain(first, links),
            Term::Integer(integer) => Some(*integer),
            Term::Local(position) => Some(self.evaluator.locals[*position]),
            Term::Word(word) => Some(self.word(*word, expr.span)?),
            Term::WordAt(word, indices) => Some(self.kind_at(indices)?.value_of(*word)),
            Term::Sum(term, repeat) => return self.series(term, repeat, expr.span),
            Term::Negate(inner) => self.integer(inner)?.checked_neg(),
            Term::Not(inner) => Some((self.integer(inner)? == 0).into()),
            Term::Call(function, arguments) => self.call(*function, arguments)?,
        };
        let value = integer.map(Value::Integer);
        value.ok_or_else(|| self.evaluator.overflow(expr.span))
    }

    fn named(&self, name: &Name) -> Result<Value<'a>> {
        let Evaluator { outline, values, .. } = *self.evaluator;
        let Subject { cell, kind, size, shape, summed, .. } = *self.subject;
        let value = match outline.meaning(name) {
            Meaning::Number(slot) => values.numbers[slot].map(Value::Integer),
            Meaning::Grid(_) | Meaning::CellList(_) if summed.len() > 1 => return self.sum(name),
            Meaning::Grid(slot) => values.grids[slot].as_ref().map(|it| it.value(cell)),
            Meaning::CellList(slot) => Some(Value::Integer(values.marks[slot][cell].into())),
            Meaning::Formula(index) => return self.value(&outline.formulas[index].expr),
            Meaning::Size => Some(Value::Integer(size.into())),
            Meaning::Shape => Some(Value::Integer(shape.into())),
            part => Some(Value::Integer(part.fits(kind).into())),
        };
        value.ok_or_else(|| self.evaluator.needs_data(name.span))
    }

    /// The kind on the cell that two indices name.
    fn kind_at(&self, indices: &'a [Expr]) -> Result<Identity> {
        let cell = self.evaluator.cell_at(*self.subject, indices)?;
        Ok(cell.map_or(Identity::NONE, |cell| Subject::among(self.subject.filling, cell).kind))
    }

    /// `sum(term for …)`.
    fn series(&self, term: &'a Expr, repeat: &'a Loop, span: Span) -> Result<Value<'a>> {
        let mut total = 0_i64;
        loops::for_each_term(repeat, *self.evaluator, &mut |round| {
            let value = At { evaluator: &round, subject: self.subject }.integer(term)?;
            total = total.checked_add(value).ok_or_else(|| round.overflow(span))?;
            Ok(())
        })?;
        Ok(Value::Integer(total))
    }

    /// A grid's sum over the cells of a placement.
    fn sum(&self, name: &Name) -> Result<Value<'a>> {
        let (evaluator, mut sum) = (self.evaluator, 0_i64);
        for &offset in self.subject.summed {
            let subject =
                &Subject { cell: self.subject.cell + offset as usize, ..Subject::default() };
            let integer = match (At { evaluator, subject }).named(name)? {
                Value::Integer(integer) => integer,
                Value::Label(label) => {
                    let message =
                        format!("the label {} cannot be summed over a piece's cells", quote(label));
                    let hint = format!("`{}[row, col]` is the value on its first cell", name.text);
                    return Err(evaluator.error(name.span, message).with_hint(hint));
                }
            };
            sum = sum.checked_add(integer).ok_or_else(|| evaluator.overflow(name.span))?;
        }
        Ok(Value::Integer(sum))
    }

    fn entry(&self, name: &Name, indices: &'a [Expr], span: Span) -> Result<Value<'a>> {
        let Evaluator { outline, values, .. } = *self.evaluator;
        let (slot, missing) = (outline.slot(name), || self.evaluator.needs_data(name.span));
        if let Meaning::CellList(_) = outline.meaning(name) {
            let (list, size) = values.lists[slot].as_ref().zip(values.size).ok_or_else(missing)?;
            let cell = self.position(name, indices, size, span)?;
            // Before the board is built, there are no marks.
            let pair = [cell / size[1], cell % size[1]].map(|it| it as i64 + list.origin);
            let is_listed = || list.cells.iter().any(|listed| listed.0 == pair);
            let is_marked = values.marks.get(slot).map_or_else(is_listed, |marks| marks[cell]);
            return Ok(Value::Integer(is_marked.into()));
        }
        let grid = values.grids[slot].as_ref().ok_or_else(missing)?;
        Ok(grid.value(self.position(name, indices, [grid.rows, grid.cols], span)?))
    }

    /// Where one or two indices point in a table of some size.
    fn position(
        &self,
        name: &Name,
        indices: &'a [Expr],
        size: [usize; 2],
        span: Span,
    ) -> Result<usize> {
        let ([rows, cols], name) = (size, || quote(self.evaluator.source.slice(name.span)));
        let index = |expr: &'a Expr, length: usize, one: &str, many: &str| {
            let index = self.integer(expr)?;
            let inside = usize::try_from(index).ok().filter(|it| (1..=length).contains(it));
            inside.map(|it| it - 1).ok_or_else(|| {
                let all = if length == 1 { one } else { many };
                let message =
                    format!("there is no {one} {index} in {}, which has {length} {all}", name());
                let error = self.evaluator.error(expr.span, message);
                if index < 1 { error.with_hint("indices count from 1") } else { error }
            })
        };
        match indices {
            [row, col] => {
                Ok(index(row, rows, "row", "rows")? * cols + index(col, cols, "column", "columns")?)
            }
            [only] if rows.min(cols) <= 1 => index(only, rows * cols, "entry", "entries"),
            _ => {
                let message =
                    format!("{} is {rows} x {cols}, so it needs a row and a column", name());
                Err(self.evaluator.error(span, message))
            }
        }
    }

    fn word(&self, word: Word, span: Span) -> Result<i64> {
        let size = self.evaluator.values.size;
        let [rows, cols] = size.ok_or_else(|| self.evaluator.needs_data(span))?;
        Ok(match word {
            Word::Rows => rows as i64,
            Word::Cols => cols as i64,
            Word::Row => (self.subject.cell / cols) as i64 + 1,
            Word::Col => (self.subject.cell % cols) as i64 + 1,
            Word::Colour | Word::Pieces => self.subject.kind.value_of(word),
        })
    }

    /// Nothing on overflow.
    fn call(&self, function: Function, arguments: &'a [Expr]) -> Result<Option<i64>> {
        let first = self.integer(&arguments[0])?;
        let choose = match function {
            Function::Abs => return Ok(first.checked_abs()),
            Function::Isqrt => {
                let square =
                    self.evaluator.enough(0, first, &arguments[0], "number under the root")?;
                return Ok(Some(square.isqrt() as i64));
            }
            Function::Gcd => {
                let second = self.integer(&arguments[1])?;
                let divisor = num_integer::gcd(first.unsigned_abs(), second.unsigned_abs());
                return Ok(divisor.try_into().ok());
            }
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
                _ => self.apply(
                    self.evaluator.as_integer(left, first)?,
                    *operator,
                    right,
                    first.span,
                )?,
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
            return Err(self.evaluator.error(span, "this divides by zero"));
        }
        if right < 0 && operator == Operator::Power {
            let message = format!("the exponent is {right}, but it cannot be negative");
            return Err(self.evaluator.error(span, message));
        }
        arithmetic(left, operator, right).ok_or_else(|| self.evaluator.overflow(start.to(span)))
    }
}

/// Nothing on overflow. Division rounds down, so a remainder has the divisor's sign.
pub(super) fn arithmetic(left: i64, operator: Operator, right: i64) -> Option<i64> {
    let rounds_up = || left.wrapping_rem(right) != 0 && (left < 0) != (right < 0);
    match operator {
        // Past 64, only the exponent's parity can matter.
        Operator::Power => left.checked_pow(right.min(64 + right % 2) as u32),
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

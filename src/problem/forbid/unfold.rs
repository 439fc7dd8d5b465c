//! Writes out the expression of a `forbid` for one cell.

use rustc_hash::FxHashMap;

use super::operation::{Operation, Range};
use super::terms::{Constant, Table, TermId, Terms};
use crate::problem::eval::{Evaluator, Held, Subject, Value};
use crate::problem::limits::{MAX_PATTERN_DEPTH, MAX_PATTERN_STEPS};
use crate::problem::loops;
use crate::problem::model::{CellId, Occupant};
use crate::problem::outline::{Identity, Meaning, Outline};
use crate::syntax::ast::{Expr, Loop, Name, Operator, Term, Word};
use crate::text::{Error, ErrorKind, Result, Span};

/// The terms of all the windows so far, and the numbers of their labels and tables.
#[derive(Default)]
pub(super) struct Store<'a> {
    pub terms: Terms,
    labels: FxHashMap<&'a str, u32>,
    /// By where the name stands.
    tables: FxHashMap<Span, usize>,
}

pub(super) struct Unfolder<'a, 'u> {
    pub outline: &'a Outline,
    pub identities: &'u [Identity],
    pub occupants: &'u [Vec<Occupant>],
    pub store: &'u mut Store<'a>,
    pub cell: CellId,
    /// Each cell that is read, with its position: the order of their first mentions.
    pub positions: FxHashMap<CellId, usize>,
    /// How many terms have been written out.
    pub steps: usize,
}

/// The refusal of a pattern past [`MAX_PATTERN_STEPS`].
pub(super) fn too_many_cases(evaluator: &Evaluator, span: Span) -> Error {
    let message = format!(
        "this pattern has too many cases: on one cell it is past the limit of {MAX_PATTERN_STEPS} steps"
    );
    let error = evaluator.source.error(ErrorKind::TooLarge, span, message);
    error.with_hint("read fewer cells in one `forbid`, or bound a total with the `sum` statement")
}

impl<'a> Unfolder<'a, '_> {
    /// An error that some pieces would cause becomes a term that fails, since `and` or `or` may
    /// yet skip it.
    pub fn term(&mut self, evaluator: &Evaluator<'a>, expr: &'a Expr) -> Result<TermId> {
        evaluator.pace.advance(1)?;
        self.steps += 1;
        if self.steps > MAX_PATTERN_STEPS {
            return Err(too_many_cases(evaluator, expr.span));
        }
        match self.unguarded(evaluator, expr) {
            Err(error) if error.kind() == ErrorKind::Meaning => {
                Ok(self.store.terms.constant(Constant::Failure))
            }
            other => other,
        }
    }

    fn unguarded(&mut self, evaluator: &Evaluator<'a>, expr: &'a Expr) -> Result<TermId> {
        let on_cell = Subject { cell: self.cell as usize, ..Subject::default() };
        let apply = |this: &mut Self, operation, left, right| {
            this.apply(evaluator, expr.span, operation, [left, right])
        };
        match &expr.term {
            Term::Name(name) => match self.outline.meaning(name) {
                Meaning::Formula(index) => self.term(evaluator, &self.outline.formulas[index].expr),
                Meaning::Size => Ok(self.read(self.cell, |held| held.size.into())),
                part if part.is_of_kind() => {
                    Ok(self.read(self.cell, |it| part.fits(it.kind).into()))
                }
                _ => Ok(self.known(evaluator.value_on(on_cell, expr)?)),
            },
            Term::Word(word @ (Word::Colour | Word::Pieces)) => {
                Ok(self.read(self.cell, |held| held.kind.value_of(*word)))
            }
            Term::WordAt(word, indices) => {
                let cell = evaluator.cell_at(on_cell, indices)?;
                Ok(self.read_or_zero(cell, |held| held.kind.value_of(*word)))
            }
            Term::Entry(name, indices) => match self.outline.meaning(name) {
                part if part.is_of_kind() => {
                    let cell = evaluator.cell_at(on_cell, indices)?;
                    Ok(self.read_or_zero(cell, |held| part.fits(held.kind).into()))
                }
                _ if self.outline.needs(indices).kind => self.entry(evaluator, name, indices),
                _ => Ok(self.known(evaluator.value_on(on_cell, expr)?)),
            },
            Term::Integer(_) | Term::Label(_) | Term::Local(_) | Term::Word(_) => {
                Ok(self.known(evaluator.value_on(on_cell, expr)?))
            }
            Term::Bracketed(inner) => self.term(evaluator, inner),
            Term::Negate(inner) => {
                let (zero, inner) = (self.store.terms.integer(0), self.term(evaluator, inner)?);
                apply(self, Operation::Operator(Operator::Minus), zero, inner)
            }
            // Unlike `== 0`, this refuses a label.
            Term::Not(inner) => {
                let (zero, inner) = (self.store.terms.integer(0), self.term(evaluator, inner)?);
                let number = apply(self, Operation::Operator(Operator::Plus), inner, zero)?;
                apply(self, Operation::Operator(Operator::Equal), number, zero)
            }
            Term::Call(function, arguments) => {
                let (operation, first) =
                    (Operation::Function(*function), self.term(evaluator, &arguments[0])?);
                if arguments.len() == 1 {
                    return apply(self, operation, first, first);
                }
                arguments[1..].iter().try_fold(first, |left, right| {
                    let right = self.term(evaluator, right)?;
                    apply(self, operation, left, right)
                })
            }
            Term::Chain(first, links) => {
                let first = self.term(evaluator, first)?;
                links.iter().try_fold(first, |left, (operator, right)| {
                    let is_skipped = self.store.terms.skips(*operator, left);
                    let right = if is_skipped { left } else { self.term(evaluator, right)? };
                    apply(self, Operation::Operator(*operator), left, right)
                })
            }
            Term::Sum(term, repeat) => self.sum(evaluator, term, repeat, expr.span),
        }
    }

    fn apply(
        &mut self,
        evaluator: &Evaluator,
        span: Span,
        operation: Operation,
        [left, right]: [TermId; 2],
    ) -> Result<TermId> {
        let work = self.store.terms.work;
        let term = self.store.terms.apply(operation, left, right);
        self.steps += self.store.terms.work - work;
        if self.store.terms.depth(term) > MAX_PATTERN_DEPTH {
            let message =
                format!("this pattern nests deeper than the limit of {MAX_PATTERN_DEPTH}");
            return Err(evaluator.source.error(ErrorKind::TooLarge, span, message));
        }
        Ok(term)
    }

    fn sum(
        &mut self,
        evaluator: &Evaluator<'a>,
        term: &'a Expr,
        repeat: &'a Loop,
        span: Span,
    ) -> Result<TermId> {
        let mut parts = Vec::new();
        loops::for_each_term(repeat, *evaluator, &mut |round| {
            parts.push((1, self.term(&round, term)?));
            Ok(())
        })?;
        if let Some(sum) = self.store.terms.linear(&parts) {
            return Ok(sum);
        }
        parts.into_iter().try_fold(self.store.terms.integer(0), |sum, (_, part)| {
            self.apply(evaluator, span, Operation::Operator(Operator::Plus), [sum, part])
        })
    }

    /// Something of the piece on a cell, which is 0 if there is none.
    fn read(&mut self, cell: CellId, value: impl Fn(Held) -> i64) -> TermId {
        let next = self.positions.len();
        let position = *self.positions.entry(cell).or_insert(next);
        let held =
            |it: &Occupant| Held { cell, kind: self.identities[it.kind as usize], size: it.size };
        let values = self.occupants[cell as usize].iter().map(held).map(value);
        self.store.terms.read(position, [0].into_iter().chain(values).collect())
    }

    /// The same for a cell that may be off the board.
    fn read_or_zero(&mut self, cell: Option<CellId>, value: impl Fn(Held) -> i64) -> TermId {
        match cell {
            Some(cell) => self.read(cell, value),
            None => self.store.terms.integer(0),
        }
    }

    /// An entry of a table, where an index depends on a piece.
    fn entry(
        &mut self,
        evaluator: &Evaluator<'a>,
        name: &Name,
        indices: &'a [Expr],
    ) -> Result<TermId> {
        if !self.store.tables.contains_key(&name.span) {
            let (size, values) = evaluator.table(name, indices.len())?;
            let entries: Vec<_> = values.into_iter().map(|value| self.constant(value)).collect();
            let integers = entries.iter().map(|entry| match *entry {
                Constant::Integer(integer) => Some(integer.into()),
                _ => None,
            });
            let range =
                integers.collect::<Option<Vec<_>>>().map_or(Range::UNKNOWN, Range::spanning);
            self.store.tables.insert(name.span, self.store.terms.tables.len());
            self.store.terms.tables.push(Table { size, entries, range });
        }
        let row = match indices {
            [row, _] => self.term(evaluator, row)?,
            _ => self.store.terms.integer(1),
        };
        let col = self.term(evaluator, &indices[indices.len() - 1])?;
        Ok(self.store.terms.entry(self.store.tables[&name.span], row, col))
    }

    fn known(&mut self, value: Value<'a>) -> TermId {
        let constant = self.constant(value);
        self.store.terms.constant(constant)
    }

    fn constant(&mut self, value: Value<'a>) -> Constant {
        let next = self.store.labels.len() as u32;
        match value {
            Value::Integer(integer) => Constant::Integer(integer),
            Value::Label(label) => Constant::Label(*self.store.labels.entry(label).or_insert(next)),
        }
    }
}

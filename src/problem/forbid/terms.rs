//! Expressions in which only the pieces on some cells are unknown.
//!
//! Each term is simplified as it is made, and stored once. No simplification hides an error: a term
//! that may fail is never dropped, unless `and` or `or` would skip it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::operation::{Operation, Range};
use crate::syntax::ast::Operator;

pub(super) type TermId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Constant {
    Integer(i64),
    /// Equal labels have equal numbers.
    Label(u32),
    Failure,
}

/// A grid or a list whose index depends on a piece.
pub(super) struct Table {
    pub size: [usize; 2],
    pub entries: Vec<Constant>,
    /// That of all its entries.
    pub range: Range,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    Constant(Constant),
    /// A value for each symbol that the cell at this position can have.
    Read(usize, Rc<[i64]>),
    /// Terms with their factors. It cannot fail, in whatever order it is added up.
    Linear(Rc<[(i64, TermId)]>),
    /// A number plus a term, which cannot fail either. The number is kept apart so that all the
    /// partial sums share one `Linear`.
    Offset(i64, TermId),
    Apply(Operation, TermId, TermId),
    /// A table, a row and a column.
    Entry(usize, TermId, TermId),
}

struct Term {
    node: Node,
    range: Range,
    /// The first position that it reads, or `usize::MAX`.
    first: usize,
    depth: usize,
}

#[derive(Default)]
pub(super) struct Terms {
    all: Vec<Term>,
    numbers: FxHashMap<Node, TermId>,
    pub tables: Vec<Table>,
    /// About how many terms have been made, with long ones counted as several.
    pub work: usize,
}

impl Terms {
    pub fn constant(&mut self, constant: Constant) -> TermId {
        let range = match constant {
            Constant::Integer(value) => Range::between(value.into(), value.into()),
            Constant::Label(_) | Constant::Failure => Range::UNKNOWN,
        };
        self.store(Node::Constant(constant), range, &[])
    }

    pub fn integer(&mut self, value: i64) -> TermId {
        self.constant(Constant::Integer(value))
    }

    pub fn value(&self, term: TermId) -> Option<Constant> {
        match self.all[term as usize].node {
            Node::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    pub fn range(&self, term: TermId) -> Range {
        self.all[term as usize].range
    }

    pub fn depth(&self, term: TermId) -> usize {
        self.all[term as usize].depth
    }

    pub fn read(&mut self, position: usize, values: Rc<[i64]>) -> TermId {
        self.work += values.len() / 16;
        let range = Range::spanning(values.iter().map(|&value| value.into()));
        self.make(Node::Read(position, values), range, &[])
    }

    pub fn entry(&mut self, table: usize, row: TermId, col: TermId) -> TermId {
        let Table { size, ref entries, range } = self.tables[table];
        let [down, right] = [row, col].map(|index| self.range(index));
        let fits = |index: Range, length: usize| {
            !index.may_fail && index.least >= 1 && index.most <= length as i64
        };
        let is_inside = fits(down, size[0]) && fits(right, size[1]);
        if self.value(row).is_none() || self.value(col).is_none() {
            let range = if is_inside { range } else { Range::UNKNOWN };
            return self.make(Node::Entry(table, row, col), range, &[row, col]);
        }
        let entry = || entries[(down.least as usize - 1) * size[1] + right.least as usize - 1];
        self.constant(if is_inside { entry() } else { Constant::Failure })
    }

    /// Whether `and` or `or` skips its right side after this.
    pub fn skips(&self, operator: Operator, left: TermId) -> bool {
        let Some(Constant::Integer(value)) = self.value(left) else { return false };
        operator == if value == 0 { Operator::And } else { Operator::Or }
    }

    pub fn apply(&mut self, operation: Operation, left: TermId, right: TermId) -> TermId {
        use Constant::{Failure, Integer, Label};
        let operator = if let Operation::Operator(it) = operation { Some(it) } else { None };
        if operator.is_some_and(|it| self.skips(it, left)) {
            return self.integer((operator == Some(Operator::Or)).into());
        }
        let takes_labels = matches!(operator, Some(Operator::Equal | Operator::Unequal));
        let known = match (self.value(left), self.value(right)) {
            (Some(Integer(a)), Some(Integer(b))) => {
                Some(operation.apply(a, b).map_or(Failure, Integer))
            }
            (Some(Failure), _) | (Some(_), Some(Failure)) => Some(Failure),
            (Some(a), Some(b)) if takes_labels => {
                Some(Integer(((a == b) == (operator == Some(Operator::Equal))).into()))
            }
            (Some(Label(_) | Integer(_)), Some(_)) => Some(Failure),
            _ => None,
        };
        if let Some(known) = known {
            return self.constant(known);
        }
        operator.and_then(|it| self.rearranged(it, left, right)).unwrap_or_else(|| {
            let range = operation.range(self.range(left), self.range(right));
            self.make(Node::Apply(operation, left, right), range, &[left, right])
        })
    }

    /// An equal term with fewer cases, if there is one.
    fn rearranged(&mut self, operator: Operator, left: TermId, right: TermId) -> Option<TermId> {
        let number = |term| match self.value(term) {
            Some(Constant::Integer(number)) => Some(number),
            _ => None,
        };
        let operation = Operation::Operator(operator);
        match (operator, number(left), number(right)) {
            (Operator::Plus, ..) => self.linear(&[(1, left), (1, right)]),
            (Operator::Minus, ..) => self.linear(&[(1, left), (-1, right)]),
            (Operator::Times, Some(factor), _) => self.linear(&[(factor, right)]),
            (Operator::Times, _, Some(factor)) => self.linear(&[(factor, left)]),
            // Only the remainder of a partial sum matters.
            (Operator::Remainder, _, Some(modulus @ 1..)) => {
                let Node::Offset(offset, rest) = self.all[left as usize].node else { return None };
                let fits = self.range(rest).most.checked_add(modulus).is_some();
                (fits && !(0..modulus).contains(&offset)).then(|| {
                    let smaller = self.offset(offset.rem_euclid(modulus), rest);
                    self.apply(operation, smaller, right)
                })
            }
            // Only the difference of two partial sums matters.
            (_, None, None) if operator.is_comparison() => {
                let (difference, zero) = (self.linear(&[(1, left), (-1, right)])?, self.integer(0));
                Some(self.apply(operation, difference, zero))
            }
            _ => None,
        }
    }

    /// The sum of some terms times their factors, unless it could fail.
    pub fn linear(&mut self, parts: &[(i64, TermId)]) -> Option<TermId> {
        let (mut flat, mut offsets) = (Vec::new(), Vec::new());
        for &(factor, mut term) in parts {
            if let Node::Offset(offset, rest) = self.all[term as usize].node {
                offsets.push(factor.checked_mul(offset)?);
                term = rest;
            }
            match &self.all[term as usize].node {
                Node::Linear(inner) => {
                    for &(own, term) in inner.iter() {
                        flat.push((factor.checked_mul(own)?, term));
                    }
                }
                _ => flat.push((factor, term)),
            }
        }
        let largest = |&(factor, term): &(i64, TermId)| {
            i128::from(factor).abs() * self.range(term).magnitude()
        };
        let magnitudes =
            flat.iter().map(largest).chain(offsets.iter().map(|&it| i128::from(it).abs()));
        let is_safe = magnitudes.fold(0, i128::saturating_add) <= i64::MAX.into()
            && flat.iter().all(|&(_, term)| !self.range(term).may_fail);
        is_safe.then(|| self.safe_sum(offsets.iter().sum(), flat))
    }

    /// The same for a sum that is known not to fail.
    fn safe_sum(&mut self, mut offset: i64, mut parts: Vec<(i64, TermId)>) -> TermId {
        self.work += parts.len() / 8;
        let (mut least, mut most) = (0, 0);
        parts.retain(|&(factor, term)| {
            let [a, b] = self.range(term).ends().map(|end| end * i128::from(factor));
            if a == b {
                offset += a as i64;
            } else {
                (least, most) = (least + a.min(b), most + a.max(b));
            }
            a != b
        });
        let sum = match parts[..] {
            [(1, only)] => only,
            _ => {
                let terms: Vec<_> = parts.iter().map(|&(_, term)| term).collect();
                self.make(Node::Linear(parts.into()), Range::between(least, most), &terms)
            }
        };
        self.offset(offset, sum)
    }

    fn offset(&mut self, offset: i64, term: TermId) -> TermId {
        if let Node::Offset(inner, rest) = self.all[term as usize].node
            && let Some(both) = offset.checked_add(inner)
        {
            return self.offset(both, rest);
        }
        if offset == 0 {
            return term;
        }
        let [least, most] = self.range(term).ends().map(|end| end + i128::from(offset));
        self.make(Node::Offset(offset, term), Range::between(least, most), &[term])
    }

    /// What is left of a term once the cell at `position` has this symbol. All earlier positions
    /// have been read. `done` remembers the answers for this position and symbol.
    pub fn given(
        &mut self,
        term: TermId,
        (position, symbol): (usize, usize),
        done: &mut FxHashMap<TermId, TermId>,
    ) -> TermId {
        if self.all[term as usize].first > position {
            return term;
        }
        if let Some(&known) = done.get(&term) {
            return known;
        }
        let mut given = |terms: &mut Self, inner| terms.given(inner, (position, symbol), done);
        let left_over = match self.all[term as usize].node.clone() {
            Node::Constant(_) => term,
            Node::Read(_, values) => self.integer(values[symbol]),
            Node::Linear(parts) => {
                let parts = parts.iter().map(|&(factor, it)| (factor, given(self, it))).collect();
                self.safe_sum(0, parts)
            }
            Node::Offset(offset, rest) => {
                let rest = given(self, rest);
                self.offset(offset, rest)
            }
            Node::Apply(operation, left, right) => {
                let (left, right) = (given(self, left), given(self, right));
                self.apply(operation, left, right)
            }
            Node::Entry(table, row, col) => {
                let (row, col) = (given(self, row), given(self, col));
                self.entry(table, row, col)
            }
        };
        done.insert(term, left_over);
        left_over
    }

    /// A term, or its one value if its range leaves no other.
    fn make(&mut self, node: Node, range: Range, inner: &[TermId]) -> TermId {
        match range.least == range.most && !range.may_fail {
            true => self.integer(range.least),
            false => self.store(node, range, inner),
        }
    }

    fn store(&mut self, node: Node, range: Range, inner: &[TermId]) -> TermId {
        *self.numbers.entry(node).or_insert_with_key(|node| {
            let inner = || inner.iter().map(|&term| &self.all[term as usize]);
            let own = if let Node::Read(position, _) = *node { position } else { usize::MAX };
            let first = inner().map(|term| term.first).fold(own, usize::min);
            let depth = 1 + inner().map(|term| term.depth).max().unwrap_or(0);
            self.all.push(Term { node: node.clone(), range, first, depth });
            self.work += 1;
            self.all.len() as TermId - 1
        })
    }
}

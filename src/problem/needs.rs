//! What an expression depends on, and the `let` statements that stand for their expressions.

use super::outline::{Meaning, Outline};
use crate::syntax::ast::{Expr, Term, Word};

/// A `let` that names the cell or the placement.
#[derive(Clone, Debug)]
pub(super) struct Formula {
    pub expr: Expr,
    pub needs: Needs,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Needs {
    pub cell: bool,
    /// Anything of the placement but its cell.
    pub kind: bool,
    /// The piece on another cell.
    pub looks: bool,
    pub size: bool,
    pub shape: bool,
    /// A name that is 1 or 0 on each placement.
    pub indicator: bool,
    /// The same, inside `min`, `max` or `abs`.
    pub false_total: bool,
    /// Its terms, and how deep they nest, with every formula written out.
    pub terms: usize,
    pub depth: usize,
}

impl Needs {
    pub fn varies(self) -> bool {
        self.cell || self.kind
    }

    fn and(self, other: Self) -> Self {
        Self {
            cell: self.cell || other.cell,
            kind: self.kind || other.kind,
            looks: self.looks || other.looks,
            size: self.size || other.size,
            shape: self.shape || other.shape,
            indicator: self.indicator || other.indicator,
            false_total: self.false_total || other.false_total,
            terms: self.terms.saturating_add(other.terms),
            depth: self.depth.max(other.depth),
        }
    }
}

impl Outline {
    /// What some resolved expressions need together.
    pub fn needs<'a>(&self, exprs: impl IntoIterator<Item = &'a Expr>) -> Needs {
        exprs.into_iter().map(|expr| self.needs_of(expr)).fold(Needs::default(), Needs::and)
    }

    fn needs_of(&self, expr: &Expr) -> Needs {
        let inner = self.needs(expr.operands());
        let (cell, kind) = (Needs { cell: true, ..inner }, Needs { kind: true, ..inner });
        let indicator = Needs { indicator: true, ..kind };
        let needs = match &expr.term {
            Term::Name(name) => match self.meaning(name) {
                Meaning::Number(_) | Meaning::Numbers(_) | Meaning::Here => inner,
                Meaning::Grid(_) | Meaning::CellList(_) => cell,
                Meaning::Colour(_) | Meaning::Piece(_) => indicator,
                Meaning::Size => Needs { size: true, ..kind },
                Meaning::Shape => Needs { shape: true, ..kind },
                Meaning::Formula(index) => self.formulas[index].needs,
            },
            Term::Entry(name, _) if self.meaning(name).is_of_kind() => {
                Needs { looks: true, ..kind }
            }
            Term::WordAt(..) => Needs { looks: true, ..kind },
            Term::Word(Word::Row | Word::Col) => cell,
            Term::Word(Word::Colour) => kind,
            Term::Word(Word::Pieces) => indicator,
            Term::Call(function, _) if function.suggests_totals() => {
                Needs { false_total: inner.indicator, ..inner }
            }
            _ => inner,
        };
        Needs { terms: needs.terms.saturating_add(1), depth: needs.depth + 1, ..needs }
    }
}

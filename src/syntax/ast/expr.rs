//! Expressions as written.

use super::{Loop, Name};
use crate::text::Span;

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub span: Span,
    pub term: Term,
}

#[derive(Clone, Debug)]
pub(crate) enum Term {
    Integer(i64),
    Label(String),
    Name(Name),
    /// A name of a `for`, by its position among those in scope.
    Local(usize),
    /// An entry of a list or a grid; or a piece or a colour on another cell, as in `stones[1, 2]`.
    Entry(Name, Vec<Expr>),
    Word(Word),
    /// `colour[r, c]` or `pieces[r, c]`.
    WordAt(Word, Vec<Expr>),
    /// `sum(EXPR for …)`.
    Sum(Box<Expr>, Box<Loop>),
    Bracketed(Box<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Call(Function, Vec<Expr>),
    /// Applied from left to right. It is a list so that a long sum is not a deep tree.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
}

/// A reserved word that has a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Word {
    Rows,
    Cols,
    Row,
    Col,
    Colour,
    Pieces,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    Abs,
    Min,
    Max,
    Gcd,
    Isqrt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Power,
    Times,
    Divide,
    Remainder,
    Plus,
    Minus,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    And,
    Or,
}

impl Function {
    /// Whether a count of pieces inside it would read as a total.
    pub fn suggests_totals(self) -> bool {
        matches!(self, Self::Abs | Self::Min | Self::Max)
    }
}

impl Operator {
    pub fn is_logical(self) -> bool {
        matches!(self, Self::And | Self::Or)
    }

    pub fn is_comparison(self) -> bool {
        use Operator::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
        matches!(self, Equal | Unequal | Less | AtMost | Greater | AtLeast)
    }
}

impl Expr {
    pub fn without_brackets(&self) -> &Self {
        match &self.term {
            Term::Bracketed(inner) => inner.without_brackets(),
            _ => self,
        }
    }

    /// The operator that is applied last.
    pub fn outer_operator(&self) -> Option<Operator> {
        match &self.term {
            Term::Chain(_, links) => links.last().map(|&(operator, _)| operator),
            _ => None,
        }
    }

    /// The expressions directly inside this one.
    pub fn operands(&self) -> impl Iterator<Item = &Self> {
        let (first, links): (&[Self], &[(Operator, Self)]) = match &self.term {
            Term::Bracketed(inner)
            | Term::Negate(inner)
            | Term::Not(inner)
            | Term::Sum(inner, _) => (std::slice::from_ref(inner), &[]),
            Term::Call(_, list) | Term::Entry(_, list) | Term::WordAt(_, list) => (list, &[]),
            Term::Chain(first, links) => (std::slice::from_ref(first), links),
            Term::Integer(_) | Term::Label(_) | Term::Name(_) | Term::Local(_) | Term::Word(_) => {
                (&[], &[])
            }
        };
        let repeat = if let Term::Sum(_, repeat) = &self.term { Some(&**repeat) } else { None };
        let linked = links.iter().map(|(_, operand)| operand);
        first.iter().chain(linked).chain(repeat.into_iter().flat_map(Loop::exprs))
    }

    /// Whether it has a value without any word, and without any name but those of a `for`.
    pub fn is_constant(&self) -> bool {
        !matches!(self.term, Term::Name(_) | Term::Entry(..) | Term::Word(_) | Term::WordAt(..))
            && self.operands().all(Self::is_constant)
    }
}

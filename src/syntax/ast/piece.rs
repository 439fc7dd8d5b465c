//! A `piece` statement as written.

use super::{Expr, Name, Text};
use crate::text::Span;

#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub name: Name,
    pub symbol: Option<Text>,
    pub moves: Moves,
}

/// Moves and shapes that are joined by `+`.
#[derive(Clone, Debug)]
pub(crate) struct Moves {
    pub span: Span,
    pub parts: Vec<Movement>,
}

#[derive(Clone, Debug)]
pub(crate) enum Movement {
    Stride(Box<Stride>),
    Hop(Hop, Moves),
    Figure(Box<Figure>),
    Betza(Text),
    Piece(Name),
    Nothing,
}

/// A `leap`, `ride`, `step` or `ray`.
#[derive(Clone, Debug)]
pub(crate) struct Stride {
    pub span: Span,
    pub offset: [Expr; 2],
    pub in_every_direction: bool,
    pub repeats: bool,
    pub limit: Option<Expr>,
    pub via: Option<Via>,
}

#[derive(Clone, Debug)]
pub(crate) struct Via {
    pub span: Span,
    pub offset: [Expr; 2],
}

/// What is attacked beyond the hurdle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hop {
    /// `hop`.
    Next,
    /// `over`.
    Onwards,
}

/// A `shape`, `box` or `shapes`.
#[derive(Clone, Debug)]
pub(crate) struct Figure {
    pub span: Span,
    pub form: FigureForm,
    pub freedom: Freedom,
}

#[derive(Clone, Debug)]
pub(crate) enum FigureForm {
    /// The text between the braces.
    Picture(Span),
    Box([Expr; 2]),
    Polyominoes(Expr),
}

/// How a shape may be laid down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Freedom {
    Fixed,
    Turns,
    TurnsAndFlips,
}

impl Moves {
    /// Every expression among them.
    pub fn exprs(&self) -> Vec<&Expr> {
        let mut exprs = Vec::new();
        for part in &self.parts {
            match part {
                Movement::Stride(stride) => {
                    exprs.extend(stride.offset.iter().chain(&stride.limit));
                    exprs.extend(stride.via.iter().flat_map(|via| &via.offset));
                }
                Movement::Hop(_, inner) => exprs.extend(inner.exprs()),
                Movement::Figure(figure) => match &figure.form {
                    FigureForm::Picture(_) => {}
                    FigureForm::Box(sides) => exprs.extend(sides),
                    FigureForm::Polyominoes(size) => exprs.push(size),
                },
                Movement::Betza(_) | Movement::Piece(_) | Movement::Nothing => {}
            }
        }
        exprs
    }
}

//! A `.q` file whose names are resolved: all that can be known without parameters and data.

use std::sync::Arc;

use super::model::Terrain;
use super::moves::Definition;
use super::read::Grid;
use crate::error::{Error, ErrorKind};
use crate::source::{Source, Span};
use crate::syntax::ast::{Form, Goal, Input, Name, Statement};

/// What a name stands for. Each holds an index into the table of its sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Number(usize),
    Grid(usize),
    /// A `cells` item of the data.
    List(usize),
    Colour(usize),
    Piece(usize),
}

/// A kind as expressions and groups see it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Identity {
    /// An index into [`Outline::pieces`].
    pub piece: usize,
    pub colour: Option<usize>,
}

impl Meaning {
    /// Whether this is the piece or the colour of a kind.
    pub fn fits(self, kind: Identity) -> bool {
        self == Self::Piece(kind.piece) || Some(self) == kind.colour.map(Self::Colour)
    }
}

/// The drawing in `board { ... }`.
#[derive(Debug)]
pub(super) struct Picture {
    pub rows: usize,
    pub cols: usize,
    pub terrain: Vec<Terrain>,
}

#[derive(Debug)]
pub(super) struct Outline {
    pub source: Source,
    pub statements: Vec<Statement>,
    /// By [`Name::index`].
    pub meanings: Vec<Option<Meaning>>,
    /// The built-in pieces, then the others in the order of their definitions.
    pub pieces: Vec<Definition>,
    pub number_count: usize,
    pub list_count: usize,
    /// Those of `grid` statements; those of the data are still missing.
    pub grids: Vec<Option<Arc<Grid>>>,
    /// Each mention of a grid in an expression.
    pub grid_uses: Vec<(usize, Span)>,
    pub picture: Option<Picture>,
}

impl Outline {
    pub fn meaning(&self, name: &Name) -> Meaning {
        self.meanings[name.index].expect("resolving gives every name a meaning")
    }

    /// A name's index in the table of its sort.
    pub fn slot(&self, name: &Name) -> usize {
        use Meaning::{Colour, Grid, List, Number, Piece};
        let (Number(slot) | Grid(slot) | List(slot) | Colour(slot) | Piece(slot)) =
            self.meaning(name);
        slot
    }

    /// The piece and the colour among a group's names.
    pub fn piece_and_colour(&self, names: &[Name]) -> (Option<usize>, Option<usize>) {
        names.iter().fold((None, None), |(piece, colour), name| match self.meaning(name) {
            Meaning::Piece(index) => (Some(index), colour),
            Meaning::Colour(index) => (piece, Some(index)),
            _ => (piece, colour),
        })
    }

    pub fn forms(&self) -> impl Iterator<Item = &Form> {
        self.statements.iter().map(|statement| &statement.form)
    }

    /// The `input` statement and its position.
    pub fn input(&self) -> Option<(usize, &Input)> {
        self.forms().enumerate().find_map(|(position, form)| match form {
            Form::Input(input) => Some((position, input)),
            _ => None,
        })
    }

    /// The text of the `data` statement.
    pub fn data(&self) -> Option<Span> {
        self.forms().find_map(|form| match form {
            Form::Data(block) => Some(*block),
            _ => None,
        })
    }

    pub fn goal(&self) -> &Goal {
        let goal = self.forms().find_map(|form| match form {
            Form::Goal(goal) => Some(goal),
            _ => None,
        });
        goal.unwrap_or(&Goal::Count)
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Error {
        self.source.error(ErrorKind::Meaning, span, message)
    }

    /// Some of the text on one line, without comments.
    pub fn written(&self, span: Span) -> String {
        one_line(self.source.slice(span))
    }
}

/// A statement, or a part of one, without its comments and line breaks.
pub(super) fn one_line(text: &str) -> String {
    let code = text.lines().map(|line| {
        let mut quoted = false;
        let comment = line.find(|character| {
            quoted ^= character == '"';
            character == '#' && !quoted
        });
        line[..comment.unwrap_or(line.len())].trim()
    });
    let code: Vec<_> = code.filter(|line| !line.is_empty()).collect();
    code.join(" ")
}

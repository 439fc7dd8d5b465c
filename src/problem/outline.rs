//! A `.q` file whose names are resolved: all that can be known without parameters and data.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::model::{Field, Terrain};
use super::moves::{Definition, Part};
use super::needs::Formula;
use super::read::Grid;
use crate::syntax::ast::{Expr, Form, Goal, Input, Name, Objective, Print, Statement, Term, Word};
use crate::text::{Error, ErrorKind, Source, Span};

/// What a name stands for. Most hold an index into the table of its sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Number(usize),
    Grid(usize),
    /// A `cells` item of the data.
    CellList(usize),
    /// A list of integers, which is kept as a grid of one row.
    Numbers(usize),
    Formula(usize),
    Colour(usize),
    Piece(usize),
    /// These three words, unless the file gives them meanings of its own.
    Size,
    Shape,
    Here,
}

/// A kind as expressions and groups see it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Identity {
    /// An index into [`Outline::pieces`].
    pub piece: usize,
    pub colour: Option<usize>,
}

impl Identity {
    /// That of an empty cell, which no name fits.
    pub const NONE: Self = Self { piece: usize::MAX, colour: None };

    /// The value of `colour` or `pieces`.
    pub fn value_of(self, word: Word) -> i64 {
        match word {
            Word::Colour => self.colour.map_or(0, |colour| colour as i64 + 1),
            _ => (self != Self::NONE).into(),
        }
    }
}

impl Meaning {
    /// Whether this is a piece or a colour.
    pub fn is_of_kind(self) -> bool {
        matches!(self, Self::Piece(_) | Self::Colour(_))
    }

    /// Whether this is the piece or the colour of a kind.
    pub fn fits(self, kind: Identity) -> bool {
        self == Self::Piece(kind.piece) || Some(self) == kind.colour.map(Self::Colour)
    }
}

/// The drawing in `board { ... }`.
#[derive(Clone, Debug)]
pub(super) struct Picture {
    pub rows: usize,
    pub cols: usize,
    pub terrain: Vec<Terrain>,
}

#[derive(Clone, Debug)]
pub(super) struct Outline {
    pub source: Source,
    pub statements: Vec<Statement>,
    /// By [`Name::index`].
    pub meanings: Vec<Option<Meaning>>,
    /// The built-in pieces, then the others in the order of their definitions.
    pub pieces: Vec<Definition>,
    pub formulas: Vec<Formula>,
    /// The moves after each `around … by`, by their span.
    pub neighbourhoods: FxHashMap<Span, Vec<Part>>,
    pub number_count: usize,
    pub list_count: usize,
    /// Those of `grid` statements; those of the data are still missing.
    pub grids: Vec<Option<Arc<Grid>>>,
    /// Each mention of a grid in an expression.
    pub grid_uses: Vec<(usize, Span)>,
    /// Each grid that `==` or `!=` compares with a literal, and that literal.
    pub comparisons: Vec<(usize, Expr)>,
    pub picture: Option<Picture>,
}

impl Outline {
    pub fn meaning(&self, name: &Name) -> Meaning {
        self.meanings[name.index].expect("resolving gives every name a meaning")
    }

    /// A name's index in the table of its sort.
    pub fn slot(&self, name: &Name) -> usize {
        use Meaning::{CellList, Colour, Formula, Grid, Here, Number, Numbers, Piece, Shape, Size};
        match self.meaning(name) {
            Number(slot) | Grid(slot) | CellList(slot) | Numbers(slot) => slot,
            Formula(slot) | Colour(slot) | Piece(slot) => slot,
            Size | Shape | Here => unreachable!("a word has no table"),
        }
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

    /// The `count` or `find` statement.
    pub fn goal(&self) -> Option<&Goal> {
        self.forms().find_map(|form| match form {
            Form::Goal(goal) => Some(goal),
            _ => None,
        })
    }

    pub fn objective(&self) -> Option<&Objective> {
        self.forms().find_map(|form| match form {
            Form::Objective(objective) => Some(objective),
            _ => None,
        })
    }

    pub fn print(&self) -> Option<&Print> {
        self.forms().find_map(|form| match form {
            Form::Print(print) => Some(print),
            _ => None,
        })
    }

    /// Whether a part of a key is the word `shape`.
    pub fn is_shape(&self, part: &Expr) -> bool {
        let term = &part.without_brackets().term;
        matches!(term, Term::Name(name) if self.meanings[name.index] == Some(Meaning::Shape))
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Error {
        self.source.error(ErrorKind::Meaning, span, message)
    }

    /// Some of the text on one line, without comments.
    pub fn written(&self, span: Span) -> String {
        one_line(self.source.slice(span))
    }
}

/// The field of `print` that has this name.
pub(super) fn print_field(name: &str) -> Option<Field> {
    Some(match name {
        "case" => Field::Case,
        "count" => Field::Count,
        "value" => Field::Value,
        "board" => Field::Board,
        "columns" => Field::Columns,
        "digits" => Field::Digits,
        _ => return None,
    })
}

/// A statement, or a part of one, without its comments and line breaks. A slash parts the rows of
/// a picture.
pub(super) fn one_line(text: &str) -> String {
    let (mut joined, mut in_picture) = (String::new(), false);
    for line in text.lines() {
        let is_row = in_picture && !joined.ends_with('{');
        let mut quoted = false;
        let comment = line.find(|character| {
            quoted ^= character == '"' && !in_picture;
            in_picture = (in_picture || (character == '{' && !quoted)) && character != '}';
            character == '#' && !quoted && !in_picture
        });
        let code = line[..comment.unwrap_or(line.len())].trim();
        if !code.is_empty() && !joined.is_empty() {
            joined.push_str(if is_row && !code.starts_with('}') { " / " } else { " " });
        }
        joined.push_str(code);
    }
    joined
}

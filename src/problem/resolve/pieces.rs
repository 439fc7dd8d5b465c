//! `piece` and `use` statements, and the built-in pieces.

use std::path::Path;

use super::Resolver;
use crate::error::{Error, ErrorKind, Result, quote};
use crate::problem::betza;
use crate::problem::eval::{Evaluator, Values};
use crate::problem::limits::{MAX_USE_DEPTH, Pace};
use crate::problem::moves::{Definition, Part};
use crate::problem::outline::Meaning;
use crate::source::{Source, Span};
use crate::stop::Stop;
use crate::syntax::ast::{Expr, Form, Movement, Name, Piece, Text};
use crate::syntax::parse;

const BUILT_INS: &str = include_str!("../../../grammar/pieces.q");

/// Which file a `piece` statement is in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    BuiltIn,
    Used,
    Main,
}

impl<'a> Resolver<'a> {
    pub(super) fn load_built_ins(&mut self) -> Result<()> {
        let source = Source::from_text("pieces.q", BUILT_INS);
        self.load_pieces(&source, Origin::BuiltIn, 0)
    }

    pub(super) fn own_piece(&mut self, piece: &'a Piece) -> Result<()> {
        self.constants(exprs(piece))?;
        self.piece(&self.outline.source.clone(), piece, Origin::Main)
    }

    /// A `use` statement of `from`, which is `depth` files deep.
    pub(super) fn load(&mut self, from: &Source, name: &Text, depth: usize) -> Result<()> {
        if depth > MAX_USE_DEPTH {
            let message = format!("`use` goes deeper than the limit of {MAX_USE_DEPTH} files");
            return Err(from.error(ErrorKind::TooLarge, name.span, message));
        }
        let folder = from.path().and_then(Path::parent);
        let path = folder.unwrap_or(Path::new("")).join(&name.text);
        if let Ok(file) = path.canonicalize() {
            // Reading a pipe or a device could wait for ever.
            if !file.is_file() {
                let message = format!("{} is not an ordinary file", quote(&name.text));
                return Err(from.error(ErrorKind::Io, name.span, message));
            }
            if !self.loaded.insert(file) {
                return Ok(());
            }
        }
        let source = Source::read(path).map_err(|error| error.at(from, name.span))?;
        self.load_pieces(&source, Origin::Used, depth)
    }

    fn load_pieces(&mut self, source: &Source, origin: Origin, depth: usize) -> Result<()> {
        for statement in parse(source)?.statements {
            match &statement.form {
                Form::Piece(piece) => {
                    if let Some(expr) = exprs(piece).find(|expr| !expr.is_constant()) {
                        let message =
                            "a file that is brought in by `use` sees no `let` or other value";
                        let error = source.error(ErrorKind::Meaning, expr.span, message);
                        return Err(error.with_hint("write the number itself"));
                    }
                    self.piece(source, piece, origin)?;
                }
                Form::Use(name) => self.load(source, name, depth + 1)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn piece(&mut self, source: &Source, piece: &Piece, origin: Origin) -> Result<()> {
        let parts = piece.moves.iter().map(|it| self.part_of_piece(source, it, origin));
        let mut definition = Definition {
            name: piece.name.text.clone(),
            symbol: piece.symbol.as_ref().map(|symbol| symbol.text.clone()),
            source: source.clone(),
            span: piece.moves_span,
            parts: parts.collect::<Result<_>>()?,
            known: None,
            built_in: origin == Origin::BuiltIn,
        };
        let meaning = Meaning::Piece(self.outline.pieces.len());
        match origin {
            Origin::BuiltIn => self.scope.define_built_in(&piece.name, meaning),
            _ => self.scope.define(source, &piece.name, meaning)?,
        }
        let (no_values, pace) = (Values::default(), Pace::new(&Stop::new()));
        let evaluator = Evaluator::new(&self.outline, &no_values, &pace);
        definition.known = self.moves.add_if_constant(&definition, evaluator)?;
        self.outline.pieces.push(definition);
        Ok(())
    }

    fn part_of_piece(&self, source: &Source, movement: &Movement, origin: Origin) -> Result<Part> {
        match movement {
            Movement::Stride(stride) => Ok(Part::Stride(stride.clone())),
            Movement::Nothing => Ok(Part::Moves(Vec::new())),
            Movement::Betza(Text { span, .. }) => {
                let notation = source.slice(Span::new(span.start + 1, span.end - 1));
                betza::moves(notation).map(Part::Moves).map_err(|(part, message)| {
                    source.error(ErrorKind::Meaning, source.span_of(part), message)
                })
            }
            Movement::Piece(name) => match self.scope.look_up(source, name)? {
                Some(Meaning::Piece(index)) => Ok(Part::Piece(index)),
                None if origin == Origin::Main => {
                    let hint =
                        "a move is `leap`, `ride`, `step`, `ray`, `betza` or an earlier piece";
                    Err(self.undefined(name, hint, is_piece, &["nothing"]))
                }
                _ => Err(self.not_a_piece(source, name)),
            },
        }
    }

    fn not_a_piece(&self, source: &Source, name: &Name) -> Error {
        let message = format!("{} is not a piece", quote(source.slice(name.span)));
        let error = source.error(ErrorKind::Meaning, name.span, message);
        self.scope.suggest(error, &name.text, is_piece, &["nothing"])
    }
}

fn is_piece(meaning: Meaning) -> bool {
    matches!(meaning, Meaning::Piece(_))
}

fn exprs(piece: &Piece) -> impl Iterator<Item = &Expr> {
    let strides = piece.moves.iter().filter_map(|movement| match movement {
        Movement::Stride(stride) => Some(stride),
        _ => None,
    });
    strides.flat_map(|stride| stride.offset.iter().chain(&stride.limit))
}

//! `piece` and `use` statements, and the built-in pieces.

use std::path::Path;

use super::{Resolver, pictures};
use crate::problem::betza;
use crate::problem::eval::{Evaluator, Values};
use crate::problem::limits::MAX_USE_DEPTH;
use crate::problem::moves::{Definition, Part, Powers};
use crate::problem::outline::Meaning;
use crate::problem::shapes::Figure;
use crate::stop::{Pace, Stop};
use crate::syntax::ast::{
    Expr, FigureForm, Form, Loop, Movement, Moves, Name, Piece, Statement, Text,
};
use crate::syntax::{first_foreign, parse};
use crate::text::{ErrorKind, Result, Source, Span, quote};

const BUILT_INS: &str = include_str!("../../../grammar/pieces.q");

/// Where some moves are written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    BuiltIn,
    Used,
    Main,
    /// In a `require` of the main file.
    Around,
}

impl<'a> Resolver<'a> {
    pub(super) fn load_built_ins(&mut self) -> Result<()> {
        self.load_pieces(&Source::from_text("pieces.q", BUILT_INS), Origin::BuiltIn, 0)
    }

    pub(super) fn own_piece(&mut self, piece: &'a Piece, statement: &Statement) -> Result<()> {
        self.constants(piece.moves.exprs())?;
        self.piece(&self.outline.source.clone(), piece, statement, Origin::Main)
    }

    /// A `use` statement of `from`, which is `depth` files deep.
    pub(super) fn load(&mut self, from: &Source, name: &Text, depth: usize) -> Result<()> {
        if depth > MAX_USE_DEPTH {
            let message = format!("`use` goes deeper than the limit of {MAX_USE_DEPTH} files");
            return Err(from.error(ErrorKind::TooLarge, name.span, message));
        }
        match self.open(from, name)? {
            Some(file) => self.load_pieces(&file.as_problem(first_foreign)?, Origin::Used, depth),
            None => Ok(()),
        }
    }

    /// The file that a `use` names, unless it has been loaded already.
    fn open(&mut self, from: &Source, name: &Text) -> Result<Option<Source>> {
        let main = &self.outline.source;
        if let Some(files) = main.files() {
            if name.text == main.name() || !self.loaded.insert(name.text.clone().into()) {
                return Ok(None);
            }
            let message = || format!("cannot read {}: there is no such file", quote(&name.text));
            let file = files.iter().find(|file| file.name() == name.text).cloned();
            return file.map(Some).ok_or_else(|| from.error(ErrorKind::Io, name.span, message()));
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
                return Ok(None);
            }
        }
        Source::read_as(path, from.encoding()).map(Some).map_err(|error| error.at(from, name.span))
    }

    fn load_pieces(&mut self, source: &Source, origin: Origin, depth: usize) -> Result<()> {
        for statement in parse(source)?.statements {
            match &statement.form {
                Form::Piece(piece) => {
                    if let Some(expr) = named_value(piece, &statement) {
                        let message =
                            "a file that is brought in by `use` sees no `let` or other value";
                        let error = source.error(ErrorKind::Meaning, expr.span, message);
                        return Err(error.with_hint("write the number itself"));
                    }
                    self.piece(source, piece, &statement, origin)?;
                }
                Form::Use(name) => self.load(source, name, depth + 1)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn piece(
        &mut self,
        source: &Source,
        piece: &Piece,
        statement: &Statement,
        origin: Origin,
    ) -> Result<()> {
        let mut definition = Definition {
            name: piece.name.text.clone(),
            symbol: piece.symbol.as_ref().map(|symbol| symbol.text.clone()),
            source: source.clone(),
            span: piece.moves.span.to(statement.span),
            parts: self.parts(source, &piece.moves, origin)?,
            repeat: statement.repeat.clone(),
            known: None,
            built_in: origin == Origin::BuiltIn,
        };
        let meaning = Meaning::Piece(self.outline.pieces.len());
        match origin {
            Origin::BuiltIn => self.scope.define_built_in(&piece.name.text, meaning),
            _ => self.scope.define(source, &piece.name, meaning)?,
        }
        let (no_values, pace) = (Values::default(), Pace::new(&Stop::new()));
        let evaluator = Evaluator::new(&self.outline, &no_values, &pace);
        let names_values = named_value(piece, statement).is_some();
        definition.known = self.moves.add_if_constant(&definition, names_values, evaluator)?;
        self.outline.pieces.push(definition);
        Ok(())
    }

    /// The moves after `around … by`.
    pub(super) fn neighbourhood(&mut self, moves: &'a Moves) -> Result<()> {
        self.constants(moves.exprs())?;
        let parts = self.parts(&self.outline.source.clone(), moves, Origin::Around)?;
        self.outline.neighbourhoods.insert(moves.span, parts);
        Ok(())
    }

    fn parts(&mut self, source: &Source, moves: &Moves, origin: Origin) -> Result<Vec<Part>> {
        let known = |powers| Part::Known(Box::new(powers));
        let part = |movement: &Movement| {
            Ok(match movement {
                Movement::Stride(stride) => Part::Stride(stride.clone()),
                Movement::Hop(hop, inner) => {
                    Part::Hop(*hop, inner.span, self.parts(source, inner, origin)?)
                }
                Movement::Nothing => known(Powers::default()),
                Movement::Betza(Text { span, .. }) => {
                    let notation = source.slice(Span::new(span.start + 1, span.end - 1));
                    known(betza::powers(notation).map_err(|(part, message)| {
                        source.error(ErrorKind::Meaning, source.span_of(part), message)
                    })?)
                }
                Movement::Figure(figure) => match &figure.form {
                    FigureForm::Box(sides) => Part::Box(Box::new(sides.clone()), figure.freedom),
                    FigureForm::Polyominoes(size) => Part::Polyominoes(size.clone()),
                    FigureForm::Picture(block) => {
                        let drawn = Figure::Drawn(
                            pictures::shape(source, *block, figure.span)?.into(),
                            figure.freedom,
                        );
                        known(Powers { figures: vec![drawn], ..Powers::default() })
                    }
                },
                Movement::Piece(name) => self.named_part(source, name, origin)?,
            })
        };
        moves.parts.iter().map(part).collect()
    }

    fn named_part(&mut self, source: &Source, name: &Name, origin: Origin) -> Result<Part> {
        let meaning = match origin {
            Origin::Around => self.scope.mention(source, name)?,
            _ => self.scope.look_up(source, name)?,
        };
        match (meaning, origin) {
            (Some(Meaning::Piece(index)), _) => Ok(Part::Piece(index)),
            (Some(Meaning::Here), Origin::Around) => {
                Ok(Part::Known(Box::new(Powers { here: true, ..Powers::default() })))
            }
            (Some(Meaning::Here), _) => {
                let message = "`here` is a move only after `around ... by`";
                let error = source.error(ErrorKind::Meaning, name.span, message);
                Err(error.with_note("a piece never attacks its own cell"))
            }
            (None | Some(Meaning::Size | Meaning::Shape), Origin::Main | Origin::Around) => {
                let hint = match meaning {
                    Some(Meaning::Shape) => "a picture follows `shape`, as in `shape { xx.x }`",
                    _ => {
                        "a move is `leap`, `ride`, `step`, `ray`, `hop`, `over`, `betza` or an earlier piece"
                    }
                };
                Err(self.undefined(name, hint, is_piece, &["nothing"]))
            }
            _ => {
                let message = format!("{} is not a piece", quote(source.slice(name.span)));
                let error = source.error(ErrorKind::Meaning, name.span, message);
                Err(self.scope.suggest(error, &name.text, is_piece, &["nothing"]))
            }
        }
    }
}

fn is_piece(meaning: Meaning) -> bool {
    matches!(meaning, Meaning::Piece(_))
}

/// The first expression of a `piece` statement that names a value from outside it.
fn named_value<'a>(piece: &'a Piece, statement: &'a Statement) -> Option<&'a Expr> {
    let ranges = statement.repeat.iter().flat_map(Loop::exprs);
    piece.moves.exprs().into_iter().chain(ranges).find(|expr| !expr.is_constant())
}

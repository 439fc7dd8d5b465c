//! A `.q` file, and the pieces that it defines.

use std::sync::Arc;

use super::cases::Cases;
use super::eval::{Evaluator, Values};
use super::model::Piece;
use super::moves::MoveTable;
use super::outline::{Meaning, Outline, one_line};
use super::{build, resolve};
use crate::stop::{Pace, Stop};
use crate::syntax::ast::{Form, Name};
use crate::text::{Error, ErrorKind, Result, Source, Span, quote};

/// A `.q` file that is parsed and has its names resolved. Cheap to clone.
#[derive(Clone, Debug)]
pub(crate) struct Program(Arc<Outline>);

#[derive(Clone, Debug)]
pub(crate) struct LibraryPiece {
    pub piece: Piece,
    /// Its moves as written.
    pub definition: String,
    pub built_in: bool,
}

impl Program {
    pub fn parse(source: Source) -> Result<Self> {
        Ok(Self(Arc::new(resolve::problem(source)?)))
    }

    pub fn source(&self) -> &Source {
        &self.0.source
    }

    pub fn has_input(&self) -> bool {
        self.0.input().is_some()
    }

    pub fn has_data(&self) -> bool {
        self.0.data().is_some()
    }

    pub fn has_objective(&self) -> bool {
        self.0.objective().is_some()
    }

    /// Checks all of `data`, or of the `data` block, and every case.
    pub fn cases(
        &self,
        defines: &[(String, i64)],
        data: Option<&Source>,
        stop: &Stop,
    ) -> Result<Cases> {
        let mut values = Values::new(&self.0);
        for (name, value) in defines {
            values.numbers[self.0.slot(self.parameter(name)?)] = Some(*value);
        }
        Cases::new(Arc::clone(&self.0), values, data, &Pace::new(stop))
    }

    /// Fails, and says why, unless a `let` has this name.
    pub fn check_parameter(&self, name: &str) -> Result<()> {
        self.parameter(name).map(drop)
    }

    /// Each `let` that can be set, with the place of its expression.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, Span)> {
        self.0.forms().filter_map(|form| match form {
            Form::Let(name, expr) if matches!(self.0.meaning(name), Meaning::Number(_)) => {
                Some((name.text.as_str(), expr.span))
            }
            _ => None,
        })
    }

    /// As [`piece_library`] lists them.
    pub fn pieces(&self) -> Result<Vec<LibraryPiece>> {
        pieces_of(&self.0)
    }

    fn lets(&self) -> impl Iterator<Item = &Name> {
        self.0.forms().filter_map(|form| match form {
            Form::Let(name, _) => Some(name),
            _ => None,
        })
    }

    fn parameter(&self, written: &str) -> Result<&Name> {
        let text = written.to_lowercase();
        if let Some(name) = self.lets().find(|name| name.text == text) {
            if let Meaning::Formula(_) = self.0.meaning(name) {
                let message = format!(
                    "{} cannot be set, because it depends on the cell or the piece",
                    quote(written)
                );
                return Err(self.source().error(ErrorKind::Usage, name.span, message));
            }
            return Ok(name);
        }
        let (written, source) = (quote(written), self.source());
        let mut read = self.0.input().into_iter().flat_map(|(_, input)| input.names());
        if let Some(name) = read.find(|name| name.text == text) {
            let message =
                format!("{written} cannot be set, because `input` reads it from the data");
            return Err(source.error(ErrorKind::Usage, name.span, message));
        }
        let names: Vec<_> = self.parameters().map(|(name, _)| name).collect();
        let hint = match names.iter().take(8).map(|it| quote(it)).collect::<Vec<_>>() {
            known if known.is_empty() => "this problem has no `let` statement".to_owned(),
            known => format!("you can set {}", known.join(", ")),
        };
        let message = format!("{written} cannot be set, because no `let` defines it");
        let error = Error::new(ErrorKind::Usage, message).in_file(source.name());
        Err(error.with_hint(hint).suggest(&text, names))
    }
}

/// The built-in pieces, then those of a file. A piece that the file replaces is left out.
pub(crate) fn piece_library(source: Option<Source>) -> Result<Vec<LibraryPiece>> {
    pieces_of(&resolve::fragment(source.unwrap_or_else(|| Source::from_text("", "")))?)
}

fn pieces_of(outline: &Outline) -> Result<Vec<LibraryPiece>> {
    let (mut values, pace) = (Values::new(outline), Pace::new(&Stop::new()));
    for statement in outline.statements.chunks(1) {
        match build::define(outline, statement, &mut values, &pace) {
            // What depends on the data is a fault only if a piece needs it.
            Err(error) if error.kind() == ErrorKind::Data => {}
            other => other?,
        }
    }
    let moves = MoveTable::complete(&outline.pieces, Evaluator::new(outline, &values, &pace))?;
    let is_replaced = |name: &str| outline.pieces.iter().any(|it| !it.built_in && it.name == name);
    let definitions = outline.pieces.iter().enumerate();
    let kept = definitions.filter(|(_, it)| !(it.built_in && is_replaced(&it.name)));
    kept.map(|(index, definition)| {
        Ok(LibraryPiece {
            piece: definition.piece(&moves, index)?,
            definition: one_line(definition.source.slice(definition.span)),
            built_in: definition.built_in,
        })
    })
    .collect()
}

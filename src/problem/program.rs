//! A `.q` file, and its cases.

use super::{Piece, Problem};
use crate::error::Result;
use crate::source::Source;
use crate::stop::Stop;

/// A `.q` file that is parsed and has its names resolved. Cheap to clone.
#[derive(Clone, Debug)]
pub(crate) struct Program;

/// A program with its parameters and data, all checked.
#[derive(Clone, Debug)]
pub(crate) struct Cases;

#[derive(Clone, Debug)]
pub(crate) struct LibraryPiece {
    pub piece: Piece,
    /// Its moves as written.
    pub definition: String,
    pub built_in: bool,
}

impl Program {
    pub fn parse(_source: Source) -> Result<Self> {
        todo!()
    }
    pub fn source(&self) -> &Source {
        todo!()
    }
    pub fn has_input(&self) -> bool {
        todo!()
    }
    pub fn has_data(&self) -> bool {
        todo!()
    }
    pub fn has_objective(&self) -> bool {
        todo!()
    }
    /// The names of the `let` statements, in lower case.
    pub fn parameters(&self) -> Vec<&str> {
        todo!()
    }
    /// Checks all of `data`, or of the `data` block, and every case.
    pub fn cases(
        &self,
        _defines: &[(String, i64)],
        _data: Option<&Source>,
        _stop: &Stop,
    ) -> Result<Cases> {
        todo!()
    }
}

impl Cases {
    pub fn len(&self) -> usize {
        todo!()
    }
    pub fn problem(&self, _index: usize, _stop: &Stop) -> Result<Problem> {
        todo!()
    }
}

/// The built-in pieces, then those of a file.
pub(crate) fn piece_library(_source: Option<Source>) -> Result<Vec<LibraryPiece>> {
    todo!()
}

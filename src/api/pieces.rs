//! The pieces that a file can name, the kinds that a case has in play, and what they attack.

use super::case::Case;
use super::model::Model;
use crate::problem::{self, KindId, LibraryPiece, names_piece};
use crate::report::diagram::{Diagrams, diagrams};
use crate::report::{Look, words};
use crate::text::{Error, ErrorKind, Result, Source};

/// A piece that is built in, or that a file defines.
///
/// ```
/// use qsolve::{Look, Piece};
///
/// let pieces = Piece::library(None)?;
/// let knight = pieces.iter().find(|piece| piece.is_called("Knights")).unwrap();
/// assert_eq!(knight.name(), "knight");
/// assert!(knight.diagrams(Look::Plain).text.contains(". . . N . . ."));
/// # Ok::<(), qsolve::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Piece(LibraryPiece);

/// A piece in one colour, as a case has it in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kind<'a> {
    /// The piece's name, in lower case and singular.
    pub piece: &'a str,
    /// The colour's number, from 1 in the order declared.
    pub colour: Option<usize>,
    /// The colour's name, where it has one.
    pub colour_name: Option<&'a str>,
    /// The symbol that the piece's definition gives it.
    pub symbol: Option<&'a str>,
    /// Whether the piece is defined with a shape, even of one cell.
    pub has_shape: bool,
}

impl Piece {
    /// The built-in pieces, and then those of a file, which need not be a whole problem.
    pub fn library(file: Option<Source>) -> Result<Vec<Self>> {
        Ok(problem::piece_library(file)?.into_iter().map(Self).collect())
    }

    /// In lower case and singular.
    pub fn name(&self) -> &str {
        &self.0.piece.name
    }

    /// Whether a file could name it with this word, which may be a plural and in any case.
    pub fn is_called(&self, word: &str) -> bool {
        names_piece(&word.to_lowercase(), self.name())
    }

    /// Its moves as they are written, on one line.
    pub fn definition(&self) -> String {
        words::squeezed(&self.0.definition)
    }

    /// False for a piece that the file defines, or brings in with `use`.
    pub fn is_built_in(&self) -> bool {
        self.0.built_in
    }

    /// What `qsolve pieces NAME` draws.
    pub fn diagrams(&self, look: Look) -> Diagrams {
        diagrams(&self.0.piece, look)
    }
}

impl Model {
    /// Every piece that the file can name. It fails if one of them depends on the data.
    pub fn pieces(&self) -> Result<Vec<Piece>> {
        let pieces = self.program().map_or(Ok(Vec::new()), |program| program.pieces())?;
        Ok(pieces.into_iter().map(Piece).collect())
    }
}

impl Case {
    /// The kinds in play. Other calls name a kind by its index in this list.
    pub fn kinds(&self) -> Vec<Kind<'_>> {
        let Some(problem) = self.problem() else { return Vec::new() };
        let kinds = problem.kinds.iter().map(|kind| Kind {
            piece: &problem.pieces[kind.piece].name,
            colour: kind.colour.map(|colour| colour + 1),
            colour_name: kind.colour.and_then(|colour| problem.colours[colour].name()),
            symbol: problem.pieces[kind.piece].symbol.as_deref(),
            has_shape: kind.shaped.is_some(),
        });
        kinds.collect()
    }

    /// The cells that a kind attacks from one cell of this board, with its walls and joined edges,
    /// when no other piece is on it. Rows and columns count from 1, and come in reading order.
    ///
    /// ```
    /// let case = qsolve::Model::parse("board 3\nplace 2 knights")?.case()?;
    /// assert_eq!(case.attacks(0, 1, 1)?, [(2, 3), (3, 2)]);
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn attacks(&self, kind: usize, row: u32, col: u32) -> Result<Vec<(u32, u32)>> {
        let problem = &self.board_for("an attack")?.problem;
        let (kind, from) = (self.kind_id(kind)?, self.cell_id(row, col)?);
        let cells = problem::attacks_among(&problem.board, problem.piece_of(kind), from, &[from]);
        let cols = problem.board.cols;
        let others = cells.into_iter().filter(|&cell| cell != from);
        Ok(others.map(|cell| (cell / cols + 1, cell % cols + 1)).collect())
    }

    pub(super) fn kind_id(&self, index: usize) -> Result<KindId> {
        match self.problem().map_or(0, |problem| problem.kinds.len()) {
            count if index < count => Ok(index as KindId),
            count => {
                let message = format!("there is no kind {index} among the {count} in play");
                Err(Error::new(ErrorKind::Usage, message))
            }
        }
    }

    pub(super) fn cell_id(&self, row: u32, col: u32) -> Result<problem::CellId> {
        let (rows, cols) = self.size().unwrap_or_default();
        if !(1..=rows).contains(&row) || !(1..=cols).contains(&col) {
            let message = format!("row {row}, column {col} is off the {rows} x {cols} board");
            return Err(Error::new(ErrorKind::Usage, message));
        }
        Ok((row - 1) * cols + col - 1)
    }
}

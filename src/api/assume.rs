//! Narrows a case to some of its solutions.

use std::sync::Arc;

use super::case::{BoardCase, Case, Subject};
use crate::matrix::dlx::DlxFile;
use crate::matrix::{self, OptionId};
use crate::problem::{Given, KindId};
use crate::text::{Error, ErrorKind, Result};

/// Something that a solution must have, or must not. Rows and columns count from 1, and a kind is
/// an index into [`Case::kinds`]. Options count from 0, as in [`Solution`](crate::Solution).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are described above")]
pub enum Assumption {
    /// A piece of this kind holds the cell.
    Piece { kind: usize, row: u32, col: u32 },
    /// No piece of this kind holds the cell.
    NoPiece { kind: usize, row: u32, col: u32 },
    /// No piece at all holds the cell.
    Empty { row: u32, col: u32 },
    /// This option of an exact-cover problem is chosen.
    Chosen(usize),
    /// This option is not chosen.
    NotChosen(usize),
}

impl Case {
    /// The case that has only the solutions in which all the assumptions hold. It answers every
    /// question as any other case does, and an objective is optimised among those solutions.
    ///
    /// ```
    /// use qsolve::{Assumption, Model, Options};
    ///
    /// let queens = Model::parse("board 8\nplace 8 queens")?.case()?;
    /// let cornered = queens.assuming(&[Assumption::Piece { kind: 0, row: 1, col: 1 }])?;
    /// assert_eq!(cornered.count(&Options::new())?.count(), Some(4u32.into()));
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn assuming(&self, assumptions: &[Assumption]) -> Result<Self> {
        let subject = match &*self.subject {
            Subject::Board(board) => {
                let givens = assumptions.iter().map(|&assumption| self.given(assumption));
                let givens = givens.collect::<Result<Vec<_>>>()?;
                let mut board = BoardCase::clone(board);
                givens.iter().for_each(|given| board.problem.add_given(given));
                board.statements.assume(givens);
                Subject::Board(Box::new(board))
            }
            Subject::Dlx(file) => {
                let id = |number| file.option_numbered(u32::try_from(number).ok()?);
                let mut file = DlxFile::clone(file);
                file.matrix = file.matrix.assuming(&on_options(assumptions, id)?);
                file.item_names.resize(file.matrix.items.len(), "assumed".to_owned());
                Subject::Dlx(Arc::new(file))
            }
            Subject::Built(matrix) => {
                let id = |number| (number < matrix.option_count()).then_some(number as OptionId);
                Subject::Built(Box::new(matrix.assuming(&on_options(assumptions, id)?)))
            }
        };
        let mut case = self.clone();
        case.subject = Arc::new(subject);
        Ok(case)
    }

    fn given(&self, assumption: Assumption) -> Result<Given> {
        Ok(match assumption {
            Assumption::Piece { kind, row, col } => {
                Given::Piece(self.cell_id(row, col)?, self.kind_id(kind)?)
            }
            Assumption::NoPiece { kind, row, col } => {
                Given::Absent(self.cell_id(row, col)?, vec![self.kind_id(kind)?])
            }
            Assumption::Empty { row, col } => {
                Given::Absent(self.cell_id(row, col)?, (0..self.kinds().len() as KindId).collect())
            }
            Assumption::Chosen(_) | Assumption::NotChosen(_) => {
                return Err(misuse("a board has pieces and cells to assume, and no options"));
            }
        })
    }
}

/// `id` finds an option by the number that the user knows it by.
fn on_options(
    assumptions: &[Assumption],
    id: impl Fn(usize) -> Option<OptionId>,
) -> Result<Vec<matrix::Assumption>> {
    let id =
        |number| id(number).ok_or_else(|| misuse(&format!("the problem has no option {number}")));
    let translate = |assumption: &Assumption| match *assumption {
        Assumption::Chosen(number) => Ok(matrix::Assumption::one_of([id(number)?])),
        Assumption::NotChosen(number) => Ok(matrix::Assumption::none_of([id(number)?])),
        _ => Err(misuse("an exact-cover problem has options to assume, and no cells")),
    };
    assumptions.iter().map(translate).collect()
}

fn misuse(message: &str) -> Error {
    Error::new(ErrorKind::Usage, message)
}

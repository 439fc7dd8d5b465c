//! From a parsed `.q` file and its data to one [`Problem`] a case.

mod check;
mod model;
mod names;
mod program;

pub(crate) use check::{Violation, attacked_cells, check};
pub(crate) use model::{
    Amount, Balance, Board, CellId, Colour, Goal, Kind, KindId, Move, Piece, Placement, Problem,
    RequiredGroup, Requirement, Sense, Terrain, Topology, Truce,
};
pub(crate) use names::{counted, plural};
pub(crate) use program::{Cases, LibraryPiece, Program, piece_library};

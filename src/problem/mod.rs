//! From a parsed `.q` file and its data to one [`Problem`] a case.
//!
//! `resolve` gives names their meanings and makes an outline. `read` takes values from the data,
//! and `build` evaluates the outline with those of one case. `check` judges a solution.

mod betza;
mod build;
mod cases;
mod check;
mod demands;
mod eval;
mod forbid;
mod limits;
mod loops;
mod model;
mod moves;
mod names;
mod needs;
mod outline;
mod program;
mod read;
mod resolve;
mod shapes;
#[cfg(test)]
mod tests;

pub(crate) use cases::Cases;
pub(crate) use check::{attacks_among, check};
pub(crate) use demands::{Demand, Given, Relaxer, Statements};
pub(crate) use model::{
    Amount, Board, CellId, CellMap, Colour, Connection, Equivalence, Field, Goal, Joining, KindId,
    Line, Link, Move, Piece, Placement, Print, Problem, Relation, Sense, Shape, Tally, Targets,
    Terrain, Topology, Truce,
};
pub(crate) use model::{Diagram, Interval, Layer, Occupant, Scope, State, Total, Window};
pub(crate) use names::{counted, kind_name, names_piece, noun, plural};
pub(crate) use program::{LibraryPiece, Program, piece_library};
pub(crate) use shapes::extent;

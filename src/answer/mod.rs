//! What is asked of a case and what was found, in the user's terms.
//!
//! These are plain values: `api` makes them, `report` writes them, and checkpoints and shard
//! results store them.

mod found;
mod goal;
mod label;
mod layout;
mod markings;
mod overview;
mod route;
mod tally;

pub use found::PlacedPiece;
pub(crate) use found::{Choices, Found, Position};
pub(crate) use goal::Counting;
pub use goal::Goal;
pub use label::Label;
pub(crate) use layout::{BLOCKED, Kind, Layout, OPEN, PieceName, WALL};
pub(crate) use markings::{Cage, Run};
pub use overview::Certainty;
pub(crate) use overview::{Overview, Places, Values};
pub(crate) use route::Route;
pub(crate) use tally::Tally;

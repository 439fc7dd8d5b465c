//! The library's interface, which joins the stages from text to answer.

mod answer;
mod case;
mod checkpoint;
mod conflict;
mod cover;
mod durable;
mod fingerprint;
mod layout;
mod machine;
mod model;
mod options;
mod run;
mod sealed;
mod shard;
mod solution;
mod tally;

pub use answer::{Answer, Goal};
pub use case::Case;
pub use checkpoint::Checkpoint;
pub use conflict::{Cause, Conflict};
pub use cover::{ExactCover, Item};
pub use model::{Cases, Model};
pub use options::Options;
pub use shard::ShardResult;
pub use solution::{PlacedPiece, Solution};

pub(crate) use crate::engine::Shard;
pub(crate) use crate::problem::{Colour, Sense};
pub(crate) use case::{BoardCase, Subject};
pub(crate) use layout::{BLOCKED, Kind, Layout, OPEN, PieceName, WALL};
pub(crate) use run::{Listener, Run};
pub(crate) use shard::{Entry, Label, merge, shard};
pub(crate) use solution::{Choices, Found, Position};
pub(crate) use tally::Tally;

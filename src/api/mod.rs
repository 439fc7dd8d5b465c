//! The library's interface, which joins the stages from text to answer.
//!
//! A `model` gives `case`s. A `run` takes one case through the compiler and the engine, and the
//! files named after a task (`solve`, `explain`, `export`, `verify`, `write`) add it to `Case`.
//! A `batch` answers many cases, and keeps them in a `checkpoint` or a `shard` result.

mod answer;
mod assume;
mod batch;
mod case;
mod checkpoint;
mod conflict;
mod cover;
mod defines;
mod durable;
mod explain;
mod export;
mod fingerprint;
mod jobs;
mod machine;
mod model;
mod options;
mod overview;
mod pieces;
mod question;
mod run;
mod sealed;
mod shard;
mod solution;
mod solve;
mod verify;
mod write;

pub use answer::Answer;
pub use assume::Assumption;
pub use batch::Batch;
pub use case::Case;
pub use checkpoint::Checkpoint;
pub use conflict::{Cause, Conflict};
pub use cover::{ExactCover, Item};
pub use defines::Define;
pub use model::{Cases, Model, Parameter};
pub use options::{Options, Progress};
pub use pieces::{Kind, Piece};
pub use question::Question;
pub use shard::ShardResult;
pub use solution::Solution;

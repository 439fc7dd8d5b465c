//! A declarative solver for chessboard placement problems and exact cover.
//!
//! A [`Model`] is a parsed `.q` or `.dlx` file. With its parameters and data it gives one or more
//! [`Case`]s, and a case is counted, optimised or visited under some [`Options`].
//!
//! ```
//! use qsolve::{Model, Options};
//!
//! let queens = Model::parse("let n = 8\nboard n x n\nplace n queens")?;
//! let answer = queens.set("n", 6)?.case()?.count(&Options::new())?;
//! assert_eq!(answer.count(), Some(4u32.into()));
//! # Ok::<(), qsolve::Error>(())
//! ```
//!
//! [`ExactCover`] builds a case by hand, [`Stop`] cancels a run from another thread,
//! [`Checkpoint`] saves and resumes one, and [`ShardResult`] spreads one over many machines.
//! A [`Batch`] answers many cases as the command does. Nothing here prints.
//!
//! The default feature `cli` builds the command. Without it the library has fewer dependencies,
//! and also builds for `wasm32-unknown-unknown`.

mod answer;
mod api;
mod compile;
mod engine;
mod matrix;
mod problem;
mod report;
mod stop;
mod syntax;
mod text;

pub use answer::{Certainty, Goal, Label, PlacedPiece};
pub use api::{
    Answer, Assumption, Batch, Case, Cases, Cause, Checkpoint, Conflict, Define, ExactCover, Item,
    Kind, Model, Options, Parameter, Piece, Progress, Question, ShardResult, Solution,
};
pub use engine::Strategy;
pub use num_bigint::BigUint;
pub use report::diagram::Diagrams;
pub use report::{Export, Format, Look, Presentation, Target};
pub use stop::Stop;
pub use text::{Encoding, Error, ErrorKind, Result, Source, Warning};

/// Helpers for a program that words its own messages as the library does.
pub mod words {
    pub use crate::report::words::{grouped, table};
    pub use crate::text::{escape_controls, quote};
}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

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
//! Nothing here prints.

mod api;
#[doc(hidden)]
pub mod cli;
mod compile;
mod engine;
mod matrix;
mod problem;
mod report;
mod stop;
mod syntax;
mod text;

pub use api::{
    Answer, Case, Cases, Cause, Checkpoint, Conflict, ExactCover, Goal, Item, Model, Options,
    PlacedPiece, ShardResult, Solution,
};
pub use engine::Strategy;
pub use num_bigint::BigUint;
pub use report::{Export, Format, Target};
pub use stop::Stop;
pub use text::{Encoding, Error, ErrorKind, Result, Source, Warning};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

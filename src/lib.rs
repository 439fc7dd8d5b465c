//! A declarative solver for chessboard placement problems and exact cover.

mod compile;
mod engine;
mod error;
mod matrix;
mod problem;
mod source;
mod stop;

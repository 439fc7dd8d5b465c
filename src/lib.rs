//! A declarative solver for chessboard placement problems and exact cover.

mod compile;
mod engine;
mod matrix;
mod problem;
mod stop;

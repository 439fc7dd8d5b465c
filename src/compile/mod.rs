//! From a `Problem` to a `Matrix`.

use petgraph::graph::UnGraph;

use crate::matrix::Matrix;
use crate::problem::{Placement, Problem};
use crate::stop::Stop;

/// The parts of a matrix that cost time and that not every run needs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wanted {
    pub symmetries: bool,
    pub equivalence: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CompileError {
    /// Which limit is passed, as a sentence.
    TooLarge(String),
    Stopped,
}

#[derive(Clone, Debug)]
pub(crate) struct Compiled {
    pub matrix: Matrix,
    /// One an option: every usable placement, in order.
    pub placements: Vec<Placement>,
    /// One an item.
    pub origins: Vec<Origin>,
    /// What presolving found, a sentence each.
    pub deductions: Vec<String>,
    /// One name for each of the matrix's symmetries.
    pub symmetries: Vec<String>,
    /// Why there is no solution, where presolving shows it.
    pub impossible: Option<String>,
}

/// What an item stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {}

impl Origin {
    /// This item in the user's words, such as "row 3".
    pub fn describe(self, _problem: &Problem) -> String {
        match self {}
    }

    /// What such items are called together, such as "rows".
    pub fn family(self) -> &'static str {
        match self {}
    }
}

pub(crate) fn compile(
    _problem: &Problem,
    _wanted: Wanted,
    _stop: &Stop,
) -> Result<Compiled, CompileError> {
    unimplemented!()
}

/// A node for each option, in order, and an edge for each pair that an attack keeps apart.
pub(crate) fn attack_graph(
    _problem: &Problem,
    _stop: &Stop,
) -> Result<UnGraph<Placement, ()>, CompileError> {
    unimplemented!()
}

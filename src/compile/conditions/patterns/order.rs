//! The order in which a window reads its cells.
//!
//! A diagram comes with its cells in the order of their first mentions. A sweep takes them line by
//! line along the board, and would have to guess the states of an automaton that went another way.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::plan::symbol_count;
use crate::compile::context::Context;
use crate::problem::{CellId, Diagram, Layer, State};

/// A larger diagram, or one of more cells, keeps its order. So does one that would grow past this.
const MOST_TRANSITIONS: usize = 4096;
const MOST_CELLS: usize = 32;
/// So does one that would become this many times larger, as "these two rows differ" would.
const MOST_GROWTH: usize = 4;

/// For each cell, how many of the others come before it when the board is taken along its length.
pub(super) fn ranks(context: &Context, cells: &[CellId]) -> Vec<usize> {
    let board = &context.problem.board;
    let key = |cell: CellId| (if board.cols > board.rows { cell % board.cols } else { 0 }, cell);
    let sorted = cells.iter().map(|&cell| key(cell)).sorted_unstable().collect_vec();
    cells.iter().map(|&cell| sorted.partition_point(|&other| other < key(cell))).collect()
}

/// The same function with its positions in the order of their ranks, unless that is much larger.
pub(super) fn sorted(diagram: Diagram, ranks: &[usize]) -> Diagram {
    if diagram.layers.len() > MOST_CELLS {
        return diagram;
    }
    let mut sorted = diagram.clone();
    let is_inverted = |pair: &[Layer]| ranks[pair[0].position] > ranks[pair[1].position];
    while let Some(index) = sorted.layers.windows(2).position(is_inverted) {
        if sorted.size() > MOST_TRANSITIONS {
            return diagram;
        }
        let pair = swapped(&sorted.layers[index], &sorted.layers[index + 1]);
        sorted.layers.splice(index..index + 2, pair);
    }
    if sorted.size() <= MOST_GROWTH * diagram.size() { sorted } else { diagram }
}

/// Two layers that lead from the same states to the same states, and read their cells the other
/// way round.
fn swapped(upper: &Layer, lower: &Layer) -> [Layer; 2] {
    let (mut numbers, mut middle) = (FxHashMap::default(), Vec::new());
    let mut after = |row: &[State], symbol: usize| {
        let ends = row.iter().map(|&state| lower.next[state as usize][symbol]).collect_vec();
        *numbers.entry(ends).or_insert_with_key(|ends| {
            middle.push(ends.clone());
            middle.len() as State - 1
        })
    };
    let row =
        |row: &Vec<State>| (0..symbol_count(lower)).map(|symbol| after(row, symbol)).collect();
    let next = upper.next.iter().map(row).collect();
    [Layer { position: lower.position, next }, Layer { position: upper.position, next: middle }]
}

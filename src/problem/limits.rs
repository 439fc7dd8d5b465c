//! The sizes past which a problem is refused.

/// The most cells of a board or a grid, and the most kinds times cells.
pub(super) const MAX_PLACEMENTS: usize = 1 << 24;
pub(super) const MAX_KINDS: usize = 4096;
/// The most placements and kinds that all rules name together, each once for each key.
pub(super) const MAX_RULE_SIZE: usize = 1 << 26;
/// The most places in which shapes are tried, whether or not they fit.
pub(super) const MAX_SHAPE_TRIES: u64 = 1 << 30;
/// The most directed steps of all pieces together.
pub(super) const MAX_MOVES: usize = 1 << 22;
/// The most values that the names of one `for` take, all together.
pub(super) const MAX_ROUNDS: u64 = 1 << 22;
/// The most terms of a `sum(…)`, times the rounds of the loops around it.
pub(super) const MAX_SUM_TERMS: u64 = 1 << 30;
/// The most terms and transitions that are made for a `forbid` on one cell, and how deep they nest.
pub(super) const MAX_PATTERN_STEPS: usize = 1 << 20;
pub(super) const MAX_PATTERN_DEPTH: usize = 512;
/// The most cells of the polyominoes of `shapes`.
pub(super) const MAX_POLYOMINO: u64 = 10;
/// The most terms of a `let` that names the cell, and how deep they nest, with others written out.
pub(super) const MAX_FORMULA_TERMS: usize = 1 << 16;
pub(super) const MAX_FORMULA_DEPTH: usize = 256;
/// Further warnings about a case are left out.
pub(super) const MAX_WARNINGS: usize = 5;
pub(super) const MAX_CASES: u64 = 1 << 26;
pub(super) const MAX_USE_DEPTH: usize = 100;

/// The number of cells, unless that or a side is past the limit.
pub(super) fn cell_count(rows: u64, cols: u64) -> Option<usize> {
    let cells = rows.checked_mul(cols)?;
    (cells.max(rows).max(cols) <= MAX_PLACEMENTS as u64).then_some(cells as usize)
}

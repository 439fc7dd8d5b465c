//! Matrices of rows and columns, and a plain count of the rooks on them.

use itertools::Itertools;
use num_bigint::BigUint;

use crate::matrix::{Bounds, Cost, Entry, Equivalence, Matrix, OptionId};

/// Options on the cells of a board, which hold their row and their column.
#[derive(Clone)]
pub struct Lines {
    pub sides: [u32; 2],
    pub bounds: [Bounds; 2],
    /// By kind of option: its amount and its cost.
    pub kinds: Vec<(Bounds, Cost)>,
    /// Whether each kind has lines of its own, or else a tint of its own.
    pub are_apart: bool,
    pub are_tinted: bool,
}

pub const ANY: Bounds = Bounds { lo: 0, hi: Bounds::UNLIMITED };

pub fn exactly(amount: u32) -> Bounds {
    Bounds { lo: amount, hi: amount }
}

impl Lines {
    pub fn rooks(sides: [u32; 2], bounds: Bounds, amount: Bounds) -> Self {
        Self {
            sides,
            bounds: [bounds; 2],
            kinds: vec![(amount, 0)],
            are_apart: false,
            are_tinted: false,
        }
    }

    pub fn matrix(&self, has_cell: impl Fn(u32, u32) -> bool) -> Matrix {
        let ([rows, cols], kinds) = (self.sides, self.kinds.len() as u32);
        let places = (0..rows).cartesian_product(0..cols).filter(|&(row, col)| has_cell(row, col));
        let places: Vec<((u32, u32), u32)> = places.cartesian_product(0..kinds).collect();
        let lines =
            [vec![self.bounds[0]; rows as usize], vec![self.bounds[1]; cols as usize]].concat();
        let lines = lines.repeat(if self.are_apart { kinds as usize } else { 1 });
        let first_amount = lines.len() as u32;
        let entries = |&((row, col), kind): &((u32, u32), u32)| {
            let first = if self.are_apart { kind * (rows + cols) } else { 0 };
            let tint = if self.are_tinted { kind + 1 } else { 0 };
            let plain = [first_amount + kind, first_amount + kinds + row * cols + col];
            [row, rows + col]
                .map(|line| Entry::tinted(first + line, tint))
                .into_iter()
                .chain(plain.map(Entry::plain))
        };
        let motion = |motion: u32| -> Option<Vec<Option<OptionId>>> {
            let flip = |line: u32, count: u32, bit: u32| {
                if motion & bit == 0 { line } else { count - 1 - line }
            };
            let image = |&((row, col), kind): &((u32, u32), u32)| {
                let (row, col) = (flip(row, rows, 1), flip(col, cols, 2));
                let cell = if motion & 4 == 0 { (row, col) } else { (col, row) };
                places.binary_search(&(cell, kind)).ok().map(|option| Some(option as OptionId))
            };
            (motion & 4 == 0 || (rows == cols && self.bounds[0] == self.bounds[1])).then_some(())?;
            places.iter().map(image).collect()
        };
        let amounts = self.kinds.iter().map(|kind| kind.0).collect();
        Matrix {
            items: [lines, amounts, vec![Bounds::SECONDARY; (rows * cols) as usize]].concat(),
            options: places.iter().map(entries).collect(),
            costs: Some(places.iter().map(|place| self.kinds[place.1 as usize].1).collect()),
            ranks: places.iter().map(|&((row, col), _)| [row * cols + col]).collect(),
            equivalence: Equivalence {
                maps: (1..8).filter_map(motion).collect(),
                keeps_solutions: true,
            },
            ..Matrix::default()
        }
    }
}

/// A row at a time, by the set of the columns that are taken.
pub fn rooks_by_sets(side: u32, has_cell: impl Fn(u32, u32) -> bool) -> BigUint {
    let mut ways = vec![1u64];
    for taken in 1..1u32 << side {
        let is_last = |&col: &u32| taken >> col & 1 == 1 && has_cell(taken.count_ones() - 1, col);
        ways.push((0..side).filter(is_last).map(|col| ways[(taken ^ 1 << col) as usize]).sum());
    }
    ways[ways.len() - 1].into()
}

pub fn has_cell(row: u32, col: u32) -> bool {
    row == col || (row * row * 7 + col * col * col * 3 + row * col) % 11 < 7
}

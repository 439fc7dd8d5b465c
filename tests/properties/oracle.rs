//! The language's meaning, subset by subset. It shares no code with the solver.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// A row and a column, from 1.
pub type Cell = (i64, i64);
/// A cell, and an index into [`Model::kinds`].
pub type Placement = (Cell, usize);
/// Sorted.
pub type Position = Vec<Placement>;
/// A step down and right, and the most repeats.
pub type Ray = (i64, i64, i64);

#[derive(Default)]
pub struct Board {
    pub rows: i64,
    pub cols: i64,
    pub joins_rows: bool,
    pub joins_cols: bool,
    pub blocked: BTreeSet<Cell>,
    pub walls: BTreeSet<Cell>,
}

#[derive(Clone)]
pub struct Kind {
    pub piece: String,
    /// From 1.
    pub colour: Option<usize>,
    pub rays: Vec<Ray>,
    pub amount: RangeInclusive<usize>,
    pub cells: Vec<Cell>,
}

#[derive(Default)]
pub struct Model {
    pub board: Board,
    pub kinds: Vec<Kind>,
    /// Pairs of kinds that may attack each other, in both orders.
    pub truces: BTreeSet<(usize, usize)>,
    /// How many of these placements a solution has.
    pub quotas: Vec<(RangeInclusive<usize>, BTreeSet<Placement>)>,
    /// Sets of kinds that are equally many.
    pub balances: Vec<[Vec<usize>; 2]>,
    pub cover: Vec<Cell>,
    pub objective: Option<Objective>,
}

pub struct Objective {
    pub maximize: bool,
    pub weight: Box<dyn Fn(Placement) -> i64>,
}

impl Board {
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let cols = self.cols;
        (1..=self.rows).flat_map(move |row| (1..=cols).map(move |col| (row, col)))
    }

    /// 0 for open, 1 for blocked and 2 for a wall.
    pub fn terrain(&self, cell: Cell) -> usize {
        match self.walls.contains(&cell) {
            true => 2,
            false => self.blocked.contains(&cell).into(),
        }
    }

    fn attacked(&self, from: Cell, rays: &[Ray]) -> BTreeSet<Cell> {
        let wrap = |at: i64, size, joined| match joined {
            true => (at - 1).rem_euclid(size) + 1,
            false => at,
        };
        let mut attacked = BTreeSet::new();
        for &(down, right, range) in rays {
            for times in 1..=range {
                let row = wrap(from.0 + times * down, self.rows, self.joins_rows);
                let col = wrap(from.1 + times * right, self.cols, self.joins_cols);
                let inside = (1..=self.rows).contains(&row) && (1..=self.cols).contains(&col);
                if !inside || (row, col) == from || self.walls.contains(&(row, col)) {
                    break;
                }
                attacked.insert((row, col));
            }
        }
        attacked
    }

    /// A cell's image under the rotation or reflection with this number, below 8.
    pub fn turn(&self, number: usize, (row, col): Cell) -> Cell {
        let (row, col) = if number >= 4 { (col, row) } else { (row, col) };
        let flip = |at, size, bit| if number & bit == 0 { at } else { size + 1 - at };
        (flip(row, self.rows, 2), flip(col, self.cols, 1))
    }

    /// The turns that keep the shape and the joined edges.
    pub fn turns(&self) -> std::ops::Range<usize> {
        let square = self.rows == self.cols && self.joins_rows == self.joins_cols;
        0..if square { 8 } else { 4 }
    }

    /// How many classes these positions fall into under the board's symmetries.
    pub fn classes(&self, positions: &[Position]) -> usize {
        let keeps = |turn, cell| self.terrain(self.turn(turn, cell)) == self.terrain(cell);
        let symmetries: Vec<_> =
            (self.turns()).filter(|&turn| self.cells().all(|cell| keeps(turn, cell))).collect();
        let least_image = |position: &Position| {
            let image = |&turn: &usize| -> BTreeSet<Placement> {
                let moved = |&(cell, kind): &Placement| (self.turn(turn, cell), kind);
                position.iter().map(moved).collect()
            };
            symmetries.iter().map(image).min()
        };
        let classes: BTreeSet<_> = positions.iter().map(least_image).collect();
        classes.len()
    }
}

/// A placement and the cells that it attacks.
type Attacker = (Placement, BTreeSet<Cell>);

impl Model {
    /// The solutions, or the best of them, in reading order. `None` if more than `patience`
    /// subsets would have to be looked at.
    pub fn solve(&self, mut patience: usize) -> Option<Vec<Position>> {
        let mut attackers = Vec::new();
        for cell in self.board.cells() {
            for (number, kind) in self.kinds.iter().enumerate() {
                if self.board.terrain(cell) == 0 && kind.cells.contains(&cell) {
                    attackers.push(((cell, number), self.board.attacked(cell, &kind.rays)));
                }
            }
        }
        let mut solutions = Vec::new();
        self.extend(&mut Vec::new(), &attackers, &mut solutions, &mut patience)?;
        if let Some(objective) = &self.objective {
            let values = solutions.iter().map(|position| self.value(position));
            let best = match objective.maximize {
                true => values.max(),
                false => values.min(),
            };
            solutions.retain(|position| Some(self.value(position)) == best);
        }
        solutions.sort_by_cached_key(|position| -> (Vec<Cell>, Vec<usize>) {
            position.iter().copied().unzip()
        });
        Some(solutions)
    }

    pub fn value(&self, position: &Position) -> Option<i128> {
        let weight = &self.objective.as_ref()?.weight;
        Some(position.iter().map(|&one| i128::from(weight(one))).sum())
    }

    /// Visits every subset but those that contain a conflict or too many of a kind.
    fn extend<'a>(
        &self,
        chosen: &mut Vec<&'a Attacker>,
        rest: &'a [Attacker],
        solutions: &mut Vec<Position>,
        patience: &mut usize,
    ) -> Option<()> {
        *patience = patience.checked_sub(1)?;
        if self.obeys_rules(chosen) {
            solutions.push(chosen.iter().map(|attacker| attacker.0).collect());
        }
        for (place, next) in rest.iter().enumerate() {
            let kind = next.0.1;
            let room = count_of(chosen, &[kind]) < *self.kinds[kind].amount.end();
            if room && chosen.iter().all(|other| self.may_coexist(next, other)) {
                chosen.push(next);
                self.extend(chosen, &rest[place + 1..], solutions, patience)?;
                chosen.pop();
            }
        }
        Some(())
    }

    fn may_coexist(&self, (a, by_a): &Attacker, (b, by_b): &Attacker) -> bool {
        let attack = by_a.contains(&b.0) || by_b.contains(&a.0);
        a.0 != b.0 && (!attack || self.truces.contains(&(a.1, b.1)))
    }

    fn obeys_rules(&self, chosen: &[&Attacker]) -> bool {
        let mut kinds = self.kinds.iter().enumerate();
        let covered = |cell: &Cell| {
            let mut attackers = chosen.iter();
            attackers.any(|((at, _), attacked)| at == cell || attacked.contains(cell))
        };
        kinds.all(|(number, kind)| kind.amount.contains(&count_of(chosen, &[number])))
            && self.quotas.iter().all(|(amount, members)| {
                let inside = chosen.iter().filter(|(one, _)| members.contains(one));
                amount.contains(&inside.count())
            })
            && (self.balances.iter()).all(|[a, b]| count_of(chosen, a) == count_of(chosen, b))
            && self.cover.iter().all(covered)
    }
}

fn count_of(chosen: &[&Attacker], kinds: &[usize]) -> usize {
    let of_kinds = chosen.iter().filter(|((_, kind), _)| kinds.contains(kind));
    of_kinds.count()
}

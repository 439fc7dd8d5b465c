//! What a picture shows of the file's grids and keys.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::Builder;
use crate::problem::eval::{Subject, Value};
use crate::problem::outline::Meaning;
use crate::problem::read::Grid;
use crate::syntax::ast::{BoardSize, Expr, Form, Key, Term};
use crate::text::Result;

/// Nobody reads the fine print of a larger board.
const MOST_CELLS: usize = 1 << 16;
/// These say no more than that a cell is blocked.
const PLAIN_LABELS: [&str; 4] = ["x", "X", "#", "."];

impl<'a> Builder<'a> {
    pub(super) fn add_appearance(&mut self) -> Result<()> {
        if self.cell_count() > MOST_CELLS {
            return Ok(());
        }
        for statement in self.outline.statements.iter().filter(|it| it.repeat.is_none()) {
            match &statement.form {
                Form::Require(require) if require.counted.value.is_none() => {
                    require.keys.iter().try_for_each(|key| self.look_at_key(key))?;
                }
                Form::Board(BoardSize::Like(name), _) => self.label_blocked_cells(name),
                _ => {}
            }
        }
        Ok(())
    }

    fn grid_named(&self, expr: &Expr) -> Option<&'a Grid> {
        let Term::Name(name) = &expr.without_brackets().term else { return None };
        let Meaning::Grid(slot) = self.outline.meaning(name) else { return None };
        self.values.grids[slot].as_deref()
    }

    /// A cell that is blocked for being a tree shows the `T` that the board's grid has there.
    fn label_blocked_cells(&mut self, name: &Expr) {
        let Some(grid) = self.grid_named(name) else { return };
        let blocked = (0..self.cell_count() as u32).filter(|&cell| !self.is_open(cell));
        let labels = blocked.filter_map(|cell| Some((cell, grid.value(cell as usize).label()?)));
        let labels =
            labels.filter(|(_, label)| !PLAIN_LABELS.contains(label) && label.chars().count() <= 3);
        self.problem.appearance.labels =
            labels.map(|(cell, label)| (cell, label.to_owned())).collect();
    }

    /// The parts of a key that speak of the cell alone divide the board, as `(colour, cage)` does
    /// into cages. A grid in a key that makes no such regions is printed, as Hitori's numbers are.
    fn look_at_key(&mut self, key: &'a Key) -> Result<()> {
        let is_of_cell = |part: &&Expr| {
            let needs = self.outline.needs([*part]);
            needs.cell && !needs.kind
        };
        let parts = key.parts.iter().filter(is_of_cell).collect_vec();
        let grid = parts.iter().find_map(|part| self.grid_named(part));
        let (mut numbers, mut regions) = (FxHashMap::<Vec<Value>, u32>::default(), Vec::new());
        for cell in 0..self.cell_count() {
            self.pace.advance(1)?;
            let value = |&part: &&'a Expr| {
                self.evaluator.value_on(Subject { cell, ..Subject::default() }, part)
            };
            // A key need not have a value outside the cells that its `where` selects.
            let Ok(values) = parts.iter().map(value).collect() else { return Ok(()) };
            let next = numbers.len() as u32;
            regions.push(*numbers.entry(values).or_insert(next));
        }
        let is_grid_alone = grid.is_some() && parts.len() == 1;
        if numbers.len() > 1 && (is_grid_alone || self.are_blocks(&regions, numbers.len())) {
            self.problem.appearance.divisions.push(regions);
        } else if let Some(grid) = grid.filter(|_| !is_grid_alone) {
            let entries = (0..self.cell_count()).map(|cell| grid.value(cell).to_string());
            self.problem.appearance.entries = entries.collect();
        }
        Ok(())
    }

    /// Whether each region is in one piece, and they are not all just rows, columns or cells.
    fn are_blocks(&self, regions: &[u32], count: usize) -> bool {
        let (cols, mut pieces, mut joins) = (self.size[1], UnionFind::new(regions.len()), [0; 2]);
        for (cell, region) in regions.iter().enumerate() {
            let earlier = [cell.checked_sub(cols), (cell % cols > 0).then(|| cell - 1)];
            for (joins, other) in joins.iter_mut().zip(earlier) {
                let other = other.filter(|&other| regions[other] == *region);
                *joins += usize::from(other.is_some_and(|other| pieces.union(cell, other)));
            }
        }
        joins[0] > 0 && joins[1] > 0 && regions.len() - joins[0] - joins[1] == count
    }
}

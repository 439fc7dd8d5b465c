//! `sum`, which takes its groups and its targets from the `require` that it resembles.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Builder;
use crate::problem::check::line;
use crate::problem::eval::Subject;
use crate::problem::model::{
    CellId, Interval, KindId, Move, Placement, Relation, Scope, Sum, Targets, Total,
};
use crate::syntax::ast::{Amount, Expr, Require, Statement, Tally};
use crate::text::{Result, Span};

/// What each placement adds. It is worked out only for those that count somewhere.
struct Values<'a> {
    expr: &'a Expr,
    known: FxHashMap<Placement, i64>,
}

impl<'a> Builder<'a> {
    pub(super) fn add_sum(
        &mut self,
        sum: &'a Require,
        value: &'a Expr,
        statement: &Statement,
    ) -> Result<()> {
        let mut values = Values { expr: value, known: FxHashMap::default() };
        let mut totals = Vec::new();
        for group in self.groups(sum, statement.span, Self::interval)?.1 {
            totals.push(Total {
                name: group.key,
                scope: group.line.map_or(Scope::Cells, Scope::Line),
                amount: group.amount,
                terms: self.terms(group.placements, &mut values)?,
            });
        }
        self.push_sum(&sum.amount, totals, statement)
    }

    pub(super) fn add_sum_around(
        &mut self,
        sum: &'a Tally,
        value: &'a Expr,
        statement: &Statement,
    ) -> Result<()> {
        let Relation::Around { moves, here } = self.relation(&sum.relation, statement.span)? else {
            unreachable!("the parser lets a sum have no other relation");
        };
        let mut values = Values { expr: value, known: FxHashMap::default() };
        let mut totals = Vec::new();
        for (scope, cells, amount) in self.scopes(sum, statement.span)? {
            let mut placements = self.reached(&cells, &moves, here, statement.span)?;
            // What overlaps a piece or an empty cell is not there while the total applies.
            if !matches!(scope, Scope::AroundCell(_)) {
                placements.retain(|&it| !self.problem.cells(it).any(|cell| cells.contains(&cell)));
            }
            let name = format!("the cells around {}", self.problem.board.cells_name(&cells));
            totals.push(Total { name, scope, amount, terms: self.terms(placements, &mut values)? });
        }
        self.push_sum(&sum.amount, totals, statement)
    }

    fn push_sum(
        &mut self,
        amount: &Amount,
        totals: Vec<Total>,
        statement: &Statement,
    ) -> Result<()> {
        let amount_varies = self.outline.needs(amount.exprs()).varies();
        let text = self.text(statement)?;
        self.problem.sums.push(Sum { text, amount_varies, totals });
        Ok(())
    }

    /// Each target with its cells and its amount. Pieces that agree in both are one target.
    fn scopes(
        &mut self,
        sum: &'a Tally,
        rule: Span,
    ) -> Result<Vec<(Scope, Vec<CellId>, Interval)>> {
        let of_cells = |targets: Vec<(CellId, Interval)>, scope: fn(CellId) -> Scope| {
            targets.into_iter().map(|(cell, amount)| (scope(cell), vec![cell], amount)).collect()
        };
        Ok(match self.targets(sum, rule, Self::interval)? {
            Targets::Cells(targets) => of_cells(targets, Scope::AroundCell),
            Targets::EmptyCells(targets) => of_cells(targets, Scope::AroundEmptyCell),
            Targets::Pieces(targets) => {
                let mut alike = BTreeMap::<_, Vec<Placement>>::new();
                for (piece, amount) in targets {
                    alike.entry((piece.cell, piece.footprint, amount)).or_default().push(piece);
                }
                let scope = |((_, _, amount), pieces): (_, Vec<Placement>)| {
                    let cells = self.problem.cells(pieces[0]).collect();
                    (Scope::AroundPiece(pieces), cells, amount)
                };
                alike.into_iter().map(scope).collect()
            }
        })
    }

    /// The placements that hold a cell to which the moves lead from one of `cells`, in order.
    fn reached(
        &mut self,
        cells: &[CellId],
        moves: &[Move],
        here: bool,
        rule: Span,
    ) -> Result<Vec<Placement>> {
        let lines = itertools::iproduct!(cells, moves);
        let ends = lines.flat_map(|(&from, step)| line(&self.problem.board, from, step));
        let ends = ends.chain(cells.iter().copied().filter(|_| here)).sorted_unstable().dedup();
        self.pace.advance(cells.len() * moves.len())?;
        let mut placements = Vec::new();
        for cell in ends {
            let before = placements.len();
            for kind in 0..self.problem.kinds.len() as KindId {
                let shapes = 0..self.problem.piece_of(kind).shapes.len();
                self.placements_on(kind, &shapes, cell, &mut placements);
            }
            self.spend(self.problem.kinds.len().max(placements.len() - before), rule)?;
        }
        Ok(placements.into_iter().sorted_unstable().dedup().collect())
    }

    fn terms(
        &self,
        placements: Vec<Placement>,
        values: &mut Values<'a>,
    ) -> Result<Vec<(Placement, i64)>> {
        let term = |placement: Placement| {
            if let Some(&value) = values.known.get(&placement) {
                return Ok((placement, value));
            }
            let value = self.value_of(placement, values.expr)?;
            values.known.insert(placement, value);
            Ok((placement, value))
        };
        placements.into_iter().map(term).collect()
    }

    /// The amount of a `sum`, perhaps on a cell.
    fn interval(&self, amount: &'a Amount, subject: Option<Subject>) -> Result<Interval> {
        self.ends(amount, subject, |expr| self.evaluator.integer_at(subject, expr))
    }
}

//! `require` with `attacking`, `attacked by` or `around`.

use itertools::Itertools;

use super::Builder;
use super::require::Reader;
use crate::problem::eval::Subject;
use crate::problem::model::{Amount, KindId, Placement, Relation, Tally, Targets};
use crate::problem::names::plural;
use crate::syntax::ast::{self, Cells, Statement, Target};
use crate::text::{Result, Span};

impl<'a> Builder<'a> {
    pub(super) fn add_tally(&mut self, tally: &'a ast::Tally, statement: &Statement) -> Result<()> {
        if let Some(value) = &tally.counted.value {
            return self.add_sum_around(tally, value, statement);
        }
        let rule = statement.span;
        let counted = self.kinds_of(&tally.counted.group, rule)?;
        let relation = self.relation(&tally.relation, rule)?;
        let targets = self.targets(tally, rule, Self::amount)?;
        if let (Targets::Pieces(targets), Relation::Attacking | Relation::AttackedBy) =
            (&targets, &relation)
        {
            self.check_attacks_allowed(&counted, targets, rule)?;
        }
        let tally = Tally {
            text: self.text(statement)?,
            counts_cells: tally.counted.cells && self.has_shapes(&counted),
            counted: self.kind_set(counted),
            relation,
            targets,
        };
        self.problem.tallies.push(tally);
        Ok(())
    }

    pub(super) fn relation(&mut self, relation: &ast::Relation, rule: Span) -> Result<Relation> {
        Ok(match relation {
            ast::Relation::Attacking => Relation::Attacking,
            ast::Relation::AttackedBy => Relation::AttackedBy,
            ast::Relation::Around(written) => {
                let parts = &self.outline.neighbourhoods[&written.span];
                let powers = self.moves.plain("around", written.span, parts, self.evaluator)?;
                self.spend(powers.moves.len(), rule)?;
                Relation::Around { moves: powers.moves, here: powers.here }
            }
        })
    }

    pub(super) fn targets<A: Copy>(
        &mut self,
        tally: &'a ast::Tally,
        rule: Span,
        read: Reader<'a, A>,
    ) -> Result<Targets<A>> {
        let varies = self.outline.needs(tally.amount.exprs()).varies();
        let shared = (!varies).then(|| read(self, &tally.amount, None)).transpose()?;
        let amount = |this: &Self, subject| {
            shared.map_or_else(|| read(this, &tally.amount, Some(subject)), Ok)
        };
        if let Target::Group(group) = &tally.target {
            let kinds = self.kinds_of(group, rule)?;
            let sites = self.sites(&kinds, Default::default(), &tally.cells, 2, rule)?;
            let mut placements = Vec::new();
            for &site in &sites.all {
                self.collect(&sites, site, &mut placements, rule)?;
            }
            let bound = |target: Placement| {
                let (cell, kind) = (target.cell as usize, self.identities[target.kind as usize]);
                let size = self.problem.cells(target).len() as u32;
                Ok((target, amount(self, Subject { cell, kind, size, ..Subject::default() })?))
            };
            let sorted = placements.into_iter().sorted_unstable().dedup();
            return Ok(Targets::Pieces(sorted.map(bound).collect::<Result<_>>()?));
        }
        let is_any_cell = matches!(tally.target, Target::Cell);
        let mut cells = self.select(&tally.cells, Subject::default())?;
        if !is_any_cell || matches!(tally.cells, Cells::All) {
            cells.retain(|&cell| self.is_open(cell));
        }
        self.spend(2 * cells.len(), rule)?;
        let bound =
            |cell| Ok((cell, amount(self, Subject { cell: cell as usize, ..Subject::default() })?));
        let bounds = cells.into_iter().map(bound).collect::<Result<_>>()?;
        Ok(if is_any_cell { Targets::Cells(bounds) } else { Targets::EmptyCells(bounds) })
    }

    fn check_attacks_allowed(
        &self,
        counted: &[KindId],
        targets: &[(Placement, Amount)],
        rule: Span,
    ) -> Result<()> {
        let needy = targets.iter().filter(|(_, amount)| amount.least > 0);
        for kind in needy.map(|(target, _)| target.kind).unique() {
            self.pace.advance(counted.len() * self.problem.truces.len())?;
            if !counted.iter().any(|&other| self.problem.ignores(kind, other)) {
                let kinds = plural(&self.problem.kind_name(kind));
                let message =
                    format!("this rule needs attacks that are banned, so it shuts out {kinds}");
                return Err(self.outline.error(rule, message).with_hint(
                    "allow them with `ignore attacks`; to keep pieces off cells, use `require 0`",
                ));
            }
        }
        Ok(())
    }
}

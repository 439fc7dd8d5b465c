//! The statements about a whole solution: `fix`, `cover`, `ignore`, `shield` and the like.

use fixedbitset::FixedBitSet;

use super::Builder;
use crate::problem::eval::Subject;
use crate::problem::limits::{MAX_RULE_SIZE, MAX_WARNINGS};
use crate::problem::loops;
use crate::problem::model::{
    Amount, Balance, CellId, KindId, Placement, RequiredGroup, Requirement, Terrain, Truce,
};
use crate::syntax::ast::{Cells, Form, Group, Pairs, Statement};
use crate::text::{ErrorKind, Result, Span, Warning, quote};

impl<'a> Builder<'a> {
    pub(super) fn add_rules(&mut self) -> Result<()> {
        // A rule may not need attacks that no truce allows, so the truces come first.
        for Statement { span, form, .. } in &self.outline.statements {
            if let Form::Ignore(pairs) = form {
                let truce = self.truce(pairs, *span)?;
                self.problem.truces.push(truce);
            }
        }
        for statement in &self.outline.statements {
            if !matches!(
                statement.form,
                Form::Block(_) | Form::Wall(_) | Form::Piece(_) | Form::Place(_)
            ) {
                self.each_round(statement, |this| this.add_rule(statement))?;
            }
        }
        self.problem.fixed.sort_unstable();
        self.problem.fixed.dedup();
        Ok(())
    }

    fn add_rule(&mut self, statement: &'a Statement) -> Result<()> {
        let span = statement.span;
        match &statement.form {
            Form::Fix(group, cells) => self.add_fix(group, cells, statement)?,
            Form::Require(require) => self.add_requirement(require, statement)?,
            Form::Tally(tally) => self.add_tally(tally, statement)?,
            Form::Forbid(expr, cells) => self.add_pattern(expr, cells, statement)?,
            Form::Balance(first, second) => {
                let left = self.kinds_of(&first.group, span)?;
                let right = self.kinds_of(&second.group, span)?;
                let counts_cells = [
                    first.cells && self.has_shapes(&left),
                    second.cells && self.has_shapes(&right),
                ];
                let text = self.text(statement)?;
                self.problem.balances.push(Balance { text, left, right, counts_cells });
            }
            Form::Connect(connect) => self.add_connection(connect, statement)?,
            Form::Cover(cells) => {
                for cell in self.select(cells, Subject::default())? {
                    self.problem.cover.set(cell as usize, self.is_open(cell));
                }
            }
            Form::Shield(group) => {
                let kinds = self.kinds_of(group, span)?;
                self.problem.shields.extend(kinds.into_iter().map(|kind| kind as usize));
            }
            Form::Symmetric(symmetries) => {
                let maps = self.cell_maps(symmetries)?;
                self.problem.symmetric.extend(maps);
            }
            _ => {}
        }
        Ok(())
    }

    /// Counts something that a rule is about to hold against the limit.
    pub(super) fn spend(&mut self, size: usize, rule: Span) -> Result<()> {
        self.rule_size = self.rule_size.saturating_add(size);
        if self.rule_size > MAX_RULE_SIZE {
            let message = format!(
                "the rules up to this one name more than the limit of {MAX_RULE_SIZE} placements"
            );
            return Err(self.outline.source.error(ErrorKind::TooLarge, rule, message));
        }
        Ok(self.pace.advance(size)?)
    }

    /// A statement on one line. For a round of a `for`, its values stand in place of the ranges.
    pub(super) fn text(&mut self, statement: &Statement) -> Result<String> {
        let Some(repeat) = &statement.repeat else {
            return Ok(self.outline.written(statement.span));
        };
        let body = self.outline.written(Span::new(statement.span.start, repeat.span.start));
        let text = format!("{body} for {}", loops::round(repeat, usize::MAX, &self.evaluator));
        self.spend(text.len() / size_of::<Placement>(), statement.span)?;
        Ok(text)
    }

    /// At most one warning a rule, and a few in all.
    pub(super) fn warn(&mut self, rule: Span, warning: impl FnOnce(&Self) -> Warning) {
        if self.problem.warnings.len() < MAX_WARNINGS && self.warned.replace(rule) != Some(rule) {
            let warning = warning(self).at(&self.outline.source, rule);
            self.problem.warnings.push(warning);
        }
    }

    pub(super) fn kind_set(&self, kinds: Vec<KindId>) -> FixedBitSet {
        let mut set = FixedBitSet::with_capacity(self.identities.len());
        set.extend(kinds.into_iter().map(|kind| kind as usize));
        set
    }

    pub(super) fn has_shapes(&self, kinds: &[KindId]) -> bool {
        kinds.iter().any(|&kind| self.shaped[kind as usize].is_some())
    }

    fn truce(&mut self, pairs: &'a Pairs, rule: Span) -> Result<Truce> {
        let all = self.kind_set((0..self.identities.len() as KindId).collect());
        let mut set = |group| self.kinds_of(group, rule).map(|it| self.kind_set(it));
        Ok(match pairs {
            Pairs::All => Truce::Between(all.clone(), all),
            Pairs::Within(group) => Truce::Between(set(group)?, set(group)?),
            Pairs::Between(left, right) => Truce::Between(set(left)?, set(right)?),
            Pairs::Colours { within: true, .. } => Truce::WithinColours,
            Pairs::Colours { within: false, .. } => Truce::BetweenColours,
            Pairs::Types { within: true } => Truce::WithinTypes,
            Pairs::Types { within: false } => Truce::BetweenTypes,
        })
    }

    fn add_fix(&mut self, group: &'a Group, cells: &'a Cells, statement: &Statement) -> Result<()> {
        let (rule, needs) = (statement.span, self.outline.needs(cells.condition()));
        let colour_by_cell =
            group.colour.as_deref().filter(|it| self.outline.needs([*it]).varies());
        let kinds = match colour_by_cell {
            Some(_) => self.kinds_with(group, None)?,
            None => self.kinds_of(group, rule)?,
        };
        if colour_by_cell.is_none() && kinds.len() > 1 {
            let piece = quote(&self.outline.written(group.span));
            let error = self
                .outline
                .error(group.span, format!("this `fix` does not say which colour of {piece}"));
            return Err(error.with_hint("name a colour before the piece, or add `of colour 1`"));
        }
        let sites = self.sites(&kinds, needs, cells, 1, rule)?;
        let mut groups = Vec::new();
        for on_cell in sites.all.chunk_by(|a, b| a.cell == b.cell) {
            let cell = on_cell[0].cell;
            let kind = match colour_by_cell {
                Some(number) => {
                    let subject = Subject { cell: cell as usize, ..Subject::default() };
                    let kinds = self.kinds_with(group, Some(self.colour(number, Some(subject))?));
                    kinds.map_err(|error| self.evaluator.on_cell(error, subject.cell))?[0]
                }
                None => kinds[0],
            };
            let selected = on_cell.iter().filter(|&&it| sites.variant(it).kind == kind);
            let selected: Vec<_> = selected.copied().collect();
            if selected.is_empty() {
                continue;
            }
            let mut placements = Vec::new();
            selected.iter().try_for_each(|&it| self.collect(&sites, it, &mut placements, rule))?;
            if placements.is_empty() {
                self.warn(rule, |this| this.unusable_fix(cell, kind));
            }
            if selected.len() == sites.variants.iter().filter(|it| it.kind == kind).count() {
                self.problem.fixed.push(Placement::single(cell, kind));
            } else {
                // Only some sizes will do, as in `fix tile where size == clue`.
                let name = self.problem.board.cell_name(cell);
                let mut group = RequiredGroup::empty(name, Amount { least: 1, most: 1 });
                group.placements = placements;
                group.merge(false);
                groups.push(group);
            }
        }
        if !groups.is_empty() {
            let text = self.text(statement)?;
            self.problem.requirements.push(Requirement { text, shared_amount: None, groups });
        }
        Ok(())
    }

    fn unusable_fix(&self, cell: CellId, kind: KindId) -> Warning {
        let why = match self.problem.board.terrain[cell as usize] {
            Terrain::Blocked => "that cell is blocked",
            Terrain::Wall => "that cell is a wall",
            Terrain::Open if self.problem.kinds[kind as usize].usable[cell as usize] => {
                "none of its shapes fits there"
            }
            Terrain::Open => "its `place` statement does not allow that cell",
        };
        let (kind, cell) = (self.problem.kind_name(kind), self.problem.board.cell_name(cell));
        Warning::new(format!("the {kind} cannot stand on {cell}, so there are no solutions"))
            .with_note(why)
    }
}

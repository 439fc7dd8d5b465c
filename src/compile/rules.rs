//! The items for everything but attacks: cells, `fix`, `require` and amounts.

use super::context::Context;
use super::draft::{Draft, Role, bounds_of};
use super::error::Result;
use super::origin::Origin;
use crate::matrix::{ItemId, Occurrence};
use crate::problem::{Amount, Placement};

pub(super) fn reserve(context: &Context) -> Result<()> {
    let (problem, budget) = (context.problem, &context.budget);
    let options = context.options.len() as u64;
    if problem.kinds.len() > 1 || context.options.has_shapes() {
        budget.reserve(options, "the placements")?;
    }
    let groups = problem.requirements.iter().flat_map(|rule| &rule.groups);

    let required: usize = groups.map(|group| group.placements.len()).sum();
    let balanced = options * problem.balances.len() as u64;
    budget.reserve(required as u64 + balanced, "the `require` statements")
}

pub(super) fn write(context: &Context, draft: &mut Draft) -> Result<()> {
    let mut writer = Writer { context, draft, occurrences: Vec::new() };
    writer.cells()?;
    writer.fixed()?;
    writer.requirements()?;
    writer.amounts()?;
    writer.balances()
}

struct Writer<'a> {
    context: &'a Context<'a>,
    draft: &'a mut Draft,
    /// Those of the next item.
    occurrences: Vec<Occurrence>,
}

impl Writer<'_> {
    fn hold(&mut self, placement: Placement, times: u32) {
        let option = self.context.options.find(placement).filter(|_| times > 0);
        self.occurrences.extend(option.map(|option| Occurrence::weighted(option, times)));
    }

    fn push(&mut self, origin: Origin, amount: Amount, role: Role) -> Result<ItemId> {
        self.context.budget.spend(self.occurrences.len())?;
        let bounds = bounds_of(amount, &self.occurrences);
        self.draft.push_weighted(origin, bounds, role, &mut self.occurrences)
    }

    /// The role of items that each stand for one cell.
    fn by_cell(&mut self) -> Role {
        if self.context.options.has_shapes() { Role::Other } else { self.draft.new_layer() }
    }

    fn cells(&mut self) -> Result<()> {
        let options = &self.context.options;
        if self.context.problem.kinds.len() < 2 && !options.has_shapes() {
            return Ok(());
        }
        let role = self.by_cell();
        for cell in self.context.grid.cells() {
            self.occurrences.extend(options.on(cell).map(Occurrence::plain));
            if !self.occurrences.is_empty() {
                self.push(Origin::Cell(cell), Amount { least: 0, most: 1 }, role)?;
            }
        }
        Ok(())
    }

    fn fixed(&mut self) -> Result<()> {
        let role = self.by_cell();
        for &Placement { cell, kind, .. } in &self.context.problem.fixed {
            self.occurrences
                .extend(self.context.options.of_kind_on(kind, cell).map(Occurrence::plain));
            self.push(Origin::Fix { cell, kind }, Amount { least: 1, most: 1 }, role)?;
        }
        Ok(())
    }

    fn requirements(&mut self) -> Result<()> {
        let requirements = &self.context.problem.requirements;
        if requirements.is_empty() {
            return Ok(());
        }
        let mut last_layer = vec![Role::Other; self.context.options.len()];
        for (statement, requirement) in (0..).zip(requirements) {
            let mut layer = self.draft.new_layer();
            for (group, members) in (0..).zip(&requirement.groups) {
                for (index, &placement) in members.placements.iter().enumerate() {
                    self.hold(placement, members.times.get(index).copied().unwrap_or(1));
                }
                let options =
                    || self.occurrences.iter().map(|occurrence| occurrence.option as usize);
                // Without shapes the groups of one key are disjoint, so this is the next key.
                if options().any(|option| last_layer[option] == layer) {
                    layer = self.draft.new_layer();
                }
                options().for_each(|option| last_layer[option] = layer);
                let origin = Origin::Require { statement, group };
                self.push(origin, members.amount, layer)?;
            }
        }
        Ok(())
    }

    fn amounts(&mut self) -> Result<()> {
        let layer = self.draft.new_layer();
        for (kind, details) in (0..).zip(&self.context.problem.kinds) {
            self.context.problem.placements_of(kind).for_each(|placement| self.hold(placement, 1));
            let item = self.push(Origin::Amount(kind), details.amount, layer)?;
            self.draft.amounts.push(item);
        }
        Ok(())
    }

    /// A placement on both sides weighs only on the side where it counts more.
    fn balances(&mut self) -> Result<()> {
        let problem = self.context.problem;
        for (statement, balance) in (0..).zip(&problem.balances) {
            let sides = [&balance.left, &balance.right];
            let mut occurrences = [Vec::new(), Vec::new()];
            let mut totals = [Amount { least: 0, most: 0 }; 2];
            for (kind, details) in (0..).zip(&problem.kinds) {
                self.context.budget.spend(details.usable.len())?;
                let counts = sides.map(|kinds| usize::from(kinds.contains(&kind)));
                for (own, other) in [(0, 1), (1, 0)].into_iter().filter(|&(own, _)| counts[own] > 0)
                {
                    let (mut placements, mut lightest, mut heaviest) = (0, u64::MAX, 0);
                    for placement in problem.placements_of(kind) {
                        let sizes = balance
                            .counts_cells
                            .map(|it| if it { problem.cells(placement).len() } else { 1 });
                        let weight = sizes[own].saturating_sub(counts[other] * sizes[other]);
                        let option = self.context.options.find(placement).filter(|_| weight > 0);
                        occurrences[own]
                            .extend(option.map(|it| Occurrence::weighted(it, weight as u32)));
                        (lightest, heaviest) =
                            (lightest.min(weight as u64), heaviest.max(weight as u64));
                        placements += 1;
                    }
                    let (total, Amount { least, most }) = (&mut totals[own], details.amount);
                    total.least =
                        total.least.saturating_add(least.saturating_mul(lightest.min(heaviest)));
                    total.most += most.min(placements) * heaviest;
                }
            }
            let [a, b] = totals;
            let common = Amount { least: a.least.max(b.least), most: a.most.min(b.most) };
            let mut side = |first: bool| {
                let occurrences = &mut occurrences[usize::from(!first)];
                let (origin, bounds) =
                    (Origin::Balance { statement, first }, bounds_of(common, occurrences));
                self.draft.push_balanced(origin, bounds, occurrences)
            };
            let pair = (side(true)?, side(false)?);
            // Where the common amount is known, the bounds say it all.
            if common.most > common.least {
                self.draft.balances.push(pair);
            }
        }
        Ok(())
    }
}

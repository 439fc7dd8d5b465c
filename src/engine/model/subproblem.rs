//! A matrix as the strategies see it, and the way from its solutions back to the original's.
//!
//! A solution costs the offset and its options' costs, which is what it costs in the original.
//! Only the subproblem of a whole matrix has balances, and few methods are given that one.

use std::borrow::Cow;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::partial::Partial;
use super::root::Decision;
use super::shape::{Occurrences, partitions};
use crate::matrix::{
    Bounds, Connection, Cost, Entry, ItemId, Lists, Matrix, Occurrence, OptionId, Permutation,
};

#[derive(Default)]
pub(crate) struct Subproblem<'m> {
    /// Its own costs do not count.
    pub matrix: Cow<'m, Matrix>,
    /// Empty where every solution costs the same.
    pub costs: Vec<Cost>,
    /// What every solution costs beyond its options.
    pub offset: Cost,
    /// The original options that each option stands for, unless that is itself.
    pub origin: Option<Lists<OptionId>>,
    /// Original options that every solution has.
    pub taken: Vec<OptionId>,
    /// The relaxation's prices before any decision, and their bound, once a search has needed them.
    pub first_prices: OnceLock<(Vec<f32>, Cost)>,
    /// For a matrix that came without any.
    pub found_symmetries: OnceLock<Vec<Permutation>>,
    /// The same with cuts as further items, and prices for them, once a linear program has found any.
    pub with_cuts: OnceLock<std::sync::Arc<Subproblem<'static>>>,
    occurrences: OnceLock<Occurrences>,
    totals: OnceLock<Vec<u32>>,
    partition: OnceLock<Option<Vec<ItemId>>>,
}

impl<'m> Subproblem<'m> {
    pub fn of(matrix: &'m Matrix) -> Self {
        Self::priced(Cow::Borrowed(matrix), matrix.costs.clone().unwrap_or_default())
    }

    /// Moves into the offset what every solution pays for an item that it holds a fixed number
    /// of times. Weights near 10^15 then shrink to their differences, and equal ones vanish.
    pub fn priced(matrix: Cow<'m, Matrix>, mut costs: Vec<Cost>) -> Self {
        let (mut offset, occurrences) = (0, OnceLock::new());
        if !costs.is_empty() {
            let occurrences = occurrences.get_or_init(|| matrix.occurrences());
            for (bounds, occurrences) in matrix.items.iter().zip(occurrences.iter()) {
                if bounds.lo != bounds.hi || bounds.lo == 0 {
                    continue;
                }
                let per_unit =
                    |it: &Occurrence| costs[it.option as usize].div_euclid(it.weight().into());
                let least = occurrences.iter().map(per_unit).min().unwrap_or(0);
                for it in occurrences {
                    costs[it.option as usize] -= least * Cost::from(it.weight());
                }
                offset += least * Cost::from(bounds.lo);
            }
        }
        if costs.iter().all(|&cost| cost == 0) {
            costs.clear();
        }
        Self { matrix, costs, offset, occurrences, ..Self::default() }
    }

    /// Other items or costs for the same options.
    pub fn with(&self, matrix: Matrix, costs: Vec<Cost>) -> Subproblem<'static> {
        debug_assert_eq!(matrix.option_count(), self.matrix.option_count());
        let priced = Subproblem::priced(Cow::Owned(matrix), costs);
        let (origin, taken) = (self.origin.clone(), self.taken.clone());
        Subproblem { offset: priced.offset + self.offset, origin, taken, ..priced }
    }

    pub fn standing_for(self, origin: Lists<OptionId>) -> Self {
        Self { origin: Some(origin), ..self }
    }

    pub fn symmetries(&self) -> &[Permutation] {
        self.found_symmetries.get().unwrap_or(&self.matrix.symmetries)
    }

    pub fn occurrences(&self) -> &Occurrences {
        self.occurrences.get_or_init(|| self.matrix.occurrences())
    }

    /// By item: its count if every option were taken. It needs no occurrence lists.
    pub fn totals(&self) -> &[u32] {
        self.totals.get_or_init(|| totals(&self.matrix, self.matrix.options.values().iter()))
    }

    /// Whether the item's bounds rule anything out.
    pub fn binds(&self, item: ItemId) -> bool {
        self.matrix.bounds(item).bind(self.totals()[item as usize])
    }

    /// 1..=1 items of which each usable option holds exactly one.
    pub fn partition(&self) -> Option<&[ItemId]> {
        self.partition
            .get_or_init(|| partitions(&self.matrix, self.occurrences()).next())
            .as_deref()
    }

    pub fn cost(&self, option: OptionId) -> Cost {
        self.costs.get(option as usize).copied().unwrap_or(0)
    }

    pub fn total_cost(&self, options: &[OptionId]) -> Cost {
        options.iter().map(|&option| self.cost(option)).sum()
    }

    /// No solution costs less than the offset plus this.
    pub fn cost_floor(&self) -> Cost {
        self.costs.iter().filter(|&&cost| cost < 0).sum()
    }

    /// A solution in the original's options, in order.
    pub fn restore(&self, options: &[OptionId]) -> Vec<OptionId> {
        let mut solution = Vec::with_capacity(self.taken.len() + options.len());
        self.restore_into(options, &mut solution);
        solution.sort_unstable();
        solution
    }

    /// The same in no order, and in place of what `solution` held.
    pub fn restore_into(&self, options: &[OptionId], solution: &mut Vec<OptionId>) {
        solution.clone_from(&self.taken);
        match &self.origin {
            Some(origin) => solution.extend(options.iter().flat_map(|&option| &origin[option])),
            None => solution.extend(options),
        }
    }

    /// The reverse of `restore`, if this has such a solution.
    pub fn locate(&self, original: &[OptionId]) -> Option<Vec<OptionId>> {
        let is_taken = |&option: &OptionId| {
            let own = self.origin.as_ref().map_or(Some(&option), |origin| origin[option].first());
            own.is_some_and(|own| original.binary_search(own).is_ok())
        };
        let options: Vec<OptionId> = self.matrix.option_ids().filter(is_taken).collect();
        self.matrix.is_solution(&options).then_some(options)
    }

    /// What remains after the decisions, with the number that each remaining option has here.
    /// `None` if they plainly leave no solution. A taken option that is part of a connection
    /// remains too, and holds only a 1..=1 item of its own.
    pub fn restrict(
        &self,
        decisions: impl Iterator<Item = Decision>,
    ) -> Option<(Subproblem<'static>, Vec<OptionId>)> {
        let mut partial = Partial::new(&self.matrix);
        let mut decided = vec![false; self.matrix.option_count()];
        let mut taken = Vec::new();
        for decision in decisions {
            if let Decision::Take(option) = decision {
                if decided[option as usize] || !partial.fits(option) {
                    return None;
                }
                partial.add(option);
                taken.push(option);
            }
            decided[decision.option() as usize] = true;
        }
        let is_live = |&option: &OptionId| !decided[option as usize] && partial.fits(option);
        let mut live: Vec<OptionId> = self.matrix.option_ids().filter(is_live).collect();
        let totals =
            totals(&self.matrix, live.iter().flat_map(|&option| &self.matrix.options[option]));
        let mut remaining = Vec::with_capacity(totals.len());
        for (item, &total) in self.matrix.item_ids().zip(&totals) {
            let (Bounds { lo, hi }, times) = (self.matrix.bounds(item), partial.times(item));
            let lo = lo.saturating_sub(times);
            // With no room left, the live options are those that share its tint.
            let room = hi.saturating_sub(times);
            let hi =
                if room == 0 || (room >= total && room > lo) { Bounds::UNLIMITED } else { room };
            if total < lo || hi < lo {
                return None;
            }
            remaining.push((lo > 0 || hi < total).then_some(Bounds { lo, hi }));
        }
        let connected: FxHashSet<OptionId> =
            self.matrix.connections.iter().flat_map(Connection::options).collect();
        let kept: FxHashSet<_> = taken.extract_if(.., |it| connected.contains(it)).collect();
        live.extend(&kept);
        live.sort();
        let mut rest = self.select(&live, |item| remaining[item as usize]);
        if !kept.is_empty() {
            force(rest.matrix.to_mut(), |option| kept.contains(&live[option as usize]));
        }
        rest.offset = self.offset + self.total_cost(&taken);
        rest.taken = self.restore(&taken);
        Some((rest, live))
    }

    /// These options alone, which are in order, on those of their items to which `bounds` gives any.
    pub fn select(
        &self,
        options: &[OptionId],
        bounds: impl Fn(ItemId) -> Option<Bounds>,
    ) -> Subproblem<'static> {
        let placements = self.matrix.placements(options);
        let entries = |&option: &OptionId| self.matrix.options[option].iter();
        let mut items: Vec<ItemId> = options.iter().flat_map(entries).map(|e| e.item).collect();
        items.sort_unstable();
        items.dedup();
        items.retain(|&item| bounds(item).is_some());
        let renumber = |entry: &Entry| {
            let item = items.binary_search(&entry.item).ok()? as ItemId;
            Some(Entry { item, ..*entry })
        };
        let number = |option| Some(options.binary_search(&option).ok()? as OptionId);
        let matrix = Matrix {
            connections: self.matrix.connections.iter().map(|it| it.renumbered(number)).collect(),
            items: items.iter().filter_map(|&item| bounds(item)).collect(),
            options: options.iter().map(|option| entries(option).filter_map(renumber)).collect(),
            auxiliaries: options.len() - placements.len(),
            ranks: placements.iter().map(|&option| self.matrix.ranks_of(option)).collect(),
            ..Matrix::default()
        };
        let origin = |&option: &OptionId| match &self.origin {
            Some(origin) => origin[option].to_vec(),
            None => vec![option],
        };
        let costs = options.iter().filter_map(|&option| self.costs.get(option as usize).copied());
        Subproblem {
            matrix: Cow::Owned(matrix),
            costs: costs.collect(),
            origin: Some(options.iter().map(origin).collect()),
            ..Subproblem::default()
        }
    }

    /// Options that share no item with the others, at their original costs and with the
    /// symmetries that keep them.
    pub fn part(&self, options: &[OptionId], original: &Matrix) -> Subproblem<'static> {
        let part = self.select(options, |item| Some(self.matrix.bounds(item)));
        let symmetries = self.symmetries_within(options);
        let origin = part.origin.unwrap_or_default();
        let costs = origin.iter().map(|options| original.total_cost(options)).collect();
        let matrix = Matrix { symmetries, ..part.matrix.into_owned() };
        Subproblem::priced(Cow::Owned(matrix), costs).standing_for(origin)
    }

    /// The symmetries, and products of two, that map these options to themselves, in their numbers.
    pub fn symmetries_within(&self, options: &[OptionId]) -> Vec<Permutation> {
        let own = self.matrix.placements(options);
        let maps = &self.matrix.symmetries;
        let pairs = maps.iter().enumerate().flat_map(|(index, first)| {
            maps[..index].iter().map(Some).chain([None]).map(move |second| (first, second))
        });
        let within = |(first, second): (&Permutation, Option<&Permutation>)| {
            let images = own.iter().map(|&option| first[option as usize]);
            let images = images.map(|image| second.map_or(image, |second| second[image as usize]));
            images.map(|image| Some(own.binary_search(&image).ok()? as OptionId)).collect()
        };
        pairs.filter_map(within).collect()
    }
}

fn totals<'e>(matrix: &Matrix, entries: impl Iterator<Item = &'e Entry>) -> Vec<u32> {
    let mut totals = vec![0; matrix.items.len()];
    entries.for_each(|entry| totals[entry.item as usize] += entry.weight());
    totals
}

/// Gives each of these options a new 1..=1 item in place of all its entries.
fn force(matrix: &mut Matrix, is_forced: impl Fn(OptionId) -> bool) {
    let mut options = Lists::default();
    for option in matrix.option_ids() {
        if is_forced(option) {
            options.push([Entry::plain(matrix.items.len() as ItemId)]);
            matrix.items.push(Bounds::PRIMARY);
        } else {
            options.push(matrix.options[option].iter().copied());
        }
    }
    matrix.options = options;
}

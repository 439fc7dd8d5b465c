//! The subproblems that a question adds up: one for each common amount of the balanced items,
//! one for each subcase, and, for Burnside's lemma, one for each map under which solutions must
//! stay as they are.
//!
//! A variant keeps the original's option numbers, so its roots can be stored.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::shape::exclusive_items;
use super::subproblem::Subproblem;
use crate::engine::Refusal;
use crate::matrix::{Bounds, Entry, ItemId, Lists, Matrix, Occurrence, OptionId};

const MOST_VARIANTS: usize = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Variant {
    /// Only solutions that this map of the matrix's equivalence leaves as they are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixed_by: Option<usize>,
    /// How often the two items of each of the matrix's balances are held.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub amounts: Vec<u32>,
    /// One of the matrix's subcases, and how many it stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subcase: Option<(u32, u32)>,
}

impl Variant {
    pub fn all(matrix: &Matrix, burnside: bool) -> Result<Vec<Self>, Refusal> {
        let maps = if burnside { matrix.equivalence.maps.len() } else { 0 };
        let folds = std::iter::once(None).chain((0..maps).map(Some));
        let mut variants: Vec<Self> =
            folds.map(|fixed_by| Self { fixed_by, ..Self::default() }).collect();
        for &(left, right) in &matrix.balances {
            let (left, right) = (reach(matrix, left), reach(matrix, right));
            let amounts = left.lo.max(right.lo)..=left.hi.min(right.hi);
            if variants.len().saturating_mul(amounts.clone().count()) > MOST_VARIANTS {
                return Err(Refusal::Unsupported(format!(
                    "the groups that must be equally many have more than {MOST_VARIANTS} \
                     combinations of sizes; give them narrower amounts"
                )));
            }
            let widen = |variant: Self| amounts.clone().map(move |amount| variant.with(amount));
            variants = variants.into_iter().flat_map(widen).collect();
        }
        Ok(variants)
    }

    fn with(&self, amount: u32) -> Self {
        Self { amounts: [&self.amounts[..], &[amount]].concat(), ..*self }
    }

    /// Its part in each subcase, or with `by_orbits` in one of each orbit. They are shuffled, so
    /// that the first few are a fair sample.
    pub fn divided(&self, matrix: &Matrix, by_orbits: bool) -> Vec<Self> {
        let Some(subcases) = &matrix.subcases else {
            return vec![self.clone()];
        };
        let weight = |subcase: u32| match self.fixed_by {
            Some(map) => {
                let (map, taken) = (&matrix.equivalence.maps[map], &subcases.taken[subcase]);
                let stays =
                    |&option: &OptionId| map[option as usize].is_some_and(|it| taken.contains(&it));
                taken.iter().all(stays).into()
            }
            None if by_orbits => subcases.weights[subcase as usize],
            None => 1,
        };
        let all = (0..subcases.taken.len() as u32).map(|subcase| (subcase, weight(subcase)));
        let mut kept: Vec<_> = all.filter(|&(_, weight)| weight > 0).collect();
        kept.sort_unstable_by_key(|&(subcase, _)| (subcase + 1).wrapping_mul(0x9E37_79B9));
        kept.into_iter().map(|subcase| Self { subcase: Some(subcase), ..self.clone() }).collect()
    }

    /// How many times each of its solutions counts.
    pub fn weight(&self) -> u64 {
        self.subcase.map_or(1, |(_, weight)| weight.into())
    }

    pub fn fits(&self, matrix: &Matrix) -> bool {
        let Matrix { equivalence, balances, .. } = matrix;
        let is_map = |map| equivalence.keeps_solutions && map < equivalence.maps.len();
        let subcases = matrix.subcases.as_ref().map_or(0, |subcases| subcases.taken.len());
        self.amounts.len() == balances.len()
            && self.fixed_by.is_none_or(is_map)
            && self.subcase.is_none_or(|(subcase, _)| (subcase as usize) < subcases)
    }

    /// How many options its roots may name.
    pub fn option_count(&self, matrix: &Matrix) -> usize {
        let tied = self.fixed_by.filter(|_| !matrix.connections.is_empty());
        matrix.option_count() + tied.map_or(0, |map| cycles(&matrix.equivalence.maps[map]).len())
    }

    /// `whole` is a matrix as it stands, with its own costs.
    pub fn subproblem<'m>(&self, whole: &Arc<Subproblem<'m>>) -> Arc<Subproblem<'m>> {
        if *self == Self::default() {
            return Arc::clone(whole);
        }
        let original = &*whole.matrix;
        let mut simpler = self.subcase.map(|(subcase, _)| original.subcase(subcase));
        if let Some(simpler) = simpler.take_if(|_| self.fixed_by.is_none()) {
            let costs = simpler.costs.clone().unwrap_or_default();
            return Arc::new(Subproblem::priced(Cow::Owned(simpler), costs));
        }
        let matrix = simpler.as_ref().unwrap_or(original);
        let mut variant = Matrix {
            items: matrix.items.clone(),
            auxiliaries: matrix.auxiliaries,
            connections: matrix.connections.clone(),
            ranks: matrix.ranks.clone(),
            ..Matrix::default()
        };
        for (&(left, right), &amount) in matrix.balances.iter().zip(&self.amounts) {
            for item in [left, right] {
                if variant.bounds(item).contains(amount) {
                    variant.items[item as usize] = Bounds { lo: amount, hi: amount };
                } else {
                    // No option holds the new item, so there is no solution.
                    variant.items.push(Bounds::PRIMARY);
                }
            }
        }
        Arc::new(match self.fixed_by {
            Some(map) if matrix.connections.is_empty() => {
                fold(matrix, variant, &original.equivalence.maps[map])
            }
            Some(map) => tie(matrix, variant, &original.equivalence.maps[map]),
            None => {
                variant.options = matrix.options.clone();
                variant.symmetries = keeping_amounts(matrix, &variant);
                Subproblem::priced(Cow::Owned(variant), matrix.costs.clone().unwrap_or_default())
            }
        })
    }
}

/// How often an item can be held. An option belongs to its largest 0..=1 item, and each of those
/// gives at most one option.
fn reach(matrix: &Matrix, item: ItemId) -> Bounds {
    let occurrences = matrix.occurrences();
    let exclusive = exclusive_items(matrix, &occurrences);
    let mut claimed = vec![false; matrix.items.len()];
    let heaviest = occurrences[item].iter().map(|it| it.weight()).max().unwrap_or(0);
    let mut most = 0u32;
    for &Occurrence { option, .. } in &occurrences[item] {
        let items = matrix.options[option].iter().map(|entry| entry.item);
        let items = items.filter(|&other| exclusive[other as usize]);
        if !items.clone().any(|other| claimed[other as usize]) {
            most = most.saturating_add(heaviest);
            if let Some(largest) = items.max_by_key(|&other| occurrences[other].len()) {
                claimed[largest as usize] = true;
            }
        }
    }
    let Bounds { lo, hi } = matrix.bounds(item);
    Bounds { lo, hi: hi.min(most) }
}

/// The symmetries that take each balanced item to one with the same amount.
fn keeping_amounts(matrix: &Matrix, variant: &Matrix) -> Vec<Vec<OptionId>> {
    let occurrences = matrix.occurrences();
    let balanced = || matrix.balances.iter().flat_map(|&(left, right)| [left, right]);
    let keeps = |symmetry: &&Vec<OptionId>| {
        balanced().all(|item| {
            let image = |it: &Occurrence| {
                Some(Occurrence { option: *symmetry.get(it.option as usize)?, ..*it })
            };
            let Some(mut image) = occurrences[item].iter().map(image).collect::<Option<Vec<_>>>()
            else {
                return false;
            };
            image.sort_unstable();
            balanced().any(|other| {
                variant.bounds(other) == variant.bounds(item) && occurrences[other] == image
            })
        })
    };
    matrix.symmetries.iter().filter(keeps).cloned().collect()
}

/// Merges each cycle of the map into its first option, since a solution that the map leaves as
/// it is has all of a cycle or none. The other options hold an item that none may hold.
fn fold(matrix: &Matrix, mut folded: Matrix, map: &[Option<OptionId>]) -> Subproblem<'static> {
    let barred = Entry::plain(folded.items.len() as ItemId);
    folded.items.push(Bounds { lo: 0, hi: 0 });
    let mut origin = Lists::default();
    let mut costs = Vec::new();
    for first in matrix.option_ids() {
        let next = |&option: &OptionId| map.get(option as usize)?.filter(|&image| image != first);
        let cycle: Vec<OptionId> = std::iter::successors(Some(first), next).collect();
        let mut entries: Vec<Entry> =
            cycle.iter().flat_map(|&o| &matrix.options[o]).copied().collect();
        entries.sort_unstable();
        let merged = entries.chunk_by(|a, b| a.item == b.item);
        let merged: Option<Vec<Entry>> =
            merged.map(|same| merge(same, folded.bounds(same[0].item))).collect();
        let is_first = cycle.iter().all(|&option| option >= first);
        folded.options.push(merged.filter(|_| is_first).unwrap_or(vec![barred]));
        costs.push(matrix.total_cost(&cycle));
        origin.push(cycle);
    }
    Subproblem::priced(Cow::Owned(folded), costs).standing_for(origin)
}

/// One entry for several on the same item, unless they pass its upper bound together.
fn merge(entries: &[Entry], Bounds { lo, hi }: Bounds) -> Option<Entry> {
    let first = entries[0];
    let agree = first.tint() != 0 && entries.iter().all(|&entry| entry == first);
    let weight = entries.iter().map(|entry| entry.weight()).sum();
    match () {
        () if hi == 0 => None,
        () if agree => Some(first),
        () if lo <= 1 && hi == Bounds::UNLIMITED => Some(Entry::plain(first.item)),
        () => (weight <= hi).then(|| Entry::weighted(first.item, weight)),
    }
}

/// Says the same as [`fold`] where options cannot be merged, because a merged one would join the
/// vertices of a connection. The options of a cycle share a new auxiliary that means "none".
fn tie(matrix: &Matrix, mut tied: Matrix, map: &[Option<OptionId>]) -> Subproblem<'static> {
    let cycles = cycles(map);
    let mut ties = vec![None; matrix.option_count()];
    for &option in cycles.values() {
        ties[option as usize] = Some(Entry::plain(tied.items.len() as ItemId));
        tied.items.push(Bounds::PRIMARY);
    }
    for (entries, &tie) in matrix.options.iter().zip(&ties) {
        tied.options.push(entries.iter().copied().chain(tie));
    }
    let mut origin: Lists<OptionId> = matrix.option_ids().map(|option| [option]).collect();
    for cycle in cycles.iter() {
        tied.options.push(cycle.iter().filter_map(|&option| ties[option as usize]));
        origin.push([]);
    }
    tied.auxiliaries += cycles.len();
    let costs = origin.iter().map(|options| matrix.total_cost(options)).collect();
    Subproblem::priced(Cow::Owned(tied), costs).standing_for(origin)
}

/// The cycles of a permutation, without the options that it leaves in place.
fn cycles(map: &[Option<OptionId>]) -> Lists<OptionId> {
    let cycle = |first: OptionId| {
        let next = |&option: &OptionId| map[option as usize].filter(|&image| image != first);
        let cycle: Vec<OptionId> = std::iter::successors(Some(first), next).collect();
        (cycle.len() > 1 && cycle.iter().all(|&option| option >= first)).then_some(cycle)
    };
    (0..map.len() as OptionId).filter_map(cycle).collect()
}

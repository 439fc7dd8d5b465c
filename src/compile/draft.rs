//! The matrix while it is being written: item by item, each with the options that hold it.

use num_integer::gcd;
use rustc_hash::FxHashMap;

use super::budget::{check_auxiliaries, check_size};
use super::context::Context;
use super::error::{CompileError, Result};
use super::origin::Origin;
use crate::matrix::{
    Bounds, ItemId, Lists, Mark, Occurrence, OptionId, WEIGHT_LIMIT, total_weight,
};
use crate::problem::Amount;

/// How an item takes part in counting arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// One of a run of untinted items of which no two share an option, such as the rows.
    Layer(u32),
    /// A clique that may overlap its neighbours.
    Tile,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub bounds: Bounds,
    pub origin: Origin,
    pub role: Role,
    pub tinted: bool,
    /// Whether some option has a weight above 1 on it.
    pub weighted: bool,
    /// False once it is merged into another item or dropped.
    pub live: bool,
}

#[derive(Default)]
pub(super) struct Draft {
    /// How many there are, with the auxiliaries, which come last.
    pub options: usize,
    pub auxiliaries: usize,
    pub items: Vec<Item>,
    /// One list an item, in the form that [`normalize`] gives.
    pub occurrences: Lists<Occurrence>,
    pub balances: Vec<(ItemId, ItemId)>,
    /// For each kind, the item that all its options hold.
    pub amounts: Vec<ItemId>,
    layers: u32,
}

impl Draft {
    pub fn new(options: usize) -> Self {
        Self { options, ..Self::default() }
    }

    pub fn new_layer(&mut self) -> Role {
        self.layers += 1;
        Role::Layer(self.layers - 1)
    }

    pub fn layer_count(&self) -> usize {
        self.layers as usize
    }

    pub fn new_auxiliary(&mut self) -> Result<OptionId> {
        (self.options, self.auxiliaries) = (self.options + 1, self.auxiliaries + 1);
        check_auxiliaries(self.auxiliaries)?;
        Ok(self.options as OptionId - 1)
    }

    pub fn live_ids(&self) -> impl Iterator<Item = ItemId> {
        self.ids().filter(|&item| self.item(item).live)
    }

    pub fn ids(&self) -> std::ops::Range<ItemId> {
        0..self.items.len() as ItemId
    }

    pub fn item(&self, item: ItemId) -> &Item {
        &self.items[item as usize]
    }

    pub fn size(&self, item: ItemId) -> usize {
        self.occurrences.span(item).len()
    }

    /// The item's count if every option were taken.
    pub fn total(&self, item: ItemId) -> u32 {
        match self.item(item).weighted {
            true => total_weight(&self.occurrences[item]),
            false => self.size(item) as u32,
        }
    }

    /// Adds an item that each of the options holds once, and empties `holders` for the next.
    pub fn push(
        &mut self,
        origin: Origin,
        bounds: Bounds,
        role: Role,
        occurrences: &mut Vec<Occurrence>,
    ) -> Result<ItemId> {
        // Holders come ray by ray, and this sort merges such runs.
        occurrences.sort();
        occurrences.dedup();
        self.push_sorted(origin, bounds, role, occurrences)
    }

    /// The same for an untinted item with weights, which add up where an option is listed twice.
    /// They become as small as they can be.
    pub fn push_weighted(
        &mut self,
        origin: Origin,
        mut bounds: Bounds,
        role: Role,
        occurrences: &mut Vec<Occurrence>,
    ) -> Result<ItemId> {
        add_up(occurrences)?;
        if has_weights(occurrences) {
            bounds = lighten(bounds, occurrences);
        }
        self.push_sorted(origin, bounds, role, occurrences)
    }

    /// The same with the weights as they are, which the two items of a balance need.
    pub fn push_balanced(
        &mut self,
        origin: Origin,
        bounds: Bounds,
        occurrences: &mut Vec<Occurrence>,
    ) -> Result<ItemId> {
        add_up(occurrences)?;
        self.push_sorted(origin, bounds, Role::Other, occurrences)
    }

    fn push_sorted(
        &mut self,
        origin: Origin,
        bounds: Bounds,
        role: Role,
        occurrences: &mut Vec<Occurrence>,
    ) -> Result<ItemId> {
        // Estimates are checked before anything is written, but greedy cliques can outgrow theirs.
        let entries = self.occurrences.values().len() + occurrences.len();
        check_size(entries as u64, "the pieces' attacks")?;
        let tinted = normalize(occurrences);
        let weighted = has_weights(occurrences);
        debug_assert!(
            occurrences.is_sorted_by(|a, b| a.option < b.option),
            "an option is listed once"
        );
        let role = if weighted { Role::Other } else { role };
        self.occurrences.push(occurrences.iter().copied());
        occurrences.clear();
        self.items.push(Item { bounds, origin, role, tinted, weighted, live: true });
        Ok(self.items.len() as ItemId - 1)
    }

    /// The live items with the images of their holders, among so many `options`. Holders that
    /// have one image add up, or agree on their tint.
    pub fn rewritten(
        &self,
        context: &Context,
        options: usize,
        image: impl Fn(&Occurrence) -> Option<Occurrence>,
    ) -> Result<Self> {
        let mut draft = Self { options, auxiliaries: self.auxiliaries, ..Self::default() };
        let mut numbers = vec![0; self.items.len()];
        let occurrences = &mut Vec::new();
        for item in self.live_ids() {
            context.budget.spend(self.size(item) + self.balances.len())?;
            occurrences.extend(self.occurrences[item].iter().filter_map(&image));
            let Item { origin, bounds, tinted, .. } = *self.item(item);
            numbers[item as usize] = if tinted {
                draft.push(origin, bounds, Role::Other, occurrences)?
            } else if self.balances.iter().any(|&(a, b)| item == a || item == b) {
                draft.push_balanced(origin, bounds, occurrences)?
            } else {
                draft.push_weighted(origin, bounds, Role::Other, occurrences)?
            };
        }
        let balances = self.balances.iter();
        draft.balances =
            balances.map(|&(a, b)| (numbers[a as usize], numbers[b as usize])).collect();
        Ok(draft)
    }
}

/// The bounds that say an amount on an item with these options.
pub(super) fn bounds_of(amount: Amount, occurrences: &[Occurrence]) -> Bounds {
    let total: u64 = occurrences.iter().map(|it| u64::from(it.weight())).sum();
    Bounds {
        lo: amount.least.min(total + 1) as u32,
        hi: amount.most.try_into().unwrap_or(Bounds::UNLIMITED),
    }
}

fn has_weights(occurrences: &[Occurrence]) -> bool {
    occurrences.iter().any(|it| it.weight() > 1)
}

/// Sorts them, and gives an option that is listed several times the sum of its weights.
fn add_up(occurrences: &mut Vec<Occurrence>) -> Result<()> {
    if occurrences.iter().map(|it| u64::from(it.weight())).sum::<u64>() >= WEIGHT_LIMIT.into() {
        let message = format!("the weights in one rule add up to {WEIGHT_LIMIT} or more");
        return Err(CompileError::TooLarge(message));
    }
    occurrences.sort();
    occurrences.dedup_by(|next, kept| {
        let is_same = next.option == kept.option;
        if is_same {
            kept.mark = Mark::weighted(kept.weight() + next.weight());
        }
        is_same
    });
    Ok(())
}

/// Caps the weights where more would change nothing, and divides them by their common factor. The
/// bounds run backwards if no multiple of that lies within them.
fn lighten(Bounds { lo, hi }: Bounds, occurrences: &mut [Occurrence]) -> Bounds {
    let is_limited = hi < total_weight(occurrences);
    let cap = if is_limited { hi + 1 } else { lo.max(1) };
    let factor = occurrences.iter().fold(0, |factor, it| gcd(factor, cap.min(it.weight())));
    for it in occurrences {
        it.mark = Mark::weighted(cap.min(it.weight()) / factor);
    }
    Bounds { lo: lo.div_ceil(factor), hi: if is_limited { hi / factor } else { Bounds::UNLIMITED } }
}

/// Numbers the tints of sorted holders by first use, so that equal items look equal. A tint
/// that only one has is no tint. Returns whether any is left.
pub(super) fn normalize(occurrences: &mut [Occurrence]) -> bool {
    if occurrences.iter().all(|occurrence| occurrence.tint() == 0) {
        return false;
    }
    let mut uses = FxHashMap::<u32, u32>::default();
    for occurrence in &*occurrences {
        *uses.entry(occurrence.tint()).or_default() += 1;
    }
    let mut names = FxHashMap::default();
    for occurrence in occurrences.iter_mut().filter(|occurrence| occurrence.tint() != 0) {
        let fresh = names.len() as u32 + 1;
        occurrence.mark = match uses[&occurrence.tint()] {
            1 => Mark::PLAIN,
            _ => Mark::tinted(*names.entry(occurrence.tint()).or_insert(fresh)),
        };
    }
    !names.is_empty()
}

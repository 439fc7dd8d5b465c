//! Exact cover with multiplicities, weights, tints and costs (Knuth, TAOCP 7.2.2.1).
//!
//! A solution is a set of options in which the weights on each item add up to a count within its
//! bounds, the two items of each balance have equal counts, and each connection holds.

mod assumption;
pub(crate) mod cnf;
pub(crate) mod connection;
pub(crate) mod dlx;
mod entry;
mod lists;
mod subcases;

pub(crate) use assumption::Assumption;
pub(crate) use connection::Connection;
pub(crate) use entry::{Entry, Mark, Occurrence, WEIGHT_LIMIT, total_weight};
pub(crate) use lists::Lists;
pub(crate) use subcases::Subcases;

pub(crate) type OptionId = u32;
pub(crate) type ItemId = u32;
/// Wide enough for any sum of 64-bit weights.
pub(crate) type Cost = i128;
/// The image of each placement.
pub(crate) type Permutation = Vec<OptionId>;

/// What an item's count may be. Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bounds {
    pub lo: u32,
    pub hi: u32,
}

impl Bounds {
    pub const UNLIMITED: u32 = u32::MAX;
    pub const PRIMARY: Self = Self { lo: 1, hi: 1 };
    pub const SECONDARY: Self = Self { lo: 0, hi: 1 };

    pub fn contains(self, times: u32) -> bool {
        (self.lo..=self.hi).contains(&times)
    }

    /// Whether they rule anything out, on an item whose weights add up to `total`.
    pub fn bind(self, total: u32) -> bool {
        self.lo > 0 || self.hi < total
    }
}

/// The classes of solutions that `count distinct` counts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Equivalence {
    /// Every element of a group but its identity: each placement's image, if that is a placement.
    pub maps: Vec<Vec<Option<OptionId>>>,
    /// Whether each of the maps takes every solution to a solution of the same cost.
    pub keeps_solutions: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Matrix {
    pub items: Vec<Bounds>,
    /// Each option's entries, sorted by item. An option may hold none, and holds none twice.
    pub options: Lists<Entry>,
    /// So many of the last options are auxiliary, and the others are placements. A solution's
    /// placements decide its auxiliaries, which cost nothing.
    pub auxiliaries: usize,
    /// One an option, where the least total is wanted.
    pub costs: Option<Vec<Cost>>,
    /// Pairs of untinted items that a solution holds equally often.
    pub balances: Vec<(ItemId, ItemId)>,
    pub connections: Vec<Connection>,
    /// Generators of a group on the placements that takes solutions to solutions of the same cost.
    pub symmetries: Vec<Permutation>,
    pub equivalence: Equivalence,
    /// Each placement's rising places in the order of listing; those that share one exclude each
    /// other. Solutions list by all their ranks, then by their options. Empty: a rank a placement.
    /// The links of connections have none, and come after the other placements.
    pub ranks: Lists<u32>,
    /// Never together with balances.
    pub subcases: Option<Subcases>,
}

impl Matrix {
    pub fn option_count(&self) -> usize {
        self.options.len()
    }

    pub fn option_ids(&self) -> std::ops::Range<OptionId> {
        0..self.options.len() as OptionId
    }

    pub fn placement_ids(&self) -> std::ops::Range<OptionId> {
        0..(self.options.len() - self.auxiliaries) as OptionId
    }

    /// The placements among options that are in order.
    pub fn placements<'o>(&self, options: &'o [OptionId]) -> &'o [OptionId] {
        &options[..options.partition_point(|&option| option < self.placement_ids().end)]
    }

    pub fn item_ids(&self) -> std::ops::Range<ItemId> {
        0..self.items.len() as ItemId
    }

    pub fn bounds(&self, item: ItemId) -> Bounds {
        self.items[item as usize]
    }

    pub fn cost(&self, option: OptionId) -> Cost {
        self.costs.as_ref().map_or(0, |costs| costs[option as usize])
    }

    pub fn total_cost(&self, options: &[OptionId]) -> Cost {
        options.iter().map(|&option| self.cost(option)).sum()
    }

    /// The ranks of a placement.
    pub fn ranks_of(&self, option: OptionId) -> impl Iterator<Item = u32> + Clone {
        let given = ((option as usize) < self.ranks.len()).then(|| &self.ranks[option]);
        given.into_iter().flatten().copied().chain(given.is_none().then_some(option))
    }

    /// An option's first rank.
    pub fn rank(&self, option: OptionId) -> u32 {
        self.ranks_of(option).next().unwrap_or(option)
    }

    /// For each item, the options that hold it, in order.
    pub fn occurrences(&self) -> Lists<Occurrence> {
        Lists::grouped(self.items.len(), || {
            self.option_ids().flat_map(|option| {
                let entries = self.options[option].iter();
                entries.map(move |entry| (entry.item, Occurrence { option, mark: entry.mark }))
            })
        })
    }

    /// The option's weight on the item, which is 0 if it does not hold it.
    pub fn weight(&self, option: OptionId, item: ItemId) -> u32 {
        let entries = &self.options[option];
        entries.binary_search_by_key(&item, |entry| entry.item).map_or(0, |at| entries[at].weight())
    }

    pub fn has_weights(&self) -> bool {
        self.options.values().iter().any(|entry| entry.weight() > 1)
    }

    /// The definition of a solution, as plainly as it can be put.
    pub fn is_solution(&self, options: &[OptionId]) -> bool {
        let mut times = vec![0; self.items.len()];
        let mut tints = vec![0; self.items.len()];
        for entry in options.iter().flat_map(|&option| &self.options[option]) {
            let item = entry.item as usize;
            if entry.tint() == 0 || entry.tint() != tints[item] {
                times[item] += entry.weight();
            }
            tints[item] = entry.tint();
        }
        let balanced = |&(a, b): &(ItemId, ItemId)| times[a as usize] == times[b as usize];
        self.items.iter().zip(&times).all(|(bounds, &held)| bounds.contains(held))
            && self.balances.iter().all(balanced)
            && self.connections.iter().all(|connection| connection.holds(options))
    }
}

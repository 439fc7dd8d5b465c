//! Narrows a matrix to some of its solutions.

use super::{Bounds, Entry, Equivalence, ItemId, Lists, Matrix, OptionId, Subcases};

/// Bounds on how many of some placements a solution has.
#[derive(Clone, Debug)]
pub(crate) struct Assumption {
    /// One that is listed twice counts twice.
    pub options: Vec<OptionId>,
    pub bounds: Bounds,
}

impl Assumption {
    pub fn none_of(options: impl IntoIterator<Item = OptionId>) -> Self {
        Self { options: options.into_iter().collect(), bounds: Bounds { lo: 0, hi: 0 } }
    }

    pub fn one_of(options: impl IntoIterator<Item = OptionId>) -> Self {
        Self { options: options.into_iter().collect(), bounds: Bounds::PRIMARY }
    }
}

impl Matrix {
    /// The same options, with one more item for each assumption. The symmetries no longer hold.
    pub fn assuming(&self, assumptions: &[Assumption]) -> Self {
        let added = Lists::grouped(self.option_count(), || {
            let items = assumptions.iter().zip(self.items.len() as ItemId..);
            items.flat_map(|(it, item)| it.options.iter().map(move |&option| (option, item)))
        });
        let entries = |option: OptionId| {
            let added = added[option].chunk_by(|a, b| a == b);
            let added = added.map(|same| Entry::weighted(same[0], same.len() as u32));
            self.options[option].iter().copied().chain(added)
        };
        let each_once =
            |all: &Subcases| Subcases { weights: vec![1; all.taken.len()].into(), ..all.clone() };
        Self {
            items: self
                .items
                .iter()
                .copied()
                .chain(assumptions.iter().map(|it| it.bounds))
                .collect(),
            options: self.option_ids().map(entries).collect(),
            auxiliaries: self.auxiliaries,
            costs: self.costs.clone(),
            balances: self.balances.clone(),
            connections: self.connections.clone(),
            symmetries: Vec::new(),
            equivalence: Equivalence::default(),
            ranks: self.ranks.clone(),
            subcases: self.subcases.as_ref().map(each_once),
        }
    }
}

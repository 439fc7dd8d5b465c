//! Counts a few options out of many, where all rules but their amounts are clashes of two.
//!
//! The solutions are the small independent sets of the graph of clashes. Of n vertices with m
//! edges, degrees d and t triangles, C(n, 2) - m pairs are independent, and by inclusion and
//! exclusion so are C(n, 3) - m (n - 2) + Σ C(d, 2) - t triples. So the last options of a
//! solution are never chosen.

mod dense;
mod sparse;

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;

use super::{Examined, Technique};
use crate::engine::method::{Context, Lease};
use crate::engine::model::digest::StateDigest;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Bounds, Cost, ItemId, OptionId};

const MOST_CHOSEN: usize = 12;
const MOST_GROUPS: usize = 4;

pub(super) const TECHNIQUE: Technique = Technique {
    kind: "few",
    action: "count of a few options by their clashes",
    reason: "the last of them need not be chosen",
    work: 15.0,
    examine,
};

/// The holders of an amount.
#[derive(Hash)]
struct Group {
    options: Vec<OptionId>,
    amount: RangeInclusive<usize>,
    /// Of each option.
    cost: Cost,
}

/// Binding items that are not clashes.
fn amounts<'s>(subproblem: &'s Subproblem) -> impl Iterator<Item = ItemId> + 's {
    subproblem.matrix.item_ids().filter(|&item| {
        let bounds = subproblem.matrix.bounds(item);
        bounds != Bounds::SECONDARY && bounds.hi > 0 && subproblem.binds(item)
    })
}

pub(super) fn may_apply(subproblem: &Subproblem) -> bool {
    (1..=MOST_CHOSEN).contains(&amounts(subproblem).take(MOST_CHOSEN + 1).count())
}

/// `None` unless each option holds just one amount, and costs as much as its other holders.
fn groups(subproblem: &Subproblem) -> Option<Vec<Group>> {
    let mut groups = Vec::new();
    let mut is_grouped = vec![false; subproblem.matrix.option_count()];
    for item in amounts(subproblem) {
        let options: Vec<OptionId> =
            subproblem.occurrences()[item].iter().map(|h| h.option).collect();
        let is_new =
            |&option: &OptionId| !std::mem::replace(&mut is_grouped[option as usize], true);
        let is_unweighted = subproblem.totals()[item as usize] as usize == options.len();
        (groups.len() < MOST_GROUPS && is_unweighted && options.iter().all(is_new)).then_some(())?;
        let cost = options.iter().map(|&option| subproblem.cost(option)).all_equal_value().ok()?;
        let Bounds { lo, hi } = subproblem.matrix.bounds(item);
        groups.push(Group { amount: lo as usize..=options.len().min(hi as usize), options, cost });
    }
    groups.sort_by_key(|group| *group.amount.end());
    let most: usize = groups.iter().map(|group| group.amount.end()).sum();
    (!is_grouped.contains(&false) && (1..=MOST_CHOSEN).contains(&most)).then_some(groups)
}

fn examine<'m>(
    subproblem: &Arc<Subproblem<'m>>,
    context: &Context,
    lease: &mut Lease,
) -> Examined<'m> {
    let series = match groups(subproblem).as_deref() {
        Some([group]) if *group.amount.end() <= 3 => {
            Some(sparse::series(subproblem, group, &context.settings.stop)?)
        }
        Some(groups) => dense::series(subproblem, groups, context.settings, lease)?,
        None => None,
    };
    Ok(series.map(|series| Box::new(series) as _))
}

fn is_clash(subproblem: &Subproblem, item: ItemId) -> bool {
    subproblem.matrix.bounds(item) == Bounds::SECONDARY
}

/// Whether two holders of a 0..=1 item exclude each other.
fn clash(tint: u32, other: u32) -> bool {
    tint == 0 || tint != other
}

/// Quicker than a digest of the whole matrix, which a run that is never saved would pay for too.
fn meaning(subproblem: &Subproblem, facts: impl std::hash::Hash) -> StateDigest {
    let hash = |entries| std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, entries);
    StateDigest::of((
        hash((subproblem.matrix.options.values(), facts)),
        subproblem.matrix.option_count(),
    ))
}

//! Removes the items that say nothing new. No rule depends on the order of items or options, so
//! every symmetry survives.

use fixedbitset::FixedBitSet;

use super::context::Context;
use super::draft::Draft;
use super::error::Result;
use super::index::Index;
use super::sentences;
use crate::matrix::{Bounds, ItemId, Occurrence, total_weight};

/// The search for cliques inside others is left out if it would compare more pairs of items.
const MOST_COMPARISONS: usize = 200_000_000;

/// Returns why there is no solution, if two items contradict each other.
pub(super) fn simplify(
    context: &Context,
    draft: &mut Draft,
    index: &Index,
) -> Result<Option<String>> {
    let clash = merge_equal(context, draft, index)?;
    let mut balanced = FixedBitSet::with_capacity(draft.items.len());
    for &(a, b) in &draft.balances {
        balanced.extend([a as usize, b as usize]);
    }
    for item in draft.ids() {
        context.budget.spend(1)?;
        let bounds = clamp(draft.item(item).bounds, &draft.occurrences[item]);
        let idle = bounds.lo == 0 && bounds.hi == Bounds::UNLIMITED;
        let details = &mut draft.items[item as usize];
        details.bounds = bounds;
        details.live &= !idle || balanced[item as usize];
    }
    drop_inner_cliques(context, draft, index, &balanced)?;
    Ok(clash)
}

fn merge_equal(context: &Context, draft: &mut Draft, index: &Index) -> Result<Option<String>> {
    let first_like = |item: ItemId| index.firsts[item as usize];
    let mut clash = None;
    for item in draft.ids() {
        context.budget.spend(1)?;
        let first = first_like(item);
        if first == item {
            continue;
        }
        let (kept, merged) = (*draft.item(first), *draft.item(item));
        let lo = kept.bounds.lo.max(merged.bounds.lo);
        let hi = kept.bounds.hi.min(merged.bounds.hi);
        if lo > hi && clash.is_none() {
            clash = Some(sentences::clash(context.problem, &kept, &merged));
        }
        draft.items[first as usize].bounds = Bounds { lo, hi };
        draft.items[item as usize].live = false;
    }
    let merged = |&(a, b): &(ItemId, ItemId)| {
        let (a, b) = (first_like(a), first_like(b));
        (a.min(b), a.max(b))
    };
    let mut balances: Vec<_> = draft.balances.iter().map(merged).collect();
    balances.sort_unstable();
    balances.dedup();
    draft.balances = balances;
    Ok(clash)
}

/// One form for equal bounds. They run backwards only where a contradiction is already reported.
fn clamp(Bounds { lo, hi }: Bounds, occurrences: &[Occurrence]) -> Bounds {
    let most = match occurrences {
        [first, ..]
            if first.tint() != 0
                && occurrences.iter().all(|other| other.tint() == first.tint()) =>
        {
            1
        }
        _ => total_weight(occurrences),
    };
    let hi = if lo > 0 && lo >= most.min(hi) {
        lo
    } else if hi >= most {
        Bounds::UNLIMITED
    } else {
        hi
    };
    Bounds { lo, hi }
}

/// Drops each 0..=1 item that lies inside a larger clique.
fn drop_inner_cliques(
    context: &Context,
    draft: &mut Draft,
    index: &Index,
    balanced: &FixedBitSet,
) -> Result<()> {
    let may_drop = |draft: &Draft, item: ItemId| {
        let details = draft.item(item);
        details.live
            && details.bounds == Bounds::SECONDARY
            && !details.weighted
            && !balanced[item as usize]
    };
    let around = |draft: &Draft, item: ItemId| &index.entries[draft.occurrences[item][0].option];
    let candidates = draft.ids().filter(|&item| may_drop(draft, item));
    let comparisons: usize = candidates.map(|item| around(draft, item).len()).sum();
    if comparisons > MOST_COMPARISONS {
        return Ok(());
    }
    for item in draft.ids() {
        if may_drop(draft, item) {
            let others = around(draft, item);
            context.budget.spend(others.len())?;
            let inside = others.iter().any(|other| encloses(draft, other.item, item));
            draft.items[item as usize].live = !inside;
        }
    }
    Ok(())
}

fn encloses(draft: &Draft, outer: ItemId, inner: ItemId) -> bool {
    let holds = |occurrence: &Occurrence| {
        let plain = Occurrence::plain(occurrence.option);
        draft.occurrences[outer].binary_search(&plain).is_ok()
    };
    draft.size(outer) > draft.size(inner)
        && draft.item(outer).bounds.hi <= 1
        && !draft.item(outer).tinted
        && draft.occurrences[inner].iter().rev().all(holds)
}

//! The counting argument for pieces of several cells: together they need so much area.

use itertools::Itertools;

use super::context::Context;
use super::demand::Findings;
use super::draft::{Draft, Role};
use super::error::Result;
use super::origin::Origin;
use super::sentences;
use crate::matrix::{Bounds, ItemId};

/// Makes every cell 1..=1 where the pieces leave none to spare, so that a tiling is searched as
/// one without `cover`.
pub(super) fn deduce(context: &Context, draft: &mut Draft) -> Result<Findings> {
    let mut findings = Findings::default();
    if !context.options.has_shapes() {
        return Ok(findings);
    }
    let is_cell = |&item: &ItemId| matches!(draft.item(item).origin, Origin::Cell(_));
    let cells: Vec<_> = draft.ids().filter(is_cell).collect();
    let (need, room) = (least_area(context, draft)?, cells.len() as u64);
    if need > room {
        findings.impossible = Some(sentences::too_little_area(need, room));
    } else if need == room && room > 0 {
        findings.deductions.push(sentences::all_the_area(room));
        cells.iter().for_each(|&item| draft.items[item as usize].bounds = Bounds::PRIMARY);
        // The cells then say how many there are of a single kind, if it has one size.
        let amounts = draft.amounts.iter().flat_map(|&amount| sizes(context, draft, amount));
        let size = amounts.dedup().exactly_one().ok();
        if let (&[amount], Some(size)) = (&draft.amounts[..], size)
            && room.is_multiple_of(size)
            && draft.item(amount).bounds.contains((room / size) as u32)
        {
            draft.items[amount as usize].bounds = Bounds { lo: 0, hi: Bounds::UNLIMITED };
        }
    }
    Ok(findings)
}

/// The most that any one layer asks for. Its items share no piece, so their areas add up.
fn least_area(context: &Context, draft: &Draft) -> Result<u64> {
    let mut areas = vec![0; draft.layer_count()];
    for item in draft.ids() {
        context.budget.spend(draft.size(item))?;
        if let Role::Layer(layer) = draft.item(item).role {
            let smallest = sizes(context, draft, item).min().unwrap_or(0);
            areas[layer as usize] += u64::from(draft.item(item).bounds.lo) * smallest;
        }
    }
    Ok(areas.into_iter().max().unwrap_or(0))
}

fn sizes(context: &Context, draft: &Draft, item: ItemId) -> impl Iterator<Item = u64> {
    draft.occurrences[item].iter().map(|occurrence| context.cells(occurrence.option).len() as u64)
}

//! Cuts a sweep into narrower ones.
//!
//! An item that is held just once is held either early or late. Once that is settled it is open
//! for a shorter time, and the layers outside that time have half the states.

use itertools::Itertools;

use super::order::Order;
use crate::engine::model::root::{Decision, Root};
use crate::engine::model::shape::is_exclusive;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{ItemId, OptionId};

/// A cut must close its item for at least this part of the sweep's work.
const LEAST_RELIEF: f64 = 1.0 / 3.0;

/// Up to `wanted` roots, rounded up to a power of two. It is the whole alone if no item helps.
pub(crate) fn cut(subproblem: &Subproblem, order: &Order, wanted: usize) -> Vec<Root> {
    let (matrix, occurrences) = (&*subproblem.matrix, subproblem.occurrences());
    let mut times = vec![None; matrix.option_count()];
    order.progress().for_each(|(option, done)| times[option as usize] = Some(done));
    let halves = |item: ItemId| {
        let timed =
            occurrences[item].iter().filter_map(|it| Some((times[it.option as usize]?, it.option)));
        let (times, options): (Vec<f64>, Vec<OptionId>) =
            timed.sorted_by(|a, b| a.0.total_cmp(&b.0)).unzip();
        let (first, last) = (*times.first()?, *times.last()?);
        let relief = |late: usize| (last - times[late - 1]).min(times[late] - first);
        let late = (1..times.len()).max_by(|&a, &b| relief(a).total_cmp(&relief(b)))?;
        (relief(late) >= LEAST_RELIEF).then_some((relief(late), options, late))
    };
    let is_held_once =
        |&item: &ItemId| matrix.bounds(item).lo == 1 && is_exclusive(matrix, occurrences, item);
    let cuts = matrix.item_ids().filter(is_held_once).filter_map(halves);
    let mut roots = vec![Root::whole()];
    for (_, options, late) in cuts.sorted_by(|a, b| b.0.total_cmp(&a.0)) {
        if roots.len() >= wanted {
            break;
        }
        let without = |root: &Root, options: &[OptionId]| {
            root.child(&options.iter().copied().map(Decision::Exclude).collect_vec(), 0.5)
        };
        let both = |root| [without(root, &options[late..]), without(root, &options[..late])];
        roots = roots.iter().flat_map(both).collect();
    }
    roots
}

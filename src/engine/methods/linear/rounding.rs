//! From amounts to a solution, and from two solutions to a better one.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use crate::engine::model::partial::Partial;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::OptionId;

/// Goes through the options from the largest amount down, and takes each that fits and helps.
pub(super) fn round(subproblem: &Subproblem, amounts: &[f32]) -> Option<Vec<OptionId>> {
    let matrix = &*subproblem.matrix;
    let mut options = matrix.option_ids().collect_vec();
    options.sort_by_cached_key(|&it| ((-100.0 * amounts[it as usize]) as i32, subproblem.cost(it)));
    let mut partial = Partial::new(matrix);
    let is_needed = |partial: &Partial, option: OptionId| {
        matrix.options[option].iter().any(|it| partial.times(it.item) < matrix.bounds(it.item).lo)
    };
    options.retain(|&option| {
        let helps = subproblem.cost(option) < 0 || is_needed(&partial, option);
        (helps && partial.fits(option)).then(|| partial.add(option)).is_some()
    });
    // Later options can meet all the needs that an earlier one was taken for.
    options.reverse();
    options.retain(|&option| {
        partial.remove(option);
        let stays = subproblem.cost(option) <= 0 || is_needed(&partial, option);
        stays.then(|| partial.add(option)).is_some()
    });
    options.sort_unstable();
    matrix.is_solution(&options).then_some(options)
}

/// The options in which two solutions differ fall into sets that share no item. Each set can
/// follow either solution, so it follows the cheaper (Whitley's partition crossover).
pub(super) fn combine(
    subproblem: &Subproblem,
    old: &[OptionId],
    new: &[OptionId],
) -> Vec<OptionId> {
    let matrix = &*subproblem.matrix;
    // By option: 1 if the new solution alone has it, and -1 if the old one does.
    let mut changes = vec![0; matrix.option_count()];
    new.iter().for_each(|&option| changes[option as usize] += 1);
    old.iter().for_each(|&option| changes[option as usize] -= 1);
    let mut sets = UnionFind::new(matrix.option_count());
    for (item, occurrences) in matrix.item_ids().zip(subproblem.occurrences().iter()) {
        let binds = subproblem.binds(item);
        let changed = occurrences.iter().filter(|it| binds && changes[it.option as usize] != 0);
        changed.tuple_windows().for_each(|(a, b)| _ = sets.union(a.option, b.option));
    }
    let mut losses = vec![0; matrix.option_count()];
    for option in matrix.option_ids() {
        losses[sets.find_mut(option) as usize] +=
            changes[option as usize] * subproblem.cost(option);
    }
    let follows_new = |option: &&OptionId| losses[sets.find(**option) as usize] <= 0;
    let kept = old.iter().filter(|option| !follows_new(option));
    new.iter().filter(follows_new).merge(kept).copied().collect()
}

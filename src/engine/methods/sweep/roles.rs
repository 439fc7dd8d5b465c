//! How a state keeps track of each item.

use crate::engine::model::partial::Partial;
use crate::engine::model::shape::Occurrences;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Bounds, ItemId, Lists, Matrix, OptionId};

/// A larger amount is counted in the key, where only the values that occur take room.
const MOST_DEGREES: u32 = 1000;
/// Bars let more states merge, but a larger clique is one bit, which keeps the keys short.
const LARGEST_BARRING: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It has no bound that the sweep must watch.
    Idle,
    /// A 0..=1 item: its options bar one another.
    Clique,
    /// A field of the key counts its options up to `most`.
    Counter { most: u32 },
    /// The largest amount: each state has a value for each count of it, like a polynomial.
    Degree,
}

/// The roles where the degree is free for an amount, or is not.
pub(super) fn roles(subproblem: &Subproblem, has_degree: bool) -> Vec<Role> {
    let (matrix, totals) = (&*subproblem.matrix, subproblem.totals());
    let role = |(&Bounds { lo, hi }, &total): (&Bounds, &u32)| match (lo, hi) {
        (0, 0) => Role::Idle,
        (0, 1) if total <= LARGEST_BARRING => Role::Clique,
        (0, _) if hi >= total => Role::Idle,
        _ if hi >= total => Role::Counter { most: lo },
        _ => Role::Counter { most: hi },
    };
    let mut roles: Vec<Role> = matrix.items.iter().zip(totals).map(role).collect();
    for entry in matrix.options.values().iter().filter(|entry| entry.tint() != 0) {
        if matrix.bounds(entry.item) == Bounds::SECONDARY {
            roles[entry.item as usize] = Role::Clique;
        }
    }
    let options = match matrix.connections.iter().map(|it| it.links().len()).sum() {
        0 => matrix.option_count(),
        links => matrix.placement_ids().len().saturating_sub(links),
    };
    let spans_most = |item: ItemId| {
        has_degree
            && totals[item as usize] as usize * 2 >= options
            && (2..=MOST_DEGREES).contains(&matrix.bounds(item).hi)
    };
    let is_counted = |item: ItemId| roles[item as usize] != Role::Idle;
    let amounts = matrix.item_ids().filter(|&item| spans_most(item) && is_counted(item));
    if let Some(item) = amounts.max_by_key(|&it| (totals[it as usize], matrix.bounds(it).hi)) {
        roles[item as usize] = Role::Degree;
    }
    roles
}

/// For each usable option, the usable options that it clashes with in a clique.
pub(super) fn clashes(
    matrix: &Matrix,
    occurrences: &Occurrences,
    roles: &[Role],
) -> Lists<OptionId> {
    let empty = Partial::new(matrix);
    let usable: Vec<bool> = matrix.option_ids().map(|option| empty.fits(option)).collect();
    let mut seen_by = vec![OptionId::MAX; usable.len()];
    let mut clashes = Lists::default();
    for option in matrix.option_ids() {
        seen_by[option as usize] = option;
        let cliques = matrix.options[option]
            .iter()
            .filter(|e| usable[option as usize] && roles[e.item as usize] == Role::Clique);
        let clashing = cliques.flat_map(|entry| {
            occurrences[entry.item].iter().filter(|it| entry.tint() == 0 || it.mark != entry.mark)
        });
        let is_new = |&other: &OptionId| {
            usable[other as usize]
                && std::mem::replace(&mut seen_by[other as usize], option) != option
        };
        clashes.push(clashing.map(|occurrence| occurrence.option).filter(is_new));
    }
    clashes
}

/// By item: whether its counter is in unary, with a move for each of its values.
///
/// Such moves need only masks, so all the options of a vertex can be decided in one step. That
/// suits a small counter whose options have few others, such as a vertex's number of links.
pub(super) fn unary_counters(matrix: &Matrix, roles: &[Role]) -> Vec<bool> {
    const LARGEST: u32 = 4;
    const MOST_PER_OPTION: usize = 3;
    let has_links = matrix.connections.iter().any(|connection| !connection.links().is_empty());
    let is_small = |role: &Role| matches!(role, Role::Counter { most: 2..=LARGEST });
    let mut is_unary: Vec<bool> = roles.iter().map(|role| has_links && is_small(role)).collect();
    for entries in matrix.options.iter().filter(|_| has_links) {
        let items = entries.iter().map(|entry| entry.item as usize);
        let counters = items.filter(|&item| is_small(&roles[item]));
        if counters.clone().count() > MOST_PER_OPTION {
            counters.for_each(|item| is_unary[item] = false);
        }
    }
    is_unary
}

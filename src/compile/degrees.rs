//! What counting alone shows of loops and paths: the cells that they surely visit, and whether
//! the two colours of a chequered board allow them.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::context::Context;
use super::draft::Draft;
use super::error::Result;
use super::networks::Network;
use crate::matrix::Lists;
use crate::problem::{Amount, Joining, Problem, counted};

/// For each loop or path, the vertices that it visits in every solution. The draft has only items
/// on placements.
pub(super) fn surely_visited(context: &Context, draft: &Draft) -> Result<Vec<FixedBitSet>> {
    context.networks.all.iter().map(|network| visited_by(context, draft, network)).collect()
}

fn visited_by(context: &Context, draft: &Draft, network: &Network) -> Result<FixedBitSet> {
    let mut visited = FixedBitSet::with_capacity(network.cells.len());
    if !network.rule.has_links() {
        return Ok(visited);
    }
    let vertex = |option| {
        let placement = context.options.placement(option);
        network.vertex(placement.cell).filter(|_| network.rule.has_kind(placement.kind))
    };
    for item in draft.live_ids() {
        context.budget.spend(draft.size(item))?;
        let (details, occurrences) = (draft.item(item), &draft.occurrences[item]);
        let mut vertices = occurrences.iter().map(|it| vertex(it.option));
        if details.bounds.lo == draft.total(item) {
            visited.extend(vertices.flatten());
        } else if details.bounds.lo > 0 {
            visited.extend(vertices.all_equal_value().ok().flatten());
        }
    }
    visited.extend(network.ends().iter().filter_map(|&cell| network.vertex(cell)));
    Ok(visited)
}

/// How many pieces the network's kinds have in all.
pub(super) fn total_amount(problem: &Problem, network: &Network) -> Amount {
    let kinds = network.rule.kinds.iter().flat_map(FixedBitSet::ones);
    let amounts = kinds.map(|kind| problem.kinds[kind].amount);
    amounts.fold(Amount { least: 0, most: 0 }, |total, amount| Amount {
        least: total.least.saturating_add(amount.least),
        most: total.most.saturating_add(amount.most),
    })
}

/// Why some loop or path cannot exist, if that is plain to see.
pub(super) fn obstacle(context: &Context, visited: &[FixedBitSet]) -> Option<String> {
    let mut networks = context.networks.all.iter().zip(visited);
    networks.find_map(|(network, visited)| obstacle_to(context.problem, network, visited))
}

fn obstacle_to(problem: &Problem, network: &Network, visited: &FixedBitSet) -> Option<String> {
    let (text, ends) = (&network.rule.text, network.ends());
    if !network.rule.has_links() {
        return None;
    } else if ends.len() > 2 {
        return Some(format!("`{text}` names {} ends, but a path has only 2", ends.len()));
    } else if let Some(&cell) = ends.iter().find(|&&cell| network.vertex(cell).is_none()) {
        let cell = problem.board.coordinates(cell);
        return Some(format!(
            "`{text}` needs an end on {cell}, where none of its pieces may stand"
        ));
    } else if network.cells.is_empty() {
        return Some(format!("`{text}` has no cell that it can use"));
    }
    let is_dark = chequered(network)?;
    // A loop alternates between the colours. So does a path, which has half a piece more of the
    // colour of each of its ends.
    let leaning = |&cell| if network.vertex(cell).is_some_and(|it| is_dark[it]) { 1 } else { -1 };
    let surpluses = match (&network.rule.form, ends) {
        (Joining::Loop, _) => vec![0],
        (_, [first, last]) => vec![(leaning(first) + leaning(last)) / 2],
        (_, [only]) => vec![0, leaning(only)],
        _ => vec![-1, 0, 1],
    };
    let [dark, light] = [true, false].map(|shade| {
        let vertices = || is_dark.iter().positions(|&it| it == shade);
        (vertices().filter(|&vertex| visited[vertex]).count() as i64, vertices().count() as i64)
    });
    let Amount { least, most } = total_amount(problem, network);
    let fits = |(lights, surplus): (i64, i64)| {
        (dark.0..=dark.1).contains(&(lights + surplus))
            && (least..=most).contains(&((2 * lights + surplus) as u64))
    };
    let is_possible = (light.0..=light.1).cartesian_product(surpluses).any(fits);
    (!is_possible).then(|| {
        let (more, fewer) = (dark.1.max(light.1), dark.1.min(light.1));
        format!(
            "each link of `{text}` changes colour, as on a chessboard, and the pieces cannot \
             alternate so on {} of one colour and {fewer} of the other",
            counted(more as u64, "cell")
        )
    })
}

/// A colour for each vertex such that neighbours differ, if there is one.
fn chequered(network: &Network) -> Option<Vec<bool>> {
    let count = network.cells.len();
    let neighbours = Lists::grouped(count, || network.edges().flat_map(|[a, b]| [(a, b), (b, a)]));
    let mut colours = vec![None; count];
    for start in 0..count as u32 {
        let mut waiting = VecDeque::from([(start, colours[start as usize].unwrap_or(false))]);
        while let Some((vertex, colour)) = waiting.pop_front() {
            match colours[vertex as usize].replace(colour) {
                None => waiting.extend(neighbours[vertex].iter().map(|&other| (other, !colour))),
                Some(earlier) if earlier != colour => return None,
                Some(_) => {}
            }
        }
    }
    colours.into_iter().collect()
}

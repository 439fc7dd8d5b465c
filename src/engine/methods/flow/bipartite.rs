//! Where the only rules are clashes between two sides, the cheapest solution is a minimum cut.
//!
//! Give each option that is worth taking an arc with its worth: from the source on one side, to
//! the sink on the other. Clashes are arcs that cannot be cut, so a cut gives up an option of
//! each clash (König's theorem, with weights).

use super::network::{Network, UNREACHED, sides};
use crate::engine::method::once::{Finding, once};
use crate::engine::method::sink::Want;
use crate::engine::method::{Proposal, Task};
use crate::engine::model::subproblem::Subproblem;
use crate::engine::{Outline, Settings};
use crate::matrix::{Cost, Mark, OptionId, total_weight};
use crate::stop::Stopped;

pub(crate) fn propose<'m>(task: &Task<'m>) -> Proposal<'m> {
    let reason = "the only rules are clashes between two sides";
    let outline = move || Outline::new("cut", "minimum cut", reason);
    let matrix = task.matrix();
    let has_no_need = matrix.balances.is_empty() && matrix.items.iter().all(|item| item.lo == 0);
    (task.want == Want::Cheapest && has_no_need).then(|| once(task, 10.0, outline, cheapest))
}

fn cheapest(subproblem: &Subproblem, settings: &Settings) -> Result<Finding, Stopped> {
    let matrix = &subproblem.matrix;
    let Some(clashes) = clashes(subproblem) else {
        return Ok(Finding::Nothing);
    };
    let Some(is_left) = sides(matrix.option_count(), &clashes) else {
        return Ok(Finding::Nothing);
    };
    let source = matrix.option_count() as u32;
    let sink = source + 1;
    let gainful = || matrix.option_ids().filter(|&option| subproblem.cost(option) < 0);
    let worths = gainful().map(|option| {
        let (from, to) = if is_left[option as usize] { (source, option) } else { (option, sink) };
        (from, to, -subproblem.cost(option))
    });
    let ties = clashes
        .iter()
        .map(|&(a, b)| if is_left[a as usize] { (a, b, Cost::MAX) } else { (b, a, Cost::MAX) });
    let mut network = Network::new(sink + 1, worths.chain(ties));
    let levels = network.fill((source, sink), &network.leaving.clone(), &settings.stop)?;
    let is_kept =
        |&option: &OptionId| is_left[option as usize] == (levels[option as usize] != UNREACHED);
    Ok(Finding::Optimum(gainful().filter(is_kept).collect()))
}

/// The pairs that clash, among the options worth taking, unless an item asks for anything else.
fn clashes(subproblem: &Subproblem) -> Option<Vec<(OptionId, OptionId)>> {
    let mut clashes = Vec::new();
    for (bounds, occurrences) in subproblem.matrix.items.iter().zip(subproblem.occurrences().iter())
    {
        let gainful: Vec<_> =
            occurrences.iter().copied().filter(|it| subproblem.cost(it.option) < 0).collect();
        match gainful[..] {
            _ if total_weight(&gainful) <= bounds.hi => {}
            [first, second]
                if bounds.hi == 1 && first.mark == Mark::PLAIN && second.weight() == 1 =>
            {
                clashes.push((first.option, second.option))
            }
            _ => return None,
        }
    }
    Some(clashes)
}

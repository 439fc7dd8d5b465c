//! Builds the plan for a task. Nothing here looks at more than the shape of the matrix; which of
//! several rivals is best shows when they take turns.

use super::attempt::Attempt;
use super::listed::Listed;
use super::passes::Passes;
use super::product::Product;
use super::saved::{Region, Saved};
use super::sum::Sum;
use super::turns::Turns;
use super::{AnyPlan, Finished};
use crate::engine::Counts;
use crate::engine::Strategy::{self, Auto, Bits, Brute, Clauses, Links, Sweep};
use crate::engine::method::sink::Want;
use crate::engine::method::{Proposal, Task};
use crate::engine::methods::armies::{annealing, branching};
use crate::engine::methods::flow::{bipartite, matching};
use crate::engine::methods::local::{conflicts, greedy, neighbourhood, weighting};
use crate::engine::methods::search::{brute, searcher};
use crate::engine::methods::{counting, linear, sat, sweep};
use crate::engine::model::lanes::tighten;
use crate::engine::model::root::Root;
use crate::engine::split::parts::Parts;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It is the faster the lower the cutoff, so it optimises in passes.
    Pruning,
    /// It solves the task's roots in one go.
    Direct,
    /// It looks at the whole subproblem, whatever the roots, for one solution or the cheapest.
    Whole,
    /// Likewise, but it proves nothing, and it may be given a subproblem with balances.
    Heuristic,
}

struct Entry {
    /// Checkpoints store it.
    name: &'static str,
    role: Role,
    strategies: &'static [Strategy],
    propose: for<'m> fn(&Task<'m>) -> Proposal<'m>,
}

const SEARCHES: &[Strategy] = &[Auto, Links, Bits];

/// Every method. Where estimates tie, the earlier goes first.
#[rustfmt::skip]
const METHODS: &[Entry] = &[
    Entry { name: "cut", role: Role::Whole, strategies: &[Auto], propose: bipartite::propose },
    Entry { name: "matching", role: Role::Whole, strategies: &[Auto], propose: matching::propose },
    Entry { name: "armies", role: Role::Whole, strategies: &[Auto], propose: branching::propose },
    Entry { name: "greedy", role: Role::Heuristic, strategies: SEARCHES, propose: greedy::propose },
    Entry { name: "few", role: Role::Direct, strategies: &[Auto], propose: counting::few },
    Entry { name: "twins", role: Role::Direct, strategies: &[Auto], propose: counting::twins },
    Entry { name: "complement", role: Role::Direct, strategies: &[Auto], propose: counting::complement },
    Entry { name: "permanent", role: Role::Direct, strategies: &[Auto], propose: counting::permanent },
    Entry { name: "brief", role: Role::Direct, strategies: SEARCHES, propose: searcher::brief },
    Entry { name: "search", role: Role::Pruning, strategies: SEARCHES, propose: searcher::plain },
    Entry { name: "bounded", role: Role::Pruning, strategies: SEARCHES, propose: searcher::bounded },
    Entry { name: "exhaustive", role: Role::Direct, strategies: SEARCHES, propose: searcher::exhaustive },
    Entry { name: "sweep", role: Role::Direct, strategies: &[Auto, Sweep], propose: sweep::propose },
    Entry { name: "clauses", role: Role::Pruning, strategies: &[Auto, Clauses], propose: sat::propose },
    Entry { name: "linear", role: Role::Whole, strategies: &[Auto], propose: linear::propose },
    Entry { name: "conflicts", role: Role::Heuristic, strategies: &[Auto], propose: conflicts::propose },
    Entry { name: "annealing", role: Role::Heuristic, strategies: &[Auto], propose: annealing::propose },
    Entry { name: "weighting", role: Role::Heuristic, strategies: &[Auto], propose: weighting::propose },
    Entry { name: "neighbourhood", role: Role::Heuristic, strategies: SEARCHES, propose: neighbourhood::propose },
    Entry { name: "brute", role: Role::Direct, strategies: &[Brute], propose: brute::propose },
];

#[cfg(test)]
pub(crate) fn method_names() -> impl Iterator<Item = &'static str> {
    METHODS.iter().map(|entry| entry.name)
}

/// For some regions of a matrix as it stands.
pub(crate) fn regions<'m>(task: &Task<'m>, regions: &[Region], saved: Saved) -> AnyPlan<'m> {
    let is_undivided = |it: &Region| it.variant.subcase.is_none() && it.is_whole();
    if task.matrix().subcases.is_some()
        && SEARCHES.contains(&task.settings().strategy)
        && regions.iter().all(is_undivided)
    {
        // Subcases are far simpler, but a sweep of the whole may share their work.
        let mut turns = Turns::new(task, saved);
        turns.enter("subcases", |saved| Box::new(Sum::new(task, &subcases(task, regions), saved)));
        turns.enter("sum", |saved| Box::new(Sum::new(task, regions, saved)));
        return Box::new(turns);
    } else if task.matrix().balances.is_empty() {
        return Box::new(Sum::new(task, regions, saved));
    }
    // Only here can a heuristic move from one common amount to another.
    let mut turns = Turns::new(task, saved);
    enter_methods(&mut turns, task, &[Role::Heuristic]);
    turns.enter("sum", |saved| Box::new(Sum::new(task, regions, saved)));
    Box::new(turns)
}

/// Whole regions, each divided among the matrix's subcases if it has any.
pub(crate) fn subcases(task: &Task, regions: &[Region]) -> Vec<Region> {
    let by_orbits = matches!(task.want, Want::Count | Want::Cheapest | Want::First(1));
    let variants = regions.iter().flat_map(|it| it.variant.divided(task.matrix(), by_orbits));
    variants.map(Region::whole).collect()
}

/// For one region, whose subproblem and roots the task has.
pub(super) fn region<'m>(task: &Task<'m>, region: &Region, saved: Saved) -> AnyPlan<'m> {
    let splits = task.settings().strategy == Auto || matches!(saved, Saved::Product(_));
    let is_shared = !region.factors.is_empty();
    if (is_shared || (splits && Product::suits(task) && !is_hopeless(task)))
        && let Some(parts) = Parts::apart(&task.subproblem, &task.roots)
    {
        return Box::new(Product::new(task, parts, &region.factors, saved));
    }
    assert!(!is_shared, "only a product is shared by its factors");
    part(task, saved)
}

fn is_hopeless(task: &Task) -> bool {
    task.roots.is_empty() || task.subproblem.offset + task.subproblem.cost_floor() > task.cutoff
}

/// For a subproblem that is not split any further.
pub(super) fn part<'m>(task: &Task<'m>, saved: Saved) -> AnyPlan<'m> {
    if let Saved::Done(counts) = saved {
        return Box::new(Finished(counts, "an earlier run did it"));
    } else if is_hopeless(task) {
        return Box::new(Finished(Counts::default(), "nothing is left to look at"));
    }
    let strategy = task.settings().strategy;
    let tight = (strategy != Brute).then(|| tighten(&task.subproblem, task.cutoff)).flatten();
    let task = &tight.map_or_else(|| task.clone(), |tight| task.on(tight));
    let mut turns = Turns::new(task, saved);
    // A variant's heuristics would repeat those of the balanced whole.
    let is_balanced = !task.context.matrix.balances.is_empty();
    let heuristic = if is_balanced { Role::Whole } else { Role::Heuristic };
    if task.want == Want::Cheapest {
        enter_methods(&mut turns, task, &[Role::Direct, Role::Whole, heuristic]);
        if !matches!(strategy, Sweep | Brute) {
            turns.enter("passes", |saved| Box::new(Passes::new(task, saved)));
        }
    } else {
        enter_methods(&mut turns, task, &[Role::Pruning, Role::Direct, Role::Whole, heuristic]);
    }
    if strategy == Auto && Listed::suits(task) {
        turns.enter("join", |saved| Box::new(Listed::new(task, saved)));
    }
    if turns.is_empty() {
        turns.enter("search", |saved| search(task, saved));
    }
    Box::new(turns)
}

/// For the cheapest solution under a low cutoff.
pub(super) fn pass<'m>(task: &Task<'m>, saved: Saved) -> AnyPlan<'m> {
    let mut turns = Turns::new(task, saved);
    enter_methods(&mut turns, task, &[Role::Pruning]);
    Box::new(turns)
}

/// The plain search alone, which takes any task.
pub(super) fn search<'m>(task: &Task<'m>, saved: Saved) -> AnyPlan<'m> {
    Box::new(Attempt::new(task, searcher::plain, saved).expect("the search takes any task"))
}

fn enter_methods<'m>(turns: &mut Turns<'m>, task: &Task<'m>, roles: &[Role]) {
    let wants_one = matches!(task.want, Want::Cheapest | Want::First(1));
    for Entry { name, role, strategies, propose } in METHODS {
        let is_whole = matches!(role, Role::Whole | Role::Heuristic);
        if !roles.contains(role)
            || !strategies.contains(&task.settings().strategy)
            || (is_whole && !wants_one)
        {
            continue;
        }
        let task = if is_whole { &task.within([Root::whole()]) } else { task };
        if let Some(attempt) = Attempt::new(task, *propose, turns.take_saved(name)) {
            turns.enter(name, |_| Box::new(attempt));
        }
    }
}

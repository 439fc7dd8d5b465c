//! The table of all methods, with what each of them handles.

use crate::engine::Strategy::{self, Auto, Bits, Brute, Clauses, Links, Lp, Sweep};
use crate::engine::method::Feature::{
    self, Balances, Bounds, Connections, Count, FindOne, List, Optimise, Tints, Weights,
};
use crate::engine::method::{Proposal, Task};
use crate::engine::methods::armies::{annealing, branching};
use crate::engine::methods::flow::{bipartite, matching};
use crate::engine::methods::local::{conflicts, greedy, neighbourhood, weighting};
use crate::engine::methods::search::{brute, searcher};
use crate::engine::methods::{counting, linear, sat, sweep};

/// Where a method stands in a plan.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It is faster under a lower cutoff, so it optimises by iterative deepening.
    Pruning,
    /// It solves the task's roots in one go.
    Direct,
    /// It ignores the roots, and looks at the whole subproblem for one solution or the cheapest.
    Whole,
    /// Like `Whole`, but it can only find solutions, and never prove that there are no others.
    Heuristic,
}

pub(crate) struct Row {
    /// Checkpoints store it.
    pub name: &'static str,
    pub(super) role: Role,
    /// The strategies that use it.
    pub strategies: &'static [Strategy],
    /// It is never offered a task with any other goal or kind of constraint.
    pub handles: &'static [Feature],
    /// It may still decline, if the matrix lacks the structure that it needs.
    pub propose: for<'m> fn(&Task<'m>) -> Proposal<'m>,
}

pub(super) const SEARCHES: &[Strategy] = &[Auto, Links, Bits];

/// The method that takes over when no other can finish.
pub(super) const SEARCH: Row = Row {
    name: "search",
    role: Role::Pruning,
    strategies: SEARCHES,
    handles: &[Count, Optimise, FindOne, List, Tints, Bounds, Weights, Connections],
    propose: searcher::plain,
};

/// Where estimates tie, the earlier method goes first.
pub(crate) const METHODS: &[Row] = &[
    Row {
        name: "cut",
        role: Role::Whole,
        strategies: &[Auto],
        handles: &[Optimise, Tints, Bounds],
        propose: bipartite::propose,
    },
    Row {
        name: "matching",
        role: Role::Whole,
        strategies: &[Auto],
        handles: &[Optimise, FindOne, Tints, Bounds],
        propose: matching::propose,
    },
    Row {
        name: "armies",
        role: Role::Whole,
        strategies: &[Auto],
        handles: &[FindOne, Tints, Bounds],
        propose: branching::propose,
    },
    Row {
        name: "greedy",
        role: Role::Heuristic,
        strategies: &[Auto, Links, Bits, Lp],
        handles: &[Optimise, FindOne, Tints, Bounds, Balances],
        propose: greedy::propose,
    },
    Row {
        name: "few",
        role: Role::Direct,
        strategies: &[Auto],
        handles: &[Count, Tints, Bounds],
        propose: counting::few,
    },
    Row {
        name: "twins",
        role: Role::Direct,
        strategies: &[Auto],
        handles: &[Count, Tints, Bounds],
        propose: counting::twins,
    },
    Row {
        name: "complement",
        role: Role::Direct,
        strategies: &[Auto],
        handles: &[Count, Tints, Bounds],
        propose: counting::complement,
    },
    Row {
        name: "permanent",
        role: Role::Direct,
        strategies: &[Auto],
        handles: &[Count, Tints, Bounds],
        propose: counting::permanent,
    },
    Row {
        name: "brief",
        role: Role::Direct,
        strategies: SEARCHES,
        handles: &[Optimise, Tints, Bounds, Weights, Connections],
        propose: searcher::brief,
    },
    SEARCH,
    Row {
        name: "bounded",
        role: Role::Pruning,
        strategies: &[Auto, Links, Bits, Lp],
        handles: &[Count, Optimise, FindOne, List, Tints, Bounds, Weights, Connections],
        propose: searcher::bounded,
    },
    Row {
        name: "exhaustive",
        role: Role::Direct,
        strategies: SEARCHES,
        handles: &[Optimise, FindOne, List, Tints, Bounds],
        propose: searcher::exhaustive,
    },
    Row {
        name: "sweep",
        role: Role::Direct,
        strategies: &[Auto, Sweep],
        handles: &[Count, Optimise, FindOne, List, Tints, Bounds, Weights, Connections],
        propose: sweep::propose,
    },
    Row {
        name: "clauses",
        role: Role::Pruning,
        strategies: &[Auto, Clauses],
        handles: &[Count, Optimise, FindOne, List, Tints, Bounds, Weights, Connections],
        propose: sat::propose,
    },
    Row {
        name: "linear",
        role: Role::Whole,
        strategies: &[Auto, Lp],
        handles: &[Optimise, Tints, Bounds, Weights],
        propose: linear::propose,
    },
    Row {
        name: "refutation",
        role: Role::Direct,
        strategies: &[Auto, Lp],
        handles: &[Count, FindOne, List, Tints, Bounds, Weights, Connections],
        propose: linear::refutation::propose,
    },
    Row {
        name: "conflicts",
        role: Role::Heuristic,
        strategies: &[Auto],
        handles: &[FindOne, Tints, Bounds],
        propose: conflicts::propose,
    },
    Row {
        name: "annealing",
        role: Role::Heuristic,
        strategies: &[Auto],
        handles: &[Optimise, FindOne, Tints, Bounds, Balances],
        propose: annealing::propose,
    },
    Row {
        name: "weighting",
        role: Role::Heuristic,
        strategies: &[Auto],
        handles: &[Optimise, FindOne, Tints, Bounds, Weights, Balances],
        propose: weighting::propose,
    },
    Row {
        name: "neighbourhood",
        role: Role::Heuristic,
        strategies: SEARCHES,
        handles: &[Optimise, Tints, Bounds, Weights],
        propose: neighbourhood::propose,
    },
    Row {
        name: "brute",
        role: Role::Direct,
        strategies: &[Brute],
        handles: &[Count, Optimise, FindOne, List, Tints, Bounds, Weights, Connections],
        propose: brute::propose,
    },
];

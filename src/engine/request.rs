//! What is asked of the engine, and what it answers.

use std::ops::ControlFlow;
use std::sync::LazyLock;
use std::time::Duration;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::method::sink::{MILLISECOND, Work};
use super::{Counts, Snapshot};
use crate::matrix::{Cost, OptionId};
use crate::stop::Stop;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Count,
    /// The classes of the matrix's equivalence.
    Distinct,
    /// Up to so many solutions, the same on every run.
    Find(u64),
    /// Every solution, in the order of the matrix's ranks.
    All,
    /// The beginning of `All`.
    First(u64),
    /// Those of `All` that are the first of their class.
    AllDistinct,
    /// The least cost. With `witness`, a resumed run or a shard looks for the solution that a run
    /// in one piece would give.
    Optimum {
        witness: bool,
    },
}

impl Goal {
    pub(super) fn action(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::Distinct => "count distinct",
            Self::Find(_) => "find",
            Self::All | Self::First(_) | Self::AllDistinct => "list in order",
            Self::Optimum { .. } => "optimise",
        }
    }
}

/// How to search. All give the same counts and optima.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// Chooses among the others from the structure of the matrix.
    #[default]
    Auto,
    /// Dancing links, which takes any problem.
    Links,
    /// The same search on bitsets, in vector batches where it can.
    Bits,
    /// Merges partial solutions that have the same future.
    Sweep,
    /// Generates and tests, without pruning.
    Brute,
    /// Clause learning, for large puzzles with few solutions.
    Clauses,
    /// A linear program, and the search with its bounds.
    Lp,
}

/// One of `of` deterministic shares of the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    /// From 0.
    pub index: u32,
    pub of: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub strategy: Strategy,
    /// At least 1.
    pub threads: usize,
    pub seed: u64,
    /// Bytes for the engine's tables.
    pub memory: usize,
    /// Whether to use the matrix's symmetries.
    pub symmetry: bool,
    /// Whether the costs are totals to count by, and no objective.
    pub by_cost: bool,
    /// Counts are needed only modulo this.
    pub modulus: Option<u64>,
    /// The run is stopped after about so much work, of which a millisecond has a million.
    pub most_work: Option<Work>,
    /// The unit of the budgets of the turns. Tests shrink it, so that small
    /// problems take every path.
    pub quantum: u64,
    /// The method that gets most of the turns, whatever the estimates say. For tests.
    pub favoured: Option<&'static str>,
    /// Methods and plan nodes that are switched off, by name with commas between. It is for
    /// benchmarks, which set the variable `QSOLVE_WITHOUT`.
    pub without: &'static str,
    pub stop: Stop,
    /// Only for `Count`, `Distinct` and `Optimum`, as are the two below.
    pub shard: Option<Shard>,
    pub resume: Option<Snapshot>,
    /// How often to call [`Observer::save`].
    pub save_every: Option<Duration>,
}

static WITHOUT: LazyLock<String> =
    LazyLock::new(|| std::env::var("QSOLVE_WITHOUT").unwrap_or_default());

impl Settings {
    /// Whether the run is a shard, or has a checkpoint.
    pub(super) fn is_stored(&self) -> bool {
        self.shard.is_some() || self.resume.is_some() || self.save_every.is_some()
    }

    pub(super) fn uses(&self, name: &str) -> bool {
        self.without.split(',').all(|unused| unused != name)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            strategy: Strategy::Auto,
            threads: 1,
            seed: 0,
            memory: 1 << 30,
            symmetry: true,
            by_cost: false,
            modulus: None,
            most_work: None,
            quantum: MILLISECOND,
            favoured: None,
            without: &WITHOUT,
            stop: Stop::new(),
            shard: None,
            resume: None,
            save_every: None,
        }
    }
}

/// Hears from a run, between its turns. `Break` stops the run.
pub(crate) trait Observer: Send {
    /// The least cost is proved; comes before any solution.
    fn optimum(&mut self, _cost: Cost) {}

    /// A listed solution's placements, in order.
    fn solution(&mut self, _options: &[OptionId]) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Comes a few times a second.
    fn progress(&mut self, _progress: &Progress) {}

    /// Comes every [`Settings::save_every`] and, where that is set, when the run is stopped.
    fn save(&mut self, _snapshot: &Snapshot) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl Observer for () {}

#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    /// An estimate from 0 to 1. It starts again with each pass of an optimisation.
    pub share: f64,
    /// There are at least this many solutions.
    pub count: BigUint,
    pub best: Option<Cost>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Best {
    pub cost: Cost,
    /// In order.
    pub options: Vec<OptionId>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Outcome {
    /// False if the run was stopped, and then the count is a lower bound.
    pub complete: bool,
    /// How far it came: an estimate from 0 to 1.
    pub share: f64,
    /// The solutions counted or listed, times `divisor`.
    pub sum: Counts,
    /// At least 1, and the same in every shard: add the shards' sums first, then divide. Where
    /// there are costs, add only the shards whose best cost is the least.
    pub divisor: u32,
    /// The cheapest solution seen, where the matrix has costs.
    pub best: Option<Best>,
    /// No solution costs less. It equals the best cost once that is proved.
    pub bound: Option<Cost>,
    /// Names the way the work was cut into shards; those with different cuts do not add up.
    pub cut: u64,
    /// Search nodes and sweep states.
    pub steps: u64,
    pub work: Work,
    pub plan: Outline,
}

/// A plan in words: a tree of what is done and why.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Outline {
    /// The sort of plan or method, in a word.
    pub kind: &'static str,
    pub action: String,
    pub reason: String,
    /// An estimate of the steps, where one was made.
    pub steps: Option<f64>,
    /// Whether it is a member of a portfolio that has not given the answer.
    pub is_behind: bool,
    pub parts: Vec<Outline>,
}

/// Why a run cannot start, as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    /// The forced strategy does not apply, or the goal cannot be sharded or saved.
    Unsupported(String),
    /// The snapshot to resume does not fit the matrix.
    ForeignSnapshot(String),
}

impl Outline {
    pub(super) fn new(
        kind: &'static str,
        action: impl Into<String>,
        reason: impl Into<String>,
    ) -> Self {
        Self { kind, action: action.into(), reason: reason.into(), ..Self::default() }
    }

    /// The steps are those of all the parts, where any has an estimate.
    pub(super) fn of(self, parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: Vec<Self> = parts.into_iter().collect();
        let steps = parts.iter().filter_map(|part| part.steps).reduce(|sum, steps| sum + steps);
        Self { steps, parts, ..self }
    }
}

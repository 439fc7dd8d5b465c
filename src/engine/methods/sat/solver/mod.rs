//! A solver by conflict-driven clause learning, after MiniSat and CaDiCaL.
//!
//! It decides a variable, and sets all that the constraints then imply. When a constraint fails,
//! it works out a clause that would have prevented the failure, and jumps back to where that clause
//! first applies. It can pause after any step, and goes on from just there.

mod analysis;
mod clauses;
mod graphs;
mod groups;
mod opening;
mod order;
mod phases;
mod reduction;
mod restarts;
mod sums;
mod trail;

use std::cmp::Reverse;

use self::analysis::Analysis;
use self::clauses::Clauses;
use self::groups::Groups;
use self::order::Order;
use self::phases::Phases;
use self::reduction::GlueCounter;
use self::restarts::Restarts;
use self::sums::Sums;
use self::trail::{Reason, Trail};
use super::formula::{Formula, Graph, Literal, Variable, Weight};
use crate::engine::method::sink::Work;
use crate::engine::random::Rng;

/// How much of its activity a variable keeps at each conflict, in each mode.
const FOCUSED_DECAY: f64 = 0.92;
const STABLE_DECAY: f64 = 0.975;
/// Between two looks at the graphs, the search does this many times the work of a look.
const SEARCH_PER_LOOK: Work = 1;
const WORK_PER_ASSIGNMENT: Work = 20;
const WORK_PER_CONFLICT: Work = 300;
const BYTES_PER_VARIABLE: usize = 160;
const BYTES_PER_LITERAL: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Satisfied,
    /// No solution agrees with the assumptions.
    Refuted,
    Undecided,
}

/// A reason implies a literal that is false.
struct Conflict {
    literal: Literal,
    reason: Reason,
}

pub(super) struct Solver {
    pub work: Work,
    pub decisions: u64,
    pub conflicts: u64,
    learnt_literals: u64,
    variables: usize,
    /// What the formula takes, apart from its clauses.
    fixed_bytes: usize,
    clauses: Clauses,
    groups: Groups,
    sums: Sums,
    graphs: Vec<Graph>,
    trail: Trail,
    /// So many literals of the trail have been propagated.
    propagated: usize,
    /// They are the first decisions, one for each level.
    assumptions: Vec<Literal>,
    /// Whether there is no solution, whatever is assumed.
    is_refuted: bool,
    analysis: Analysis,
    order: Order,
    phases: Phases,
    restarts: Restarts,
    glue_counter: GlueCounter,
    reductions: u64,
    /// In conflicts.
    next_reduction: u64,
    next_look: Work,
    /// How many more tries the [opening] has.
    tries: u32,
}

impl Solver {
    /// About what a solver takes before it has learnt anything.
    pub fn bytes_for(variables: usize, literals: usize) -> usize {
        BYTES_PER_VARIABLE * variables + BYTES_PER_LITERAL * literals
    }

    pub fn new(formula: Formula, seed: u64) -> Self {
        let (variables, size) = (formula.phases.len(), formula.size());
        let Formula { mut phases, eager, clauses, groups, sums, graphs } = formula;
        let mut order: Vec<Variable> = (0..variables as Variable).collect();
        let mut rng = Rng::with_seed(seed);
        // Options that are near in number tend to be related, so only short runs are shuffled.
        order.chunks_mut(64).for_each(|run| rng.shuffle(run));
        if seed != 0 {
            phases.iter_mut().for_each(|phase| *phase ^= rng.below(4) == 0);
        }
        let sums = Sums::new(variables, sums);
        let tries = if sums.has_deferred() { opening::TRIES } else { 0 };
        let mut solver = Self {
            work: 0,
            decisions: 0,
            conflicts: 0,
            learnt_literals: 0,
            variables,
            fixed_bytes: Self::bytes_for(variables, size - clauses.values().len()),
            clauses: Clauses::new(variables),
            groups: Groups::new(variables, groups),
            sums,
            graphs,
            trail: Trail::new(variables),
            propagated: 0,
            assumptions: Vec::new(),
            is_refuted: false,
            analysis: Analysis::new(variables),
            order: Order::new(order, FOCUSED_DECAY),
            phases: Phases::new(phases, eager),
            restarts: Restarts::default(),
            glue_counter: GlueCounter::default(),
            reductions: 0,
            next_reduction: 0,
            next_look: 0,
            tries,
        };
        solver.sums.expect(|literal| solver.phases.is_saved(literal));
        clauses.iter().for_each(|clause| solver.add_clause(clause));
        (0..solver.sums.len()).for_each(|sum| solver.tighten(sum, Weight::MAX / 2));
        solver
    }

    pub fn bytes(&self) -> usize {
        self.fixed_bytes + self.clauses.bytes()
    }

    pub fn variables(&self) -> usize {
        self.variables
    }

    /// The part of all variables that a learnt clause has on average. It is NaN before the first.
    pub fn clause_share(&self) -> f64 {
        self.learnt_literals as f64 / self.conflicts as f64 / self.variables as f64
    }

    /// In the solution that was just found.
    pub fn is_true(&self, literal: Literal) -> bool {
        self.trail.is_true(literal)
    }

    /// Adds a clause for good. No variable may be in it twice.
    pub fn add_clause(&mut self, clause: &[Literal]) {
        self.backtrack(0);
        if clause.iter().any(|&literal| self.trail.is_true(literal)) {
            return;
        }
        let open: Vec<_> = clause.iter().copied().filter(|&it| self.trail.is_open(it)).collect();
        match open[..] {
            [] => self.is_refuted = true,
            [only] => self.trail.set(only, Reason::Decision),
            _ => _ = self.clauses.add(&open, 0, 0),
        }
    }

    /// Lowers the bound on one of the formula's sums. All that was learnt still holds.
    pub fn tighten(&mut self, sum: u32, most: Weight) {
        self.backtrack(0);
        self.is_refuted |= !self.sums.tighten(sum, most, &mut self.trail, &mut self.work);
    }

    /// From now on it looks only for solutions in which these are true.
    pub fn assume(&mut self, assumptions: Vec<Literal>) {
        if assumptions != self.assumptions {
            self.backtrack(0);
            self.assumptions = assumptions;
        }
    }

    /// Searches on, for about so much work.
    pub fn solve(&mut self, budget: Work) -> Verdict {
        let until = self.work.saturating_add(budget);
        while !self.is_refuted {
            if self.work > until {
                return Verdict::Undecided;
            } else if let Some(clause) = self.propagate().or_else(|| self.look_at_graphs()) {
                self.learn(clause);
            } else if self.is_opening_stuck() {
                self.end_opening();
            } else if self.conflicts >= self.next_reduction {
                self.reduce();
            } else if let Some(&assumption) = self.assumptions.get(self.trail.level() as usize) {
                if self.trail.is_false(assumption) {
                    break;
                }
                self.decide(assumption);
            } else if self.trail.is_complete() {
                if self.tries == 0 || self.sums.all_hold() {
                    return Verdict::Satisfied;
                }
                self.try_again();
            } else if self.restarts.take_switch(self.work) {
                self.switch_mode();
            } else if self.restarts.take_restart() {
                self.restart();
            } else {
                let variable = self.order.next(&self.trail, &mut self.work);
                self.decide(self.value_for(variable));
            }
        }
        Verdict::Refuted
    }

    /// An assumption that is already true gets an empty level.
    fn decide(&mut self, literal: Literal) {
        self.decisions += 1;
        self.trail.begin_level();
        if self.trail.is_open(literal) {
            self.trail.set(literal, Reason::Decision);
        }
    }

    /// Sets all that follows from the trail, or gives a clause that is false.
    fn propagate(&mut self) -> Option<Vec<Literal>> {
        let Conflict { literal, reason } = self.propagate_literals().err()?;
        let mut clause = vec![literal];
        self.note_use(reason);
        self.explain(literal, reason, &mut clause);
        Some(clause)
    }

    fn propagate_literals(&mut self) -> Result<(), Conflict> {
        let Self { trail, work, .. } = self;
        while let Some(&literal) = trail.literals.get(self.propagated) {
            self.propagated += 1;
            *work += WORK_PER_ASSIGNMENT;
            if self.phases.save(literal) && self.tries > 0 {
                self.sums.expect_instead(literal);
            }
            self.sums.propagate(literal, trail, work)?;
            self.groups.propagate(literal, trail, work)?;
            self.clauses.propagate(!literal, trail, work)?;
        }
        Ok(())
    }

    /// Now and then, and before any solution is accepted, adds the cuts that the trail breaks.
    /// Gives the one that was broken first.
    fn look_at_graphs(&mut self) -> Option<Vec<Literal>> {
        if self.graphs.is_empty() || (self.work < self.next_look && !self.trail.is_complete()) {
            return None;
        }
        let (before, trail, mut cuts) = (self.work, &self.trail, Vec::new());
        for graph in &self.graphs {
            cuts.extend(graphs::cuts(graph, trail, &mut self.work));
        }
        self.next_look = self.work + SEARCH_PER_LOOK * (self.work - before);
        for cut in cuts.iter_mut().filter(|cut| cut.len() > 1) {
            cut.sort_by_key(|&literal| Reverse(trail.level_of(literal)));
            let glue = self.glue_counter.glue(cut.iter().map(|&it| trail.level_of(it)));
            self.clauses.add(cut, glue, reduction::lives(glue));
        }
        cuts.into_iter().min_by_key(|cut| trail.level_of(cut[0]))
    }

    /// Learns from a clause that is false, jumps back, and sets what the new clause implies.
    fn learn(&mut self, conflict: Vec<Literal>) {
        self.conflicts += 1;
        self.work += WORK_PER_CONFLICT;
        let level = conflict.iter().map(|&it| self.trail.level_of(it)).max().unwrap_or(0);
        if level == 0 {
            return self.is_refuted = true;
        }
        self.backtrack(level);
        if self.restarts.is_stable {
            self.phases.offer_target(&self.trail.literals[..self.trail.end_of(level - 1)]);
        }
        let mut learnt = self.analyse(conflict);
        let glue = self.glue_counter.glue(learnt[1..].iter().map(|&it| self.trail.level_of(it)));
        self.restarts.note_conflict(glue);
        self.learnt_literals += learnt.len() as u64;
        let Some(latest) = (1..learnt.len()).max_by_key(|&it| self.trail.level_of(learnt[it]))
        else {
            return self.add_clause(&learnt);
        };
        learnt.swap(1, latest);
        self.backtrack(self.trail.level_of(learnt[1]));
        let reason = self.clauses.add(&learnt, glue, reduction::lives(glue));
        self.trail.set(learnt[0], reason);
    }

    fn backtrack(&mut self, level: u32) {
        let end = self.trail.end_of(level);
        for (position, &literal) in self.trail.literals.iter().enumerate().skip(end) {
            if position < self.propagated {
                self.sums.undo(literal);
            }
            self.order.reopen(literal);
        }
        self.propagated = self.propagated.min(end);
        self.trail.undo(level);
    }

    /// Keeps the first decisions, as far as they would be made again.
    fn restart(&mut self) {
        let next = Literal::positive(self.order.next(&self.trail, &mut self.work));
        let would_change = |&level: &u32| {
            let decision = self.trail.literals[self.trail.end_of(level)];
            self.order.activity(decision) < self.order.activity(next)
        };
        let level = (self.assumptions.len() as u32..self.trail.level()).find(would_change);
        self.backtrack(level.unwrap_or(self.trail.level()));
        self.phases.loosen_target();
    }

    fn switch_mode(&mut self) {
        self.backtrack(0);
        self.order.decay = if self.restarts.is_stable { STABLE_DECAY } else { FOCUSED_DECAY };
        if self.restarts.switches.is_multiple_of(4) {
            self.phases.reset();
            self.sums.expect(|literal| self.phases.is_saved(literal));
        }
    }
}

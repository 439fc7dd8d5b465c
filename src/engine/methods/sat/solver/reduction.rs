//! Forgetting learnt clauses, since each one slows propagation.
//!
//! Clauses fall into three tiers by their glue (Audemard and Simon; Oh). The best stay for good,
//! the next while they are used now and then, and the rest only while they are used all the time.

use itertools::Itertools;

use super::clauses::{Clause, ClauseId};
use super::trail::Reason;
use super::{Literal, Solver, Work};

/// The greatest glue in each of the first two tiers.
const CORE_GLUE: u16 = 2;
const MIDDLE_GLUE: u16 = 6;
/// After the `n`th reduction, the next comes after this times the root of `n` conflicts.
const INTERVAL: u64 = 1000;
const WORK_PER_LITERAL: Work = 6;
const WORK_PER_VARIABLE: Work = 30;

/// How many reductions a clause survives after it was used.
pub(super) fn lives(glue: u16) -> u16 {
    if glue <= MIDDLE_GLUE { 2 } else { 0 }
}

/// Counts the levels of a clause.
#[derive(Default)]
pub(super) struct GlueCounter {
    /// By level: the last count that met it.
    stamps: Vec<u64>,
    count: u64,
}

impl GlueCounter {
    pub fn glue(&mut self, levels: impl Iterator<Item = u32>) -> u16 {
        self.count += 1;
        let is_new = |&level: &u32| {
            if self.stamps.len() <= level as usize {
                self.stamps.resize(level as usize + 1, 0);
            }
            std::mem::replace(&mut self.stamps[level as usize], self.count) != self.count
        };
        levels.filter(is_new).count().clamp(1, u16::MAX.into()) as u16
    }
}

impl Solver {
    /// A clause that takes part in a conflict lives longer, and may rise to a better tier.
    pub(super) fn note_use(&mut self, reason: Reason) {
        let Reason::Clause(id) = reason else { return };
        let old_glue = self.clauses.headers[id as usize].glue;
        if old_glue > CORE_GLUE {
            let levels = self.clauses.literals(id).iter().map(|&it| self.trail.level_of(it));
            let glue = self.glue_counter.glue(levels).min(old_glue);
            let header = &mut self.clauses.headers[id as usize];
            (header.glue, header.lives) = (glue, lives(glue).max(1));
        }
    }

    /// Drops the worse three quarters of the clauses that have no life left.
    pub(super) fn reduce(&mut self) {
        self.backtrack(0);
        self.reductions += 1;
        self.next_reduction = self.conflicts + (INTERVAL * INTERVAL * self.reductions).isqrt();
        let mut idle = Vec::new();
        for (index, Clause { glue, lives, length, .. }) in
            self.clauses.headers.iter_mut().enumerate()
        {
            if *glue > CORE_GLUE && *lives == 0 {
                idle.push((*glue, *length, index));
            }
            *lives = lives.saturating_sub(1);
        }
        idle.sort_unstable();
        let mut is_kept = vec![true; self.clauses.headers.len()];
        idle[idle.len() / 4..].iter().for_each(|&(.., index)| is_kept[index] = false);
        self.simplify(|clause| is_kept[clause as usize]);
    }

    /// Keeps these clauses, and rids the constraints of what is settled for good.
    pub(super) fn simplify(&mut self, keeps: impl Fn(ClauseId) -> bool) {
        self.work += WORK_PER_LITERAL * self.clauses.size() as Work
            + WORK_PER_VARIABLE * self.variables as Work;
        for unit in self.clauses.retain(&self.trail, keeps) {
            self.add_clause(&[unit]);
        }
        self.groups.simplify(&self.trail);
    }

    /// What is most worth keeping of all that was learnt: the facts, then the best clauses.
    pub fn best_learnt(&self) -> impl Iterator<Item = &[Literal]> {
        let facts = self.trail.literals[..self.trail.end_of(0)].chunks(1);
        let learnt = self.clauses.headers.iter().zip(0..).filter(|(header, _)| header.glue > 0);
        let best = learnt.sorted_by_key(|(header, _)| (header.glue, header.length));
        facts.chain(best.map(|(_, clause)| self.clauses.literals(clause)))
    }
}

//! When to take back all decisions, keeping what was learnt.
//!
//! Two modes alternate, with equal work, as in CaDiCaL. The focused mode restarts as soon as its
//! clauses get worse than usual, which suits proofs. The stable mode restarts seldom, after
//! intervals from the Luby sequence, which suits finding a solution.

use super::Work;

/// The first focused phase lasts for so many conflicts. The `n`th has `n` squared times its work.
const FIRST_PHASE: u64 = 1000;
/// The focused mode restarts when the recent glue is this many times the usual.
const MARGIN: f64 = 1.1;
const RECENT_CONFLICTS: u64 = 32;
const USUAL_CONFLICTS: u64 = 10_000;
const LUBY_UNIT: u64 = 512;

#[derive(Default)]
pub(super) struct Restarts {
    pub is_stable: bool,
    conflicts: u64,
    since_restart: u64,
    recent_glue: f64,
    usual_glue: f64,
    /// Knuth's "reluctant doubling": the second is the next term of the Luby sequence.
    luby: (u64, u64),
    pub switches: u64,
    first_phase_work: Work,
    next_switch: Work,
}

impl Restarts {
    pub fn note_conflict(&mut self, glue: u16) {
        self.conflicts += 1;
        self.since_restart += 1;
        let follow = |average: &mut f64, window: u64| {
            *average += (f64::from(glue) - *average) / window.min(self.conflicts) as f64;
        };
        follow(&mut self.recent_glue, RECENT_CONFLICTS);
        follow(&mut self.usual_glue, USUAL_CONFLICTS);
    }

    /// Whether to restart now. If so, the next interval begins.
    pub fn take_restart(&mut self) -> bool {
        let is_due = match self.is_stable {
            true => self.since_restart >= LUBY_UNIT * self.luby.1,
            false => self.since_restart >= 2 && self.recent_glue > MARGIN * self.usual_glue,
        };
        if is_due {
            let (run, term) = self.luby;
            let ends_run = run & run.wrapping_neg() == term;
            self.luby = if ends_run { (run + 1, 1) } else { (run, 2 * term) };
            self.since_restart = 0;
        }
        is_due
    }

    /// Whether to change the mode now. If so, it is changed.
    pub fn take_switch(&mut self, work: Work) -> bool {
        if self.conflicts < FIRST_PHASE || work < self.next_switch {
            return false;
        } else if self.switches == 0 {
            self.first_phase_work = work;
        }
        self.switches += 1;
        self.next_switch = work + self.first_phase_work * (self.switches / 2 + 1).pow(2);
        (self.is_stable, self.luby, self.since_restart) = (!self.is_stable, (1, 1), 0);
        true
    }
}

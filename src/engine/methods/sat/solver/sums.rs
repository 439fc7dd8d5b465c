//! Bounds on weighted sums, kept by counting.
//!
//! Each sum knows its slack: how much weight it can still take. A term that is heavier must be
//! false. The clause that says why is made only when a conflict needs it, so a count over
//! thousands of literals costs one subtraction for each that is set.

use super::trail::{Reason, Trail};
use super::{Conflict, Literal, Work};
use crate::engine::methods::sat::formula::{Sum, Weight};
use crate::matrix::Lists;

const WORK_PER_COUNT: Work = 6;
const WORK_PER_TERM: Work = 2;
/// A clause that comes from a longer sum is too long to be of much use.
pub(super) const LONGEST_USEFUL: usize = 64;

#[derive(Clone, Copy)]
struct Counter {
    slack: Weight,
    heaviest: Weight,
    /// The slack if each variable had the value that it last had.
    expected_slack: Weight,
    /// Whether it is only counted, and implies nothing, as a long sum is in the opening.
    is_deferred: bool,
}

pub(super) struct Sums {
    sums: Vec<Sum>,
    counters: Vec<Counter>,
    /// The sums that each literal is in, with its weight there.
    by_literal: Lists<(u32, Weight)>,
}

impl Sums {
    pub fn new(variables: usize, sums: Vec<Sum>) -> Self {
        let by_literal = Lists::grouped(2 * variables, || {
            sums.iter().zip(0..).flat_map(|(sum, index)| {
                sum.terms.iter().map(move |&(literal, weight)| (literal.0, (index, weight)))
            })
        });
        let counter = |sum: &Sum| Counter {
            slack: sum.most,
            heaviest: sum.terms.first().map_or(0, |&(_, weight)| weight),
            expected_slack: 0,
            is_deferred: sum.terms.len() > LONGEST_USEFUL,
        };
        Self { counters: sums.iter().map(counter).collect(), sums, by_literal }
    }

    pub fn len(&self) -> u32 {
        self.sums.len() as u32
    }

    pub fn length_of(&self, sum: u32) -> usize {
        self.sums[sum as usize].terms.len()
    }

    /// Lowers a sum's bound to this, unless it is lower. The trail is at level 0. False if the
    /// bound is already passed.
    pub fn tighten(&mut self, sum: u32, most: Weight, trail: &mut Trail, work: &mut Work) -> bool {
        let decrease = (self.sums[sum as usize].most - most).max(0);
        self.sums[sum as usize].most -= decrease;
        self.counters[sum as usize].slack -= decrease;
        self.counters[sum as usize].expected_slack -= decrease;
        self.exclude_heavy_terms(sum, trail, work);
        self.counters[sum as usize].slack >= 0
    }

    pub fn has_deferred(&self) -> bool {
        self.counters.iter().any(|counter| counter.is_deferred)
    }

    pub fn all_hold(&self) -> bool {
        self.counters.iter().all(|counter| counter.slack >= 0)
    }

    pub fn defer_none(&mut self) {
        self.counters.iter_mut().for_each(|counter| counter.is_deferred = false);
    }

    /// Works out the expected slacks afresh.
    pub fn expect(&mut self, is_expected: impl Fn(Literal) -> bool) {
        for (sum, counter) in self.sums.iter().zip(&mut self.counters) {
            let expected = sum.terms.iter().filter(|&&(literal, _)| is_expected(literal));
            counter.expected_slack = sum.most - expected.map(|it| it.1).sum::<Weight>();
        }
    }

    /// This literal is now expected, in place of its negation.
    pub fn expect_instead(&mut self, literal: Literal) {
        for (literal, sign) in [(literal, -1), (!literal, 1)] {
            for &(sum, weight) in &self.by_literal[literal.0] {
                self.counters[sum as usize].expected_slack += sign * weight;
            }
        }
    }

    /// Whether the literal adds to a long sum that is expected to overflow.
    pub fn is_crowded(&self, literal: Literal) -> bool {
        let mut counters =
            self.by_literal[literal.0].iter().map(|it| &self.counters[it.0 as usize]);
        counters.any(|counter| counter.is_deferred && counter.expected_slack < 0)
    }

    /// Counts a true literal in all of its sums, even if one of them overflows.
    #[inline]
    pub fn propagate(
        &mut self,
        literal: Literal,
        trail: &mut Trail,
        work: &mut Work,
    ) -> Result<(), Conflict> {
        let mut result = Ok(());
        for &(sum, weight) in &self.by_literal[literal.0] {
            *work += WORK_PER_COUNT;
            let counter = &mut self.counters[sum as usize];
            counter.slack -= weight;
            if counter.is_deferred {
                continue;
            } else if counter.slack < 0 {
                result = result.and(Err(Conflict { literal: !literal, reason: Reason::Sum(sum) }));
            } else if counter.slack < counter.heaviest && result.is_ok() {
                self.exclude_heavy_terms(sum, trail, work);
            }
        }
        result
    }

    fn exclude_heavy_terms(&self, sum: u32, trail: &mut Trail, work: &mut Work) {
        let slack = self.counters[sum as usize].slack;
        for &(literal, _) in self.sums[sum as usize].terms.iter().take_while(|it| it.1 > slack) {
            *work += WORK_PER_TERM;
            if trail.is_open(literal) {
                trail.set(!literal, Reason::Sum(sum));
            }
        }
    }

    /// The reverse of `propagate`.
    #[inline]
    pub fn undo(&mut self, literal: Literal) {
        for &(sum, weight) in &self.by_literal[literal.0] {
            self.counters[sum as usize].slack += weight;
        }
    }

    /// Adds to `clause` the negations of earlier terms that leave no room for the term `!implied`.
    pub fn explain(&self, sum: u32, implied: Literal, trail: &Trail, clause: &mut Vec<Literal>) {
        let Sum { terms, most } = &self.sums[sum as usize];
        let position = trail.assignment(implied).position;
        let is_earlier =
            |it: Literal| trail.is_true(it) && trail.assignment(it).position < position;
        let counted = terms.iter().filter(|it| it.0 == !implied || is_earlier(it.0));
        let mut spare = counted.map(|&(_, weight)| weight).sum::<Weight>() - most - 1;
        debug_assert!(spare >= 0);
        // The lightest terms are left out while the rest still overflow.
        for &(literal, weight) in terms.iter().rev() {
            if !is_earlier(literal) || trail.level_of(literal) == 0 {
                continue;
            } else if weight <= spare {
                spare -= weight;
            } else {
                clause.push(!literal);
            }
        }
    }
}

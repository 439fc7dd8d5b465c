//! Clauses, and their propagation by two watched literals.
//!
//! A clause needs no attention while two of its literals are not false. So it is listed under its
//! first two, and is looked at only when one of those becomes false.

use std::ops::Range;

use super::trail::{Reason, Trail};
use super::{Conflict, Literal, Work};

pub(super) type ClauseId = u32;

/// A clause of two literals exists only as its two watches, which have this in place of a number.
const BINARY: ClauseId = ClauseId::MAX;

const WORK_PER_WATCH: Work = 4;
const WORK_PER_VISIT: Work = 22;

#[derive(Clone, Copy)]
struct Watch {
    /// Another literal of the clause. While it is true, the clause need not be read.
    blocker: Literal,
    clause: ClauseId,
}

#[derive(Clone, Copy)]
pub(super) struct Clause {
    start: u32,
    pub length: u32,
    /// Where the last search for a literal to watch ended, and the next begins.
    cursor: u32,
    /// How many levels a learnt clause spans (its LBD): the fewer, the better. 0 for a given one.
    pub glue: u16,
    /// How many more reductions it survives without being used.
    pub lives: u16,
}

impl Clause {
    fn span(&self) -> Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }
}

pub(super) struct Clauses {
    pub headers: Vec<Clause>,
    literals: Vec<Literal>,
    /// By literal: the clauses to look at when it becomes false.
    watches: Vec<Vec<Watch>>,
    binaries: usize,
}

impl Clauses {
    pub fn new(variables: usize) -> Self {
        let watches = vec![Vec::new(); 2 * variables];
        Self { headers: Vec::new(), literals: Vec::new(), watches, binaries: 0 }
    }

    pub fn literals(&self, clause: ClauseId) -> &[Literal] {
        &self.literals[self.headers[clause as usize].span()]
    }

    /// How many literals the clauses of more than two have in all.
    pub fn size(&self) -> usize {
        self.literals.len()
    }

    /// With the room that the vectors keep for growing.
    pub fn bytes(&self) -> usize {
        let watches = 2 * (self.headers.len() + self.binaries);
        2 * (size_of_val(&*self.literals) + size_of_val(&*self.headers) + 8 * watches)
    }

    /// Adds a clause of at least two literals, and gives the reason that it is for the first.
    pub fn add(&mut self, literals: &[Literal], glue: u16, lives: u16) -> Reason {
        let (mut clause, mut reason) = (BINARY, Reason::Binary(literals[1]));
        if literals.len() > 2 {
            clause = self.headers.len() as ClauseId;
            reason = Reason::Clause(clause);
            let (start, length) = (self.literals.len() as u32, literals.len() as u32);
            self.headers.push(Clause { start, length, cursor: 2, glue, lives });
            self.literals.extend_from_slice(literals);
        } else {
            self.binaries += 1;
        }
        self.watches[literals[0].index()].push(Watch { blocker: literals[1], clause });
        self.watches[literals[1].index()].push(Watch { blocker: literals[0], clause });
        reason
    }

    /// Sets what the clauses imply now that this literal is false.
    #[inline]
    pub fn propagate(
        &mut self,
        falsified: Literal,
        trail: &mut Trail,
        work: &mut Work,
    ) -> Result<(), Conflict> {
        if self.watches[falsified.index()].is_empty() {
            return Ok(());
        }
        let mut watches = std::mem::take(&mut self.watches[falsified.index()]);
        let (mut read, mut kept, mut result) = (0, 0, Ok(()));
        while let Some(&Watch { blocker, clause }) = watches.get(read) {
            watches[kept] = watches[read];
            (read, kept) = (read + 1, kept + 1);
            if trail.is_true(blocker) {
                continue;
            }
            let (mut other, mut reason) = (blocker, Reason::Binary(falsified));
            if clause != BINARY {
                *work += WORK_PER_VISIT;
                let header = &mut self.headers[clause as usize];
                let literals = &mut self.literals[header.span()];
                other = if literals[0] == falsified { literals[1] } else { literals[0] };
                watches[kept - 1].blocker = other;
                if trail.is_true(other) {
                    continue;
                }
                (literals[0], literals[1]) = (other, falsified);
                if let Some(place) = not_false(literals, header.cursor as usize, trail, work) {
                    header.cursor = place as u32;
                    if trail.is_true(literals[place]) {
                        watches[kept - 1].blocker = literals[place];
                    } else {
                        literals.swap(1, place);
                        self.watches[literals[1].index()].push(Watch { blocker: other, clause });
                        kept -= 1;
                    }
                    continue;
                }
                reason = Reason::Clause(clause);
            }
            if trail.is_false(other) {
                result = Err(Conflict { literal: other, reason });
                break;
            }
            trail.set(other, reason);
        }
        *work += WORK_PER_WATCH * read as Work;
        watches.drain(kept..read);
        self.watches[falsified.index()] = watches;
        result
    }

    /// Drops the clauses that `keeps` rejects or that are true for good, and the literals that are
    /// false for good. The trail is at level 0, and has been propagated. Gives the literals that
    /// are left alone in their clauses, as those of cuts can be.
    pub fn retain(&mut self, trail: &Trail, keeps: impl Fn(ClauseId) -> bool) -> Vec<Literal> {
        let mut units = Vec::new();
        for watches in &mut self.watches {
            watches.retain(|watch| watch.clause == BINARY && trail.is_open(watch.blocker));
        }
        let headers = std::mem::take(&mut self.headers);
        let (literals, mut open) = (std::mem::take(&mut self.literals), Vec::new());
        for (header, clause) in headers.iter().zip(0..) {
            let literals = &literals[header.span()];
            if keeps(clause) && !literals.iter().any(|&literal| trail.is_true(literal)) {
                open.clear();
                open.extend(literals.iter().filter(|&&literal| trail.is_open(literal)));
                match open[..] {
                    [only] => units.push(only),
                    _ => _ = self.add(&open, header.glue, header.lives),
                }
            }
        }
        self.watches.iter_mut().for_each(|watches| watches.shrink_to(2 * watches.len() + 4));
        units
    }
}

/// The place of an unwatched literal that is not false, looking from the cursor round to it again.
#[inline]
fn not_false(literals: &[Literal], cursor: usize, trail: &Trail, work: &mut Work) -> Option<usize> {
    let mut first_in = |places: Range<usize>| {
        let found = literals[places.clone()].iter().position(|&it| !trail.is_false(it));
        *work += found.unwrap_or(places.len()) as Work;
        found.map(|offset| places.start + offset)
    };
    first_in(cursor..literals.len()).or_else(|| first_in(2..cursor))
}

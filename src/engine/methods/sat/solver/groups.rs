//! Groups of literals of which at most one is true. A group acts as a clause for each of its
//! pairs, and takes the room of one.

use super::trail::{Reason, Trail};
use super::{Conflict, Literal, Work};
use crate::matrix::Lists;

const WORK_PER_MEMBER: Work = 2;

pub(super) struct Groups {
    members: Lists<Literal>,
    by_literal: Lists<u32>,
}

impl Groups {
    pub fn new(variables: usize, members: Lists<Literal>) -> Self {
        let by_literal = Lists::grouped(2 * variables, || {
            let groups = members.iter().zip(0..);
            groups.flat_map(|(members, group)| members.iter().map(move |it| (it.0, group)))
        });
        Self { members, by_literal }
    }

    /// Makes false all that share a group with this true literal.
    #[inline]
    pub fn propagate(
        &self,
        literal: Literal,
        trail: &mut Trail,
        work: &mut Work,
    ) -> Result<(), Conflict> {
        let reason = Reason::Binary(!literal);
        for &group in &self.by_literal[literal.0] {
            let members = &self.members[group];
            *work += WORK_PER_MEMBER * members.len() as Work;
            for &other in members {
                if trail.is_open(other) {
                    trail.set(!other, reason);
                } else if trail.is_true(other) && other != literal {
                    return Err(Conflict { literal: !other, reason });
                }
            }
        }
        Ok(())
    }

    /// Drops the members that are false for good. The trail is at level 0.
    pub fn simplify(&mut self, trail: &Trail) {
        self.members.retain(|member| !trail.is_false(*member));
    }
}

//! The literals that are true, in the order in which they were set, and why each was.

use super::Literal;
use super::clauses::ClauseId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    Decision,
    /// A clause of two literals, or a group: the literal is true because this one is false.
    Binary(Literal),
    Clause(ClauseId),
    /// The sum works out a clause only if the analysis of a conflict asks for it.
    Sum(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Assignment {
    /// How many decisions were in force. What is set at level 0 holds for good.
    pub level: u32,
    pub position: u32,
    pub reason: Reason,
}

pub(super) struct Trail {
    pub literals: Vec<Literal>,
    /// By literal: 1 if true, -1 if false, 0 if open.
    values: Vec<i8>,
    /// By variable, and stale for one that is open.
    assignments: Vec<Assignment>,
    /// Where each level after level 0 begins.
    starts: Vec<usize>,
}

impl Trail {
    pub fn new(variables: usize) -> Self {
        let unset = Assignment { level: 0, position: 0, reason: Reason::Decision };
        Self {
            literals: Vec::with_capacity(variables),
            values: vec![0; 2 * variables],
            assignments: vec![unset; variables],
            starts: Vec::new(),
        }
    }

    pub fn is_true(&self, literal: Literal) -> bool {
        self.values[literal.index()] > 0
    }

    pub fn is_false(&self, literal: Literal) -> bool {
        self.values[literal.index()] < 0
    }

    pub fn is_open(&self, literal: Literal) -> bool {
        self.values[literal.index()] == 0
    }

    pub fn is_complete(&self) -> bool {
        self.literals.len() == self.assignments.len()
    }

    pub fn assignment(&self, literal: Literal) -> Assignment {
        self.assignments[literal.variable()]
    }

    pub fn level_of(&self, literal: Literal) -> u32 {
        self.assignment(literal).level
    }

    pub fn level(&self) -> u32 {
        self.starts.len() as u32
    }

    /// How many literals are set at this level or below.
    pub fn end_of(&self, level: u32) -> usize {
        self.starts.get(level as usize).copied().unwrap_or(self.literals.len())
    }

    pub fn begin_level(&mut self) {
        self.starts.push(self.literals.len());
    }

    #[inline]
    pub fn set(&mut self, literal: Literal, reason: Reason) {
        debug_assert!(self.is_open(literal));
        let (level, position) = (self.level(), self.literals.len() as u32);
        self.values[literal.index()] = 1;
        self.values[(!literal).index()] = -1;
        self.assignments[literal.variable()] = Assignment { level, position, reason };
        self.literals.push(literal);
    }

    /// Opens all that was set above the level.
    pub fn undo(&mut self, level: u32) {
        for literal in self.literals.drain(self.end_of(level)..) {
            self.values[literal.index()] = 0;
            self.values[(!literal).index()] = 0;
        }
        self.starts.truncate(level as usize);
    }
}

//! From a conflict to a learnt clause.
//!
//! Literals of the last level are replaced by their reasons until only one is left, the first
//! unique implication point. Then each literal that follows from the others is dropped (Sörensson
//! and Biere's recursive minimisation).

use super::sums::LONGEST_USEFUL;
use super::trail::{Assignment, Reason};
use super::{Literal, Solver, Work};

/// Minimisation follows reasons no deeper than this.
const DEEPEST: u32 = 100;
const WORK_PER_LITERAL: Work = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Unseen,
    /// It is in the clause, or follows from literals that are.
    Implied,
    /// It does not follow from the clause.
    Needed,
}

pub(super) struct Analysis {
    /// By variable.
    marks: Vec<Mark>,
    marked: Vec<Literal>,
    /// By level: the earliest position that the clause has there, or `u32::MAX`.
    earliest: Vec<u32>,
    /// The reasons that are being read.
    stack: Vec<Literal>,
}

impl Analysis {
    pub fn new(variables: usize) -> Self {
        let marks = vec![Mark::Unseen; variables];
        Self { marks, marked: Vec::new(), earliest: Vec::new(), stack: Vec::new() }
    }

    fn mark(&mut self, literal: Literal, mark: Mark) {
        self.marks[literal.variable()] = mark;
        self.marked.push(literal);
    }
}

impl Solver {
    /// Adds to `clause` the false literals that made `literal` true.
    pub(super) fn explain(&mut self, literal: Literal, reason: Reason, clause: &mut Vec<Literal>) {
        match reason {
            Reason::Decision => unreachable!("a decision has no reason"),
            Reason::Binary(other) => clause.push(other),
            Reason::Clause(id) => clause.extend_from_slice(&self.clauses.literals(id)[1..]),
            Reason::Sum(sum) => {
                self.work += 4 * self.sums.length_of(sum) as Work;
                self.sums.explain(sum, literal, &self.trail, clause);
            }
        }
    }

    /// The clause to learn from one that is false, and has a literal of the present level. Only
    /// its first literal is of that level.
    pub(super) fn analyse(&mut self, mut reasons: Vec<Literal>) -> Vec<Literal> {
        let mut learnt = vec![Literal::default()];
        let (mut unresolved, mut position) = (0, self.trail.literals.len());
        loop {
            self.work += WORK_PER_LITERAL * reasons.len() as Work;
            for literal in reasons.drain(..) {
                let level = self.trail.level_of(literal);
                if level > 0 && self.analysis.marks[literal.variable()] == Mark::Unseen {
                    self.analysis.mark(literal, Mark::Implied);
                    if level == self.trail.level() {
                        unresolved += 1;
                    } else {
                        learnt.push(literal);
                    }
                }
            }
            let is_marked = |it: &Literal| self.analysis.marks[it.variable()] == Mark::Implied;
            let earlier = &self.trail.literals[..position];
            position = earlier.iter().rposition(is_marked).expect("one literal is unresolved");
            let literal = self.trail.literals[position];
            unresolved -= 1;
            if unresolved == 0 {
                learnt[0] = !literal;
                break;
            }
            let reason = self.trail.assignment(literal).reason;
            self.note_use(reason);
            self.explain(literal, reason, &mut reasons);
        }
        self.order.bump(&self.analysis.marked, &mut self.work);
        self.minimise(&mut learnt);
        for literal in self.analysis.marked.drain(..) {
            self.analysis.marks[literal.variable()] = Mark::Unseen;
        }
        learnt
    }

    fn minimise(&mut self, learnt: &mut Vec<Literal>) {
        self.analysis.earliest.resize(self.trail.level() as usize + 1, u32::MAX);
        let others = learnt.split_off(1);
        for &literal in &others {
            let Assignment { level, position, .. } = self.trail.assignment(literal);
            let earliest = &mut self.analysis.earliest[level as usize];
            *earliest = position.min(*earliest);
        }
        learnt.extend(others.iter().filter(|&&literal| !self.follows_from_clause(literal, 0)));
        for &literal in &others {
            self.analysis.earliest[self.trail.level_of(literal) as usize] = u32::MAX;
        }
    }

    /// Whether the reasons why this literal is false lead back to other literals of the clause.
    fn follows_from_clause(&mut self, literal: Literal, depth: u32) -> bool {
        let Assignment { level, position, reason } = self.trail.assignment(literal);
        self.work += WORK_PER_LITERAL;
        if depth > DEEPEST || position <= self.analysis.earliest[level as usize] {
            return false;
        }
        match reason {
            Reason::Decision => false,
            Reason::Binary(other) => self.is_implied(other, depth),
            Reason::Clause(id) => (1..self.clauses.literals(id).len())
                .all(|place| self.is_implied(self.clauses.literals(id)[place], depth)),
            Reason::Sum(sum) if self.sums.length_of(sum) > LONGEST_USEFUL => false,
            Reason::Sum(sum) => {
                let start = self.analysis.stack.len();
                self.work += 4 * self.sums.length_of(sum) as Work;
                self.sums.explain(sum, !literal, &self.trail, &mut self.analysis.stack);
                let follows = (start..self.analysis.stack.len())
                    .all(|place| self.is_implied(self.analysis.stack[place], depth));
                self.analysis.stack.truncate(start);
                follows
            }
        }
    }

    fn is_implied(&mut self, literal: Literal, depth: u32) -> bool {
        self.work += 2;
        match self.analysis.marks[literal.variable()] {
            Mark::Unseen if self.trail.level_of(literal) == 0 => true,
            Mark::Unseen => {
                let follows = self.follows_from_clause(literal, depth + 1);
                self.analysis.mark(literal, if follows { Mark::Implied } else { Mark::Needed });
                follows
            }
            mark => mark == Mark::Implied,
        }
    }
}

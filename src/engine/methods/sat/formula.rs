//! What the solver is given: literals, and four kinds of constraint on them.

use std::cmp::Reverse;
use std::hash::{Hash, Hasher};
use std::ops::Not;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHasher;
use serde::{Deserialize, Serialize};

use crate::matrix::Lists;

pub(super) type Variable = u32;
pub(super) type Weight = i64;

/// A variable or its negation.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub(super) struct Literal(pub u32);

impl Literal {
    pub fn new(variable: Variable, is_positive: bool) -> Self {
        Self(2 * variable + u32::from(!is_positive))
    }

    pub fn positive(variable: Variable) -> Self {
        Self::new(variable, true)
    }

    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// Its place in a table by variable.
    pub fn variable(self) -> usize {
        self.index() / 2
    }

    /// Its place in a table by literal.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A literal that adds its weight to a sum when it is true.
pub(super) type Term = (Literal, Weight);

/// The terms add up to at most `most`. Their weights are positive, and the heaviest comes first.
#[derive(Clone, Debug, Hash)]
pub(super) struct Sum {
    pub terms: Vec<Term>,
    pub most: Weight,
}

impl Sum {
    pub fn new(mut terms: Vec<Term>, most: Weight) -> Self {
        terms.sort_by_key(|&(_, weight)| Reverse(weight));
        Self { terms, most }
    }

    pub fn total(&self) -> Weight {
        self.terms.iter().map(|&(_, weight)| weight).sum()
    }
}

/// The vertices whose literals are true are all joined, by edges whose literals are true.
#[derive(Clone, Debug)]
pub(super) struct Graph {
    pub vertices: Vec<Literal>,
    /// By vertex: each neighbour, with the literal of the edge to it.
    pub edges: Lists<(u32, Literal)>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Formula {
    /// By variable: the value to try first.
    pub phases: Vec<bool>,
    /// The variables that a decision always makes true.
    pub eager: FixedBitSet,
    /// At least one literal of each is true.
    pub clauses: Lists<Literal>,
    /// At most one literal of each is true.
    pub groups: Lists<Literal>,
    pub sums: Vec<Sum>,
    pub graphs: Vec<Graph>,
}

impl Formula {
    pub fn fresh(&mut self) -> Literal {
        self.phases.push(false);
        Literal::positive(self.phases.len() as Variable - 1)
    }

    pub fn at_most_one(&mut self, literals: &[Literal]) {
        match *literals {
            [] | [_] => {}
            [first, second] => self.clauses.push([!first, !second]),
            _ => self.groups.push(literals.iter().copied()),
        }
    }

    /// Adds a sum, as a clause or a group if it says no more than one of those.
    pub fn at_most(&mut self, terms: Vec<Term>, most: Weight) {
        let sum = Sum::new(terms, most);
        let (total, literals) = (sum.total(), sum.terms.iter().map(|&(literal, _)| literal));
        match sum.terms[..] {
            _ if total <= most => {}
            _ if most < 0 => self.clauses.push([]),
            [.., (_, lightest)] if total - lightest <= most => {
                self.clauses.push(literals.map(Literal::not));
            }
            [(_, heaviest), .., (_, lightest)] if heaviest <= most && 2 * lightest > most => {
                self.at_most_one(&literals.collect::<Vec<_>>());
            }
            _ => self.sums.push(sum),
        }
    }

    /// Tells this formula from others.
    pub fn digest(&self) -> u64 {
        let mut hasher = FxHasher::default();
        self.clauses.iter().chain(self.groups.iter()).for_each(|list| list.hash(&mut hasher));
        self.sums.hash(&mut hasher);
        for Graph { vertices, edges } in &self.graphs {
            (vertices, edges.values()).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// How many literals the constraints have in all.
    pub fn size(&self) -> usize {
        let terms: usize = self.sums.iter().map(|sum| sum.terms.len()).sum();
        let edges: usize = self.graphs.iter().map(|graph| graph.edges.values().len()).sum();
        self.clauses.values().len() + self.groups.values().len() + terms + edges
    }
}

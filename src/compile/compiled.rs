//! A matrix, and what its options and items stand for.

use std::sync::Arc;

use itertools::{Either, Itertools};

use super::budget::Budget;
use super::error::Result;
use super::options::Options;
use super::origin::Origin;
use crate::matrix::{Cost, Lists, Matrix, OptionId};
use crate::problem::{Link, Placement, Problem, Sense};

/// What a run asks of its matrix. Symmetries and the equivalence cost time, so they are optional.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wanted {
    pub symmetries: bool,
    pub equivalence: bool,
    /// Checkpoints and shards name options by number, so theirs must be the same in every version.
    pub storable: bool,
}

#[derive(Debug)]
pub(crate) struct Compiled {
    pub matrix: Matrix,
    pub(super) placements: Arc<Options>,
    /// The cells of the options that follow the placements.
    pub(super) links: Vec<Link>,
    /// Where the problem is folded, the placements of each option. Otherwise each has one.
    pub(super) orbits: Option<Lists<OptionId>>,
    /// One an item.
    pub origins: Vec<Origin>,
    /// What presolving found, a sentence each.
    pub deductions: Vec<String>,
    /// One name for each of the matrix's symmetries.
    pub symmetries: Vec<String>,
    /// Why there is no solution, where presolving shows it.
    pub impossible: Option<String>,
    /// Whether it is the matrix that [`Wanted::storable`] asks for.
    pub is_storable: bool,
}

impl Compiled {
    /// What an option stands for: one placement, or an orbit of them, or none if it is a link or
    /// an auxiliary.
    pub fn placed(&self, option: OptionId) -> impl Iterator<Item = Placement> + Clone {
        let members = match &self.orbits {
            Some(orbits) if (option as usize) < orbits.len() => {
                Either::Left(orbits[option].iter().copied())
            }
            Some(_) => Either::Left([].iter().copied()),
            None => Either::Right(std::iter::once(option)),
        };
        let members = members.filter(|member| self.placements.ids().contains(member));
        members.map(|member| self.placements.placement(member))
    }

    /// The cells that an option links, if it is a link.
    pub fn link(&self, option: OptionId) -> Option<Link> {
        self.links.get((option as usize).checked_sub(self.placements.len())?).copied()
    }

    /// Gives the matrix each option's cost, and its cells as its ranks.
    pub(super) fn describe_options(&mut self, problem: &Problem, budget: &Budget) -> Result<()> {
        let mut ranks = Lists::default();
        let mut cells = Vec::new();
        let is_implied =
            self.placements.are_cells() && self.orbits.is_none() && self.links.is_empty();
        for option in self.matrix.placement_ids().take_while(|_| !is_implied) {
            budget.spend(1)?;
            cells.extend(self.placed(option).flat_map(|placement| problem.cells(placement)));
            cells.sort_unstable();
            ranks.push(cells.drain(..).dedup());
        }
        self.matrix.ranks = ranks;
        self.matrix.costs = pricing(problem).map(|cost| {
            self.matrix.option_ids().map(|option| self.placed(option).map(&cost).sum()).collect()
        });
        Ok(())
    }
}

/// What a placement costs, if there is an objective or a `by`.
pub(super) fn pricing(problem: &Problem) -> Option<impl Fn(Placement) -> Cost> {
    let sign = if problem.objective == Some(Sense::Maximize) { -1 } else { 1 };
    let is_priced = problem.objective.is_some() || problem.by;
    is_priced.then_some(move |placement| sign * Cost::from(problem.weight(placement)))
}

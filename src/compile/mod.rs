//! From a `Problem` to a `Matrix`.
//!
//! Attacks become cliques (`lines`, then `graph` and `cliques`) and the other statements become
//! items (`rules`). `pigeonhole` tightens their bounds, `simplify` removes the items that say
//! nothing new, and `symmetry` finds what maps the rest to itself. Last come the `conditions` that
//! need auxiliary options, and the `fold` of a symmetric problem.

mod area;
mod beams;
mod budget;
mod classes;
mod cliques;
mod conditions;
mod degrees;
mod draft;
mod equivalence;
mod fold;
mod geometry;
mod graph;
mod index;
mod lines;
mod motions;
mod moves;
mod networks;
mod options;
mod origin;
mod pigeonhole;
mod rules;
mod simplify;
mod subcases;
mod symmetry;
#[cfg(test)]
mod tests;
mod tiling;
mod words;

pub(crate) use graph::attack_graph;
pub(crate) use origin::Origin;

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::{Either, Itertools};

use crate::matrix::{Cost, Lists, Matrix, OptionId};
use crate::problem::{CellId, Link, Placement, Problem, Sense};
use crate::stop::Stop;
use beams::Attacks;
use budget::Budget;
use classes::Classes;
use conditions::Conditions;
use draft::Draft;
use fold::{Orbits, PartialMap};
use geometry::Grid;
use index::Index;
use motions::Map;
use networks::Networks;
use options::Options;

/// Above this many options, looking for symmetries costs more than it is likely to save.
const MOST_SYMMETRIC_OPTIONS: usize = 200_000;
/// Likewise for entries.
const MOST_SYMMETRIC_ENTRIES: usize = 4 << 20;

/// The parts of a matrix that cost time and that not every run needs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wanted {
    pub symmetries: bool,
    pub equivalence: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CompileError {
    /// Which limit is passed, or what a form cannot hold, as a sentence.
    TooLarge(String),
    Stopped,
}

type Result<T> = std::result::Result<T, CompileError>;

#[derive(Debug)]
pub(crate) struct Compiled {
    pub matrix: Matrix,
    placements: Arc<Options>,
    /// The cells of the options that follow the placements.
    links: Vec<Link>,
    /// Where the problem is folded, the placements of each option. Otherwise each has one.
    orbits: Option<Lists<OptionId>>,
    /// One an item.
    pub origins: Vec<Origin>,
    /// What presolving found, a sentence each.
    pub deductions: Vec<String>,
    /// One name for each of the matrix's symmetries.
    pub symmetries: Vec<String>,
    /// Why there is no solution, where presolving shows it.
    pub impossible: Option<String>,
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
    fn describe_options(&mut self, problem: &Problem, budget: &Budget) -> Result<()> {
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
fn pricing(problem: &Problem) -> Option<impl Fn(Placement) -> Cost> {
    let sign = if problem.objective == Some(Sense::Maximize) { -1 } else { 1 };
    let is_priced = problem.objective.is_some() || problem.by;
    is_priced.then_some(move |placement| sign * Cost::from(problem.weight(placement)))
}

/// What every pass reads.
struct Context<'a> {
    problem: &'a Problem,
    grid: Grid<'a>,
    options: Arc<Options>,
    networks: Networks<'a>,
    /// One a piece.
    attacks: Vec<Attacks>,
    /// The kinds that stop rides, and that may be on the board.
    shields: FixedBitSet,
    budget: Budget<'a>,
}

impl<'a> Context<'a> {
    fn new(problem: &'a Problem, stop: &'a Stop) -> Result<Self> {
        let budget = Budget::new(stop);
        let grid = Grid::new(&problem.board);
        let options = Arc::new(Options::new(problem, &budget)?);
        let networks = Networks::new(problem, &grid, &options, &budget)?;
        let attacks = problem.pieces.iter().map(|piece| Attacks::new(&grid, piece)).collect();
        let mut shields = FixedBitSet::with_capacity(problem.kinds.len());
        shields.extend(problem.shields.ones().filter(|&kind| problem.kinds[kind].amount.most > 0));
        Ok(Self { problem, grid, options, networks, attacks, shields, budget })
    }

    fn cells(&self, option: OptionId) -> impl ExactSizeIterator<Item = CellId> + Clone {
        self.problem.cells(self.options.placement(option))
    }

    /// The options that tell solutions apart: the placements, and then the links.
    fn choices(&self) -> std::ops::Range<OptionId> {
        0..self.networks.links.end
    }

    /// The option to which a map takes this one.
    fn moved(&self, option: OptionId, map: &Map) -> Option<OptionId> {
        if self.networks.links.contains(&option) {
            return self.networks.moved(option, map);
        }
        self.options.find(map.placement(self.problem, self.options.placement(option))?)
    }

    fn all_moved(&self, map: &Map) -> Result<PartialMap> {
        self.budget.spend(self.choices().len())?;
        Ok(self.choices().map(|option| self.moved(option, map)).collect())
    }
}

/// The items and options do not depend on the symmetries that are `wanted`. They depend on the
/// equivalence only where that rules out a fold.
pub(crate) fn compile(problem: &Problem, wanted: Wanted, stop: &Stop) -> Result<Compiled> {
    let context = &Context::new(problem, stop)?;
    let conditions = &Conditions::new(context)?;
    let mut compiled = translate(context, conditions, wanted)?;
    // A subcase is always folded, so its numbers would not be those of a matrix that is not.
    let is_tied = !problem.symmetric.is_empty() && compiled.orbits.is_none();
    if let Some(shields) = conditions.deciding_shields(context).filter(|_| !is_tied) {
        compiled.matrix.subcases = subcases::offer(context, &shields, &compiled, wanted)?;
    }
    compiled.describe_options(problem, &context.budget)?;
    Ok(compiled)
}

/// The same without subcases, costs or ranks.
fn compile_whole(problem: &Problem, wanted: Wanted, stop: &Stop) -> Result<Compiled> {
    let context = &Context::new(problem, stop)?;
    translate(context, &Conditions::new(context)?, wanted)
}

fn translate(context: &Context, conditions: &Conditions, wanted: Wanted) -> Result<Compiled> {
    let problem = context.problem;
    let (mut draft, teams) = write_draft(context, conditions)?;
    let mut index = Index::new(context, &draft)?;
    let findings = pigeonhole::deduce(context, &mut draft, &index, teams)?;
    let clash = simplify::simplify(context, &mut draft, &index)?;
    let mut impossible = findings.impossible.or(clash);

    let orbits = Orbits::new(context)?;
    let placements = context.options.ids().map(|option| context.options.placement(option));
    let costs: Option<Vec<_>> = pricing(problem).map(|cost| placements.map(cost).collect());
    let search = symmetry::Search {
        context,
        draft: &draft,
        index: &index,
        costs: costs.as_deref(),
        conditions,
        orbits: orbits.as_ref(),
        found: symmetry::Found::default(),
    };
    let mut found = search.run(wanted)?;
    drop(costs);

    let (mut folded_by, mut connections) = (None, Vec::new());
    if orbits.is_some() || !conditions.are_plain(context) {
        let plain = draft;
        draft = plain.rewritten(context, context.choices().len(), |&it| Some(it))?;
        let visited = degrees::surely_visited(context, &draft)?;
        impossible = impossible.or_else(|| degrees::obstacle(context, &visited));
        connections =
            conditions.write_auxiliaries(context, &mut draft, (&plain, &index), &visited)?;
        drop(plain);
        if let Some(orbits) = orbits {
            // An option that stood for several pieces would join them.
            match found.folded(&orbits).filter(|_| connections.is_empty()) {
                Some(folded) => {
                    (draft, found) = (orbits.fold(context, &draft)?, folded);
                    folded_by = Some(orbits.members);
                }
                None => orbits.tie(context, &mut draft)?,
            }
        }
        index = Index::new(context, &draft)?;
        let starved = pigeonhole::starved(problem, &draft, true);
        impossible = impossible.or(starved).or(simplify::simplify(context, &mut draft, &index)?);
    }

    let (mut matrix, origins) = draft.finish(context, index, impossible.is_some())?;
    matrix.connections = connections;
    let (names, symmetries) = found.generators.into_iter().unzip();
    (matrix.symmetries, matrix.equivalence) = (symmetries, found.equivalence);
    Ok(Compiled {
        matrix,
        placements: Arc::clone(&context.options),
        links: context.networks.linked_cells(),
        orbits: folded_by,
        origins,
        deductions: findings.deductions,
        symmetries: names,
        impossible,
    })
}

/// Every plain item, and the sets of kinds that share lines. Sizes are checked before any is
/// written.
fn write_draft(
    context: &Context,
    conditions: &Conditions,
) -> Result<(Draft, Vec<pigeonhole::Team>)> {
    let classes = Classes::new(context, conditions.plain_bans())?;
    let patterns = lines::patterns(context, &classes)?;
    let probes = graph::probes(context, &classes)?;
    rules::reserve(context)?;
    conditions.reserve(context)?;

    let mut draft = Draft::new(context.options.len());
    for pattern in &patterns {
        pattern.write(context, &mut draft)?;
    }
    if let Some(probes) = probes {
        let graph = graph::Leftovers::new(context, &classes, &probes)?;
        cliques::cover(context, &classes, graph, &mut draft)?;
    }
    rules::write(context, &mut draft)?;
    conditions.write_plain(context, &mut draft)?;
    let teams = patterns.iter().filter_map(lines::Pattern::team);
    Ok((draft, teams.collect()))
}

//! Proposes motions of the board and swaps of colours, and keeps those that map the items, their
//! tints and bounds, the balances, the costs and the rules that are not yet written to themselves.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::compiled::Wanted;
use super::conditions::Conditions;
use super::context::{Context, MOST_SYMMETRIC_ENTRIES, MOST_SYMMETRIC_OPTIONS};
use super::draft::Draft;
use super::error::Result;
use super::fold::Orbits;
use super::index::Index;
use super::motions::{Map, Motion, Turn, Turns};
use super::{equivalence, sentences};
use crate::matrix::{Cost, Equivalence, ItemId, Permutation};
use crate::problem::Placement;

/// The entries that may be read to try swaps of colours.
const SWAP_EFFORT: usize = 20_000_000;
/// Swaps that work only together with a turn are tried among this many colours.
const MOST_TURNED_COLOURS: usize = 4;

/// Two colours.
type Swap = (usize, usize);

#[derive(Default)]
pub(super) struct Found {
    /// Each with its name; the board's come first.
    pub generators: Vec<(String, Permutation)>,
    pub equivalence: Equivalence,
}

impl Found {
    /// The same in terms of orbits, unless a map of the equivalence tears one apart.
    pub fn folded(&self, orbits: &Orbits) -> Option<Self> {
        let maps = self.equivalence.maps.iter();
        let maps = maps.map(|map| orbits.project(|option| map[option as usize]));
        let equivalence = Equivalence { maps: maps.collect::<Option<_>>()?, ..self.equivalence };
        let generators = self.generators.iter().filter_map(|(name, images)| {
            Some((name.clone(), orbits.permuted(images).filter(|images| !is_identity(images))?))
        });
        Some(Self { generators: generators.collect(), equivalence })
    }
}

fn is_identity(images: &Permutation) -> bool {
    (0..).zip(images).all(|(option, &image)| option == image)
}

pub(super) struct Search<'a> {
    pub context: &'a Context<'a>,
    pub draft: &'a Draft,
    pub index: &'a Index,
    pub costs: Option<&'a [Cost]>,
    pub conditions: &'a Conditions<'a>,
    pub orbits: Option<&'a Orbits>,
    pub found: Found,
}

impl Search<'_> {
    pub fn run(mut self, wanted: Wanted) -> Result<Found> {
        let affordable = self.context.choices().len() <= MOST_SYMMETRIC_OPTIONS
            && self.draft.occurrences.values().len() <= MOST_SYMMETRIC_ENTRIES;
        if !(wanted.equivalence || (wanted.symmetries && affordable)) {
            return Ok(self.found);
        }
        if wanted.equivalence {
            self.found.equivalence.maps = equivalence::maps(self.context)?;
        }
        let board = &self.context.problem.board;
        let turns = Motion::generators(board, |motion| self.offer(Some(motion), None))?;
        if wanted.equivalence {
            self.found.equivalence.keeps_solutions = self.is_equivalence_kept(&turns)?;
        }
        if wanted.symmetries {
            self.swap_colours(turns)?;
        } else {
            self.found.generators.clear();
        }
        Ok(self.found)
    }

    /// Whether all that `count distinct` counts under are symmetries.
    fn is_equivalence_kept(&self, symmetric: &Turns) -> Result<bool> {
        let problem = self.context.problem;
        let Some(under) = &problem.under else {
            return Ok(equivalence::turns(self.context).all(|turn| symmetric.contains(turn)));
        };
        let colours = 1..if under.colours { problem.colours.len() } else { 0 };
        let swaps = colours.map(|colour| Map::identity().swapping(problem, (0, colour)));
        for map in under.maps.iter().map(|map| Map::of_cells(&map.images)).chain(swaps) {
            if self.as_symmetry(&map)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn swap_colours(&mut self, mut turns: Turns) -> Result<()> {
        let problem = self.context.problem;
        let mut tries = 1 + SWAP_EFFORT / self.draft.occurrences.values().len().max(1);
        // The last colour of each set that is known to be interchangeable.
        let mut lasts = Vec::new();
        let signatures = self.colour_signatures();
        'colours: for colour in 0..problem.colours.len() {
            for last in &mut lasts {
                if tries == 0 {
                    return Ok(());
                }
                tries -= 1;
                if signatures[*last] == signatures[colour]
                    && self.offer(None, Some((*last, colour)))?
                {
                    *last = colour;
                    continue 'colours;
                }
            }
            lasts.push(colour);
        }
        lasts.truncate(MOST_TURNED_COLOURS);
        for (place, &a) in lasts.iter().enumerate() {
            for &b in &lasts[place + 1..] {
                for turn in Turn::all(&problem.board) {
                    let motion = Some(Motion::Turn(turn));
                    if !turns.contains(turn) && self.offer(motion, Some((a, b)))? {
                        turns.add(turn);
                    }
                }
            }
        }
        Ok(())
    }

    /// For each colour, a hash of the items that it meets on each cell. Colours can be swapped only
    /// if these are equal, which spares a puzzle with givens a try at each pair.
    fn colour_signatures(&self) -> Vec<u64> {
        let Context { problem, options, .. } = self.context;
        let mut signatures = vec![0u64; problem.colours.len()];
        for item in self.draft.live_ids().take_while(|_| problem.colours.len() > 2) {
            let (bounds, size) = (self.draft.item(item).bounds, self.draft.size(item));
            let held = self.draft.occurrences[item].iter().map(|it| it.option);
            for option in held.filter(|option| options.ids().contains(option)) {
                let Placement { kind, cell, .. } = options.placement(option);
                if let Some(colour) = problem.kinds[kind as usize].colour {
                    let hash = FxBuildHasher.hash_one((cell, bounds.lo, bounds.hi, size));
                    signatures[colour] = signatures[colour].wrapping_add(hash.wrapping_mul(hash));
                }
            }
        }
        signatures
    }

    /// Whether this is a symmetry. If so, and if it moves an option, it becomes a generator.
    fn offer(&mut self, motion: Option<Motion>, swap: Option<Swap>) -> Result<bool> {
        let problem = self.context.problem;
        let mut map = motion.map_or_else(Map::identity, |it| Map::of_motion(&problem.board, it));
        if let Some(swap) = swap {
            map = map.swapping(problem, swap);
        }
        let Some(images) = self.as_symmetry(&map)? else {
            return Ok(false);
        };
        if !is_identity(&images) {
            self.found.generators.push((sentences::symmetry(problem, motion, swap), images));
        }
        Ok(true)
    }

    /// The map's permutation of the placements, if it takes solutions to solutions of equal cost.
    fn as_symmetry(&self, map: &Map) -> Result<Option<Permutation>> {
        let context = self.context;
        context.budget.spend(context.choices().len())?;
        let images = context.choices().map(|option| context.moved(option, map));
        let Some(images) = images.collect::<Option<Permutation>>() else {
            return Ok(None);
        };
        let is_kept = self.keeps_costs(&images)
            && self.orbits.is_none_or(|orbits| orbits.permuted(&images).is_some())
            && self.keeps_items(&images)?
            && context.networks.are_kept_by(map, &context.budget)?
            && self.conditions.are_kept_by(context, map)?;
        Ok(is_kept.then_some(images))
    }

    fn keeps_costs(&self, map: &Permutation) -> bool {
        self.costs.is_none_or(|costs| {
            let mut pairs = costs.iter().zip(map);
            pairs.all(|(&cost, &image)| cost == costs[image as usize])
        })
    }

    /// Live items have distinct holders, so an image for each makes a bijection.
    fn keeps_items(&self, map: &Permutation) -> Result<bool> {
        let draft = self.draft;
        let image = |item: ItemId| match draft.size(item) {
            0 => Some(item),
            _ => (self.index).image(draft, item, |option| Some(map[option as usize])),
        };
        for item in draft.live_ids() {
            self.context.budget.spend(4 * draft.size(item))?;
            let image = image(item).map(|image| draft.item(image));
            if !image.is_some_and(|image| image.live && image.bounds == draft.item(item).bounds) {
                return Ok(false);
            }
        }
        Ok(draft.balances.iter().all(|&(a, b)| {
            let pair = image(a).zip(image(b));
            pair.is_some_and(|(a, b)| draft.balances.contains(&(a.min(b), a.max(b))))
        }))
    }
}

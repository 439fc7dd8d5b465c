//! `symmetric under`: a solution has all the placements of an orbit or none, so each orbit becomes
//! one option.

use itertools::Itertools;

use super::context::Context;
use super::draft::{Draft, Role};
use super::error::Result;
use super::motions::{Map, PartialMap};
use super::origin::Origin;
use crate::matrix::{Bounds, Lists, Occurrence, OptionId, Permutation, total_weight};

pub(super) struct Orbits {
    /// In order, and in the order of their first members.
    pub members: Lists<OptionId>,
    /// Each placement's orbit. It has none if one of its images is not usable.
    numbers: PartialMap,
}

impl Orbits {
    /// `None` if the problem asks for no symmetry.
    pub fn new(context: &Context) -> Result<Option<Self>> {
        let (problem, options) = (context.problem, context.choices());
        if problem.symmetric.is_empty() {
            return Ok(None);
        }
        let maps: Vec<_> = problem.symmetric.iter().map(|map| Map::of_cells(&map.images)).collect();
        let mut orbits = Self { members: Lists::default(), numbers: vec![None; options.len()] };
        // For each placement, the first of those from which it was reached.
        let mut reached_from = vec![None; options.len()];
        for first in options {
            if *reached_from[first as usize].get_or_insert(first) != first {
                continue;
            }
            let (mut orbit, mut is_whole, mut next) = (vec![first], true, 0);
            while let Some(&member) = orbit.get(next) {
                context.budget.spend(maps.len())?;
                for image in maps.iter().map(|map| context.moved(member, map)) {
                    match image.map(|image| (image, reached_from[image as usize])) {
                        Some((image, None)) => {
                            reached_from[image as usize] = Some(first);
                            orbit.push(image);
                        }
                        Some((_, from)) => is_whole &= from == Some(first),
                        None => is_whole = false,
                    }
                }
                next += 1;
            }
            if is_whole {
                let number = Some(orbits.members.len() as OptionId);
                orbit.iter().for_each(|&member| orbits.numbers[member as usize] = number);
                orbits.members.push(orbit.into_iter().sorted_unstable());
            }
        }
        Ok(Some(orbits))
    }

    /// A map of placements as a map of orbits, unless it takes one to only a part of others.
    pub fn project(&self, map: impl Fn(OptionId) -> Option<OptionId>) -> Option<PartialMap> {
        let image = |members: &[OptionId]| {
            let mut images = members.iter().map(|&it| self.numbers[map(it)? as usize]);
            if images.clone().contains(&None) {
                return Some(None);
            }
            let image = images.all_equal_value().ok().flatten()?;
            (self.members[image].len() == members.len()).then_some(Some(image))
        };
        self.members.iter().map(image).collect()
    }

    /// A permutation of the placements as one of the orbits, if it is one.
    pub fn permuted(&self, images: &Permutation) -> Option<Permutation> {
        self.project(|option| Some(images[option as usize]))?.into_iter().collect()
    }

    /// The draft with an option for each orbit, and then the auxiliaries. An orbit whose members
    /// clash keeps its number, but holds only an item that none may hold.
    pub fn fold(&self, context: &Context, draft: &Draft) -> Result<Draft> {
        let (placements, orbits) = (self.numbers.len() as OptionId, self.members.len() as OptionId);
        let folded = |occurrence: &Occurrence| {
            let auxiliary = || Some(occurrence.option - placements + orbits);
            let option =
                self.numbers.get(occurrence.option as usize).copied().unwrap_or_else(auxiliary)?;
            Some(Occurrence { option, ..*occurrence })
        };
        let count = draft.options - placements as usize + orbits as usize;
        let mut clashes = vec![false; count];
        for item in draft.live_ids() {
            context.budget.spend(draft.size(item))?;
            let mut occurrences: Vec<_> =
                draft.occurrences[item].iter().filter_map(folded).collect();
            occurrences.sort_unstable();
            occurrences.dedup_by(|a, b| a == b && a.tint() != 0);
            for own in occurrences.chunk_by(|a, b| a.option == b.option) {
                clashes[own[0].option as usize] |= total_weight(own) > draft.item(item).bounds.hi;
            }
        }
        let fitting =
            |occurrence: &Occurrence| folded(occurrence).filter(|it| !clashes[it.option as usize]);
        let mut folded = draft.rewritten(context, count, fitting)?;
        bar(&mut folded, clashes.iter().positions(|&clash| clash))?;
        Ok(folded)
    }

    /// Says the same without folding: the members of an orbit share an auxiliary for "none".
    pub fn tie(&self, context: &Context, draft: &mut Draft) -> Result<()> {
        for members in self.members.iter().filter(|members| members.len() > 1) {
            context.budget.spend(members.len())?;
            let none = Occurrence::plain(draft.new_auxiliary()?);
            for &member in members {
                let occurrences = &mut vec![Occurrence::plain(member), none];
                draft.push(Origin::Symmetric, Bounds::PRIMARY, Role::Other, occurrences)?;
            }
        }
        bar(draft, self.numbers.iter().positions(Option::is_none))
    }
}

fn bar(draft: &mut Draft, options: impl Iterator<Item = usize>) -> Result<()> {
    let occurrences = &mut options.map(|option| Occurrence::plain(option as OptionId)).collect();
    draft.push(Origin::Symmetric, Bounds { lo: 0, hi: 0 }, Role::Other, occurrences).map(|_| ())
}

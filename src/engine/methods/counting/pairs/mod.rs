//! Counts the pairs of a solution from each of two lists that have no item in common.
//!
//! A pair that meets has a first common item. The pairs whose first is c are the pairs among the
//! solutions with c that have no earlier item in common: the same question, of far shorter
//! lists of shorter solutions. Bitsets answer it once the lists are short. At the top the items come
//! in orbits, and one item stands for its orbit.

mod lists;

use std::sync::Arc;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use self::lists::Selection;
use super::Calculation;
use super::series::{Series, Term};
use crate::engine::methods::search::bits::ones;
use crate::engine::model::digest::StateDigest;
use crate::engine::model::subproblem::Subproblem;
use crate::engine::split::family::Family;
use crate::engine::split::parts::Parts;
use crate::matrix::{ItemId, Lists, OptionId, Permutation};
use crate::stop::{Pace, Stop, Stopped};

/// Shared items are numbered among themselves.
type Item = u16;

/// Each subset of an orbit is a term, and this is a multiple of all their sizes.
const LARGEST_ORBIT: (usize, i128) = (16, 720_720);
/// Where a pair has more items in common than this on average, the smaller questions add up to
/// more than the large one.
const MOST_OVERLAP: f64 = 2.0;
const MOST_ITEMS: usize = 1 << 13;

struct Side {
    solutions: Lists<Item>,
    /// By item: a bitset of the solutions that hold it.
    occurrences: Vec<Vec<u64>>,
}

struct Pairs {
    /// One, if both lists are the same.
    sides: Vec<Side>,
    /// By item: the place of its orbit in their order.
    places: Vec<usize>,
}

/// Whether the parts' solutions go together just if they have no shared item in common.
pub(crate) fn applies(subproblem: &Subproblem, parts: &Parts) -> bool {
    let shared = shared_items(parts);
    parts.others.len() == 1
        && shared.len() <= MOST_ITEMS
        && shared.iter().all(|&item| subproblem.matrix.bounds(item).lo == 0)
}

/// Whether the solutions of the families meet seldom enough.
pub(crate) fn pays(subproblem: &Subproblem, families: &[Family]) -> bool {
    let shares = |family: &Family| {
        let (mut shares, all) = (vec![0.0; subproblem.matrix.items.len()], &family.solutions);
        let sample = all.iter().step_by(all.len() / 1000 + 1);
        let share = 1.0 / sample.len() as f64;
        sample
            .flat_map(|it| family.shared_items(it))
            .for_each(|item| shares[item as usize] += share);
        shares
    };
    let (left, right) = (shares(&families[0]), shares(&families[families.len() - 1]));
    left.iter().zip(right).map(|(left, right)| left * right).sum::<f64>() <= MOST_OVERLAP
}

/// A guess for lists of about so many solutions.
pub(crate) fn work(solutions: f64) -> f64 {
    3.0 * solutions.powf(1.4)
}

/// `families` are both parts, listed.
pub(crate) fn calculation(
    subproblem: &Subproblem,
    parts: &Parts,
    families: Vec<Family>,
    is_symmetric: bool,
    stop: &Stop,
) -> Result<Box<dyn Calculation>, Stopped> {
    let shared = shared_items(parts);
    let sides = families.into_iter().map(|family| Side::new(family, &shared, stop));
    let sides: Vec<Side> = sides.try_collect()?;
    let symmetries = if is_symmetric { &subproblem.matrix.symmetries[..] } else { &[] };
    let maps = symmetries.iter().filter_map(|map| on_items(subproblem, parts, &shared, map));
    let mut orbits = orbits(shared.len(), maps);
    let occurrences = |item: usize| sides.iter().map(|side| side.frequency(item)).sum::<usize>();
    // A term takes longer the more items come before it, and covers its whole orbit.
    orbits.sort_by_cached_key(|orbit| std::cmp::Reverse(occurrences(orbit[0]) / orbit.len()));
    let mut places = vec![0; shared.len()];
    for (place, orbit) in orbits.iter().enumerate() {
        orbit.iter().for_each(|&item| places[item] = place);
    }
    let sizes: Vec<usize> = sides.iter().map(|side| side.solutions.len()).collect();
    let digest = StateDigest::of((&sizes, &shared, &orbits));
    let all = (sizes[0] as i128) * (sizes[sizes.len() - 1] as i128);
    let mut terms = vec![Term::constant(0, LARGEST_ORBIT.1 * all)];
    let (pairs, mut earlier, mut all_work) = (Arc::new(Pairs { sides, places }), 0, 0.0);
    for orbit in orbits {
        let occurrences = pairs.sides.iter().map(|side| side.frequency(orbit[0])).sum::<usize>();
        let length = earlier as f64 / shared.len() as f64;
        let work = 2000.0 + 5.0 * work(occurrences as f64) * (0.05 + length * length);
        (earlier, all_work) = (earlier + orbit.len(), all_work + work);
        let pairs = Arc::clone(&pairs);
        terms.push(Term::new(0, work, move |stop| {
            let occurrences: Vec<_> =
                pairs.sides.iter().map(|it| it.occurrences[orbit[0]].clone()).collect();
            let place = pairs.places[orbit[0]];
            Ok(orbit.len() as i128 * pairs.meeting_in(&orbit[1..], 1, &occurrences, place, stop)?)
        }));
    }
    Ok(Box::new(Series::new(Box::new(terms.into_iter()), LARGEST_ORBIT.1, all_work, digest)))
}

/// The symmetries of a part by itself, in its own numbers.
pub(crate) fn symmetries(
    subproblem: &Subproblem,
    parts: &Parts,
    part: &[OptionId],
) -> Vec<Permutation> {
    let (shared, maps) = (shared_items(parts), subproblem.matrix.symmetries.iter());
    let within = |map: &Permutation| {
        let image =
            |&option: &OptionId| Some(part.binary_search(&map[option as usize]).ok()? as OptionId);
        part.iter().map(image).collect()
    };
    maps.filter(|map| on_items(subproblem, parts, &shared, map).is_some())
        .filter_map(within)
        .collect()
}

fn shared_items(parts: &Parts) -> Vec<ItemId> {
    (0..).zip(&parts.is_shared).filter_map(|(item, &is_shared)| is_shared.then_some(item)).collect()
}

/// What a symmetry does to the shared items, if it maps the matrix to itself and parts to parts.
fn on_items(
    subproblem: &Subproblem,
    parts: &Parts,
    shared: &[ItemId],
    map: &Permutation,
) -> Option<Vec<usize>> {
    let matrix = &subproblem.matrix;
    (matrix.auxiliaries == 0).then_some(())?;
    let leads = |&option: &OptionId| parts.lead.binary_search(&map[option as usize]).is_ok();
    let images = parts.lead.iter().filter(|option| leads(option)).count();
    (images == parts.lead.len() || (images == 0 && parts.others[0].iter().all(leads)))
        .then_some(())?;
    let key = |item: ItemId, image: &dyn Fn(OptionId) -> OptionId| {
        let occurrences =
            subproblem.occurrences()[item].iter().map(|it| (image(it.option), it.mark));
        (matrix.bounds(item), parts.is_shared[item as usize], occurrences.sorted().collect_vec())
    };
    let mut unmatched: FxHashMap<_, Vec<ItemId>> = FxHashMap::default();
    matrix.item_ids().for_each(|item| unmatched.entry(key(item, &|it| it)).or_default().push(item));
    let image = |item| unmatched.get_mut(&key(item, &|option| map[option as usize]))?.pop();
    let images: Vec<ItemId> = matrix.item_ids().map(image).collect::<Option<_>>()?;
    shared.iter().map(|&item| shared.binary_search(&images[item as usize]).ok()).collect()
}

/// The orbits under as many of the maps as keep them small.
fn orbits(items: usize, maps: impl Iterator<Item = Vec<usize>>) -> Vec<Vec<usize>> {
    let list = |sets: &UnionFind<usize>| -> Vec<Vec<usize>> {
        (0..items).into_group_map_by(|&item| sets.find(item)).into_values().sorted().collect()
    };
    let mut sets = UnionFind::new(items);
    for map in maps {
        let mut joined = sets.clone();
        map.into_iter().enumerate().for_each(|(item, image)| _ = joined.union(item, image));
        if list(&joined).iter().all(|orbit| orbit.len() <= LARGEST_ORBIT.0) {
            sets = joined;
        }
    }
    list(&sets)
}

impl Side {
    fn new(family: Family, shared: &[ItemId], stop: &Stop) -> Result<Self, Stopped> {
        let mut numbers = vec![0; shared.last().map_or(0, |&last| last as usize + 1)];
        shared.iter().zip(0..).for_each(|(&item, number)| numbers[item as usize] = number);
        let (mut solutions, mut items, pace) =
            (Lists::default(), Vec::<Item>::new(), Pace::new(stop));
        for solution in family.solutions.iter() {
            family.shared_items(solution).for_each(|item| items.push(numbers[item as usize]));
            items.sort_unstable();
            solutions.push(items.iter().copied());
            items.clear();
            pace.advance(1)?;
        }
        drop(family);
        let mut occurrences = vec![vec![0; solutions.len().div_ceil(64)]; shared.len()];
        for (index, items) in solutions.iter().enumerate() {
            items
                .iter()
                .for_each(|&item| occurrences[item as usize][index / 64] |= 1 << (index % 64));
            pace.advance(1)?;
        }
        Ok(Self { solutions, occurrences })
    }

    fn frequency(&self, item: usize) -> usize {
        self.occurrences[item].iter().map(|bits| bits.count_ones() as usize).sum()
    }

    /// The solutions in a set, with only those of their items that are kept.
    fn select(&self, set: &[u64], is_kept: &[bool]) -> Selection {
        let solutions = ones(set.iter().copied()).map(|index| &self.solutions[index as u32]);
        let solutions = solutions.collect_vec();
        // Copying first lets the reads from far apart overlap.
        let mut items = solutions.concat();
        let (mut spans, mut read, mut end) = (Vec::with_capacity(solutions.len()), 0, 0);
        for solution in solutions {
            let start = end;
            for at in read..read + solution.len() {
                let item = items[at];
                items[end] = item;
                end += usize::from(is_kept[item as usize]);
            }
            read += solution.len();
            spans.push(((end - start) as u32, start as u32));
        }
        items.truncate(end);
        Selection { spans, items }
    }
}

impl Pairs {
    /// Inclusion and exclusion over the subsets of an orbit that have its first item, each divided
    /// by its size. The `occurrences` have the `size` items so far, and `others` may be added.
    fn meeting_in(
        &self,
        others: &[usize],
        size: i128,
        occurrences: &[Vec<u64>],
        place: usize,
        stop: &Stop,
    ) -> Result<i128, Stopped> {
        if occurrences.iter().any(|set| set.iter().all(|&bits| bits == 0)) {
            return Ok(0);
        }
        let sign = if size % 2 == 0 { 1 } else { -1 };
        let mut sum =
            sign * LARGEST_ORBIT.1 / size * i128::from(self.apart(occurrences, place, stop)?);
        for (index, &item) in others.iter().enumerate() {
            let both = |(side, set): (&Side, &Vec<u64>)| {
                set.iter().zip(&side.occurrences[item]).map(|(own, other)| own & other).collect()
            };
            let occurrences: Vec<Vec<u64>> = self.sides.iter().zip(occurrences).map(both).collect();
            sum += self.meeting_in(&others[index + 1..], size + 1, &occurrences, place, stop)?;
        }
        Ok(sum)
    }

    /// The pairs from these sets with no common item in an orbit before `place`.
    fn apart(&self, sets: &[Vec<u64>], place: usize, stop: &Stop) -> Result<u64, Stopped> {
        let is_kept: Vec<bool> = self.places.iter().map(|&own| own < place).collect();
        let sides = self.sides.iter().zip(sets).map(|(side, set)| side.select(set, &is_kept));
        lists::apart(&sides.collect_vec(), is_kept.len(), stop)
    }
}

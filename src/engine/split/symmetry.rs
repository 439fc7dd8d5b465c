//! Cuts a subproblem into roots, and keeps one from each orbit of its symmetries.
//!
//! Take a set of options that the group maps to itself, and list the ways to choose from it.
//! Ways that are images of each other lead to equally many solutions, so one stands for all,
//! weighted by their number. What leaves that one as it is can cut it again.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::engine::model::partial::Partial;
use crate::engine::model::root::{Decision, Root};
use crate::engine::model::shape::Occurrences;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Bounds, ItemId, Lists, Matrix, Occurrence, OptionId, Permutation};
use crate::stop::{Stop, Stopped};

/// Bit `i` stands for the `i`th option of the set that is being decided.
type Way = u128;

const LARGEST_GROUP: usize = 5000;
const MOST_CUTS: usize = 200;

pub(crate) struct Orbits {
    pub roots: Vec<Root>,
    pub group_order: usize,
}

/// At most about `most` roots that stand for `whole`, if the matrix has a symmetry to use.
pub(crate) fn orbits(
    subproblem: &Subproblem,
    whole: &Root,
    most: usize,
    stop: &Stop,
) -> Result<Option<Orbits>, Stopped> {
    let (matrix, occurrences) = (&*subproblem.matrix, subproblem.occurrences());
    let largest = (most.min(10_000) * 400 / (matrix.option_count() + 1)).clamp(8, LARGEST_GROUP);
    let group = generate(subproblem, largest);
    if group.len() == 1 {
        return Ok(None);
    }
    let mut roots = Vec::new();
    let mut symmetric = VecDeque::from([(whole.clone(), group.iter().collect::<Vec<_>>())]);
    for _ in 0..MOST_CUTS {
        let Some((root, group)) = symmetric.pop_front() else {
            break;
        };
        stop.check()?;
        let room = most.saturating_sub(roots.len() + symmetric.len());
        let Some(children) = Cutter::new(matrix, occurrences, &root).cut(&group, room) else {
            roots.push(root);
            continue;
        };
        for (child, stabiliser) in children {
            let is_large = child.share * most as f64 >= 20.0 * whole.share;
            if stabiliser.len() == group.len() {
                symmetric.push_front((child, stabiliser));
            } else if stabiliser.len() > 1 && is_large {
                symmetric.push_back((child, stabiliser));
            } else {
                roots.push(child);
            }
        }
    }
    roots.extend(symmetric.into_iter().map(|(root, _)| root));
    Ok((!roots.iter().any(Root::is_whole)).then_some(Orbits { roots, group_order: group.len() }))
}

/// The solutions and their images, until there are `most`.
pub(crate) fn with_images(
    subproblem: &Subproblem,
    found: &Lists<OptionId>,
    most: u64,
) -> Lists<OptionId> {
    let mut all: Vec<Vec<OptionId>> =
        found.iter().map(|options| options.iter().copied().sorted().collect()).collect();
    let mut seen: FxHashSet<_> = all.iter().cloned().collect();
    let mut next = 0;
    while next < all.len() && (all.len() as u64) < most {
        for map in subproblem.symmetries() {
            let image: Vec<_> = all[next].iter().map(|&o| map[o as usize]).sorted().collect();
            if seen.insert(image.clone()) {
                all.push(image);
            }
        }
        next += 1;
    }
    all.into_iter().collect()
}

/// The group of as many of the generators as keep it within `largest`.
pub(crate) fn generate(subproblem: &Subproblem, largest: usize) -> Vec<Permutation> {
    let mut group: Vec<Permutation> = vec![subproblem.matrix.placement_ids().collect()];
    let mut generators = Vec::new();
    for generator in subproblem.symmetries() {
        if group.contains(generator) || group.len() * 2 > largest {
            continue;
        }
        generators.push(generator);
        let mut larger = group.clone();
        let mut seen: FxHashSet<Permutation> = group.iter().cloned().collect();
        let mut next = 0;
        while next < larger.len() && larger.len() <= largest {
            for generator in &generators {
                let product: Permutation =
                    larger[next].iter().map(|&option| generator[option as usize]).collect();
                if seen.insert(product.clone()) {
                    larger.push(product);
                }
            }
            next += 1;
        }
        if larger.len() <= largest {
            group = larger;
        } else {
            generators.pop();
        }
    }
    group
}

type Children<'g> = Vec<(Root, Vec<&'g Permutation>)>;

struct Cutter<'a> {
    matrix: &'a Matrix,
    occurrences: &'a Occurrences,
    root: &'a Root,
    partial: Partial<'a>,
    is_live: Vec<bool>,
}

impl<'a> Cutter<'a> {
    fn new(matrix: &'a Matrix, occurrences: &'a Occurrences, root: &'a Root) -> Self {
        let mut partial = Partial::new(matrix);
        let mut is_live = vec![true; matrix.option_count()];
        for decision in root.decisions() {
            is_live[decision.option() as usize] = false;
            if let Decision::Take(option) = decision {
                partial.add(option);
            }
        }
        matrix.option_ids().for_each(|option| is_live[option as usize] &= partial.fits(option));
        Self { matrix, occurrences, root, partial, is_live }
    }

    fn live_holders(&self, item: ItemId) -> impl Iterator<Item = OptionId> + Clone + '_ {
        self.occurrences[item]
            .iter()
            .map(|holder| holder.option)
            .filter(|&option| self.is_live[option as usize])
    }

    fn open_primaries(&self) -> impl Iterator<Item = ItemId> + '_ {
        let is_open = |&item: &ItemId| {
            let is_placement =
                |holder: &Occurrence| holder.option < self.matrix.placement_ids().end;
            self.matrix.bounds(item) == Bounds::PRIMARY
                && self.partial.times(item) == 0
                && self.occurrences[item].last().is_none_or(is_placement)
        };
        self.matrix.item_ids().filter(is_open)
    }

    /// How many others an option meets. Deciding those that meet most prunes most.
    fn reach(&self, option: OptionId) -> usize {
        self.matrix.options[option].iter().map(|entry| self.occurrences[entry.item].len()).sum()
    }

    fn cut<'g>(&mut self, group: &[&'g Permutation], room: usize) -> Option<Children<'g>> {
        let closure = |options: &[OptionId]| {
            let images =
                group.iter().flat_map(|map| options.iter().map(|&option| map[option as usize]));
            let mut set: Vec<OptionId> = images.collect();
            set.sort_unstable();
            set.dedup();
            set
        };
        let merit = |&item: &ItemId| {
            let count = self.live_holders(item).count().max(1);
            1000 * self.live_holders(item).map(|option| self.reach(option)).sum::<usize>()
                / (count * count)
        };
        let Some(item) = self.open_primaries().max_by_key(merit) else {
            let live = self.matrix.placement_ids().filter(|&option| self.is_live[option as usize]);
            let mut moves = vec![0; self.matrix.placement_ids().len()];
            for map in group {
                for ((moves, &image), option) in moves.iter_mut().zip(*map).zip(0..u32::MAX) {
                    *moves += u32::from(image != option);
                }
            }
            let moved = |option: OptionId| moves[option as usize];
            let option = live
                .max_by_key(|&option| (moved(option), self.reach(option)))
                .filter(|&o| moved(o) > 0)?;
            return self.cut_subsets(&closure(&[option]), group, room);
        };
        let own: Vec<OptionId> = self.live_holders(item).collect();
        self.cut_covers(&closure(&own), group, room).or_else(|| {
            let keeps = |map: &&Permutation| {
                own.iter().all(|&option| own.binary_search(&map[option as usize]).is_ok())
            };
            let subgroup: Vec<_> = group.iter().copied().filter(keeps).collect();
            (subgroup.len() > 1).then(|| self.cut_covers(&own, &subgroup, room))?
        })
    }

    /// Cuts by the ways to cover the 1..=1 items whose options make up `set`.
    fn cut_covers<'g>(
        &mut self,
        set: &[OptionId],
        group: &[&'g Permutation],
        room: usize,
    ) -> Option<Children<'g>> {
        let clashes = self.clashes(set)?;
        let bit =
            |option: OptionId| set.binary_search(&option).ok().map(|index| (1 as Way) << index);
        let items: Vec<Way> = self
            .open_primaries()
            .filter_map(|item| self.live_holders(item).map(bit).sum())
            .collect();
        let mut ways = Vec::new();
        let covered =
            items.iter().fold(0, |covered, item| covered | item).count_ones() as usize == set.len();
        let most = room * group.len().min(8);
        (covered && list_covers(&items, &clashes, 0, 0, &mut ways, most)).then_some(())?;
        Some(self.children(set, &ways, group, false))
    }

    /// For each option of the set, those that cannot be taken with it. `None` if a `Way` cannot
    /// hold the set.
    fn clashes(&mut self, set: &[OptionId]) -> Option<Vec<Way>> {
        let clashes = |&option: &OptionId| {
            self.partial.add(option);
            let others = set.iter().enumerate().filter(|&(_, &other)| !self.partial.fits(other));
            let clashes = others.map(|(index, _)| 1 << index).sum();
            self.partial.remove(option);
            clashes
        };
        (set.len() <= Way::BITS as usize).then(|| set.iter().map(clashes).collect())
    }

    /// Cuts by the subsets of one orbit of options.
    fn cut_subsets<'g>(
        &mut self,
        set: &[OptionId],
        group: &[&'g Permutation],
        room: usize,
    ) -> Option<Children<'g>> {
        let mut ways: Vec<Way> = vec![0];
        for (index, clashes) in self.clashes(set)?.into_iter().enumerate() {
            let with: Vec<Way> =
                ways.iter().filter(|&way| way & clashes == 0).map(|way| way | 1 << index).collect();
            ways.extend(with);
            if ways.len() > room.min(1000) * group.len().min(8) {
                return None;
            }
        }
        Some(self.children(set, &ways, group, true))
    }

    /// A root for each way that is the least of its images.
    fn children<'g>(
        &self,
        set: &[OptionId],
        ways: &[Way],
        group: &[&'g Permutation],
        spell_exclusions: bool,
    ) -> Children<'g> {
        let image = |map: &Permutation, option: OptionId| {
            set.binary_search(&map[option as usize]).map_or(0, |index| 1 << index)
        };
        let images: Vec<Vec<Way>> = group
            .iter()
            .map(|map| set.iter().map(|&option| image(map, option)).collect())
            .collect();
        let mut children = Vec::new();
        for &way in ways {
            let images =
                images.iter().map(|image| members(way).map(|index| image[index]).sum::<Way>());
            if images.clone().any(|image| image < way) {
                continue;
            }
            let stabiliser: Vec<_> =
                images.zip(group).filter(|&(image, _)| image == way).map(|(_, &map)| map).collect();
            let left = (0..set.len()).filter(|index| spell_exclusions && way >> index & 1 == 0);
            let decisions: Vec<Decision> = members(way)
                .map(|index| Decision::Take(set[index]))
                .chain(left.map(|index| Decision::Exclude(set[index])))
                .collect();
            // A guess: a subset with more options leaves much less to search.
            let size = if spell_exclusions { 0.25f64.powi(way.count_ones() as i32) } else { 1.0 };
            let mut child = self.root.child(&decisions, size);
            child.weight *= (group.len() / stabiliser.len()) as u64;
            children.push((child, stabiliser));
        }
        let total: f64 = children.iter().map(|(child, _)| child.share).sum();
        let scale = self.root.share / total.max(f64::MIN_POSITIVE);
        children.iter_mut().for_each(|(child, _)| child.share *= scale);
        children
    }
}

fn members(way: Way) -> impl Iterator<Item = usize> + Clone {
    let rests = std::iter::successors(Some(way), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// Adds each way to hold all the items without a clash. False if there are more than `most`.
fn list_covers(
    items: &[Way],
    clashes: &[Way],
    way: Way,
    barred: Way,
    ways: &mut Vec<Way>,
    most: usize,
) -> bool {
    match items.iter().position(|item| item & way == 0) {
        Some(open) => members(items[open] & !barred).all(|index| {
            list_covers(
                &items[open + 1..],
                clashes,
                way | 1 << index,
                barred | clashes[index],
                ways,
                most,
            )
        }),
        None => {
            ways.push(way);
            ways.len() <= most
        }
    }
}

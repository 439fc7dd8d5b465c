//! Orders that keep neighbours close together.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::iter::repeat;

use itertools::Itertools;

use super::neighbours::Neighbours;
use crate::matrix::OptionId;
use crate::stop::{Stop, Stopped};

/// An order by lines is left out where there are more pairs of an option's groups than this.
const MOST_LINE_WORK: u64 = 10_000_000;
/// Orders are grown from so many places.
const STARTS: usize = 6;

/// An order with its name.
pub(super) type Proposal = (&'static str, Vec<OptionId>);

/// The plainest comes first.
pub(super) fn usual(neighbours: &Neighbours, stop: &Stop) -> Result<Vec<Proposal>, Stopped> {
    let mut given = neighbours.natural.clone();
    given.sort_by_key(|&option| (neighbours.anchors[option as usize], option));
    let mut proposals = vec![("as given", given), ("part by part", neighbours.natural.clone())];
    for period in periods(neighbours) {
        stop.check()?;
        let first = |option| ranks(neighbours, option).map(|rank| (rank % period, rank)).min();
        proposals.push(("interleaved", neighbours.sorted_by(first)));
    }
    stop.check()?;
    proposals.push(("by distance", by_distance(neighbours)));
    let entries = |&option: &OptionId| (neighbours.matrix.options[option].len() as u64).pow(2);
    let entries: u64 = neighbours.natural.iter().map(entries).sum();
    if entries.saturating_mul(neighbours.groups.len() as u64) <= MOST_LINE_WORK {
        proposals.push(("line by line", by_lines(neighbours, None)));
    }
    proposals.iter_mut().for_each(|(_, options)| neighbours.gather_vertices(options));
    proposals.dedup_by(|a, b| a.1 == b.1);
    Ok(proposals)
}

/// More orders, which suit a matrix without a regular layout.
pub(super) fn grown(neighbours: &Neighbours) -> impl Iterator<Item = Proposal> {
    let Neighbours { groups, groups_of, .. } = neighbours;
    let pairs: u64 = groups_of.iter().map(|own| (own.len() as u64).pow(2)).sum();
    let starts = (0..groups.len() as u32).step_by(groups.len() / STARTS + 1);
    starts.filter(move |_| pairs <= MOST_LINE_WORK / 10).map(|start| {
        let mut options = by_lines(neighbours, Some(start));
        neighbours.gather_vertices(&mut options);
        ("outwards from one place", options)
    })
}

fn ranks(neighbours: &Neighbours, option: OptionId) -> impl Iterator<Item = u32> + Clone {
    neighbours.matrix.ranks_of(neighbours.anchors[option as usize])
}

/// Periods that bring neighbours close when the ranks are read at that stride. For a board in
/// reading order, the length of a row is one, and reads it by columns.
fn periods(neighbours: &Neighbours) -> Vec<u32> {
    let Neighbours { groups, groups_of, natural, .. } = neighbours;
    let rank = |option: OptionId| ranks(neighbours, option).next();
    let ranked = natural.iter().filter_map(|&option| Some((option, rank(option)?))).collect_vec();
    let near = |&(option, own): &(OptionId, u32)| {
        let next = move |&group: &u32| rank(*groups[group].iter().find(|&&other| other > option)?);
        let others = groups_of[option].iter().filter_map(next);
        ranks(neighbours, option).skip(1).chain(others).map(move |other| (own, other)).take(8)
    };
    let pairs = ranked.iter().step_by(ranked.len() / 61 + 1).flat_map(near).collect_vec();
    let span = ranked.iter().map(|&(_, rank)| rank).max().unwrap_or(0) + 1;
    let gaps = pairs.iter().flat_map(|&(a, b)| [1, 2, 3].map(|steps| b.abs_diff(a) / steps));
    let periods = gaps.unique().flat_map(|gap| gap.saturating_sub(3).max(2)..gap + 4);
    let distance = |&period: &u32| {
        let place = |rank: u32| {
            u64::from(rank % period) * u64::from(span.div_ceil(period)) + u64::from(rank / period)
        };
        pairs.iter().map(|&(a, b)| place(a).abs_diff(place(b))).sum::<u64>()
    };
    periods.sorted_unstable().dedup().sorted_by_cached_key(distance).take(2).collect()
}

/// By option: the fewest groups on a way to it from any of the sources.
fn distances(neighbours: &Neighbours, sources: Vec<OptionId>) -> Vec<u32> {
    let mut distances = vec![u32::MAX; neighbours.matrix.option_count()];
    let mut crossed = vec![false; neighbours.groups.len()];
    sources.iter().for_each(|&source| distances[source as usize] = 0);
    let mut queue = VecDeque::from(sources);
    while let Some(option) = queue.pop_front() {
        for &group in &neighbours.groups_of[option] {
            if std::mem::replace(&mut crossed[group as usize], true) {
                continue;
            }
            for &other in &neighbours.groups[group] {
                if distances[other as usize] == u32::MAX {
                    distances[other as usize] = distances[option as usize] + 1;
                    queue.push_back(other);
                }
            }
        }
    }
    distances
}

/// By distance from the far end of each component, as in Cuthill and McKee's order.
fn by_distance(neighbours: &Neighbours) -> Vec<OptionId> {
    let Neighbours { natural, component, .. } = neighbours;
    let components = || natural.chunk_by(|&a, &b| component[a as usize] == component[b as usize]);
    let from_first = distances(neighbours, components().map(|options| options[0]).collect());
    let far_ends = components().flat_map(|options| {
        options.iter().copied().max_set_by_key(|&option| from_first[option as usize])
    });
    let from_far_ends = distances(neighbours, far_ends.collect());
    neighbours.sorted_by(|option| from_far_ends[option as usize])
}

/// Finishes one group after another, each time the one that opens the fewest others. From a
/// `start` it grows outwards: it chooses among the open groups as long as there are any.
fn by_lines(neighbours: &Neighbours, start: Option<u32>) -> Vec<OptionId> {
    let Neighbours { groups, groups_of, .. } = neighbours;
    let others = |group: u32| {
        let all = groups[group].iter().flat_map(|&option| &groups_of[option]);
        all.copied().filter(move |&other| other != group)
    };
    // A group's score is how many entries of its options are in groups that are not open, and
    // this much more until it is open itself.
    let unopened = |group| match start {
        Some(start) if start == group => 0,
        Some(_) => 2 * MOST_LINE_WORK as usize,
        None => 1,
    };
    let score = |group: u32| others(group).count() + unopened(group);
    let mut scores = (0..groups.len() as u32).map(score).collect_vec();
    let mut queue: BinaryHeap<_> = scores.iter().copied().zip(0..).map(Reverse).collect();
    let mut is_open = vec![false; groups.len()];
    let (mut turns, mut now) = (vec![usize::MAX; groups_of.len()], 0);
    while let Some(Reverse((_, line))) = queue.pop() {
        now += 1;
        for &option in &groups[line] {
            if turns[option as usize] < now {
                continue;
            }
            turns[option as usize] = now;
            for &group in &groups_of[option] {
                if !std::mem::replace(&mut is_open[group as usize], true) {
                    for (other, relief) in
                        others(group).zip(repeat(1)).chain([(group, unopened(group))])
                    {
                        scores[other as usize] -= relief;
                        queue.push(Reverse((scores[other as usize], other)));
                    }
                }
            }
        }
        // A group is in the queue once for each of its scores, and only the least counts.
        while queue.peek().is_some_and(|&Reverse((score, it))| score > scores[it as usize]) {
            queue.pop();
        }
    }
    neighbours.sorted_by(|option| turns[option as usize])
}

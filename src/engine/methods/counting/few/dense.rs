//! Any few options, from a bitset of each one's rivals. The last four are not chosen.
//!
//! Independent sets of four are the triples beyond each vertex, which it leaves alive. Their
//! triangles are not listed for each vertex: each triangle counts the vertices that leave it alive.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::{Group, clash, is_clash, meaning};
use crate::engine::Settings;
use crate::engine::cpu::Cpu;
use crate::engine::method::Lease;
use crate::engine::methods::counting::series::{Series, Term, Terms};
use crate::engine::model::bitset::ones;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Cost, OptionId};
use crate::stop::{Pace, Stop, Stopped};

/// So many options are counted without being chosen.
const UNCHOSEN: usize = 4;
/// Every number of chosen options divides this.
const DIVISOR: i128 = 27_720;

/// So many of the vertices in a range.
type Pick = (Range<usize>, usize);

/// Solutions with one cost, each of which counts `weight` times.
#[derive(Clone)]
struct Part {
    live: Vec<u64>,
    picks: Vec<Pick>,
    cost: Cost,
    weight: i128,
}

struct Graph {
    words: usize,
    rivals: Vec<u64>,
    /// The share of the pairs that clash.
    density: f64,
}

/// `None` if the bitsets do not fit.
pub(super) fn series<'m>(
    subproblem: &Subproblem,
    groups: &[Group],
    settings: &Settings,
    lease: &mut Lease,
) -> Result<Option<Series<'m>>, Stopped> {
    let matrix = &subproblem.matrix;
    let count = matrix.option_count();
    if !lease.hold(8 * count * count.div_ceil(64)) {
        return Ok(None);
    }
    let is_symmetric = settings.symmetry
        && groups.len() == 1
        && *groups[0].amount.start() > 0
        && matrix.auxiliaries == 0
        && !matrix.symmetries.is_empty();
    let blocks = match is_symmetric {
        true => orbits(subproblem),
        false => groups.iter().map(|group| group.options.clone()).collect(),
    };
    let graph = Arc::new(Graph::new(subproblem, &blocks.concat(), &settings.stop)?);
    let mut end = 0;
    let range = |block: &Vec<OptionId>| {
        end += block.len();
        end - block.len()..end
    };
    let ranges: Vec<Range<usize>> = blocks.iter().map(range).collect();
    let (mut shares, mut work) = (Vec::new(), 0.0);
    for amounts in groups.iter().map(|group| group.amount.clone()).multi_cartesian_product() {
        let cost = groups.iter().zip(&amounts).map(|(group, &it)| group.cost * it as Cost).sum();
        let picks: Vec<Pick> = match is_symmetric {
            true => vec![(0..count, amounts[0])],
            false => ranges.iter().cloned().zip(amounts).collect(),
        };
        work += graph.work(&picks);
        shares.push(Part { live: vec![u64::MAX; graph.words], picks, cost, weight: DIVISOR });
    }
    let meaning = meaning(subproblem, (groups, &blocks));
    // Below this many, the first option would take the place of one that need not be chosen.
    let is_cut = move |part: &Part| is_symmetric && part.picks[0].1 > UNCHOSEN;
    if shares.iter().any(is_cut) {
        work *= blocks.len() as f64 / count as f64;
    }
    let terms = shares.into_iter().flat_map(move |part| match is_cut(&part) {
        true => by_orbits(Arc::clone(&graph), part, ranges.clone()),
        false => terms(Arc::clone(&graph), part),
    });
    Ok(Some(Series::new(Box::new(terms), DIVISOR, work, meaning)))
}

fn orbits(subproblem: &Subproblem) -> Vec<Vec<OptionId>> {
    let mut sets = UnionFind::new(subproblem.matrix.option_count());
    for symmetry in &subproblem.matrix.symmetries {
        (0..).zip(symmetry).for_each(|(option, &image)| _ = sets.union(option, image));
    }
    let orbits = subproblem.matrix.option_ids().into_group_map_by(|&option| sets.find(option));
    orbits.into_values().sorted().collect()
}

/// Sorts solutions by the first orbit that they meet. One with j options there has, for each of
/// these, equally many images with the orbit's first option in its place.
fn by_orbits<'m>(graph: Arc<Graph>, part: Part, orbits: Vec<Range<usize>>) -> Terms<'m> {
    let (all, chosen) = part.picks[0].clone();
    let cases = orbits.into_iter().cartesian_product(1..=chosen);
    Box::new(cases.flat_map(move |(orbit, within)| {
        let part = Part {
            live: graph.apart(&part.live, orbit.start),
            picks: vec![
                (orbit.start + 1..orbit.end, within - 1),
                (orbit.end..all.end, chosen - within),
            ],
            weight: part.weight / within as i128 * orbit.len() as i128,
            cost: part.cost,
        };
        terms(Arc::clone(&graph), part)
    }))
}

/// Every part gives a term, even an empty one, so that making the next is never slow.
fn terms<'m>(graph: Arc<Graph>, mut part: Part) -> Terms<'m> {
    part.picks.retain(|&(_, chosen)| chosen > 0);
    let Part { cost, weight, .. } = part;
    let Some((range, chosen)) = part.picks.first().cloned() else {
        return Box::new([Term::constant(cost, weight)].into_iter());
    };
    let live: Arc<[u64]> = within(&part.live, &range).collect();
    let count = population(&live);
    if count < chosen as u64 {
        return Box::new([Term::constant(cost, 0)].into_iter());
    } else if part.picks.len() > 1 || chosen > UNCHOSEN {
        let firsts: Vec<usize> = ones(live.iter().copied()).collect();
        return Box::new(firsts.into_iter().flat_map(move |first| {
            let mut picks = part.picks.clone();
            picks[0] = (first + 1..range.end, chosen - 1);
            let live = graph.apart(&part.live, first);
            terms(Arc::clone(&graph), Part { live, picks, cost, weight })
        }));
    }
    // A term for each word of first vertices, unless all of them are quickly done.
    let (start, end) = (range.start / 64, range.end.div_ceil(64));
    let work = graph.leaf_work(count as f64, (end - start) as f64, chosen);
    let length = if work < 1e6 { end - start } else { 1 };
    Box::new((start..end).step_by(length).map(move |first| {
        let (graph, live) = (Arc::clone(&graph), Arc::clone(&live));
        Term::new(cost, work * length as f64 / (end - start) as f64, move |stop| {
            let leaf =
                Leaf { graph: &graph, live: &live[start..end], start, pace: Pace::new(stop) };
            let firsts = first - start..first - start + length;
            stop.check()?;
            let sum = Cpu::chosen().run(
                #[inline(always)]
                || leaf.sum(firsts, chosen),
            );
            Ok(weight * sum?)
        })
    }))
}

fn within(set: &[u64], range: &Range<usize>) -> impl Iterator<Item = u64> {
    let below =
        |end: usize, word: usize| ((1u128 << end.saturating_sub(64 * word).min(64)) - 1) as u64;
    set.iter()
        .zip(0..)
        .map(move |(bits, word)| bits & below(range.end, word) & !below(range.start, word))
}

#[inline(always)]
fn population(set: &[u64]) -> u64 {
    set.iter().map(|bits| u64::from(bits.count_ones())).sum()
}

#[inline(always)]
fn in_both(set: &[u64], other: &[u64]) -> u64 {
    set.iter().zip(other).map(|(own, other)| u64::from((own & other).count_ones())).sum()
}

impl Graph {
    /// The vertices are the options in this order.
    fn new(subproblem: &Subproblem, order: &[OptionId], stop: &Stop) -> Result<Self, Stopped> {
        let (words, pace) = (order.len().div_ceil(64), Pace::new(stop));
        let mut vertices = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&option, vertex)| vertices[option as usize] = vertex);
        let mut rivals = vec![0u64; order.len() * words];
        for (&option, row) in order.iter().zip(rivals.chunks_mut(words)) {
            let entries = subproblem.matrix.options[option].iter();
            for entry in entries.filter(|entry| is_clash(subproblem, entry.item)) {
                let occurrences = &subproblem.occurrences()[entry.item];
                for rival in occurrences
                    .iter()
                    .filter(|h| h.option != option && clash(entry.tint(), h.tint()))
                {
                    let vertex: usize = vertices[rival.option as usize];
                    row[vertex / 64] |= 1 << (vertex % 64);
                }
                pace.advance(occurrences.len())?;
            }
        }
        let density = population(&rivals) as f64 / (order.len() as f64).powi(2);
        Ok(Self { words, rivals, density })
    }

    fn apart(&self, set: &[u64], vertex: usize) -> Vec<u64> {
        set.iter()
            .zip(&self.rivals[vertex * self.words..])
            .map(|(set, rivals)| set & !rivals)
            .collect()
    }

    fn leaf_work(&self, count: f64, words: f64, chosen: usize) -> f64 {
        let edges = count * count * self.density / 2.0;
        let triangles = edges * count * self.density / 10.0;
        match chosen {
            1 => words,
            2 => count * (3.0 + words / 4.0),
            3 => (count + edges) * (5.0 + words / 4.0),
            _ => (count * count / 2.0 + 2.0 * edges + triangles) * (3.0 + words / 3.0),
        }
    }

    /// A guess that takes all clashes to be independent.
    fn work(&self, picks: &[Pick]) -> f64 {
        let picks = picks.iter().filter(|pick| pick.1 > 0);
        let mut levels: Vec<_> = picks
            .flat_map(|(range, chosen)| (1..=*chosen).map(|nth| (range.len() as f64, nth)))
            .collect();
        let Some(&(last, chosen)) = levels.last() else { return 0.0 };
        let unchosen = chosen.min(UNCHOSEN);
        levels.truncate(levels.len() - unchosen);
        let (mut parts, mut alive) = (1.0, 1.0);
        for (size, nth) in levels {
            (parts, alive) = (parts * size * alive / nth as f64, alive * (1.0 - self.density));
        }
        // The last options come after those that were chosen from their own range.
        let after = 1.5 / (1.5 + (chosen - unchosen) as f64);
        parts * (400.0 + self.leaf_work(last * alive * after, last * after / 64.0, unchosen))
    }
}

/// Vertices of which none is chosen any more, in the words from `start` on.
struct Leaf<'g> {
    graph: &'g Graph,
    live: &'g [u64],
    start: usize,
    pace: Pace,
}

impl Leaf<'_> {
    #[inline(always)]
    fn rivals(&self, vertex: usize) -> &[u64] {
        let row = (64 * self.start + vertex) * self.graph.words;
        &self.graph.rivals[row + self.start..][..self.live.len()]
    }

    /// The part of the number of independent sets that falls to the vertices in these words.
    #[inline(always)]
    fn sum(&self, words: Range<usize>, chosen: usize) -> Result<i128, Stopped> {
        let (count, length) = (population(self.live) as i64, self.live.len());
        let mut later: Vec<u64> = within(self.live, &(64 * words.start..usize::MAX)).collect();
        let (mut near, mut far, mut sum) = (vec![0; length], vec![0; length], 0i128);
        for bit in ones(self.live[words.clone()].iter().copied()) {
            let (vertex, word) = (64 * words.start + bit, words.start + bit / 64);
            later[word] &= !(1 << (bit % 64));
            let rivals = self.rivals(vertex);
            for index in 0..length {
                (near[index], far[index]) =
                    (later[index] & rivals[index], later[index] & !rivals[index]);
            }
            sum += i128::from(match chosen {
                1 => 1,
                2 => population(&far[word..]) as i64,
                3 => {
                    let degree = in_both(self.live, rivals) as i64;
                    pairs(population(&later) as i64) - population(&near) as i64 * (count - 2)
                        + pairs(degree)
                        - self.edges_among(&mut near, word)
                }
                _ => {
                    let triples = self.triples_and_triangles(&far, word);
                    for index in 0..=word {
                        far[index] = self.live[index] & !later[index] & !rivals[index];
                    }
                    far[word] &= !(1 << (bit % 64));
                    triples - self.spared_triangles(&mut near, &far[..=word])
                }
            });
            self.pace.advance(length * length / 4 + 1)?;
        }
        Ok(sum)
    }

    /// Empties the set, which begins at `first`.
    #[inline(always)]
    fn edges_among(&self, set: &mut [u64], first: usize) -> i64 {
        let mut edges = 0;
        for word in first..set.len() {
            while set[word] != 0 {
                let vertex = take_lowest(set, word);
                edges += in_both(&set[word..], &self.rivals(vertex)[word..]);
            }
        }
        edges as i64
    }

    /// The independent triples of a set that begins at `first`, and its triangles.
    #[inline(always)]
    fn triples_and_triangles(&self, set: &[u64], first: usize) -> i64 {
        let (set, mut degrees, mut squares) = (&set[first..], 0, 0);
        for (word, mut bits) in (first..).zip(set.iter().copied()) {
            while bits != 0 {
                let rivals = self.rivals(64 * word + bits.trailing_zeros() as usize);
                let degree = in_both(set, &rivals[first..]) as i64;
                (degrees, squares, bits) =
                    (degrees + degree, squares + degree * degree, bits & (bits - 1));
            }
        }
        let count = population(set) as i64;
        pairs(count) * (count - 2) / 3 - degrees / 2 * (count - 2) + (squares - degrees) / 2
    }

    /// For each edge in `near`, the vertices of `earlier` that clash with neither end. Empties
    /// `near`, which begins in the last word of `earlier`.
    #[inline(always)]
    fn spared_triangles(&self, near: &mut [u64], earlier: &[u64]) -> i64 {
        let (mut sum, mut sparing) = (0, earlier.to_vec());
        for word in earlier.len() - 1..near.len() {
            while near[word] != 0 {
                let rivals = self.rivals(take_lowest(near, word));
                for (into, (earlier, rivals)) in sparing.iter_mut().zip(earlier.iter().zip(rivals))
                {
                    *into = earlier & !rivals;
                }
                let (all, thirds) =
                    (population(&sparing), near[word..].iter().zip(&rivals[word..]));
                for (word, mut bits) in (word..).zip(thirds.map(|(near, rivals)| near & rivals)) {
                    while bits != 0 {
                        sum += all
                            - in_both(
                                &sparing,
                                self.rivals(64 * word + bits.trailing_zeros() as usize),
                            );
                        bits &= bits - 1;
                    }
                }
            }
        }
        sum as i64
    }
}

#[inline(always)]
fn take_lowest(set: &mut [u64], word: usize) -> usize {
    let bit = set[word].trailing_zeros() as usize;
    set[word] &= set[word] - 1;
    64 * word + bit
}

fn pairs(count: i64) -> i64 {
    count * (count - 1) / 2
}

//! The order in which a sweep decides the options, which settles how many states it needs.
//!
//! A few orders are proposed from the structure of the matrix, and the narrowest is kept.

use rustc_hash::FxHashSet;

use super::program::{Role, rivals, roles, set_up_bytes};
use crate::engine::method::Estimate;
use crate::engine::model::partial::Partial;
use crate::engine::model::shape::{Occurrences, connect};
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Cost, ItemId, Lists, Matrix, Occurrence, OptionId};
use crate::stop::{Stop, Stopped};

const WORK_PER_STATE: f64 = 10.0;
/// The lists of rivals number their entries in 32 bits.
const MOST_PAIRS: usize = 1 << 31;
const MOST_ANCHOR_ROUNDS: usize = 8;
const MOST_KEY_BITS: usize = 4096;
/// The order by lines looks at so many entries at most: all of them, again for each line.
const MOST_LINE_WORK: usize = 5_000_000;

pub(crate) struct Order {
    pub name: &'static str,
    pub options: Vec<OptionId>,
    /// For each option, a guess at the logarithm of the states after it.
    pub widths: Vec<f32>,
    log_states: f64,
}

impl Order {
    fn new(name: &'static str, options: Vec<OptionId>, widths: Vec<f32>) -> Self {
        let peak = widths.iter().copied().fold(0.0, f32::max);
        let relative: f64 = widths.iter().map(|&width| f64::from(width - peak).exp2()).sum();
        Self { name, options, widths, log_states: f64::from(peak) + relative.max(1.0).log2() }
    }

    /// The work of looking for an order, and the bytes of that or of setting up a sweep. `None`
    /// if a sum of the costs may not fit a word.
    pub fn needs(subproblem: &Subproblem) -> Option<(f64, usize)> {
        let matrix = &*subproblem.matrix;
        let costs: Cost = subproblem.costs.iter().map(|cost| cost.abs()).sum();
        let items = roles(subproblem, true).into_iter().zip(subproblem.totals());
        let cliques = items.filter(|(role, _)| *role == Role::Clique);
        let pairs: usize = cliques.map(|(_, &supply)| (supply as usize).pow(2)).sum();
        let work = 30 * pairs + 200 * matrix.options.values().len();
        (costs < Cost::from(i64::MAX) && pairs <= MOST_PAIRS)
            .then(|| (work as f64, set_up_bytes(matrix, pairs)))
    }

    /// `None` if the subproblem is too wide for any sweep.
    pub fn find(subproblem: &Subproblem, stop: &Stop) -> Result<Option<Self>, Stopped> {
        if Self::needs(subproblem).is_none() {
            return Ok(None);
        }
        let (matrix, occurrences) = (&*subproblem.matrix, subproblem.occurrences());
        let roles = roles(subproblem, true);
        let graph = Graph::new(matrix, occurrences, &roles);
        let mut best: Option<(f64, Self)> = None;
        for (name, options) in graph.proposals(stop)? {
            stop.check()?;
            let Some(widths) = graph.widths(&options) else {
                continue;
            };
            let order = Self::new(name, options, widths);
            // The guess is rough, so a later proposal must be clearly better.
            if best.as_ref().is_none_or(|(least, _)| order.log_states() < least - 0.5) {
                best = Some((order.log_states(), order));
            }
        }
        Ok(best.map(|(_, order)| order))
    }

    /// Dead ends and narrow amounts merge more states than the widths foresee, but seldom leave
    /// less than the square root.
    pub fn estimate(&self) -> Estimate {
        Estimate::new(WORK_PER_STATE * (0.75 * self.log_states()).min(450.0).exp2())
    }

    /// The same order for some of the options, which are rising and get new numbers.
    pub(super) fn among(&self, options: &[OptionId]) -> Self {
        let renumber =
            |(option, &width)| Some((options.binary_search(option).ok()? as OptionId, width));
        let (options, widths) = self.options.iter().zip(&self.widths).filter_map(renumber).unzip();
        Self::new(self.name, options, widths)
    }

    /// A guess at the states of all later layers, and of the largest. It goes by how far the
    /// widths overstate this layer, and by `slope`: the bits that each option has lately added.
    pub(super) fn states_after(&self, layer: usize, states: usize, slope: f64) -> (f64, f64) {
        let (now, actual) = (f64::from(self.widths[layer]).max(1.0), (states.max(1) as f64).log2());
        let stride = (self.widths.len() - layer) / 200 + 1;
        let later =
            self.widths[layer + 1..].iter().enumerate().step_by(stride).map(|(ahead, &width)| {
                let growth = (f64::from(width) - now) * (actual / now).min(1.0);
                let by_widths = actual + if growth > 0.0 { 0.7 * growth } else { growth };
                let by_slope = actual + 0.7 * slope * ahead.min(2 * layer) as f64;
                by_widths.max(by_slope.min(actual.midpoint(width.into()))).min(300.0).exp2() + 200.0
            });
        later.fold((0.0, 0.0), |(sum, most), states| {
            (sum + states * stride as f64, states.max(most))
        })
    }

    /// Each option, with a guess at the part of the work that is done after it.
    pub(super) fn progress(&self) -> impl Iterator<Item = (OptionId, f64)> {
        let peak = self.widths.iter().copied().fold(0.0, f32::max);
        let states = move |&width: &f32| (1u64 << 30 >> ((peak - width) as u32).min(30)) as f64;
        let all: f64 = self.widths.iter().map(states).sum();
        let done = self.widths.iter().scan(0.0, move |done, width| {
            *done += states(width);
            Some(*done / all)
        });
        self.options.iter().copied().zip(done)
    }

    /// A guess at the logarithm of the states of all layers.
    pub fn log_states(&self) -> f64 {
        self.log_states
    }
}

/// Auxiliaries have no ranks. Each follows the last placement in its smallest item that has any,
/// or else a neighbour that has found its place.
fn anchors(matrix: &Matrix, occurrences: &Occurrences) -> Vec<OptionId> {
    let (mut anchors, placements) =
        (Vec::from_iter(matrix.option_ids()), matrix.placement_ids().end);
    if matrix.auxiliaries == 0 {
        return anchors;
    }
    let last_placement = |occurrences: &[Occurrence]| {
        occurrences[..occurrences.partition_point(|h| h.option < placements)]
            .last()
            .map(|h| h.option)
    };
    let mut of_items: Vec<Option<OptionId>> = occurrences.iter().map(last_placement).collect();
    let mut waiting: Vec<OptionId> = (placements..anchors.len() as OptionId).collect();
    for _ in 0..MOST_ANCHOR_ROUNDS {
        let known = of_items.clone();
        waiting.retain(|&option| {
            let items = || matrix.options[option].iter().map(|entry| entry.item);
            let near =
                items().filter_map(|item| Some((occurrences[item].len(), known[item as usize]?)));
            let Some((_, anchor)) = near.min_by_key(|&(size, anchor)| (size, !anchor)) else {
                return true;
            };
            anchors[option as usize] = anchor;
            items().for_each(|item| _ = of_items[item as usize].get_or_insert(anchor));
            false
        });
    }
    anchors
}

struct Graph<'a> {
    matrix: &'a Matrix,
    occurrences: &'a Occurrences,
    roles: &'a [Role],
    rivals: Lists<OptionId>,
    /// The items that make options neighbours; an amount that spans the matrix does not.
    is_local: Vec<bool>,
    /// The usable options, connected ones side by side.
    natural: Vec<OptionId>,
    component: Vec<u32>,
    /// By option: itself, or for an auxiliary the placement after which it belongs.
    anchors: Vec<OptionId>,
}

impl<'a> Graph<'a> {
    fn new(matrix: &'a Matrix, occurrences: &'a Occurrences, roles: &'a [Role]) -> Self {
        let largest_local = 2 * matrix.option_count().isqrt();
        let is_local = |item| match matrix.bounds(item).hi {
            0 => false,
            1 => true,
            _ => roles[item as usize] != Role::Idle && occurrences[item].len() <= largest_local,
        };
        let is_local: Vec<bool> = matrix.item_ids().map(is_local).collect();
        let component =
            connect(matrix, occurrences, matrix.item_ids().filter(|&item| is_local[item as usize]))
                .into_labeling();
        let empty = Partial::new(matrix);
        let mut natural: Vec<OptionId> =
            matrix.option_ids().filter(|&option| empty.fits(option)).collect();
        let anchors = anchors(matrix, occurrences);
        natural.sort_by_key(|&option| (component[option as usize], anchors[option as usize]));
        Self {
            matrix,
            occurrences,
            roles,
            rivals: rivals(matrix, occurrences, roles),
            is_local,
            natural,
            component,
            anchors,
        }
    }

    fn local_items(&self, option: OptionId) -> impl Iterator<Item = ItemId> + '_ {
        self.matrix.options[option]
            .iter()
            .map(|entry| entry.item)
            .filter(|&item| self.is_local[item as usize])
    }

    fn sorted_by<K: Ord>(&self, key: impl Fn(OptionId) -> K) -> Vec<OptionId> {
        let mut options = self.natural.clone();
        options.sort_by_cached_key(|&option| (self.component[option as usize], key(option)));
        options
    }

    fn ranks(&self, option: OptionId) -> impl Iterator<Item = u32> + Clone {
        self.matrix.ranks_of(self.anchors[option as usize])
    }

    fn proposals(&self, stop: &Stop) -> Result<Vec<(&'static str, Vec<OptionId>)>, Stopped> {
        let mut given = self.natural.clone();
        given.sort_by_key(|&option| (self.anchors[option as usize], option));
        let mut proposals = vec![("as given", given), ("part by part", self.natural.clone())];
        proposals.dedup_by(|a, b| a.1 == b.1);
        for period in self.periods() {
            stop.check()?;
            let first = |option| self.ranks(option).map(|rank| (rank % period, rank)).min();
            proposals.push(("interleaved", self.sorted_by(first)));
        }
        stop.check()?;
        proposals.push(("by distance", self.by_distance()));
        proposals.extend(self.by_lines().map(|options| ("line by line", options)));
        Ok(proposals)
    }

    /// Periods that bring neighbours close when the ranks are read at that stride.
    fn periods(&self) -> Vec<u32> {
        let sample = self.natural.iter().step_by(self.natural.len() / 61 + 1);
        let rank = |option: OptionId| self.matrix.rank(self.anchors[option as usize]);
        let neighbours = |&option: &OptionId| {
            let others = self
                .local_items(option)
                .filter_map(move |item| self.occurrences[item].iter().find(|h| h.option > option));
            let ranks = self.ranks(option).skip(1).chain(others.map(|other| rank(other.option)));
            ranks.map(move |other| (rank(option), other)).take(8)
        };
        let pairs: Vec<(u32, u32)> = sample.flat_map(neighbours).collect();
        let span = self.natural.iter().map(|&option| rank(option)).max().unwrap_or(0) + 1;
        let gaps: FxHashSet<u32> =
            pairs.iter().flat_map(|&(a, b)| [1, 2, 3].map(|steps| b.abs_diff(a) / steps)).collect();
        let mut periods: Vec<u32> =
            gaps.iter().flat_map(|gap| gap.saturating_sub(3).max(2)..gap + 4).collect();
        periods.sort_unstable();
        periods.dedup();
        periods.sort_by_cached_key(|&period| {
            let place = |rank: u32| {
                u64::from(rank % period) * u64::from(span.div_ceil(period))
                    + u64::from(rank / period)
            };
            pairs.iter().map(|&(a, b)| place(a).abs_diff(place(b))).sum::<u64>()
        });
        periods.truncate(2);
        periods
    }

    fn distances(&self, sources: Vec<OptionId>) -> Vec<u32> {
        let mut distances = vec![u32::MAX; self.matrix.option_count()];
        let mut crossed = vec![false; self.matrix.items.len()];
        sources.iter().for_each(|&source| distances[source as usize] = 0);
        let mut queue = std::collections::VecDeque::from(sources);
        while let Some(option) = queue.pop_front() {
            for item in self
                .local_items(option)
                .filter(|&item| !std::mem::replace(&mut crossed[item as usize], true))
            {
                for &Occurrence { option: other, .. } in &self.occurrences[item] {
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
    fn by_distance(&self) -> Vec<OptionId> {
        let components = || {
            self.natural.chunk_by(|&a, &b| self.component[a as usize] == self.component[b as usize])
        };
        let distances = &self.distances(components().map(|options| options[0]).collect());
        let far_ends = components().flat_map(|options| {
            let farthest = options.iter().map(|&option| distances[option as usize]).max();
            options
                .iter()
                .copied()
                .filter(move |&option| Some(distances[option as usize]) == farthest)
        });
        let distances = self.distances(far_ends.collect());
        self.sorted_by(|option| distances[option as usize])
    }

    /// Finishes one item after another, each time the one that opens the fewest others.
    fn by_lines(&self) -> Option<Vec<OptionId>> {
        let mut lines: Vec<ItemId> =
            self.matrix.item_ids().filter(|&item| self.is_local[item as usize]).collect();
        let entries = self.natural.iter().map(|&option| self.matrix.options[option].len().pow(2));
        if lines.len() * entries.sum::<usize>() > 2 * MOST_LINE_WORK {
            return None;
        }
        let mut turn = vec![usize::MAX; self.matrix.option_count()];
        let mut opened = vec![false; self.matrix.items.len()];
        for now in 0..lines.len() {
            let undecided = |line: ItemId| {
                self.occurrences[line]
                    .iter()
                    .map(|h| h.option)
                    .filter(|&option| turn[option as usize] == usize::MAX)
            };
            let newly_opened = |&index: &usize| {
                let line = lines[index];
                let items = undecided(line).flat_map(|option| self.local_items(option));
                let others = items.filter(|&item| item != line && !opened[item as usize]);
                others.count() + usize::from(!opened[line as usize])
            };
            let line = lines.remove((0..lines.len()).min_by_key(newly_opened)?);
            for option in undecided(line).collect::<Vec<_>>() {
                turn[option as usize] = now;
                self.local_items(option).for_each(|item| opened[item as usize] = true);
            }
        }
        Some(self.sorted_by(|option| turn[option as usize]))
    }

    /// The bits of the open counters, plus the least of three measures of what the cliques
    /// remember: the open cliques, the later options that they may bar, and the freedom of the
    /// earlier options that do the barring. `None` if a state would be too long.
    fn widths(&self, order: &[OptionId]) -> Option<Vec<f32>> {
        let count = self.matrix.option_count();
        let mut left: Vec<usize> = self.occurrences.iter().map(<[_]>::len).collect();
        let (mut decided, mut barrable) = (vec![false; count], vec![false; count]);
        // For a decided option: its undecided rivals, and its decided ones that have any.
        let (mut ahead, mut beside) = (vec![0u32; count], vec![0u32; count]);
        let freedom = |beside: u32| (beside as f32 + 2.0).log2() / (beside as f32 + 1.0);
        let freedoms: Vec<f32> = (0..=self.rivals.iter().map(<[_]>::len).max().unwrap_or(0) as u32)
            .map(freedom)
            .collect();
        let (mut counter_bits, mut cliques, mut barrables, mut entropy) =
            (0.0f32, 0usize, 0usize, 0.0f32);
        let mut widths = Vec::with_capacity(order.len());
        for &option in order {
            for entry in &self.matrix.options[option] {
                let item = entry.item as usize;
                let opens = left[item] == self.occurrences[entry.item].len();
                left[item] -= 1;
                let change = i8::from(opens) - i8::from(left[item] == 0);
                match self.roles[item] {
                    Role::Counter { most } => {
                        counter_bits += f32::from(change) * (most as f32 + 1.0).log2()
                    }
                    Role::Clique => cliques = cliques.saturating_add_signed(change.into()),
                    Role::Idle | Role::Degree => {}
                }
            }
            decided[option as usize] = true;
            barrables -= usize::from(barrable[option as usize]);
            let mut crowd = |member: OptionId, change: i32, ahead: &[u32]| {
                let mut own = 0;
                for &rival in self.rivals[member].iter().filter(|&&rival| ahead[rival as usize] > 0)
                {
                    let beside = &mut beside[rival as usize];
                    entropy -= freedoms[*beside as usize];
                    *beside = beside.saturating_add_signed(change);
                    entropy += freedoms[*beside as usize];
                    own += 1;
                }
                beside[member as usize] = own;
                entropy += change as f32 * freedoms[own as usize];
            };
            for &rival in &self.rivals[option] {
                if decided[rival as usize] {
                    ahead[rival as usize] -= 1;
                    if ahead[rival as usize] == 0 {
                        crowd(rival, -1, &ahead);
                    }
                } else {
                    barrables +=
                        usize::from(!std::mem::replace(&mut barrable[rival as usize], true));
                }
            }
            ahead[option as usize] =
                self.rivals[option].iter().filter(|&&rival| !decided[rival as usize]).count()
                    as u32;
            if ahead[option as usize] > 0 {
                crowd(option, 1, &ahead);
            }
            if counter_bits as usize + barrables > MOST_KEY_BITS {
                return None;
            }
            widths.push((counter_bits + entropy.min(cliques.min(barrables) as f32)).max(0.0));
        }
        Some(widths)
    }
}

//! A matrix seen as a graph, as rooks on a board are the edges between its rows and its columns.
//!
//! The options that share a rank are a *cell*, and items within one cell concern nothing else.
//! Items that touch the same cells are a *vertex*, but for a few large ones, the *amounts*. It is
//! a graph if no cell touches more than two vertices. The cells between two vertices are an edge.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Bounds, Cost, ItemId, Lists, OptionId};
use crate::stop::{Pace, Stop, Stopped};

const MOST_AMOUNTS: usize = 4;
const MOST_CHOICES: usize = 64;

/// A byte for each item of a vertex: how often it is held, or 1 more than its tint. It says both
/// what a vertex has and what a choice adds, and adding never lowers it.
pub(super) type Level = u64;

/// How an item's byte or amount behaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Gauge {
    /// Where there is no upper bound, counting stops at the lower.
    pub bounds: Bounds,
    pub is_tinted: bool,
}

impl Gauge {
    fn add(self, held: u32, more: u32) -> Option<u32> {
        match self.bounds {
            _ if held == 0 && more == 0 => Some(0),
            _ if self.is_tinted => {
                (held == 0 || more == 0 || (held == more && held > 1)).then_some(held.max(more))
            }
            Bounds { lo, hi: Bounds::UNLIMITED } => Some(lo.min(held + more)),
            Bounds { hi, .. } => Some(held + more).filter(|&sum| sum <= hi),
        }
    }
}

/// The items of a vertex or a cell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Gauges(pub Vec<Gauge>);

impl Gauges {
    pub fn add(&self, level: Level, more: Level) -> Option<Level> {
        let (mut bytes, more) = (level.to_le_bytes(), more.to_le_bytes());
        for ((gauge, byte), more) in self.0.iter().zip(&mut bytes).zip(more) {
            *byte = gauge.add((*byte).into(), more.into())? as u8;
        }
        Some(Level::from_le_bytes(bytes))
    }

    pub fn is_met(&self, level: Level) -> bool {
        self.0.iter().zip(level.to_le_bytes()).all(|(gauge, byte)| gauge.bounds.lo <= byte.into())
    }

    pub fn add_totals(&self, mut totals: Totals, more: Totals) -> Option<Totals> {
        for ((gauge, amount), more) in self.0.iter().zip(&mut totals.amounts).zip(more.amounts) {
            *amount = gauge.add(*amount, more)?;
        }
        Some(Totals { cost: totals.cost + more.cost, ..totals })
    }

    pub fn are_met(&self, totals: Totals) -> bool {
        self.0.iter().zip(totals.amounts).all(|(gauge, amount)| gauge.bounds.lo <= amount)
    }
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub(super) struct Totals {
    pub amounts: [u32; MOST_AMOUNTS],
    pub cost: i64,
}

/// What some options of an edge add to its two ends and to the totals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Effect {
    pub ends: [Level; 2],
    pub totals: Totals,
}

/// The effects that an edge can have, falling, each with its number of ways.
pub(super) type Choices = Vec<(Effect, u64)>;

pub(super) struct Graph {
    pub amounts: Gauges,
    /// The sorts of vertex,
    pub sorts: Vec<Gauges>,
    /// and the kinds of edge, seen from one end.
    pub kinds: Vec<Choices>,
    /// By vertex. The last has no items, and has the cells that touch no other.
    pub sort_of: Vec<u32>,
    /// By vertex: the other ends, rising, each with a kind.
    pub edges: Lists<(u32, u32)>,
    /// By vertex: the kinds of its cells that have no other end, rising.
    pub loops: Lists<u32>,
}

#[derive(Clone, Copy)]
enum Place {
    Idle,
    Local,
    Amount(usize),
    Vertex(u32, usize),
}

struct Builder<'s> {
    subproblem: &'s Subproblem<'s>,
    /// By item.
    places: Vec<Place>,
    vertices: Vec<Gauges>,
    amounts: Gauges,
}

/// Numbers values as they first come.
fn intern<T: Eq + std::hash::Hash>(numbers: &mut FxHashMap<T, u32>, value: T) -> u32 {
    let next = numbers.len() as u32;
    *numbers.entry(value).or_insert(next)
}

fn in_order<T>(numbers: FxHashMap<T, u32>) -> Vec<T> {
    numbers.into_iter().sorted_by_key(|&(_, number)| number).map(|(value, _)| value).collect()
}

impl Graph {
    pub fn of(subproblem: &Subproblem, stop: &Stop) -> Result<Option<Self>, Stopped> {
        let matrix = &subproblem.matrix;
        let costs: Cost = subproblem.costs.iter().map(|cost| cost.abs()).sum();
        if matrix.auxiliaries > 0 || costs > i64::MAX.into() {
            return Ok(None);
        }
        let mut ranks = FxHashMap::default();
        let cell_of: Vec<u32> =
            matrix.option_ids().map(|o| intern(&mut ranks, matrix.rank(o))).collect();
        let cells = Lists::grouped(ranks.len(), || cell_of.iter().copied().zip(0..));
        stop.check()?;
        let mut builder = Builder {
            subproblem,
            places: Vec::new(),
            vertices: Vec::new(),
            amounts: Gauges::default(),
        };
        if builder.place_items(&cell_of, cells.len()).is_none() {
            return Ok(None);
        }
        let pace = Pace::new(stop);
        let graph = builder.connect(&cells, &|| pace.advance(10).ok());
        stop.check().map(|()| graph)
    }
}

impl Builder<'_> {
    fn gauge(&self, item: ItemId) -> Gauge {
        let (mut bounds, occurrences) =
            (self.subproblem.matrix.bounds(item), &self.subproblem.occurrences()[item]);
        if bounds.hi >= self.subproblem.totals()[item as usize] && bounds.hi > 1 {
            bounds.hi = Bounds::UNLIMITED;
        }
        Gauge { bounds, is_tinted: occurrences.iter().any(|holder| holder.tint() != 0) }
    }

    fn place_items(&mut self, cell_of: &[u32], cells: usize) -> Option<()> {
        let (matrix, occurrences) = (&self.subproblem.matrix, self.subproblem.occurrences());
        self.places = vec![Place::Idle; matrix.items.len()];
        let mut alike: FxHashMap<Vec<u32>, Vec<ItemId>> = FxHashMap::default();
        let mut touched = vec![0u32; cells];
        for item in matrix.item_ids().filter(|&item| self.subproblem.binds(item)) {
            let own = occurrences[item].iter().map(|holder| cell_of[holder.option as usize]);
            if own.clone().all_equal() {
                self.places[item as usize] = Place::Local;
                continue;
            }
            let items =
                alike.entry(own.sorted_unstable().dedup().collect()).or_insert_with_key(|own| {
                    own.iter().for_each(|&cell| touched[cell as usize] += 1);
                    Vec::new()
                });
            let repeats = |&other: &ItemId| {
                matrix.bounds(other) == matrix.bounds(item)
                    && occurrences[other] == occurrences[item]
            };
            (items.len() <= size_of::<Level>()
                && touched[cell_of[occurrences[item][0].option as usize] as usize] as usize
                    <= 2 + MOST_AMOUNTS)
                .then_some(())?;
            if !items.iter().any(repeats) {
                items.push(item);
            }
        }
        let largest_first =
            |(own, items): &(Vec<u32>, Vec<ItemId>)| (std::cmp::Reverse(own.len()), items[0]);
        for (own, items) in alike.into_iter().sorted_by_key(largest_first) {
            let gauges: Vec<Gauge> = items.iter().map(|&item| self.gauge(item)).collect();
            if 2 * own.len() > cells || own.iter().any(|&cell| touched[cell as usize] > 2) {
                own.iter().for_each(|&cell| touched[cell as usize] -= 1);
                for (item, gauge) in items.into_iter().zip(gauges) {
                    self.places[item as usize] = Place::Amount(self.amounts.0.len());
                    self.amounts.0.push(gauge);
                }
                (self.amounts.0.len() <= MOST_AMOUNTS).then_some(())?;
                continue;
            }
            let vertex = self.vertices.len() as u32;
            items
                .iter()
                .zip(0..)
                .for_each(|(&item, byte)| self.places[item as usize] = Place::Vertex(vertex, byte));
            self.vertices.push(in_bytes(gauges)?);
        }
        self.vertices.push(Gauges::default());
        Some(())
    }

    /// `None` if a cell is too intricate, or once `go_on` says so.
    fn connect(self, cells: &Lists<OptionId>, go_on: &dyn Fn() -> Option<()>) -> Option<Graph> {
        let none = self.vertices.len() as u32 - 1;
        let (mut kinds, mut loops, mut links) = (FxHashMap::default(), Vec::new(), Vec::new());
        for options in cells.iter() {
            go_on()?;
            let mut ends = [none; 2];
            for entry in options.iter().flat_map(|&option| &self.subproblem.matrix.options[option])
            {
                if let Place::Vertex(vertex, _) = self.places[entry.item as usize]
                    && !ends.contains(&vertex)
                {
                    ends = [vertex.min(ends[0]), vertex.max(ends[0])];
                }
            }
            let kind = intern(&mut kinds, self.choices(options, ends)?);
            if ends[1] == none { loops.push((ends[0], kind)) } else { links.push((ends, kind)) }
        }
        links.sort_unstable();
        loops.sort_unstable();
        let (cell_kinds, mut kinds) = (in_order(kinds.clone()), kinds);
        let (mut known, mut edges) = (FxHashMap::default(), Vec::new());
        for parallel in links.chunk_by(|a, b| a.0 == b.0) {
            go_on()?;
            let ends = parallel[0].0;
            let mut both_ways = |choices: Choices| {
                let turned = |&(it, ways): &(Effect, u64)| {
                    (Effect { ends: [it.ends[1], it.ends[0]], ..it }, ways)
                };
                let back = choices.iter().map(turned).sorted().rev().collect();
                [intern(&mut kinds, choices), intern(&mut kinds, back)]
            };
            let mut all = parallel.iter().map(|&(_, kind)| &cell_kinds[kind as usize]);
            let first = all.next()?;
            let [there, back] =
                match parallel {
                    &[(_, kind)] => *known.entry(kind).or_insert_with(|| both_ways(first.clone())),
                    _ => both_ways(all.try_fold(first.clone(), |so_far, next| {
                        self.together(&so_far, next, ends)
                    })?),
                };
            edges.extend([(ends[0], (ends[1], there)), (ends[1], (ends[0], back))]);
        }
        let (count, mut sorts) = (self.vertices.len(), FxHashMap::default());
        Some(Graph {
            amounts: self.amounts,
            sort_of: self.vertices.into_iter().map(|gauges| intern(&mut sorts, gauges)).collect(),
            sorts: in_order(sorts),
            kinds: in_order(kinds),
            edges: Lists::grouped(count, || edges.iter().copied()),
            loops: Lists::grouped(count, || loops.iter().copied()),
        })
    }

    /// `None` if that passes an upper bound.
    fn add(&self, effect: Effect, more: Effect, ends: [u32; 2]) -> Option<Effect> {
        let end =
            |end: usize| self.vertices[ends[end] as usize].add(effect.ends[end], more.ends[end]);
        let totals = self.amounts.add_totals(effect.totals, more.totals)?;
        Some(Effect { ends: [end(0)?, end(1)?], totals })
    }

    /// Of two cells between the same ends.
    fn together(&self, left: &Choices, right: &Choices, ends: [u32; 2]) -> Option<Choices> {
        let mut all: BTreeMap<Effect, u64> = BTreeMap::new();
        for ((left, left_ways), (right, right_ways)) in left.iter().cartesian_product(right) {
            if let Some(effect) = self.add(*left, *right, ends) {
                let ways = all.entry(effect).or_default();
                *ways = ways.checked_add(left_ways.checked_mul(*right_ways)?)?;
            }
        }
        (all.len() <= MOST_CHOICES).then(|| all.into_iter().rev().collect())
    }

    /// Of one cell.
    fn choices(&self, options: &[OptionId], ends: [u32; 2]) -> Option<Choices> {
        let entries = |&option: &OptionId| &self.subproblem.matrix.options[option];
        let is_local = |&item: &ItemId| matches!(self.places[item as usize], Place::Local);
        let mut locals: Vec<ItemId> =
            options.iter().flat_map(entries).map(|e| e.item).filter(is_local).collect();
        locals.sort_unstable();
        locals.dedup();
        let inside = in_bytes(locals.iter().map(|&item| self.gauge(item)).collect())?;
        let mut subsets = vec![(Effect::default(), 0)];
        for option in options {
            let (mut effect, mut local) = (Effect::default(), 0);
            effect.totals.cost = self.subproblem.cost(*option) as i64;
            for entry in entries(option) {
                let (item, tint) = (entry.item, entry.tint());
                let more = if tint == 0 { entry.weight() } else { tint.checked_add(1)? };
                let in_byte =
                    |byte: usize| Some(Level::from(u8::try_from(more).ok()?) << (8 * byte));
                match self.places[item as usize] {
                    Place::Idle => {}
                    Place::Local => local |= in_byte(locals.binary_search(&item).ok()?)?,
                    Place::Amount(index) => effect.totals.amounts[index] = more,
                    Place::Vertex(vertex, byte) => {
                        effect.ends[usize::from(vertex != ends[0])] |= in_byte(byte)?
                    }
                }
            }
            for index in 0..subsets.len() {
                let (so_far, held) = subsets[index];
                subsets.extend(self.add(so_far, effect, ends).zip(inside.add(held, local)));
            }
            (subsets.len() <= MOST_CHOICES).then_some(())?;
        }
        subsets.retain(|&(_, held)| inside.is_met(held));
        subsets.sort_unstable_by(|a, b| b.cmp(a));
        let alike = subsets.chunk_by(|a, b| a.0 == b.0);
        Some(alike.map(|alike| (alike[0].0, alike.len() as u64)).collect())
    }
}

/// `None` unless they fit a level.
fn in_bytes(gauges: Vec<Gauge>) -> Option<Gauges> {
    let fits = |&Gauge { bounds: Bounds { lo, hi }, .. }: &Gauge| {
        (if hi == Bounds::UNLIMITED { lo } else { hi }) <= u8::MAX.into()
    };
    (gauges.len() <= size_of::<Level>() && gauges.iter().all(fits)).then_some(Gauges(gauges))
}

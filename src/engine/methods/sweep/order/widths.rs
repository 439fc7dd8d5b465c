//! A guess at the *width* of each layer of a sweep: the logarithm of its number of states.

use std::iter::repeat;

use itertools::Either;

use crate::engine::math::log2;
use crate::engine::methods::sweep::connections::{stays, times};
use crate::engine::methods::sweep::roles::{Role, clashes};
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::connection::Edges;
use crate::matrix::{Lists, Matrix, OptionId};

const MOST_KEY_BITS: usize = 4096;
/// What a vertex on the frontier of a region adds to the width, as measured on grids,
const REGION_WIDTH: f32 = 1.4;
/// and one of a loop or a path, beyond what its degree adds.
const LINE_WIDTH: f32 = 0.1;

/// How the open counters are judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    /// By all the values that their fields can hold.
    Rough,
    /// By the values that the decided options can reach, and the others can still make good.
    Fine,
}

pub(super) struct Widths<'a> {
    matrix: &'a Matrix,
    roles: &'a [Role],
    clashes: Lists<OptionId>,
}

/// What one part of the state needs in one layer.
#[derive(Clone, Copy, Default)]
struct Need {
    width: f32,
    key_bits: usize,
}

impl<'a> Widths<'a> {
    pub fn new(subproblem: &'a Subproblem, roles: &'a [Role]) -> Self {
        let (matrix, occurrences) = (&*subproblem.matrix, subproblem.occurrences());
        Self { matrix, roles, clashes: clashes(matrix, occurrences, roles) }
    }

    /// After each option. `None` if a key would be too long.
    ///
    /// The counters and the connections add up. What the cliques remember is the least of three
    /// measures: the open cliques, the later options that they may bar, and the freedom of the
    /// earlier options that do the barring.
    pub fn of(&self, order: &[OptionId], measure: Measure) -> Option<Vec<f32>> {
        let mut counters = vec![Counter::default(); self.matrix.items.len()];
        let options = match measure {
            Measure::Rough => Either::Left(self.matrix.option_ids()),
            Measure::Fine => Either::Right(order.iter().copied()),
        };
        for entry in options.flat_map(|option| &self.matrix.options[option]) {
            counters[entry.item as usize].left += entry.weight();
        }
        let (mut counter_bits, mut cliques) = (0.0f32, 0usize);
        let (mut barring, mut widths) = (Barring::new(&self.clashes), Vec::new());
        let mut caps = (measure == Measure::Fine).then(|| self.caps(order)).into_iter().flatten();
        for (&option, connections) in order.iter().zip(self.connections(order)) {
            for entry in &self.matrix.options[option] {
                let (counter, lo) =
                    (&mut counters[entry.item as usize], self.matrix.bounds(entry.item).lo);
                let before = *counter;
                counter.decide(entry.weight());
                let change = i8::from(before.options == 0) - i8::from(counter.left == 0);
                match (self.roles[entry.item as usize], measure) {
                    (Role::Counter { most }, Measure::Rough) => {
                        counter_bits += f32::from(change) * log2(f64::from(most) + 1.0) as f32;
                    }
                    (Role::Counter { most }, Measure::Fine) => {
                        counter_bits += counter.bits(lo, most) - before.bits(lo, most);
                    }
                    (Role::Clique, _) => cliques = cliques.saturating_add_signed(change.into()),
                    (Role::Idle | Role::Degree, _) => {}
                }
            }
            barring.decide(option);
            if counter_bits as usize + barring.barrable + connections.key_bits > MOST_KEY_BITS {
                return None;
            }
            let clique_bits = barring.entropy.min(cliques.min(barring.barrable) as f32);
            let item_bits = (counter_bits + clique_bits).min(caps.next().unwrap_or(f32::INFINITY));
            widths.push((item_bits + connections.width).max(0.0));
        }
        Some(widths)
    }

    /// After each option, a limit on the width of the items. Their state follows from the decided
    /// options that are in open items, however many counters those feed. An item that holds most
    /// options is open throughout, so it counts by itself.
    fn caps(&self, order: &[OptionId]) -> Vec<f32> {
        let entries = |time: usize| self.matrix.options[order[time]].iter();
        let (mut sizes, mut lasts) = (vec![0; self.roles.len()], vec![0; self.roles.len()]);
        for (time, entry) in (0..order.len()).flat_map(|time| repeat(time).zip(entries(time))) {
            let item = entry.item as usize;
            (sizes[item], lasts[item]) = (sizes[item] + 1, time);
        }
        let is_global = |item: usize| 2 * sizes[item] > order.len();
        let global = (0..sizes.len()).filter(|&item| is_global(item));
        let mut cap: f32 = global.map(|item| log2(sizes[item] as f64 + 1.0) as f32).sum();
        let mut leaving = vec![0.0; order.len()];
        let cap_after = |time: usize| {
            let own = entries(time).map(|entry| entry.item as usize);
            let local = own.filter(|&item| self.roles[item] != Role::Idle && !is_global(item));
            leaving[local.map(|item| lasts[item]).max().unwrap_or(time)] += 1.0;
            cap += 1.0 - leaving[time];
            cap
        };
        (0..order.len()).map(cap_after).collect()
    }

    /// After each option.
    fn connections(&self, order: &[OptionId]) -> Vec<Need> {
        let (times, mut needs) = (times(self.matrix, order), vec![Need::default(); order.len()]);
        for connection in &self.matrix.connections {
            let mut arrivals = vec![0; order.len()];
            for stay in stays(connection, &times) {
                arrivals[stay.first] += 1;
                arrivals[stay.last] -= 1;
            }
            let is_region = matches!(connection.edges, Edges::Region(_));
            let (mut vertices, mut most) = (0usize, 0);
            for (need, change) in needs.iter_mut().zip(arrivals) {
                vertices = vertices.saturating_add_signed(change);
                most = vertices.max(most);
                need.width += vertices as f32 * if is_region { REGION_WIDTH } else { LINE_WIDTH };
                need.key_bits += (most + 1) * ((most + 2).ilog2() as usize + 1);
            }
        }
        needs
    }
}

/// How far the order has come through one item.
#[derive(Clone, Copy, Default)]
struct Counter {
    /// How many of its options are decided, and their weight.
    options: u32,
    decided: u32,
    /// The weight of the others.
    left: u32,
}

impl Counter {
    fn decide(&mut self, weight: u32) {
        self.options += 1;
        self.decided += weight;
        self.left -= weight;
    }

    fn bits(self, lo: u32, most: u32) -> f32 {
        let values = most.min(self.decided).saturating_sub(lo.saturating_sub(self.left)) + 1;
        if self.left == 0 { 0.0 } else { (log2(values.into()) as f32).min(self.options as f32) }
    }
}

/// The decided options that may bar undecided ones, as the order is followed.
struct Barring<'a> {
    clashes: &'a Lists<OptionId>,
    is_decided: Vec<bool>,
    is_barrable: Vec<bool>,
    /// How many undecided options may be barred.
    barrable: usize,
    /// By decided option: with how many undecided ones it clashes,
    ahead: Vec<u32>,
    /// and with how many decided ones that still bar any.
    beside: Vec<u32>,
    /// By such a number: an option's share of the bits of a clique of that many others and itself.
    freedoms: Vec<f32>,
    /// The sum of the freedoms of the options that still bar any.
    entropy: f32,
}

impl<'a> Barring<'a> {
    fn new(clashes: &'a Lists<OptionId>) -> Self {
        let (options, most) = (clashes.len(), clashes.iter().map(<[_]>::len).max().unwrap_or(0));
        let freedom = |beside: usize| log2(beside as f64 + 2.0) as f32 / (beside as f32 + 1.0);
        Self {
            clashes,
            is_decided: vec![false; options],
            is_barrable: vec![false; options],
            barrable: 0,
            ahead: vec![0; options],
            beside: vec![0; options],
            freedoms: (0..=most).map(freedom).collect(),
            entropy: 0.0,
        }
    }

    fn decide(&mut self, option: OptionId) {
        self.is_decided[option as usize] = true;
        self.barrable -= usize::from(self.is_barrable[option as usize]);
        let mut ahead = 0;
        for &other in &self.clashes[option] {
            if self.is_decided[other as usize] {
                self.ahead[other as usize] -= 1;
                if self.ahead[other as usize] == 0 {
                    self.count(other, -1);
                }
            } else {
                let is_new = !std::mem::replace(&mut self.is_barrable[other as usize], true);
                self.barrable += usize::from(is_new);
                ahead += 1;
            }
        }
        self.ahead[option as usize] = ahead;
        if ahead > 0 {
            self.count(option, 1);
        }
    }

    /// An option begins to bar others, or stops.
    fn count(&mut self, option: OptionId, change: i32) {
        let mut own = 0;
        for &other in self.clashes[option].iter().filter(|&&other| self.ahead[other as usize] > 0) {
            let beside = &mut self.beside[other as usize];
            self.entropy -= self.freedoms[*beside as usize];
            *beside = beside.saturating_add_signed(change);
            self.entropy += self.freedoms[*beside as usize];
            own += 1;
        }
        self.beside[option as usize] = own;
        self.entropy += change as f32 * self.freedoms[own as usize];
    }
}

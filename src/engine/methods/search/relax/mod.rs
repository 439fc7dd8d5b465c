//! Branch and bound: wraps a space, and prunes it with Lagrangian bounds and reduced costs.
//!
//! Tints are left out of the relaxation, which only weakens it. Without costs it bounds how
//! many options fit, which can prove that an amount is out of reach.

mod branching;
mod dual;
mod scale;

use self::dual::{Column, Dual, Effort, Lane, MOST_ENTRIES, MOST_ITEMS, ONE, Quad, Weighted};
use self::scale::Scale;
pub(crate) use self::scale::{granularity, price_of_cost};
use crate::engine::cpu::Cpu;
use crate::engine::method::sink::{Sink, Work};
use crate::engine::methods::search::{Branch, Node, Space};
use crate::engine::model::lanes::{NO_LANE, lanes};
use crate::engine::model::partial::Partial;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Bounds, Cost, Entry, ItemId, Lists, Matrix, Occurrence, OptionId};
use crate::stop::Stopped;

/// Subgradient steps at a node.
const STEPS: u32 = 20;
const MOST_ROUNDS: usize = 60;
/// Deeper levels keep no prices of their own, so that memory stays bounded.
const MOST_SAVED: usize = 4 << 20;

pub(crate) struct Relaxed<'m> {
    inner: Box<dyn Space + 'm>,
    matrix: &'m Matrix,
    scale: Scale,
    /// For each option, the item that is its lane, or `NO_LANE` if it is a lane by itself.
    lane_of: Vec<ItemId>,
    /// For each option, its items that have a price.
    priced: Lists<Entry>,
    /// By item: the weight that its price is for, so that large weights need no tiny prices.
    /// It is a power of two, which scales a price without rounding.
    units: Vec<u32>,
    /// Without costs, the items that need several options. Each hold on one counts as a gain.
    amounts: Vec<ItemId>,
    partial: Partial<'m>,
    taken: Vec<OptionId>,
    /// For each saved level, its prices; the present ones are last.
    prices: Vec<f32>,
    /// For each saved level, the options that may be live, lane by lane.
    lists: Vec<OptionId>,
    list_start: usize,
    marks: Vec<Mark>,
    dual: Dual,
    /// By item: its live holders, then its number in the dual.
    numbers: Vec<u32>,
    active: Vec<ItemId>,
    /// By item; scratch for choosing one.
    subtree_sizes: Vec<f32>,
    /// Without the subproblem's offset.
    pub root_bound: Cost,
}

struct Mark {
    taken: usize,
    /// Where the saved list begins, if this level saved its list and prices.
    saved: Option<usize>,
}

impl<'m> Relaxed<'m> {
    pub fn supports(matrix: &Matrix) -> bool {
        matrix.options.values().len() + matrix.option_count() <= MOST_ENTRIES
            && matrix.items.len() <= MOST_ITEMS - 16
    }

    pub fn new(
        inner: Box<dyn Space + 'm>,
        subproblem: &'m Subproblem,
        sink: &mut Sink,
    ) -> Result<Self, Stopped> {
        // The inner space does without the cuts, which only the prices gain from.
        let subproblem = subproblem.with_cuts.get().map_or(subproblem, |cut| cut);
        let matrix = &*subproblem.matrix;
        let (occurrences, lane_of) = (subproblem.occurrences(), lanes(subproblem));
        let is_tinted: Vec<bool> = occurrences
            .iter()
            .map(|occurrences| occurrences.iter().any(|holder| holder.tint() != 0))
            .collect();
        let is_amount = |&item: &ItemId| subproblem.costs.is_empty() && matrix.bounds(item).lo > 1;
        let amounts: Vec<ItemId> = matrix.item_ids().filter(is_amount).collect();
        let has_price = |option: OptionId, item: ItemId| {
            item != lane_of[option as usize] && !is_tinted[item as usize] && amounts != [item]
        };
        let priced = |option| {
            matrix.options[option]
                .iter()
                .copied()
                .filter(move |entry| has_price(option, entry.item))
        };
        let unit = |list: &[Occurrence]| {
            list.iter().map(|it| it.weight().next_power_of_two().div_ceil(2)).max().unwrap_or(1)
        };
        let mut lists: Vec<OptionId> = matrix.option_ids().collect();
        lists.sort_by_key(|&option| lane_of[option as usize]);
        let gain = |option: OptionId| {
            matrix.options[option]
                .iter()
                .filter(|entry| amounts.binary_search(&entry.item).is_ok())
                .map(|entry| Cost::from(entry.weight()))
                .sum::<Cost>()
        };
        let costs: Vec<Cost> =
            matrix.option_ids().map(|option| subproblem.cost(option) - gain(option)).collect();
        let mut relaxed = Self {
            inner,
            matrix,
            scale: Scale::new(&costs),
            priced: matrix.option_ids().map(priced).collect(),
            units: occurrences.iter().map(unit).collect(),
            lane_of,
            amounts,
            partial: Partial::new(matrix),
            taken: Vec::new(),
            prices: vec![0.0; matrix.items.len()],
            lists,
            list_start: 0,
            marks: Vec::new(),
            dual: Dual::new(),
            numbers: vec![0; matrix.items.len()],
            active: Vec::new(),
            subtree_sizes: Vec::new(),
            root_bound: subproblem.cost_floor(),
        };
        if let Some((prices, bound)) = subproblem.first_prices.get() {
            relaxed.prices = prices
                .iter()
                .zip(&relaxed.units)
                .map(|(price, &unit)| price * unit as f32)
                .collect();
            relaxed.root_bound = *bound;
        } else {
            relaxed.find_first_prices(sink)?;
            let prices =
                relaxed.prices.iter().zip(&relaxed.units).map(|(price, &unit)| price / unit as f32);
            subproblem.first_prices.get_or_init(|| (prices.collect(), relaxed.root_bound));
        }
        Ok(relaxed)
    }

    /// Aims some way above the bound, and half as far whenever that brings little. It ignores the
    /// cutoff, so the prices are the same whichever thread finds them, and when.
    fn find_first_prices(&mut self, sink: &mut Sink) -> Result<(), Stopped> {
        let effort = Effort { steps: 40, patience: 10 };
        let mut best = self.relax(None, self.scale.typical_cost(), effort, sink);
        let mut reach = self.scale.typical_cost().max(0.02 * best.abs() as f32 / ONE as f32);
        let least_reach = self.scale.unit().max(self.scale.typical_cost() / 100.0) / 4.0;
        for _ in 0..MOST_ROUNDS {
            sink.poll()?;
            let bound = self.relax(None, reach, effort, sink);
            if ((bound - best) as f32) < reach * ONE as f32 / 4.0 {
                reach /= 2.0;
            }
            best = best.max(bound);
            if reach < least_reach {
                break;
            }
        }
        self.root_bound = self.root_bound.max(self.scale.least_cost(best));
        Ok(())
    }

    /// The most that the options still to take may cost, if there is a limit.
    fn slack(&self, node: &Node) -> Option<Cost> {
        if node.sink.subproblem.costs.is_empty() {
            let need = |&item: &ItemId| {
                Cost::from(self.matrix.bounds(item).lo) - Cost::from(self.partial.times(item))
            };
            return Some(-self.amounts.iter().map(need).sum::<Cost>());
        }
        node.sink.has_cutoff().then(|| node.sink.cutoff - node.cost)
    }

    fn price_start(&self) -> usize {
        self.prices.len() - self.matrix.items.len()
    }

    /// Fills the dual with the live options.
    #[inline(always)]
    fn gather(&mut self) {
        let mut kept = self.list_start;
        let is_own_list = self.marks.last().is_none_or(|mark| mark.saved.is_some());
        self.dual.options.clear();
        for index in self.list_start..self.lists.len() {
            let option = self.lists[index];
            if self.inner.is_live(option) {
                self.dual.options.push(option);
                kept += 1;
            }
        }
        if is_own_list {
            self.lists.truncate(kept);
            self.lists[self.list_start..].copy_from_slice(&self.dual.options);
        }
        self.numbers.fill(0);
        self.dual
            .options
            .iter()
            .flat_map(|&option| &self.priced[option])
            .for_each(|entry| self.numbers[entry.item as usize] += entry.weight());
        self.number_items();
        let dual = &mut self.dual;
        dual.columns.clear();
        dual.exact_costs.clear();
        dual.further.clear();
        dual.weighted.clear();
        dual.lanes.clear();
        for (index, &option) in dual.options.iter().enumerate() {
            let mut quads = Quads::default();
            for entry in &self.priced[option] {
                let (number, unit) =
                    (self.numbers[entry.item as usize] as u16, self.units[entry.item as usize]);
                if entry.weight() == 1 && unit == 1 {
                    quads.push(number, index, &mut dual.further);
                } else if number != 0 {
                    let (weight, share) = (entry.weight(), entry.weight() as f32 / unit as f32);
                    dual.weighted.push(Weighted {
                        column: index as u32,
                        item: number,
                        weight,
                        share,
                    });
                }
            }
            let exact = self.scale.cost(option);
            dual.columns.push(Column { cost: exact as f32 / ONE as f32, first: quads.first });
            dual.exact_costs.push(exact);
            let lane = self.lane_of[option as usize];
            if lane == NO_LANE
                || dual
                    .options
                    .get(index + 1)
                    .is_none_or(|&next| self.lane_of[next as usize] != lane)
            {
                dual.lanes.push(Lane {
                    end: index as u32 + 1,
                    may_be_empty: lane == NO_LANE || self.matrix.bounds(lane).lo == 0,
                });
            }
        }
    }

    /// Numbers, from 1, the items whose bounds can still be broken.
    #[inline(always)]
    fn number_items(&mut self) {
        let (start, dual) = (self.price_start(), &mut self.dual);
        self.active.clear();
        for bounds in [&mut dual.lo, &mut dual.hi] {
            bounds.clear();
        }
        dual.exact_bounds.clear();
        dual.exact_bounds.push((Bounds { lo: 0, hi: Bounds::UNLIMITED }, 1));
        dual.lo.push(0.0);
        dual.hi.push(f32::INFINITY);
        for (item, number) in self.matrix.item_ids().zip(&mut self.numbers) {
            let supply = std::mem::take(number);
            if supply == 0 {
                continue;
            }
            let (Bounds { lo, hi }, times) = (self.matrix.bounds(item), self.partial.times(item));
            let (lo, hi) = (lo.saturating_sub(times).min(supply), hi.saturating_sub(times));
            if lo > 0 || hi < supply {
                self.active.push(item);
                *number = self.active.len() as u32;
                dual.prices[self.active.len()] = self.prices[start + item as usize];
                let unit = self.units[item as usize];
                dual.exact_bounds.push((Bounds { lo, hi }, unit));
                dual.lo.push(lo as f32 / unit as f32);
                dual.hi.push(if hi <= supply { hi as f32 / unit as f32 } else { f32::INFINITY });
            }
        }
    }

    /// Improves the prices, and returns the bound that they give for the live options. It aims
    /// just past `target`, but no further than `reach` above the bound.
    fn relax(&mut self, target: Option<i64>, reach: f32, effort: Effort, sink: &mut Sink) -> i64 {
        Cpu::chosen().run(
            #[inline(always)]
            || {
                self.gather();
                let unit = self.scale.unit();
                let target = target.map_or(f32::INFINITY, |target| target as f32 / ONE as f32);
                let aim = |best: f32| (target + unit).min(best + reach);
                let steps = self.dual.ascend(target + unit / 64.0, aim, effort);
                sink.work +=
                    Work::from(steps + 8) * self.dual.work_per_step() + self.numbers.len() as Work;
                let start = self.price_start();
                for (&item, &price) in self.active.iter().zip(&self.dual.prices[1..]) {
                    self.prices[start + item as usize] = price;
                }
                self.dual.bound()
            },
        )
    }
}

/// Packs a column's items into fours, and skips item 0.
#[derive(Default)]
struct Quads {
    first: Quad,
    count: usize,
}

impl Quads {
    #[inline(always)]
    fn push(&mut self, item: u16, column: usize, further: &mut Vec<(u32, Quad)>) {
        if self.count < 4 {
            self.first[self.count] = item;
        } else if item != 0 {
            if self.count.is_multiple_of(4) {
                further.push((column as u32, Quad::default()));
            }
            let last = further.len() - 1;
            further[last].1[self.count % 4] = item;
        }
        self.count += usize::from(item != 0);
    }
}

impl Space for Relaxed<'_> {
    fn mark(&mut self) {
        self.inner.mark();
        let saves = self.prices.len() + self.lists.len() < MOST_SAVED;
        self.marks.push(Mark { taken: self.taken.len(), saved: saves.then_some(self.list_start) });
        if saves {
            self.prices.extend_from_within(self.price_start()..);
            let start = std::mem::replace(&mut self.list_start, self.lists.len());
            self.lists.extend_from_within(start..);
        }
    }

    fn undo(&mut self) {
        self.inner.undo();
        let Some(mark) = self.marks.pop() else { return };
        self.taken.drain(mark.taken..).for_each(|option| self.partial.remove(option));
        if let Some(start) = mark.saved {
            self.prices.truncate(self.price_start());
            self.lists.truncate(std::mem::replace(&mut self.list_start, start));
        }
    }

    fn is_live(&self, option: OptionId) -> bool {
        self.inner.is_live(option)
    }

    fn take(&mut self, option: OptionId) -> bool {
        self.partial.add(option);
        self.taken.push(option);
        self.inner.take(option)
    }

    fn exclude(&mut self, option: OptionId) -> bool {
        self.inner.exclude(option)
    }

    fn branch(&mut self, node: &mut Node) -> Result<Branch, Stopped> {
        let base = node.candidates.len();
        let plain = self.inner.branch(node)?;
        if plain.real_choice().is_none() {
            return Ok(plain);
        }
        node.candidates.truncate(base);
        let target = self.slack(node).map(|slack| self.scale.limit(slack));
        // A root starts from the prices of the whole, and any other node from its parent's.
        let steps = if self.marks.len() <= 1 { 3 * STEPS } else { STEPS };
        let effort = Effort { steps, patience: 4 };
        let bound = self.relax(target, self.scale.typical_cost(), effort, node.sink);
        let gap = target.map_or(i64::MAX, |target| target.saturating_sub(bound));
        if gap < 0 {
            return Ok(Branch::Done);
        }
        for (&option, &penalty) in self.dual.options.iter().zip(&self.dual.penalties) {
            if penalty > gap && !self.inner.exclude(option) {
                return Ok(Branch::Done);
            }
        }
        let branch = self.inner.branch(node)?;
        let Some(choice) = branch.real_choice() else {
            return Ok(branch);
        };
        node.candidates.truncate(base);
        let on_item = (choice.need == 1).then(|| self.branch_on_item(gap, node)).flatten();
        Ok(Branch::Choose(on_item.unwrap_or_else(|| self.branch_on_doubt(node))))
    }
}

//! The Lagrangian relaxation of one node of the search.
//!
//! Each lane gives at most one option; every other item's bounds are replaced by a price. For any
//! prices, the cheapest choice at those prices bounds the true cost from below. Subgradient steps
//! in floating point look for good prices, and the bound is then worked out again in integers, so
//! rounding can weaken it and never make it wrong.

use crate::engine::method::sink::Work;
use crate::matrix::{Bounds, OptionId};

/// The integer that stands for a cost of 1.0. No cost is larger.
pub(super) const ONE: i64 = 1 << 40;
/// With at most 2^18 entries, prices within this keep every sum within 63 bits.
const LARGEST_PRICE: f32 = 8.0;
pub(super) const MOST_ENTRIES: usize = 1 << 18;

/// How much of the last direction stays in the next, which damps the zigzag of subgradients.
const MOMENTUM: f32 = 0.65;

/// Items come in fours, padded with item 0, whose price is always zero.
pub(super) type Quad = [u16; 4];
const ITEM_SLOTS: usize = 1 << u16::BITS;
pub(super) const MOST_ITEMS: usize = ITEM_SLOTS - 2;

#[derive(Clone, Copy)]
pub(super) struct Column {
    pub cost: f32,
    pub first: Quad,
}

/// An entry of an item that has weights.
#[derive(Clone, Copy)]
pub(super) struct Weighted {
    pub column: u32,
    pub item: u16,
    pub weight: u32,
    /// The weight in the item's units, which is at most 2.
    pub share: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Lane {
    /// Where its columns end.
    pub end: u32,
    pub may_be_empty: bool,
}

/// How hard to look for prices.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub steps: u32,
    /// The step is halved after so many without a better bound.
    pub patience: u32,
}

pub(super) struct Dual {
    pub options: Vec<OptionId>,
    pub columns: Vec<Column>,
    /// Each column's cost in integers, rounded down.
    pub exact_costs: Vec<i64>,
    /// The further items of the columns that have more than four.
    pub further: Vec<(u32, Quad)>,
    pub weighted: Vec<Weighted>,
    pub lanes: Vec<Lane>,
    /// By item: the bounds that remain, and the weight that is its unit.
    pub exact_bounds: Vec<(Bounds, u32)>,
    /// The same bounds in those units. `hi` is infinite where it cannot bind.
    pub lo: Vec<f32>,
    pub hi: Vec<f32>,
    /// As long as any `u16`, so that an index needs no check.
    pub prices: Box<[f32; ITEM_SLOTS]>,
    /// After `bound`: how much taking each column would raise it.
    pub penalties: Vec<i64>,
    /// How often each column was chosen lately, from 0 to 1.
    pub frequency: Vec<f32>,
    surcharges: Vec<f32>,
    is_chosen: Vec<f32>,
    held: Vec<f32>,
    direction: Vec<f32>,
    best_prices: Vec<f32>,
    exact_prices: Vec<i64>,
    further_of: Vec<u32>,
}

impl Dual {
    pub fn new() -> Self {
        let prices = vec![0.0; ITEM_SLOTS].try_into().expect("the length is right");
        Self {
            options: Vec::new(),
            columns: Vec::new(),
            exact_costs: Vec::new(),
            further: Vec::new(),
            weighted: Vec::new(),
            is_chosen: Vec::new(),
            exact_bounds: Vec::new(),
            lanes: Vec::new(),
            lo: Vec::new(),
            hi: Vec::new(),
            prices,
            penalties: Vec::new(),
            frequency: Vec::new(),
            surcharges: Vec::new(),
            held: Vec::new(),
            direction: Vec::new(),
            best_prices: Vec::new(),
            exact_prices: Vec::new(),
            further_of: Vec::new(),
        }
    }

    pub fn work_per_step(&self) -> Work {
        (60 + 2 * (self.columns.len() + self.further.len() + self.weighted.len())
            + 6 * self.lanes.len()
            + self.lo.len() / 2) as Work
    }

    /// The bound at the present prices. Counts in `held` the items of the cheapest choice.
    #[inline(always)]
    fn evaluate<const LONG: bool>(&mut self) -> f32 {
        let prices = &*self.prices;
        let price = |quad: &Quad| {
            (prices[quad[0] as usize] + prices[quad[1] as usize])
                + (prices[quad[2] as usize] + prices[quad[3] as usize])
        };
        if LONG {
            self.surcharges.fill(0.0);
            self.further
                .iter()
                .for_each(|(column, quad)| self.surcharges[*column as usize] += price(quad));
            for entry in &self.weighted {
                self.surcharges[entry.column as usize] += entry.share * prices[entry.item as usize];
            }
            self.is_chosen.fill(0.0);
        }
        self.held.fill(0.0);
        let (mut bound, mut start) = (0.0, 0);
        for lane in &self.lanes {
            // A cost and its column in one integer that sorts by cost, so the loop has no branch.
            let pack = |cost: f32, column: usize| {
                let bits = cost.to_bits() as i32;
                i64::from(bits ^ ((bits >> 31) & i32::MAX)) << 32 | column as i64
            };
            let mut least = if lane.may_be_empty { 0 } else { i64::MAX };
            for (column, index) in self.columns[start..lane.end as usize].iter().zip(start..) {
                let surcharge = if LONG { self.surcharges[index] } else { -0.0 };
                least = least.min(pack(column.cost + surcharge + price(&column.first), index));
            }
            start = lane.end as usize;
            if least < 0 || !lane.may_be_empty {
                let (bits, chosen) = ((least >> 32) as i32, least as u32 as usize);
                bound += f32::from_bits((bits ^ ((bits >> 31) & i32::MAX)) as u32);
                self.frequency[chosen] += 1.0;
                self.columns[chosen].first.iter().for_each(|&item| self.held[item as usize] += 1.0);
                if LONG {
                    self.is_chosen[chosen] = 1.0;
                    let further = &self.further
                        [self.further_of[chosen] as usize..self.further_of[chosen + 1] as usize];
                    further
                        .iter()
                        .flat_map(|(_, quad)| quad)
                        .for_each(|&item| self.held[item as usize] += 1.0);
                }
            }
        }
        for entry in &self.weighted {
            self.held[entry.item as usize] += entry.share * self.is_chosen[entry.column as usize];
        }
        bound
    }

    /// Turns the direction towards the broken bounds. Returns what the prices of the bounds come
    /// to, and the direction's squared length.
    #[inline(always)]
    fn turn(&mut self) -> (f32, f32) {
        const WIDTH: usize = 16;
        let (mut rebate, mut length) = ([0.0; WIDTH], [0.0; WIDTH]);
        let items = self.direction.len();
        let (prices, held, lo, hi) =
            (&self.prices[..items], &self.held[..items], &self.lo[..items], &self.hi[..items]);
        for (chunk, directions) in self.direction.chunks_exact_mut(WIDTH).enumerate() {
            let [prices, held, lo, hi] =
                [prices, held, lo, hi].map(|values| &values[chunk * WIDTH..][..WIDTH]);
            for at in 0..WIDTH {
                let (price, held) = (prices[at], held[at]);
                let nearest = if held > hi[at] {
                    hi[at]
                } else if held < lo[at] {
                    lo[at]
                } else {
                    held
                };
                let goal = if price > 0.0 {
                    hi[at]
                } else if price < 0.0 {
                    lo[at]
                } else {
                    nearest
                };
                let direction = MOMENTUM * directions[at] + held - goal;
                let is_stuck = price == 0.0
                    && lo[at] < hi[at]
                    && if direction < 0.0 { lo[at] == 0.0 } else { hi[at] == f32::INFINITY };
                directions[at] = if is_stuck { 0.0 } else { direction };
                rebate[at] += price * goal;
                length[at] += directions[at] * directions[at];
            }
        }
        (rebate.iter().sum(), length.iter().sum())
    }

    #[inline(always)]
    fn move_prices(&mut self, step: f32) {
        for (((price, direction), lo), hi) in
            self.prices.iter_mut().zip(&self.direction).zip(&self.lo).zip(&self.hi)
        {
            *price = allowed(*price + step * direction, *lo, *hi);
        }
    }

    /// Moves the prices until the bound passes `target`, aiming at `aim` with Polyak's step, and
    /// keeps the best. Returns the steps that it took.
    #[inline(always)]
    pub fn ascend(&mut self, target: f32, aim: impl Fn(f32) -> f32, effort: Effort) -> u32 {
        let items = self.lo.len().next_multiple_of(16);
        self.prices[self.lo.len()..items].fill(0.0);
        self.lo.resize(items, 0.0);
        self.hi.resize(items, f32::INFINITY);
        for scratch in [&mut self.held, &mut self.direction, &mut self.best_prices] {
            scratch.clear();
            scratch.resize(items, 0.0);
        }
        for scratch in [&mut self.frequency, &mut self.surcharges, &mut self.is_chosen] {
            scratch.clear();
            scratch.resize(self.columns.len(), 0.0);
        }
        self.index_further();
        self.move_prices(0.0);

        let (mut best, mut pace, mut idle, mut steps) = (f32::NEG_INFINITY, 1.0, 0, 0);
        while steps < effort.steps {
            steps += 1;
            let choice =
                if self.is_short() { self.evaluate::<false>() } else { self.evaluate::<true>() };
            let (rebate, length) = self.turn();
            let bound = choice - rebate;
            idle += 1;
            if bound > best {
                (best, idle) = (bound, 0);
                self.best_prices.copy_from_slice(&self.prices[..items]);
            } else if idle == effort.patience {
                (pace, idle) = (pace / 2.0, 0);
            }
            if bound > target || length < 1e-6 {
                break;
            }
            self.move_prices(pace * (aim(best) - bound) / length);
        }
        self.prices[..items].copy_from_slice(&self.best_prices);
        self.frequency.iter_mut().for_each(|frequency| *frequency /= steps as f32);
        steps
    }

    /// Whether each column's first four items are all that it has.
    fn is_short(&self) -> bool {
        self.further.is_empty() && self.weighted.is_empty()
    }

    fn index_further(&mut self) {
        if !self.is_short() {
            self.further_of.clear();
            self.further_of.resize(self.columns.len() + 1, 0);
            self.further.iter().for_each(|&(column, _)| self.further_of[column as usize + 1] += 1);
            (0..self.columns.len())
                .for_each(|column| self.further_of[column + 1] += self.further_of[column]);
        }
    }

    /// The exact bound at the present prices, with each column's penalty.
    #[inline(always)]
    pub fn bound(&mut self) -> i64 {
        self.exact_prices.clear();
        let mut bound = 0;
        for (item, &(Bounds { lo, hi }, unit)) in self.exact_bounds.iter().enumerate() {
            let price = allowed(self.prices[item], self.lo[item], self.hi[item]);
            let price = (price * ONE as f32) as i64 >> unit.trailing_zeros();
            bound -= price * i64::from(if price > 0 { hi } else { lo });
            self.exact_prices.push(price);
        }
        let price =
            |quad: &Quad| quad.iter().map(|&item| self.exact_prices[item as usize]).sum::<i64>();
        self.penalties.clear();
        self.penalties.extend(
            self.columns
                .iter()
                .zip(&self.exact_costs)
                .map(|(column, cost)| cost + price(&column.first)),
        );
        self.further
            .iter()
            .for_each(|(column, quad)| self.penalties[*column as usize] += price(quad));
        for entry in &self.weighted {
            self.penalties[entry.column as usize] +=
                self.exact_prices[entry.item as usize] * i64::from(entry.weight);
        }
        let mut start = 0;
        for lane in &self.lanes {
            let costs = &mut self.penalties
                [std::mem::replace(&mut start, lane.end as usize)..lane.end as usize];
            let least =
                costs.iter().copied().fold(if lane.may_be_empty { 0 } else { i64::MAX }, i64::min);
            costs.iter_mut().for_each(|cost| *cost -= least);
            bound += least;
        }
        bound
    }
}

/// A price may be positive only for an upper bound, and negative only for a lower one.
#[inline(always)]
fn allowed(price: f32, lo: f32, hi: f32) -> f32 {
    let least = if lo > 0.0 { -LARGEST_PRICE } else { 0.0 };
    let most = if hi < f32::INFINITY { LARGEST_PRICE } else { 0.0 };
    let price = if price > least { price } else { least };
    if price < most { price } else { most }
}

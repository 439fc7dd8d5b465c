//! The linear program of a matrix: options taken in part, and a price for each bound.
//!
//! It is solved by the primal-dual hybrid gradient method, with Pock and Chambolle's step sizes and
//! Lu and Yang's restarted Halpern iteration. A step is one pass over the entries, so it can be
//! paused, and it goes on from where it was when rows change. The result is not trusted: any prices
//! give a bound, and that is worked out in integers.

use crate::engine::method::sink::Work;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Bounds, Cost, ItemId, Lists, Occurrence, total_weight};

/// The steps between two restarts of the gradient method.
const STEPS: u32 = 64;
/// Exact prices are multiples of one over this.
const FRACTION: Cost = 1 << 20;
/// No option's price on one row is much more than so many typical costs, so that exact sums fit.
const LARGEST_PRICE: f32 = 1e4;
/// Where there are no costs any unit will do, and a large one keeps exact prices fine.
const UNIT_WITHOUT_COSTS: f64 = 1e9;

#[derive(Clone)]
pub(super) struct Row {
    pub bounds: Bounds,
    /// In order, and without tints.
    pub terms: Vec<Occurrence>,
    /// `None` for a cut.
    pub item: Option<ItemId>,
    /// Positive for the upper bound and negative for the lower, in typical costs.
    pub price: f32,
}

impl Row {
    pub fn cut(bounds: Bounds, terms: Vec<Occurrence>) -> Self {
        Self { bounds, terms, item: None, price: 0.0 }
    }

    pub fn activity(&self, amounts: &[f32]) -> f32 {
        self.terms.iter().map(|it| it.weight() as f32 * amounts[it.option as usize]).sum()
    }

    /// The row is treated as if divided by this, so that heavy rows do not slow the others.
    fn mean_weight(&self) -> f32 {
        total_weight(&self.terms) as f32 / self.terms.len() as f32
    }
}

#[derive(Clone)]
pub(super) struct Program {
    rows: Vec<Row>,
    /// The same entries, laid out for speed: by row, and by option.
    by_row: Lists<(u32, f32)>,
    by_option: Lists<(u32, f32)>,
    /// How much each price and each amount resists a step.
    row_inertias: Vec<f32>,
    option_inertias: Vec<f32>,
    pub typical_cost: f64,
    costs: Vec<f32>,
    /// By option: how much of it is taken, and the least that may be.
    pub amounts: Vec<f32>,
    pub floors: Vec<f32>,
    /// How far prices move for each move of the amounts.
    balance: f32,
}

impl Program {
    /// Tinted items are left out, which only weakens it. `costs` has one for each option, or none.
    pub fn new(subproblem: &Subproblem, costs: &[Cost]) -> Self {
        let (matrix, count) = (&subproblem.matrix, subproblem.matrix.option_count());
        let row = |item: ItemId| {
            let (bounds, terms) = (matrix.bounds(item), &subproblem.occurrences()[item]);
            let is_linear = !terms.is_empty() && terms.iter().all(|it| it.tint() == 0);
            (is_linear && subproblem.binds(item)).then(|| Row {
                bounds,
                terms: terms.to_vec(),
                item: Some(item),
                price: 0.0,
            })
        };
        let mean_cost = costs.iter().map(|cost| cost.abs() as f64).sum::<f64>() / count as f64;
        let typical_cost = if mean_cost > 0.0 { mean_cost } else { UNIT_WITHOUT_COSTS };
        let cost = |option: usize| costs.get(option).map_or(0.0, |&it| it as f64 / typical_cost);
        let mut program = Self {
            rows: Vec::new(),
            by_row: Lists::default(),
            by_option: Lists::default(),
            row_inertias: Vec::new(),
            option_inertias: Vec::new(),
            typical_cost,
            costs: (0..count).map(|option| cost(option) as f32).collect(),
            amounts: vec![0.0; count],
            floors: vec![0.0; count],
            balance: 1.0,
        };
        program.change_rows(|rows| rows.extend(matrix.item_ids().filter_map(row)));
        program
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn change_rows(&mut self, change: impl FnOnce(&mut Vec<Row>)) {
        change(&mut self.rows);
        let entry = |term: &Occurrence| (term.option, term.weight() as f32);
        self.by_row = self.rows.iter().map(|row| row.terms.iter().map(entry)).collect();
        self.by_option = Lists::grouped(self.costs.len(), || {
            let rows = self.by_row.iter().zip(0..);
            rows.flat_map(|(terms, row)| terms.iter().map(move |it| (it.0, (row, it.1))))
        });
        let means: Vec<f32> = self.rows.iter().map(Row::mean_weight).collect();
        let of_row = |(row, mean): (&Row, &f32)| mean * mean * row.terms.len() as f32;
        self.row_inertias = self.rows.iter().zip(&means).map(of_row).collect();
        let of_option = |entries: &[(u32, f32)]| {
            entries.iter().map(|&(row, weight)| weight / means[row as usize]).sum::<f32>().max(1.0)
        };
        self.option_inertias = self.by_option.iter().map(of_option).collect();
    }

    pub fn prices(&self) -> Vec<f32> {
        self.rows.iter().map(|row| row.price).collect()
    }

    /// Takes a run of steps, each pulled towards the start by less than the one before.
    pub fn improve(&mut self, work: &mut Work) {
        let size = 3 * self.by_row.values().len() / 2 + 3 * (self.rows.len() + self.costs.len());
        *work += size as Work * Work::from(STEPS + 4);
        let paces: Vec<f32> =
            self.option_inertias.iter().map(|inertia| 1.0 / (inertia * self.balance)).collect();
        let limits = |(row, inertia): (&Row, &f32)| {
            let (pace, Bounds { lo, hi }) = (self.balance / inertia, row.bounds);
            let lo = if lo == 0 { f32::NEG_INFINITY } else { lo as f32 };
            [pace, pace * lo, pace * hi as f32]
        };
        let limits: Vec<[f32; 3]> = self.rows.iter().zip(&self.row_inertias).map(limits).collect();
        let first_prices = self.prices();
        let (mut amounts, mut prices) = (self.amounts.clone(), first_prices.clone());
        let (mut sums, mut loads) = (amounts.clone(), prices.clone());
        let gather = |lists: &Lists<(u32, f32)>, values: &[f32], sums: &mut [f32]| {
            for (list, sum) in lists.iter().zip(sums) {
                *sum = list.iter().map(|&(index, weight)| weight * values[index as usize]).sum();
            }
        };
        for step in 1..=STEPS {
            let (pull, is_last) = (1.0 / (step + 1) as f32, step == STEPS);
            gather(&self.by_option, &prices, &mut sums);
            for (option, (amount, sum)) in amounts.iter_mut().zip(&mut sums).enumerate() {
                let moved = *amount - paces[option] * (self.costs[option] + *sum);
                let moved = moved.max(self.floors[option]).min(1.0);
                *sum = 2.0 * moved - *amount;
                *amount = if is_last { moved } else { *sum + pull * (self.amounts[option] - *sum) };
            }
            gather(&self.by_row, &sums, &mut loads);
            for (row, (price, &[pace, lo, hi])) in prices.iter_mut().zip(&limits).enumerate() {
                let pushed = *price + pace * loads[row];
                let moved = pushed - pushed.max(lo).min(hi);
                let ahead = 2.0 * moved - *price;
                *price = if is_last { moved } else { ahead + pull * (first_prices[row] - ahead) };
            }
        }
        let distance = |from: &[f32], to: &[f32], inertias: &[f32]| {
            let moves = from.iter().zip(to).zip(inertias);
            moves
                .map(|((from, to), inertia)| (to - from) * (to - from) * inertia)
                .sum::<f32>()
                .sqrt()
        };
        let ratio = distance(&first_prices, &prices, &self.row_inertias)
            / distance(&self.amounts, &amounts, &self.option_inertias);
        if ratio.is_normal() {
            self.balance = (self.balance * ratio).sqrt().clamp(0.05, 20.0);
        }
        self.amounts = amounts;
        for (row, price) in self.rows.iter_mut().zip(prices) {
            let largest = LARGEST_PRICE / row.mean_weight();
            row.price = price.clamp(-largest, largest);
        }
    }

    /// By how many options in all the amounts miss the bounds.
    pub fn violation(&self) -> f32 {
        let missed = |row: &Row| {
            let (activity, Bounds { lo, hi }) = (row.activity(&self.amounts), row.bounds);
            (lo as f32 - activity).max(activity - hi as f32).max(0.0) / row.mean_weight()
        };
        self.rows.iter().map(missed).sum()
    }

    /// No solution costs less than this, whatever the prices. It comes rounded up, and as it is.
    pub fn bound(&self, prices: &[f32], costs: &[Cost]) -> (Cost, f64) {
        let mut reduced_costs: Vec<Cost> = costs.iter().map(|cost| cost * FRACTION).collect();
        reduced_costs.resize(self.costs.len(), 0);
        let mut bound = 0;
        for (Row { bounds, terms, .. }, &price) in self.rows.iter().zip(prices) {
            let price = (f64::from(price) * self.typical_cost * FRACTION as f64) as Cost;
            if price < 0 || bounds.hi < total_weight(terms) {
                bound -= price * Cost::from(if price > 0 { bounds.hi } else { bounds.lo });
                for term in terms {
                    reduced_costs[term.option as usize] += price * Cost::from(term.weight());
                }
            }
        }
        bound += reduced_costs.iter().map(|&cost| cost.min(0)).sum::<Cost>();
        (-(-bound).div_euclid(FRACTION), bound as f64 / FRACTION as f64)
    }
}

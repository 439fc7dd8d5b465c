//! The linear program of a matrix: options taken in part, and a price for each bound.
//!
//! Large programs are solved by the primal-dual hybrid gradient method, with Pock and Chambolle's
//! step sizes and Lu and Yang's restarted Halpern iteration. A step is one pass over the entries,
//! so it can be paused, and it goes on from where it was when rows change. Small programs are
//! solved exactly, by the simplex method of the `microlp` crate. Neither is trusted: any prices
//! give a bound, and that is worked out in integers.

use microlp::{ComparisonOp, OptimizationDirection, Problem};

use crate::engine::method::sink::Work;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Bounds, Cost, ItemId, Lists, OptionId};

/// Exact prices are multiples of one over this.
const FRACTION: Cost = 1 << 20;
/// No price is larger than so many typical costs, so that exact sums fit.
const LARGEST_PRICE: f32 = 1e4;
/// A row lists an option once for each unit of its weight.
const HEAVIEST: u32 = 256;
/// The simplex method cannot be paused, so it gets only programs that take it a moment.
const MOST_SIMPLEX_ROWS: usize = 300;
const MOST_SIMPLEX_ENTRIES: usize = 10_000;

#[derive(Clone)]
pub(super) struct Row {
    pub bounds: Bounds,
    /// In order, and each as often as it counts.
    pub options: Vec<OptionId>,
    /// `None` for a cut.
    pub item: Option<ItemId>,
    /// Positive for the upper bound and negative for the lower, in typical costs.
    pub price: f32,
}

impl Row {
    pub fn activity(&self, amounts: &[f32]) -> f32 {
        self.options.iter().map(|&option| amounts[option as usize]).sum()
    }
}

#[derive(Clone)]
pub(super) struct Program {
    rows: Vec<Row>,
    /// The same entries, laid out for speed: by row, and by option.
    by_row: Lists<OptionId>,
    by_option: Lists<u32>,
    pub typical_cost: f64,
    costs: Vec<f32>,
    /// By option: how much of it is taken, and the least that may be.
    pub amounts: Vec<f32>,
    pub floors: Vec<f32>,
    /// How far prices move for each move of the amounts.
    balance: f32,
}

impl Program {
    /// Items with tints or large weights are left out, which only weakens it.
    pub fn of(subproblem: &Subproblem) -> Self {
        let (matrix, count) = (&subproblem.matrix, subproblem.costs.len());
        let row = |item: ItemId| {
            let (bounds, occurrences) = (matrix.bounds(item), &subproblem.occurrences()[item]);
            let fits = occurrences.iter().all(|it| it.tint() == 0 && it.weight() <= HEAVIEST);
            (fits && subproblem.binds(item) && !occurrences.is_empty()).then_some(())?;
            let options = occurrences
                .iter()
                .flat_map(|it| std::iter::repeat_n(it.option, it.weight() as usize))
                .collect();
            Some(Row { bounds, options, item: Some(item), price: 0.0 })
        };
        let sizes = subproblem.costs.iter().map(|cost| cost.abs() as f64);
        let typical_cost = sizes.sum::<f64>() / count as f64;
        let mut program = Self {
            rows: Vec::new(),
            by_row: Lists::default(),
            by_option: Lists::default(),
            typical_cost,
            costs: subproblem
                .costs
                .iter()
                .map(|&cost| (cost as f64 / typical_cost) as f32)
                .collect(),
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
        self.by_row = self.rows.iter().map(|row| row.options.iter().copied()).collect();
        self.by_option = Lists::grouped(self.costs.len(), || {
            let rows = self.by_row.iter().zip(0..);
            rows.flat_map(|(options, row)| options.iter().map(move |&option| (option, row)))
        });
    }

    pub fn work_per_step(&self) -> Work {
        (3 * self.by_row.values().len() / 2 + 3 * (self.rows.len() + self.costs.len())) as Work
    }

    /// Takes so many steps, each pulled towards the start by less than the one before.
    pub fn improve(&mut self, steps: u32) {
        let inverse = |length: usize| 1.0 / length.max(1) as f32;
        let paces: Vec<f32> =
            self.by_option.iter().map(|it| inverse(it.len()) / self.balance).collect();
        let limits = |row: &Row| {
            let (pace, Bounds { lo, hi }) = (inverse(row.options.len()) * self.balance, row.bounds);
            let lo = if lo == 0 { f32::NEG_INFINITY } else { lo as f32 };
            [pace, pace * lo, pace * hi as f32]
        };
        let limits: Vec<[f32; 3]> = self.rows.iter().map(limits).collect();
        let first_prices: Vec<f32> = self.rows.iter().map(|row| row.price).collect();
        let (mut amounts, mut prices) = (self.amounts.clone(), first_prices.clone());
        let (mut sums, mut loads) = (amounts.clone(), prices.clone());
        let gather = |lists: &Lists<u32>, values: &[f32], sums: &mut [f32]| {
            for (list, sum) in lists.iter().zip(sums) {
                *sum = list.iter().map(|&index| values[index as usize]).sum();
            }
        };
        for step in 1..=steps {
            let (pull, is_last) = (1.0 / (step + 1) as f32, step == steps);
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
        let distance = |from: &[f32], to: &[f32], lists: &Lists<u32>| {
            let moves = from.iter().zip(to).zip(lists.iter());
            moves
                .map(|((from, to), list)| (to - from).powi(2) * list.len() as f32)
                .sum::<f32>()
                .sqrt()
        };
        let ratio = distance(&first_prices, &prices, &self.by_row)
            / distance(&self.amounts, &amounts, &self.by_option);
        if ratio.is_normal() {
            self.balance = (self.balance * ratio).sqrt().clamp(0.05, 20.0);
        }
        self.amounts = amounts;
        for (row, price) in self.rows.iter_mut().zip(prices) {
            row.price = price.clamp(-LARGEST_PRICE, LARGEST_PRICE);
        }
    }

    /// What `solve_exactly` may cost, if the program is small enough.
    pub fn simplex_work(&self) -> Option<Work> {
        let (rows, entries) = (self.rows.len(), self.by_row.values().len());
        (rows <= MOST_SIMPLEX_ROWS && entries <= MOST_SIMPLEX_ENTRIES)
            .then_some((20 * rows * (entries + self.costs.len())) as Work)
    }

    /// Changes nothing if the program has no solution, or the solver fails.
    pub fn solve_exactly(&mut self) {
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let variables: Vec<_> =
            self.costs.iter().map(|&cost| problem.add_var(cost.into(), (0.0, 1.0))).collect();
        let mut constraints = Vec::new();
        for (index, Row { bounds, options, .. }) in self.rows.iter().enumerate() {
            let term = |same: &[OptionId]| (variables[same[0] as usize], same.len() as f64);
            let terms: Vec<_> = options.chunk_by(|a, b| a == b).map(term).collect();
            let lower = (bounds.lo > 0).then_some((ComparisonOp::Ge, bounds.lo));
            let upper = (bounds.hi != Bounds::UNLIMITED).then_some((ComparisonOp::Le, bounds.hi));
            for (comparison, limit) in lower.into_iter().chain(upper) {
                constraints.push((index, problem.add_constraint(&terms, comparison, limit.into())));
            }
        }
        let Some(solution) = problem.solve().ok().and_then(|it| it.into_solution().ok()) else {
            return;
        };
        self.amounts = variables.iter().map(|&it| solution.var_value(it) as f32).collect();
        self.rows.iter_mut().for_each(|row| row.price = 0.0);
        for (row, constraint) in constraints {
            let price = self.rows[row].price - solution.dual(constraint).unwrap_or(0.0) as f32;
            self.rows[row].price = price.clamp(-LARGEST_PRICE, LARGEST_PRICE);
        }
    }

    /// No solution costs less than this. It comes rounded up, and as it is.
    pub fn bound(&self, costs: &[Cost]) -> (Cost, f64) {
        let exact = |row: &Row| {
            let price = (f64::from(row.price) * self.typical_cost * FRACTION as f64) as Cost;
            if row.bounds.hi == Bounds::UNLIMITED { price.min(0) } else { price }
        };
        let prices: Vec<Cost> = self.rows.iter().map(exact).collect();
        let mut bound = 0;
        for (row, price) in self.rows.iter().zip(&prices) {
            bound -= price * Cost::from(if *price > 0 { row.bounds.hi } else { row.bounds.lo });
        }
        for (rows, cost) in self.by_option.iter().zip(costs) {
            let price: Cost = rows.iter().map(|&row| prices[row as usize]).sum();
            bound += (cost * FRACTION + price).min(0);
        }
        (-(-bound).div_euclid(FRACTION), bound as f64 / FRACTION as f64)
    }
}

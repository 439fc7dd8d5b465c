//! Costs as the relaxation sees them: 64-bit integers, always rounded towards the safe side.

use super::dual::ONE;

use crate::matrix::{Cost, OptionId};

/// Every sum of these costs is a multiple of this.
pub(crate) fn granularity(costs: &[Cost]) -> Cost {
    costs.iter().fold(0, |divisor, cost| num_integer::gcd(divisor, *cost)).max(1)
}

/// The price, as the relaxation keeps them, that is worth a cost of 1.
pub(crate) fn price_of_cost(costs: &[Cost]) -> f64 {
    let scale = Scale::new(costs);
    f64::from(scale.unit()) / scale.divisor as f64
}

/// A cost `c` stands as `c / divisor * 2^shift`, rounded down.
pub(super) struct Scale {
    divisor: Cost,
    shift: i32,
    costs: Vec<i64>,
    typical_cost: f32,
}

impl Scale {
    pub fn new(costs: &[Cost]) -> Self {
        let divisor = granularity(costs);
        let largest = costs.iter().map(|cost| cost.abs() / divisor).max().unwrap_or(0).max(1);
        // Small costs leave room for prices far above them.
        let shift = ONE.ilog2() as i32 - (largest.ilog2() as i32 + 1).max(8);
        let mut scale = Self { divisor, shift, costs: Vec::new(), typical_cost: 0.0 };
        scale.costs = costs.iter().map(|&cost| scale.limit(cost)).collect();
        let total: f32 = scale.costs.iter().map(|cost| cost.abs() as f32 / ONE as f32).sum();
        scale.typical_cost = (total / scale.costs.len().max(1) as f32).max(scale.unit());
        scale
    }

    pub fn cost(&self, option: OptionId) -> i64 {
        self.costs[option as usize]
    }

    /// Options whose costs add up to at most `cost` have scaled costs that add up to at most this.
    pub fn limit(&self, cost: Cost) -> i64 {
        let units = cost.div_euclid(self.divisor);
        let scaled = if self.shift < 0 {
            units >> -self.shift
        } else {
            units.saturating_mul(1 << self.shift)
        };
        scaled.clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }

    /// The least that options cost if their scaled costs add up to at least `bound`.
    pub fn least_cost(&self, bound: i64) -> Cost {
        let bound = Cost::from(bound);
        self.divisor * if self.shift < 0 { bound << -self.shift } else { -(-bound >> self.shift) }
    }

    /// The least difference between two sums, where 1.0 stands for `ONE`.
    pub fn unit(&self) -> f32 {
        2f32.powi(self.shift) / ONE as f32
    }

    pub fn typical_cost(&self) -> f32 {
        self.typical_cost
    }
}

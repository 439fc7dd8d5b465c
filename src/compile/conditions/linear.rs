//! Bounds on a total to which each cell adds a value, as items with positive weights.
//!
//! A cell whose least value is -3 adds 3 more than its value, so that nothing is negative. Where the
//! cell can be empty, an auxiliary option carries the 3 that it then adds.

use itertools::{Itertools, MinMaxResult};

use super::carries::{Bound, Weights};
use super::facts::Facts;
use super::logic::{Logic, Signal};
use crate::compile::error::Result;
use crate::compile::origin::Origin;
use crate::matrix::OptionId;
use crate::problem::CellId;

/// Options that all hold one cell, so that at most one of them is taken.
pub(super) struct Slot {
    cell: CellId,
    /// In order, each with a value that is not 0.
    pub values: Vec<(OptionId, i128)>,
    /// Whether it may be that none of them is taken.
    pub may_be_zero: bool,
}

impl Slot {
    pub fn new(
        facts: &Facts,
        cell: CellId,
        values: impl Iterator<Item = (OptionId, i128)>,
    ) -> Self {
        let values = values.filter(|&(option, value)| value != 0 && facts.is_possible(option));
        let values = values.sorted_unstable().collect_vec();
        let may_be_zero = !facts.is_full(cell) || values.len() < facts.on(cell).count();
        Self { cell, values, may_be_zero }
    }

    /// The least and the greatest of its values times `sign`.
    fn ends(&self, sign: i128) -> (i128, i128) {
        let values = self.values.iter().map(|&(_, value)| sign * value);
        match values.chain(self.may_be_zero.then_some(0)).minmax() {
            MinMaxResult::MinMax(least, most) => (least, most),
            MinMaxResult::OneElement(only) => (only, only),
            MinMaxResult::NoElements => (0, 0),
        }
    }

    fn needs_auxiliary(&self, facts: &Facts, sign: i128) -> bool {
        !facts.is_full(self.cell) && self.ends(sign).0 < 0
    }
}

/// A total and its bounds. Both ends are included.
pub(super) struct Linear {
    pub origin: Origin,
    pub slots: Vec<Slot>,
    pub least: Option<i128>,
    pub most: Option<i128>,
}

impl Linear {
    /// Writes the bounds, for all boards.
    pub fn write(&self, logic: &mut Logic, facts: &Facts) -> Result<()> {
        let sign = self.best_sign(facts);
        let Some((weights, bound, span)) = self.shifted(logic, facts, sign)? else { return Ok(()) };
        // An item does not know that a cell adds only one of its weights, so it sees late that a
        // total will fall short. The total counted down from the top sees that early.
        let is_loose = bound.least > 0
            && weights.iter().any(|&(_, weight)| weight > 1)
            && weights.iter().map(|&(_, weight)| weight).sum::<i128>() > span
            && !self.slots.iter().any(|slot| slot.needs_auxiliary(facts, -sign));
        bound.write(logic, self.origin, weights)?;
        if is_loose && let Some((weights, bound, _)) = self.shifted(logic, facts, -sign)? {
            Bound { least: 0, ..bound }.write(logic, self.origin, weights)?;
        }
        Ok(())
    }

    /// Writes the bounds for the boards on which `signal` is `wanted`. On any other board, one heavy
    /// option satisfies each bound.
    pub fn write_if(
        &self,
        logic: &mut Logic,
        facts: &Facts,
        signal: &Signal,
        wanted: bool,
    ) -> Result<()> {
        let sign = self.best_sign(facts);
        let Some((weights, bound, span)) = self.shifted(logic, facts, sign)? else { return Ok(()) };
        let with = |logic: &mut Logic, applies: bool, weight: i128| -> Result<Weights> {
            let signal = if applies == wanted { signal.clone() } else { logic.not(signal)? };
            Ok(weights.iter().copied().chain(signal.options().map(|it| (it, weight))).collect())
        };
        if bound.least > 0 {
            let weights = with(logic, false, bound.least)?;
            Bound { most: None, ..bound }.write(logic, self.origin, weights)?;
        }
        if let Some(most) = bound.most {
            let weights = with(logic, true, span - most)?;
            Bound { least: 0, most: Some(span) }.write(logic, self.origin, weights)?;
        }
        Ok(())
    }

    /// 1, or -1 if the negated total needs fewer auxiliaries.
    fn best_sign(&self, facts: &Facts) -> i128 {
        let auxiliaries =
            |sign| self.slots.iter().filter(|it| it.needs_auxiliary(facts, sign)).count();
        if auxiliaries(-1) < auxiliaries(1) { -1 } else { 1 }
    }

    /// The total times `sign`, counted up from its least value: the weights, the bounds, and the
    /// most that it can reach. Nothing if the bounds always hold.
    fn shifted(
        &self,
        logic: &mut Logic,
        facts: &Facts,
        sign: i128,
    ) -> Result<Option<(Weights, Bound, i128)>> {
        let ends = self.slots.iter().map(|slot| slot.ends(sign));
        let (floor, ceiling) = ends.fold((0, 0), |(a, b), (least, most)| (a + least, b + most));
        let (least, most) =
            if sign > 0 { (self.least, self.most) } else { (self.most, self.least) };
        let span = ceiling - floor;
        let bound = Bound {
            least: least.map_or(0, |least| (sign * least - floor).max(0)),
            most: most.map(|most| sign * most - floor).filter(|&most| most < span),
        };
        if bound.least == 0 && bound.most.is_none() {
            return Ok(None);
        }
        let mut weights = Vec::new();
        for slot in &self.slots {
            let (least, _) = slot.ends(sign);
            weights
                .extend(slot.values.iter().map(|&(option, value)| (option, sign * value - least)));
            if slot.may_be_zero && least < 0 {
                let own = slot.values.iter().map(|&(option, _)| option).collect_vec();
                let zero = facts.otherwise(logic, slot.cell, &own)?;
                weights.extend(zero.options().map(|option| (option, -least)));
            }
        }
        weights.retain(|&(_, weight)| weight > 0);
        Ok(Some((weights, bound, span)))
    }
}

//! A piece's moves on one board, in a form that does not depend on how they were spelled.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::beams::Beam;
use super::context::Context;
use super::error::Result;
use super::geometry::{Grid, Step};

/// How many steps a piece attacks along a direction, and against it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reach {
    pub ahead: u32,
    pub behind: u32,
}

impl Reach {
    /// How far ahead of and behind this piece the other must not stand.
    pub fn against(self, other: Self) -> Self {
        Self { ahead: self.ahead.max(other.behind), behind: self.behind.max(other.ahead) }
    }

    pub fn both_ways(self) -> u32 {
        self.ahead.min(self.behind)
    }

    /// The multiples of the direction that are attacked.
    fn multiples(self) -> impl Iterator<Item = i64> + Clone {
        (-i64::from(self.behind)..=i64::from(self.ahead)).filter(|&times| times != 0)
    }
}

/// The reach in each direction. A direction is the greater of a step and its reverse.
#[derive(Default)]
pub(super) struct Moves(BTreeMap<Step, Reach>);

impl Moves {
    pub fn new(context: &Context, rides: &[Beam]) -> Result<Self> {
        let grid = &context.grid;
        let mut moves = Self::default();
        if grid.cell_count() == 0 {
            return Ok(moves);
        }
        for &Beam { step, range, .. } in rides {
            let back = grid.reverse(step);
            let reach = moves.0.entry(step.max(back)).or_default();
            if step >= back {
                reach.ahead = reach.ahead.max(range);
            }
            if step <= back {
                reach.behind = reach.behind.max(range);
            }
        }
        // A leap jumps a wall that stops a ride, so with walls the spelling matters.
        if !grid.has_walls {
            moves.lengthen(context)?;
            moves.drop_repeats(context)?;
        }
        Ok(moves)
    }

    pub fn reach(&self, direction: Step) -> Reach {
        self.0.get(&direction).copied().unwrap_or_default()
    }

    pub fn directions(&self) -> impl Iterator<Item = Step> {
        self.0.keys().copied()
    }

    /// Each step with its range.
    pub fn rays(&self, grid: &Grid) -> impl Iterator<Item = (Step, usize)> {
        self.0.iter().flat_map(|(&direction, reach)| {
            [(direction, reach.ahead as usize), (grid.reverse(direction), reach.behind as usize)]
        })
    }

    /// At least as many cells as it attacks from anywhere.
    pub fn most_targets(&self, grid: &Grid) -> u64 {
        let targets = |(&direction, reach): (&Step, &Reach)| {
            u64::from((reach.ahead + reach.behind).min(grid.span(direction)))
        };
        self.0.iter().map(targets).sum()
    }

    /// Extends each ray over the cells that other moves attack.
    fn lengthen(&mut self, context: &Context) -> Result<()> {
        let grid = &context.grid;
        let mut attacked = FixedBitSet::with_capacity(4 * grid.cell_count());
        for (&direction, &reach) in &self.0 {
            context.budget.spend(reach.ahead.max(reach.behind) as usize)?;
            attacked.extend(offsets(grid, direction, reach));
        }
        for (&direction, reach) in &mut self.0 {
            let span = grid.span(direction);
            for (range, sign) in [(&mut reach.ahead, 1), (&mut reach.behind, -1)] {
                let beyond = |range| grid.repeat(direction, sign * (i64::from(range) + 1));
                while *range < span && attacked.contains(grid.number(beyond(*range))) {
                    context.budget.spend(1)?;
                    *range += 1;
                }
            }
        }
        Ok(())
    }

    /// Drops each direction that attacks only what shorter steps attack.
    fn drop_repeats(&mut self, context: &Context) -> Result<()> {
        let grid = &context.grid;
        let mut attacked = FixedBitSet::with_capacity(4 * grid.cell_count());
        let mut directions: Vec<_> = self.directions().collect();
        directions.sort_by_key(|direction| direction.extent());
        for direction in directions {
            let reach = self.reach(direction);
            context.budget.spend(reach.ahead.max(reach.behind) as usize)?;
            if offsets(grid, direction, reach).all(|offset| attacked.contains(offset)) {
                self.0.remove(&direction);
            } else {
                attacked.extend(offsets(grid, direction, reach));
            }
        }
        Ok(())
    }
}

fn offsets(grid: &Grid, direction: Step, reach: Reach) -> impl Iterator<Item = usize> {
    let number = move |times| grid.number(grid.repeat(direction, times));
    reach.multiples().map(number)
}

//! Deductions that look one option ahead, which bitsets make cheap.

use super::{Bits, Counter};
use crate::engine::method::sink::{Want, Work};
use crate::engine::methods::search::Node;
use crate::engine::model::bitset::{common, count, ones};

/// With more amounts than this, looking ahead costs more than it saves.
const MOST_AMOUNTS: usize = 4;

impl Bits<'_> {
    /// Rules out options that no solution has. False if there is no solution.
    #[inline(always)]
    pub(super) fn look_ahead(&mut self, node: &mut Node) -> bool {
        if self.is_covering && !self.cover_in_time(node) {
            return false;
        }
        let needy = self.times().filter(|&(counter, times)| times < counter.bounds.lo);
        let only_amounts = (2..=MOST_AMOUNTS).contains(&needy.count())
            && self.open().iter().all(|&word| word == 0);
        if only_amounts && node.sink.want.is_selective() {
            while self.spare_amounts(node) {}
        }
        true
    }

    pub(super) fn holds_all(&self, counter: &Counter) -> bool {
        let occurrences = self.layout().occurrences(counter.item as usize);
        self.live().iter().zip(occurrences).all(|(live, holder)| live & !holder == 0)
    }

    /// With few options left to take, each must meet enough of the open items that the others,
    /// at their best, can meet the rest.
    #[inline(always)]
    fn cover_in_time(&mut self, node: &mut Node) -> bool {
        let amounts = self.times().filter(|(counter, _)| self.holds_all(counter));
        let rooms = amounts.map(|(counter, times)| counter.bounds.hi - times);
        let picks = rooms.fold(*self.affordable(node).end(), u32::min);
        let open = count(self.open().iter().copied());
        if picks == 0 || picks >= open {
            return picks >= open;
        }
        let mut gains = std::mem::take(&mut self.gains);
        gains.clear();
        gains.extend(ones(self.live().iter().copied()).map(|position| {
            let items =
                &self.items_of[self.layout().options[position] as usize * self.item_words..];
            (count(common(self.open(), items)), position as u32)
        }));
        node.sink.work += (gains.len() * (2 + self.item_words)) as Work;
        let best = gains.iter().map(|&(gain, _)| gain).max().unwrap_or(0);
        let least = open.saturating_sub((picks - 1).saturating_mul(best));
        let start = self.live_start();
        for &(gain, position) in gains.iter().filter(|_| least <= best) {
            self.stack[start + position as usize / 64] &=
                !(u64::from(gain < least) << (position % 64));
        }
        self.gains = gains;
        least <= best
    }

    /// Drops each option that would leave an amount too few. True if it dropped any.
    #[inline(always)]
    fn spare_amounts(&mut self, node: &mut Node) -> bool {
        let (start, mut dropped) = (self.live_start(), false);
        for index in 0..self.counters.len() {
            let Counter { item, bounds, heaviest } = self.counters[index];
            let need =
                bounds.lo.saturating_sub(self.stack[start - self.counters.len() + index] as u32);
            if need == 0 || heaviest > 1 {
                continue;
            }
            let layout = &mut self.layouts[self.level.layout];
            let supply: Vec<u64> =
                common(&self.stack[start..], layout.occurrences(item as usize)).collect();
            if count(supply.iter().copied()) < need {
                return false;
            }
            for word in 0..supply.len() {
                for bit in ones([self.stack[start + word]]) {
                    let compatible = layout.compatible(64 * word + bit, self.matrix, &self.rows);
                    let left =
                        count(common(&supply, compatible)) + (supply[word] >> bit & 1) as u32;
                    self.stack[start + word] &= !(u64::from(left < need) << bit);
                    dropped |= left < need;
                    node.sink.work += 2 + supply.len() as Work / 2;
                }
            }
        }
        dropped
    }

    /// Of the candidates from `base` on, keeps one that rules out the fewest: the greedy way to
    /// many. The others come up again, after another look ahead.
    #[inline(always)]
    pub(super) fn keep_loneliest(&mut self, base: usize, node: &mut Node) {
        let (start, layout) = (self.live_start(), &mut self.layouts[self.level.layout]);
        node.sink.work += ((node.candidates.len() - base) * (4 + layout.words / 2)) as Work;
        let mut loneliest = None;
        for option in node.candidates.drain(base..) {
            let Some(position) = layout.position(option) else {
                continue;
            };
            let left = count(common(
                &self.stack[start..],
                layout.compatible(position, self.matrix, &self.rows),
            ));
            if loneliest.is_none_or(|(most, _)| left >= most) {
                loneliest = Some((left, option));
            }
        }
        node.candidates.extend(loneliest.map(|(_, option)| option));
    }

    /// The number of solutions, where each is one more option and any live one will do.
    #[inline(always)]
    pub(super) fn count_last_step(&self, tightest: usize, node: &Node) -> Option<u32> {
        let counter = self.counters.get(self.counter_of[tightest] as usize)?;
        let is_last = |(other, times): (&Counter, u32)| {
            if other.item == counter.item {
                times + 1 == other.bounds.hi && other.bounds.lo == other.bounds.hi
            } else {
                times >= other.bounds.lo && other.heaviest == 1
            }
        };
        let is_last = node.sink.want == Want::Count
            && counter.heaviest == 1
            && self.times().all(is_last)
            && self.open().iter().all(|&word| word == 0)
            && self.holds_all(counter);
        is_last.then(|| count(self.live().iter().copied()))
    }
}

//! Any set of options, the weighted bounds that it breaks, and what flipping each option would do
//! to their weight.

use crate::engine::method::sink::Work;
use crate::matrix::{Bounds, Lists, Matrix, Occurrence, OptionId};

/// Twice an option, for leaving it, or one more, for taking it.
pub(super) type Flip = u32;

pub(super) fn flip_to(option: OptionId, is_taken: bool) -> Flip {
    2 * option + u32::from(is_taken)
}

/// Numbers in no order, each of which can be removed at once.
pub(super) struct Bag {
    pub members: Vec<u32>,
    places: Vec<u32>,
}

impl Bag {
    const ABSENT: u32 = u32::MAX;

    pub fn new(limit: usize) -> Self {
        Self { members: Vec::new(), places: vec![Self::ABSENT; limit] }
    }

    pub fn set(&mut self, member: u32, is_in: bool) {
        let place = self.places[member as usize];
        if is_in && place == Self::ABSENT {
            self.places[member as usize] = self.members.len() as u32;
            self.members.push(member);
        } else if !is_in && place != Self::ABSENT {
            self.places[self.members[self.members.len() - 1] as usize] = place;
            self.places[member as usize] = Self::ABSENT;
            self.members.swap_remove(place as usize);
        }
    }
}

/// An item or a balance, as bounds on a count.
struct Row {
    bounds: Bounds,
    count: u32,
    weight: i64,
    /// Present if it has tints: the pairs of its taken holders that clash.
    clashes: Option<u32>,
}

impl Row {
    /// How much more it would be broken with one more, and with one fewer.
    fn slopes(&self) -> (i64, i64) {
        let (Bounds { lo, hi }, count) = (self.bounds, self.count);
        (
            i64::from(count >= hi) - i64::from(count < lo),
            i64::from(count <= lo) - i64::from(count > hi),
        )
    }

    fn is_broken(&self) -> bool {
        self.clashes.map_or(!self.bounds.contains(self.count), |clashes| clashes > 0)
    }
}

pub(super) struct Violations {
    rows: Vec<Row>,
    /// By row: the flips that raise its count.
    raisers: Lists<Flip>,
    /// For each of those, the set of holders that it agrees with; and each set's count.
    groups: Vec<u32>,
    group_counts: Vec<u32>,
    /// By option: its rows, and its places among their raisers.
    holds: Lists<(u32, u32)>,
    pub is_taken: Vec<bool>,
    /// By flip: what it adds to the weight. Where an option holds an item twice, this is a guess.
    pub effects: Vec<i64>,
    pub broken: Bag,
    pub work: Work,
}

impl Violations {
    /// Starts with no option taken.
    pub fn new(matrix: &Matrix, occurrences: &Lists<Occurrence>) -> Self {
        // An entry counts here as one entry for each unit of its weight.
        let units = |it: &Occurrence| std::iter::repeat_n(*it, it.weight() as usize);
        let occurrences: Lists<Occurrence> =
            occurrences.iter().map(|list| list.iter().flat_map(units)).collect();
        let (mut rows, mut raisers, mut groups) = (Vec::new(), Lists::default(), Vec::new());
        for (&bounds, occurrences) in matrix.items.iter().zip(occurrences.iter()) {
            if bounds.lo > 0 || (bounds.hi as usize) < occurrences.len() {
                let clashes = occurrences.iter().any(|holder| holder.tint() != 0).then_some(0);
                rows.push(Row { bounds, count: 0, weight: 1, clashes });
                let mut occurrences = occurrences.to_vec();
                occurrences.sort_by_key(|it| it.tint());
                raisers.push(occurrences.iter().map(|holder| flip_to(holder.option, true)));
                for group in occurrences.chunk_by(|a, b| a.tint() == b.tint() && a.tint() != 0) {
                    groups.extend(std::iter::repeat_n(groups.len() as u32, group.len()));
                }
            }
        }
        for &(left, right) in &matrix.balances {
            // The holders of one that are taken and those of the other that are not.
            let count = occurrences[right].len() as u32;
            rows.push(Row {
                bounds: Bounds { lo: count, hi: count },
                count,
                weight: 1,
                clashes: None,
            });
            let side =
                |item, to| occurrences[item].iter().map(move |holder| flip_to(holder.option, to));
            raisers.push(side(left, true).chain(side(right, false)));
        }
        let places = |row: u32| raisers.span(row).map(move |place| (row, place as u32));
        let holds = Lists::grouped(matrix.option_count(), || {
            let holds = (0..rows.len() as u32).flat_map(places);
            holds.map(|hold| (raisers.values()[hold.1 as usize] / 2, hold))
        });
        let mut violations = Self {
            broken: Bag::new(rows.len()),
            group_counts: vec![0; groups.len()],
            is_taken: vec![false; matrix.option_count()],
            effects: vec![0; 2 * matrix.option_count()],
            work: 0,
            rows,
            raisers,
            groups,
            holds,
        };
        for row in 0..violations.rows.len() as u32 {
            violations.add_effects(row);
            violations.broken.set(row, violations.rows[row as usize].is_broken());
        }
        violations
    }

    pub fn can_flip(&self, flip: Flip) -> bool {
        self.is_taken[flip as usize / 2] != (flip & 1 == 1)
    }

    /// The flips, possible or not, that would help a broken row.
    pub fn remedies(&self, row: u32) -> impl ExactSizeIterator<Item = Flip> + Clone {
        let Row { bounds, count, .. } = self.rows[row as usize];
        self.raisers[row].iter().map(move |raiser| raiser ^ u32::from(count > bounds.hi))
    }

    pub fn flip(&mut self, flip: Flip) {
        debug_assert!(self.can_flip(flip));
        self.is_taken[flip as usize / 2] ^= true;
        for &(index, place) in &self.holds[flip / 2] {
            let (row, raisers) = (&mut self.rows[index as usize], &self.raisers[index]);
            let change = if self.raisers.values()[place as usize] == flip { 1 } else { -1 };
            let (before, count) = (row.slopes(), row.count);
            row.count = count.wrapping_add_signed(change);
            if let Some(clashes) = &mut row.clashes {
                let group = self.groups[place as usize];
                let agreeing = &mut self.group_counts[group as usize];
                *clashes = clashes.wrapping_add_signed(change * (count - *agreeing) as i32);
                *agreeing = agreeing.wrapping_add_signed(change);
                for (&raiser, &other) in raisers.iter().zip(&self.groups[self.raisers.span(index)])
                {
                    let effect = i64::from(other != group) * i64::from(change) * row.weight;
                    self.effects[raiser as usize] += effect;
                    self.effects[raiser as usize ^ 1] -= effect;
                }
                self.work += 2 * raisers.len() as Work;
            } else if row.slopes() != before {
                let (up, down) = row.slopes();
                let (up, down) = (row.weight * (up - before.0), row.weight * (down - before.1));
                for &raiser in raisers {
                    self.effects[raiser as usize] += up;
                    self.effects[raiser as usize ^ 1] += down;
                }
                self.work += raisers.len() as Work;
            }
            self.broken.set(index, row.is_broken());
            self.work += 10;
        }
    }

    /// Makes each broken row heavier.
    pub fn reweigh(&mut self) {
        for index in 0..self.broken.members.len() {
            let row = self.broken.members[index];
            self.rows[row as usize].weight += 1;
            self.add_effects(row);
        }
    }

    /// Adds the effects of one unit of the row's weight.
    fn add_effects(&mut self, index: u32) {
        let (row, raisers) = (&self.rows[index as usize], &self.raisers[index]);
        let mut slopes = row.slopes();
        for (&raiser, place) in raisers.iter().zip(self.raisers.span(index)) {
            if row.clashes.is_some() {
                let rivals = row.count - self.group_counts[self.groups[place] as usize];
                slopes = (rivals.into(), -i64::from(rivals));
            }
            self.effects[raiser as usize] += slopes.0;
            self.effects[raiser as usize ^ 1] += slopes.1;
        }
        self.work += 5 + 2 * raisers.len() as Work;
    }
}

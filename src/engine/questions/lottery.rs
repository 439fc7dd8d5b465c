//! Picks a few solutions at random while they are listed.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;

use crate::engine::method::Weigher;
use crate::engine::method::sink::{Sink, Work};
use crate::engine::random::{Rng, scramble};
use crate::matrix::{Lists, OptionId, Permutation};
use crate::stop::Stopped;

/// Gives each solution a random ticket, and keeps those with the lowest. The order in which they
/// come does not matter, nor whether one comes twice.
pub(super) struct Lottery {
    group: Vec<Permutation>,
    /// By placement: a random number for its image under each map of the group.
    shares: Lists<u64>,
    salt: u64,
    size: usize,
    winners: Mutex<BTreeSet<(u64, Vec<OptionId>)>>,
}

impl Lottery {
    pub fn new(group: Vec<Permutation>, size: usize, rng: &mut Rng) -> Self {
        let salt = rng.word();
        let share = |option: OptionId| scramble(scramble(option.into()) ^ salt);
        let of_images = |option: usize| group.iter().map(move |map| share(map[option]));
        let shares = (0..group[0].len()).map(of_images).collect();
        Self { group, shares, salt, size, winners: Mutex::default() }
    }

    /// Up to `size` different solutions, in a random order.
    pub fn winners(&self) -> Vec<Vec<OptionId>> {
        let winners = self.winners.lock().unwrap_or_else(PoisonError::into_inner);
        winners.iter().map(|(_, options)| options.clone()).collect()
    }

    /// Returns the highest ticket that can still win.
    fn enter(&self, ticket: u64, solution: Vec<OptionId>) -> u64 {
        let mut winners = self.winners.lock().unwrap_or_else(PoisonError::into_inner);
        winners.insert((ticket, solution));
        if winners.len() > self.size {
            winners.pop_last();
        }
        winners.last().filter(|_| winners.len() == self.size).map_or(u64::MAX, |last| last.0)
    }
}

impl Weigher for Lottery {
    fn weigh(&self, solutions: &Lists<OptionId>, sink: &mut Sink) -> Result<(), Stopped> {
        let (mut placements, mut sums, mut highest) =
            (Vec::new(), vec![0u64; self.group.len()], u64::MAX);
        for options in solutions.iter() {
            sink.subproblem.restore_into(options, &mut placements);
            placements.retain(|&option| (option as usize) < self.shares.len());
            sums.fill(0);
            for &option in &placements {
                let shares = &self.shares[option];
                sums.iter_mut()
                    .zip(shares)
                    .for_each(|(sum, &share)| *sum = sum.wrapping_add(share));
            }
            for (map, &sum) in self.group.iter().zip(&sums) {
                let ticket = scramble(sum ^ self.salt);
                if ticket <= highest {
                    let image = placements.iter().map(|&option| map[option as usize]);
                    highest = self.enter(ticket, image.sorted_unstable().collect());
                }
            }
            sink.tick(self.work_per_solution())?;
        }
        Ok(())
    }

    fn work_per_solution(&self) -> Work {
        10 * self.group.len() as Work
    }

    fn is_symmetric(&self) -> bool {
        self.group.len() > 1
    }
}

//! The way back from a state to the options of its cheapest partial solution.
//!
//! A link is a word. Its high half numbers a link of the phase before, and its low half is a path
//! through its own phase, with a digit for the move of each step.

use serde::{Deserialize, Serialize};

use super::layer::Layer;
use super::step::{MOST_MOVES, Step};
use crate::matrix::OptionId;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Trail {
    legs: Vec<Leg>,
    links: usize,
    /// So many links were left by the last pruning.
    kept: usize,
    bytes_of_moves: usize,
}

/// The part of the trail that one phase made.
#[derive(Serialize, Deserialize)]
struct Leg {
    /// By step and move: the options that it takes.
    taken: Vec<Vec<Vec<OptionId>>>,
    links: Vec<u64>,
}

/// Whether a path through these steps has room for another digit.
pub(super) fn has_room(steps: &[Step]) -> bool {
    steps.iter().map(|step| step.moves.len() as f64).product::<f64>() * MOST_MOVES as f64 <= 2e9
}

fn before(link: u64) -> usize {
    (link >> 32) as usize
}

impl Trail {
    pub fn bytes(&self) -> usize {
        8 * self.links + self.bytes_of_moves
    }

    /// Stores the links of the values that a phase has made, and starts their next paths.
    pub fn extend(&mut self, steps: &[Step], layers: &mut [Layer]) {
        let mut links = Vec::new();
        for value in layers.iter_mut().flat_map(Layer::values_mut).filter(|value| value[0] != 0) {
            links.push(std::mem::replace(&mut value[1], (links.len() as u64) << 32));
        }
        let taken =
            steps.iter().map(|step| step.moves.iter().map(|each| each.taken.clone()).collect());
        self.links += links.len();
        self.bytes_of_moves += steps.iter().map(|step| 48 + 40 * step.moves.len()).sum::<usize>();
        self.legs.push(Leg { taken: taken.collect(), links });
        if self.links > 4 * self.kept {
            self.prune();
        }
    }

    /// Drops the links that no state leads back to, which are nearly all but the latest.
    fn prune(&mut self) {
        for later in (1..self.legs.len()).rev() {
            let [earlier, later] = &mut self.legs[later - 1..=later] else { unreachable!() };
            let (mut numbers, mut kept) = (vec![u32::MAX; earlier.links.len()], Vec::new());
            for link in &mut later.links {
                let number = &mut numbers[before(*link)];
                if *number == u32::MAX {
                    *number = kept.len() as u32;
                    kept.push(earlier.links[before(*link)]);
                }
                *link = u64::from(*number) << 32 | u64::from(*link as u32);
            }
            earlier.links = kept;
        }
        self.links = self.legs.iter().map(|leg| leg.links.len()).sum();
        self.kept = self.links;
    }

    pub fn options(&self, mut link: u64) -> Vec<OptionId> {
        let mut options = Vec::new();
        for leg in self.legs.iter().rev() {
            link = leg.links[before(link)];
            let mut path = link as u32 as usize;
            for moves in &leg.taken {
                options.extend(&moves[path % moves.len()]);
                path /= moves.len();
            }
        }
        options
    }
}

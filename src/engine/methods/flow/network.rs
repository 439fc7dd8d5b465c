//! Flows, by Dinitz's algorithm. It is written here so that it can be stopped.

use std::collections::VecDeque;

use crate::matrix::{Cost, Lists};
use crate::stop::{Stop, Stopped};

pub(super) const UNREACHED: u32 = u32::MAX;

/// Arcs `2i` and `2i + 1` are each other's reverse.
pub(super) struct Network {
    pub heads: Vec<u32>,
    pub room: Vec<Cost>,
    pub leaving: Lists<u32>,
}

impl Network {
    /// Each arc is its tail, its head and its room.
    pub fn new(nodes: u32, arcs: impl Iterator<Item = (u32, u32, Cost)>) -> Self {
        let (heads, room): (Vec<u32>, _) =
            arcs.flat_map(|(from, to, room)| [(to, room), (from, 0)]).unzip();
        let arcs = || (0..heads.len()).map(|arc| (heads[arc ^ 1], arc as u32));
        Self { leaving: Lists::grouped(nodes as usize, arcs), heads, room }
    }

    /// Sends all that the arcs in `open`, listed by their tails, can carry. Returns each node's
    /// distance from the source along those that still have room.
    pub fn fill(
        &mut self,
        (source, sink): (u32, u32),
        open: &Lists<u32>,
        stop: &Stop,
    ) -> Result<Vec<u32>, Stopped> {
        loop {
            let levels = self.levels(source, open);
            if levels[sink as usize] == UNREACHED {
                return Ok(levels);
            }
            self.saturate((source, sink), open, &levels, stop)?;
        }
    }

    fn levels(&self, source: u32, open: &Lists<u32>) -> Vec<u32> {
        let mut levels = vec![UNREACHED; open.len()];
        levels[source as usize] = 0;
        let mut queue = VecDeque::from([source]);
        while let Some(node) = queue.pop_front() {
            for &arc in open[node].iter().filter(|&&arc| self.room[arc as usize] > 0) {
                let head = self.heads[arc as usize];
                if levels[head as usize] == UNREACHED {
                    levels[head as usize] = levels[node as usize] + 1;
                    queue.push_back(head);
                }
            }
        }
        levels
    }

    /// Sends flow along shortest paths until none has room.
    fn saturate(
        &mut self,
        (source, sink): (u32, u32),
        open: &Lists<u32>,
        levels: &[u32],
        stop: &Stop,
    ) -> Result<(), Stopped> {
        let mut tried = vec![0; open.len()];
        let mut path: Vec<usize> = Vec::new();
        for step in 0u64.. {
            if step % 4096 == 0 {
                stop.check()?;
            }
            let node = path.last().map_or(source, |&arc| self.heads[arc]);
            if node == sink {
                let flow = path.iter().map(|&arc| self.room[arc]).min().unwrap_or(0);
                for arc in path.drain(..) {
                    self.room[arc] -= flow;
                    self.room[arc ^ 1] += flow;
                }
            } else if let Some(arc) = open[node].get(tried[node as usize]).map(|&arc| arc as usize)
            {
                if self.room[arc] > 0
                    && levels[self.heads[arc] as usize] == levels[node as usize] + 1
                {
                    path.push(arc);
                } else {
                    tried[node as usize] += 1;
                }
            } else if let Some(dead_end) = path.pop() {
                tried[self.heads[dead_end ^ 1] as usize] += 1;
            } else {
                break;
            }
        }
        Ok(())
    }
}

/// A side for each of `count` things such that every pair crosses.
pub(super) fn sides(count: usize, pairs: &[(u32, u32)]) -> Option<Vec<bool>> {
    let partners = Lists::grouped(count, || pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]));
    let mut sides = vec![None; count];
    for start in 0..count as u32 {
        let mut open = Vec::from_iter(sides[start as usize].is_none().then_some((start, true)));
        while let Some((thing, side)) = open.pop() {
            match sides[thing as usize].replace(side) {
                None => open.extend(partners[thing].iter().map(|&partner| (partner, !side))),
                Some(earlier) if earlier != side => return None,
                Some(_) => {}
            }
        }
    }
    sides.into_iter().collect()
}

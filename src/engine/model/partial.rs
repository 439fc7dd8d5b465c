//! The items held by a growing set of options: the plainest state that a search can have.

use crate::matrix::{ItemId, Matrix, OptionId};

#[derive(Clone)]
pub(crate) struct Partial<'m> {
    matrix: &'m Matrix,
    times: Vec<u32>,
    tints: Vec<u32>,
}

impl<'m> Partial<'m> {
    pub fn new(matrix: &'m Matrix) -> Self {
        let items = matrix.items.len();
        Self { matrix, times: vec![0; items], tints: vec![0; items] }
    }

    /// The item's count. Options that share a tint all add to it.
    pub fn times(&self, item: ItemId) -> u32 {
        self.times[item as usize]
    }

    /// Whether the option can join without passing an upper bound.
    pub fn fits(&self, option: OptionId) -> bool {
        self.matrix.options[option].iter().all(|entry| {
            let (item, tint) = (entry.item, entry.tint());
            let times = self.times(item);
            (times > 0 && tint != 0 && tint == self.tints[item as usize])
                || times + entry.weight() <= self.matrix.bounds(item).hi
        })
    }

    /// An option that does not fit may leave its tints behind when it is removed.
    pub fn add(&mut self, option: OptionId) {
        for entry in &self.matrix.options[option] {
            self.times[entry.item as usize] += entry.weight();
            self.tints[entry.item as usize] = entry.tint();
        }
    }

    pub fn remove(&mut self, option: OptionId) {
        for entry in &self.matrix.options[option] {
            self.times[entry.item as usize] -= entry.weight();
        }
    }
}

//! Generators draw from a list of bytes, which proptest shrinks. Zeros give the simplest case.

pub struct Choices<'a>(pub &'a [u8]);

impl Choices<'_> {
    pub fn below(&mut self, limit: usize) -> usize {
        let byte = self.0.split_off_first().copied().unwrap_or(0);
        usize::from(byte) * limit / 256
    }

    /// Both ends are included.
    pub fn between(&mut self, least: i64, most: i64) -> i64 {
        least + self.below((most - least + 1) as usize) as i64
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) >= 100 - chance
    }

    pub fn pick<T: Clone>(&mut self, among: &[T]) -> T {
        among[self.below(among.len())].clone()
    }

    /// How often something happens that happens again with this chance, `most` times at most.
    pub fn repeats(&mut self, chance: usize, most: usize) -> usize {
        (0..most).take_while(|_| self.percent(chance)).count()
    }
}

//! A state's key is a few words, which are divided into fields.

#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Field {
    pub word: usize,
    pub shift: u32,
    pub width: u32,
}

impl Field {
    pub fn mask(self) -> u64 {
        (u64::MAX >> (64 - self.width)) << self.shift
    }
}

/// The bits of the key that are in use.
#[derive(Default)]
pub(super) struct Allocator {
    words: Vec<u64>,
    /// No bit past so many has ever been in use.
    pub bits: u32,
}

impl Allocator {
    pub fn allocate(&mut self, width: u32) -> Field {
        let in_word = |(word, &used): (usize, &u64)| {
            let shifts = used.trailing_ones()..=64 - width;
            shifts.map(|shift| Field { word, shift, width }).find(|field| used & field.mask() == 0)
        };
        let field = self.words.iter().enumerate().find_map(in_word).unwrap_or_else(|| {
            self.words.push(0);
            Field { word: self.words.len() - 1, shift: 0, width }
        });
        self.words[field.word] |= field.mask();
        self.bits = self.bits.max(64 * field.word as u32 + field.shift + width);
        field
    }

    pub fn release(&mut self, word: usize, bits: u64) {
        self.words[word] &= !bits;
    }
}

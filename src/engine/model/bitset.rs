//! Bitsets as plain runs of 64-bit words.

/// The positions of the set bits, from the lowest.
#[inline(always)]
pub(crate) fn ones(words: impl IntoIterator<Item = u64>) -> impl Iterator<Item = usize> {
    let mut words = words.into_iter();
    let (mut word, mut base) = (0u64, 0);
    std::iter::from_fn(move || {
        while word == 0 {
            word = words.next()?;
            base += 64;
        }
        let position = base - 64 + word.trailing_zeros() as usize;
        word &= word - 1;
        Some(position)
    })
}

#[inline(always)]
pub(crate) fn common<'a>(left: &'a [u64], right: &'a [u64]) -> impl Iterator<Item = u64> + 'a {
    left.iter().zip(right).map(|(left, right)| left & right)
}

#[inline(always)]
pub(crate) fn count(words: impl IntoIterator<Item = u64>) -> u32 {
    // A plain loop is always inlined, and so gets the caller's instructions.
    let mut count = 0;
    for word in words {
        count += word.count_ones();
    }
    count
}

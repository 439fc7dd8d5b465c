//! Labels that look alike and are not equal.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Each sign, and the others that people take for it. Some are Greek or Cyrillic letters.
const LOOK_ALIKES: [(char, &str); 5] =
    [('0', "oοо〇○◯"), ('1', "li|"), ('x', "×✕✖✗χх"), ('.', "·•・。"), ('-', "‐–—")];

/// The shortest word in which one wrong letter is taken for a slip, and the longest.
const SLIP_LENGTHS: std::ops::RangeInclusive<usize> = 5..=64;

/// What is left of a label without its case, its accents and the choice among look-alike signs.
pub(super) fn skeleton(label: &str) -> String {
    let usual = |sign| LOOK_ALIKES.iter().find(|it| it.1.contains(sign)).map_or(sign, |it| it.0);
    // Only a Latin letter stays the same letter without its accent.
    let mut last = ' ';
    let is_kept = |&sign: &char| {
        let is_accent = is_combining_mark(sign) && last.is_ascii();
        if !is_accent {
            last = sign;
        }
        !is_accent
    };
    label.to_lowercase().nfd().filter(is_kept).map(usual).collect()
}

/// Whether two words differ by one letter, as `forest` and `forrest` do.
pub(super) fn is_slip(one: &str, other: &str) -> bool {
    let is_long_word = |word: &str| {
        SLIP_LENGTHS.contains(&word.len()) && word.bytes().all(|it| it.is_ascii_alphabetic())
    };
    is_long_word(one) && is_long_word(other) && strsim::osa_distance(one, other) == 1
}

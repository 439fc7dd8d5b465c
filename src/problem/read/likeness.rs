//! Labels that look alike and are not equal.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::text::quote;

/// A label as it looks, whatever its case and however its accents and emoji are composed.
pub(super) fn folded(label: &str) -> String {
    unselected(label).to_lowercase()
}

fn unselected(label: &str) -> String {
    label.nfc().filter(|it| !matches!(it, '\u{fe00}'..='\u{fe0f}')).collect()
}

/// Spells out how two labels differ, if that cannot be seen.
pub(super) fn unseen_difference(found: &str, wanted: &str) -> Option<String> {
    let points = |label: &str| label.chars().map(|it| format!("U+{:04X}", u32::from(it))).join(" ");
    (found != wanted && unselected(found) == unselected(wanted)).then(|| {
        let (label, found, wanted) = (quote(found), points(found), points(wanted));
        format!("{label} is {found} in the grid, but {wanted} in the problem")
    })
}

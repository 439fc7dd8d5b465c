//! Numbers with a comma or a space inside, which must not be taken for several values.
//!
//! `1,200` alone on a line is two values. Beside a tab or a semicolon it is surely one, since
//! nobody separates the values of a row in two ways.

use super::words::Words;
use crate::text::Result;

/// No number of 64 bits is longer, even with a sign and separators.
const LONGEST: usize = 32;

/// What a value is part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    Row,
    /// Numbers with names of their own, which people do group as in `8,8 3`.
    Loose,
}

/// Fails if `word`, which has just been read, is only the start of a number.
pub(super) fn check_whole(words: &Words, word: &str, setting: Setting) -> Result<()> {
    let (text, span) = (words.source.text(), words.source.span_of(word));
    let [joint @ (b',' | b' '), b'0'..=b'9', ..] = text.as_bytes()[span.end..] else {
        return Ok(());
    };
    let (joint, before) = (char::from(joint), &text[..span.start]);
    if before.strip_suffix(joint).is_some_and(|it| it.ends_with(|last: char| last.is_ascii_digit()))
    {
        return Ok(());
    }
    let number = run(&text[span.start..], joint);
    let is_thousands = is_in_thousands(number, joint);
    if !is_thousands && (joint == ' ' || !is_decimal(number)) {
        return Ok(());
    }
    let after = &text[span.start + number.len()..];
    let (left, right) = (gap_before(before), gap_after(after));
    let differs = |gap: &str| match joint {
        ' ' => gap.contains(['\t', ',', ';']),
        _ if gap.contains(',') => false,
        _ => gap.contains(['\t', ';']) || is_thousands || setting == Setting::Row,
    };
    let stands_alone = [left, right].iter().flatten().all(|gap| !gap.is_empty());
    let is_split = [left, right].into_iter().flatten().any(differs)
        || (joint == ',' && is_thousands && is_listed(number, left, after));
    if !(stands_alone && is_split) {
        return Ok(());
    }
    let (message, hint) = match (joint, is_thousands) {
        (' ', _) => ("this number seems to have a space between its thousands", PLAIN_DIGITS),
        (_, true) => ("this number seems to have a comma between its thousands", PLAIN_DIGITS),
        (_, false) => ("this number seems to have a decimal comma", SCALE_UP),
    };
    Err(words
        .error(number, message)
        .with_note("if these are several values, separate all on the line in the same way")
        .with_hint(hint))
}

const PLAIN_DIGITS: &str = "write whole numbers in plain digits, as in `1200`";
pub(super) const SCALE_UP: &str = "write whole numbers in plain digits; scale fractions up first";

/// The sign, digits and single joints that a text starts with.
fn run(text: &str, joint: char) -> &str {
    let bytes = text.as_bytes();
    let belongs = |&at: &usize| match bytes[at] {
        b'0'..=b'9' => true,
        b'+' | b'-' => at == 0,
        other => char::from(other) == joint && bytes.get(at + 1).is_some_and(u8::is_ascii_digit),
    };
    &text[..(0..bytes.len().min(LONGEST)).take_while(belongs).count()]
}

/// `1,200,000`, or `12,00,000` as in India.
fn is_in_thousands(number: &str, joint: char) -> bool {
    let mut groups = number.trim_start_matches(['+', '-']).split(joint);
    let (Some(first), Some(last)) = (groups.next(), groups.next_back()) else {
        return false;
    };
    let all_have = |length| groups.clone().all(|group| group.len() == length);
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && last.len() == 3
        && (all_have(3) || (joint == ',' && all_have(2)))
}

fn is_decimal(number: &str) -> bool {
    number.matches(',').count() == 1
}

/// Whether a number in thousands is one of a list such as `1,200, 2,500`. Columns that are padded
/// to three digits, as in `5,100, 20,300`, are not.
fn is_listed(number: &str, left: Option<&str>, after: &str) -> bool {
    let next = after.strip_prefix(", ").map(|rest| run(rest, ','));
    (number.contains(",0") && (left == Some(", ") || next.is_some()))
        || next.is_some_and(|next| is_in_thousands(next, ',') && next.find(',') != Some(2))
}

const SEPARATORS: [char; 4] = [' ', '\t', ',', ';'];

/// The separators since the last value on the line, if there is one.
fn gap_before(before: &str) -> Option<&str> {
    let rest = before.trim_end_matches(SEPARATORS);
    (!rest.is_empty() && !rest.ends_with(['\n', '{'])).then(|| &before[rest.len()..])
}

/// The separators up to the next value on the line, if there is one.
fn gap_after(after: &str) -> Option<&str> {
    let rest = after.trim_start_matches(SEPARATORS);
    (!rest.is_empty() && !rest.starts_with(['\n', '}'])).then(|| &after[..after.len() - rest.len()])
}

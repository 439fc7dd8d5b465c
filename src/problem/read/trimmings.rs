//! What people and programs put around a grid: fences, titles, headers and ruled lines.

use super::words::has_word;

const FENCE: &str = "```";
pub(super) const DELETE_TITLE: &str = "if this line is a title or a header, delete it";

/// The data within a Markdown fence, and below the line in which Excel names the separator.
pub(super) fn unwrapped(text: &str) -> &str {
    let fenced = text.trim().strip_prefix(FENCE).and_then(|it| it.strip_suffix(FENCE));
    let text = fenced.and_then(|it| it.split_once('\n')).map_or(text, |(_language, data)| data);
    let (first, rest) = text.trim_start().split_once('\n').unwrap_or_default();
    match first.trim_matches(['"', ' ']) {
        "sep=," | "sep=;" | "sep=\t" => rest,
        _ => text,
    }
}

/// Names a line that is plainly no row of a grid, and says what to do with it.
pub(super) fn stray_line(line: &str) -> Option<&'static str> {
    let line = line.trim();
    if line.starts_with(FENCE) {
        Some("this is a Markdown fence; delete it, and any text outside the fences")
    } else if line.starts_with("sep=") {
        Some("`sep=` can only be the first line, and name a comma, a semicolon or a tab")
    } else if is_comment(line) {
        Some("data cannot hold comments; delete this line")
    } else {
        None
    }
}

/// A row of a map may start with `#` too, but words do not follow.
pub(super) fn is_comment(line: &str) -> bool {
    (line.starts_with("# ") || line.starts_with("//")) && has_word(line)
}

/// Whether a line is drawn between the boxes of a puzzle, as `---+---` is.
pub(super) fn is_rule(line: &str) -> bool {
    let is_sign = |sign: char| " \t-=+|:*".contains(sign) || is_box_drawing(sign);
    line.chars().all(is_sign) && line.contains(|it| it == '-' || it == '=' || is_box_drawing(it))
}

/// Whether a line has an upright rule, as `53.|.7.` has. One in quotes is a value.
pub(super) fn has_bar(line: &str) -> bool {
    line.contains(['|', '│', '┃', '║']) && !line.contains('"')
}

fn is_box_drawing(sign: char) -> bool {
    matches!(sign, '\u{2500}'..='\u{257f}')
}

/// Whether these are the names that a data frame or a spreadsheet gives to rows or columns that
/// have none: `0, 1, 2` or `V1, V2, V3`.
pub(super) fn are_default_names(names: impl Iterator<Item = String> + Clone) -> bool {
    [("", 0), ("V", 1), ("X", 1), ("col", 0), ("col", 1), ("column", 1)].into_iter().any(
        |(stem, first)| {
            let is_named = |(name, number): (String, u32)| {
                name.replace([' ', '_'], "").eq_ignore_ascii_case(&format!("{stem}{number}"))
            };
            names.clone().zip(first..).all(is_named)
        },
    )
}

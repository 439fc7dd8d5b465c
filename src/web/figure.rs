//! What the page shows of a board: a picture if it is small enough, and else a text.

use qsolve::{Case, Format};
use serde_json::{Value, json};

/// The page would be slow to lay out a larger picture, or a longer text.
const MOST_DRAWN_CELLS: u32 = 128 * 128;
const MOST_PICTURE_BYTES: usize = 6 << 20;
pub const MOST_TEXT_BYTES: usize = 200_000;

const TOO_LARGE: &str = "This is too large to show here. The qsolve command can print it.";

pub fn format(case: &Case) -> Format {
    match case.size() {
        Some((rows, cols)) if rows * cols <= MOST_DRAWN_CELLS => Format::Svg,
        _ => Format::Text,
    }
}

/// Of something that was written in the case's [`format`].
pub fn figure(case: &Case, written: &str) -> Value {
    match format(case) {
        Format::Svg if written.len() <= MOST_PICTURE_BYTES => {
            json!({ "picture": written, "text": "" })
        }
        Format::Text if written.len() <= MOST_TEXT_BYTES => {
            json!({ "picture": null, "text": written })
        }
        _ => json!({ "picture": null, "text": TOO_LARGE }),
    }
}

/// The board before it is solved.
pub fn picture(case: &Case) -> Option<String> {
    let picture = (format(case) == Format::Svg).then(|| case.picture())?;
    picture.ok().filter(|picture| picture.len() <= MOST_PICTURE_BYTES)
}

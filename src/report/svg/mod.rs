//! A board in SVG: the `ground`, the `pieces` on it, and the `clues` that are printed over both.

mod canvas;
mod clues;
mod ground;
mod pieces;

use self::canvas::{CELL, Canvas, INK, escape};
use crate::answer::{Layout, Position, Values};

pub(super) const MARGIN: u32 = 30;
/// The room for the totals beside a board and under it.
const TOTALS: u32 = 20;

pub(super) struct Figure {
    pub position: Position,
    pub caption: String,
    /// Whether each cell is marked, or empty.
    pub marks: Vec<bool>,
    /// What it shows of all the solutions, if it is not of one.
    pub overview: Option<Values>,
}

fn room_for(totals: &[Option<String>]) -> u32 {
    if totals.is_empty() { 0 } else { TOTALS }
}

pub(super) fn size(layout: &Layout) -> (u32, u32) {
    let (width, height) = (layout.cols * CELL + 2 * MARGIN, layout.rows * CELL + 2 * MARGIN);
    (width + room_for(&layout.row_totals), height + room_for(&layout.col_totals))
}

/// A page can restyle the classes `paper` and `margin`, which are all that lies outside the boards.
pub(super) fn open(width: u32, height: u32, out: &mut String) {
    let pair = 2 * CELL;
    out.push_str(&format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Segoe UI Symbol, sans-serif" fill="{INK}">
<defs><pattern id="squares" width="{pair}" height="{pair}" patternUnits="userSpaceOnUse"><path d="M0 0h{pair}v{pair}H0z" fill="#f0d9b5"/><path d="M{CELL} 0h{CELL}v{CELL}H0v{CELL}h{CELL}z" fill="#cfa77d"/></pattern></defs>
<rect class="paper" width="{width}" height="{height}" fill="#ffffff"/>
"##
    ));
}

pub(super) fn caption(text: &str, (x, y): (u32, u32), out: &mut String) {
    if !text.is_empty() {
        let text = escape(text);
        out.push_str(&format!(
            "<text class=\"margin\" x=\"{x}\" y=\"{y}\" font-size=\"13\">{text}</text>\n"
        ));
    }
}

pub(super) fn board(figure: &Figure, (x, y): (u32, u32), out: &mut String) {
    let Figure { position, caption: title, marks, overview } = figure;
    let (x, y) = (x + MARGIN, y + MARGIN);
    caption(title, (x, y - 10), out);
    let mut canvas = Canvas { layout: &position.layout, out };
    canvas.line(format_args!(r#"<g transform="translate({x} {y})" text-anchor="middle">"#));
    canvas.ground();
    overview.iter().for_each(|values| canvas.overview(values));
    canvas.borders();
    canvas.margins();
    canvas.pieces(position);
    canvas.clues(position, overview.as_ref());
    (0..).zip(marks).filter(|&(_, &is_marked)| is_marked).for_each(|(cell, _)| canvas.mark(cell));
    canvas.line(format_args!("</g>"));
}

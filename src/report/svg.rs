//! A board in SVG.

use unicode_width::UnicodeWidthStr;

use super::overview::intensities;
use super::tiles::Tiling;
use super::{board, palette, symbols};
use crate::answer::{BLOCKED, Layout, OPEN, Position, Values, WALL};
use crate::engine::Forced;
use crate::text::escape_controls;
use num_bigint::BigUint;

const CELL: u32 = 40;
pub(super) const MARGIN: u32 = 30;
const INK: &str = "#1c1c1c";

/// How far the outline of a shape lies inside its cells, so that the ground shows between two.
const INSET: u32 = 3;
/// Of the line of totals under a board.
const TOTALS_HEIGHT: u32 = 20;

pub(super) struct Figure {
    pub position: Position,
    pub caption: String,
    /// Whether each cell is marked, or empty.
    pub marks: Vec<bool>,
    /// What it shows of all the solutions, if it is not of one.
    pub overview: Option<Values>,
}

fn totals_height(layout: &Layout) -> u32 {
    if layout.col_totals.is_empty() { 0 } else { TOTALS_HEIGHT }
}

pub(super) fn size(layout: &Layout) -> (u32, u32) {
    let totals_width = if layout.row_totals.is_empty() { 0 } else { TOTALS_HEIGHT };
    let (width, height) = (layout.cols * CELL + 2 * MARGIN, layout.rows * CELL + 2 * MARGIN);
    (width + totals_width, height + totals_height(layout))
}

fn escape(text: &str) -> String {
    let text = escape_controls(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub(super) fn open(width: u32, height: u32, out: &mut String) {
    let pair = 2 * CELL;
    out.push_str(&format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Segoe UI Symbol, sans-serif">
<defs><pattern id="squares" width="{pair}" height="{pair}" patternUnits="userSpaceOnUse"><path d="M0 0h{pair}v{pair}H0z" fill="#f0d9b5"/><path d="M{CELL} 0h{CELL}v{CELL}H0v{CELL}h{CELL}z" fill="#cfa77d"/></pattern></defs>
<rect width="{width}" height="{height}" fill="#ffffff"/>
"##
    ));
}

pub(super) fn caption(text: &str, (x, y): (u32, u32), out: &mut String) {
    let text = escape(text);
    out.push_str(&format!("<text x=\"{x}\" y=\"{y}\" font-size=\"13\">{text}</text>\n"));
}

pub(super) fn board(figure: &Figure, (x, y): (u32, u32), out: &mut String) {
    let Figure { position, caption: title, marks, overview } = figure;
    let layout = &*position.layout;
    let (width, height) = (layout.cols * CELL, layout.rows * CELL);
    let (x, y) = (x + MARGIN, y + MARGIN);
    caption(title, (x, y - 8), out);
    out.push_str(&format!(
        "<g transform=\"translate({x} {y})\" text-anchor=\"middle\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"url(#squares)\"/>\n"
    ));
    (0..layout.terrain.len()).for_each(|cell| ground(layout, cell, out));
    overview.iter().for_each(|values| shades(layout, values, out));
    borders(layout, out);
    coordinates(layout, out);
    totals(layout, out);
    tiles(position, out);
    routes(position, out);
    pieces(position, out);
    clues(position, out);
    weights(layout, out);
    (0..marks.len()).filter(|&cell| marks[cell]).for_each(|cell| mark(layout, cell, out));
    out.push_str("</g>\n");
}

/// A heat map's cells each get a shade and a number, and cells that are not forced a question mark.
fn shades(layout: &Layout, values: &Values, out: &mut String) {
    let cells: Vec<(f64, String)> = match values {
        Values::Heat(heats, total) => {
            let is_short = heats.iter().all(|heat| *heat < 100_000u32.into());
            let percent = |heat: &BigUint| format!("{}%", (heat * 200u32 / total + 1u32) / 2u32);
            let label = |heat: &BigUint| {
                if is_short || *total == BigUint::ZERO { heat.to_string() } else { percent(heat) }
            };
            intensities(heats).into_iter().zip(heats.iter().map(label)).collect()
        }
        Values::Forced(cells) => {
            let mark = |&cell| if cell == Forced::Open { "?" } else { "" };
            cells.iter().map(|cell| (0.0, mark(cell).to_owned())).collect()
        }
    };
    let is_drawn = |(cell, (_, label)): &(usize, &(f64, String))| {
        !label.is_empty() && layout.terrain_at(*cell) == OPEN
    };
    for (cell, (intensity, label)) in cells.iter().enumerate().filter(is_drawn) {
        let ((x, y), size) = (corner(layout, cell), fitting(label, 15));
        let channel = |cold: f64, hot: f64| (cold + (hot - cold) * intensity) as u8;
        let (red, green, blue) =
            (channel(255.0, 170.0), channel(250.0, 20.0), channel(235.0, 10.0));
        out.push_str(&format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{CELL}\" height=\"{CELL}\" fill=\"#{red:02x}{green:02x}{blue:02x}\"/>\n"
        ));
        let ink = if *intensity > 0.6 { "#ffffff" } else { INK };
        bold(label, (x + CELL / 2, y + CELL / 2 + size / 3), size, ink, out);
    }
}

fn corner(layout: &Layout, cell: usize) -> (u32, u32) {
    let (row, col) = layout.position(cell as u32);
    (col * CELL, row * CELL)
}

fn ground(layout: &Layout, cell: usize, out: &mut String) {
    let (x, y) = corner(layout, cell);
    let terrain = layout.terrain_at(cell);
    let fill = match (terrain, layout.regions.get(cell)) {
        (WALL, _) => "#3a3a3a",
        (BLOCKED, _) => "#c9c9c9",
        (_, Some(&Some(region))) => palette::region(region).css,
        _ => return,
    };
    out.push_str(&format!(
        "<rect x=\"{x}\" y=\"{y}\" width=\"{CELL}\" height=\"{CELL}\" fill=\"{fill}\" stroke=\"#999999\" stroke-width=\"0.5\"/>\n"
    ));
    if terrain == BLOCKED && layout.clue(cell).is_none() {
        let (x, y, arm) = (x + CELL / 4, y + CELL / 4, CELL / 2);
        out.push_str(&format!(
            "<path d=\"M{x} {y}l{arm} {arm}m0 -{arm}l-{arm} {arm}\" stroke=\"#666666\" stroke-width=\"2\"/>\n"
        ));
    }
}

/// Round the board and between regions, whose paints may repeat.
fn borders(layout: &Layout, out: &mut String) {
    let (width, height) = (layout.cols * CELL, layout.rows * CELL);
    let mut path = format!("M0 0h{width}v{height}H0z");
    for (cell, region) in layout.regions.iter().enumerate() {
        let (x, y) = corner(layout, cell);
        if x > 0 && layout.regions[cell - 1] != *region {
            path.push_str(&format!("M{x} {y}v{CELL}"));
        }
        if y > 0 && layout.regions[cell - layout.cols as usize] != *region {
            path.push_str(&format!("M{x} {y}h{CELL}"));
        }
    }
    out.push_str(&format!(
        "<path d=\"{path}\" fill=\"none\" stroke=\"{INK}\" stroke-width=\"2\" stroke-linecap=\"square\"/>\n"
    ));
}

fn coordinates(layout: &Layout, out: &mut String) {
    let (ranks, files) = board::labels(layout);
    out.push_str("<g font-size=\"11\" fill=\"#666666\">");
    for (row, rank) in (0..).zip(ranks) {
        let y = row * CELL + CELL / 2 + 4;
        out.push_str(&format!("<text x=\"-14\" y=\"{y}\">{rank}</text>"));
    }
    for (col, file) in (0..).zip(files) {
        let (x, y) = (col * CELL + CELL / 2, layout.rows * CELL + totals_height(layout) + 15);
        out.push_str(&format!("<text x=\"{x}\" y=\"{y}\">{file}</text>"));
    }
    out.push_str("</g>\n");
}

fn bold(text: &str, (x, y): (u32, u32), size: u32, ink: &str, out: &mut String) {
    out.push_str(&format!(
        "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" font-weight=\"bold\" fill=\"{ink}\">{}</text>\n",
        escape(text)
    ));
}

/// The size at which text fits across a cell.
fn fitting(text: &str, largest: u32) -> u32 {
    (52 / text.len().max(1) as u32).min(largest)
}

fn totals(layout: &Layout, out: &mut String) {
    let (right, bottom) = (layout.cols * CELL, layout.rows * CELL);
    let rows = (0..).zip(&layout.row_totals);
    let rows = rows.map(|(row, total)| (total, (right + CELL / 2, row * CELL + CELL / 2 + 6)));
    let cols = (0..).zip(&layout.col_totals);
    let cols = cols.map(|(col, total)| (total, (col * CELL + CELL / 2, bottom + TOTALS_HEIGHT)));
    for (total, place) in rows.chain(cols) {
        if let Some(total) = total {
            bold(total, place, fitting(total, 16), INK, out);
        }
    }
}

/// Under a piece, a clue moves to the corner.
fn clues(position: &Position, out: &mut String) {
    let (layout, holders) = (&*position.layout, position.holders());
    for (cell, clue) in layout.clues.iter().enumerate() {
        let Some(clue) = clue else { continue };
        let (x, y) = corner(layout, cell);
        let ink = if layout.terrain_at(cell) == WALL { "#ffffff" } else { INK };
        let size = fitting(clue, 22);
        match holders[cell] {
            None => bold(clue, (x + CELL / 2, y + CELL / 2 + size / 3), size, ink, out),
            Some(_) => bold(clue, (x + CELL - 6, y + 10), size.min(10), ink, out),
        }
    }
}

fn mark(layout: &Layout, cell: usize, out: &mut String) {
    let ((x, y), side) = (corner(layout, cell), CELL - 4);
    out.push_str(&format!(
        "<rect x=\"{}\" y=\"{}\" width=\"{side}\" height=\"{side}\" fill=\"none\" stroke=\"#e00000\" stroke-width=\"3\" stroke-dasharray=\"6 3\"/>\n",
        x + 2,
        y + 2
    ));
}

/// The cells of a shape as one area, drawn in from its edge by `inset`.
fn area(layout: &Layout, cells: &[u32], inset: u32) -> String {
    let holds = |cell: u32| cells.binary_search(&cell).is_ok();
    let (mut path, side) = (String::new(), CELL - 2 * inset);
    for &cell in cells {
        let (x, y) = corner(layout, cell as usize);
        let right = (cell + 1) % layout.cols != 0 && holds(cell + 1);
        let down = holds(cell + layout.cols);
        let reach = |joined| if joined { side + CELL } else { side };
        let mut boxes = vec![(reach(right), side), (side, reach(down))];
        if right && down && holds(cell + layout.cols + 1) {
            boxes = vec![(reach(true), reach(true))];
        }
        boxes.dedup();
        for (width, height) in boxes {
            path += &format!("M{} {}h{width}v{height}h-{width}z", x + inset, y + inset);
        }
    }
    path
}

/// Each piece with a shape is an outlined area. Its symbol is on its first cell, or on every
/// cell, with a number, if it is in several parts.
fn tiles(position: &Position, out: &mut String) {
    let layout = &*position.layout;
    let (symbols, paints) = (symbols::pictorial(layout, true), palette::kinds(layout));
    let tiling = Tiling::of(position);
    for (&(first, kind), cells) in position.pieces.iter().zip(&position.shapes) {
        let Some(own) = tiling.paint(first as usize) else { continue };
        let is_unpainted = layout.colours.is_empty() && layout.regions.is_empty();
        let paint = if is_unpainted { own } else { paints[kind as usize] };
        let name = escape(&layout.describe(layout.kinds[kind as usize]));
        let [outer, inner] = [INSET, INSET + 2].map(|inset| area(layout, cells, inset));
        out.push_str(&format!(
            "<g><title>{name}</title><path d=\"{outer}\" fill=\"{INK}\"/><path d=\"{inner}\" fill=\"{}\"/></g>\n",
            paint.css
        ));
        let tag = tiling.tag(first as usize);
        let text = format!("{}{tag}", symbols[kind as usize]);
        for &cell in cells.iter().take(if tag.is_empty() { 1 } else { cells.len() }) {
            let ((x, y), size) = (corner(layout, cell as usize), fitting(&text, 20) * 3 / 4);
            let ink = if paint.light { INK } else { "#ffffff" };
            bold(&text, (x + CELL / 2, y + CELL / 2 + size / 3), size, ink, out);
        }
    }
}

/// Each loop or path is a line through the middles of its cells, with a dot on each.
fn routes(position: &Position, out: &mut String) {
    let layout = &*position.layout;
    let (kinds, paints) = (position.kinds(), palette::kinds(layout));
    let paint = |cell: u32| kinds[cell as usize].map_or(INK, |kind| paints[kind].css);
    let middle = |cell: u32| {
        let (x, y) = corner(layout, cell as usize);
        (x + CELL / 2, y + CELL / 2)
    };
    for route in &position.routes {
        let mut path = String::new();
        for (from, to) in route.steps() {
            let [(x, y), (to_x, to_y)] = [from, to].map(middle);
            path += &format!("M{x} {y}L{to_x} {to_y}");
        }
        let colour = route.cells.first().map_or(INK, |&cell| paint(cell));
        for (stroke, width) in [(INK, 4), (colour, 3)] {
            out.push_str(&format!(
                "<path d=\"{path}\" stroke=\"{stroke}\" stroke-width=\"{width}\" stroke-linecap=\"round\"/>\n"
            ));
        }
        for (index, &cell) in route.cells.iter().enumerate() {
            let ((x, y), fill) = (middle(cell), paint(cell));
            let radius = if route.neighbours(index).len() < 2 { 10 } else { 4 };
            out.push_str(&format!(
                "<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"{fill}\" stroke=\"{INK}\"/>\n"
            ));
        }
    }
}

/// Each without a shape or links is a disc in its colour's paint, a little low where a weight needs the corner.
fn pieces(position: &Position, out: &mut String) {
    let layout = &*position.layout;
    let (symbols, paints) = (symbols::pictorial(layout, true), palette::kinds(layout));
    let (radius, drop) = if layout.weights.is_empty() { (16, 0) } else { (13, 5) };
    let stops = position.stops();
    for (piece, &(cell, kind)) in position.pieces.iter().enumerate() {
        if !position.shape(piece).is_empty() || stops.contains_key(&cell) {
            continue;
        }
        let (x, y) = corner(layout, cell as usize);
        let (x, y) = (x + CELL / 2, y + CELL / 2 + drop);
        let (symbol, paint) = (&symbols[kind as usize], paints[kind as usize]);
        let size = 3 * radius / (symbol.width() as u32 + 1).max(2);
        let (fill, ink) = (paint.css, if paint.light { INK } else { "#ffffff" });
        let name = escape(&layout.describe(layout.kinds[kind as usize]));
        let (symbol, baseline) = (escape(symbol), y + size / 3);
        out.push_str(&format!(
            "<g><title>{name}</title><circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"{fill}\" stroke=\"{INK}\"/>\
             <text x=\"{x}\" y=\"{baseline}\" font-size=\"{size}\" fill=\"{ink}\">{symbol}</text></g>\n"
        ));
    }
}

fn weights(layout: &Layout, out: &mut String) {
    for (cell, weight) in layout.weights.iter().enumerate() {
        let Some(weight) = weight.map(|weight| weight.to_string()) else {
            continue;
        };
        let (x, y) = corner(layout, cell);
        let (x, y, size) = (x + 3, y + 11, (54 / weight.len()).min(10));
        out.push_str(&format!(
            "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" text-anchor=\"start\">{weight}</text>\n"
        ));
    }
}

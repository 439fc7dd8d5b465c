//! The pieces of a position: tiles, lines, digits, chessmen and counters.

use itertools::Itertools;

use super::canvas::{CELL, Canvas, INK, Pen, Point, WHITE, escape};
use crate::answer::{Position, Route};
use crate::problem::CellId;
use crate::report::palette::{self, Paint};
use crate::report::symbols::{self, Figure};
use crate::report::tiles::Tiling;

/// The digits that a solver would pencil in.
const PENCIL: &str = "#1e50c8";
/// The ground shows between two tiles.
const TILE_INSET: i32 = 2;

fn ink_on(paint: Paint) -> &'static str {
    if paint.light { INK } else { WHITE }
}

impl Canvas<'_> {
    pub(super) fn pieces(&mut self, position: &Position) {
        let layout = self.layout;
        if layout.markings.is_area {
            return self.area(&position.pieces.iter().map(|piece| piece.0).collect_vec());
        }
        let (figures, paints) = (symbols::figures(layout), palette::kinds(layout));
        let (kinds, stops) = (position.kinds(), position.stops());
        self.tiles(position, &paints);
        for route in &position.routes {
            let kind = route.cells.first().and_then(|&cell| kinds[cell as usize]);
            self.route(route, kind.map_or(INK, |kind| paints[kind].css));
        }
        for (piece, &(cell, kind)) in position.pieces.iter().enumerate() {
            let is_on_the_way =
                stops.get(&cell).is_some_and(|(route, index)| route.neighbours(*index).len() == 2);
            if position.shape(piece).is_empty() && !is_on_the_way {
                let name = escape(&layout.describe(layout.kinds[kind as usize]));
                self.line(format_args!("<g><title>{name}</title>"));
                self.piece(cell, &figures[kind as usize], paints[kind as usize]);
                self.line(format_args!("</g>"));
            }
        }
    }

    fn piece(&mut self, cell: CellId, figure: &Figure, paint: Paint) {
        // A weight or a cage's total needs the top left corner.
        let (x, y) = self.middle(cell);
        let is_small = !self.layout.weights.is_empty() || !self.layout.markings.cages.is_empty();
        let (middle, radius) = if is_small { ((x + 1, y + 4), 13) } else { ((x, y), 15) };
        let filling = |ink| Pen { room: 2 * CELL, ..Pen::new(radius * 12 / 5, ink) };
        match figure {
            Figure::Digit(digit) => {
                let is_given = self.layout.markings.is_given(cell);
                let pen = Pen::new(radius * 8 / 5, if is_given { INK } else { PENCIL });
                self.text(digit, middle, pen.bold(is_given));
            }
            Figure::Chessman { hollow, solid } => {
                // The selector keeps a pawn from turning into an emoji.
                self.text(&format!("{solid}\u{fe0e}"), middle, filling(paint.css));
                if paint.css != INK {
                    self.text(hollow, middle, filling(INK));
                }
            }
            Figure::Sign(sign) => self.text(sign, middle, Pen::new(radius * 2, paint.css)),
            Figure::Shade => {
                let ((x, y), side) = (self.at(cell, 1, 1), CELL - 2);
                let paint = if paint.css == INK { "#555555" } else { paint.css };
                self.line(format_args!(
                    r#"<rect x="{x}" y="{y}" width="{side}" height="{side}" fill="{paint}"/>"#
                ));
            }
            Figure::Counter(text) => {
                self.disc(middle, radius, paint.css);
                if !text.is_empty() {
                    self.text(
                        text,
                        middle,
                        Pen { room: 2 * radius - 6, ..Pen::new(radius * 5 / 4, ink_on(paint)) },
                    );
                }
            }
        }
    }

    fn area(&mut self, cells: &[CellId]) {
        cells.iter().for_each(|&cell| self.fill(cell, "#fdeebb"));
        self.stroke(&self.outline(cells, 0), INK, 4.0, r#" stroke-linecap="round""#);
    }

    /// A tile has its symbol if there are several kinds, and on each cell if it is in several parts.
    fn tiles(&mut self, position: &Position, paints: &[Paint]) {
        let (layout, tiling) = (self.layout, Tiling::of(position));
        let symbols = symbols::pictorial(layout, true);
        for (&(first, kind), cells) in position.pieces.iter().zip(&position.shapes) {
            let Some(own) = tiling.paint(first as usize) else { continue };
            let is_unpainted = layout.colours.is_empty() && layout.tint(first as usize).is_none();
            let paint = if is_unpainted { own } else { paints[kind as usize] };
            let name = escape(&layout.describe(layout.kinds[kind as usize]));
            let body = self.body(cells);
            self.line(format_args!(
                r#"<path d="{body}" fill="{}"><title>{name}</title></path>"#,
                paint.css
            ));
            self.stroke(&self.outline(cells, TILE_INSET), INK, 1.5, r#" stroke-linecap="square""#);
            let tag = tiling.tag(first as usize);
            let lettered =
                if tag.is_empty() { usize::from(layout.kinds.len() > 1) } else { cells.len() };
            for &cell in &cells[..lettered] {
                self.text(
                    &format!("{}{tag}", symbols[kind as usize]),
                    self.middle(cell),
                    Pen::new(16, ink_on(paint)),
                );
            }
        }
    }

    /// The inside of a tile, as boxes that overlap.
    fn body(&self, cells: &[CellId]) -> String {
        let (cols, side) = (self.layout.cols, CELL - 2 * TILE_INSET as u32);
        let holds = |cell: CellId| cells.binary_search(&cell).is_ok();
        let mut path = String::new();
        for &cell in cells {
            let (x, y) = self.at(cell, TILE_INSET, TILE_INSET);
            let (right, down) = ((cell + 1) % cols != 0 && holds(cell + 1), holds(cell + cols));
            let reach = |is_joined| if is_joined { side + CELL } else { side };
            let boxes = match right && down && !holds(cell + cols + 1) {
                true => vec![(reach(true), side), (side, reach(true))],
                false => vec![(reach(right), reach(down))],
            };
            path.extend(
                boxes.iter().map(|(width, height)| format!("M{x} {y}h{width}v{height}h-{width}z")),
            );
        }
        path
    }

    /// Steps between neighbours are a thick line. Leaps cross, so they get a thin one, with a dot
    /// on each cell.
    fn route(&mut self, route: &Route, paint: &str) {
        let path: String = route.steps().map(|(from, to)| self.link(from, to)).collect();
        let (is_grid, round) = (self.layout.markings.is_grid, r#" stroke-linecap="round""#);
        let width = if is_grid { 7.0 } else { 2.0 };
        if paint == WHITE {
            self.stroke(&path, INK, width + 2.0, round);
        }
        self.stroke(&path, paint, width, round);
        for (index, &cell) in route.cells.iter().enumerate() {
            if route.neighbours(index).len() < 2 && self.layout.has_digits() {
                self.disc(self.middle(cell), 15, WHITE);
            } else if !is_grid {
                self.disc(self.middle(cell), 3, paint);
            }
        }
    }

    /// A link across a joined edge leaves on one side and comes back on the other.
    fn link(&self, from: CellId, to: CellId) -> String {
        let ((x, y), (to_x, to_y)): (Point, Point) = (self.middle(from), self.middle(to));
        let shortest = |gap: i32, cells: u32, is_joined: bool| {
            let length = (cells * CELL) as i32;
            if is_joined && 2 * gap.abs() > length { gap - length * gap.signum() } else { gap }
        };
        let down = shortest(to_y - y, self.layout.rows, self.layout.markings.joined[0]);
        let right = shortest(to_x - x, self.layout.cols, self.layout.markings.joined[1]);
        match (x + right, y + down) == (to_x, to_y) {
            true => format!("M{x} {y}L{to_x} {to_y}"),
            false => format!(
                "M{x} {y}l{} {}M{to_x} {to_y}l{} {}",
                right / 2,
                down / 2,
                -right / 2,
                -down / 2
            ),
        }
    }
}

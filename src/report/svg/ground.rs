//! The empty board: its squares, walls, regions and margins.

use itertools::Itertools;
use num_bigint::BigUint;

use super::canvas::{CELL, Canvas, INK, Pen, WHITE};
use super::{TOTALS, room_for};
use crate::answer::{BLOCKED, OPEN, Values, WALL};
use crate::engine::Forced;
use crate::problem::CellId;
use crate::report::overview::intensities;
use crate::report::{board, palette};

/// A larger board has no element for each of its plain cells.
const MOST_NAMED_CELLS: usize = 1 << 16;
const WALL_PAINT: &str = "#3a3a3a";
const BLOCKED_PAINT: &str = "#d4d4d4";
const FAINT: &str = "#707070";

impl Canvas<'_> {
    fn cells(&self) -> std::ops::Range<CellId> {
        0..self.layout.terrain.len() as CellId
    }

    fn extent(&self) -> (u32, u32) {
        (self.layout.cols * CELL, self.layout.rows * CELL)
    }

    pub(super) fn ground(&mut self) {
        let (layout, (width, height)) = (self.layout, self.extent());
        let paint = if layout.markings.is_grid { WHITE } else { "url(#squares)" };
        self.line(format_args!(r#"<rect width="{width}" height="{height}" fill="{paint}"/>"#));
        for cell in self.cells() {
            let paint = match (layout.terrain_at(cell as usize), layout.tint(cell as usize)) {
                (WALL, _) => WALL_PAINT,
                (BLOCKED, _) => BLOCKED_PAINT,
                (_, Some(region)) => palette::region(region).css,
                _ if layout.terrain.len() <= MOST_NAMED_CELLS => "none",
                _ => continue,
            };
            let ((x, y), (row, col)) = (self.at(cell, 0, 0), layout.position(cell));
            let (row, col) = (row + 1, col + 1);
            self.line(format_args!(
                r#"<rect data-row="{row}" data-col="{col}" x="{x}" y="{y}" width="{CELL}" height="{CELL}" fill="{paint}"/>"#
            ));
        }
        // On a chessboard, grey alone would pass for one more shade of square.
        let is_labelled =
            |cell| layout.markings.labels.binary_search_by_key(&cell, |it| it.0).is_ok();
        let is_crossed = |&cell: &CellId| {
            layout.terrain_at(cell as usize) == BLOCKED
                && !layout.markings.is_grid
                && !is_labelled(cell)
        };
        let cross = |cell| {
            let (x, y) = self.at(cell, 13, 13);
            format!("M{x} {y}l14 14m0 -14l-14 14")
        };
        let crosses: String = self.cells().filter(is_crossed).map(cross).collect();
        self.stroke(&crosses, FAINT, 2.0, "");
    }

    /// A heat map's cells get a shade and a number, and cells that are not forced a question mark.
    pub(super) fn overview(&mut self, values: &Values) {
        let (heats, total) = match values {
            Values::Heat(heats, total) => (heats, total),
            Values::Forced(cells) => {
                for cell in cells.iter().positions(|&cell| cell == Forced::Open) {
                    self.text("?", self.middle(cell as CellId), Pen::new(18, FAINT));
                }
                return;
            }
        };
        let is_short = *total == BigUint::ZERO || heats.iter().all(|it| *it < 100_000u32.into());
        for ((cell, heat), intensity) in self.cells().zip(heats).zip(intensities(heats)) {
            if self.layout.terrain_at(cell as usize) == OPEN {
                let label = if is_short { heat.to_string() } else { percent(heat, total) };
                self.fill(cell, &palette::heat(intensity));
                self.text(
                    &label,
                    self.middle(cell),
                    Pen::new(14, if intensity > 0.65 { WHITE } else { INK }),
                );
            }
        }
    }

    /// The lines of a grid, and heavier ones between regions and round the board.
    pub(super) fn borders(&mut self) {
        let (layout, (width, height)) = (self.layout, self.extent());
        if layout.markings.is_grid {
            let across = (1..layout.rows).map(|row| format!("M0 {}h{width}", row * CELL));
            let down = (1..layout.cols).map(|col| format!("M{} 0v{height}", col * CELL));
            self.stroke(&across.chain(down).collect::<String>(), "#b0b0b0", 1.0, "");
        }
        let mut path = String::new();
        for (cell, region) in layout.regions.iter().enumerate() {
            let (x, y) = self.at(cell as CellId, 0, 0);
            if x > 0 && layout.regions[cell - 1] != *region {
                path += &format!("M{x} {y}v{CELL}");
            }
            if y > 0 && layout.regions[cell - layout.cols as usize] != *region {
                path += &format!("M{x} {y}h{CELL}");
            }
        }
        // An edge that is joined to the opposite one is dashed.
        let edges = [
            format!("M0 0h{width}M0 {height}h{width}"),
            format!("M0 0v{height}M{width} 0v{height}"),
        ];
        for (edges, is_joined) in edges.into_iter().zip(layout.markings.joined) {
            match is_joined {
                true => self.stroke(&edges, INK, 2.0, r#" stroke-dasharray="6 4""#),
                false => path += &edges,
            }
        }
        self.stroke(
            &path,
            INK,
            if layout.markings.is_area { 0.5 } else { 2.5 },
            r#" stroke-linecap="square""#,
        );
    }

    /// The totals of rows and columns, and a chessboard's coordinates.
    pub(super) fn margins(&mut self) {
        let (layout, (width, height)) = (self.layout, self.extent());
        let middle = |line: u32| line * CELL + CELL / 2;
        let mut texts = Vec::new();
        for (row, total) in (0..).zip(&layout.row_totals) {
            texts
                .extend(total.clone().map(|it| (it, (width + TOTALS) as i32, middle(row) + 6, 16)));
        }
        for (col, total) in (0..).zip(&layout.col_totals) {
            texts.extend(total.clone().map(|it| (it, middle(col) as i32, height + TOTALS + 2, 16)));
        }
        if !layout.markings.is_grid {
            let ((ranks, files), below) =
                (board::labels(layout), height + room_for(&layout.col_totals) + 16);
            texts.extend((0..).zip(ranks).map(|(row, rank)| (rank, -14, middle(row) + 4, 11)));
            texts.extend((0..).zip(files).map(|(col, file)| (file, middle(col) as i32, below, 11)));
        }
        for (text, x, y, size) in texts {
            let text = super::escape(&text);
            self.line(format_args!(
                r#"<text class="margin" x="{x}" y="{y}" font-size="{size}">{text}</text>"#
            ));
        }
    }
}

/// Rounded, but never to 0% or 100% unless it is just that.
fn percent(part: &BigUint, whole: &BigUint) -> String {
    match u32::try_from((part * 200u32 / whole + 1u32) / 2u32).unwrap_or(100) {
        0 if *part != BigUint::ZERO => "<1%".to_owned(),
        100 if part != whole => ">99%".to_owned(),
        percent => format!("{percent}%"),
    }
}

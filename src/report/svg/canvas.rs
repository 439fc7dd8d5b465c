//! The strokes that every part of a picture is drawn with.

use std::fmt::{self, Write};

use unicode_width::UnicodeWidthStr;

use crate::answer::Layout;
use crate::problem::CellId;
use crate::text::escape_controls;

pub(super) const CELL: u32 = 40;
pub(super) const INK: &str = "#1c1c1c";
pub(super) const WHITE: &str = "#ffffff";

pub(super) type Point = (i32, i32);

pub(super) fn escape(text: &str) -> String {
    let text = escape_controls(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// How a text is written.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    /// It shrinks if the text would be wider than `room`.
    pub size: u32,
    pub room: u32,
    pub ink: &'static str,
    pub is_bold: bool,
}

impl Pen {
    /// For a text that may fill a cell.
    pub fn new(size: u32, ink: &'static str) -> Self {
        Self { size, room: CELL - 6, ink, is_bold: false }
    }

    pub fn bold(self, is_bold: bool) -> Self {
        Self { is_bold, ..self }
    }
}

/// One board, with (0, 0) at its top left.
pub(super) struct Canvas<'a> {
    pub layout: &'a Layout,
    pub out: &'a mut String,
}

impl Canvas<'_> {
    pub fn line(&mut self, element: fmt::Arguments) {
        writeln!(self.out, "{element}").expect("a string takes any text");
    }

    /// The point that lies so far right and down of the cell's top left corner.
    pub fn at(&self, cell: CellId, right: i32, down: i32) -> Point {
        let (row, col) = self.layout.position(cell);
        ((col * CELL) as i32 + right, (row * CELL) as i32 + down)
    }

    pub fn middle(&self, cell: CellId) -> Point {
        self.at(cell, CELL as i32 / 2, CELL as i32 / 2)
    }

    pub fn fill(&mut self, cell: CellId, paint: &str) {
        let (x, y) = self.at(cell, 0, 0);
        self.line(format_args!(
            r#"<rect x="{x}" y="{y}" width="{CELL}" height="{CELL}" fill="{paint}"/>"#
        ));
    }

    pub fn stroke(&mut self, path: &str, ink: &str, width: f32, more: &str) {
        if !path.is_empty() {
            self.line(format_args!(
                r#"<path d="{path}" fill="none" stroke="{ink}" stroke-width="{width}"{more}/>"#
            ));
        }
    }

    pub fn disc(&mut self, (x, y): Point, radius: u32, paint: &str) {
        self.line(format_args!(
            r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{paint}" stroke="{INK}"/>"#
        ));
    }

    /// Writes a text with its middle at the point.
    pub fn text(&mut self, text: &str, (x, y): Point, pen: Pen) {
        let size = pen.size.min(3 * pen.room / (2 * text.width().max(1) as u32));
        let (y, weight) = (
            y + (size as i32 * 36 + 50) / 100,
            if pen.is_bold { r#" font-weight="bold""# } else { "" },
        );
        let (ink, text) = (pen.ink, escape(text));
        self.line(format_args!(
            r#"<text x="{x}" y="{y}" font-size="{size}" fill="{ink}"{weight}>{text}</text>"#
        ));
    }

    /// The sides of an area of cells, which are in order, drawn in by `inset`.
    pub fn outline(&self, cells: &[CellId], inset: i32) -> String {
        let (rows, cols) = (self.layout.rows as i32, self.layout.cols as i32);
        let holds = |row: i32, col: i32| {
            (0..rows).contains(&row)
                && (0..cols).contains(&col)
                && cells.binary_search(&((row * cols + col) as CellId)).is_ok()
        };
        let (half, mut path) = (CELL as i32 / 2, String::new());
        for &cell in cells {
            let (row, col, (x, y)) = (cell as i32 / cols, cell as i32 % cols, self.middle(cell));
            for (down, right) in [(-1, 0), (0, 1), (1, 0), (0, -1)] {
                // A side ends short at an outer corner, and runs on at an inner one.
                let end = |sign: i32| {
                    let (along_down, along_right) = (sign * right, sign * down);
                    let goes_on = holds(row + along_down, col + along_right);
                    let turns_in = holds(row + along_down + down, col + along_right + right);
                    let length = half + if goes_on { inset * i32::from(turns_in) } else { -inset };
                    (
                        x + right * (half - inset) + along_right * length,
                        y + down * (half - inset) + along_down * length,
                    )
                };
                if !holds(row + down, col + right) {
                    let ((from_x, from_y), (to_x, to_y)) = (end(-1), end(1));
                    path += &format!("M{from_x} {from_y}L{to_x} {to_y}");
                }
            }
        }
        path
    }
}

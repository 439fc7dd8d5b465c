//! Boards as text: for a pipe and for a terminal.

use std::borrow::Cow;
use std::sync::Arc;

use anstyle::{Ansi256Color, Style};
use unicode_width::UnicodeWidthStr;

use super::tiles::Tiling;
use super::{Look, palette, symbols};
use crate::answer::{BLOCKED, Layout, OPEN, Position, WALL};
use crate::text::escape_controls;

const LIGHT_SQUARE: u8 = 180;
const DARK_SQUARE: u8 = 137;
const GRID_SQUARE: u8 = 253;
const PENCIL_INK: u8 = 19;
const WALL_SQUARE: u8 = 236;
const FAINT_INK: u8 = 240;
const BLACK_INK: u8 = 16;
const WHITE_INK: u8 = 231;

/// Draws the positions of one layout.
pub(crate) struct Artist {
    layout: Arc<Layout>,
    look: Look,
    symbols: Vec<String>,
    inks: Vec<u8>,
    /// Of the widest symbol.
    width: usize,
    /// By cell: whether the solutions differ there. Empty for a single solution.
    is_open: Vec<bool>,
}

/// Chess's letters and ranks where the letters suffice; otherwise numbers from the top left.
pub(crate) fn labels(layout: &Layout) -> (Vec<String>, Vec<String>) {
    let numbers = |count: u32| (1..=count).map(|number| number.to_string());
    if layout.cols <= 26 {
        let letters = ('a'..='z').take(layout.cols as usize).map(String::from);
        (numbers(layout.rows).rev().collect(), letters.collect())
    } else {
        (numbers(layout.rows).collect(), numbers(layout.cols).collect())
    }
}

fn widest(texts: &[String]) -> usize {
    texts.iter().map(|text| text.width()).fold(1, usize::max)
}

/// Text of this width between spaces, or between brackets if it is marked.
fn padded(text: &str, is_marked: bool, width: usize) -> String {
    let (open, close) = if is_marked { ('[', ']') } else { (' ', ' ') };
    format!("{open}{text}{close}{}", " ".repeat(width.saturating_sub(text.width())))
}

pub(super) fn end_line(out: &mut String) {
    out.truncate(out.trim_end_matches(' ').len());
    out.push('\n');
}

/// The coordinates and totals round a terminal's board. A pipe gets none.
struct Margins<'a> {
    layout: &'a Layout,
    look: Look,
    ranks: Vec<String>,
    files: Vec<String>,
}

impl<'a> Margins<'a> {
    fn new(layout: &'a Layout, look: Look) -> Self {
        let (ranks, files) = labels(layout);
        Self { layout, look, ranks, files }
    }

    fn totals_below(&self) -> Vec<String> {
        self.layout.col_totals.iter().map(|total| total.clone().unwrap_or_default()).collect()
    }

    fn widest_below(&self) -> usize {
        match self.look {
            Look::Plain => 0,
            _ => widest(&self.files).max(widest(&self.totals_below())),
        }
    }

    fn before(&self, row: Option<usize>, out: &mut String) {
        if self.look != Look::Plain {
            let (faint, margin) = (self.look.style(Style::new().dimmed()), widest(&self.ranks));
            let rank = row.map_or("", |row| &self.ranks[row]);
            out.push_str(&format!("{faint}{rank:>margin$}{faint:#} "));
        }
    }

    fn after(&self, row: usize, out: &mut String) {
        if let Some(Some(total)) = self.layout.row_totals.get(row)
            && self.look != Look::Plain
        {
            out.push_str(&format!(" {total}"));
        }
    }

    /// The columns start `indent` past the margin, and are `pitch` apart.
    fn below(&self, indent: usize, pitch: usize, out: &mut String) {
        let (totals, faint) = (self.totals_below(), self.look.style(Style::new().dimmed()));
        for (words, style) in [(&totals, Style::new()), (&self.files, faint)] {
            if self.look != Look::Plain && !words.is_empty() {
                let words: String = words.iter().map(|word| format!("{word:pitch$}")).collect();
                let margin = widest(&self.ranks);
                let words = format!("{:indent$}{}", "", words.trim_end());
                out.push_str(&format!("{:margin$} {style}{words}{style:#}\n", ""));
            }
        }
    }
}

impl Artist {
    pub fn new(layout: &Arc<Layout>, look: Look) -> Self {
        let symbols = match look {
            Look::Plain => symbols::plain(layout),
            Look::Terminal | Look::Coloured => symbols::pictorial(layout, look == Look::Coloured),
        };

        Self {
            layout: Arc::clone(layout),
            look,
            inks: palette::kinds(layout).iter().map(|paint| paint.ansi).collect(),
            width: widest(&symbols),
            is_open: Vec::new(),
            symbols,
        }
    }

    pub fn with_open_cells(self, is_open: Vec<bool>) -> Self {
        Self { is_open, ..self }
    }

    pub fn draws(&self, position: &Position) -> bool {
        Arc::ptr_eq(&self.layout, &position.layout)
    }

    pub fn symbols(&self) -> &[String] {
        &self.symbols
    }

    pub fn board(&self, position: &Position, out: &mut String) {
        self.marked_board(position, &[], out);
    }

    /// With brackets round each cell that is marked. Without marks, `marks` may be empty.
    pub fn marked_board(&self, position: &Position, marks: &[bool], out: &mut String) {
        match self.look {
            _ if self.layout.terrain.is_empty() => {}
            _ if !position.shapes.is_empty() => {
                self.ruled_board(position, &Tiling::of(position), marks, out)
            }
            Look::Plain => self.plain_board(position, marks, out),
            _ if !self.layout.regions.is_empty() => {
                self.ruled_board(position, &Tiling::of_regions(&self.layout), marks, out)
            }
            Look::Terminal | Look::Coloured => self.labelled_board(position, marks, out),
        }
    }

    fn plain_board(&self, position: &Position, marks: &[bool], out: &mut String) {
        let (cols, contents) = (self.layout.cols as usize, self.contents(position));
        let width = contents.iter().map(|(text, _)| text.len()).fold(self.width, usize::max);
        for (row, contents) in contents.chunks(cols).enumerate() {
            for (cell, (text, _)) in (row * cols..).zip(contents) {
                if marks.is_empty() {
                    out.push_str(text);
                    out.extend(std::iter::repeat_n(' ', width + 1 - text.len()));
                } else {
                    out.push_str(&padded(text, marks[cell], width));
                }
            }
            end_line(out);
        }
    }

    fn labelled_board(&self, position: &Position, marks: &[bool], out: &mut String) {
        let (contents, margins) = (self.contents(position), Margins::new(&self.layout, self.look));
        let width = self.cell_width(&contents, &margins);
        let cols = self.layout.cols as usize;
        for (row, contents) in contents.chunks(cols).enumerate() {
            margins.before(Some(row), out);
            for (cell, (text, ink)) in (row * cols..).zip(contents) {
                let text = padded(text, marks.get(cell) == Some(&true), width);
                self.square(out, &text, self.ink(cell, *ink), self.paper(cell));
            }
            margins.after(row, out);
            end_line(out);
        }
        margins.below(1, width + 2, out);
    }

    /// Lines run round each piece that has a shape, or else round each region.
    fn ruled_board(&self, position: &Position, tiling: &Tiling, marks: &[bool], out: &mut String) {
        let margins = Margins::new(&self.layout, self.look);
        let tagged = |(cell, (text, ink))| (format!("{text}{}", tiling.tag(cell)), ink);
        let contents: Vec<_> =
            self.contents(position).into_iter().enumerate().map(tagged).collect();
        let width = self.cell_width(&contents, &margins);
        let (cols, is_ascii) = (self.layout.cols as usize, self.look == Look::Plain);
        for (row, contents) in contents.chunks(cols).enumerate() {
            if tiling.has_line_above(row) || !position.shapes.is_empty() {
                margins.before(None, out);
                tiling.line_above(row, width + 2, is_ascii, out);
            }
            margins.before(Some(row), out);
            for (col, (text, ink)) in contents.iter().enumerate() {
                let cell = row * cols + col;
                out.push(tiling.side_before(row, col, is_ascii));
                let text = padded(text, marks.get(cell) == Some(&true), width);
                let paper = tiling.paint(cell).map_or_else(|| self.paper(cell), |paint| paint.ansi);
                self.square(out, &text, self.ink(cell, *ink), paper);
            }
            out.push(tiling.side_before(row, cols, is_ascii));
            margins.after(row, out);
            end_line(out);
        }
        margins.before(None, out);
        tiling.line_above(self.layout.rows as usize, width + 2, is_ascii, out);
        margins.below(2, width + 3, out);
    }

    fn cell_width(&self, contents: &[(impl AsRef<str>, u8)], margins: &Margins) -> usize {
        let widths = contents.iter().map(|(text, _)| text.as_ref().width());
        widths.fold(self.width.max(margins.widest_below()), usize::max)
    }

    /// What each cell shows, and in which ink. A linked piece shows its place along the way.
    fn contents(&self, position: &Position) -> Vec<(Cow<'_, str>, u8)> {
        let cells =
            position.kinds().into_iter().enumerate().map(|(cell, kind)| self.cell(cell, kind));
        let mut contents: Vec<_> = cells.map(|(text, ink)| (Cow::from(text), ink)).collect();
        for route in &position.routes {
            for (place, &cell) in (1..).zip(&route.cells) {
                contents[cell as usize].0 = u32::to_string(&place).into();
            }
        }
        contents
    }

    /// What a cell shows, and in which ink. A pipe gets no clues, which would look like pieces.
    fn cell(&self, cell: usize, kind: Option<usize>) -> (&str, u8) {
        let terrain = self.layout.terrain_at(cell);
        match (kind, self.layout.clue(cell)) {
            (None, _) if self.is_open.get(cell) == Some(&true) => ("?", FAINT_INK),
            (None, _) if self.look == Look::Plain => (&self.layout.terrain[cell..=cell], FAINT_INK),
            (None, Some(clue)) => (clue, if terrain == WALL { WHITE_INK } else { BLACK_INK }),
            (Some(kind), _) if self.layout.has_digits() => {
                let is_given = self.layout.markings.is_given(cell as u32);
                (&self.symbols[kind], if is_given { BLACK_INK } else { PENCIL_INK })
            }
            _ => self.content(kind, terrain),
        }
    }

    fn content(&self, kind: Option<usize>, terrain: char) -> (&str, u8) {
        match (kind, terrain) {
            (Some(kind), _) => (&self.symbols[kind], self.inks[kind]),
            (None, BLOCKED) => ("×", FAINT_INK),
            (None, WALL) => ("#", FAINT_INK),
            (None, _) if self.look == Look::Coloured && !self.layout.markings.is_grid => {
                (" ", FAINT_INK)
            }
            (None, _) => ("·", FAINT_INK),
        }
    }

    fn paper(&self, cell: usize) -> u8 {
        let (row, col) = self.layout.position(cell as u32);
        match self.layout.tint(cell) {
            _ if self.layout.terrain_at(cell) == WALL => WALL_SQUARE,
            Some(region) => palette::region(region).ansi,
            _ if self.layout.markings.is_grid => GRID_SQUARE,
            _ if (self.layout.rows - row + col) % 2 == 1 => DARK_SQUARE,
            _ => LIGHT_SQUARE,
        }
    }

    /// Givens are bold.
    fn ink(&self, cell: usize, ink: u8) -> Style {
        let style = Ansi256Color(ink).on_default();
        if self.layout.markings.is_given(cell as u32) { style.bold() } else { style }
    }

    fn square(&self, out: &mut String, text: &str, ink: Style, paper: u8) {
        let style = self.look.style(ink.bg_color(Some(Ansi256Color(paper).into())));
        out.push_str(&format!("{style}{text}{style:#}"));
    }

    /// One line that names each symbol.
    pub fn legend(&self) -> String {
        let layout = &self.layout;
        let speaks_for_itself = layout.has_digits() && self.look != Look::Plain;
        let kinds = layout.kinds.iter().enumerate().filter(|_| !speaks_for_itself);
        let kinds = kinds.map(|(id, &kind)| (self.content(Some(id), OPEN), layout.describe(kind)));
        let terrain = [(BLOCKED, "blocked"), (WALL, "wall")]
            .into_iter()
            .filter(|&(terrain, _)| layout.terrain.contains(terrain))
            .map(|(terrain, name)| (self.content(None, terrain), name.to_owned()));
        let mut line = String::new();
        for ((symbol, ink), name) in kinds.chain(terrain) {
            match self.look {
                Look::Plain => line.push_str(&symbol.replace('×', "x")),
                Look::Terminal => line.push_str(symbol),
                Look::Coloured => {
                    self.square(
                        &mut line,
                        &padded(symbol, false, 0),
                        Ansi256Color(ink).on_default(),
                        LIGHT_SQUARE,
                    );
                }
            }
            line.push_str(&format!(" {}   ", escape_controls(&name)));
        }
        end_line(&mut line);
        line
    }
}

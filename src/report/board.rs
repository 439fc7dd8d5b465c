//! Boards as text: for a pipe, for a terminal, and on one line.

use std::sync::Arc;

use anstyle::{Ansi256Color, Style};
use unicode_width::UnicodeWidthStr;

use super::{Look, palette, symbols};
use crate::api::{BLOCKED, Layout, OPEN, Position, WALL};
use crate::error::escape_controls;

const LIGHT_SQUARE: u8 = 180;
const DARK_SQUARE: u8 = 137;
const WALL_SQUARE: u8 = 236;
const FAINT_INK: u8 = 240;

/// Draws the positions of one layout.
pub(crate) struct Artist {
    layout: Arc<Layout>,
    look: Look,
    symbols: Vec<String>,
    inks: Vec<u8>,
    /// Of the widest symbol.
    width: usize,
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

fn pad(out: &mut String, text: &str, width: usize) {
    out.push_str(text);
    out.extend(std::iter::repeat_n(' ', width.saturating_sub(text.width())));
}

fn end_line(out: &mut String) {
    out.truncate(out.trim_end_matches(' ').len());
    out.push('\n');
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
            symbols,
        }
    }

    pub fn draws(&self, position: &Position) -> bool {
        Arc::ptr_eq(&self.layout, &position.layout)
    }

    pub fn board(&self, position: &Position, out: &mut String) {
        match self.look {
            _ if self.layout.terrain.is_empty() => {}
            Look::Plain => self.plain_board(position, out),
            Look::Terminal | Look::Coloured => self.labelled_board(position, out),
        }
    }

    fn plain_board(&self, position: &Position, out: &mut String) {
        for row in position.rows() {
            for (cell, kind) in row {
                let terrain = &self.layout.terrain[cell..=cell];
                let symbol = kind.map_or(terrain, |kind| &self.symbols[kind]);
                out.push_str(symbol);
                out.extend(std::iter::repeat_n(' ', self.width + 1 - symbol.len()));
            }
            end_line(out);
        }
    }

    fn labelled_board(&self, position: &Position, out: &mut String) {
        let (ranks, files) = labels(&self.layout);
        let margin = widest(&ranks);
        let width = self.width.max(widest(&files)) + 1;
        let faint = self.look.style(Style::new().dimmed());
        for (rank, row) in ranks.iter().zip(position.rows()) {
            out.push_str(&format!("{faint}{rank:>margin$}{faint:#} "));
            for (cell, kind) in row {
                let (terrain, paper) = (self.layout.terrain_at(cell), self.paper(cell));
                self.square(out, self.content(kind, terrain), paper, width);
            }
            end_line(out);
        }
        let files: String = files.iter().map(|file| format!(" {file:width$}")).collect();
        out.push_str(&format!("{:margin$} {faint}{}{faint:#}\n", "", files.trim_end()));
    }

    /// What a cell shows, and in which ink.
    fn content(&self, kind: Option<usize>, terrain: char) -> (&str, u8) {
        match (kind, terrain) {
            (Some(kind), _) => (&self.symbols[kind], self.inks[kind]),
            (None, BLOCKED) => ("×", FAINT_INK),
            (None, WALL) => ("#", FAINT_INK),
            (None, _) if self.look == Look::Coloured => (" ", FAINT_INK),
            (None, _) => ("·", FAINT_INK),
        }
    }

    fn paper(&self, cell: usize) -> u8 {
        let (row, col) = self.layout.position(cell as u32);
        match self.layout.regions.get(cell) {
            _ if self.layout.terrain_at(cell) == WALL => WALL_SQUARE,
            Some(&Some(region)) => palette::region(region).ansi,
            _ if (self.layout.rows - row + col) % 2 == 1 => DARK_SQUARE,
            _ => LIGHT_SQUARE,
        }
    }

    fn square(&self, out: &mut String, (symbol, ink): (&str, u8), paper: u8, width: usize) {
        let style = self.look.style(Ansi256Color(ink).on(Ansi256Color(paper)));
        out.push_str(&format!("{style} "));
        pad(out, symbol, width);
        out.push_str(&format!("{style:#}"));
    }

    /// One line that names each symbol.
    pub fn legend(&self) -> String {
        let layout = &self.layout;
        let kinds = layout.kinds.iter().enumerate();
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
                    self.square(&mut line, (symbol, ink), LIGHT_SQUARE, symbol.width() + 1);
                }
            }
            line.push_str(&format!(" {}   ", escape_controls(&name)));
        }
        end_line(&mut line);
        line
    }

    /// The placement field of Forsyth-Edwards notation, with `*` where no piece may stand.
    pub fn fen(&self, position: &Position, out: &mut String) {
        for (index, row) in position.rows().enumerate() {
            out.push_str(if index == 0 { "" } else { "/" });
            let cells: Vec<_> = row.map(|(cell, kind)| self.fen_cell(cell, kind)).collect();
            for run in cells.chunk_by(|a, b| a.is_none() && b.is_none()) {
                match run[0] {
                    None => out.push_str(&run.len().to_string()),
                    Some("") => out.push('*'),
                    Some(symbol) if is_fen_letter(symbol) => out.push_str(symbol),
                    Some(symbol) => out.push_str(&format!("({symbol})")),
                }
            }
        }
        out.push('\n');
    }

    /// Nothing for an open cell, and empty text for one that is closed.
    fn fen_cell(&self, cell: usize, kind: Option<usize>) -> Option<&str> {
        match kind {
            Some(kind) => Some(&self.symbols[kind]),
            None => (self.layout.terrain_at(cell) != OPEN).then_some(""),
        }
    }
}

fn is_fen_letter(symbol: &str) -> bool {
    matches!(symbol.as_bytes(), [letter] if letter.is_ascii_alphabetic())
}

/// Each row's column: 0 for none, commas between several, and ` | ` between kinds.
pub(crate) fn columns(position: &Position, out: &mut String) {
    let layout = &position.layout;
    for kind in 0..layout.kinds.len() as u32 {
        out.push_str(if kind == 0 { "" } else { "| " });
        let own = position.pieces.iter().filter(|piece| piece.1 == kind);
        let mut own = own.map(|&(cell, _)| layout.position(cell)).peekable();
        for row in 0..layout.rows {
            let start = out.len();
            while let Some((_, col)) = own.next_if(|position| position.0 == row) {
                out.push_str(if out.len() == start { "" } else { "," });
                out.push_str(&(col + 1).to_string());
            }
            out.push_str(if out.len() == start { "0 " } else { " " });
        }
    }
    end_line(out);
}

//! What messages call cells, kinds and amounts.

use std::fmt;

use itertools::Itertools;

use super::{Amount, Board, CellId, Colour, Interval, KindId, Placement, Problem};

impl Board {
    /// `d4`, or `(row, col)` where the letters would run out.
    pub fn cell_name(&self, cell: CellId) -> String {
        let (row, col) = (cell / self.cols, cell % self.cols);
        match self.cols {
            ..=26 => format!("{}{}", char::from(b'a' + col as u8), self.rows - row),
            _ => self.coordinates(cell),
        }
    }

    /// `(row, col)`, from 1 at the top left.
    pub fn coordinates(&self, cell: CellId) -> String {
        format!("({}, {})", cell / self.cols + 1, cell % self.cols + 1)
    }

    /// `d4`, or `d4+e4` for several. Of many, only the first few.
    pub fn cells_name(&self, cells: &[CellId]) -> String {
        const MOST: usize = 10;
        let names = cells.iter().take(MOST).map(|&cell| self.cell_name(cell));
        let rest = (cells.len() > MOST).then(|| "...".to_owned());
        names.chain(rest).join("+")
    }
}

impl Problem {
    /// Where a placement stands.
    pub fn cells_name(&self, placement: Placement) -> String {
        self.board.cells_name(&self.cells(placement).collect::<Vec<_>>())
    }

    pub fn kind_name(&self, kind: KindId) -> String {
        let colour = self.kinds[kind as usize].colour.map(|colour| &self.colours[colour]);
        kind_name(&self.piece_of(kind).name, colour)
    }
}

/// `queen`, `black queen` or `colour 2 queen`.
pub(crate) fn kind_name(piece: &str, colour: Option<&Colour>) -> String {
    colour.map_or_else(|| piece.to_owned(), |colour| format!("{colour} {piece}"))
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => out.write_str(name),
            Self::Numbered(number) => write!(out, "colour {number}"),
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.least, self.most) {
            (0, u64::MAX) => write!(out, "any number"),
            (least, u64::MAX) => write!(out, "at least {least}"),
            (least, most) if least == most => write!(out, "{least}"),
            (0, most) => write!(out, "at most {most}"),
            (least, most) => write!(out, "{least} to {most}"),
        }
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.least, self.most) {
            (None, None) => write!(out, "any number"),
            (Some(least), None) => write!(out, "at least {least}"),
            (None, Some(most)) => write!(out, "at most {most}"),
            (Some(least), Some(most)) if least == most => write!(out, "{least}"),
            (Some(least), Some(most)) => write!(out, "{least} to {most}"),
        }
    }
}

/// What a piece's name may end in besides, whichever of them is good English.
pub(super) const PLURAL_ENDINGS: [&str; 2] = ["s", "es"];

/// Whether a word in lower case is the name of this piece, or a plural of it.
pub(crate) fn names_piece(word: &str, piece: &str) -> bool {
    word.strip_prefix(piece).is_some_and(|end| end.is_empty() || PLURAL_ENDINGS.contains(&end))
}

/// `queens`, `empresses`. A name in a script that has no such plural stays as it is.
pub(crate) fn plural(noun: &str) -> String {
    if ["s", "x", "z", "ch", "sh", "omino"].iter().any(|end| noun.ends_with(end)) {
        format!("{noun}es")
    } else if noun.ends_with(|last: char| last.is_ascii()) {
        format!("{noun}s")
    } else {
        noun.to_owned()
    }
}

/// The singular or the plural, as suits `count`.
pub(crate) fn noun(singular: &str, count: u64) -> String {
    if count == 1 { singular.to_owned() } else { plural(singular) }
}

/// `1 queen`, `8 queens`.
pub(crate) fn counted(count: u64, singular: &str) -> String {
    format!("{count} {}", noun(singular, count))
}

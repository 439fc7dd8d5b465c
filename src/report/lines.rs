//! Positions in the forms that judges and other programs read.

use super::board::end_line;
use crate::answer::{OPEN, Position};

/// Each row's column: 0 for none, commas between several, and ` | ` between kinds.
pub(super) fn columns(position: &Position, out: &mut String) {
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

/// Each cell's colour from 1, which is 1 where there are no colours, or 0 if it is empty.
pub(super) fn digits(position: &Position, out: &mut String) {
    let layout = &position.layout;
    let digit = |kind: usize| layout.kinds[kind].colour.map_or(1, |colour| colour + 1);
    for row in position.kinds().chunks(layout.cols.max(1) as usize) {
        out.extend(row.iter().map(|kind| format!("{} ", kind.map_or(0, digit))));
        end_line(out);
    }
}

/// The placement field of Forsyth-Edwards notation, with `*` where no piece may stand.
pub(super) fn fen(position: &Position, symbols: &[String], out: &mut String) {
    let (layout, kinds) = (&position.layout, position.kinds());
    // Nothing for an open cell, and empty text for one that is closed.
    let content = |cell: usize| match kinds[cell] {
        Some(kind) => Some(&*symbols[kind]),
        None => (layout.terrain_at(cell) != OPEN).then_some(""),
    };
    let cols = layout.cols as usize;
    for row in 0..layout.rows as usize {
        out.push_str(if row == 0 { "" } else { "/" });
        let cells: Vec<_> = (row * cols..(row + 1) * cols).map(content).collect();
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

fn is_fen_letter(symbol: &str) -> bool {
    matches!(symbol.as_bytes(), [letter] if letter.is_ascii_alphabetic())
}

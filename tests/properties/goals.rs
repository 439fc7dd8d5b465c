//! Random objectives, symmetries and ways to count.

use crate::board::{Cell, CellMap, ROTATIONS};
use crate::oracle::{Placed, Under};
use crate::script::{Phrase, Script};

const HUGE: i64 = 1_000_000_000_000_000;

/// Where a cell goes on a board of some size.
type Formula = (&'static str, fn(Cell, Cell) -> Cell);

/// Some keep the lines of the board, and some do not.
const MAPS: [Formula; 6] = [
    ("(col, row)", |(r, c), _| (c, r)),
    ("(rows + 1 - row, col)", |(r, c), (m, _)| (m + 1 - r, c)),
    ("(row, cols + 1 - col)", |(r, c), (_, n)| (r, n + 1 - c)),
    ("(row, col % cols + 1)", |(r, c), (_, n)| (r, c % n + 1)),
    ("(row, 2 * (col - 1) % cols + 1)", |(r, c), (_, n)| (r, 2 * (c - 1) % n + 1)),
    ("(row, col + (row == 1) * (cols + 1 - 2 * col))", |(r, c), (_, n)| {
        (r, if r == 1 { n + 1 - c } else { c })
    }),
];

impl Script<'_> {
    pub fn objective(&mut self) {
        let text = self.weights(6);
        let maximize = !self.choices.percent(35);
        self.lines.push(format!("{} {text}", if maximize { "maximize" } else { "minimize" }));
        self.model.maximize = Some(maximize);
    }

    /// Gives each placement a weight. The first four sorts of weights are small.
    fn weights(&mut self, sorts: usize) -> String {
        let (mut text, field) = match self.choices.below(sorts) {
            0 => self.grid(&[1]),
            1 => self.field(),
            2 => self.grid(&[0, 1, -1, 2]),
            3 => self.grid(&[-7, -2, 3, 11, 19, 40, 41, 97]),
            4 => self.grid(&[HUGE, HUGE - 1, HUGE + 1, HUGE - 3]),
            _ => self.grid(&[1, HUGE, -HUGE, 1 - HUGE, HUGE - 2]),
        };
        // A grid is summed over a piece's cells, and a formula speaks of the first.
        let summed = if text.starts_with('g') { usize::MAX } else { 1 };
        let kinds = &self.model.kinds;
        let mut bonuses = vec![0; kinds.len()];
        if self.choices.percent(35) {
            let piece = &kinds[self.choices.below(kinds.len())].piece;
            text = format!("{text} + 3 * {piece} - pieces");
            for (bonus, kind) in bonuses.iter_mut().zip(kinds) {
                *bonus += 3 * i64::from(kind.piece == *piece) - 1;
            }
        }
        if self.colours > 0 && self.choices.percent(25) {
            text += " - colour";
            for (bonus, kind) in bonuses.iter_mut().zip(kinds) {
                *bonus -= kind.colour.unwrap_or(0) as i64;
            }
        }
        let by_size = self.model.has_shapes() && self.choices.percent(30);
        text += if by_size { " - 2 * size" } else { "" };
        self.model.weight = Some(Box::new(move |piece: &Placed| {
            let own: i64 = piece.cells.iter().take(summed).map(|cell| field[cell]).sum();
            own + bonuses[piece.kind] - 2 * i64::from(by_size) * piece.cells.len() as i64
        }));
        text
    }

    pub fn symmetric_under(&mut self) {
        let (names, maps) = self.symmetries();
        self.model.symmetric.extend(maps.clone());
        self.rule(format!("symmetric under {names}"), move |scene| {
            let has_image = |map: &CellMap, piece: &Placed| {
                scene.holder(map[&piece.first]).is_some_and(|image| {
                    image.kind == piece.kind
                        && image.cells.len() == piece.cells.len()
                        && piece.cells.iter().all(|cell| image.cells.contains(&map[cell]))
                })
            };
            maps.iter().all(|map| scene.pieces.iter().all(|piece| has_image(map, piece)))
        });
    }

    /// A `count` whose clauses hold for whichever goal is then asked for.
    pub fn count(&mut self) {
        let mut text = "count".to_owned();
        if self.choices.percent(60) {
            let mut under = Under::default();
            let mut names = Vec::new();
            if self.colours > 0 && self.choices.percent(60) {
                under.colours = self.colours;
                names.push("colours".to_owned());
            }
            if names.is_empty() || self.choices.percent(60) {
                let (more, maps) = self.symmetries();
                under.maps = maps;
                names.push(more);
            }
            text = format!("count distinct under {}", names.join(", "));
            self.model.under = Some(under);
        }
        if self.model.maximize.is_none() && self.choices.percent(45) {
            text = format!("{text} by {}", self.weights(5));
        }
        if self.choices.percent(25) {
            let modulus = self.choices.pick(&[2, 4, 6, 7, 16, 1, i64::MAX as u64]);
            text = format!("{text} mod {modulus}");
            self.model.modulus = Some(modulus);
        }
        self.lines.push(text);
    }

    fn symmetries(&mut self) -> Phrase<Vec<CellMap>> {
        let (mut names, mut maps) = self.symmetry();
        for _ in 0..self.choices.repeats(30, 2) {
            let (name, more) = self.symmetry();
            names = format!("{names}, {name}");
            maps.extend(more);
        }
        (names, maps)
    }

    fn symmetry(&mut self) -> Phrase<Vec<CellMap>> {
        let board = &self.model.board;
        let (name, maps) = match self.choices.below(9) {
            0 | 1 => ("half turn", board.turn_maps(|&turn| turn == 3)),
            2 => ("quarter turn", board.turn_maps(|&turn| turn == 5)),
            3 => ("flips", board.turn_maps(|turn| !ROTATIONS.contains(turn))),
            4 | 5 if board.joins_cols => ("shifts", board.shift_maps()),
            4 => ("", Vec::new()),
            _ => {
                let (name, formula) = self.choices.pick(&MAPS);
                (name, Vec::from_iter(board.map(|cell| formula(cell, (board.rows, board.cols)))))
            }
        };
        match maps.is_empty() {
            true => ("turns".to_owned(), board.turn_maps(|turn| ROTATIONS.contains(turn))),
            false => (name.to_owned(), maps),
        }
    }
}

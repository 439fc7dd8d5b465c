//! A `.q` text that grows together with its model, and the phrases that statements are made of.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::board::Cell;
use crate::choices::Choices;
use crate::oracle::Model;

pub const COLOUR_NAMES: [&str; 3] = ["red", "green", "blue"];

/// Some text, and what it means.
pub type Phrase<T> = (String, T);
/// A value for each cell.
pub type Field = BTreeMap<Cell, i64>;

pub struct Script<'a> {
    pub choices: Choices<'a>,
    pub model: Model,
    pub lines: Vec<String>,
    /// Whether the phrases should keep all the board's symmetries.
    pub symmetric: bool,
    /// Whether amounts may name the cell, and `cover` is more likely.
    pub is_extended: bool,
    pub colours: usize,
    pub names_colours: bool,
}

type Formula = (&'static str, fn(Cell, Cell) -> i64);

/// Functions of a cell and the board's size. The first two are symmetric.
const FORMULAS: [Formula; 8] = [
    ("(abs(2 * row - rows - 1) + abs(2 * col - cols - 1))", |(r, c), (m, n)| {
        (2 * r - m - 1).abs() + (2 * c - n - 1).abs()
    }),
    ("min(min(row, col), min(rows - row, cols - col) + 1)", |(r, c), (m, n)| {
        r.min(c).min((m - r).min(n - c) + 1)
    }),
    ("row", |(r, _), _| r),
    ("col", |(_, c), _| c),
    ("((row + col) % 2)", |(r, c), _| (r + c) % 2),
    ("((row - col) % 3)", |(r, c), _| (r - c).rem_euclid(3)),
    ("((col - 2) / 2)", |(_, c), _| (c - 2).div_euclid(2)),
    ("abs(row < 2 or not col != 2)", |(r, c), _| (r < 2 || c == 2).into()),
];

impl Script<'_> {
    pub fn text(&self) -> String {
        self.lines.join("\n") + "\n"
    }

    /// A field with few values.
    pub fn field(&mut self) -> Phrase<Field> {
        if self.choices.percent(30) {
            return self.grid(&[0, 1, 2, 3]);
        }
        let among = if self.symmetric { 2 } else { FORMULAS.len() };
        let (text, formula) = self.choices.pick(&FORMULAS[..among]);
        let board = &self.model.board;
        let value = |cell| (cell, formula(cell, (board.rows, board.cols)));
        (text.to_owned(), board.cells().map(value).collect())
    }

    /// A new grid of these values, which keeps every symmetry, one, or none.
    pub fn grid(&mut self, values: &[i64]) -> Phrase<Field> {
        let board = &self.model.board;
        if board.cols < 2 || board.rows == 0 {
            // A line with one number on it would be read as one cell a digit.
            let value = self.choices.pick(values);
            let field = board.cells().map(|cell| (cell, value));
            return (format!("(0 * row + {value})"), field.collect());
        }
        let turns: Vec<_> = match self.symmetric {
            true => board.turns().collect(),
            false => vec![self.choices.below(board.turns().end)],
        };
        let mut field = Field::new();
        for cell in board.cells() {
            let mut images = turns.iter().map(|&turn| board.turn(turn, cell));
            let known = images.find_map(|image| field.get(&image).copied());
            field.insert(cell, known.unwrap_or_else(|| self.choices.pick(values)));
        }
        let words: Vec<_> = field.values().map(i64::to_string).collect();
        let rows: Vec<_> = (words.chunks(board.cols as usize)).map(|row| row.join(" ")).collect();
        let (name, rows) = (format!("g{}", self.lines.len()), rows.join("\n"));
        if self.lines.iter().any(|line| line.starts_with("input")) || self.choices.percent(70) {
            self.lines.push(format!("grid {name} {{\n{rows}\n}}"));
        } else {
            let layout = format!("{name}[{}, {}]", board.rows, board.cols);
            let statements = format!("input {layout}\ndata {{\n{rows}\n}}");
            self.lines.push(statements);
        }
        (name, field)
    }

    /// A few cells, by name or by a condition.
    pub fn few_cells(&mut self) -> Phrase<Vec<Cell>> {
        let board = &self.model.board;
        let all: Vec<_> = board.cells().collect();
        if all.is_empty() || self.choices.percent(25) {
            return self.condition("==");
        }
        let mut cells = vec![self.choices.pick(&all)];
        if self.symmetric {
            cells = board.turns().map(|turn| board.turn(turn, cells[0])).collect();
        } else if self.choices.percent(40) {
            cells.push(self.choices.pick(&all));
        }
        let chess = self.choices.percent(50);
        let name = |&(row, col): &Cell| match chess {
            true => format!("{}{}", char::from(b'`' + col as u8), board.rows + 1 - row),
            false => format!("({row}, {col})"),
        };
        let names: Vec<_> = cells.iter().map(name).collect();
        (format!(" at {}", names.join(", ")), cells)
    }

    /// Every cell, or with this chance most of them.
    pub fn most_cells(&mut self, chance: usize) -> Phrase<Vec<Cell>> {
        match self.choices.percent(chance) {
            true => self.condition("!="),
            false => (String::new(), self.model.board.cells().collect()),
        }
    }

    fn condition(&mut self, comparison: &str) -> Phrase<Vec<Cell>> {
        let (text, field) = self.field();
        let values: Vec<_> = field.values().copied().chain([0]).collect();
        let value = self.choices.pick(&values);
        let selects = |cell: &Cell| (field[cell] == value) == (comparison == "==");
        let cells = field.keys().copied().filter(selects).collect();
        (format!(" where {text} {comparison} {value}"), cells)
    }

    /// An amount that admits `number`, and with this chance nothing else.
    pub fn amount(&mut self, number: usize, exact: usize) -> Phrase<RangeInclusive<usize>> {
        if self.choices.percent(exact) {
            return (number.to_string(), number..=number);
        }
        let (least, most) = (self.choices.below(number + 1), number + self.choices.below(2));
        match self.choices.below(5) {
            0 | 1 => ("any".to_owned(), 0..=usize::MAX),
            2 => (format!("at most {most}"), 0..=most),
            3 => (format!("at least {least}"), least..=usize::MAX),
            _ => (format!("{least}..{most}"), least..=most),
        }
    }

    /// The name of a kind's colour and a space, or nothing.
    pub fn colour_of(&self, kind: usize) -> String {
        let colour = self.model.kinds[kind].colour.filter(|_| self.names_colours);
        colour.map_or(String::new(), |colour| format!("{} ", COLOUR_NAMES[colour - 1]))
    }

    /// A group and its kinds.
    pub fn group(&mut self) -> Phrase<Vec<usize>> {
        let kinds = &self.model.kinds;
        let sample = self.choices.below(kinds.len());
        let by_piece = self.choices.percent(60);
        let by_colour = self.colours > 0 && self.choices.percent(60);
        let matches = |&kind: &usize| {
            (!by_piece || kinds[kind].piece == kinds[sample].piece)
                && (!by_colour || kinds[kind].colour == kinds[sample].colour)
        };
        let colour = match by_colour {
            true => self.colour_of(sample),
            false => String::new(),
        };
        let piece = match by_piece {
            true => &kinds[sample].piece,
            false if by_colour && self.names_colours => self.choices.pick(&["", "pieces"]),
            false => "pieces",
        };
        let mut text = format!("{colour}{piece}").trim().to_owned();
        if let Some(number) = kinds[sample].colour.filter(|_| by_colour && !self.names_colours) {
            text += &format!(" of colour {number}");
        }
        (text, (0..kinds.len()).filter(matches).collect())
    }
}

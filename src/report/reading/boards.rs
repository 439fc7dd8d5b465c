//! Placements, as boards, digits, columns or JSON.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;
use serde::Deserialize;

use super::cells::{Cells, without_trimmings};
use super::places::{self, Numbered, Piece};
use super::{Claim, Notation, is_columns, misread, squeezed};
use crate::answer::{BLOCKED, Layout, OPEN, WALL};
use crate::problem::{CellId, Colour, KindId, Placement, Problem, counted};
use crate::report::tiles::TAG;
use crate::report::{Artist, Look, symbols};
use crate::text::{Error, Result, Source, quote};

/// The kinds that each word may stand for; none for an empty cell.
type Vocabulary = HashMap<String, Vec<KindId>>;

pub(super) struct BoardNotation<'a> {
    problem: &'a Problem,
    layout: Arc<Layout>,
    symbols: Vocabulary,
    digits: Vocabulary,
    /// The kinds that have shapes.
    shaped: Vec<KindId>,
    /// As it stands under a terminal's board.
    legend: String,
}

#[derive(Deserialize)]
pub(super) struct JsonPiece {
    row: i64,
    col: i64,
    piece: String,
    colour: Option<Colour>,
    cells: Option<Vec<(i64, i64)>>,
    #[serde(default)]
    links: Vec<(i64, i64)>,
}

impl<'a> BoardNotation<'a> {
    pub fn new(problem: &'a Problem, layout: Arc<Layout>) -> Self {
        let empty = [OPEN, BLOCKED, WALL, '·', '×'].map(|mark| (mark.to_string(), Vec::new()));
        let mut symbols = HashMap::from(empty);
        for words in [symbols::pictorial(&layout, false), symbols::plain(&layout)] {
            symbols.extend(words.into_iter().zip((0..).map(|kind| vec![kind])));
        }
        let digit = |colour: Option<usize>| colour.map_or(1, |colour| colour + 1).to_string();
        let mut digits =
            layout.kinds.iter().map(|kind| digit(kind.colour)).zip(0..).into_group_map();
        digits.insert("0".to_owned(), Vec::new());
        let shaped = (0..).zip(&problem.kinds).filter(|(_, kind)| kind.shaped.is_some());
        let shaped = shaped.map(|(id, _)| id).collect();
        let legend = squeezed(&Artist::new(&layout, Look::Terminal).legend());
        Self { problem, layout, symbols, digits, shaped, legend }
    }

    fn cell(&self, row: i64, col: i64) -> Result<CellId, String> {
        let Layout { rows, cols, .. } = *self.layout;
        if !(1..=rows.into()).contains(&row) || !(1..=cols.into()).contains(&col) {
            return Err(format!("row {row}, column {col} is off the {rows} x {cols} board"));
        }
        Ok((row as u32 - 1) * cols + col as u32 - 1)
    }

    /// The one of these kinds that can stand on the cells. If none can, the checker says why.
    fn placement(&self, kinds: &[KindId], cells: &[CellId]) -> Result<Placement, String> {
        let problem = self.problem;
        let placements = || kinds.iter().filter_map(|&kind| problem.placement_on(kind, cells));
        let usable: Vec<_> = placements().filter(|&it| problem.is_usable(it)).collect();
        let shown = || problem.board.cells_name(cells);
        match (&usable[..], kinds, placements().next()) {
            ([only], ..) => Ok(*only),
            ([], [_], Some(unusable)) => Ok(unusable),
            ([], [kind], None) => {
                Err(format!("no {} has the shape of {}", problem.kind_name(*kind), shown()))
            }
            ([], ..) => Err(format!("no piece fits on {}", shown())),
            _ => Err(format!("this does not say which piece stands on {}", shown())),
        }
    }

    fn board(&self, source: &Source, lines: &[&str]) -> Result<Claim<Piece>> {
        let (first_line, line_count) = (lines[0], lines.len());
        let lines = without_trimmings(&self.layout, lines);
        let has_ranks = lines.len() < line_count;
        let has_room =
            self.problem.objective.is_some() && lines.len() > self.layout.rows.max(1) as usize;
        let value = lines.first().and_then(|line| line.parse().ok()).filter(|_| has_room);
        let rows = &lines[usize::from(value.is_some())..];
        let cells = Cells::read(&self.layout, source, rows, has_ranks)?;
        let is_in = |words: &Vocabulary| cells.words.iter().all(|&word| words.contains_key(word));
        let is_digits = !self.has_links() && is_in(&self.digits) && !is_in(&self.symbols);
        let words = if is_digits { &self.digits } else { &self.symbols };
        let mut numbered = Vec::new();
        let (mut chosen, mut seen) = (Vec::new(), vec![false; cells.words.len()]);
        for (cell, &word) in cells.words.iter().enumerate() {
            if let Some(number) = self.numbered(cell, word) {
                numbered.push(number);
                continue;
            }
            let kinds = match words.get(word.split(TAG).next().unwrap_or(word)) {
                _ if seen[cell] => continue,
                Some(kinds) => kinds,
                None if self.layout.clue(cell) == Some(word) => continue,
                // People write a tiling with a letter or a number for each tile.
                None if !self.shaped.is_empty() && !cells.is_framed() => &self.shaped,
                None => return Err(self.unknown_symbol(source, word)),
            };
            let held = match kinds.iter().any(|kind| self.shaped.contains(kind)) {
                true => cells.piece_from(cell, &mut seen),
                false if kinds.is_empty() => continue,
                false => vec![cell as CellId],
            };
            chosen.push(self.placement(kinds, &held).map_err(|why| {
                let error = misread(source, word, why);
                match held.len() > 1 && !cells.is_framed() {
                    true => error.with_note("cells that touch and are written alike are one piece"),
                    false => error,
                }
            })?);
        }
        let mut chosen = chosen.into_iter().map(Piece::from).collect();
        if !numbered.is_empty() {
            let pieces = places::interpret(self.problem, chosen, numbered, value);
            chosen = pieces.map_err(|why| misread(source, first_line, why))?;
        }
        Ok(Claim { chosen, value, span: source.span_of(first_line) })
    }

    fn has_links(&self) -> bool {
        self.problem.connections.iter().any(|connection| connection.has_links())
    }

    /// The word as the place of a linked piece, if it can be that.
    fn numbered(&self, cell: usize, word: &str) -> Option<Numbered> {
        let place = word.parse().ok().filter(|&place| place > 0 && self.has_links())?;
        let kinds = self.symbols.get(word).into_iter().flatten().copied();
        let unlinked = kinds.filter(|&kind| self.problem.route_of(kind).is_none()).map(Some);
        let clue = (self.layout.clue(cell) == Some(word)).then_some(None);
        Some(Numbered::new(self.problem, cell as CellId, place, unlinked.chain(clue).collect()))
    }

    fn unknown_symbol(&self, source: &Source, word: &str) -> Error {
        let legend = Artist::new(&self.layout, Look::Plain).legend();
        let error =
            misread(source, word, format!("{} is not a piece of this problem", quote(word)))
                .with_note(format!("the symbols are:   . empty   {}", legend.trim_end()));
        match self.has_links() {
            true => error.with_hint("write a linked piece as its place along the way, from 1"),
            false => error,
        }
    }

    fn columns(&self, source: &Source, lines: &[&str]) -> Result<Vec<Claim<Piece>>> {
        let is_one_number = self.layout.rows == 1 && self.layout.kinds.len() == 1;
        let (mut claims, mut value) = (Vec::new(), None);
        for (index, line) in lines.iter().enumerate() {
            let may_be_value = !is_one_number || (index == 0 && lines.len() > 1);
            match line.parse() {
                Ok(number) if self.problem.objective.is_some() && may_be_value => {
                    value = Some(number)
                }
                _ => claims.push(Claim {
                    chosen: self.column_line(source, line)?,
                    value,
                    span: source.span_of(line),
                }),
            }
        }
        Ok(claims)
    }

    fn column_line(&self, source: &Source, line: &str) -> Result<Vec<Piece>> {
        let (rows, kinds) = (self.layout.rows as usize, self.layout.kinds.len());
        if line.split('|').count() != kinds {
            let message = format!(
                "expected {} of columns, one for each kind, with `|` between",
                counted(kinds as u64, "group")
            );
            return Err(misread(source, line, message));
        }
        let mut chosen = Vec::new();
        for (kind, group) in line.split('|').enumerate() {
            let found = group.split_whitespace().count();
            if found != rows {
                let message = format!(
                    "expected a column for each of {}, but found {found}",
                    counted(rows as u64, "row")
                );
                return Err(misread(source, group, message));
            }
            for (row, word) in (1..).zip(group.split_whitespace()).filter(|(_, word)| *word != "0")
            {
                for number in word.split(',') {
                    let col =
                        number.parse().map_err(|_| format!("{} is not a column", quote(number)));
                    let cell = col.and_then(|col| self.cell(row, col));
                    let cell = cell.map_err(|why| misread(source, word, why))?;
                    chosen.push(Placement::single(cell, kind as KindId).into());
                }
            }
        }
        Ok(chosen)
    }
}

impl Notation for BoardNotation<'_> {
    type Part = Piece;
    type Json = JsonPiece;

    fn decode(&self, json: JsonPiece) -> Result<Piece, String> {
        let layout = &self.layout;
        let kind = layout.kinds.iter().position(|&kind| {
            layout.pieces[kind.piece].name == json.piece
                && layout.colour_of(kind) == json.colour.as_ref()
        });
        let kind =
            kind.ok_or_else(|| format!("no {} of that colour is in play", quote(&json.piece)))?;
        let first = self.cell(json.row, json.col)?;
        let on_board = |list: &[(i64, i64)]| -> Result<Vec<CellId>, String> {
            list.iter().map(|&(row, col)| self.cell(row, col)).collect()
        };
        let cells = json.cells.as_deref().map_or(Ok(vec![first]), on_board)?;
        if cells.iter().min() != Some(&first) {
            return Err("`row` and `col` are not the first of the piece's `cells`".to_owned());
        }
        let placement = self.placement(&[kind as KindId], &cells)?;
        Ok(Piece { placement, links: on_board(&json.links)? })
    }

    fn paragraph(&self, source: &Source, lines: &[&str]) -> Result<Vec<Claim<Piece>>> {
        if lines.len() == 1 && squeezed(lines[0]) == self.legend {
            return Ok(Vec::new());
        }

        // On a terminal, an optimum stands apart from its boards.
        let is_value = self.problem.objective.is_some() && lines.len() == 1;
        let may_be_columns = (self.shaped.is_empty() && !self.has_links()) || is_value;
        match self.board(source, lines) {
            Err(_) if may_be_columns && lines.iter().all(|line| is_columns(line)) => {
                self.columns(source, lines)
            }
            board => Ok(vec![board?]),
        }
    }
}

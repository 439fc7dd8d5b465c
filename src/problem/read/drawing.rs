//! The picture of a `shape`, which means what it shows.

use itertools::Itertools;
use num_integer::Integer;
use unicode_width::UnicodeWidthStr;

use super::grid::Grid;
use super::pasted::pasted;
use super::words::characters;
use crate::problem::eval::Value;
use crate::problem::limits::MAX_PLACEMENTS;
use crate::text::{Error, ErrorKind, Result, Source, Span, quote};

const HOW_TO_DRAW: &str = "draw one row a line, with `x` for a cell and `.` for a gap";
const DOTS: [&str; 2] = [".", "·"];
/// These are gaps beside one other sign, as 0 is beside 1.
const BLANKS: [&str; 3] = ["0", "_", "-"];
const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// Each row's signs, with their columns.
type Signs<'a> = Vec<Vec<(usize, &'a str)>>;

/// The row and column of each cell that is drawn between the braces.
pub(in crate::problem) fn drawn_cells(source: &Source, block: Span) -> Result<Vec<[i64; 2]>> {
    let picture = Picture { source, text: source.slice(block) };
    if picture.text.len() > 4 * MAX_PLACEMENTS {
        let message = format!("this picture has more than the limit of {MAX_PLACEMENTS} cells");
        return Err(source.error(ErrorKind::TooLarge, block, message));
    }
    let is_list = pasted(picture.text.trim_start(), usize::MAX).is_some();
    let list = is_list.then(|| Grid::from_block(source, block)).transpose()?;
    let rows = match &list {
        Some(grid) => picture.listed(grid)?,
        None if picture.lines().any(|line| line.contains(DELIMITERS)) => picture.delimited()?,
        None => picture.drawn()?,
    };
    picture.check_not_coordinates(&rows)?;
    let gap = picture.gap_sign(&rows)?;
    let is_cell = |sign: &str| !DOTS.contains(&sign) && Some(sign) != gap;
    let cells = rows.iter().enumerate().flat_map(|(row, signs)| {
        let cells = signs.iter().filter(|(_, sign)| is_cell(sign));
        cells.map(move |&(col, _)| [row as i64, col as i64])
    });
    Ok(cells.collect())
}

struct Picture<'a> {
    source: &'a Source,
    text: &'a str,
}

impl<'a> Picture<'a> {
    /// The lines that are not blank, without the indentation that they all share.
    fn lines(&self) -> impl Iterator<Item = &'a str> {
        let lines = || self.text.lines().map(str::trim_end).filter(|line| !line.is_empty());
        let own_lines = lines().skip(usize::from(self.starts_beside_brace()));
        let margin = own_lines.map(indentation).min_by_key(|it| it.len()).unwrap_or_default();
        lines().enumerate().map(move |(index, line)| match index {
            0 if self.starts_beside_brace() => line.trim_start(),
            _ => line.strip_prefix(margin).unwrap_or(line),
        })
    }

    fn starts_beside_brace(&self) -> bool {
        self.text.lines().next().is_some_and(|line| !line.trim().is_empty())
    }

    /// A list of lists or of strings.
    fn listed<'g>(&self, grid: &'g Grid) -> Result<Signs<'g>> {
        let sign = |cell| match grid.value(cell) {
            Value::Label(label) => Ok(if label.trim().is_empty() { "." } else { label }),
            Value::Integer(0) => Ok("0"),
            Value::Integer(1) => Ok("1"),
            Value::Integer(_) => Err(self.coordinates()),
        };
        let row = |row| (0..grid.cols).map(|col| Ok((col, sign(row * grid.cols + col)?))).collect();
        (0..grid.rows).map(row).collect()
    }

    /// Cells from a spreadsheet, where an empty one is a gap.
    fn delimited(&self) -> Result<Signs<'a>> {
        let sign = |(col, field): (usize, &'a str)| {
            let sign = field.trim_matches([' ', '"']);
            match characters(sign).count() {
                0 => None,
                1 => Some(Ok((col, sign))),
                _ => Some(Err(self.error(sign, "expected one sign between these separators"))),
            }
        };
        let row = |line: &'a str| {
            // A tab beside a comma is only padding.
            let delimiters = if line.contains([',', ';']) { &DELIMITERS[..2] } else { &DELIMITERS };
            line.split(delimiters).map(str::trim).enumerate().filter_map(sign).collect()
        };
        self.lines().map(row).collect()
    }

    /// One character a cell.
    fn drawn(&self) -> Result<Signs<'a>> {
        let signs = |line| characters(line).enumerate().filter(|(_, sign)| *sign != " ").collect();
        let mut rows: Signs = self.lines().map(signs).collect();
        let all = || rows.iter().flatten();
        let has_gap_signs = all().any(|(_, it)| DOTS.contains(it) || BLANKS.contains(it));
        if has_gap_signs && rows.iter().map(Vec::len).all_equal() {
            // Every gap has its sign, so spaces are only padding.
            let renumber = |row: &mut Vec<_>| (0..).zip(row).for_each(|(col, (it, _))| *it = col);
            rows.iter_mut().for_each(renumber);
            return Ok(rows);
        }
        self.check_alignment(&rows)?;
        // In `x x x`, the cells are two columns apart.
        let pitch = all().fold(0, |pitch, (col, _)| col.gcd(&pitch)).max(1);
        rows.iter_mut().flatten().for_each(|(col, _)| *col /= pitch);
        Ok(rows)
    }

    /// Spaces can stand for gaps only where it is plain what lies under what.
    fn check_alignment(&self, rows: &Signs) -> Result<()> {
        let Some(first) = self.lines().next() else {
            return Ok(());
        };
        let is_wide = rows.iter().flatten().any(|(_, sign)| sign.width() > 1);
        if let Some(spaced) = self.lines().find(|line| is_wide && line.contains(' ')) {
            return Err(self.error(spaced, "a space is narrower than these signs"));
        }
        let Some(second) = self.lines().nth(1).filter(|_| self.starts_beside_brace()) else {
            return Ok(());
        };
        let [top, margin] = [first, second].map(|line| self.column_of(line));
        let is_clear_of_it = self.lines().skip(1).all(|line| margin + line.len() <= top);
        let is_flush = rows.iter().all(|row| row[0].0 == 0) && indentation(self.text).len() < 2;
        if top == margin || (is_clear_of_it && is_flush) {
            return Ok(());
        }
        let error = self.error(first, "it is unclear how this row lines up with the others");
        Err(error.with_hint("start the picture on the line after `{`"))
    }

    fn column_of(&self, part: &str) -> usize {
        let before = &self.source.text()[..self.source.span_of(part).start];
        before.rsplit('\n').next().unwrap_or_default().width()
    }

    /// `[[0, 1], [1, 1]]` may be two cells by row and column, or a picture of three.
    fn check_not_coordinates(&self, rows: &Signs) -> Result<()> {
        let is_pair = |row: &Vec<(usize, &str)>| {
            row.len() == 2 && row.iter().all(|(_, sign)| sign.parse::<u8>().is_ok())
        };
        match self.text.contains(',') && rows.iter().all(is_pair) && rows.iter().all_unique() {
            true => Err(self.coordinates()),
            false => Ok(()),
        }
    }

    /// The sign that stands for a gap in a picture without dots, if one does.
    fn gap_sign<'s>(&self, rows: &Signs<'s>) -> Result<Option<&'s str>> {
        let signs = rows.iter().flatten().map(|&(_, sign)| sign).unique();
        let (dots, signs): (Vec<_>, Vec<_>) = signs.partition(|sign| DOTS.contains(sign));
        let whole = self.text.trim();
        if let Some(sign) = signs.iter().find(|sign| sign.contains(['[', ']', '(', ')', '"', '\'']))
        {
            return Err(self.error(whole, format!("{} cannot be a cell of a shape", quote(sign))));
        }
        let blank = signs.iter().copied().filter(|sign| BLANKS.contains(sign)).exactly_one().ok();
        match signs[..] {
            [] | [_] => Ok(None),
            [_, _] if blank.is_some() && dots.is_empty() => Ok(blank),
            _ if blank.is_none() && !dots.is_empty() => Ok(None),
            [one, other, ..] => {
                let (one, other) = (quote(one), quote(other));
                Err(self.error(whole, format!("{one} and {other} may both be cells, or one a gap")))
            }
        }
    }

    fn coordinates(&self) -> Error {
        self.error(self.text.trim(), "these numbers may be coordinates, but a shape is a picture")
    }

    fn error(&self, text: &str, message: impl Into<String>) -> Error {
        let error = self.source.error(ErrorKind::Syntax, self.source.span_of(text), message);
        error.with_hint(HOW_TO_DRAW)
    }
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

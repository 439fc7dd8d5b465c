//! All the solutions of a run as one SVG picture.

use super::svg::Figure;
use super::{Report, svg, words};
use crate::answer::{Found, Goal, Label, Tally};
use crate::text::{Error, ErrorKind, Result};

/// A picture states its size first, so its boards wait in memory.
const MOST_BOARDS: usize = 2000;
const REMARK_HEIGHT: u32 = 24;
/// Enough for a character of a caption.
const LETTER_WIDTH: u32 = 8;

#[derive(Default)]
pub(super) struct Sheet {
    boards: Vec<Figure>,
    /// What no board shows: that a case has no solution, or was stopped.
    remarks: Vec<String>,
    label: Label,
    listed: u64,
}

impl Sheet {
    pub fn add(&mut self, found: &Found, caption: &str) -> Result<()> {
        if self.boards.len() == MOST_BOARDS {
            let message = format!("a picture holds at most {MOST_BOARDS} boards");
            return Err(Error::new(ErrorKind::Unsupported, message)
                .with_hint("draw fewer with `--find=100`, or list them in another format"));
        }
        if let Some(position) = found.position().cloned() {
            let caption = self.label.on(caption);
            self.boards.push(Figure { position, caption, marks: Vec::new(), overview: None });
        }
        Ok(())
    }

    /// The room that each board gets.
    fn tile(&self) -> (u32, u32) {
        let sizes = self.boards.iter().map(|Figure { position, caption, .. }| {
            let (width, height) = svg::size(&position.layout);
            (width.max(text_width(caption)), height)
        });
        sizes.fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)))
    }
}

fn text_width(text: &str) -> u32 {
    text.len() as u32 * LETTER_WIDTH + 2 * svg::MARGIN
}

impl Report for Sheet {
    fn begin(&mut self, label: &Label, _goal: Goal, _out: &mut String) {
        (self.label, self.listed) = (label.clone(), 0);
    }

    fn solution(&mut self, found: &Found, _out: &mut String) -> Result<()> {
        self.listed += 1;
        let value = found.value.map(|value| format!(", value {value}"));
        self.add(found, &format!("solution {}{}", self.listed, value.unwrap_or_default()))
    }

    fn end(&mut self, label: &Label, tally: &Tally, _out: &mut String) -> Result<()> {
        let answer = words::answer(tally);
        if let Some((overview, position)) =
            tally.overview.as_ref().and_then(|it| Some((it, it.position()?)))
        {
            let caption = match tally.goal {
                Goal::Forced => label.on("what all solutions share"),
                _ => label.on(&format!("heat map of {}", words::summary(tally).to_lowercase())),
            };
            let overview = Some(overview.values.clone());
            self.boards.push(Figure { position, caption, marks: Vec::new(), overview });
            return Ok(());
        } else if tally.goal == Goal::Unique {
            if let (2, [.., first, second]) = (self.listed, &mut self.boards[..]) {
                first.marks = first.position.differences(&second.position);
                second.marks = first.marks.clone();
            }
            self.remarks.push(label.on(&answer));
            return Ok(());
        }
        match &tally.best {
            Some(best) if tally.goal == Goal::Optimum => {
                self.add(best, &format!("optimum {answer}"))?
            }
            _ if !tally.complete => self.remarks.push(label.on(&format!("stopped; {answer}"))),
            _ if self.listed == 0 => {
                self.remarks.push(label.on(&words::summary(tally).to_lowercase()))
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut String) {
        let count = self.boards.len() as u32;
        let across = (1..=count).find(|n| n * n >= count).unwrap_or(1);
        let (tile_width, tile_height) = self.tile();
        let boards_height = count.div_ceil(across) * tile_height;
        let remarks = self.remarks.iter().map(|remark| text_width(remark));
        let width = remarks.fold(across * tile_width, u32::max);
        let height = boards_height + self.remarks.len() as u32 * REMARK_HEIGHT + svg::MARGIN / 2;

        svg::open(width.max(1), height, out);
        for (index, figure) in (0..).zip(&self.boards) {
            let corner = (index % across * tile_width, index / across * tile_height);
            svg::board(figure, corner, out);
        }
        for (line, remark) in (1..).zip(&self.remarks) {
            svg::caption(remark, (svg::MARGIN, boards_height + line * REMARK_HEIGHT), out);
        }
        out.push_str("</svg>\n");
    }
}

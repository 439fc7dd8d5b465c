//! Colours, and the kinds in play.

use fixedbitset::FixedBitSet;

use super::Builder;
use crate::problem::eval::Subject;
use crate::problem::limits::{MAX_KINDS, MAX_PLACEMENTS};
use crate::problem::model::{Amount, Colour, Kind, KindId};
use crate::problem::moves::MoveTable;
use crate::problem::outline::Identity;
use crate::syntax::ast::{self, Form, Place};
use crate::text::{ErrorKind, Result, Span};

impl<'a> Builder<'a> {
    pub(super) fn add_kinds(&mut self) -> Result<()> {
        self.problem.colours = self.colours()?;
        self.moves = MoveTable::complete(&self.outline.pieces, self.evaluator)?;
        let places = self.outline.forms().filter_map(|form| match form {
            Form::Place(place) => Some(place),
            _ => None,
        });
        let places: Vec<_> = places.collect();
        let mut kind_count = 0;
        for place in &places {
            kind_count += self.colours_of(place).len();
            self.check_kind_count(kind_count, place.group.span)?;
        }
        self.problem.shields.grow(kind_count);
        places.into_iter().try_for_each(|place| self.add_place(place))?;
        self.sort_placements();
        Ok(())
    }

    fn colours(&self) -> Result<Vec<Colour>> {
        for form in self.outline.forms() {
            match form {
                Form::NamedColours(names) => {
                    return Ok(names.iter().map(|it| Colour::Named(it.text.clone())).collect());
                }
                Form::NumberedColours(expr) => {
                    let count = self.evaluator.at_least(1, expr, "number of colours")?;
                    if count > MAX_KINDS as u64 {
                        let message = format!("{count} colours are past the limit of {MAX_KINDS}");
                        return Err(self.outline.source.error(
                            ErrorKind::TooLarge,
                            expr.span,
                            message,
                        ));
                    }
                    return Ok((1..=count as u32).map(Colour::Numbered).collect());
                }
                _ => {}
            }
        }
        Ok(Vec::new())
    }

    /// The colour of each kind that a `place` brings into play.
    fn colours_of(&self, place: &Place) -> Vec<Option<usize>> {
        match place.each_colour {
            Some(_) => (0..self.problem.colours.len()).map(Some).collect(),
            None => vec![self.outline.piece_and_colour(&place.group.names).1],
        }
    }

    fn check_kind_count(&self, kinds: usize, span: Span) -> Result<()> {
        let cells = self.cell_count();
        let message = if kinds > MAX_KINDS {
            format!("{kinds} kinds are past the limit of {MAX_KINDS}")
        } else if kinds.saturating_mul(cells) > MAX_PLACEMENTS {
            format!(
                "{kinds} kinds on {cells} cells are past the limit of {MAX_PLACEMENTS} placements"
            )
        } else {
            return Ok(());
        };
        Err(self.outline.source.error(ErrorKind::TooLarge, span, message))
    }

    fn add_place(&mut self, place: &'a Place) -> Result<()> {
        let amount = self.amount(&place.amount, None)?;
        let name = place.group.names.last().expect("`place` names a piece");
        let definition = self.outline.slot(name);
        let (piece, colours) = (self.piece_in_play(definition)?, self.colours_of(place));
        self.reserve(piece, colours.len(), place.group.span)?;
        for colour in colours {
            let kind = Identity { piece: definition, colour };
            let usable = match self.problem.pieces[piece].shapes.is_empty() {
                true => {
                    self.open_among(&place.cells, Subject { kind, size: 1, ..Subject::default() })?
                }
                false => FixedBitSet::with_capacity(self.cell_count()),
            };
            self.identities.push(kind);
            self.shaped.push(None);
            let (shaped, weights) = (None, Vec::new());
            self.problem.kinds.push(Kind { piece, colour, amount, usable, shaped, weights });
            if !self.problem.pieces[piece].shapes.is_empty() {
                self.lay(self.identities.len() as KindId - 1, place)?;
            }
        }
        Ok(())
    }

    /// A definition's index among the problem's pieces, which it joins if it is new.
    fn piece_in_play(&mut self, definition: usize) -> Result<usize> {
        if let Some(kind) = self.identities.iter().position(|it| it.piece == definition) {
            return Ok(self.problem.kinds[kind].piece);
        }
        let piece = self.outline.pieces[definition].piece(&self.moves, definition)?;
        self.problem.pieces.push(piece);
        Ok(self.problem.pieces.len() - 1)
    }

    /// An amount, perhaps on a cell.
    pub(super) fn amount(
        &self,
        amount: &'a ast::Amount,
        subject: Option<Subject>,
    ) -> Result<Amount> {
        let number = |expr| self.evaluator.amount(subject, expr);
        let (least, most) = match amount {
            ast::Amount::Any => (0, u64::MAX),
            ast::Amount::Exactly(expr) => number(expr).map(|exactly| (exactly, exactly))?,
            ast::Amount::AtLeast(expr) => (number(expr)?, u64::MAX),
            ast::Amount::AtMost(expr) => (0, number(expr)?),
            ast::Amount::Range([low, high]) => {
                let (least, most) = (number(low)?, number(high)?);
                if least > most {
                    let message = format!("the range {least}..{most} runs backwards");
                    let error = self.outline.error(low.span.to(high.span), message);
                    return Err(match subject {
                        Some(subject) => self.evaluator.on_cell(error, subject.cell),
                        None => error,
                    });
                }
                (least, most)
            }
        };
        Ok(Amount { least, most })
    }
}

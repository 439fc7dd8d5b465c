//! Colours, and the kinds in play.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::Builder;
use crate::problem::eval::Subject;
use crate::problem::limits::{MAX_KINDS, MAX_PLACEMENTS};
use crate::problem::model::{Amount, Colour, Interval, Kind, KindId};
use crate::problem::moves::MoveTable;
use crate::problem::outline::Identity;
use crate::syntax::ast::{self, Expr, Form, Group, Place};
use crate::text::{ErrorKind, Result, Span, quote};

impl<'a> Builder<'a> {
    pub(super) fn add_kinds(&mut self) -> Result<()> {
        self.problem.colours = self.colours()?;
        self.moves = MoveTable::complete(&self.outline.pieces, self.evaluator)?;
        let places = self.outline.statements.iter().filter_map(|it| match &it.form {
            Form::Place(place) => Some((it, place)),
            _ => None,
        });
        let mut placed = FxHashMap::default();
        for (statement, place) in places.clone() {
            self.each_round(statement, |this| this.note_kinds(place, &mut placed))?;
        }
        self.problem.shields.grow(placed.len());
        for (statement, place) in places {
            self.each_round(statement, |this| this.add_place(place))?;
        }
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

    /// The kinds that a `place` brings into play.
    fn kinds_placed(&self, place: &'a Place) -> Result<Vec<Identity>> {
        let (piece, named) = self.outline.piece_and_colour(&place.group.names);
        let colours = match (place.each_colour, &place.group.colour) {
            (Some(_), _) => (0..self.problem.colours.len()).map(Some).collect(),
            (None, Some(number)) => vec![Some(self.colour(number, None)?)],
            (None, None) => vec![named],
        };
        let piece = piece.expect("`place` names a piece");
        Ok(colours.into_iter().map(|colour| Identity { piece, colour }).collect())
    }

    /// Refuses a kind that is placed twice, and too many kinds, before any is laid out.
    fn note_kinds(&self, place: &'a Place, placed: &mut FxHashMap<Identity, Span>) -> Result<()> {
        let span = place.group.span;
        for kind in self.kinds_placed(place)? {
            if let Some(first) = placed.insert(kind, span) {
                let written = quote(&self.outline.written(span));
                let line = self.outline.source.line_of(first.start);
                let error =
                    self.outline.error(span, format!("there is already a `place` for {written}"));
                return Err(error
                    .with_note(format!("the first is on line {line}"))
                    .with_hint("use `require` or `fix` to say more about them"));
            }
        }
        self.check_kind_count(placed.len(), span)
    }

    /// The index of the colour that follows `of colour`, perhaps on a cell.
    pub(super) fn colour(&self, number: &'a Expr, subject: Option<Subject>) -> Result<usize> {
        let (value, count) =
            (self.evaluator.integer_at(subject, number)?, self.problem.colours.len());
        if (1..=count as i64).contains(&value) {
            return Ok(value as usize - 1);
        }
        let message = format!("there is no colour {value}: the colours are numbered 1 to {count}");
        let error = self.outline.error(number.span, message);
        Err(match subject {
            Some(subject) => (self.evaluator.on_cell(error, subject.cell))
                .with_hint("leave such cells out, as in `fix stone of colour clue where clue > 0`"),
            None => error,
        })
    }

    /// The kinds of a group. Only a bare `pieces` may have none.
    pub(super) fn kinds_of(&mut self, group: &'a Group, rule: Span) -> Result<Vec<KindId>> {
        self.spend(self.identities.len(), rule)?;
        let colour = group.colour.as_ref().map(|it| self.colour(it, None)).transpose()?;
        self.kinds_with(group, colour)
    }

    /// The same, where the colour after `of colour` is known.
    pub(super) fn kinds_with(&self, group: &Group, colour: Option<usize>) -> Result<Vec<KindId>> {
        let fits = |kind: Identity| {
            group.names.iter().all(|name| self.outline.meaning(name).fits(kind))
                && (colour.is_none() || colour == kind.colour)
        };
        let kinds = (0..).zip(&self.identities).filter(|&(_, &kind)| fits(kind));
        let kinds: Vec<_> = kinds.map(|(id, _)| id).collect();
        if kinds.is_empty() && (colour.is_some() || !group.names.is_empty()) {
            let written = quote(&self.outline.written(group.span));
            let message = format!("no `place` statement brings {written} into play");
            return Err(self.outline.error(group.span, message));
        }
        Ok(kinds)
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
        let kinds = self.kinds_placed(place)?;
        let piece = self.piece_in_play(kinds[0].piece)?;
        for kind @ Identity { colour, .. } in kinds {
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

    /// An amount of pieces, perhaps on a cell.
    pub(super) fn amount(
        &self,
        amount: &'a ast::Amount,
        subject: Option<Subject>,
    ) -> Result<Amount> {
        let number = |expr| self.evaluator.amount(subject, expr).map(u64::cast_signed);
        let Interval { least, most } = self.ends(amount, subject, number)?;
        Ok(Amount {
            least: least.map_or(0, i64::cast_unsigned),
            most: most.map_or(u64::MAX, i64::cast_unsigned),
        })
    }

    /// The ends that an amount states, each worked out by `number`.
    pub(super) fn ends(
        &self,
        amount: &'a ast::Amount,
        subject: Option<Subject>,
        number: impl Fn(&'a Expr) -> Result<i64>,
    ) -> Result<Interval> {
        let (least, most) = match amount {
            ast::Amount::Any => (None, None),
            ast::Amount::Exactly(expr) => number(expr).map(|it| (Some(it), Some(it)))?,
            ast::Amount::AtLeast(expr) => (Some(number(expr)?), None),
            ast::Amount::AtMost(expr) => (None, Some(number(expr)?)),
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
                (Some(least), Some(most))
            }
        };
        Ok(Interval { least, most })
    }
}

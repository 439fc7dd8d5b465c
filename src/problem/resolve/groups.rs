//! The statements that name kinds, and which kinds are in play.

use rustc_hash::FxHashSet;

use super::Resolver;
use super::expr::Context;
use crate::problem::limits::MAX_KINDS;
use crate::problem::outline::Meaning;
use crate::syntax::ast::{
    Amount, Cells, Connect, Counted, Group, Name, Place, Relation, Require, Route, Tally, Target,
};
use crate::syntax::lacking;
use crate::text::{ErrorKind, Result, Span};

/// The `place` statements, and the mentions of kinds that they must bear out.
#[derive(Default)]
pub(super) struct Play<'a> {
    /// Each piece, with its colour if that is given by name.
    placed: FxHashSet<(usize, Option<usize>)>,
    expected: Vec<(Span, &'a [Name])>,
}

impl<'a> Play<'a> {
    /// Some kind must fit all of these names, though its `place` may come later.
    pub fn expect(&mut self, span: Span, names: &'a [Name]) {
        self.expected.push((span, names));
    }

    /// Whether a `place` statement may give a kind of this piece and colour; `None` is any.
    fn has(&self, piece: Option<usize>, colour: Option<usize>) -> bool {
        let agree = |a: Option<usize>, b: Option<usize>| a.zip(b).is_none_or(|(a, b)| a == b);
        self.placed.iter().any(|kind| agree(piece, Some(kind.0)) && agree(colour, kind.1))
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn place(&mut self, place: &'a Place) -> Result<()> {
        self.constants(place.amount.exprs())?;
        let span = place.group.span;
        let (piece, colour) = self.one_piece(&place.group, "place")?;
        self.colour_number(&place.group, Context::Constant)?;
        place.each_colour.into_iter().try_for_each(|each| self.need_colours(each))?;
        let ways = [colour.is_some(), place.group.colour.is_some(), place.each_colour.is_some()];
        match ways.into_iter().filter(|&it| it).count() {
            0 if self.has_colours => {
                let message =
                    format!("this `place` does not say which colour of {}", self.quoted(span));
                let hint =
                    "name a colour before the piece, or add `of colour 1` or `of each colour`";
                return Err(self.error(span, message).with_hint(hint));
            }
            0 | 1 => {}
            _ => {
                let message = "this `place` gives the colour in two ways";
                return Err(self.error(place.each_colour.unwrap_or(span), message));
            }
        }
        if self.play.placed.len() == MAX_KINDS {
            let message = format!("there are more than the limit of {MAX_KINDS} kinds");
            return Err(self.outline.source.error(ErrorKind::TooLarge, span, message));
        }
        self.play.placed.insert((piece, colour));
        self.cells(&place.cells, Context::Placement)
    }

    pub(super) fn fix(&mut self, group: &'a Group, cells: &'a Cells) -> Result<()> {
        self.one_piece(group, "fix")?;
        self.colour_number(group, Context::Cell)?;
        self.play.expect(group.span, &group.names);
        self.cells(cells, Context::Placement)
    }

    pub(super) fn require(&mut self, require: &'a Require) -> Result<()> {
        let context = if require.keys.is_empty() { Context::Constant } else { Context::Placement };
        self.amount_of(&require.amount, &require.counted, context)?;
        require.keys.iter().try_for_each(|key| self.key(key))?;
        self.cells(&require.cells, Context::Placement)
    }

    pub(super) fn tally(&mut self, tally: &'a Tally) -> Result<()> {
        let context = match &tally.target {
            Target::Group(group) => self.group(group).map(|()| Context::Placement)?,
            Target::Cell | Target::EmptyCell => Context::Target,
        };
        self.amount_of(&tally.amount, &tally.counted, context)?;
        if let Relation::Around(moves) = &tally.relation {
            self.neighbourhood(moves)?;
        }
        self.cells(&tally.cells, Context::Target)
    }

    pub(super) fn connect(&mut self, connect: &'a Connect) -> Result<()> {
        connect.group.iter().try_for_each(|group| self.group(group))?;
        connect.moves.iter().try_for_each(|moves| self.neighbourhood(moves))?;
        match &connect.route {
            Some(Route::Path { ending: Some(cells) }) => self.cells(cells, Context::Cell),
            _ => Ok(()),
        }
    }

    /// The group comes first: in `require stones connected`, the fault is not with the amount.
    fn amount_of(
        &mut self,
        amount: &'a Amount,
        counted: &'a Counted,
        context: Context,
    ) -> Result<()> {
        self.group(&counted.group)?;
        counted.value.iter().try_for_each(|value| self.expr(value, Context::Objective))?;
        amount.exprs().iter().try_for_each(|expr| self.expr(expr, context))
    }

    pub(super) fn group(&mut self, group: &'a Group) -> Result<()> {
        self.play.expect(group.span, &group.names);
        self.group_names(group)?;
        self.colour_number(group, Context::Constant)
    }

    /// What follows `of colour`.
    fn colour_number(&mut self, group: &'a Group, context: Context) -> Result<()> {
        let Some(number) = &group.colour else { return Ok(()) };
        self.need_colours(number.span)?;
        self.expr(number, context)
    }

    pub(super) fn check_in_play(&self) -> Result<()> {
        // Without any `place`, that is the mistake to report.
        let expected = self.play.expected.iter().filter(|_| !self.play.placed.is_empty());
        for &(span, names) in expected {
            let (piece, colour) = self.outline.piece_and_colour(names);
            if !self.play.has(piece, colour) {
                let message =
                    format!("no `place` statement brings {} into play", self.quoted(span));
                return Err(self.error(span, message));
            }
        }
        Ok(())
    }

    /// The piece, and perhaps the colour, of a group that must name a piece.
    fn one_piece(&mut self, group: &Group, statement: &str) -> Result<(usize, Option<usize>)> {
        self.group_names(group)?;
        match self.outline.piece_and_colour(&group.names) {
            (Some(piece), colour) => Ok((piece, colour)),
            (None, _) => {
                let message = format!("`{statement}` needs the name of a piece, such as `queen`");
                Err(self.error(group.span, message))
            }
        }
    }

    /// A group is a piece, a colour, or a colour and then a piece.
    fn group_names(&mut self, group: &Group) -> Result<()> {
        match group.names.as_slice() {
            [colour, piece] => {
                if let Some(Meaning::Piece(_)) = self.mention(colour)? {
                    if let Some(error) = lacking(&self.outline.source, piece.span) {
                        return Err(error);
                    }
                    let message =
                        format!("{} cannot follow the name of a piece", self.quoted(piece.span));
                    let error = self.error(piece.span, message);
                    let error =
                        error.with_hint("a colour goes before the piece, as in `black queens`");
                    return Err(error.suggest(
                        &piece.text,
                        ["at", "where", "per", "of", "and", "around", "attacking"],
                    ));
                }
                self.part(colour, true, false)?;
                self.part(piece, false, true)
            }
            [only] => self.part(only, true, !group.ends_in_pieces),
            _ => Ok(()),
        }
    }

    /// One name of a group, which may be a colour, a piece or either.
    fn part(&mut self, name: &Name, colour: bool, piece: bool) -> Result<()> {
        let fits = |meaning| match meaning {
            Meaning::Colour(_) => colour,
            Meaning::Piece(_) => piece,
            _ => false,
        };
        let (wanted, hint) = match piece {
            true => ("a piece", "`qsolve pieces` lists the built-in pieces; `piece` defines more"),
            false => ("a colour", "name colours first, as in `colours black, white`"),
        };
        match self.mention(name)? {
            Some(meaning) if fits(meaning) => Ok(()),
            None | Some(Meaning::Size | Meaning::Shape | Meaning::Here) => {
                Err(self.undefined(name, hint, fits, &["pieces"]))
            }
            Some(_) => {
                let message = format!("{} is not {wanted}", self.quoted(name.span));
                Err(self.scope.note_definition(self.error(name.span, message), name))
            }
        }
    }
}

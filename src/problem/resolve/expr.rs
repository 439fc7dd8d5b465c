//! Which names an expression may use, by where it stands.

use super::Resolver;
use crate::error::Result;
use crate::problem::outline::Meaning;
use crate::source::Span;
use crate::syntax::ast::{Amount, Cells, Expr, Key, Name, Operator, Term, Word};

/// Where an expression stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    /// It has one value in a case.
    Constant,
    /// It has a value on each cell.
    Cell,
    /// It has a value for each kind on each cell.
    Placement,
    Objective,
    /// Inside `min`, `max` or `abs` in the objective.
    ObjectiveFunction,
}

impl<'a> Resolver<'a> {
    pub(super) fn expr(&mut self, expr: &'a Expr, context: Context) -> Result<()> {
        let inner = match &expr.term {
            Term::Name(name) => return self.name(name, context),
            Term::Word(word) => return self.word(*word, expr.span, context),
            Term::Call(..) if context == Context::Objective => Context::ObjectiveFunction,
            _ => context,
        };
        expr.operands().try_for_each(|it| self.expr(it, inner))
    }

    pub(super) fn constants(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Result<()> {
        (exprs.into_iter()).try_for_each(|expr| self.expr(expr, Context::Constant))
    }

    pub(super) fn cells(&mut self, cells: &'a Cells, context: Context) -> Result<()> {
        match cells {
            Cells::All => Ok(()),
            Cells::At(list) => self.constants(list.iter().flat_map(|it| &it.coordinates).flatten()),
            Cells::Where(condition) => self.expr(condition, context),
        }
    }

    pub(super) fn amount(&mut self, amount: &'a Amount) -> Result<()> {
        match amount {
            Amount::Any => Ok(()),
            Amount::Exactly(it) | Amount::AtLeast(it) | Amount::AtMost(it) => self.constants([it]),
            Amount::Range(ends) => self.constants(ends),
        }
    }

    pub(super) fn key(&mut self, key: &'a Key) -> Result<()> {
        for part in &key.parts {
            self.expr(part, Context::Placement)?;
            let part = part.without_brackets();
            // In a bracketed key, only a list of bare names is surely this mistake.
            let is_list =
                part.operands().all(|it| matches!(it.term, Term::Name(_) | Term::Word(_)));
            if part.outer_operator().is_some_and(Operator::is_logical)
                && (key.parts.len() == 1 || is_list)
            {
                let error = self.error(part.span, "a key cannot be an `and` or an `or`");
                return Err(error.with_hint("separate keys with commas, as in `per row, col`"));
            }
        }
        if !key.parts.iter().any(|part| self.varies(part)) {
            let message =
                "this key is the same everywhere: it names nothing of the cell or the piece";
            let hint = "use `row`, `col`, `colour` or a grid, as in `per row`";
            return Err(self.error(key.span, message).with_hint(hint));
        }
        Ok(())
    }

    fn varies(&self, expr: &Expr) -> bool {
        match &expr.term {
            Term::Name(name) => !matches!(self.outline.meaning(name), Meaning::Number(_)),
            Term::Word(word) => !matches!(word, Word::Rows | Word::Cols),
            _ => expr.operands().any(|operand| self.varies(operand)),
        }
    }

    pub(super) fn name(&mut self, name: &'a Name, context: Context) -> Result<()> {
        match self.mention(name)? {
            Some(Meaning::Number(_)) => Ok(()),
            Some(Meaning::List(_)) => self.need_cell(name.span, context),
            Some(Meaning::Grid(slot)) => {
                self.outline.grid_uses.push((slot, name.span));
                self.need_cell(name.span, context)
            }
            Some(Meaning::Colour(_)) => self.need_indicator(name.span, context),
            Some(Meaning::Piece(_)) => {
                self.play.expect(name.span, std::slice::from_ref(name));
                self.need_indicator(name.span, context)
            }
            None => {
                let is_size = |(rows, cols): (&str, &str)| rows.len() == 1 && cols.len() == 1;
                let hint = match name.text.split_once('x').is_some_and(is_size) {
                    true => "between names, `x` needs spaces, as in `n x n`",
                    false => "define it first, with `let`, `grid` or `input`",
                };
                let words =
                    ["row", "col", "column", "rows", "cols", "colour", "pieces", "any", "all"];
                Err(self.undefined(name, hint, |_| true, &words))
            }
        }
    }

    fn word(&self, word: Word, span: Span, context: Context) -> Result<()> {
        match word {
            Word::Rows | Word::Cols => self.need_board(span),
            Word::Row | Word::Col => self.need_cell(span, context),
            Word::Colour => self.need_colours(span).and(self.need_kind(span, context)),
            Word::Pieces => self.need_indicator(span, context),
        }
    }

    fn need_board(&self, span: Span) -> Result<()> {
        if self.singles.get("board").is_some_and(|board| board.end <= span.start) {
            return Ok(());
        }
        let message =
            format!("{} is not known until after the `board` statement", self.quoted(span));
        Err(self.error(span, message))
    }

    fn need_cell(&self, span: Span, context: Context) -> Result<()> {
        if context != Context::Constant {
            return Ok(());
        }
        let message = format!("{} depends on a cell, and there is none here", self.quoted(span));
        let hint = "it can be used after `where`, `per`, `maximize` and `minimize`";
        Err(self.error(span, message).with_hint(hint))
    }

    fn need_kind(&self, span: Span, context: Context) -> Result<()> {
        let hint = match context {
            Context::Constant => "a plain number is needed, such as `8` or the name of a `let`",
            Context::Cell => "`block`, `wall` and `cover` are about cells, whatever stands on them",
            _ => return Ok(()),
        };
        let message = format!("{} depends on a piece, and there is none here", self.quoted(span));
        Err(self.error(span, message).with_hint(hint))
    }

    /// For a name that is 1 or 0 on each placement.
    fn need_indicator(&self, span: Span, context: Context) -> Result<()> {
        if context != Context::ObjectiveFunction {
            return self.need_kind(span, context);
        }
        let name = self.quoted(span);
        let message = format!("{name} cannot be inside `min`, `max` or `abs` in an objective");
        Err(self
            .error(span, message)
            .with_note(format!(
                "the objective is summed piece by piece, so {name} is 1 or 0 here, not a total"
            ))
            .with_hint("to keep two groups equal, write `require as many ... as ...`"))
    }
}

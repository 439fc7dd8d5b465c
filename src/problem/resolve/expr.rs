//! Which names an expression may use, by where it stands.

use super::Resolver;
use crate::problem::limits::{MAX_FORMULA_DEPTH, MAX_FORMULA_TERMS};
use crate::problem::needs::{Formula, Needs};
use crate::problem::outline::Meaning;
use crate::syntax::ast::{Cells, Expr, Key, Name, Operator, Term, Word};
use crate::text::{ErrorKind, Result, Span};

/// Where an expression stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    /// It has one value in a case.
    Constant,
    /// It has a value on each cell.
    Cell,
    /// The same, for the cell of a target of `attacking`, `attacked by` or `around`.
    Target,
    /// It has a value for each kind on each cell.
    Placement,
    /// In `forbid`, or in a `let`: it may also look at the pieces on other cells.
    Pattern,
    /// The row or the column of such a cell.
    Index,
    Objective,
    /// Inside `min`, `max` or `abs` in the objective.
    ObjectiveFunction,
}

impl<'a> Resolver<'a> {
    pub(super) fn expr(&mut self, expr: &'a Expr, context: Context) -> Result<()> {
        let inner = match &expr.term {
            Term::Name(name) => return self.name(name, context),
            Term::Word(word) => return self.word(*word, expr.span, context),
            Term::Sum(term, repeat) => {
                return self.repetition(repeat).and_then(|()| self.expr(term, context));
            }
            Term::WordAt(word, indices) => {
                self.look(indices.len(), expr.span, context)?;
                self.word(*word, expr.span, context).map(|()| Context::Index)?
            }
            Term::Entry(name, indices) if self.mention(name)?.is_some_and(Meaning::is_of_kind) => {
                self.look(indices.len(), expr.span, context)?;
                self.name(name, context).map(|()| Context::Index)?
            }
            Term::Entry(name, indices) => {
                self.entry(name, indices.len(), expr.span).map(|()| context)?
            }
            Term::Call(function, _)
                if context == Context::Objective && function.suggests_totals() =>
            {
                Context::ObjectiveFunction
            }
            _ => context,
        };
        expr.operands().try_for_each(|it| self.expr(it, inner))?;
        if let Term::Chain(first, links) = &expr.term {
            self.note_comparisons(first, links);
        }
        Ok(())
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

    /// `let`, which gives a number or stands for its expression.
    pub(super) fn define_let(&mut self, name: &Name, expr: &'a Expr) -> Result<()> {
        self.expr(expr, Context::Pattern)?;
        let needs = self.outline.needs([expr]);
        if !needs.varies() {
            return self.define_number(name);
        }
        if needs.terms > MAX_FORMULA_TERMS || needs.depth > MAX_FORMULA_DEPTH {
            let message = format!(
                "written out in full, this is past the limit of {MAX_FORMULA_TERMS} terms nested {MAX_FORMULA_DEPTH} deep"
            );
            return Err(self.outline.source.error(ErrorKind::TooLarge, expr.span, message));
        }
        self.outline.formulas.push(Formula { expr: expr.clone(), needs });
        self.define(name, Meaning::Formula(self.outline.formulas.len() - 1))
    }

    pub(super) fn key(&mut self, key: &'a Key) -> Result<()> {
        for part in &key.parts {
            if let Term::Name(name) = &part.without_brackets().term
                && self.mention(name)? == Some(Meaning::Shape)
            {
                continue;
            }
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
        if !self.outline.needs(&key.parts).varies() {
            let message =
                "this key is the same everywhere: it names nothing of the cell or the piece";
            let hint = "use `row`, `col`, `colour` or a grid, as in `per row`";
            return Err(self.error(key.span, message).with_hint(hint));
        }
        Ok(())
    }

    /// A look at the piece on another cell, such as `stones[row, col + 1]`.
    fn look(&self, indices: usize, span: Span, context: Context) -> Result<()> {
        self.need_pattern(span, context)?;
        if indices != 2 {
            return Err(self.error(span, format!("{} needs a row and a column", self.quoted(span))));
        }
        Ok(())
    }

    /// An entry of a list or a grid.
    fn entry(&mut self, name: &Name, indices: usize, span: Span) -> Result<()> {
        let written = self.quoted(name.span);
        let message = match (self.mention(name)?, indices) {
            (Some(Meaning::Numbers(_)), 1) | (Some(Meaning::Grid(_)), 1 | 2) => return Ok(()),
            (Some(Meaning::CellList(_)), 1 | 2) => return self.need_board(span),
            (Some(Meaning::Numbers(_)), _) => format!("{written} is a list, so it takes one index"),
            (Some(Meaning::Grid(_) | Meaning::CellList(_)), _) => {
                format!("{written} is a grid, so it takes a row and a column")
            }
            (None | Some(Meaning::Size | Meaning::Shape | Meaning::Here), _) => {
                let is_table = |it| matches!(it, Meaning::Numbers(_) | Meaning::Grid(_));
                let hint = "define it first, with `grid` or `input`";
                return Err(self.undefined(name, hint, is_table, &[]));
            }
            (Some(_), _) => format!("{written} is not a list or a grid"),
        };
        Err(self.error(span, message))
    }

    /// Notes the grids that a chain compares with a literal.
    fn note_comparisons(&mut self, first: &Expr, links: &[(Operator, Expr)]) {
        let Some((Operator::Equal | Operator::Unequal, second)) = links.first() else {
            return;
        };
        for [grid, literal] in [[first, second], [second, first]] {
            let mut grid = grid.without_brackets();
            while let Term::Name(name) = &grid.term
                && let Meaning::Formula(index) = self.outline.meaning(name)
            {
                grid = self.outline.formulas[index].expr.without_brackets();
            }
            if let Term::Name(name) | Term::Entry(name, _) = &grid.term
                && let Meaning::Grid(slot) = self.outline.meaning(name)
                && let Term::Label(_) | Term::Integer(_) = literal.without_brackets().term
            {
                self.outline.comparisons.push((slot, literal.without_brackets().clone()));
            }
        }
    }

    /// The name of a `let` that stands for its expression.
    fn formula(&self, needs: Needs, span: Span, context: Context) -> Result<()> {
        if needs.looks {
            self.need_pattern(span, context)?;
        }
        if needs.cell {
            self.need_cell(span, context)?;
        }
        if needs.kind {
            self.need_kind(span, context)?;
        }
        if needs.false_total && context == Context::Objective {
            let message = format!(
                "{} has a piece or a colour inside `min`, `max` or `abs`, so an objective cannot use it",
                self.quoted(span)
            );
            let note =
                "the objective is summed piece by piece, so that is 1 or 0 there, not a total";
            return Err(self.error(span, message).with_note(note));
        }
        if needs.indicator { self.need_indicator(span, context) } else { Ok(()) }
    }

    pub(super) fn name(&mut self, name: &'a Name, context: Context) -> Result<()> {
        match self.mention(name)? {
            Some(Meaning::Number(_)) => Ok(()),
            Some(Meaning::CellList(_)) => self.need_cell(name.span, context),
            Some(Meaning::Grid(slot)) => {
                self.outline.grid_uses.push((slot, name.span));
                self.need_cell(name.span, context)
            }
            Some(Meaning::Colour(_)) => self.need_indicator(name.span, context),
            Some(Meaning::Piece(_)) => {
                self.play.expect(name.span, std::slice::from_ref(name));
                self.need_indicator(name.span, context)
            }
            Some(Meaning::Formula(index)) => {
                self.formula(self.outline.formulas[index].needs, name.span, context)
            }
            Some(Meaning::Numbers(_)) => {
                let message = format!("{} is a list, so it needs an index", self.quoted(name.span));
                let hint = format!("write `{0}[1]` or `{0}[row]`", name.text);
                Err(self.error(name.span, message).with_hint(hint))
            }
            Some(Meaning::Size) if context != Context::Constant => {
                self.need_kind(name.span, context)
            }
            Some(Meaning::Shape) if context != Context::Constant => {
                let error =
                    self.error(name.span, "`shape` can only be a key, or a whole part of one");
                Err(error.with_hint("as in `per shape` or `per (shape, colour)`"))
            }
            None | Some(Meaning::Size | Meaning::Shape | Meaning::Here) => {
                let is_size = |(rows, cols): (&str, &str)| rows.len() == 1 && cols.len() == 1;
                let hint = match name.text.split_once('x').is_some_and(is_size) {
                    _ if name.text == "first" => {
                        "say how many, as in `find first 1`, or define it with `let`"
                    }
                    true => "between names, `x` needs spaces, as in `n x n`",
                    false => "define it first, with `let`, `grid` or `input`",
                };
                let words =
                    ["row", "col", "column", "rows", "cols", "colour", "pieces", "any", "all"];
                Err(self.undefined(name, hint, |it| it != Meaning::Here, &words))
            }
        }
    }

    pub(super) fn word(&self, word: Word, span: Span, context: Context) -> Result<()> {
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
        let hint = "it can be used after `where`, `per`, `maximize` and `minimize`, and in the amount before `per` or `each`";
        Err(self.error(span, message).with_hint(hint))
    }

    fn need_kind(&self, span: Span, context: Context) -> Result<()> {
        let hint = match context {
            Context::Constant => "a plain number is needed, such as `8` or the name of a `let`",
            Context::Cell => "this statement is about cells, whatever stands on them",
            Context::Target => "this speaks of the target's cell, whatever stands on it",
            Context::Index => "which cell is looked at cannot depend on the pieces",
            _ => return Ok(()),
        };
        let message = format!("{} depends on a piece, and there is none here", self.quoted(span));
        Err(self.error(span, message).with_hint(hint))
    }

    fn need_pattern(&self, span: Span, context: Context) -> Result<()> {
        let hint = match context {
            Context::Pattern => return Ok(()),
            Context::Index => "which cell is looked at cannot depend on the pieces",
            _ => {
                "only the expression after `forbid` can, as in `forbid stones and stones[row, col + 1]`"
            }
        };
        let message = format!("{} looks at the piece on another cell", self.quoted(span));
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

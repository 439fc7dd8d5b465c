//! Goals, symmetries and `print`.

use super::Resolver;
use super::expr::Context;
use crate::problem::model::Field;
use crate::problem::outline::{Meaning, Outline, print_field};
use crate::syntax::ast::{Chunk, Form, Goal, Motion, Name, Print, Symmetry, Word};
use crate::text::Result;

impl<'a> Resolver<'a> {
    pub(super) fn goal(&mut self, goal: &'a Goal) -> Result<()> {
        match goal {
            Goal::Count(count) => {
                count.under.iter().try_for_each(|it| self.symmetry(it))?;
                count.by.iter().try_for_each(|sum| self.expr(sum, Context::Objective))?;
                self.constants(&count.modulus)
            }
            Goal::Find(most) => self.constants(most),
            Goal::First(most) => self.constants([most]),
            Goal::All => Ok(()),
        }
    }

    pub(super) fn symmetric(&mut self, symmetries: &'a [Symmetry]) -> Result<()> {
        if let Some(colours) = symmetries.iter().find(|it| matches!(it.motion, Motion::Colours)) {
            let message = "`colours` is a symmetry only for `count distinct under`";
            return Err(self.error(colours.span, message));
        }
        symmetries.iter().try_for_each(|it| self.symmetry(it))
    }

    fn symmetry(&mut self, symmetry: &'a Symmetry) -> Result<()> {
        match &symmetry.motion {
            Motion::Colours => self.need_colours(symmetry.span),
            Motion::Map(image) => image.iter().try_for_each(|it| self.expr(it, Context::Cell)),
            _ => Ok(()),
        }
    }

    /// A field that is the name of a number gets that meaning, and the others get none.
    pub(super) fn print(&mut self, print: &'a Print) -> Result<()> {
        for name in fields(&print.text).chain(print.otherwise.iter().flat_map(|it| fields(it))) {
            let meaning = self.scope.look_up(&self.outline.source, name)?;
            match (meaning, name.text.as_str()) {
                (Some(Meaning::Number(_)), _) => self.outline.meanings[name.index] = meaning,
                (_, "rows" | "cols") => self.word(Word::Rows, name.span, Context::Constant)?,
                (_, word) if print_field(word).is_some() => {}
                (None | Some(Meaning::Size | Meaning::Shape | Meaning::Here), _) => {
                    let hint = "the fields are `{case}`, `{count}`, `{value}`, `{board}`, \
                                `{columns}`, `{digits}` and the names of numbers";
                    let fields = ["case", "count", "value", "board", "columns", "digits"];
                    let is_number = |it| matches!(it, Meaning::Number(_));
                    return Err(self.undefined(name, hint, is_number, &fields));
                }
                (Some(_), _) => {
                    let message = format!(
                        "{} is not a number, so it cannot be printed",
                        self.quoted(name.span)
                    );
                    return Err(self.error(name.span, message));
                }
            }
        }
        Ok(())
    }
}

/// Whether the goal, the objective and `print` suit each other.
pub(super) fn check_together(outline: &Outline) -> Result<()> {
    let span_of = |wanted: fn(&Form) -> bool| {
        outline.statements.iter().find(|it| wanted(&it.form)).map(|it| it.span)
    };
    let by = span_of(|it| matches!(it, Form::Goal(Goal::Count(count)) if count.by.is_some()));
    let clash = |other, what: &str, hint: &str| match by.zip(other) {
        Some((by, other)) => {
            let second = std::cmp::max_by_key(by, other, |span| span.start);
            let error = outline.error(second, format!("`count by` cannot go with {what}"));
            Err(error.with_hint(hint))
        }
        None => Ok(()),
    };
    let objective = span_of(|it| matches!(it, Form::Objective(_)));
    clash(objective, "an objective", "keep one; a plain `count` counts the optimal solutions")?;
    let print = span_of(|it| matches!(it, Form::Print(_)));
    clash(print, "`print`", "`count by` prints a line for each total, or with `-q` one line")?;
    outline.print().map_or(Ok(()), |print| check_fields(outline, print))
}

fn check_fields(outline: &Outline, print: &Print) -> Result<()> {
    let has_objective = outline.objective().is_some();
    let counts = outline.goal().map_or(!has_objective, |it| matches!(it, Goal::Count(_)));
    let otherwise = print.otherwise.iter().flat_map(|it| fields(it)).map(|it| (it, false));
    for (name, is_solved) in fields(&print.text).map(|it| (it, true)).chain(otherwise) {
        let why = match print_field(&name.text).filter(|_| outline.meanings[name.index].is_none()) {
            Some(Field::Count) if !counts => "the goal is not `count`",
            Some(Field::Value) if !has_objective => "there is no `maximize` or `minimize`",
            Some(Field::Board | Field::Columns | Field::Digits) if counts => {
                "a count has no solution to show"
            }
            Some(Field::Value | Field::Board | Field::Columns | Field::Digits) if !is_solved => {
                "the `else` text stands where there is no solution"
            }
            _ => continue,
        };
        let message = format!("`{{{}}}` cannot be filled, because {why}", name.text);
        return Err(outline.error(name.span, message));
    }
    Ok(())
}

fn fields(text: &[Chunk]) -> impl Iterator<Item = &Name> {
    text.iter().filter_map(|chunk| match chunk {
        Chunk::Field(name) => Some(name),
        Chunk::Text(_) => None,
    })
}

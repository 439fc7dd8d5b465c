//! A label that is compared with a grid, and does not occur in it.
//!
//! Where the grid has a look-alike in its place, that is an error. Otherwise the comparison is
//! simply false, as it is for the walls of a map that has none.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::grid::Grid;
use super::likeness::{is_slip, skeleton};
use super::words::characters;
use crate::problem::eval::{Value, Values};
use crate::problem::limits::MAX_WARNINGS;
use crate::problem::outline::Outline;
use crate::stop::Pace;
use crate::syntax::ast::{Content, Expr, Item, Term};
use crate::text::{Error, Result, Span, Warning};

/// Checks the grids of each case against the values that the problem compares them with.
pub(in crate::problem) struct Comparisons<'a> {
    outline: &'a Outline,
    grids: Vec<Compared<'a>>,
}

struct Compared<'a> {
    slot: usize,
    /// The values that it is compared with, and where, in the order of the file.
    literals: Vec<(Value<'a>, Span)>,
    /// The characters that `input` allows in it. None if it names none.
    declared: Vec<&'a str>,
    /// The labels among the literals that no case has had so far.
    unseen: FxHashSet<&'a str>,
    /// A grid that all cases share is looked at once.
    last: Option<Arc<Grid>>,
}

impl<'a> Comparisons<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        let by_slot = outline.comparisons.iter().into_group_map_by(|(slot, _)| *slot);
        let grids = by_slot.into_iter().sorted_by_key(|(slot, _)| *slot).map(|(slot, found)| {
            let literals = found.iter().filter_map(|(_, it)| Some((value_of(it)?, it.span)));
            let literals: Vec<_> = literals.unique_by(|(value, _)| *value).collect();
            let unseen = literals.iter().filter_map(|(value, _)| value.label()).collect();
            Compared { slot, literals, declared: declared(outline, slot), unseen, last: None }
        });
        Self { outline, grids: grids.collect() }
    }

    pub fn check(&mut self, values: &Values, pace: &Pace) -> Result<()> {
        for compared in &mut self.grids {
            let Some(grid) = &values.grids[compared.slot] else { continue };
            let last = compared.last.replace(Arc::clone(grid));
            if !last.is_some_and(|last| Arc::ptr_eq(&last, grid)) {
                compared.check(self.outline, grid, pace)?;
            }
        }
        Ok(())
    }

    /// One for each label that is in none of the cases, unless `input` declares it.
    pub fn warnings(&self) -> Vec<Warning> {
        let grids = self.grids.iter().filter(|it| it.last.is_some() && it.declared.is_empty());
        let unseen = grids.flat_map(|grid| {
            let is_unseen = |value: Value| value.label().is_some_and(|it| grid.unseen.contains(it));
            grid.literals.iter().filter(move |(value, _)| is_unseen(*value))
        });
        let warning = |&(label, span): &(Value, Span)| {
            Warning::new(format!("\"{label}\" occurs nowhere in the grid that it is compared with"))
                .at(&self.outline.source, span)
        };
        unseen.map(warning).take(MAX_WARNINGS).collect()
    }
}

impl Compared<'_> {
    fn check(&mut self, outline: &Outline, grid: &Grid, pace: &Pace) -> Result<()> {
        let mut held = FxHashSet::default();
        let mut in_order = Vec::new();
        for value in (0..grid.rows * grid.cols).map(|cell| grid.value(cell)).dedup() {
            pace.advance(1)?;
            if held.insert(value) {
                in_order.push(value);
            }
        }
        self.unseen.retain(|&label| !held.contains(&Value::Label(label)));

        // A problem that names both of two look-alikes, or declares both, tells them apart.
        let is_declared = |value: Value| self.declared.contains(&value.to_string().as_str());
        let absent = self.literals.iter().filter(|it| !held.contains(&it.0) && !is_declared(it.0));
        let absent: Vec<_> = absent.collect();
        if absent.is_empty() {
            return Ok(());
        }
        let named: FxHashSet<_> = self.literals.iter().map(|(value, _)| *value).collect();
        let by_skeleton: FxHashMap<_, _> =
            absent.iter().map(|&it| (skeleton(&it.0.to_string()), it)).collect();
        for found in in_order.into_iter().filter(|value| !named.contains(value)) {
            pace.advance(absent.len())?;
            let text = found.to_string();
            let is_near = |value: Value| value.label().is_some_and(|label| is_slip(label, &text));
            let twin = by_skeleton.get(&skeleton(&text));
            if let Some(&&literal) = twin.or_else(|| absent.iter().find(|it| is_near(it.0))) {
                return Err(look_alike(outline, literal, grid, found));
            }
        }
        match absent.iter().find(|it| it.0.label().is_some() && !self.declared.is_empty()) {
            Some((label, span)) => Err(outline
                .error(*span, format!("\"{label}\" cannot occur in this grid"))
                .with_note(format!("`input` allows only \"{}\"", self.declared.concat()))
                .with_hint("compare with one of those, or add it to them")),
            None => Ok(()),
        }
    }
}

fn look_alike(
    outline: &Outline,
    (absent, span): (Value, Span),
    grid: &Grid,
    found: Value,
) -> Error {
    let start = found.label().map_or(grid.start, |label| grid.source.span_of(label).start);
    outline
        .error(span, format!("the grid has no \"{absent}\", but it has \"{found}\""))
        .with_note(format!("\"{found}\" is at {}", grid.source.file_and_line(start)))
        .with_hint(
            "if they are the same, spell them alike; if not, compare the grid with both, \
             or list both after `of` in `input`",
        )
}

fn value_of(literal: &Expr) -> Option<Value<'_>> {
    match &literal.term {
        Term::Label(label) => Some(Value::Label(label)),
        Term::Integer(integer) => Some(Value::Integer(*integer)),
        _ => None,
    }
}

/// The characters that `input` allows in a grid, if it names them.
fn declared(outline: &Outline, slot: usize) -> Vec<&str> {
    let items = outline.input().into_iter().flat_map(|(_, input)| input.items());
    let sets = items.filter_map(|item| match item {
        Item::Table { name, content: Content::Characters(set), .. } => {
            (outline.slot(name) == slot).then_some(set)
        }
        _ => None,
    });
    sets.flat_map(|set| characters(&set.text)).collect()
}

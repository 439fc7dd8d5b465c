//! `require` with an amount.

use std::fmt::Display;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Builder;
use super::sites::{Site, Sites};
use super::size::GROUP_SIZE;
use crate::problem::eval::{Subject, Value};
use crate::problem::model::{KindId, Line, Placement, RequiredGroup, Requirement};

use crate::problem::shapes::sketch;
use crate::syntax::ast::{self, Expr, Key, Require, Statement, Term, Word};
use crate::text::{Error, Result, Span};

/// Works out an amount, perhaps on a cell: that of a `require`, or that of a `sum`.
pub(super) type Reader<'a, A> = fn(&Builder<'a>, &'a ast::Amount, Option<Subject>) -> Result<A>;

impl<A> RequiredGroup<A> {
    pub(in crate::problem) fn empty(key: String, amount: A) -> Self {
        Self { key, line: None, amount, placements: Vec::new(), times: Vec::new() }
    }

    /// Sorts placements that are listed once for each of their cells.
    pub(super) fn merge(&mut self, counts_cells: bool) {
        self.placements.sort_unstable();
        if counts_cells {
            let runs = self.placements.iter().dedup_with_count();
            self.times = runs.map(|(cells, _)| cells as u32).collect();
            if self.times.len() == self.placements.len() {
                self.times.clear();
            }
        }
        self.placements.dedup();
    }
}

impl<'a> Builder<'a> {
    pub(super) fn add_requirement(
        &mut self,
        require: &'a Require,
        statement: &Statement,
    ) -> Result<()> {
        if let Some(value) = &require.counted.value {
            return self.add_sum(require, value, statement);
        }
        let (shared_amount, groups) = self.groups(require, statement.span, Self::amount)?;
        let text = self.text(statement)?;
        self.problem.requirements.push(Requirement { text, shared_amount, groups });
        Ok(())
    }

    /// The amount of every group, unless it varies, and the groups.
    pub(super) fn groups<A: Copy + Eq + Display>(
        &mut self,
        require: &'a Require,
        rule: Span,
        read: Reader<'a, A>,
    ) -> Result<(Option<A>, Vec<RequiredGroup<A>>)> {
        let amounts = require.amount.exprs();
        let is_shared = !self.outline.needs(amounts).varies();
        let shared_amount = is_shared.then(|| read(self, &require.amount, None)).transpose()?;
        let kinds = self.kinds_of(&require.counted.group, rule)?;
        let keys = require.keys.iter().flat_map(|key| &key.parts);
        let needs = self.outline.needs(keys.chain(amounts).chain(require.cells.condition()));
        if needs.shape {
            self.check_shapes_differ(&kinds, rule)?;
        }
        let sites = self.sites(&kinds, needs, &require.cells, require.keys.len().max(1), rule)?;
        let mut groups = Vec::new();
        for key in &require.keys {
            self.add_groups(key, &require.amount, read, &sites, &mut groups)?;
        }
        if let (Some(amount), []) = (shared_amount, &require.keys[..]) {
            let mut group = RequiredGroup::empty(String::new(), amount);
            for &site in &sites.all {
                self.collect(&sites, site, &mut group.placements, rule)?;
            }
            groups.push(group);
        }
        if self.has_shapes(&kinds) {
            groups.iter_mut().for_each(|group| group.merge(require.counted.cells));
        }
        Ok((shared_amount, groups))
    }

    fn check_shapes_differ(&self, kinds: &[KindId], rule: Span) -> Result<()> {
        let mut shaped = kinds.iter().filter_map(|&kind| self.shaped[kind as usize].as_ref());
        let Some(Placement { cell, kind, .. }) = shaped.find_map(|it| it.shared) else {
            return Ok(());
        };
        let (kind, cell) = (self.problem.kind_name(kind), self.problem.board.cell_name(cell));
        let error = self.outline.error(rule, "`per shape` has no meaning on a board this small");
        Err(error
            .with_note(format!("two shapes of {kind} wrap onto the same cells, from {cell} on")))
    }

    /// One group for each value of a key, in order of first appearance.
    fn add_groups<A: Copy + Eq + Display>(
        &mut self,
        key: &'a Key,
        amount: &'a ast::Amount,
        read: Reader<'a, A>,
        sites: &Sites,
        groups: &mut Vec<RequiredGroup<A>>,
    ) -> Result<()> {
        let written = self.outline.written(key.span);
        let mut known = FxHashMap::<Vec<Value>, (usize, Site)>::default();
        let mut values = Vec::new();
        let needs = self.outline.needs(amount.exprs());
        let mut last: Option<(Site, A)> = None;
        for &site in &sites.all {
            let subject = sites.subject(site);
            values.clear();
            for part in &key.parts {
                values.push(self.evaluator.value_on(subject, part)?);
            }
            // An amount can be a long `sum(…)`, so it is worked out again only if it may differ.
            let here = match last {
                Some((before, same)) if !(needs.kind || needs.cell && before.cell != site.cell) => {
                    same
                }
                _ => read(self, amount, Some(subject))?,
            };
            last = Some((site, here));
            let (index, first) = known.get(&values).copied().unwrap_or((groups.len(), site));
            if index == groups.len() {
                self.spend(GROUP_SIZE + values.len(), key.span)?;
                known.insert(values.clone(), (index, site));
                let shown = key.parts.iter().zip(&values).map(|it| self.shown(it, sites, site));
                let name = group_name(key, &written, &shown.collect::<Vec<_>>());
                groups.push(RequiredGroup {
                    line: line(key, &values),
                    ..RequiredGroup::empty(name, here)
                });
            }
            if groups[index].amount != here {
                return Err(self.uneven(amount, &groups[index], sites, [first, site], here));
            }
            self.collect(sites, site, &mut groups[index].placements, key.span)?;
        }
        Ok(())
    }

    /// The value of a part of a key, for messages.
    fn shown(&self, (part, value): (&Expr, &Value), sites: &Sites, site: Site) -> String {
        if !self.outline.is_shape(part) {
            return value.to_string();
        }
        let variant = sites.variant(site);
        let shape = self.problem.piece_of(variant.kind).shapes.get(variant.shapes.start);
        sketch(shape.map_or(&[[0, 0]], |shape| &shape.orientations[0]))
    }

    fn uneven<A: Display>(
        &self,
        amount: &ast::Amount,
        group: &RequiredGroup<A>,
        sites: &Sites,
        pair: [Site; 2],
        second: A,
    ) -> Error {
        let [there, here] = pair.map(|site| {
            let (variant, cell) = (sites.variant(site), self.problem.board.cell_name(site.cell));
            let (kind, size) = (self.problem.kind_name(variant.kind), variant.subject.size);
            match self.outline.needs(amount.exprs()) {
                needs if needs.size => format!("for the {kind} of size {size} on {cell}"),
                needs if needs.kind => format!("for the {kind} on {cell}"),
                _ => format!("on {cell}"),
            }
        });
        let ends = amount.exprs();
        let span = ends[0].span.to(ends[ends.len() - 1].span);
        (self.outline.error(span, format!("this amount differs within {}", group.key)))
            .with_note(format!("it is {} {there}, and {second} {here}", group.amount))
            .with_hint("the amount may depend only on the key, as in `need[row] tents per row`")
    }
}

fn line(key: &Key, values: &[Value]) -> Option<Line> {
    match (&key.parts[0].without_brackets().term, values) {
        (Term::Word(Word::Row), &[Value::Integer(row)]) => Some(Line::Row(row as u32 - 1)),
        (Term::Word(Word::Col), &[Value::Integer(col)]) => Some(Line::Col(col as u32 - 1)),
        _ => None,
    }
}

/// `row 3`, `(row + col) % 2 = 1` or `(colour, row) = (1, 3)`.
fn group_name(key: &Key, written: &str, values: &[String]) -> String {
    /// Every group repeats its key, so a long one is left out.
    const LONGEST: usize = 60;
    let written = if written.len() > LONGEST { "the key" } else { written };
    match (values, &key.parts[0].term) {
        ([value], Term::Name(_) | Term::Word(_)) => format!("{written} {value}"),
        ([value], _) => format!("{written} = {value}"),
        _ => format!("{written} = ({})", values.join(", ")),
    }
}

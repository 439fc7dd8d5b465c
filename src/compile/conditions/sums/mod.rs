//! The `sum` statements. Each total is a choice among `sets` if it can be, and otherwise `linear`.

mod sets;

use std::cell::OnceCell;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::facts::Facts;
use super::linear::{Linear, Slot};
use super::logic::{Logic, Signal};
use crate::compile::context::Context;
use crate::compile::error::Result;
use crate::compile::motions::Map;
use crate::compile::origin::Origin;
use crate::problem::{CellId, Placement, Problem, Scope, Total};

#[derive(Default)]
pub(super) struct Sums {
    /// All the totals, once a symmetry has been tried.
    forms: OnceCell<FxHashSet<Form>>,
}

fn totals(problem: &Problem) -> impl Iterator<Item = &Total> {
    problem.sums.iter().flat_map(|sum| &sum.totals)
}

impl Sums {
    pub fn reserve(context: &Context) -> Result<()> {
        let terms = totals(context.problem).map(|total| total.terms.len() as u64);
        context.budget.reserve(terms.sum(), "the `sum` statements")
    }

    pub fn write(logic: &mut Logic, facts: &Facts) -> Result<()> {
        for (statement, sum) in (0..).zip(&logic.context.problem.sums) {
            for (index, total) in (0..).zip(&sum.totals) {
                write_total(logic, facts, Origin::Sum { statement, total: index }, total)?;
            }
        }
        Ok(())
    }

    /// Whether a map, which permutes the placements, takes each total to one with the same bounds.
    pub fn are_kept_by(&self, context: &Context, map: &Map) -> Result<bool> {
        let problem = context.problem;
        let forms = self.forms.get_or_init(|| {
            totals(problem).filter_map(|it| Form::of(problem, it, &Map::identity())).collect()
        });
        for total in totals(problem) {
            context.budget.spend(total.terms.len())?;
            if !Form::of(problem, total, map).is_some_and(|image| forms.contains(&image)) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn write_total(logic: &mut Logic, facts: &Facts, origin: Origin, total: &Total) -> Result<()> {
    let options = &logic.context.options;
    let option = |placement| options.find(placement).expect("a sum has only usable placements");
    let slot = |terms: &[(Placement, i64)]| {
        let values = terms.iter().map(|&(placement, value)| (option(placement), value.into()));
        Slot::new(facts, terms[0].0.cell, values)
    };
    logic.context.budget.spend(total.terms.len())?;
    let linear = Linear {
        origin,
        slots: total.terms.chunk_by(|a, b| a.0.cell == b.0.cell).map(slot).collect(),
        least: total.amount.least.map(i128::from),
        most: total.amount.most.map(i128::from),
    };
    match &total.scope {
        Scope::AroundPiece(pieces) => linear.write_if(
            logic,
            facts,
            &Signal::one_of(pieces.iter().map(|&it| option(it))),
            true,
        ),
        Scope::AroundEmptyCell(cell) if logic.occupied(*cell) != Signal::NEVER => {
            linear.write_if(logic, facts, &logic.occupied(*cell), false)
        }
        _ => match sets::Sets::of(&linear, facts) {
            Some(sets) => sets.write(logic, origin),
            None => linear.write(logic, facts),
        },
    }
}

/// A total in a form that can be compared. Its first value is positive, so that `black - white`
/// and `white - black` look alike.
#[derive(PartialEq, Eq, Hash)]
struct Form {
    if_empty: Option<CellId>,
    if_held: Vec<Placement>,
    terms: Vec<(Placement, i128)>,
    ends: [Option<i128>; 2],
}

impl Form {
    /// That of a total's image, if it has one.
    fn of(problem: &Problem, total: &Total, map: &Map) -> Option<Self> {
        let image = |&placement| map.placement(problem, placement);
        let (if_empty, if_held) = match &total.scope {
            Scope::AroundEmptyCell(cell) => (Some(map.cell(*cell)), Vec::new()),
            Scope::AroundPiece(pieces) => {
                (None, pieces.iter().map(image).sorted().collect::<Option<_>>()?)
            }
            Scope::Cells | Scope::Line(_) | Scope::AroundCell(_) => (None, Vec::new()),
        };
        let terms = total.terms.iter().filter(|&&(_, value)| value != 0);
        let terms = terms.map(|(placement, value)| Some((image(placement)?, i128::from(*value))));
        let mut terms: Vec<_> = terms.sorted().collect::<Option<_>>()?;
        let mut ends = [total.amount.least, total.amount.most].map(|end| end.map(i128::from));
        if terms.first().is_some_and(|&(_, value)| value < 0) {
            terms.iter_mut().for_each(|(_, value)| *value = -*value);
            ends = [ends[1], ends[0]].map(|end| end.map(|it| -it));
        }
        Some(Self { if_empty, if_held, terms, ends })
    }
}

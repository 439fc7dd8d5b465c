//! The `forbid` statements. Each window is plain items where a few can say it, and otherwise its
//! automaton, with an auxiliary option for each transition.

mod images;
mod order;
mod plan;

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::facts::Facts;
use super::linear::{Linear, Slot};
use super::logic::{Logic, Signal};
use crate::compile::context::Context;
use crate::compile::error::Result;
use crate::compile::origin::Origin;
use crate::matrix::{Bounds, Occurrence, OptionId};
use crate::problem::{CellId, Diagram, Occupant, Window};
pub(super) use images::Images;
use plan::{Plan, Symbols};

pub(super) fn reserve(context: &Context) -> Result<()> {
    let windows = context.problem.patterns.rules.iter().flat_map(|rule| &rule.windows);
    let load = context.options.load(0..context.problem.kinds.len());
    let cells = windows.map(|window| window.diagram.layers.len() as u64);
    context.budget.reserve(load.saturating_mul(cells.sum()) / 2, "the `forbid` statements")
}

pub(super) fn write(logic: &mut Logic, facts: &Facts) -> Result<()> {
    let context = logic.context;
    // Windows share a plan if they share a diagram, their possible symbols and the order of their cells.
    let mut plans = FxHashMap::default();
    for (statement, rule) in (0..).zip(&context.problem.patterns.rules) {
        for Window { cell, reads, diagram } in &rule.windows {
            let cells = reads.iter().map(|&cell| Cell::new(context, facts, cell)).collect_vec();
            context.budget.spend(cells.iter().map(|cell| cell.symbols.len()).sum())?;
            // Then other items already leave no solution.
            if cells.iter().any(|cell| cell.symbols.is_empty()) {
                continue;
            }
            let symbols = cells.iter().map(|cell| cell.symbols.clone()).collect_vec();
            let (diagram, plan) = plans
                .entry((Arc::as_ptr(diagram), symbols, order::ranks(context, reads)))
                .or_insert_with_key(|(_, symbols, ranks)| {
                    let diagram = order::sorted(diagram.restricted(symbols), ranks);
                    let plan = (!diagram.layers.is_empty()).then(|| Plan::of(&diagram));
                    (diagram, plan)
                });
            let origin = Origin::Pattern { statement, cell: *cell };
            let cells = diagram.layers.iter().map(|layer| &cells[layer.position]).collect();
            let mut writer = Writer { logic, facts, origin, cells };
            match plan {
                None if diagram.start == Diagram::ALLOWED => {}
                None => logic.limit(origin, Bounds::PRIMARY, [])?,
                Some(Plan::Count(symbols, ends)) => writer.count(symbols, *ends)?,
                Some(Plan::Clauses(all)) => all.iter().try_for_each(|it| writer.clause(it))?,
                Some(Plan::Automaton) => writer.automaton(diagram)?,
            }
        }
    }
    Ok(())
}

/// What a cell can have in a solution.
struct Cell {
    id: CellId,
    /// As the window's diagram numbers them. A restricted diagram numbers them by their index here.
    symbols: Vec<usize>,
    /// Each option that may hold it, in order, with the index of its symbol.
    options: Vec<(OptionId, usize)>,
}

impl Cell {
    fn new(context: &Context, facts: &Facts, id: CellId) -> Self {
        let occupants = &context.problem.patterns.occupants[id as usize];
        let symbol = |option| {
            let (kind, size) = (context.options.kind(option), context.cells(option).len() as u32);
            1 + occupants.partition_point(|&other| other < Occupant { kind, size })
        };
        let empty = (!facts.is_full(id)).then_some(0);
        let symbols = facts.on(id).map(symbol).chain(empty).sorted_unstable().dedup().collect_vec();
        let index = |option| (option, symbols.partition_point(|&other| other < symbol(option)));
        Self { id, options: facts.on(id).sorted_unstable().map(index).collect(), symbols }
    }

    fn admits_empty(&self, symbols: &FixedBitSet) -> bool {
        self.symbols[0] == 0 && symbols.contains(0)
    }

    /// The options whose symbols are among these, or else those whose symbols are not.
    fn options(&self, symbols: &FixedBitSet, among: bool) -> impl Iterator<Item = OptionId> {
        self.options.iter().filter(move |it| symbols.contains(it.1) == among).map(|it| it.0)
    }
}

/// Writes one window.
struct Writer<'w, 'a> {
    logic: &'w mut Logic<'a>,
    facts: &'w Facts<'w>,
    origin: Origin,
    /// One for each layer.
    cells: Vec<&'w Cell>,
}

impl Writer<'_, '_> {
    /// Bounds how many of the cells have one of their symbols.
    fn count(&mut self, counted: &Symbols, ends: [usize; 2]) -> Result<()> {
        // A cell that counts when it is empty adds 1, less 1 for each option that does not count.
        let (mut slots, mut sure) = (Vec::new(), 0);
        for (cell, symbols) in self.cells.iter().zip(counted) {
            let is_inverted = cell.admits_empty(symbols) || symbols.is_full();
            let value = if is_inverted { -1 } else { 1 };
            let values = cell.options(symbols, !is_inverted).map(|option| (option, value));
            slots.push(Slot::new(self.facts, cell.id, values));
            sure += i128::from(is_inverted);
        }
        let [least, most] = ends.map(|end| Some(end as i128 - sure));
        Linear { origin: self.origin, slots, least, most }.write(self.logic, self.facts)
    }

    fn clause(&mut self, symbols: &Symbols) -> Result<()> {
        let open = self.cells.iter().zip(symbols).filter(|(_, symbols)| !symbols.is_full());
        if open.clone().count() <= 2 {
            return self.count(symbols, [0, symbols.len() - 1]);
        }
        // "One of them has another symbol" is met or not, so a sweep need not keep a count.
        let mut others = Vec::new();
        for (cell, symbols) in open {
            others.extend(cell.options(symbols, false));
            if cell.symbols[0] == 0 && !symbols.contains(0) {
                others.extend(self.logic.empty(cell.id)?.options());
            }
        }
        self.logic.limit(self.origin, Bounds { lo: 1, hi: Bounds::UNLIMITED }, others)
    }

    /// One transition is taken at each cell. Tints make it agree with the cell, and with the state
    /// in which the transition before it ended.
    fn automaton(&mut self, diagram: &Diagram) -> Result<()> {
        let mut states = vec![diagram.start];
        let mut arrivals = Vec::new();
        for (layer, cell) in diagram.layers.iter().zip(&self.cells) {
            self.logic.context.budget.spend(layer.next.len() * plan::symbol_count(layer))?;
            let columns = plan::columns(layer);
            let transitions = iproduct!(&states, 0..columns.len())
                .map(|(&from, column)| (from, column, columns[column].0[from as usize]))
                .filter(|&(.., to)| to != Diagram::FORBIDDEN)
                .collect_vec();
            let tinted = |option, tint: u32| Occurrence::tinted(option, tint + 1);
            let (mut departures, mut reads) = (std::mem::take(&mut arrivals), Vec::new());
            for (&(from, column, to), option) in
                transitions.iter().zip(self.logic.choice(transitions.len())?)
            {
                departures.push(tinted(option, from));
                reads.push(tinted(option, column as u32));
                arrivals.push(tinted(option, to));
            }
            for (column, (_, symbols)) in (0..).zip(&columns) {
                let empty = cell.admits_empty(symbols).then(|| self.logic.empty(cell.id));
                let empty = empty.transpose()?.unwrap_or(Signal::NEVER);
                reads.extend(
                    cell.options(symbols, true).chain(empty.options()).map(|it| tinted(it, column)),
                );
            }
            self.logic.agree(self.origin, departures)?;
            self.logic.agree(self.origin, reads)?;
            states = transitions.iter().map(|&(.., to)| to).sorted_unstable().dedup().collect();
        }
        Ok(())
    }
}

//! The `forbid` statements. Each window is plain items where a few can say it, and otherwise its
//! automaton, with an auxiliary option for each transition.

mod images;
mod plan;

use std::collections::BTreeMap;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::facts::Facts;
use super::linear::{Linear, Slot};
use super::logic::{Logic, Signal};
use crate::compile::origin::Origin;
use crate::compile::{Context, Result};
use crate::matrix::{Bounds, Occurrence, OptionId};
use crate::problem::{Amount, CellId, Diagram, Occupant, State, Window};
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
    // Windows share a plan if they share a diagram, and the same symbols are possible in them.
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
            let (diagram, plan) =
                plans.entry((Arc::as_ptr(diagram), symbols)).or_insert_with_key(|(_, symbols)| {
                    let diagram = diagram.restricted(symbols);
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
        self.count(symbols, [0, symbols.len() - 1])
    }

    fn automaton(&mut self, diagram: &Diagram) -> Result<()> {
        let last = diagram.layers.len() - 1;
        let mut states = BTreeMap::from([(diagram.start, Signal::Always)]);
        for (index, layer) in diagram.layers[..last].iter().enumerate() {
            self.logic.context.budget.spend(layer.next.len() * plan::symbol_count(layer))?;
            states = self.advance(states, index, &plan::columns(layer))?;
        }
        // Nothing follows the last cell, so it needs no transitions.
        for (state, signal) in states.into_iter().filter(|it| it.0 != Diagram::ALLOWED) {
            let row = &diagram.layers[last].next[state as usize];
            let forbidden = row.iter().positions(|&next| next == Diagram::FORBIDDEN).collect();
            let forbidden = self.signal(last, &forbidden)?;
            // A piece with a shape can be in both signals, and then it weighs 2.
            let both = signal.options().chain(forbidden.options()).map(Occurrence::plain);
            self.logic.weigh(self.origin, Amount { least: 0, most: 1 }, both)?;
        }
        Ok(())
    }

    /// The states after one more cell, each with the signal that the automaton is in it.
    fn advance(
        &mut self,
        states: BTreeMap<State, Signal>,
        layer: usize,
        columns: &[(Vec<State>, FixedBitSet)],
    ) -> Result<BTreeMap<State, Signal>> {
        let (before, rows): (Vec<_>, Vec<_>) = states.into_iter().unzip();
        let reads: Vec<_> = columns.iter().map(|it| self.signal(layer, &it.1)).try_collect()?;
        let next = |&[row, column]: &[usize; 2]| columns[column].0[before[row] as usize];
        let pairs = (0..rows.len()).cartesian_product(0..columns.len()).map(Into::into);
        // A product rules out the pairs that it is not given, but needs them all for a single row.
        let pairs = pairs.filter(|pair| rows.len() == 1 || next(pair) != Diagram::FORBIDDEN);
        let pairs = pairs.collect_vec();
        let mut after = BTreeMap::<_, Vec<_>>::new();
        for (pair, signal) in pairs.iter().zip(self.logic.product(&rows, &reads, &pairs)?) {
            after.entry(next(pair)).or_default().extend(signal.options());
        }
        if let Some(forbidden) = after.remove(&Diagram::FORBIDDEN) {
            self.logic.limit(self.origin, Bounds { lo: 0, hi: 0 }, forbidden)?;
        }
        Ok(after.into_iter().map(|(state, options)| (state, Signal::one_of(options))).collect())
    }

    /// That the cell of a layer has one of these symbols.
    fn signal(&mut self, layer: usize, symbols: &FixedBitSet) -> Result<Signal> {
        let cell = self.cells[layer];
        if !cell.admits_empty(symbols) {
            return Ok(Signal::one_of(cell.options(symbols, true)));
        }
        self.facts.otherwise(self.logic, cell.id, &cell.options(symbols, false).collect_vec())
    }
}

//! Whether a map takes the windows of the `forbid` statements to each other.
//!
//! A window and its mirror image read their cells in different orders, so small windows are compared
//! by their truth tables. A large one matches only a window with the very same diagram.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::symbol_count;
use crate::compile::context::Context;
use crate::compile::error::Result;
use crate::compile::motions::Map;
use crate::problem::{CellId, Diagram, Occupant, Window};

/// The most fillings of a window that is compared by its truth table.
const MOST_FILLINGS: usize = 1 << 12;

#[derive(Default)]
pub(in crate::compile::conditions) struct Images {
    /// All the windows, once a symmetry has been tried.
    forms: OnceCell<FxHashSet<Form>>,
    /// For each way to read a diagram, the fillings that it forbids.
    tables: RefCell<FxHashMap<Reading, Arc<FixedBitSet>>>,
}

/// A diagram, and for each cell of an image: the layer that reads it, and for each of its symbols
/// the one that the layer sees.
type Reading = (*const Diagram, Vec<(usize, Vec<usize>)>);

/// A window in a form that can be compared.
#[derive(PartialEq, Eq, Hash)]
enum Form {
    Small(Vec<CellId>, Arc<FixedBitSet>),
    Large(Vec<CellId>, Reading),
}

impl Images {
    /// The map is known to permute the placements.
    pub fn are_kept_by(&self, context: &Context, map: &Map) -> Result<bool> {
        let windows = || context.problem.patterns.rules.iter().flat_map(|rule| &rule.windows);
        if self.forms.get().is_none() {
            let forms = windows().map(|it| self.form(context, it, &Map::identity()));
            let forms = forms.flatten_ok().collect::<Result<_>>()?;
            self.forms.get_or_init(|| forms);
        }
        for window in windows() {
            let image = self.form(context, window, map)?;
            if !self.forms.get().zip(image).is_some_and(|(forms, image)| forms.contains(&image)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// That of a window's image, if it has one.
    fn form(&self, context: &Context, window: &Window, map: &Map) -> Result<Option<Form>> {
        let (layers, occupants) = (&window.diagram.layers, &context.problem.patterns.occupants);
        let mut read = Vec::new();
        for (index, layer) in layers.iter().enumerate() {
            context.budget.spend(symbol_count(layer))?;
            let cell = window.reads[layer.position];
            let (own, there) = (&occupants[cell as usize], &occupants[map.cell(cell) as usize]);
            let mut seen = vec![0; 1 + there.len()];
            for (symbol, &Occupant { kind, size }) in (1..).zip(own) {
                let image = map
                    .kind(kind)
                    .and_then(|kind| there.binary_search(&Occupant { kind, size }).ok());
                let Some(image) = image else { return Ok(None) };
                seen[1 + image] = symbol;
            }
            read.push((map.cell(cell), (index, seen)));
        }
        let fillings = layers.iter().map(symbol_count).fold(1, usize::saturating_mul);
        if fillings <= MOST_FILLINGS {
            read.sort_unstable();
        }
        let (cells, order) = read.into_iter().unzip();
        let reading = (Arc::as_ptr(&window.diagram), order);
        if fillings > MOST_FILLINGS {
            return Ok(Some(Form::Large(cells, reading)));
        }
        let mut tables = self.tables.borrow_mut();
        let table =
            tables.entry(reading).or_insert_with_key(|it| table(&window.diagram, &it.1).into());
        Ok(Some(Form::Small(cells, Arc::clone(table))))
    }
}

/// Which fillings a diagram forbids, when its cells come in this order and with these symbols.
fn table(diagram: &Diagram, order: &[(usize, Vec<usize>)]) -> FixedBitSet {
    let mut symbols = vec![0; order.len()];
    let mut is_forbidden = |filling: Vec<&usize>| {
        order.iter().zip(filling).for_each(|(&(layer, _), &symbol)| symbols[layer] = symbol);
        let steps = diagram.layers.iter().zip(&symbols);
        let end = steps.fold(diagram.start, |state, (layer, &it)| layer.next[state as usize][it]);
        end == Diagram::FORBIDDEN
    };
    let fillings = order.iter().map(|(_, seen)| seen).multi_cartesian_product();
    fillings.positions(&mut is_forbidden).collect()
}

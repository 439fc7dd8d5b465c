//! From the expression of a `forbid` on one cell to its diagram.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::filling;
use super::terms::{Constant, TermId, Terms};
use super::unfold::{Store, Unfolder, too_many_cases};
use crate::problem::eval::{Evaluator, Subject};
use crate::problem::limits::MAX_PATTERN_STEPS;
use crate::problem::model::{CellId, Diagram, Layer, Problem, State, Window};
use crate::problem::outline::{Identity, Outline};
use crate::syntax::ast::Expr;
use crate::text::{Error, Result};

/// Makes windows, and remembers their diagrams, since most windows are shifts of an earlier one.
#[derive(Default)]
pub(in crate::problem) struct Diagrams<'a> {
    store: Store<'a>,
    /// By the term, and by how many symbols each position has.
    known: FxHashMap<(TermId, Vec<usize>), Arc<Diagram>>,
    /// The steps that the new diagrams have taken since this was last reset.
    pub steps: usize,
}

enum Outcome {
    Done(Diagram),
    /// With these symbols at the first positions, the expression is an error.
    Fails(Vec<usize>),
    TooLarge,
}

impl<'a> Diagrams<'a> {
    pub fn window(
        &mut self,
        (outline, problem, identities): (&'a Outline, &Problem, &[Identity]),
        evaluator: &Evaluator<'a>,
        expr: &'a Expr,
        cell: CellId,
    ) -> Result<Window> {
        if self.store.terms.work > MAX_PATTERN_STEPS {
            (self.store, self.known) = Default::default();
        }
        let (occupants, store) = (&problem.patterns.occupants, &mut self.store);
        let positions = FxHashMap::default();
        let mut unfolder =
            Unfolder { outline, identities, occupants, store, cell, positions, steps: 0 };
        let root = unfolder.term(evaluator, expr)?;
        let reads = unfolder.positions.into_iter().sorted_by_key(|&(_, position)| position);
        let reads: Vec<_> = reads.map(|(cell, _)| cell).collect();
        let key = (root, reads.iter().map(|&it| 1 + occupants[it as usize].len()).collect_vec());
        if let Some(diagram) = self.known.get(&key) {
            return Ok(Window { cell, reads, diagram: Arc::clone(diagram) });
        }
        let work = self.store.terms.work;
        let outcome = explore(&mut self.store.terms, root, &key.1, evaluator)?;
        self.steps += self.store.terms.work - work;
        match outcome {
            Outcome::Done(diagram) => {
                let diagram = self.known.entry(key).or_insert(Arc::new(diagram.reduced()));
                Ok(Window { cell, reads, diagram: Arc::clone(diagram) })
            }
            Outcome::Fails(symbols) => {
                let read = reads.into_iter().zip(symbols).collect_vec();
                Err(failure(problem, identities, evaluator, expr, cell, &read))
            }
            Outcome::TooLarge => {
                Err(evaluator.on_cell(too_many_cases(evaluator, expr.span), cell as usize))
            }
        }
    }
}

/// The undecided states of one layer.
#[derive(Default)]
struct Frontier {
    /// What is left of the expression in each. They are numbered from 2.
    terms: Vec<TermId>,
    numbers: FxHashMap<TermId, State>,
    /// For each, the index of a state before it and the symbol that leads from there.
    parents: Vec<(usize, usize)>,
}

impl Frontier {
    /// The state of a term, unless that is an error.
    fn state(&mut self, terms: &Terms, term: TermId, parent: (usize, usize)) -> Option<State> {
        let range = terms.range(term);
        match terms.value(term) {
            Some(Constant::Label(_) | Constant::Failure) => None,
            Some(Constant::Integer(0)) => Some(Diagram::ALLOWED),
            _ if !range.may_fail && range.excludes_zero() => Some(Diagram::FORBIDDEN),
            _ => Some(*self.numbers.entry(term).or_insert_with(|| {
                self.terms.push(term);
                self.parents.push(parent);
                Diagram::FORBIDDEN + self.terms.len() as State
            })),
        }
    }
}

/// Reads the positions in turn. Each has so many `symbols`.
fn explore(
    terms: &mut Terms,
    root: TermId,
    symbols: &[usize],
    evaluator: &Evaluator,
) -> Result<Outcome> {
    let most_work = terms.work + MAX_PATTERN_STEPS;
    let mut frontier = Frontier::default();
    let Some(start) = frontier.state(terms, root, (0, 0)) else {
        return Ok(Outcome::Fails(Vec::new()));
    };
    let (mut layers, mut parents) = (Vec::new(), Vec::new());
    for (position, &count) in symbols.iter().enumerate() {
        let before = std::mem::take(&mut frontier);
        parents.push(before.parents);
        let mut next = vec![vec![Diagram::ALLOWED; count], vec![Diagram::FORBIDDEN; count]];
        next.resize(2 + before.terms.len(), Vec::new());
        for symbol in 0..count {
            let mut done = FxHashMap::default();
            for (index, &term) in before.terms.iter().enumerate() {
                evaluator.pace.advance(1)?;
                let left_over = terms.given(term, (position, symbol), &mut done);
                match frontier.state(terms, left_over, (index, symbol)) {
                    Some(state) => next[2 + index].push(state),
                    None => return Ok(Outcome::Fails(path(&parents, (index, symbol)))),
                }
                terms.work += 1;
                if terms.work > most_work {
                    return Ok(Outcome::TooLarge);
                }
            }
        }
        layers.push(Layer { position, next });
    }
    Ok(Outcome::Done(Diagram { start, layers }))
}

/// The symbols that lead to a state of the last layer and then take one more step.
fn path(parents: &[Vec<(usize, usize)>], mut step: (usize, usize)) -> Vec<usize> {
    let mut symbols = Vec::new();
    for layer in parents.iter().rev() {
        symbols.push(step.1);
        step = layer[step.0];
    }
    symbols.reverse();
    symbols
}

/// The error that an expression gives on `cell` when some cells have these symbols.
fn failure<'a>(
    problem: &Problem,
    identities: &[Identity],
    evaluator: &Evaluator<'a>,
    expr: &'a Expr,
    cell: CellId,
    read: &[(CellId, usize)],
) -> Error {
    let occupant = |&(cell, symbol): &(CellId, usize)| {
        Some((cell, problem.patterns.occupants[cell as usize][symbol.checked_sub(1)?]))
    };
    let pieces = read.iter().filter_map(occupant).sorted().collect_vec();
    let result = evaluator.integer_on(Subject::among(&filling(identities, &pieces), cell), expr);
    let error = result.expect_err("a term fails only where its expression does");
    if read.is_empty() {
        return error;
    }
    const MOST_NAMED: usize = 6;
    let named = pieces.iter().take(MOST_NAMED).map(|&(cell, occupant)| {
        format!("a {} on {}", problem.kind_name(occupant.kind), problem.board.cell_name(cell))
    });
    let named = named.chain((pieces.len() > MOST_NAMED).then(|| "more".to_owned())).join(", ");
    error.with_note(match named.as_str() {
        "" => "it happens when the cells that it reads are empty".to_owned(),
        _ => format!("it happens with {named}, and nothing else on the cells that it reads"),
    })
}

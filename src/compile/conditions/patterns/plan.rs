//! The simplest way to say what a diagram forbids.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use crate::problem::{Diagram, Layer, State};

/// A diagram with more paths to `FORBIDDEN` than this stays an automaton.
const MOST_PATHS: usize = 256;

/// So does one whose clauses would name more cells than this for each of its transitions. Up to
/// there clauses are faster, in a search and in a sweep, since they need no auxiliaries of their own.
const LITERALS_PER_TRANSITION: usize = 16;

/// Some symbols for each layer of a diagram.
pub(super) type Symbols = Vec<FixedBitSet>;

pub(super) enum Plan {
    /// The number of cells that have one of their symbols lies within these ends: "at most 3 of 4".
    Count(Symbols, [usize; 2]),
    /// In none of these do all the cells have one of their symbols.
    Clauses(Vec<Symbols>),
    Automaton,
}

impl Plan {
    /// The diagram has at least one layer.
    pub fn of(diagram: &Diagram) -> Self {
        let is_small = |clauses: &Vec<Symbols>| {
            let literals = clauses.iter().flatten().filter(|symbols| !symbols.is_full());
            literals.count() <= LITERALS_PER_TRANSITION * diagram.size()
        };
        count(diagram)
            .or_else(|| clauses(diagram).filter(is_small).map(Self::Clauses))
            .unwrap_or(Self::Automaton)
    }
}

pub(super) fn symbol_count(layer: &Layer) -> usize {
    layer.next[0].len()
}

/// The symbols of a layer, grouped by what `key` says of each.
pub(super) fn classes<K: PartialEq>(
    layer: &Layer,
    key: impl Fn(usize) -> K,
) -> Vec<(K, FixedBitSet)> {
    let mut classes: Vec<(K, FixedBitSet)> = Vec::new();
    for symbol in 0..symbol_count(layer) {
        let key = key(symbol);
        let index = classes.iter().position(|class| class.0 == key).unwrap_or_else(|| {
            classes.push((key, FixedBitSet::with_capacity(symbol_count(layer))));
            classes.len() - 1
        });
        classes[index].1.insert(symbol);
    }
    classes
}

/// The symbols that no state can tell apart, each class with where it leads from each state.
pub(super) fn columns(layer: &Layer) -> Vec<(Vec<State>, FixedBitSet)> {
    classes(layer, |symbol| layer.next.iter().map(|row| row[symbol]).collect())
}

/// The plan of a diagram whose state depends only on how many cells were unlike their first symbol.
fn count(diagram: &Diagram) -> Option<Plan> {
    let (mut by_count, mut counted) = (vec![diagram.start], Vec::new());
    for layer in &diagram.layers {
        let [(stays, _), (rises, symbols)] = columns(layer).try_into().ok()?;
        let step = |column: &[State], count: usize| column[by_count[count] as usize];
        if (1..by_count.len()).any(|count| step(&stays, count) != step(&rises, count - 1)) {
            return None;
        }
        let highest = step(&rises, by_count.len() - 1);
        by_count = (0..by_count.len()).map(|count| step(&stays, count)).chain([highest]).collect();
        counted.push(symbols);
    }
    let allowed = by_count.iter().positions(|&state| state == Diagram::ALLOWED).collect_vec();
    let (least, most) = (*allowed.first()?, *allowed.last()?);
    (allowed.len() == most - least + 1).then_some(Plan::Count(counted, [least, most]))
}

/// A clause for each path to `FORBIDDEN`, with as many symbols as it can have.
fn clauses(diagram: &Diagram) -> Option<Vec<Symbols>> {
    let mut paths: Vec<(State, Symbols)> = vec![(diagram.start, Vec::new())];
    for layer in &diagram.layers {
        let mut longer = Vec::new();
        for (state, path) in paths {
            let steps = classes(layer, |symbol| layer.next[state as usize][symbol]);
            for (next, symbols) in steps.into_iter().filter(|step| step.0 != Diagram::ALLOWED) {
                longer.push((next, path.iter().cloned().chain([symbols]).collect()));
            }
            if longer.len() > MOST_PATHS {
                return None;
            }
        }
        paths = longer;
    }
    Some(paths.into_iter().map(|(_, path)| widened(diagram, path)).unique().collect())
}

/// Adds to a forbidden choice of symbols each one with which it stays forbidden.
fn widened(diagram: &Diagram, mut clause: Symbols) -> Symbols {
    // After each layer, from the last: the states from which the rest of the clause is forbidden.
    let mut doomed = vec![vec![false, true]];
    for (layer, symbols) in diagram.layers.iter().zip(&clause).skip(1).rev() {
        let later = &doomed[doomed.len() - 1];
        let is_doomed = |row: &Vec<State>| symbols.ones().all(|it| later[row[it] as usize]);
        doomed.push(layer.next.iter().map(is_doomed).collect());
    }
    let mut reached = vec![diagram.start];
    for ((layer, symbols), doomed) in
        diagram.layers.iter().zip(&mut clause).zip(doomed.iter().rev())
    {
        let after = |symbol: usize| reached.iter().map(move |&it| layer.next[it as usize][symbol]);
        let is_forbidden = |&symbol: &usize| after(symbol).all(|state| doomed[state as usize]);
        symbols.extend((0..symbol_count(layer)).filter(is_forbidden));
        reached = symbols.ones().flat_map(after).sorted_unstable().dedup().collect();
    }
    clause
}

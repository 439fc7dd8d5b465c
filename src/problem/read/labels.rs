//! Doubts about grids that only all the cases together can settle: above all, a label that is
//! compared with a grid and occurs nowhere in it.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::grid::Grid;
use super::likeness::{folded, unseen_difference};
use super::words::characters;
use crate::problem::eval::{Value, Values};
use crate::problem::limits::MAX_WARNINGS;
use crate::problem::outline::Outline;
use crate::stop::Pace;
use crate::syntax::ast::{Content, Expr, Item, Term};
use crate::text::{Result, Warning};

/// The most labels of a grid among which the nearest is looked for.
const MOST_CANDIDATES: usize = 1000;
/// Longer labels are not near anything.
const LONGEST_CANDIDATE: usize = 64;
const MOST_LISTED: usize = 8;

/// What the grids of the cases so far hold.
pub(in crate::problem) struct Census<'a> {
    outline: &'a Outline,
    /// By slot, for the grids that are compared with something.
    grids: FxHashMap<usize, Holdings<'a>>,
    doubt: Option<Warning>,
}

#[derive(Default)]
struct Holdings<'a> {
    /// A grid that all cases share is looked at once.
    last: Option<Arc<Grid>>,
    /// The labels that are compared, and have not occurred.
    missing: FxHashSet<&'a str>,
    labels: FxHashSet<String>,
    has_integers: bool,
}

impl<'a> Census<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        let mut grids = FxHashMap::<usize, Holdings>::default();
        for (slot, literal) in &outline.comparisons {
            let holdings = grids.entry(*slot).or_default();
            if let Term::Label(label) = &literal.term {
                holdings.missing.insert(label);
            }
        }
        Self { outline, grids, doubt: None }
    }

    pub fn add(&mut self, values: &Values, pace: &Pace) -> Result<()> {
        if self.doubt.is_none() {
            self.doubt = values.grids.iter().flatten().find_map(|grid| grid.doubt.clone());
        }
        for (&slot, holdings) in &mut self.grids {
            if let Some(grid) = &values.grids[slot] {
                holdings.add(grid, pace)?;
            }
        }
        Ok(())
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let source = &self.outline.source;
        let comparisons = self.outline.comparisons.iter();
        let comparisons = comparisons.unique_by(|(slot, it)| (*slot, source.slice(it.span)));
        let dead = comparisons.filter_map(|(slot, literal)| self.warning(*slot, literal));
        self.doubt.clone().into_iter().chain(dead).take(MAX_WARNINGS).collect()
    }

    fn warning(&self, slot: usize, literal: &Expr) -> Option<Warning> {
        let holdings = &self.grids[&slot];
        if holdings.labels.is_empty() && !holdings.has_integers {
            return None;
        }
        let source = &self.outline.source;
        let written = source.slice(literal.span);
        let label = match &literal.term {
            Term::Label(label) => label,
            // A number that no cell has is common, but not in a grid without any.
            _ if holdings.has_integers => return None,
            _ => written.trim_matches('"'),
        };
        let warn = |message: String| Warning::new(message).at(source, literal.span);
        let nearest = self.nearest(slot, label);
        let unseen = nearest.and_then(|nearest| unseen_difference(nearest, label));
        if matches!(literal.term, Term::Label(_)) && !holdings.missing.contains(label) {
            let message = format!("some cells look like {written}, but are not equal to it");
            // Single letters of both cases are usual in a map, and words are not.
            let is_word = characters(label).nth(1).is_some();
            let twin = nearest.filter(|it| is_word && folded(it) == folded(label));
            let by_case = twin.map(|twin| format!("the grid also holds \"{twin}\""));
            return unseen.or(by_case).map(|difference| warn(message).with_note(difference));
        }
        // What `input` declares is no slip, even where this data has no use for it.
        let is_twin = nearest.is_some_and(|it| folded(it) == folded(label));
        if !is_twin && self.declared(slot).contains(&label) {
            return None;
        }
        let mut warning =
            warn(format!("{written} occurs nowhere in the grid that it is compared with"));
        warning = warning.with_note(unseen.unwrap_or_else(|| holdings.in_words()));
        Some(match nearest {
            Some(nearest) => {
                warning.with_hint(format!("the nearest label that does is \"{nearest}\""))
            }
            None => warning,
        })
    }

    /// The most similar label that the grid holds and no comparison names.
    fn nearest(&self, slot: usize, label: &str) -> Option<&str> {
        let is_compared = |other: &str| {
            let names = |it: &Expr| matches!(&it.term, Term::Label(label) if label == other);
            self.outline.comparisons.iter().any(|(grid, it)| *grid == slot && names(it))
        };
        let label = folded(&label.chars().take(LONGEST_CANDIDATE).collect::<String>());
        let labels = self.grids[&slot].labels.iter().map(String::as_str);
        let near = labels.sorted_by_cached_key(|&it| {
            let distance = strsim::osa_distance(&folded(it), &label);
            // The background of a map is the least likely to be meant.
            (distance, matches!(it, "." | "-" | "_" | " "), it)
        });
        let near: Vec<_> = near.take(MOST_LISTED).collect();
        near.iter().find(|it| !is_compared(it)).copied()
    }

    /// The characters that `input` allows in a grid, if it names them.
    fn declared(&self, slot: usize) -> Vec<&'a str> {
        let items = self.outline.input().into_iter().flat_map(|(_, input)| input.items());
        let sets = items.filter_map(|item| match item {
            Item::Table { name, content: Content::Characters(set), .. } => {
                (self.outline.slot(name) == slot).then_some(set)
            }
            _ => None,
        });
        sets.flat_map(|set| characters(&set.text)).collect()
    }
}

impl Holdings<'_> {
    fn add(&mut self, grid: &Arc<Grid>, pace: &Pace) -> Result<()> {
        if self.last.replace(Arc::clone(grid)).is_some_and(|last| Arc::ptr_eq(&last, grid)) {
            return Ok(());
        }
        for value in (0..grid.rows * grid.cols).map(|cell| grid.value(cell)).dedup() {
            pace.advance(1)?;
            let Value::Label(label) = value else {
                self.has_integers = true;
                continue;
            };
            self.missing.remove(label);
            let has_room = self.labels.len() < MOST_CANDIDATES && label.len() <= LONGEST_CANDIDATE;
            if has_room && !self.labels.contains(label) {
                self.labels.insert(label.to_owned());
            }
        }
        Ok(())
    }

    fn in_words(&self) -> String {
        let labels = self.labels.iter().sorted().take(MOST_LISTED);
        let mut held: Vec<_> = labels.map(|label| format!("\"{label}\"")).collect();
        held.extend((self.labels.len() > MOST_LISTED).then(|| "other labels".to_owned()));
        held.extend(self.has_integers.then(|| "numbers".to_owned()));
        format!("the grid holds {}", held.join(", "))
    }
}

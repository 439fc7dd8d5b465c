//! An exact-cover problem built by hand.

use std::ops::RangeInclusive;

use super::case::{Case, Subject};
use crate::matrix::{Bounds, Entry, Matrix};
use crate::text::{Error, ErrorKind, Result};

/// Knuth's exact cover with multiplicities, tints and costs: choose options so that each item is
/// held as often as it allows.
///
/// ```
/// use qsolve::{ExactCover, Options};
///
/// let mut cover = ExactCover::new();
/// let [a, b] = [cover.primary(), cover.primary()];
/// let shared = cover.secondary();
/// cover.option([a, shared.tinted(1)])?;
/// cover.option([b, shared.tinted(2)])?;
/// let agreeing = cover.option([b, shared.tinted(1)])?;
/// cover.costed_option([a, b], 7)?;
///
/// let answer = cover.into_case().optimise(&Options::new())?;
/// assert_eq!(answer.optimum(), Some(0));
/// assert_eq!(answer.best().unwrap().options(), [0, agreeing]);
/// # Ok::<(), qsolve::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ExactCover(Matrix);

/// An item of an [`ExactCover`], as an option holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    index: usize,
    tint: Option<u16>,
}

impl Item {
    /// A secondary item may be shared by options that give it the same tint.
    #[must_use]
    pub fn tinted(self, tint: u16) -> Self {
        let tint = Some(tint);
        Self { tint, ..self }
    }
}

impl ExactCover {
    /// The most items, options, and holds of options on items.
    const LIMIT: usize = 1 << 30;

    /// A problem with no items or options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an item that exactly one chosen option holds.
    pub fn primary(&mut self) -> Item {
        self.item(Bounds::PRIMARY)
    }

    /// Adds an item that at most one chosen option holds, unless they agree on a tint.
    pub fn secondary(&mut self) -> Item {
        self.item(Bounds::SECONDARY)
    }

    /// Adds an item that so many chosen options hold.
    pub fn bounded(&mut self, times: RangeInclusive<u32>) -> Result<Item> {
        let (lo, hi) = times.into_inner();
        if lo > hi {
            return Err(invalid(format!("the bounds {lo}..={hi} run backwards")));
        }
        Ok(self.item(Bounds { lo, hi }))
    }

    fn item(&mut self, bounds: Bounds) -> Item {
        self.0.items.push(bounds);
        Item { index: self.0.items.len() - 1, tint: None }
    }

    /// Adds an option and gives its number, from 0. Unlike in a `.dlx` file, one that holds no
    /// primary item is kept, as a free choice.
    pub fn option(&mut self, items: impl IntoIterator<Item = Item>) -> Result<usize> {
        let entries = items.into_iter().map(|item| self.entry(item));
        let mut entries = entries.collect::<Result<Vec<_>>>()?;
        entries.sort_unstable();
        if let Some(pair) = entries.windows(2).find(|pair| pair[0].item == pair[1].item) {
            return Err(invalid(format!("the option holds item {} twice", pair[0].item)));
        }
        let holds = self.0.options.values().len() + entries.len();
        if holds.max(self.0.items.len()).max(self.0.option_count()) >= Self::LIMIT {
            let message = format!("the matrix passes the limit of {} entries", Self::LIMIT);
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        self.0.options.push(entries);
        Ok(self.0.option_count() - 1)
    }

    /// Adds an option with a cost; the others cost nothing. The least total is then the objective.
    pub fn costed_option(
        &mut self,
        items: impl IntoIterator<Item = Item>,
        cost: i64,
    ) -> Result<usize> {
        let option = self.option(items)?;
        let costs = self.0.costs.get_or_insert_default();
        costs.resize(option, 0);
        costs.push(cost.into());
        Ok(option)
    }

    fn entry(&self, Item { index, tint }: Item) -> Result<Entry> {
        match self.0.items.get(index) {
            None => Err(invalid(format!("item {index} belongs to another problem"))),
            Some(&bounds) if tint.is_some() && bounds != Bounds::SECONDARY => {
                Err(invalid(format!("item {index} is not secondary, so it takes no tint")))
            }
            Some(_) => Ok(Entry::tinted(index as u32, tint.map_or(0, |tint| u32::from(tint) + 1))),
        }
    }

    /// The problem, ready to be solved.
    pub fn into_case(mut self) -> Case {
        let count = self.0.option_count();
        if let Some(costs) = &mut self.0.costs {
            costs.resize(count, 0);
        }
        Case::cover(Subject::Built(Box::new(self.0)))
    }
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::Meaning, message)
}

//! Truth values as options, and the auxiliary options that combine them.
//!
//! Each auxiliary is defined once, by items that force it either way when the options before it
//! are decided. So a board is still one solution of the matrix.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::compile::context::Context;
use crate::compile::draft::{Draft, Role, bounds_of};
use crate::compile::error::Result;
use crate::compile::origin::Origin;
use crate::matrix::{Bounds, Occurrence, OptionId};
use crate::problem::{Amount, CellId};

/// Above this many cases, plain items that tie them to a product would be quadratic in size.
const MOST_PLAIN_CASES: usize = 4;

/// Something that holds on some boards.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Signal {
    Always,
    /// One of these options is taken. They are sorted, and no two can be taken together.
    OneOf(Vec<OptionId>),
}

impl Signal {
    pub const NEVER: Self = Self::OneOf(Vec::new());

    pub fn one_of(options: impl IntoIterator<Item = OptionId>) -> Self {
        Self::OneOf(options.into_iter().sorted_unstable().collect())
    }

    /// Either of several signals that exclude each other.
    pub fn union<'a>(signals: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut options = Vec::new();
        for signal in signals {
            match signal {
                Self::Always => return Self::Always,
                Self::OneOf(more) => options.extend(more),
            }
        }
        Self::one_of(options)
    }

    pub fn options(&self) -> impl Iterator<Item = OptionId> + Clone {
        match self {
            Self::OneOf(options) => options.iter().copied(),
            Self::Always => unreachable!("what always holds has no options"),
        }
    }
}

/// A number of things that hold.
#[derive(Default)]
pub(super) struct Sum {
    /// An option counts once for each time that it is here.
    pub terms: Vec<OptionId>,
    /// What it can reach on any board.
    pub most: u64,
}

/// When a bound applies.
pub(super) enum Premise {
    Always,
    If(Signal),
    Unless(Signal),
}

pub(super) struct Logic<'a> {
    pub context: &'a Context<'a>,
    draft: &'a mut Draft,
    complements: FxHashMap<Signal, Signal>,
    gates: FxHashMap<Vec<Signal>, OptionId>,
}

impl<'a> Logic<'a> {
    pub fn new(context: &'a Context<'a>, draft: &'a mut Draft) -> Self {
        let complements = [(Signal::Always, Signal::NEVER), (Signal::NEVER, Signal::Always)];
        Self {
            context,
            draft,
            complements: complements.into_iter().collect(),
            gates: FxHashMap::default(),
        }
    }

    /// An option that the caller's items must decide.
    pub fn new_auxiliary(&mut self) -> Result<OptionId> {
        self.draft.new_auxiliary()
    }

    pub fn occupied(&self, cell: CellId) -> Signal {
        Signal::one_of(self.context.options.on(cell))
    }

    /// That one of these kinds holds the cell.
    pub fn held_by(&self, kinds: &FixedBitSet, cell: CellId) -> Signal {
        let options = &self.context.options;
        Signal::one_of(options.on(cell).filter(|&it| kinds.contains(options.kind(it) as usize)))
    }

    pub fn empty(&mut self, cell: CellId) -> Result<Signal> {
        self.not(&self.occupied(cell))
    }

    pub fn not(&mut self, signal: &Signal) -> Result<Signal> {
        if let Some(known) = self.complements.get(signal) {
            return Ok(known.clone());
        }
        let complement = Signal::one_of([self.draft.new_auxiliary()?]);
        self.define(Bounds::PRIMARY, signal.options().chain(complement.options()))?;
        self.complements.insert(signal.clone(), complement.clone());
        self.complements.insert(complement.clone(), signal.clone());
        Ok(complement)
    }

    /// So many new auxiliaries, of which exactly one is taken. Other items must decide which.
    pub fn choice(&mut self, count: usize) -> Result<Vec<OptionId>> {
        let options: Vec<_> = (0..count).map(|_| self.draft.new_auxiliary()).try_collect()?;
        self.define(Bounds::PRIMARY, options.iter().copied())?;
        Ok(options)
    }

    pub fn none_of(&mut self, mut signals: Vec<Signal>) -> Result<Signal> {
        signals.retain(|signal| *signal != Signal::NEVER);
        signals.sort_unstable();
        signals.dedup();
        self.context.budget.spend(signals.len())?;
        let none = match (&signals[..], self.gates.get(&signals)) {
            ([], _) => return Ok(Signal::Always),
            ([Signal::Always, ..], _) => return Ok(Signal::NEVER),
            ([signal], _) => return self.not(signal),
            (_, Some(&known)) => return Ok(Signal::one_of([known])),
            (_, None) => self.draft.new_auxiliary()?,
        };
        for signal in &signals {
            self.define(Bounds::SECONDARY, signal.options().chain([none]))?;
        }
        let all = signals.iter().flat_map(Signal::options).chain([none]);
        self.define(Bounds { lo: 1, hi: Bounds::UNLIMITED }, all)?;
        self.gates.insert(signals, none);
        Ok(Signal::one_of([none]))
    }

    pub fn any_of(&mut self, mut signals: Vec<Signal>) -> Result<Signal> {
        signals.retain(|signal| *signal != Signal::NEVER);
        if signals.iter().all_equal() {
            return Ok(signals.pop().unwrap_or(Signal::NEVER));
        }
        let none = self.none_of(signals)?;
        self.not(&none)
    }

    pub fn both(&mut self, a: &Signal, b: &Signal) -> Result<Signal> {
        if *a == Signal::NEVER || *b == Signal::Always {
            return Ok(a.clone());
        }
        if *b == Signal::NEVER || *a == Signal::Always {
            return Ok(b.clone());
        }
        let complements = vec![self.not(a)?, self.not(b)?];
        self.none_of(complements)
    }

    /// Exactly one of `rows` holds, and exactly one of `columns`. Gives a signal for each of the
    /// `pairs`, and rules out the others.
    pub fn product(
        &mut self,
        rows: &[Signal],
        columns: &[Signal],
        pairs: &[[usize; 2]],
    ) -> Result<Vec<Signal>> {
        if rows.len() == 1 || columns.len() == 1 {
            assert_eq!(pairs.len(), rows.len() * columns.len(), "a ban needs a choice of both");
            let own = |&[row, column]: &[usize; 2]| match rows.len() {
                1 => columns[column].clone(),
                _ => rows[row].clone(),
            };
            return Ok(pairs.iter().map(own).collect());
        }
        let options: Vec<_> = pairs.iter().map(|_| self.draft.new_auxiliary()).try_collect()?;
        for (side, cases) in [rows, columns].into_iter().enumerate() {
            let of_pairs = pairs.iter().zip(&options).map(|(pair, &option)| (pair[side], option));
            let of_cases = cases.iter().enumerate();
            let of_cases = of_cases.flat_map(|(case, it)| it.options().map(move |it| (case, it)));
            if side == 0 && cases.len() > MOST_PLAIN_CASES {
                let tinted = |(case, option)| Occurrence::tinted(option, case as u32 + 1);
                self.write(
                    Origin::Definition,
                    Bounds::SECONDARY,
                    of_pairs.chain(of_cases).map(tinted),
                )?;
                continue;
            }
            // As an equation, which unlike a tint also bounds the relaxation.
            for case in 0..cases.len() {
                let own = of_pairs.clone().filter(|&(other, _)| other == case);
                let others = of_cases.clone().filter(|&(other, _)| other != case);
                self.define(Bounds::PRIMARY, own.chain(others).map(|(_, option)| option))?;
            }
        }
        Ok(options.into_iter().map(|option| Signal::one_of([option])).collect())
    }

    /// Rules out that all of these hold, each by an option of its own.
    pub fn forbid(&mut self, origin: Origin, signals: &[&Signal]) -> Result<()> {
        if signals.contains(&&Signal::NEVER) {
            return Ok(());
        }
        let open = signals.iter().filter(|&&signal| *signal != Signal::Always);
        let bounds = Bounds { lo: 0, hi: open.clone().count() as u32 - 1 };
        self.limit(origin, bounds, open.flat_map(|signal| signal.options()))
    }

    /// Bounds how many different ones of these options are taken.
    pub fn limit(
        &mut self,
        origin: Origin,
        bounds: Bounds,
        options: impl IntoIterator<Item = OptionId>,
    ) -> Result<()> {
        self.write(origin, bounds, options.into_iter().map(Occurrence::plain))
    }

    /// Lets these options be taken together only if they have the same tint.
    pub fn agree(&mut self, origin: Origin, tinted: Vec<Occurrence>) -> Result<()> {
        self.write(origin, Bounds::SECONDARY, tinted.into_iter())
    }

    /// Bounds a sum where the premise holds. Elsewhere one heavy entry satisfies each bound.
    pub fn bound(
        &mut self,
        origin: Origin,
        premise: &Premise,
        sum: &Sum,
        amount: Amount,
    ) -> Result<()> {
        let terms = sum.terms.iter().copied();
        let (signal, applies_if) = match premise {
            Premise::Always => return self.weigh(origin, amount, terms.map(Occurrence::plain)),
            Premise::If(signal) => (signal, true),
            Premise::Unless(signal) => (signal, false),
        };
        let where_it = |logic: &mut Self, applies: bool| match applies == applies_if {
            true => Ok(signal.clone()),
            false => logic.not(signal),
        };
        if amount.least > sum.most {
            let absent = where_it(self, false)?;
            return self.limit(origin, Bounds::PRIMARY, absent.options());
        }
        if amount.least > 0 {
            let absent = where_it(self, false)?;
            let at_least = Amount { most: u64::MAX, ..amount };
            self.weigh(
                origin,
                at_least,
                terms.clone().map(Occurrence::plain).chain(times(amount.least, &absent)),
            )?;
        }
        if amount.most >= sum.most {
            return Ok(());
        }
        let present = where_it(self, true)?;
        if amount.most == 0 {
            let together = terms.map(|option| Occurrence::tinted(option, 1));
            let occurrences = together.chain(present.options().map(Occurrence::plain));
            return self.write(origin, Bounds::SECONDARY, occurrences);
        }
        let at_most = Amount { least: 0, most: sum.most };
        self.weigh(
            origin,
            at_most,
            terms.map(Occurrence::plain).chain(times(sum.most - amount.most, &present)),
        )
    }

    /// The same for a sum that is 0 wherever `signal` does not hold, which needs only one item.
    pub fn bound_own(
        &mut self,
        origin: Origin,
        signal: &Signal,
        sum: &Sum,
        amount: Amount,
    ) -> Result<()> {
        let least = amount.least.min(sum.most + 1);
        let absent = if least > 0 { self.not(signal)? } else { Signal::NEVER };
        let terms = sum.terms.iter().copied().map(Occurrence::plain).chain(times(least, &absent));
        self.weigh(origin, Amount { least, ..amount }, terms)
    }

    /// Bounds the total weight of the options that are taken.
    pub fn weigh(
        &mut self,
        origin: Origin,
        amount: Amount,
        terms: impl Iterator<Item = Occurrence>,
    ) -> Result<()> {
        let mut occurrences: Vec<_> = terms.collect();
        self.context.budget.spend(occurrences.len())?;
        let bounds = bounds_of(amount, &occurrences);
        self.draft.push_weighted(origin, bounds, Role::Other, &mut occurrences).map(|_| ())
    }

    fn define(&mut self, bounds: Bounds, options: impl Iterator<Item = OptionId>) -> Result<()> {
        self.limit(Origin::Definition, bounds, options)
    }

    fn write(
        &mut self,
        origin: Origin,
        bounds: Bounds,
        occurrences: impl Iterator<Item = Occurrence>,
    ) -> Result<()> {
        let mut occurrences: Vec<_> = occurrences.collect();
        self.context.budget.spend(occurrences.len())?;
        self.draft.push(origin, bounds, Role::Other, &mut occurrences).map(|_| ())
    }
}

fn times(count: u64, signal: &Signal) -> impl Iterator<Item = Occurrence> {
    let options = signal.options().filter(move |_| count > 0);
    options.map(move |option| Occurrence::weighted(option, count as u32))
}

//! The rules that may depend on what else stands on the board: attacks that can be stopped or that
//! need a hurdle, `cover`, the counts around cells and pieces, `sum`, `forbid` and `connect`.
//!
//! A rule is *plain* if items on the placements alone can say it. Those join the rest of the draft,
//! where presolving and the search for symmetries see them. The others are written last, with the
//! auxiliary options of `logic`: by a `scan` of each line where that will do, and else by `ways`.

mod bans;
mod carries;
mod connections;
mod cover;
mod facts;
mod invariance;
mod linear;
mod logic;
mod patterns;
mod scan;
mod sums;
mod tallies;
mod ways;

use fixedbitset::FixedBitSet;

use super::beams::{Attacks, Beam, Mode};
use super::compiled::Wanted;
use super::context::Context;
use super::draft::Draft;
use super::error::Result;
use super::index::Index;
use crate::matrix::Connection;
use bans::Bans;
use cover::Cover;
use facts::Facts;
use logic::Logic;
use sums::Sums;
use tallies::Counter;

pub(super) struct Conditions<'a> {
    bans: Bans,
    cover: Cover,
    counters: Vec<Counter<'a>>,
    sums: Sums,
    windows: patterns::Images,
}

impl<'a> Conditions<'a> {
    pub fn new(context: &Context<'a>, wanted: Wanted) -> Result<Self> {
        let tallies = (0..).zip(&context.problem.tallies);
        let counters = tallies.map(|(statement, tally)| Counter::new(context, statement, tally));
        let counters = counters.collect::<Result<_>>()?;
        Ok(Self {
            sums: Sums::default(),
            windows: patterns::Images::default(),
            bans: Bans::new(context, wanted)?,
            cover: Cover::new(context)?,
            counters,
        })
    }

    /// For each piece, the rides that are banned whatever stands in their way.
    pub fn plain_bans(&self) -> &[Vec<Beam>] {
        &self.bans.plain
    }

    pub fn bans_are_plain(&self) -> bool {
        self.bans.are_plain()
    }

    pub fn have_hops(&self) -> bool {
        self.bans.scans().any(|scan| scan.beam.mode == Mode::Hop)
    }

    pub fn are_plain(&self, context: &Context) -> bool {
        self.bans.are_plain()
            && self.cover.is_plain()
            && !context.problem.has_sums_or_patterns()
            && context.networks.all.is_empty()
            && self.counters.iter().all(|counter| counter.is_plain(context))
    }

    /// The shields that make a difference, if knowing their cells would leave only plain rules
    /// and they could be taken for walls.
    pub fn deciding_shields(&self, context: &Context) -> Option<FixedBitSet> {
        let rides_only =
            |it: &Attacks| it.lame.is_empty() && it.beams.iter().all(|it| it.mode == Mode::Ride);
        let suits = self.counters.is_empty()
            && context.problem.balances.is_empty()
            && !context.problem.has_sums_or_patterns()
            && context.networks.all.is_empty()
            && !context.options.has_shapes()
            && context.attacks.iter().all(rides_only);
        let mut shields = context.no_kinds();
        self.bans
            .scans()
            .chain(&self.cover.scans)
            .for_each(|scan| shields.union_with(&scan.blockers));
        (suits && !shields.is_clear()).then_some(shields)
    }

    pub fn reserve(&self, context: &Context) -> Result<()> {
        self.cover.reserve(context)?;
        self.bans.reserve(context)?;
        Sums::reserve(context)?;
        patterns::reserve(context)?;
        self.counters.iter().try_for_each(|counter| counter.reserve(context))
    }

    pub fn write_plain(&self, context: &Context, draft: &mut Draft) -> Result<()> {
        self.write(&mut Logic::new(context, draft), true)?;
        assert!(draft.options == context.options.len(), "a plain rule has no auxiliary");
        Ok(())
    }

    /// Writes the other rules, which build on the `plain` items. `visited` has the vertices that
    /// each loop or path surely has.
    pub fn write_auxiliaries(
        &self,
        context: &Context,
        draft: &mut Draft,
        (plain, index): (&Draft, &Index),
        visited: &[FixedBitSet],
    ) -> Result<Vec<Connection>> {
        let logic = &mut Logic::new(context, draft);
        self.write(logic, false)?;
        if context.problem.has_sums_or_patterns() {
            let facts = Facts::new(context, plain, index)?;
            Sums::write(logic, &facts)?;
            patterns::write(logic, &facts)?;
        }
        let networks = context.networks.all.iter().zip(visited);
        let write = |(network, visited)| connections::write(logic, network, visited);
        let written = networks.map(write).collect::<Result<Vec<_>>>()?;
        connections::forbid_crossings(logic, &written)?;
        Ok(written)
    }

    /// Writes the rules that are plain, or the others.
    fn write(&self, logic: &mut Logic, plain: bool) -> Result<()> {
        let context = logic.context;
        if !plain {
            self.bans.write(logic)?;
        }
        if self.cover.is_plain() == plain {
            self.cover.write(logic)?;
        }
        let mut counters = self.counters.iter().filter(|it| it.is_plain(context) == plain);
        counters.try_for_each(|counter| counter.write(logic))?;
        Ok(())
    }
}

impl Context<'_> {
    fn no_kinds(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.problem.kinds.len())
    }

    fn kinds_of(&self, piece: usize) -> FixedBitSet {
        let mut kinds = self.no_kinds();
        kinds.extend((0..kinds.len()).filter(|&kind| self.problem.kinds[kind].piece == piece));
        kinds
    }

    fn attacks_of(&self, kind: usize) -> &Attacks {
        &self.attacks[self.problem.kinds[kind].piece]
    }

    /// Whether no piece can change what a beam attacks.
    fn is_sure(&self, beam: Beam) -> bool {
        beam.mode == Mode::Ride && (beam.range == 1 || self.shields.is_clear())
    }

    /// The same for all the moves of a piece.
    fn attacks_freely(&self, piece: usize) -> bool {
        let Attacks { beams, lame } = &self.attacks[piece];
        lame.is_empty() && beams.iter().all(|&beam| self.is_sure(beam))
    }

    /// The kinds that stop a ride, but for the shields that make no difference; or else all kinds,
    /// since each is a hurdle.
    fn blockers(&self, beam: Beam, makes_no_difference: impl Fn(usize) -> bool) -> FixedBitSet {
        let mut blockers = self.no_kinds();
        match beam.mode {
            Mode::Ride if beam.range == 1 => {}
            Mode::Ride => {
                blockers.extend(self.shields.ones().filter(|&it| !makes_no_difference(it)))
            }
            Mode::Hop | Mode::Over => blockers.insert_range(..),
        }
        blockers
    }
}

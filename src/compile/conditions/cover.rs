//! `cover`: an item for each cell, held by whatever occupies or attacks it.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::logic::Logic;
use super::scan::Scan;
use super::ways;
use crate::compile::beams::Mode;
use crate::compile::context::Context;
use crate::compile::error::Result;
use crate::compile::moves::Moves;
use crate::compile::origin::Origin;
use crate::matrix::{Bounds, Lists, OptionId};
use crate::problem::{CellId, KindId};

const CAUSE: &str = "`cover`";
const ENTRIES_PER_LAME_LEAP: u64 = 10;

#[derive(Default)]
pub(super) struct Cover {
    /// For each piece, the rides that cover whatever stands in their way.
    plain: Vec<Moves>,
    pub scans: Vec<Scan>,
    has_lame_leaps: bool,
}

impl Cover {
    pub fn new(context: &Context) -> Result<Self> {
        let mut cover = Self::default();
        if context.problem.cover.is_clear() {
            return Ok(cover);
        }
        let mut sources = BTreeMap::<_, FixedBitSet>::new();
        for (piece, attacks) in context.attacks.iter().enumerate() {
            let mut plain = Vec::new();
            for &beam in &attacks.beams {
                context.budget.spend(context.shields.count_ones(..))?;
                // A shield that attacks along the same line covers what it hides.
                let blockers = context.blockers(beam, |it| context.attacks_of(it).includes(beam));
                match beam.mode == Mode::Ride && blockers.is_clear() {
                    true => plain.push(beam),
                    false => sources
                        .entry((beam, blockers))
                        .or_default()
                        .union_with(&context.kinds_of(piece)),
                }
            }
            cover.plain.push(Moves::new(context, &plain)?);
            cover.has_lame_leaps |= !attacks.lame.is_empty();
        }
        let scan = |((beam, blockers), sources)| Scan {
            beam,
            blockers,
            targets: context.no_kinds(),
            sources,
        };
        cover.scans = sources.into_iter().map(scan).collect();
        Ok(cover)
    }

    pub fn is_plain(&self) -> bool {
        self.scans.is_empty() && !self.has_lame_leaps
    }

    pub fn reserve(&self, context: &Context) -> Result<()> {
        let covered = context.problem.cover.count_ones(..) as u64;
        for (number, kind) in context.problem.kinds.iter().enumerate().filter(|_| covered > 0) {
            let lame = context.attacks[kind.piece].lame.len() as u64 * ENTRIES_PER_LAME_LEAP;
            let targets = self.plain[kind.piece].most_targets(&context.grid) + 1 + lame;
            let pairs =
                covered.min(kind.usable.count_ones(..) as u64) * context.options.load([number]);
            context.budget.reserve(pairs.saturating_mul(targets), CAUSE)?;
        }
        self.scans.iter().try_for_each(|scan| scan.reserve(context, CAUSE))
    }

    pub fn write(&self, logic: &mut Logic) -> Result<()> {
        let context = logic.context;
        if context.problem.cover.is_clear() {
            return Ok(());
        }
        let (cover, mut pairs) = (&context.problem.cover, Vec::new());
        // Rays are walked from the end that has fewer cells.
        let is_sparse = |kind: &KindId| {
            context.problem.kinds[*kind as usize].usable.count_ones(..) < cover.count_ones(..)
        };
        let kinds = 0..context.problem.kinds.len() as KindId;
        let (sparse, dense): (Vec<_>, Vec<_>) = kinds.partition(is_sparse);
        for kind in sparse {
            for from in context.problem.kinds[kind as usize].usable.ones().map(|it| it as CellId) {
                self.walk(context, kind, from, false, |target| {
                    let options = context.options.of_kind_on(kind, from);
                    if cover.contains(target as usize) {
                        pairs.extend(options.map(|option| (target, option)));
                    }
                })?;
            }
        }
        self.add_conditional_pairs(logic, &mut pairs)?;
        // A stop cuts the grouping short, and the poll after it discards the result.
        let running = |_: &&[_]| !context.budget.stop.is_due();
        let known = Lists::grouped(context.grid.cell_count(), || {
            pairs.chunks(1 << 16).take_while(running).flatten().copied()
        });
        context.budget.poll()?;
        drop(pairs);
        let (some, mut coverers) = (Bounds { lo: 1, hi: Bounds::UNLIMITED }, Vec::new());
        for target in cover.ones().map(|cell| cell as CellId) {
            coverers.extend_from_slice(&known[target]);
            for &kind in &dense {
                self.walk(context, kind, target, true, |from| match context.options.are_cells() {
                    true => coverers.push(from),
                    false => coverers.extend(context.options.of_kind_on(kind, from)),
                })?;
            }
            logic.limit(Origin::Cover(target), some, coverers.drain(..))?;
        }
        Ok(())
    }

    /// Visits `start` and the cells that the kind is sure to attack from there, perhaps more than
    /// once; or, `backwards`, those from which it attacks `start`.
    fn walk(
        &self,
        context: &Context,
        kind: KindId,
        start: CellId,
        backwards: bool,
        mut visit: impl FnMut(CellId),
    ) -> Result<()> {
        let grid = &context.grid;
        visit(start);
        for (step, range) in self.plain[context.problem.kinds[kind as usize].piece].rays(grid) {
            context.budget.spend(range)?;
            let step = if backwards { grid.reverse(step) } else { step };
            grid.ray(start, step).take(range).for_each(&mut visit);
        }
        Ok(())
    }

    fn add_conditional_pairs(
        &self,
        logic: &mut Logic,
        pairs: &mut Vec<(CellId, OptionId)>,
    ) -> Result<()> {
        let context = logic.context;
        let targets = || context.problem.cover.ones().map(|cell| cell as CellId);
        for scan in &self.scans {
            let hits = scan.hits(logic)?;
            for to in targets() {
                pairs.extend(hits[to as usize].attacked.options().map(|option| (to, option)));
            }
        }
        for (piece, attacks) in context.attacks.iter().enumerate() {
            let kinds = context.kinds_of(piece);
            for (to, &leap) in
                attacks.lame.iter().flat_map(|leap| targets().map(move |to| (to, leap)))
            {
                if let Some((from, way)) = ways::leap_to(&context.grid, leap, to) {
                    let open = way.is_open(logic, &context.shields)?;
                    let attack = logic.both(&logic.held_by(&kinds, from), &open)?;
                    pairs.extend(attack.options().map(|option| (to, option)));
                }
            }
        }
        Ok(())
    }
}

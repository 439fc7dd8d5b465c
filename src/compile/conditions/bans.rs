//! The ban on attacks, where other pieces decide whether there is an attack.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::logic::{Logic, Signal};
use super::scan::Scan;
use super::ways;
use crate::compile::beams::{Beam, Mode};
use crate::compile::compiled::Wanted;
use crate::compile::context::Context;
use crate::compile::error::Result;
use crate::compile::origin::Origin;
use crate::matrix::Bounds;
use crate::problem::{CellId, KindId};

const CAUSE: &str = "the attacks that depend on other pieces";
/// Up to this many pieces, a search does better with an item for each three cells than with a scan.
const FEW_HOPPERS: u64 = 6;
/// The same for any number of pieces, on lines of up to this many steps.
const SHORT_HOP: u32 = 16;
const MOST_TRIPLES: u64 = 1 << 20;

#[derive(Default)]
pub(super) struct Bans {
    /// For each piece, the rides that are banned whatever stands in their way.
    pub plain: Vec<Vec<Beam>>,
    scans: Vec<(Scan, Form)>,
    /// For each piece with lame leaps and each set of targets, its kinds that have them.
    lame: BTreeMap<(usize, FixedBitSet), FixedBitSet>,
}

/// How a beam's ban is written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Automaton,
    /// An automaton cannot tell a shape's own cells from another's.
    Pairs,
    /// Every piece has the beam and is its target, so the piece that is in the way attacks
    /// instead. A line then holds two at most, or no piece beyond two neighbours.
    Crowds,
}

impl Bans {
    pub fn new(context: &Context, wanted: Wanted) -> Result<Self> {
        let mut bans = Self::default();
        if (0..context.attacks.len()).all(|piece| context.attacks_freely(piece)) {
            bans.plain = context.attacks.iter().map(|attacks| attacks.beams.clone()).collect();
            return Ok(bans);
        }
        let rivals = rivals(context)?;
        let mut sources = BTreeMap::<_, FixedBitSet>::new();
        for (piece, attacks) in context.attacks.iter().enumerate() {
            let kinds = context.kinds_of(piece);
            let kinds = || kinds.ones().filter(|&kind| !rivals[kind].is_clear());
            let mut plain = Vec::new();
            for &beam in &attacks.beams {
                context.budget.spend(kinds().count() * rivals.len())?;
                let blockers = |kind| blockers(context, &rivals, kind, beam);
                if beam.mode == Mode::Ride && kinds().all(|kind| blockers(kind).is_clear()) {
                    plain.push(beam);
                    continue;
                }
                for kind in kinds() {
                    let key = (beam, blockers(kind), rivals[kind].clone());
                    sources.entry(key).or_insert_with(|| context.no_kinds()).insert(kind);
                }
            }
            bans.plain.push(plain);
            for kind in kinds().filter(|_| !attacks.lame.is_empty()) {
                let key = (piece, rivals[kind].clone());
                bans.lame.entry(key).or_insert_with(|| context.no_kinds()).insert(kind);
            }
        }
        for ((beam, blockers, targets), own) in &sources {
            let back = (beam.reversed(&context.grid), blockers.clone(), targets.clone());
            let is_mutual =
                beam.mode != Mode::Hop && targets == own && sources.get(&back) == Some(own);
            if !(is_mutual && back.0.step > beam.step) {
                let (blockers, targets) = (back.1, back.2);
                let scan = Scan { beam: *beam, blockers, targets, sources: own.clone() };
                let form = Form::of(context, &scan, wanted);
                bans.scans.push((scan, form));
            }
        }
        Ok(bans)
    }

    pub fn scans(&self) -> impl Iterator<Item = &Scan> {
        self.scans.iter().map(|(scan, _)| scan)
    }

    pub fn are_plain(&self) -> bool {
        self.scans.is_empty() && self.lame.is_empty()
    }

    pub fn reserve(&self, context: &Context) -> Result<()> {
        let load = context.options.load(0..context.problem.kinds.len());
        let per_cell = |entries: u64| {
            let entries = entries.saturating_mul(load * context.grid.cell_count() as u64);
            context.budget.reserve(entries, CAUSE)
        };
        for (scan, form) in &self.scans {
            let Beam { mode, step, range } = scan.beam;
            match form {
                Form::Automaton => scan.reserve(context, CAUSE)?,
                Form::Pairs => per_cell(ways::entries_for(scan.beam))?,
                Form::Crowds if mode == Mode::Over && range == context.grid.span(step) => {
                    per_cell(1)?
                }
                Form::Crowds => per_cell(2 * u64::from(range))?,
            }
        }
        self.lame
            .keys()
            .try_for_each(|&(piece, _)| per_cell(3 * context.attacks[piece].lame.len() as u64))
    }

    pub fn write(&self, logic: &mut Logic) -> Result<()> {
        let context = logic.context;
        for (scan, form) in &self.scans {
            match (form, scan.beam.mode) {
                (Form::Automaton, _) => scan.ban(logic)?,
                (Form::Pairs, _) => {
                    ban_pairs(logic, &scan.sources, &scan.targets, &scan.blockers, |from| {
                        ways::from_cell(&context.grid, scan.beam, from)
                    })?
                }
                (Form::Crowds, Mode::Hop) => ban_triples(logic, scan.beam)?,
                (Form::Crowds, _) => ban_three_in_reach(logic, scan.beam)?,
            }
        }
        for ((piece, targets), sources) in &self.lame {
            ban_pairs(logic, sources, targets, &context.shields, |from| {
                let leaps = context.attacks[*piece].lame.iter();
                leaps.filter_map(move |&leap| ways::leap_from(&context.grid, leap, from))
            })?;
        }
        Ok(())
    }
}

impl Form {
    fn of(context: &Context, scan: &Scan, wanted: Wanted) -> Self {
        let kinds = &context.problem.kinds;
        if scan.sources.intersection(&scan.targets).any(|kind| kinds[kind].shaped.is_some()) {
            return Self::Pairs;
        }
        let pieces = kinds.iter().map(|kind| kind.amount.most).fold(0, u64::saturating_add);
        let triples = context.grid.cell_count() as u64 * u64::from(scan.beam.range);
        let suits = match scan.beam.mode {
            Mode::Ride => false,
            Mode::Hop => {
                let is_short = scan.beam.range <= SHORT_HOP && !wanted.storable;
                (pieces <= FEW_HOPPERS || is_short) && triples <= MOST_TRIPLES
            }
            Mode::Over => true,
        };
        match suits && scan.sources.is_full() && scan.targets.is_full() {
            true => Self::Crowds,
            false => Self::Automaton,
        }
    }
}

/// For each kind, those that it may not attack.
fn rivals(context: &Context) -> Result<Vec<FixedBitSet>> {
    let problem = context.problem;
    let kinds = 0..problem.kinds.len();
    let rivals_of = |kind| {
        context.budget.spend(kinds.len() * (1 + problem.truces.len()))?;
        let mut rivals = context.no_kinds();
        rivals.extend(
            kinds.clone().filter(|&other| !problem.ignores(kind as KindId, other as KindId)),
        );
        Ok(rivals)
    };
    kinds.clone().map(rivals_of).collect()
}

/// The kinds that can make a beam harmless. A shield cannot if it is a target itself, or if it
/// attacks the same targets along the same line.
fn blockers(context: &Context, rivals: &[FixedBitSet], kind: usize, beam: Beam) -> FixedBitSet {
    context.blockers(beam, |shield| {
        rivals[kind].contains(shield)
            || (context.attacks_of(shield).includes(beam)
                && rivals[kind].is_subset(&rivals[shield]))
    })
}

fn ban_pairs<I: Iterator<Item = ways::Contact>>(
    logic: &mut Logic,
    sources: &FixedBitSet,
    targets: &FixedBitSet,
    shields: &FixedBitSet,
    contacts: impl Fn(CellId) -> I,
) -> Result<()> {
    for from in logic.context.grid.cells() {
        logic.context.budget.spend(1)?;
        let source = logic.held_by(sources, from);
        for (to, way) in contacts(from).take_while(|_| source != Signal::NEVER) {
            let target = logic.held_by(targets, to);
            if target != Signal::NEVER {
                let open = way.is_open(logic, shields)?;
                logic.forbid(Origin::Ban(to), &[&source, &target, &open])?;
            }
        }
    }
    Ok(())
}

fn ban_triples(logic: &mut Logic, beam: Beam) -> Result<()> {
    let grid = &logic.context.grid;
    for from in grid.cells() {
        let line: Vec<_> =
            beam.cells(grid, from).map(|cell| (cell, logic.occupied(cell))).collect();
        logic.context.budget.spend(line.len())?;
        let source = logic.occupied(from);
        for pair in line.windows(2) {
            logic.forbid(Origin::Ban(pair[1].0), &[&source, &pair[0].1, &pair[1].1])?;
        }
    }
    Ok(())
}

fn ban_three_in_reach(logic: &mut Logic, beam: Beam) -> Result<()> {
    let context = logic.context;
    let run = beam.range as usize + 1;
    context.grid.segments(beam.step, |line, closed| {
        let overlap = if closed && line.len() > run { run - 1 } else { 0 };
        let cells = [line, &line[..overlap]].concat();
        cells.windows(run.min(cells.len())).try_for_each(|cells| {
            let options = cells.iter().flat_map(|&cell| context.options.on(cell));
            logic.limit(Origin::Ban(cells[0]), Bounds { lo: 0, hi: 2 }, options)
        })
    })
}

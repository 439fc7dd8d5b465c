//! Counts around each cell or piece: a sum for each target, bounded where the target is there.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::logic::{Logic, Premise, Signal, Sum};
use super::scan::Scan;
use super::ways::{self, Contact, Way};
use crate::compile::beams::{Beam, Mode};
use crate::compile::context::Context;
use crate::compile::error::Result;
use crate::compile::origin::Origin;
use crate::matrix::OptionId;
use crate::problem::{Amount, CellId, Relation, Tally, Targets, Terrain};

const CAUSE: &str = "the counts around cells and pieces";

/// One statement, with a way to count each beam.
pub(super) struct Counter<'a> {
    pub tally: &'a Tally,
    statement: u32,
    /// The kinds that are targets.
    targets: FixedBitSet,
    /// For each piece whose attacks are counted, the beams that are followed cell by cell.
    followed: BTreeMap<usize, Vec<Beam>>,
    /// The other beams. For `attacked by`, each has the one piece whose beam it is.
    scans: Vec<(Option<usize>, Scan)>,
    /// The lines of `around`.
    pub around: Vec<Beam>,
}

struct Target {
    /// Sorted.
    cells: Vec<CellId>,
    /// For `attacked by`.
    piece: Option<usize>,
    premise: Premise,
    amount: Amount,
}

impl<'a> Counter<'a> {
    pub fn new(context: &Context, statement: u32, tally: &'a Tally) -> Result<Self> {
        let mut targets = context.no_kinds();
        if let Targets::Pieces(pieces) = &tally.targets {
            targets.extend(pieces.iter().map(|(placement, _)| placement.kind as usize));
        }
        let (followed, scans, around) = Default::default();
        let mut counter = Self { tally, statement, targets, followed, scans, around };
        match &tally.relation {
            Relation::Around { moves, .. } => {
                counter.around = Beam::all(&context.grid, Mode::Ride, moves)
            }
            Relation::Attacking => counter.divide_beams(context, &tally.counted)?,
            Relation::AttackedBy => counter.divide_beams(context, &counter.targets.clone())?,
        }
        Ok(counter)
    }

    /// A scan says whether a beam hits, and not whose it is. That is a count if only the nearest
    /// counted piece on the line can qualify, and it can do so in no other way.
    fn divide_beams(&mut self, context: &Context, attackers: &FixedBitSet) -> Result<()> {
        let (kinds, counted) = (&context.problem.kinds, &self.tally.counted);
        let has_shapes = counted.union(&self.targets).any(|kind| kinds[kind].shaped.is_some());
        let is_backwards = matches!(self.tally.relation, Relation::AttackedBy);
        let mut sources = BTreeMap::<_, FixedBitSet>::new();
        for piece in attackers.ones().map(|kind| kinds[kind].piece).sorted().dedup() {
            let own =
                if is_backwards { counted.clone() } else { &context.kinds_of(piece) & counted };
            let is_nearest_only = |beam: Beam| match beam.mode {
                Mode::Ride => !context.is_sure(beam) && own.is_subset(&context.shields),
                Mode::Hop => !is_backwards,
                Mode::Over => true,
            };
            let followed = self.followed.entry(piece).or_default();
            let beams = &context.attacks[piece].beams;
            if has_shapes || !beams.iter().copied().any(is_nearest_only) {
                followed.extend(beams);
                continue;
            }
            for (&beam, is_alone) in beams.iter().zip(lone_beams(context, piece)?) {
                if is_alone && is_nearest_only(beam) {
                    let key = (is_backwards.then_some(piece), beam);
                    sources.entry(key).or_default().union_with(&own);
                } else {
                    followed.push(beam);
                }
            }
        }
        for ((piece, beam), sources) in sources {
            let blockers = context.blockers(beam, |_| false);
            let (beam, targets) = match piece {
                Some(piece) => {
                    (beam.reversed(&context.grid), &context.kinds_of(piece) & &self.targets)
                }
                None => (beam, self.targets.clone()),
            };
            self.scans.push((piece, Scan { beam, blockers, targets, sources }));
        }
        Ok(())
    }

    /// Whether it is written without auxiliaries.
    pub fn is_plain(&self, context: &Context) -> bool {
        matches!(self.tally.targets, Targets::Cells(_))
            && self.followed.keys().all(|&piece| context.attacks_freely(piece))
    }

    pub fn reserve(&self, context: &Context) -> Result<()> {
        let cells: usize = match &self.tally.targets {
            Targets::Cells(cells) | Targets::EmptyCells(cells) => cells.len(),
            Targets::Pieces(pieces) => {
                pieces.iter().map(|it| context.problem.cells(it.0).len()).sum()
            }
        };
        let cost = |&beam: &Beam| match context.is_sure(beam) {
            true => beam.range.into(),
            false => ways::entries_for(beam),
        };
        let of_piece = |(&piece, beams): (&usize, &Vec<Beam>)| {
            beams.iter().map(cost).sum::<u64>() + 10 * context.attacks[piece].lame.len() as u64
        };
        let contacts = self.followed.iter().map(of_piece).max().unwrap_or(0)
            + self.around.iter().map(|beam| u64::from(beam.range)).sum::<u64>();
        let load = context.options.load(self.tally.counted.ones());
        let entries = (contacts + 1).saturating_mul(load).saturating_mul(cells as u64);
        context.budget.reserve(entries, CAUSE)?;
        self.scans.iter().try_for_each(|(_, scan)| scan.reserve(context, CAUSE))
    }

    pub fn write(&self, logic: &mut Logic) -> Result<()> {
        let hits: Vec<_> = self.scans.iter().map(|(_, scan)| scan.hits(logic)).try_collect()?;
        for target in self.targets(logic) {
            let Target { ref cells, piece, ref premise, amount } = target;
            let origin = Origin::Tally { statement: self.statement, cell: cells[0] };
            let mut parts = self.followed_parts(logic, &target)?;
            let mut is_own = parts.is_empty();
            for ((owner, scan), hits) in self.scans.iter().zip(&hits) {
                let hit = &hits[cells[0] as usize];
                match premise {
                    _ if *owner != piece => {}
                    Premise::If(present) => {
                        is_own &= *present == logic.held_by(&scan.targets, cells[0]);
                        parts.push(hit.on_target.clone());
                    }
                    _ => parts.push(hit.attacked.clone()),
                }
            }
            parts.retain(|part| *part != Signal::NEVER);
            let sum = |parts: &[Signal]| Sum {
                terms: parts.iter().flat_map(Signal::options).collect(),
                most: parts.len() as u64,
            };
            match premise {
                Premise::If(present) if is_own => {
                    logic.bound_own(origin, present, &sum(&parts), amount)?
                }
                // Where every part is needed, a bound on each tells a search more.
                Premise::If(_) | Premise::Unless(_) if amount.least == parts.len() as u64 => {
                    let one = Amount { least: 1, most: 1 };
                    parts
                        .chunks(1)
                        .try_for_each(|part| logic.bound(origin, premise, &sum(part), one))?;
                }
                _ => logic.bound(origin, premise, &sum(&parts), amount)?,
            }
        }
        Ok(())
    }

    /// Placements on the same cells share a target where they count the same.
    fn targets(&self, logic: &Logic) -> Vec<Target> {
        let context = logic.context;
        let of_cell =
            |cell, premise, amount| Target { cells: vec![cell], piece: None, premise, amount };
        let pieces = match &self.tally.targets {
            Targets::Cells(cells) => {
                return cells
                    .iter()
                    .map(|&(cell, amount)| of_cell(cell, Premise::Always, amount))
                    .collect();
            }
            Targets::EmptyCells(cells) => {
                let premise = |cell| match logic.occupied(cell) {
                    occupied if occupied == Signal::NEVER => Premise::Always,
                    occupied => Premise::Unless(occupied),
                };
                return cells
                    .iter()
                    .map(|&(cell, amount)| of_cell(cell, premise(cell), amount))
                    .collect();
            }
            Targets::Pieces(pieces) => pieces,
        };
        let is_backwards = matches!(self.tally.relation, Relation::AttackedBy);
        let mut alike = BTreeMap::<_, Vec<OptionId>>::new();
        for &(placement, Amount { least, most }) in pieces {
            let piece = is_backwards.then(|| context.problem.kinds[placement.kind as usize].piece);
            let key = (placement.cell, placement.footprint, piece, least, most);
            alike
                .entry(key)
                .or_default()
                .push(context.options.find(placement).expect("a target is usable"));
        }
        let target = |((_, _, piece, least, most), options): (_, Vec<OptionId>)| Target {
            cells: context.cells(options[0]).collect(),
            piece,
            premise: Premise::If(Signal::one_of(options)),
            amount: Amount { least, most },
        };
        alike.into_iter().map(target).collect()
    }

    /// For each cell that is in touch with the target, that what it holds counts. A shape that is
    /// in touch at several cells counts at the first of them, unless cells are counted.
    fn followed_parts(&self, logic: &mut Logic, target: &Target) -> Result<Vec<Signal>> {
        let (context, tally) = (logic.context, self.tally);
        // What stands on a target is the target itself, or rules it out, or does not attack it.
        let counts_overlap = matches!(
            (&tally.targets, &tally.relation),
            (Targets::Cells(_), Relation::Around { .. })
        );
        let overlaps =
            |option| context.cells(option).any(|it| target.cells.binary_search(&it).is_ok());
        let mut touches = Vec::new();
        for (piece, (cell, way)) in self.contacts(context, target) {
            for option in context.options.on(cell) {
                context.budget.spend(1)?;
                let kind = context.options.kind(option) as usize;
                if tally.counted.contains(kind)
                    && piece.is_none_or(|piece| piece == context.problem.kinds[kind].piece)
                    && (counts_overlap || !overlaps(option))
                {
                    touches.push((option, cell, way));
                }
            }
        }
        touches.sort_by_key(|&(option, cell, _)| (option, cell));
        let mut parts = BTreeMap::<CellId, Vec<OptionId>>::new();
        for touches in touches.chunk_by(|a, b| a.0 == b.0 && (a.1 == b.1 || !tally.counts_cells)) {
            let (option, cell, _) = touches[0];
            let open = match touches.iter().any(|(.., way)| matches!(way, Way::Sure)) {
                true => Signal::Always,
                false => {
                    let ways = touches.iter().map(|(.., way)| way.is_open(logic, &context.shields));
                    let ways = ways.try_collect()?;
                    logic.any_of(ways)?
                }
            };
            parts
                .entry(cell)
                .or_default()
                .extend(logic.both(&Signal::one_of([option]), &open)?.options());
        }
        Ok(parts.into_values().map(Signal::one_of).collect())
    }

    /// The cells where a counted piece may be in touch, each with the piece that it must be.
    fn contacts(&self, context: &Context, target: &Target) -> Vec<(Option<usize>, Contact)> {
        let grid = &context.grid;
        let simplified = |(cell, way)| match way {
            Way::Along(_, beam) if context.is_sure(beam) => (cell, Way::Sure),
            _ => (cell, way),
        };
        let mut contacts = Vec::new();
        for &cell in &target.cells {
            if let Relation::Around { here, .. } = self.tally.relation {
                let cells = self.around.iter().flat_map(|beam| beam.cells(grid, cell));
                contacts
                    .extend(cells.chain(here.then_some(cell)).map(|it| (None, (it, Way::Sure))));
            } else if let Some(piece) = target.piece {
                let beams =
                    self.followed[&piece].iter().flat_map(|&it| ways::from_cell(grid, it, cell));
                let leaps = context.attacks[piece]
                    .lame
                    .iter()
                    .filter_map(|&it| ways::leap_from(grid, it, cell));
                contacts.extend(beams.chain(leaps).map(|it| (None, simplified(it))));
            } else if context.problem.board.terrain[cell as usize] != Terrain::Wall {
                for (&piece, beams) in &self.followed {
                    let beams = beams.iter().flat_map(|&it| ways::to_cell(grid, it, cell));
                    let leaps = context.attacks[piece]
                        .lame
                        .iter()
                        .filter_map(|&it| ways::leap_to(grid, it, cell));
                    contacts.extend(beams.chain(leaps).map(|it| (Some(piece), simplified(it))));
                }
            }
        }
        contacts
    }
}

/// For each of a piece's beams, whether none of its other moves reaches a cell of it.
fn lone_beams(context: &Context, piece: usize) -> Result<Vec<bool>> {
    let (grid, attacks) = (&context.grid, &context.attacks[piece]);
    let offsets = |&Beam { mode, step, range }: &Beam| {
        (mode.nearest()..=range).map(move |times| grid.number(grid.repeat(step, times.into())))
    };
    let mut seen = FixedBitSet::with_capacity(4 * grid.cell_count());
    let mut shared = seen.clone();
    seen.extend(attacks.lame.iter().map(|leap| grid.number(leap.step())));
    for beam in &attacks.beams {
        context.budget.spend(beam.range as usize)?;
        shared.extend(offsets(beam).filter(|&offset| seen.put(offset)));
    }
    Ok(attacks
        .beams
        .iter()
        .map(|beam| offsets(beam).all(|offset| !shared.contains(offset)))
        .collect())
}

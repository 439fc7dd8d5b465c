//! Beams as automata that read each line of the board once, so that their size is linear.
//!
//! The state is how far the latest beam still reaches. Each transition is an auxiliary option, and
//! equations join those of neighbouring cells. A closed line is read from far enough back that any
//! beam that reaches its first cell has been seen to start.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::logic::{Logic, Signal};
use crate::compile::beams::{Beam, Mode};
use crate::compile::context::Context;
use crate::compile::error::Result;
use crate::compile::origin::Origin;
use crate::problem::CellId;

/// About the entries for one state at one cell.
const ENTRIES_PER_STATE: u64 = 12;

/// One beam, and the parts that the kinds play for it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Scan {
    pub beam: Beam,
    pub blockers: FixedBitSet,
    pub targets: FixedBitSet,
    pub sources: FixedBitSet,
}

/// What a scan finds at a cell.
#[derive(Clone)]
pub(super) struct Hit {
    pub attacked: Signal,
    /// It is attacked, and holds a target.
    pub on_target: Signal,
}

/// What a cell holds. The default is an empty cell, or a piece that plays no part.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Symbol {
    source: bool,
    blocker: bool,
    target: bool,
}

/// How many more cells a beam reaches that has met no blocker, and one that has passed its hurdle.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    fresh: u32,
    passed: u32,
}

impl State {
    fn attacks(self, mode: Mode) -> bool {
        if mode == Mode::Ride { self.fresh > 0 } else { self.passed > 0 }
    }

    /// `left` cells follow. Beams that outlast them are all alike, which keeps the states few.
    fn after(self, beam: Beam, symbol: Symbol, left: u32) -> Self {
        let (fresh, passed) = (self.fresh.saturating_sub(1), self.passed.saturating_sub(1));
        let passed = match (beam.mode, symbol.blocker) {
            (Mode::Ride, _) => 0,
            (Mode::Hop, true) => fresh.min(1),
            (Mode::Over, true) => fresh,
            (_, false) => passed,
        };
        let fresh = match symbol {
            Symbol { source: true, .. } => beam.range.min(left),
            Symbol { blocker: true, .. } => 0,
            _ => fresh,
        };
        Self { fresh: if fresh < beam.mode.nearest() { 0 } else { fresh }, passed }
    }
}

impl Scan {
    pub fn reserve(&self, context: &Context, cause: &str) -> Result<()> {
        let (grid, Beam { mode, step, range }) = (&context.grid, self.beam);
        let reaches = match grid.closes(step) {
            true => u64::from(range) + 1,
            false => u64::from(range.min(grid.span(step) - range + 1)) + 1,
        };
        let states = match mode {
            Mode::Ride => reaches,
            Mode::Hop => 2 * reaches,
            Mode::Over => reaches * reaches,
        };
        let symbols = 3 * context.options.load(0..context.problem.kinds.len());
        let entries = states.saturating_mul(ENTRIES_PER_STATE).saturating_add(symbols);
        context.budget.reserve(entries.saturating_mul(grid.cell_count() as u64), cause)
    }

    /// Rules out that the beam attacks a target.
    pub fn ban(&self, logic: &mut Logic) -> Result<()> {
        self.read(logic, None)
    }

    /// One a cell.
    pub fn hits(&self, logic: &mut Logic) -> Result<Vec<Hit>> {
        let miss = Hit { attacked: Signal::NEVER, on_target: Signal::NEVER };
        let mut hits = vec![miss; logic.context.grid.cell_count()];
        self.read(logic, Some(&mut hits))?;
        Ok(hits)
    }

    fn read(&self, logic: &mut Logic, mut hits: Option<&mut [Hit]>) -> Result<()> {
        logic.context.grid.segments(self.beam.step, |line, closed| {
            let lead = if closed { self.beam.range as usize } else { 0 };
            let mut states = BTreeMap::from([(State::default(), Signal::Always)]);
            let cells = line[line.len() - lead..].iter().chain(line);
            for (&cell, left) in cells.zip((0..(lead + line.len()) as u32).rev()) {
                let counts = (left as usize) < line.len();
                let is_ban = counts && hits.is_none();
                let hit = self.advance(logic, &mut states, cell, left, counts, is_ban)?;
                if let Some(hits) = hits.as_mut().filter(|_| counts) {
                    hits[cell as usize] = hit;
                }
            }
            Ok(())
        })
    }

    /// Reads one cell. Its targets matter only if it `counts`.
    fn advance(
        &self,
        logic: &mut Logic,
        states: &mut BTreeMap<State, Signal>,
        cell: CellId,
        left: u32,
        counts: bool,
        is_ban: bool,
    ) -> Result<Hit> {
        let (before, rows): (Vec<State>, Vec<Signal>) = std::mem::take(states).into_iter().unzip();
        logic.context.budget.spend(before.len())?;
        let mode = self.beam.mode;
        let attacking = before.iter().zip(&rows).filter(|(state, _)| state.attacks(mode));
        let attacked = Signal::union(attacking.map(|(_, signal)| signal));
        if is_ban && left == 0 {
            logic.forbid(Origin::Ban(cell), &[&attacked, &logic.held_by(&self.targets, cell)])?;
            return Ok(Hit { attacked, on_target: Signal::NEVER });
        }

        // Symbols with the same effect on every state are one.
        let effect = |symbol: Symbol| -> Vec<(State, bool)> {
            let is_hit = |state: &State| counts && symbol.target && state.attacks(mode);
            before.iter().map(|it| (it.after(self.beam, symbol, left), is_hit(it))).collect()
        };
        let options = &logic.context.options;
        let mut occurrences = BTreeMap::<_, Vec<_>>::new();
        for (symbol, run) in
            &options.on(cell).chunk_by(|&it| self.symbol(options.kind(it) as usize))
        {
            occurrences.entry(effect(symbol)).or_default().extend(run);
        }
        let neutral = effect(Symbol::default());
        occurrences.remove(&neutral);
        let (mut effects, mut columns): (Vec<_>, Vec<_>) = occurrences
            .into_iter()
            .map(|(effect, options)| (effect, Signal::one_of(options)))
            .unzip();
        effects.push(neutral);
        columns.push(logic.not(&Signal::union(&columns))?);

        let pairs = (0..rows.len()).cartesian_product(0..columns.len());
        let pairs = pairs.filter(|&(row, column)| !(is_ban && effects[column][row].1));
        let pairs: Vec<[usize; 2]> = pairs.map(Into::into).collect();
        let mut on_target = Signal::NEVER;
        for (&[row, column], signal) in pairs.iter().zip(logic.product(&rows, &columns, &pairs)?) {
            let (next, is_hit) = effects[column][row];
            if is_hit {
                on_target = Signal::union([&on_target, &signal]);
            }
            let known = states.entry(next).or_insert(Signal::NEVER);
            *known = Signal::union([&*known, &signal]);
        }
        Ok(Hit { attacked, on_target })
    }

    fn symbol(&self, kind: usize) -> Symbol {
        Symbol {
            source: self.sources.contains(kind),
            blocker: self.blockers.contains(kind),
            target: self.targets.contains(kind),
        }
    }
}

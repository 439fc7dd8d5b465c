//! Whether a map keeps the conditional rules. Their items cannot show it, since a scan reads its
//! line one way and the auxiliaries have no images; so the rules themselves are compared.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::Conditions;
use super::tallies::Counter;
use crate::compile::beams::{Beam, LameLeap, Mode};
use crate::compile::context::Context;
use crate::compile::error::Result;
use crate::compile::motions::Map;
use crate::problem::{Amount, CellId, KindId, Placement, Relation, Targets};

impl Conditions<'_> {
    /// The map is known to permute the placements.
    pub fn are_kept_by(&self, context: &Context, map: &Map) -> Result<bool> {
        let problem = context.problem;
        if !(self.sums.are_kept_by(context, map)? && self.windows.are_kept_by(context, map)?) {
            return Ok(false);
        }
        let counters = || self.counters.iter().filter(|counter| !counter.is_plain(context));
        let counts_attacks =
            counters().any(|it| !matches!(it.tally.relation, Relation::Around { .. }));
        if !self.bans.are_plain() || !self.cover.is_plain() || counts_attacks {
            if moved_kinds(context, map, &context.shields) != Some(context.shields.clone()) {
                return Ok(false);
            }
            for attacks in &context.attacks {
                if !keeps_lines(context, map, &attacks.beams, &attacks.lame)? {
                    return Ok(false);
                }
            }
        }
        let is_covered = |cell: usize| problem.cover.contains(map.cell(cell as CellId) as usize);
        if !(self.cover.is_plain() || problem.cover.ones().all(is_covered))
            || !(self.bans.are_plain() || keeps_truces(context, map)?)
        {
            return Ok(false);
        }
        for counter in counters() {
            if !keeps_lines(context, map, &counter.around, &[])? {
                return Ok(false);
            }
        }
        let rules = |map| -> Result<Option<Vec<_>>> {
            let rules: Vec<_> = counters().map(|it| Rule::of(context, it, map)).try_collect()?;
            Ok(rules.into_iter().sorted().collect())
        };
        let images = rules(map)?;
        Ok(images.is_some() && images == rules(&Map::identity())?)
    }
}

fn moved_kinds(context: &Context, map: &Map, kinds: &FixedBitSet) -> Option<FixedBitSet> {
    let mut images = context.no_kinds();
    for kind in kinds.ones() {
        images.insert(map.kind(kind as KindId)? as usize);
    }
    Some(images)
}

fn keeps_truces(context: &Context, map: &Map) -> Result<bool> {
    let problem = context.problem;
    let kinds = 0..problem.kinds.len() as KindId;
    for a in kinds.clone() {
        context.budget.spend(kinds.len() * problem.truces.len())?;
        let is_kept = |b| {
            let images = map.kind(a).zip(map.kind(b));
            images.is_none_or(|(x, y)| problem.ignores(x, y) == problem.ignores(a, b))
        };
        if !kinds.clone().all(is_kept) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether the lines from each cell, in the order of their cells, go to those from its image.
fn keeps_lines(context: &Context, map: &Map, beams: &[Beam], lame: &[LameLeap]) -> Result<bool> {
    let grid = &context.grid;
    let lines = |from, image: &dyn Fn(CellId) -> CellId| -> Vec<(Option<Mode>, Vec<CellId>)> {
        let beams =
            beams.iter().map(|it| (Some(it.mode), it.cells(grid, from).map(image).collect()));
        let leaps = lame.iter().filter_map(|leap| leap.cells(grid, from));
        let leaps = leaps.map(|(to, via)| (None, vec![image(to), image(via)]));
        beams.chain(leaps).filter(|(_, cells)| !cells.is_empty()).sorted_unstable().collect()
    };
    let work = beams.iter().map(|beam| beam.range as usize).sum::<usize>() + lame.len();
    for from in grid.cells() {
        context.budget.spend(work)?;
        if lines(from, &|cell| map.cell(cell)) != lines(map.cell(from), &|cell| cell) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A count around cells or pieces, in a form that can be compared.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rule {
    /// The sort of its relation and of its targets, and whether it counts cells.
    form: (u8, u8, bool),
    around: Vec<Beam>,
    counted: FixedBitSet,
    /// A cell stands as a placement of the first kind.
    targets: Vec<(Placement, u64, u64)>,
}

impl Rule {
    /// The image of a counter's rule, if it has one.
    fn of(context: &Context, counter: &Counter, map: &Map) -> Result<Option<Self>> {
        let tally = counter.tally;
        let of_cells = |cells: &[(CellId, Amount)]| -> Option<Vec<_>> {
            let image = |&(cell, amount)| Some((Placement::single(map.cell(cell), 0), amount));
            cells.iter().map(image).collect()
        };
        let (sort, targets) = match &tally.targets {
            Targets::Cells(cells) => (0, of_cells(cells)),
            Targets::EmptyCells(cells) => (1, of_cells(cells)),
            Targets::Pieces(pieces) => {
                let image = |&(it, amount)| Some((map.placement(context.problem, it)?, amount));
                (2, pieces.iter().map(image).collect())
            }
        };
        context.budget.spend(targets.as_ref().map_or(0, Vec::len))?;
        let relation = match tally.relation {
            Relation::Around { here, .. } => u8::from(here),
            Relation::Attacking => 2,
            Relation::AttackedBy => 3,
        };
        Ok(targets.zip(moved_kinds(context, map, &tally.counted)).map(|(targets, counted)| Self {
            form: (relation, sort, tally.counts_cells),
            around: counter.around.clone(),
            counted,
            targets: targets.into_iter().map(|(it, n)| (it, n.least, n.most)).sorted().collect(),
        }))
    }
}

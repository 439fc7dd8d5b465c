//! Riders' attacks as cliques, straight from the segments of the board and never as edges.
//!
//! Two classes share a line only if they conflict in both orders of position. Those that conflict
//! with the rest but not among themselves share a tint. Where the range is limited, each run of
//! cells that it spans is a clique. A shape holds each clique that one of its cells is in.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;

use super::classes::Classes;
use super::context::Context;
use super::demand::Team;
use super::draft::{Draft, Role};
use super::error::Result;
use super::geometry::{Grid, Step};
use super::options::Options;
use super::origin::{Axis, Origin};
use crate::matrix::{Bounds, Occurrence};
use crate::problem::{CellId, KindId};

/// Whether attacks of this range are written as lines. Leaps make larger cliques in the graph.
pub(super) fn is_line(grid: &Grid, direction: Step, range: u32) -> bool {
    range >= 2 || (range == 1 && direction.extent() == 1 && grid.span(direction) == 1)
}

/// Kinds that exclude each other along a direction, unless they have the same tint.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pattern {
    direction: Step,
    range: u32,
    /// Sorted, each with its tint.
    kinds: Vec<(KindId, u32)>,
}

pub(super) fn patterns(context: &Context, classes: &Classes) -> Result<Vec<Pattern>> {
    let directions = classes.moves.iter().flat_map(|moves| moves.directions());
    let mut directions: Vec<_> = directions.collect();
    directions.sort_by_key(|step| (step.down.abs() + step.right.abs(), *step));
    directions.dedup();
    let mut patterns = Vec::new();
    for direction in directions {
        patterns.extend(patterns_along(context, classes, direction)?);
    }
    Ok(patterns)
}

/// Covers the pairs of classes that conflict along one direction.
fn patterns_along(
    context: &Context,
    classes: &Classes,
    direction: Step,
) -> Result<BTreeSet<Pattern>> {
    let count = classes.len();
    let mut patterns = BTreeSet::new();
    let mut covered = FixedBitSet::with_capacity(count * count);
    let range_of = |a, b| classes.reach(a, b, direction).both_ways();
    for (a, class) in classes.all.iter().enumerate() {
        context.budget.spend(count)?;
        for b in class.rivals.ones() {
            let range = range_of(a, b);
            if covered[a * count + b] || !is_line(&context.grid, direction, range) {
                continue;
            }
            let camps = Camps::grow(count, [a, b], |a, b| range_of(a, b) >= range);
            context.budget.spend(count * camps.members.len())?;
            let pairs = camps.opposed().filter(|&(a, b)| range_of(a, b) == range);
            covered.extend(pairs.map(|(a, b)| a * count + b));

            let kinds = camps.tinted_kinds(context, classes);
            // The untinted part says nothing new, but only it can be counted or bounded.
            let plain = kinds.iter().copied().filter(|&(_, tint)| tint == 0);
            for kinds in [plain.collect(), kinds] {
                let pattern = Pattern { direction, range, kinds };
                if !pattern.kinds.is_empty() && !patterns.contains(&pattern) {
                    pattern.reserve(context)?;
                    patterns.insert(pattern);
                }
            }
        }
    }
    Ok(patterns)
}

/// Classes sorted into camps, where any two of different camps conflict.
#[derive(Default)]
struct Camps {
    /// Each class with its camp. Camp 0 is none: its classes conflict with themselves too.
    members: Vec<(usize, u32)>,
    count: u32,
}

impl Camps {
    /// Takes in the conflicting pair `seed`, and then every class that fits.
    fn grow(classes: usize, seed: [usize; 2], conflict: impl Fn(usize, usize) -> bool) -> Self {
        let mut camps = Self::default();
        camps.admit(seed[0], &conflict);
        if seed[1] != seed[0] {
            camps.admit(seed[1], &conflict);
        }
        for class in (0..classes).filter(|class| !seed.contains(class)) {
            camps.admit(class, &conflict);
        }
        camps
    }

    fn admit(&mut self, class: usize, conflict: impl Fn(usize, usize) -> bool) {
        let friends = self.members.iter();
        let friends = friends.filter(|&&(member, _)| !conflict(class, member));
        let mut friendly = friends.map(|&(_, camp)| camp);
        let camp = match friendly.next() {
            None if conflict(class, class) => 0,
            None => {
                self.count += 1;
                self.count
            }
            Some(camp) if camp != 0 && friendly.all(|other| other == camp) => camp,
            Some(_) => return,
        };
        self.members.push((class, camp));
    }

    /// The ordered pairs of classes that are kept apart.
    fn opposed(&self) -> impl Iterator<Item = (usize, usize)> {
        self.members.iter().flat_map(|&(a, camp)| {
            let others = self.members.iter();
            let others = others.filter(move |&&(_, other)| camp == 0 || other != camp);
            others.map(move |&(b, _)| (a, b))
        })
    }

    fn tinted_kinds(&self, context: &Context, classes: &Classes) -> Vec<(KindId, u32)> {
        let own_tints = context.problem.kinds.len() as u32;
        let mut kinds = Vec::new();
        for &(class, camp) in &self.members {
            let class = &classes.all[class];
            kinds.extend(class.kinds.iter().map(|&kind| match camp {
                0 => (kind, class.tint(kind)),
                _ => (kind, own_tints + camp),
            }));
        }
        kinds.sort_unstable();
        kinds
    }
}

impl Pattern {
    fn is_plain(&self) -> bool {
        self.kinds.iter().all(|&(_, tint)| tint == 0)
    }

    fn is_unlimited(&self, grid: &Grid) -> bool {
        self.range == grid.span(self.direction)
    }

    /// The kinds, where a line holds one of them at most.
    pub fn team(&self) -> Option<Team> {
        let kinds = self.kinds.iter().map(|&(kind, _)| kind);
        self.is_plain().then(|| kinds.collect())
    }

    fn reserve(&self, context: &Context) -> Result<()> {
        let grid = &context.grid;
        // The most runs that hold one cell.
        let runs = match grid.closes(self.direction) && !self.is_unlimited(grid) {
            true => self.range + 1,
            false => (self.range + 1).min(grid.span(self.direction) - self.range + 1),
        };
        let load = context.options.load(self.kinds.iter().map(|&(kind, _)| kind as usize));
        let entries = (grid.cell_count() as u64 * load).saturating_mul(runs.into());
        context.budget.reserve(entries, "the riders' lines")
    }

    pub fn write(&self, context: &Context, draft: &mut Draft) -> Result<()> {
        let unlimited = self.is_unlimited(&context.grid);
        // A shape lies on several lines.
        let is_shaped =
            |&(kind, _): &(KindId, u32)| context.problem.kinds[kind as usize].shaped.is_some();
        let role = match (self.is_plain(), unlimited && !self.kinds.iter().any(is_shaped)) {
            (false, _) => Role::Other,
            (true, false) => Role::Tile,
            (true, true) => draft.new_layer(),
        };
        let run = self.range as usize + 1;
        let mut occurrences = Vec::new();
        let mut write = |cells: &[CellId]| {
            context.budget.spend(cells.len() * self.kinds.len())?;
            self.hold(&context.options, cells, &mut occurrences);
            if !occurrences.is_empty() {
                let origin = self.origin(context, cells[0], unlimited);
                draft.push(origin, Bounds::SECONDARY, role, &mut occurrences)?;
            }
            Ok(())
        };
        context.grid.segments(self.direction, |cells, closed| {
            if cells.len() <= run || (closed && cells.len() < 2 * run) {
                write(cells)
            } else if closed {
                let wrapped = [cells, &cells[..run - 1]].concat();
                wrapped.windows(run).try_for_each(&mut write)
            } else {
                cells.windows(run).try_for_each(&mut write)
            }
        })
    }

    fn hold(&self, options: &Options, cells: &[CellId], occurrences: &mut Vec<Occurrence>) {
        if options.are_cells() {
            let (_, tint) = self.kinds[0];
            return occurrences
                .extend(cells.iter().map(|&option| Occurrence::tinted(option, tint)));
        }
        for &cell in cells {
            for &(kind, tint) in &self.kinds {
                occurrences.extend(
                    options.of_kind_on(kind, cell).map(|option| Occurrence::tinted(option, tint)),
                );
            }
        }
    }

    fn origin(&self, context: &Context, start: CellId, unlimited: bool) -> Origin {
        let axis = match (self.direction.down, self.direction.right) {
            (0, 1) => Axis::Row,
            (1, 0) => Axis::Column,
            (1, 1) => Axis::Diagonal,
            (1, -1) => Axis::Antidiagonal,
            _ => Axis::Other,
        };
        let only = match self.kinds[..] {
            [(kind, _)] if context.problem.kinds.len() > 1 => u16::try_from(kind).ok(),
            _ => None,
        };
        Origin::Line { axis, start, whole: unlimited && !context.grid.has_walls, only }
    }
}

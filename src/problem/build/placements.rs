//! The placements of pieces that have shapes.

use std::cell::OnceCell;
use std::ops::Range;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Builder;
use crate::problem::limits::{MAX_PLACEMENTS, MAX_RULE_SIZE, MAX_SHAPE_TRIES};
use crate::problem::model::{CellId, FootprintId, KindId, Placement, Problem, Shape, Topology};
use crate::problem::shapes::extent;
use crate::syntax::ast::Place;
use crate::text::{ErrorKind, Result, Span};

/// What rules need to know of a kind's placements, beyond what the problem keeps.
#[derive(Default)]
pub(super) struct Shaped {
    /// Where the placements of each shape start in `placements`, and then their number.
    starts: Vec<u32>,
    /// Shape by shape.
    placements: Vec<Placement>,
    /// For each cell, the indices of those that hold it, rising.
    by_cell: OnceCell<Vec<Vec<u32>>>,
    /// One that two of its shapes both give, by wrapping. Only the first of them keeps it.
    pub shared: Option<Placement>,
}

/// The footprints so far, numbered as they are met, and the size of all placements so far.
pub(super) struct Footprints {
    numbers: FxHashMap<Vec<u32>, FootprintId>,
    placements: usize,
    cells: usize,
    /// In how many places shapes have been tried, whether or not they fitted.
    tries: u64,
}

impl Default for Footprints {
    fn default() -> Self {
        let numbers = FxHashMap::from_iter([(vec![0], Placement::SINGLE)]);
        Self { numbers, placements: 0, cells: 0, tries: 0 }
    }
}

impl Footprints {
    /// The number of the footprint of some sorted cells.
    fn number(&mut self, cells: &[CellId]) -> FootprintId {
        let next = self.numbers.len() as FootprintId;
        *self.numbers.entry(cells.iter().map(|cell| cell - cells[0]).collect()).or_insert(next)
    }
}

impl<'a> Builder<'a> {
    /// How many rows and columns the top left corner of an orientation can stand in.
    fn corners(&self, orientation: &[[u32; 2]]) -> [usize; 2] {
        let topology = self.problem.board.topology;
        let joined = [topology == Topology::Torus, topology != Topology::Plane];
        let extent = extent(orientation);
        [0, 1].map(|axis| match joined[axis] {
            true => self.size[axis],
            false => (self.size[axis] + 1).saturating_sub(extent[axis] as usize),
        })
    }

    /// Refuses shapes that are sure to pass a limit, before any of them is laid.
    fn check_room(
        &self,
        shapes: &[Shape],
        allowed: &FixedBitSet,
        made: &mut Footprints,
        span: Span,
    ) -> Result<()> {
        let (mut placements, mut cells) = (made.placements, made.cells);
        let barred = allowed.count_zeroes(..);
        for orientation in shapes.iter().flat_map(|shape| &shape.orientations) {
            let corners: usize = self.corners(orientation).iter().product();
            made.tries += corners as u64;
            // A cell that is not allowed spoils one corner for each cell of the shape.
            let sure = corners.saturating_sub(barred.saturating_mul(orientation.len()));
            placements = placements.saturating_add(sure);
            cells = cells.saturating_add(sure.saturating_mul(orientation.len()));
        }
        self.check_placements([placements, cells], made.tries, span)
    }

    fn check_placements(
        &self,
        [placements, cells]: [usize; 2],
        tries: u64,
        span: Span,
    ) -> Result<()> {
        let message = if placements > MAX_PLACEMENTS {
            format!("these shapes fit in more ways than the limit of {MAX_PLACEMENTS} placements")
        } else if cells > MAX_RULE_SIZE {
            format!(
                "the placements of these shapes hold more than the limit of {MAX_RULE_SIZE} cells"
            )
        } else if tries > MAX_SHAPE_TRIES {
            format!(
                "these shapes would be tried in more than the limit of {MAX_SHAPE_TRIES} places"
            )
        } else {
            return Ok(());
        };
        let error = self.outline.source.error(ErrorKind::TooLarge, span, message);
        Err(error.with_hint("use a smaller board, or fewer or smaller shapes"))
    }

    /// Lays every shape of a kind wherever its `place` allows.
    pub(super) fn lay(&mut self, kind: KindId, place: &'a Place) -> Result<()> {
        let mut shaped = Shaped::default();
        let mut footprints = std::mem::take(&mut self.footprints);
        for variant in self.variants(&[kind], self.outline.needs(place.cells.condition())) {
            let allowed = self.open_among(&place.cells, variant.subject)?;
            let (shapes, span) =
                (&self.problem.piece_of(kind).shapes[variant.shapes], place.group.span);
            self.check_room(shapes, &allowed, &mut footprints, span)?;
            for shape in shapes {
                shaped.starts.push(shaped.placements.len() as u32);
                self.lay_shape(
                    kind,
                    shape,
                    &allowed,
                    &mut footprints,
                    &mut shaped.placements,
                    span,
                )?;
            }
            self.problem.kinds[kind as usize].usable.union_with(&allowed);
        }
        shaped.starts.push(shaped.placements.len() as u32);
        if self.problem.board.topology != Topology::Plane {
            shaped.drop_repeats();
        }
        self.footprints = footprints;
        self.shaped[kind as usize] = Some(shaped);
        Ok(())
    }

    fn lay_shape(
        &self,
        kind: KindId,
        shape: &Shape,
        allowed: &FixedBitSet,
        footprints: &mut Footprints,
        placements: &mut Vec<Placement>,
        span: Span,
    ) -> Result<()> {
        let [rows, cols] = self.size.map(|side| side as u32);
        let mut cells = Vec::new();
        for orientation in &shape.orientations {
            let ([tops, lefts], [height, width]) = (self.corners(orientation), extent(orientation));
            // Every placement that crosses no edge has this footprint.
            let mut unwrapped = None;
            for (top, left) in (0..tops as u32).cartesian_product(0..lefts as u32) {
                self.pace.advance(orientation.len())?;
                let cell = |&[row, col]: &[u32; 2]| (top + row) % rows * cols + (left + col) % cols;
                cells.clear();
                cells.extend(orientation.iter().map(cell).take_while(|&it| allowed[it as usize]));
                if cells.len() < orientation.len() {
                    continue;
                }
                let footprint = if top + height <= rows && left + width <= cols {
                    *unwrapped.get_or_insert_with(|| footprints.number(&cells))
                } else {
                    cells.sort_unstable();
                    if cells.windows(2).any(|pair| pair[0] == pair[1]) {
                        continue;
                    }
                    footprints.number(&cells)
                };
                placements.push(Placement { cell: cells[0], kind, footprint });
                footprints.placements += 1;
                footprints.cells += cells.len();
                self.check_placements([footprints.placements, footprints.cells], 0, span)?;
            }
        }
        Ok(())
    }

    /// Numbers the footprints in their order, and gives each kind its sorted placements.
    pub(super) fn sort_placements(&mut self) {
        let met = std::mem::take(&mut self.footprints.numbers);
        let mut sorted_number = vec![0; met.len()];
        self.problem.footprints.clear();
        for (footprint, number) in met.into_iter().sorted_unstable() {
            sorted_number[number as usize] = self.problem.footprints.len() as FootprintId;
            self.problem.footprints.push(footprint);
        }
        for (kind, shaped) in self.problem.kinds.iter_mut().zip(&mut self.shaped) {
            kind.shaped = shaped.as_mut().map(|Shaped { placements, .. }| {
                placements
                    .iter_mut()
                    .for_each(|it| it.footprint = sorted_number[it.footprint as usize]);
                placements.iter().copied().sorted_unstable().collect()
            });
        }
    }
}

impl Shaped {
    /// The placements that hold a cell, among some of the shapes.
    pub fn holding(
        &self,
        problem: &Problem,
        shapes: &Range<usize>,
        cell: CellId,
    ) -> impl Iterator<Item = Placement> {
        let by_cell = self.by_cell.get_or_init(|| {
            let mut by_cell = vec![Vec::new(); problem.board.terrain.len()];
            for (index, &placement) in (0..).zip(&self.placements) {
                problem.cells(placement).for_each(|it| by_cell[it as usize].push(index));
            }
            by_cell
        });
        let here = &by_cell[cell as usize];
        let [start, end] = [shapes.start, shapes.end]
            .map(|shape| here.partition_point(|&index| index < self.starts[shape]));
        here[start..end].iter().map(|&index| self.placements[index as usize])
    }

    /// Wrapping can lay a kind on the same cells in several ways.
    fn drop_repeats(&mut self) {
        let mut first_shapes = FxHashMap::default();
        let (all, starts) = (std::mem::take(&mut self.placements), self.starts.clone());
        for (shape, ends) in starts.windows(2).enumerate() {
            for &placement in &all[ends[0] as usize..ends[1] as usize] {
                match first_shapes.insert(placement, shape) {
                    None => self.placements.push(placement),
                    Some(other) if other != shape => self.shared = self.shared.or(Some(placement)),
                    Some(_) => {}
                }
            }
            self.starts[shape + 1] = self.placements.len() as u32;
        }
    }
}

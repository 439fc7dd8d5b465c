//! Where a few shields are all that makes attacks conditional, each way to place them leaves an
//! ordinary problem with walls, to which the counting arguments and the fastest searches apply.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::beams::{Attacks, Beam};
use super::compiled::{Compiled, Wanted};
use super::context::Context;
use super::error::Result;
use super::geometry::Grid;
use super::translate::compile_whole;
use crate::matrix::{Bounds, Entry, ItemId, Lists, Matrix, OptionId, Subcases};
use crate::problem::{Amount, CellId, KindId, Placement, Problem, Terrain};
use crate::stop::Stop;

const MOST_SUBCASES: u64 = 1 << 20;
const MOST_SHIELDS: u64 = 8;
/// A subcase is compiled without a look at the stop signal, so it must be small.
const MOST_KINDS_ON_CELLS: usize = 50_000;

/// The subcases for the places of these kinds, unless they are too many.
pub(super) fn offer(
    context: &Context,
    shields: &FixedBitSet,
    compiled: &Compiled,
    wanted: Wanted,
) -> Result<Option<Subcases>> {
    let (problem, matrix) = (context.problem, &compiled.matrix);
    let most =
        shields.ones().map(|kind| problem.kinds[kind].amount.most).fold(0, u64::saturating_add);
    if most > MOST_SHIELDS || context.grid.cell_count() * problem.kinds.len() > MOST_KINDS_ON_CELLS
    {
        return Ok(None);
    }
    let placed = matrix.placement_ids().map(|option| compiled.placed(option)).collect();
    let divider = Divider { problem: problem.clone(), shields: shields.clone(), placed, wanted };
    let deciding: Vec<_> = matrix.placement_ids().filter(|&it| divider.decides(it)).collect();
    let smallest = deciding.iter().map(|&it| divider.placed[it].len()).min().unwrap_or(1);
    let subsets = |size| num_integer::binomial(deciding.len() as u128, u128::from(size));
    if (0..=most / smallest as u64).any(|size| subsets(size) > MOST_SUBCASES.into()) {
        return Ok(None);
    }
    let mut taken = Lists::default();
    divider.extend(context, &deciding, &mut Vec::new(), &mut taken)?;
    let weights = orbit_sizes(context, matrix, &deciding, &taken)?.into();
    let simplify = Arc::new(move |taken: &[OptionId]| divider.matrix(taken));
    Ok(Some(Subcases { taken: Arc::new(taken), weights, simplify, items: matrix.items.len() }))
}

fn orbit_sizes(
    context: &Context,
    matrix: &Matrix,
    deciding: &[OptionId],
    taken: &Lists<OptionId>,
) -> Result<Vec<u32>> {
    let subcases: Vec<_> = taken.iter().collect();
    let mut orbits = UnionFind::<u32>::new(subcases.len());
    let mut image = Vec::new();
    for map in &matrix.symmetries {
        if deciding.iter().any(|&it| deciding.binary_search(&map[it as usize]).is_err()) {
            continue;
        }
        for (subcase, options) in (0..).zip(&subcases) {
            context.budget.spend(20)?;
            image.clear();
            image.extend(options.iter().map(|&option| map[option as usize]));
            image.sort_unstable();
            if let Ok(other) = subcases.binary_search(&&image[..]) {
                orbits.union(subcase, other as u32);
            }
        }
    }
    let mut firsts = vec![None; subcases.len()];
    let mut sizes = vec![0; subcases.len()];
    for (subcase, orbit) in orbits.into_labeling().into_iter().enumerate() {
        sizes[*firsts[orbit as usize].get_or_insert(subcase)] += 1;
    }
    Ok(sizes)
}

struct Divider {
    problem: Problem,
    shields: FixedBitSet,
    /// What each option of the whole matrix stands for, but for the auxiliaries.
    placed: Lists<Placement>,
    wanted: Wanted,
}

impl Divider {
    fn decides(&self, option: OptionId) -> bool {
        self.shields.contains(self.placed[option][0].kind as usize)
    }

    fn pieces(&self, taken: &[OptionId]) -> impl Iterator<Item = Placement> + Clone {
        taken.iter().flat_map(|&option| self.placed[option].iter().copied())
    }

    /// Adds, in order, each set that begins with `taken` and that the shields' amounts allow.
    fn extend(
        &self,
        context: &Context,
        rest: &[OptionId],
        taken: &mut Vec<OptionId>,
        all: &mut Lists<OptionId>,
    ) -> Result<()> {
        context.budget.spend(taken.len())?;
        let (mut is_enough, mut has_room) = (true, false);
        for kind in self.shields.ones() {
            let count = self.pieces(taken).filter(|it| it.kind as usize == kind).count() as u64;
            let Amount { least, most } = self.problem.kinds[kind].amount;
            if count > most {
                return Ok(());
            }
            (is_enough, has_room) = (is_enough && count >= least, has_room || count < most);
        }
        if self.pieces(taken).array_combinations().any(|[a, b]| a.cell == b.cell) {
            return Ok(());
        }
        if is_enough {
            all.push(taken.iter().copied());
        }
        for (index, &option) in rest.iter().enumerate().take_while(|_| has_room) {
            taken.push(option);
            self.extend(context, &rest[index + 1..], taken, all)?;
            taken.pop();
        }
        Ok(())
    }

    fn matrix(&self, taken: &[OptionId]) -> Matrix {
        let wanted = Wanted { equivalence: false, ..self.wanted };
        let Some(problem) = self.with_walls(&self.pieces(taken).collect_vec()) else {
            let options = self.placed.iter().map(|_| []).collect();
            return Matrix { items: vec![Bounds::PRIMARY], options, ..Matrix::default() };
        };
        // Lines of a limited range can pass a limit that their automata kept.
        let stop = Stop::new();
        let compiled = compile_whole(&problem, wanted, &stop)
            .or_else(|_| compile_whole(&self.problem, Wanted::default(), &stop));
        self.renumbered(&compiled.expect("the whole problem has been compiled before"), taken)
    }

    /// A matrix in the whole one's numbers, with just these of the deciding options.
    fn renumbered(&self, compiled: &Compiled, taken: &[OptionId]) -> Matrix {
        let own = &compiled.matrix;
        let barred = own.items.len() as ItemId;
        let mut matrix = Matrix { auxiliaries: own.auxiliaries, ..Matrix::default() };
        matrix.items = [&own.items[..], &[Bounds { lo: 0, hi: 0 }]].concat();
        let mut numbers = Vec::new();
        for (option, placed) in (0..).zip(self.placed.iter()) {
            let next = numbers.len() as OptionId;
            let is_own = compiled.placed(next).next() == Some(placed[0]);
            let entries = if is_own { &own.options[next] } else { &[] };
            numbers.extend(is_own.then_some(option));
            let extra = if taken.contains(&option) {
                matrix.items.push(Bounds::PRIMARY);
                Some(matrix.items.len() as ItemId - 1)
            } else {
                (!is_own || self.decides(option)).then_some(barred)
            };
            matrix.options.push(entries.iter().copied().chain(extra.map(Entry::plain)));
        }
        own.options
            .iter()
            .skip(numbers.len())
            .for_each(|it| matrix.options.push(it.iter().copied()));
        for symmetry in &own.symmetries {
            let mut images: Vec<_> = matrix.placement_ids().collect();
            for (&option, &image) in numbers.iter().zip(symmetry) {
                images[option as usize] = numbers[image as usize];
            }
            matrix.symmetries.push(images);
        }
        matrix
    }

    /// What is left to place around these shields, which become walls. `None` if they break a rule.
    fn with_walls(&self, shields: &[Placement]) -> Option<Problem> {
        let mut problem = self.problem.clone();
        problem.shields.clear();
        for kind in self.shields.ones() {
            let details = &mut problem.kinds[kind];
            details.usable.clear();
            details.amount = Amount { least: 0, most: 0 };
        }
        problem.fixed.retain(|fixed| !shields.contains(fixed));
        for group in problem.requirements.iter_mut().flat_map(|rule| &mut rule.groups) {
            let given = shields.iter().filter(|it| group.placements.binary_search(it).is_ok());
            let (given, Amount { least, most }) = (given.count() as u64, group.amount);
            group.amount =
                Amount { least: least.saturating_sub(given), most: most.checked_sub(given)? };
        }

        let grid = Grid::new(&self.problem.board);
        let attacks: Vec<_> = problem.pieces.iter().map(|it| Attacks::new(&grid, it)).collect();
        let shield_on = |cell: CellId| shields.iter().find(|shield| shield.cell == cell);
        for &Placement { cell, kind, .. } in shields {
            let seen = |beam: Beam| {
                beam.cells(&grid, cell).take_while_inclusive(|&it| shield_on(it).is_none())
            };
            let beams_of = |kind: KindId| {
                attacks[self.problem.kinds[kind as usize].piece].beams.iter().copied()
            };
            let attacked: Vec<_> = beams_of(kind).flat_map(seen).collect();
            if attacked
                .iter()
                .filter_map(|&it| shield_on(it))
                .any(|it| !problem.ignores(kind, it.kind))
            {
                return None;
            }
            for (other, details) in (0..).zip(&mut problem.kinds) {
                details.usable.remove(cell as usize);
                if !self.problem.ignores(kind, other) {
                    let attackers = beams_of(other).flat_map(|beam| seen(beam.reversed(&grid)));
                    attackers
                        .chain(attacked.iter().copied())
                        .for_each(|it| details.usable.remove(it as usize));
                }
            }
            attacked.into_iter().chain([cell]).for_each(|it| problem.cover.remove(it as usize));
            problem.board.terrain[cell as usize] = Terrain::Wall;
        }
        Some(problem)
    }
}

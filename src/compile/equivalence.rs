//! The group that `count distinct` counts under, element by element.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::context::Context;
use super::error::{CompileError, Result};
use super::motions::{Map, Motion, PartialMap, Turn};
use crate::problem::{self, CellId};

/// The most elements of a group that a file names, times the placements or cells that each moves.
const MOST_IMAGES: usize = 1 << 25;

/// The board's own turns and flips: those that keep the terrain.
pub(super) fn turns(context: &Context) -> impl Iterator<Item = Turn> {
    let board = &context.problem.board;
    Turn::all(board).filter(|&turn| {
        let terrain_at = |cell| board.terrain[Motion::Turn(turn).image(board, cell) as usize];
        (0..).zip(&board.terrain).all(|(cell, &terrain)| terrain_at(cell) == terrain)
    })
}

/// Each element but the identity. Checkpoints store their places in this list.
pub(super) fn maps(context: &Context) -> Result<Vec<PartialMap>> {
    let problem = context.problem;
    let Some(under) = &problem.under else {
        let map = |turn| context.all_moved(&Map::of_motion(&problem.board, Motion::Turn(turn)));
        return turns(context).map(map).collect();
    };
    let colours = if under.colours { problem.colours.len() } else { 0 };
    let size = context.choices().len().max(context.grid.cell_count()).max(1);
    let room = (1..=colours).fold(MOST_IMAGES / size, |room, factor| room / factor);
    let mut maps = Vec::new();
    for cells in cell_maps(context, under, room)? {
        for order in (0..colours).permutations(colours) {
            let map = Map::of_cells(&cells);
            let map = if under.colours { map.recoloured(problem, |it| order[it]) } else { map };
            maps.push(context.all_moved(&map)?);
        }
    }
    maps.remove(0);
    Ok(maps)
}

/// What the maps of cells generate, with the identity first.
fn cell_maps(
    context: &Context,
    under: &problem::Equivalence,
    room: usize,
) -> Result<Vec<Vec<CellId>>> {
    let mut group = vec![context.grid.cells().collect::<Vec<_>>()];
    let mut seen: FxHashSet<_> = group.iter().cloned().collect();
    let mut next = 0;
    while next < group.len() {
        if group.len() > room {
            return Err(CompileError::TooLarge(format!(
                "the symmetries that `count distinct under` generates, times the placements, pass \
                 the limit of {MOST_IMAGES}"
            )));
        }
        for map in &under.maps {
            context.budget.spend(map.images.len())?;
            let product: Vec<_> =
                group[next].iter().map(|&cell| map.images[cell as usize]).collect();
            if !seen.contains(&product) {
                seen.insert(product.clone());
                group.push(product);
            }
        }
        next += 1;
    }
    Ok(group)
}

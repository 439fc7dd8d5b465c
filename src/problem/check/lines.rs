//! The cells that moves reach.

use fixedbitset::FixedBitSet;

use crate::problem::model::{Board, CellId, Move, Piece, Terrain, Topology};

/// What lets an attack land that depends on other pieces.
#[derive(Clone, Copy)]
pub(super) enum Means {
    /// The piece on this cell.
    Hurdle(CellId),
    /// This cell, which is free.
    Way(CellId),
}

/// The cells that a piece attacks from `from` among others that are no shields, sorted. Blocked
/// cells are among them; walls are not.
pub(crate) fn attacks_among(
    board: &Board,
    piece: &Piece,
    from: CellId,
    others: &[CellId],
) -> Vec<CellId> {
    let mut occupied = FixedBitSet::with_capacity(board.terrain.len());
    occupied.extend(others.iter().map(|&cell| cell as usize));
    let mut cells: Vec<_> = piece.moves.iter().flat_map(|step| line(board, from, step)).collect();
    cells.extend(dependent_attacks(board, piece, from, &occupied).into_iter().map(|it| it.0));
    sorted(cells)
}

pub(super) fn sorted<T: Ord>(mut list: Vec<T>) -> Vec<T> {
    list.sort_unstable();
    list.dedup();
    list
}

/// What `hop`, `over` and `via` attack from a cell.
pub(super) fn dependent_attacks(
    board: &Board,
    piece: &Piece,
    from: CellId,
    occupied: &FixedBitSet,
) -> Vec<(CellId, Means)> {
    let is_occupied = |cell: &CellId| occupied[*cell as usize];
    let mut attacks = Vec::new();
    for (steps, goes_on) in [(&piece.hops, false), (&piece.overs, true)] {
        for step in steps {
            let mut cells = line(board, from, step);
            let Some(hurdle) = cells.find(is_occupied) else { continue };
            for cell in cells {
                attacks.push((cell, Means::Hurdle(hurdle)));
                if !goes_on || is_occupied(&cell) {
                    break;
                }
            }
        }
    }
    let landing =
        |[down, right]: [i64; 2]| line(board, from, &Move { down, right, range: 1 }).next();
    for step in &piece.lame {
        let way = landing(step.via).filter(|way| !is_occupied(way));
        attacks.extend(landing([step.down, step.right]).zip(way.map(Means::Way)));
    }
    attacks
}

/// The cells that one move reaches, nearest first.
pub(in crate::problem) fn line<'a>(
    board: &'a Board,
    from: CellId,
    step: &Move,
) -> impl Iterator<Item = CellId> + use<'a> {
    let (rows, cols) = (i64::from(board.rows), i64::from(board.cols));
    let (rows_join, cols_join) =
        (board.topology == Topology::Torus, board.topology != Topology::Plane);
    let advance = |at: i64, by: i64, size: i64, joined: bool| match joined {
        true => Some((at + by.rem_euclid(size)) % size),
        false => at.checked_add(by).filter(|next| (0..size).contains(next)),
    };
    let Move { down, right, range } = *step;
    let (mut row, mut col) = (i64::from(from / board.cols), i64::from(from % board.cols));
    (0..range).map_while(move |_| {
        row = advance(row, down, rows, rows_join)?;
        col = advance(col, right, cols, cols_join)?;
        let cell = (row * cols + col) as CellId;
        (cell != from && board.terrain[cell as usize] != Terrain::Wall).then_some(cell)
    })
}

//! The permutations of cells that `symmetric under` and `count distinct under` name.

use super::Builder;
use super::cells::{cell_at, off_board};
use crate::problem::eval::Subject;
use crate::problem::model::{CellId, CellMap, Equivalence, Terrain, Topology};
use crate::problem::shapes::images;
use crate::syntax::ast::{Expr, Motion, Symmetry};
use crate::text::{Result, Span};

/// In the order of [`images`].
const NAMES: [&str; 8] = [
    "no motion",
    "the quarter turn",
    "the half turn",
    "the quarter turn back",
    "the left-right mirror",
    "the top-bottom mirror",
    "the mirror in the main diagonal",
    "the mirror in the antidiagonal",
];
const QUARTER_TURN: usize = 1;
const HALF_TURN: usize = 2;
const FLIPS: std::ops::Range<usize> = 4..8;

impl<'a> Builder<'a> {
    /// Nothing where it is what a bare `count distinct` means.
    pub(super) fn equivalence(&mut self, under: &'a [Symmetry]) -> Result<Option<Equivalence>> {
        let motions: Vec<_> = under.iter().map(|it| &it.motion).collect();
        if let [] | [Motion::Turns, Motion::Flips] | [Motion::Flips, Motion::Turns] = motions[..] {
            return Ok(None);
        }
        let colours = motions.iter().any(|it| matches!(it, Motion::Colours));
        Ok(Some(Equivalence { maps: self.cell_maps(under)?, colours }))
    }

    /// Generators of the group, without the identity.
    pub(super) fn cell_maps(&mut self, symmetries: &'a [Symmetry]) -> Result<Vec<CellMap>> {
        let mut maps = Vec::new();
        for Symmetry { span, motion } in symmetries {
            let named = match motion {
                Motion::Turns => {
                    Vec::from_iter(self.turn(QUARTER_TURN).or_else(|_| self.turn(HALF_TURN)))
                }
                Motion::Flips => FLIPS.filter_map(|flip| self.turn(flip).ok()).collect(),
                Motion::Shifts => self.shifts(*span)?,
                Motion::HalfTurn => vec![self.kept(self.turn(HALF_TURN), *span)?],
                Motion::QuarterTurn => vec![self.kept(self.turn(QUARTER_TURN), *span)?],
                Motion::Map(image) => vec![self.own_map(image, *span)?],
                Motion::Colours => Vec::new(),
            };
            self.spend(named.len() * self.cell_count(), *span)?;
            let moves = |map: &CellMap| (0..).zip(&map.images).any(|(cell, &it)| it != cell);
            maps.extend(named.into_iter().filter(moves));
        }
        Ok(maps)
    }

    fn kept(&self, map: Result<CellMap, String>, span: Span) -> Result<CellMap> {
        map.map_err(|why| {
            let message = format!("`{}` does not keep the board", self.outline.written(span));
            self.outline.error(span, message).with_note(why)
        })
    }

    /// One of [`images`] about the board's centre, or why that does not keep the board.
    fn turn(&self, motion: usize) -> Result<CellMap, String> {
        let [rows, cols] = self.size.map(|side| side as i64);
        if images([1, 0])[motion][0] == 0 {
            if rows != cols {
                return Err(format!("the board is {rows} x {cols}, and so not square"));
            } else if self.problem.board.topology == Topology::Cylinder {
                return Err("a cylinder joins only its left and right edges".to_owned());
            }
        }
        // Twice the offset from the centre is a whole number.
        let image = |cell: i64| {
            let offset = [2 * (cell / cols) + 1 - rows, 2 * (cell % cols) + 1 - cols];
            let [down, right] = images(offset)[motion];
            ((down + rows - 1) / 2 * cols + (right + cols - 1) / 2) as CellId
        };
        self.on_terrain(NAMES[motion].to_owned(), (0..rows * cols).map(image).collect())
    }

    /// A permutation, or why it does not keep the blocked cells and walls.
    fn on_terrain(&self, name: String, images: Vec<CellId>) -> Result<CellMap, String> {
        let board = &self.problem.board;
        let terrain = |cell: CellId| board.terrain[cell as usize];
        let describe = |cell| {
            let what = match terrain(cell) {
                Terrain::Open => "the open cell",
                Terrain::Blocked => "the blocked cell",
                Terrain::Wall => "the wall",
            };
            format!("{what} {}", board.cell_name(cell))
        };
        match (0..).zip(&images).find(|&(cell, &image)| terrain(cell) != terrain(image)) {
            Some((cell, &image)) => {
                Err(format!("it takes {} to {}", describe(cell), describe(image)))
            }
            None => Ok(CellMap { name, images }),
        }
    }

    fn own_map(&self, image: &'a [Expr; 2], span: Span) -> Result<CellMap> {
        let (board, written) = (&self.problem.board, self.outline.written(span));
        let mut origins = vec![None; self.cell_count()];
        let mut images = Vec::with_capacity(origins.len());
        for cell in 0..origins.len() {
            let subject = Subject { cell, ..Subject::default() };
            let [row, col] = image.each_ref().map(|it| self.evaluator.integer_on(subject, it));
            let (row, col, name) = (row?, col?, || board.cell_name(cell as CellId));
            let image = cell_at([row, col], 1, self.size).ok_or_else(|| {
                let error =
                    self.outline.error(span, off_board(&format!("({row}, {col})"), self.size));
                let error = error.with_note(format!("that is where {} goes", name()));
                error.with_hint(
                    "a map does not wrap by itself; write `col % cols + 1` for the next column",
                )
            })?;
            if let Some(other) = origins[image].replace(cell as CellId) {
                let [other, image] = [other, image as CellId].map(|it| board.cell_name(it));
                let error = self.outline.error(span, format!("`{written}` is not one to one"));
                return Err(
                    error.with_note(format!("it takes both {other} and {} to {image}", name()))
                );
            }
            images.push(image as CellId);
        }
        self.kept(self.on_terrain(format!("the map {written}"), images), span)
    }

    /// The shifts that keep the board form a lattice. The least one along a row and one that goes
    /// down least generate it.
    fn shifts(&mut self, span: Span) -> Result<Vec<CellMap>> {
        let ([rows, cols], board) = (self.size, &self.problem.board);
        if board.topology == Topology::Plane {
            let error =
                self.outline.error(span, "there are no shifts, because no edges are joined");
            return Err(
                error.with_hint("add `torus` or `cylinder` to the board, or leave out `shifts`")
            );
        }
        let shifted = |cell: usize, [down, right]: [usize; 2]| {
            (cell / cols + down) % rows * cols + (cell % cols + right) % cols
        };
        let landmarks = landmarks(&board.terrain);
        let first = |shifts: &mut dyn Iterator<Item = [usize; 2]>| -> Result<Option<[usize; 2]>> {
            for shift in shifts {
                let stays = |&&it: &&usize| board.terrain[it] == board.terrain[shifted(it, shift)];
                let kept = landmarks.iter().take_while(stays).count();
                self.pace.advance(kept + 1)?;
                if kept == landmarks.len() {
                    return Ok(Some(shift));
                }
            }
            Ok(None)
        };
        let divisors = |side: usize| (1..side).filter(move |&it| side.is_multiple_of(it));
        let along = first(&mut divisors(cols).map(|right| [0, right]))?;
        let period = along.map_or(cols, |[_, right]| right);
        let drops = divisors(rows).filter(|_| board.topology == Topology::Torus);
        let across =
            first(&mut drops.flat_map(|down| (0..period).map(move |right| [down, right])))?;
        let map = |shift @ [down, right]: [usize; 2]| CellMap {
            name: format!("the shift by ({down}, {right})"),
            images: (0..rows * cols).map(|cell| shifted(cell, shift) as CellId).collect(),
        };
        Ok(along.into_iter().chain(across).map(map).collect())
    }
}

/// The cells that are not of the commonest terrain. A permutation that keeps theirs keeps all.
fn landmarks(terrain: &[Terrain]) -> Vec<usize> {
    let sorts = [Terrain::Open, Terrain::Blocked, Terrain::Wall];
    let commonest =
        sorts.iter().max_by_key(|&sort| terrain.iter().filter(|&it| it == sort).count());
    (0..terrain.len()).filter(|&cell| Some(&terrain[cell]) != commonest).collect()
}

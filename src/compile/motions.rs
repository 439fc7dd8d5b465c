//! The rotations, reflections and shifts of a board, and maps of placements.

use rustc_hash::FxHashMap;

use super::error::Result;
use crate::matrix::OptionId;
use crate::problem::{Board, CellId, KindId, Placement, Problem, Topology};

/// Each option's image, if that is an option.
pub(super) type PartialMap = Vec<Option<OptionId>>;

/// A permutation of the cells, perhaps with one of the colours.
pub(super) struct Map<'a> {
    cells: Box<dyn Fn(CellId) -> CellId + 'a>,
    /// Each kind's counterpart, if that is in play. Empty where the colours stay.
    kinds: Vec<Option<KindId>>,
}

impl<'a> Map<'a> {
    pub fn identity() -> Self {
        Self { cells: Box::new(|cell| cell), kinds: Vec::new() }
    }

    pub fn of_motion(board: &'a Board, motion: Motion) -> Self {
        Self { cells: Box::new(move |cell| motion.image(board, cell)), kinds: Vec::new() }
    }

    pub fn of_cells(images: &'a [CellId]) -> Self {
        Self { cells: Box::new(|cell| images[cell as usize]), kinds: Vec::new() }
    }

    pub fn recoloured(self, problem: &Problem, image: impl Fn(usize) -> usize) -> Self {
        let keys = || problem.kinds.iter().map(|kind| (kind.piece, kind.colour));
        let numbers: FxHashMap<_, KindId> = keys().zip(0..).collect();
        let images = keys().map(|(piece, colour)| (piece, colour.map(&image)));
        Self { kinds: images.map(|key| numbers.get(&key).copied()).collect(), ..self }
    }

    pub fn swapping(self, problem: &Problem, (a, b): (usize, usize)) -> Self {
        self.recoloured(
            problem,
            |colour| if colour == a || colour == b { a + b - colour } else { colour },
        )
    }

    pub fn cell(&self, cell: CellId) -> CellId {
        (self.cells)(cell)
    }

    pub fn kind(&self, kind: KindId) -> Option<KindId> {
        self.kinds.get(kind as usize).copied().unwrap_or(Some(kind))
    }

    /// The image may not be usable.
    pub fn placement(&self, problem: &Problem, placement: Placement) -> Option<Placement> {
        let kind = self.kind(placement.kind)?;
        if placement.footprint == Placement::SINGLE {
            return Some(Placement::single(self.cell(placement.cell), kind));
        }
        let cells: Vec<_> = problem.cells(placement).map(&self.cells).collect();
        problem.placement_on(kind, &cells)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Motion {
    Turn(Turn),
    ShiftRight,
    ShiftDown,
}

/// One of the square's eight symmetries: perhaps a transposition, and then perhaps flips.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Turn {
    transposes: bool,
    flips_rows: bool,
    flips_cols: bool,
}

impl Turn {
    /// Those that keep the board's shape and seams, and that differ on it; not the identity.
    pub fn all(board: &Board) -> impl Iterator<Item = Self> {
        let square = board.rows == board.cols && board.topology != Topology::Cylinder;
        let (tall, wide) = (board.rows > 1, board.cols > 1);
        // Mirrors first: the subgroups that they generate are the simplest to use.
        let turns = [1, 2, 4, 3, 7, 5, 6].into_iter().map(|bits| Self {
            flips_cols: bits & 1 != 0,
            flips_rows: bits & 2 != 0,
            transposes: bits & 4 != 0,
        });
        turns.filter(move |turn| {
            (!turn.transposes || (square && tall))
                && (!turn.flips_rows || tall)
                && (!turn.flips_cols || wide)
        })
    }

    fn then(self, next: Self) -> Self {
        let (rows, cols) = match next.transposes {
            true => (self.flips_cols, self.flips_rows),
            false => (self.flips_rows, self.flips_cols),
        };
        Self {
            transposes: self.transposes != next.transposes,
            flips_rows: rows != next.flips_rows,
            flips_cols: cols != next.flips_cols,
        }
    }

    fn name(self) -> &'static str {
        match (self.transposes, self.flips_rows, self.flips_cols) {
            (false, false, false) => "no motion",
            (false, false, true) => "the left-right mirror",
            (false, true, false) => "the top-bottom mirror",
            (false, true, true) => "the half turn",
            (true, false, false) => "the mirror in the main diagonal",
            (true, false, true) => "the quarter turn clockwise",
            (true, true, false) => "the quarter turn anticlockwise",
            (true, true, true) => "the mirror in the antidiagonal",
        }
    }
}

/// A group of turns.
#[derive(Clone)]
pub(super) struct Turns(Vec<Turn>);

impl Turns {
    pub fn identity() -> Self {
        Self(vec![Turn::default()])
    }

    pub fn contains(&self, turn: Turn) -> bool {
        self.0.contains(&turn)
    }

    /// Grows into the group that it generates together with `turn`.
    pub fn add(&mut self, turn: Turn) {
        let mut pending = vec![turn];
        while let Some(turn) = pending.pop() {
            if !self.contains(turn) {
                self.0.push(turn);
                let products = |&other: &Turn| [turn.then(other), other.then(turn)];
                pending.extend(self.0.iter().flat_map(products));
            }
        }
    }
}

impl Motion {
    /// Offers each motion that those accepted before do not generate, and returns their turns.
    pub fn generators(
        board: &Board,
        mut accept: impl FnMut(Self) -> Result<bool>,
    ) -> Result<Turns> {
        let mut turns = Turns::identity();
        for turn in Turn::all(board) {
            if !turns.contains(turn) && accept(Self::Turn(turn))? {
                turns.add(turn);
            }
        }
        if board.topology != Topology::Plane {
            accept(Self::ShiftRight)?;
        }
        if board.topology == Topology::Torus {
            accept(Self::ShiftDown)?;
        }
        Ok(turns)
    }

    pub fn image(self, board: &Board, cell: CellId) -> CellId {
        let (mut row, mut col) = (cell / board.cols, cell % board.cols);
        match self {
            Self::ShiftRight => col = (col + 1) % board.cols,
            Self::ShiftDown => row = (row + 1) % board.rows,
            Self::Turn(turn) => {
                if turn.transposes {
                    (row, col) = (col, row);
                }
                if turn.flips_rows {
                    row = board.rows - 1 - row;
                }
                if turn.flips_cols {
                    col = board.cols - 1 - col;
                }
            }
        }
        row * board.cols + col
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Turn(turn) => turn.name(),
            Self::ShiftRight => "the shift by one column",
            Self::ShiftDown => "the shift by one row",
        }
    }
}

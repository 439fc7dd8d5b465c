//! What a piece attacks, and the shapes that it takes.

use std::sync::Arc;

use super::{Artist, Look, symbols, words};
use crate::answer::{Kind, Layout, OPEN, PieceName, Position};
use crate::problem::{self, Board, CellId, Move, Piece, Shape, Terrain, Topology, extent};

/// The fewest and the most cells that a diagram shows on each side of the piece.
const REACH: (u64, u64) = (3, 12);
const MOST_SHAPES: usize = 40;
/// The longest side of a shape that is drawn.
const LARGEST_SHAPE: u32 = 24;
const PAGE_WIDTH: usize = 96;

/// Drawings in text of what a piece attacks, and of the shapes that it takes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Diagrams {
    /// The drawings, each after a blank line.
    pub text: String,
    /// What they leave out.
    pub notes: Vec<String>,
}

/// What a cell of a diagram shows. The order is that of the kinds in its layout.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Piece,
    Attacked,
    Hurdle,
    Leg,
    AttackedLeg,
}

const MEANINGS: [(&str, &str); 4] = [
    ("attacked", "*"),
    ("another piece, as a hurdle", "@"),
    ("must be free for a leap", "="),
    ("attacked, and must be free for a leap", "%"),
];

pub(crate) fn diagrams(piece: &Piece, look: Look) -> Diagrams {
    let mut diagrams = Diagrams::default();
    let has_hurdles = !(piece.hops.is_empty() && piece.overs.is_empty());
    let attacks_alone = !(piece.moves.is_empty() && piece.lame.is_empty());
    if !piece.shapes.is_empty() {
        diagrams.shapes(piece);
    }
    if attacks_alone || (piece.shapes.is_empty() && !has_hurdles) {
        diagrams.attacks(piece, look, false);
    }
    if has_hurdles {
        diagrams.attacks(piece, look, true);
    }
    diagrams.notes.dedup();
    diagrams
}

fn length(down: i64, right: i64) -> u64 {
    down.unsigned_abs().max(right.unsigned_abs())
}

/// How many steps along a line its hurdle stands: the second, if the range leaves room behind it.
fn hurdle_steps(line: &Move) -> u64 {
    if line.range > 2 { 2 } else { 1 }
}

/// Far enough to show where each move ends, or that it repeats.
fn reach(piece: &Piece, with_hurdles: bool) -> u64 {
    let steps = |line: &Move, steps: u64| length(line.down, line.right).saturating_mul(steps);
    let plain = |line| steps(line, if line.range == u64::MAX { 2 } else { line.range });
    let hopping = piece.hops.iter().chain(&piece.overs).filter(|_| with_hurdles);
    let hopping = hopping.map(|line| steps(line, hurdle_steps(line) + 1));
    let lame =
        piece.lame.iter().map(|it| length(it.down, it.right).max(length(it.via[0], it.via[1])));
    piece.moves.iter().map(plain).chain(hopping).chain(lame).max().unwrap_or(0)
}

/// An open board with a piece's first shape in the middle.
struct Stage {
    board: Board,
    /// The cells round the shape on each side.
    margin: u32,
    own: Vec<CellId>,
}

impl Stage {
    fn new(shape: &[[u32; 2]], margin: u32) -> Self {
        let [rows, cols] = extent(shape).map(|side| side + 2 * margin);
        let terrain = vec![Terrain::Open; (rows * cols) as usize];
        let own = shape.iter().map(|[row, col]| (row + margin) * cols + col + margin).collect();
        Self { board: Board { rows, cols, topology: Topology::Plane, terrain }, margin, own }
    }

    /// The cell at this offset from a piece without a shape, if the diagram shows it.
    fn cell(&self, [down, right]: [i64; 2], steps: u64) -> Option<CellId> {
        let shifted = |by: i64| {
            let place = by.checked_mul(steps as i64)?.checked_add(self.margin.into())?;
            u32::try_from(place).ok().filter(|&place| place < self.board.cols)
        };
        Some(shifted(down)? * self.board.cols + shifted(right)?)
    }

    fn marks(&self, piece: &Piece, with_hurdles: bool) -> Vec<Option<Mark>> {
        let lines = piece.hops.iter().chain(&piece.overs).filter(|_| with_hurdles);
        let hurdles =
            lines.filter_map(|line| self.cell([line.down, line.right], hurdle_steps(line)));
        let occupied: Vec<_> = hurdles.chain(self.own.iter().copied()).collect();
        let mut marks = vec![None; self.board.terrain.len()];
        for &from in &self.own {
            for cell in problem::attacks_among(&self.board, piece, from, &occupied) {
                marks[cell as usize] = Some(Mark::Attacked);
            }
        }
        for leg in piece.lame.iter().filter_map(|step| self.cell(step.via, 1)) {
            let mark = &mut marks[leg as usize];
            let is_attacked = matches!(mark, Some(Mark::Attacked | Mark::AttackedLeg));
            *mark = Some(if is_attacked { Mark::AttackedLeg } else { Mark::Leg });
        }
        occupied.iter().for_each(|&cell| marks[cell as usize] = Some(Mark::Hurdle));
        self.own.iter().for_each(|&cell| marks[cell as usize] = Some(Mark::Piece));
        marks
    }
}

fn is_drawn(shape: &Shape) -> bool {
    shape.orientations.iter().all(|cells| extent(cells).iter().all(|&side| side <= LARGEST_SHAPE))
}

impl Diagrams {
    fn attacks(&mut self, piece: &Piece, look: Look, with_hurdles: bool) {
        let shape = match piece.shapes.first() {
            None => &[[0, 0]][..],
            Some(shape) if is_drawn(shape) => &shape.orientations[0],
            Some(_) => return,
        };
        let needed = reach(piece, with_hurdles);
        if needed > REACH.1 {
            self.notes.push(format!("the diagram shows only {} cells each way", REACH.1));
        }
        let stage = Stage::new(shape, needed.saturating_add(1).clamp(REACH.0, REACH.1) as u32);
        let marks = stage.marks(piece, with_hurdles);
        let mut used = vec![Mark::Piece, Mark::Attacked];
        let rarer = [Mark::Hurdle, Mark::Leg, Mark::AttackedLeg];
        used.extend(rarer.into_iter().filter(|&mark| marks.contains(&Some(mark))));
        let kind = |mark| used.iter().position(|&other| Some(other) == mark);
        let pieces = (0..).zip(marks).filter_map(|(cell, mark)| Some((cell, kind(mark)? as u32)));
        let position = Position::plain(layout(piece, &stage.board, &used), pieces.collect());
        let artist = Artist::new(&position.layout, look);
        self.text.push('\n');
        artist.board(&position, &mut self.text);
        self.text += &format!("\n{}", artist.legend());
    }

    /// Each shape's orientations stand side by side.
    fn shapes(&mut self, piece: &Piece) {
        let board = Stage::new(&[], 0).board;
        let symbol = symbols::plain(&layout(piece, &board, &[Mark::Piece])).swap_remove(0);
        let shown: Vec<_> =
            piece.shapes.iter().filter(|it| is_drawn(it)).take(MOST_SHAPES).collect();
        for shape in &shown {
            let widest = shape.orientations.iter().map(|cells| extent(cells)[1]).fold(1, u32::max);
            let across = PAGE_WIDTH / ((widest as usize + 1) * (symbol.len() + 1));
            for group in shape.orientations.chunks(across.max(1)) {
                let height = group.iter().map(|cells| extent(cells)[0]).fold(0, u32::max);
                let line = |row| group.iter().map(|cells| shape_row(cells, row, &symbol)).collect();
                self.text +=
                    &format!("\n{}", words::table(&(0..height).map(line).collect::<Vec<_>>(), &[]));
            }
        }
        let orientations = piece.shapes.iter().map(|shape| shape.orientations.len() as u64).sum();
        let shapes = words::counted(piece.shapes.len() as u64, "shape");
        self.text += &format!("\n{shapes} in {}\n", words::counted(orientations, "orientation"));
        if shown.len() < piece.shapes.len() {
            self.notes.push(format!(
                "at most {MOST_SHAPES} shapes are drawn, and none longer than {LARGEST_SHAPE} cells"
            ));
        }
    }
}

/// It ends in a space, to set it off from the next orientation.
fn shape_row(cells: &[[u32; 2]], row: u32, symbol: &str) -> String {
    let [rows, cols] = extent(cells);
    let word = |col| if cells.contains(&[row, col]) { symbol } else { "." };
    let shown = (0..cols).filter(|_| row < rows);
    shown.map(|col| format!("{:width$} ", word(col), width = symbol.len())).collect()
}

fn layout(piece: &Piece, board: &Board, marks: &[Mark]) -> Arc<Layout> {
    let name = |&mark: &Mark| match (mark as usize).checked_sub(1).map(|index| MEANINGS[index]) {
        None => PieceName { name: piece.name.clone(), symbol: piece.symbol.clone() },
        Some((meaning, symbol)) => {
            let symbol = if piece.symbol.as_deref() == Some(symbol) { "+" } else { symbol };
            PieceName { name: meaning.to_owned(), symbol: Some(symbol.to_owned()) }
        }
    };
    Arc::new(Layout {
        rows: board.rows,
        cols: board.cols,
        terrain: OPEN.to_string().repeat(board.terrain.len()),
        pieces: marks.iter().map(name).collect(),
        kinds: (0..marks.len()).map(|piece| Kind { piece, colour: None }).collect(),
        ..Layout::default()
    })
}

//! The language's meaning, subset by subset. It shares no code with the solver.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use fixedbitset::FixedBitSet;

use crate::board::{Board, Cell, CellMap, Ray, Shape};
use crate::connections::Route;

/// A piece on the board. These sort in reading order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Placed {
    pub first: Cell,
    /// An index into [`Model::kinds`].
    pub kind: usize,
    /// Sorted.
    pub cells: Vec<Cell>,
    /// The cells that it is linked to, sorted.
    pub links: Vec<Cell>,
}

/// Sorted.
pub type Position = Vec<Placed>;
pub type Rule = Box<dyn Fn(&Scene) -> bool>;
pub type Weight = Box<dyn Fn(&Placed) -> i64>;

#[derive(Clone, Default)]
pub struct Moves {
    pub rays: Vec<Ray>,
    pub hops: Vec<Ray>,
    pub overs: Vec<Ray>,
    /// Each offset with one that must be free.
    pub lame: Vec<[Cell; 2]>,
    /// Each orientation that it may take. There is none for a piece without a shape.
    pub shapes: Vec<Shape>,
}

#[derive(Clone)]
pub struct Kind {
    pub piece: String,
    /// From 1.
    pub colour: Option<usize>,
    pub moves: Moves,
    pub amount: RangeInclusive<usize>,
    pub cells: Vec<Cell>,
}

#[derive(Default)]
pub struct Model {
    pub board: Board,
    pub kinds: Vec<Kind>,
    /// Pairs of kinds that may attack each other, in both orders.
    pub truces: BTreeSet<(usize, usize)>,
    pub shields: BTreeSet<usize>,
    pub rules: Vec<Rule>,
    pub routes: Vec<Route>,
    /// The maps of `symmetric under`, for the links. Its rule sees to the pieces.
    pub symmetric: Vec<CellMap>,
    /// Whether the greatest total is wanted or the least, if either is.
    pub maximize: Option<bool>,
    /// That of the objective, or else of `count by`.
    pub weight: Option<Weight>,
    pub under: Option<Under>,
    pub modulus: Option<u64>,
}

/// What `count distinct under` names.
#[derive(Default)]
pub struct Under {
    pub maps: Vec<CellMap>,
    /// How many colours there are, if they may be permuted.
    pub colours: usize,
}

/// Pieces that share no cell.
pub struct Scene<'a> {
    pub model: &'a Model,
    pub pieces: Vec<&'a Placed>,
    /// By [`Board::number`].
    holders: Vec<Option<&'a Placed>>,
}

impl<'a> Scene<'a> {
    fn new(model: &'a Model, pieces: Vec<&'a Placed>) -> Self {
        let mut holders = vec![None; (model.board.rows * model.board.cols) as usize];
        for piece in &pieces {
            piece.cells.iter().for_each(|&cell| holders[model.board.number(cell)] = Some(*piece));
        }
        Self { model, pieces, holders }
    }

    pub fn holder(&self, cell: Cell) -> Option<&Placed> {
        self.holders[self.model.board.number(cell)]
    }

    pub fn of_kinds(&self, kinds: &[usize]) -> impl Iterator<Item = &Placed> {
        self.pieces.iter().copied().filter(|piece| kinds.contains(&piece.kind))
    }

    /// The cells that one cell of a piece attacks, perhaps with repeats.
    pub fn attacked_from(&self, piece: &Placed, from: Cell) -> Vec<Cell> {
        let (board, moves) = (&self.model.board, &self.model.kinds[piece.kind].moves);
        let is_empty = |cell: &Cell| self.holder(*cell).is_none();
        let is_shield =
            |cell: Cell| self.holder(cell).is_some_and(|it| self.model.shields.contains(&it.kind));
        let mut cells = Vec::new();
        for &ray in &moves.rays {
            cells.extend(up_to(board.line(from, ray), is_shield));
        }
        let past_hurdle = |ray| board.line(from, ray).skip_while(is_empty).skip(1);
        for &ray in &moves.hops {
            cells.extend(past_hurdle(ray).next());
        }
        for &ray in &moves.overs {
            cells.extend(up_to(past_hurdle(ray), |cell| !is_empty(&cell)));
        }
        for &[leap, via] in &moves.lame {
            if board.offset(from, via).is_some_and(|way| board.terrain(way) != 2 && is_empty(&way))
            {
                cells.extend(board.line(from, (leap.0, leap.1, 1)));
            }
        }
        cells.retain(|cell| !piece.cells.contains(cell));
        cells
    }

    pub fn attacked(&self, piece: &Placed) -> Vec<Cell> {
        piece.cells.iter().flat_map(|&from| self.attacked_from(piece, from)).collect()
    }

    fn is_solution(&self) -> bool {
        let model = self.model;
        let is_peaceful = |piece: &&Placed| {
            let mut victims = self.attacked(piece).into_iter().filter_map(|it| self.holder(it));
            victims.all(|victim| model.truces.contains(&(piece.kind, victim.kind)))
        };
        // Attacks that no piece can stop or allow have been ruled out already.
        let meets_others = |piece: &&&Placed| {
            let Moves { hops, overs, lame, .. } = &model.kinds[piece.kind].moves;
            model.shields.len() + hops.len() + overs.len() + lame.len() > 0
        };
        model.rules.iter().all(|rule| rule(self))
            && self.pieces.iter().filter(meets_others).all(is_peaceful)
    }
}

/// The cells up to and including the first that `stops` the line.
fn up_to(
    line: impl Iterator<Item = Cell>,
    stops: impl Fn(Cell) -> bool,
) -> impl Iterator<Item = Cell> {
    line.scan(false, move |stopped, cell| {
        (!std::mem::replace(stopped, stops(cell))).then_some(cell)
    })
}

pub fn occupied(position: &Position) -> Vec<Cell> {
    let cells: BTreeSet<_> = position.iter().flat_map(|piece| &piece.cells).collect();
    cells.into_iter().copied().collect()
}

/// A placement, and the cells that it attacks on any board.
type Candidate = (Placed, BTreeSet<Cell>);

/// Lists the subsets that have the right amounts, and no overlap or sure attack.
struct Walk<'a> {
    model: &'a Model,
    candidates: &'a [Candidate],
    /// For each candidate, the later ones that can stand beside it.
    partners: Vec<FixedBitSet>,
    chosen: Vec<&'a Placed>,
    /// By kind.
    counts: Vec<usize>,
    subsets: Vec<Vec<&'a Placed>>,
    patience: usize,
}

impl Walk<'_> {
    fn extend(&mut self, rest: &FixedBitSet) -> Option<()> {
        self.patience = self.patience.checked_sub(1)?;
        let kinds = &self.model.kinds;
        if kinds.iter().zip(&self.counts).all(|(kind, count)| kind.amount.contains(count)) {
            self.subsets.push(self.chosen.clone());
        }
        for next in rest.ones() {
            let piece = &self.candidates[next].0;
            if self.counts[piece.kind] < *kinds[piece.kind].amount.end() {
                self.counts[piece.kind] += 1;
                self.chosen.push(piece);
                self.extend(&(rest & &self.partners[next]))?;
                self.chosen.pop();
                self.counts[piece.kind] -= 1;
            }
        }
        Some(())
    }
}

impl Model {
    pub fn has_shapes(&self) -> bool {
        self.kinds.iter().any(|kind| !kind.moves.shapes.is_empty())
    }

    /// The solutions, or the best of them, in reading order. `None` if more than `patience`
    /// subsets would have to be looked at.
    pub fn solve(&self, patience: usize) -> Option<Vec<Position>> {
        let candidate = |piece: Placed| {
            let most = if self.shields.is_empty() { usize::MAX } else { 1 };
            let rays = &self.kinds[piece.kind].moves.rays;
            let lines =
                piece.cells.iter().flat_map(|&from| rays.iter().map(move |&ray| (from, ray)));
            let sure =
                lines.flat_map(|(from, ray)| self.board.line(from, ray).take(most)).collect();
            (piece, sure)
        };
        let candidates: Vec<_> = self.placements().into_iter().map(candidate).collect();
        let partners = |(place, own): (usize, &Candidate)| {
            let mut partners = FixedBitSet::with_capacity(candidates.len());
            partners.extend(
                (place + 1..candidates.len()).filter(|&it| self.may_coexist(own, &candidates[it])),
            );
            partners
        };
        let mut walk = Walk {
            model: self,
            candidates: &candidates,
            partners: candidates.iter().enumerate().map(partners).collect(),
            chosen: Vec::new(),
            counts: vec![0; self.kinds.len()],
            subsets: Vec::new(),
            patience,
        };
        walk.extend(&(0..candidates.len()).collect())?;
        let scenes = walk.subsets.into_iter().map(|pieces| Scene::new(self, pieces));
        let solutions =
            scenes.filter(Scene::is_solution).map(|it| it.pieces.into_iter().cloned().collect());
        let mut unlinked: Vec<Position> = solutions.collect();
        unlinked.sort_by_cached_key(|position| (occupied(position), position.clone()));
        let (mut solutions, mut patience) = (Vec::new(), 4 * patience);
        for position in unlinked {
            solutions.extend(self.linked(position, &mut patience)?);
        }
        if let Some(maximize) = self.maximize {
            let values = solutions.iter().map(|position| self.value(position));
            let best = if maximize { values.max() } else { values.min() };
            solutions.retain(|position| Some(self.value(position)) == best);
        }
        Some(solutions)
    }

    fn placements(&self) -> BTreeSet<Placed> {
        let mut placements = BTreeSet::new();
        let single = [vec![(0, 0)]];
        for (kind, details) in self.kinds.iter().enumerate() {
            let shapes = &details.moves.shapes;
            let is_usable =
                |cell: &Cell| self.board.terrain(*cell) == 0 && details.cells.contains(cell);
            for shape in if shapes.is_empty() { &single[..] } else { shapes } {
                for corner in self.board.cells() {
                    let cells =
                        shape.iter().filter_map(|&offset| self.board.offset(corner, offset));
                    let cells = Vec::from_iter(cells.filter(is_usable).collect::<BTreeSet<_>>());
                    if cells.len() == shape.len() {
                        placements.insert(Placed {
                            first: cells[0],
                            kind,
                            cells,
                            links: Vec::new(),
                        });
                    }
                }
            }
        }
        placements
    }

    pub fn value(&self, position: &Position) -> Option<i128> {
        let weight = self.weight.as_ref()?;
        Some(position.iter().map(|one| i128::from(weight(one))).sum())
    }

    fn may_coexist(&self, (a, by_a): &Candidate, (b, by_b): &Candidate) -> bool {
        let attack = b.cells.iter().any(|it| by_a.contains(it))
            || a.cells.iter().any(|it| by_b.contains(it));
        !a.cells.iter().any(|cell| b.cells.contains(cell))
            && (!attack || self.truces.contains(&(a.kind, b.kind)))
    }

    /// For each position, the first of those that some product of the symmetries takes it to.
    /// `None` if more than `patience` images would have to be looked at.
    pub fn classes(&self, positions: &[Position], mut patience: usize) -> Option<Vec<usize>> {
        // An image need not be made of kinds in play, so a kind is spelled out here. Its cells
        // follow, and those that it is linked to.
        type Picture<'a> = BTreeSet<(&'a str, Option<usize>, [BTreeSet<Cell>; 2])>;
        let bare = Under { maps: self.board.turn_maps(|_| true), colours: 0 };
        let Under { maps, colours } = self.under.as_ref().unwrap_or(&bare);
        let mut known = BTreeMap::<Picture, usize>::new();
        let mut classes = Vec::new();
        for (place, position) in positions.iter().enumerate() {
            let spell = |piece: &Placed| {
                let kind = &self.kinds[piece.kind];
                let cells = [&piece.cells, &piece.links].map(|it| it.iter().copied().collect());
                (kind.piece.as_str(), kind.colour, cells)
            };
            let picture: Picture = position.iter().map(spell).collect();
            let mut pending = vec![picture.clone()];
            while let Some(next) = pending.pop() {
                patience = patience.checked_sub(1)?;
                if known.contains_key(&next) {
                    continue;
                }
                for map in maps {
                    let moved =
                        |cells: &BTreeSet<Cell>| cells.iter().map(|cell| map[cell]).collect();
                    pending.push(
                        next.iter().map(|it| (it.0, it.1, it.2.each_ref().map(moved))).collect(),
                    );
                }
                for other in 2..=*colours {
                    let swapped = |it| if it == 1 || it == other { 1 + other - it } else { it };
                    pending.push(
                        next.iter().map(|it| (it.0, it.1.map(swapped), it.2.clone())).collect(),
                    );
                }
                known.insert(next, place);
            }
            classes.push(known[&picture]);
        }
        Some(classes)
    }
}

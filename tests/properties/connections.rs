//! Random `connect` statements, and their meaning for the oracle.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::board::{Board, Cell, Ray};
use crate::oracle::{Model, Position};
use crate::pieces;
use crate::script::{Phrase, Script};

const WAZIR: [Ray; 4] = [(0, 1, 1), (1, 0, 1), (0, -1, 1), (-1, 0, 1)];

/// Each link in both directions.
type Links = BTreeSet<(Cell, Cell)>;

/// A loop or a path.
pub struct Route {
    kinds: Vec<usize>,
    rays: Vec<Ray>,
    is_loop: bool,
    ends: Vec<Cell>,
}

fn are_neighbours(board: &Board, rays: &[Ray], a: Cell, b: Cell) -> bool {
    rays.iter().any(|&ray| board.line(a, ray).contains(&b) || board.line(b, ray).contains(&a))
}

impl Route {
    /// Each way to link the cells, from each order in which they can be visited.
    fn linkings(&self, board: &Board, cells: &[Cell], patience: &mut usize) -> Option<Vec<Links>> {
        let is_step = |a, b| are_neighbours(board, &self.rays, a, b);
        let mut walks: Vec<Vec<Cell>> = cells.iter().map(|&cell| vec![cell]).collect();
        let mut linkings = BTreeSet::new();
        while let Some(mut walk) = walks.pop() {
            *patience = patience.checked_sub(1)?;
            let (first, last) = (walk[0], walk[walk.len() - 1]);
            let next = cells.iter().filter(|&&cell| !walk.contains(&cell) && is_step(last, cell));
            walks.extend(next.map(|&cell| [&walk[..], &[cell]].concat()));
            let is_sound = match self.is_loop {
                true => walk.len() >= 3 && is_step(last, first),
                false => self.ends.iter().all(|end| [first, last].contains(end)),
            };
            if walk.len() == cells.len() && is_sound {
                walk.extend(self.is_loop.then_some(first));
                let steps = walk.into_iter().tuple_windows();
                linkings.insert(steps.flat_map(|(a, b)| [(a, b), (b, a)]).collect());
            }
        }
        Some(linkings.into_iter().collect())
    }
}

impl Model {
    /// The position with each set of links that the loops, paths and symmetries allow.
    pub fn linked(&self, position: Position, patience: &mut usize) -> Option<Vec<Position>> {
        let mut all = vec![Links::new()];
        for route in &self.routes {
            let own = position.iter().filter(|piece| route.kinds.contains(&piece.kind));
            let cells: Vec<Cell> = own.map(|piece| piece.first).collect();
            let linkings = route.linkings(&self.board, &cells, patience)?;
            all = all.iter().cartesian_product(&linkings).map(|(a, b)| a | b).collect();
        }
        all.retain(|links| {
            let mut pairs = self.symmetric.iter().cartesian_product(links);
            pairs.all(|(map, (a, b))| links.contains(&(map[a], map[b])))
        });
        let with = |links: Links| {
            let mut position = position.clone();
            for piece in &mut position {
                piece.links =
                    links.iter().filter(|it| it.0 == piece.first).map(|it| it.1).collect();
            }
            position
        };
        Some(all.into_iter().map(with).collect())
    }
}

impl Script<'_> {
    pub fn connect(&mut self) {
        let (by, rays) = match self.choices.below(6) {
            0..=2 => (String::new(), WAZIR.to_vec()),
            3 => {
                let diagonals = [(1, 1, 1), (1, -1, 1)];
                (" by king".to_owned(), [&WAZIR[..], &diagonals].concat())
            }
            _ => {
                let (text, moves) = pieces::plain(&mut self.choices, 50);
                (format!(" by {text}"), moves.rays)
            }
        };
        if self.choices.percent(15) {
            return self.region(("empty cells".to_owned(), Vec::new()), &by, rays);
        }
        let (group, kinds) = match self.colours > 0 && self.choices.percent(50) {
            true => self.numbered_group(),
            false => self.group(),
        };
        let is_free = |kind: &usize| {
            self.model.kinds[*kind].moves.shapes.is_empty()
                && !self.model.routes.iter().any(|route| route.kinds.contains(kind))
        };
        if !kinds.iter().all(is_free) || self.choices.percent(30) {
            return self.region((group, kinds), &by, rays);
        }
        let is_loop = self.choices.percent(35);
        // Symmetric cells are mostly too many to be ends.
        let names_ends = self.choices.percent(if self.symmetric { 15 } else { 50 });
        let (form, ends) = match !is_loop && names_ends {
            true => {
                let (text, cells) = self.few_cells();
                (format!("path ending{text}"), cells)
            }
            false => (if is_loop { "loop" } else { "path" }.to_owned(), Vec::new()),
        };
        self.lines.push(format!("connect {group}{by} as a {form}"));
        self.model.routes.push(Route { kinds, rays, is_loop, ends });
    }

    fn numbered_group(&mut self) -> Phrase<Vec<usize>> {
        let kinds = &self.model.kinds;
        let colour = kinds[self.choices.below(kinds.len())].colour;
        let text = format!("pieces of colour {}", colour.unwrap());
        (text, kinds.iter().positions(|kind| kind.colour == colour).collect())
    }

    /// Without kinds, it is of the empty cells.
    fn region(&mut self, (group, kinds): Phrase<Vec<usize>>, by: &str, rays: Vec<Ray>) {
        self.rule(format!("connect {group}{by}"), move |scene| {
            let board = &scene.model.board;
            let is_member = |&cell: &Cell| match scene.holder(cell) {
                Some(piece) => kinds.contains(&piece.kind),
                None => kinds.is_empty() && board.terrain(cell) == 0,
            };
            let mut apart: Vec<Cell> = board.cells().filter(is_member).collect();
            let mut reached = Vec::from_iter(apart.pop());
            while let Some(from) = reached.pop() {
                reached.extend(apart.extract_if(.., |&mut cell| {
                    are_neighbours(board, &rays, from, cell)
                        || scene.holder(from).is_some_and(|piece| piece.cells.contains(&cell))
                }));
            }
            apart.is_empty()
        });
    }
}

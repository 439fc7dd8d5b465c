//! Evaluates an outline with the values of one case.

mod appearance;
mod cells;
mod connect;
mod forbid;
mod goal;
mod kinds;
mod placements;
mod require;
mod rules;
mod sites;
mod size;
mod sum;
mod symmetry;
mod tally;
mod values;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::eval::{Evaluator, Subject, Values};
use super::forbid::{Diagrams, Names};
use super::limits::MAX_RULE_SIZE;
use super::loops;
use super::model::{Board, Problem, Terrain, Topology};
use super::moves::MoveTable;
use super::outline::{Identity, Outline};
use super::shapes::Drawing;
use crate::stop::Pace;
use crate::syntax::ast::{Cells, Edges, Form, Statement};
use crate::text::{Error, ErrorKind, Result, Span};
use placements::{Footprints, Shaped};

pub(super) use values::define;

/// The problem of a case whose numbers, grids and lists are all in `values`.
pub(super) fn problem(outline: &Outline, mut values: Values, pace: &Pace) -> Result<Problem> {
    let size = values.size.expect("every problem has a board");
    values::check_grids(outline, &values, size)?;
    if outline.list_count.saturating_mul(size[0] * size[1] / 64) > MAX_RULE_SIZE {
        let message = "there are too many lists of cells for a board of this size";
        return Err(Error::new(ErrorKind::TooLarge, message).in_file(outline.source.name()));
    }
    let lists = values.lists.iter().flatten();
    values.marks = lists.map(|list| values::marks(list, size, pace)).collect::<Result<_>>()?;
    let mut builder = Builder::new(outline, &values, size, pace);
    builder.add_terrain()?;
    builder.add_kinds()?;
    builder.check_rule_sizes()?;
    builder.add_rules()?;
    builder.add_goal()?;
    builder.add_appearance()?;
    let Builder { mut problem, identities, .. } = builder;
    if !problem.patterns.rules.is_empty() {
        let names = Names { outline: outline.clone(), values: values.clone(), identities };
        problem.patterns.names = Some(Arc::new(names));
    }
    Ok(problem)
}

struct Builder<'a> {
    outline: &'a Outline,
    values: &'a Values,
    evaluator: Evaluator<'a>,
    pace: &'a Pace,
    size: [usize; 2],
    problem: Problem,
    /// One for each of the problem's kinds.
    identities: Vec<Identity>,
    /// Likewise; nothing for a kind without shapes.
    shaped: Vec<Option<Shaped>>,
    moves: MoveTable,
    footprints: Footprints,
    diagrams: Diagrams<'a>,
    /// The values of `shape`, by the canonical drawing.
    shape_numbers: FxHashMap<Drawing, u32>,
    /// The last rule that got a warning.
    warned: Option<Span>,
    /// How much of [`MAX_RULE_SIZE`] is spent.
    rule_size: usize,
}

impl<'a> Builder<'a> {
    fn new(outline: &'a Outline, values: &'a Values, size: [usize; 2], pace: &'a Pace) -> Self {
        let [rows, cols] = size;
        let board = Board {
            rows: rows as u32,
            cols: cols as u32,
            topology: Topology::Plane,
            terrain: match &outline.picture {
                Some(picture) => picture.terrain.clone(),
                None => vec![Terrain::Open; rows * cols],
            },
        };
        Self {
            outline,
            values,
            evaluator: Evaluator::new(outline, values, pace),
            pace,
            size,
            problem: Problem::new(board),
            identities: Vec::new(),
            shaped: Vec::new(),
            moves: MoveTable::default(),
            footprints: Footprints::default(),
            diagrams: Diagrams::default(),
            shape_numbers: FxHashMap::default(),
            warned: None,
            rule_size: 0,
        }
    }

    fn cell_count(&self) -> usize {
        self.problem.board.terrain.len()
    }

    fn is_open(&self, cell: u32) -> bool {
        self.problem.board.terrain[cell as usize] == Terrain::Open
    }

    /// Runs `add` once for each round of a statement's `for`, or just once.
    fn each_round(
        &mut self,
        statement: &'a Statement,
        mut add: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if let Some(repeat) = &statement.repeat {
            let (rounds, cells) = (loops::count(repeat, self.evaluator)?, self.cell_count());
            let scans = matches!(statement.form.cells(), Some(Cells::All | Cells::Where(_)));
            if scans && rounds.saturating_mul(cells) > MAX_RULE_SIZE {
                let message = format!(
                    "{rounds} rounds on {cells} cells each are past the limit of {MAX_RULE_SIZE} cells"
                );
                let error = self.outline.source.error(ErrorKind::TooLarge, repeat.span, message);
                return Err(error.with_hint("name the cells with `at`, or group them with `per`"));
            }
        }
        let outside = self.evaluator;
        loops::for_each(statement.repeat.as_ref(), outside, &mut |round| {
            self.evaluator = round;
            add(self)
        })?;
        self.evaluator = outside;
        Ok(())
    }

    fn add_terrain(&mut self) -> Result<()> {
        for statement in &self.outline.statements {
            let (cells, terrain) = match &statement.form {
                Form::Block(cells) => (cells, Terrain::Blocked),
                Form::Wall(cells) => (cells, Terrain::Wall),
                Form::Board(_, edges) => {
                    self.problem.board.topology = topology(*edges);
                    continue;
                }
                _ => continue,
            };
            self.each_round(statement, |this| {
                for cell in this.select(cells, Subject::default())? {
                    let current = &mut this.problem.board.terrain[cell as usize];
                    if *current != Terrain::Wall {
                        *current = terrain;
                    }
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}

fn topology(edges: Edges) -> Topology {
    match edges {
        Edges::Apart => Topology::Plane,
        Edges::Cylinder => Topology::Cylinder,
        Edges::Torus => Topology::Torus,
    }
}

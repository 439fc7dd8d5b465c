//! From a piece's definition to its directed steps and its shapes.

use std::cmp::Reverse;
use std::sync::Arc;

use super::eval::Evaluator;
use super::limits::{MAX_MOVES, MAX_PLACEMENTS, MAX_POLYOMINO};
use super::loops;
use super::model::{LameStep, Move, Piece};
use super::shapes::{Figure, images, shapes};
use crate::syntax::ast::{Expr, Freedom, Hop, Loop, Stride};
use crate::text::{ErrorKind, Result, Source, Span};

pub(super) const ANY_RANGE: u64 = u64::MAX;

/// A `piece` statement.
#[derive(Clone, Debug)]
pub(super) struct Definition {
    pub name: String,
    pub symbol: Option<String>,
    pub source: Source,
    /// The moves as written, with their `for`.
    pub span: Span,
    pub parts: Vec<Part>,
    pub repeat: Option<Loop>,
    /// Its powers, unless they depend on a parameter or the data.
    pub known: Option<Arc<Powers>>,
    pub built_in: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Part {
    Stride(Box<Stride>),
    /// The span is that of the inner parts.
    Hop(Hop, Span, Vec<Part>),
    Box(Box<[Expr; 2]>, Freedom),
    Polyominoes(Expr),
    Known(Box<Powers>),
    /// The powers of an earlier definition.
    Piece(usize),
}

/// All that some moves and shapes allow.
#[derive(Clone, Debug, Default)]
pub(super) struct Powers {
    pub moves: Vec<Move>,
    pub hops: Vec<Move>,
    pub overs: Vec<Move>,
    pub lame: Vec<LameStep>,
    pub figures: Vec<Figure>,
    /// The move `here`, which only `around` has.
    pub here: bool,
}

/// The powers of each definition so far.
#[derive(Default)]
pub(super) struct MoveTable {
    powers: Vec<Option<Arc<Powers>>>,
    total: usize,
}

impl Definition {
    pub fn piece(&self, table: &MoveTable, index: usize) -> Result<Piece> {
        let Powers { moves, hops, overs, lame, figures, .. } = table.of(index).clone();
        let cells = figures.iter().map(Figure::cell_count).fold(0, u64::saturating_add);
        if cells > MAX_PLACEMENTS as u64 {
            let message =
                format!("these shapes have more than the limit of {MAX_PLACEMENTS} cells");
            return Err(self.source.error(ErrorKind::TooLarge, self.span, message));
        }
        let (name, symbol) = (self.name.clone(), self.symbol.clone());
        Ok(Piece { name, symbol, moves, hops, overs, lame, shapes: shapes(&figures) })
    }
}

impl Powers {
    pub fn lines(&mut self, hop: Hop) -> &mut Vec<Move> {
        match hop {
            Hop::Next => &mut self.hops,
            Hop::Onwards => &mut self.overs,
        }
    }

    fn len(&self) -> usize {
        self.moves.len() + self.hops.len() + self.overs.len() + self.lame.len() + self.figures.len()
    }

    fn add(&mut self, other: &Self) {
        self.moves.extend(&other.moves);
        self.hops.extend(&other.hops);
        self.overs.extend(&other.overs);
        self.lame.extend(&other.lame);
        self.figures.extend_from_slice(&other.figures);
        self.here |= other.here;
    }

    /// The word for one of its moves that depends on other pieces.
    fn dependent_move(&self) -> Option<&'static str> {
        let sorts =
            [("`hop`", self.hops.len()), ("`over`", self.overs.len()), ("`via`", self.lame.len())];
        sorts.into_iter().find(|sort| sort.1 > 0).map(|sort| sort.0)
    }

    fn sort(&mut self) {
        for lines in [&mut self.moves, &mut self.hops, &mut self.overs] {
            // The longest range of each offset comes first, and stays.
            lines.sort_unstable_by_key(|it| (it.down, it.right, Reverse(it.range)));
            lines.dedup_by_key(|it| (it.down, it.right));
        }
        self.lame.sort_unstable();
        self.lame.dedup();
        self.figures.sort_unstable();
        self.figures.dedup();
    }
}

impl MoveTable {
    /// The powers of every definition, with the values of one case.
    pub fn complete<'a>(definitions: &'a [Definition], evaluator: Evaluator<'a>) -> Result<Self> {
        let mut table = Self::default();
        for definition in definitions {
            let powers = match &definition.known {
                Some(known) => Arc::clone(known),
                None => table.evaluate(definition, evaluator)?,
            };
            table.powers.push(Some(powers));
        }
        Ok(table)
    }

    /// Adds a definition, and gives its powers if they are the same in every case.
    pub fn add_if_constant<'a>(
        &mut self,
        definition: &'a Definition,
        names_values: bool,
        evaluator: Evaluator<'a>,
    ) -> Result<Option<Arc<Powers>>> {
        let is_constant = !names_values && self.knows_the_pieces_of(&definition.parts);
        let powers = is_constant.then(|| self.evaluate(definition, evaluator)).transpose()?;
        self.powers.push(powers.clone());
        Ok(powers)
    }

    /// The powers of some parts at `span`, which must be plain moves because they follow `word`.
    pub fn plain<'a>(
        &self,
        word: &str,
        span: Span,
        parts: &'a [Part],
        evaluator: Evaluator<'a>,
    ) -> Result<Powers> {
        let mut powers = Powers::default();
        self.gather(span, parts, evaluator, &mut powers)?;
        let shape = (!powers.figures.is_empty()).then_some("a shape");
        if let Some(other) = shape.or(powers.dependent_move()) {
            let message = format!("`{word}` takes only plain moves, but these include {other}");
            let hint = "plain moves are `leap`, `ride`, `step` and `ray`, without `via`";
            return Err(evaluator.error(span, message).with_hint(hint));
        }
        powers.sort();
        Ok(powers)
    }

    fn knows_the_pieces_of(&self, parts: &[Part]) -> bool {
        parts.iter().all(|part| match part {
            Part::Piece(index) => self.powers[*index].is_some(),
            Part::Hop(.., inner) => self.knows_the_pieces_of(inner),
            _ => true,
        })
    }

    fn of(&self, index: usize) -> &Powers {
        self.powers[index].as_deref().expect("a definition is evaluated before its uses")
    }

    fn evaluate<'a>(
        &mut self,
        definition: &'a Definition,
        evaluator: Evaluator<'a>,
    ) -> Result<Arc<Powers>> {
        let Definition { span, parts, repeat, .. } = definition;
        let (evaluator, mut powers) = (evaluator.in_file(&definition.source), Powers::default());
        repeat.as_ref().map(|repeat| loops::count(repeat, evaluator)).transpose()?;
        loops::for_each(repeat.as_ref(), evaluator, &mut |round| {
            self.gather(*span, parts, round, &mut powers)
        })?;
        if let Some(other) = powers.dependent_move().filter(|_| !powers.figures.is_empty()) {
            let message =
                format!("a piece with a shape has only plain moves, but this has {other}");
            return Err(evaluator.error(*span, message));
        }
        self.total += powers.len();
        powers.sort();
        Ok(Arc::new(powers))
    }

    fn gather<'a>(
        &self,
        span: Span,
        parts: &'a [Part],
        evaluator: Evaluator<'a>,
        powers: &mut Powers,
    ) -> Result<()> {
        for part in parts {
            match part {
                Part::Stride(it) => stride(it, evaluator, powers)?,
                Part::Hop(hop, span, inner) => {
                    let word = if *hop == Hop::Next { "hop" } else { "over" };
                    powers.lines(*hop).extend(self.plain(word, *span, inner, evaluator)?.moves);
                }
                Part::Box(sides, freedom) => {
                    let [rows, cols] =
                        sides.each_ref().map(|it| evaluator.at_least(1, it, "side of a box"));
                    powers.figures.push(Figure::Box([rows?, cols?], *freedom));
                }
                Part::Polyominoes(size) => powers.figures.push(polyominoes(size, evaluator)?),
                Part::Known(known) => powers.add(known),
                Part::Piece(index) => powers.add(self.of(*index)),
            }
            if self.total + powers.len() > MAX_MOVES {
                let message = format!("the pieces have more than the limit of {MAX_MOVES} moves");
                return Err(evaluator.source.error(ErrorKind::TooLarge, span, message));
            }
        }
        Ok(())
    }
}

fn polyominoes<'a>(size: &'a Expr, evaluator: Evaluator<'a>) -> Result<Figure> {
    let cells = evaluator.at_least(1, size, "number of cells")?;
    if cells > MAX_POLYOMINO {
        let message = format!("polyominoes of {cells} cells are past the limit of {MAX_POLYOMINO}");
        let error = evaluator.source.error(ErrorKind::TooLarge, size.span, message);
        return Err(error.with_hint("draw the ones that you need with `shape { ... }`"));
    }
    Ok(Figure::Polyominoes(cells as usize))
}

fn stride<'a>(stride: &'a Stride, evaluator: Evaluator<'a>, powers: &mut Powers) -> Result<()> {
    let pair = |[down, right]: &'a [Expr; 2]| -> Result<[i64; 2]> {
        let pair = [evaluator.integer(down)?, evaluator.integer(right)?];
        match stride.in_every_direction && pair.contains(&i64::MIN) {
            true => Err(evaluator.overflow(stride.span)),
            false => Ok(pair),
        }
    };
    let offset @ [down, right] = pair(&stride.offset)?;
    if offset == [0, 0] {
        let error = evaluator.error(stride.span, "a move of (0, 0) goes nowhere");
        return Err(error.with_hint("write `nothing` for a piece that attacks no cell"));
    }
    if let Some(written) = &stride.via {
        let via = pair(&written.offset)?;
        if via == [0, 0] {
            let message = "`via (0, 0)` is the piece's own cell, which is never free";
            return Err(evaluator.error(written.span, message));
        }
        match stride.in_every_direction {
            true => powers.lame.extend(lame_in_every_direction(offset, via)),
            false => powers.lame.push(LameStep { down, right, via }),
        }
        return Ok(());
    }
    let range = match &stride.limit {
        Some(limit) => evaluator.at_least(1, limit, "limit on the steps")?,
        None if stride.repeats => ANY_RANGE,
        None => 1,
    };
    match stride.in_every_direction {
        true => {
            powers.moves.extend(images(offset).map(|[down, right]| Move { down, right, range }))
        }
        false => powers.moves.push(Move { down, right, range }),
    }
    Ok(())
}

/// The way turns and flips with the leap.
fn lame_in_every_direction(offset: [i64; 2], via: [i64; 2]) -> impl Iterator<Item = LameStep> {
    let pairs = images(offset).into_iter().zip(images(via));
    pairs.map(|([down, right], via)| LameStep { down, right, via })
}

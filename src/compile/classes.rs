//! Kinds that attack alike are treated as one, so that many colours cost no more than one.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::beams::Beam;
use super::context::Context;
use super::error::Result;
use super::geometry::Step;
use super::moves::{Moves, Reach};
use crate::problem::KindId;

/// Kinds of one piece that may not attack each other, and that have the same truces with the rest.
pub(super) struct Class {
    pub kinds: Vec<KindId>,
    piece: usize,
    /// Whether two of the very same kind may attack each other.
    pub peaceful: bool,
    /// The classes that it may not attack, perhaps itself among them.
    pub rivals: FixedBitSet,
}

impl Class {
    /// The tint that lets one kind of this class share a clique with itself, if it may.
    pub fn tint(&self, kind: KindId) -> u32 {
        if self.peaceful { kind + 1 } else { 0 }
    }
}

pub(super) struct Classes {
    pub all: Vec<Class>,
    /// One a piece.
    pub moves: Vec<Moves>,
}

impl Classes {
    /// `rides` has a list for each piece.
    pub fn new(context: &Context, rides: &[Vec<Beam>]) -> Result<Self> {
        let problem = context.problem;
        let mut all = sort_kinds(context)?;
        // A class's first kind against its own last tells whether it is its own rival.
        let last = |class: &Class| class.kinds[class.kinds.len() - 1];
        let lasts: Vec<_> = all.iter().map(last).collect();
        for class in &mut all {
            context.budget.spend(lasts.len() * problem.truces.len())?;
            let hostile = |&other: &usize| !problem.ignores(class.kinds[0], lasts[other]);
            class.rivals = (0..lasts.len()).filter(hostile).collect();
        }
        let moves = rides.iter().map(|rides| Moves::new(context, rides));
        Ok(Self { all, moves: moves.collect::<Result<_>>()? })
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn moves_of(&self, class: usize) -> &Moves {
        &self.moves[self.all[class].piece]
    }

    /// How far ahead of and behind a piece of class `a` one of class `b` must not stand.
    pub fn reach(&self, a: usize, b: usize, direction: Step) -> Reach {
        if !self.all[a].rivals.contains(b) {
            return Reach::default();
        }
        let own = self.moves_of(a).reach(direction);
        own.against(self.moves_of(b).reach(direction))
    }
}

fn sort_kinds(context: &Context) -> Result<Vec<Class>> {
    let problem = context.problem;
    let count = problem.kinds.len();
    let mut classes = Vec::new();
    let mut known = FxHashMap::default();
    for (kind, details) in (0..).zip(&problem.kinds) {
        context.budget.spend(count * problem.truces.len())?;
        let mut ignored = FixedBitSet::with_capacity(count);
        let others = (0..count).filter(|&other| other != kind as usize);
        ignored.extend(others.filter(|&other| problem.ignores(kind, other as KindId)));
        let (piece, peaceful) = (details.piece, problem.ignores(kind, kind));
        let class = *known.entry((piece, peaceful, ignored)).or_insert_with(|| {
            classes.push(Class { kinds: Vec::new(), piece, peaceful, rivals: FixedBitSet::new() });
            classes.len() - 1
        });
        classes[class].kinds.push(kind);
    }
    Ok(classes)
}

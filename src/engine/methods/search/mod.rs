//! The one backtracking loop. A step takes an option, or rules it out.
//!
//! `links` and `bits` differ only in how they store the options still possible. A search that
//! passes its budget hands back the rest as new roots (the idea of Avis and Jordan's mts), which
//! is all that threads, restarts and checkpoints need.

pub(crate) mod bits;
pub(crate) mod brute;
pub(crate) mod connected;
pub(crate) mod links;
pub(crate) mod probe;
pub(crate) mod relax;
pub(crate) mod searcher;

use crate::engine::method::sink::{Sink, Want};
use crate::engine::model::root::{Decision, Root};
use crate::engine::random::Rng;
use crate::matrix::{Cost, OptionId};
use crate::stop::Stopped;

/// The state of a search. Nothing that it does may depend on roots that it searched before,
/// if the sink is repeatable.
pub(crate) trait Space: Send {
    /// Comes before each root.
    fn begin(&mut self, _sink: &Sink) {}
    /// Remembers the present state.
    fn mark(&mut self);
    /// Returns to the last state remembered, and forgets it.
    fn undo(&mut self);
    fn is_live(&self, option: OptionId) -> bool;
    /// Takes a live option. False if that plainly leaves no solution.
    fn take(&mut self, option: OptionId) -> bool;
    /// Rules out a live option. False if that plainly leaves no solution.
    fn exclude(&mut self, option: OptionId) -> bool;
    /// Looks at the present state, and pushes any options to try with the first one last.
    fn branch(&mut self, node: &mut Node) -> Result<Branch, Stopped>;
}

/// What a space may see and change while it chooses.
pub(crate) struct Node<'n, 'a> {
    pub taken: &'n [OptionId],
    /// Of the options taken.
    pub cost: Cost,
    pub candidates: &'n mut Vec<OptionId>,
    pub sink: &'n mut Sink<'a>,
    /// Present where ties are to be broken at random.
    pub rng: Option<&'n mut Rng>,
}

impl Node<'_, '_> {
    /// How many options to pass over where any of them may come next. Without this, every seed would
    /// find the same solution of a problem that needs nothing.
    pub fn free_skip(&mut self) -> usize {
        let is_finding = matches!(self.sink.want, Want::First(_));
        self.rng.as_mut().filter(|_| is_finding).map_or(0, |rng| rng.index(4))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Branch {
    /// There is no solution below, or the space gave them all to the sink.
    Done,
    /// The options taken are a solution, and no other is live.
    Solution,
    Choose(Choice),
}

impl Branch {
    /// The choice, unless the next step is forced or there is none.
    pub fn real_choice(self) -> Option<Choice> {
        match self {
            Self::Choose(choice) if choice.without_next().is_some() => Some(choice),
            _ => None,
        }
    }
}

/// The candidates come from `among` options, of which a solution has at least `need`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Choice {
    pub need: u32,
    pub among: u32,
}

impl Choice {
    /// One option that may be taken or left.
    pub const FREE: Self = Self { need: 0, among: 1 };

    /// For an item that lacks `lack`, and whose live options have these weights. Its need is more
    /// than it has if the weights cannot make up for that.
    pub fn weighted(lack: u32, weights: impl Iterator<Item = u32>) -> Self {
        let (mut among, mut total, mut lightest, mut heaviest) = (0, 0, u32::MAX, 1);
        for weight in weights {
            (among, total) = (among + 1, total + weight);
            (lightest, heaviest) = (lightest.min(weight), heaviest.max(weight));
        }
        let Some(spare) = total.checked_sub(lack) else {
            return Self { need: among + 1, among };
        };
        Self { need: lack.div_ceil(heaviest).max(among.saturating_sub(spare / lightest)), among }
    }

    /// A guess at the part of the solutions that has the next candidate.
    pub fn odds(self) -> f64 {
        if self.need == 0 { 0.3 } else { f64::from(self.need) / f64::from(self.among) }
    }

    /// The choice that is left once the next candidate is ruled out.
    pub fn without_next(self) -> Option<Self> {
        (self.among > self.need).then(|| Self { among: self.among - 1, ..self })
    }
}

/// A space with the decisions that led to its state.
pub(crate) struct Cursor<'s, S: Space + ?Sized> {
    pub space: &'s mut S,
    pub taken: Vec<OptionId>,
    pub cost: Cost,
    pub candidates: Vec<OptionId>,
    pub rng: Option<Rng>,
    floor: Cost,
    marks: usize,
}

impl<'s, S: Space + ?Sized> Cursor<'s, S> {
    /// Goes to the root, unless it plainly has no solution. Dropping the cursor goes back.
    pub fn at(space: &'s mut S, root: &Root, sink: &mut Sink) -> Result<Option<Self>, Stopped> {
        space.begin(sink);
        space.mark();
        let floor = sink.subproblem.cost_floor();
        let (taken, candidates) = (Vec::new(), Vec::new());
        let mut cursor = Self { space, taken, cost: 0, candidates, rng: None, floor, marks: 1 };
        for decision in root.decisions() {
            sink.work += 20;
            sink.poll()?;
            let alive = match (decision, cursor.space.is_live(decision.option())) {
                (Decision::Take(option), live) => live && cursor.take(option, sink),
                (Decision::Exclude(option), live) => !live || cursor.space.exclude(option),
            };
            if !alive {
                return Ok(None);
            }
        }
        Ok(Some(cursor))
    }

    #[inline(always)]
    pub fn take(&mut self, option: OptionId, sink: &Sink) -> bool {
        self.taken.push(option);
        self.cost += sink.subproblem.cost(option);
        self.space.take(option)
    }

    #[inline(always)]
    pub fn branch(&mut self, sink: &mut Sink) -> Result<Branch, Stopped> {
        sink.steps += 1;
        sink.poll()?;
        if self.cost + self.floor > sink.cutoff {
            sink.work += 10;
            return Ok(Branch::Done);
        }
        self.space.branch(&mut Node {
            taken: &self.taken,
            cost: self.cost,
            candidates: &mut self.candidates,
            sink,
            rng: self.rng.as_mut(),
        })
    }
}

impl<S: Space + ?Sized> Drop for Cursor<'_, S> {
    fn drop(&mut self) {
        (0..self.marks).for_each(|_| self.space.undo());
    }
}

/// An option that was taken, and will be ruled out on the way back.
struct Frame {
    choice: Choice,
    /// Where the candidates of this choice begin.
    base: usize,
    trail_length: usize,
}

/// Searches a root until the sink's budget is spent, and returns what is left of it.
pub(crate) fn search<S: Space + ?Sized>(
    space: &mut S,
    root: &Root,
    sink: &mut Sink,
    rng: Option<Rng>,
) -> Result<Vec<Root>, Stopped> {
    let Some(mut cursor) = Cursor::at(space, root, sink)? else {
        return Ok(Vec::new());
    };
    cursor.rng = rng;
    let mut frames: Vec<Frame> = Vec::new();
    let mut trail: Vec<Decision> = Vec::new();
    let (mut choice, mut base) = (Choice::FREE, 0);
    loop {
        let mut alive = true;
        if cursor.candidates.len() == base {
            if sink.is_spent() && !trail.is_empty() {
                return Ok(leftovers(root, &trail, &frames));
            }
            match cursor.branch(sink)? {
                Branch::Choose(next) => choice = next,
                Branch::Done => alive = false,
                Branch::Solution => {
                    sink.record(&cursor.taken, cursor.cost);
                    if sink.is_full() {
                        return Ok(Vec::new());
                    }
                    alive = false;
                }
            }
        }
        if alive && let Some(option) = cursor.candidates.pop() {
            frames.push(Frame { choice, base, trail_length: trail.len() });
            trail.push(Decision::Take(option));
            base = cursor.candidates.len();
            cursor.space.mark();
            cursor.marks += 1;
            alive = cursor.take(option, sink);
        }
        while !alive {
            let Some(frame) = frames.pop() else {
                return Ok(Vec::new());
            };
            let option = trail[frame.trail_length].option();
            cursor.candidates.truncate(base);
            cursor.space.undo();
            cursor.marks -= 1;
            cursor.taken.pop();
            cursor.cost -= sink.subproblem.cost(option);
            trail.truncate(frame.trail_length);
            base = frame.base;
            if let Some(rest) = frame.choice.without_next() {
                choice = rest;
                trail.push(Decision::Exclude(option));
                alive = cursor.space.exclude(option);
            }
        }
    }
}

/// The present node and the untried side of each choice above it, in the order of the search.
fn leftovers(root: &Root, trail: &[Decision], frames: &[Frame]) -> Vec<Root> {
    let mut here = root.child(trail, 1.0);
    let mut rest = Vec::new();
    // Each exclusion on the trail stands for a finished part, guessed to be like the next one.
    let mut seen = 0;
    for frame in frames {
        let Choice { among, .. } = frame.choice;
        let finished = (frame.trail_length - seen) as f64;
        here.share *= f64::from(among) / (f64::from(among) + finished);
        seen = frame.trail_length + 1;
        if frame.choice.without_next().is_some() {
            let exclusion = Decision::Exclude(trail[frame.trail_length].option());
            let share = here.share * (1.0 - frame.choice.odds());
            rest.push(here.turn_off(root.depth() + frame.trail_length, exclusion, share));
            here.share *= frame.choice.odds();
        }
    }
    rest.push(here);
    rest.reverse();
    rest
}

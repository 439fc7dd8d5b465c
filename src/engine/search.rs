//! The one backtracking loop. A step takes an option, or rules it out.
//!
//! `links` and `bits` differ only in how they store the options still possible. A search that
//! passes its budget hands back the rest as new roots (the idea of Avis and Jordan's mts), which
//! is all that threads, restarts and checkpoints need.

use fastrand::Rng;

use super::root::{Decision, Root};
use super::sink::{KERNEL_STEPS_PER_WORK, Sink, Work};
use crate::matrix::{Cost, OptionId};
use crate::stop::Stopped;

/// The state of a search. Nothing that it does may depend on roots that it searched before,
/// unless the sink takes solutions in bulk.
pub(super) trait Space {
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
pub(super) struct Node<'n, 'a> {
    pub taken: &'n [OptionId],
    /// Of the options taken.
    pub cost: Cost,
    pub candidates: &'n mut Vec<OptionId>,
    pub sink: &'n mut Sink<'a>,
    /// Present where ties are to be broken at random.
    pub rng: Option<&'n mut Rng>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Branch {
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
pub(super) struct Choice {
    pub need: u32,
    pub among: u32,
}

impl Choice {
    /// One option that may be taken or left.
    pub const FREE: Self = Self { need: 0, among: 1 };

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
pub(super) struct Cursor<'s, S: Space + ?Sized> {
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
        if self.cost + self.floor > sink.ceiling {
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
pub(super) fn search<S: Space + ?Sized>(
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
            if sink.work >= sink.budget && !trail.is_empty() {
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

/// What a search of a root would meet.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Estimate {
    pub steps: f64,
    pub work: f64,
    pub solutions: f64,
}

/// Knuth's estimate (1975): random paths from the root, each step standing for all that the
/// path passed by. It spends about a fiftieth of what it foresees, and at most `most`.
pub(super) fn estimate<S: Space + ?Sized>(
    space: &mut S,
    root: &Root,
    sink: &mut Sink,
    most: Work,
) -> Result<Estimate, Stopped> {
    let mut rng = Rng::with_seed(1);
    let (mut total, mut probes) = (Estimate::default(), 0.0);
    while sink.work < most
        && probes < 2000.0
        && (probes < 30.0 || sink.work as f64 * 50.0 < total.work / probes)
    {
        probes += 1.0;
        let Some(mut cursor) = Cursor::at(space, root, sink)? else {
            break;
        };
        probe(&mut cursor, sink, &mut rng, &mut total)?;
    }
    let mean = |sum: f64| (sum / probes.max(1.0)).min(f64::MAX);
    Ok(Estimate {
        steps: mean(total.steps),
        work: mean(total.work),
        solutions: mean(total.solutions),
    })
}

fn probe<S: Space + ?Sized>(
    cursor: &mut Cursor<S>,
    sink: &mut Sink,
    rng: &mut Rng,
    total: &mut Estimate,
) -> Result<(), Stopped> {
    let mut weight = 1.0;
    loop {
        let before = sink.work;
        cursor.candidates.clear();
        sink.foreseen = Some(0.0);
        let branch = cursor.branch(sink)?;
        let kernel_steps = sink.foreseen.take().unwrap_or(0.0);
        total.steps += weight * (1.0 + kernel_steps);
        total.work +=
            weight * ((sink.work - before) as f64 + kernel_steps / KERNEL_STEPS_PER_WORK as f64);
        let mut choice = match branch {
            Branch::Choose(choice) => choice,
            Branch::Solution if cursor.cost <= sink.ceiling => {
                total.solutions += weight;
                return Ok(());
            }
            _ => return Ok(()),
        };
        while let Some(option) = cursor.candidates.pop() {
            let odds = choice.odds();
            let rest = choice.without_next().filter(|_| rng.f64() >= odds);
            let alive = match rest {
                Some(_) => cursor.space.exclude(option),
                None => cursor.take(option, sink),
            };
            if !alive {
                return Ok(());
            }
            weight /= if rest.is_some() { 1.0 - odds } else { odds };
            let Some(rest) = rest else { break };
            choice = rest;
        }
    }
}

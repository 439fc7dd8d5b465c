//! A sweep over the vertices of a graph, in which twins are not told apart.
//!
//! Two vertices are twins if swapping them leaves the undecided edges as they are. A state then
//! needs only how many twins of a class are at each level, and a step weighs by binomials. That
//! makes rooks, bishops and quotas on lines polynomial.

mod program;

use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub(super) use self::program::component;
use self::program::{Action, Class, Program};
use super::graph::{Effect, Graph, Level, Totals};
use super::{Calculation, Examined, Progress, Technique};
use crate::engine::method::sink::{Sink, Work};
use crate::engine::method::{Context, Estimate, Lease};
use crate::engine::model::digest::StateDigest;
use crate::engine::model::subproblem::Subproblem;
use crate::stop::{Pace, Stopped};

/// For each state that an action makes or finds again.
const WORK_PER_MOVE: Work = 120;
/// In a larger table, a move waits for memory.
const CACHE_BYTES: usize = 8 << 20;
const WORK_PER_STATE: f64 = 400.0;

pub(super) const TECHNIQUE: Technique = Technique {
    kind: "twins",
    action: "sweep over classes of interchangeable items",
    reason: "a state needs only how many of them are held how often",
    work: 150.0,
    examine,
};

#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct State {
    totals: Totals,
    pivot: Level,
    /// A class, a level above 0 and how many members are there; rising.
    crowds: Vec<(u32, Level, u32)>,
}

impl State {
    fn crowds_of(&self, class: Class) -> impl Iterator<Item = &(u32, Level, u32)> {
        self.crowds.iter().filter(move |crowd| crowd.0 == class.number)
    }

    fn members_at(&self, class: Class, level: Level) -> u32 {
        match level {
            0 => class.size - self.crowds_of(class).map(|crowd| crowd.2).sum::<u32>(),
            _ => self.crowds_of(class).find(|crowd| crowd.1 == level).map_or(0, |crowd| crowd.2),
        }
    }

    fn change(&mut self, class: u32, level: Level, by: i32) {
        match self.crowds.binary_search_by_key(&(class, level), |crowd| (crowd.0, crowd.1)) {
            _ if level == 0 || by == 0 => {}
            Ok(at) if self.crowds[at].2 as i32 == -by => _ = self.crowds.remove(at),
            Ok(at) => self.crowds[at].2 = self.crowds[at].2.wrapping_add_signed(by),
            Err(at) => self.crowds.insert(at, (class, level, by as u32)),
        }
    }
}

/// A state is present if it has a partial solution, though a modulus may make its count 0.
type States = Vec<(State, BigUint)>;

/// How far the count has come, with numbers of this type.
#[derive(Serialize, Deserialize)]
struct Table<N> {
    /// The next action.
    action: usize,
    /// Where that is a meeting, the members at this level and above have had theirs.
    met: Option<Level>,
    states: Vec<(State, N)>,
    /// Of the components that are done, by their totals alone.
    product: Vec<(State, N)>,
    spent: Work,
}

impl<N> Table<N> {
    fn map<M>(&self, convert: impl Fn(&N) -> M) -> Table<M> {
        let all = |states: &[(State, N)]| {
            states.iter().map(|(state, n)| (state.clone(), convert(n))).collect()
        };
        let Self { action, met, spent, .. } = *self;
        Table { action, met, states: all(&self.states), product: all(&self.product), spent }
    }
}

struct Twins {
    graph: Graph,
    program: Program,
    table: Table<BigUint>,
    /// So many of the table's states have had the action in hand, and led to `next`.
    cursor: usize,
    next: Next,
    /// By action: the states that the program foresees from there on.
    foreseen: Vec<f64>,
}

#[derive(Default)]
struct Next {
    modulus: Option<u64>,
    states: FxHashMap<State, BigUint>,
    bytes: usize,
    /// By n: the last binomial, exactly, and all of them so far.
    binomials: FxHashMap<u32, (BigUint, Vec<BigUint>)>,
    binomial_bytes: usize,
    most_bytes: usize,
}

enum Halt {
    Full,
    Stopped,
}

fn examine<'m>(subproblem: &Arc<Subproblem<'m>>, context: &Context, _: &mut Lease) -> Examined<'m> {
    let stop = &context.settings.stop;
    let Some(graph) = Graph::of(subproblem, stop)? else { return Ok(None) };
    let Some(program) = Program::new(&graph, &Pace::new(stop))? else { return Ok(None) };
    let mut foreseen = vec![0.0; program.actions.len() + 1];
    for (index, (_, states)) in program.actions.iter().enumerate().rev() {
        foreseen[index] = foreseen[index + 1] + states;
    }
    let table = Table { action: 0, met: None, states: start(), product: start(), spent: 0 };
    let next = Next { modulus: context.modulus, ..Next::default() };
    Ok(Some(Box::new(Twins { graph, program, table, cursor: 0, next, foreseen })))
}

fn start() -> States {
    vec![(State::default(), 1u32.into())]
}

fn words(number: &BigUint) -> usize {
    number.bits().div_ceil(64) as usize
}

fn bytes(state: &State, count: &BigUint) -> usize {
    200 + size_of_val(&state.crowds[..]) + 8 * words(count)
}

impl Next {
    fn reduce(&self, count: BigUint) -> BigUint {
        match self.modulus {
            Some(modulus) if count.bits() > 63 => count % modulus,
            _ => count,
        }
    }

    fn add(&mut self, state: &State, count: BigUint, sink: &mut Sink) -> Result<(), Halt> {
        let waits = if self.bytes > CACHE_BYTES { 2 } else { 0 };
        sink.work += (1 + waits) * WORK_PER_MOVE + 4 * words(&count) as Work;
        let count = self.reduce(count);
        if let Some(sum) = self.states.get_mut(state) {
            *sum += count;
        } else {
            self.bytes += bytes(state, &count);
            self.states.insert(state.clone(), count);
        }
        self.check(sink)
    }

    fn check(&self, sink: &mut Sink) -> Result<(), Halt> {
        sink.poll().map_err(|Stopped| Halt::Stopped)?;
        if self.bytes + self.binomial_bytes > self.most_bytes { Err(Halt::Full) } else { Ok(()) }
    }

    fn binomial(&mut self, n: u32, k: u32, sink: &mut Sink) -> Result<&BigUint, Halt> {
        let (k, modulus) = (k.min(n - k) as usize, self.modulus);
        loop {
            let (last, row) =
                self.binomials.entry(n).or_insert_with(|| (1u32.into(), vec![1u32.into()]));
            let next = row.len() as u32;
            if k < row.len() {
                return Ok(&self.binomials[&n].1[k]);
            }
            *last = std::mem::take(last) * (n + 1 - next) / next;
            row.push(modulus.map_or_else(|| last.clone(), |modulus| &*last % modulus));
            self.binomial_bytes += 32 + 8 * words(&row[next as usize]);
            sink.work += 50 + 10 * words(last) as Work;
            self.check(sink)?;
        }
    }
}

/// The pivot meets the members of a class that are at one level.
struct Meeting<'m> {
    graph: &'m Graph,
    pivot_sort: u32,
    class: Class,
    level: Level,
    /// Those that such a member has room for, each with the level to which it leads.
    choices: Vec<(Effect, u64, Level)>,
}

impl Meeting<'_> {
    /// Shares `members` among the choices from `first` on, in all ways.
    fn share(
        &self,
        first: usize,
        members: u32,
        state: &State,
        count: BigUint,
        next: &mut Next,
        sink: &mut Sink,
    ) -> Result<(), Halt> {
        if members == 0 {
            return next.add(state, count, sink);
        }
        let Some(&(effect, ways, level)) = self.choices.get(first) else { return Ok(()) };
        let is_last = first + 1 == self.choices.len();
        if is_last && effect == Effect::default() && ways == 1 {
            return next.add(state, count, sink);
        }
        let (mut state, mut count) = (state.clone(), count);
        for chosen in 0..=members {
            if chosen == members {
                return next.add(&state, count, sink);
            } else if !is_last {
                let binomial = next.binomial(members, chosen, sink)?;
                sink.work += (words(&count) * words(binomial)) as Work;
                let part = &count * binomial;
                self.share(first + 1, members - chosen, &state, part, next, sink)?;
            }
            let pivot = self.graph.sorts[self.pivot_sort as usize].add(state.pivot, effect.ends[0]);
            let totals = self.graph.amounts.add_totals(state.totals, effect.totals);
            let Some(after) = pivot.zip(totals) else { break };
            (state.pivot, state.totals) = after;
            state.change(self.class.number, self.level, -1);
            state.change(self.class.number, level, 1);
            if ways > 1 {
                count = next.reduce(count * ways);
            }
            sink.work += 20;
        }
        Ok(())
    }
}

impl Twins {
    /// Applies the action in hand to the states that have not had it, while the budget lasts.
    fn act(&mut self, sink: &mut Sink) -> Result<(), Halt> {
        let Self { graph, program, table, cursor, next, .. } = self;
        let earlier = program.actions[..=table.action].iter().rev();
        let sort = |(action, _): &(Action, f64)| {
            if let Action::Pick(class) = action { Some(class.sort) } else { None }
        };
        let pivot_sort = earlier.filter_map(sort).next().expect("a program begins with a pick");
        let (action, mut meeting) = (&program.actions[table.action].0, None);
        if let &Action::Meet(class, kind) = action {
            // Members only ever rise, so from the top down none is met twice.
            let levels = table
                .states
                .iter()
                .flat_map(|(state, _)| state.crowds_of(class))
                .map(|crowd| crowd.1);
            let level =
                levels.filter(|&level| table.met.is_none_or(|met| level < met)).max().unwrap_or(0);
            let rise = |&(effect, ways): &(Effect, u64)| {
                Some((effect, ways, graph.sorts[class.sort as usize].add(level, effect.ends[1])?))
            };
            let choices: Vec<_> = graph.kinds[kind as usize].iter().filter_map(rise).collect();
            sink.work += 5 * table.states.len() as Work;
            if choices == [(Effect::default(), 1, level)] {
                table.finish_action(Some(level));
                return Ok(());
            }
            meeting = Some(Meeting { graph, pivot_sort, class, level, choices });
        }
        let is_final = table.action + 1 == program.actions.len();
        for (state, count) in &table.states[*cursor..] {
            match (action, &meeting) {
                (_, Some(meeting)) => {
                    let members = state.members_at(meeting.class, meeting.level);
                    meeting.share(0, members, state, count.clone(), next, sink)?;
                }
                (&Action::Pick(class), _) => {
                    // Any member will do, since the twins of a state may be renamed at will.
                    let lowest =
                        state.crowds_of(class).next().filter(|_| state.members_at(class, 0) == 0);
                    let mut state =
                        State { pivot: lowest.map_or(0, |crowd| crowd.1), ..state.clone() };
                    state.change(class.number, state.pivot, -1);
                    next.add(&state, count.clone(), sink)?;
                }
                (Action::Close(merges), _)
                    if graph.sorts[pivot_sort as usize].is_met(state.pivot) =>
                {
                    let mut merged = State { totals: state.totals, ..State::default() };
                    for &(class, level, members) in &state.crowds {
                        let class = merges
                            .iter()
                            .fold(class, |at, &(from, to)| if at == from { to } else { at });
                        merged.change(class, level, members as i32);
                    }
                    next.add(&merged, count.clone(), sink)?;
                }
                (Action::Multiply, _) => {
                    for (other, other_count) in &table.product {
                        let totals = graph.amounts.add_totals(state.totals, other.totals);
                        sink.work += 5;
                        if let Some(totals) =
                            totals.filter(|&it| !is_final || graph.amounts.are_met(it))
                        {
                            sink.work += (words(count) * words(other_count)) as Work;
                            next.add(
                                &State { totals, ..State::default() },
                                count * other_count,
                                sink,
                            )?;
                        }
                    }
                }
                _ => {}
            }
            sink.steps += 1;
            *cursor += 1;
            if sink.is_spent() && *cursor < table.states.len() {
                return Ok(());
            }
        }
        (table.states, *cursor) = (next.states.drain().collect(), 0);
        if matches!(action, Action::Multiply) {
            table.product = std::mem::replace(&mut table.states, start());
        }
        next.bytes = 0;
        table.finish_action(meeting.map(|meeting| meeting.level));
        Ok(())
    }

    fn meaning(&self) -> StateDigest {
        let actions: Vec<&Action> = self.program.actions.iter().map(|(action, _)| action).collect();
        let Graph { amounts, sorts, kinds, .. } = &self.graph;
        StateDigest::of((actions, amounts, sorts, kinds, self.next.modulus))
    }
}

impl Table<BigUint> {
    /// A meeting goes on with the levels below the one that it has met.
    fn finish_action(&mut self, met: Option<Level>) {
        self.met = met.filter(|&level| level > 0);
        self.action += usize::from(self.met.is_none());
    }

    fn bytes(&self) -> usize {
        self.states.iter().chain(&self.product).map(|(state, count)| bytes(state, count)).sum()
    }
}

impl Calculation for Twins {
    /// The program's guess knows nothing of the totals, nor of which levels can go together.
    fn estimate(&self) -> Estimate {
        let (action, spent) = (self.table.action, self.table.spent as f64);
        let (done, left) = (self.foreseen[0] - self.foreseen[action], self.foreseen[action]);
        let measured = (spent + 1e4) / (done + 1e4 / WORK_PER_STATE);
        let rate = measured.max((measured * WORK_PER_STATE).sqrt());
        Estimate::new(left * rate)
    }

    fn advance(
        &mut self,
        _: &Context,
        lease: &mut Lease,
        sink: &mut Sink,
    ) -> Result<Progress, Stopped> {
        while self.table.action < self.program.actions.len() {
            let (held, before) = (self.table.bytes(), sink.work);
            lease.hold(held + self.next.bytes + self.next.binomial_bytes);
            if sink.is_spent() {
                return Ok(Progress::Paused);
            }
            self.next.most_bytes = lease.room().saturating_sub(held);
            match self.act(sink) {
                Ok(()) => self.table.spent += sink.work - before,
                Err(Halt::Full) => return Ok(Progress::OutOfMemory),
                Err(Halt::Stopped) => {
                    // One state may be half done.
                    (self.cursor, self.next.bytes) = (0, 0);
                    self.next.states.clear();
                    return Err(Stopped);
                }
            }
            sink.work += 200;
        }
        let counts =
            self.table.product.drain(..).map(|(state, count)| (state.totals.cost.into(), count));
        Ok(Progress::Finished(counts.collect()))
    }

    fn save(&self) -> String {
        self.meaning().pack(&self.table.map(BigUint::to_bytes_le))
    }

    fn restore(&mut self, state: &str) {
        if let Some(table) = self.meaning().unpack::<Table<Vec<u8>>>(state) {
            self.table = table.map(|bytes| BigUint::from_bytes_le(bytes));
        }
    }
}

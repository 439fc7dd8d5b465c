//! Solves on their own the parts that have no item in common, and combines what they give.

use std::collections::VecDeque;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::saved::Saved;
use super::stages::Stages;
use super::{AnyPlan, MOST_OUTLINES, Plan, Results, Status, rules};
use crate::engine::method::Task;
use crate::engine::method::sink::{NO_CUTOFF, Want, Work};
use crate::engine::model::root::{Root, Roots};
use crate::engine::split::parts::Parts;
use crate::engine::tuning::{FIRST_LOOK, SHORTEST_TURN, TURN_SHARE};
use crate::engine::{Best, Counts, Outline};
use crate::matrix::{Cost, OptionId};
use crate::stop::{Pace, Stopped};

/// Each part keeps its own solutions until all have theirs, so a longer list is no product.
const MOST_KEPT_OPTIONS: u64 = 1 << 22;

/// A part with so few options is searched before a portfolio could be set up.
const TINY_PART: usize = 6;
/// Of two counts in a table.
const WORK_PER_PRODUCT: Work = 50;

struct Factor<'m> {
    options: Vec<OptionId>,
    /// In the part's own numbers.
    roots: Arc<[Root]>,
    /// Whether other shards have the rest of it.
    is_shared: bool,
    results: Results,
    state: State<'m>,
}

enum State<'m> {
    Waiting(Saved),
    Live(AnyPlan<'m>),
    Done(Counts),
}

pub(super) struct Product<'m> {
    task: Task<'m>,
    factors: Vec<Factor<'m>>,
    /// The factors that are not done, the next one first.
    open: VecDeque<usize>,
    /// In a count by cost: the factors whose tables are still to be multiplied into the last.
    unmultiplied: Vec<usize>,
    without_best: usize,
    has_no_solution: bool,
    outlines: Vec<Outline>,
}

impl<'m> Product<'m> {
    pub fn suits(task: &Task) -> bool {
        match task.want {
            Want::Count | Want::Cheapest | Want::First(1) => true,
            Want::First(most) => {
                most.saturating_mul(task.matrix().option_count() as u64) <= MOST_KEPT_OPTIONS
            }
            Want::Every => false,
        }
    }

    pub fn new(task: &Task<'m>, parts: Parts, shared: &[(OptionId, Roots)], saved: Saved) -> Self {
        let saved = if let Saved::Product(saved) = saved { saved } else { Vec::new() };
        let mut saved: FxHashMap<_, _> =
            saved.into_iter().map(|(first, best, saved)| (first, (best, saved))).collect();
        let whole: Arc<[Root]> = Arc::new([Root::whole()]);
        let lead_roots =
            task.roots.iter().filter_map(|root| root.renumbered(&parts.lead)).collect();
        let others = parts.others.into_iter().rev().map(|part| (part, Arc::clone(&whole)));
        let factor = |(options, roots): (Vec<OptionId>, _)| {
            let (best, saved) = saved.remove(&options[0]).unwrap_or_default();
            let own = shared.iter().find(|(first, _)| *first == options[0]);
            Factor {
                roots: own.map_or(roots, |(_, roots)| roots.0.clone().into()),
                is_shared: own.is_some(),
                results: Results { best, ..Results::default() },
                state: State::Waiting(saved),
                options,
            }
        };
        // The smallest go first.
        let factors: Vec<Factor> = others.chain([(parts.lead, lead_roots)]).map(factor).collect();
        let (shared, mut unmultiplied): (Vec<_>, Vec<_>) =
            (0..factors.len()).partition(|&index| factors[index].is_shared);
        unmultiplied.extend(shared.first());
        unmultiplied.retain(|_| task.want == Want::Count && task.settings().by_cost);
        Self {
            task: task.clone(),
            unmultiplied,
            open: (0..factors.len()).collect(),
            without_best: factors.iter().filter(|factor| factor.results.best.is_none()).count(),
            factors,
            has_no_solution: false,
            outlines: Vec::new(),
        }
    }

    /// Whether only the cheapest solutions of each part matter.
    fn is_staged(&self) -> bool {
        self.task.want != Want::Cheapest && self.task.cutoff < NO_CUTOFF
    }

    fn begin(&mut self, index: usize, results: &mut Results) {
        let is_staged = self.is_staged();
        let factor = &mut self.factors[index];
        let State::Waiting(saved) = &mut factor.state else {
            return;
        };
        let part = self.task.subproblem.part(&factor.options, self.task.context.matrix);
        let task =
            Task { cutoff: NO_CUTOFF, roots: Arc::clone(&factor.roots), ..self.task.on(part) };
        results.work += task.per_entry(50.0) as Work;
        let is_tiny =
            factor.options.len() <= TINY_PART && matches!(task.want, Want::Count | Want::Cheapest);
        factor.state = State::Live(match std::mem::take(saved) {
            done @ Saved::Done(_) => rules::part(&task, done),
            saved if is_staged => {
                Box::new(Stages::new(&task, Box::new(rules::part), saved, &mut factor.results))
            }
            saved if is_tiny => rules::search(&task, saved),
            saved => rules::part(&task, saved),
        });
    }

    /// A count goes on with one part once all have had a look, so that one table has the memory.
    fn pass_turn(&mut self) {
        let is_young = |&index: &usize| {
            (self.factors[index].results.work as f64) < self.task.quanta(FIRST_LOOK)
        };
        let work = |&index: &usize| match &self.factors[index].state {
            State::Live(plan) if !self.is_staged() => plan.estimate().work.to_bits(),
            _ => self.factors[index].results.work,
        };
        if self.task.want.is_selective() || self.open.iter().any(is_young) {
            self.open.rotate_left(1);
        } else if let Some(least) = self.open.iter().map(work).position_min() {
            self.open.swap(0, least);
        }
    }

    /// Multiplies one more table into the last, and leaves 1 in its place. Tables can be long, so
    /// this takes turns as any work does, and a checkpoint keeps what is done.
    fn multiply(&mut self, results: &mut Results) -> Result<Status, Stopped> {
        let [.., from, into] = self.unmultiplied[..] else { return Ok(Status::Done) };
        let [State::Done(factor), State::Done(table)] =
            [from, into].map(|it| &self.factors[it].state)
        else {
            unreachable!("no factor is open")
        };
        if *factor != Counts::one() {
            let (context, pace) = (self.task.context, Pace::new(&self.task.settings().stop));
            let product = table.times_while(factor, context.modulus, |bytes| {
                results.work += WORK_PER_PRODUCT;
                context.memory.check_answer(bytes).and(pace.advance(1))
            })?;
            self.factors[into].state = State::Done(product);
            self.factors[from].state = State::Done(Counts::one());
        }
        self.unmultiplied.swap_remove(self.unmultiplied.len() - 2);
        Ok(Status::Paused)
    }

    fn best(&self) -> Option<Best> {
        let bests: Option<Vec<&Best>> =
            self.factors.iter().map(|it| it.results.best.as_ref()).collect();
        let options = bests.as_ref()?.iter().flat_map(|best| &best.options).copied();
        let options = options.sorted_unstable().collect();
        Some(Best { cost: bests?.iter().map(|best| best.cost).sum(), options })
    }

    fn is_within_cutoff(&self) -> bool {
        !self.is_staged() || self.best().is_some_and(|best| best.cost <= self.task.cutoff)
    }

    /// The first combinations of the parts' solutions, counted as an odometer does.
    fn combinations(&self, most: u64) -> impl Iterator<Item = Vec<OptionId>> {
        (0..most).map_while(|mut number| {
            let mut options = Vec::new();
            for found in self.factors.iter().map(|factor| &factor.results.found) {
                options.extend(&found[(number % found.len() as u64) as usize]);
                number /= found.len() as u64;
            }
            options.sort_unstable();
            (number == 0).then_some(options)
        })
    }
}

impl Plan for Product<'_> {
    fn run(&mut self, mut budget: Work, results: &mut Results) -> Result<Status, Stopped> {
        let Some(&index) = self.open.front() else { return self.multiply(results) };
        self.begin(index, results);
        let factor = &mut self.factors[index];
        let State::Live(plan) = &mut factor.state else { unreachable!("it is open and begun") };
        if self.open.len() > 1 {
            let turn = TURN_SHARE * factor.results.work as f64;
            budget = budget.min(turn.max(self.task.quanta(SHORTEST_TURN)) as Work);
        }
        let cost = |results: &Results| results.best.as_ref().map(|best| best.cost);
        let before = cost(&factor.results);
        let status = results.lend(&mut **plan, budget, &mut factor.results);
        let is_better = cost(&factor.results) != before;
        self.without_best -= usize::from(is_better && before.is_none());
        // A part that ends soon keeps the turn, so that thousands are not alive at once.
        let has_had_a_turn = factor.results.work as f64 >= self.task.quanta(SHORTEST_TURN);
        if status == Ok(Status::Done) {
            let counts = plan.counted();
            if self.open.len() <= MOST_OUTLINES {
                self.outlines.insert(0, plan.outline());
            }
            self.has_no_solution = match self.task.want {
                Want::Cheapest => factor.results.best.is_none(),
                Want::Count => counts.is_empty() && !factor.is_shared,
                _ => factor.results.found.is_empty(),
            };
            factor.state = State::Done(counts);
            self.open.pop_front();
        } else if has_had_a_turn {
            self.pass_turn();
        }
        let is_done = self.open.is_empty() || self.has_no_solution;
        if self.task.want == Want::Cheapest && self.without_best == 0 && (is_better || is_done) {
            self.best().into_iter().for_each(|best| results.offer(best));
        }
        status?;
        if let (Want::First(most), true) = (self.task.want, is_done && !self.has_no_solution)
            && self.is_within_cutoff()
        {
            results.found.extend(self.combinations(most));
        }
        let is_multiplied = self.has_no_solution || self.unmultiplied.is_empty();
        Ok(if is_done && is_multiplied { Status::Done } else { Status::Paused })
    }

    fn outline(&self) -> Outline {
        let live = self.open.iter().rev().filter_map(|&index| match &self.factors[index].state {
            State::Live(plan) => Some(plan.outline()),
            _ => None,
        });
        let parts = live.chain(self.outlines.iter().cloned()).take(MOST_OUTLINES);
        let action = format!("product of {} parts", self.factors.len());
        Outline::new("product", action, "they have no item in common").of(parts)
    }

    fn save(&self) -> Saved {
        let save = |factor: &Factor| {
            let saved = match &factor.state {
                State::Waiting(Saved::Fresh) => return None,
                State::Waiting(saved) => saved.clone(),
                State::Live(plan) => plan.save(),
                State::Done(counts) => Saved::Done(counts.clone()),
            };
            Some((factor.options[0], factor.results.best.clone(), saved))
        };
        Saved::Product(self.factors.iter().filter_map(save).collect())
    }

    fn counted(&self) -> Counts {
        let has_count = self.task.want == Want::Count && self.unmultiplied.len() <= 1;
        if !has_count || self.has_no_solution || !self.is_within_cutoff() {
            return Counts::default();
        }
        let counted = |factor: &Factor| match &factor.state {
            State::Waiting(_) => Counts::default(),
            State::Live(plan) => plan.counted(),
            State::Done(counts) => counts.clone(),
        };
        let times = |left: Counts, right: Counts| left.times(&right, self.task.context.modulus);
        let (shared, own): (Vec<_>, Vec<_>) = self.factors.iter().partition(|it| it.is_shared);
        let own = own.into_iter().map(counted).tree_reduce(times).unwrap_or_else(Counts::one);
        let mut shared: Vec<Counts> = shared.into_iter().map(counted).collect();
        let Some(first) = shared.first_mut() else {
            return own;
        };
        *first = times(std::mem::take(first), own);
        Counts::product_of(shared)
    }

    fn share(&self) -> f64 {
        let done = |factor: &Factor| match &factor.state {
            State::Waiting(_) => 0.0,
            State::Live(plan) => plan.share() * factor.options.len() as f64,
            State::Done(_) => factor.options.len() as f64,
        };
        let options: usize = self.factors.iter().map(|factor| factor.options.len()).sum();
        self.factors.iter().map(done).sum::<f64>() / options as f64
    }

    fn bound(&self) -> Cost {
        let bound = |factor: &Factor| {
            let best = factor.results.best.as_ref().map(|best| best.cost);
            let own = |&option: &OptionId| match &self.task.subproblem.origin {
                Some(origin) => self.task.context.matrix.total_cost(&origin[option]),
                None => self.task.context.matrix.cost(option),
            };
            let floor = || factor.options.iter().map(own).filter(|&cost| cost < 0).sum::<Cost>();
            match &factor.state {
                State::Waiting(_) => floor(),
                State::Live(plan) => plan.bound().min(best.unwrap_or(0).max(floor())).max(floor()),
                State::Done(_) => best.unwrap_or(0),
            }
        };
        self.factors.iter().map(bound).sum()
    }
}

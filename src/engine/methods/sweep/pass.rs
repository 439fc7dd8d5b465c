//! One sweep through all the options of a subproblem, which can pause and be saved.

use std::collections::VecDeque;
use std::hash::Hash;
use std::sync::{Mutex, OnceLock};

use num_bigint::BigUint;
use num_integer::Integer;
use self_cell::self_cell;
use serde::{Deserialize, Serialize};

use super::bucket::{Bucket, Failure, Terms};
use super::layer::Layer;
use super::order::Order;
use super::phase::{Limits, Phase};
use super::program::{Program, Totals};
use super::step::Step;
use super::trail::Trail;
use super::values::{Kind, NO_COST, number};
use crate::engine::method::sink::{MILLISECOND, Sink, Want, Work};
use crate::engine::method::{Context, Estimate, Lease};
use crate::engine::model::digest::StateDigest;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Cost, OptionId};
use crate::stop::Stopped;

/// Any limit allows this much, so that a sweep can always go on.
pub(super) const LEAST_MEMORY: usize = 16 << 10;
/// Two layers of this size and their index fit the second cache.
const BUCKET_BYTES: u64 = 96 << 10;
const LONGEST_PHASE: usize = 16;
/// Raise this whenever a saved table comes to be read in another way.
const FORMAT: u32 = 1;

struct Course {
    subproblem: Subproblem<'static>,
    order: Order,
    totals: Totals,
}

impl Course {
    fn program(&self) -> Program<'_> {
        Program::new(&self.subproblem, &self.order.options, self.totals)
    }
}

self_cell!(
    struct Steps {
        owner: Course,
        #[not_covariant]
        dependent: Program,
    }
);

/// All that is known between two phases.
#[derive(Serialize, Deserialize)]
struct Table {
    /// How many options are decided.
    decided: usize,
    buckets: Vec<Layer>,
    trail: Trail,
    spent: Work,
    /// The work for each state and option in the last phase.
    rate: f64,
    /// The most steps of the next phase, as in [`Limits`].
    stride: usize,
    /// A guess at the least work of a turn in the next phase.
    next: f64,
    /// Two earlier layers, each with the logarithm of its states. The first is well behind.
    marks: [(usize, f64); 2],
}

pub(crate) struct Pass {
    kind: Kind,
    /// What a unit of the degree or of the key's total stands for.
    cost_unit: Cost,
    steps: Steps,
    ahead: VecDeque<Step>,
    table: Table,
    phase: Option<Phase>,
    spare: Mutex<Vec<Bucket>>,
    digest: OnceLock<StateDigest>,
}

pub(crate) enum Progress {
    Paused,
    Finished,
    /// The table passed the memory limit.
    Full,
}

impl Pass {
    /// Counts the solutions of each cost. The subproblem has enough options for each lower bound.
    pub fn by_cost(
        mut subproblem: Subproblem<'static>,
        order: Order,
        modulus: Option<u64>,
    ) -> Self {
        let cost_unit = subproblem.costs.iter().fold(0, |unit, cost| cost.gcd(&unit));
        subproblem.costs.iter_mut().for_each(|cost| *cost /= cost_unit.max(1));
        let totals = Totals::of(&subproblem.costs);
        let kind = modulus.map_or(Kind::Ways, Kind::Residues);
        Self { cost_unit, ..Self::of_kind(kind, Course { subproblem, order, totals }) }
    }

    /// Finds what the sink wants.
    pub(super) fn new(
        subproblem: Subproblem<'static>,
        order: Order,
        modulus: Option<u64>,
        sink: &Sink,
    ) -> Self {
        if sink.want == Want::Count && (sink.by_cost || subproblem.costs.is_empty()) {
            return Self::by_cost(subproblem, order, modulus);
        }
        let kind = if sink.want == Want::Count { Kind::CheapestWays } else { Kind::Witness };
        Self::of_kind(kind, Course { subproblem, order, totals: Totals::Ignored })
    }

    fn of_kind(kind: Kind, course: Course) -> Self {
        let buckets = vec![Layer::first(kind)];
        let trail = Trail::default();
        Self {
            kind,
            cost_unit: 0,
            steps: Steps::new(course, |course| course.program()),
            ahead: VecDeque::new(),
            table: Table {
                decided: 0,
                buckets,
                trail,
                spent: 0,
                rate: 0.0,
                stride: 1,
                next: 0.0,
                marks: [(0, 0.0); 2],
            },
            phase: None,
            spare: Mutex::default(),
            digest: OnceLock::new(),
        }
    }

    fn states(&self) -> usize {
        self.table.buckets.iter().map(Layer::states).sum()
    }

    fn set_up_bytes(&self) -> usize {
        self.steps.with_dependent(|_, program| program.bytes())
    }

    fn bytes(&self) -> usize {
        let buckets: usize = self.table.buckets.iter().map(Layer::bytes).sum();
        buckets
            + self.set_up_bytes()
            + self.table.trail.bytes()
            + self.phase.as_ref().map_or(0, Phase::bytes)
    }

    /// Goes on until the sink's budget is spent.
    pub fn advance(
        &mut self,
        context: &Context,
        lease: &mut Lease,
        sink: &mut Sink,
    ) -> Result<Progress, Stopped> {
        let Context { settings, threads, .. } = context;
        // Tests shrink the quantum, and the buckets with it.
        let bucket_bytes = BUCKET_BYTES * settings.quantum.min(MILLISECOND) / MILLISECOND;
        let bucket_bytes = bucket_bytes.max(16) as usize;
        let (options, has_trail) = (self.order().options.len(), self.kind == Kind::Witness);
        while self.table.decided < options && !self.table.buckets.is_empty() {
            if self.phase.is_none() {
                let limits = Limits { steps: self.table.stride, bucket_bytes, has_trail };
                let more = || self.steps.with_dependent_mut(|_, program| program.next());
                let phase =
                    Phase::new(&self.table.buckets, &mut self.ahead, more, &limits, threads);
                sink.work += phase.work;
                self.phase = Some(phase);
            }
            // A lone state must go on, or splitting the root would never end.
            let most_bytes = match (self.states(), self.table.stride) {
                (1, ..=1) => usize::MAX,
                _ => lease
                    .room()
                    .max(self.set_up_bytes() + LEAST_MEMORY)
                    .saturating_sub(self.bytes()),
            };
            let terms = Terms {
                kind: self.kind,
                dense: None,
                most_states: 0,
                most_bytes,
                most_work: 0,
                stop: &settings.stop,
            };
            let phase = self.phase.as_mut().expect("it was just made");
            match phase.advance(&self.table.buckets, terms, &self.spare, threads, sink) {
                Ok(()) if phase.is_done() => self.end_phase(),
                Ok(()) => {}
                Err(Failure::Large) if phase.options > 1 || self.table.stride > 1 => {
                    self.table.stride = usize::from(phase.steps.len() > 1);
                    self.phase = None;
                }
                Err(Failure::Large) => {
                    return Ok(Progress::Full);
                }
                Err(Failure::Stopped) => return Err(Stopped),
            }
            if sink.is_spent() {
                lease.hold(self.bytes());
                return Ok(Progress::Paused);
            }
        }
        Ok(Progress::Finished)
    }

    fn end_phase(&mut self) {
        let (before, phase) = (self.states(), self.phase.take().expect("a phase is in hand"));
        self.table.buckets = phase.done;
        let (after, table) = (self.states(), &mut self.table);
        if self.kind == Kind::Witness {
            table.trail.extend(&phase.steps, &mut table.buckets);
        }
        self.ahead.drain(..phase.options);
        table.decided += phase.options;
        table.spent += phase.work;
        table.rate =
            phase.work as f64 / phase.options as f64 / (before.midpoint(after) + 200) as f64;
        table.next = phase.least_work as f64 * (after as f64 / before as f64).max(1.0);
        if 2 * table.decided >= 3 * table.marks[1].0 {
            table.marks = [table.marks[1], (table.decided, (after.max(1) as f64).log2())];
        }
        let steps = phase.steps.len();
        table.stride = match table.stride {
            0 if after > before => 0,
            _ if after > 4 * before => steps.div_ceil(2),
            _ => LONGEST_PHASE.min(2 * steps),
        };
    }

    /// The decided options, and the one in hand.
    pub(super) fn options_so_far(&self) -> &[OptionId] {
        &self.order().options[..=self.table.decided]
    }

    fn order(&self) -> &Order {
        &self.steps.borrow_owner().order
    }

    /// With `room` bytes. A table that does not fit is made again for each of many roots.
    pub fn estimate(&self, room: usize) -> Estimate {
        let Table { decided, rate, next, marks: [(marked, logarithm), _], .. } = self.table;
        if decided == 0 {
            return self.order().estimate();
        }
        let states = self.states().max(1);
        let slope = ((states as f64).log2() - logarithm) / (decided - marked) as f64;
        let (all, largest) = self.order().states_after(decided - 1, states, slope);
        let bytes: usize = self.table.buckets.iter().map(Layer::bytes).sum();
        let excess = 2.0 * largest * bytes as f64 / states as f64 / room.max(LEAST_MEMORY) as f64;
        let left = rate * all * excess.max(1.0);
        Estimate { next, ..Estimate::new(left) }
    }

    /// The same steps give the same table, whatever matrix and order they come from.
    fn digest(&self) -> &StateDigest {
        self.digest.get_or_init(|| {
            let mut digest = StateDigest::of((FORMAT, self.kind));
            self.steps.borrow_owner().program().for_each(|step| step.hash(&mut digest));
            digest
        })
    }

    pub fn save(&self) -> String {
        self.digest().pack(&self.table)
    }

    /// Comes before the first turn. False if the state is that of another sweep.
    pub fn restore(&mut self, state: &str) -> bool {
        let Some(table) = self.digest().unpack::<Table>(state) else { return false };
        self.steps.with_dependent_mut(|_, program| program.take(table.decided).for_each(drop));
        self.table = table;
        true
    }

    /// Once it has finished: costs without the offset, each with a value.
    fn results(&self) -> impl Iterator<Item = (Cost, &[u64])> {
        let totals = self.steps.borrow_owner().totals;
        self.table.buckets.iter().flat_map(Layer::values).map(
            move |(key, degree, value)| match self.kind {
                Kind::Ways | Kind::Residues(_) => {
                    (totals.read(key, degree) * self.cost_unit, value)
                }
                _ => (Cost::from(NO_COST) - Cost::from(value[0]), &value[1..]),
            },
        )
    }

    /// Costs that have solutions, with their numbers. A cost may come several times.
    pub fn counts(&self) -> impl Iterator<Item = (Cost, BigUint)> {
        self.results().map(|(cost, count)| (cost, number(count)))
    }

    pub(super) fn cheapest(&self) -> Option<(Cost, Vec<OptionId>)> {
        let (cost, link) = self.results().min_by_key(|&(cost, _)| cost)?;
        Some((cost, self.table.trail.options(link[0])))
    }
}

//! A run of steps that leave some bits of the keys alone.
//!
//! States that differ in those bits cannot merge before the phase ends. So the table is sorted by
//! them into buckets, and each goes through all the steps by itself: in the cache, and on any
//! thread (Jensen, "A parallel algorithm for the enumeration of self-avoiding polygons on the
//! square lattice", 2003). Nothing here depends on the number of threads.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::bucket::{Bucket, Dense, Failure, Terms};
use super::layer::{Layer, Shape};
use super::step::{MOST_MOVES, Step};
use super::trail;
use crate::engine::method::Threads;
use crate::engine::method::sink::{Sink, Work};
use crate::matrix::Lists;

const SAMPLE: usize = 512;
const MOST_BUCKET_BITS: u32 = 10;
/// A phase need not leave more different keys alone than this, which a sample can still tell.
const MOST_SPREAD: usize = 128;
/// Fewer buckets at once would leave a second thread idle.
const LEAST_BATCH: usize = 2;
/// A bucket ends its phase if it grows more than this, or takes so many times the turn's budget,
/// unless the phase can be no shorter.
const MOST_GROWTH: usize = 32;
const MOST_OVERRUN: Work = 4;

/// What shapes a phase.
pub(super) struct Limits {
    /// 0 allows just one option.
    pub steps: usize,
    pub bucket_bytes: usize,
    pub has_trail: bool,
}

pub(super) struct Phase {
    pub steps: Vec<Step>,
    /// How many options the steps decide.
    pub options: usize,
    pub work: Work,
    /// What its first buckets took, which are the largest and go through in one turn.
    pub least_work: Work,
    /// The buckets that have been through it.
    pub done: Vec<Layer>,
    shape: Shape,
    dense: Option<Dense>,
    /// By old bucket and then by new: the states that go there. Empty where there is one new.
    routes: Vec<Lists<u32>>,
    /// The new buckets that are left, each with its number of states; the largest last.
    waiting: Vec<(u32, usize)>,
    bucket_states: usize,
    /// The states that have been through it, and their work.
    measured: (usize, Work),
}

/// One bucket's way through a phase.
struct Job {
    bucket: u32,
    states: usize,
    result: Result<Layer, Failure>,
    work: Work,
    steps: u64,
}

/// How the states are sorted into buckets.
enum Sorting {
    Dense(Dense),
    /// By a hash of the bits that the mask does not have, into this many bits.
    Hashed(Vec<u64>, u32),
}

impl Sorting {
    fn buckets(&self) -> usize {
        let (Self::Dense(Dense { run: bits, .. }) | Self::Hashed(_, bits)) = self;
        1 << bits
    }

    #[inline]
    fn bucket(&self, key: &[u64]) -> usize {
        let mix = |hash: u64, (word, touched): (&u64, &u64)| {
            let hash = (hash ^ word & !touched).wrapping_mul(0xD6E8_FEB8_6659_FD93);
            (hash ^ hash >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93)
        };
        match self {
            Self::Dense(dense) => dense.bucket(key[0]),
            Self::Hashed(touched, bits) => {
                (key.iter().zip(touched).fold(0, mix) >> 1 >> (63 - bits)) as usize
            }
        }
    }

    /// Into how many equal buckets the sample falls, to judge by the pairs that share one.
    fn spread(&self, sample: &[&[u64]]) -> usize {
        let (mut sizes, mut pairs) = (vec![0u16; self.buckets()], 1);
        for key in sample {
            let size = &mut sizes[self.bucket(key)];
            (pairs, *size) = (pairs + usize::from(*size), *size + 1);
        }
        (sample.len() * sample.len() / 2 / pairs).clamp(1, self.buckets())
    }

    /// Dense if it can be, with about `wanted` buckets.
    fn choose(
        touched: Vec<u64>,
        bits: u32,
        sample: &[&[u64]],
        states: usize,
        wanted: usize,
    ) -> Self {
        let wanted_bits = wanted.next_power_of_two().ilog2().min(MOST_BUCKET_BITS);
        let runs =
            (0..bits.min(64)).map(|at| ((touched[0] >> at).trailing_zeros().min(bits - at), at));
        let (longest, shift) = runs.max().unwrap_or_default();
        let fits = |&run: &u32| {
            let dense = Dense { shift, run, other_bits: bits - run };
            dense.other_bits <= Dense::MOST_BITS && {
                let spread = Self::Dense(dense).spread(sample);
                dense.suits(states / spread) && 2 * spread >= wanted.min(MOST_SPREAD / 2)
            }
        };
        let most = if wanted == 1 { 0 } else { longest.min(MOST_BUCKET_BITS) };
        match (wanted_bits.min(most)..=most).find(fits) {
            Some(run) => Self::Dense(Dense { shift, run, other_bits: bits - run }),
            None => Self::Hashed(touched, wanted_bits),
        }
    }
}

impl Phase {
    /// `ahead` has the next options' own steps, at least one, and `more` gives those after them.
    pub fn new(
        table: &[Layer],
        ahead: &mut VecDeque<Step>,
        mut more: impl FnMut() -> Option<Step>,
        limits: &Limits,
        threads: &Threads,
    ) -> Self {
        let states: usize = table.iter().map(Layer::states).sum();
        let bytes: usize = table.iter().map(Layer::bytes).sum();
        let wanted = if bytes < 4 * limits.bucket_bytes { 1 } else { bytes / limits.bucket_bytes };
        let sample = if wanted > 1 { sample(table, states) } else { Vec::new() };
        // Joining steps takes time that grows with the square of their moves.
        let most_moves = (states / 16).clamp(4, MOST_MOVES);
        let (mut steps, mut options, mut touched) = (Vec::<Step>::new(), 0, vec![0]);
        loop {
            ahead.extend((options == ahead.len()).then(&mut more).flatten());
            let Some(next) = ahead.get(options) else { break };
            let wider = next.touched(&touched);
            let narrows = || {
                let sorting = Sorting::Hashed(wider.clone(), MOST_BUCKET_BITS);
                sorting.spread(&sample) < wanted.min(MOST_SPREAD)
            };
            let may_end = wanted > 1 && !steps.last().is_some_and(|step| step.continues);
            if options > 0 && (limits.steps == 0 || (may_end && wider != touched && narrows())) {
                break;
            } else if !steps.last_mut().is_some_and(|step| step.absorb(next, most_moves)) {
                if steps.len() == limits.steps.max(1)
                    || (limits.has_trail && !trail::has_room(&steps))
                {
                    break;
                }
                steps.push(next.clone());
            }
            (touched, options) = (wider, options + 1);
        }
        let (bits, words) = (ahead[options - 1].bits, touched.len());
        steps.iter_mut().for_each(|step| step.lengthen(words));
        let shapes = table.iter().map(|layer| layer.shape.clone());
        let shape = shapes.reduce(Shape::join).expect("a table without states has no phase");
        let sorting = Sorting::choose(touched, bits, &sample, states, wanted);
        let (routes, waiting) = route(table, &sorting, states, threads);
        Self {
            work: 2000 * options as Work + 5 * states as Work,
            least_work: 0,
            steps,
            options,
            done: Vec::new(),
            shape: Shape { words, ..shape },
            dense: if let Sorting::Dense(dense) = sorting { Some(dense) } else { None },
            routes,
            waiting,
            bucket_states: limits.bucket_bytes / 16,
            measured: (0, 0),
        }
    }

    pub fn is_done(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn bytes(&self) -> usize {
        let routes = self.routes.iter().map(|lists| 4 * (lists.len() + lists.values().len()));
        routes.chain(self.done.iter().map(Layer::bytes)).sum()
    }

    /// Takes about as many buckets through the steps as the sink's budget allows. `spare` has
    /// tables from earlier phases, and the terms say how many more bytes there may be.
    pub fn advance(
        &mut self,
        table: &[Layer],
        terms: Terms,
        spare: &Mutex<Vec<Bucket>>,
        threads: &Threads,
        sink: &mut Sink,
    ) -> Result<(), Failure> {
        let mut batch = self.next_batch(sink.budget.saturating_sub(sink.work));
        let bytes = AtomicUsize::new(0);
        let spare = || spare.lock().expect("no thread panics while it has the lock");
        let overrun = sink.budget.saturating_mul(MOST_OVERRUN);
        threads.each(&mut batch, |job| {
            if bytes.load(Ordering::Relaxed) > terms.most_bytes {
                return;
            }
            let mut bucket = spare().pop().unwrap_or_default();
            self.gather(table, job.bucket, &mut bucket.layer);
            let most_states = match self.options {
                1 => 1 << 30,
                _ => MOST_GROWTH.saturating_mul(self.bucket_states.max(job.states)),
            };
            let most_work = if self.steps.len() == 1 { Work::MAX } else { overrun };
            let terms = Terms { dense: self.dense, most_states, most_work, ..terms };
            job.result = bucket.advance(&self.steps, terms).map(|()| bucket.layer.trimmed());
            (job.work, job.steps) = (bucket.work, bucket.steps);
            if let Ok(layer) = &job.result {
                job.work += 2 * layer.records.len() as Work;
                bytes.fetch_add(layer.bytes(), Ordering::Relaxed);
                spare().push(bucket);
            }
        });
        let states: usize = batch.iter().map(|job| job.states).sum();
        let work: Work = batch.iter().map(|job| job.work).sum();
        // Which buckets ran before memory was full is a matter of timing, so their work is guessed.
        let is_full = bytes.into_inner() > terms.most_bytes;
        sink.work += if is_full { states as Work * self.steady_work() } else { work };
        let failures = batch.iter().filter_map(|job| job.result.as_ref().err().copied());
        if let Some(failure) = failures.max().or(is_full.then_some(Failure::Large)) {
            return Err(failure);
        }
        if self.measured.0 == 0 {
            self.least_work =
                self.work + batch.iter().take(LEAST_BATCH).map(|job| job.work).sum::<Work>();
        }
        self.work += work;
        self.measured = (self.measured.0 + states, self.measured.1 + work);
        self.waiting.truncate(self.waiting.len() - batch.len());
        sink.steps += batch.iter().map(|job| job.steps).sum::<u64>();
        let layers = batch.into_iter().flat_map(|job| job.result);
        self.done.extend(layers.filter(|layer| !layer.records.is_empty()));
        Ok(())
    }

    /// About the work for each state, if the table does not grow.
    fn steady_work(&self) -> Work {
        (self.steps.len() * (20 + 2 * self.shape.record())) as Work
    }

    /// The next buckets, for about `budget`. Until some are through, it expects the worst.
    fn next_batch(&self, budget: Work) -> Vec<Job> {
        let mut affordable = match self.measured {
            (0, _) => budget / self.steady_work() / MOST_GROWTH as Work,
            (states, work) => budget / (work / states as Work + 1),
        };
        let mut batch = Vec::new();
        for &(bucket, states) in self.waiting.iter().rev() {
            if affordable == 0 && batch.len() >= LEAST_BATCH {
                break;
            }
            affordable = affordable.saturating_sub(states as Work);
            batch.push(Job { bucket, states, result: Err(Failure::Large), work: 0, steps: 0 });
        }
        batch
    }

    fn gather(&self, table: &[Layer], bucket: u32, into: &mut Layer) {
        into.reset(self.shape.clone());
        for (index, layer) in table.iter().enumerate() {
            match self.routes.get(index).map(|routes| &routes[bucket]) {
                Some([]) => {}
                Some(states) => into.append(layer, states.iter().map(|&state| state as usize)),
                None => into.append(layer, 0..layer.states()),
            }
        }
    }
}

fn sample(table: &[Layer], states: usize) -> Vec<&[u64]> {
    let (stride, mut first) = (states.div_ceil(SAMPLE), 0);
    let mut keys = Vec::new();
    for layer in table {
        keys.extend((first..layer.states()).step_by(stride).map(|state| layer.key(state)));
        first = (first + stride - layer.states() % stride) % stride;
    }
    keys
}

/// The `routes` and the `waiting` buckets of a phase.
fn route(
    table: &[Layer],
    sorting: &Sorting,
    states: usize,
    threads: &Threads,
) -> (Vec<Lists<u32>>, Vec<(u32, usize)>) {
    if sorting.buckets() == 1 {
        return (Vec::new(), vec![(0, states)]);
    }
    let mut routes: Vec<_> = table.iter().map(|layer| (layer, Lists::default())).collect();
    threads.each(&mut routes, |(layer, routes)| {
        let records = layer.records.chunks_exact(layer.shape.record());
        let buckets: Vec<u32> =
            records.map(|record| sorting.bucket(&record[..layer.shape.words]) as u32).collect();
        *routes = Lists::grouped(sorting.buckets(), || buckets.iter().copied().zip(0..));
    });
    let routes: Vec<Lists<u32>> = routes.into_iter().map(|(_, routes)| routes).collect();
    let mut waiting: Vec<(u32, usize)> = (0..sorting.buckets() as u32).map(|it| (it, 0)).collect();
    for routes in &routes {
        waiting.iter_mut().zip(routes.iter()).for_each(|((_, size), states)| *size += states.len());
    }
    waiting.retain(|&(_, size)| size > 0);
    waiting.sort_by_key(|&(_, size)| size);
    (routes, waiting)
}

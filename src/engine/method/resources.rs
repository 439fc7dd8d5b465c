//! The threads and the memory of a run.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::stop::Stopped;

/// An answer may take this much, however low the limit is.
const LEAST_ANSWER_BYTES: usize = 16 << 20;

/// Started when first needed, since a small run is over before they could be.
pub(crate) struct Threads {
    pub count: usize,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Threads {
    pub fn new(count: usize) -> Self {
        Self { count, pool: OnceLock::new() }
    }

    /// Does the work for each item, on all threads if there are several of both.
    pub fn each<T: Send>(&self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        let start = || ThreadPoolBuilder::new().num_threads(self.count - 1).build().ok();
        let pool = (self.count > 1 && items.len() > 1).then(|| self.pool.get_or_init(start));
        let Some(Some(pool)) = pool else {
            return items.iter_mut().for_each(work);
        };
        let helpers = self.count.min(items.len()) - 1;
        let items = std::sync::Mutex::new(items.iter_mut());
        let next = || items.lock().ok()?.next();
        let drain = || std::iter::from_fn(next).for_each(&work);
        pool.in_place_scope(|scope| {
            (0..helpers).for_each(|_| scope.spawn(|_| drain()));
            drain();
        });
    }
}

/// One limit for the tables of all the methods that are alive.
pub(crate) struct Memory {
    limit: usize,
    used: AtomicUsize,
    is_exhausted: AtomicBool,
}

/// A method's part of the memory, given back when it is dropped.
pub(crate) struct Lease<'m> {
    memory: &'m Memory,
    bytes: usize,
}

impl Memory {
    pub fn new(limit: usize) -> Self {
        Self { limit, used: AtomicUsize::new(0), is_exhausted: AtomicBool::new(false) }
    }

    /// Ends the run if its answer alone would pass the limit, since no method could help then.
    pub fn check_answer(&self, bytes: usize) -> Result<(), Stopped> {
        if bytes <= self.limit.max(LEAST_ANSWER_BYTES) {
            return Ok(());
        }
        self.is_exhausted.store(true, Ordering::Relaxed);
        Err(Stopped)
    }

    pub fn is_exhausted(&self) -> bool {
        self.is_exhausted.load(Ordering::Relaxed)
    }

    /// The bytes that all leases hold.
    pub fn used(&self) -> usize {
        self.used.load(Ordering::Relaxed)
    }

    pub fn lease(&self) -> Lease<'_> {
        Lease { memory: self, bytes: 0 }
    }
}

impl Lease<'_> {
    /// The most that it could hold.
    pub fn room(&self) -> usize {
        self.memory.limit.saturating_sub(self.memory.used.load(Ordering::Relaxed) - self.bytes)
    }

    /// Records what it holds. False if that is more than there is room for.
    pub fn hold(&mut self, bytes: usize) -> bool {
        self.memory.used.fetch_add(bytes, Ordering::Relaxed);
        self.memory.used.fetch_sub(std::mem::replace(&mut self.bytes, bytes), Ordering::Relaxed);
        bytes <= self.room()
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.hold(0);
    }
}

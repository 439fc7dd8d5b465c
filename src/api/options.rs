//! How to run a search.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigUint;

use super::machine;
use crate::engine::{Settings, Shard, Strategy};
use crate::report::words::grouped;
use crate::stop::Stop;

/// How to search. None of it changes a count or an optimum.
///
/// ```
/// use std::time::Duration;
/// use qsolve::{Model, Options, Strategy};
///
/// let options = Options::new()
///     .strategy(Strategy::Links)
///     .threads(1)
///     .time_limit(Duration::from_millis(50));
/// let answer = Model::parse("board 30\nplace 30 queens")?.case()?.count(&options)?;
/// assert!(!answer.is_complete());
/// assert_eq!(answer.count(), None);
/// # Ok::<(), qsolve::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    settings: Settings,
    memory_limit: Option<usize>,
    time_limit: Option<Duration>,
    progress: ProgressHook,
}

/// How far a run has come. It displays as what is known, such as `1,200 so far`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the work that is done: an estimate from 0 to 1. It starts again with each
    /// pass of an optimisation.
    pub share: f64,
    /// The solutions counted so far. With an objective, those that are as good as `best`.
    pub count: BigUint,
    /// The best value of the objective so far.
    pub best: Option<i128>,
}

impl fmt::Display for Progress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = grouped(&self.count);
        match self.best {
            Some(best) if self.count == BigUint::ZERO => write!(out, "best so far {best}"),
            Some(best) => write!(out, "{count} so far with the value {best}"),
            None => write!(out, "{count} so far"),
        }
    }
}

type Callback = dyn Fn(&Progress) + Send + Sync;

/// Whoever wants to hear of progress, if anyone does.
#[derive(Clone, Default)]
pub(crate) struct ProgressHook(Option<Arc<Callback>>);

impl ProgressHook {
    pub fn tell(&self, progress: &Progress) {
        self.0.iter().for_each(|callback| callback(progress));
    }
}

impl fmt::Debug for ProgressHook {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if self.0.is_some() { "Some(..)" } else { "None" })
    }
}

impl Default for Options {
    fn default() -> Self {
        let settings = Settings { threads: *machine::CORES, ..Settings::default() };
        Self { settings, memory_limit: None, time_limit: None, progress: ProgressHook::default() }
    }
}

impl Options {
    /// More threads than this only cost memory.
    const MOST_THREADS: usize = 1024;

    /// The automatic strategy on all cores, with half the memory and no time limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forces a strategy. A run fails if it does not apply to the problem.
    pub fn strategy(mut self, strategy: Strategy) -> Self {
        self.settings.strategy = strategy;
        self
    }

    /// How many threads to use; 0 means all cores.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = match threads {
            0 => *machine::CORES,
            _ => threads.min(Self::MOST_THREADS),
        };
        self
    }

    /// Varies which solutions [`Goal::Find`](crate::Goal::Find) comes upon, and decides which
    /// [`Goal::Sample`](crate::Goal::Sample) draws. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Whether to save work through the problem's symmetries, as is the default.
    pub fn symmetry(mut self, symmetry: bool) -> Self {
        self.settings.symmetry = symmetry;
        self
    }

    /// Bytes for the engine's tables. With less, it goes on more slowly. The default is half of
    /// what the machine allows, of which a shard takes only its threads' share.
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// Stops each run after this long.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// Stops runs when this signal is due, so that another thread can cancel them.
    pub fn stop(mut self, stop: Stop) -> Self {
        self.settings.stop = stop;
        self
    }

    /// Calls `callback` a few times a second while a run searches. The search waits for it.
    ///
    /// ```
    /// use qsolve::{Model, Options, Stop};
    ///
    /// let stop = Stop::new();
    /// let options = Options::new().stop(stop.clone()).on_progress(move |progress| {
    ///     println!("{:.0}% done, {progress}", 100.0 * progress.share);
    ///     stop.raise();
    /// });
    /// let answer = Model::parse("board 30\nplace 30 queens")?.case()?.count(&options)?;
    /// assert!(!answer.is_complete());
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn on_progress(mut self, callback: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.progress = ProgressHook(Some(Arc::new(callback)));
        self
    }

    pub(crate) fn progress_hook(&self) -> ProgressHook {
        self.progress.clone()
    }

    /// The signal that stops every run, as against the time limit of each.
    pub(crate) fn shared_stop(&self) -> &Stop {
        &self.settings.stop
    }

    pub(crate) fn has_time_limit(&self) -> bool {
        self.time_limit.is_some()
    }

    pub(crate) fn shard(mut self, shard: Option<Shard>) -> Self {
        self.settings.shard = shard;
        self
    }

    /// The settings of a run that starts now.
    pub(crate) fn settings(&self) -> Settings {
        let memory = self.memory_limit.unwrap_or_else(|| self.default_memory(*machine::CORES));
        let mut settings = Settings { memory, ..self.settings.clone() };
        if let Some(limit) = self.time_limit {
            settings.stop = settings.stop.after(limit);
        }
        settings
    }

    /// Shards often run side by side, and must not take half of the machine each.
    fn default_memory(&self, cores: usize) -> usize {
        match self.settings.shard {
            Some(_) => *machine::MEMORY / cores * self.settings.threads.min(cores),
            None => *machine::MEMORY,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shard_takes_the_memory_of_its_own_threads() {
        let shard =
            |threads| Options::new().threads(threads).shard(Some(Shard { index: 0, of: 2 }));
        let sixteenth = *machine::MEMORY / 16;
        let shares = [1, 4, 99].map(|threads| shard(threads).default_memory(16));
        assert_eq!(shares, [sixteenth, 4 * sixteenth, 16 * sixteenth]);
        assert_eq!(Options::new().threads(1).default_memory(16), *machine::MEMORY);
        assert_eq!(shard(1).memory_limit(500).settings().memory, 500);
    }
}

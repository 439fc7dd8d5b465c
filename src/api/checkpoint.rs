//! The file from which a run resumes.

use std::fs;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use web_time::Instant;

use super::answer::Answer;
use super::case::Case;
use super::durable::DurableFile;
use super::fingerprint::Fingerprint;
use super::options::Options;
use super::run::{Listener, Run};
use super::sealed::Seal;
use super::shard::ShardResult;
use crate::answer::{Goal, Tally};
use crate::engine::{Shard, Snapshot};
use crate::text::{Error, ErrorKind, Result};

const SEAL: Seal = Seal { format: "qsolve-checkpoint", noun: "checkpoint", latest: 2 };

const START_AFRESH: &str = "name another file, or delete this one to start afresh";

/// A file in which counts and optimisations are saved as they go, and from which they resume.
///
/// One file serves one run: a series of cases that starts with the same case and goal each time.
/// A case that is finished is not solved again.
///
/// ```
/// use std::time::Duration;
/// use qsolve::{Checkpoint, Goal, Model, Options};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("run.json");
/// let case = Model::parse("board 9\nplace 9 queens")?.case()?;
/// let hurried = Options::new().time_limit(Duration::ZERO);
/// assert!(!Checkpoint::open(&path)?.solve(&case, Goal::Count, &hurried)?.is_complete());
///
/// let answer = Checkpoint::open(&path)?.solve(&case, Goal::Count, &Options::new())?;
/// assert_eq!(answer.count(), Some(352u32.into()));
/// # Ok::<(), qsolve::Error>(())
/// ```
#[derive(Debug)]
pub struct Checkpoint {
    path: PathBuf,
    file: DurableFile,
    body: Body,
    /// Where each fingerprint is among the cases.
    places: FxHashMap<String, usize>,
    /// The share of the work that the run does, once the file is known to be that run's.
    claimed: Option<Option<Shard>>,
    every: Duration,
    saved: Instant,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Body {
    /// Of the whole run; empty in a new file.
    fingerprint: String,
    /// In the order in which they were begun.
    cases: Vec<Saved>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Saved {
    fingerprint: String,
    /// The answer, once it is whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tally: Option<Tally>,
    /// Until then, the engine's [`Snapshot`], if it has given one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    state: Option<Box<RawValue>>,
}

/// In version 1, only the last case could be unfinished.
#[derive(Deserialize)]
struct Version1 {
    fingerprint: String,
    done: Vec<Saved>,
    /// A state, with its case's fingerprint among its fields.
    current: Option<Box<RawValue>>,
}

impl Version1 {
    fn upgraded(self) -> Result<Body> {
        let Self { fingerprint, done: mut cases, current } = self;
        if let Some(state) = current {
            let named: Saved = SEAL.parse(&state)?;
            let snapshot =
                Snapshot::from_version_1(state.get()).map_err(|why| SEAL.damaged(why))?;
            cases.push(Saved { state: Some(stored(&snapshot)), ..named });
        }
        Ok(Body { fingerprint, cases })
    }
}

impl Checkpoint {
    /// Reads the file, if there is one. A damaged one is refused, and is never written to.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let body = read(path).map_err(|error| error.in_file(&path.display().to_string()))?;
        let mut places = FxHashMap::default();
        for (place, case) in body.cases.iter().enumerate() {
            places.entry(case.fingerprint.clone()).or_insert(place);
        }
        Ok(Self {
            path: path.to_owned(),
            file: DurableFile::new(path),
            body,
            places,
            claimed: None,
            every: Duration::from_secs(2),
            saved: Instant::now(),
        })
    }

    /// How often to save; the default is every two seconds.
    #[must_use]
    pub fn every(self, every: Duration) -> Self {
        Self { every, ..self }
    }

    /// Whether the file holds a run already.
    pub fn is_begun(&self) -> bool {
        !self.body.fingerprint.is_empty()
    }

    /// As [`Case::solve`], but it goes on from where the file left this case.
    pub fn solve(&mut self, case: &Case, goal: Goal, options: &Options) -> Result<Answer> {
        case.check(goal, true)?;
        let (fingerprint, shard) = (case.fingerprint(goal), options.settings().shard);
        match self.claimed {
            None => self.claim(shard, [fingerprint.clone()])?,
            Some(claimed) if claimed != shard => return Err(self.foreign()),
            Some(_) => {}
        }
        if let Some(tally) = self.begin(&fingerprint) {
            return Ok(tally.into());
        }
        let answer =
            Run::prepare(case, goal, options).and_then(|run| self.finish(run, &fingerprint));
        let answer = case.unless_stopped(goal, answer)?;
        self.save()?;
        Ok(answer)
    }

    /// As [`Case::solve_shard`], but it goes on from where the file left this case.
    pub fn solve_shard(
        &mut self,
        case: &Case,
        goal: Goal,
        index: u32,
        of: u32,
        options: &Options,
    ) -> Result<ShardResult> {
        ShardResult::solved(case, index, of, options, |share| self.solve(case, goal, share))
    }

    fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// How many different cases are finished or begun.
    pub(crate) fn case_count(&self) -> usize {
        self.places.len()
    }

    pub(crate) fn knows(&self, fingerprint: &str) -> bool {
        self.places.contains_key(fingerprint)
    }

    /// Takes the file for the run that these texts name. Saving at once shows early if the file
    /// cannot be written.
    pub(crate) fn claim(
        &mut self,
        shard: Option<Shard>,
        names: impl IntoIterator<Item = String>,
    ) -> Result<()> {
        let mut run = Fingerprint::default();
        run.text(&shard.map_or(String::new(), |shard| format!("{}/{}", shard.index + 1, shard.of)));
        names.into_iter().for_each(|name| run.text(&name));
        let run = run.finish();
        if !self.is_begun() {
            self.body.fingerprint = run;
            self.save()?;
        } else if self.body.fingerprint != run {
            return Err(self.foreign());
        }
        self.claimed = Some(shard);
        Ok(())
    }

    pub(crate) fn foreign(&self) -> Error {
        Error::new(ErrorKind::Data, "this checkpoint is of another problem")
            .in_file(&self.name())
            .with_note(
                "the rules, the data, the `-D` values, the goal and the shard must all be the same",
            )
            .with_hint(START_AFRESH)
    }

    /// Gives a case its place in the file, and its answer if that is known.
    pub(crate) fn begin(&mut self, fingerprint: &str) -> Option<Tally> {
        let cases = &mut self.body.cases;
        let place = *self.places.entry(fingerprint.to_owned()).or_insert_with(|| {
            cases.push(Saved { fingerprint: fingerprint.to_owned(), tally: None, state: None });
            cases.len() - 1
        });
        cases[place].tally.clone()
    }

    /// Takes a case that is begun from its saved state to its end, or to the next stop.
    pub(crate) fn finish(&mut self, mut run: Run, fingerprint: &str) -> Result<Answer> {
        let (place, name) = (self.places[fingerprint], self.name());
        run.make_storable()?;
        let state = self.body.cases[place].state.as_deref().map(|state| SEAL.parse(state));
        run.settings.resume = state.transpose().map_err(|error| error.in_file(&name))?;
        run.settings.save_every = Some(self.every);
        // The run that prints this answer may not be the one that finds it.
        run.witness = true;
        let mut saver = Saver { checkpoint: self, place, failure: None };
        let answer = run.finish(&mut saver).map_err(|error| match error.kind() {
            ErrorKind::Data => error.in_file(&name),
            _ => error,
        })?;
        saver.failure.map_or(Ok(()), Err)?;
        if answer.is_complete() {
            let case = &mut self.body.cases[place];
            (case.tally, case.state) = (Some(answer.tally.clone()), None);
            if self.saved.elapsed() >= self.every {
                self.save()?;
            }
        }
        Ok(answer)
    }

    pub(crate) fn save(&mut self) -> Result<()> {
        self.file.replace(&(SEAL.close(&self.body) + "\n")).map_err(|cause| {
            let why = match cause.kind() {
                io::ErrorKind::StorageFull => "the disk is full".to_owned(),
                io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
                kind => kind.to_string(),
            };
            let message = format!("cannot write the checkpoint `{}`: {why}", self.name());
            let error = Error::new(ErrorKind::Io, message);
            match self.path.exists() {
                true => error.with_note(
                    "the last good checkpoint is kept, and the same command resumes from it",
                ),
                false => error,
            }
        })?;
        self.saved = Instant::now();
        Ok(())
    }
}

/// Only counts and optima are saved, so there are no solutions to pass on.
struct Saver<'a> {
    checkpoint: &'a mut Checkpoint,
    place: usize,
    failure: Option<Error>,
}

impl Listener for Saver<'_> {
    fn save(&mut self, snapshot: &Snapshot) -> ControlFlow<()> {
        self.checkpoint.body.cases[self.place].state = Some(stored(snapshot));
        match self.checkpoint.save() {
            Ok(()) => ControlFlow::Continue(()),
            Err(error) => {
                self.failure = Some(error);
                ControlFlow::Break(())
            }
        }
    }
}

fn stored(snapshot: &Snapshot) -> Box<RawValue> {
    serde_json::value::to_raw_value(snapshot).expect("a snapshot is valid JSON")
}

fn read(path: &Path) -> Result<Body> {
    let unreadable = |why| Error::new(ErrorKind::Io, format!("cannot read the checkpoint: {why}"));
    match fs::metadata(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Body::default()),
        Ok(metadata) if !metadata.is_file() => {
            return Err(unreadable("it is not a file".to_owned()));
        }
        _ => {}
    }
    let bytes = fs::read(path).map_err(|cause| unreadable(cause.to_string()))?;
    let body = SEAL.open(&bytes).and_then(|(version, body)| match version {
        1 => SEAL.parse::<Version1>(body)?.upgraded(),
        _ => SEAL.parse(body),
    });
    let body = body.map_err(|error| match error.hint() {
        Some(_) => error,
        None => error.with_hint(START_AFRESH),
    })?;
    let mut answers = body.cases.iter().filter_map(|case| case.tally.as_ref());
    if body.fingerprint.is_empty() || !answers.all(|tally| tally.is_sound() && tally.complete) {
        return Err(SEAL.damaged("its values do not fit together"));
    }
    Ok(body)
}

//! The file from which a run resumes.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::api::{Entry, Seal, decimal};
use crate::engine::{Best, Snapshot, Stage, Task};
use crate::error::{Error, ErrorKind, Result};
use crate::matrix::{Cost, OptionId};

const SEAL: Seal = Seal { format: "qsolve-checkpoint", noun: "checkpoint" };

const START_AFRESH: &str = "name another file, or delete this one to start afresh";

pub(super) struct Checkpoint {
    path: PathBuf,
    body: Body,
    pub every: Duration,
    saved: Instant,
}

#[derive(Default, Serialize, Deserialize)]
struct Body {
    /// Of the whole run.
    fingerprint: String,
    /// The first cases, which are finished.
    done: Vec<Entry>,
    /// The case after them, if it is begun.
    current: Option<Current>,
}

/// The stored form of a [`Snapshot`], which is free to change while this is not.
#[derive(Serialize, Deserialize)]
struct Current {
    fingerprint: String,
    stage: StoredStage,
    #[serde(with = "decimal")]
    sum: BigUint,
    divisor: u32,
    cut: u64,
    best: Option<(Cost, Vec<OptionId>)>,
    bound: Option<Cost>,
    pending: Vec<StoredTask>,
    whole: Vec<StoredTask>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredStage {
    Optimising { ceiling: Option<Cost> },
    Counting,
}

#[derive(Serialize, Deserialize)]
struct StoredTask {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fixed_by: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    amounts: Vec<u32>,
    take: Vec<OptionId>,
    exclude: Vec<OptionId>,
    weight: u64,
    share: f64,
}

impl Checkpoint {
    /// Reads the file, if there is one.
    pub fn open(path: &Path, every: Duration) -> Result<Self> {
        let body = read(path).map_err(|error| error.in_file(&path.display().to_string()))?;
        Ok(Self { path: path.to_owned(), body, every, saved: Instant::now() })
    }

    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// The fingerprint of each case that is finished or begun.
    pub fn fingerprints(&self) -> impl Iterator<Item = &str> {
        let done = self.body.done.iter().map(|entry| &*entry.fingerprint);
        done.chain(self.body.current.iter().map(|current| &*current.fingerprint))
    }

    /// Takes the file for the run with this fingerprint and these first cases, and tells whether
    /// that run was begun before. Saving now shows early if the file cannot be written.
    pub fn claim(&mut self, run: String, cases: &[String]) -> Result<bool> {
        if self.body.fingerprint.is_empty() {
            self.body.fingerprint = run;
            return self.save().map(|()| false);
        }
        let known = cases.iter().take(self.fingerprints().count());
        if self.body.fingerprint == run && self.fingerprints().eq(known) {
            return Ok(true);
        }
        Err(Error::new(ErrorKind::Data, "this checkpoint is of another problem")
            .in_file(&self.name())
            .with_note(
                "the rules, the data, the `-D` values, the goal and the shard must all be the same",
            )
            .with_hint(START_AFRESH))
    }

    pub fn finished(&self, index: usize) -> Option<&Entry> {
        self.body.done.get(index)
    }

    /// Where the first unfinished case had got to.
    pub fn snapshot(&self) -> Option<Snapshot> {
        self.body.current.as_ref().map(Current::snapshot)
    }

    pub fn save_snapshot(&mut self, fingerprint: &str, snapshot: &Snapshot) -> Result<()> {
        self.body.current = Some(Current::new(fingerprint, snapshot));
        self.save()
    }

    pub fn finish_case(&mut self, entry: Entry) -> Result<()> {
        self.body.done.push(entry);
        self.body.current = None;
        if self.saved.elapsed() < self.every { Ok(()) } else { self.save() }
    }

    pub fn save(&mut self) -> Result<()> {
        replace(&self.path, &(SEAL.close(&self.body) + "\n")).map_err(|cause| {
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
    let body: Body = SEAL.open(&bytes).map_err(|error| match error.hint() {
        Some(_) => error,
        None => error.with_hint(START_AFRESH),
    })?;
    let sound = |entry: &Entry| entry.tally.is_sound() && entry.tally.complete;
    if body.fingerprint.is_empty() || !body.done.iter().all(sound) {
        return Err(SEAL.damaged("its values do not fit together"));
    }
    Ok(body)
}

/// Whatever happens meanwhile, the file holds either its old text or the new.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    // Following a link keeps the checkpoint on the disk that the user chose.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let mut draft = tempfile::Builder::new().prefix(".qsolve-").tempfile_in(folder)?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}

impl Current {
    fn new(fingerprint: &str, snapshot: &Snapshot) -> Self {
        let store = |task: &Task| StoredTask {
            fixed_by: task.fixed_by,
            amounts: task.amounts.clone(),
            take: task.take.clone(),
            exclude: task.exclude.clone(),
            weight: task.weight,
            share: if task.share.is_finite() { task.share } else { 0.0 },
        };
        Self {
            fingerprint: fingerprint.to_owned(),
            stage: match snapshot.stage {
                Stage::Optimising { ceiling } => StoredStage::Optimising { ceiling },
                Stage::Counting => StoredStage::Counting,
            },
            sum: snapshot.sum.clone(),
            divisor: snapshot.divisor,
            cut: snapshot.cut,
            best: snapshot.best.clone().map(|best| (best.cost, best.options)),
            bound: snapshot.bound,
            pending: snapshot.pending.iter().map(store).collect(),
            whole: snapshot.whole.iter().map(store).collect(),
        }
    }

    fn snapshot(&self) -> Snapshot {
        let load = |stored: &StoredTask| Task {
            fixed_by: stored.fixed_by,
            amounts: stored.amounts.clone(),
            take: stored.take.clone(),
            exclude: stored.exclude.clone(),
            weight: stored.weight,
            share: stored.share,
        };
        Snapshot {
            stage: match self.stage {
                StoredStage::Optimising { ceiling } => Stage::Optimising { ceiling },
                StoredStage::Counting => Stage::Counting,
            },
            sum: self.sum.clone(),
            divisor: self.divisor,
            cut: self.cut,
            best: self.best.clone().map(|(cost, options)| Best { cost, options }),
            bound: self.bound,
            pending: self.pending.iter().map(load).collect(),
            whole: self.whole.iter().map(load).collect(),
        }
    }
}

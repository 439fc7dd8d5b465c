//! The result of one share of the work, and how the shares add up.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::answer::Answer;
use super::case::Case;
use super::options::Options;
use super::sealed::Seal;
use crate::answer::{Found, Goal, Label, Tally};
use crate::engine::{Counts, Shard};
use crate::problem::Print;
use crate::report::{Presentation, Printer, Report};
use crate::text::{Encoding, Error, ErrorKind, Result, unreadable};

const SEAL: Seal = Seal { format: "qsolve-shard", noun: "shard result", latest: 2 };

/// The largest file of results.
const MOST_BYTES: u64 = 1 << 30;
/// How much of a file is looked at before the rest is read.
const HEAD_BYTES: u64 = 4096;

/// What one shard found. It is no answer until it is merged with all the others.
///
/// ```
/// use qsolve::{Goal, Model, Options, ShardResult};
///
/// let case = Model::parse("board 8\nplace 8 queens")?.case()?;
/// let mut shards = Vec::new();
/// for index in 1..=3 {
///     let stored = case.solve_shard(Goal::Count, index, 3, &Options::new())?.to_json();
///     shards.push(ShardResult::from_json(&stored)?);
/// }
/// assert_eq!(ShardResult::merge(&shards)?[0].count(), Some(92u32.into()));
/// assert!(ShardResult::merge(&shards[..2]).is_err());
/// # Ok::<(), qsolve::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ShardResult {
    body: Body,
    /// The file that it came from, for messages.
    origin: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Body {
    /// From 1.
    shard: u32,
    of: u32,
    complete: bool,
    cases: Vec<Entry>,
    /// The files and parameters that the command was given, for people to read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    about: Option<String>,
}

/// One case of a stored run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub label: Label,
    pub fingerprint: String,
    pub tally: Tally,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub print: Option<Print>,
}

/// Share `index` of `of`, counted from 1.
pub(crate) fn shard(index: u32, of: u32) -> Result<Shard> {
    if !(1..=of).contains(&index) {
        let message = format!("there is no shard {index} of {of}; shards count from 1");
        return Err(Error::new(ErrorKind::Usage, message));
    }
    let index = index - 1;
    Ok(Shard { index, of })
}

impl Case {
    /// Does share `index` (from 1) of `of` deterministic shares of a count or an optimisation.
    pub fn solve_shard(
        &self,
        goal: Goal,
        index: u32,
        of: u32,
        options: &Options,
    ) -> Result<ShardResult> {
        ShardResult::solved(self, index, of, options, |share| self.solve(goal, share))
    }
}

impl ShardResult {
    pub(crate) fn new(
        shard: Shard,
        complete: bool,
        cases: Vec<Entry>,
        about: Option<String>,
    ) -> Self {
        let body = Body { shard: shard.index + 1, of: shard.of, complete, cases, about };
        Self { body, origin: None }
    }

    /// Has `solve` do share `index` of `of` of a case.
    pub(super) fn solved(
        case: &Case,
        index: u32,
        of: u32,
        options: &Options,
        solve: impl FnOnce(&Options) -> Result<Answer>,
    ) -> Result<Self> {
        let shard = shard(index, of)?;
        let tally = solve(&options.clone().shard(Some(shard)))?.tally;
        let (complete, fingerprint) = (tally.complete, case.fingerprint(tally.goal));
        let print = case.template().filter(|_| tally.goal == case.goal());
        let entry = Entry { label: Label::default(), fingerprint, tally, print };
        Ok(Self::new(shard, complete, vec![entry], None))
    }

    /// The files and parameters that the command was given, for people to read.
    pub fn about(&self) -> Option<&str> {
        self.body.about.as_deref()
    }

    /// False if the shard was stopped, and then it must be run again.
    pub fn is_complete(&self) -> bool {
        self.body.complete
    }

    /// One line of versioned, checksummed JSON, as `qsolve --shard` prints and `qsolve merge` reads.
    pub fn to_json(&self) -> String {
        SEAL.close(&self.body)
    }

    /// Reads what [`to_json`](Self::to_json) wrote, and refuses it if it is damaged.
    pub fn from_json(json: &str) -> Result<Self> {
        let body: Body = SEAL.parse(SEAL.open(json.as_bytes())?.1)?;
        let sound =
            |entry: &Entry| entry.tally.is_sound() && (entry.tally.complete || !body.complete);
        if !(1..=body.of).contains(&body.shard) || !body.cases.iter().all(sound) {
            return Err(SEAL.damaged("its values do not fit together"));
        }
        Ok(Self { body, origin: None })
    }

    /// Reads a file with one result on each line. It is decoded as a [`Source`](crate::Source) is.
    pub fn read_all(path: impl AsRef<Path>, encoding: Encoding) -> Result<Vec<Self>> {
        let name = path.as_ref().display().to_string();
        let file = File::open(path).map_err(|cause| unreadable(&name, &cause))?;
        check_size(&name, file.metadata().map_or(0, |metadata| metadata.len()))?;
        Self::all_from_reader(&name, file, encoding)
    }

    /// The same for a stream, which messages call `name`.
    pub fn all_from_reader(name: &str, reader: impl Read, encoding: Encoding) -> Result<Vec<Self>> {
        let (mut reader, mut bytes) = (reader.take(HEAD_BYTES), Vec::new());
        reader.read_to_end(&mut bytes).map_err(|cause| unreadable(name, &cause))?;
        // What does not even begin as JSON fails below, without the wait for its end.
        if encoding.codec().decode(&bytes).0.trim_start().chars().next().is_none_or(|it| it == '{')
        {
            reader.set_limit(MOST_BYTES);
            reader.read_to_end(&mut bytes).map_err(|cause| unreadable(name, &cause))?;
        }
        check_size(name, bytes.len() as u64)?;
        let text = encoding.codec().decode(&bytes).0;
        // Files that were joined with `cat` have a byte order mark each.
        let lines = text.lines().map(|line| line.trim_start_matches('\u{feff}').trim());
        let lines = (1..).zip(lines).filter(|(_, line)| !line.is_empty());
        let has_several = lines.clone().nth(1).is_some();
        let result = |(number, line): (usize, &str)| {
            let place = if has_several { format!("{name}:{number}") } else { name.to_owned() };
            let result = Self::from_json(line).map_err(|error| error.in_file(&place))?;
            Ok(Self { origin: Some(place), ..result })
        };
        lines.map(result).collect()
    }

    /// The whole answer to each case. It refuses a set of shards with one that is missing,
    /// foreign or contradicted, and takes an agreeing duplicate once.
    pub fn merge(shards: &[Self]) -> Result<Vec<Answer>> {
        Ok(merge(shards)?.into_iter().map(|entry| entry.tally.into()).collect())
    }

    /// Merges them, and gives the text that one run in one piece would have printed.
    pub fn merge_to_text(shards: &[Self], presentation: Presentation) -> Result<String> {
        let answers = merge(shards)?;
        let ranged = answers.iter().any(|entry| !entry.label.parameters.is_empty());
        let presentation = Presentation { ranged, ..presentation };
        let (mut report, mut out) = (presentation.report(), String::new());
        for (number, Entry { label, tally, print, .. }) in (1..).zip(&answers) {
            let best = tally.best.as_ref();
            let has_board = best.is_none_or(|best| best.position().is_some());
            presentation.check(tally.goal, has_board, best.is_some_and(Found::has_shapes))?;
            let template = print.as_ref().filter(|_| presentation.prints());
            out += &Printer::new(&mut *report, template, number).whole(label, tally)?;
        }
        report.finish(&mut out);
        Ok(out)
    }

    fn name(&self) -> String {
        let Body { shard, of, .. } = self.body;
        match &self.origin {
            Some(origin) => format!("shard {shard}/{of} in `{origin}`"),
            None => format!("shard {shard}/{of}"),
        }
    }

    /// Whether `alike` holds for each case of the two.
    fn matches(&self, other: &Self, alike: impl Fn(&Entry, &Entry) -> bool) -> bool {
        let (ours, theirs) = (&self.body.cases, &other.body.cases);
        ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| alike(a, b))
    }

    fn check_belongs_with(&self, first: &Self) -> Result<()> {
        let same_case = |a: &Entry, b: &Entry| a.fingerprint == b.fingerprint && a.label == b.label;
        let cut = |entry: &Entry| (entry.tally.cut, entry.tally.divisor);
        let why = if !self.matches(first, same_case) {
            "is of another problem or goal than"
        } else if self.body.of != first.body.of {
            "is of another number of shards than"
        } else if !self.matches(first, |a, b| cut(a) == cut(b)) {
            return Err(clash(self, "cuts the work another way than", first)
                .with_hint("run all shards with one release of qsolve and the same flags"));
        } else {
            return Ok(());
        };
        Err(clash(self, why, first))
    }

    fn agrees_with(&self, twin: &Self) -> bool {
        self.matches(twin, |Entry { tally: a, .. }, Entry { tally: b, .. }| {
            a.sum == b.sum && a.value() == b.value()
        })
    }
}

fn check_size(name: &str, bytes: u64) -> Result<()> {
    if bytes <= MOST_BYTES {
        return Ok(());
    }
    let message = format!("the file is larger than the limit of {} GB", MOST_BYTES >> 30);
    Err(Error::new(ErrorKind::TooLarge, message).in_file(name))
}

fn clash(one: &ShardResult, verb: &str, other: &ShardResult) -> Error {
    Error::new(ErrorKind::Data, format!("{} {verb} {}", one.name(), other.name()))
}

fn merge(shards: &[ShardResult]) -> Result<Vec<Entry>> {
    let finished = || shards.iter().filter(|shard| shard.is_complete());
    let Some(first) = finished().next().or(shards.first()) else {
        return Err(Error::new(ErrorKind::Data, "there are no shard results to merge"));
    };
    let mut by_number = BTreeMap::new();
    for shard in finished() {
        shard.check_belongs_with(first)?;
        let twin = *by_number.entry(shard.body.shard).or_insert(shard);
        if !shard.agrees_with(twin) {
            return Err(clash(shard, "contradicts", twin));
        }
    }
    check_all_present(&by_number, first.body.of, shards)?;
    let whole = |(index, entry): (usize, &Entry)| {
        let parts = by_number.values().map(|shard| &shard.body.cases[index].tally);
        Ok(Entry { tally: add_up(&entry.tally, parts)?, ..entry.clone() })
    };
    first.body.cases.iter().enumerate().map(whole).collect()
}

fn check_all_present(
    present: &BTreeMap<u32, &ShardResult>,
    of: u32,
    given: &[ShardResult],
) -> Result<()> {
    let mut gaps = Vec::new();
    let mut next = 1;
    for number in present.keys().map(|&n| u64::from(n)).chain([u64::from(of) + 1]) {
        match number - next {
            0 => {}
            1 => gaps.push(next.to_string()),
            2..=8 => gaps.extend((next..number).map(|missing| missing.to_string())),
            _ => gaps.push(format!("{next}-{}", number - 1)),
        }
        next = number + 1;
    }
    let message = match of as usize - present.len() {
        0 => return Ok(()),
        1 => format!("shard {} of {of} is missing", gaps[0]),
        _ => format!("shards {} of {of} are missing", gaps.join(", ")),
    };
    let stopped = given.iter().filter(|shard| !present.contains_key(&shard.body.shard));
    Err(stopped.fold(Error::new(ErrorKind::Data, message), |error, shard| {
        error.with_note(format!("{} was stopped before its end", shard.name()))
    }))
}

/// Only the shards with the best value count, and the first of them gives the solution.
fn add_up<'a>(any: &Tally, parts: impl Iterator<Item = &'a Tally> + Clone) -> Result<Tally> {
    let cost = |part: &Tally| Some(any.sense?.orient(part.value()?));
    let least = parts.clone().filter_map(cost).min();
    let mut winners = parts.clone().filter(|part| cost(part) == least);
    let mut sum = Counts::default();
    winners.clone().for_each(|part| sum.add(&part.sum));
    if sum.totals(1, None).iter().any(|(_, sum)| sum % any.divisor != BigUint::ZERO) {
        let message = "the shards contradict each other: their counts add up to no whole number";
        return Err(Error::new(ErrorKind::Data, message));
    }
    let best = winners.find_map(|part| part.best.clone());
    Ok(Tally {
        sum,
        bound: best.as_ref().and_then(|best| best.value),
        best,
        steps: parts.map(|part| part.steps).fold(0, u64::saturating_add),
        ..any.clone()
    })
}

//! The result of one share of the work, and how the shares add up.

use std::collections::BTreeMap;
use std::fmt;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::answer::Answer;
use super::case::Case;
use super::options::Options;
use super::sealed::Seal;
use super::tally::Tally;
use crate::engine::{Counts, Settings, Shard};
use crate::problem::Print;
use crate::text::{Error, ErrorKind, Result, escape_controls};

const SEAL: Seal = Seal { format: "qsolve-shard", noun: "shard result", latest: 2 };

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

/// Which of a run's cases this is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Label {
    /// The value of each parameter that runs through a range.
    pub parameters: Vec<(String, i64)>,
    /// From 1, where the data holds several.
    pub case: Option<usize>,
}

impl fmt::Display for Label {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters = self.parameters.iter();
        let parameters = parameters.map(|(name, value)| format!("{name} = {value}"));
        let case = self.case.map(|case| format!("case {case}"));
        let parts: Vec<_> = parameters.chain(case).collect();
        out.write_str(&escape_controls(&parts.join(", ")))
    }
}

impl Label {
    /// A sentence about this case.
    pub fn on(&self, sentence: &str) -> String {
        match *self == Self::default() {
            true => sentence.to_owned(),
            false => format!("{self}: {sentence}"),
        }
    }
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
        solve: impl FnOnce(Settings) -> Result<Answer>,
    ) -> Result<Self> {
        let shard = shard(index, of)?;
        let tally = solve(options.clone().shard(Some(shard)).settings())?.tally;
        let (complete, fingerprint) = (tally.complete, case.fingerprint(tally.goal));
        let print = case.template().filter(|_| tally.goal == case.goal());
        let entry = Entry { label: Label::default(), fingerprint, tally, print };
        Ok(Self::new(shard, complete, vec![entry], None))
    }

    pub(crate) fn about(&self) -> Option<&str> {
        self.body.about.as_deref()
    }

    /// False if the shard was stopped, and then it must be run again.
    pub fn is_complete(&self) -> bool {
        self.body.complete
    }

    /// One line of versioned, checksummed JSON, as `qsolve --shard` prints and `qsolve merge` reads.
    pub fn to_json(&self) -> String {
        let is_plain = |entry: &Entry| entry.tally.fits_version_1() && entry.print.is_none();
        let version = if self.body.cases.iter().all(is_plain) { 1 } else { SEAL.latest };
        SEAL.close(version, &self.body)
    }

    /// Reads what [`to_json`](Self::to_json) wrote, and refuses it if it is damaged.
    pub fn from_json(json: &str) -> Result<Self> {
        Self::read(json.as_bytes(), None)
    }

    pub(crate) fn read(json: &[u8], origin: Option<String>) -> Result<Self> {
        let body: Body = SEAL.parse(SEAL.open(json)?.1)?;
        let sound =
            |entry: &Entry| entry.tally.is_sound() && (entry.tally.complete || !body.complete);
        if !(1..=body.of).contains(&body.shard) || !body.cases.iter().all(sound) {
            return Err(SEAL.damaged("its values do not fit together"));
        }
        Ok(Self { body, origin })
    }

    /// The whole answer to each case. It refuses a set of shards with one that is missing,
    /// foreign or contradicted, and takes an agreeing duplicate once.
    pub fn merge(shards: &[Self]) -> Result<Vec<Answer>> {
        Ok(merge(shards)?.into_iter().map(|entry| entry.tally.into()).collect())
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

fn clash(one: &ShardResult, verb: &str, other: &ShardResult) -> Error {
    Error::new(ErrorKind::Data, format!("{} {verb} {}", one.name(), other.name()))
}

pub(crate) fn merge(shards: &[ShardResult]) -> Result<Vec<Entry>> {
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

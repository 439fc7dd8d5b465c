//! Why a case has no solution: a set of its statements, givens and clues that cannot hold together.
//!
//! Demands are left out, many at first and then one by one, for as long as what remains still has
//! no solution: first whole statements, then the givens and clues of those that are left. Each
//! trial is an ordinary run, so every statement is covered. Its budget counts work, so the outcome
//! repeats.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::{ControlFlow, Range};

use super::case::{BoardCase, Case};
use super::options::Options;
use crate::compile::{self, CompileError, Wanted};
use crate::engine::{self, Settings};
use crate::matrix::OptionId;
use crate::problem::{Demand, Problem, Relaxer};
use crate::stop::Stopped;
use crate::text::{ErrorKind, Result, escape_controls};

/// Work, of which a millisecond has about a million, that a run can spend unasked.
const BRIEF: u64 = 60_000_000;
/// What it may spend besides on a puzzle's givens and clues, where a setter needs the detail.
const FOR_CLUES: u64 = 500_000_000;
/// A set that may not be minimal is still worth showing unasked if it has no more causes than this.
const SHORT_LIST: usize = 30;
const THOROUGH: u64 = 3_000_000_000;
/// No one search may take more than this share of the budget.
const SHARES: u64 = 4;
/// The work to build and compile a trial: so much, and more for each entry and each byte of text.
const TRIAL_WORK: u64 = 100_000;
const ENTRY_WORK: u64 = 100;
const BYTE_WORK: u64 = 20;

/// Statements, givens and clues that cannot all hold, on the problem's board and with its pieces
/// and their attacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    file: String,
    causes: Vec<Cause>,
    is_minimal: bool,
}

/// A statement, or a part of one: one piece of a `fix`, or one clue, such as a cage's total.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cause {
    /// The statement's first line, from 1.
    pub line: usize,
    /// The statement's bytes in [`Source::text`](crate::Source::text).
    pub span: Range<usize>,
    /// The statement as written. One piece reads as a `fix` of its own, and one clue is named in a
    /// comment after its statement.
    pub text: String,
}

impl Conflict {
    /// In the order of the file.
    pub fn causes(&self) -> &[Cause] {
        &self.causes
    }

    /// What the causes are, as the start of a sentence that lists them.
    pub fn heading(&self) -> &'static str {
        match (self.causes.len(), self.is_minimal) {
            (1, _) => "this cannot hold",
            (_, true) => "these cannot hold together",
            (_, false) => "these, or just some of them, cannot hold together",
        }
    }

    /// Whether it is proved that none of the causes can be left out.
    pub fn is_minimal(&self) -> bool {
        self.is_minimal
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let line = |Cause { line, text, .. }: &Cause| format!("{}:{line}: {text}", self.file);
        self.causes.iter().map(|cause| escape_controls(&line(cause))).collect()
    }
}

/// One line for each cause, as `FILE:LINE: TEXT`, safe for a terminal.
impl fmt::Display for Conflict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.lines().join("\n"))
    }
}

impl Case {
    /// Why there is no solution. It is `None` if there is one, if some seconds' work cannot tell,
    /// and for an exact-cover problem, which has no statements.
    ///
    /// ```
    /// use qsolve::{Model, Options};
    ///
    /// let case = Model::parse("board 8\nplace 8 queens\nfix queen at a1, b2, h3")?.case()?;
    /// let conflict = case.conflict(&Options::new())?.unwrap();
    /// let causes: Vec<_> = conflict.causes().iter().map(|cause| &cause.text).collect();
    /// assert_eq!(causes, ["fix queen at b2", "fix queen at a1"]);
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn conflict(&self, options: &Options) -> Result<Option<Conflict>> {
        let Some(board) = self.board() else {
            return Ok(None);
        };
        let mut search = Search::new(board, &options.settings(), THOROUGH);
        match search.trial(&search.kept.clone())? {
            Verdict::Impossible => search.conflict(),
            Verdict::Possible | Verdict::Unknown => Ok(None),
        }
    }

    /// The same for a case that is known to have no solution, if a moment's work finds the causes.
    /// It does not check that there is none, so ask only after an [`Answer`](crate::Answer) says so.
    pub fn quick_conflict(&self, options: &Options) -> Option<Conflict> {
        let board = self.board()?;
        let mut search = Search::new(board, &options.settings(), BRIEF);
        if !search.affords_trials(BRIEF) {
            search.left = 0;
        }
        let conflict = search.conflict().ok()??;
        let names_clues =
            !search.kept.iter().all(Demand::is_whole) && conflict.causes.len() <= SHORT_LIST;
        (conflict.is_minimal || names_clues).then_some(conflict)
    }
}

/// A forecast of the matrix's size, so that a large one is not compiled again just to learn it.
fn likely_entries(problem: &Problem) -> u64 {
    let board = &problem.board;
    let counts_attacks = !problem.cover.is_clear() || !problem.tallies.is_empty();
    let each = 8 + if counts_attacks { 2 * u64::from(board.rows + board.cols) } else { 0 };
    let placements = problem.kinds.iter().map(|kind| kind.shaped.as_ref().map_or(0, Vec::len));
    let placements = placements.map(|shaped| shaped.max(board.terrain.len()) as u64);
    let groups = problem.requirements.iter().flat_map(|rule| &rule.groups);
    placements.sum::<u64>() * each + groups.map(|it| it.placements.len() as u64).sum::<u64>()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Possible,
    Impossible,
    Unknown,
}

struct Search<'a> {
    board: &'a BoardCase,
    relaxer: Relaxer<'a>,
    settings: Settings,
    /// The work that remains.
    left: u64,
    /// In order. Together they have no solution.
    kept: Vec<Demand>,
    /// Those without which there is one.
    needed: BTreeSet<Demand>,
}

impl<'a> Search<'a> {
    fn new(board: &'a BoardCase, settings: &Settings, budget: u64) -> Self {
        let (stop, memory) = (settings.stop.clone(), settings.memory);
        let most_work = Some(budget / SHARES);
        let settings = Settings { stop, memory, most_work, ..Settings::default() };
        let relaxer = Relaxer::new(&board.statements, &settings.stop);
        let (kept, needed) = (relaxer.demands(), BTreeSet::new());
        Self { board, relaxer, settings, left: budget, kept, needed }
    }

    fn allow(&mut self, budget: u64) {
        (self.left, self.settings.most_work) = (budget, Some(budget / SHARES));
    }

    /// Whether a budget pays for building the problem a few times.
    fn affords_trials(&self, budget: u64) -> bool {
        likely_entries(&self.board.problem).saturating_mul(ENTRY_WORK * SHARES) <= budget
    }

    /// Nothing if the caller's assumptions are alone to blame.
    fn conflict(&mut self) -> Result<Option<Conflict>> {
        self.shrink(|demand| !demand.is_terrain)?;
        if self.affords_trials(FOR_CLUES.max(self.left)) && self.split()? {
            self.allow(self.left + FOR_CLUES);
            self.shrink(|demand| !demand.is_terrain)?;
        }
        // Terrain goes last, so that the rules that remain conflict on the real board too.
        self.shrink(|demand| demand.is_terrain)?;
        let BoardCase { problem, source, .. } = self.board;
        let causes = self.relaxer.describe(&self.kept, problem).into_iter();
        let causes = causes.map(|(span, text)| Cause {
            line: source.line_of(span.start),
            span: span.range(),
            text,
        });
        Ok((!self.kept.is_empty()).then(|| Conflict {
            file: source.name().to_owned(),
            causes: causes.collect(),
            is_minimal: self.kept.iter().all(|demand| self.needed.contains(demand)),
        }))
    }

    /// Leaves out what it can of the chosen demands, in runs of halving length.
    fn shrink(&mut self, is_chosen: fn(&Demand) -> bool) -> Result<()> {
        let is_open = |demand: &&Demand| is_chosen(demand) && !self.needed.contains(demand);
        let mut open: Vec<_> = self.kept.iter().filter(is_open).cloned().collect();
        let mut length = open.len();
        while !open.is_empty() {
            length = length.min(open.len()).div_ceil(2);
            let mut stay = Vec::new();
            for run in open.chunks(length) {
                let rest = self.kept.iter().filter(|demand| run.binary_search(demand).is_err());
                let rest: Vec<_> = rest.cloned().collect();
                match (self.trial(&rest)?, run) {
                    (Verdict::Impossible, _) => self.kept = rest,
                    (Verdict::Possible, [only]) => _ = self.needed.insert(only.clone()),
                    (Verdict::Unknown, _) if self.left == 0 => return Ok(()),
                    _ => stay.extend_from_slice(run),
                }
            }
            open = if length == 1 { Vec::new() } else { stay };
        }
        Ok(())
    }

    /// Takes statements apart into their givens and clues, and tells whether any had some.
    fn split(&mut self) -> Result<bool> {
        let terrain: Vec<_> = self.kept.iter().filter(|it| it.is_terrain).cloned().collect();
        let mut kept = Vec::new();
        for whole in std::mem::take(&mut self.kept) {
            self.spend_on_building(self.board.problem.board.terrain.len());
            match self.relaxer.split(&whole, &terrain) {
                Ok(Some(parts)) => kept.extend(parts),
                Err(error) if error.kind() == ErrorKind::Stopped => return Err(error),
                // Without the other statements, an expression may be wrong on some cell.
                Ok(None) | Err(_) => kept.push(whole),
            }
        }
        self.kept = kept;
        Ok(!self.kept.iter().all(Demand::is_whole))
    }

    /// Whether some demands have a solution.
    fn trial(&mut self, demands: &[Demand]) -> Result<Verdict> {
        if self.relaxer.demands_nothing(demands) {
            return Ok(Verdict::Possible);
        }
        if self.left == 0 {
            return Ok(Verdict::Unknown);
        }
        let stop = &self.settings.stop;
        // An expression or a symmetry may be wrong on a cell that is no longer blocked.
        let problem = match self.relaxer.problem(demands) {
            Err(error) if error.kind() == ErrorKind::Stopped => return Err(error),
            Err(_) => return Ok(self.unbuilt()),
            Ok(problem) => problem,
        };
        let wanted = Wanted { symmetries: true, ..Wanted::default() };
        let compiled = match compile::compile(&problem, wanted, stop) {
            Err(CompileError::Stopped) => return Err(Stopped.into()),
            Err(_) => return Ok(self.unbuilt()),
            Ok(compiled) => compiled,
        };
        self.spend_on_building(compiled.matrix.options.values().len());
        if compiled.impossible.is_some() {
            return Ok(Verdict::Impossible);
        }
        let goal = engine::Goal::Find(1);
        let mut finder = Finder(false);
        let Ok(outcome) = engine::solve(&compiled.matrix, goal, &self.settings, &mut finder) else {
            return Ok(Verdict::Unknown);
        };
        self.settings.stop.check()?;
        self.left = self.left.saturating_sub(outcome.work);
        Ok(match (finder.0, outcome.complete) {
            (true, _) => Verdict::Possible,
            (false, true) => Verdict::Impossible,
            (false, false) => Verdict::Unknown,
        })
    }

    fn unbuilt(&mut self) -> Verdict {
        self.spend_on_building(likely_entries(&self.board.problem) as usize);
        Verdict::Unknown
    }

    fn spend_on_building(&mut self, entries: usize) {
        let text = self.relaxer.length() as u64;
        let work = TRIAL_WORK + entries as u64 * ENTRY_WORK + text * BYTE_WORK;
        self.left = self.left.saturating_sub(work);
    }
}

/// Notes whether there is a solution.
struct Finder(bool);

impl engine::Observer for Finder {
    fn solution(&mut self, _options: &[OptionId]) -> ControlFlow<()> {
        self.0 = true;
        ControlFlow::Continue(())
    }
}

//! Why a case has no solution: a set of its statements and fixed pieces that cannot hold together.
//!
//! Demands are left out, many at first and then one by one, for as long as what remains still has
//! no solution. Each trial is an ordinary run, so every statement is covered, and its budget counts
//! work, so the outcome repeats.

use std::fmt;
use std::ops::{ControlFlow, Range};

use super::case::{BoardCase, Case};
use super::options::Options;
use crate::compile::{self, CompileError, Wanted};
use crate::engine::{self, Settings};
use crate::matrix::OptionId;
use crate::problem::{Demand, Problem};
use crate::stop::Stopped;
use crate::text::{ErrorKind, Result, escape_controls};

/// Work, of which a millisecond has about a million, that a run can spend unasked.
const BRIEF: u64 = 60_000_000;
const THOROUGH: u64 = 3_000_000_000;
/// No one search may take more than this share of the budget.
const SHARES: u64 = 4;
/// The work to build and compile a trial: so much, and more for each entry and each byte of text.
const TRIAL_WORK: u64 = 100_000;
const ENTRY_WORK: u64 = 100;
const BYTE_WORK: u64 = 20;

/// Statements and fixed pieces that cannot all hold, on the problem's board and with its pieces
/// and their attacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    file: String,
    causes: Vec<Cause>,
    is_minimal: bool,
}

/// A statement, or one piece of a `fix`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cause {
    /// The statement's first line, from 1.
    pub line: usize,
    /// The statement's bytes in [`Source::text`](crate::Source::text).
    pub span: Range<usize>,
    /// The statement as written, or the one piece as a `fix` of its own.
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
        match search.trial(&board.statements.demands())? {
            Verdict::Impossible => search.conflict().map(Some),
            Verdict::Possible | Verdict::Unknown => Ok(None),
        }
    }

    /// A minimal conflict of a case that is known to have no solution, if a moment's work finds it.
    /// It does not check that there is none, so ask only after an [`Answer`](crate::Answer) says so.
    pub fn quick_conflict(&self, options: &Options) -> Option<Conflict> {
        let board = self.board()?;
        let mut search = Search::new(board, &options.settings(), BRIEF);
        if likely_entries(&board.problem).saturating_mul(ENTRY_WORK * SHARES) > BRIEF {
            search.left = 0;
        }
        search.conflict().ok().filter(Conflict::is_minimal)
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
    settings: Settings,
    /// The work that remains.
    left: u64,
    /// In order. Together they have no solution.
    kept: Vec<Demand>,
    /// Those without which there is one.
    needed: Vec<Demand>,
}

impl<'a> Search<'a> {
    fn new(board: &'a BoardCase, settings: &Settings, budget: u64) -> Self {
        let (stop, memory) = (settings.stop.clone(), settings.memory);
        let most_work = Some(budget / SHARES);
        let settings = Settings { stop, memory, most_work, ..Settings::default() };
        Self { board, settings, left: budget, kept: board.statements.demands(), needed: Vec::new() }
    }

    fn conflict(&mut self) -> Result<Conflict> {
        self.shrink(|demand| !demand.is_terrain)?;
        self.split()?;
        self.shrink(|demand| !demand.is_terrain)?;
        // Terrain goes last, so that the rules that remain conflict on the real board too.
        self.shrink(|demand| demand.is_terrain)?;
        let is_minimal = self.kept.iter().all(|demand| self.needed.contains(demand));
        let causes = self.kept.iter().map(|&demand| self.cause(demand)).collect();
        Ok(Conflict { file: self.board.source.name().to_owned(), causes, is_minimal })
    }

    /// Leaves out what it can of the chosen demands, in runs of halving length.
    fn shrink(&mut self, is_chosen: fn(&Demand) -> bool) -> Result<()> {
        let is_open = |demand: &&Demand| is_chosen(demand) && !self.needed.contains(demand);
        let mut open: Vec<_> = self.kept.iter().filter(is_open).copied().collect();
        let mut length = open.len();
        while !open.is_empty() {
            length = length.min(open.len()).div_ceil(2);
            let mut stay = Vec::new();
            for run in open.chunks(length) {
                let rest = self.kept.iter().filter(|demand| run.binary_search(demand).is_err());
                let rest: Vec<_> = rest.copied().collect();
                match (self.trial(&rest)?, run) {
                    (Verdict::Impossible, _) => self.kept = rest,
                    (Verdict::Possible, &[only]) => self.needed.push(only),
                    (Verdict::Unknown, _) if self.left == 0 => return Ok(()),
                    _ => stay.extend(run),
                }
            }
            open = if length == 1 { Vec::new() } else { stay };
        }
        Ok(())
    }

    /// Takes each `fix` apart into its pieces.
    fn split(&mut self) -> Result<()> {
        let (statements, mut kept) = (&self.board.statements, Vec::new());
        for whole in self.kept.clone() {
            if !statements.is_fix(whole) {
                kept.push(whole);
                continue;
            }
            let is_needed = self.needed.contains(&whole);
            self.needed.retain(|&demand| demand != whole);
            let pieces = match self.left {
                0 => vec![whole],
                _ => statements.pieces(whole, &self.settings.stop)?,
            };
            if is_needed && self.left > 0 && pieces.len() == 1 {
                self.needed.push(pieces[0]);
            }
            self.spend_on_building(self.board.problem.board.terrain.len());
            kept.extend(pieces);
        }
        self.kept = kept;
        Ok(())
    }

    /// Whether some demands have a solution.
    fn trial(&mut self, demands: &[Demand]) -> Result<Verdict> {
        // Without a rule, the empty board is one.
        if demands.iter().all(|demand| demand.is_terrain) {
            return Ok(Verdict::Possible);
        }
        if self.left == 0 {
            return Ok(Verdict::Unknown);
        }
        let stop = &self.settings.stop;
        // An expression or a symmetry may be wrong on a cell that is no longer blocked.
        let problem = match self.board.statements.problem(demands, stop) {
            Err(error) if error.kind() == ErrorKind::Stopped => return Err(error),
            Err(_) => return Ok(self.unbuilt()),
            Ok(problem) => problem,
        };
        let wanted = Wanted { symmetries: true, equivalence: false };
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
        let text = self.board.statements.length() as u64;
        let work = TRIAL_WORK + entries as u64 * ENTRY_WORK + text * BYTE_WORK;
        self.left = self.left.saturating_sub(work);
    }

    fn cause(&self, demand: Demand) -> Cause {
        let BoardCase { problem, source, statements, .. } = self.board;
        let written = statements.written(demand);
        let text = demand.piece.map_or(written.clone(), |piece| {
            let (board, kind) = (&problem.board, problem.kind_name(piece.kind));
            let name = board.cell_name(piece.cell);
            let mut words = written.split(|it: char| !it.is_alphanumeric());
            match words.any(|word| word.eq_ignore_ascii_case(&name)) {
                true => format!("fix {kind} at {name}"),
                false => format!("fix {kind} at {}", board.coordinates(piece.cell)),
            }
        });
        let span = statements.span(demand).range();
        Cause { line: source.line_of(span.start), span, text }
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

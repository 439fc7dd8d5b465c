//! Makes the problem that has only some of a case's demands.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Statements;
use super::clues::{self, Clue};
use super::given::Given;
use crate::problem::build;
use crate::problem::model::{CellId, KindId, Problem};
use crate::problem::outline::Outline;
use crate::stop::{Pace, Stop};
use crate::syntax::ast::{Amount, Cells, Form, Statement};
use crate::text::{Result, Span};

/// Something that can be left out of a problem. Demands sort in the order of the file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Demand {
    statement: usize,
    part: Part,
    /// A `block` or `wall`. Unlike a rule it can also help a solution, by stopping a line or by
    /// sparing a cell from `cover`.
    pub is_terrain: bool,
}

/// How much of its statement a demand is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Whole,
    /// A `place` without its `where`.
    Amounts,
    /// One piece of a `fix`, or what the `where` of a `place` says of one cell.
    Given(Given),
    Clue(Clue),
}

impl Demand {
    pub fn is_whole(&self) -> bool {
        self.part == Part::Whole
    }
}

enum Role {
    /// It says what the board, the pieces and their attacks are, and is never left out.
    Setting,
    Rule,
    Terrain,
    /// It has no bearing on whether there is a solution.
    Question,
}

fn role(form: &Form) -> Role {
    match form {
        Form::Place(place)
            if matches!((&place.amount, &place.cells), (Amount::Any, Cells::All)) =>
        {
            Role::Setting
        }
        Form::Place(_) | Form::Fix(..) | Form::Cover(_) | Form::Symmetric(_) => Role::Rule,
        Form::Require(_) | Form::Tally(_) | Form::Balance(..) => Role::Rule,
        Form::Forbid(..) | Form::Connect(_) => Role::Rule,
        Form::Block(_) | Form::Wall(_) => Role::Terrain,
        Form::Goal(_) | Form::Objective(_) | Form::Print(_) => Role::Question,
        Form::Let(..) | Form::Grid(..) | Form::Input(_) | Form::Data(_) => Role::Setting,
        Form::Board(..) | Form::NamedColours(_) | Form::NumberedColours(_) => Role::Setting,
        Form::Piece(_) | Form::Use(_) | Form::Ignore(_) | Form::Shield(_) => Role::Setting,
    }
}

/// How much of a statement is built. Givens are added to the built problem, and clues taken out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Extent {
    /// A `place` still brings its kinds into play.
    Nothing,
    Amounts,
    Whole,
}

pub(crate) struct Relaxer<'a> {
    statements: &'a Statements,
    stop: Stop,
    /// The texts of the rules that have been split into clues.
    split_rules: FxHashSet<String>,
    /// For each statement that has been split, into how many parts.
    part_counts: FxHashMap<usize, usize>,
    /// The problem that was built last, with the extent of each statement in it.
    built: Option<(Vec<Extent>, Problem)>,
}

impl<'a> Relaxer<'a> {
    pub fn new(statements: &'a Statements, stop: &Stop) -> Self {
        let (split_rules, part_counts) = Default::default();
        Self { statements, stop: stop.clone(), split_rules, part_counts, built: None }
    }

    fn outline(&self) -> &'a Outline {
        &self.statements.outline
    }

    /// One for each statement that demands something, in order.
    pub fn demands(&self) -> Vec<Demand> {
        let demand = |(statement, form)| match role(form) {
            Role::Rule => Some(Demand { statement, part: Part::Whole, is_terrain: false }),
            Role::Terrain => Some(Demand { statement, part: Part::Whole, is_terrain: true }),
            Role::Setting | Role::Question => None,
        };
        self.outline().forms().enumerate().filter_map(demand).collect()
    }

    /// Whether the empty board meets these demands, because none of them is a rule.
    pub fn demands_nothing(&self, demands: &[Demand]) -> bool {
        demands.iter().all(|demand| demand.is_terrain) && self.statements.assumed.is_empty()
    }

    /// The problem with only these demands and the caller's assumptions, and no objective.
    pub fn problem(&mut self, demands: &[Demand]) -> Result<Problem> {
        let mut problem = self.built(demands)?;
        let mut kept = FxHashSet::default();
        for demand in demands {
            if let Part::Clue(Clue { rule, words }) = &demand.part {
                kept.insert((rule.as_str(), words.as_str()));
            }
        }
        if !kept.is_empty() {
            let is_whole = |rule: &str| !self.split_rules.contains(rule);
            clues::retain(&mut problem, |rule, words| {
                is_whole(rule) || kept.contains(&(rule, &*words))
            });
        }
        for demand in demands {
            if let Part::Given(given) = &demand.part {
                problem.add_given(given);
            }
        }
        self.statements.assumed.iter().for_each(|given| problem.add_given(given));
        Ok(problem)
    }

    /// The problem without its givens, and with every clue of each statement that has one left.
    fn built(&mut self, demands: &[Demand]) -> Result<Problem> {
        let mut extents = vec![Extent::Nothing; self.outline().statements.len()];
        for Demand { statement, part, .. } in demands {
            extents[*statement] = extents[*statement].max(match part {
                Part::Whole | Part::Clue(_) => Extent::Whole,
                Part::Amounts => Extent::Amounts,
                Part::Given(_) => Extent::Nothing,
            });
        }
        if let Some((_, problem)) = self.built.as_ref().filter(|built| built.0 == extents) {
            return Ok(problem.clone());
        }
        let all = self.outline().statements.iter().zip(&extents);
        let statements =
            all.filter_map(|(statement, &extent)| reduced(statement, extent)).collect();
        let outline = Outline { statements, ..self.outline().clone() };
        let problem =
            build::problem(&outline, self.statements.values.clone(), &Pace::new(&self.stop))?;
        Ok(self.built.insert((extents, problem)).1.clone())
    }

    /// A statement's givens or clues, in order, on the board that `terrain` makes. It is `None`
    /// for a statement that is one law for the whole board.
    pub fn split(&mut self, whole: &Demand, terrain: &[Demand]) -> Result<Option<Vec<Demand>>> {
        let statement = &self.outline().statements[whole.statement];
        let selects_cells = matches!(statement.form.cells(), Some(Cells::At(_) | Cells::Where(_)));
        let mut alone = || self.built(&[terrain, std::slice::from_ref(whole)].concat());
        let mut parts: Vec<_> = match &statement.form {
            Form::Fix(..) => {
                let fixed = alone()?.fixed.into_iter();
                fixed.map(|piece| Part::Given(Given::Piece(piece.cell, piece.kind))).collect()
            }
            Form::Place(_) if selects_cells => givens_of_place(&alone()?, &self.built(terrain)?),
            Form::Require(_) | Form::Tally(_) | Form::Forbid(..) => {
                let problem = alone()?;
                self.clues_of(problem, selects_cells)
            }
            _ => Vec::new(),
        };
        if parts.is_empty() {
            return Ok(None);
        }
        parts.sort();
        parts.dedup();
        self.part_counts.insert(whole.statement, parts.len());
        Ok(Some(parts.into_iter().map(|part| Demand { part, ..whole.clone() }).collect()))
    }

    /// Of a problem with one rule statement. Each round of a `for` is a clue if it has no others.
    fn clues_of(&mut self, mut problem: Problem, selects_cells: bool) -> Vec<Part> {
        let (are_clues, mut all) = (clues::are_clues(&problem, selects_cells), Vec::new());
        clues::retain(&mut problem, |rule, words| {
            all.push(Clue { rule: rule.to_owned(), words });
            true
        });
        if all.len() < 2 || !(are_clues || all.iter().map(|clue| &clue.rule).all_unique()) {
            return Vec::new();
        }
        self.split_rules.extend(all.iter().map(|clue| clue.rule.clone()));
        all.into_iter().map(Part::Clue).collect()
    }

    /// The place of each demand's statement, and the demand on one line. A statement with all its
    /// parts is named once, unless it is a `fix`.
    pub fn describe(&self, demands: &[Demand], problem: &Problem) -> Vec<(Span, String)> {
        let mut lines = Vec::new();
        for parts in demands.chunk_by(|a, b| a.statement == b.statement) {
            let Statement { span, form, .. } = &self.outline().statements[parts[0].statement];
            let written = self.outline().written(*span);
            let is_complete = self.part_counts.get(&parts[0].statement) == Some(&parts.len());
            match is_complete && !matches!(form, Form::Fix(..)) {
                true => lines.push((*span, written)),
                false => {
                    lines.extend(parts.iter().map(|it| (*span, it.part.text(&written, problem))))
                }
            }
        }
        lines
    }

    /// The bytes of the statements that building a problem copies.
    pub fn length(&self) -> usize {
        let has_block = |form: &Form| matches!(form, Form::Grid(..) | Form::Data(_));
        let copied = self.outline().statements.iter().filter(|it| !has_block(&it.form));
        copied.map(|statement| statement.span.range().len()).sum()
    }
}

fn reduced(statement: &Statement, extent: Extent) -> Option<Statement> {
    match (role(&statement.form), extent, &statement.form) {
        (Role::Question, ..) => None,
        (Role::Setting, ..) | (_, Extent::Whole, _) => Some(statement.clone()),
        (.., Form::Place(place)) => {
            let mut place = place.clone();
            place.cells = Cells::All;
            if extent == Extent::Nothing {
                place.amount = Amount::Any;
            }
            Some(Statement { form: Form::Place(place), ..statement.clone() })
        }
        _ => None,
    }
}

/// A `place` states givens if its `where` leaves each cell some of its kinds, as `where clue ==
/// colour or clue == "."` does. The two problems are with the statement and without it.
fn givens_of_place(with: &Problem, without: &Problem) -> Vec<Part> {
    if with.has_shapes() {
        return Vec::new();
    }
    let kinds = with.kinds.iter().zip(&without.kinds).zip(0..);
    let bans = kinds.flat_map(|((kind, free), id): (_, KindId)| {
        free.usable.difference(&kind.usable).map(move |cell| (cell as CellId, id))
    });
    let bans = bans.into_group_map();
    let concerned = bans.values().flatten().unique().count();
    if bans.is_empty() || bans.values().any(|kinds| kinds.len() == concerned) {
        return Vec::new();
    }
    let givens = bans.into_iter().map(|(cell, kinds)| Part::Given(Given::Absent(cell, kinds)));
    givens.chain([Part::Amounts]).collect()
}

impl Part {
    /// `written` is the whole statement.
    fn text(&self, written: &str, problem: &Problem) -> String {
        match self {
            Self::Whole => written.to_owned(),
            Self::Amounts => {
                let end = written.to_ascii_lowercase().find(" where ");
                written[..end.unwrap_or(written.len())].to_owned()
            }
            Self::Given(given @ (Given::Piece(cell, _) | Given::Absent(cell, _))) => {
                // A cell goes by its chess name only where the statement calls it so.
                let name = problem.board.cell_name(*cell);
                let mut words = written.split(|it: char| !it.is_alphanumeric());
                match words.any(|word| word.eq_ignore_ascii_case(&name)) {
                    true => problem.given_as_statement(given, &name),
                    false => problem.given_as_statement(given, &problem.board.coordinates(*cell)),
                }
            }
            Self::Clue(Clue { rule, words }) if words.is_empty() => rule.clone(),
            Self::Clue(Clue { rule, words }) => format!("{rule}  # {words}"),
        }
    }
}

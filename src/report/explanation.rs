//! How a problem was understood, and how it would be solved.

use std::collections::BTreeMap;

use anstyle::Style;

use super::board::Artist;
use super::rules::{manner, rules};
use super::words::{self, grouped};
use super::{Format, Look};
use crate::api::{BoardCase, Case, Found, Goal, Layout, Options, Position, Run};
use crate::api::{Choices, Sense, Solution, Subject};
use crate::engine::Outline;
use crate::matrix::{Bounds, Matrix};
use crate::problem::{Amount, Topology};
use crate::text::{Result, escape_controls};

/// A larger board would fill screens and show nothing.
const LARGEST_DRAWN: u32 = 64;
const LONGEST_LIST: usize = 20;

struct Page {
    text: String,
    look: Look,
}

impl Page {
    fn section(&mut self, heading: &str, body: &str) {
        let bold = self.look.style(Style::new().bold());
        self.text += if self.text.is_empty() { "" } else { "\n" };
        self.text += &format!("{bold}{heading}{bold:#}\n");
        self.text.extend(body.lines().map(|line| format!("  {line}\n")));
    }

    fn list(&mut self, heading: &str, lines: &[String], otherwise: &str) {
        let mut shown: Vec<_> =
            lines.iter().take(LONGEST_LIST).map(|l| escape_controls(l)).collect();
        match lines.len() - shown.len() {
            0 if shown.is_empty() => shown.push(otherwise.to_owned()),
            0 => {}
            more => shown.push(format!("and {more} more")),
        }
        self.section(heading, &shown.join("\n"));
    }
}

impl Case {
    /// What `qsolve explain` prints: the problem as it is understood, its matrix and the plan.
    pub fn explain(&self, goal: Goal, options: &Options) -> Result<String> {
        explain(self, goal, options, Look::Plain)
    }

    /// The unsolved puzzle in SVG, with its clues, totals and fixed pieces.
    pub fn picture(&self) -> Result<String> {
        let found = Found {
            value: None,
            numbers: Vec::new(),
            choices: Choices::Board(unsolved(self.board_for("a picture")?)),
        };
        Solution(found).render(Format::Svg)
    }
}

/// A fixed piece shows on the cell that it must hold, whatever its shape.
fn unsolved(board: &BoardCase) -> Position {
    let mut pieces: Vec<_> = board.problem.fixed.iter().map(|p| (p.cell, p.kind)).collect();
    pieces.dedup_by_key(|piece| piece.0);
    Position::plain(board.layout(), pieces)
}

pub(crate) fn explain(case: &Case, goal: Goal, options: &Options, look: Look) -> Result<String> {
    let run = &Run::prepare(case, goal, options.settings())?;
    let text = String::new();
    let mut page = Page { text, look };
    if let Subject::Board(board) = &*case.subject {
        draw(board, &mut page);
        page.list("Rules", &rules(&board.problem), "none");
    }
    let aims = [goal_in_words(goal, case.sense())].into_iter().chain(manner(case, goal));
    page.list("Goal", &aims.collect::<Vec<_>>(), "");
    if let Some(conflict) = case.conflict(options)? {
        let causes: Vec<_> = conflict.to_string().lines().map(str::to_owned).collect();
        page.list(&format!("No solution, as {}", conflict.heading()), &causes, "");
    }
    let family = |item: usize| run.compiled().map_or("items", |c| c.origins[item].family());
    page.list("Matrix", &census(run.matrix(), family), "");
    if let Some(compiled) = run.compiled() {
        page.list("Deductions", &compiled.deductions, "none");
        let otherwise = if run.settings.symmetry { "none" } else { "not looked for" };
        page.list("Symmetries", &compiled.symmetries, otherwise);
        if let Some(why) = &compiled.impossible {
            page.section(
                "Plan",
                &escape_controls(&format!("no search, as there is no solution: {why}")),
            );
            return Ok(page.text);
        }
    }
    let (outline, mut plan) = (run.plan()?, String::new());
    words::plan(&outline, 0, &mut plan);
    page.section("Plan", &plan);
    let work = estimate(&outline).map(|steps| format!("about {} steps", words::roughly(steps)));
    page.section("Estimated work", work.as_deref().unwrap_or("unknown"));
    Ok(page.text)
}

fn estimate(outline: &Outline) -> Option<f64> {
    outline.steps.or_else(|| outline.parts.iter().filter_map(estimate).reduce(|a, b| a + b))
}

fn draw(board: &BoardCase, page: &mut Page) {
    let (problem, layout) = (&board.problem, board.layout());
    let edges = match problem.board.topology {
        Topology::Plane => "",
        Topology::Cylinder => ", with left and right joined",
        Topology::Torus => ", with both pairs of edges joined",
    };
    let heading = format!("Board, {} x {}{edges}", layout.rows, layout.cols);
    if layout.rows.max(layout.cols) > LARGEST_DRAWN {
        return page.section(&heading, "too large to draw");
    }
    let (artist, mut picture) = (Artist::new(&layout, page.look), String::new());
    let position = unsolved(board);
    artist.board(&position, &mut picture);
    page.section(&heading, &(picture + &artist.legend()));
    let layout = &position.layout;
    grid("Regions", layout, &layout.regions, |region| (region + 1).to_string(), page);
    grid("Weights", layout, &layout.weights, i64::to_string, page);
    // A terminal's board shows these itself.
    if page.look == Look::Plain {
        grid("Clues", layout, &layout.clues, String::clone, page);
        for (heading, totals) in
            [("Row totals", &layout.row_totals), ("Column totals", &layout.col_totals)]
        {
            if !totals.is_empty() {
                let totals: Vec<_> = totals.iter().map(|it| it.as_deref().unwrap_or(".")).collect();
                page.section(heading, &totals.join(" "));
            }
        }
    }
}

fn grid<T>(
    heading: &str,
    layout: &Layout,
    cells: &[Option<T>],
    word: fn(&T) -> String,
    page: &mut Page,
) {
    if !cells.is_empty() {
        let word = |cell: &Option<T>| cell.as_ref().map_or(".".to_owned(), word);
        let rows = cells.chunks(layout.cols as usize).map(|row| row.iter().map(word).collect());
        let every_column: Vec<_> = (0..layout.cols as usize).collect();
        page.section(heading, &words::table(&rows.collect::<Vec<_>>(), &every_column));
    }
}

fn goal_in_words(goal: Goal, sense: Option<Sense>) -> String {
    let best = sense.map(|sense| match sense {
        Sense::Maximize => "the greatest value",
        Sense::Minimize => "the least value",
    });
    let which = best.map_or(String::new(), |best| format!(" with {best}"));
    match goal {
        Goal::Count => format!("count the solutions{which}"),
        Goal::Distinct => format!("count the solutions{which}, one for each class"),
        Goal::Find(1) | Goal::Optimum => format!("find a solution{which}"),
        Goal::Find(most) => format!("find up to {most} solutions{which}"),
        Goal::First(1) => format!("find the first solution{which}"),
        Goal::First(most) => format!("find the first {most} solutions{which}"),
        Goal::Unique => format!("tell whether there is just one solution{which}"),
        Goal::AllDistinct => format!("list the first solution{which} of each class"),
        Goal::All => format!("list the solutions{which}"),
    }
}

/// The size of the matrix, then its items by family and bounds.
fn census(matrix: &Matrix, family: impl Fn(usize) -> &'static str) -> Vec<String> {
    let mut tinted = vec![false; matrix.items.len()];
    for entry in matrix.options.values() {
        tinted[entry.item as usize] |= entry.tint() != 0;
    }
    let mut groups = BTreeMap::<_, usize>::new();
    for (item, &bounds) in matrix.items.iter().enumerate() {
        *groups.entry((bounds.lo == 0, family(item), bounds, tinted[item])).or_default() += 1;
    }
    let sizes = [matrix.option_count(), matrix.items.len(), matrix.options.values().len()];
    let [options, items, entries] = sizes.map(grouped);
    let groups = groups.into_iter().map(|((_, family, Bounds { lo, hi }, tinted), count)| {
        let most = if hi == Bounds::UNLIMITED { u64::MAX } else { hi.into() };
        let amount = Amount { least: lo.into(), most };
        let exactly = if lo == hi { "exactly " } else { "" };
        let tints = if tinted { ", or by several of one tint" } else { "" };
        format!("{family}: {}, each held by {exactly}{amount}{tints}", grouped(count))
    });
    let size = format!("options: {options}, items: {items}, entries: {entries}");
    let auxiliaries = (matrix.auxiliaries > 0).then(|| {
        format!("auxiliary options, which the pieces decide: {}", grouped(matrix.auxiliaries))
    });
    [size].into_iter().chain(auxiliaries).chain(groups).collect()
}

//! How a problem was understood, and how it would be solved.

use std::collections::BTreeMap;
use std::sync::Arc;

use anstyle::Style;

use super::board::Artist;
use super::rules::{manner, rules};
use super::words::{self, grouped};
use super::{Format, Look};
use crate::answer::{Choices, Counting, Found, Goal, Layout, Position};
use crate::compile::Compiled;
use crate::engine::Outline;
use crate::matrix::connection::Edges;
use crate::matrix::{Bounds, Matrix};
use crate::problem::{Amount, Problem, Sense, Topology};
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

/// What each stage made of a case.
pub(crate) struct Explanation<'a> {
    /// Nothing for an exact-cover problem.
    pub board: Option<(&'a Problem, Arc<Layout>)>,
    pub goal: Goal,
    pub sense: Option<Sense>,
    pub counting: Counting,
    /// If there is no solution: the start of a sentence, and the causes that end it.
    pub conflict: Option<(&'a str, Vec<String>)>,
    pub matrix: &'a Matrix,
    pub compiled: Option<&'a Compiled>,
    pub looked_for_symmetries: bool,
    pub plan: Outline,
}

impl Explanation<'_> {
    pub fn text(&self, look: Look) -> String {
        let mut page = Page { text: String::new(), look };
        if let Some((problem, layout)) = &self.board {
            draw(problem, layout, &mut page);
            page.list("Rules", &rules(problem), "none");
        }
        let manner = manner(self.board.as_ref().map(|it| it.0), self.goal, self.counting);
        let aims = [goal_in_words(self.goal, self.sense)].into_iter().chain(manner);
        page.list("Goal", &aims.collect::<Vec<_>>(), "");
        if let Some((heading, causes)) = &self.conflict {
            page.list(&format!("No solution, as {heading}"), causes, "");
        }
        let family = |item: usize| self.compiled.map_or("items", |c| c.origins[item].family());
        page.list("Matrix", &census(self.matrix, family), "");
        if let Some(compiled) = self.compiled {
            page.list("Deductions", &compiled.deductions, "none");
            let otherwise = if self.looked_for_symmetries { "none" } else { "not looked for" };
            page.list("Symmetries", &compiled.symmetries, otherwise);
            if let Some(why) = &compiled.impossible {
                let plan = format!("no search, as there is no solution: {why}");
                page.section("Plan", &escape_controls(&plan));
                return page.text;
            }
        }
        let mut plan = String::new();
        words::plan(&self.plan, 0, &mut plan);
        page.section("Plan", &plan);
        let work = estimate(&self.plan).map(|it| format!("about {} steps", words::roughly(it)));
        page.section("Estimated work", work.as_deref().unwrap_or("unknown"));
        page.text
    }
}

/// The unsolved puzzle in SVG.
pub(crate) fn picture(layout: &Arc<Layout>) -> Result<String> {
    let choices = Choices::Board(unsolved(layout));
    super::solution(&Found { value: None, numbers: Vec::new(), choices }, Format::Svg)
}

/// A fixed piece shows on the cell that it must hold, whatever its shape.
fn unsolved(layout: &Arc<Layout>) -> Position {
    Position::plain(Arc::clone(layout), layout.markings.givens.clone())
}

fn estimate(outline: &Outline) -> Option<f64> {
    outline.steps.or_else(|| outline.parts.iter().filter_map(estimate).reduce(|a, b| a + b))
}

fn draw(problem: &Problem, layout: &Arc<Layout>, page: &mut Page) {
    let edges = match problem.board.topology {
        Topology::Plane => "",
        Topology::Cylinder => ", with left and right joined",
        Topology::Torus => ", with both pairs of edges joined",
    };
    let heading = format!("Board, {} x {}{edges}", layout.rows, layout.cols);
    if layout.rows.max(layout.cols) > LARGEST_DRAWN {
        return page.section(&heading, "too large to draw");
    }
    let (artist, mut picture) = (Artist::new(layout, page.look), String::new());
    artist.board(&unsolved(layout), &mut picture);
    page.section(&heading, &(picture + &artist.legend()));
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
        Goal::Sample(wanted) => format!("draw {wanted} of the solutions{which} at random"),
        Goal::Heatmap => format!("count the solutions{which} that have a piece on each cell"),
        Goal::Forced => format!("find what all the solutions{which} share"),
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
    let connections = matrix.connections.iter().map(|connection| {
        let (form, edges) = match connection.edges {
            Edges::Region(_) => ("a region", "pairs of neighbours"),
            Edges::Loop(_) => ("a loop", "links"),
            Edges::Path(_) => ("a path", "links"),
        };
        let [cells, count] = [connection.vertices.len(), connection.edge_count()].map(grouped);
        format!("cells to connect as {form}: {cells}, {edges}: {count}")
    });
    [size].into_iter().chain(auxiliaries).chain(groups).chain(connections).collect()
}

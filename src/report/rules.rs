//! A problem's rules in words.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use crate::answer::{Counting, Goal};
use crate::problem::{KindId, Problem, Targets, Truce, counted, plural};

pub(super) fn rules(problem: &Problem) -> Vec<String> {
    let mut rules: Vec<_> =
        (0..problem.kinds.len() as KindId).map(|id| kind(problem, id)).collect();
    if !problem.fixed.is_empty() {
        rules.push(format!("{} fixed, as drawn", counted(problem.fixed.len() as u64, "piece")));
    }
    let groups = problem.requirements.iter().map(|rule| (&rule.text, "group", rule.groups.len()));
    let targets = problem.tallies.iter().map(|tally| match &tally.targets {
        Targets::Cells(cells) | Targets::EmptyCells(cells) => (&tally.text, "cell", cells.len()),
        Targets::Pieces(placements) => (&tally.text, "placement", placements.len()),
    });
    let totals = problem.sums.iter().map(|sum| (&sum.text, "total", sum.totals.len()));
    let cells = problem.patterns.rules.iter().map(|rule| (&rule.text, "cell", rule.cells.len()));
    // The rounds of a `for` differ only in an ending such as `for i = 2`, and make one line.
    let statement = |text: &str| match text.rsplit_once(" for ") {
        Some((body, values)) if values.contains(" = ") => body.to_owned(),
        _ => text.to_owned(),
    };
    let all: Vec<_> = groups.chain(targets).chain(totals).chain(cells).collect();
    for rounds in all.chunk_by(|a, b| statement(a.0) == statement(b.0)) {
        let (text, noun, _) = rounds[0];
        let size = counted(rounds.iter().map(|round| round.2 as u64).sum(), noun);
        rules.push(match rounds.len() {
            1 => format!("{text} ({size})"),
            count => format!("{} ({size} in {count} rounds)", statement(text)),
        });
    }
    rules.extend(problem.balances.iter().map(|balance| balance.text.clone()).dedup());
    rules.extend(problem.connections.iter().map(|connection| connection.text.clone()));
    if !problem.cover.is_clear() {
        let cells = counted(problem.cover.count_ones(..) as u64, "cell");
        rules.push(format!("{cells} to be occupied or attacked"));
    }
    rules.extend(problem.truces.iter().map(|each| truce(problem, each)));
    if !problem.shields.is_clear() {
        rules.push(format!("{} stop the lines that meet them", group(problem, &problem.shields)));
    }
    rules.extend(problem.symmetric.iter().map(|map| format!("symmetric under {}", map.name)));
    rules
}

fn kind(problem: &Problem, id: KindId) -> String {
    let (kind, piece) = (&problem.kinds[id as usize], problem.piece_of(id));
    let choices = match &kind.shaped {
        None => counted(kind.usable.count_ones(..) as u64, "cell"),
        Some(placements) => {
            let shapes = counted(piece.shapes.len() as u64, "shape");
            format!("{} of {shapes}", counted(placements.len() as u64, "placement"))
        }
    };
    let conditions = [
        (piece.hops.len(), "line", "attack the cell behind a hurdle on"),
        (piece.overs.len(), "line", "attack beyond a hurdle on"),
        (piece.lame.len(), "way", "need a free cell to leap in"),
    ];
    let conditions = conditions.iter().filter(|condition| condition.0 > 0);
    let conditions: String = conditions
        .map(|(count, noun, verb)| format!("; they {verb} {}", counted(*count as u64, noun)))
        .collect();
    let name = plural(&problem.kind_name(id));
    format!("{name}: {}, with {choices} to choose from{conditions}", kind.amount)
}

fn group(problem: &Problem, kinds: &FixedBitSet) -> String {
    match kinds.count_ones(..) == problem.kinds.len() {
        true => "all pieces".to_owned(),
        false => kinds.ones().map(|kind| plural(&problem.kind_name(kind as KindId))).join(" or "),
    }
}

fn truce(problem: &Problem, truce: &Truce) -> String {
    let group = |kinds| group(problem, kinds);
    let who = match truce {
        Truce::Between(left, right) if left == right => group(left),
        Truce::Between(left, right) => format!("{} and {}", group(left), group(right)),
        Truce::WithinColours => "pieces of one colour".to_owned(),
        Truce::BetweenColours => "pieces of different colours".to_owned(),
        Truce::WithinTypes => "pieces of one type".to_owned(),
        Truce::BetweenTypes => "pieces of different types".to_owned(),
    };
    format!("{who} may attack each other")
}

/// What else there is to say of how a goal is answered.
pub(super) fn manner(
    problem: Option<&Problem>,
    goal: Goal,
    counting: Counting,
) -> impl Iterator<Item = String> {
    let under = problem.and_then(|problem| problem.under.as_ref()).map(|under| {
        let colours = under.colours.then_some("every permutation of the colours");
        under.maps.iter().map(|map| &*map.name).chain(colours).join(", ")
    });
    let classes =
        matches!(goal, Goal::Distinct | Goal::AllDistinct).then(|| match under.as_deref() {
            None => "classes are under the board's turns and flips".to_owned(),
            Some("") => {
                "each solution is a class of its own, as no symmetry moves a cell".to_owned()
            }
            Some(names) => format!("classes are under {names}"),
        });
    let by = counting.by.then(|| "each total has a count of its own".to_owned());
    let modulus = counting.modulus.map(|modulus| format!("counts are modulo {modulus}"));
    [classes, by, modulus].into_iter().flatten()
}

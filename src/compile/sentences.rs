//! Deductions, contradictions and symmetries in the user's words.

use itertools::Itertools;

use super::context::Context;
use super::demand::{Demand, Share, Supply};
use super::draft::{Draft, Item};
use super::motions::Motion;
use super::origin::{Axis, Origin};
use super::words::{kind, team};
use crate::matrix::ItemId;
use crate::problem::{Board, KindId, Problem, Terrain, noun};

/// Such as "9 queens need".
fn needs(problem: &Problem, draft: &Draft, demand: &Demand, need: u64) -> String {
    let verb = if need == 1 { "needs" } else { "need" };
    match demand {
        Demand::Team(kinds) => format!("{need} {} {verb}", team(problem, kinds, need)),
        Demand::Group(item) => {
            let rule = draft.item(*item).origin.describe(problem);
            format!("the {need} {} of {rule} {verb}", noun("piece", need))
        }
    }
}

fn there_are(count: u64) -> String {
    match count {
        0 => "there are none".to_owned(),
        1 => "there is 1".to_owned(),
        _ => format!("there are {count}"),
    }
}

/// Why an item cannot be satisfied even alone.
pub(super) fn starved(problem: &Problem, draft: &Draft, item: ItemId) -> String {
    let origin = draft.item(item).origin;
    match origin {
        Origin::Fix { cell: at, kind: fixed } => format!(
            "no {} may stand on {}, where one is fixed",
            kind(problem, fixed, 1),
            problem.board.coordinates(at)
        ),
        Origin::Cover(at) => format!("no piece can cover {}", problem.board.coordinates(at)),
        Origin::Sum { .. } | Origin::Pattern { .. } => {
            format!("no choice of pieces meets {}", origin.describe(problem))
        }
        Origin::Balance { statement, .. } => {
            let text = &problem.balances[statement as usize].text;
            format!("the amounts and the open cells do not allow `{text}`")
        }
        _ if draft.item(item).bounds.lo > draft.item(item).bounds.hi => {
            format!("no choice of pieces adds up to {}", origin.describe(problem))
        }
        _ => match draft.total(item) {
            0 => format!("{} has no cell that it can use", origin.describe(problem)),
            size => format!("{} has room for only {size}", origin.describe(problem)),
        },
    }
}

pub(super) fn too_few_cells(
    problem: &Problem,
    draft: &Draft,
    demand: &Demand,
    need: u64,
    size: u64,
) -> String {
    let (needs, cells) = (
        needs(problem, draft, demand, need),
        noun(if problem.has_shapes() { "place" } else { "cell" }, need),
    );
    format!("{needs} {need} {cells}; {}", there_are(size))
}

pub(super) fn too_little_area(need: u64, room: u64) -> String {
    format!("the pieces need {need} cells; {}", there_are(room))
}

pub(super) fn all_the_area(room: u64) -> String {
    format!("the pieces need all of {room} {}, so none is empty", noun("cell", room))
}

/// Why the shares of a layer or tiling have too little room.
pub(super) fn shortage(
    context: &Context,
    draft: &Draft,
    demand: &Demand,
    need: u64,
    shares: &[Share],
    supply: Supply,
) -> String {
    let (problem, most) = (context.problem, supply.most);
    let needs = needs(problem, draft, demand, need);
    let origin = draft.item(shares[0].item).origin;
    let limit = match origin {
        Origin::Line { .. } | Origin::Cell(_) if supply.loose == 0 => {
            let lack = lack_of_lines(&problem.board, origin, need, most);
            return format!("{needs} {need} {}{lack}", origin.family());
        }
        Origin::Require { statement, .. } => {
            format!("`{}` leaves", problem.requirements[statement as usize].text)
        }
        Origin::Amount(_) => "the `place` statements leave".to_owned(),
        Origin::Fix { .. } | Origin::Cell(_) => "the cells leave".to_owned(),
        _ => "their attacks leave".to_owned(),
    };
    format!("{needs} more room than the {most} that {limit}")
}

/// The end of a sentence that says how many lines are needed.
fn lack_of_lines(board: &Board, origin: Origin, need: u64, usable: u64) -> String {
    let (name, lines, length, across, along) = match origin {
        Origin::Line { axis: Axis::Row, whole: true, .. } => {
            ("row", board.rows, board.cols, board.cols, 1)
        }
        Origin::Line { axis: Axis::Column, whole: true, .. } => {
            ("column", board.cols, board.rows, 1, board.cols)
        }
        _ => return format!("; {}", there_are(usable)),
    };
    if need > lines.into() {
        return format!("; {}", there_are(lines.into()));
    }
    let is_open = |cell: u32| board.terrain[cell as usize] == Terrain::Open;
    let is_blocked = |line: &u32| !(0..length).any(|at| is_open(line * across + at * along));
    let blocked: Vec<_> = (0..lines).filter(is_blocked).collect();
    match blocked[..] {
        [line] if need == u64::from(lines) => {
            format!(", but {name} {} is wholly blocked", line + 1)
        }
        _ => format!(", but only {usable} can be used"),
    }
}

/// That a demand fills the shares of a layer or tiling.
pub(super) fn full(
    problem: &Problem,
    draft: &Draft,
    demand: &Demand,
    need: u64,
    shares: &[Share],
) -> String {
    let needs = needs(problem, draft, demand, need);
    match draft.item(shares[0].item).origin {
        Origin::Require { statement, .. } => {
            let text = &problem.requirements[statement as usize].text;
            format!("{needs} all the room that `{text}` leaves")
        }
        Origin::Amount(_) => format!("{needs} all that the `place` statements allow"),
        origin if shares.len() == 1 => {
            format!("{needs} {}, so it holds one", origin.describe(problem))
        }
        origin => {
            let (count, family) = (shares.len(), origin.family());
            format!("{needs} all of {count} {family}, so each holds exactly one")
        }
    }
}

pub(super) fn implied(problem: &Problem, kind: KindId) -> String {
    let amount = Origin::Amount(kind).describe(problem);
    format!("{amount} follows from the other items")
}

/// Two items with the same holders whose bounds do not meet.
pub(super) fn clash(problem: &Problem, a: &Item, b: &Item) -> String {
    let (a, b) = (a.origin.describe(problem), b.origin.describe(problem));
    format!("{a} and {b} count the same placements, and no number suits both")
}

pub(super) fn symmetry(
    problem: &Problem,
    motion: Option<Motion>,
    swap: Option<(usize, usize)>,
) -> String {
    let name = |colour: usize| &problem.colours[colour];
    let swap = swap.map(|(a, b)| format!("the swap of {} and {}", name(a), name(b)));
    let parts = motion.map(|motion| motion.name().to_owned()).into_iter();
    parts.chain(swap).join(" with ")
}

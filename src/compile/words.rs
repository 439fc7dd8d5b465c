//! What messages call kinds.

use itertools::Itertools;

use crate::problem::{Colour, KindId, Problem, noun};

fn coloured(problem: &Problem, colour: Option<usize>, noun: String) -> String {
    match colour.map(|colour| &problem.colours[colour]) {
        None => noun,
        Some(Colour::Named(name)) => format!("{name} {noun}"),
        Some(Colour::Numbered(number)) => format!("{noun} of colour {number}"),
    }
}

/// What so many of a kind are called, such as "black queens".
pub(super) fn kind(problem: &Problem, kind: KindId, count: u64) -> String {
    team(problem, &[kind], count)
}

/// The same for several kinds together, such as "queens and rooks".
pub(super) fn team(problem: &Problem, team: &[KindId], count: u64) -> String {
    let kinds = || team.iter().map(|&kind| &problem.kinds[kind as usize]);
    let pieces: Vec<_> = kinds().map(|kind| kind.piece).sorted().dedup().collect();
    let name = |piece: usize| noun(&problem.pieces[piece].name, count);
    let pieces = match pieces[..] {
        [piece] => name(piece),
        [a, b] if count > 1 => format!("{} and {}", name(a), name(b)),
        _ => noun("piece", count),
    };
    let colour = kinds().next().and_then(|kind| kind.colour);
    let shared = colour.filter(|&colour| kinds().all(|kind| kind.colour == Some(colour)));
    coloured(problem, shared, pieces)
}

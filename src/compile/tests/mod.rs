//! The matrices' shapes, and their solutions against the problem's own checker.

mod extended;

use std::collections::{BTreeMap, BTreeSet};

use super::origin::Origin;
use super::{CompileError, Compiled, Wanted, attack_graph, compile};
use crate::matrix::{Bounds, OptionId};
use crate::problem::{Problem, Program, check};
use crate::stop::Stop;
use crate::text::Source;

const EVERYTHING: Wanted = Wanted { symmetries: true, equivalence: true, storable: false };
const MIRRORS: [&str; 3] =
    ["the left-right mirror", "the top-bottom mirror", "the mirror in the main diagonal"];

/// Statements are separated by semicolons.
fn problem(text: &str) -> Problem {
    let source = Source::from_text("test.q", text.replace(';', "\n"));
    let cases = Program::parse(source).and_then(|program| program.cases(&[], None, &Stop::new()));
    let problem = cases.and_then(|cases| cases.problem(0, &Stop::new()));
    problem.unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn compiled(text: &str) -> Compiled {
    compile(&problem(text), EVERYTHING, &Stop::new()).unwrap()
}

/// How many items there are of each family and bounds.
fn census(text: &str) -> String {
    let compiled = compiled(text);
    let mut counts = BTreeMap::<_, usize>::new();
    for (origin, bounds) in compiled.origins.iter().zip(&compiled.matrix.items) {
        *counts.entry((origin.family(), *bounds)).or_default() += 1;
    }
    let entries = counts.iter().map(|((family, bounds), count)| match bounds.hi {
        Bounds::UNLIMITED => format!("{count} {family} {}..", bounds.lo),
        hi => format!("{count} {family} {}..{hi}", bounds.lo),
    });
    entries.collect::<Vec<_>>().join(", ")
}

fn item_sizes(text: &str) -> Vec<usize> {
    let occurrences = compiled(text).matrix.occurrences();
    occurrences.iter().map(<[_]>::len).collect()
}

#[test]
fn every_subset_is_a_solution_exactly_where_the_checker_says_so() {
    for text in [
        "board 0 x 0; place 0 queens",
        "board 3 x 4; place any kings; cover; maximize row * col",
        "board 2 x 5 torus; piece p = nightrider + dabbaba; place any p",
        "board 1 x 12 torus; piece p = ride(0, 1, 3) + ray(0, 5, 2); place 1..3 p",
        "board 3 x 4 cylinder; wall at (2, 2); block at a1; place 2..4 amazons",
        "board 3 x 2; piece u = ray(-1, 0); piece d = ray(1, 0); place any u; place any d",
        "board 1 x 4; colours a, b, c; place any rooks of each colour
         ignore attacks within colours; ignore attacks between b and c",
        "board 2 x 3; colours a, b; place any kings of each colour
         ignore attacks within colours; require as many a as b",
        "board 2; place any rooks; place at most 2 knights; place any bishops
         require as many pieces as rooks",
        "board 2 x 3; colours 2; place 2 rooks of each colour; ignore attacks between colours",
        "board 3 x 4; place any stones; require 1..2 stones per row, col; fix stone at b2",
        "board 3 x 4; place 4 kings",
        "board 3; place 4 rooks",
    ] {
        let (problem, compiled) = (problem(text), compiled(text));
        let matrix = &compiled.matrix;
        for subset in 0..1u32 << matrix.option_count() {
            let options: Vec<OptionId> =
                (matrix.option_ids()).filter(|option| subset >> option & 1 == 1).collect();
            let placements: Vec<_> =
                (options.iter()).flat_map(|&option| compiled.placed(option)).collect();
            let cost = check(&problem, &placements, &[]).ok().map(|value| -value);
            let found = matrix.is_solution(&options);
            let found = found.then(|| matrix.total_cost(&options));
            assert_eq!(found, cost, "{text}: {placements:?}");
            for symmetry in &matrix.symmetries {
                let image: Vec<_> = options.iter().map(|&one| symmetry[one as usize]).collect();
                assert_eq!(matrix.is_solution(&image), found.is_some(), "{text}");
            }
        }
    }
}

#[test]
fn the_matrix_is_lean_and_tight() {
    for (text, expected) in [
        (
            "board 8; place 8 queens",
            "13 antidiagonals 0..1, 8 columns 1..1, 13 diagonals 0..1, 8 rows 1..1",
        ),
        (
            "board 7 torus; place 7 queens",
            "7 antidiagonals 1..1, 7 columns 1..1, 7 diagonals 1..1, 7 rows 1..1",
        ),
        ("board 16; place 64 kings", "161 cliques of attacks 0..1, 64 cliques of attacks 1..1"),
        ("board 6 torus; place 9 kings", "36 cliques of attacks 1..1"),
        (
            "board 5; colours 5; place 5 rooks of each colour; ignore attacks between colours",
            "25 cells 1..1, 25 columns 1..1, 25 rows 1..1",
        ),
        ("board 5; place any rooks; require 1 rook per row", "5 columns 1..1, 5 rows 1..1"),
        (
            "board 4; colours 2; place 2 rooks of each colour",
            "2 amounts 2..2, 4 columns 1..1, 4 rows 1..1",
        ),
        ("board 4; place at least 2 rooks", "1 amounts 2.., 4 columns 0..1, 4 rows 0..1"),
        ("board 8; place 1 amazon", "1 amounts 1..1"),
        ("board 3; place any stones", ""),
    ] {
        assert_eq!(census(text), expected, "{text}");
    }
}

#[test]
fn cliques_are_large() {
    assert_eq!(item_sizes("board 5; place any kings"), [4; 16]);
    let short_rooks = "board 5; piece p = ride(0, 1, 2); place any p";
    assert_eq!(item_sizes(short_rooks), [3; 30]);
    let mut lines_and_blocks = vec![5; 10];
    lines_and_blocks.extend([4; 16]);
    let rook_kings = "board 5; piece p = rook + king; place any p";
    assert_eq!(item_sizes(rook_kings), lines_and_blocks);
    let amazons = compiled("board 8; place any amazons");
    let occurrences = amazons.matrix.occurrences();
    let items = occurrences.iter().zip(&amazons.origins);
    let blocks = items.filter(|(_, origin)| matches!(origin, Origin::Clique(_)));
    let sizes: BTreeSet<_> = blocks.map(|(occurrences, _)| occurrences.len()).collect();
    assert_eq!(sizes, BTreeSet::from([9]));
}

#[test]
fn a_queen_by_any_spelling_gives_the_same_matrix() {
    for board in ["2", "6", "5 x 7", "7 torus", "6 cylinder"] {
        let with = |moves| compiled(&format!("board {board}; piece p = {moves}; place 2 p")).matrix;
        let queen = with("queen");
        for moves in [
            "betza \"WWFF\"",
            "ride(0, 1, 6) + ride(1, 1, 6)",
            "queen + leap(0, 5) + ride(2, 2) + king",
            "ray(0, 1) + ray(0, -1) + ray(1, 0) + ray(-1, 0) + bishop",
            "bishop + wazir + dabbaba + leap(0, 3) + leap(0, 4) + leap(0, 5) + leap(0, 6)",
        ] {
            let spelled = with(moves);
            assert_eq!(spelled.items, queen.items, "{moves} on {board}");
            assert_eq!(spelled.options, queen.options, "{moves} on {board}");
        }
    }
}

#[test]
fn huge_leaps_wrap_around_a_torus() {
    let with = |leap| compiled(&format!("board 10 torus; piece p = {leap}; place any p")).matrix;
    let huge = with("leap(9000000000000000001, 1000000000000000002)");
    assert_eq!(huge.options, with("knight").options);
}

#[test]
fn armies_tint_their_lines() {
    let text = "board 5; colours 2; place 3 rooks of each colour; ignore attacks within colours";
    let expected = "2 amounts 3..3, 25 cells 0..1, 5 columns 0..1, 5 rows 0..1";
    assert_eq!(census(text), expected);
}

#[test]
fn colours_that_ignore_each_other_meet_only_in_cells() {
    let text = "board 5; colours 3; place 3 amazons of each colour; ignore attacks between colours";
    let compiled = compiled(text);
    for (occurrences, origin) in compiled.matrix.occurrences().iter().zip(&compiled.origins) {
        let kind = |it: &crate::matrix::Occurrence| compiled.placements.kind(it.option);
        let mixed = occurrences.iter().any(|other| kind(other) != kind(&occurrences[0]));
        assert_eq!(mixed, origin.family() == "cells");
    }
}

#[test]
fn only_true_symmetries_are_kept() {
    let expect = |text, names: &[&str]| assert_eq!(compiled(text).symmetries, names, "{text}");
    expect("board 8; place 8 amazons", &MIRRORS);
    expect("board 5 x 6; place 9 kings", &MIRRORS[..2]);
    expect("board 7; piece p = king + camel; place any p", &MIRRORS);
    expect("board 4; place 3 pawns; cover", &MIRRORS[..1]);
    expect("board 4; place 4 rooks; maximize col", &MIRRORS[1..2]);
    expect("board 4; place 4 queens; fix queen at (1, 2)", &[]);
    expect("board 1 x 5 cylinder; place 1 king", &[MIRRORS[0], "the shift by one column"]);
    expect(
        "board 3; block at (1, 2), (1, 3); colours a, b, c
         place 1 a rook; place 2 b rooks; place 1 c rook; ignore attacks between colours",
        &["the swap of a and c"],
    );
    expect(
        "board 1 x 6; colours a, b; place 1 a king where col < 5; place 1 b king where col > 2",
        &["the left-right mirror with the swap of a and b"],
    );
}

#[test]
fn the_equivalence_follows_the_board_alone() {
    let shape = |text| {
        let equivalence = compiled(text).matrix.equivalence;
        (equivalence.maps.len(), equivalence.keeps_solutions)
    };
    assert_eq!(shape("board 4; place 4 queens"), (7, true));
    assert_eq!(shape("board 4 cylinder; place 2 queens"), (3, true));
    assert_eq!(shape("board 4; block at a1; place 4 rooks"), (1, true));
    assert_eq!(shape("board 4; place 2 rooks where row < 4"), (7, false));
}

#[test]
fn contradictions_are_explained_and_leave_an_item_without_holders() {
    for (text, reason) in [
        ("board 8; place 9 queens", "9 queens need 9 rows; there are 8"),
        (
            "board 5; block where row == 3; place 5 rooks",
            "5 rooks need 5 rows, but row 3 is wholly blocked",
        ),
        ("board 4; place 3 queens; place 2 rooks", "5 queens and rooks need 5 rows; there are 4"),
        ("board 2; place 5 stones", "5 stones need 5 cells; there are 4"),
        ("board 4; place 5 kings", "5 kings need more room than the 4 that their attacks leave"),
        (
            "board 3; place 4 stones; require at most 1 stone per row",
            "4 stones need more room than the 3 that `require at most 1 stone per row` leaves",
        ),
        (
            "board 3; block where row == 2; place any stones; require 1 stone per row",
            "`require 1 stone per row` for row 2 has no cell that it can use",
        ),
        (
            "board 3; block at a1; place 1 king; fix king at a1",
            "no king may stand on (3, 1), where one is fixed",
        ),
        ("board 3; place any kings at (1, 1); cover", "no piece can cover (1, 3)"),
    ] {
        let compiled = compiled(text);
        assert_eq!(compiled.impossible.as_deref(), Some(reason));
        let last = compiled.matrix.item_ids().last().unwrap();
        assert_eq!(compiled.matrix.bounds(last), Bounds::PRIMARY);
        assert!(compiled.matrix.occurrences()[last].is_empty());
    }
}

#[test]
fn what_would_be_quadratic_is_refused() {
    for text in [
        "board 700; place any queens; cover",
        "board 700; piece lance = ray(-1, 0); place any lances; place any stones",
        "board 700; piece p = ride(0, 1, 300); place any p",
    ] {
        let result = compile(&problem(text), Wanted::default(), &Stop::new());
        assert!(matches!(result, Err(CompileError::TooLarge(_))), "{text}");
    }
}

#[test]
fn a_raised_stop_ends_it() {
    let stop = Stop::new();
    stop.raise();
    let result = compile(&problem("board 8; place 8 queens"), EVERYTHING, &stop);
    assert_eq!(result.err(), Some(CompileError::Stopped));
}

#[test]
fn the_attack_graph_has_each_hostile_pair_once() {
    let edges = |text| {
        let graph = attack_graph(&problem(text), &Stop::new());
        graph.unwrap().edge_count()
    };
    assert_eq!(edges("board 8; place 8 queens"), 728);
    assert_eq!(edges("board 8; place 8 knights"), 168);
    assert_eq!(edges("board 8; place 8 queens; ignore attacks"), 0);
}

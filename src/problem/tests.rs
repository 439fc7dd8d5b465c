//! The checker's verdicts, and stopping.

use super::{Placement, Problem, Program, attacks_among, check, piece_library};
use crate::stop::Stop;
use crate::text::{ErrorKind, Source};

fn program(text: &str) -> Program {
    Program::parse(Source::from_text("test.q", text)).unwrap()
}

fn problem(text: &str) -> Problem {
    let cases = program(text).cases(&[], None, &Stop::new()).unwrap();
    cases.problem(0, &Stop::new()).unwrap()
}

/// The total or the violation, for pairs of cell and kind on a 3 x 3 board.
fn verdict(rules: &str, pieces: &[(u32, u32)]) -> String {
    let placements: Vec<_> =
        pieces.iter().map(|&(cell, kind)| Placement::single(cell, kind)).collect();
    let result = check(&problem(&format!("board 3\n{rules}")), &placements, &[]);
    result.map_or_else(|violation| violation.to_string(), |total| total.to_string())
}

#[test]
fn the_checker_names_each_broken_rule() {
    let armies = "colours red, blue\nplace any rooks of each colour\nignore attacks within red";
    let verdicts = [
        verdict("place 2 queens\nminimize row - 9", &[(5, 0), (0, 0)]),
        verdict("place 2 queens", &[(0, 0), (8, 0)]),
        verdict("place 2 pawns", &[(0, 0), (4, 0)]),
        verdict(armies, &[(0, 0), (1, 0), (2, 1)]),
        verdict("place 2 kings", &[(0, 0)]),
        verdict("place 2 kings", &[(0, 0), (0, 0)]),
        verdict("place 1 king", &[(9, 0)]),
        verdict("place 1 king at a1", &[(0, 0)]),
        verdict("place 1 king\nblock at a3", &[(0, 0)]),
        verdict("place 1 king\nwall at a3", &[(0, 0)]),
        verdict("place 1 king\nfix king at b2", &[(0, 0)]),
        verdict("place 1 king\nrequire 1 king per row", &[(0, 0)]),
        verdict("place 1 king\nrequire 0 kings at a3 # no", &[(0, 0)]),
        verdict(&format!("{armies}\nrequire as many red as blue"), &[(0, 0)]),
        verdict("place 1 rook\nwall at b3\ncover", &[(0, 0)]),
    ];
    insta::assert_snapshot!(verdicts.join("\n"));
}

#[test]
fn a_short_rider_covers_no_further_for_meeting_its_twin() {
    let problem = problem("piece p = ray(0, 1, 2)\nboard 1 x 30\nplace 2 p\nignore attacks\ncover");
    let placements = [0, 1].map(|cell| Placement::single(cell, 0));
    let violation = check(&problem, &placements, &[]).unwrap_err();
    assert!(violation.0.starts_with("(1, 5) must be covered"), "{violation}");
}

#[test]
fn lines_wrap_pass_blocks_and_end_at_walls() {
    let attacks = |board: &str, moves: &str| {
        let problem = problem(&format!("piece p = {moves}\nboard {board}\nplace 1 p"));
        attacks_among(&problem.board, &problem.pieces[0], 0, &[])
    };
    assert_eq!(attacks("{ .x.#. }", "rook"), [1, 2]);
    assert_eq!(attacks("{ .x.#. } cylinder", "rook"), [1, 2, 4]);
    assert_eq!(attacks("{ .#.#. }", "ride(0, 2)"), [2, 4]);
    assert_eq!(attacks("2 x 4 torus", "ray(-1, 2) + step(2, 4)"), [6]);
    assert_eq!(attacks("3 torus", "step(9223372036854775807, 0)"), [3]);
}

#[test]
fn the_library_has_a_file_s_pieces_in_place_of_those_they_replace() {
    let text = "let k = 2\ninput n\nboard n\npiece rook = # short\n ride(0, 1, k)";
    let library = piece_library(Some(Source::from_text("test.q", text))).unwrap();
    let rooks: Vec<_> = library.iter().filter(|it| it.piece.name == "rook").collect();
    assert_eq!((library.len(), rooks.len()), (29, 1));
    assert_eq!(rooks[0].definition, "ride(0, 1, k)");
    assert_eq!(rooks[0].piece.moves[0].range, 2);
}

#[test]
fn long_evaluations_and_long_data_can_be_stopped() {
    let stop = Stop::new();
    stop.raise();
    let many_cases = format!("input repeat {{ n }}\ndata {{ {} }}\nboard 1", "1 ".repeat(50_000));
    for text in ["board 1000\nblock where row < 0", &many_cases] {
        let cases = program(&format!("{text}\nplace 0 kings at a1")).cases(&[], None, &stop);
        assert_eq!(cases.unwrap_err().kind(), ErrorKind::Stopped);
    }
}

/// The same, for pieces that are a kind and its cells.
fn verdict_on_cells(rules: &str, pieces: &[(u32, &[u32])]) -> String {
    let problem = problem(&format!("board 3\n{rules}"));
    let lay = |&(kind, cells): &(u32, &[u32])| problem.placement_on(kind, cells).unwrap();
    let result = check(&problem, &pieces.iter().map(lay).collect::<Vec<_>>(), &[]);
    result.map_or_else(|violation| violation.to_string(), |total| total.to_string())
}

#[test]
fn the_checker_names_hurdles_overlaps_counts_and_symmetries() {
    let among_stones = |piece: &str, more: &str, cells: [u32; 3]| {
        let rules = format!("place 2 {piece}\nplace 1 stone\n{more}");
        verdict(&rules, &[(cells[0], 0), (cells[1], 0), (cells[2], 1)])
    };
    let shielded = "shield stones\nignore attacks between rooks and stones";
    let ships = "piece ship = domino + wazir\nplace 2 ships\nignore attacks";
    let side_by_side =
        |rule: &str| verdict_on_cells(&format!("{ships}\n{rule}"), &[(0, &[0, 1]), (0, &[3, 4])]);
    let verdicts = [
        among_stones("rooks", shielded, [0, 2, 1]),
        among_stones("rooks", shielded, [0, 1, 2]),
        among_stones("rooks", &format!("{shielded}\ncover at b1"), [0, 2, 1]),
        among_stones("grasshoppers", "", [0, 8, 4]),
        among_stones("cannons", "", [0, 1, 2]),
        among_stones("maos", "", [0, 5, 1]),
        verdict_on_cells("place 2 dominoes", &[(0, &[0, 1]), (0, &[1, 4])]),
        verdict_on_cells("piece p = domino + king\nplace 2 p", &[(0, &[0, 1]), (0, &[5, 8])]),
        verdict_on_cells("place 1 domino\nplace any trominoes", &[(0, &[0, 1, 2])]),
        side_by_side("fix ship at b3, b2\nmaximize size * row"),
        side_by_side("require 2 - row % 2 cells of ships per row"),
        side_by_side("require 0 ships per col"),
        side_by_side("require as many cells of ships as ships"),
        side_by_side("require 0 ships attacking each ship"),
        side_by_side("require 0 cells of ships attacked by each ship"),
        side_by_side("require 1 ship attacking each empty cell"),
        side_by_side("require 1 ship around each cell by here + king at c3"),
        side_by_side("symmetric under (col, row)"),
    ];
    insta::assert_snapshot!(verdicts.join("\n"));
}

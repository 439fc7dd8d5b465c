//! The matrices of shapes, conditional attacks, counts around pieces and symmetric problems.
//! The property tests compare their solutions with an oracle; these pin how lean they are.

use super::{EVERYTHING, MIRRORS, census, compiled, problem};
use crate::compile::{CompileError, Wanted, attack_graph, compile};
use crate::matrix::Bounds;
use crate::stop::Stop;

const QUEENS_AND_STONE: &str =
    "place 7 queens; place 1 stone; shield stones; ignore attacks between queens and stones";

#[test]
fn plain_items_are_used_where_they_will_do() {
    for (text, expected) in [
        ("board 4; place any dominoes; cover", "16 cells 1..1"),
        ("board 4; place 8 dominoes", "16 cells 1..1"),
        (
            "board 6 x 10; place any pentominoes; require 1 pentomino per shape",
            "60 cells 1..1, 12 required groups 1..1",
        ),
        ("board 4; piece ship = box(1, 2) + king; place any ships", "9 cliques of attacks 0..1"),
        ("board 5; place 5 rooks; shield rooks", "5 columns 1..1, 5 rows 1..1"),
        ("board 3; place any rooks; shield rooks; ignore attacks; cover", "9 cells to cover 1.."),
        ("board 5; place any cannons", "10 bans on conditional attacks 0..2"),
        ("board 1 x 5; place 3 grasshoppers", "1 amounts 3..3, 9 bans on conditional attacks 0..2"),
        (
            "board 3; place any stones; require 2 stones around each cell by wazir at b2",
            "1 neighbourhood counts 2..2",
        ),
    ] {
        assert_eq!(compiled(text).matrix.auxiliaries, 0, "{text}");
        assert_eq!(census(text), expected, "{text}");
    }
}

#[test]
fn conditional_attacks_are_linear_in_the_board() {
    for rules in [
        QUEENS_AND_STONE,
        "place any grasshoppers",
        "place any cannons; place any stones; ignore attacks; cover",
        "place any maos",
        "place any queens; shield queens; ignore attacks; require 2 queens attacked by each queen",
    ] {
        let entries =
            |side| compiled(&format!("board {side}; {rules}")).matrix.options.values().len();
        assert!(entries(60) < 5 * entries(30), "{rules}");
    }
}

#[test]
fn a_subcase_is_an_ordinary_problem_with_walls() {
    let compiled = compiled(&format!("board 6; {QUEENS_AND_STONE}"));
    let subcases = compiled.matrix.subcases.as_ref().unwrap();
    let weights: Vec<_> = subcases.weights.iter().copied().filter(|&weight| weight > 0).collect();
    assert_eq!(weights, [4, 8, 8, 4, 8, 4]);
    let central = compiled.matrix.subcase(14);
    assert_eq!(central.option_ids(), compiled.matrix.placement_ids());
    let needed = central.items.iter().filter(|&&bounds| bounds == Bounds::PRIMARY);
    assert_eq!(needed.count(), 7 + 7 + 1);
}

#[test]
fn a_large_matrix_is_transposed_block_by_block() {
    let matrix = compiled("board 150; place 150 rooks").matrix;
    for option in matrix.option_ids() {
        let items: Vec<_> = matrix.options[option].iter().map(|entry| entry.item).collect();
        assert_eq!(items, [option / 150, 150 + option % 150]);
    }
}

#[test]
fn a_symmetric_problem_is_folded() {
    let text = "board 8; place 8 queens; symmetric under half turn";
    assert_eq!(compiled(text).matrix.option_count(), 32);
    assert!(census(text).contains("4 columns 1..1"), "{}", census(text));
    assert_eq!(compiled("board 8; place 8 rooks; symmetric under turns").matrix.option_count(), 16);
}

#[test]
fn a_fold_gives_way_to_an_equivalence_that_tears_its_orbits() {
    let problem = problem("board 4; place 4 rooks; symmetric under (col, row)");
    let placements =
        |wanted| compile(&problem, wanted, &Stop::new()).unwrap().matrix.placement_ids();
    assert_eq!((placements(Wanted::default()), placements(EVERYTHING)), (0..10, 0..16));
}

#[test]
fn shapes_and_conditional_rules_keep_their_symmetries() {
    let expect =
        |text: &str, names: &[&str]| assert_eq!(compiled(text).symmetries, names, "{text}");
    expect(
        "board 6 x 10; place any pentominoes; require 1 pentomino per shape; cover",
        &MIRRORS[..2],
    );
    expect(&format!("board 6; {QUEENS_AND_STONE}"), &MIRRORS);
    expect("board 4; place any maos; cover", &MIRRORS);
    expect("board 4; piece p = hop(ray(1, 0)); place any p", &MIRRORS[..1]);
    expect(
        "board 4; place any stones; require 1 stone around each stone by step(0, 1)",
        &MIRRORS[1..2],
    );
}

#[test]
fn burnside_is_offered_only_where_the_maps_keep_solutions_and_totals() {
    let shape = |text| {
        let equivalence = compiled(text).matrix.equivalence;
        (equivalence.maps.len() + 1, equivalence.keeps_solutions)
    };
    assert_eq!(
        shape("board 5 torus; place 5 queens; count distinct under turns, flips, shifts"),
        (200, true)
    );
    assert_eq!(
        shape("board 3; colours 3; place 1 king of each colour; count distinct under colours"),
        (6, true)
    );
    assert_eq!(
        shape("board 4; place 4 queens; count distinct under (row, col % 4 + 1)"),
        (4, false)
    );
    assert_eq!(shape("board 3; place any kings; count distinct by kings"), (8, true));
    assert_eq!(shape("board 3; place any kings; count distinct by row"), (8, false));
}

#[test]
fn area_and_parity_show_that_there_is_no_solution() {
    let reason = |text| compiled(text).impossible.unwrap();
    assert_eq!(reason("board 3; place 5 dominoes"), "the pieces need 10 cells; there are 9");
    assert_eq!(
        reason("board 4; place 3 stones; symmetric under half turn"),
        "no choice of pieces adds up to the amount of stones"
    );
}

#[test]
fn what_is_too_large_is_refused_before_it_is_written() {
    for text in [
        "board 2000; place any grasshoppers",
        "board 200 torus; place any lions; place any stones",
        "board 200; place any queens; place any stones; shield stones; ignore attacks
         require 1 queen attacking each stone",
        "board 3; colours 12; place any kings of each colour; count distinct under colours",
        "board 1 x 20; place 1 king
         count distinct under (1, col % 20 + 1), (1, col + (col == 1) - (col == 2))",
    ] {
        let result = compile(&problem(text), EVERYTHING, &Stop::new());
        assert!(matches!(result, Err(CompileError::TooLarge(_))), "{text}");
    }
}

#[test]
fn the_attack_graph_holds_shapes_but_no_conditional_attack() {
    let graph = |text| attack_graph(&problem(text), &Stop::new());
    let ships = graph("board 1 x 4; piece ship = domino + wazir; place any ships");
    assert_eq!(ships.unwrap().edge_count(), 3);
    assert!(graph("board 4; place 2 cannons").is_err());
}

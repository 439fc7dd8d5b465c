//! The files in `problems/`.

use std::path::Path;

use crate::support::{ROOT, Scratch, run};

/// Each example's answers with `-q`. They come from its source, or for made-up data from a
/// separate brute-force program.
const ANSWERS: &[(&str, &str)] = &[
    ("boards/cylinder.q", "344"),
    ("boards/torus.q", "28"),
    ("boards/triangle.q", "5"),
    ("boards/walls.q", "8"),
    ("budget.q", "107"),
    ("colours/latin-squares.q", "576"),
    ("colours/magic-squares.q", "1"),
    ("colours/peaceable.q", "4"),
    ("counting/binary-arrays.q", "1976926440"),
    ("counting/distinct-queens.q", "12"),
    ("counting/kings.q", "69645620389200894313"),
    ("counting/menage.q", "4738"),
    ("counting/self-avoiding-walks.q", "575780564"),
    ("domination/connected.q", "8"),
    ("domination/knights.q", "5"),
    ("domination/queens.q", "3"),
    ("fairy/amazons.q", "4"),
    ("fairy/grasshoppers.q", "2172"),
    ("fairy/lances.q", "46656"),
    ("fairy/nightriders.q", "10"),
    ("fairy/queens-and-pawns.q", "16"),
    ("fairy/semi-queens.q", "2113"),
    ("fairy/shogi.q", "5242"),
    ("fairy/xiangqi-cannons.q", "7343"),
    ("fairy/xiangqi-horses.q", "436"),
    ("judges/artillery.q", "10"),
    ("judges/bad-squares.q", "6 0"),
    ("judges/corn-fields.q", "98586992"),
    ("judges/holey-queens.q", "4 32 249"),
    ("judges/little-bishops.q", "26 53744 0"),
    ("judges/reserved-squares.q", "34"),
    ("judges/sudoku-digits.q", "1"),
    ("knights-tour.q", "1"),
    ("puzzles/akari.q", "1"),
    ("puzzles/battleships.q", "1"),
    ("puzzles/completion.q", "5"),
    ("puzzles/futoshiki.q", "1"),
    ("puzzles/hitori.q", "1"),
    ("puzzles/kakuro.q", "1"),
    ("puzzles/killer-sudoku.q", "1"),
    ("puzzles/minesweeper.q", "1"),
    ("puzzles/numberlink.q", "1"),
    ("puzzles/queens-game.q", "1"),
    ("puzzles/slitherlink.q", "1"),
    ("puzzles/star-battle.q", "1"),
    ("puzzles/sudoku.q", "1"),
    ("puzzles/tents.q", "1"),
    ("queens.q", "92"),
    ("tilings/aztec-diamond.q", "87112285931760246646623899502532662132736"),
    ("tilings/calendar.q", "7"),
    ("tilings/dominoes.q", "12988816"),
    ("tilings/pentominoes.q", "2"),
    ("tilings/ships.q", "6508"),
    ("twon.q", "6"),
    ("weighted.q", "506 47"),
];

#[test]
fn every_example_has_its_known_answer_and_its_snapshot() {
    let folder = Path::new(ROOT).join("problems").canonicalize().unwrap();
    insta::glob!(&folder, "**/*.q", |path| {
        let name = path.strip_prefix(&folder).unwrap().to_str().unwrap();
        let known = ANSWERS.iter().find(|(example, _)| *example == name);
        let (_, expected) = known.unwrap_or_else(|| panic!("{name} has no known answer"));
        let file = format!("problems/{name}");
        let data = path.with_extension("txt").exists().then(|| file.replace(".q", ".txt"));
        let files: Vec<_> = [&file].into_iter().chain(&data).map(String::as_str).collect();
        let answer = run(&[&files[..], &["-q"]].concat()).answer();
        assert_eq!(answer.trim_end().replace('\n', " "), *expected, "{name}");
        insta::assert_snapshot!("example", run(&files));
    });
}

#[test]
fn every_example_is_in_the_index() {
    let index = include_str!("../../problems/README.md");
    for (name, _) in ANSWERS {
        assert!(index.contains(&format!("]({name})")), "{name}");
    }
}

#[test]
fn the_first_three_give_the_same_output_under_each_strategy() {
    // Brute force takes seconds on the six rows of the file's own data.
    let scratch = Scratch::new().file("five.txt", format!("5 0{}", " 1".repeat(24)));
    let five = scratch.path("five.txt");
    let twon = ["problems/twon.q", five.to_str().unwrap()];
    for problem in [&["problems/queens.q"][..], &twon, &["problems/weighted.q"]] {
        let chosen = run(problem);
        assert_eq!(chosen.status, 0, "{chosen}");
        for strategy in ["links", "bits", "sweep", "brute"] {
            let forced = run(&[problem, &["--strategy", strategy]].concat());
            assert_eq!(forced, chosen, "{problem:?} under {strategy}");
        }
    }
}

#[test]
fn the_queens_game_has_only_one_solution() {
    let found = run(&["problems/puzzles/queens-game.q", "--find=2", "-q"]);
    assert_eq!(found.answer(), "1\n");
}

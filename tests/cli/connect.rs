//! `connect`: known counts, what is printed and read back, and what is refused.

use insta::assert_snapshot;
use qsolve::{Format, Goal, Model, Options, Source};

use crate::support::Scratch;

const WALK: &str = "board 3\nplace any stones\nconnect stones as a path ending at a3, c1\n";

/// In the problem, `;` ends a line.
fn case(text: &str) -> qsolve::Case {
    Model::parse(&text.replace("; ", "\n")).unwrap().case().unwrap()
}

#[test]
fn counts_agree_with_the_oeis() {
    let table = [
        ("board 4; place at least 1 stone; connect stones", 11_506_u32), // A059525
        ("board 3; place any kings; ignore attacks; cover; connect kings by king", 336), // A289180
        ("board 5; place any stones; connect stones as a loop", 9349),   // A140517
        ("board 6; place 36 stones; connect stones as a loop", 1072),    // A003763
        ("board 3; place at least 2 stones; connect stones by king as a path", 5148), // A288033
        ("board 3 x 10; place 30 stones; connect stones by knight as a loop", 16), // A070030
        // Twice A068416, and the full board and the empty one. Only a king's step can cross.
        ("board 4; place any stones; connect stones; connect empty cells", 2 * 627 + 2),
        ("board 2; place any stones; connect stones by king; connect empty cells", 14),
        // Of A003763's loops, A209077 are different.
        ("board 6; place 36 stones; connect stones as a loop; count distinct", 149),
    ];
    for (text, expected) in table {
        let case = case(text);
        let answer = case.solve(case.goal(), &Options::new().threads(1)).unwrap();
        assert_eq!(answer.count(), Some(expected.into()), "{text}");
    }
}

#[test]
fn a_long_tour_is_found_on_any_seed_with_hardly_a_step_back() {
    let scratch = Scratch::new()
        .file("tour.q", "board 14\nplace 196 stones\nconnect stones by knight as a loop\n");
    for seed in 0..4 {
        let run = scratch.line(&format!("tour.q --find -q --stats --strategy links --seed {seed}"));
        let steps = run.stderr.lines().find_map(|line| line.strip_prefix("steps: ")).unwrap();
        // One step for each piece, and one for each link.
        assert!(steps.parse::<u32>().unwrap() < 4 * 196, "{run}");
        assert_eq!(run.answer(), "1\n");
    }
}

#[test]
fn solutions_are_listed_by_their_pieces_and_then_by_their_links() {
    // There are enough for the listing to come in batches.
    let case = case("board 2 x 5; place at least 9 stones; connect stones by king as a path");
    let (options, mut keys) = (Options::new().threads(1), Vec::new());
    let listed = case.visit(Goal::All, &options, |solution| {
        let pieces = solution.pieces();
        let cells: Vec<_> = pieces.iter().map(|piece| (piece.row, piece.col)).collect();
        let links = pieces.iter().flat_map(|piece| {
            let from = (piece.row, piece.col);
            piece.links().into_iter().filter(move |&to| from < to).map(move |to| (from, to))
        });
        keys.push((cells, links.collect::<Vec<_>>()));
        std::ops::ControlFlow::Continue(())
    });
    assert_eq!(listed.unwrap().count(), case.count(&options).unwrap().count());
    assert!(keys.len() > 2000 && keys.is_sorted_by(|a, b| a < b), "{}", keys.len());
}

#[test]
fn every_solution_is_read_back_from_text_and_json() {
    let problems = [
        "board 2 x 3; place any stones; connect stones by king as a loop",
        "board 2 x 3 torus; place at most 3 stones; connect stones as a path; count by row",
        "board 2 x 3; colours 2; place any stones of each colour; cover; \
         connect stones of colour k as a path for k in 1..2",
        "board 2; colours 2; place 2 stones of each colour; connect stones as a loop; \
         require 1 stone of colour 1 per row, col",
        "board 2 x 3; piece one \"1\" = nothing; place 1 one; place 1 domino; place 2 stones; \
         connect stones as a path",
        "board 3; place any stones; connect stones as a loop; maximize stones",
    ];
    for text in problems {
        let (case, mut solutions) = (case(text), Vec::new());
        let listed = case.visit(Goal::All, &Options::new().threads(1), |solution| {
            solutions.push(solution);
            std::ops::ControlFlow::Continue(())
        });
        assert!(listed.unwrap().is_complete() && solutions.len() > 1, "{text}");
        for (solution, format) in itertools::iproduct!(solutions, [Format::Text, Format::Json]) {
            let written = solution.render(format).unwrap();
            let verdict = case.verify(&Source::from_text("written", &written));
            assert_eq!(
                verdict.map_err(|it| it.to_string()),
                Ok(vec![solution.value()]),
                "{written}"
            );
        }
    }
}

#[test]
fn a_wrong_solution_is_told_what_it_breaks() {
    let path = "board 2 x 3; place any stones; connect stones as a path ending at a2";
    let ring = "board 2 x 4; place any stones; connect stones as a loop";
    let region = "board 1 x 4; place any stones; connect stones; connect empty cells";
    let json = |pieces: &[(u32, u32, &str)]| {
        let piece = |&(row, col, links): &(u32, u32, &str)| {
            format!(r#"{{"row":{row},"col":{col},"piece":"stone","links":[{links}]}}"#)
        };
        format!("[{}]", pieces.iter().map(piece).collect::<Vec<_>>().join(","))
    };
    let square = |left: u32| {
        let (right, links) =
            (left + 1, |row, col, other| format!("[{},{col}],[{row},{other}]", 3 - row));
        [(1, left, right), (1, right, left), (2, left, right), (2, right, left)]
            .map(|(row, col, other)| (row, col, links(row, col, other)))
    };
    let squares = |lefts: &[u32]| {
        let all: Vec<_> = lefts.iter().flat_map(|&left| square(left)).collect();
        json(&all.iter().map(|it| (it.0, it.1, it.2.as_str())).collect::<Vec<_>>())
    };
    let table = [
        (region, "O . . O".to_owned(), "d1 is not joined to a1"),
        (region, ". O O .".to_owned(), "`connect empty cells` is broken"),
        (path, "1 . 2\n. . .".to_owned(), "no 1 leads to the 2 on c2"),
        (path, "1 . 1\n. . .".to_owned(), "the 1 on c2 starts one loop or path too many"),
        (path, "2 1 .\n3 . .".to_owned(), "the path does not end on a2"),
        (path, ". . .\n. . .".to_owned(), "there is no piece to link"),
        (path, "O O .\n. . .".to_owned(), "b2 is not joined to a2"),
        (path, squares(&[1]), "its links close a loop"),
        (path, json(&[(1, 1, "[1,2]"), (1, 2, "")]), "b2 is not linked to a2"),
        (path, json(&[(1, 1, "[1,1]")]), "they are not neighbours"),
        (path, json(&[(1, 1, "[9,9]")]), "off the 2 x 3 board"),
        (ring, "1 2 3 .\n. . . .".to_owned(), "a2 and c2 are linked, but they are not neighbours"),
        (ring, "1 2 . .\n. . . .".to_owned(), "a2 has 1 link"),
        (ring, squares(&[1, 3]), "c2 is not joined to a2"),
    ];
    for (text, solution, expected) in table {
        let error = case(text).verify(&Source::from_text("mine", &solution)).unwrap_err();
        assert!(error.message().contains(expected), "{solution}: {error}");
    }
}

#[test]
fn links_are_shown_explained_and_never_left_out() {
    let scratch = Scratch::new().file("walk.q", format!("{WALK}find first 1\n"));
    assert_snapshot!(scratch.transcript(&[
        "walk.q",
        "walk.q --format json",
        "walk.q --format digits",
        "walk.q --format svg",
        "export walk.q --to dlx",
        "export walk.q --to cnf",
        "export walk.q --to lp",
    ]));
    let explained = scratch.line("explain walk.q").answer();
    assert!(explained.contains("  connect stones as a path ending at a3, c1\n"), "{explained}");
}

#[test]
fn a_loop_or_path_that_cannot_be_is_refused_or_explained() {
    let scratch = Scratch::new()
        .file("shape.q", "board 4\nplace any dominoes\nconnect dominoes as a loop\n")
        .file("twice.q", format!("{WALK}connect pieces as a loop\n"))
        .file("hop.q", "board 4\nplace any stones\nconnect stones by grasshopper\n")
        .file("odd.q", "board 21\nplace 441 stones\nconnect stones as a loop\n")
        .file(
            "ends.q",
            "board 3\nplace any stones\nconnect stones as a path ending where row == 1\n",
        )
        .file("blocked.q", format!("{WALK}block at c1\n"));
    assert_snapshot!(scratch.transcript(&[
        "shape.q",
        "twice.q",
        "hop.q",
        "odd.q --find",
        "ends.q --find",
        "blocked.q --find",
    ]));
}

#[test]
fn a_checkpoint_is_not_taken_for_another_connection() {
    let scratch = Scratch::new().file("walk.q", WALK);
    assert_eq!(scratch.line("walk.q --checkpoint saved").answer(), "12\n");
    for (from, to) in
        [("c1", "c2"), ("stones as", "stones by king as"), ("path ending at a3, c1", "loop")]
    {
        scratch.write("walk.q", WALK.replace(from, to));
        let run = scratch.line("walk.q --checkpoint saved");
        assert!(run.status != 0 && run.stdout.is_empty(), "{run}");
    }
}

//! The library, beyond what its doc tests show.

use std::ops::ControlFlow;
use std::thread;

use qsolve::{Assumption, Case, Solution};
use qsolve::{ErrorKind, ExactCover, Goal, Model, Options, ShardResult, Source, Stop};

use crate::samples::samples;

fn case(text: &str) -> Case {
    Model::parse(text).unwrap().case().unwrap()
}

#[test]
fn another_thread_cancels_a_run() {
    let stop = Stop::new();
    let options = Options::new().stop(stop.clone());
    let run = thread::spawn(move || case("board 26\nplace 26 queens").count(&options));
    stop.raise();
    let answer = run.join().unwrap().unwrap();
    assert_eq!((answer.is_complete(), answer.count()), (false, None));
}

#[test]
fn a_visitor_that_breaks_leaves_a_bound() {
    let queens = case("board 8\nplace 8 queens");
    let answer = queens.visit(Goal::All, &Options::new(), |_| ControlFlow::Break(())).unwrap();
    assert_eq!((answer.count(), answer.at_least()), (None, 1u8.into()));
}

#[test]
fn an_answer_says_why_there_is_no_solution() {
    let answer = case("board 3\nplace 4 rooks").count(&Options::new()).unwrap();
    assert_eq!(answer.count(), Some(0u8.into()));
    assert!(answer.why_impossible().unwrap().contains("4 rooks"));
}

#[test]
fn a_solution_names_its_pieces() {
    let text =
        "board 1 x 2\ncolours red, blue\nplace 0 red kings\nplace 1 blue king\nminimize 5 - col";
    let answer = case(text).optimise(&Options::new()).unwrap();
    let best = answer.best().unwrap();
    let [king] = best.pieces()[..] else { panic!("{best:?}") };
    assert_eq!((king.row, king.col, king.piece), (1, 2, "king"));
    assert_eq!((king.colour, king.colour_name), (Some(2), Some("blue")));
    assert_eq!((best.value(), answer.bound(), answer.count()), (Some(3), Some(3), None));
}

#[test]
fn mistakes_are_typed_errors() {
    let model = Model::parse("board 4\nplace 4 queens").unwrap();
    let (queens, options) = (model.case().unwrap(), Options::new());
    let usage = [
        model.clone().set("n", 4).unwrap_err(),
        queens.optimise(&options).unwrap_err(),
        queens.solve(Goal::Find(0), &options).unwrap_err(),
        queens.solve_shard(Goal::Count, 0, 4, &options).unwrap_err(),
        queens.solve_shard(Goal::All, 1, 4, &options).unwrap_err(),
        Model::open(samples().path("sizes.q")).unwrap().case().unwrap_err(),
    ];
    usage.iter().for_each(|error| assert_eq!(error.kind(), ErrorKind::Usage, "{error}"));
    assert_eq!(model.data(Source::from_text("data", "4")).unwrap_err().kind(), ErrorKind::Data);
    assert_eq!(ShardResult::merge(&[]).unwrap_err().kind(), ErrorKind::Data);
}

#[test]
fn a_matrix_built_by_hand_is_checked() {
    let mut cover = ExactCover::new();
    let item = cover.bounded(2..=3).unwrap();
    let mut other = ExactCover::new();
    let [_, foreign] = [other.primary(), other.primary()];
    let (most, least) = (1, 2);
    assert!(cover.bounded(least..=most).is_err());
    assert!(cover.option([item, item]).is_err());
    assert!(cover.option([item.tinted(0)]).is_err());
    assert!(cover.option([foreign]).is_err());
    for number in 0..4 {
        assert_eq!(cover.option([item]).unwrap(), number);
    }
    cover.option([]).unwrap();
    let count = cover.into_case().count(&Options::new()).unwrap().count();
    assert_eq!(count, Some(((6 + 4) * 2u8).into()));
}

#[test]
fn assumptions_keep_just_the_solutions_that_meet_them() {
    let listed = |case: &Case| {
        let mut all = Vec::new();
        let keep = |solution| {
            all.push(solution);
            ControlFlow::Continue(())
        };
        case.visit(Goal::All, &Options::new().threads(1), keep).unwrap();
        all
    };
    let problems = [
        "board 5\nplace 5 queens",
        "board 2 x 3\nplace any dominoes\nplace 1 king",
        "board 3\nblock at b3\ncolours 2\nplace 2 rooks of each colour\nignore attacks between colours",
    ];
    for text in problems {
        let whole = case(text);
        let (all, first, (row, col)) = (listed(&whole), whole.kinds()[0], (1, 2));
        let holder = |solution: &Solution| {
            let piece =
                solution.pieces().into_iter().find(|it| it.cells().contains(&(row, col)))?;
            Some((piece.piece, piece.colour) == (first.piece, first.colour))
        };
        let trials: [(_, &[_]); 3] = [
            (Assumption::Piece { kind: 0, row, col }, &[Some(true)]),
            (Assumption::NoPiece { kind: 0, row, col }, &[Some(false), None]),
            (Assumption::Empty { row, col }, &[None]),
        ];
        for (assumption, holders) in trials {
            let expected: Vec<_> = all.iter().filter(|it| holders.contains(&holder(it))).collect();
            let narrowed = whole.assuming(&[assumption]).unwrap();
            assert_eq!(listed(&narrowed).iter().collect::<Vec<_>>(), expected, "{assumption:?}");
            assert_eq!(
                narrowed.count(&Options::new()).unwrap().count(),
                Some(expected.len().into())
            );
        }
    }
}

#[test]
fn options_can_be_assumed_and_nothing_that_the_case_lacks() {
    let cover = Model::parse_dlx("a b\na b |1\na |2\nb |3\nb |4\n").unwrap().case().unwrap();
    let optimum = |all| cover.assuming(all).unwrap().optimise(&Options::new()).unwrap().optimum();
    assert_eq!(optimum(&[Assumption::NotChosen(0)]), Some(5));
    assert_eq!(optimum(&[Assumption::Chosen(3)]), Some(6));
    assert_eq!(optimum(&[Assumption::Chosen(0), Assumption::Chosen(1)]), None);

    let board = case("board 4\nplace 4 queens");
    let refused = [
        cover.assuming(&[Assumption::Chosen(4)]),
        cover.assuming(&[Assumption::Empty { row: 1, col: 1 }]),
        board.assuming(&[Assumption::Chosen(0)]),
        board.assuming(&[Assumption::Empty { row: 0, col: 1 }]),
        board.assuming(&[Assumption::Piece { kind: 1, row: 1, col: 1 }]),
    ];
    refused.into_iter().for_each(|it| assert_eq!(it.unwrap_err().kind(), ErrorKind::Usage));

    let cornered = board.assuming(&[Assumption::Piece { kind: 0, row: 1, col: 1 }]).unwrap();
    let conflict = cornered.conflict(&Options::new()).unwrap().unwrap();
    assert_eq!(conflict.to_string(), "problem.q:2: place 4 queens");
}

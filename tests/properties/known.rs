//! Counts from the OEIS and from closed formulas.

use qsolve::{BigUint, ErrorKind, Model, Options, Strategy};

use crate::compare::STRATEGIES;

/// The source, the statements and the count.
const SEARCHABLE: [(&str, &str, u64); 18] = [
    ("A000170", "board 7; place 7 queens", 40),
    ("A000170", "board 11; place 11 queens", 2680),
    ("A002562", "board 9; place 9 queens; count distinct", 46),
    ("A000903", "board 6; place 6 rooks; count distinct", 115),
    ("A051906", "board 11 torus; place 11 queens", 88),
    ("A051223", "board 12; place 12 amazons", 156),
    ("A002465", "board 5; place 5 bishops", 3368),
    ("A201513", "board 5; place 5 kings", 1974),
    ("A201540", "board 4; place 4 knights", 412),
    ("A018807", "board 6; place 9 kings", 3600),
    ("A063443", "board 4; place any kings", 314),
    ("A006506", "board 4; place any wazirs", 1234),
    ("A000166", "board 7; place 7 rooks where row != col", 1854),
    ("A002464", "board 7; piece p = rook + king; place 7 p", 646),
    ("A099152", "board 7; piece p = rook + ray(1, 1); place 7 p", 405),
    ("A001499", "board 5; place any stones; require 2 stones per row, col", 2040),
    (
        "A002860",
        "board 4; colours 4; place 4 rooks of each colour; ignore attacks between colours",
        576,
    ),
    ("A002720", "board 5; place any rooks", 1546),
];

/// The counts of those above that take brute force less than a million boards.
const WITHIN_BRUTE_FORCE: [u64; 6] = [40, 115, 412, 314, 1234, 1854];

fn count(statements: &str, options: &Options) -> qsolve::Result<Option<BigUint>> {
    let case = Model::parse(&statements.replace(';', "\n"))?.case()?;
    Ok(case.solve(case.goal(), options)?.count())
}

#[test]
fn every_strategy_finds_the_known_counts() {
    for strategy in STRATEGIES {
        let mut answered = 0;
        for (source, statements, expected) in SEARCHABLE {
            if strategy == Strategy::Brute && !WITHIN_BRUTE_FORCE.contains(&expected) {
                continue;
            }
            for symmetry in [true, false] {
                let options = Options::new().strategy(strategy).symmetry(symmetry);
                match count(statements, &options) {
                    Ok(count) => assert_eq!(count, Some(expected.into()), "{source} {options:?}"),
                    Err(error) if error.kind() == ErrorKind::Unsupported => continue,
                    Err(error) => panic!("{source} {options:?}: {error}"),
                }
                answered += 1;
            }
        }
        let least = match strategy {
            Strategy::Auto | Strategy::Links => 2 * SEARCHABLE.len(),
            Strategy::Brute => 2 * WITHIN_BRUTE_FORCE.len(),
            _ => SEARCHABLE.len() / 2,
        };
        assert!(answered >= least, "{strategy:?} answered {answered}");
    }
}

fn assert_large(statements: &str, expected: &BigUint) {
    for strategy in [Strategy::Auto, Strategy::Sweep] {
        let count = count(statements, &Options::new().strategy(strategy)).unwrap();
        assert_eq!(count.as_ref(), Some(expected), "{statements} {strategy:?}");
    }
}

/// Kings on a strip of n cells: the Fibonacci number F(n + 2).
fn strip_of_kings(length: usize) -> BigUint {
    let start = (BigUint::from(1u8), BigUint::from(2u8));
    (0..length).fold(start, |(a, b), _| (b.clone(), a + b)).0
}

#[test]
fn counts_are_exact_on_both_sides_of_64_and_128_bits() {
    for length in [91, 92, 184, 185, 400] {
        let kings = format!("board 1 x {length}; place any kings");
        assert_large(&kings, &strip_of_kings(length));
    }
    for cells in [63, 64, 65, 127, 128, 129] {
        let all = BigUint::from(1u8) << cells;
        assert_large(&format!("board {cells} x 1; place any stones"), &all);
        let some = format!("board {cells} x 1; place at least 1 stone");
        assert_large(&some, &(all - 1u8));
    }
    for half in [33u32, 34, 65, 66] {
        let binomial = (1..=half).fold(BigUint::from(1u8), |ways, k| ways * (half + k) / k);
        assert_large(&format!("board 2 x {half}; place {half} stones"), &binomial);
    }
}

#[test]
fn products_and_classes_are_exact_past_128_bits() {
    let strips = "board 6 x 60; piece p = step(0, 1); place any p";
    assert_large(strips, &strip_of_kings(60).pow(6));
    // Burnside: all subsets, and those that the mirror keeps.
    let classes = ((BigUint::from(1u8) << 130) + (BigUint::from(1u8) << 65)) / 2u8;
    assert_large("board 1 x 130; place any stones; count distinct", &classes);
}

#[test]
fn a_colour_that_is_joined_to_others_still_attacks_itself() {
    let rooks = "board 7; colours 3; place 2 rooks of each colour";
    // Six rows, six columns, a permutation, and 6! / 2^3 ways to colour it.
    let expected = 7 * 7 * 720 * 90u32;
    assert_eq!(count(rooks, &Options::new()).unwrap(), Some(expected.into()));
}

#[test]
fn fewer_queens_than_rows_are_counted() {
    let by_amount = [1u32, 64, 1288, 10_320, 34_568, 46_736, 22_708, 3192, 92];
    for strategy in [Strategy::Auto, Strategy::Bits, Strategy::Links] {
        let queens = |amount: &str| {
            count(&format!("board 8; place {amount} queens"), &Options::new().strategy(strategy))
        };
        for (amount, expected) in by_amount.into_iter().enumerate() {
            assert_eq!(queens(&amount.to_string()).unwrap(), Some(expected.into()), "{strategy:?}");
        }
        assert_eq!(queens("any").unwrap(), Some(by_amount.iter().sum::<u32>().into()));
    }
}

#[test]
fn large_boards_with_plain_optima_are_solved() {
    for (statements, expected) in [
        ("board 100; place any kings; maximize kings", 50 * 50),
        ("board 200; place any kings; maximize kings", 100 * 100),
        ("board 300; place any queens; maximize queens", 300),
        ("board 100; place any bishops; maximize bishops", 2 * 100 - 2),
        ("board 30; place any kings; ignore attacks; cover; minimize kings", 10 * 10),
    ] {
        let case = Model::parse(&statements.replace(';', "\n")).unwrap().case().unwrap();
        let answer = case.solve(case.goal(), &Options::new()).unwrap();
        assert_eq!(answer.optimum(), Some(expected), "{statements}");
    }
}

#[test]
fn one_piece_among_many_on_a_long_strip_is_swept() {
    // The stone's cell parts the strip in two, and each side has its own kings.
    let length = 2000;
    let strips: Vec<BigUint> = (0..length).map(strip_of_kings).collect();
    let expected = strips.iter().zip(strips.iter().rev()).map(|(left, right)| left * right).sum();
    let rules = "place any kings; place 1 stone; ignore attacks between types";
    assert_large(&format!("board 1 x {length}; {rules}"), &expected);
}

//! Random moves, both as text and as rays.

use crate::choices::Choices;
use crate::oracle::Ray;

/// More steps than any test's board has cells.
const FAR: i64 = 1000;

pub struct Moves {
    pub text: String,
    pub rays: Vec<Ray>,
}

/// Each with its leaps, as `(a, b, range)`.
const BUILT_IN: [(&str, &[Ray]); 17] = [
    ("rook", &[(0, 1, FAR)]),
    ("queen", &[(0, 1, FAR), (1, 1, FAR)]),
    ("king", &[(0, 1, 1), (1, 1, 1)]),
    ("bishop", &[(1, 1, FAR)]),
    ("knight", &[(1, 2, 1)]),
    ("wazir", &[(0, 1, 1)]),
    ("stone", &[]),
    ("amazon", &[(0, 1, FAR), (1, 1, FAR), (1, 2, 1)]),
    ("empress", &[(0, 1, FAR), (1, 2, 1)]),
    ("princess", &[(1, 1, FAR), (1, 2, 1)]),
    ("nightrider", &[(1, 2, FAR)]),
    ("ferz", &[(1, 1, 1)]),
    ("dabbaba", &[(0, 2, 1)]),
    ("alfil", &[(2, 2, 1)]),
    ("camel", &[(1, 3, 1)]),
    ("zebra", &[(2, 3, 1)]),
    ("giraffe", &[(1, 4, 1)]),
];

const DIRECTED: [(&str, &[Ray]); 6] = [
    ("pawn", &[(-1, -1, 1), (-1, 1, 1)]),
    ("nothing", &[]),
    ("betza \"fR\"", &[(-1, 0, FAR)]),
    ("betza \"mWsR2\"", &[(0, -1, 2), (0, 1, 2)]),
    ("betza \"ffNblB\"", &[(-2, -1, 1), (-2, 1, 1), (1, -1, FAR)]),
    ("betza \"vDbsN\"", &[(-2, 0, 1), (2, 0, 1), (1, -2, 1), (1, 2, 1)]),
];

fn in_all_directions((a, b, range): Ray) -> impl Iterator<Item = Ray> {
    let signs = [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter();
    signs.flat_map(move |(x, y)| [(x * a, y * b, range), (x * b, y * a, range)])
}

pub fn built_in(choices: &mut Choices) -> Moves {
    let among = choices.pick(&[3, 7, BUILT_IN.len()]);
    let (name, leaps) = choices.pick(&BUILT_IN[..among]);
    Moves {
        text: name.to_owned(),
        rays: leaps.iter().copied().flat_map(in_all_directions).collect(),
    }
}

/// A sum of one to three moves.
pub fn fairy(choices: &mut Choices) -> Moves {
    let mut sum = term(choices);
    for _ in 0..choices.repeats(55, 2) {
        let next = term(choices);
        sum.text = format!("{} + {}", sum.text, next.text);
        sum.rays.extend(next.rays);
    }
    sum
}

fn term(choices: &mut Choices) -> Moves {
    match choices.below(8) {
        0 | 1 => built_in(choices),
        2 => {
            let (text, rays) = choices.pick(&DIRECTED);
            Moves { text: text.to_owned(), rays: rays.to_vec() }
        }
        3..=5 => {
            let (a, b) = choices.pick(&[(0, 1), (1, 1), (0, 2), (1, 2), (2, 2), (3, 1), (5, 7)]);
            let (text, ray) = repeated(choices, ["leap", "ride"], a, b);
            let rays = in_all_directions(ray).collect();
            Moves { text, rays }
        }
        _ => {
            let (a, b) = choices.pick(&[(0, 1), (1, 0), (1, 1), (1, -1), (0, 2), (2, -1)]);
            let sign = choices.pick(&[1, -1]);
            let (text, ray) = repeated(choices, ["step", "ray"], sign * a, sign * b);
            let rays = vec![ray];
            Moves { text, rays }
        }
    }
}

fn repeated(choices: &mut Choices, [once, often]: [&str; 2], a: i64, b: i64) -> (String, Ray) {
    let range = choices.pick(&[1, FAR, FAR, 2, 3]);
    let text = match range {
        1 => format!("{once}({a}, {b})"),
        FAR => format!("{often}({a}, {b})"),
        _ => format!("{often}({a}, {b}, {range})"),
    };
    (text, (a, b, range))
}

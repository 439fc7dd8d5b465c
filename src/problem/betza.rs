//! Ralph Betza's notation for the moves of fairy pieces, with forward as up.

use super::model::Move;
use super::moves::{ANY_RANGE, in_every_direction};
use crate::error::quote;

/// What is wrong, and the part of the notation at fault.
pub(super) type Fault<'a> = (&'a str, String);

type Offset = (i64, i64);

/// Each letter's leaps, and whether it rides by itself.
const ATOMS: [(char, &[Offset], bool); 13] = [
    ('W', &[(0, 1)], false),
    ('F', &[(1, 1)], false),
    ('D', &[(0, 2)], false),
    ('N', &[(1, 2)], false),
    ('A', &[(2, 2)], false),
    ('H', &[(0, 3)], false),
    ('C', &[(1, 3)], false),
    ('Z', &[(2, 3)], false),
    ('G', &[(3, 3)], false),
    ('K', &[(0, 1), (1, 1)], false),
    ('R', &[(0, 1)], true),
    ('B', &[(1, 1)], true),
    ('Q', &[(0, 1), (1, 1)], true),
];

pub(super) fn moves(notation: &str) -> Result<Vec<Move>, Fault<'_>> {
    let mut rest = notation.trim();
    if rest.is_empty() {
        return Err((notation, "the Betza notation is empty".to_owned()));
    }
    let mut moves = Vec::new();
    while !rest.is_empty() {
        rest = term(rest, &mut moves)?.trim_start();
    }
    Ok(moves)
}

/// Reads modifiers, an atom and its range, and gives the text after them.
fn term<'a>(text: &'a str, moves: &mut Vec<Move>) -> Result<&'a str, Fault<'a>> {
    let (modifiers, rest) = split_while(text, |letter| letter.is_ascii_lowercase());
    let Some(letter) = rest.chars().next() else {
        let message = format!("{} must stand before an atom, such as `W`", quote(modifiers));
        return Err((modifiers, message));
    };
    let (atom, rest) = rest.split_at(letter.len_utf8());
    let Some(&(_, leaps, rides)) = ATOMS.iter().find(|entry| entry.0 == letter) else {
        let atoms = "W F D N A H C Z G K R B Q";
        return Err((atom, format!("{} is not one of Betza's atoms {atoms}", quote(atom))));
    };
    let doubled = rest.strip_prefix(letter);
    let (digits, rest) = split_while(doubled.unwrap_or(rest), |digit| digit.is_ascii_digit());
    let range = match digits.parse() {
        _ if digits.is_empty() && !rides && doubled.is_none() => 1,
        Ok(range @ 1..) => range,
        // No number, 0, or more steps than any board has.
        _ => ANY_RANGE,
    };
    let directions = directions(modifiers, leaps).map_err(|message| (modifiers, message))?;
    if !modifiers.contains('m') || modifiers.contains('c') {
        let all = leaps.iter().flat_map(|&(a, b)| in_every_direction(a, b, range));
        let chosen = |step: &Move| directions.iter().any(|it| points(it.as_bytes(), step));
        moves.extend(all.filter(|step| directions.is_empty() || chosen(step)));
    }
    Ok(rest)
}

fn split_while(text: &str, keep: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|next| !keep(next)).unwrap_or(text.len()))
}

/// The directions among an atom's modifiers, each of one or two letters.
fn directions(modifiers: &str, leaps: &[Offset]) -> Result<Vec<&'static str>, String> {
    if let Some(letter) = modifiers.matches(['n', 'j', 'p', 'g']).next() {
        return Err(format!(
            "`{letter}` makes a lame or hopping move, which depends on other pieces; \
             here pieces never shield one another"
        ));
    }
    let letters = modifiers.replace(['m', 'c'], "");
    let (shape, known) = match *leaps {
        _ if letters.is_empty() => return Ok(Vec::new()),
        [(0, _)] => ("an orthogonal", "f b l r v s"),
        [(a, b)] if a == b => ("a diagonal", "fl fr bl br lf rf lb rb f b l r"),
        [_] => {
            reject_corners(&letters)?;
            ("an oblique", "ff bb ll rr fs bs lv rv fh bh lh rh f b l r v s")
        }
        _ => {
            return Err("dialects differ on directions before `K` and `Q`; \
                        put them before each of its two atoms"
                .to_owned());
        }
    };
    let (mut rest, mut found) = (letters.as_str(), Vec::new());
    while !rest.is_empty() {
        let next = known.split(' ').find(|&it| rest.starts_with(it));
        let unknown = || format!("`{}` is not a direction of {shape} atom here", &rest[..1]);
        let next = next.ok_or_else(unknown)?;
        found.push(next);
        rest = &rest[next.len()..];
    }
    Ok(found)
}

fn reject_corners(letters: &str) -> Result<(), String> {
    let is_corner =
        |pair: &[u8]| matches!(pair, [b'f' | b'b', b'l' | b'r'] | [b'l' | b'r', b'f' | b'b']);
    if letters.as_bytes().windows(2).any(is_corner) {
        return Err("dialects differ on `f` or `b` beside `l` or `r` before an oblique atom; \
                    spell the move out with `step(down, right)`"
            .to_owned());
    }
    Ok(())
}

/// Whether a step is among those that a direction names.
fn points(direction: &[u8], step: &Move) -> bool {
    let (tall, wide) = (step.down.abs(), step.right.abs());
    let towards = |letter| match letter {
        b'f' => step.down < 0,
        b'b' => step.down > 0,
        b'l' => step.right < 0,
        b'r' => step.right > 0,
        b'v' => tall > wide,
        b's' => wide > tall,
        _ => true,
    };
    match *direction {
        [first, second] if first != second => towards(first) && towards(second),
        [first @ (b'f' | b'b'), ..] => towards(first) && tall >= wide,
        [first @ (b'l' | b'r'), ..] => towards(first) && wide >= tall,
        _ => towards(direction[0]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cells within two steps that a notation attacks, as five rows.
    fn diagram(notation: &str) -> String {
        let moves = moves(notation).unwrap();
        let hits = |down, right| {
            let lands = |it: &Move, times| (it.down * times, it.right * times) == (down, right);
            (moves.iter()).any(|it| lands(it, 1) || (it.range > 1 && lands(it, 2)))
        };
        let cell = |down, right| if hits(down, right) { '*' } else { '.' };
        let row = |down| (-2..=2).map(|right| cell(down, right)).collect::<String>();
        (-2..=2).map(row).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn directions_pick_their_moves() {
        let table = [
            ("flW", "..... ..*.. .*... ..... ....."),
            ("vWsD", "..... ..*.. *...* ..*.. ....."),
            ("fF", "..... .*.*. ..... ..... ....."),
            ("rF", "..... ...*. ..... ...*. ....."),
            ("lfbrB", "*.... .*... ..... ...*. ....*"),
            ("fN", ".*.*. ..... ..... ..... ....."),
            ("bbN", "..... ..... ..... ..... .*.*."),
            ("lN", "..... *.... ..... *.... ....."),
            ("fsN", "..... *...* ..... ..... ....."),
            ("rvN", "...*. ..... ..... ..... ...*."),
            ("bhN", "..... ..... ..... *...* .*.*."),
            ("lhN", ".*... *.... ..... *.... .*..."),
            ("vN", ".*.*. ..... ..... ..... .*.*."),
            ("sN", "..... *...* ..... *...* ....."),
            ("mQcfFmcbW", "..... .*.*. ..... ..*.. ....."),
        ];
        for (notation, expected) in table {
            assert_eq!(diagram(notation), expected, "{notation}");
        }
    }

    #[test]
    fn doubling_and_numbers_give_the_range() {
        let table = [("W", 1), ("W3", 3), ("WW2", 2), ("R1", 1), ("K2", 2)];
        let unlimited = ["WW", "W0", "R", "NN", "Q0"].map(|notation| (notation, ANY_RANGE));
        for (notation, range) in table.into_iter().chain(unlimited) {
            let ranges: Vec<_> = moves(notation).unwrap().iter().map(|it| it.range).collect();
            assert_eq!(ranges.first(), Some(&range), "{notation}");
            assert!(ranges.iter().all(|&it| it == range), "{notation}");
        }
    }
}

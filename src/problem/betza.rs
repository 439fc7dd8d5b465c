//! Ralph Betza's notation for the moves of fairy pieces, with forward as up.
//!
//! Where dialects differ, this follows Fairy-Stockfish.

use super::model::{LameStep, Move};
use super::moves::{ANY_RANGE, Powers};
use crate::syntax::ast::Hop;
use crate::text::quote;

/// What is wrong, and the part of the notation at fault.
pub(super) type Fault<'a> = (&'a str, String);

/// The shorter distance, and the longer.
type Leap = (i64, i64);

/// Each letter's leaps, and whether it rides by itself.
const ATOMS: [(char, &[Leap], bool); 15] = [
    ('W', &[(0, 1)], false),
    ('F', &[(1, 1)], false),
    ('D', &[(0, 2)], false),
    ('N', &[(1, 2)], false),
    ('A', &[(2, 2)], false),
    ('H', &[(0, 3)], false),
    ('C', &[(1, 3)], false),
    ('L', &[(1, 3)], false),
    ('Z', &[(2, 3)], false),
    ('J', &[(2, 3)], false),
    ('G', &[(3, 3)], false),
    ('K', &[(0, 1), (1, 1)], false),
    ('R', &[(0, 1)], true),
    ('B', &[(1, 1)], true),
    ('Q', &[(0, 1), (1, 1)], true),
];

/// The eight ways to lay a leap: the signs down and right, whether the longer distance is the
/// vertical one, and the directions that name that way.
const WAYS: [(i64, i64, bool, &str); 8] = [
    (-1, 1, true, "f ff v vv rf rv fh rh hr"),
    (-1, -1, true, "f ff v vv lf lv fh lh hl"),
    (1, 1, true, "b bb v vv rb rv bh rh hl"),
    (1, -1, true, "b bb v vv lb lv bh lh hr"),
    (-1, 1, false, "r rr s ss fr fs fh rh hl"),
    (-1, -1, false, "l ll s ss fl fs fh lh hr"),
    (1, 1, false, "r rr s ss br bs bh rh hr"),
    (1, -1, false, "l ll s ss bl bs bh lh hl"),
];

/// The modifiers that are not directions. `e`, for en passant, changes nothing here.
const MODES: [char; 8] = ['m', 'c', 'e', 'i', 'n', 'j', 'p', 'g'];

pub(super) fn powers(notation: &str) -> Result<Powers, Fault<'_>> {
    let mut rest = notation.trim();
    if rest.is_empty() {
        return Err((notation, "the Betza notation is empty".to_owned()));
    }
    let mut powers = Powers::default();
    while !rest.is_empty() {
        rest = term(rest, &mut powers)?.trim_start();
    }
    Ok(powers)
}

/// Reads modifiers, an atom and its range, and gives the text after them.
fn term<'a>(text: &'a str, powers: &mut Powers) -> Result<&'a str, Fault<'a>> {
    let (modifiers, rest) = split_while(text, |letter| letter.is_ascii_lowercase());
    let Some(letter) = rest.chars().next() else {
        let message = format!("{} must stand before an atom, such as `W`", quote(modifiers));
        return Err((modifiers, message));
    };
    let (atom, rest) = rest.split_at(letter.len_utf8());
    let Some(&(_, leaps, rides)) = ATOMS.iter().find(|entry| entry.0 == letter) else {
        let atoms = "W F D N A H C L Z J G K R B Q";
        return Err((atom, format!("{} is not one of Betza's atoms {atoms}", quote(atom))));
    };
    let doubled = rest.strip_prefix(letter);
    let (digits, rest) = split_while(doubled.unwrap_or(rest), |digit| digit.is_ascii_digit());
    let range = match digits.parse() {
        // A hopper rides, since one leap could not pass a hurdle.
        _ if digits.is_empty()
            && !rides
            && doubled.is_none()
            && !modifiers.contains(['p', 'g']) =>
        {
            1
        }
        Ok(range @ 1..) => range,
        // No number, 0, or more steps than any board has.
        _ => ANY_RANGE,
    };
    let directions = directions(modifiers, leaps).map_err(|message| (modifiers, message))?;
    // `i` is for a piece's first move only, with which it never captures.
    if modifiers.contains('i') || (modifiers.contains('m') && !modifiers.contains('c')) {
        return Ok(rest);
    }
    let is_named = |names: &str| names.split(' ').any(|name| directions.contains(&name));
    let ways = WAYS.iter().filter(|way| directions.is_empty() || is_named(way.3));
    for (&(down, right, is_tall, _), &(short, long)) in itertools::iproduct!(ways, leaps) {
        let (rows, cols) = if is_tall { (long, short) } else { (short, long) };
        let step = Move { down: down * rows, right: right * cols, range };
        let whole = &text[..text.len() - rest.len()];
        add(step, modifiers, powers).map_err(|message| (whole, message.to_owned()))?;
    }
    Ok(rest)
}

/// Adds a step as the sort of move that its modifiers make it.
fn add(step: Move, modifiers: &str, powers: &mut Powers) -> Result<(), &'static str> {
    let Move { down, right, range } = step;
    let length = down.abs().max(right.abs());
    let is_lame = modifiers.contains('n') && length > 1;
    if modifiers.contains('j') {
        return Err("the language has no move that needs a piece on its way, as `j` does; \
                    `hop(ride(0, 1, 2))` is `jD`");
    } else if is_lame && (length > 2 || range > 1) {
        return Err("the language has no lame move with several cells on its way; `via` takes one");
    } else if is_lame {
        // Halving towards zero gives the mao's straight step, and the middle of the other leaps.
        powers.lame.push(LameStep { down, right, via: [down / 2, right / 2] });
    } else if !modifiers.contains(['p', 'g']) {
        powers.moves.push(step);
    } else if range == ANY_RANGE {
        powers.lines(if modifiers.contains('g') { Hop::Next } else { Hop::Onwards }).push(step);
    } else {
        return Err("dialects differ on where a hopper's range starts; \
                    spell the move out, as in `over(ride(0, 1, 3))`");
    }
    Ok(())
}

fn split_while(text: &str, keep: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|next| !keep(next)).unwrap_or(text.len()))
}

/// The directions among an atom's modifiers, each of one or two letters.
fn directions(modifiers: &str, leaps: &[Leap]) -> Result<Vec<&'static str>, String> {
    let letters = modifiers.replace(MODES, "");
    let is_orthogonal = matches!(leaps, [(0, _)]);
    let is_diagonal = matches!(leaps, [(short, long)] if short == long);
    // On an orthogonal atom the letters of a pair only add up, and on a diagonal one `ffr` is `f`, `fr`.
    let is_known = |name: &&str| match name.as_bytes() {
        [first, second] if is_orthogonal => [first, second].contains(&&b'h'),
        [first, second] => !is_diagonal || first != second,
        _ => true,
    };
    let (mut rest, mut found) = (letters.as_str(), Vec::new());
    while !rest.is_empty() {
        let names = WAYS.iter().flat_map(|way| way.3.split(' ')).filter(is_known);
        let next = names.filter(|name| rest.starts_with(name)).max_by_key(|name| name.len());
        let next =
            next.ok_or_else(|| format!("`{}` is not a modifier of Betza's here", &rest[..1]))?;
        found.push(if is_orthogonal { next.trim_matches('h') } else { next });
        rest = &rest[next.len()..];
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::{ANY_RANGE, Move, powers};

    /// The cells within two steps that a notation attacks, as five rows.
    fn diagram(notation: &str) -> String {
        let moves = powers(notation).unwrap().moves;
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
            ("flN", "..... *.... ..... ..... ....."),
            ("lfN", ".*... ..... ..... ..... ....."),
            ("hrN", "...*. *.... ..... ....* .*..."),
            ("hlN", ".*... ....* ..... *.... ...*."),
            ("fK", "..... .***. ..... ..... ....."),
            ("fhK", "..... .***. .*.*. ..... ....."),
            ("fhW", "..... ..*.. ..... ..... ....."),
            ("fmWfceFifmnD", "..... .*.*. ..... ..... ....."),
            ("iWmnZ", "..... ..... ..... ..... ....."),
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
            let ranges: Vec<_> =
                powers(notation).unwrap().moves.iter().map(|it| it.range).collect();
            assert_eq!(ranges.first(), Some(&range), "{notation}");
            assert!(ranges.iter().all(|&it| it == range), "{notation}");
        }
    }
}

//! A symbol of its own for each kind.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::palette;
use crate::answer::{BLOCKED, Kind, Layout, OPEN, PieceName, WALL};
use crate::problem::Colour;
use crate::text::escape_controls;

/// The name, the letter, and the hollow and solid glyphs.
const CHESSMEN: [(&str, &str, &str, &str); 6] = [
    ("king", "K", "♔", "♚"),
    ("queen", "Q", "♕", "♛"),
    ("rook", "R", "♖", "♜"),
    ("bishop", "B", "♗", "♝"),
    ("knight", "N", "♘", "♞"),
    ("pawn", "P", "♙", "♟"),
];

/// A piece's letter, and its hollow and solid glyphs, if it is drawn as one of chess's own.
fn chessman(piece: &PieceName) -> Option<(&'static str, &'static str, &'static str)> {
    let symbol = piece.symbol.as_deref();
    CHESSMEN.iter().find_map(|&(name, letter, hollow, solid)| {
        let by_name = piece.name == name && symbol.is_none_or(|symbol| symbol == letter);
        (by_name || symbol == Some(hollow) || symbol == Some(solid))
            .then_some((letter, hollow, solid))
    })
}

/// Whether a reader of boards takes this for one piece, and not for terrain or a separator.
fn is_readable(symbol: &str) -> bool {
    let terrain = symbol.chars().all(|c| [OPEN, BLOCKED, WALL].contains(&c));
    let plain = |c: char| c.is_ascii_graphic() && !",;\"'{}[]|".contains(c);
    !terrain && symbol.chars().all(plain)
}

fn are_distinct(symbols: &[String]) -> bool {
    symbols.iter().all_unique()
}

/// One for each piece type, different even without letter case. Stated symbols choose first.
fn letters(pieces: &[PieceName]) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let mut claim = |symbol: &String| is_readable(symbol) && taken.insert(symbol.to_uppercase());
    let stated = |piece: &PieceName| match chessman(piece) {
        Some((letter, ..)) => Some(letter.to_owned()),
        None => piece.symbol.clone(),
    };
    let stated: Vec<_> = pieces.iter().map(|p| stated(p).filter(&mut claim)).collect();
    let choose = |(piece, stated): (&PieceName, Option<String>)| {
        stated.or_else(|| {
            let own = piece.name.chars().filter(char::is_ascii_alphabetic);
            let letters = own.map(|c| c.to_ascii_uppercase()).chain('A'..='Z');
            let numbered = (1..=pieces.len()).map(|number| format!("T{number}"));
            let letters = letters.filter(|&c| c != 'X').map(String::from);
            letters.chain(numbered).find(&mut claim)
        })
    };
    pieces.iter().zip(stated).filter_map(choose).collect()
}

/// Which of two colours is written in lower case and drawn solid, as black is in chess.
fn dark_colour(colours: &[Colour]) -> Option<usize> {
    let [first, second] = colours else {
        return None;
    };
    let first_is_dark = first.name() == Some("black") || second.name() == Some("white");
    Some(usize::from(!first_is_dark))
}

/// What follows a piece's symbol to tell its colour: an initial, or else a number.
fn colour_tags(colours: &[Colour]) -> Vec<String> {
    if colours.len() == 1 {
        return vec![String::new()];
    }
    let initial = |colour: &Colour| colour.name()?.get(..1).map(str::to_owned);
    let initials: Option<Vec<_>> = colours.iter().map(initial).collect();
    initials
        .filter(|initials| are_distinct(initials))
        .unwrap_or_else(|| (1..=colours.len()).map(|n| n.to_string()).collect())
}

/// Plain ASCII, one for each kind: `Q`, or `Q` and `q` for two colours, or `Q1`, `Q2`, `Q3`.
pub(crate) fn plain(layout: &Layout) -> Vec<String> {
    let letters = letters(&layout.pieces);
    let tags = colour_tags(&layout.colours);
    let each = |symbol: &dyn Fn(&Kind) -> String| layout.kinds.iter().map(symbol).collect();
    let by_case = dark_colour(&layout.colours).map(|dark| {
        each(&|kind| match kind.colour == Some(dark) {
            true => letters[kind.piece].to_lowercase(),
            false => letters[kind.piece].to_uppercase(),
        })
    });
    let by_tag = each(&|kind| letters[kind.piece].clone() + kind.colour.map_or("", |c| &tags[c]));
    let works = |all: &Vec<String>| are_distinct(all) && all.iter().all(|s| is_readable(s));
    let numbered = || (1..=layout.kinds.len()).map(|n| format!("T{n}")).collect();
    by_case.into_iter().chain([by_tag]).find(works).unwrap_or_else(numbered)
}

/// For eyes: chess glyphs and the user's own symbols. If `painted`, paint tells two colours apart.
pub(crate) fn pictorial(layout: &Layout, painted: bool) -> Vec<String> {
    if layout.has_digits() {
        return layout
            .kinds
            .iter()
            .map(|kind| kind.colour.map_or(0, |colour| colour + 1).to_string())
            .collect();
    }
    let plain = plain(layout);
    let dark = dark_colour(&layout.colours);
    let tags = colour_tags(&layout.colours);
    let each = |painted: bool| -> Vec<String> {
        let symbol = |(kind, plain): (&Kind, &String)| {
            let piece = &layout.pieces[kind.piece];
            let tag = kind.colour.map_or("", |colour| &tags[colour]);
            let own = piece.symbol.as_deref().filter(|symbol| !symbol.is_ascii());
            match (chessman(piece), own) {
                (Some((_, _, solid)), _) if dark.is_none() => format!("{solid}{tag}"),
                (Some((_, _, solid)), _) if painted || kind.colour == dark => solid.to_owned(),
                (Some((_, hollow, _)), _) => hollow.to_owned(),
                (None, Some(own)) => format!("{}{tag}", escape_controls(own)),
                (None, None) => plain.clone(),
            }
        };
        layout.kinds.iter().zip(&plain).map(symbol).collect()
    };
    if are_distinct(&each(false)) { each(painted) } else { plain }
}

/// How a kind is drawn in a picture, where paint tells its colour.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Figure {
    Digit(String),
    Chessman {
        hollow: &'static str,
        solid: &'static str,
    },
    /// A symbol that is a picture by itself, such as a star.
    Sign(String),
    /// The whole cell is filled.
    Shade,
    /// A disc, with any letters on it.
    Counter(String),
}

pub(super) fn figures(layout: &Layout) -> Vec<Figure> {
    let (letters, is_alone) = (letters(&layout.pieces), layout.pieces.len() == 1);
    // Paints repeat after so many colours, and letters must then tell them apart.
    let is_painted = layout.colours.len() <= palette::PIECE_PAINTS;
    let figure = |(kind, symbol): (&Kind, String)| {
        let piece = &layout.pieces[kind.piece];
        let is_picture = |sign: &str| !sign.is_ascii() && !sign.chars().any(char::is_alphanumeric);
        match (chessman(piece), piece.symbol.as_deref()) {
            _ if layout.has_digits() => Figure::Digit(symbol),
            _ if !is_painted => Figure::Counter(symbol),
            (Some((_, hollow, solid)), _) => Figure::Chessman { hollow, solid },
            (_, Some("#" | "■")) => Figure::Shade,
            (_, Some("*")) if layout.colours.is_empty() => Figure::Sign("★".to_owned()),
            (_, Some(sign)) if is_picture(sign) && layout.colours.is_empty() => {
                Figure::Sign(sign.to_owned())
            }
            (_, Some(sign)) if !sign.is_ascii() => Figure::Counter(sign.to_owned()),
            _ if piece.name == "stone"
                || (is_alone && layout.markings.is_grid && piece.symbol.is_none()) =>
            {
                Figure::Counter(String::new())
            }
            _ => Figure::Counter(letters[kind.piece].clone()),
        }
    };
    layout.kinds.iter().zip(pictorial(layout, true)).map(figure).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(pieces: &[(&str, Option<&str>)], colours: &[&str]) -> Layout {
        let kinds = (0..pieces.len()).flat_map(|piece| {
            (0..colours.len().max(1))
                .map(move |colour| Kind { piece, colour: (!colours.is_empty()).then_some(colour) })
        });
        let piece = |&(name, symbol): &(&str, Option<&str>)| PieceName {
            name: name.to_owned(),
            symbol: symbol.map(str::to_owned),
        };
        Layout {
            kinds: kinds.collect(),
            pieces: pieces.iter().map(piece).collect(),
            colours: colours.iter().map(|&name| Colour::Named(name.to_owned())).collect(),
            ..Layout::default()
        }
    }

    #[test]
    fn clashing_pieces_get_other_letters() {
        let pieces = [("kraken", None), ("king", None), ("elf", Some("k")), ("象", Some("象"))];
        assert_eq!(plain(&layout(&pieces, &[])), ["R", "K", "E", "A"]);
        assert_eq!(pictorial(&layout(&pieces, &[]), false), ["R", "♚", "E", "象"]);
    }

    #[test]
    fn no_piece_looks_like_terrain() {
        assert_eq!(plain(&layout(&[("hash", Some("#"))], &[])), ["H"]);
        assert_eq!(plain(&layout(&[("ex", Some("X"))], &["red", "blue"])), ["Xr", "Xb"]);
    }

    #[test]
    fn colours_show_by_case_initial_or_number() {
        let queens = |colours| layout(&[("queen", None)], colours);
        assert_eq!(plain(&queens(&["black", "white"])), ["q", "Q"]);
        assert_eq!(pictorial(&queens(&["black", "white"]), false), ["♛", "♕"]);
        assert_eq!(plain(&queens(&["red", "green", "blue"])), ["Qr", "Qg", "Qb"]);
        assert_eq!(plain(&queens(&["red", "black", "blue"])), ["Q1", "Q2", "Q3"]);
        assert_eq!(plain(&layout(&[("star", Some("*"))], &["a", "b"])), ["*a", "*b"]);
    }
}

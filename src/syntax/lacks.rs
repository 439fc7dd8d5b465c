//! What people ask for that the language does not have. A refusal then says so, and blames no name.

use crate::text::{Error, ErrorKind, Source, Span};

/// The words that ask for something, what that is, and the nearest thing that can be said.
const LACKS: [(&str, &str, &str); 14] = [
    (
        "connected connect connectivity contiguous disconnected",
        "rule that pieces or cells are connected",
        "a connected group of a known size can be one piece, as in `piece island = shapes(4)`",
    ),
    (
        "loop path tour cycle route",
        "paths, loops or tours",
        "rules speak of where pieces stand and what they attack, and not of an order among them",
    ),
    (
        "adjacent touching touch touches neighbours neighbors neighbouring neighboring beside",
        "word for neighbours",
        "count them with `around`, as in `require 0 stones around each stone by king`",
    ),
    (
        "different alldifferent alldiff all_different unique distinct",
        "rule that values differ",
        "let colours stand for the values, as in `require at most 1 piece per (colour, row)`",
    ),
    (
        "diagonal diagonals diag antidiagonal",
        "word for diagonals",
        "they are the values of `row - col` and of `row + col`, as in `per row - col, row + col`",
    ),
    (
        "box boxes subgrid quadrant",
        "word for the boxes of a board",
        "those of 3 x 3 cells are `per ((row - 1) / 3, (col - 1) / 3)`; a `grid` can draw others",
    ),
    (
        "distance dist apart",
        "distances between pieces",
        "pieces keep apart if their moves attack the cells that are too near, as with `king`",
    ),
    (
        "forbid avoid exclude prohibit",
        "statement that forbids",
        "require none, as in `require 0 queens at a1`, or `block` the cells",
    ),
    (
        "sum product average",
        "sums or products in its rules",
        "`require` counts pieces or cells; `maximize`, `minimize` and `count by` total a value",
    ),
    (
        "attacks attacked attackers covered uncovered unattacked",
        "value for the attacks in a solution",
        "bound them, as in `require 2 queens attacking each empty cell`, or count marker pieces",
    ),
    (
        "then else elif unless",
        "conditional statements or values",
        "a comparison is 1 or 0, as in `3 * (row == 1)`, and `where` selects cells",
    ),
    (
        "while forall foreach",
        "loops but `for`",
        "it follows a statement, as in `block at (i, i) for i in 1..4`",
    ),
    (
        "hex hexagon hexagonal triangular cube 3d",
        "boards but rectangles",
        "docs/recipes.md lays hexagonal and 3-D boards out on one",
    ),
    (
        "klein mobius moebius möbius sphere projective",
        "twisted or spherical boards",
        "edges can be joined as a `torus` or a `cylinder`",
    ),
];

/// The refusal of the word at `span`, if it asks for something that the language lacks.
pub(crate) fn lacking(source: &Source, span: Span) -> Option<Error> {
    lacking_as(&source.slice(span).to_lowercase(), source, span)
}

/// The same, for text that asks for what `word` does.
pub(super) fn lacking_as(word: &str, source: &Source, span: Span) -> Option<Error> {
    let (_, what, hint) = LACKS.iter().find(|entry| entry.0.split(' ').any(|it| it == word))?;
    let message = format!("the language has no {what}");
    Some(source.error(ErrorKind::Syntax, span, message).with_hint(*hint))
}

/// The refusal of a call to the name at `span`.
pub(super) fn no_function(source: &Source, span: Span) -> Error {
    let name = crate::text::quote(source.slice(span));
    let message = format!("the language has no function {name}");
    lacking(source, span).unwrap_or_else(|| {
        source.error(ErrorKind::Syntax, span, message).with_hint(
            "the functions are `abs`, `min`, `max`, `gcd`, `isqrt` and `sum`, and `a ^ b` is a power",
        )
    })
}

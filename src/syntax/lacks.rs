//! What people ask for that the language does not have, or says in another way. A refusal then says
//! so, and blames no name.

use crate::text::{Error, ErrorKind, Source, Span};

/// The words that ask for something, what that is, and the nearest thing that can be said.
const LACKS: &[(&str, &str, &str)] = &[
    (
        "empty vacant unoccupied",
        "count of empty cells",
        "count the pieces, as in `require 4 pieces around each stone by wazir`, or write `forbid stones and not pieces[row, col + 1]`",
    ),
    (
        "product average",
        "products or averages of the pieces",
        "`sum` bounds a total, and `forbid colour * colour[row, col + 1] != 12 at a1` a product",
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
        "lay it out on one, as docs/recipes.md does: a hexagon of side 3 is `board 5` with `block where abs(row - col) >= 3`",
    ),
    (
        "klein mobius moebius möbius sphere projective",
        "twisted or spherical boards",
        "edges can be joined as a `torus` or a `cylinder`",
    ),
];

/// The words that ask for what a statement says, which statement that is, and how it is written.
const STATEMENTS: &[(&str, &str, &str)] = &[
    (
        "connected connect connectivity contiguous disconnected",
        "that pieces or cells are connected is said with the `connect` statement",
        "write `connect stones` or `connect empty cells` on a line of its own",
    ),
    (
        "loop loops path paths tour cycle route",
        "a loop, a path or a tour is made with the `connect` statement",
        "place pieces and link them, as in `place any stones` and then `connect stones as a loop`",
    ),
    (
        "forbid avoid exclude prohibit",
        "a pattern is ruled out with the `forbid` statement",
        "write a condition after it, as in `forbid stones and stones[row, col + 1]`",
    ),
    (
        "sum add",
        "a total is bounded with the `sum` statement",
        "as in `sum colour to 15 per row`; `maximize` and `minimize` add up their value anyway",
    ),
];

/// The refusal of the word at `span`, if it asks for something that the language lacks.
pub(crate) fn lacking(source: &Source, span: Span) -> Option<Error> {
    lacking_as(&source.slice(span).to_lowercase(), source, span)
}

/// The same, for text that asks for what `word` does.
pub(super) fn lacking_as(word: &str, source: &Source, span: Span) -> Option<Error> {
    let asks = |entry: &&(&str, &str, &str)| entry.0.split(' ').any(|it| it == word);
    let lack = LACKS.iter().find(asks).map(|it| (format!("the language has no {}", it.1), it.2));
    let statement = || STATEMENTS.iter().find(asks).map(|it| (it.1.to_owned(), it.2));
    let (message, hint) = lack.or_else(statement)?;
    Some(source.error(ErrorKind::Syntax, span, message).with_hint(hint))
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

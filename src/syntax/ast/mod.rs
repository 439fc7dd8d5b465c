//! A `.q` file as written.

mod expr;
mod piece;

use std::sync::Arc;

use crate::text::Span;
pub(crate) use expr::{Expr, Function, Operator, Term, Word};
pub(crate) use piece::{Figure, FigureForm, Freedom, Hop, Movement, Moves, Piece, Stride, Via};

#[derive(Clone, Debug)]
pub(crate) struct File {
    pub statements: Vec<Statement>,
    /// How many times a [`Name`] occurs.
    pub name_count: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    /// With its `for`.
    pub span: Span,
    pub form: Form,
    pub repeat: Option<Loop>,
}

/// `for NAME in A..B, … if EXPR`, after a statement or in `sum(…)`. Its names occur as [`Term::Local`].
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub span: Span,
    /// How many names the loops around it have. Its own are numbered from there.
    pub outer_names: usize,
    pub ranges: Vec<Range>,
    pub condition: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) struct Range {
    pub name: Name,
    pub ends: [Expr; 2],
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Let(Name, Expr),
    /// The span is the text between the braces, here and in `Data` and [`BoardSize::Picture`].
    Grid(Name, Span),
    Input(Input),
    Data(Span),
    Board(BoardSize, Edges),
    Block(Cells),
    Wall(Cells),
    NamedColours(Vec<Name>),
    NumberedColours(Expr),
    Piece(Piece),
    Use(Text),
    Place(Place),
    Fix(Group, Cells),
    Require(Require),
    Tally(Box<Tally>),
    Balance(Counted, Counted),
    Forbid(Arc<Expr>, Cells),
    Connect(Box<Connect>),
    Cover(Cells),
    Ignore(Pairs),
    Shield(Group),
    Symmetric(Vec<Symmetry>),
    Goal(Goal),
    Objective(Objective),
    Print(Print),
}

#[derive(Clone, Debug)]
pub(crate) struct Name {
    /// Lower case.
    pub text: String,
    pub span: Span,
    /// Numbers the occurrences of names in one file, so that later stages can keep a table of them.
    pub index: usize,
}

/// Quoted text. The span includes the quotes.
#[derive(Clone, Debug)]
pub(crate) struct Text {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Input {
    /// What is read once.
    pub header: Vec<Item>,
    pub repeat: Option<Repeat>,
}

#[derive(Clone, Debug)]
pub(crate) struct Repeat {
    pub count: Option<Expr>,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub(crate) enum Item {
    Number(Name),
    Table {
        name: Name,
        size: Option<[Expr; 2]>,
        content: Content,
    },
    /// `NAME[K] cells`.
    CellList {
        name: Name,
        length: Expr,
        /// The number of the first row and column.
        origin: i64,
    },
    /// `NAME[K]`.
    Numbers {
        name: Name,
        length: Expr,
    },
    StopIf(Expr),
}

/// What the cells of a table in the data are.
#[derive(Clone, Debug)]
pub(crate) enum Content {
    Integers,
    Characters(Text),
    Labels,
}

#[derive(Clone, Debug)]
pub(crate) enum BoardSize {
    /// A side, or the name of a grid.
    Like(Expr),
    Rectangle([Expr; 2]),
    Picture(Span),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Edges {
    Apart,
    Cylinder,
    Torus,
}

#[derive(Clone, Debug)]
pub(crate) enum Cells {
    All,
    At(Vec<Cell>),
    Where(Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub span: Span,
    /// The row and column. Without them, the span holds a cell in chess style.
    pub coordinates: Option<[Expr; 2]>,
}

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub amount: Amount,
    pub group: Group,
    /// The words `of each colour`.
    pub each_colour: Option<Span>,
    pub cells: Cells,
}

/// A `require` or a `sum` over some cells.
#[derive(Clone, Debug)]
pub(crate) struct Require {
    pub amount: Amount,
    pub counted: Counted,
    pub keys: Vec<Key>,
    pub cells: Cells,
}

/// A `require` or a `sum` with `attacking`, `attacked by` or `around`.
#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub amount: Amount,
    pub counted: Counted,
    pub relation: Relation,
    pub target: Target,
    pub cells: Cells,
}

#[derive(Clone, Debug)]
pub(crate) enum Relation {
    Attacking,
    AttackedBy,
    Around(Moves),
}

#[derive(Clone, Debug)]
pub(crate) enum Target {
    Cell,
    EmptyCell,
    Group(Group),
}

#[derive(Clone, Debug)]
pub(crate) struct Connect {
    /// Nothing for `empty cells`, which have no route.
    pub group: Option<Group>,
    /// What follows `by`.
    pub moves: Option<Moves>,
    pub route: Option<Route>,
}

#[derive(Clone, Debug)]
pub(crate) enum Route {
    Loop,
    Path { ending: Option<Cells> },
}

/// What a `require` counts, or what a `sum` adds up.
#[derive(Clone, Debug)]
pub(crate) struct Counted {
    pub group: Group,
    /// Whether it says `cells of`.
    pub cells: bool,
    /// In a `sum`, whose group is all pieces: what each piece adds.
    pub value: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) enum Amount {
    Any,
    Exactly(Expr),
    AtLeast(Expr),
    AtMost(Expr),
    Range([Expr; 2]),
}

/// The kinds that every one of the names fits, and that have the colour.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub span: Span,
    /// At most two.
    pub names: Vec<Name>,
    pub ends_in_pieces: bool,
    /// What follows `of colour`.
    pub colour: Option<Box<Expr>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Key {
    pub span: Span,
    pub parts: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) enum Pairs {
    All,
    Within(Group),
    Between(Group, Group),
    Colours { within: bool, span: Span },
    Types { within: bool },
}

#[derive(Clone, Debug)]
pub(crate) enum Goal {
    Count(Box<Count>),
    Find(Option<Expr>),
    First(Expr),
    All,
}

#[derive(Clone, Debug)]
pub(crate) struct Count {
    pub distinct: bool,
    pub under: Vec<Symmetry>,
    pub by: Option<Expr>,
    pub modulus: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) struct Objective {
    pub maximizes: bool,
    pub sum: Expr,
}

#[derive(Clone, Debug)]
pub(crate) struct Symmetry {
    pub span: Span,
    pub motion: Motion,
}

#[derive(Clone, Debug)]
pub(crate) enum Motion {
    Turns,
    Flips,
    Shifts,
    HalfTurn,
    QuarterTurn,
    Colours,
    /// The row and the column to which a cell goes.
    Map([Expr; 2]),
}

#[derive(Clone, Debug)]
pub(crate) struct Print {
    pub text: Vec<Chunk>,
    pub otherwise: Option<Vec<Chunk>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Chunk {
    Text(String),
    /// What stands between braces.
    Field(Name),
}

impl Amount {
    pub fn exprs(&self) -> &[Expr] {
        match self {
            Self::Any => &[],
            Self::Exactly(it) | Self::AtLeast(it) | Self::AtMost(it) => std::slice::from_ref(it),
            Self::Range(ends) => ends,
        }
    }
}

impl Cells {
    /// What follows `where`.
    pub fn condition(&self) -> Option<&Expr> {
        match self {
            Self::Where(condition) => Some(condition),
            Self::All | Self::At(_) => None,
        }
    }
}

impl Form {
    /// The cells of a statement that a `for` can repeat.
    pub fn cells(&self) -> Option<&Cells> {
        match self {
            Self::Block(cells) | Self::Wall(cells) | Self::Cover(cells) => Some(cells),
            Self::Fix(_, cells) | Self::Forbid(_, cells) => Some(cells),
            Self::Place(place) => Some(&place.cells),
            Self::Connect(_) => Some(&Cells::All),
            Self::Require(require) => Some(&require.cells),
            Self::Tally(tally) => Some(&tally.cells),
            _ => None,
        }
    }
}

impl Loop {
    /// The most names that a `for` and those around it may have.
    pub const MAX_NAMES: usize = 8;

    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.ranges.iter().flat_map(|range| &range.ends).chain(&self.condition)
    }
}

impl Input {
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.header.iter().chain(self.repeat.iter().flat_map(|repeat| &repeat.items))
    }

    /// The names that it defines.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.items().filter_map(|item| match item {
            Item::Number(name)
            | Item::Table { name, .. }
            | Item::CellList { name, .. }
            | Item::Numbers { name, .. } => Some(name),
            Item::StopIf(_) => None,
        })
    }
}

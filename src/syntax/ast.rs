//! A `.q` file as written.

use crate::source::Span;

#[derive(Clone, Debug)]
pub(crate) struct File {
    pub statements: Vec<Statement>,
    /// How many times a [`Name`] occurs.
    pub name_count: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub span: Span,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Let(Name, Expr),
    /// The span is the text between the braces, here and in `Data` and [`Shape::Picture`].
    Grid(Name, Span),
    Input(Input),
    Data(Span),
    Board(Shape, Edges),
    Block(Cells),
    Wall(Cells),
    NamedColours(Vec<Name>),
    NumberedColours(Expr),
    Piece(Piece),
    Use(Text),
    Place(Place),
    Fix(Group, Cells),
    Require(Require),
    Balance(Group, Group),
    Cover(Cells),
    Ignore(Pairs),
    Goal(Goal),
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
    List {
        name: Name,
        length: Expr,
        /// The number of the first row and column.
        origin: i64,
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
pub(crate) enum Shape {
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
pub(crate) struct Piece {
    pub name: Name,
    pub symbol: Option<Text>,
    pub moves: Vec<Movement>,
    pub moves_span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Movement {
    Stride(Box<Stride>),
    Betza(Text),
    Piece(Name),
    Nothing,
}

/// A `leap`, `ride`, `step` or `ray`.
#[derive(Clone, Debug)]
pub(crate) struct Stride {
    pub span: Span,
    pub offset: [Expr; 2],
    pub in_every_direction: bool,
    pub repeats: bool,
    pub limit: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub amount: Amount,
    pub group: Group,
    /// The words `of each colour`.
    pub each_colour: Option<Span>,
    pub cells: Cells,
}

#[derive(Clone, Debug)]
pub(crate) struct Require {
    pub amount: Amount,
    pub group: Group,
    pub keys: Vec<Key>,
    pub cells: Cells,
}

#[derive(Clone, Debug)]
pub(crate) enum Amount {
    Any,
    Exactly(Expr),
    AtLeast(Expr),
    AtMost(Expr),
    Range([Expr; 2]),
}

/// The kinds that every one of the names fits.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub span: Span,
    /// At most two.
    pub names: Vec<Name>,
    pub ends_in_pieces: bool,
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
    Count,
    Distinct,
    Find(Option<Expr>),
    All,
    Maximize(Expr),
    Minimize(Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub span: Span,
    pub term: Term,
}

#[derive(Clone, Debug)]
pub(crate) enum Term {
    Integer(i64),
    Label(String),
    Name(Name),
    Word(Word),
    Bracketed(Box<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Call(Function, Vec<Expr>),
    /// Applied from left to right. It is a list so that a long sum is not a deep tree.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
}

/// A reserved word that has a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Word {
    Rows,
    Cols,
    Row,
    Col,
    Colour,
    Pieces,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Abs,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Times,
    Divide,
    Remainder,
    Plus,
    Minus,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    And,
    Or,
}

impl Operator {
    pub fn is_logical(self) -> bool {
        matches!(self, Self::And | Self::Or)
    }

    pub fn is_comparison(self) -> bool {
        use Operator::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
        matches!(self, Equal | Unequal | Less | AtMost | Greater | AtLeast)
    }
}

impl Expr {
    pub fn without_brackets(&self) -> &Self {
        match &self.term {
            Term::Bracketed(inner) => inner.without_brackets(),
            _ => self,
        }
    }

    /// The operator that is applied last.
    pub fn outer_operator(&self) -> Option<Operator> {
        match &self.term {
            Term::Chain(_, links) => links.last().map(|&(operator, _)| operator),
            _ => None,
        }
    }

    /// The expressions directly inside this one.
    pub fn operands(&self) -> impl Iterator<Item = &Self> {
        let (first, links): (&[Self], &[(Operator, Self)]) = match &self.term {
            Term::Bracketed(inner) | Term::Negate(inner) | Term::Not(inner) => {
                (std::slice::from_ref(inner), &[])
            }
            Term::Call(_, arguments) => (arguments, &[]),
            Term::Chain(first, links) => (std::slice::from_ref(first), links),
            Term::Integer(_) | Term::Label(_) | Term::Name(_) | Term::Word(_) => (&[], &[]),
        };
        first.iter().chain(links.iter().map(|(_, operand)| operand))
    }

    /// Whether it needs no name or word to have a value.
    pub fn is_constant(&self) -> bool {
        !matches!(self.term, Term::Name(_) | Term::Word(_))
            && self.operands().all(Self::is_constant)
    }
}

impl Input {
    /// The names that it defines.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        let repeated = self.repeat.iter().flat_map(|repeat| &repeat.items);
        self.header.iter().chain(repeated).filter_map(|item| match item {
            Item::Number(name) | Item::Table { name, .. } | Item::List { name, .. } => Some(name),
            Item::StopIf(_) => None,
        })
    }
}

//! Statements, from the parse tree.

use super::Rule;
use super::ast::{
    Amount, Cell, Cells, Content, Edges, Expr, Form, Goal, Group, Input, Item, Key, Movement, Name,
    Pairs, Piece, Place, Repeat, Require, Shape, Statement, Stride,
};
use super::tree::{Builder, Node};
use crate::error::Result;

impl Builder<'_> {
    pub fn statement(&mut self, node: &Node) -> Result<Statement> {
        let form = match node.rule() {
            Rule::let_statement => Form::Let(self.name_in(node), self.expr_in(node)?),
            Rule::grid => Form::Grid(self.name_in(node), self.inside(&node.get(Rule::braces))),
            Rule::input => Form::Input(self.input(node)?),
            Rule::data => Form::Data(self.inside(&node.get(Rule::braces))),
            Rule::board => Form::Board(self.shape(node)?, edges(node)),
            Rule::block => Form::Block(self.cells_in(node)?),
            Rule::wall => Form::Wall(self.cells_in(node)?),
            Rule::colours if node.has(Rule::name) => Form::NamedColours(self.names(node)),
            Rule::colours => Form::NumberedColours(self.expr_in(node)?),
            Rule::piece => Form::Piece(self.piece(node)?),
            Rule::use_statement => Form::Use(self.text(&node.get(Rule::text))),
            Rule::place => Form::Place(self.place(node)?),
            Rule::fix => Form::Fix(self.group_in(node, 0), self.cells_in(node)?),
            Rule::require => Form::Require(self.require(node)?),
            Rule::balance => Form::Balance(self.group_in(node, 0), self.group_in(node, 1)),
            Rule::cover => Form::Cover(self.cells_in(node)?),
            Rule::ignore => Form::Ignore(self.pairs(node)),
            _ => Form::Goal(self.goal(node)?),
        };
        let span = self.span(node);
        Ok(Statement { span, form })
    }

    fn name_in(&mut self, parent: &Node) -> Name {
        self.name(&parent.get(Rule::name))
    }

    fn expr_in(&mut self, parent: &Node) -> Result<Expr> {
        self.expr(&parent.get(Rule::expr))
    }

    /// The expressions among a node's children, if they are two.
    fn two_exprs_in(&mut self, parent: &Node) -> Result<Option<[Expr; 2]>> {
        if parent.all(Rule::expr).count() != 2 {
            return Ok(None);
        }
        Ok(self.exprs(parent)?.try_into().ok())
    }

    fn input(&mut self, node: &Node) -> Result<Input> {
        let (mut header, mut repeat) = (Vec::new(), None);
        for item in node.all(Rule::item).map(|item| item.first()) {
            if repeat.is_some() {
                let message = "nothing can follow `repeat`, which must be the last item";
                return Err(self.error(self.span(&item), message));
            }
            match item.rule() {
                Rule::repeat => repeat = Some(self.repeat(&item)?),
                Rule::stop => {
                    let message = "`stop if` belongs inside `repeat { ... }`";
                    return Err(self.error(self.span(&item), message));
                }
                _ => header.push(self.item(&item)?),
            }
        }
        Ok(Input { header, repeat })
    }

    fn repeat(&mut self, node: &Node) -> Result<Repeat> {
        let count = self.exprs(node)?.pop();
        let items = node.all(Rule::item).map(|item| self.item(&item.first()));
        let items = items.collect::<Result<_>>()?;
        Ok(Repeat { count, items })
    }

    fn item(&mut self, node: &Node) -> Result<Item> {
        Ok(match node.rule() {
            Rule::name => Item::Number(self.name(node)),
            Rule::stop => Item::StopIf(self.expr_in(node)?),
            Rule::table => Item::Table {
                name: self.name_in(node),
                size: self.two_exprs_in(node)?,
                content: self.content(node)?,
            },
            Rule::list => Item::List {
                name: self.name_in(node),
                length: self.expr_in(node)?,
                origin: (node.find(Rule::origin)).map_or(1, |from| (from.text() == "1").into()),
            },
            _ => {
                let keyword = self.span(&node.first());
                return Err(self.error(keyword, "one `repeat` cannot be inside another"));
            }
        })
    }

    fn content(&self, table: &Node) -> Result<Content> {
        match table.find(Rule::text).map(|node| self.text(&node)) {
            Some(set) if set.text.is_empty() => {
                Err(self.error(set.span, "the set of characters is empty"))
            }
            Some(set) => Ok(Content::Characters(set)),
            None if table.has(Rule::kw_labels) => Ok(Content::Labels),
            None => Ok(Content::Integers),
        }
    }

    fn shape(&mut self, board: &Node) -> Result<Shape> {
        if let Some(picture) = board.find(Rule::braces) {
            return Ok(Shape::Picture(self.inside(&picture)));
        }
        Ok(match self.two_exprs_in(board)? {
            Some(sides) => Shape::Rectangle(sides),
            None => Shape::Like(self.expr_in(board)?),
        })
    }

    fn cells_in(&mut self, parent: &Node) -> Result<Cells> {
        let Some(node) = parent.find(Rule::cells) else {
            return Ok(Cells::All);
        };
        if node.first().rule() == Rule::kw_where {
            return Ok(Cells::Where(self.expr_in(&node)?));
        }
        let cells = node.all(Rule::cell).map(|cell| {
            Ok(Cell { span: self.span(&cell), coordinates: self.two_exprs_in(&cell)? })
        });
        Ok(Cells::At(cells.collect::<Result<_>>()?))
    }

    fn piece(&mut self, node: &Node) -> Result<Piece> {
        let symbol = node.find(Rule::text).map(|symbol| self.text(&symbol));
        if let Some(blank) = symbol.as_ref().filter(|it| it.text.trim().is_empty()) {
            return Err(self.error(blank.span, "a piece's symbol cannot be blank"));
        }
        let name = self.name_in(node);
        let list = node.get(Rule::moves);
        let moves = list.all(Rule::movement).map(|it| self.movement(&it));
        Ok(Piece {
            name,
            symbol,
            moves: moves.collect::<Result<_>>()?,
            moves_span: self.span(&list),
        })
    }

    fn movement(&mut self, node: &Node) -> Result<Movement> {
        Ok(match node.first().rule() {
            Rule::kw_betza => Movement::Betza(self.text(&node.get(Rule::text))),
            Rule::kw_nothing => Movement::Nothing,
            Rule::name => Movement::Piece(self.name_in(node)),
            _ => Movement::Stride(Box::new(self.stride(node)?)),
        })
    }

    fn stride(&mut self, node: &Node) -> Result<Stride> {
        let (span, keyword) = (self.span(node), node.first());
        let repeats = matches!(keyword.rule(), Rule::kw_ride | Rule::kw_ray);
        let mut arguments = self.exprs(node)?;
        let limit = (repeats && arguments.len() == 3).then(|| arguments.remove(2));
        let offset = arguments.try_into().map_err(|_| {
            let name = keyword.text().to_ascii_lowercase();
            let third = if repeats { ", and perhaps the most steps" } else { "" };
            self.error(span, format!("`{name}` takes two distances{third}"))
        })?;
        Ok(Stride {
            span,
            offset,
            in_every_direction: matches!(keyword.rule(), Rule::kw_leap | Rule::kw_ride),
            repeats,
            limit,
        })
    }

    fn place(&mut self, node: &Node) -> Result<Place> {
        let each_colour = node.find(Rule::kw_of).zip(node.find(Rule::kw_colour));
        Ok(Place {
            amount: self.amount(&node.get(Rule::amount))?,
            group: self.group_in(node, 0),
            each_colour: each_colour.map(|(of, colour)| self.span(&of).to(self.span(&colour))),
            cells: self.cells_in(node)?,
        })
    }

    fn require(&mut self, node: &Node) -> Result<Require> {
        let amount = self.amount(&node.get(Rule::amount))?;
        let group = self.group_in(node, 0);
        let keys = node
            .all(Rule::key)
            .map(|key| Ok(Key { span: self.span(&key), parts: self.exprs(&key)? }));
        Ok(Require {
            amount,
            group,
            keys: keys.collect::<Result<_>>()?,
            cells: self.cells_in(node)?,
        })
    }

    fn amount(&mut self, node: &Node) -> Result<Amount> {
        Ok(match self.two_exprs_in(node)? {
            Some(ends) => Amount::Range(ends),
            None if node.has(Rule::kw_any) => Amount::Any,
            None if node.has(Rule::kw_least) => Amount::AtLeast(self.expr_in(node)?),
            None if node.has(Rule::kw_most) => Amount::AtMost(self.expr_in(node)?),
            None => Amount::Exactly(self.expr_in(node)?),
        })
    }

    fn group_in(&mut self, parent: &Node, position: usize) -> Group {
        let node = parent.all(Rule::group).nth(position);
        let node = node.expect("the grammar requires this group");
        Group {
            span: self.span(&node),
            names: self.names(&node),
            ends_in_pieces: node.has(Rule::kw_pieces),
        }
    }

    fn pairs(&mut self, node: &Node) -> Pairs {
        let within = node.has(Rule::kw_within);
        if let Some(colours) = node.find(Rule::kw_colours) {
            let span = self.span(&colours);
            Pairs::Colours { within, span }
        } else if node.has(Rule::kw_types) {
            Pairs::Types { within }
        } else if within {
            Pairs::Within(self.group_in(node, 0))
        } else if node.has(Rule::kw_between) {
            Pairs::Between(self.group_in(node, 0), self.group_in(node, 1))
        } else {
            Pairs::All
        }
    }

    fn goal(&mut self, node: &Node) -> Result<Goal> {
        Ok(match node.rule() {
            Rule::count if node.has(Rule::kw_distinct) => Goal::Distinct,
            Rule::count => Goal::Count,
            Rule::find if node.has(Rule::kw_all) => Goal::All,
            Rule::find => Goal::Find(self.exprs(node)?.pop()),
            Rule::maximize => Goal::Maximize(self.expr_in(node)?),
            _ => Goal::Minimize(self.expr_in(node)?),
        })
    }
}

fn edges(board: &Node) -> Edges {
    if board.has(Rule::kw_torus) {
        Edges::Torus
    } else if board.has(Rule::kw_cylinder) {
        Edges::Cylinder
    } else {
        Edges::Apart
    }
}

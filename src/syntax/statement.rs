//! Statements, from the parse tree.

use super::Rule;
use super::ast::{
    Amount, BoardSize, Cell, Cells, Connect, Content, Counted, Edges, Expr, Form, Group, Input,
    Item, Key, Loop, Objective, Pairs, Place, Range, Relation, Repeat, Require, Route, Statement,
    Tally, Target,
};
use super::tree::{Builder, Node};
use crate::text::{ErrorKind, Result, quote};

impl Builder<'_> {
    pub fn statement(&mut self, node: &Node, repetition: Option<&Node>) -> Result<Statement> {
        self.locals.clear();
        let repeat = repetition.map(|it| self.repetition_of(node.rule(), it)).transpose()?;
        let form = match node.rule() {
            Rule::let_statement => Form::Let(self.name_in(node), self.expr_in(node)?),
            Rule::grid => Form::Grid(self.name_in(node), self.inside(&node.get(Rule::braces))),
            Rule::input => Form::Input(self.input(node)?),
            Rule::data => Form::Data(self.inside(&node.get(Rule::braces))),
            Rule::board => Form::Board(self.board_size(node)?, edges(node)),
            Rule::block => Form::Block(self.cells_in(node)?),
            Rule::wall => Form::Wall(self.cells_in(node)?),
            Rule::colours if node.has(Rule::name) => Form::NamedColours(self.names(node)),
            Rule::colours => Form::NumberedColours(self.expr_in(node)?),
            Rule::piece => Form::Piece(self.piece(node)?),
            Rule::use_statement => Form::Use(self.text(&node.get(Rule::text))),
            Rule::place => Form::Place(self.place(node)?),
            Rule::fix => Form::Fix(self.group_in(node, 0)?, self.cells_in(node)?),
            Rule::require | Rule::sum if node.has(Rule::target) => {
                Form::Tally(Box::new(self.tally(node)?))
            }
            Rule::require | Rule::sum => Form::Require(self.require(node)?),
            Rule::balance => Form::Balance(self.counted_in(node, 0)?, self.counted_in(node, 1)?),
            Rule::forbid => Form::Forbid(self.expr_in(node)?.into(), self.cells_in(node)?),
            Rule::connect => Form::Connect(Box::new(self.connect(node)?)),
            Rule::cover => Form::Cover(self.cells_in(node)?),
            Rule::ignore => Form::Ignore(self.pairs(node)?),
            Rule::shield => Form::Shield(self.group_in(node, 0)?),
            Rule::symmetric => Form::Symmetric(self.symmetries(&node.get(Rule::under))?),
            Rule::count => Form::Goal(self.count(node)?),
            Rule::find => Form::Goal(self.find(node)?),
            Rule::print => Form::Print(self.print(node)?),
            sense => Form::Objective(Objective {
                maximizes: sense == Rule::maximize,
                sum: self.expr_in(node)?,
            }),
        };
        let span = self.span(node).to(self.span(repetition.unwrap_or(node)));
        Ok(Statement { span, form, repeat })
    }

    /// The `for` after a statement.
    fn repetition_of(&mut self, repeated: Rule, node: &Node) -> Result<Loop> {
        use Rule::{balance, block, connect, cover, fix, forbid, piece, place, require, sum, wall};
        let repeatable =
            [block, wall, piece, place, fix, require, balance, sum, forbid, connect, cover];
        if !repeatable.contains(&repeated) {
            let error = self.error(self.span(node), "`for` cannot repeat this statement");
            return Err(error.with_hint(
                "it can follow `block`, `wall`, `piece`, `place`, `fix`, `require`, `sum`, `forbid`, `connect` and `cover`",
            ));
        }
        self.repetition(node)
    }

    /// A `for`, whose names it brings into scope.
    pub fn repetition(&mut self, node: &Node) -> Result<Loop> {
        let (span, outer_names) = (self.span(node), self.locals.len());
        let mut ranges = Vec::new();
        for range in node.all(Rule::range) {
            let (name, ends) = (self.name_in(&range), self.pair_in(&range)?);
            if self.locals.contains(&name.text) {
                let message =
                    format!("{} already has a range in this statement", quote(&name.text));
                return Err(self.error(name.span, message));
            }
            if self.locals.len() == Loop::MAX_NAMES {
                let message =
                    format!("this `for` has more than the limit of {} names", Loop::MAX_NAMES);
                return Err(self.source().error(ErrorKind::TooLarge, name.span, message));
            }
            self.locals.push(name.text.clone());
            ranges.push(Range { name, ends });
        }
        Ok(Loop { span, outer_names, ranges, condition: self.exprs(node)?.pop() })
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
            Rule::list if !node.has(Rule::kw_cells) => {
                Item::Numbers { name: self.name_in(node), length: self.expr_in(node)? }
            }
            Rule::list => Item::CellList {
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

    fn board_size(&mut self, board: &Node) -> Result<BoardSize> {
        if let Some(picture) = board.find(Rule::braces) {
            return Ok(BoardSize::Picture(self.inside(&picture)));
        }
        Ok(match self.two_exprs_in(board)? {
            Some(sides) => BoardSize::Rectangle(sides),
            None => BoardSize::Like(self.expr_in(board)?),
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
        // A generated file may have a million of these lists, each of one cell.
        let mut cells = cells.collect::<Result<Vec<_>>>()?;
        cells.shrink_to_fit();
        Ok(Cells::At(cells))
    }

    fn place(&mut self, node: &Node) -> Result<Place> {
        let each_colour = node.find(Rule::kw_of).zip(node.find(Rule::kw_colour));
        Ok(Place {
            amount: self.amount(&node.get(Rule::amount))?,
            group: self.group_in(node, 0)?,
            each_colour: each_colour.map(|(of, colour)| self.span(&of).to(self.span(&colour))),
            cells: self.cells_in(node)?,
        })
    }

    fn require(&mut self, node: &Node) -> Result<Require> {
        let amount = self.amount(&node.get(Rule::amount))?;
        let counted = self.counted_in(node, 0)?;
        let keys = node
            .all(Rule::key)
            .map(|key| Ok(Key { span: self.span(&key), parts: self.exprs(&key)? }));
        let keys = keys.collect::<Result<_>>()?;
        Ok(Require { amount, counted, keys, cells: self.cells_in(node)? })
    }

    fn tally(&mut self, node: &Node) -> Result<Tally> {
        let amount = self.amount(&node.get(Rule::amount))?;
        let (counted, each) = (self.counted_in(node, 0)?, node.get(Rule::target));
        let target = match each.first().rule() {
            Rule::kw_cell => Target::Cell,
            Rule::kw_empty => Target::EmptyCell,
            _ => Target::Group(self.group_in(&each, 0)?),
        };
        let relation = if node.has(Rule::kw_around) {
            Relation::Around(self.moves_in(node)?)
        } else if counted.value.is_some() {
            let word = node.find(Rule::kw_attacking).unwrap_or_else(|| node.get(Rule::kw_attacked));
            let error = self.error(self.span(&word), "`sum` cannot follow attacks");
            return Err(error.with_hint("name the moves, as in `around each cell by rook`"));
        } else if node.has(Rule::kw_attacking) {
            Relation::Attacking
        } else if matches!(target, Target::Group(_)) {
            Relation::AttackedBy
        } else {
            let error = self.error(self.span(&each), "a cell attacks nothing");
            return Err(error.with_hint("name pieces here, or write `attacking each cell`"));
        };
        Ok(Tally { amount, counted, relation, target, cells: self.cells_in(node)? })
    }

    fn connect(&mut self, node: &Node) -> Result<Connect> {
        let group = node.has(Rule::group).then(|| self.group_in(node, 0)).transpose()?;
        let moves = node.has(Rule::moves).then(|| self.moves_in(node)).transpose()?;
        let route = match node.find(Rule::route) {
            None => None,
            Some(route) if group.is_none() => {
                let error =
                    self.error(self.span(&route), "a loop or a path links pieces, not empty cells");
                return Err(error.with_hint("put pieces there, as in `connect stones as a loop`"));
            }
            Some(route) if route.has(Rule::kw_loop) => Some(Route::Loop),
            Some(route) => {
                let ending = route.has(Rule::cells).then(|| self.cells_in(&route)).transpose()?;
                Some(Route::Path { ending })
            }
        };
        Ok(Connect { group, moves, route })
    }

    fn amount(&mut self, node: &Node) -> Result<Amount> {
        let is_choice = node.all(Rule::expr).any(|expr| expr.has(Rule::kw_or));
        self.plain_amount(node).map_err(|error| match is_choice {
            true => error.with_hint(
                "an amount is one number or one range; `forbid` rules out a number inside it, as in `forbid sum(stones[row, k] for k in 1..cols) == 1`",
            ),
            false => error,
        })
    }

    fn plain_amount(&mut self, node: &Node) -> Result<Amount> {
        Ok(match self.two_exprs_in(node)? {
            Some(ends) => Amount::Range(ends),
            None if node.has(Rule::kw_any) => Amount::Any,
            None if node.has(Rule::kw_least) => Amount::AtLeast(self.expr_in(node)?),
            None if node.has(Rule::kw_most) => Amount::AtMost(self.expr_in(node)?),
            None => Amount::Exactly(self.expr_in(node)?),
        })
    }

    fn group_in(&mut self, parent: &Node, position: usize) -> Result<Group> {
        let node = parent.all(Rule::group).nth(position).expect("the grammar requires this group");
        let names = self.names(&node);
        let colour = node.find(Rule::arithmetic).map(|it| self.expr(&it)).transpose()?;
        Ok(Group {
            span: self.span(&node),
            names,
            ends_in_pieces: node.has(Rule::kw_pieces),
            colour: colour.map(Box::new),
        })
    }

    fn counted_in(&mut self, parent: &Node, position: usize) -> Result<Counted> {
        if parent.rule() == Rule::sum {
            let value = self.expr_in(parent)?;
            let group =
                Group { span: value.span, names: Vec::new(), ends_in_pieces: true, colour: None };
            return Ok(Counted { group, cells: false, value: Some(value) });
        }
        let rules: Vec<_> = parent.pairs().map(|pair| pair.as_rule()).collect();
        let before = rules.windows(2).filter(|pair| pair[1] == Rule::group).nth(position);
        let cells = before.is_some_and(|pair| pair[0] == Rule::cells_of);
        Ok(Counted { group: self.group_in(parent, position)?, cells, value: None })
    }

    fn pairs(&mut self, node: &Node) -> Result<Pairs> {
        let within = node.has(Rule::kw_within);
        Ok(if let Some(colours) = node.find(Rule::kw_colours) {
            let span = self.span(&colours);
            Pairs::Colours { within, span }
        } else if node.has(Rule::kw_types) {
            Pairs::Types { within }
        } else if within {
            Pairs::Within(self.group_in(node, 0)?)
        } else if node.has(Rule::kw_between) {
            Pairs::Between(self.group_in(node, 0)?, self.group_in(node, 1)?)
        } else {
            Pairs::All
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

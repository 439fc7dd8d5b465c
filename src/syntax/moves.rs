//! Pieces, their moves and their shapes, from the parse tree.

use super::Rule;
use super::ast::{Expr, Figure, FigureForm, Freedom, Hop, Movement, Moves, Piece, Stride, Via};
use super::tree::{Builder, Node};
use crate::text::Result;

impl Builder<'_> {
    pub fn piece(&mut self, node: &Node) -> Result<Piece> {
        let symbol = node.find(Rule::text).map(|symbol| self.text(&symbol));
        if let Some(blank) = symbol.as_ref().filter(|it| it.text.trim().is_empty()) {
            return Err(self.error(blank.span, "a piece's symbol cannot be blank"));
        }
        Ok(Piece { name: self.name_in(node), symbol, moves: self.moves_in(node)? })
    }

    pub fn moves_in(&mut self, parent: &Node) -> Result<Moves> {
        let list = parent.get(Rule::moves);
        let parts = list.all(Rule::movement).map(|it| self.movement(&it));
        Ok(Moves { parts: parts.collect::<Result<_>>()?, span: self.span(&list) })
    }

    fn movement(&mut self, node: &Node) -> Result<Movement> {
        self.check_endings(node)?;
        Ok(match node.first().rule() {
            Rule::kw_betza => Movement::Betza(self.text(&node.get(Rule::text))),
            Rule::kw_nothing => Movement::Nothing,
            Rule::name => Movement::Piece(self.name_in(node)),
            Rule::kw_hop => Movement::Hop(Hop::Next, self.moves_in(node)?),
            Rule::kw_over => Movement::Hop(Hop::Onwards, self.moves_in(node)?),
            Rule::kw_shape | Rule::kw_box | Rule::kw_shapes => {
                Movement::Figure(Box::new(self.figure(node)?))
            }
            _ => Movement::Stride(Box::new(self.stride(node)?)),
        })
    }

    /// The grammar lets `via` and `unturned` follow any move, so that the message can be exact.
    fn check_endings(&self, node: &Node) -> Result<()> {
        let keyword = node.first().rule();
        if let Some(via) = node.find(Rule::via)
            && !matches!(keyword, Rule::kw_leap | Rule::kw_step)
        {
            let error = self.error(self.span(&via), "`via` can only follow a `leap` or a `step`");
            return Err(error.with_hint("for example: `leap(1, 2) via (0, 1)`"));
        }
        if let Some(freedom) = node.find(Rule::freedom)
            && !matches!(keyword, Rule::kw_shape | Rule::kw_box)
        {
            let word = freedom.text().to_ascii_lowercase();
            let message = format!("`{word}` can only follow `shape {{ ... }}` or `box(...)`");
            return Err(self.error(self.span(&freedom), message));
        }
        Ok(())
    }

    /// A node's values, if they are so many.
    fn arguments<const N: usize>(&mut self, node: &Node, takes: &str) -> Result<[Expr; N]> {
        self.exprs(node)?.try_into().map_err(|_| {
            let name = node.first().text().to_ascii_lowercase();
            self.error(self.span(node), format!("`{name}` takes {takes}"))
        })
    }

    fn stride(&mut self, node: &Node) -> Result<Stride> {
        let keyword = node.first().rule();
        let repeats = matches!(keyword, Rule::kw_ride | Rule::kw_ray);
        let third = if repeats { ", and perhaps the most steps" } else { "" };
        let takes = format!("two distances{third}");
        let (offset, limit) = if repeats && node.all(Rule::expr).count() == 3 {
            let [down, right, limit] = self.arguments(node, &takes)?;
            ([down, right], Some(limit))
        } else {
            (self.arguments(node, &takes)?, None)
        };
        let via = node.find(Rule::via).map(|via| -> Result<Via> {
            Ok(Via { span: self.span(&via), offset: self.arguments(&via, "two distances")? })
        });
        Ok(Stride {
            span: self.span(node),
            offset,
            in_every_direction: matches!(keyword, Rule::kw_leap | Rule::kw_ride),
            repeats,
            limit,
            via: via.transpose()?,
        })
    }

    fn figure(&mut self, node: &Node) -> Result<Figure> {
        let form = match node.first().rule() {
            Rule::kw_shape => FigureForm::Picture(self.inside(&node.get(Rule::braces))),
            Rule::kw_box => FigureForm::Box(self.arguments(node, "its rows and its columns")?),
            _ => {
                let [size] = self.arguments(node, "the number of cells")?;
                FigureForm::Polyominoes(size)
            }
        };
        let freedom = match node.find(Rule::freedom).map(|it| it.first().rule()) {
            Some(Rule::kw_unturned) => Freedom::Fixed,
            Some(_) => Freedom::Turns,
            None => Freedom::TurnsAndFlips,
        };
        Ok(Figure { span: self.span(node), form, freedom })
    }
}

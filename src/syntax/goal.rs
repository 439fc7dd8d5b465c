//! Goals, symmetries and `print`, from the parse tree.

use super::Rule;
use super::ast::{Chunk, Count, Goal, Motion, Print, Symmetry};
use super::tree::{Builder, Node};
use crate::text::Result;

impl Builder<'_> {
    pub fn count(&mut self, node: &Node) -> Result<Goal> {
        let under = node.find(Rule::under);
        if let Some(under) = under.as_ref().filter(|_| !node.has(Rule::kw_distinct)) {
            let error = self.error(self.span(under), "`under` belongs to `count distinct`");
            return Err(error.with_hint(
                "write `count distinct under ...` for classes, or `symmetric under ...` to filter",
            ));
        }
        let under = under.map(|it| self.symmetries(&it)).transpose()?.unwrap_or_default();
        let mut part = |rule| node.find(rule).map(|it| self.expr_in(&it)).transpose();
        let (by, modulus) = (part(Rule::total)?, part(Rule::modulus)?);
        Ok(Goal::Count(Box::new(Count {
            distinct: node.has(Rule::kw_distinct),
            under,
            by,
            modulus,
        })))
    }

    pub fn find(&mut self, node: &Node) -> Result<Goal> {
        Ok(if node.has(Rule::kw_all) {
            Goal::All
        } else if node.has(Rule::kw_first) {
            Goal::First(self.expr_in(node)?)
        } else {
            Goal::Find(self.exprs(node)?.pop())
        })
    }

    pub fn symmetries(&mut self, under: &Node) -> Result<Vec<Symmetry>> {
        let symmetry = |node: Node| {
            let motion = match node.first().rule() {
                Rule::kw_turns => Motion::Turns,
                Rule::kw_flips => Motion::Flips,
                Rule::kw_shifts => Motion::Shifts,
                Rule::kw_half => Motion::HalfTurn,
                Rule::kw_quarter => Motion::QuarterTurn,
                Rule::kw_colours => Motion::Colours,
                _ => Motion::Map(self.pair_in(&node)?),
            };
            Ok(Symmetry { span: self.span(&node), motion })
        };
        under.all(Rule::symmetry).map(symmetry).collect()
    }

    pub fn print(&mut self, node: &Node) -> Result<Print> {
        let mut texts = node.all(Rule::text).map(|text| self.template(&text));
        let text = texts.next().expect("the grammar requires a text")?;
        Ok(Print { text, otherwise: texts.next().transpose()? })
    }

    fn template(&mut self, text: &Node) -> Result<Vec<Chunk>> {
        const ESCAPES: [(&str, &str); 3] = [("\\n", "\n"), ("{{", "{"), ("}}", "}")];
        let source = self.source();
        let (mut rest, mut chunks) = (source.slice(self.inside(text)), Vec::new());
        while let Some(start) = rest.find(['\\', '{', '}']) {
            chunks.push(Chunk::Text(rest[..start].to_owned()));
            rest = &rest[start..];
            let escape = ESCAPES.iter().find(|escape| rest.starts_with(escape.0));
            let (chunk, length) = match (escape, &rest[..1], rest.find('}')) {
                (Some((written, meant)), ..) => (Chunk::Text((*meant).to_owned()), written.len()),
                (None, "\\", _) => (Chunk::Text("\\".to_owned()), 1),
                (None, "{", Some(end)) if !rest[1..end].trim().is_empty() => {
                    (Chunk::Field(self.name_at(source.span_of(rest[1..end].trim()))), end + 1)
                }
                (None, brace, _) => {
                    let message =
                        format!("this `{brace}` is not part of a field such as `{{count}}`");
                    let error = self.error(source.span_of(brace), message);
                    return Err(
                        error.with_hint(format!("write `{brace}{brace}` for the brace itself"))
                    );
                }
            };
            chunks.push(chunk);
            rest = &rest[length..];
        }
        chunks.push(Chunk::Text(rest.to_owned()));
        Ok(chunks)
    }
}

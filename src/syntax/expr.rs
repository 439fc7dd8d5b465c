//! Expressions: precedence, and the mistakes that the grammar lets through to name them better.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::Rule;
use super::ast::{Expr, Function, Operator, Term, Word};
use super::lacks::no_function;
use super::tree::{Builder, Node};
use crate::text::{Result, Span, quote, spelt_integer, trimmed};

/// From loosest to tightest.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    PrattParser::new()
        .op(Op::infix(Rule::kw_or, Assoc::Left))
        .op(Op::infix(Rule::kw_and, Assoc::Left))
        .op(Op::prefix(Rule::nots))
        .op(Op::infix(Rule::comparison, Assoc::Left))
        .op(Op::infix(Rule::addition, Assoc::Left))
        .op(Op::infix(Rule::product, Assoc::Left))
        .op(Op::prefix(Rule::minuses))
        .op(Op::infix(Rule::power, Assoc::Right))
});

impl Builder<'_> {
    pub fn expr(&mut self, node: &Node) -> Result<Expr> {
        let builder = std::cell::RefCell::new(self);
        PRECEDENCE
            .map_primary(|atom| builder.borrow_mut().atom(&Node::new(atom)))
            .map_prefix(|run, operand| Ok(builder.borrow().prefixed(&Node::new(run), operand?)))
            .map_infix(|left, sign, right| builder.borrow().joined(left?, &Node::new(sign), right?))
            .parse(node.pairs())
    }

    /// The expressions among a node's children.
    pub fn exprs(&mut self, parent: &Node) -> Result<Vec<Expr>> {
        parent.all(Rule::expr).map(|node| self.expr(&node)).collect()
    }

    pub fn expr_in(&mut self, parent: &Node) -> Result<Expr> {
        self.expr(&parent.get(Rule::expr))
    }

    /// The two expressions that the grammar guarantees among a node's children.
    pub fn pair_in(&mut self, parent: &Node) -> Result<[Expr; 2]> {
        Ok(self.exprs(parent)?.try_into().expect("the grammar requires two values"))
    }

    fn atom(&mut self, node: &Node) -> Result<Expr> {
        let span = self.span(node);
        let term = match node.rule() {
            Rule::number => self.literal(node.text(), span)?,
            Rule::text => self.literal(&self.text(node).text, span)?,
            Rule::named if node.has(Rule::open) => self.call(node)?,
            Rule::named if node.has(Rule::word) => self.word(node)?,
            Rule::named => self.named(node)?,
            _ => Term::Bracketed(Box::new(self.expr(&node.get(Rule::expr))?)),
        };
        Ok(Expr { span, term })
    }

    fn literal(&self, text: &str, span: Span) -> Result<Term> {
        let text = trimmed(text);
        match spelt_integer(text) {
            Some(Ok(integer)) => Ok(Term::Integer(integer)),
            Some(Err(too_long)) => Err(self.error(span, too_long)),
            None => Ok(Term::Label(text.to_owned())),
        }
    }

    fn named(&mut self, node: &Node) -> Result<Term> {
        let name = self.name_in(node);
        let local = self.locals.iter().position(|local| *local == name.text);
        match (local, node.has(Rule::open_square)) {
            (None, false) => Ok(Term::Name(name)),
            (None, true) => Ok(Term::Entry(name, self.exprs(node)?)),
            (Some(position), false) => Ok(Term::Local(position)),
            (Some(_), true) => {
                Err(self.error(name.span, format!("{} is not a list or a grid", quote(&name.text))))
            }
        }
    }

    fn word(&mut self, node: &Node) -> Result<Term> {
        let written = node.first().text();
        match (word(written), node.has(Rule::open_square)) {
            (word, false) => Ok(Term::Word(word)),
            (word @ (Word::Colour | Word::Pieces), true) => {
                Ok(Term::WordAt(word, self.exprs(node)?))
            }
            (_, true) => {
                let message = format!("{} is not a list or a grid", quote(written));
                Err(self.error(self.span(node), message))
            }
        }
    }

    fn sum(&mut self, node: &Node) -> Result<Term> {
        let Some(repetition) = node.find(Rule::repetition) else {
            let error = self.error(self.span(node), "`sum(...)` takes one value and a `for`");
            return Err(error.with_hint(
                "as in `sum(a[i] for i in 1..n)`; a rule on pieces is `sum colour to 15 per row`",
            ));
        };
        let repeat = self.repetition(&repetition)?;
        let term = self.expr_in(node)?;
        self.locals.truncate(repeat.outer_names);
        Ok(Term::Sum(Box::new(term), Box::new(repeat)))
    }

    fn call(&mut self, node: &Node) -> Result<Term> {
        let name = node.first().text().to_ascii_lowercase();
        let (function, count, takes) = match name.as_str() {
            "sum" => return self.sum(node),
            "abs" => (Function::Abs, 1..=1, "one value"),
            "min" => (Function::Min, 2..=usize::MAX, "two or more values"),
            "max" => (Function::Max, 2..=usize::MAX, "two or more values"),
            "gcd" => (Function::Gcd, 2..=2, "two values"),
            "isqrt" => (Function::Isqrt, 1..=1, "one value"),
            _ => return Err(no_function(self.source(), self.span(&node.first()))),
        };
        if let Some(repetition) = node.find(Rule::repetition) {
            let message = format!("`{name}` takes {takes}, and only `sum` takes a `for`");
            return Err(self.error(self.span(&repetition), message));
        }
        let arguments = self.exprs(node)?;
        if !count.contains(&arguments.len()) {
            return Err(self.error(self.span(node), format!("`{name}` takes {takes}")));
        }
        Ok(Term::Call(function, arguments))
    }

    /// Three signs do what one does, so a run of any length nests at most twice.
    fn prefixed(&self, run: &Node, operand: Expr) -> Expr {
        let span = self.span(run).to(operand.span);
        let wrap = match run.rule() {
            Rule::nots => Term::Not,
            _ => Term::Negate,
        };
        let times = 2 - run.pairs().len() % 2;
        (0..times).fold(operand, |inner, _| Expr { span, term: wrap(Box::new(inner)) })
    }

    fn joined(&self, left: Expr, sign: &Node, right: Expr) -> Result<Expr> {
        let operator = operator(sign.text());
        let span = left.span.to(right.span);
        if operator.is_comparison() && left.outer_operator().is_some_and(Operator::is_comparison) {
            let error = self.error(span, "comparisons cannot be chained");
            return Err(error.with_hint("join two of them with `and`, as in `1 < row and row < 4`"));
        }
        let is_literal = |side: &&Expr| matches!(side.term, Term::Integer(_) | Term::Label(_));
        if let Some(literal) = [&left, &right].into_iter().find(is_literal)
            && operator.is_logical()
        {
            let message = format!("a bare value cannot stand beside {}", quote(sign.text()));
            let hint = "write each comparison in full, as in `row == 1 or row == 4`";
            return Err(self.error(literal.span, message).with_hint(hint));
        }
        let (first, mut links) = match left.term {
            Term::Chain(first, links) => (first, links),
            _ => (Box::new(left), Vec::new()),
        };
        links.push((operator, right));
        let term = Term::Chain(first, links);
        Ok(Expr { span, term })
    }
}

fn word(text: &str) -> Word {
    match text.to_ascii_lowercase().as_str() {
        "rows" => Word::Rows,
        "cols" => Word::Cols,
        "row" => Word::Row,
        "col" | "column" => Word::Col,
        "pieces" => Word::Pieces,
        _ => Word::Colour,
    }
}

fn operator(text: &str) -> Operator {
    match text {
        "^" => Operator::Power,
        "*" => Operator::Times,
        "/" => Operator::Divide,
        "%" => Operator::Remainder,
        "+" => Operator::Plus,
        "-" => Operator::Minus,
        "==" => Operator::Equal,
        "!=" => Operator::Unequal,
        "<" => Operator::Less,
        "<=" => Operator::AtMost,
        ">" => Operator::Greater,
        ">=" => Operator::AtLeast,
        _ if text.eq_ignore_ascii_case("and") => Operator::And,
        _ => Operator::Or,
    }
}

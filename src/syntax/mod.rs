//! From the text of a `.q` file to statements with spans.

pub(crate) mod ast;
mod expr;
mod goal;
mod lacks;
mod mistake;
mod moves;
mod split;
mod statement;
mod tree;

use itertools::Itertools;
use pest::Parser;

use crate::text::{ErrorKind, Result, Source};
use grammar::{Grammar, Rule};
pub(crate) use lacks::lacking;
pub(crate) use split::first_foreign;
use tree::Node;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/q.pest"]
    pub(super) struct Grammar;
}

pub(crate) fn parse(source: &Source) -> Result<ast::File> {
    let mut builder = tree::Builder::new(source);
    // Splitting is far cheaper than parsing, so a file that is too long is refused first.
    let mut splitter = split::Splitter::new(source);
    let spans: Vec<_> = std::iter::from_fn(|| splitter.next_statement().transpose())
        .take_while_inclusive(Result::is_ok)
        .collect();
    if let Some(Err(error)) = spans.last()
        && error.kind() == ErrorKind::TooLarge
    {
        return Err(error.clone());
    }
    let mut statements = Vec::with_capacity(spans.len());
    for span in spans {
        let span = span?;
        let mut pairs = Grammar::parse(Rule::statement, source.slice(span))
            .map_err(|error| mistake::explain(source, span, &error))?;
        let root = pairs.next().expect("a statement has a root");
        let repetition = pairs.find(|pair| pair.as_rule() == Rule::repetition).map(Node::new);
        statements.push(builder.statement(&Node::new(root), repetition.as_ref())?);
    }
    Ok(ast::File { statements, name_count: builder.name_count() })
}

/// Whether a word cannot be a name.
fn is_reserved(word: &str) -> bool {
    Grammar::parse(Rule::reserved, word).is_ok()
}

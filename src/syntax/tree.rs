//! Helpers for walking pest's parse tree.

use pest::iterators::{Pair, Pairs};

use super::Rule;
use super::ast::{Name, Text};
use crate::text::{Error, ErrorKind, Source, Span};

/// A node of the parse tree, whose children are looked up by rule.
#[derive(Clone)]
pub(super) struct Node<'a>(Pair<'a, Rule>);

impl<'a> Node<'a> {
    pub fn new(pair: Pair<'a, Rule>) -> Self {
        Self(pair)
    }

    pub fn rule(&self) -> Rule {
        self.0.as_rule()
    }

    pub fn text(&self) -> &'a str {
        self.0.as_str()
    }

    pub fn pairs(&self) -> Pairs<'a, Rule> {
        self.0.clone().into_inner()
    }

    pub fn all(&self, rule: Rule) -> impl Iterator<Item = Self> + use<'a> {
        let matching = self.pairs().filter(move |pair| pair.as_rule() == rule);
        matching.map(Self)
    }

    pub fn find(&self, rule: Rule) -> Option<Self> {
        self.all(rule).next()
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.find(rule).is_some()
    }

    /// A child that the grammar guarantees.
    pub fn get(&self, rule: Rule) -> Self {
        self.find(rule).expect("the grammar requires this child")
    }

    pub fn first(&self) -> Self {
        Self(self.pairs().next().expect("the grammar requires a child"))
    }
}

/// Turns nodes into the types of [`super::ast`].
pub(super) struct Builder<'a> {
    source: &'a Source,
    name_count: usize,
    /// The names of each `for` that is in scope.
    pub locals: Vec<String>,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, name_count: 0, locals: Vec::new() }
    }

    pub fn source(&self) -> &'a Source {
        self.source
    }

    pub fn name_count(&self) -> usize {
        self.name_count
    }

    /// From a node's first token to its last: pest also counts the spaces and comments after it.
    pub fn span(&self, node: &Node) -> Span {
        let whole = self.source.span_of(node.text());
        match node.pairs().next_back() {
            Some(last) => whole.to(self.span(&Node(last))),
            None => whole,
        }
    }

    /// The span between a node's braces.
    pub fn inside(&self, node: &Node) -> Span {
        let Span { start, end } = self.span(node);
        Span::new(start + 1, end - 1)
    }

    pub fn name(&mut self, node: &Node) -> Name {
        self.name_at(self.span(node))
    }

    pub fn name_in(&mut self, parent: &Node) -> Name {
        self.name(&parent.get(Rule::name))
    }

    pub fn name_at(&mut self, span: Span) -> Name {
        self.name_count += 1;
        Name { text: self.source.slice(span).to_lowercase(), span, index: self.name_count - 1 }
    }

    pub fn names(&mut self, parent: &Node) -> Vec<Name> {
        parent.all(Rule::name).map(|node| self.name(&node)).collect()
    }

    pub fn text(&self, node: &Node) -> Text {
        Text { text: self.source.slice(self.inside(node)).to_owned(), span: self.span(node) }
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Error {
        self.source.error(ErrorKind::Syntax, span, message)
    }
}

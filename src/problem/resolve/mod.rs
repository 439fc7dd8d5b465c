//! Gives each name its meaning, and finds every mistake that needs no values to see.

mod expr;
mod goal;
mod groups;
mod pictures;
mod pieces;
mod scope;

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::moves::MoveTable;
use super::names::names_piece;
use super::outline::{Meaning, Outline};
use super::read::Grid;
use crate::syntax::ast::{BoardSize, Expr, Form, Input, Item, Loop, Name, Pairs, Statement, Term};
use crate::syntax::{first_foreign, lacking, parse};
use crate::text::{Error, ErrorKind, Result, Source, Span, quote};
use expr::Context;
use groups::Play;
use scope::Scope;

/// A whole problem.
pub(super) fn problem(source: Source) -> Result<Outline> {
    let outline = fragment(source)?;
    let lacks = |statement: &str, example: &str| {
        let message = format!("this problem has no `{statement}` statement");
        let error = Error::new(ErrorKind::Meaning, message).in_file(outline.source.name());
        Err(error.with_hint(format!("add one, such as `{example}`")))
    };
    if !outline.forms().any(|form| matches!(form, Form::Board(..))) {
        return lacks("board", "board 8 x 8");
    }
    if !outline.forms().any(|form| matches!(form, Form::Place(_))) {
        return lacks("place", "place 8 queens");
    }
    Ok(outline)
}

/// A file that need not have a board or place anything, such as a library of pieces.
pub(super) fn fragment(source: Source) -> Result<Outline> {
    let source = source.as_problem(first_foreign)?;
    let file = parse(&source)?;
    let mut resolver = Resolver::new(source, &file.statements, file.name_count)?;
    for statement in &file.statements {
        resolver.statement(statement)?;
    }
    resolver.finish()?;
    let mut outline = resolver.outline;
    outline.statements = file.statements;
    goal::check_together(&outline)?;
    Ok(outline)
}

struct Resolver<'a> {
    /// It gets its statements last.
    outline: Outline,
    statements: &'a [Statement],
    scope: Scope,
    /// The statements of which a file may have one.
    singles: FxHashMap<&'static str, Span>,
    has_colours: bool,
    play: Play<'a>,
    moves: MoveTable,
    loaded: FxHashSet<PathBuf>,
}

impl<'a> Resolver<'a> {
    fn new(source: Source, statements: &'a [Statement], name_count: usize) -> Result<Self> {
        let declares_colours =
            |it: &Statement| matches!(it.form, Form::NamedColours(_) | Form::NumberedColours(_));
        let own_path = source.path().and_then(|path| path.canonicalize().ok());
        let mut resolver = Self {
            outline: Outline {
                source,
                statements: Vec::new(),
                meanings: vec![None; name_count],
                pieces: Vec::new(),
                formulas: Vec::new(),
                neighbourhoods: FxHashMap::default(),
                number_count: 0,
                list_count: 0,
                grids: Vec::new(),
                grid_uses: Vec::new(),
                comparisons: Vec::new(),
                picture: None,
            },
            statements,
            scope: Scope::default(),
            singles: FxHashMap::default(),
            has_colours: statements.iter().any(declares_colours),
            play: Play::default(),
            moves: MoveTable::default(),
            loaded: own_path.into_iter().collect(),
        };
        resolver.load_built_ins()?;
        for (word, meaning) in
            [("size", Meaning::Size), ("shape", Meaning::Shape), ("here", Meaning::Here)]
        {
            resolver.scope.define_built_in(word, meaning);
        }
        // A piece may be built on the one that it replaces. Any other name is the file's throughout.
        let values = statements.iter().filter(|it| !matches!(it.form, Form::Piece(_)));
        values.flat_map(defined_names).for_each(|name| resolver.scope.withdraw(&name.text));
        Ok(resolver)
    }

    fn statement(&mut self, statement: &'a Statement) -> Result<()> {
        self.check_single(statement)?;
        statement.repeat.iter().try_for_each(|repeat| self.repetition(repeat))?;
        match &statement.form {
            Form::Let(name, expr) => self.define_let(name, expr),
            Form::Grid(name, block) => {
                let grid = Grid::from_block(&self.outline.source, *block)?;
                self.define_grid(name, Some(grid))
            }
            Form::Input(input) => self.input(input),
            Form::Data(_) => Ok(()),
            Form::Board(size, _) => self.board_size(size),
            Form::Block(cells) | Form::Wall(cells) | Form::Cover(cells) => {
                self.cells(cells, Context::Cell)
            }
            Form::NamedColours(names) => (names.iter().enumerate())
                .try_for_each(|(index, name)| self.define(name, Meaning::Colour(index))),
            Form::NumberedColours(count) => self.colour_count(count),
            Form::Piece(piece) => self.own_piece(piece, statement),
            Form::Use(path) => self.load(&self.outline.source.clone(), path, 1),
            Form::Place(place) => self.place(place),
            Form::Fix(group, cells) => self.fix(group, cells),
            Form::Forbid(pattern, cells) => {
                self.expr(pattern, Context::Pattern).and_then(|()| self.cells(cells, Context::Cell))
            }
            Form::Require(require) => self.require(require),
            Form::Tally(tally) => self.tally(tally),
            Form::Balance(left, right) => {
                self.group(&left.group).and_then(|()| self.group(&right.group))
            }
            Form::Ignore(Pairs::Between(left, right)) => {
                self.group(left).and_then(|()| self.group(right))
            }
            Form::Ignore(Pairs::Within(group)) | Form::Shield(group) => self.group(group),
            Form::Ignore(Pairs::Colours { span, .. }) => self.need_colours(*span),
            Form::Ignore(Pairs::All | Pairs::Types { .. }) => Ok(()),
            Form::Connect(connect) => self.connect(connect),
            Form::Symmetric(symmetries) => self.symmetric(symmetries),
            Form::Goal(goal) => self.goal(goal),
            Form::Objective(objective) => self.expr(&objective.sum, Context::Objective),
            Form::Print(print) => self.print(print),
        }
    }

    /// The names of a `for` must be new, though they may hide built-in ones.
    fn repetition(&mut self, repeat: &'a Loop) -> Result<()> {
        for range in &repeat.ranges {
            self.scope.check_new(&self.outline.source, &range.name)?;
        }
        self.constants(repeat.exprs())
    }

    fn check_single(&mut self, statement: &Statement) -> Result<()> {
        let what = match statement.form {
            Form::Board(..) => "board",
            Form::Input(_) => "`input` statement",
            Form::Data(_) => "`data` statement",
            Form::NamedColours(_) | Form::NumberedColours(_) => "`colours` statement",
            Form::Goal(_) => "`count` or `find`",
            Form::Objective(_) => "objective",
            Form::Print(_) => "`print` statement",
            _ => return Ok(()),
        };
        let Some(first) = self.singles.insert(what, statement.span) else {
            return Ok(());
        };
        let error = self.error(statement.span, format!("a problem can have only one {what}"));
        Err(error.with_note(format!("the first is on line {}", self.line(first))))
    }

    fn finish(&self) -> Result<()> {
        if let Some(&data) = self.singles.get("`data` statement")
            && !self.singles.contains_key("`input` statement")
        {
            let error = self.error(data, "there is `data`, but no `input` statement to read it");
            return Err(error.with_hint("say how it is laid out, as in `input n, weight[n, n]`"));
        }
        self.check_in_play()
    }

    fn define(&mut self, name: &Name, meaning: Meaning) -> Result<()> {
        self.outline.meanings[name.index] = Some(meaning);
        self.scope.define(&self.outline.source, name, meaning)
    }

    fn define_number(&mut self, name: &Name) -> Result<()> {
        self.outline.number_count += 1;
        self.define(name, Meaning::Number(self.outline.number_count - 1))
    }

    fn define_grid(&mut self, name: &Name, grid: Option<Grid>) -> Result<()> {
        self.outline.grids.push(grid.map(Arc::new));
        self.define(name, Meaning::Grid(self.outline.grids.len() - 1))
    }

    /// The meaning of a name that is used, if it has one yet.
    fn mention(&mut self, name: &Name) -> Result<Option<Meaning>> {
        let meaning = self.scope.mention(&self.outline.source, name)?;
        self.outline.meanings[name.index] = meaning;
        Ok(meaning)
    }

    fn input(&mut self, input: &'a Input) -> Result<()> {
        input.header.iter().try_for_each(|item| self.item(item))?;
        if let Some(repeat) = &input.repeat {
            self.constants(&repeat.count)?;
            repeat.items.iter().try_for_each(|item| self.item(item))?;
        }
        Ok(())
    }

    fn item(&mut self, item: &'a Item) -> Result<()> {
        match item {
            Item::Number(name) => self.define_number(name),
            Item::Table { name, size, .. } => {
                self.constants(size.iter().flatten())?;
                self.define_grid(name, None)
            }
            Item::CellList { name, length, .. } => {
                self.expr(length, Context::Constant)?;
                self.outline.list_count += 1;
                self.define(name, Meaning::CellList(self.outline.list_count - 1))
            }
            Item::Numbers { name, length } => {
                self.expr(length, Context::Constant)?;
                self.outline.grids.push(None);
                self.define(name, Meaning::Numbers(self.outline.grids.len() - 1))
            }
            Item::StopIf(condition) => self.expr(condition, Context::Constant),
        }
    }

    fn board_size(&mut self, size: &'a BoardSize) -> Result<()> {
        match size {
            BoardSize::Like(Expr { term: Term::Name(name), .. }) => match self.mention(name)? {
                Some(Meaning::Grid(_)) => Ok(()),
                Some(Meaning::CellList(_)) => Err(self.error(
                    name.span,
                    "a list of cells takes its size from the board, so it cannot give one",
                )),
                _ => self.name(name, Context::Constant),
            },
            BoardSize::Like(side) => self.expr(side, Context::Constant),
            BoardSize::Rectangle(sides) => self.constants(sides),
            BoardSize::Picture(block) => {
                self.outline.picture = Some(pictures::picture(&self.outline.source, *block)?);
                Ok(())
            }
        }
    }

    fn colour_count(&mut self, count: &'a Expr) -> Result<()> {
        if let Term::Name(name) = &count.term
            && self.mention(name)?.is_none()
        {
            let hint = "name two or more colours, as in `colours black, white`, or give a number";
            return Err(self.undefined(name, hint, |it| matches!(it, Meaning::Number(_)), &[]));
        }
        self.expr(count, Context::Constant)
    }

    fn need_colours(&self, mention: Span) -> Result<()> {
        if self.has_colours {
            return Ok(());
        }
        let error = self.error(mention, "this problem has no colours");
        Err(error.with_hint("declare them, as in `colours black, white`"))
    }

    /// `fits` and `others` say which names and words could have been meant.
    fn undefined(
        &self,
        name: &Name,
        hint: &str,
        fits: impl Fn(Meaning) -> bool,
        others: &[&str],
    ) -> Error {
        let written = self.quoted(name.span);
        let definition = |statement: &'a Statement| match &statement.form {
            Form::Piece(piece) => Some(&piece.name).filter(|it| names_piece(&name.text, &it.text)),
            _ => defined_names(statement).into_iter().find(|it| it.text == name.text),
        };
        let mut definitions = self.statements.iter().filter_map(definition);
        if let Some(later) = definitions.find(|it| it.span.start > name.span.start) {
            let line = self.line(later.span);
            return (self.error(name.span, format!("{written} is used before it is defined")))
                .with_hint(format!("move its definition, on line {line}, above this"));
        }
        if let Some(error) = lacking(&self.outline.source, name.span) {
            return error;
        }
        let error = self.error(name.span, format!("{written} is not defined"));
        (self.scope).suggest(error.with_hint(hint), &name.text, fits, others)
    }

    fn error(&self, span: Span, message: impl Into<String>) -> Error {
        self.outline.error(span, message)
    }

    fn quoted(&self, span: Span) -> String {
        quote(&self.outline.written(span))
    }

    fn line(&self, span: Span) -> usize {
        self.outline.source.line_of(span.start)
    }
}

fn defined_names(statement: &Statement) -> Vec<&Name> {
    match &statement.form {
        Form::Let(name, _) | Form::Grid(name, _) => vec![name],
        Form::Piece(piece) => vec![&piece.name],
        Form::NamedColours(names) => names.iter().collect(),
        Form::Input(input) => input.names().collect(),
        _ => Vec::new(),
    }
}

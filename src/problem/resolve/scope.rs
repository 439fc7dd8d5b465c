//! The names that are defined so far.

use rustc_hash::FxHashMap;

use crate::problem::names::{PLURAL_ENDINGS, plural};
use crate::problem::outline::Meaning;
use crate::syntax::ast::Name;
use crate::text::{Error, ErrorKind, Result, Source, Span, quote};

type Table = FxHashMap<String, Entry>;

#[derive(Default)]
pub(super) struct Scope {
    /// The names that the files define.
    names: Table,
    /// These give way to any name of a file's, and to its plural.
    built_in: Table,
}

struct Entry {
    meaning: Meaning,
    /// Nothing for a built-in piece.
    defined: Option<(Source, Span)>,
    /// The first mention outside `piece` statements, which is always in the main file.
    mentioned: Option<(Source, Span)>,
}

impl Scope {
    pub fn define_built_in(&mut self, name: &str, meaning: Meaning) {
        self.built_in.insert(name.to_owned(), Entry { meaning, defined: None, mentioned: None });
    }

    /// Gives up a built-in name even before the file defines it.
    pub fn withdraw(&mut self, name: &str) {
        self.built_in.remove(name);
    }

    pub fn define(&mut self, source: &Source, name: &Name, meaning: Meaning) -> Result<()> {
        let given_way = self.built_in.get(&name.text).filter(|it| it.mentioned.is_some());
        let earlier = self.names.get(&name.text).or(given_way);
        self.check_free(source, name, earlier, matches!(meaning, Meaning::Piece(_)))?;
        let defined = Some((source.clone(), name.span));
        self.names.insert(name.text.clone(), Entry { meaning, defined, mentioned: None });
        Ok(())
    }

    /// For a name that one statement keeps to itself.
    pub fn check_new(&self, source: &Source, name: &Name) -> Result<()> {
        self.check_free(source, name, self.names.get(&name.text), false)
    }

    fn check_free(
        &self,
        source: &Source,
        name: &Name,
        earlier: Option<&Entry>,
        is_piece: bool,
    ) -> Result<()> {
        let written = quote(source.slice(name.span));
        let error = |message: String| source.error(ErrorKind::Meaning, name.span, message);
        match earlier {
            Some(Entry { defined: Some(first), .. }) => {
                return Err(error(format!("{written} is already defined"))
                    .with_note(format!("its first definition is at {}", place(first))));
            }
            Some(Entry { mentioned: Some(mention), .. }) => {
                return Err(error(format!("it is too late to replace the built-in {written}"))
                    .with_note(format!("it is already used at {}", place(mention)))
                    .with_hint("move this statement above that one"));
            }
            _ => {}
        }
        if let Some(piece) = singulars(&self.names, &name.text).next() {
            let piece = quote(piece);
            return Err(error(format!("{written} is already the plural of the piece {piece}")));
        }
        let mut plurals = PLURAL_ENDINGS.iter().map(|end| format!("{}{end}", name.text));
        if is_piece && let Some(taken) = plurals.find(|plural| self.names.contains_key(plural)) {
            let taken = quote(&taken);
            return Err(error(format!(
                "the plural of {written} is {taken}, which is already a name"
            )));
        }
        Ok(())
    }

    /// Says where a file defines a name, which may have hidden the built-in piece that was meant.
    pub fn note_definition(&self, error: Error, name: &Name) -> Error {
        match self.names.get(&name.text).and_then(|entry| entry.defined.as_ref()) {
            Some(defined) => error.with_note(format!("it is defined at {}", place(defined))),
            None => error,
        }
    }

    /// What a name, or the plural of a piece's name, stands for.
    pub fn look_up(&self, source: &Source, name: &Name) -> Result<Option<Meaning>> {
        for table in [&self.names, &self.built_in] {
            if let Some(key) = key(table, source, name)? {
                return Ok(Some(table[key].meaning));
            }
        }
        Ok(None)
    }

    /// The same, after which a built-in piece of that name can no longer be replaced.
    pub fn mention(&mut self, source: &Source, name: &Name) -> Result<Option<Meaning>> {
        for table in [&mut self.names, &mut self.built_in] {
            if let Some(entry) = key(table, source, name)?.and_then(|key| table.get_mut(key)) {
                entry.mentioned.get_or_insert_with(|| (source.clone(), name.span));
                return Ok(Some(entry.meaning));
            }
        }
        Ok(None)
    }

    /// Hints at the nearest of the names that would fit, and of some other words.
    pub fn suggest(
        &self,
        error: Error,
        word: &str,
        fits: impl Fn(Meaning) -> bool,
        others: &[&str],
    ) -> Error {
        let spell = |(name, entry): (&String, &Entry)| match entry.meaning {
            Meaning::Piece(_) if word.ends_with('s') => plural(name),
            _ => name.clone(),
        };
        let fitting =
            self.names.iter().chain(&self.built_in).filter(|(_, entry)| fits(entry.meaning));
        let names: Vec<_> = fitting.map(spell).collect();
        error.suggest(word, names.iter().map(String::as_str).chain(others.iter().copied()))
    }
}

/// The name in a table that is meant, which may be a piece's singular.
fn key<'a>(table: &Table, source: &Source, name: &'a Name) -> Result<Option<&'a str>> {
    if table.contains_key(&name.text) {
        return Ok(Some(&name.text));
    }
    let mut singulars = singulars(table, &name.text);
    match (singulars.next(), singulars.next()) {
        (Some(first), Some(second)) => {
            let [name_text, first, second] = [&name.text, first, second].map(quote);
            let message = format!("{name_text} is the plural of both {first} and {second}");
            let error = source.error(ErrorKind::Meaning, name.span, message);
            Err(error.with_hint("write the singular"))
        }
        (only, _) => Ok(only),
    }
}

/// The pieces of which a word is a plural.
fn singulars<'a>(table: &Table, word: &'a str) -> impl Iterator<Item = &'a str> {
    let stems = PLURAL_ENDINGS.iter().filter_map(|end| word.strip_suffix(end));
    let meaning = |stem: &str| table.get(stem).map(|entry| entry.meaning);
    stems.filter(move |stem| matches!(meaning(stem), Some(Meaning::Piece(_))))
}

fn place((source, span): &(Source, Span)) -> String {
    source.file_and_line(span.start)
}

//! The text format of Knuth's programs DLX1, DLX2, DLX3 and DLX5.

use rustc_hash::FxHashMap;

use super::{Bounds, Cost, Entry, ItemId, Matrix, OptionId};
use crate::text::{
    BAD_BYTE, Error, ErrorKind, Result, Source, Span, Warning, quote, spelt_integer,
    with_ascii_twins,
};

const FORMAT: &str = "a `.dlx` file has a line of items, such as `a b | c`, then one option a line, \
    such as `a c`; a comment starts with `|` or `//`";

#[derive(Clone, Debug)]
pub(crate) struct DlxFile {
    pub matrix: Matrix,
    pub item_names: Vec<String>,
    /// The primary items come first, and are this many.
    pub primary_count: usize,
    pub warnings: Vec<Warning>,
    source: Source,
    lines: Vec<Span>,
    /// Each option's place among the file's, which include those that are dropped.
    numbers: Vec<u32>,
}

impl DlxFile {
    /// An option as the file has it.
    pub fn option_line(&self, option: OptionId) -> &str {
        self.source.slice(self.lines[option as usize])
    }

    /// An option's number in the file, from 0.
    pub fn option_number(&self, option: OptionId) -> u32 {
        self.numbers[option as usize]
    }

    /// The option with a number in the file, unless it is dropped or there is none.
    pub fn option_numbered(&self, number: u32) -> Option<OptionId> {
        self.numbers.binary_search(&number).ok().map(|option| option as OptionId)
    }
}

pub(crate) fn read(source: &Source) -> Result<DlxFile> {
    let source = &source.verbatim();
    let lines = source.text().lines().map(|line| without_comment(line.trim_ascii()));
    let mut lines = lines.filter(|line| !line.is_empty());
    let Some(first) = lines.next() else {
        let error =
            Error::new(ErrorKind::Syntax, "this file names no items").in_file(source.name());
        return Err(error.with_note(FORMAT));
    };
    let mut reader = Reader::new(source);
    // A file in another program's format fails at once.
    let start =
        reader.items(first).and_then(|()| lines.next().map_or(Ok(()), |it| reader.option(it)));
    start.map_err(|error| error.with_note(FORMAT))?;
    lines.try_for_each(|line| reader.option(line))?;
    reader.finish()
}

/// Knuth's comments are lines that start with `|`. Other programs' run from a word `//` on.
fn without_comment(line: &str) -> &str {
    let starts_word = |&at: &usize| at == 0 || line[..at].ends_with([' ', '\t']);
    let slashes = line.match_indices("//").map(|(at, _)| at).find(starts_word);
    let end = if line.starts_with('|') { Some(0) } else { slashes };
    line[..end.unwrap_or(line.len())].trim_ascii_end()
}

struct Reader<'a> {
    source: &'a Source,
    file: DlxFile,
    items: FxHashMap<&'a str, ItemId>,
    tints: FxHashMap<&'a str, u32>,
    costs: Vec<Cost>,
    has_costs: bool,
    /// The first option without a primary item, and how many there are.
    dropped: Option<(&'a str, usize)>,
    /// The entries of the line at hand, with their words.
    entries: Vec<(Entry, &'a str)>,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source) -> Self {
        Self {
            source,
            file: DlxFile {
                matrix: Matrix::default(),
                item_names: Vec::new(),
                primary_count: 0,
                warnings: Vec::new(),
                source: source.clone(),
                lines: Vec::new(),
                numbers: Vec::new(),
            },
            items: FxHashMap::default(),
            tints: FxHashMap::default(),
            costs: Vec::new(),
            has_costs: false,
            dropped: None,
            entries: Vec::new(),
        }
    }

    fn items(&mut self, line: &'a str) -> Result<()> {
        self.source.check_legible(line)?;
        let mut is_primary = true;
        for word in line.split_ascii_whitespace() {
            match word.split_once('|') {
                Some(("", _)) if !is_primary => {
                    return Err(self.error(word, "the items have a second `|`"));
                }
                Some(("", name)) => {
                    is_primary = false;
                    if !name.is_empty() {
                        self.item(name, Bounds::SECONDARY)?;
                    }
                }
                Some((_, "")) => {
                    let error = self.error(word, "this `|` touches the word before it");
                    let hint = "write `a | b` before secondary items, and `2:3|a` for bounds";
                    return Err(error.with_hint(hint));
                }
                Some(_) if !is_primary => {
                    return Err(self.error(word, "only a primary item can have bounds"));
                }
                Some((bounds, name)) => self.item(name, self.bounds(bounds)?)?,
                None if is_primary => match bracketed_bounds(word) {
                    Some((name, bounds)) => self.item(name, self.bounds(bounds)?)?,
                    None => self.item(word, Bounds::PRIMARY)?,
                },
                None => self.item(word, Bounds::SECONDARY)?,
            }
            if is_primary {
                self.file.primary_count = self.items.len();
            }
        }
        Ok(())
    }

    fn item(&mut self, name: &'a str, bounds: Bounds) -> Result<()> {
        if let Some(sign) = name.matches([':', '|']).next() {
            return Err(self.error(name, format!("an item's name cannot hold `{sign}`")));
        }
        if self.items.insert(name, self.items.len() as ItemId).is_some() {
            return Err(self.named_twice(name));
        }
        self.file.item_names.push(name.to_owned());
        self.file.matrix.items.push(bounds);
        Ok(())
    }

    fn bounds(&self, text: &str) -> Result<Bounds> {
        let digits = with_ascii_twins(text);
        let (lo, hi) = digits.split_once(':').unwrap_or((&digits, &digits));
        let (Ok(lo), Ok(hi)) = (lo.parse::<u64>(), hi.parse::<u64>()) else {
            let message =
                format!("expected bounds such as `2` or `2:3`, but found {}", quote(text));
            return Err(self.error(text, message));
        };
        if lo > hi {
            return Err(self.error(text, format!("the bounds {lo}:{hi} run backwards")));
        }
        // No file has this many options, so a larger bound means the same.
        let cut = |bound: u64| bound.min(u64::from(Bounds::UNLIMITED - 1)) as u32;
        Ok(Bounds { lo: cut(lo), hi: cut(hi) })
    }

    fn option(&mut self, line: &'a str) -> Result<()> {
        self.entries.clear();
        let mut cost = 0;
        for word in line.split_ascii_whitespace() {
            if let Some(amount) = word.strip_prefix('|') {
                cost += Cost::from(self.cost(word, amount)?);
                self.has_costs = true;
            } else {
                let entry = self.entry(word)?;
                self.entries.push(entry);
            }
        }
        self.entries.sort_by_key(|(entry, _)| entry.item);
        if let Some(pair) = self.entries.windows(2).find(|it| it[0].0.item == it[1].0.item) {
            return Err(self.named_twice(pair[1].1));
        }
        if self.entries.iter().any(|(entry, _)| self.is_primary(entry.item)) {
            self.file.matrix.options.push(self.entries.iter().map(|&(entry, _)| entry));
            let dropped = self.dropped.map_or(0, |(_, count)| count);
            self.file.numbers.push((self.file.lines.len() + dropped) as u32);
            self.file.lines.push(self.source.span_of(line));
            self.costs.push(cost);
        } else {
            self.dropped.get_or_insert((line, 0)).1 += 1;
        }
        Ok(())
    }

    fn cost(&self, word: &str, amount: &str) -> Result<i64> {
        let no_cost = || Err(format!("expected a cost such as `|7`, but found {}", quote(word)));
        let cost = spelt_integer(&with_ascii_twins(amount)).unwrap_or_else(no_cost);
        cost.map_err(|message| self.error(word, message))
    }

    /// An `item` or `item:tint`, and the item's name.
    fn entry(&mut self, word: &'a str) -> Result<(Entry, &'a str)> {
        let (name, tint) = word.split_once(':').map_or((word, None), |(a, b)| (a, Some(b)));
        let Some(&item) = self.items.get(name) else {
            self.source.check_legible(name)?;
            let error = self.error(word, format!("{} is not among the items", quote(name)));
            return Err(error.suggest(name, self.items.keys().copied()));
        };
        let tint = match tint {
            None => 0,
            Some("") => return Err(self.error(word, "a tint is missing after the `:`")),
            Some(_) if self.is_primary(item) => {
                let message = format!(
                    "{} is primary, and only a secondary item can have a tint",
                    quote(name)
                );
                return Err(self.error(word, message));
            }
            Some(tint) => {
                // A tint of DLX2 is any one byte, whether or not that is text.
                if tint.strip_prefix(BAD_BYTE).is_none_or(|value| value.len() != 2) {
                    self.source.check_legible(tint)?;
                }
                let next = self.tints.len() as u32 + 1;
                *self.tints.entry(tint).or_insert(next)
            }
        };
        Ok((Entry::tinted(item, tint), name))
    }

    fn is_primary(&self, item: ItemId) -> bool {
        (item as usize) < self.file.primary_count
    }

    fn finish(mut self) -> Result<DlxFile> {
        self.file.matrix.costs = self.has_costs.then(|| std::mem::take(&mut self.costs));
        if let Some((line, count)) = self.dropped {
            let mut warning = Warning::new("this option has no primary item, so it is dropped")
                .at(self.source, self.source.span_of(line));
            if count > 1 {
                warning = warning.with_note(format!("{count} options are dropped in all"));
            }
            self.file.warnings.push(warning);
        }
        if let Some(name) = self.unheld_item() {
            if !name.contains(char::is_alphanumeric) {
                let message = format!("{} is read as an item, but no option holds it", quote(name));
                return Err(self.error(name, message).with_note(FORMAT));
            }
            let message = format!("no option holds {}, so there are no solutions", quote(name));
            let warning = Warning::new(message).at(self.source, self.source.span_of(name));
            self.file.warnings.push(warning);
        }
        Ok(self.file)
    }

    /// The first item that must be held, and is in no option.
    fn unheld_item(&self) -> Option<&'a str> {
        let matrix = &self.file.matrix;
        let mut is_missed: Vec<_> = matrix.items.iter().map(|bounds| bounds.lo > 0).collect();
        for entry in matrix.options.values() {
            is_missed[entry.item as usize] = false;
        }
        let name = &self.file.item_names[is_missed.iter().position(|&it| it)?];
        self.items.get_key_value(name.as_str()).map(|(&name, _)| name)
    }

    fn named_twice(&self, name: &str) -> Error {
        self.error(name, format!("the item {} is named twice on this line", quote(name)))
    }

    fn error(&self, text: &str, message: impl Into<String>) -> Error {
        self.source.error(ErrorKind::Syntax, self.source.span_of(text), message)
    }
}

/// The name and the bounds in `C[2:3]`. Without a colon, the brackets are part of the name.
fn bracketed_bounds(word: &str) -> Option<(&str, &str)> {
    let (name, bounds) = word.strip_suffix(']')?.rsplit_once('[')?;
    (!name.is_empty() && bounds.contains(':')).then_some((name, bounds))
}

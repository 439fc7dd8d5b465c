//! A matrix as text that Knuth's own programs accept.
//!
//! They want names of at most 8 bytes, tints of one, a primary item in every option and costs
//! that are not negative, and they know no balances. Each rewriting here keeps the solutions one
//! to one.

use std::collections::HashMap;

use crate::error::{Error, ErrorKind, Result, escape_controls};
use crate::matrix::{Bounds, Cost, Entry, ItemId, Matrix, OptionId};

const LONGEST_NAME: usize = 8;

/// What the file calls the items and options, and what its comments say of them.
pub(crate) trait Naming {
    /// A name that does not start with `#`, and what it means if that is not plain.
    fn item(&mut self, item: ItemId) -> (String, Option<String>);
    fn option(&self, option: OptionId) -> Option<String>;
}

pub(crate) struct Export {
    pub text: String,
    /// What every solution costs more than it does in the matrix.
    pub offset: Cost,
    /// The program that reads it.
    pub program: &'static str,
    /// Whether it may pass the sizes that the program is built with.
    pub is_large: bool,
}

struct Item {
    name: String,
    meaning: Option<String>,
    bounds: Bounds,
}

impl Item {
    fn is_primary(&self) -> bool {
        self.bounds != Bounds::SECONDARY
    }
}

struct Line {
    comment: Option<String>,
    entries: Vec<Entry>,
    cost: Cost,
}

#[derive(Default)]
struct Draft {
    items: Vec<Item>,
    lines: Vec<Line>,
}

fn cannot_hold(why: &str) -> Error {
    Error::new(ErrorKind::Unsupported, format!("Knuth's formats cannot hold this problem: {why}"))
}

pub(crate) fn export(matrix: &Matrix, naming: &mut dyn Naming) -> Result<Export> {
    let mut draft = Draft::new(matrix, naming);
    draft.anchor_options();
    let has_costs = matrix.costs.is_some();
    let has_tints = draft.lines.iter().flat_map(|line| &line.entries).any(|e| e.tint != 0);
    let bounded =
        draft.items.iter().find(|item| item.is_primary() && item.bounds != Bounds::PRIMARY);
    let (program, most_items, most_levels) = match bounded {
        Some(item) if has_costs => {
            let what = item.meaning.as_ref().unwrap_or(&item.name);
            return Err(cannot_hold("only DLX5 takes costs, and only DLX3 takes bounds")
                .with_note(format!("there is an objective, and {what} needs bounds")));
        }
        Some(_) => ("DLX3", 10_000, 500),
        None if has_costs => ("DLX5", 100_000, 5000),
        None if has_tints => ("DLX2", 100_000, 5000),
        None => ("DLX1", 100_000, 10_000),
    };
    let primary = draft.items.iter().filter(|item| item.is_primary()).count();
    let offset = draft.raise_costs()?;
    Ok(Export {
        text: draft.write(has_costs)?,
        offset,
        program,
        is_large: draft.items.len() >= most_items || primary >= most_levels,
    })
}

impl Draft {
    /// Leaves out the options that an item forbids, and the items that bind nothing.
    fn new(matrix: &Matrix, naming: &mut dyn Naming) -> Self {
        let allowed = |&option: &OptionId| {
            matrix.options[option].iter().all(|entry| matrix.bounds(entry.item).hi > 0)
        };
        let options: Vec<_> = matrix.option_ids().filter(allowed).collect();
        let mut holders = vec![0; matrix.items.len()];
        for entry in options.iter().flat_map(|&option| &matrix.options[option]) {
            holders[entry.item as usize] += 1;
        }
        let mut draft = Self::default();
        let mut renumber = |item: ItemId| {
            let (Bounds { lo, hi }, held) = (matrix.bounds(item), holders[item as usize]);
            let bounds = match lo > held {
                true => Bounds { lo: held + 1, hi: held + 1 },
                false => Bounds { lo, hi: hi.min(held) },
            };
            let (name, meaning) = naming.item(item);
            let binds = lo > 0 || hi < held || bounds == Bounds::SECONDARY;
            binds.then(|| draft.add_item(Some(name), meaning, bounds))
        };
        let numbers: Vec<_> = matrix.item_ids().map(&mut renumber).collect();
        for &option in &options {
            let entries = matrix.options[option].iter().filter_map(|entry| {
                let item = numbers[entry.item as usize]?;
                Some(Entry { item, ..*entry })
            });
            draft.lines.push(Line {
                comment: naming.option(option),
                entries: entries.collect(),
                cost: matrix.cost(option),
            });
        }
        for &(left, right) in &matrix.balances {
            let most = [left, right].map(|item| matrix.bounds(item).hi.min(holders[item as usize]));
            let holds =
                |side, line: usize| matrix.options[options[line]].contains(&Entry::plain(side));
            let lines = |side| (0..options.len()).filter(|&line| holds(side, line)).collect();
            draft.balance([left, right].map(lines), most[0].min(most[1]) + 1);
        }
        draft
    }

    fn add_item(
        &mut self,
        name: Option<String>,
        meaning: Option<String>,
        bounds: Bounds,
    ) -> ItemId {
        let id = self.items.len() as ItemId;
        let (name, meaning) = match name {
            Some(name) if name.len() <= LONGEST_NAME && !name.starts_with('#') => (name, meaning),
            unfit => (format!("#{id:x}"), meaning.or(unfit)),
        };
        self.items.push(Item { name, meaning, bounds });
        id
    }

    fn add_line(&mut self, comment: &str, entries: Vec<Entry>) {
        self.lines.push(Line { comment: Some(comment.to_owned()), entries, cost: 0 });
    }

    /// Both sides must reach `total`, and fillers make up the rest of both at once. Tints let a
    /// filler in only after the one before it, so that there is one way to fill.
    fn balance(&mut self, sides: [Vec<usize>; 2], total: u32) {
        let sides = sides.map(|lines| {
            let meaning = Some("one of two groups that are equally many".to_owned());
            let side = self.add_item(None, meaning, Bounds { lo: total, hi: total });
            lines.iter().for_each(|&line| self.lines[line].entries.push(Entry::plain(side)));
            Entry::plain(side)
        });
        let mut before = None;
        for _ in 0..total {
            let filler = Entry::plain(self.add_item(None, None, Bounds::PRIMARY));
            let item = self.add_item(None, None, Bounds::SECONDARY);
            let (used, unused) = (Entry { item, tint: 1 }, Entry { item, tint: 2 });
            let entries = [filler, used].into_iter().chain(sides).chain(before);
            self.add_line("a filler for both groups", entries.collect());
            self.add_line("or not", vec![filler, unused]);
            before = Some(used);
        }
    }

    /// An option with no primary item gets one of its own, and a twin that stands for leaving it.
    fn anchor_options(&mut self) {
        for mut line in std::mem::take(&mut self.lines) {
            if line.entries.iter().any(|entry| self.items[entry.item as usize].is_primary()) {
                self.lines.push(line);
            } else {
                let anchor = Entry::plain(self.add_item(None, None, Bounds::PRIMARY));
                line.entries.insert(0, anchor);
                self.lines.push(line);
                self.add_line("or not", vec![anchor]);
            }
        }
        if !self.items.iter().any(Item::is_primary) {
            let anchor = Entry::plain(self.add_item(None, None, Bounds::PRIMARY));
            self.add_line("the empty solution", vec![anchor]);
        }
    }

    /// A solution holds each primary item once, so a tax on one raises every total alike.
    fn raise_costs(&mut self) -> Result<Cost> {
        let mut taxes = vec![0; self.items.len()];
        let levied = |taxes: &[Cost], line: &Line| -> Cost {
            line.entries.iter().map(|entry| taxes[entry.item as usize]).sum()
        };
        for line in &self.lines {
            let mut items = line.entries.iter().map(|entry| entry.item as usize);
            if let Some(item) = items.find(|&item| self.items[item].is_primary()) {
                taxes[item] = Cost::max(taxes[item], -line.cost);
            }
        }
        let mut dearest = vec![0; self.items.len()];
        for line in &mut self.lines {
            line.cost += levied(&taxes, line);
            let first = &mut dearest[line.entries[0].item as usize];
            *first = line.cost.max(*first);
        }
        if dearest.iter().sum::<Cost>() > i64::MAX.into() {
            return Err(cannot_hold("its total costs may not fit in 64 bits"));
        }
        Ok(taxes.iter().sum())
    }

    fn write(&self, has_costs: bool) -> Result<String> {
        let mut out = String::new();
        for Item { name, meaning, .. } in &self.items {
            out.extend(meaning.iter().map(|meaning| comment(&format!("{name}: {meaning}"))));
        }
        out.push_str(&self.header());
        let alphabet: Vec<_> = ('a'..='z').chain('!'..='`').filter(|&c| c != ':').collect();
        let mut tints: HashMap<ItemId, HashMap<u32, usize>> = HashMap::new();
        for line in &self.lines {
            out.extend(line.comment.as_deref().map(comment));
            let mut words = Vec::new();
            for &Entry { item, tint } in &line.entries {
                let mut word = self.items[item as usize].name.clone();
                if tint != 0 {
                    let seen = tints.entry(item).or_default();
                    let next = seen.len();
                    let letter = alphabet.get(*seen.entry(tint).or_insert(next));
                    let too_many =
                        || cannot_hold("an item has more tints than there are characters");
                    word.extend([':', *letter.ok_or_else(too_many)?]);
                }
                words.push(word);
            }
            words.extend(has_costs.then(|| format!("|{}", line.cost)));
            out.push_str(&(words.join(" ") + "\n"));
        }
        Ok(out)
    }

    fn header(&self) -> String {
        let primary = self.items.iter().filter(|item| item.is_primary());
        let mut words: Vec<_> = primary
            .map(|Item { name, bounds, .. }| match *bounds {
                Bounds::PRIMARY => name.clone(),
                Bounds { lo, hi } if lo == hi => format!("{hi}|{name}"),
                Bounds { lo, hi } => format!("{lo}:{hi}|{name}"),
            })
            .collect();
        if words.len() < self.items.len() {
            let secondary = self.items.iter().filter(|item| !item.is_primary());
            words.push("|".to_owned());
            words.extend(secondary.map(|item| item.name.clone()));
        }
        words.join(" ") + "\n"
    }
}

/// Cut well short of the longest line that the programs read.
pub(crate) fn comment(text: &str) -> String {
    format!("| {:.200}\n", escape_controls(text))
}

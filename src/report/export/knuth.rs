//! A matrix as text that Knuth's own programs accept.
//!
//! They want names of at most 8 bytes, tints of one, a primary item in every option and costs
//! that are not negative, and they know no balances and no item held twice. Each rewriting here keeps the solutions one
//! to one.

use std::collections::{HashMap, HashSet};

use super::{Names, Written, comment};
use crate::matrix::{Bounds, Cost, Entry, ItemId, Matrix, OptionId};
use crate::problem::Sense;
use crate::text::{Error, ErrorKind, Result, escape_controls};

const LONGEST_NAME: usize = 8;

/// One of Knuth's programs, with the sizes that it is built with.
struct Program {
    name: &'static str,
    max_cols: usize,
    max_level: usize,
    max_nodes: usize,
}

const DLX1: Program =
    Program { name: "DLX1", max_cols: 100_000, max_level: 10_000, max_nodes: 25_000_000 };
const DLX2: Program = Program { name: "DLX2", max_level: 5000, max_nodes: 10_000_000, ..DLX1 };
const DLX3: Program =
    Program { name: "DLX3", max_cols: 10_000, max_level: 500, max_nodes: 100_000_000 };
const DLX5: Program = Program { name: "DLX5", ..DLX2 };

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

/// A weight is written as so many entries, each with a line of its own.
const MOST_REPEATS: u64 = 1 << 22;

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

pub(super) fn write(matrix: &Matrix, sense: Option<Sense>, names: &Names) -> Result<Written> {
    let units: u64 = matrix.options.values().iter().map(|it| u64::from(it.weight() - 1)).sum();
    if units > MOST_REPEATS {
        return Err(cannot_hold("they have no weights, and these are too large to write out"));
    }
    let mut draft = Draft::new(matrix, names);
    draft.split_repeats();
    draft.anchor_options();
    let has_costs = matrix.costs.is_some();
    let has_tints = draft.lines.iter().flat_map(|line| &line.entries).any(|e| e.tint() != 0);
    let bounded =
        draft.items.iter().find(|item| item.is_primary() && item.bounds != Bounds::PRIMARY);
    let program = match bounded {
        Some(item) if has_costs => {
            let what = item.meaning.as_ref().unwrap_or(&item.name);
            return Err(cannot_hold("only DLX5 takes costs, and only DLX3 takes bounds")
                .with_note(format!("there is an objective, and {what} needs bounds")));
        }
        Some(_) => DLX3,
        None if has_costs => DLX5,
        None if has_tints => DLX2,
        None => DLX1,
    };
    let (offset, name) = (draft.raise_costs()?, program.name);
    let value = match sense {
        Some(Sense::Maximize) => Some(format!("the maximum is {offset} minus the least cost")),
        _ => (offset != 0).then(|| format!("the minimum is the least cost minus {offset}")),
    };
    let value = value.map(|value| format!("{name} minimises costs of 0 or more, so {value}"));
    Ok(Written {
        title: format!("For Knuth's {name}"),
        caveats: value.into_iter().chain(draft.excesses(&program)).collect(),
        body: draft.write(has_costs)?,
    })
}

/// A board's items go by the initial of their family and a number: `r1`, `c1`, `d1`. Each name
/// comes with its meaning, if that is not plain.
fn item_names(matrix: &Matrix, names: &Names) -> Vec<(Option<String>, Option<String>)> {
    let mut named = HashMap::<_, u32>::new();
    let name = |item: ItemId| match names {
        Names::Board(_, compiled) => {
            let initial = &compiled.origins[item as usize].family()[..1];
            let number = named.entry(initial).or_default();
            *number += 1;
            (Some(format!("{initial}{number}")), names.item(item))
        }
        _ => (names.item(item).map(|name| escape_controls(&name)), None),
    };
    matrix.item_ids().map(name).collect()
}

/// Each entry once for each unit of its weight.
fn repeated(entries: &[Entry]) -> impl Iterator<Item = Entry> {
    entries
        .iter()
        .flat_map(|it| std::iter::repeat_n(Entry::tinted(it.item, it.tint()), it.weight() as usize))
}

impl Draft {
    /// Leaves out the options that an item forbids, and the items that bind nothing.
    fn new(matrix: &Matrix, names: &Names) -> Self {
        let allowed = |&option: &OptionId| {
            matrix.options[option].iter().all(|entry| matrix.bounds(entry.item).hi > 0)
        };
        let options: Vec<_> = matrix.option_ids().filter(allowed).collect();
        let mut holders = vec![0; matrix.items.len()];
        for entry in options.iter().flat_map(|&option| &matrix.options[option]) {
            holders[entry.item as usize] += entry.weight();
        }
        let mut draft = Self::default();
        let mut renumber = |(item, (name, meaning)): (ItemId, _)| {
            let (Bounds { lo, hi }, held) = (matrix.bounds(item), holders[item as usize]);
            let bounds = match lo > held {
                true => Bounds { lo: held + 1, hi: held + 1 },
                false => Bounds { lo, hi: hi.min(held) },
            };
            let binds = lo > 0 || hi < held || bounds == Bounds::SECONDARY;
            binds.then(|| draft.add_item(name, meaning, bounds))
        };
        let numbers: Vec<_> =
            matrix.item_ids().zip(item_names(matrix, names)).map(&mut renumber).collect();
        for &option in &options {
            let entries = repeated(&matrix.options[option]).filter_map(|entry| {
                let item = numbers[entry.item as usize]?;
                Some(Entry { item, ..entry })
            });
            draft.lines.push(Line {
                comment: names.option(option).filter(|_| matches!(names, Names::Board(..))),
                entries: entries.collect(),
                cost: matrix.cost(option),
            });
        }
        for &(left, right) in &matrix.balances {
            let most = [left, right].map(|item| matrix.bounds(item).hi.min(holders[item as usize]));
            // A line comes once for each of its holds.
            let lines = |side| {
                let holds = options.iter().enumerate().flat_map(|(line, &option)| {
                    repeated(&matrix.options[option]).map(move |entry| (line, entry.item))
                });
                holds.filter(|&(_, item)| item == side).map(|(line, _)| line).collect()
            };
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
            let (used, unused) = (Entry::tinted(item, 1), Entry::tinted(item, 2));
            let entries = [filler, used].into_iter().chain(sides).chain(before);
            self.add_line("a filler for both groups", entries.collect());
            self.add_line("or not", vec![filler, unused]);
            before = Some(used);
        }
    }

    /// Each further hold on an item moves to a line of its own. An option and these lines each
    /// have a new primary item, and one line holds all of those, so they are chosen together.
    fn split_repeats(&mut self) {
        for index in 0..self.lines.len() {
            let entries = &mut self.lines[index].entries;
            let mut seen = HashSet::new();
            let repeats: Vec<_> =
                entries.extract_if(.., |entry| !seen.insert(entry.item)).collect();
            if repeats.is_empty() {
                continue;
            }
            let mut anchors = Vec::new();
            for _ in 0..=repeats.len() {
                anchors.push(Entry::plain(self.add_item(None, None, Bounds::PRIMARY)));
            }
            self.lines[index].entries.push(anchors[0]);
            for (repeat, &anchor) in repeats.into_iter().zip(&anchors[1..]) {
                self.add_line("a further hold of an option", vec![anchor, repeat]);
            }
            self.add_line("or none of them", anchors);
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

    /// No search goes deeper. An option takes a level and an equal part of each of its primary
    /// items, and an item with slack takes one more level to be closed.
    fn depth(&self) -> usize {
        let mut parts = vec![0.0; self.items.len()];
        for line in &self.lines {
            let items = line.entries.iter().map(|entry| entry.item as usize);
            let primary: Vec<_> = items.filter(|&item| self.items[item].is_primary()).collect();
            for &item in &primary {
                parts[item] = f64::max(parts[item], 1.0 / primary.len() as f64);
            }
        }
        let bounds = self.items.iter().map(|item| item.bounds);
        let options: f64 =
            bounds.zip(parts).map(|(bounds, part)| f64::from(bounds.hi) * part).sum();
        let has_slack = |item: &&Item| item.is_primary() && item.bounds.lo < item.bounds.hi;
        (options.ceil() as usize).min(self.lines.len())
            + self.items.iter().filter(has_slack).count()
    }

    /// The sizes that the program must be built again with.
    fn excesses(&self, program: &Program) -> impl Iterator<Item = String> {
        // Each item has a node at its head, and each option one that ends it.
        let items = self.items.len() + 2;
        let nodes = items + self.lines.iter().map(|line| line.entries.len() + 1).sum::<usize>();
        let sizes = [
            ("needs", "max_cols", program.max_cols, items),
            ("may need", "max_level", program.max_level, self.depth() + 1),
            ("needs", "max_nodes", program.max_nodes, nodes),
        ];
        let name = program.name;
        sizes.into_iter().filter(|&(_, _, most, needed)| needed > most).map(
            move |(verb, size, most, needed)| {
                format!("{name} {verb} `{size}` raised from {most} to {needed} for this")
            },
        )
    }

    fn write(&self, has_costs: bool) -> Result<String> {
        let mut out = String::new();
        for Item { name, meaning, .. } in &self.items {
            out.extend(meaning.iter().map(|meaning| comment("|", &format!("{name}: {meaning}"))));
        }
        out.push_str(&self.header());
        let alphabet: Vec<_> = ('a'..='z').chain('!'..='`').filter(|&c| c != ':').collect();
        let mut tints: HashMap<ItemId, HashMap<u32, usize>> = HashMap::new();
        for line in &self.lines {
            out.extend(line.comment.as_deref().map(|text| comment("|", text)));
            let mut words = Vec::new();
            for (item, tint) in line.entries.iter().map(|entry| (entry.item, entry.tint())) {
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

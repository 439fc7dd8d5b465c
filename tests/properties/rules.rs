//! Random rules, each with its meaning as a test of a whole board.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use crate::board::{Cell, Shape, free_shape};
use crate::oracle::{Placed, Scene};
use crate::pieces;
use crate::script::{Field, Phrase, Script};

/// What a key takes from the piece, beside the cell.
#[derive(Clone, Copy, PartialEq)]
enum Facet {
    Nothing,
    Colour,
    Size,
    Shape,
}

/// The pieces or cells that a rule counts.
struct Counted {
    kinds: Vec<usize>,
    by_cells: bool,
}

impl Counted {
    /// Adds up the pieces, given how many cells of each qualify.
    fn sum(&self, scene: &Scene, qualifies: impl Fn(&Placed, Cell) -> bool) -> usize {
        let cells = |it: &Placed| it.cells.iter().filter(|&&cell| qualifies(it, cell)).count();
        let most = if self.by_cells { usize::MAX } else { 1 };
        scene.of_kinds(&self.kinds).map(|piece| cells(piece).min(most)).sum()
    }
}

impl Script<'_> {
    pub fn rule(&mut self, text: String, holds: impl Fn(&Scene) -> bool + 'static) {
        self.lines.push(text);
        self.model.rules.push(Box::new(holds));
    }

    pub fn ignore(&mut self) {
        let ((left, a), (right, b)) = (self.group(), self.group());
        let kinds = &self.model.kinds;
        let form = self.choices.below(if self.colours > 0 { 11 } else { 7 });
        let same_piece = |x: usize, y: usize| kinds[x].piece == kinds[y].piece;
        let same_colour = |x: usize, y: usize| kinds[x].colour == kinds[y].colour;
        let covers = |x, y| match form {
            0 => a.contains(&x) && a.contains(&y),
            1..=3 => a.contains(&x) && b.contains(&y),
            4 => same_piece(x, y),
            5 => !same_piece(x, y),
            6 => true,
            7 | 8 => same_colour(x, y),
            _ => !same_colour(x, y),
        };
        self.lines.push(match form {
            0 => format!("ignore attacks within {left}"),
            1..=3 => format!("ignore attacks between {left} and {right}"),
            4 => "ignore attacks within types".to_owned(),
            5 => "ignore attacks between types".to_owned(),
            6 => "ignore attacks".to_owned(),
            7 | 8 => "ignore attacks within colours".to_owned(),
            _ => "ignore attacks between colours".to_owned(),
        });
        for x in 0..kinds.len() {
            for y in (0..kinds.len()).filter(|&y| covers(x, y)) {
                self.model.truces.extend([(x, y), (y, x)]);
            }
        }
    }

    pub fn shield(&mut self) {
        let (group, kinds) = self.group();
        self.lines.push(format!("shield {group}"));
        self.model.shields.extend(kinds);
    }

    pub fn fix(&mut self) {
        let kind = self.choices.below(self.model.kinds.len());
        let (text, cells) = self.few_cells();
        let (colour, piece) = (self.colour_of(kind), &self.model.kinds[kind].piece);
        let number = self.model.kinds[kind].colour.filter(|_| !self.names_colours);
        let number = number.map_or(String::new(), |number| format!(" of colour {number}"));
        self.rule(format!("fix {colour}{piece}{number}{text}"), move |scene| {
            cells.iter().all(|&cell| scene.holder(cell).is_some_and(|piece| piece.kind == kind))
        });
    }

    pub fn balance(&mut self) {
        let ((left, a), (right, b)) = (self.counted(), self.counted());
        self.rule(format!("require as many {left} as {right}"), move |scene| {
            a.sum(scene, |_, _| true) == b.sum(scene, |_, _| true)
        });
    }

    pub fn cover(&mut self) {
        let (text, mut cells) = self.most_cells(50);
        cells.retain(|&cell| self.model.board.terrain(cell) == 0);
        self.rule(format!("cover{text}"), move |scene| {
            let attacked: Vec<_> = scene.pieces.iter().flat_map(|it| scene.attacked(it)).collect();
            cells.iter().all(|&cell| scene.holder(cell).is_some() || attacked.contains(&cell))
        });
    }

    fn counted(&mut self) -> Phrase<Counted> {
        let (group, kinds) = self.group();
        let by_cells = self.model.has_shapes() && self.choices.percent(40);
        (format!("{}{group}", if by_cells { "cells of " } else { "" }), Counted { kinds, by_cells })
    }

    /// A small amount for each cell, which with this chance depends on the field.
    fn amounts(
        &mut self,
        (text, field): &Phrase<Field>,
        chance: usize,
    ) -> Phrase<BTreeMap<Cell, RangeInclusive<usize>>> {
        if !self.choices.percent(chance) {
            let number = self.choices.pick(&[1, 1, 1, 1, 2, 2, 0]);
            let (text, amount) = self.amount(number, 30);
            return (text, field.keys().map(|&cell| (cell, amount.clone())).collect());
        }
        let (prefix, modulus) =
            self.choices.pick(&[("", 2), ("at least ", 2), ("at most ", 3), ("", 3)]);
        let amount =
            |(&cell, value): (&Cell, &i64)| match (prefix, value.rem_euclid(modulus) as usize) {
                ("", number) => (cell, number..=number),
                ("at least ", number) => (cell, number..=usize::MAX),
                (_, number) => (cell, 0..=number),
            };
        (format!("{prefix}{text} % {modulus}"), field.iter().map(amount).collect())
    }

    pub fn require(&mut self) {
        let (group, counted) = self.counted();
        let keys = match self.choices.below(5) {
            0 => Vec::new(),
            1 => vec![self.line_key(true), self.line_key(false)],
            2 if !self.symmetric => vec![self.line_key(true)],
            _ => vec![self.field()],
        };
        let (facet_name, facet) = self.facet(&counted.kinds);
        let (place, cells) = match keys.is_empty() && facet == Facet::Nothing {
            true => self.few_cells(),
            false => self.most_cells(25),
        };
        let name = |(key, _): &Phrase<Field>| match facet {
            Facet::Nothing => key.clone(),
            _ => format!("({facet_name}, {key})"),
        };
        let per = match keys.is_empty() {
            true if facet == Facet::Nothing => String::new(),
            true => format!(" per {facet_name}"),
            false => format!(" per {}", keys.iter().map(name).collect::<Vec<_>>().join(", ")),
        };
        let chance = if keys.len() == 1 && self.is_extended { 25 } else { 0 };
        let whole = (String::new(), self.model.board.cells().map(|cell| (cell, 0)).collect());
        let keys = if keys.is_empty() { vec![whole] } else { keys };
        let (how_many, amounts) = self.amounts(&keys[0], chance);

        let value = move |colour: Option<usize>, cells: &[Cell]| match facet {
            Facet::Nothing => (None, Shape::new()),
            Facet::Colour => (colour, Shape::new()),
            Facet::Size => (Some(cells.len()), Shape::new()),
            Facet::Shape => (None, free_shape(cells)),
        };
        let mut values = BTreeSet::new();
        for kind in counted.kinds.iter().map(|&kind| &self.model.kinds[kind]) {
            values.extend(kind.moves.shapes.iter().map(|shape| value(kind.colour, shape)));
            values.extend(kind.moves.shapes.is_empty().then(|| value(kind.colour, &[(0, 0)])));
        }
        // A key has no value without a cell, but a rule without a key holds even so.
        let Some(sample) = cells.first().copied().or(self.model.board.cells().next()) else {
            return;
        };
        let mut groups = BTreeMap::new();
        for (key, (_, field)) in keys.iter().enumerate() {
            groups.extend(cells.iter().map(|cell| ((key, field[cell]), amounts[cell].clone())));
        }
        groups.extend(per.is_empty().then(|| ((0, 0), amounts[&sample].clone())));
        self.rule(format!("require {how_many} {group}{per}{place}"), move |scene| {
            let colour = |piece: &Placed| scene.model.kinds[piece.kind].colour;
            groups.iter().all(|(&(key, number), amount)| {
                values.iter().all(|wanted| {
                    amount.contains(&counted.sum(scene, |piece, cell| {
                        keys[key].1[&cell] == number
                            && cells.contains(&cell)
                            && value(colour(piece), &piece.cells) == *wanted
                    }))
                })
            })
        });
    }

    fn facet(&mut self, kinds: &[usize]) -> (&'static str, Facet) {
        let are_shaped = kinds.iter().all(|&kind| !self.model.kinds[kind].moves.shapes.is_empty());
        if self.colours > 0 && self.choices.percent(30) {
            ("colour", Facet::Colour)
        } else if are_shaped && !self.model.board.joins_cols && self.choices.percent(30) {
            ("shape", Facet::Shape)
        } else if self.model.has_shapes() && self.choices.percent(20) {
            ("size", Facet::Size)
        } else {
            ("", Facet::Nothing)
        }
    }

    fn line_key(&self, rows: bool) -> Phrase<Field> {
        let cells = self.model.board.cells();
        let field = cells.map(|cell| (cell, if rows { cell.0 } else { cell.1 }));
        (if rows { "row" } else { "col" }.to_owned(), field.collect())
    }

    /// A count around each cell or piece.
    pub fn tally(&mut self) {
        let (group, counted) = self.counted();
        let relation = self.choices.pick(&["attacking", "attacked by", "around"]);
        let (target, kinds) =
            match self.choices.below(if relation == "attacked by" { 1 } else { 3 }) {
                0 => self.group(),
                sort => (["cell", "empty cell"][sort - 1].to_owned(), Vec::new()),
            };
        let (mut by, mut rays, mut here) = (String::new(), Vec::new(), false);
        if relation == "around" {
            let (text, moves) = pieces::plain(&mut self.choices, 35);
            (rays, here) = (moves.rays, self.choices.percent(30));
            by = format!(" by {}{text}", if here { "here + " } else { "" });
        }
        let (place, mut cells) = match self.choices.percent(if kinds.is_empty() { 60 } else { 15 })
        {
            true => self.few_cells(),
            false => self.most_cells(25),
        };
        let wants_empty = target == "empty cell";
        cells.retain(|&cell| {
            self.model.board.terrain(cell) == 0 || !(place.is_empty() || wants_empty)
        });
        let field = self.field();
        let (how_many, amounts) = self.amounts(&field, 20);

        let text = format!("require {how_many} {group} {relation} each {target}{by}{place}");
        self.rule(text, move |scene| {
            let holds = |own: &[Cell], itself: Option<&Placed>| {
                let lines = own.iter().flat_map(|&from| rays.iter().map(move |&ray| (from, ray)));
                let reached: Vec<_> = match itself.filter(|_| relation == "attacked by") {
                    Some(piece) => scene.attacked(piece),
                    None => {
                        lines.flat_map(|(from, ray)| scene.model.board.line(from, ray)).collect()
                    }
                };
                let qualifies = |piece: &Placed, cell| match relation {
                    _ if Some(piece) == itself => false,
                    "attacking" => {
                        scene.attacked_from(piece, cell).iter().any(|it| own.contains(it))
                    }
                    _ => reached.contains(&cell) || (here && own.contains(&cell)),
                };
                amounts[&own[0]].contains(&counted.sum(scene, qualifies))
            };
            if kinds.is_empty() {
                let is_target = |cell: &&Cell| !wants_empty || scene.holder(**cell).is_none();
                return cells.iter().filter(is_target).all(|&cell| holds(&[cell], None));
            }
            let is_target = |piece: &&Placed| piece.cells.iter().any(|cell| cells.contains(cell));
            scene.of_kinds(&kinds).filter(is_target).all(|piece| holds(&piece.cells, Some(piece)))
        });
    }
}

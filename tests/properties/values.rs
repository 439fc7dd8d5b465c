//! Random `sum` and `forbid` statements, each with its meaning as a test of a whole board.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use itertools::{Itertools, iproduct};

use crate::board::Cell;
use crate::oracle::{Placed, Scene};
use crate::pieces;
use crate::script::{Phrase, Script};

/// Too large for one item of the matrix.
const HUGE: i64 = 1_000_000_000_000_037;

/// An expression's value on a cell of a board.
type Formula = Box<dyn Fn(&Scene, Cell) -> i64>;
/// Something that a pattern can see of a piece.
type Feature = Box<dyn Fn(&Scene, &Placed) -> i64>;
type Operator = (&'static str, fn(i64, i64) -> i64);

const ARITHMETIC: [Operator; 5] = [
    ("(A + B)", |a, b| a + b),
    ("(A - B)", |a, b| a - b),
    ("(A * B)", |a, b| a * b),
    ("min(A, B)", i64::min),
    ("max(A, B)", i64::max),
];
const OTHERS: [Operator; 6] = [
    ("abs(A - 2 * B)", |a, b| (a - 2 * b).abs()),
    ("((A + B) % 3)", |a, b| (a + b).rem_euclid(3)),
    ("(-A / (1 + abs(B)))", |a, b| (-a).div_euclid(1 + b.abs())),
    ("(B != 0 and A / B > 0)", |a, b| (b != 0 && a / b > 0).into()),
    ("(A + 0 and not B + 0)", |a, b| (a != 0 && b == 0).into()),
    ("(A + 0 or B + 0)", |a, b| (a != 0 || b != 0).into()),
];
const COMPARISONS: [Operator; 4] = [
    ("(A == B)", |a, b| (a == b).into()),
    ("(A > B)", |a, b| (a > b).into()),
    ("(A != B)", |a, b| (a != b).into()),
    ("(A <= B)", |a, b| (a <= b).into()),
];

impl Script<'_> {
    pub fn sum(&mut self) {
        let (value_text, value, scale) = self.value();
        let (amount_text, amount) = self.interval(scale);
        let total = move |scene: &Scene, counts: &dyn Fn(&Placed) -> bool| {
            amount.contains(
                &scene.pieces.iter().filter(|it| counts(it)).map(|it| value(scene, it)).sum(),
            )
        };
        let start = format!("sum {value_text} to {amount_text}");
        if self.choices.percent(40) {
            return self.sum_around(&start, total);
        }
        let key = match self.choices.below(3) {
            0 => None,
            1 => Some(("row".to_owned(), self.model.board.cells().map(|it| (it, it.0)).collect())),
            _ => Some(self.field()),
        };
        let (place, cells) = self.most_cells(30);
        let (per, groups): (_, Vec<Vec<Cell>>) = match key {
            None => (String::new(), vec![cells]),
            Some((text, field)) => {
                let by_value = cells.into_iter().into_group_map_by(|cell| field[cell]);
                (format!(" per {text}"), by_value.into_values().collect())
            }
        };
        self.rule(format!("{start}{per}{place}"), move |scene| {
            let touches =
                |group: &[Cell], it: &Placed| it.cells.iter().any(|it| group.contains(it));
            groups.iter().all(|group| total(scene, &|piece| touches(group, piece)))
        });
    }

    fn sum_around(
        &mut self,
        start: &str,
        total: impl Fn(&Scene, &dyn Fn(&Placed) -> bool) -> bool + 'static,
    ) {
        let (target, kinds) = match self.choices.below(3) {
            0 => self.group(),
            sort => (["cell", "empty cell"][sort - 1].to_owned(), Vec::new()),
        };
        let (by, moves) = pieces::plain(&mut self.choices, 35);
        let here = self.choices.percent(30);
        let (place, mut cells) =
            if self.choices.percent(50) { self.few_cells() } else { self.most_cells(25) };
        let wants_empty = target == "empty cell";
        cells.retain(|&cell| {
            self.model.board.terrain(cell) == 0 || !(place.is_empty() || wants_empty)
        });
        let by = if here { format!("here + {by}") } else { by };
        self.rule(format!("{start} around each {target} by {by}{place}"), move |scene| {
            let holds = |own: &[Cell], itself: Option<&Placed>| {
                let lines = iproduct!(own, &moves.rays);
                let reached = lines.flat_map(|(&from, &ray)| scene.model.board.line(from, ray));
                let reached: BTreeSet<_> =
                    reached.chain(own.iter().copied().filter(|_| here)).collect();
                total(scene, &|it| {
                    Some(it) != itself && it.cells.iter().any(|it| reached.contains(it))
                })
            };
            if kinds.is_empty() {
                let is_target = |cell: &&Cell| !wants_empty || scene.holder(**cell).is_none();
                return cells.iter().filter(is_target).all(|&cell| holds(&[cell], None));
            }
            let is_target = |piece: &&Placed| piece.cells.iter().any(|cell| cells.contains(cell));
            scene.of_kinds(&kinds).filter(is_target).all(|piece| holds(&piece.cells, Some(piece)))
        });
    }

    /// What a piece adds to a sum, and about how large that is.
    fn value(&mut self) -> (String, Feature, i64) {
        let scale = if self.choices.percent(30) { HUGE } else { 1 };
        let (text, field) = match (scale, self.choices.below(3)) {
            (1, 0) => return self.feature_as_value(),
            (1, 1) => self.field(),
            (1, _) => self.grid(&[1, -1, 2, 0, 3, -2]),
            (_, 0) => self.grid(&[HUGE, HUGE + 1, HUGE - 1, 2 * HUGE, 1]),
            _ => self.grid(&[HUGE, -HUGE, HUGE + 1, 1 - HUGE, 0]),
        };
        // A grid is summed over a piece's cells, and a formula speaks of the first.
        let summed = if text.starts_with('g') { usize::MAX } else { 1 };
        let own =
            move |piece: &Placed| piece.cells.iter().take(summed).map(|it| field[it]).sum::<i64>();
        if self.choices.percent(40) {
            let (name, feature) = self.feature(true);
            let value = move |scene: &Scene, piece: &Placed| own(piece) - feature(scene, piece);
            return (format!("{text} - {name}"), Box::new(value), scale);
        }
        (text, Box::new(move |_, piece| own(piece)), scale)
    }

    fn feature_as_value(&mut self) -> (String, Feature, i64) {
        let (text, feature) = self.feature(true);
        (text, feature, 1)
    }

    /// An amount near a small multiple of `scale`.
    fn interval(&mut self, scale: i64) -> Phrase<RangeInclusive<i64>> {
        let slack = if scale > 1 { self.choices.pick(&[0, 0, 1, -1]) } else { 0 };
        let number = self.choices.pick(&[1, 2, 3, 0, 4, 6, -1, -2]) * scale + slack;
        match self.choices.below(4) {
            0 => (format!("at most {number}"), i64::MIN..=number),
            1 => (format!("at least {number}"), number..=i64::MAX),
            2 => (format!("{}..{number}", number - 2 * scale), number - 2 * scale..=number),
            _ => (number.to_string(), number..=number),
        }
    }

    /// A name that speaks of the kind. Only `size` takes no indices.
    fn feature(&mut self, may_be_size: bool) -> Phrase<Feature> {
        let sample = self.choices.below(self.model.kinds.len());
        let (piece, colour) =
            (self.model.kinds[sample].piece.clone(), self.model.kinds[sample].colour);
        match self.choices.below(6) {
            0..=2 if self.colours > 0 => (
                "colour".to_owned(),
                Box::new(|scene, it| scene.model.kinds[it.kind].colour.unwrap() as i64),
            ),
            3 if self.names_colours => (
                self.colour_of(sample).trim().to_owned(),
                Box::new(move |scene, it| (scene.model.kinds[it.kind].colour == colour).into()),
            ),
            4 if may_be_size => ("size".to_owned(), Box::new(|_, it| it.cells.len() as i64)),
            5 => ("pieces".to_owned(), Box::new(|_, _| 1)),
            _ => (
                piece.clone(),
                Box::new(move |scene, it| (scene.model.kinds[it.kind].piece == piece).into()),
            ),
        }
    }

    pub fn forbid(&mut self) {
        let depth = self.choices.pick(&[1, 0, 2, 2, 3]);
        let (left, right) = (self.formula(depth), self.choices.pick(&[1_i64, 2, 3, 0]));
        let right = match self.choices.percent(35) {
            true => self.formula(1),
            false => (right.to_string(), Box::new(move |_: &Scene, _| right) as Formula),
        };
        let comparison = self.choices.pick(&[0, 0, 0, 1, 1, 2, 3]);
        let (mut text, formula) = joined(COMPARISONS[comparison], left, right);
        if self.choices.percent(30) {
            let name = format!("f{}", self.lines.len());
            self.lines.push(format!("let {name} = {}", std::mem::replace(&mut text, name.clone())));
        }
        let (place, mut cells) =
            if self.choices.percent(40) { self.few_cells() } else { self.most_cells(30) };
        cells.retain(|&cell| !place.is_empty() || self.model.board.terrain(cell) == 0);
        self.rule(format!("forbid {text}{place}"), move |scene| {
            cells.iter().all(|&cell| formula(scene, cell) == 0)
        });
    }

    fn formula(&mut self, depth: usize) -> Phrase<Formula> {
        if depth > 0 && !self.choices.percent(30) {
            let operator = self.choices.pick(&[&ARITHMETIC[..], &OTHERS, &COMPARISONS].concat());
            return joined(operator, self.formula(depth - 1), self.formula(depth - 1));
        }
        let offsets = |downs: RangeInclusive<i64>, rights| iproduct!(downs, rights).collect_vec();
        let (down, right) = (self.choices.between(-1, 1), self.choices.between(-1, 2));
        let sort = self.choices.below(if depth > 0 { 2 } else { 6 });
        let (name, feature) = self.feature(sort == 2);
        let (text, offsets) = match sort {
            0 | 1 if self.symmetric || sort == 1 => (
                format!(
                    "sum({name}[row + i, col + j] for i in -1..1, j in -1..1 if abs(i) != abs(j))"
                ),
                vec![(0, 1), (1, 0), (0, -1), (-1, 0)],
            ),
            0 => (
                format!("sum({name}[row + i, col + j] for i in {down}..1, j in 0..{right})"),
                offsets(down..=1, 0..=right),
            ),
            2 => (name, vec![(0, 0)]),
            _ => (format!("{name}[row + {down}, col + {right}]"), vec![(down, right)]),
        };
        let formula = move |scene: &Scene, cell| {
            let cells = offsets.iter().filter_map(|&offset| scene.model.board.offset(cell, offset));
            cells.filter_map(|cell| scene.holder(cell)).map(|piece| feature(scene, piece)).sum()
        };
        (text, Box::new(formula))
    }
}

fn joined(
    (form, apply): Operator,
    left: Phrase<Formula>,
    right: Phrase<Formula>,
) -> Phrase<Formula> {
    let text = form.replace('A', &left.0).replace('B', &right.0);
    (text, Box::new(move |scene, cell| apply(left.1(scene, cell), right.1(scene, cell))))
}

//! Random problems that use every statement of the language.

use std::collections::{BTreeMap, BTreeSet};

use crate::choices::Choices;
use crate::oracle::{Kind, Model, Objective, Placement};
use crate::pieces::{self, Moves};
use crate::script::{COLOUR_NAMES, Field, Phrase, Script};

const HUGE: i64 = 1_000_000_000_000_000;

/// A problem that is small enough for the oracle, as a rule.
pub fn small(bytes: &[u8]) -> Script<'_> {
    let mut script = Script::new(bytes);
    let rows = script.choices.pick(&[2, 3, 3, 3, 4, 4, 4, 5, 1]);
    let cols = match script.choices.percent(40) {
        true => script.choices.pick(&[2, 3, 4, 5, 6, 1, 3, 4, 5, 7, 2, 0]),
        false => rows,
    };
    script.board(rows, cols);
    script.colours(40);
    let types = 1 + script.choices.repeats(30, 2);
    let room = rows.min(cols) as usize;
    for _ in 0..types {
        let moves = match script.choices.percent(45) {
            true => pieces::fairy(&mut script.choices),
            false => pieces::built_in(&mut script.choices),
        };
        let share = room.div_ceil(types * script.colours.max(1));
        let number = script.choices.pick(&[1, 2, share, share, share, room]);
        script.place(moves, number, 45);
    }
    script.rules();
    script
}

/// Two or three pieces on a larger board, where any one wrong attack changes the count.
pub fn sparse(bytes: &[u8]) -> Script<'_> {
    let mut script = Script::new(bytes);
    let (rows, cols) = (script.choices.between(1, 6), script.choices.between(4, 9));
    script.board(rows, cols);
    script.colours(30);
    let types = if script.colours > 1 { 1 } else { 2 };
    let types = 1 + script.choices.below(types);
    for _ in 0..types {
        let moves = pieces::fairy(&mut script.choices);
        script.place(moves, if types * script.colours.max(1) > 1 { 1 } else { 2 }, 100);
    }
    if script.colours > 1 && script.choices.percent(50) {
        script.ignore();
    }
    script
}

/// Several kinds with a few pieces each and room to spare, which invites products and joins.
pub fn armies(bytes: &[u8]) -> Script<'_> {
    let mut script = Script::new(bytes);
    let (rows, cols) = (script.choices.between(4, 6), script.choices.between(5, 6));
    script.board(rows, cols);
    script.colours(70);
    for _ in 0..if script.colours > 1 { 1 } else { 2 } {
        let moves = match script.choices.percent(30) {
            true => pieces::fairy(&mut script.choices),
            false => pieces::built_in(&mut script.choices),
        };
        let number = script.choices.pick(&[2, 2, 3]);
        script.place(moves, number, 85);
    }
    if script.choices.percent(50) {
        script.rules();
    }
    script
}

/// A problem of riders, too large for the oracle, that mostly has one piece in every row.
pub fn medium(bytes: &[u8]) -> Script<'_> {
    let mut script = Script::new(bytes);
    let side = script.choices.between(5, 8);
    let wider = script.choices.percent(15);
    script.board(side, side + i64::from(wider));
    script.colours(if side < 8 { 40 } else { 15 });
    let rook = script.choices.pick(&[
        "queen",
        "queen",
        "rook + ray(1, 1)",
        "rook + king",
        "empress",
        "rook",
    ]);
    let text = match script.choices.percent(50) {
        true => format!("{rook} + {}", pieces::fairy(&mut script.choices).text),
        false => rook.to_owned(),
    };
    let apart = script.colours > 1 && script.choices.percent(75);
    let full = side as usize / if apart { 1 } else { script.colours.max(1) };
    let number = full - usize::from(script.choices.percent(20));
    let rays = Vec::new();
    script.place(Moves { text, rays }, number, 85);
    if script.choices.percent(10) {
        let moves = pieces::built_in(&mut script.choices);
        script.place(moves, 1, 60);
    }
    if apart {
        script.lines.push("ignore attacks between colours".into());
    }
    if script.choices.percent(35) {
        script.rules();
    } else if script.choices.percent(30) {
        script.objective();
    }
    script
}

impl<'a> Script<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let mut choices = Choices(bytes);
        Self {
            symmetric: choices.percent(45),
            choices,
            model: Model::default(),
            lines: Vec::new(),
            colours: 0,
            names_colours: false,
        }
    }

    fn board(&mut self, rows: i64, cols: i64) {
        let seams = self.choices.pick(&["", "", "", " cylinder", " torus"]);
        let board = &mut self.model.board;
        (board.rows, board.cols) = (rows, cols);
        (board.joins_rows, board.joins_cols) = (seams == " torus", !seams.is_empty());
        if cols > 0 && !self.symmetric && self.choices.percent(20) {
            let mut picture = String::new();
            for cell in board.cells() {
                let mark = self.choices.pick(b"..........x#");
                board.blocked.extend((mark == b'x').then_some(cell));
                board.walls.extend((mark == b'#').then_some(cell));
                picture.push(mark.into());
                picture.extend((cell.1 == cols).then_some('\n'));
            }
            self.lines.push(format!("board {{\n{picture}}}{seams}"));
        } else {
            self.lines.push(format!("let n = {rows}"));
            self.lines.push(format!("board n x {cols}{seams}"));
        }
        if self.choices.percent(25) {
            let (text, cells) = self.few_cells();
            self.lines.push(format!("block{text}"));
            self.model.board.blocked.extend(cells);
        }
        if self.choices.percent(15) {
            let (text, cells) = self.few_cells();
            self.lines.push(format!("wall{text}"));
            self.model.board.walls.extend(cells);
        }
    }

    fn colours(&mut self, chance: usize) {
        if self.choices.percent(chance) {
            self.colours = self.choices.pick(&[2, 2, 2, 2, 3, 3, 1]);
            self.names_colours = self.colours > 1 && self.choices.percent(65);
            self.lines.push(match self.names_colours {
                true => format!("colours {}", COLOUR_NAMES[..self.colours].join(", ")),
                false => format!("colours {}", self.colours),
            });
        }
    }

    /// Brings a piece into play, in every colour or in some.
    fn place(&mut self, moves: Moves, number: usize, exact: usize) {
        let is_name = moves.text.chars().all(char::is_alphabetic) && moves.text != "nothing";
        let mut piece = moves.text.clone();
        if !is_name || self.model.kinds.iter().any(|kind| kind.piece == piece) {
            piece = format!("p{}", self.lines.len());
            self.lines.push(format!("piece {piece} = {}", moves.text));
        }
        let mut statements: Vec<Phrase<Vec<_>>> = Vec::new();
        if self.colours == 0 {
            statements.push((piece.clone(), vec![None]));
        } else if self.names_colours && self.choices.percent(35) {
            let first = self.choices.below(self.colours);
            for (colour, name) in (1..=self.colours).zip(COLOUR_NAMES).skip(first) {
                statements.push((format!("{name} {piece}"), vec![Some(colour)]));
            }
        } else {
            let colours = (1..=self.colours).map(Some).collect();
            statements.push((format!("{piece} of each colour"), colours));
        }
        for (subject, colours) in statements {
            let (how_many, amount) = self.amount(number, exact);
            let (place, cells) = self.most_cells(15);
            let statement = format!("place {how_many} {subject}{place}");
            self.lines.push(statement);
            let kinds = colours.into_iter().map(|colour| Kind {
                piece: piece.clone(),
                colour,
                rays: moves.rays.clone(),
                amount: amount.clone(),
                cells: cells.clone(),
            });
            self.model.kinds.extend(kinds);
        }
    }

    fn rules(&mut self) {
        let several = self.model.kinds.len() > 1;
        for _ in 0..self.choices.repeats(if several { 60 } else { 10 }, 3) {
            self.ignore();
        }
        if (self.colours < 2 || self.names_colours) && self.choices.percent(10) {
            self.fix();
        }
        for _ in 0..self.choices.repeats(30, 2) {
            self.require();
        }
        for _ in 0..self.choices.repeats(if several { 25 } else { 2 }, 2) {
            let ((left, a), (right, b)) = (self.group(), self.group());
            self.lines.push(format!("require as many {left} as {right}"));
            self.model.balances.push([a, b]);
        }
        if self.choices.percent(18) {
            let (text, mut cells) = self.most_cells(50);
            self.lines.push(format!("cover{text}"));
            cells.retain(|&cell| self.model.board.terrain(cell) == 0);
            self.model.cover = cells;
        }
        if self.choices.percent(35) {
            self.objective();
        }
    }

    fn ignore(&mut self) {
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

    fn fix(&mut self) {
        let kind = self.choices.below(self.model.kinds.len());
        let (text, cells) = self.few_cells();
        let (colour, piece) = (self.colour_of(kind), &self.model.kinds[kind].piece);
        self.lines.push(format!("fix {colour}{piece}{text}"));
        let quota = |cell| (1..=1, BTreeSet::from([(cell, kind)]));
        self.model.quotas.extend(cells.into_iter().map(quota));
    }

    fn require(&mut self) {
        let (group, kinds) = self.group();
        let keys = match self.choices.below(5) {
            0 => Vec::new(),
            1 => vec![self.line_key(true), self.line_key(false)],
            2 if !self.symmetric => vec![self.line_key(true)],
            _ => vec![self.field()],
        };
        let (place, cells) = match keys.is_empty() {
            true => self.few_cells(),
            false => self.most_cells(25),
        };
        let number = self.choices.pick(&[1, 1, 1, 1, 2, 2, 0]);
        let (how_many, amount) = self.amount(number, 30);
        let by_colour = self.colours > 0 && self.choices.percent(30);
        let name = |(key, _): &Phrase<Field>| match by_colour {
            true => format!("(colour, {key})"),
            false => key.clone(),
        };
        let names: Vec<_> = keys.iter().map(name).collect();
        let per = if keys.is_empty() { "" } else { " per " };
        let keys_text = names.join(", ");
        let statement = format!("require {how_many} {group}{per}{keys_text}{place}");
        self.lines.push(statement);

        let on_cell = |&cell| kinds.iter().map(move |&kind| (cell, kind));
        let placements: BTreeSet<Placement> = cells.iter().flat_map(on_cell).collect();
        for (_, field) in &keys {
            let mut groups = BTreeMap::<_, BTreeSet<_>>::new();
            for &(cell, kind) in &placements {
                let colour = self.model.kinds[kind].colour.filter(|_| by_colour);
                let group = groups.entry((colour, field[&cell])).or_default();
                group.insert((cell, kind));
            }
            let quotas = groups.into_values().map(|group| (amount.clone(), group));
            self.model.quotas.extend(quotas);
        }
        if keys.is_empty() {
            self.model.quotas.push((amount, placements));
        }
    }

    fn line_key(&self, rows: bool) -> Phrase<Field> {
        let cells = self.model.board.cells();
        let field = cells.map(|cell| (cell, if rows { cell.0 } else { cell.1 }));
        (if rows { "row" } else { "col" }.to_owned(), field.collect())
    }

    fn objective(&mut self) {
        let (mut text, field) = match self.choices.below(6) {
            0 => self.grid(&[1]),
            1 => self.field(),
            2 => self.grid(&[0, 1, -1, 2]),
            3 => self.grid(&[-7, -2, 3, 11, 19, 40, 41, 97]),
            4 => self.grid(&[HUGE, HUGE - 1, HUGE + 1, HUGE - 3]),
            _ => self.grid(&[1, HUGE, -HUGE, 1 - HUGE, HUGE - 2]),
        };
        let kinds = &self.model.kinds;
        let mut bonuses = vec![0; kinds.len()];
        if self.choices.percent(35) {
            let piece = &kinds[self.choices.below(kinds.len())].piece;
            text = format!("{text} + 3 * {piece} - pieces");
            for (bonus, kind) in bonuses.iter_mut().zip(kinds) {
                *bonus += 3 * i64::from(kind.piece == *piece) - 1;
            }
        }
        if self.colours > 0 && self.choices.percent(25) {
            text += " - colour";
            for (bonus, kind) in bonuses.iter_mut().zip(kinds) {
                *bonus -= kind.colour.unwrap_or(0) as i64;
            }
        }
        let maximize = !self.choices.percent(35);
        let goal = if maximize { "maximize" } else { "minimize" };
        self.lines.push(format!("{goal} {text}"));
        let weight = Box::new(move |(cell, kind): Placement| field[&cell] + bonuses[kind]);
        self.model.objective = Some(Objective { maximize, weight });
    }
}

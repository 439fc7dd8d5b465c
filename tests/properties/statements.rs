//! Random problems that use every statement of the language.

use itertools::Itertools;

use crate::choices::Choices;
use crate::oracle::{Kind, Model, Moves};
use crate::pieces;
use crate::script::{COLOUR_NAMES, Phrase, Script};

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
        let moves = pieces::plain(&mut script.choices, 45);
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
        let moves = pieces::plain(&mut script.choices, 30);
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
        true => format!("{rook} + {}", pieces::fairy(&mut script.choices).0),
        false => rook.to_owned(),
    };
    let apart = script.colours > 1 && script.choices.percent(75);
    let full = side as usize / if apart { 1 } else { script.colours.max(1) };
    let number = full - usize::from(script.choices.percent(20));
    script.place((text, Moves::default()), number, 85);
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

/// A few pieces that shield, hop or are lame, on a board long enough for their lines to matter.
pub fn meetings(bytes: &[u8]) -> Script<'_> {
    let sizes = [(3, 3), (2, 4), (3, 4), (2, 5), (1, 7), (4, 4), (1, 9), (3, 5), (5, 2), (2, 2)];
    let mut script = Script::extended(bytes, &sizes);
    let has_shields = script.choices.percent(55);
    script.armies(if has_shields { 30 } else { 90 }, 10, if has_shields { 75 } else { 40 });
    for _ in 0..if has_shields { 1 + script.choices.repeats(15, 1) } else { 0 } {
        script.shield();
    }
    script.extended_rules(30);
    script
}

/// Pieces of several cells, perhaps among others.
pub fn tilings(bytes: &[u8]) -> Script<'_> {
    let sizes = [(3, 3), (2, 4), (3, 4), (4, 4), (2, 3), (2, 6), (1, 8), (3, 5), (4, 3), (2, 2)];
    let mut script = Script::extended(bytes, &sizes);
    script.armies(25, 80, 35);
    if script.choices.percent(30) {
        script.shield();
    }
    script.extended_rules(30);
    script
}

/// Counts around cells and pieces, among any pieces.
pub fn tallies(bytes: &[u8]) -> Script<'_> {
    let sizes = [(3, 3), (2, 4), (3, 4), (2, 5), (1, 7), (4, 4), (2, 3), (4, 2)];
    let mut script = Script::extended(bytes, &sizes);
    script.armies(35, 25, 40);
    if script.choices.percent(50) {
        script.shield();
    }
    if script.choices.percent(75) {
        script.lines.push("ignore attacks".into());
        let kinds = 0..script.model.kinds.len();
        script.model.truces.extend(kinds.clone().cartesian_product(kinds));
    }
    script.tally();
    script.extended_rules(20);
    script
}

/// Many riders and a shield or two that they may attack, so that the shields are placed first.
pub fn shielded(bytes: &[u8]) -> Script<'_> {
    let mut script = Script::extended(bytes, &[(3, 3), (3, 4), (4, 4), (2, 5), (4, 3)]);
    let moves = pieces::plain(&mut script.choices, 30);
    let number = script.choices.between(2, 4) as usize / script.colours.max(1);
    script.place(moves, number, 60);
    let riders = script.model.kinds.len();
    let moves = match script.choices.percent(35) {
        true => pieces::plain(&mut script.choices, 50),
        false => ("stone".to_owned(), Moves::default()),
    };
    let number = if script.colours < 2 && script.choices.percent(40) { 2 } else { 1 };
    script.place(moves, number, 70);
    let shields = riders..script.model.kinds.len();
    let [rider, shield] = [0, riders].map(|kind| script.model.kinds[kind].piece.clone());
    script.lines.push(format!("shield {shield}\nignore attacks between {rider} and {shield}"));
    script.model.shields.extend(shields.clone());
    let pairs = (0..riders).cartesian_product(shields);
    script.model.truces.extend(pairs.flat_map(|(a, b)| [(a, b), (b, a)]));
    script.extended_rules(10);
    script
}

/// Regions, loops and paths, mostly of pieces that are free to stand anywhere.
pub fn networks(bytes: &[u8]) -> Script<'_> {
    let sizes = [(2, 3), (3, 3), (2, 4), (2, 2), (3, 2), (1, 5), (3, 3), (2, 5), (3, 4)];
    let mut script = Script::extended(bytes, &sizes);
    if script.choices.percent(30) {
        script.armies(10, 60, 40);
    } else {
        let number = script.choices.pick(&[4, 4, 3, 6, 5, 2]) / script.colours.max(1);
        script.place(("stone".to_owned(), Moves::default()), number, 15);
    }
    for _ in 0..=script.choices.repeats(if script.model.kinds.len() > 1 { 60 } else { 15 }, 2) {
        script.connect();
    }
    if script.choices.percent(45) {
        script.extended_rules(10);
        return script;
    }
    if script.choices.percent(25) {
        script.symmetric_under();
    }
    if script.choices.percent(30) {
        script.objective();
    }
    script.count();
    script
}

/// `sum`, among any pieces.
pub fn totals(bytes: &[u8]) -> Script<'_> {
    let mut script = Script::crowded(bytes);
    for _ in 0..=script.choices.repeats(25, 2) {
        script.sum();
    }
    if script.choices.percent(15) {
        script.forbid();
    }
    script
}

/// `forbid`, among any pieces.
pub fn patterns(bytes: &[u8]) -> Script<'_> {
    let mut script = Script::crowded(bytes);
    for _ in 0..=script.choices.repeats(25, 2) {
        script.forbid();
    }
    script
}

impl<'a> Script<'a> {
    /// A small board that is often full, as in a puzzle, or that any stones may fill.
    fn crowded(bytes: &'a [u8]) -> Self {
        let mut script = Self { is_extended: true, ..Self::new(bytes) };
        let (rows, cols) = script.choices.pick(&[(2, 3), (3, 3), (2, 2), (1, 5), (3, 2), (2, 4)]);
        script.board(rows, cols);
        script.colours(55);
        if script.choices.percent(40) {
            script.armies(15, 50, 30);
        } else {
            let moves = match script.choices.percent(30) {
                true => pieces::plain(&mut script.choices, 10),
                false => ("stone".to_owned(), Moves::default()),
            };
            let number = script.choices.pick(&[2, 1, 3]);
            script.place(moves, number, 15);
            if script.choices.percent(35) {
                script.cover();
            }
        }
        if script.choices.percent(50) {
            script.extended_rules(5);
        }
        script
    }

    fn extended(bytes: &'a [u8], sizes: &[(i64, i64)]) -> Self {
        let mut script = Self { is_extended: true, ..Self::new(bytes) };
        let (rows, cols) = script.choices.pick(sizes);
        script.board(rows, cols);
        script.colours(25);
        script
    }

    /// The chances that a piece meets others, that it has a shape, and that another follows.
    fn armies(&mut self, meets: usize, shaped: usize, more: usize) {
        let types = 1 + self.choices.repeats(more, if self.colours > 1 { 1 } else { 2 });
        for _ in 0..types {
            let moves = match (self.choices.percent(shaped), self.choices.percent(meets)) {
                (true, _) => pieces::shaped(&mut self.choices),
                (_, true) => pieces::meeting(&mut self.choices),
                _ => pieces::plain(&mut self.choices, 30),
            };
            let crowd = types * self.colours.max(1);
            let number = self.choices.pick(&[[2, 3, 4], [1, 2, 2], [1, 1, 1]][crowd.min(3) - 1]);
            self.place(moves, number, 35);
        }
    }

    fn extended_rules(&mut self, tallies: usize) {
        if self.choices.percent(70) {
            self.rules();
        }
        for _ in 0..self.choices.repeats(tallies, 2) {
            self.tally();
        }
        if self.choices.percent(20) {
            self.symmetric_under();
        }
        if self.choices.percent(50) {
            self.count();
        }
    }

    fn new(bytes: &'a [u8]) -> Self {
        let mut choices = Choices(bytes);
        Self {
            symmetric: choices.percent(45),
            choices,
            is_extended: false,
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
    fn place(&mut self, (text, moves): Phrase<Moves>, number: usize, exact: usize) {
        let is_name = text.chars().all(char::is_alphabetic) && text != "nothing";
        let mut piece = text.clone();
        if !is_name || self.model.kinds.iter().any(|kind| kind.piece == piece) {
            piece = format!("p{}", self.lines.len());
            self.lines.push(format!("piece {piece} = {text}"));
        }
        let mut statements: Vec<Phrase<Vec<_>>> = Vec::new();
        if self.colours == 0 {
            statements.push((piece.clone(), vec![None]));
        } else if self.names_colours && self.choices.percent(35) {
            let first = self.choices.below(self.colours);
            for (colour, name) in (1..=self.colours).zip(COLOUR_NAMES).skip(first) {
                statements.push((format!("{name} {piece}"), vec![Some(colour)]));
            }
        } else if self.is_extended && self.choices.percent(25) {
            for colour in 1 + self.choices.below(self.colours)..=self.colours {
                statements.push((format!("{piece} of colour {colour}"), vec![Some(colour)]));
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
                moves: moves.clone(),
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
        if self.choices.percent(10) {
            self.fix();
        }
        for _ in 0..self.choices.repeats(30, 2) {
            self.require();
        }
        for _ in 0..self.choices.repeats(if several { 25 } else { 2 }, 2) {
            self.balance();
        }
        if self.choices.percent(if self.is_extended { 30 } else { 18 }) {
            self.cover();
        }
        if self.choices.percent(35) {
            self.objective();
        }
    }
}

//! A hash that names a problem for ever.
//!
//! Stored files carry it, so what goes in here must never change. It reads the resolved problem:
//! comments and spelling do not matter, and neither does how a release compiles it.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::answer::Goal;
use crate::matrix::Matrix;
use crate::problem::{
    Amount, CellId, CellMap, Colour, Connection, Joining, KindId, Move, Placement, Problem,
    Relation, Scope, Sense, Tally, Targets, Terrain, Topology, Total, Truce, Window,
};

#[derive(Default)]
pub(crate) struct Fingerprint(Sha256);

impl Fingerprint {
    pub fn of_text(text: &str) -> String {
        Self(Sha256::new_with_prefix(text)).finish()
    }

    /// The first 128 bits, in hexadecimal.
    pub fn finish(self) -> String {
        let digest = self.0.finalize();
        digest[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn number(&mut self, number: impl Into<i128>) {
        self.0.update(number.into().to_le_bytes());
    }

    fn index(&mut self, index: usize) {
        self.number(index as u64);
    }

    pub fn text(&mut self, text: &str) {
        self.index(text.len());
        self.0.update(text);
    }

    /// Marks each element and the end, so that no two lists run together alike.
    fn list<T>(&mut self, list: impl IntoIterator<Item = T>, mut add: impl FnMut(&mut Self, T)) {
        for element in list {
            self.0.update([1]);
            add(self, element);
        }
        self.0.update([0]);
    }

    fn set(&mut self, set: &FixedBitSet) {
        self.list(set.ones(), Self::index);
    }

    fn amount(&mut self, amount: Amount) {
        self.number(amount.least);
        self.number(amount.most);
    }

    fn placements(&mut self, placements: &[Placement]) {
        self.list(placements.iter().copied(), Self::placement);
    }

    /// The footprint rides above the kind, where that of one cell adds nothing.
    fn placement(&mut self, placement: Placement) {
        self.number(placement.cell);
        self.number(u64::from(placement.footprint) << 32 | u64::from(placement.kind));
    }

    fn moves(&mut self, moves: &[Move]) {
        self.list(moves, |hash, step| {
            hash.number(step.down);
            hash.number(step.right);
            hash.number(step.range);
        });
    }

    pub fn goal(&mut self, goal: Goal) {
        match goal {
            Goal::Count => self.text("count"),
            Goal::Distinct => self.text("distinct"),
            Goal::Find(most) => self.text(&format!("find {most}")),
            Goal::First(most) => self.text(&format!("find first {most}")),
            Goal::AllDistinct => self.text("all distinct"),
            Goal::Unique => self.text("unique"),
            Goal::All => self.text("all"),
            Goal::Optimum => self.text("optimum"),
            Goal::Sample(_) | Goal::Heatmap | Goal::Forced => self.text(&format!("{goal:?}")),
        }
    }

    pub fn problem(&mut self, problem: &Problem) {
        self.board(problem);
        self.kinds(problem);
        self.rules(problem);
        self.text(match problem.objective {
            None => "",
            Some(Sense::Maximize) => "maximize",
            Some(Sense::Minimize) => "minimize",
        });
        self.extensions(problem);
    }

    fn board(&mut self, Problem { board, .. }: &Problem) {
        self.text(match board.topology {
            Topology::Plane => "plane",
            Topology::Cylinder => "cylinder",
            Topology::Torus => "torus",
        });
        self.number(board.rows);
        self.number(board.cols);
        self.list(&board.terrain, |hash, terrain| {
            hash.0.update(match terrain {
                Terrain::Open => ".",
                Terrain::Blocked => "x",
                Terrain::Wall => "#",
            });
        });
    }

    fn kinds(&mut self, problem: &Problem) {
        self.list(&problem.kinds, |hash, kind| {
            let piece = &problem.pieces[kind.piece];
            hash.text(&piece.name);
            hash.moves(&piece.moves);
            hash.list(kind.colour, |hash, colour| match &problem.colours[colour] {
                Colour::Named(name) => hash.text(name),
                Colour::Numbered(number) => hash.text(&number.to_string()),
            });
            hash.amount(kind.amount);
            hash.set(&kind.usable);
            hash.list(kind.weights.iter().copied(), Self::number);
        });
    }

    fn rules(&mut self, problem: &Problem) {
        self.placements(&problem.fixed);
        self.list(&problem.requirements, |hash, requirement| {
            requirement.shared_amount.into_iter().for_each(|amount| hash.amount(amount));
            hash.list(&requirement.groups, |hash, group| {
                hash.placements(&group.placements);
            });
        });
        self.list(&problem.balances, |hash, balance| {
            hash.list(balance.left.iter().copied(), Self::number);
            hash.list(balance.right.iter().copied(), Self::number);
        });
        self.set(&problem.cover);
        self.list(&problem.truces, |hash, truce| match truce {
            Truce::Between(left, right) => {
                hash.text("between");
                hash.set(left);
                hash.set(right);
            }
            Truce::WithinColours => hash.text("within colours"),
            Truce::BetweenColours => hash.text("between colours"),
            Truce::WithinTypes => hash.text("within types"),
            Truce::BetweenTypes => hash.text("between types"),
        });
    }

    /// A named list that adds nothing if it is empty, so that a problem without it keeps its hash.
    fn section<T>(
        &mut self,
        name: &str,
        list: impl IntoIterator<Item = T>,
        add: impl FnMut(&mut Self, T),
    ) {
        let mut list = list.into_iter().peekable();
        if list.peek().is_some() {
            self.text(name);
            self.list(list, add);
        }
    }

    /// What a problem may do without. The modulus is not here, since the caller can replace it.
    fn extensions(&mut self, problem: &Problem) {
        let kinds = (0..problem.kinds.len()).map(|kind| (kind, problem.piece_of(kind as KindId)));
        self.section(
            "hurdles",
            kinds.clone().filter(|it| it.1.meets_pieces()),
            |hash, (kind, piece)| {
                hash.index(kind);
                hash.moves(&piece.hops);
                hash.moves(&piece.overs);
                let steps =
                    piece.lame.iter().flat_map(|it| [it.down, it.right, it.via[0], it.via[1]]);
                hash.list(steps, Self::number);
            },
        );
        self.section("shields", problem.shields.ones(), Self::index);
        self.section("footprints", &problem.footprints[1..], |hash, footprint| {
            hash.list(footprint.iter().copied(), Self::number);
        });
        self.section("shapes", kinds.filter(|it| !it.1.shapes.is_empty()), |hash, (kind, _)| {
            hash.index(kind);
            hash.list(problem.placements_of(kind as KindId), Self::placement);
        });
        let groups = problem.requirements.iter().flat_map(|rule| &rule.groups);
        let is_plain = problem.requirements.iter().all(|rule| rule.shared_amount.is_some())
            && groups.clone().all(|group| group.times.is_empty());
        self.section("amounts", groups.filter(|_| !is_plain), |hash, group| {
            hash.amount(group.amount);
            hash.list(group.times.iter().copied(), Self::number);
        });
        let sides = problem.balances.iter().flat_map(|balance| balance.counts_cells);
        self.section("balanced cells", sides.positions(|cells| cells), Self::index);
        self.section("tallies", &problem.tallies, Self::tally);
        self.section("symmetric", &problem.symmetric, Self::cell_map);
        self.section("under", &problem.under, |hash, under| {
            hash.list(&under.maps, Self::cell_map);
            hash.number(under.colours);
        });
        self.section("connections", &problem.connections, Self::connection);
        self.section("sums", problem.sums.iter().flat_map(|sum| &sum.totals), Self::total);
        let windows = problem.patterns.rules.iter().flat_map(|rule| &rule.windows);
        self.section("patterns", windows, Self::window);
        self.section("by", problem.by.then_some(()), |_, ()| {});
    }

    fn total(&mut self, total: &Total) {
        match &total.scope {
            Scope::Cells | Scope::Line(_) | Scope::AroundCell(_) => self.text("always"),
            Scope::AroundEmptyCell(cell) => self.section("if empty", [*cell], Self::number),
            Scope::AroundPiece(pieces) => {
                self.section("if held", pieces.iter().copied(), Self::placement);
            }
        }
        self.list(total.amount.least, Self::number);
        self.list(total.amount.most, Self::number);
        self.list(&total.terms, |hash, &(placement, value)| {
            hash.placement(placement);
            hash.number(value);
        });
    }

    fn window(&mut self, window: &Window) {
        self.number(window.diagram.start);
        self.list(&window.diagram.layers, |hash, layer| {
            hash.number(window.reads[layer.position]);
            hash.list(&layer.next, |hash, row| hash.list(row.iter().copied(), Self::number));
        });
    }

    fn connection(&mut self, connection: &Connection) {
        self.list(&connection.kinds, Self::set);
        self.moves(&connection.moves);
        match &connection.form {
            Joining::Region => self.text("region"),
            Joining::Loop => self.text("loop"),
            Joining::Path(ends) => {
                self.text("path");
                self.list(ends.iter().copied(), Self::number);
            }
        }
    }

    fn cell_map(&mut self, map: &CellMap) {
        self.list(map.images.iter().copied(), Self::number);
    }

    fn tally(&mut self, tally: &Tally) {
        self.set(&tally.counted);
        self.number(tally.counts_cells);
        match &tally.relation {
            Relation::Attacking => self.text("attacking"),
            Relation::AttackedBy => self.text("attacked by"),
            Relation::Around { moves, here } => {
                self.text("around");
                self.moves(moves);
                self.number(*here);
            }
        }
        let cell = |hash: &mut Self, &(cell, amount): &(CellId, Amount)| {
            hash.number(cell);
            hash.amount(amount);
        };
        match &tally.targets {
            Targets::Cells(cells) => self.section("cells", cells, cell),
            Targets::EmptyCells(cells) => self.section("empty cells", cells, cell),
            Targets::Pieces(pieces) => self.section("pieces", pieces, |hash, &(piece, amount)| {
                hash.placement(piece);
                hash.amount(amount);
            }),
        }
    }

    /// For a matrix that the user wrote; a compiled one differs from release to release.
    pub fn matrix(&mut self, matrix: &Matrix) {
        self.text("exact cover");
        self.list(&matrix.items, |hash, bounds| {
            hash.number(bounds.lo);
            hash.number(bounds.hi);
        });
        self.list(matrix.options.iter(), |hash, entries| {
            hash.list(entries, |hash, entry| {
                hash.number(entry.item);
                hash.number(entry.tint());
            });
        });
        self.list(matrix.costs.iter().flatten().copied(), Self::number);
    }
}

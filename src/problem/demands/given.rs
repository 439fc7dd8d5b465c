//! What is known of one cell, as a puzzle's given or a caller's assumption says.

use itertools::Itertools;

use crate::problem::model::{Amount, CellId, Colour, KindId, Placement, Problem};
use crate::problem::model::{RequiredGroup, Requirement};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Given {
    /// A piece of the kind holds the cell.
    Piece(CellId, KindId),
    /// No piece of these kinds does.
    Absent(CellId, Vec<KindId>),
}

impl Problem {
    pub fn add_given(&mut self, given: &Given) {
        match *given {
            Given::Piece(cell, kind) => {
                let piece = Placement::single(cell, kind);
                if let Err(place) = self.fixed.binary_search(&piece) {
                    self.fixed.insert(place, piece);
                }
            }
            Given::Absent(cell, ref kinds) => {
                let placements = kinds.iter().flat_map(|&kind| self.placements_over(cell, kind));
                let (placements, amount) =
                    (placements.sorted().collect(), Amount { least: 0, most: 0 });
                let group =
                    RequiredGroup { placements, ..RequiredGroup::empty(String::new(), amount) };
                let text = self.given_as_statement(given, &self.board.coordinates(cell));
                let (shared_amount, groups) = (Some(amount), vec![group]);
                self.requirements.push(Requirement { text, shared_amount, groups });
            }
        }
    }

    /// The usable placements of a kind that hold a cell.
    fn placements_over(&self, cell: CellId, kind: KindId) -> Vec<Placement> {
        let holds = |&placement: &Placement| self.cells(placement).contains(&cell);
        match &self.kinds[kind as usize].shaped {
            Some(placements) => placements.iter().copied().filter(holds).collect(),
            None => {
                Vec::from_iter(Some(Placement::single(cell, kind)).filter(|&it| self.is_usable(it)))
            }
        }
    }

    /// Such as `fix queen at d4`, where `cell` is the name `d4`.
    pub(super) fn given_as_statement(&self, given: &Given, cell: &str) -> String {
        let names =
            |kinds: &[KindId]| kinds.iter().map(|&it| self.kind_as_written(it)).join(" or ");
        match given {
            Given::Piece(_, kind) => format!("fix {} at {cell}", names(&[*kind])),
            Given::Absent(_, kinds) => {
                let all = 0..self.kinds.len() as KindId;
                match &all.filter(|kind| !kinds.contains(kind)).collect::<Vec<_>>()[..] {
                    [] => format!("no piece at {cell}"),
                    others if others.len() < kinds.len() => {
                        format!("only {} at {cell}", names(others))
                    }
                    _ => format!("no {} at {cell}", names(kinds)),
                }
            }
        }
    }

    /// `black queen` or `stone of colour 3`.
    fn kind_as_written(&self, kind: KindId) -> String {
        match self.kinds[kind as usize].colour.map(|colour| &self.colours[colour]) {
            Some(Colour::Numbered(number)) => {
                format!("{} of colour {number}", self.piece_of(kind).name)
            }
            _ => self.kind_name(kind),
        }
    }
}

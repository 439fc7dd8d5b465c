//! The solution checker. It follows the language's definition and shares no code with the
//! compiler, so that a fault in one shows up in the other.

mod attacks;
mod connections;
mod lines;
mod values;

use fixedbitset::FixedBitSet;

use super::model::{Amount, CellId, KindId, Link, Placement, Problem, Terrain};
use super::names::counted;
pub(crate) use lines::attacks_among;
pub(super) use lines::line;

/// The rule that a set of placements breaks, as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Violation(pub String);

impl std::fmt::Display for Violation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

type Verdict = Result<(), Violation>;

/// The total of the weights (0 without any), if the placements and links, in any order, are a
/// solution.
pub(crate) fn check(
    problem: &Problem,
    placements: &[Placement],
    links: &[Link],
) -> Result<i128, Violation> {
    let position = Position::new(problem, placements)?;
    let attacked = position.attacks()?;
    position.amounts()?;
    position.fixed()?;
    position.requirements()?;
    position.tallies()?;
    position.sums()?;
    position.patterns()?;
    position.balances()?;
    position.cover(&attacked)?;
    position.symmetries()?;
    position.connections(links)?;
    Ok(placements.iter().map(|&it| i128::from(problem.weight(it))).sum())
}

/// Placements that each stand where they may, with no cell in two of them.
struct Position<'a> {
    problem: &'a Problem,
    /// Each cell that holds a piece, in order.
    occupants: Vec<(CellId, Placement)>,
    occupied: FixedBitSet,
    /// By kind.
    counts: Vec<u64>,
}

impl<'a> Position<'a> {
    fn new(problem: &'a Problem, placements: &[Placement]) -> Result<Self, Violation> {
        let mut position = Self {
            problem,
            occupants: Vec::with_capacity(placements.len()),
            occupied: FixedBitSet::with_capacity(problem.board.terrain.len()),
            counts: vec![0; problem.kinds.len()],
        };
        for &placement in placements {
            position.stand(placement)?;
        }
        position.occupants.sort_unstable();
        Ok(position)
    }

    fn stand(&mut self, placement: Placement) -> Verdict {
        let (problem, terrain) = (self.problem, &self.problem.board.terrain);
        let is_on_board = problem.cells(placement).all(|cell| (cell as usize) < terrain.len());
        let Some(kind) = problem.kinds.get(placement.kind as usize).filter(|_| is_on_board) else {
            return Err(Violation("a piece is off the board or not in play".to_owned()));
        };
        for cell in problem.cells(placement) {
            let fault = match terrain[cell as usize] {
                Terrain::Blocked => "stands on a blocked cell",
                Terrain::Wall => "stands on a wall",
                _ if !kind.usable[cell as usize] => "is on a cell that its `place` does not allow",
                _ if self.occupied.put(cell as usize) => return Err(self.overlap(placement, cell)),
                Terrain::Open => {
                    self.occupants.push((cell, placement));
                    continue;
                }
            };
            return Err(Violation(format!("{} {fault}", self.name(placement))));
        }
        if !problem.is_usable(placement) {
            return Err(Violation(format!(
                "{} has a shape that it may not have",
                self.name(placement)
            )));
        }
        self.counts[placement.kind as usize] += 1;
        Ok(())
    }

    fn overlap(&self, placement: Placement, cell: CellId) -> Violation {
        let earlier = self.occupants.iter().find(|it| it.0 == cell);
        let earlier = earlier.expect("an occupied cell has an occupant").1;
        let (name, cell) = (self.name(placement), self.problem.board.cell_name(cell));
        Violation(match [earlier.footprint, placement.footprint] {
            [Placement::SINGLE, Placement::SINGLE] => {
                format!("{name} shares its cell with another piece")
            }
            _ => format!("{} and {name} overlap on {cell}", self.name(earlier)),
        })
    }

    fn occupant(&self, cell: CellId) -> Option<Placement> {
        let search = || self.occupants[self.occupants.partition_point(|it| it.0 < cell)].1;
        self.occupied.contains(cell as usize).then(search)
    }

    fn holds(&self, placement: Placement) -> bool {
        self.occupant(placement.cell) == Some(placement)
    }

    fn amounts(&self) -> Verdict {
        for ((id, kind), &count) in (0..).zip(&self.problem.kinds).zip(&self.counts) {
            if !allows(kind.amount, count) {
                let (found, wanted) = (counted(count, &self.problem.kind_name(id)), kind.amount);
                return Err(Violation(format!("the board has {found}, but must have {wanted}")));
            }
        }
        Ok(())
    }

    fn fixed(&self) -> Verdict {
        let is_met =
            |it: &Placement| self.occupant(it.cell).is_some_and(|held| held.kind == it.kind);
        match self.problem.fixed.iter().find(|it| !is_met(it)) {
            Some(&it) => {
                Err(Violation(format!("{} is fixed there, but is missing", self.name(it))))
            }
            None => Ok(()),
        }
    }

    fn requirements(&self) -> Verdict {
        for rule in &self.problem.requirements {
            for group in &rule.groups {
                let held = group.placements.iter().enumerate().filter(|(_, it)| self.holds(**it));
                let count =
                    held.map(|(index, _)| group.times.get(index).map_or(1, |&it| it.into())).sum();
                if !allows(group.amount, count) {
                    let found = match group.key.as_str() {
                        "" if count == 1 => "there is".to_owned(),
                        "" => "there are".to_owned(),
                        key => format!("{key} has"),
                    };
                    let wanted = match rule.shared_amount {
                        Some(_) => String::new(),
                        None => format!(", but must have {}", group.amount),
                    };
                    return Err(Violation(format!(
                        "`{}` is broken: {found} {count}{wanted}",
                        rule.text
                    )));
                }
            }
        }
        Ok(())
    }

    fn balances(&self) -> Verdict {
        let total = |kinds: &[KindId], counts_cells| match counts_cells {
            true => self.occupants.iter().filter(|it| kinds.contains(&it.1.kind)).count() as u64,
            false => kinds.iter().map(|&it| self.counts[it as usize]).sum(),
        };
        for rule in &self.problem.balances {
            let left = total(&rule.left, rule.counts_cells[0]);
            let right = total(&rule.right, rule.counts_cells[1]);
            if left != right {
                let text = &rule.text;
                return Err(Violation(format!("`{text}` is broken: they are {left} and {right}")));
            }
        }
        Ok(())
    }

    fn cover(&self, attacked: &FixedBitSet) -> Verdict {
        let mut cells = self.problem.cover.ones();
        match cells.find(|&cell| !attacked[cell] && !self.occupied[cell]) {
            Some(cell) => {
                let cell = self.problem.board.cell_name(cell as CellId);
                Err(Violation(format!(
                    "{cell} must be covered, but no piece is on it or attacks it"
                )))
            }
            None => Ok(()),
        }
    }

    fn symmetries(&self) -> Verdict {
        let pieces = self.occupants.iter().filter(|(cell, piece)| *cell == piece.cell);
        for (map, &(_, piece)) in itertools::iproduct!(&self.problem.symmetric, pieces) {
            let image = |cell: CellId| map.images[cell as usize];
            let images = lines::sorted(self.problem.cells(piece).map(image).collect());
            let is_image = |it: Placement| {
                it.kind == piece.kind && self.problem.cells(it).eq(images.iter().copied())
            };
            if !self.occupant(images[0]).is_some_and(is_image) {
                let (name, there) = (self.name(piece), self.problem.board.cells_name(&images));
                return Err(Violation(format!(
                    "the board is not symmetric under {}: {name} has no twin on {there}",
                    map.name
                )));
            }
        }
        Ok(())
    }

    /// `the black queen on d4`.
    fn name(&self, placement: Placement) -> String {
        let problem = self.problem;
        format!("the {} on {}", problem.kind_name(placement.kind), problem.cells_name(placement))
    }
}

fn allows(amount: Amount, count: u64) -> bool {
    (amount.least..=amount.most).contains(&count)
}

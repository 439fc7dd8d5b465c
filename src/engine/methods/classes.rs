//! Picks the first solution of each class, where Burnside's lemma does not hold or is no use.

use itertools::Itertools;

use crate::engine::method::Weigher;
use crate::engine::method::sink::{NO_CUTOFF, Sink, Want, Work};
use crate::engine::methods::search::links::Links;
use crate::engine::methods::search::search;
use crate::engine::model::root::{Decision, Root};
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Lists, Matrix, OptionId};
use crate::stop::{Stop, Stopped};

/// Solutions list by this: all their ranks, then their placements by rank, and those without a
/// rank last.
pub(crate) fn listing_key(matrix: &Matrix, placements: &[OptionId]) -> (Vec<u32>, Vec<OptionId>) {
    let ranks = placements.iter().flat_map(|&option| matrix.ranks_of(option));
    let place = |&option: &OptionId| (matrix.ranks_of(option).next().unwrap_or(u32::MAX), option);
    let by_rank = placements.iter().copied().sorted_by_key(place);
    (ranks.sorted_unstable().collect(), by_rank.collect())
}

pub(crate) struct Classes<'m> {
    pub matrix: &'m Matrix,
    pub stop: &'m Stop,
}

impl Classes<'_> {
    /// Whether no earlier image of the solution is a solution of the same cost.
    pub fn is_first(&self, solution: &[OptionId]) -> Result<bool, Stopped> {
        let (matrix, own) = (self.matrix, self.matrix.placements(solution));
        let key = listing_key(matrix, own);
        for map in &matrix.equivalence.maps {
            let image: Option<Vec<_>> = own.iter().map(|&option| map[option as usize]).collect();
            if let Some(image) = image.filter(|image| listing_key(matrix, image) < key)
                && matrix.total_cost(&image) == matrix.total_cost(own)
                && (matrix.equivalence.keeps_solutions || self.is_solution(&image)?)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether some auxiliaries make a solution of these placements.
    fn is_solution(&self, placements: &[OptionId]) -> Result<bool, Stopped> {
        let matrix = self.matrix;
        if matrix.auxiliaries == 0 {
            return Ok(matrix.is_solution(placements));
        }
        let taken = placements.iter().copied().map(Decision::Take);
        let decisions = taken.chain(matrix.placement_ids().map(Decision::Exclude)).collect_vec();
        let subproblem = Subproblem::priced(std::borrow::Cow::Borrowed(matrix), Vec::new());
        let mut sink = Sink::new(Want::Every, &subproblem, NO_CUTOFF, self.stop);
        search(&mut Links::new(matrix), &Root::whole().child(&decisions, 1.0), &mut sink, None)?;
        Ok(sink.found.iter().any(|options| matrix.is_solution(options)))
    }
}

impl Weigher for Classes<'_> {
    fn weigh(&self, solutions: &Lists<OptionId>, sink: &mut Sink) -> Result<(), Stopped> {
        for options in solutions.iter() {
            if self.is_first(&sink.subproblem.restore(options))? {
                sink.add_at(sink.subproblem.total_cost(options), 1u32.into());
            }
            sink.tick(self.work_per_solution())?;
        }
        Ok(())
    }

    fn work_per_solution(&self) -> Work {
        let completion = if self.matrix.auxiliaries > 0 { 10 } else { 0 };
        (1000 + completion * self.matrix.options.values().len() + self.matrix.items.len()) as Work
    }

    fn is_symmetric(&self) -> bool {
        false
    }
}

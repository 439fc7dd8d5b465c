//! How the roots of one variant are solved.

use std::sync::Arc;

use num_bigint::BigUint;

use super::bits::Bits;
use super::bits::simd::Cpu;
use super::brute::Brute;
use super::join::Join;
use super::lift::Lift;
use super::links::Links;
use super::relax::Relaxed;
use super::search::Space;
use super::sink::Sink;
use super::subproblem::Subproblem;
use super::sweep::Order;
use super::{Settings, Strategy};
use crate::stop::Stopped;

pub(super) struct Route<'m> {
    /// The variant, or the part of it that is left to search.
    pub subproblem: Arc<Subproblem<'m>>,
    pub method: Method,
    /// The count of the parts that were solved on their own.
    pub factor: Option<BigUint>,
    /// Weighs each solution of the subproblem by its completions.
    pub join: Option<Join>,
    /// Turns the subproblem's solutions into the variant's.
    pub lift: Option<Lift>,
}

impl<'m> Route<'m> {
    pub fn new(subproblem: Arc<Subproblem<'m>>, method: Method) -> Self {
        Self { subproblem, method, factor: None, join: None, lift: None }
    }
}

pub(super) enum Method {
    Search(Search),
    /// Each root goes at random to this search or to the same without bounds.
    Turns(Search),
    Sweep(Order),
    Brute,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Search {
    pub bits: bool,
    /// Whether `bits` may hand subtrees to its vector kernel.
    pub kernel: bool,
    pub relaxed: bool,
}

impl Search {
    /// Bitsets where they fit, and bounds where there are costs and more than a few candidates.
    pub fn usual(subproblem: &Subproblem, settings: &Settings) -> Self {
        let matrix = &*subproblem.matrix;
        let is_small = || {
            matrix.option_count() <= 128
                && Brute::new(matrix).candidates() < 1000.0 * settings.quantum as f64
        };
        Self {
            bits: settings.strategy != Strategy::Links && Bits::supports(matrix),
            kernel: true,
            relaxed: !subproblem.costs.is_empty() && Relaxed::supports(matrix) && !is_small(),
        }
    }

    pub fn plain_space<'s>(self, subproblem: &'s Subproblem) -> Box<dyn Space + 's> {
        if self.bits {
            Box::new(Bits::new(subproblem, Cpu::chosen(), self.kernel))
        } else {
            Box::new(Links::new(&subproblem.matrix))
        }
    }

    pub fn space<'s>(
        self,
        subproblem: &'s Subproblem,
        sink: &mut Sink,
    ) -> Result<Box<dyn Space + 's>, Stopped> {
        let plain = self.plain_space(subproblem);
        Ok(if self.relaxed { Box::new(Relaxed::new(plain, subproblem, sink)?) } else { plain })
    }

    pub fn name(self) -> String {
        let store = if self.bits { "bits" } else { "links" };
        if self.relaxed { format!("{store}, with Lagrangian bounds") } else { store.to_owned() }
    }
}

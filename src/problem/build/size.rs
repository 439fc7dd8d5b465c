//! Refuses rules that are too large before any of them is built.
//!
//! Building a rule takes far more time and memory than counting what it will hold. The count here
//! never exceeds what building spends, so it refuses nothing that would have fitted.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use super::Builder;
use super::sites::Variant;
use crate::problem::eval::Subject;
use crate::problem::limits::{MAX_PLACEMENTS, MAX_RULE_SIZE};
use crate::problem::loops;
use crate::syntax::ast::{Cells, Form, Key, Require, Statement};
use crate::text::{Result, Span};

/// What a group of a requirement costs beside its placements, as so many of those.
pub(super) const GROUP_SIZE: usize = MAX_RULE_SIZE / MAX_PLACEMENTS - 1;

/// A prime, so that the sample falls on all rows and columns of most boards.
const SAMPLE_STRIDE: usize = 61;

impl<'a> Builder<'a> {
    pub(super) fn check_rule_sizes(&mut self) -> Result<()> {
        let rules = self.outline.statements.iter().filter_map(|statement| match &statement.form {
            Form::Require(require) => Some((statement, require)),
            _ => None,
        });
        let mut most = 0_usize;
        for (statement, require) in rules.clone() {
            most = most.saturating_add(self.most_size(statement, require)?);
        }
        if most <= MAX_RULE_SIZE {
            return Ok(());
        }
        let spent = self.rule_size;
        for (statement, require) in rules.clone() {
            self.each_round(statement, |this| this.count_placements(require, statement.span))?;
        }
        // Keys are slower to work out than placements are to count. Their values on a sample of
        // the cells are often too many already.
        let placements = self.rule_size;
        for stride in [SAMPLE_STRIDE, 1] {
            self.rule_size = placements;
            for (statement, require) in rules.clone() {
                self.each_round(statement, |this| {
                    this.count_groups(require, stride, statement.span)
                })?;
            }
        }
        self.rule_size = spent;
        Ok(())
    }

    /// The size of a rule if it named every kind, and every placement had a group to itself.
    fn most_size(&self, statement: &'a Statement, require: &Require) -> Result<usize> {
        let rounds = statement.repeat.as_ref().map_or(Ok(1), |it| loops::count(it, self.evaluator));
        let cells = match &require.cells {
            Cells::At(list) => list.len(),
            Cells::All | Cells::Where(_) => self.cell_count(),
        };
        let each: usize = require.keys.iter().map(|key| 1 + GROUP_SIZE + key.parts.len()).sum();
        let factors = [rounds?, cells, self.identities.len(), each.max(1)];
        Ok(factors.into_iter().fold(1, usize::saturating_mul))
    }

    fn count_placements(&mut self, require: &'a Require, rule: Span) -> Result<()> {
        for variant in self.counted_variants(require, rule)? {
            let cells = match require.cells {
                Cells::All => self.cell_count(),
                _ => self.select(&require.cells, variant.subject)?.len(),
            };
            self.spend(cells.saturating_mul(require.keys.len().max(1)), rule)?;
        }
        Ok(())
    }

    /// Counts the values that the keys have on one selected cell in every `stride`.
    fn count_groups(&mut self, require: &'a Require, stride: usize, rule: Span) -> Result<()> {
        let variants = self.counted_variants(require, rule)?;
        for key in &require.keys {
            let mut seen = FxHashSet::default();
            for variant in &variants {
                for cell in
                    self.select(&require.cells, variant.subject)?.into_iter().step_by(stride)
                {
                    let subject = Subject { cell: cell as usize, ..variant.subject };
                    if seen.insert(self.hash_of(key, subject)?) {
                        self.spend(GROUP_SIZE + key.parts.len(), key.span)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Two values with one hash count as one group, which errs on the safe side.
    fn hash_of(&self, key: &'a Key, subject: Subject) -> Result<u64> {
        let mut hasher = FxHasher::default();
        for part in &key.parts {
            self.evaluator.value_on(subject, part)?.hash(&mut hasher);
        }
        Ok(hasher.finish())
    }

    fn counted_variants(&mut self, require: &'a Require, rule: Span) -> Result<Vec<Variant>> {
        // All passes ask for the kinds, and building pays for them only once.
        let spent = self.rule_size;
        let kinds = self.kinds_of(&require.counted.group, rule)?;
        self.rule_size = spent;
        let keys = require.keys.iter().flat_map(|key| &key.parts);
        Ok(self.variants(&kinds, self.outline.needs(keys.chain(require.cells.condition()))))
    }
}

//! What a plan has done, in the form that checkpoints store.
//!
//! It names options and never relies on how they were chosen. A plan that is handed a form which
//! does not fit it starts afresh, which costs time and never exactness.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::engine::model::root::{Root, Roots};
use crate::engine::model::variant::Variant;
use crate::engine::{Best, Counts};
use crate::matrix::{Cost, OptionId};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Saved {
    #[default]
    Fresh,
    Done(Counts),
    /// `state` is the method's own, for the first pending root.
    Attempt {
        counted: Counts,
        pending: Roots,
        state: Option<String>,
    },
    /// By the name of each member. Each stands alone, so one that no longer exists is dropped.
    #[serde(rename = "turns")]
    Portfolio(BTreeMap<String, Saved>),
    /// Without a cutoff, the pass looks for any solution.
    #[serde(rename = "passes")]
    Deepening {
        bound: Cost,
        #[serde(rename = "ceiling")]
        cutoff: Option<Cost>,
        pass: Box<Saved>,
    },
    /// The least cost is known, and its solutions are being counted.
    Gathering(Box<Saved>),
    Sum {
        counted: Counts,
        open: Vec<(Region, Saved)>,
    },
    /// By the first option of each part that is begun: its best solution, and its plan.
    Product(Vec<(OptionId, Option<Best>, Saved)>),
}

/// Some of a variant's solutions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Region {
    pub variant: Variant,
    pub roots: Roots,
    /// Where the variant is a product whose large parts are each shared among shards: the first
    /// option of each such part, and this shard's roots in the part's own numbers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub factors: Vec<(OptionId, Roots)>,
}

impl Region {
    pub fn new(variant: Variant, roots: Vec<Root>) -> Self {
        Self { variant, roots: Roots(roots), factors: Vec::new() }
    }

    pub fn is_whole(&self) -> bool {
        self.factors.is_empty() && matches!(&self.roots.0[..], [root] if root.is_whole())
    }

    pub fn whole(variant: Variant) -> Self {
        Self::new(variant, vec![Root::whole()])
    }
}

//! From a parsed `.q` file and its data to one [`Problem`] a case.

mod model;

pub(crate) use model::*;

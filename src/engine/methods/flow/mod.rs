//! Problems whose cheapest solution is a minimum cut or a cheapest flow.

pub(crate) mod bipartite;
pub(crate) mod matching;
mod network;

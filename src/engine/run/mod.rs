//! Runs a plan: stops, progress, checkpoints and shards.

pub(crate) mod driver;
pub(crate) mod shard;
pub(crate) mod snapshot;

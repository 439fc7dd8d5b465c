//! The thresholds of planning. Work is in quanta, each about a millisecond, unless it says
//! otherwise. `benches/cliffs.py` measures them together.

/// A search that needs less than this is over before an estimate could be made.
pub(super) const BRIEF_SEARCH: f64 = 0.5;
/// The same for an optimum, whose passes cost more to set up.
pub(super) const BRIEF_OPTIMUM: f64 = 2.0;
/// What an estimate of a search may spend on probes.
pub(super) const PROBING: f64 = 2.0;
/// The most that is spent on looking for symmetries of a matrix that came without any.
pub(super) const SYMMETRY_SEARCH: f64 = 50.0;
/// A root of a symmetric cut must save this many nanoseconds to pay for itself.
pub(super) const LEAST_ROOT_WORK: f64 = 30_000.0;

/// A turn is this part of the work so far, which bounds what the last turn can waste.
pub(super) const TURN_SHARE: f64 = 0.25;
pub(super) const SHORTEST_TURN: f64 = 0.5;
/// Progress and checkpoints wait for the end of a turn.
pub(super) const LONGEST_TURN: f64 = 200.0;
/// A search hands back the rest of its root after this, which is also when it restarts.
pub(super) const LONGEST_SLICE: f64 = 20.0;

/// Each part of a product gets this much before any gets more, in case one has no solution.
pub(super) const FIRST_LOOK: f64 = 100.0;
/// How much more each pass under a rising cutoff should cost than the last.
pub(super) const PASS_GROWTH: f64 = 4.0;
/// What a resumed run spends to find the witness of a run in one piece, and what each shard does.
pub(super) const WITNESS: u64 = 2000;
pub(super) const SHARD_WITNESS: u64 = 300;

/// How much of a run `explain` watches.
pub(super) const EXPLANATION: u64 = 500;
/// A plan with less work than this is reported without its work and its shares.
pub(super) const LEAST_REPORTED: u64 = 20;

//! Questions about all the solutions together: samples, heat maps, and what they all share.
//!
//! Each can be answered by counting or finding under assumptions, which works wherever the plain
//! goals do. Samples and heat maps have two short cuts: a sweep's decision diagram, and a listing
//! of the solutions up to symmetry.

mod forced;
mod heatmap;
mod lottery;
mod sample;
mod solutions;

pub(crate) use self::forced::{Forced, forced};
pub(crate) use self::heatmap::heatmap;
pub(crate) use self::sample::sample;

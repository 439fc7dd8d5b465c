//! Foresees the size of a search from a sample of its paths.

use super::{Branch, Cursor, Space};
use crate::engine::method::sink::{KERNEL_STEPS_PER_WORK, Sink, Work};
use crate::engine::model::root::Root;
use crate::engine::random::Rng;
use crate::stop::Stopped;

/// What a search of some roots would meet.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TreeSize {
    pub steps: f64,
    pub work: f64,
    pub solutions: f64,
}

/// Knuth's estimate (1975): random paths from a root, each step standing for all that the
/// path passed by. It spends about a fiftieth of what it foresees, and at most `most`.
pub(crate) fn estimate<S: Space + ?Sized>(
    space: &mut S,
    roots: &[Root],
    sink: &mut Sink,
    most: Work,
) -> Result<TreeSize, Stopped> {
    let mut rng = Rng::with_seed(1);
    let (mut total, mut probes) = (TreeSize::default(), 0.0);
    while sink.work < most
        && probes < 2000.0
        && (probes < 10.0 || sink.work as f64 * 50.0 < total.work / probes)
    {
        probes += 1.0;
        let Some(root) = rng.choice(roots) else { break };
        if let Some(mut cursor) = Cursor::at(space, root, sink)? {
            probe(&mut cursor, sink, &mut rng, &mut total)?;
        }
    }
    let mean = |sum: f64| (sum * roots.len() as f64 / probes.max(1.0)).min(1e200);
    Ok(TreeSize {
        steps: mean(total.steps),
        work: mean(total.work),
        solutions: mean(total.solutions),
    })
}

fn probe<S: Space + ?Sized>(
    cursor: &mut Cursor<S>,
    sink: &mut Sink,
    rng: &mut Rng,
    total: &mut TreeSize,
) -> Result<(), Stopped> {
    let mut weight = 1.0;
    loop {
        let before = sink.work;
        cursor.candidates.clear();
        sink.foreseen = Some(0.0);
        let branch = cursor.branch(sink)?;
        let kernel_steps = sink.foreseen.take().unwrap_or(0.0);
        total.steps += weight * (1.0 + kernel_steps);
        total.work +=
            weight * ((sink.work - before) as f64 + kernel_steps / KERNEL_STEPS_PER_WORK as f64);
        let mut choice = match branch {
            Branch::Choose(choice) => choice,
            Branch::Solution if cursor.cost <= sink.cutoff => {
                total.solutions += weight;
                return Ok(());
            }
            _ => return Ok(()),
        };
        while let Some(option) = cursor.candidates.pop() {
            let odds = choice.odds();
            let rest = choice.without_next().filter(|_| rng.fraction() >= odds);
            let alive = match rest {
                Some(_) => cursor.space.exclude(option),
                None => cursor.take(option, sink),
            };
            if !alive {
                return Ok(());
            }
            weight /= if rest.is_some() { 1.0 - odds } else { odds };
            let Some(rest) = rest else { break };
            choice = rest;
        }
    }
}

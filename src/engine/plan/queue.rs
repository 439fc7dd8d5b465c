//! The roots of an attempt that are still to do, and the order in which threads take them.
//!
//! A root is either here or wholly added up, so this is at every moment an exact checkpoint.
//! Where the task is repeatable, results are added up in the order in which their roots were
//! issued, and a root is issued at a moment that this order alone fixes. Any number of threads
//! then does just what one does.

use std::collections::{BTreeMap, VecDeque};

use crate::engine::method::sink::Work;
use crate::engine::model::root::Root;
use crate::matrix::Cost;

/// With more roots than this waiting, the deepest go first, which makes no more of them.
const MOST_RESTARTS: usize = 100_000;

/// A root with all that its result depends on.
#[derive(Clone)]
pub(super) struct Ticket {
    pub number: u64,
    pub root: Root,
    pub cutoff: Cost,
    pub budget: Work,
}

enum State<R> {
    Issued,
    Running,
    Returned(R),
}

pub(super) struct Queue<R> {
    /// Whether the largest root goes next, and not the deepest. Leaving a deep path for the
    /// largest root that is left is a restart that forgets nothing.
    restarts: bool,
    /// By priority, then by age.
    waiting: BTreeMap<(u64, u64), Root>,
    pushed: u64,
    out: VecDeque<(Ticket, State<R>)>,
    pub issued: u64,
}

impl<R> Queue<R> {
    pub fn new(roots: Vec<Root>, restarts: bool) -> Self {
        let (waiting, out) = (BTreeMap::new(), VecDeque::new());
        let mut queue = Self { restarts, waiting, pushed: 0, out, issued: 0 };
        queue.push(roots);
        queue
    }

    /// The first of them goes first.
    pub fn push(&mut self, roots: Vec<Root>) {
        let restarts = self.restarts && self.waiting.len() < MOST_RESTARTS;
        for root in roots.into_iter().rev() {
            self.pushed += 1;
            let priority = if restarts { root.share.to_bits() } else { u64::MAX };
            self.waiting.insert((priority, self.pushed), root);
        }
    }

    /// For a root that must be the next.
    pub fn push_back_paused(&mut self, root: Root) {
        self.pushed += 1;
        self.waiting.insert((u64::MAX, self.pushed), root);
    }

    pub fn len(&self) -> usize {
        self.waiting.len() + self.out.len()
    }

    /// The next root first, and then those of one path side by side.
    pub fn pending(&self) -> Vec<Root> {
        let mut waiting: Vec<_> = self.waiting.iter().collect();
        waiting.sort_unstable_by_key(|((_, age), _)| std::cmp::Reverse(age));
        let out = self.out.iter().map(|(ticket, _)| &ticket.root);
        out.chain(waiting.into_iter().map(|(_, root)| root)).cloned().collect()
    }

    /// Issues roots until `window` are out.
    pub fn issue(&mut self, window: usize, cutoff: Cost, budget: Work) {
        while self.out.len() < window
            && let Some((_, root)) = self.waiting.pop_last()
        {
            self.issued += 1;
            let ticket = Ticket { number: self.issued, root, cutoff, budget };
            self.out.push_back((ticket, State::Issued));
        }
    }

    pub fn start(&mut self) -> Option<Ticket> {
        let (ticket, state) = self.out.iter_mut().find(|out| matches!(out.1, State::Issued))?;
        *state = State::Running;
        Some(ticket.clone())
    }

    /// Without a result, the root is as if it had not been started.
    pub fn finish(&mut self, number: u64, result: Option<R>) {
        let index = self.out.partition_point(|(ticket, _)| ticket.number < number);
        self.out[index].1 = result.map_or(State::Issued, State::Returned);
    }

    /// A result that may be added up now.
    pub fn collect(&mut self, in_order: bool) -> Option<(Ticket, R)> {
        let eligible = self.out.iter().take(if in_order { 1 } else { usize::MAX });
        let index = eligible.map(|out| &out.1).position(|it| matches!(it, State::Returned(_)))?;
        match self.out.remove(index)? {
            (ticket, State::Returned(result)) => Some((ticket, result)),
            _ => unreachable!("it was just seen to have returned"),
        }
    }
}

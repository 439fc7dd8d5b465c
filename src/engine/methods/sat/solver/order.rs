//! Which variable to decide next: the one that was most active in recent conflicts (VSIDS).

use super::trail::Trail;
use super::{Literal, Work};
use crate::engine::methods::sat::formula::Variable;

/// Activities are scaled down before they can overflow.
const LARGEST_ACTIVITY: f64 = 1e100;
const NOT_IN_HEAP: u32 = u32::MAX;
const WORK_PER_BUMP: Work = 25;
const WORK_PER_POP: Work = 70;

pub(super) struct Order {
    /// How much of its activity a variable keeps at each conflict.
    pub decay: f64,
    activities: Vec<f64>,
    /// What a bump adds. It grows, which is as if all activities decayed.
    increment: f64,
    /// It has every open variable, and the most active on top.
    heap: Vec<Variable>,
    /// By variable: where it is in the heap.
    places: Vec<u32>,
}

impl Order {
    /// Until conflicts say otherwise, the variables come in this order.
    pub fn new(heap: Vec<Variable>, decay: f64) -> Self {
        let (mut activities, mut places) = (vec![0.0; heap.len()], vec![0; heap.len()]);
        for (&variable, place) in heap.iter().zip(0..) {
            activities[variable as usize] = 1e-3 / f64::from(place + 1);
            places[variable as usize] = place;
        }
        Self { decay, activities, increment: 1.0, heap, places }
    }

    pub fn activity(&self, literal: Literal) -> f64 {
        self.activities[literal.variable()]
    }

    /// Rewards the variables of one conflict.
    pub fn bump(&mut self, literals: &[Literal], work: &mut Work) {
        *work += WORK_PER_BUMP * literals.len() as Work;
        for literal in literals {
            self.activities[literal.variable()] += self.increment;
            if self.places[literal.variable()] != NOT_IN_HEAP {
                self.sift_up(self.places[literal.variable()] as usize);
            }
        }
        self.increment /= self.decay;
        if self.increment > LARGEST_ACTIVITY {
            self.activities.iter_mut().for_each(|activity| *activity /= LARGEST_ACTIVITY);
            self.increment /= LARGEST_ACTIVITY;
        }
    }

    /// The literal's variable is open again.
    #[inline]
    pub fn reopen(&mut self, literal: Literal) {
        if self.places[literal.variable()] == NOT_IN_HEAP {
            self.heap.push(literal.variable() as Variable);
            self.sift_up(self.heap.len() - 1);
        }
    }

    /// The most active open variable. There must be one.
    pub fn next(&mut self, trail: &Trail, work: &mut Work) -> Variable {
        while !trail.is_open(Literal::positive(self.heap[0])) {
            *work += WORK_PER_POP;
            self.places[self.heap.swap_remove(0) as usize] = NOT_IN_HEAP;
            self.sift_down(0);
        }
        self.heap[0]
    }

    fn activity_at(&self, place: usize) -> f64 {
        self.activities[self.heap[place] as usize]
    }

    fn put(&mut self, variable: Variable, place: usize) {
        self.heap[place] = variable;
        self.places[variable as usize] = place as u32;
    }

    fn sift_up(&mut self, mut place: usize) {
        let (variable, activity) = (self.heap[place], self.activity_at(place));
        while place > 0 && self.activity_at((place - 1) / 2) < activity {
            self.put(self.heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(variable, place);
    }

    fn sift_down(&mut self, mut place: usize) {
        let (variable, activity) = (self.heap[place], self.activity_at(place));
        while 2 * place + 1 < self.heap.len() {
            let (left, right) = (2 * place + 1, (2 * place + 2).min(self.heap.len() - 1));
            let child = if self.activity_at(right) > self.activity_at(left) { right } else { left };
            if self.activity_at(child) <= activity {
                break;
            }
            self.put(self.heap[child], place);
            place = child;
        }
        self.put(variable, place);
    }
}

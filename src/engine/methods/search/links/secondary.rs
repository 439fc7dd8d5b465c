//! The occurrence lists of the items that the search never branches on.
//!
//! Such a list is only read when its item fills up, so keeping it exact would be wasted on the
//! many steps that fail at once. It keeps its hidden options instead, until so many have piled up
//! that it pays to copy the live ones.

use std::ops::Range;

use crate::engine::method::sink::Work;
use crate::matrix::{ItemId, Lists, Matrix, Occurrence, OptionId};

pub(super) struct SecondaryLists {
    /// By item: where its list is in `occurrences`.
    spans: Vec<Range<u32>>,
    /// The lists of each generation, with the present one last.
    occurrences: Vec<Occurrence>,
    /// Likewise, the options that were live when each generation began.
    options: Vec<OptionId>,
    generations: Vec<Generation>,
    /// The spans that later generations have replaced.
    replaced: Vec<(ItemId, Range<u32>)>,
    /// By item; all 0 between two calls of `trim`.
    lengths: Vec<u32>,
}

/// The lengths of the three stacks before a generation began.
#[derive(Clone, Copy, Default)]
struct Generation {
    occurrences: usize,
    options: usize,
    replaced: usize,
}

impl SecondaryLists {
    pub fn new(matrix: &Matrix, is_secondary: impl Fn(ItemId) -> bool + Copy) -> Self {
        let lists = Lists::grouped(matrix.items.len(), || {
            matrix.option_ids().flat_map(|option| {
                let entries = matrix.options[option].iter().filter(move |it| is_secondary(it.item));
                entries.map(move |entry| (entry.item, Occurrence { option, mark: entry.mark }))
            })
        });
        let span = |item| lists.span(item).start as u32..lists.span(item).end as u32;
        Self {
            spans: matrix.item_ids().map(span).collect(),
            occurrences: lists.into_values(),
            options: matrix.option_ids().collect(),
            generations: vec![Generation::default()],
            replaced: Vec::new(),
            lengths: vec![0; matrix.items.len()],
        }
    }

    /// The places of the item's list. It has all the item's live options, in order.
    #[inline]
    pub fn span(&self, item: ItemId) -> Range<usize> {
        let Range { start, end } = self.spans[item as usize];
        start as usize..end as usize
    }

    #[inline]
    pub fn at(&self, place: usize) -> Occurrence {
        self.occurrences[place]
    }

    /// How many options the lists still have.
    pub fn option_count(&self) -> usize {
        self.options.len() - self.generations.last().map_or(0, |last| last.options)
    }

    /// Begins a generation of lists that have just the live options. An item with none keeps its
    /// old list, since nothing can fill it.
    pub fn trim(&mut self, matrix: &Matrix, is_live: &[bool]) -> Work {
        let (old_count, first_replaced) = (self.option_count(), self.replaced.len());
        let (first_place, first_option) = (self.occurrences.len(), self.options.len());
        self.generations.push(Generation {
            occurrences: first_place,
            options: first_option,
            replaced: first_replaced,
        });
        for index in first_option - old_count..first_option {
            let option = self.options[index];
            if is_live[option as usize] {
                self.options.push(option);
            }
        }
        for entry in self.options[first_option..].iter().flat_map(|&option| &matrix.options[option])
        {
            let (span, length) =
                (&self.spans[entry.item as usize], &mut self.lengths[entry.item as usize]);
            if !span.is_empty() && *length == 0 {
                self.replaced.push((entry.item, span.clone()));
            }
            *length += u32::from(!span.is_empty());
        }
        let mut end = first_place as u32;
        for &(item, _) in &self.replaced[first_replaced..] {
            let length = self.lengths[item as usize];
            (self.spans[item as usize], end) = (end..end + length, end + length);
        }
        self.occurrences.resize(end as usize, Occurrence::default());
        for &option in &self.options[first_option..] {
            for entry in &matrix.options[option] {
                let left = &mut self.lengths[entry.item as usize];
                if *left > 0 {
                    let place = self.spans[entry.item as usize].end - *left;
                    self.occurrences[place as usize] = Occurrence { option, mark: entry.mark };
                    *left -= 1;
                }
            }
        }
        (old_count + 5 * (end as usize - first_place)) as Work
    }

    /// Undoes the last `trim`.
    pub fn restore(&mut self) {
        let generation = self.generations.pop().expect("each trim is undone once");
        self.occurrences.truncate(generation.occurrences);
        self.options.truncate(generation.options);
        for (item, span) in self.replaced.drain(generation.replaced..) {
            self.spans[item as usize] = span;
        }
    }
}

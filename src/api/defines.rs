//! The values of parameters, as `-D` gives them, and the combinations that they run through.

use std::fmt;
use std::num::{IntErrorKind, ParseIntError};
use std::str::FromStr;

use itertools::Itertools;

use super::model::Model;
use crate::stop::Stop;
use crate::text::{Error, ErrorKind, Result, Source, quote};

/// The value of a parameter, or the values that it runs through, as written after `-D`: `n=8`,
/// `n=1..12`, `n=5,7,11`, `k=0..n` or `n=1..`.
#[derive(Clone, Debug)]
pub struct Define {
    /// As written.
    pub(super) name: String,
    spans: Vec<Span>,
    /// Whether it is written as a list or a range, even of one value.
    pub(super) is_range: bool,
}

/// Both ends are included.
#[derive(Clone, Debug)]
struct Span {
    first: Bound,
    last: Option<Bound>,
}

#[derive(Clone, Debug)]
enum Bound {
    Number(i64),
    /// The value of an earlier flag, in lower case.
    Name(String),
}

impl FromStr for Define {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text).map_err(|why| Error::new(ErrorKind::Usage, why))
    }
}

impl Model {
    /// Sets each parameter to its one value. A range is refused; it needs a [`Batch`](crate::Batch).
    pub fn define(self, defines: &[Define]) -> Result<Self> {
        let defines = in_force(defines)?;
        if defines.iter().any(|define| define.is_range) {
            let message = "this tool takes one value for each `-D`, and no range";
            return Err(Error::new(ErrorKind::Usage, message));
        }
        let mut only = Combinations::new(&defines);
        only.advance(&Stop::new())?;
        only.apply(self)
    }
}

fn parse(text: &str) -> Result<Define, String> {
    // As in a file, full-width characters read as their ASCII twins.
    let text = Source::from_text("", text);
    let (name, value) = text.text().split_once('=').ok_or("expected NAME=VALUE, such as n=8")?;
    let spans = value.split(',').map(span).collect::<Result<Vec<_>, _>>()?;
    if spans.iter().rev().skip(1).any(|span| span.last.is_none()) {
        return Err("only the last of a list can be a range without an end".to_owned());
    }
    let is_padded =
        |part: &str| part.trim().len() > 1 && part.trim().starts_with('0') && !part.contains("..");
    if value.split(',').skip(1).any(is_padded) {
        return Err("commas make a list, so a number cannot have them".to_owned());
    }
    let is_range = spans.len() > 1 || value.contains("..");
    Ok(Define { name: name.trim().to_owned(), spans, is_range })
}

fn span(text: &str) -> Result<Span, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let first = bound(first)?;
    let last = (!last.trim().is_empty()).then(|| bound(last)).transpose()?;
    match (&first, &last) {
        (Bound::Number(first), Some(Bound::Number(last))) if first > last => {
            Err("the range runs backwards".to_owned())
        }
        _ => Ok(Span { first, last }),
    }
}

fn bound(text: &str) -> Result<Bound, String> {
    let word = text.trim();
    if word.starts_with(char::is_alphabetic)
        && word.chars().all(|c| c.is_alphanumeric() || c == '_')
    {
        return Ok(Bound::Name(word.to_lowercase()));
    }
    word.parse().map(Bound::Number).map_err(|cause: ParseIntError| match cause.kind() {
        IntErrorKind::Empty => "an integer is missing".to_owned(),
        IntErrorKind::InvalidDigit => format!("{} is not an integer", quote(text)),
        _ => format!("{} does not fit in 64 bits", quote(text)),
    })
}

impl Define {
    /// The parameter's name, as it was written.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn key(&self) -> String {
        self.name.to_lowercase()
    }

    pub(super) fn is_endless(&self) -> bool {
        self.spans.iter().any(|span| span.last.is_none())
    }
}

// Checkpoints hash this text, so it must never change.
impl fmt::Display for Define {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = |bound: &Bound| match bound {
            Bound::Number(number) => number.to_string(),
            Bound::Name(name) => name.clone(),
        };
        let span = |Span { first, last }: &Span| match self.is_range {
            true => format!("{}..{}", bound(first), last.as_ref().map_or(String::new(), bound)),
            false => bound(first),
        };
        write!(out, "{}={}", self.key(), self.spans.iter().map(span).join(","))
    }
}

/// The flags that hold, which are the last for each name.
pub(super) fn in_force(flags: &[Define]) -> Result<Vec<Define>> {
    let mut defines: Vec<Define> = Vec::new();
    for flag in flags {
        defines.retain(|earlier| earlier.key() != flag.key());
        defines.push(flag.clone());
    }
    for (index, define) in defines.iter().enumerate() {
        for bound in define.spans.iter().flat_map(|span| span.last.iter().chain([&span.first])) {
            if let Bound::Name(name) = bound
                && !defines[..index].iter().any(|earlier| earlier.key() == *name)
            {
                let (name, flag) = (quote(name), quote(&format!("-D {}", define.name)));
                let message =
                    format!("in {flag}, {name} is not an integer, and no earlier `-D` sets it");
                return Err(Error::new(ErrorKind::Usage, message));
            }
        }
    }
    Ok(defines)
}

/// The name of the first range, if its values do not rise by one.
pub(super) fn uneven_first_range(defines: &[Define]) -> Option<&str> {
    let first = defines.iter().position(|define| define.is_range)?;
    // Its bounds may name the single values before it.
    let mut before = Combinations::new(&defines[..first]);
    before.advance(&Stop::new()).ok()?;
    let spans = defines[first].spans.iter().map(|span| before.ends(span));
    let mut pairs = spans.filter(|(first, last)| first <= last).tuple_windows();
    let is_even = pairs.all(|((_, last), (next, _))| last.checked_add(1) == Some(next));
    (!is_even).then_some(&defines[first].name)
}

/// Every combination of the flags' values, of which the last changes fastest.
pub(super) struct Combinations {
    defines: Vec<Define>,
    /// For each of the first flags: the span that it is in, and its value.
    places: Vec<(usize, i64)>,
    has_begun: bool,
}

impl Combinations {
    /// It stands before the first.
    pub fn new(defines: &[Define]) -> Self {
        Self { defines: defines.to_vec(), places: Vec::new(), has_begun: false }
    }

    /// Moves to the next, and tells whether there is one.
    pub fn advance(&mut self, stop: &Stop) -> Result<bool> {
        if std::mem::replace(&mut self.has_begun, true) && !self.step() {
            return Ok(false);
        }
        while self.places.len() < self.defines.len() {
            match self.start(0) {
                Some(place) => self.places.push(place),
                // A range that depends on an endless one may be empty for ever.
                None if self.step() => stop.check()?,
                None => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Each flag with its value.
    pub fn values(&self) -> impl Iterator<Item = (&Define, i64)> {
        self.defines.iter().zip(self.places.iter().map(|&(_, value)| value))
    }

    /// The model with the values in hand.
    pub fn apply(&self, model: Model) -> Result<Model> {
        self.values().try_fold(model, |model, (define, value)| model.set(&define.name, value))
    }

    /// Skips the rest of the first range without an end, and tells whether one was running.
    pub fn leave_endless_range(&mut self) -> bool {
        let mut running = self.defines.iter().zip(&self.places);
        let endless = running.position(|(define, &(span, _))| define.spans[span].last.is_none());
        endless.inspect(|&flag| self.places.truncate(flag)).is_some()
    }

    /// Moves on the last flag that has a further value, and forgets those after it.
    fn step(&mut self) -> bool {
        while let Some((span, value)) = self.places.pop() {
            let last = self.ends(&self.defines[self.places.len()].spans[span]).1;
            let next = if value < last { Some((span, value + 1)) } else { self.start(span + 1) };
            if let Some(next) = next {
                self.places.push(next);
                return true;
            }
        }
        false
    }

    /// The first value, from this span on, of the first flag that has none.
    fn start(&self, from: usize) -> Option<(usize, i64)> {
        let spans = self.defines[self.places.len()].spans.iter().enumerate().skip(from);
        spans
            .map(|(index, span)| (index, self.ends(span)))
            .find_map(|(index, (first, last))| (first <= last).then_some((index, first)))
    }

    fn ends(&self, span: &Span) -> (i64, i64) {
        let value = |bound: &Bound| match bound {
            Bound::Number(number) => *number,
            Bound::Name(name) => {
                let named = self.values().find(|(define, _)| define.key() == *name);
                named.expect("a bound names an earlier flag").1
            }
        };
        (value(&span.first), span.last.as_ref().map_or(i64::MAX, value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each combination's values. An endless range is left when any value reaches 3.
    fn run(flags: &str) -> String {
        let flags: Vec<_> = flags.split(' ').map(|flag| parse(flag).unwrap()).collect();
        let (mut all, mut seen) = (Combinations::new(&in_force(&flags).unwrap()), Vec::new());
        while all.advance(&Stop::new()).unwrap() {
            seen.push(all.values().map(|(_, value)| value.to_string()).collect::<String>());
            if all.values().any(|(_, value)| value == 3) {
                all.leave_endless_range();
            }
        }
        seen.join(" ")
    }

    #[test]
    fn lists_and_ranges_combine() {
        assert_eq!(run("n=-2..-1"), "-2 -1");
        assert_eq!(run("n=7,1..2,0 k=5"), "75 15 25 05");
        assert_eq!(run("n=0..2 k=1..N"), "11 21 22");
        assert_eq!(run("n=1..2 k=n n=4 k=n..5"), "44 45");
        assert_eq!(run("n=9223372036854775807.."), "9223372036854775807");
    }

    #[test]
    fn leaving_an_endless_range_moves_on_the_flags_before_it() {
        assert_eq!(run("k=1..2 n=2.."), "12 13 22 23");
        assert_eq!(run("n=2.. k=1..2"), "21 22 31");
    }

    #[test]
    fn what_is_no_value_is_refused() {
        let bad =
            ["n", "n=", "n=..3", "n=2..1", "n=1.5", "n=1..2..3", "n=1,", "n=1..,9", "n=1,000"];
        for bad in bad.into_iter().chain(["n=9223372036854775808"]) {
            assert!(parse(bad).is_err(), "{bad}");
        }
        assert!(in_force(&["k=0..n", "n=3"].map(|flag| parse(flag).unwrap())).is_err());
    }
}

//! The values of flags.

use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use qsolve::Strategy;

pub(super) const STRATEGIES: [(&str, Strategy, &str); 7] = [
    ("auto", Strategy::Auto, "Choose from the problem's structure"),
    ("links", Strategy::Links, "Dancing links, which takes any problem"),
    ("bits", Strategy::Bits, "The same search on bitsets and vectors"),
    ("sweep", Strategy::Sweep, "Merge partial solutions with the same future"),
    ("clauses", Strategy::Clauses, "Clause learning, for puzzles with few solutions"),
    ("lp", Strategy::Lp, "A linear program, and the search with its bounds"),
    ("brute", Strategy::Brute, "Generate and test, without pruning"),
];

pub(super) fn positive<T: FromStr + PartialOrd + Default>(text: &str) -> Result<T, &'static str> {
    let number = text.parse().ok().filter(|number| *number > T::default());
    number.ok_or("expected a whole number, 1 or more")
}

pub(super) fn modulus(text: &str) -> Result<u64, &'static str> {
    let modulus =
        positive::<i64>(text).map_err(|_| "expected a whole number from 1 to 2^63 - 1")?;
    Ok(modulus.unsigned_abs())
}

pub(super) fn strategy() -> impl TypedValueParser<Value = Strategy> {
    let names = STRATEGIES.map(|(name, _, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(names).map(|chosen| {
        let found = STRATEGIES.iter().find(|(name, ..)| *name == chosen);
        found.map_or(Strategy::Auto, |&(_, strategy, _)| strategy)
    })
}

/// A number that is not negative, times its unit.
fn quantity(text: &str, unit: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let number = digits.trim().parse::<f64>().ok().filter(|number| *number >= 0.0)?;
    Some(number * unit(&text[digits.len()..].to_ascii_lowercase())?)
}

pub(super) fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = quantity(text, |unit| match unit {
        "ms" => Some(0.001),
        "" | "s" => Some(1.0),
        "m" | "min" => Some(60.0),
        "h" => Some(3600.0),
        "d" => Some(86_400.0),
        _ => None,
    });
    let seconds = seconds.ok_or("expected seconds, or a time such as 90s, 5m or 2h")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

pub(super) fn size(text: &str) -> Result<usize, &'static str> {
    let bytes = quantity(text, |unit| {
        let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(unit);
        let power = ["", "k", "m", "g", "t"].iter().position(|p| *p == prefix)?;
        Some(1024f64.powi(power as i32))
    });
    let bytes = bytes.map(|bytes| bytes as usize).filter(|&bytes| bytes > 0);
    bytes.ok_or("expected a size such as 500M or 8G")
}

/// The index, from 1, and the number of shards.
pub(super) fn shard(text: &str) -> Result<(u32, u32), String> {
    let numbers = text.split_once('/');
    let numbers = numbers.and_then(|(index, of)| Some((index.parse().ok()?, of.parse().ok()?)));
    let (index, of) = numbers.ok_or("expected I/N, such as 3/64")?;
    match (1..=of).contains(&index) {
        true => Ok((index, of)),
        false => Err(format!("there is no shard {index} of {of}; shards count from 1")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_take_units() {
        let times = ["2", "0.25", "90s", "5m", "2h", "1d", "30ms"];
        let millis = times.map(|time| duration(time).unwrap().as_millis());
        assert_eq!(millis, [2000, 250, 90_000, 300_000, 7_200_000, 86_400_000, 30]);
        assert_eq!(duration("1e300"), Ok(Duration::MAX));
        for bad in ["", "s", "-1", "nan", "inf", "5 weeks", "1h30m"] {
            assert!(duration(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn sizes_take_units() {
        let sizes = ["100", "64k", "500M", "1.5GiB", "2MB"].map(|text| size(text).unwrap());
        assert_eq!(sizes, [100, 64 << 10, 500 << 20, 3 << 29, 2 << 20]);
        for bad in ["", "0", "-1G", "G", "5X"] {
            assert!(size(bad).is_err(), "{bad}");
        }
    }
}

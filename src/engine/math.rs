//! Logarithms and powers that give the same bits on every machine.
//!
//! Those of the standard library come from the system, and may differ in their last place. That is
//! enough to break a tie another way, and shards must all cut a problem alike.

use std::f64::consts::LN_2;

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const BIAS: i64 = 1023;
/// After so many terms, each series has less left than an `f64` can show.
const TERMS: u32 = 18;

/// For a finite number that is at least 1. It is exact for powers of two.
pub(crate) fn log2(number: f64) -> f64 {
    debug_assert!(number >= 1.0);
    let exponent = (number.to_bits() >> FRACTION_BITS) as i64 - BIAS;
    let mantissa = number / power_of_two(exponent);
    // The logarithm of (1 + x) / (1 - x) is 2 (x + x^3 / 3 + x^5 / 5 + ...).
    let x = (mantissa - 1.0) / (mantissa + 1.0);
    let series =
        (0..TERMS).rev().fold(0.0, |sum, term| sum * x * x + 1.0 / f64::from(2 * term + 1));
    exponent as f64 + 2.0 * x * series / LN_2
}

/// It is exact for integers.
pub(crate) fn exp2(exponent: f64) -> f64 {
    let x = (exponent - exponent.floor()) * LN_2;
    let series = (1..=TERMS).rev().fold(1.0, |sum, term| 1.0 + sum * x / f64::from(term));
    series * power_of_two(exponent.floor() as i64)
}

/// Beyond the range of an `f64`, it is 0 or infinity.
fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent.clamp(-BIAS, BIAS + 1) + BIAS) as u64) << FRACTION_BITS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_agree_with_the_standard_library() {
        for number in (8..4000).map(|eighths| f64::from(eighths) / 8.0) {
            assert!((log2(number) - number.log2()).abs() < 1e-14, "{number}");
            assert!((exp2(number) / number.exp2() - 1.0).abs() < 1e-14, "{number}");
            assert!((exp2(-number) * number.exp2() - 1.0).abs() < 1e-14, "{number}");
        }
        assert_eq!(
            [log2(1024.0), exp2(-3.0), exp2(-2e3), exp2(2e3)],
            [10.0, 0.125, 0.0, f64::INFINITY]
        );
    }
}

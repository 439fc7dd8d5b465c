//! The operators and functions, on values and on ranges of values.

use num_integer::Integer;

use crate::problem::eval::arithmetic;
use crate::syntax::ast::{Function, Operator};

/// A function of one value ignores its second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Operator(Operator),
    Function(Function),
}

/// What a term can come to, whatever stands on the cells that are still unread.
#[derive(Clone, Copy, Debug)]
pub(super) struct Range {
    pub least: i64,
    pub most: i64,
    /// Whether it may also be an error or a label.
    pub may_fail: bool,
}

impl Range {
    pub const UNKNOWN: Self = Self { least: i64::MIN, most: i64::MAX, may_fail: true };

    /// It fails if it overflows.
    pub fn between(least: i128, most: i128) -> Self {
        match (least.try_into(), most.try_into()) {
            (Ok(least), Ok(most)) => Self { least, most, may_fail: false },
            _ => Self::UNKNOWN,
        }
    }

    pub fn spanning(values: impl IntoIterator<Item = i128>) -> Self {
        let ends = itertools::Itertools::minmax(values.into_iter()).into_option();
        ends.map_or(Self::UNKNOWN, |(least, most)| Self::between(least, most))
    }

    /// 1 where something holds, and 0 where it does not.
    fn truth(always: bool, never: bool) -> Self {
        Self::between(always.into(), (!never).into())
    }

    pub fn ends(self) -> [i128; 2] {
        [self.least.into(), self.most.into()]
    }

    /// The largest absolute value.
    pub fn magnitude(self) -> i128 {
        self.least.unsigned_abs().max(self.most.unsigned_abs()).into()
    }

    fn is_zero(self) -> bool {
        self.least == 0 && self.most == 0
    }

    pub fn excludes_zero(self) -> bool {
        self.least > 0 || self.most < 0
    }
}

impl Operation {
    /// Nothing for an error.
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Self::Operator(Operator::Equal) => Some((left == right).into()),
            Self::Operator(Operator::Unequal) => Some((left != right).into()),
            Self::Operator(Operator::And) => Some((left != 0 && right != 0).into()),
            Self::Operator(Operator::Or) => Some((left != 0 || right != 0).into()),
            Self::Operator(Operator::Divide | Operator::Remainder) if right == 0 => None,
            Self::Operator(Operator::Power) if right < 0 => None,
            Self::Operator(operator) => arithmetic(left, operator, right),
            Self::Function(Function::Abs) => left.checked_abs(),
            Self::Function(Function::Isqrt) => left.checked_isqrt(),
            Self::Function(Function::Min) => Some(left.min(right)),
            Self::Function(Function::Max) => Some(left.max(right)),
            Self::Function(Function::Gcd) => {
                left.unsigned_abs().gcd(&right.unsigned_abs()).try_into().ok()
            }
        }
    }

    /// A range that holds every result.
    pub fn range(self, left: Range, right: Range) -> Range {
        let ([a, b], [c, d]) = (left.ends(), right.ends());
        let corners =
            |of: fn(i128, i128) -> i128| Range::spanning([of(a, c), of(a, d), of(b, c), of(b, d)]);
        let (are_equal, are_apart) = (a == d && b == c, b < c || d < a);
        let range = match self {
            Self::Operator(operator) => match operator {
                Operator::Plus => corners(|x, y| x + y),
                Operator::Minus => corners(|x, y| x - y),
                Operator::Times => corners(|x, y| x * y),
                Operator::Divide if right.excludes_zero() => corners(num_integer::div_floor),
                Operator::Remainder if c > 0 => Range::between(0, d - 1),
                Operator::Remainder if d < 0 => Range::between(c + 1, 0),
                Operator::Power if c >= 0 => {
                    let most = left.magnitude().max(1).saturating_pow(d.min(128) as u32);
                    Range::between(if a < 0 { -most } else { 0 }, most)
                }
                Operator::Divide | Operator::Remainder | Operator::Power => Range::UNKNOWN,
                Operator::Equal => Range::truth(are_equal, are_apart),
                Operator::Unequal => Range::truth(are_apart, are_equal),
                Operator::Less => Range::truth(b < c, a >= d),
                Operator::AtMost => Range::truth(b <= c, a > d),
                Operator::Greater => Range::truth(a > d, b <= c),
                Operator::AtLeast => Range::truth(a >= d, b < c),
                Operator::And => Range::truth(
                    left.excludes_zero() && right.excludes_zero(),
                    left.is_zero() || right.is_zero(),
                ),
                Operator::Or => Range::truth(
                    left.excludes_zero() || right.excludes_zero(),
                    left.is_zero() && right.is_zero(),
                ),
            },
            Self::Function(function) => match function {
                Function::Abs => Range::between(a.max(-b).max(0), left.magnitude()),
                Function::Isqrt if a >= 0 => Range::between(a.isqrt(), b.isqrt()),
                Function::Isqrt => Range::UNKNOWN,
                Function::Min => corners(i128::min),
                Function::Max => corners(i128::max),
                Function::Gcd => Range::between(0, left.magnitude().max(right.magnitude())),
            },
        };
        Range { may_fail: range.may_fail || left.may_fail || right.may_fail, ..range }
    }
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::*;

    #[test]
    fn a_range_holds_every_result_and_foresees_every_error() {
        use Function::{Abs, Gcd, Isqrt, Max, Min};
        use Operator::*;
        let operators = [Power, Times, Divide, Remainder, Plus, Minus, And, Or].into_iter();
        let comparisons = [Equal, Unequal, Less, AtMost, Greater, AtLeast];
        let functions = [Abs, Min, Max, Gcd, Isqrt].map(Operation::Function);
        let values = [i64::MIN, i64::MIN + 1, -3, -1, 0, 1, 2, 63, i64::MAX];
        let runs = (0..=values.len()).array_combinations().map(|[from, to]| &values[from..to]);
        let runs = runs.collect_vec();
        let range_of = |run: &[i64]| Range::spanning(run.iter().map(|&it| it.into()));
        for operation in operators.chain(comparisons).map(Operation::Operator).chain(functions) {
            for (lefts, rights) in iproduct!(&runs, &runs) {
                let range = operation.range(range_of(lefts), range_of(rights));
                for (&left, &right) in iproduct!(*lefts, *rights) {
                    let result = operation.apply(left, right);
                    let is_foreseen = result
                        .map_or(range.may_fail, |it| (range.least..=range.most).contains(&it));
                    assert!(is_foreseen, "{operation:?} of {left} and {right} is not in {range:?}");
                }
            }
        }
    }
}

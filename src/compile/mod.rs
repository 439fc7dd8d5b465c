//! From a `Problem` to a `Matrix`.

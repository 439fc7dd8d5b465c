//! The ways to solve a task. Each implements [`Method`](super::method::Method).

pub(crate) mod armies;
pub(crate) mod classes;
pub(crate) mod counting;
pub(crate) mod flow;
pub(crate) mod linear;
pub(crate) mod local;
mod remainder;
pub(crate) mod sat;
pub(crate) mod search;
pub(crate) mod sweep;

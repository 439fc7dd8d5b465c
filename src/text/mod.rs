//! Text that users wrote, and the errors and warnings that point into it.

mod decode;
mod encoding;
mod error;
mod place;
mod readings;
mod render;
mod source;

pub use encoding::Encoding;
pub use error::{Error, ErrorKind, Result, Warning};
pub(crate) use readings::BAD_BYTE;
pub(crate) use render::escape_json_controls;
pub use render::{escape_controls, quote};
pub use source::Source;
pub(crate) use source::{Span, spelt_integer, trimmed, unreadable, with_ascii_twins};

//! How a file's bytes become text.

use std::str::FromStr;

use super::{Error, ErrorKind, Result, quote};

/// The encoding of a file that has no byte order mark. The default is UTF-8.
///
/// ```
/// use qsolve::Source;
///
/// let source = Source::from_reader_as("map", &b"for\xeat"[..], "windows-1252".parse()?)?;
/// assert_eq!(source.text(), "forêt");
/// # Ok::<(), qsolve::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    pub(crate) fn codec(self) -> &'static encoding_rs::Encoding {
        self.0
    }
}

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

/// Takes a label of the WHATWG Encoding Standard.
impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self> {
        let codec = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        codec.map(Self).ok_or_else(|| {
            let known = "`windows-1252`, `shift_jis`, `gbk` or `utf-16le`";
            let message = format!("expected a label such as {known}, but found {}", quote(label));
            Error::new(ErrorKind::Usage, message)
        })
    }
}

//! What a file is read as when it is not UTF-8.

use std::str::FromStr;

use super::{Error, ErrorKind, Result, quote};

/// The encoding of files that are not UTF-8 and have no byte order mark. The default is GBK, with
/// a warning wherever that choice matters.
///
/// ```
/// use qsolve::Source;
///
/// let source = Source::from_reader_as("map", &b"for\xeat"[..], "windows-1252".parse()?)?;
/// assert_eq!(source.text(), "forêt");
/// # Ok::<(), qsolve::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding(Option<&'static encoding_rs::Encoding>);

impl Encoding {
    pub(super) fn is_named(self) -> bool {
        self.0.is_some()
    }

    pub(super) fn codec(self) -> &'static encoding_rs::Encoding {
        self.0.unwrap_or(encoding_rs::GBK)
    }
}

/// Takes a label of the WHATWG Encoding Standard.
impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self> {
        let codec = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        codec.map(|codec| Self(Some(codec))).ok_or_else(|| {
            let known = "`windows-1252`, `shift_jis`, `gbk` or `utf-16le`";
            let message = format!("expected a label such as {known}, but found {}", quote(label));
            Error::new(ErrorKind::Usage, message)
        })
    }
}

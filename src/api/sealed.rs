//! The envelope of a stored file: one line of JSON with a format, a version and a checksum.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::fingerprint::Fingerprint;
use crate::text::{Error, ErrorKind, Result, escape_json_controls};

/// A kind of stored file.
pub(crate) struct Seal {
    pub format: &'static str,
    /// What messages call it.
    pub noun: &'static str,
    /// The version that is written. Every version from 1 to this is read.
    pub latest: u32,
}

#[derive(Deserialize)]
struct Head {
    format: String,
    version: u32,
}

#[derive(Deserialize)]
struct Contents<'a> {
    checksum: String,
    #[serde(borrow)]
    body: &'a RawValue,
}

impl Seal {
    pub fn close(&self, body: &impl Serialize) -> String {
        let body = serde_json::to_string(body).expect("bodies hold no maps, so any is valid JSON");
        let body = escape_json_controls(&body);
        let (format, version, checksum) = (self.format, self.latest, Fingerprint::of_text(&body));
        format!(
            r#"{{"format":"{format}","version":{version},"checksum":"{checksum}","body":{body}}}"#
        )
    }

    /// The version and the body.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<(u32, &'a RawValue)> {
        let noun = self.noun;
        let refuse = |message| Error::new(ErrorKind::Data, message);
        let head = serde_json::from_slice::<Head>(bytes);
        let head = head.map_err(|_| refuse(format!("this is not a {noun}, or it is damaged")))?;
        if head.format != self.format {
            return Err(refuse(format!("this is not a {noun}")));
        }
        if !(1..=self.latest).contains(&head.version) {
            let message = format!("this {noun} has version {}, which is unknown", head.version);
            return Err(refuse(message).with_hint("a later release of qsolve may read it"));
        }
        let contents: Contents = serde_json::from_slice(bytes).map_err(|e| self.damaged(e))?;
        if contents.checksum != Fingerprint::of_text(contents.body.get()) {
            return Err(self.damaged("its checksum does not match"));
        }
        Ok((head.version, contents.body))
    }

    pub fn parse<T: DeserializeOwned>(&self, part: &RawValue) -> Result<T> {
        serde_json::from_str(part.get()).map_err(|cause| self.damaged(cause))
    }

    pub fn damaged(&self, why: impl std::fmt::Display) -> Error {
        Error::new(ErrorKind::Data, format!("this {} is damaged: {why}", self.noun))
    }
}

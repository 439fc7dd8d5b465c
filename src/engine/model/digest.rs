//! A method's state as text, for checkpoints.
//!
//! It opens with a digest of all that gives it its meaning. A state of another root, order or
//! layout has another digest, and is ignored.

use std::hash::{Hash, Hasher};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

#[derive(Clone, Default)]
pub(crate) struct StateDigest(Sha256);

impl StateDigest {
    pub fn of(facts: impl Hash) -> Self {
        let mut meaning = Self::default();
        facts.hash(&mut meaning);
        meaning
    }

    pub fn pack(&self, state: &impl Serialize) -> String {
        let bytes = postcard::to_stdvec(state).expect("a state's lists know their lengths");
        let mut text = self.label();
        BASE64_STANDARD.encode_string(bytes, &mut text);
        text
    }

    pub fn unpack<T: DeserializeOwned>(&self, text: &str) -> Option<T> {
        postcard::from_bytes(&BASE64_STANDARD.decode(text.strip_prefix(&self.label())?).ok()?).ok()
    }

    fn label(&self) -> String {
        BASE64_STANDARD.encode(self.0.clone().finalize())
    }
}

impl Hasher for StateDigest {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.clone().finalize()[..8].iter().fold(0, |hash, &byte| hash << 8 | u64::from(byte))
    }
}

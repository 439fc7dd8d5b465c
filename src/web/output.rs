//! What the command would print for every case, sent to the page in a few large parts.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Value, json};
use web_time::Instant;

use crate::figure::MOST_TEXT_BYTES;
use crate::post;
use crate::solve::options;
use qsolve::{Batch, Model, Presentation, Result};

const PAUSE: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Page {
    unsent: Vec<u8>,
    last_sent: Option<Instant>,
    length: usize,
    is_full: bool,
}

impl Page {
    fn send(&mut self) {
        post(json!({ "text": String::from_utf8_lossy(&self.unsent) }));
        self.unsent.clear();
        self.last_sent = Some(Instant::now());
    }
}

impl Write for Page {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.length += bytes.len();
        self.is_full = self.length > MOST_TEXT_BYTES;
        if self.is_full {
            return Err(io::ErrorKind::StorageFull.into());
        }
        self.unsent.extend(bytes);
        if self.last_sent.is_none_or(|time| time.elapsed() >= PAUSE) {
            self.send();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn write(model: Model) -> Result<Value> {
    let mut page = Page::default();
    let written = write_cases(model, &mut page);
    page.send();
    Ok(json!({ "isComplete": !page.is_full && written? }))
}

fn write_cases(model: Model, page: &mut Page) -> Result<bool> {
    let mut batch = Batch::new(&[], Presentation::default(), options(), page)?;
    batch.load(model);
    while let Some(mut question) = batch.next_question()? {
        batch.answer(&mut question)?;
    }
    batch.finish()
}

//! Standard output, buffered, and standard error, kept in step with it.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use qsolve::words::escape_controls;
use qsolve::{Error, ErrorKind, Look, Result, Warning};

use super::colours::enable_colours;

const BUFFER_BYTES: usize = 64 << 10;

/// Clones share one buffer.
#[derive(Clone)]
pub(super) struct Console {
    output: Arc<Mutex<Output>>,
    /// Of standard output.
    pub look: Look,
    /// Of standard error.
    pub message_look: Look,
}

struct Output {
    writer: BufWriter<Stdout>,
    /// The first write that failed; none is tried after it.
    failure: Option<io::Error>,
}

impl Output {
    fn attempt(
        &mut self,
        write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>,
    ) -> ControlFlow<()> {
        if self.failure.is_none() {
            self.failure = write(&mut self.writer).err();
        }
        match self.failure {
            None => ControlFlow::Continue(()),
            Some(_) => ControlFlow::Break(()),
        }
    }
}

fn look(is_terminal: bool, obeys_codes: bool, colour: impl FnOnce() -> ColorChoice) -> Look {
    match is_terminal.then(colour) {
        None => Look::Plain,
        Some(ColorChoice::Never) => Look::Terminal,
        Some(_) if !obeys_codes => Look::Terminal,
        Some(_) => Look::Coloured,
    }
}

impl Console {
    pub fn new() -> Self {
        let output =
            Output { writer: BufWriter::with_capacity(BUFFER_BYTES, io::stdout()), failure: None };
        let [out, errors] = enable_colours();
        Self {
            output: Arc::new(Mutex::new(output)),
            look: look(io::stdout().is_terminal(), out, || AutoStream::choice(&io::stdout())),
            message_look: look(io::stderr().is_terminal(), errors, || {
                AutoStream::choice(&io::stderr())
            }),
        }
    }

    fn output(&self) -> MutexGuard<'_, Output> {
        self.output.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Writes to standard output. `Break` says that nobody will see it; [`Self::close`] says why.
    pub fn write(&self, bytes: &[u8]) -> ControlFlow<()> {
        self.output().attempt(|writer| writer.write_all(bytes))
    }

    /// Writes to standard output, for a caller that has no work to save if it is closed.
    pub fn print(&self, text: &str) {
        let _ = self.write(text.as_bytes());
    }

    pub fn flush(&self) -> ControlFlow<()> {
        self.output().attempt(Write::flush)
    }

    /// Whether a write is under way, perhaps waiting for a reader.
    pub fn is_busy(&self) -> bool {
        self.output.try_lock().is_err()
    }

    /// Flushes, and tells whether the reader stayed to the end.
    pub fn close(&self) -> Result<bool> {
        let _ = self.flush();
        match &self.output().failure {
            None => Ok(true),
            Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(false),
            Some(cause) => {
                let message = format!("cannot write to standard output: {cause}");
                Err(Error::new(ErrorKind::Io, message))
            }
        }
    }

    pub fn colours_messages(&self) -> bool {
        self.message_look == Look::Coloured
    }

    fn message_style(&self, style: Style) -> Style {
        if self.colours_messages() { style } else { Style::new() }
    }

    /// Writes a line to standard error, after all that standard output has been given.
    pub fn say(&self, line: &str) {
        let _ = self.flush();
        // With standard error gone there is nowhere left to complain.
        let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
    }

    pub fn note(&self, sentence: &str) {
        let style = self.message_style(AnsiColor::Cyan.on_default().bold());
        self.say(&format!("{style}note{style:#}: {}", escape_controls(sentence)));
    }

    pub fn warn(&self, warning: &Warning) {
        self.say(&warning.render(self.colours_messages()));
    }

    /// A remark for a person who is watching, and for nobody else.
    pub fn aside(&self, sentence: &str) {
        if self.message_look != Look::Plain {
            let style = self.message_style(Style::new().dimmed());
            self.say(&format!("{style}{sentence}{style:#}"));
        }
    }
}

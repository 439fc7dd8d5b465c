//! The progress bar of a run that takes a while.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};
use qsolve::{Label, Look, Progress};

use super::console::Console;

const DELAY: Duration = Duration::from_millis(500);
const NOTCHES: u64 = 10_000;

/// Shows on standard error, and only on a terminal. Answers are written through it, so that it can
/// make way for them. Clones share one bar.
#[derive(Clone)]
pub(super) struct Bar {
    console: Console,
    started: Instant,
    state: Arc<Mutex<State>>,
}

/// Of the case in hand.
#[derive(Default)]
struct State {
    label: Label,
    /// When the bar may appear; never, off a terminal.
    due: Option<Instant>,
    shown: Option<ProgressBar>,
    /// When this pass was first heard from and how far it was then; a resumed run starts midway.
    origin: Option<(Instant, f64)>,
    share: f64,
}

impl Bar {
    pub fn new(console: &Console) -> Self {
        Self { console: console.clone(), started: Instant::now(), state: Arc::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets the bar show while `search` answers one case.
    pub fn during<T>(&self, label: Label, search: impl FnOnce() -> T) -> T {
        let due = (self.console.message_look != Look::Plain).then(|| self.started + DELAY);
        *self.state() = State { label, due, ..State::default() };
        let result = search();
        self.hide();
        result
    }

    /// Makes way for other output, and stays away for a moment.
    fn hide(&self) {
        let mut state = self.state();
        if let Some(bar) = state.shown.take() {
            bar.finish_and_clear();
        }
        state.due = state.due.map(|_| Instant::now() + DELAY);
    }

    pub fn update(&self, progress: &Progress) {
        let (mut state, now, share) = (self.state(), Instant::now(), progress.share);
        if share < std::mem::replace(&mut state.share, share) {
            state.origin = None;
        }
        let (since, from) = *state.origin.get_or_insert((now, share));
        if state.due.is_none_or(|due| now < due) {
            return;
        }
        let left = (now - since).as_secs_f64() * (1.0 - share) / (share - from);
        let left = Duration::try_from_secs_f64(left);
        let left = left
            .map_or("time left unknown".to_owned(), |left| format!("{} left", HumanDuration(left)));
        let known = state.label.on(&progress.to_string());
        let bar = state.shown.get_or_insert_with(new_bar);
        bar.set_position((share * NOTCHES as f64) as u64);
        bar.set_message(format!("{:.1}%, {left}, {known}", share * 100.0));
    }
}

impl Write for Bar {
    /// The console keeps the cause of a failure, and the command reports that one.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.console.look != Look::Plain {
            self.hide();
        }
        match self.console.write(bytes).is_continue() {
            true => Ok(bytes.len()),
            false => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:20} {wide_msg}").expect("the template is valid");
    ProgressBar::with_draw_target(Some(NOTCHES), ProgressDrawTarget::stderr()).with_style(style)
}

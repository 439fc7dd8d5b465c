//! Colour on a terminal, which Windows must be asked for.

/// Makes the terminals of standard output and standard error obey colour codes, and tells for
/// each whether it does.
#[cfg(unix)]
pub(super) fn enable_colours() -> [bool; 2] {
    [true; 2]
}

#[cfg(windows)]
pub(super) fn enable_colours() -> [bool; 2] {
    use winapi_util::console::Console;

    // A terminal that is no console, such as that of Git Bash, obeys them already.
    [Console::stdout(), Console::stderr()].map(|console| {
        console.map_or(true, |mut console| console.set_virtual_terminal_processing(true).is_ok())
    })
}

//! The `qsolve` command.

fn main() -> std::process::ExitCode {
    qsolve::cli::main()
}

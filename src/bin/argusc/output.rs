//! Results to stdout, diagnostics to stderr, and the exit status.

use std::io::{self, Write};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use anstyle::AnsiColor;
use argus_lithos::argus::{Diagnostic, Source, render_all};

/// Whether the program finished, or was verified, or else why the command could not be carried out.
pub type Outcome = Result<bool, Failure>;

pub enum Failure {
    Message(String),
    Diagnostics(Source, Vec<Diagnostic>),
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Message(error.to_string())
    }
}

pub fn exit_code(outcome: Outcome) -> ExitCode {
    match outcome {
        Ok(succeeded) => return u8::from(!succeeded).into(),
        Err(Failure::Message(message)) => tell("error", AnsiColor::BrightRed, &message),
        Err(Failure::Diagnostics(source, errors)) => show(&errors, &source),
    }
    2.into()
}

/// Whether stdout gets colour: it is a terminal, and NO_COLOR is not set.
pub fn colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// Writes to stdout, and says whether anyone is still reading.
pub fn print(text: &str) -> Result<bool, Failure> {
    let mut stdout = AutoStream::always(io::stdout().lock());
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(Failure::Message(format!("cannot write the output: {error}"))),
    }
}

pub fn show(diagnostics: &[Diagnostic], source: &Source) {
    _ = anstream::stderr().write_all(render_all(diagnostics, source, true).as_bytes());
}

pub fn note(message: &str) {
    tell("note", AnsiColor::BrightGreen, message);
}

fn tell(level: &str, colour: AnsiColor, message: &str) {
    let style = colour.on_default().bold();
    _ = writeln!(anstream::stderr(), "{style}{level}{style:#}: {message}");
}

pub fn cannot_write(path: &std::path::Path, error: io::Error) -> Failure {
    Failure::Message(format!("cannot write {}: {error}", path.display()))
}

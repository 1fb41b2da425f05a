//! Results to stdout, diagnostics to stderr, and the exit status.

use std::io::{self, Write};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use anstyle::AnsiColor;
use argus_lithos::argus::{Diagnostic, Source, Span, render_all};
use serde_json::{Value, json};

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

/// If `--json` was given, prints a failure as the one object that stdout then holds, with `fields`.
pub fn with_json<T>(
    json: bool,
    mut fields: Value,
    result: Result<T, Failure>,
) -> Result<T, Failure> {
    if let (true, Err(failure)) = (json, &result) {
        let (message, diagnostics) = match failure {
            Failure::Message(message) => (message.clone(), Vec::new()),
            Failure::Diagnostics(source, errors) => {
                (first_error(errors, source), diagnostics_json(errors, source))
            }
        };
        fields["outcome"] = "error".into();
        fields["error"] = message.into();
        fields["diagnostics"] = diagnostics.into();
        print(&format!("{fields}\n"))?;
    }
    result
}

pub fn first_error(errors: &[Diagnostic], source: &Source) -> String {
    format!("line {}: {}", source.line_of(errors[0].span.start), errors[0].message)
}

pub fn diagnostics_json(diagnostics: &[Diagnostic], source: &Source) -> Vec<Value> {
    let placed = |Span { start, end }, mut fields: Value| {
        fields["line"] = source.line_of(start).into();
        fields["column"] = source.column_of(start).into();
        fields["end_line"] = source.line_of(end).into();
        fields["end_column"] = source.column_of(end).into();
        fields
    };
    let describe = |Diagnostic { severity, message, span, help, fix, .. }: &Diagnostic| {
        let fix =
            fix.as_ref().map(|fix| placed(fix.span, json!({ "replacement": fix.replacement })));
        let file = source.name();
        placed(
            *span,
            json!({ "file": file, "severity": severity, "message": message, "help": help, "fix": fix }),
        )
    };
    diagnostics.iter().map(describe).collect()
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

//! Why a command stopped, and the exit status for it.

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

pub enum Failure {
    /// The user's input is at fault. Any error that `?` meets is taken to be this.
    BadInput(Box<dyn Error>),
    /// The input was fine, but the engines disagree or the work could not be finished.
    Failed(String),
}

impl<E: Into<Box<dyn Error>>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::BadInput(error.into())
    }
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let (message, status) = match self {
            // A bare I/O error is one from printing: those from files come with their path.
            Self::BadInput(error) => match error.downcast_ref::<io::Error>().map(io::Error::kind) {
                Some(io::ErrorKind::BrokenPipe) => return ExitCode::SUCCESS,
                Some(_) => return Self::Failed(format!("cannot write output: {error}")).report(),
                None => (error.to_string(), 2),
            },
            Self::Failed(message) => (message, 1),
        };
        _ = writeln!(io::stderr(), "error: {message}");
        ExitCode::from(status)
    }
}

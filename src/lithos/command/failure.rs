//! Why a command stopped, and the exit status for it.

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::lithos::folder::FolderError;

#[derive(Debug)]
pub enum Failure {
    /// The user's input is at fault. Most errors that `?` meets are taken to be this.
    BadInput(String),
    /// The input was fine, but the engines disagree or the work could not be finished.
    Failed(String),
    /// Nobody reads the output any more, which is no fault.
    ClosedPipe,
}

impl<E: Into<Box<dyn Error>>> From<E> for Failure {
    fn from(error: E) -> Self {
        let error = error.into();
        // A bare I/O error is one from printing: those from files come with their path.
        match (error.downcast_ref::<io::Error>().map(io::Error::kind), error.downcast_ref()) {
            (Some(io::ErrorKind::BrokenPipe), _) => Self::ClosedPipe,
            (Some(_), _) => Self::Failed(format!("cannot write output: {error}")),
            (None, Some(FolderError::Write { .. })) => Self::Failed(error.to_string()),
            (None, _) => Self::BadInput(error.to_string()),
        }
    }
}

impl Failure {
    /// Prints the message, and gives the exit status.
    pub fn report(self) -> ExitCode {
        self.print().into()
    }

    pub(super) fn print(self) -> u8 {
        let (message, status) = match self {
            Self::BadInput(message) => (message, 2),
            Self::Failed(message) => (message, 1),
            Self::ClosedPipe => return 0,
        };
        _ = writeln!(io::stderr(), "error: {message}");
        status
    }
}

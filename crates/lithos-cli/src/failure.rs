//! Why a command stopped, and the exit status for it.

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use lithos_evolve::folder::{FolderError, OpenError};

/// Why a command stopped.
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
        let of_folder = match error.downcast_ref() {
            Some(OpenError::Folder(error)) => Some(error),
            _ => error.downcast_ref(),
        };
        // A bare I/O error is one from printing: those from files come with their path.
        match (error.downcast_ref::<io::Error>().map(io::Error::kind), of_folder) {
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

    pub(crate) fn status(&self) -> u8 {
        match self {
            Self::BadInput(_) => 2,
            Self::Failed(_) => 1,
            Self::ClosedPipe => 0,
        }
    }

    pub(crate) fn print(self) -> u8 {
        if let Self::BadInput(message) | Self::Failed(message) = &self {
            _ = writeln!(io::stderr(), "error: {message}");
        }
        self.status()
    }
}

//! Turns the crates' errors into Python's.

use argus_lithos::lithos::folder::{FolderError, OpenError};
use pyo3::PyErr;
use pyo3::exceptions::{PyFileNotFoundError, PyOSError, PyValueError};

/// The caller's input is at fault.
pub fn value_error(reason: impl ToString) -> PyErr {
    PyValueError::new_err(reason.to_string())
}

pub fn folder_error(error: FolderError) -> PyErr {
    match error {
        FolderError::NoRun(_) => PyFileNotFoundError::new_err(error.to_string()),
        FolderError::Damaged { .. } | FolderError::Newer { .. } => value_error(error),
        _ => PyOSError::new_err(error.to_string()),
    }
}

pub fn open_error(error: OpenError) -> PyErr {
    match error {
        OpenError::Folder(error) => folder_error(error),
        _ => value_error(error),
    }
}

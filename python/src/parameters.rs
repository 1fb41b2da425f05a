//! A run's parameters as keywords.

use std::collections::BTreeMap;

use argus_lithos::lithos::params::{Overrides, Params, key};
use pyo3::prelude::*;

use crate::errors::value_error;

/// The keyword of each parameter that every task has.
#[pyfunction]
pub fn parameter_names() -> Vec<String> {
    Params::names(&[]).map(key).collect()
}

pub fn overrides(keywords: &BTreeMap<String, String>) -> PyResult<Overrides> {
    let mut overrides = Overrides::default();
    for (keyword, value) in keywords {
        let name = Params::names(&[]).find(|name| key(name) == *keyword).ok_or_else(|| {
            value_error(format!(
                "`{keyword}` is not a parameter; they are {}",
                parameter_names().join(", ")
            ))
        })?;
        overrides.set(name, value, &[]).map_err(value_error)?;
    }
    Ok(overrides)
}

//! The `params` file: entries of the form `[Name] value`, apart by any white space.

use std::path::Path;
use std::str::FromStr;

use super::{Overrides, Params};
use crate::lithos::notation::{FileError, SyntaxError};
use files::read_text;
use text::excerpt;

const MAX_FILE_BYTES: u64 = 1 << 20;

impl Overrides {
    /// Reads a `params` file.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let text = read_text(path, MAX_FILE_BYTES)?;
        text.parse().map_err(|error| FileError::Syntax { path: path.into(), error })
    }
}

impl FromStr for Overrides {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let mut overrides = Self::default();
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            let fail = |reason| SyntaxError::at(text, text.len() - rest.len(), reason);
            let entry = rest.strip_prefix('[').and_then(|entry| entry.split_once(']'));
            let Some((name, after)) = entry.filter(|(name, _)| !name.contains('[')) else {
                let found = excerpt(rest.lines().next().unwrap_or(rest));
                return Err(fail(format!(
                    "expected an entry like `[Population] 100`, not `{found}`"
                )));
            };
            let name = known_name(name).map_err(fail)?;
            let after = after.trim_start();
            let (value, next) =
                after.split_at(after.find(['[', '\r', '\n']).unwrap_or(after.len()));
            overrides.set(name, value.trim_end()).map_err(|error| fail(error.to_string()))?;
            rest = next.trim_start();
        }
        Ok(overrides)
    }
}

/// The parameter that `written` names, whatever its letter case and spacing.
fn known_name(written: &str) -> Result<&'static str, String> {
    let squeeze = |name: &str| -> String {
        let kept = name.chars().filter(|c| !c.is_whitespace() && !matches!(c, '-' | '_'));
        kept.take(40).map(|c| c.to_ascii_lowercase()).collect()
    };
    let wanted = squeeze(written);
    let distance = |name| strsim::damerau_levenshtein(&wanted, &squeeze(name));
    let hint = match Params::NAMES.iter().map(|&name| (distance(name), name)).min() {
        Some((0, name)) => return Ok(name),
        Some((1..=3, name)) => format!("did you mean [{name}]?"),
        _ => format!("the parameters are {}", Params::NAMES.join(", ")),
    };
    Err(format!("[{}] is not a parameter; {hint}", excerpt(written)))
}

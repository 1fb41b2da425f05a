//! The `params` file: entries of the form `[Name] value`, apart by any white space.

use lithos_machine::notation::SyntaxError;
use text::excerpt;

use super::{Overrides, Params, TaskParameter};

impl Overrides {
    /// Reads the text of a `params` file, which may also set the `extra` parameters of tasks.
    pub fn parse(text: &str, extra: &[TaskParameter]) -> Result<Self, SyntaxError> {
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
            let name = known_name(name, extra).map_err(fail)?;
            let after = after.trim_start();
            let (value, next) =
                after.split_at(after.find(['[', '\r', '\n']).unwrap_or(after.len()));
            overrides
                .set(name, value.trim_end(), extra)
                .map_err(|error| fail(error.to_string()))?;
            rest = next.trim_start();
        }
        Ok(overrides)
    }
}

/// The parameter that `written` names, whatever its letter case and spacing.
fn known_name(written: &str, extra: &[TaskParameter]) -> Result<&'static str, String> {
    let squeeze = |name: &str| -> String {
        let kept = name.chars().filter(|c| !c.is_whitespace() && !matches!(c, '-' | '_'));
        kept.take(40).map(|c| c.to_ascii_lowercase()).collect()
    };
    let wanted = squeeze(written);
    let distance = |name| strsim::damerau_levenshtein(&wanted, &squeeze(name));
    let names: Vec<_> = Params::names(extra).collect();
    let hint = match names.iter().map(|&name| (distance(name), name)).min() {
        Some((0, name)) => return Ok(name),
        Some((1..=3, name)) => format!("did you mean [{name}]?"),
        _ => format!("the parameters are {}", names.join(", ")),
    };
    Err(format!("[{}] is not a parameter; {hint}", excerpt(written)))
}

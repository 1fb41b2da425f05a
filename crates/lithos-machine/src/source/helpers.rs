//! The small functions that printed code calls.
//!
//! Each language has a file of them. A line `@NAME` starts one, which may use only those above it.

use std::collections::BTreeSet;

use super::Language;

const FILES: [&str; 3] = [
    include_str!("helpers/python.txt"),
    include_str!("helpers/c.txt"),
    include_str!("helpers/rust.txt"),
];

fn all(language: Language) -> impl Iterator<Item = (&'static str, &'static str)> {
    language.pick(FILES).split('@').filter_map(|helper| helper.split_once('\n'))
}

pub fn names(language: Language) -> impl Iterator<Item = &'static str> {
    all(language).map(|(name, _)| name)
}

/// What a file starts with.
pub fn heading(language: Language, is_float: bool) -> String {
    let wanted = |name| name == "heading" || is_float && name == "float heading";
    all(language).filter(|helper| wanted(helper.0)).map(|(_, text)| text).collect()
}

/// The text of the helpers that are `called`, and of those that they use.
pub fn needed(language: Language, mut called: BTreeSet<&'static str>) -> Vec<&'static str> {
    let mut texts = Vec::new();
    for (name, text) in Vec::from_iter(all(language)).into_iter().rev() {
        if called.contains(name) {
            let before_brackets = text.split('(').filter_map(|it| {
                it.rsplit(|c: char| !c.is_alphanumeric() && c != '_' && c != '.').next()
            });
            called.extend(before_brackets);
            texts.insert(0, text);
        }
    }
    texts
}

//! Makes identifiers from any text.

use rustc_hash::FxHashSet;

use super::{Language, helpers};

const PYTHON: &str = "False None True and as assert async await break class continue def del elif else \
    except finally for from global if import in is lambda nonlocal not or pass raise return try while with \
    yield enumerate float int len max min range";
const C: &str = "alignas alignof asm auto bool break case char const constexpr continue default do double \
    else enum errno extern false float for goto i386 if inline int int32_t int64_t linux long \
    math_errhandling nullptr register restrict return short signed sizeof static static_assert struct \
    switch thread_local true typedef typeof typeof_unqual union unix unsigned void volatile while";
const RUST: &str = "abstract as async await become box break const continue crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self \
    static struct super trait true try type typeof unsafe unsized use virtual where while yield";

/// The identifiers that are in use.
pub struct Names {
    language: Language,
    taken: FxHashSet<String>,
}

impl Names {
    pub fn new(language: Language) -> Self {
        let words = language.pick([PYTHON, C, RUST]).split(' ');
        let ours = ["predict", "steps", "exp32", "log32", "sin32", "cos32"];
        Self {
            language,
            taken: words.chain(helpers::names(language)).chain(ours).map(String::from).collect(),
        }
    }

    /// A new identifier that resembles `text`.
    pub fn variable(&mut self, text: &str) -> String {
        // C keeps capitals for macros, and Rust for types and constants.
        let text =
            if self.language == Language::Python { text.into() } else { text.to_lowercase() };
        self.unique(match words(&text) {
            name if name.starts_with(char::is_alphabetic) => name,
            name => format!("x{name}"),
        })
    }

    /// A new identifier in capitals, for the word that stands for a label.
    pub fn label(&mut self, text: &str) -> String {
        self.unique(words(&format!("LABEL {}", text.to_uppercase())))
    }

    fn unique(&mut self, name: String) -> String {
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let free =
            [name.clone()].into_iter().chain(numbered).find(|name| !self.taken.contains(name));
        let free = free.expect("the numbers do not run out");
        self.taken.insert(free.clone());
        free
    }
}

/// The letters and digits of `text`, with underscores between its words.
fn words(text: &str) -> String {
    // All three languages allow these letters, and none takes one of them for another.
    let is_kept = |c: char| {
        c.is_alphanumeric()
            && matches!(c, '0'..='z' | 'À'..='ÿ' | 'Α'..='ω' | 'А'..='я' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '一'..='龥')
    };
    let start: String = text.chars().take(60).collect();
    Vec::from_iter(start.split(|c| !is_kept(c)).filter(|word| !word.is_empty())).join("_")
}

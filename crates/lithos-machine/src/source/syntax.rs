//! What differs in how the three languages spell the same thing.

use std::fmt::{self, Write};

use super::Language::{self, C, Python, Rust};

/// How tightly a piece of code holds together, loosest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Choice,
    Logic,
    Comparison,
    Sum,
    Product,
    Prefix,
    Atom,
}

/// A printed expression.
pub struct Code(pub String, pub Binding);

impl Code {
    pub fn atom(text: impl Into<String>) -> Self {
        let text = text.into();
        let binding = if text.starts_with('-') { Binding::Prefix } else { Binding::Atom };
        Self(text, binding)
    }

    /// Its text, in brackets unless it binds at least this tightly.
    pub fn within(self, least: Binding) -> String {
        if self.1 >= least { self.0 } else { format!("({})", self.0) }
    }

    pub fn prefix(operator: &str, operand: Self) -> Self {
        Self(format!("{operator}{}", operand.within(Binding::Atom)), Binding::Prefix)
    }

    /// Sums and products go from left to right. The languages rank looser operators differently, so
    /// those are always bracketed among themselves.
    pub fn infix(left: Self, operator: &str, right: Self) -> Self {
        use Binding::*;
        let (binding, left_least, right_least) = match operator {
            "*" | "/" | "//" | "%" => (Product, Product, Prefix),
            "+" | "-" => (Sum, Sum, Product),
            "&" | "|" => (Logic, Prefix, Prefix),
            "and" | "or" | "&&" | "||" => (Logic, Comparison, Comparison),
            _ => (Comparison, Sum, Sum),
        };
        Self(
            format!("{} {operator} {}", left.within(left_least), right.within(right_least)),
            binding,
        )
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Lines of code.
pub struct Page {
    pub language: Language,
    pub text: String,
    depth: usize,
}

impl Page {
    pub fn new(language: Language) -> Self {
        Self { language, text: String::new(), depth: 0 }
    }

    pub fn line(&mut self, text: &str) {
        text.lines()
            .for_each(|line| _ = writeln!(self.text, "{}{line}", "    ".repeat(self.depth)));
    }

    pub fn statement(&mut self, text: &str) {
        self.line(&format!("{text}{}", self.language.pick(["", ";", ";"])));
    }

    /// Starts a block.
    pub fn open(&mut self, head: &str) {
        self.line(&format!("{head}{}", self.language.pick([":", " {", " {"])));
        self.depth += 1;
    }

    /// Starts an `if` or a `while`.
    pub fn open_test(&mut self, keyword: &str, condition: &Code) {
        let [before, after] = if self.language == C { ["(", ")"] } else { ["", ""] };
        self.open(&format!("{keyword} {before}{condition}{after}"));
    }

    pub fn close(&mut self) {
        if self.language == Python && self.text.ends_with(":\n") {
            self.line("pass");
        }
        self.depth -= 1;
        self.line(self.language.pick(["", "}", "}"]));
    }

    /// Declares a variable. Python has no use for its type.
    pub fn declare(&mut self, kind: &str, name: &str, changes: bool, value: &str) {
        self.statement(&match self.language {
            Python => format!("{name} = {value}"),
            C => format!("{} = {value}", typed(kind, name)),
            Rust => format!("let {}{name}: {kind} = {value}", if changes { "mut " } else { "" }),
        });
    }

    pub fn give(&mut self, value: &str) {
        match (self.language, self.depth) {
            (Rust, 1) => self.line(value),
            _ => self.statement(&format!("return {value}")),
        }
    }

    /// Starts a function with these parameters, which are already spelt with their types.
    pub fn open_function(&mut self, name: &str, parameters: &[String], result: &str) {
        let is_public = name == "predict";
        let parameters = list(parameters, self.language != C);
        self.open(&match self.language {
            Python => format!("def {name}({parameters}) -> {result}"),
            C => format!(
                "{}{}({parameters})",
                if is_public { "" } else { "static " },
                typed(result, name)
            ),
            Rust => format!(
                "{}fn {name}({parameters}) -> {result}",
                if is_public { "pub " } else { "" }
            ),
        });
    }
}

/// A C declaration.
pub fn typed(kind: &str, name: &str) -> String {
    format!("{kind}{}{name}", if kind.ends_with('*') { "" } else { " " })
}

/// Items apart by commas, for use between brackets: on one line if that is short, or else on several.
pub fn list(items: &[String], has_last_comma: bool) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() < 76 && item.len() < 32 => {
                *line += &format!(", {item}")
            }
            _ => lines.push(item.replace('\n', "\n    ")),
        }
    }
    match &lines[..] {
        [] | [_] => items.join(", "),
        _ => format!("\n    {}{}\n", lines.join(",\n    "), if has_last_comma { "," } else { "" }),
    }
}

impl Language {
    /// This language's among what is given for Python, C and Rust.
    pub(super) fn pick<T: Copy>(self, options: [T; 3]) -> T {
        options[self as usize]
    }

    pub(super) fn word_type(self) -> &'static str {
        self.pick(["int", "int32_t", "i32"])
    }

    pub(super) fn float_type(self) -> &'static str {
        self.pick(["F32", "float", "f32"])
    }

    pub(super) fn number_type(self) -> &'static str {
        self.pick(["float", "double", "f64"])
    }

    /// A parameter with its type.
    pub(super) fn parameter(self, name: &str, kind: &str) -> String {
        if self == C { typed(kind, name) } else { format!("{name}: {kind}") }
    }

    pub(super) fn choice(self, condition: Code, yes: Code, no: Code) -> Code {
        let text = match self {
            Python => format!(
                "{} if {} else {no}",
                yes.within(Binding::Logic),
                condition.within(Binding::Logic)
            ),
            C => format!(
                "{} ? {} : {no}",
                condition.within(Binding::Logic),
                yes.within(Binding::Logic)
            ),
            Rust if no.1 == Binding::Choice => format!("if {condition} {{ {yes} }} else {no}"),
            Rust => format!("if {condition} {{ {yes} }} else {{ {no} }}"),
        };
        Code(text, Binding::Choice)
    }

    pub(super) fn whole(self, word: i32) -> Code {
        Code::atom(if word == i32::MIN && self == C {
            "INT32_MIN".into()
        } else {
            word.to_string()
        })
    }

    /// A literal of text, in which nothing can be taken for code.
    pub(super) fn text(self, text: &str) -> Code {
        let escaped = |c: char| match (c, self) {
            ('"' | '\\', _) => format!("\\{c}"),
            // Two question marks may start a trigraph.
            ('?', C) => "\\?".into(),
            _ if c == ' ' || c.is_ascii_graphic() || c.is_alphanumeric() => c.into(),
            (_, Python) => format!("\\U{:08x}", u32::from(c)),
            (_, C) => c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
            (_, Rust) => c.escape_unicode().to_string(),
        };
        Code::atom(format!("\"{}\"", text.chars().map(escaped).collect::<String>()))
    }
}

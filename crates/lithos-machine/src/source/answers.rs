//! Prints what a function returns: the genome's answers as numbers, labels or classes.

use super::Language::{self, C, Python, Rust};
use super::expression::{Expression, Form};
use super::print::Printer;
use super::structure::Statement;
use super::syntax::{Code, Page, list, typed};
use super::{Class, Meaning, Sum};

impl Meaning<'_> {
    pub(super) fn sums(&self) -> Vec<&Sum> {
        match self {
            Self::Sum(sum) => vec![sum],
            Self::Best(classes) => classes.iter().map(|class| class.1).collect(),
            _ => Vec::new(),
        }
    }

    fn kind(&self, language: Language) -> &'static str {
        let class = match self {
            Self::Word => Class::Number(0),
            Self::Labelled(_) => return language.pick(["int | str", "struct answer", "Answer"]),
            Self::Sum(_) => return language.pick(["float | None", "double", "f64"]),
            Self::Truth(classes) => classes[0],
            Self::Bounded(classes) => classes[0].1,
            Self::Best(classes) => classes[0].0,
        };
        match class {
            Class::Number(_) => language.word_type(),
            Class::Text(_) => language.pick(["str", "const char *", "&'static str"]),
        }
    }
}

impl Printer<'_> {
    pub fn may_time_out(&self) -> bool {
        self.body.has(|statement| matches!(statement, Statement::Allow(_)))
    }

    /// The type that the function returns.
    pub fn result_type(&self) -> String {
        let kinds: Vec<_> =
            self.function.answers.iter().map(|it| it.1.kind(self.language)).collect();
        let kind = match (self.language, &kinds[..]) {
            (_, &[kind]) => kind.into(),
            (Python, _) => format!("tuple[{}]", kinds.join(", ")),
            (C, _) => "struct prediction".into(),
            (Rust, _) => format!("({})", kinds.join(", ")),
        };
        match (self.language, self.may_time_out()) {
            (Python, true) if !kind.ends_with("None") => format!("{kind} | None"),
            (Rust, true) => format!("Option<{kind}>"),
            _ => kind,
        }
    }

    /// The C structure that holds several results.
    pub fn result_structure(&self) -> String {
        let mut names = super::names::Names::new(C);
        let field = |(name, meaning): &(&str, Meaning)| {
            format!("    {};\n", typed(meaning.kind(C), &names.variable(name)))
        };
        format!(
            "struct prediction {{\n{}}};\n",
            self.function.answers.iter().map(field).collect::<String>()
        )
    }

    pub fn time_out(&mut self) {
        if self.language != C {
            return self.page.give("None");
        }
        self.page.statement("errno = ERANGE");
        let kind = self.result_type();
        self.page.give(&if kind.starts_with("struct") {
            format!("({kind}){{0}}")
        } else {
            "0".into()
        });
    }

    /// Returns what these answers of the genome mean.
    pub fn answer(&mut self, answers: &[Expression]) {
        let (language, function) = (self.language, self.function);
        let terms = self.declare_terms(answers);
        let mut results = Vec::new();
        for (place, (_, meaning)) in function.answers.iter().enumerate() {
            let result = match meaning {
                Meaning::Word => self.value(&answers[place]),
                Meaning::Sum(sum) => self.call(
                    language.pick(["finite", "finite_or_nan", "finite_or_nan"]),
                    [Code::atom(sum_text(sum, &terms, true))],
                ),
                Meaning::Best(classes) => self.best(classes, &terms),
                _ => self.decoded(place, &answers[place]),
            };
            results.push(result.0);
        }
        let result = match (language, &results[..]) {
            (_, [result]) => result.clone(),
            (C, _) => format!("(struct prediction){{{}}}", list(&results, true)),
            _ => format!("({})", list(&results, true)),
        };
        self.page.give(&if language == Rust && self.may_time_out() {
            format!("Some({result})")
        } else {
            result
        });
    }

    /// Gives each answer that has a weight a variable of 64 bits.
    fn declare_terms(&mut self, answers: &[Expression]) -> Vec<String> {
        let sums: Vec<_> = self.function.answers.iter().flat_map(|it| it.1.sums()).collect();
        let (mut terms, mut count) = (vec![String::new(); answers.len()], 0);
        for (place, answer) in answers.iter().enumerate() {
            if sums.iter().any(|sum| sum.terms().any(|term| term.0 == place)) {
                count += 1;
                terms[place] = self.names.variable(&format!("term{count}"));
                let value = self.typed(answer);
                let widened = if self.language == C {
                    value
                } else {
                    self.call(self.language.pick(["float", "", "f64::from"]), [value])
                };
                self.page.declare(self.language.number_type(), &terms[place], false, &widened.0);
            }
        }
        terms
    }

    fn best(&mut self, classes: &[(Class, &Sum)], terms: &[String]) -> Code {
        let language = self.language;
        let class = |place: usize| class_code(language, classes[place].0);
        match classes {
            [_] => return class(0),
            [(_, first), (_, second)] => {
                let score = self.names.variable("score");
                let sum = sum_text(second, terms, true);
                let sum = if sum.contains('\n') { format!("({sum})") } else { sum };
                self.page.declare(language.number_type(), &score, false, &sum);
                let wins =
                    Code::infix(Code::atom(score), ">", Code::atom(sum_text(first, terms, false)));
                return language.choice(wins, class(1), class(0));
            }
            _ => {}
        }
        let mut declare = |name, kind, items: Vec<String>| {
            let (name, items) = (self.names.variable(name), list(&items, true));
            self.page.statement(&match language {
                Python => format!("{name} = [{items}]"),
                C => format!("{}[] = {{{items}}}", typed(kind, &name)),
                Rust => format!("let {name} = [{items}]"),
            });
            name
        };
        let kind = Meaning::Truth([classes[0].0; 2]).kind(language);
        let names =
            declare("classes", kind, (0..classes.len()).map(|place| class(place).0).collect());
        let scores = declare(
            "scores",
            "double",
            classes.iter().map(|it| sum_text(it.1, terms, false)).collect(),
        );
        let arguments = match language {
            Python => scores,
            C => format!("{scores}, {}", classes.len()),
            Rust => format!("&{scores}"),
        };
        Code::atom(format!("{names}[{}]", self.call("highest", [Code::atom(arguments)])))
    }

    /// The label or class that a word stands for, written out where it is known.
    fn decoded(&mut self, place: usize, word: &Expression) -> Code {
        let (language, meaning) = (self.language, &self.function.answers[place].1);
        let (least, most) = word.range;
        match (meaning, &word.form) {
            (Meaning::Truth(classes), &Form::Constant(word)) => {
                return class_code(language, classes[usize::from(word != 0)]);
            }
            (Meaning::Truth([Class::Number(0), Class::Number(1)]), _) => return self.one_if(word),
            (Meaning::Truth([no, yes]), _) => {
                return language.choice(
                    self.condition(word, true),
                    class_code(language, *yes),
                    class_code(language, *no),
                );
            }
            (_, Form::Select(parts)) => {
                return language.choice(
                    self.condition(&parts[0], true),
                    self.decoded(place, &parts[1]),
                    self.decoded(place, &parts[2]),
                );
            }
            (Meaning::Labelled(labels), _) => {
                match labels.iter().find(|label| (least..=most).contains(&label.0.into())) {
                    Some(label) if least == most => {
                        return labelled(language, language.text(label.1), true);
                    }
                    Some(_) => {}
                    None => return labelled(language, self.value(word), false),
                }
            }
            (Meaning::Bounded(classes), _) => {
                let class = |word: i64| {
                    classes.iter().position(|it| word <= it.0.into()).unwrap_or(classes.len() - 1)
                };
                if class(least) == class(most) {
                    return class_code(language, classes[class(least)].1);
                }
            }
            _ => {}
        }
        let hint = if let Meaning::Labelled(_) = meaning { "number or label" } else { "class of" };
        let decoder = self.decoders[place].get_or_insert_with(|| self.names.variable(hint)).clone();
        Code::atom(format!("{decoder}({})", self.value(word)))
    }

    /// The functions that [`Printer::decoded`] has called.
    pub fn decoder_functions(&mut self) -> Vec<String> {
        let (language, mut functions) = (self.language, Vec::new());
        for (name, (_, meaning)) in self.decoders.clone().into_iter().zip(&self.function.answers) {
            let Some(name) = name else { continue };
            let (operator, mut outcomes): (_, Vec<_>) = match meaning {
                Meaning::Labelled(labels) => {
                    let outcomes = labels
                        .iter()
                        .map(|it| (it.0, labelled(language, language.text(it.1), true)));
                    (
                        "==",
                        outcomes
                            .chain([(0, labelled(language, Code::atom("word"), false))])
                            .collect(),
                    )
                }
                Meaning::Bounded(classes) => {
                    ("<=", classes.iter().map(|it| (it.0, class_code(language, it.1))).collect())
                }
                _ => continue,
            };
            let (mut page, otherwise) = (Page::new(language), outcomes.pop());
            page.open_function(
                &name,
                &[language.parameter("word", language.word_type())],
                meaning.kind(language),
            );
            for (word, outcome) in outcomes {
                page.open_test(
                    "if",
                    &Code::infix(
                        Code::atom("word"),
                        operator,
                        self.value(&Expression::constant(word)),
                    ),
                );
                page.give(&outcome.0);
                page.close();
            }
            otherwise.into_iter().for_each(|(_, outcome)| page.give(&outcome.0));
            page.close();
            functions.push(page.text);
        }
        functions
    }
}

fn class_code(language: Language, class: Class) -> Code {
    match class {
        Class::Number(number) => language.whole(number),
        Class::Text(text) => language.text(text),
    }
}

/// A label or a number, as a value of the type that holds either.
fn labelled(language: Language, code: Code, is_label: bool) -> Code {
    match (language, is_label) {
        (Python, _) => code,
        (C, true) => Code::atom(format!("(struct answer){{.label = {code}}}")),
        (C, false) => Code::atom(format!("(struct answer){{.number = {code}}}")),
        (Rust, true) => Code::atom(format!("Answer::Label({code})")),
        (Rust, false) => Code::atom(format!("Answer::Number({code})")),
    }
}

/// A weighted sum, for use between brackets. A long one takes several lines, which start on a line
/// of their own if it `stands_alone`.
fn sum_text(sum: &Sum, terms: &[String], stands_alone: bool) -> String {
    let term = |(place, weight): (usize, f64)| {
        format!("{} {:?} * {}", if weight < 0.0 { '-' } else { '+' }, weight.abs(), terms[place])
    };
    let parts: Vec<_> =
        [format!("{:?}", sum.offset)].into_iter().chain(sum.terms().map(term)).collect();
    let lines: Vec<_> = parts.chunks(4).map(|line| line.join(" ")).collect();
    match (&lines[..], stands_alone) {
        ([_, _, ..], true) => format!("\n    {}\n", lines.join("\n    ")),
        _ => lines.join("\n"),
    }
}

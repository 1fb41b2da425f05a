//! The exports of random genomes, compiled or run, against the reference interpreter.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use lithos_evolve::breed::Variation;
use lithos_evolve::formula::{Formulas, Interval};
use lithos_evolve::params::Params;
use lithos_machine::engine::EngineKind;
use lithos_machine::{Gene, Genome, Limits, Opcode};
use lithos_tasks::table::{
    Answer, Cases, Cells, Language, Model, ModelKind, Reading, Sheet, Table,
};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

const ROWS: usize = 30;
const LABELS: [&str; 4] = ["", "say \"hi\" \\n", "??/ */ \u{202e}é\t{}", "Fizz"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Whole,
    Decimal,
    Huge,
    Category,
    List,
    Bit,
    Few,
    TwoLabels,
    Labels,
    Mixed,
}

fn cell(kind: Kind, row: usize, random: &mut Pcg64Mcg) -> String {
    let whole = |random: &mut Pcg64Mcg| match random.random_range(0..8) {
        0 => *[i32::MIN, i32::MAX, -1, 0, 65_536].choose(random).unwrap(),
        _ => random.random_range(-6..12),
    };
    match kind {
        Kind::Whole => whole(random).to_string(),
        Kind::Decimal => ["NaN".into(), "0.0".into()]
            .get(row)
            .cloned()
            .unwrap_or(format!("{:?}", random.random_range(-3.0..9.0))),
        Kind::Huge => format!("{:?}", 1.7e22 + random.random_range(0.0..1e14)),
        Kind::Category => ["red", "NA", "a \"b\"", "red", "ü"][row % 5].into(),
        Kind::List => {
            format!("{:?}", Vec::from_iter((0..random.random_range(0..6)).map(|_| whole(random))))
        }
        Kind::Bit => (row % 2).to_string(),
        Kind::Few => [-3, 0, 2, 7][row % 4].to_string(),
        Kind::TwoLabels => LABELS[1 + row % 2].into(),
        Kind::Labels => LABELS[row % 4].into(),
        Kind::Mixed => LABELS.get(row % 8).map_or(row.to_string(), |&label| label.into()),
    }
}

/// A model, and the arguments to try it on.
struct Subject {
    model: Model,
    inputs: Vec<(Kind, Vec<String>)>,
    targets: Vec<Kind>,
    expected: Vec<String>,
}

fn subject(
    inputs: &[Kind],
    targets: &[Kind],
    model: ModelKind,
    genome: &Genome,
    random: &mut Pcg64Mcg,
) -> Subject {
    let names = ["for", "a b", "A_b", "2\"\n*/ x", "größe", "total", "steps", "EOF", "min"];
    let names: Vec<_> =
        names.sample(random, inputs.len() + targets.len()).map(|&name| name.to_owned()).collect();
    let mut column = |&kind: &Kind| Vec::from_iter((0..ROWS).map(|row| cell(kind, row, random)));
    let columns: Vec<_> = inputs.iter().chain(targets).map(&mut column).collect();
    let sheet = Sheet::from_columns(
        names.iter().cloned().zip(columns.iter().cloned().map(Cells::Text)).collect(),
    )
    .unwrap();
    let reading = Reading {
        targets: names[inputs.len()..].to_vec(),
        model: Some(model),
        ..Reading::default()
    };
    let limits =
        Limits::new(random.random_range(8..20), *[12, 60, 300].choose(random).unwrap()).unwrap();
    let model = Table::new(&Cases::new(&sheet, &reading).unwrap(), &Params::structured(0), 1)
        .unwrap()
        .model(genome, limits);
    let answers = model.predict_on(&sheet, EngineKind::Interp).unwrap();
    let shown = |answer: &Answer| match answer {
        Answer::Number(number) => format!("{:016x}", (number + 0.0).to_bits()),
        Answer::Label(label) => {
            label.bytes().fold("text".into(), |text, byte| format!("{text}{byte:02x}"))
        }
        Answer::None => "none".into(),
    };
    let expected = (0..ROWS)
        .map(|row| answers.iter().map(|column| shown(&column[row]) + " ").collect())
        .collect();
    Subject {
        model,
        inputs: inputs.iter().copied().zip(columns).collect(),
        targets: targets.to_vec(),
        expected,
    }
}

fn random_genome(opcodes: &[Opcode], random: &mut Pcg64Mcg) -> Genome {
    let length = random.random_range(0..30);
    let gene = |_| match *opcodes.choose(random).unwrap() {
        Opcode::Integer => Gene::integer(
            *[0, 1, 2, 3, -1, -2, 7, i32::MIN, i32::MAX, -2_000_000_000, -1_999_999_998]
                .choose(random)
                .unwrap(),
        ),
        Opcode::Float => {
            Gene::float(*[0.0, 0.1, -2.5, 3e38, 1e-40, 7.038531e-26].choose(random).unwrap())
        }
        opcode => Gene::numbered(opcode, random.random_range(0..3)).unwrap_or(opcode.into()),
    };
    (0..length).map(gene).collect()
}

fn subjects() -> Vec<Subject> {
    use {Kind::*, Opcode::*};
    let (random, mut subjects) = (&mut Pcg64Mcg::seed_from_u64(1), Vec::new());
    let is_unstructured =
        |it: &Opcode| it.has_template() || matches!(it, Opcode::Random | Ret | Load | Store);
    let mut wholes: Vec<_> =
        Opcode::ALL.into_iter().filter(|it| !it.is_float() && !is_unstructured(it)).collect();
    wholes.extend([
        In, In, In, In, In, Integer, Integer, Integer, End, End, End, If, Each, Item, Get, Set,
        Swap, Over,
    ]);
    let mut floats: Vec<_> = Opcode::ALL.into_iter().filter(|it| it.is_float()).collect();
    floats.extend([
        In, In, In, In, In, Float, Float, Dup, Swap, Set, Get, Select, If, End, FMul, FDiv,
    ]);
    let formulas = Formulas { inputs: vec![Interval { least: 0.5, most: 9.0 }; 3], max_size: 50 };
    for number in 0..200 {
        let program = (
            &[[Whole, List, Whole], [List, Whole, List], [Whole, Whole, Category]][number % 3][..],
            ModelKind::Program,
        );
        let formula = (
            &[[Decimal, Decimal, Category], [Decimal, Huge, Decimal]][number % 2][..],
            ModelKind::Formula,
        );
        let ((inputs, model), genome) = match number % 10 {
            0 => (
                (&[Whole, Category][..], ModelKind::Program),
                random_genome(&Opcode::CLASSIC, random),
            ),
            1 => (formula, random_genome(&floats, random)),
            2 => (formula, formulas.random(random)),
            _ => (program, random_genome(&wholes, random)),
        };
        let kinds: &[_] = if model == ModelKind::Program {
            &[Whole, Whole, Whole, Whole, Mixed]
        } else {
            &[Decimal; 4]
        };
        let kinds = [kinds, &[Bit, Few, TwoLabels, Labels]].concat();
        let targets: Vec<_> =
            (0..1 + usize::from(number % 7 == 0)).map(|_| *kinds.choose(random).unwrap()).collect();
        subjects.push(subject(inputs, &targets, model, &genome, random));
    }
    subjects
}

/// The arguments for one row.
fn arguments(subject: &Subject, row: usize, language: Language) -> String {
    let argument = |(kind, cells): &(Kind, Vec<String>)| match (kind, language, cells[row].as_str())
    {
        (Kind::Category, _, cell) => format!("{cell:?}"),
        (Kind::List, Language::C, "[]") => "0, 0".into(),
        (Kind::List, Language::C, cell) => {
            format!("(int32_t[]){{{}}}, {}", &cell[1..cell.len() - 1], cell.split(',').count())
        }
        (Kind::List, Language::Rust, cell) => format!("&{cell}"),
        (_, Language::Python, "NaN") => "None".into(),
        (_, Language::C, "NaN") => "NAN".into(),
        (_, Language::Rust, "NaN") => "f64::NAN".into(),
        (.., cell) => cell.into(),
    };
    Vec::from_iter(subject.inputs.iter().map(argument)).join(", ")
}

/// Writes a file for each subject and one that calls them all, runs `script`, and checks what it prints.
fn check(
    language: Language,
    extension: &str,
    file: impl Fn(usize, &Subject, String) -> String,
    main: impl Fn(usize) -> String,
    script: &str,
) {
    let (subjects, folder) = (subjects(), tempfile::tempdir().unwrap());
    let write = |name: &str, text: String| {
        fs::write(folder.path().join(format!("{name}.{extension}")), text).unwrap()
    };
    for (number, subject) in subjects.iter().enumerate() {
        write(
            &format!("m{number}"),
            file(number, subject, subject.model.source(language).unwrap()),
        );
    }
    write("main", main(subjects.len()));
    let output = Command::new("sh").args(["-c", script]).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{:.4000}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout).unwrap();
    let mut lines = printed.lines();
    for subject in &subjects {
        for (row, expected) in subject.expected.iter().enumerate() {
            let (genome, source) =
                (subject.model.genome(), || subject.model.source(language).unwrap());
            assert_eq!(
                lines.next(),
                Some(expected.as_str()),
                "{genome}\non {}\n{}",
                arguments(subject, row, language),
                source()
            );
        }
    }
}

fn for_rows(subject: &Subject, language: Language, line: impl Fn(String) -> String) -> String {
    (0..ROWS).map(|row| line(arguments(subject, row, language)) + "\n").collect()
}

#[test]
#[ignore = "needs Python; .ci/checks/python.sh runs it"]
fn python_agrees_with_the_interpreter() {
    let file = |_, subject: &Subject, source| {
        let count = subject.targets.len();
        format!(
            "{source}\nfrom main import show\n{}",
            for_rows(subject, Language::Python, |it| format!("show(predict({it}), {count})"))
        )
    };
    let main = |count| {
        format!(
            "import struct
def show(result, count):
    for it in result if isinstance(result, tuple) else [result] * count:
        if it is None: print('none', end=' ')
        elif isinstance(it, str): print('text' + it.encode().hex(), end=' ')
        else: print(struct.pack('>d', it + 0.0).hex(), end=' ')
    print()
if __name__ == '__main__':
    for number in range({count}): __import__(f'm{{number}}')
"
        )
    };
    check(Language::Python, "py", file, main, "python3 -B -W error main.py");
}

#[test]
fn rust_agrees_with_the_interpreter() {
    let file = |_, subject: &Subject, source: String| {
        let count = subject.targets.len();
        let calls = for_rows(subject, Language::Rust, |it| {
            format!("crate::print(predict({it}), {count});")
        });
        let show = "impl crate::Show for Answer { fn show(self, count: usize) -> String {
            match self { Answer::Number(it) => it.show(count), Answer::Label(it) => it.show(count) } } }";
        format!(
            "{source}\n{}\npub fn main() {{\n{calls}}}",
            if subject.targets.contains(&Kind::Mixed) { show } else { "" }
        )
    };
    let main = |count| {
        let all = |line: fn(usize) -> String| (0..count).map(line).collect::<String>();
        let (modules, calls) =
            (all(|it| format!("pub mod m{it};")), all(|it| format!("m{it}::main();")));
        format!("{modules} fn main() {{ {calls} }}")
            + r#"
trait Show { fn show(self, count: usize) -> String; }
fn print(result: impl Show, count: usize) { println!("{}", result.show(count)) }
impl Show for f64 { fn show(self, _: usize) -> String {
    if self.is_nan() { "none ".into() } else { format!("{:016x} ", (self + 0.0).to_bits()) } } }
impl Show for i32 { fn show(self, count: usize) -> String { f64::from(self).show(count) } }
impl Show for &str { fn show(self, _: usize) -> String {
    self.bytes().fold("text".into(), |text: String, byte| format!("{text}{byte:02x}")) + " " } }
impl<A: Show, B: Show> Show for (A, B) { fn show(self, _: usize) -> String { self.0.show(1) + &self.1.show(1) } }
impl<A: Show> Show for Option<A> { fn show(self, count: usize) -> String {
    self.map_or("none ".repeat(count), |it| it.show(count)) } }"#
    };
    check(Language::Rust, "rs", file, main, "rustc --edition 2024 -D warnings main.rs && ./main");
}

#[test]
fn c_agrees_with_the_interpreter() {
    let file = |number, subject: &Subject, source: String| {
        let fields = source.split_once("struct prediction {\n").map_or("", |it| it.1).lines();
        let mut results: Vec<_> = fields
            .take(2)
            .map(|it| format!(".{}", it.trim_end_matches(';').rsplit([' ', '*']).next().unwrap()))
            .collect();
        results.resize(subject.targets.len(), String::new());
        let show = |(kind, field): (&Kind, &String)| match kind {
            Kind::Mixed => format!(
                "it{field}.label ? show_text(it{field}.label) : show_number(it{field}.number);"
            ),
            Kind::TwoLabels | Kind::Labels => format!("show_text(it{field});"),
            _ => format!("show_number(it{field});"),
        };
        let shows: String = subject.targets.iter().zip(&results).map(show).collect();
        let calls = for_rows(subject, Language::C, |it| format!("SHOW(predict({it}))"));
        format!(
            "#define predict predict{number}\n{source}\nvoid show_text(const char *), show_number(double), end_row(void);
#define SHOW(call) {{ errno = 0; __auto_type it = call; {shows} end_row(); }}\nvoid main{number}(void) {{\n{calls}}}\n"
        )
    };
    let main = |count| {
        let mut text = String::from(
            r#"#include <errno.h>
#include <stdio.h>
#include <string.h>
void show_text(const char *text) {
    printf(errno == ERANGE ? "none" : "text");
    while (text && *text) printf("%02x", (unsigned char)*text++);
    printf(" ");
}
void show_number(double number) {
    unsigned long long bits;
    number += 0.0;
    memcpy(&bits, &number, sizeof bits);
    if (errno == ERANGE || number != number) printf("none "); else printf("%016llx ", bits);
}
void end_row(void) { puts(""); }
int main(void) {"#,
        );
        (0..count)
            .for_each(|number| _ = writeln!(text, "void main{number}(void); main{number}();"));
        text + "}"
    };
    // Overflow, or any other undefined behaviour, stops the program.
    let flags = "-fsanitize=undefined -fsanitize-undefined-trap-on-error -Werror=implicit-function-declaration";
    check(Language::C, "c", file, main, &format!("cc {flags} *.c -lm -o main && ./main"));
}

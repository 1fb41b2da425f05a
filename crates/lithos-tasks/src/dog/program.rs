//! Writes a table of decisions as an Argus program: one `while` round a decision tree.

use argus_runtime::{Command, Senses, Test};

use super::{Decision, TESTS};

/// A test, and the answer that it must give.
type Literal = (Test, bool);

/// A program that decides as `table` does. What it does on other senses is left open.
pub fn print(table: &[(Senses, Decision)]) -> String {
    let acting: Vec<_> =
        table.iter().filter_map(|&(senses, command)| Some((senses, command?))).collect();
    let stopping: Vec<_> = table.iter().filter(|row| row.1.is_none()).map(|row| row.0).collect();
    if acting.is_empty() {
        return "procedure main {\n}\n".into();
    }
    let condition = go_on(stopping, &acting.iter().map(|row| row.0).collect::<Vec<_>>());
    format!("procedure main {{\n    while ({condition}) {{\n{}    }}\n}}\n", tree(&acting, 2))
}

/// A condition that is false on all of `stopping`, and true on all of `acting`.
fn go_on(mut stopping: Vec<Senses>, acting: &[Senses]) -> String {
    let mut clauses = Vec::new();
    while let Some(&senses) = stopping.first() {
        let literals = tell_apart(senses, acting.to_vec());
        stopping
            .retain(|&other| literals.iter().any(|&(test, answer)| other.holds(test) != answer));
        clauses.push(match literals[..] {
            [(test, answer)] => spell((test, !answer)),
            _ => format!("!({})", literals.into_iter().map(spell).collect::<Vec<_>>().join(" && ")),
        });
    }
    if clauses.is_empty() { "true".into() } else { clauses.join("\n           && ") }
}

/// A few answers of `senses` that none of `others` gives all of.
fn tell_apart(senses: Senses, mut others: Vec<Senses>) -> Vec<Literal> {
    let mut literals = Vec::new();
    while !others.is_empty() {
        let alike = |test: &Test| {
            others.iter().filter(|other| other.holds(*test) == senses.holds(*test)).count()
        };
        let test = TESTS.into_iter().min_by_key(alike).expect("there are tests");
        others.retain(|other| other.holds(test) == senses.holds(test));
        literals.push((test, senses.holds(test)));
    }
    literals
}

fn spell((test, answer): Literal) -> String {
    format!("{}{}", if answer { "" } else { "!" }, test.name())
}

/// Statements that pick the command of each of `rows`, as a chain of `else if`.
fn tree(rows: &[(Senses, Command)], depth: usize) -> String {
    let indent = "    ".repeat(depth);
    if kinds(rows) == 1 {
        return format!("{indent}{};\n", rows[0].1.name());
    }
    let (mut text, mut rest) = (indent.clone(), rows.to_vec());
    while kinds(&rest) > 1 {
        let (literal, branch, others) = split(&rest);
        text +=
            &format!("if ({}) {{\n{}{indent}}} else ", spell(literal), tree(&branch, depth + 1));
        rest = others;
    }
    text + &format!("{{\n{}{indent}}}\n", tree(&rest, depth + 1))
}

type Rows = Vec<(Senses, Command)>;

/// The test that leaves the least disorder, and its two sides, the simpler first.
fn split(rows: &[(Senses, Command)]) -> (Literal, Rows, Rows) {
    let sides = |test: Test| (test, rows.iter().partition::<Rows, _>(|row| row.0.holds(test)));
    let (test, (yes, no)) = (TESTS.into_iter().map(sides))
        .filter(|(_, (yes, no))| !yes.is_empty() && !no.is_empty())
        .min_by_key(|(_, (yes, no))| disorder(yes) + disorder(no))
        .expect("senses that differ do so in some test");
    if kinds(&yes) <= kinds(&no) { ((test, true), yes, no) } else { ((test, false), no, yes) }
}

fn counts(rows: &[(Senses, Command)]) -> [usize; Command::ALL.len()] {
    Command::ALL.map(|command| rows.iter().filter(|row| row.1 == command).count())
}

fn kinds(rows: &[(Senses, Command)]) -> usize {
    counts(rows).into_iter().filter(|&count| count > 0).count()
}

/// Gini's impurity times the number of rows, in thousandths.
fn disorder(rows: &[(Senses, Command)]) -> usize {
    let unlike_pairs: usize =
        counts(rows).into_iter().map(|count| count * (rows.len() - count)).sum();
    unlike_pairs * 1000 / rows.len()
}

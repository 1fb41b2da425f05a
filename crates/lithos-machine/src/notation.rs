//! Genomes as text: genome files (`.lithos`) and population files (`.pop`).

use std::str::FromStr;

use logos::Logos;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Gene, Genome, Opcode};
use text::excerpt;

/// The most genomes in a population file.
pub const MAX_GENOMES: usize = 1_000_000;

const DIGITS: &[u8; Opcode::CLASSIC.len()] = b"0123456789abcdefghijklmnopqrst";

/// A fault in genome text or in a `params` file. Lines and columns count from 1.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {reason}")]
pub struct SyntaxError {
    /// The line.
    pub line: usize,
    /// The character within it.
    pub column: usize,
    /// What is wrong there.
    pub reason: String,
}

/// One genome a line, `-` for an empty one. Lines with no instruction are skipped.
pub fn parse_population(text: &str) -> Result<Vec<Genome>, SyntaxError> {
    parse(text, true)
}

/// Mnemonics in any letter case, apart by white space, with `[comments]`.
impl FromStr for Genome {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        Ok(parse(text, false)?.pop().unwrap_or_default())
    }
}

#[derive(Logos)]
#[logos(skip r"[\s--[\r\n]]+")]
#[logos(skip r"\[[^\[\]]*\]")]
enum Token {
    #[regex(r"[\r\n]")]
    LineEnd,
    #[regex(r"[^\s\[\]]+")]
    Word,
}

fn parse(text: &str, one_a_line: bool) -> Result<Vec<Genome>, SyntaxError> {
    let mut genomes = Vec::new();
    let mut genes = Vec::new();
    let mut marked_empty = false;
    let end = (Ok(Token::LineEnd), text.len()..text.len());
    for (token, span) in Token::lexer(text).spanned().chain([end]) {
        let fail = |reason| Err(SyntaxError::at(text, span.start, reason));
        let word = &text[span.clone()];
        match token {
            Ok(Token::LineEnd) if !one_a_line && !span.is_empty() => {}
            Ok(Token::LineEnd) if genes.is_empty() && !marked_empty => {}
            Ok(Token::LineEnd) if genomes.len() == MAX_GENOMES => {
                return fail(format!("a population has at most {MAX_GENOMES} genomes"));
            }
            Ok(Token::LineEnd) => {
                genomes.push(genes.drain(..).collect());
                marked_empty = false;
            }
            Ok(Token::Word) if marked_empty || word == "-" && !genes.is_empty() => {
                return fail("`-` is the empty genome, so it must stand alone".into());
            }
            Ok(Token::Word) if word == "-" => marked_empty = true,
            Ok(Token::Word) if genes.len() == Genome::MAX_SIZE => {
                return fail(format!("a genome has at most {} instructions", Genome::MAX_SIZE));
            }
            Ok(Token::Word) => match parse_gene(word) {
                Ok(gene) => genes.push(gene),
                Err(reason) => return fail(reason),
            },
            Err(()) if word.starts_with(']') => return fail("this `]` closes no comment".into()),
            Err(()) => return fail("this comment needs a `]` before any other `[`".into()),
        }
    }
    Ok(genomes)
}

/// A mnemonic, with the number of its input, list or variable if it takes one, or else a literal.
fn parse_gene(word: &str) -> Result<Gene, String> {
    let is_numbered = |opcode: &Opcode| Gene::numbers(*opcode) > 0;
    let is_literal = |opcode: &Opcode| matches!(opcode, Opcode::Integer | Opcode::Float);
    if let Some(opcode) =
        Opcode::from_mnemonic(word).filter(|it| !is_numbered(it) && !is_literal(it))
    {
        return Ok(opcode.into());
    }
    let name = word.trim_end_matches(|c: char| c.is_ascii_digit());
    if let Some(opcode) = Opcode::from_mnemonic(name).filter(is_numbered) {
        let gene =
            word[name.len()..].parse().ok().and_then(|number| Gene::numbered(opcode, number));
        let last = Gene::numbers(opcode) - 1;
        return gene
            .ok_or_else(|| format!("{opcode} needs a number from 0 to {last}, as in {opcode}0"));
    }
    if matches!(name, "" | "-" | "+") && name != word {
        let range = format_args!("from {} to {}", i32::MIN, i32::MAX);
        return word
            .parse()
            .map(Gene::integer)
            .map_err(|_| format!("a whole number must be {range}"));
    }
    match word.parse::<f32>() {
        Ok(value) if value.is_finite() => Ok(Gene::float(value)),
        Ok(_) => Err(format!("`{}` is not a finite 32-bit float", excerpt(word))),
        Err(_) => Err(unknown_word(word)),
    }
}

fn unknown_word(word: &str) -> String {
    let shown = excerpt(word);
    let capitals = shown.to_ascii_uppercase();
    let near = (Opcode::ALL.into_iter())
        .find(|opcode| strsim::damerau_levenshtein(&capitals, opcode.mnemonic()) == 1);
    let hint = near.map(|opcode| format!("; did you mean {opcode}?")).unwrap_or_default();
    format!("`{shown}` is not an instruction{hint}")
}

impl SyntaxError {
    /// The fault at byte `offset` of `text`.
    pub fn at(text: &str, offset: usize, reason: String) -> Self {
        let before = &text[..offset];
        let line_ends = before.matches(['\r', '\n']).count() - before.matches("\r\n").count();
        let column = before.chars().rev().take_while(|c| !matches!(c, '\r' | '\n')).count();
        Self { line: line_ends + 1, column: column + 1, reason }
    }
}

/// Starts the stored form of a genome that is not classic, which is then spelt out.
const SPELT_OUT: char = '=';

/// The stored form. Classic genomes are long, so they get one base-30 digit (`0`-`9`, `a`-`t`) an opcode.
impl Serialize for Genome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !self.is_classic() {
            return serializer.collect_str(&format_args!("{SPELT_OUT}{self}"));
        }
        let digits: Vec<u8> = self.iter().map(|gene| DIGITS[gene.opcode() as usize]).collect();
        serializer.serialize_str(str::from_utf8(&digits).expect("digits are ASCII"))
    }
}

impl<'de> Deserialize<'de> for Genome {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let digits = String::deserialize(deserializer)?;
        if let Some(mnemonics) = digits.strip_prefix(SPELT_OUT) {
            return mnemonics.parse().map_err(de::Error::custom);
        }
        let opcode = |digit: u8| Some(Opcode::CLASSIC[char::from(digit).to_digit(30)? as usize]);
        let genome = (digits.len() <= Self::MAX_SIZE).then(|| digits.bytes().map(opcode).collect());
        genome.flatten().ok_or_else(|| de::Error::custom("this is not a genome"))
    }
}

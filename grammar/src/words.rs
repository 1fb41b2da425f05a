//! Explains words that Argus does not know. A fix is offered only where it keeps the meaning.

use argus_runtime::Command;

use crate::lexer::TokenKind;
use crate::mistake::{Mistake, Repair};
use crate::spelling::{closest, commands, did_you_mean, slip_for, tests};
use crate::{Diagnostic, Span, quoted};

/// The command that a word from another language or from English stands for.
fn synonym(word: &str) -> Option<&'static str> {
    Some(match word.to_ascii_lowercase().as_str() {
        "move" | "step" | "moveforward" | "goforward" | "walkforward" | "stepforward" => "forward",
        "right" | "turnright" => "turn",
        "pick" | "take" | "grab" | "pickbeeper" | "pickbone" | "pickupbone" | "takebone" => {
            "pickup"
        }
        "put" | "putdown" | "putbeeper" | "dropbone" => "drop",
        _ => return None,
    })
}

/// The error for a call of something that is not among `procedures`.
pub fn unknown_name<'a>(
    span: Span,
    name: &str,
    procedures: impl Iterator<Item = &'a str> + Clone,
) -> Diagnostic {
    let error = Diagnostic::error(
        span,
        format!("there is no command or procedure called {}", quoted(name)),
    );
    let known = || commands().chain(procedures.clone());
    let same_letters = known().find(|known| known.eq_ignore_ascii_case(name));
    if let Some(meant) = same_letters.or(synonym(name)).or_else(|| slip_for(name, known())) {
        return did_you_mean(error, name, meant);
    }
    error.help(match (name.to_ascii_lowercase().as_str(), closest(name, procedures.clone())) {
        ("left" | "turnleft", _) => {
            format!("define it: `procedure {name} {{ turn; turn; turn; }}`")
        }
        ("break" | "continue" | "exit" | "return" | "stop", _) => {
            "a loop ends when its condition is false, and a procedure at its `}`".into()
        }
        (_, Some(near)) => {
            format!("there is a `{near}`; if this is something else, define it with `procedure`")
        }
        (_, None) => {
            "the commands are turn, forward, bark, pickup and drop; define others with `procedure`"
                .into()
        }
    })
}

/// The test that a word in small letters means, and whether it means the test's opposite.
fn test_meant(word: &str) -> Option<(&'static str, bool)> {
    let plain = |word: &str| {
        let word = word.strip_prefix("front").unwrap_or(word);
        let word = word.strip_prefix("is").unwrap_or(word);
        match word {
            "blocked" => Some(("isClear", true)),
            "outside" => Some(("isInside", true)),
            "north" | "east" | "south" | "west" => {
                Some((tests().find(|test| test.to_ascii_lowercase().ends_with(word))?, false))
            }
            _ => tests()
                .find(|test| test.trim_start_matches("is").eq_ignore_ascii_case(word))
                .map(|test| (test, false)),
        }
    };
    let negated = || {
        let (test, is_opposite) =
            ["not", "no"].into_iter().find_map(|no| plain(&word.replacen(no, "", 1)))?;
        Some((test, !is_opposite))
    };
    plain(word).or_else(negated)
}

pub(crate) fn unknown_test(span: Span, word: &str) -> Diagnostic {
    let error = Diagnostic::error(span, format!("there is no test called {}", quoted(word)));
    let lower = word.to_ascii_lowercase();
    let is_coordinate =
        |prefix| lower.strip_prefix(prefix).is_some_and(|n| n.parse::<u32>().is_ok());
    match test_meant(&lower).or_else(|| Some((slip_for(word, tests())?, false))) {
        Some((test, false)) => did_you_mean(error, word, test),
        Some((test, true)) => error.fix(format!("\"not\" is written `!`: did you mean `!{test}`?"), span, format!("!{test}")),
        None if is_coordinate("atx") || is_coordinate("aty") => {
            error.help("only `atX1` to `atX4` and `atY1` to `atY3` exist, even in a larger world")
        }
        None if lower.contains("left") || lower.contains("right") => {
            error.help("Argus can look only straight ahead; turn first, and then ask `isClear`")
        }
        None => error.help(
            "the tests are isClear, isInside, atDoor, atBone, hasBone, atX1 to atX4, atY1 to atY3,\n\
             facingNorth, facingEast, facingSouth, facingWest, true and false",
        ),
    }
}

impl Mistake<'_> {
    /// Two words on one line with no `;` between them: two statements, or one name with a space in it.
    pub(crate) fn two_words(&self) -> Repair {
        let (first, second) = (self.text(-1), self.text(0));
        let known = || commands().chain(self.defined());
        let is_known = |word| known().any(|known| known == word);
        let error = Diagnostic::error(
            self.spans(-1..1),
            format!("{} is not a command", quoted(&format!("{first} {second}"))),
        );
        // As one command, the words cause no further errors.
        let as_one = self.edit(-1..1, &[TokenKind::Command(Command::Turn)]);

        let joined = format!("{first}{second}");
        let meant = known().find(|name| name.eq_ignore_ascii_case(&joined)).or(synonym(&joined));
        let is_direction = first == "turn" && ["left", "right", "around"].contains(&second);
        match (meant, is_known(first) && is_known(second)) {
            (None, true) if !is_direction => self.insert(TokenKind::Semicolon, ";"),
            (_, true) => {
                let one = meant.filter(|_| !is_direction).unwrap_or(second);
                let help = format!("write `{first}; {second};` to do both, or else `{one};` alone");
                (
                    Diagnostic::error(Span::at(self.span(-1).end), "missing `;`").help(help),
                    self.edit(0..0, &[TokenKind::Semicolon]),
                )
            }
            (Some(meant), false) if self.kind(1) == Some(TokenKind::Semicolon) => {
                (error.respell(meant), as_one)
            }
            _ if is_direction => {
                let help = "`turn;` is always a quarter turn to the right; three make a left turn";
                (self.error(0, format!("unexpected `{second}`")).help(help), as_one)
            }
            _ if self.text(1) == "=" => (
                Diagnostic::error(self.spans(-1..2), "Argus has no variables").help(
                    "a program can only ask about the world, as in `while (!atBone) forward;`",
                ),
                None,
            ),
            _ => (
                error.help("a command or a call is one word, and then `;`"),
                as_one.filter(|_| self.kind(1) == Some(TokenKind::Semicolon)),
            ),
        }
    }
}

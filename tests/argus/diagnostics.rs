//! Each case in `mistakes.txt` has a snapshot that shows the source and its messages together.

use argus_lithos::argus::{
    Diagnostic, Exercise, Fix, Recursion, Severity, Source, check, lex, render_all,
};

use crate::support::{Folder, example};

fn cases() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("mistakes.txt").split("=== ").skip(1).map(|case| case.split_once('\n').unwrap())
}

fn diagnose(text: &str) -> (Source, Vec<Diagnostic>) {
    let source = Source::new("p.argus", text);
    let diagnostics = check(&source, Recursion::Off)
        .map_or_else(|errors| errors, |program| program.warnings().into());
    let worded = diagnostics
        .into_iter()
        .map(|each: Diagnostic| each.offer_recursion("pass --allow-recursion"));
    (source, worded.collect())
}

#[test]
fn messages() {
    for (name, text) in cases() {
        let (source, diagnostics) = diagnose(text);
        assert!(!diagnostics.is_empty(), "{name}");
        insta::with_settings!({ omit_expression => true }, {
            insta::assert_snapshot!(name, format!("{text}\n{}", render_all(&diagnostics, &source, false)));
        });
    }
}

#[test]
fn where_every_error_has_a_fix_the_fixes_give_a_program() {
    let mut count = 0;
    for (name, text) in cases() {
        if diagnose(text).1.iter().any(|error| error.fix.is_none()) {
            continue;
        }
        let text = mended(text);
        assert_eq!(check(&Source::new(name, &text), Recursion::Off).err(), None, "{name}:\n{text}");
        count += 1;
    }
    assert!(count >= 20, "{count}");
}

/// The text after every fix that is offered for it.
fn mended(text: &str) -> String {
    let mut fixes: Vec<Fix> = diagnose(text).1.into_iter().filter_map(|error| error.fix).collect();
    fixes.sort_by_key(|fix| std::cmp::Reverse(fix.span));
    let mut text = text.to_owned();
    fixes.iter().for_each(|fix| text.replace_range(fix.span.range(), &fix.replacement));
    text
}

#[test]
fn a_fix_keeps_the_meaning_or_is_not_offered() {
    let program = |body| {
        format!(
            "procedure main {{\n    {body}\n}}\nprocedure left {{}} procedure goEast {{}} procedure step1 {{}}"
        )
    };
    for (wrong, right) in [
        ("if (isOutside) turn;", "if (!isInside) turn;"),
        ("if (isNotClear || frontIsBlocked) turn;", "if (!isClear || !isClear) turn;"),
        ("if (hasNoBone && notFacingNorth) turn;", "if (!hasBone && !facingNorth) turn;"),
        ("if (isNotOutside) turn;", "if (isInside) turn;"),
        ("move forward; pick up; go east;", "forward; pickup; goEast;"),
        ("forward left;", "forward; left;"),
        ("turn\n    left;", "turn;\n    left;"),
        ("if (isClear) { forward;\n    turn;", "if (isClear) { forward; }\n    turn;"),
    ] {
        assert_eq!(mended(&program(wrong)), program(right));
    }
    for unclear in [
        "if (leftIsClear || hasNone || atX || facingLeft || atHome || bone) turn;",
        "back; goWest; step2; turnL; forward2;",
        "turn(3); forward(2);",
        "turn left; go away; int x = 3;",
        "while (isClear);\n    turn;",
    ] {
        let text = program(unclear);
        assert!(diagnose(&text).1.iter().any(|each| each.severity == Severity::Error), "{unclear}");
        assert_eq!(mended(&text), text);
    }
}

#[test]
fn a_forgotten_brace_or_semicolon_is_put_back_where_it_was() {
    let tokens = |text: &str| -> Vec<String> {
        lex(text).map(|token| text[token.span.range()].into()).collect()
    };
    let (mut restored, mut tried) = (0, 0);
    for name in Exercise::names() {
        let right = example(&format!("{name}.argus"));
        let has_errors = |text: &str| check(&Source::new("", text), Recursion::Off).is_err();
        let signs =
            lex(&right).filter(|token| ["{", "}", ";"].contains(&&right[token.span.range()]));
        for sign in signs.filter(|_| !has_errors(&right)) {
            let wrong = [&right[..sign.span.start], &right[sign.span.end..]].concat();
            let mended = mended(&wrong);
            tried += 1;
            if mended != wrong {
                assert_eq!(tokens(&mended), tokens(&right), "{wrong}");
                restored += 1;
            }
        }
    }
    assert!(restored * 100 >= tried * 95, "{restored} of {tried}");
}

#[test]
fn places_far_apart_are_drawn_apart() {
    let (source, errors) = diagnose(&format!(
        "procedure a {{}}{}procedure a {{}} procedure main {{}}",
        "\n".repeat(4_000_000)
    ));
    let text = render_all(&errors, &source, false);
    assert!(text.contains("--> p.argus:4000001:11") && text.contains("::: p.argus:1:11"), "{text}");
}

#[test]
fn files_as_people_save_them_are_ordinary_files() {
    let clean = example("fetch.argus");
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [b"// caf\xe9 ", clean.as_bytes()].concat();
    let saved = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace("    ", "\t"),
        clean.trim_end().into(),
    ];
    let run = |bytes: &[u8]| {
        let folder = Folder::with_program(bytes);
        ["", "--at 1,1"].map(|flags| folder.argusc(&format!("run p.argus --json {flags}")))
    };
    for bytes in saved.map(String::into_bytes).into_iter().chain([utf16, latin1]) {
        assert_eq!(run(&bytes), run(clean.as_bytes()));
    }
}

#[test]
fn positions_stay_right_after_a_mark_crlf_and_tabs() {
    let check = |text| Folder::with_program(text).argusc("check p.argus");
    check("\u{feff}procedure main { trun; }").is_refused("p.argus:1:18");
    check("procedure main {\r\n\tturn;\r\n\tforward\r\n}").is_refused("p.argus:3:9");
}

#[test]
fn other_kinds_of_file_are_named_as_such() {
    Folder::with_program(b"PK\x03\x04\0\0\xff")
        .argusc("check p.argus")
        .is_refused("not plain text");
    Folder::with_program("{\\rtf1\\ansi procedure}")
        .argusc("check p.argus")
        .is_refused("not plain text");
    Folder::with_program(b"procedure main { \xa0turn; }")
        .argusc("check p.argus")
        .is_refused("not UTF-8");
}

//! Each case in `mistakes.txt` has a snapshot that shows the source and its messages together.

use argus_lithos::argus::{Diagnostic, Fix, Recursion, Source, check, render_all};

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
    let mut mended = 0;
    for (name, text) in cases() {
        let fixes: Option<Vec<Fix>> = diagnose(text).1.into_iter().map(|error| error.fix).collect();
        let Some(mut fixes) = fixes else { continue };
        fixes.sort_by_key(|fix| std::cmp::Reverse(fix.span));
        let mut text = text.to_owned();
        fixes.iter().for_each(|fix| text.replace_range(fix.span.range(), &fix.replacement));
        assert_eq!(check(&Source::new(name, &text), Recursion::Off).err(), None, "{name}:\n{text}");
        mended += 1;
    }
    assert!(mended >= 20, "{mended}");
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

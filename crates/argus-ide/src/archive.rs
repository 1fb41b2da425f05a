//! A student's programs as one zip, which `argusc grade` takes.
//!
//! The entries are stored as they are, which takes a few fixed fields (PKWARE's APPNOTE, 4.3). The `zip`
//! crate is not used, as on WebAssembly it imports JavaScript bindings that the site does not have.

use serde::Deserialize;

use crate::{Answer, Session};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Submission {
    exercise: String,
    text: String,
}

const VERSION: [u8; 2] = 20u16.to_le_bytes();
const NAMES_ARE_UTF8: [u8; 2] = (1u16 << 11).to_le_bytes();
const STORED: [u8; 2] = [0, 0];
/// Midnight on 1 January 1980, the earliest that a zip can say.
const TIME_AND_DATE: [u8; 4] = [0, 0, 0x21, 0];

pub fn pack(session: &Session, submissions: Vec<Submission>) -> Answer<Vec<u8>> {
    let short = |length: usize| u16::try_from(length).map(u16::to_le_bytes);
    let long = |length: usize| u32::try_from(length).map(u32::to_le_bytes);
    let (mut entries, mut directory) = (Vec::new(), Vec::new());
    for Submission { exercise, text } in &submissions {
        let name = format!("{}.argus", session.exercise(exercise)?.id).into_bytes();
        let (checksum, size) = (crc32fast::hash(text.as_bytes()).to_le_bytes(), long(text.len())?);
        let kind = [VERSION, NAMES_ARE_UTF8, STORED].concat();
        let header =
            [&kind[..], &TIME_AND_DATE, &checksum, &size, &size, &short(name.len())?, &[0; 2]]
                .concat();
        // The zeros say that there is no comment, one disk, and no attributes.
        let offset = long(entries.len())?;
        directory.extend([b"PK\x01\x02", &VERSION[..], &header, &[0; 10], &offset, &name].concat());
        entries.extend([b"PK\x03\x04", &header[..], &name, text.as_bytes()].concat());
    }
    let (count, size, offset) =
        (short(submissions.len())?, long(directory.len())?, long(entries.len())?);
    let end = [&b"PK\x05\x06"[..], &[0; 4], &count, &count, &size, &offset, &[0; 2]].concat();
    Ok([entries, directory, end].concat())
}

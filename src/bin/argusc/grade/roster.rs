//! The list of who is in the class, and matching it with who handed something in.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::class::Student;
use super::names::{System, letters};
use crate::output::{Failure, note};

const MAX_BYTES: u64 = 16 << 20;

// Headings as `letters` gives them, in order of preference. They cover what Canvas, Moodle,
// Gradescope and GitHub Classroom export.
const NAME: [&str; 5] = ["student", "fullname", "studentname", "name", "identifier"];
const FIRST_NAME: [&str; 2] = ["firstname", "givenname"];
const LAST_NAME: [&str; 3] = ["lastname", "surname", "familyname"];
const ID: [&str; 11] = [
    "id",
    "studentid",
    "sid",
    "idnumber",
    "identifier",
    "githubusername",
    "username",
    "sisloginid",
    "login",
    "email",
    "emailaddress",
];

/// One row of the roster.
pub struct Person {
    name: String,
    id: String,
    /// Each way in which a file or folder may spell them.
    spellings: Vec<String>,
    /// The numbers that course systems may know them by.
    numbers: Vec<(System, String)>,
}

pub fn read(path: &Path) -> Result<Vec<Person>, Failure> {
    let invalid = |what: &str| Failure::Message(format!("{}: {what}", path.display()));
    let text = files::read_text(path, MAX_BYTES)?;
    if text.contains([char::REPLACEMENT_CHARACTER, '\0']) {
        return Err(invalid("this is not UTF-8 text; in a spreadsheet, save it as \"CSV UTF-8\""));
    }
    // Spreadsheets in some countries separate cells with semicolons.
    let top = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let separator =
        *b"\t;,".iter().max_by_key(|&&each| top.matches(char::from(each)).count()).expect("three");
    let mut reader = csv::ReaderBuilder::new();
    let mut reader = reader
        .delimiter(separator)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let headings: Vec<_> = reader.headers()?.iter().map(letters).collect();
    let is_known =
        |heading: &String| [&NAME[..], &LAST_NAME, &ID].concat().contains(&heading.as_str());
    if !headings.iter().any(is_known) {
        return Err(invalid(
            "the first row must name a column `name`, `last name`, `id` or `username`",
        ));
    }
    let mut people = Vec::new();
    for row in reader.records() {
        let row = row?;
        // Unquoted, "Smith, Jo" would pass for a student called Smith.
        if row.iter().skip(headings.len()).any(|cell| !cell.is_empty()) {
            let line = row.position().map_or(0, csv::Position::line);
            return Err(invalid(&format!(
                "line {line} has more cells than the first row has headings"
            )));
        }
        let cells = |wanted: &[&str]| -> Vec<&str> {
            let cell =
                |wanted: &&str| row.get(headings.iter().position(|heading| heading == wanted)?);
            wanted.iter().filter_map(cell).filter(|cell| !cell.is_empty()).collect()
        };
        people.extend(Person::new(cells));
    }
    Ok(people)
}

impl Person {
    /// `cells` gives what a row has under some headings.
    fn new<'a>(cells: impl Fn(&[&str]) -> Vec<&'a str>) -> Option<Self> {
        let halves = [cells(&FIRST_NAME), cells(&LAST_NAME)].concat().join(" ");
        let (mut names, ids) = (cells(&NAME), cells(&ID));
        if !halves.is_empty() {
            names.insert(0, &halves);
        }
        // Canvas puts a row for the assignments' totals below its headings.
        let name = names.first().or(ids.first()).filter(|name| **name != "Points Possible")?;
        // Systems differ in which part of a name comes first.
        let orders = |name: &&str| {
            let words: Vec<_> = name.split([' ', ',']).map(letters).collect();
            (0..words.len()).map(move |first| [&words[first..], &words[..first]].concat().concat())
        };
        let logins =
            ids.iter().flat_map(|id| [id, id.split('@').next().unwrap_or(id)]).map(letters);
        let mut spellings: Vec<_> = names.iter().flat_map(orders).chain(logins).collect();
        spellings.sort();
        spellings.dedup();
        let canvas = cells(&["id"]).into_iter().map(|id| (System::Canvas, id.into()));
        let moodle =
            cells(&["identifier"]).into_iter().filter_map(|id| id.strip_prefix("Participant "));
        let numbers = canvas.chain(moodle.map(|id| (System::Moodle, id.into()))).collect();
        let id = ids.iter().find(|id| *id != name).copied().unwrap_or_default();
        Some(Self { name: (*name).into(), id: id.into(), spellings, numbers })
    }

    fn has_number_of(&self, student: &Student) -> bool {
        self.numbers.iter().any(|(system, id)| Some(*system) == student.system && *id == student.id)
    }
}

/// The class in the roster's order and under its names, with those who handed in nothing. After them
/// come any students who are not on it.
pub fn apply(people: &[Person], students: Vec<Student>) -> Vec<Student> {
    let mut by_spelling = FxHashMap::<&str, Vec<usize>>::default();
    for (index, person) in people.iter().enumerate() {
        person
            .spellings
            .iter()
            .for_each(|spelling| by_spelling.entry(spelling).or_default().push(index));
    }
    // A student's number is the last resort, since a roster's may be of another system.
    let candidates = |student: &Student| {
        let name = student.name.as_str();
        let after_prefix = name.match_indices('-').map(|(end, _)| &name[end + 1..]);
        let mut spellings =
            [name].into_iter().chain(after_prefix.filter(|_| student.system.is_none()));
        let named = spellings.find_map(|name| by_spelling.get(letters(name).as_str()));
        let numbered = |index: &usize| people[*index].has_number_of(student);
        match named {
            Some(named) => {
                named.iter().copied().find(numbered).map_or(named.clone(), |only| vec![only])
            }
            None => (0..people.len()).filter(numbered).collect(),
        }
    };
    let candidates: Vec<Vec<usize>> = students.iter().map(candidates).collect();
    let mut claims = FxHashMap::<_, usize>::default();
    for (student, candidates) in students.iter().zip(&candidates) {
        *claims.entry((student.origin, candidates)).or_default() += 1;
    }

    let seat = |person: &Person| {
        let (name, id) = (person.name.clone(), person.id.clone());
        Some(Student { key: format!("{name}_{id}"), name, id, ..Student::default() })
    };
    let (mut class, mut others, mut unsure) =
        (Vec::from_iter(people.iter().map(seat)), Vec::new(), Vec::new());
    for (student, candidates) in students.into_iter().zip(&candidates) {
        match candidates[..] {
            [only] if claims[&(student.origin, candidates)] == 1 => {
                class[only].as_mut().expect("none is removed yet").adopt(student);
                continue;
            }
            [] => note(&format!("{} is not on the roster", text::printable(&student.name, 100))),
            _ => {
                let name = text::printable(&student.name, 100);
                note(&format!(
                    "the roster does not tell which {name} is which; give it an `id` column"
                ));
                unsure.push(candidates);
            }
        }
        others.push(student);
    }
    // Such a student keeps the row of what they handed in, and must not get a second, empty one.
    for candidates in unsure {
        let is_empty =
            |index: &&usize| class[**index].as_ref().is_some_and(|seat| seat.entries.is_empty());
        if let Some(&index) = candidates.iter().rfind(is_empty) {
            class[index] = None;
        }
    }
    class.into_iter().flatten().chain(others).collect()
}

impl Student {
    fn adopt(&mut self, work: Self) {
        if self.id.is_empty() {
            self.id = work.id;
        }
        self.system = self.system.or(work.system);
        self.is_late |= work.is_late;
        self.named_parts = self.named_parts.max(work.named_parts);
        self.entries.extend(work.entries);
    }
}

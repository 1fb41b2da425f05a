//! What a file's name says: whose it is, and which exercise it is for.

use argus_core::{Course, Exercise};
use unicode_normalization::UnicodeNormalization;

/// Ends the name of a report, so that a later run knows it from a submission.
pub const FEEDBACK_ENDING: &str = ".feedback.txt";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum System {
    Canvas,
    Moodle,
}

/// The part of a name that a course system adds to what a student handed in.
pub struct Stamp<'a> {
    pub system: System,
    pub student: &'a str,
    pub id: &'a str,
    pub is_late: bool,
    /// The name that the student gave the file.
    pub original: &'a str,
}

impl<'a> Stamp<'a> {
    pub fn read(name: &'a str, is_folder: bool) -> Option<Self> {
        Self::moodle(name).or_else(|| Self::canvas(name).filter(|_| !is_folder))
    }

    /// A folder `Name_id_assignsubmission_file`, or a file with that in front of its own name.
    fn moodle(name: &'a str) -> Option<Self> {
        let (who, rest) = name.split_once("_assignsubmission_")?;
        let (student, id) = who.rsplit_once('_').unwrap_or((who, ""));
        let original = rest.split_once('_').map_or("", |(_, original)| original);
        Some(Self { system: System::Moodle, student, id, is_late: false, original })
    }

    /// `name_[LATE_]user_attachment_original`. Text and links have no attachment, and under
    /// anonymous grading `anon_` and a code stand for the name and the user.
    fn canvas(name: &'a str) -> Option<Self> {
        let is_number =
            |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        name.match_indices('_').find_map(|(end, _)| {
            let (who, (id, rest)) = (&name[..end], name[end + 1..].split_once('_')?);
            let original = match rest.split_once('_') {
                Some((attachment, original)) if is_number(attachment) => original,
                _ => Some(rest).filter(|rest| ["text.html", "link.html"].contains(rest))?,
            };
            let on_time = who.strip_suffix("_LATE").or(who.strip_prefix("LATE_"));
            let (student, is_late) = (on_time.unwrap_or(who), on_time.is_some());
            let stamp = Self { system: System::Canvas, student, id, is_late, original };
            (is_number(id) || student == "anon").then_some(stamp)
        })
    }
}

/// Only the letters and digits of a name, small and without accents, since systems differ in the rest.
pub fn letters(name: &str) -> String {
    name.nfd().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn is_backup(name: &str) -> bool {
    let name = name.to_lowercase();
    ["~", "#", ".bak", ".orig", ".old", ".save", ".swp", ".tmp"]
        .iter()
        .any(|end| name.ends_with(end))
}

/// A file's name without its endings, or the ` (2)` that a browser adds to a second download.
pub fn stem(name: &str) -> &str {
    let name = name.trim_matches(['~', '#']);
    let end = name.to_ascii_lowercase().find(".argus").or(name.rfind('.')).unwrap_or(name.len());
    let is_count =
        |(_, rest): &(_, &str)| rest.strip_suffix(')').is_some_and(|n| n.parse::<u8>().is_ok());
    name[..end].rsplit_once('(').filter(is_count).map_or(&name[..end], |(stem, _)| stem.trim_end())
}

/// The names of a course's exercises, and then those of the built-in ones.
pub struct ExerciseNames {
    letters: Vec<String>,
    pub in_course: usize,
}

impl ExerciseNames {
    pub fn new(course: &Course) -> Self {
        let own = course.exercises.iter().map(|exercise| letters(&exercise.id));
        Self {
            letters: own.chain(Exercise::names().map(letters)).collect(),
            in_course: course.exercises.len(),
        }
    }

    /// Whether a file is called after an exercise, and nothing else.
    pub fn is_whole_name(&self, file: &str) -> bool {
        self.letters.contains(&letters(stem(file)))
    }

    /// The longest name within the file's, or else within its nearest folder's that has one. An index
    /// past the course means a built-in exercise that was not set.
    pub fn find(&self, parts: &[String]) -> Option<usize> {
        let (file, folders) = parts.split_last()?;
        [stem(file)].into_iter().chain(folders.iter().rev().map(String::as_str)).find_map(|part| {
            let part = letters(part);
            let is_within = |(index, name): &(usize, &String)| match *index < self.in_course {
                true => !name.is_empty() && part.contains(*name),
                false => part == **name,
            };
            let found = self.letters.iter().enumerate().filter(is_within);
            found.min_by_key(|(_, name)| std::cmp::Reverse(name.len())).map(|(index, _)| index)
        })
    }

    /// What is left of a file's stem without the name of one of the course's exercises at either end.
    pub fn owner<'a>(&self, file: &'a str) -> &'a str {
        let stem = stem(file);
        let is_exercise = |text: &str| self.letters[..self.in_course].contains(&letters(text));
        let splits =
            stem.match_indices(['-', '_', ' ', '.']).map(|(at, _)| (&stem[..at], &stem[at + 1..]));
        let owners = splits.filter_map(|(first, last)| {
            is_exercise(last).then_some(first).or(is_exercise(first).then_some(last))
        });
        let owner = owners.min_by_key(|owner| owner.len()).filter(|_| !self.is_whole_name(file));
        owner.filter(|owner| self.in_course > 1 && !owner.is_empty()).unwrap_or(stem)
    }
}

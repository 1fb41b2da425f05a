//! Sorts what was handed in by student.

use std::path::{Path, PathBuf};

use files::ReadError;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{Entry, is_zip_file, list_folder, list_zip_file};
use super::names::{ExerciseNames, FEEDBACK_ENDING, Stamp, System, is_backup, stem};
use super::programs::holds_program;

/// One person, and all that they handed in.
#[derive(Default)]
pub struct Student {
    pub name: String,
    /// Their number in the course system, or on the roster; may be empty.
    pub id: String,
    pub system: Option<System>,
    pub is_late: bool,
    pub entries: Vec<Entry>,
    /// How many of each entry's parts name the student, and so say nothing about the exercise.
    pub named_parts: usize,
    /// Which of the paths that were given holds their work.
    pub origin: usize,
    /// The same in every run that grades this work, and different for anyone else's.
    pub key: String,
}

#[derive(Default)]
pub struct Class {
    pub students: Vec<Student>,
    /// Loose files that are nobody's program.
    pub skipped: Vec<String>,
    by_key: FxHashMap<String, usize>,
    origin: usize,
}

impl Class {
    /// With `only`, everything is the work of the one student of that name.
    pub fn find(
        paths: &[PathBuf],
        only: Option<&str>,
        names: &ExerciseNames,
    ) -> Result<Self, ReadError> {
        let mut class = Self::default();
        let mut seen = FxHashSet::default();
        for (origin, path) in paths.iter().enumerate().filter(|(_, path)| seen.insert(*path)) {
            class.origin = origin;
            let failed = |source| ReadError::Io { path: path.clone(), source };
            let (file, is_folder) = (Entry::named(path), path.metadata().map_err(failed)?.is_dir());
            let listing = match is_folder {
                true => Some(list_folder(path)),
                false => is_zip_file(&file).then(|| list_zip_file(path)),
            };
            let is_stamped = Stamp::read(file.name(), is_folder).is_some();
            let place = Place::of(path);
            match (only, listing) {
                (Some(name), Some(listing)) => {
                    class.student(name, name).entries.extend(listing.map_err(failed)?)
                }
                (Some(name), None) => class.student(name, name).entries.push(file),
                (None, Some(listing)) if is_stamped && is_folder => {
                    class.add_all(&place, within(file.name(), listing.map_err(failed)?), names);
                }
                (None, Some(_)) if is_stamped => class.add_all(&place, vec![file], names),
                (None, Some(listing)) if is_folder => {
                    class.add_all(&place, listing.map_err(failed)?, names)
                }
                // Among many zips, one that is broken is one student's.
                (None, Some(Err(_))) if paths.len() > 1 => class.add_named(path, file, names),
                (None, Some(listing)) => class.add_zip(place, listing.map_err(failed)?, names),
                (None, None) if is_stamped => class.add_all(&place, vec![file], names),
                (None, None) => class.add_named(path, file, names),
            }
        }
        Ok(class)
    }

    fn student(&mut self, key: &str, name: &str) -> &mut Student {
        let index = *self.by_key.entry(key.into()).or_insert(self.students.len());
        if index == self.students.len() {
            let (name, key, origin) = (name.into(), key.into(), self.origin);
            self.students.push(Student { name, key, origin, ..Student::default() });
        }
        &mut self.students[index]
    }

    /// A file called after an exercise belongs to the student whose folder it is in.
    fn add_named(&mut self, path: &Path, file: Entry, names: &ExerciseNames) {
        let (own, folder) = (Place::of(path), Place::of(&path.with_file_name(".")));
        let name =
            if names.is_whole_name(file.name()) { &folder.name } else { names.owner(file.name()) };
        let key = if names.in_course > 1 { format!("{}/{name}", folder.key) } else { own.key };
        self.student(&key, name).entries.push(file);
    }

    /// To zip a folder puts that folder around everything, and then it stands for the zip.
    fn add_zip(&mut self, mut place: Place, mut entries: Vec<Entry>, names: &ExerciseNames) {
        while let Some(first) = entries.first().map(|entry| entry.parts[0].clone())
            && entries.iter().all(|entry| entry.parts[0] == first && is_in_folder(entry))
            && entries.iter().any(|entry| entry.parts.len() > 1)
            && Stamp::read(&first, true).is_none()
        {
            entries = inside(entries);
            place.name = first;
        }
        match is_one_students(&entries, names) {
            true => self.student(&place.key, &place.name).entries.extend(entries),
            false => self.add_all(&place, entries, names),
        }
    }

    /// Each folder, zip or program at the top is one student's.
    fn add_all(&mut self, place: &Place, entries: Vec<Entry>, names: &ExerciseNames) {
        if names.in_course > 1 && is_one_students(&entries, names) {
            return self.student(&place.key, &place.name).entries.extend(entries);
        }
        let groups =
            entries.chunk_by(|a, b| a.parts[0] == b.parts[0]).filter(|group| !is_feedback(group));
        let groups: Vec<_> = groups.collect();
        let prefix = repository_prefix(place, &groups);
        let only_looks_stamped = only_looks_stamped(&groups);
        for group in groups {
            let (first, top) = (&group[0], group[0].parts[0].as_str());
            let is_folder = group.iter().any(is_in_folder);
            if let Some(stamp) = Stamp::read(top, is_folder).filter(|_| !only_looks_stamped) {
                let student =
                    self.student(&format!("{}_{}", stamp.student, stamp.id), stamp.student);
                (student.id, student.system) = (stamp.id.into(), Some(stamp.system));
                student.is_late |= stamp.is_late;
                student.entries.extend_from_slice(group);
            } else if let Some(download) = download(group) {
                self.add_all(place, download, names);
            } else if is_folder || first.is_zip() {
                let name =
                    if is_folder { top.strip_prefix(&prefix).unwrap_or(top) } else { stem(top) };
                let student = self.student(&format!("{}/{name}", place.key), name);
                student.named_parts = 1;
                student.entries.extend_from_slice(group);
            } else if holds_program(first, names) {
                // A program called after an exercise has only its folder to say whose it is.
                let is_unsigned = names.is_whole_name(top);
                let name = if is_unsigned { &place.name } else { names.owner(top) };
                let own = if is_unsigned && names.in_course == 1 { stem(top) } else { name };
                self.student(&format!("{}/{own}", place.key), name).entries.push(first.clone());
            } else {
                self.skipped.push(first.shown.clone());
            }
        }
    }
}

impl Student {
    /// The folders and the name of one of their files, as they themselves know them.
    pub fn own_parts(&self, entry: &Entry) -> Vec<String> {
        let mut parts = entry.parts.clone();
        match Stamp::read(&parts[0], false).filter(|_| self.system.is_some()) {
            Some(stamp) => parts[0] = stamp.original.into(),
            None => _ = parts.drain(..self.named_parts.min(parts.len() - 1)),
        }
        parts
    }
}

/// A path that the teacher named.
struct Place {
    name: String,
    key: String,
    path: PathBuf,
}

impl Place {
    fn of(path: &Path) -> Self {
        let path = path.canonicalize().unwrap_or(path.into());
        let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
        let name = name.unwrap_or_default().to_string_lossy().into();
        Self { name, key: path.display().to_string(), path }
    }
}

fn is_in_folder(entry: &Entry) -> bool {
    entry.parts.len() > 1 || entry.is_folder()
}

/// The entries as seen from within the folder that they share.
fn inside(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.retain_mut(|entry| {
        entry.parts.remove(0);
        !entry.parts.is_empty()
    });
    entries
}

/// The entries as seen from above their folder.
fn within(folder: &str, mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.iter_mut().for_each(|entry| entry.parts.insert(0, folder.into()));
    entries
}

/// Whether there are no folders, and every program is called after an exercise.
fn is_one_students(entries: &[Entry], names: &ExerciseNames) -> bool {
    let mut programs = entries.iter().filter(|entry| holds_program(entry, names)).peekable();
    !entries.iter().any(|entry| is_in_folder(entry) || entry.is_zip())
        && programs.peek().is_some()
        && programs.all(|entry| names.is_whole_name(entry.name()))
}

/// Whether an earlier run wrote all the files here.
fn is_feedback(group: &[Entry]) -> bool {
    let mut files = group.iter().filter(|entry| !entry.is_folder()).peekable();
    files.peek().is_some() && files.all(|file| file.name().ends_with(FEEDBACK_ENDING))
}

/// The contents of a folder or zip that is not a student's, but a course system's whole download.
fn download(group: &[Entry]) -> Option<Vec<Entry>> {
    let entries = match group {
        [zip] if zip.is_zip() => list_zip_file(zip.path()?).ok()?,
        _ => inside(group.to_vec()),
    };
    let stamps = entries.iter().map(|entry| Stamp::read(&entry.parts[0], is_in_folder(entry)));
    let students: FxHashSet<_> = stamps.map(|stamp| Some(stamp?.id)).collect::<Option<_>>()?;
    (students.len() > 1).then(|| entries.clone())
}

/// Canvas numbers each file, so names that all share their numbers, like `cs_101_2_ann`, are not its.
fn only_looks_stamped(groups: &[&[Entry]]) -> bool {
    let tops = groups.iter().map(|group| group[0].parts[0].as_str()).filter(|top| !is_backup(top));
    let stamps = tops.filter_map(|top| {
        let stamp = Stamp::read(top, false).filter(|stamp| stamp.system == System::Canvas)?;
        top.strip_suffix(stamp.original)
    });
    matches!(&stamps.collect::<Vec<_>>()[..], [first, rest @ ..] if !rest.is_empty() && rest.iter().all(|other| other == first))
}

/// GitHub Classroom calls a repository `assignment-username`, and clones them all into
/// `assignment-submissions`. In a folder of another name, the assignment is what the clones share.
fn repository_prefix(place: &Place, groups: &[&[Entry]]) -> String {
    if let Some(assignment) = place.name.strip_suffix("-submissions") {
        return format!("{assignment}-");
    }
    let tops = groups.iter().map(|group| group[0].parts[0].as_str());
    let clones: Vec<_> = tops.filter(|top| place.path.join(top).join(".git").exists()).collect();
    let [first, _, ..] = clones[..] else { return String::new() };
    let mut prefixes = first.rmatch_indices('-').map(|(end, _)| &first[..=end]);
    prefixes
        .find(|prefix| clones.iter().all(|top| top.starts_with(prefix)))
        .unwrap_or_default()
        .into()
}

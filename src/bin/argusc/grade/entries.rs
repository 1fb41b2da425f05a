//! The files in a folder or a zip, listed alike. Nothing is unpacked to the disk.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use walkdir::WalkDir;
use zip::ZipArchive;

const MAX_ZIP_BYTES: u64 = 2 << 30;
const MAX_ZIP_ENTRIES: usize = 100_000;

trait ZipBytes: Read + Seek + Send {}

impl<T: Read + Seek + Send> ZipBytes for T {}

type Archive = Arc<Mutex<ZipArchive<Box<dyn ZipBytes>>>>;

/// One thing that was found.
#[derive(Clone)]
pub struct Entry {
    /// Its folders and then its name, below what is being graded.
    pub parts: Vec<String>,
    /// Its path for the teacher, in which a zip stands as a folder.
    pub shown: String,
    /// Whether the teacher named the file, which is then graded whatever it is.
    pub is_named: bool,
    content: Content,
}

#[derive(Clone)]
enum Content {
    File(PathBuf),
    Zipped(Archive, usize),
    Folder,
    /// A link could point at anything, a model solution included, and a pipe would hang.
    Special,
    Unreadable(String),
}

impl Entry {
    pub fn named(path: &Path) -> Self {
        let name = path.file_name().map(name_of).unwrap_or_default();
        Self {
            parts: vec![name],
            shown: path.display().to_string(),
            is_named: true,
            content: Content::File(path.into()),
        }
    }

    pub fn name(&self) -> &str {
        self.parts.last().expect("an entry has a name")
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder | Content::Unreadable(_))
    }

    pub fn is_special(&self) -> bool {
        matches!(self.content, Content::Special)
    }

    pub fn is_zip(&self) -> bool {
        self.name().to_lowercase().ends_with(".zip") && !self.is_folder() && !self.is_special()
    }

    /// Why a folder could not be listed.
    pub fn error(&self) -> Option<&str> {
        if let Content::Unreadable(cause) = &self.content { Some(cause) } else { None }
    }

    /// The file on the disk, unless it is in a zip.
    pub fn path(&self) -> Option<&Path> {
        if let Content::File(path) = &self.content { Some(path) } else { None }
    }

    /// The contents, cut off one byte past `limit`. A zip's own word for the size is not trusted.
    pub fn read(&self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match &self.content {
            Content::File(path) => File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?,
            Content::Zipped(archive, index) => {
                let mut archive = archive.lock().expect("no reader panics");
                archive.by_index(*index)?.take(limit + 1).read_to_end(&mut bytes)?
            }
            Content::Folder | Content::Special | Content::Unreadable(_) => 0,
        };
        Ok(bytes)
    }
}

/// Names that are not UTF-8 are spelt out, so that two of them stay apart.
fn name_of(name: &std::ffi::OsStr) -> String {
    name.to_str().map_or_else(|| name.as_encoded_bytes().escape_ascii().to_string(), Into::into)
}

/// What archivers, editors and version control leave among people's files.
fn is_litter(name: &str) -> bool {
    name.starts_with('.') || name.eq_ignore_ascii_case("__macosx")
}

pub fn list_folder(folder: &Path) -> io::Result<Vec<Entry>> {
    folder.read_dir()?;
    let entry = |path: &Path, content| {
        let parts = path.strip_prefix(folder).ok()?.iter().map(name_of).collect::<Vec<_>>();
        (!parts.is_empty()).then(|| Entry {
            parts,
            shown: path.display().to_string(),
            is_named: false,
            content,
        })
    };
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let walk = walk.filter_entry(|found| !is_litter(&found.file_name().to_string_lossy()));
    let entries = walk.filter_map(|found| match found {
        Ok(found) if found.file_type().is_dir() => entry(found.path(), Content::Folder),
        Ok(found) if found.file_type().is_file() => {
            entry(found.path(), Content::File(found.path().into()))
        }
        Ok(found) => entry(found.path(), Content::Special),
        Err(error) => entry(error.path()?, Content::Unreadable(error.io_error()?.to_string())),
    });
    Ok(entries.collect())
}

/// Whether a file that the teacher named is a zip. A pipe is not, since a look would use it up.
pub fn is_zip_file(entry: &Entry) -> bool {
    entry.is_zip()
        || entry.path().is_some_and(Path::is_file)
            && !entry.name().to_lowercase().contains(".argus")
            && entry.read(3).is_ok_and(|start| start == b"PK\x03\x04")
}

/// Lists a zip on the disk, without reading its contents.
pub fn list_zip_file(path: &Path) -> io::Result<Vec<Entry>> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_ZIP_BYTES {
        return Err(io::Error::other(format!(
            "it is larger than the limit of {} GiB",
            MAX_ZIP_BYTES >> 30
        )));
    }
    list_zip(Box::new(BufReader::new(file)), &path.display().to_string(), &[])
}

/// Lists the zip that an entry holds, as if it were a folder.
pub fn list_inner_zip(zip: &Entry, bytes: Vec<u8>) -> io::Result<Vec<Entry>> {
    list_zip(Box::new(Cursor::new(bytes)), &zip.shown, &zip.parts)
}

fn list_zip(bytes: Box<dyn ZipBytes>, shown: &str, above: &[String]) -> io::Result<Vec<Entry>> {
    let archive: Archive = Arc::new(Mutex::new(ZipArchive::new(bytes)?));
    let zip = archive.lock().expect("nobody else has it");
    if zip.len() > MAX_ZIP_ENTRIES {
        return Err(io::Error::other(format!(
            "it has more entries than the limit of {MAX_ZIP_ENTRIES}"
        )));
    }
    let mut entries = Vec::new();
    for (index, name) in zip.file_names().enumerate() {
        let name = name?;
        let parts: Vec<_> =
            name.split(['/', '\\']).filter(|part| !["", ".", ".."].contains(part)).collect();
        if parts.is_empty() || parts.iter().any(|part| is_litter(part)) {
            continue;
        }
        let content = match zip.by_index_data(index) {
            _ if name.ends_with(['/', '\\']) => Content::Folder,
            Ok(data) if data.is_symlink() => Content::Special,
            _ => Content::Zipped(archive.clone(), index),
        };
        let shown = format!("{shown}/{}", parts.join("/"));
        let parts = above.iter().cloned().chain(parts.into_iter().map(String::from)).collect();
        entries.push(Entry { parts, shown, is_named: false, content });
    }
    entries.sort_by(|a, b| a.parts.cmp(&b.parts));
    Ok(entries)
}

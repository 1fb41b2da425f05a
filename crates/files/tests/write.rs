//! What an output may and may not replace.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::path::Path;

use argus_lithos_files::{Output, WriteError};

fn page() -> Output<'static> {
    Output::new(|old| old.starts_with(b"<page"))
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn inputs_sources_and_a_runs_files_are_spared_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for (name, contents) in [
        ("input", "x,y"),
        ("b.argus.txt", "// to do"),
        ("homework", "procedure main {}"),
        ("maze.TOML", "size = '5x5'"),
        ("table.csv", "x,y"),
        ("data", "lithos data 1"),
        ("log.tsv", "<page"),
    ] {
        fs::write(path(name), contents).unwrap();
        let link = path(&format!("link{}", contents.len() * 100 + name.len()));
        symlink(name, &link).unwrap();
        for output in [path(name), link] {
            let refusal = page().inputs([path("./input")]).write(&output, b"new");
            assert!(matches!(refusal, Err(WriteError::Protected { .. })), "{name}");
        }
        assert_eq!(read(path(name)), contents);
    }
    assert!(page().write(&path("params"), b"new").is_err() && !path("params").exists());
}

#[test]
fn a_named_link_is_followed_and_permissions_stay() {
    let folder = tempfile::tempdir().unwrap();
    let [target, link] = ["page", "link"].map(|name| folder.path().join(name));
    symlink("page", &link).unwrap();
    page().write(&link, b"old").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o600)).unwrap();
    page().executable(true).write(&link, b"new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(read(&target), "new");
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_pipe_is_written_into() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| read(&pipe));
        page().write(&pipe, b"new").unwrap();
        assert_eq!(reader.join().unwrap(), "new");
    });
    assert!(pipe.metadata().unwrap().file_type().is_fifo());
}

#[test]
fn a_chosen_name_follows_no_link_and_replaces_only_its_own_kind() {
    let folder = tempfile::tempdir().unwrap();
    let write =
        |name: &str, text: &str| page().write_in(folder.path(), name.as_ref(), text.as_bytes());
    write("a/b/page", "<page 1").unwrap();
    write("a/b/page", "<page 2").unwrap();
    write("notes", "mine").unwrap();
    symlink("a/b/page", folder.path().join("link")).unwrap();
    symlink("a", folder.path().join("linked")).unwrap();
    for name in ["notes", "link", "linked/b/page", "a/../other", "a"] {
        assert!(matches!(write(name, "<page 3"), Err(WriteError::Protected { .. })), "{name}");
    }
    assert_eq!(read(folder.path().join("a/b/page")), "<page 2");
    write(&"n".repeat(255), "<page").unwrap();
}

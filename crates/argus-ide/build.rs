//! Lists the files of the page, for the server to embed.
#![allow(clippy::disallowed_methods, clippy::disallowed_macros)]

use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_SERVER").is_none() {
        return Ok(());
    }
    println!("cargo::rerun-if-changed=src/page");
    let mut rows = Vec::new();
    for entry in fs::read_dir(env::current_dir()?.join("src/page"))? {
        let entry = entry?;
        let (name, path) = (entry.file_name(), entry.path());
        let kind = match path.extension().and_then(|extension| extension.to_str()) {
            Some("html") => "text/html",
            Some("css") => "text/css",
            Some("js") => "text/javascript",
            Some("svg") => "image/svg+xml",
            _ => continue,
        };
        rows.push(format!("({name:?}, \"{kind}; charset=utf-8\", include_str!({path:?})),\n"));
    }
    rows.sort();
    let folder = env::var("OUT_DIR").expect("Cargo sets it");
    fs::write(format!("{folder}/files.rs"), format!("[{}]", rows.concat()))
}

//! The environment's requests as a WebAssembly module, which `page/worker.js` runs.
//!
//! All that crosses is one buffer of text, so the module needs no bindings and no tool to make them.
//! The worker calls [`reserve`], writes a route, a newline and a request there, calls [`answer`], and
//! reads the reply from [`reply_address`] and [`reply_length`].
#![expect(unsafe_code, reason = "exports need `no_mangle`; there are no unsafe blocks")]

use std::cell::RefCell;
use std::collections::HashMap;

use argus_core::{Course, Source};
use argus_ide::{Answer, Refusal, Session};

/// The name of the course's file in the site's folder.
const COURSE: &str = "course.toml";

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static SESSION: RefCell<Option<Session>> = RefCell::default();
}

/// Makes room for a request of this many bytes, and gives its address.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.set(vec![0; length]);
    BUFFER.with_borrow_mut(|buffer| buffer.as_mut_ptr())
}

/// Answers the request. The reply is JSON if this is true, and a refusal's words if not.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> bool {
    let reply = respond(BUFFER.take());
    let is_answered = reply.is_ok();
    BUFFER.set(reply.unwrap_or_else(|Refusal(why)| why).into_bytes());
    is_answered
}

/// Where the reply is.
#[unsafe(no_mangle)]
pub extern "C" fn reply_address() -> *const u8 {
    BUFFER.with_borrow(|buffer| buffer.as_ptr())
}

/// How many bytes the reply has.
#[unsafe(no_mangle)]
pub extern "C" fn reply_length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// Two routes do what reading files does for `argusc serve`. The rest are the server's own.
fn respond(message: Vec<u8>) -> Answer<String> {
    let message = String::from_utf8(message)?;
    let (route, request) = message.split_once('\n').unwrap_or_default();
    match route {
        "course-files" => {
            let course = Source::new(COURSE, &serde_json::from_str::<String>(request)?);
            Ok(serde_json::to_string(&Course::files(&course))?)
        }
        "open" => {
            SESSION.set(Some(open(serde_json::from_str(request)?)?));
            Ok("null".into())
        }
        _ => SESSION.with_borrow_mut(|session| {
            session.get_or_insert_default().answer(route, request.as_bytes())
        }),
    }
}

/// The session for the texts of some files, by their paths.
fn open(files: HashMap<String, String>) -> Answer<Session> {
    if !files.contains_key(COURSE) {
        return Ok(Session::default());
    }
    let read = |path: &str| {
        files.get(path).cloned().ok_or_else(|| format!("this site has no file `{path}`"))
    };
    Ok(Session::of_course(Course::find(COURSE, read)?))
}

//! HTTP: the routes, the embedded page, and the guards that keep other sites out.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Answer, Refusal, Session, exercises, listing, program, trace, world};

/// Room for the largest world file and the largest program, written as JSON.
const MAX_REQUEST_BYTES: usize = 8 << 20;
/// How many requests are worked on at once. It is more than one so that Verify does not hold up typing.
const WORKERS: usize = 4;
/// The compiler recurses as deep as a program nests.
const WORKER_STACK_BYTES: usize = 16 << 20;

macro_rules! files {
    ($($kind:literal: $($name:literal)*;)*) => {
        [$($((
            concat!("/", $name),
            concat!($kind, "; charset=utf-8"),
            include_str!(concat!("page/", $name)),
        ),)*)*]
    };
}

/// The path, media type and text of each file of the page.
const FILES: &[(&str, &str, &str)] = &files! {
    "text/html": "index.html";
    "image/svg+xml": "icon.svg";
    "text/css": "style.css" "editor.css" "board.css";
    "text/javascript": "main.js" "api.js" "arrange.js" "board.js" "dom.js" "editor.js" "exercises.js"
        "files.js" "hood.js" "inspector.js" "player.js" "program.js" "world.js";
};

const HEADERS: [(&str, &str); 4] = [
    ("content-security-policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-cache"),
];

/// A port on the loopback interface, which only this machine can reach.
pub struct Server(TcpListener);

impl Server {
    /// Port 0 stands for any that is free.
    pub fn bind(port: u16) -> io::Result<Self> {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map(Self)
    }

    pub fn url(&self) -> io::Result<String> {
        Ok(format!("http://{}/", self.0.local_addr()?))
    }

    /// Answers requests until the process ends.
    pub fn run(self, session: Session) -> io::Result<()> {
        self.0.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(WORKERS)
            .thread_stack_size(WORKER_STACK_BYTES)
            .build()?;
        runtime.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(self.0)?, router(session)).await
        })
    }
}

fn router(session: Session) -> Router {
    let mut router = Router::new();
    for &(path, kind, text) in FILES {
        let file = get(move || async move { ([(header::CONTENT_TYPE, kind)], text) });
        router = router.route(path.trim_end_matches("index.html"), file);
    }
    router
        .route("/api/setup", api(|session, (): ()| Ok(session.setup())))
        .route("/api/world", api(|_, request| world::change(request)))
        .route("/api/check", api(program::examine))
        .route("/api/trace", api(trace::trace))
        .route("/api/verify", api(exercises::prove))
        .route("/api/listing", api(listing::list))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(middleware::from_fn(guard))
        .with_state(Arc::new(session))
}

/// A route that takes and gives JSON, and does its work off the thread that serves.
fn api<Question, Reply>(
    answer: fn(&Session, Question) -> Answer<Reply>,
) -> MethodRouter<Arc<Session>>
where
    Question: DeserializeOwned + Send + 'static,
    Reply: Serialize + 'static,
{
    post(move |State(session): State<Arc<Session>>, Json(question): Json<Question>| async move {
        let work = move || match answer(&session, question) {
            Ok(reply) => Json(reply).into_response(),
            Err(Refusal(why)) => (StatusCode::UNPROCESSABLE_ENTITY, why).into_response(),
        };
        (tokio::task::spawn_blocking(work).await)
            .map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))
    })
}

async fn guard(request: Request, next: Next) -> Response {
    let mut response = match is_from_our_page(request.headers()) {
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, "this server answers only its own page").into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Another site gives itself away by `Origin`, or by `Host` if it has pointed its name at this machine.
/// The port in `Host` is not checked, since a tunnel changes it.
fn is_from_our_page(headers: &HeaderMap) -> bool {
    let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    host.is_some_and(|host| {
        ["127.0.0.1", "localhost"].iter().any(|ours| host.host().eq_ignore_ascii_case(ours))
            && headers.get(header::ORIGIN).is_none_or(|origin| *origin == format!("http://{host}"))
    })
}

//! HTTP: the routes, the embedded page, and the guards that keep other sites out.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

use crate::{Answer, Refusal, Session};

/// Room for the largest world file and the largest program, written as JSON.
const MAX_REQUEST_BYTES: usize = 8 << 20;
/// How many requests are worked on at once. A proof that the page has stopped waiting for runs on to
/// the end of its budget, and a few of those must not hold up typing.
const WORKERS: usize = 32;
/// The compiler recurses as deep as a program nests.
const WORKER_STACK_BYTES: usize = 16 << 20;

/// The name, media type and text of each file of the page.
const FILES: &[(&str, &str, &str)] = &include!(concat!(env!("OUT_DIR"), "/files.rs"));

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

    /// The address of the page.
    pub fn url(&self) -> io::Result<String> {
        Ok(format!("http://{}/", self.0.local_addr()?))
    }

    /// Answers requests until the process ends. `reload` makes the session afresh from its files.
    pub fn run(
        self,
        session: Session,
        reload: impl Fn() -> Answer<Session> + Send + Sync + 'static,
    ) -> io::Result<()> {
        let sessions = Sessions { latest: Mutex::new(Arc::new(session)), reload: Box::new(reload) };
        self.0.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(WORKERS)
            .thread_stack_size(WORKER_STACK_BYTES)
            .build()?;
        runtime.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(self.0)?, router(sessions)).await
        })
    }
}

struct Sessions {
    latest: Mutex<Arc<Session>>,
    reload: Box<dyn Fn() -> Answer<Session> + Send + Sync>,
}

impl Sessions {
    /// What is shown of an exercise, and what a program is proved against, is its file as it is now.
    fn answer(&self, route: &str, request: &[u8]) -> Answer<String> {
        let latest = || self.latest.lock().expect("nothing panics while it is locked");
        if matches!(route, "setup" | "verify") {
            *latest() = Arc::new((self.reload)()?);
        }
        let session = Arc::clone(&latest());
        session.answer(route, request)
    }
}

fn router(sessions: Sessions) -> Router {
    let mut router = Router::new();
    for &(name, kind, text) in FILES {
        let file = get(move || async move { ([(header::CONTENT_TYPE, kind)], text) });
        router = router.route(&format!("/{}", name.trim_end_matches("index.html")), file);
    }
    router
        .route("/api/{route}", post(api))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(middleware::from_fn(guard))
        .with_state(Arc::new(sessions))
}

/// The work is done off the thread that serves.
async fn api(
    State(sessions): State<Arc<Sessions>>,
    Path(route): Path<String>,
    request: Bytes,
) -> Response {
    match tokio::task::spawn_blocking(move || sessions.answer(&route, &request)).await {
        Ok(Ok(reply)) => ([(header::CONTENT_TYPE, "application/json")], reply).into_response(),
        Ok(Err(Refusal(why))) => (StatusCode::UNPROCESSABLE_ENTITY, why).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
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

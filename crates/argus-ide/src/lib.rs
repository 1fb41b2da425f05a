//! The Argus environment: a page for the browser, and the answers to its requests.
//!
//! The page knows neither the language nor the rules of the world. [`Session::answer`] is a pure
//! function, which `argusc serve` calls over HTTP and the static site calls in a worker. Each request
//! carries the program and the world that it is about, so a reload, a second tab or a restart cannot
//! leave the two sides out of step.

mod archive;
mod exercises;
#[cfg(feature = "hood")]
mod listing;
mod program;
#[cfg(feature = "server")]
mod server;
mod session;
mod trace;
#[cfg(all(test, feature = "hood"))]
mod types;
mod verify;
mod world;

#[cfg(feature = "server")]
pub use server::Server;
pub use session::Session;

/// The largest program that the editor takes, in bytes.
pub const MAX_PROGRAM_BYTES: u64 = 256 << 10;

/// Why a request cannot be answered, in words for the user.
#[derive(Debug)]
pub struct Refusal(pub String);

/// What a request comes to.
pub type Answer<T> = Result<T, Refusal>;

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

/// One table gives both the dispatch and the page's types, so that they cannot differ.
macro_rules! routes {
    ($($(#[$only:meta])? $route:literal => $handler:path,)*) => {
        impl Session {
            /// The reply to a request, both in JSON.
            pub fn answer(&self, route: &str, request: &[u8]) -> Answer<String> {
                match route {
                    $($(#[$only])? $route => {
                        let reply = $handler(self, serde_json::from_slice(request)?)?;
                        Ok(serde_json::to_string(&reply)?)
                    })*
                    _ => Err(Refusal("there is no such request; reload the page".into())),
                }
            }
        }

        #[cfg(all(test, feature = "hood"))]
        fn declare_routes(types: &mut types::Declarations) {
            $(types.route($route, $handler);)*
        }
    };
}

routes! {
    "setup" => session::setup,
    "world" => world::change,
    "check" => program::examine,
    "trace" => trace::trace,
    "verify" => verify::prove,
    "archive" => archive::pack,
    #[cfg(feature = "hood")]
    "listing" => listing::list,
}

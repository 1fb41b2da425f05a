//! Writes `page/types.d.ts` from the types of the requests and replies.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use crate::{Answer, Session};

const HEADING: &str = "// Made from the Rust types by `UPDATE_TYPES=1 cargo test -p argus-ide --features hood`. Do not edit.\n";

pub struct Declarations {
    config: Config,
    types: BTreeMap<String, String>,
    routes: String,
}

impl Declarations {
    pub fn route<Request: TS + 'static, Reply: TS + 'static>(
        &mut self,
        name: &str,
        _handler: fn(&Session, Request) -> Answer<Reply>,
    ) {
        self.visit::<Request>();
        self.visit::<Reply>();
        let (request, reply) = (Request::name(&self.config), Reply::name(&self.config));
        self.routes += &format!("  {name}: [{request}, {reply}];\n");
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        // Only types that derive `TS` have a path, and a declaration.
        if T::output_path().is_some() {
            let text =
                format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            if let Some(earlier) = self.types.insert(T::ident(&self.config), text.clone()) {
                return assert_eq!(earlier, text, "two types have one name");
            }
        }
        T::visit_dependencies(self);
    }
}

#[test]
#[expect(clippy::disallowed_methods, reason = "this test keeps a source file up to date")]
fn the_page_has_the_types_of_the_requests() {
    let config = Config::new().with_large_int("number");
    let mut found = Declarations { config, types: BTreeMap::new(), routes: String::new() };
    crate::declare_routes(&mut found);
    let routes = format!(
        "/** The request and the reply of each route. */\nexport type Routes = {{\n{}}};\n",
        found.routes
    );
    let parts: Vec<_> =
        [HEADING.into(), routes].into_iter().chain(found.types.into_values()).collect();
    let text: String = parts.join("\n").lines().flat_map(|line| [line.trim_end(), "\n"]).collect();

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/page/types.d.ts");
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "{path} is out of date:\n{HEADING}");
}

//! `argusc serve`: its answers and its guards, over loopback. tests/browser has the tests of the page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::{Folder, example, repository};

struct Server {
    child: Child,
    port: u16,
}

impl Server {
    fn start(folder: &Folder, arguments: &str) -> Self {
        let mut command = folder.argusc_command(&format!("serve --no-open {arguments}"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut greeting = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut greeting).unwrap();
        let (_, rest) = greeting.split_once("http://127.0.0.1:").expect("a loopback address");
        Self { child, port: rest.split_once('/').unwrap().0.parse().unwrap() }
    }

    fn new() -> Self {
        Self::start(&Folder::new(), "--port 0")
    }

    /// The status, head and body of the answer.
    fn send(&self, request: &str, headers: &str, body: &str) -> (u16, String, String) {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        let length = body.len();
        let head = format!("{request} HTTP/1.1\r\n{headers}connection: close\r\n");
        stream
            .write_all(format!("{head}content-length: {length}\r\n\r\n{body}").as_bytes())
            .unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), head.into(), body.into())
    }

    fn post(&self, route: &str, body: &str) -> (u16, String) {
        let headers = "host: localhost\r\ncontent-type: application/json\r\n";
        let (status, _, body) = self.send(&format!("POST /api/{route}"), headers, body);
        (status, body)
    }

    #[track_caller]
    fn ask(&self, route: &str, question: Value) -> Value {
        let (status, body) = self.post(route, &question.to_string());
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }

    #[track_caller]
    fn refuses(&self, route: &str, question: Value, words: &str) {
        let (status, body) = self.post(route, &question.to_string());
        assert!(status == 422 && body.contains(words), "no {words:?} in {status} {body}");
    }

    fn trace(&self, text: &str, world: &str, from: u64, count: u64) -> Value {
        let program = json!({ "text": text, "recursion": true });
        self.ask(
            "trace",
            json!({ "program": program, "world": world, "from": from, "count": count }),
        )
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn serves_each_file_of_the_page_and_no_other() {
    let folder = Folder::with_program("procedure main {}");
    let server = Server::start(&folder, "--port 0");
    let get = |path: &str| server.send(&format!("GET /{path}"), "host: localhost\r\n", "");
    for file in
        std::fs::read_dir(repository("crates/argus-ide/src/page")).unwrap().map(Result::unwrap)
    {
        if file.file_name() == "types.d.ts" {
            continue;
        }
        let (status, head, body) =
            get(file.file_name().to_str().unwrap().trim_end_matches("index.html"));
        assert_eq!((status, body), (200, std::fs::read_to_string(file.path()).unwrap()));
        assert!(head.contains("content-security-policy: default-src 'self'"));
    }
    assert_eq!([get("p.argus").0, get("x/../p.argus").0], [404, 404]);

    folder.write("e.toml", example("maze.toml"));
    let program = json!({ "text": "procedure main {}", "exercise": "e.toml" });
    server.refuses("verify", json!({ "program": program, "world": "" }), "not on offer");
}

#[test]
fn refuses_foreign_hosts_and_origins() {
    let server = Server::new();
    let ours = format!("127.0.0.1:{}", server.port);
    for (headers, status) in [
        (format!("host: {ours}\r\n"), 200),
        (format!("host: {ours}\r\norigin: http://{ours}\r\n"), 200),
        ("host: localhost:9\r\norigin: http://localhost:9\r\n".into(), 200),
        (String::new(), 403),
        ("host: other.example\r\n".into(), 403),
        ("host: localhost.other.example\r\norigin: http://localhost.other.example\r\n".into(), 403),
        (format!("host: {ours}\r\norigin: http://other.example\r\n"), 403),
        (format!("host: {ours}\r\norigin: http://127.0.0.1:9\r\n"), 403),
        (format!("host: {ours}\r\norigin: null\r\n"), 403),
    ] {
        assert_eq!(server.send("GET /", &headers, "").0, status, "{headers}");
        let headers = headers + "content-type: application/json\r\n";
        assert_eq!(server.send("POST /api/setup", &headers, "null").0, status, "{headers}");
    }
}

#[test]
fn a_taken_port_gives_a_message_or_another_port() {
    let folder = Folder::new();
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = taken.local_addr().unwrap().port();
    (folder.argusc(&format!("serve --no-open --port {port}")))
        .is_refused(&format!("cannot listen on port {port}"));

    let (first, second) = (Server::start(&folder, ""), Server::start(&folder, ""));
    assert_ne!(first.port, second.port);
}

#[test]
fn opens_with_a_file_and_an_exercise_or_says_why_not() {
    let folder = Folder::with_program("\u{feff}not yet a program");
    folder.write("e.toml", example("maze.toml"));
    let setup =
        Server::start(&folder, "p.argus --exercise e.toml --port 0").ask("setup", json!(null));
    assert_eq!(setup["file"], json!({ "name": "p.argus", "text": "not yet a program" }));
    assert_eq!(setup["chosen"], "e");
    assert_eq!(setup["exercises"][0]["layouts"][0]["scene"]["size"], json!([6, 4]));
    assert_eq!(
        setup["exercises"].as_array().unwrap().len(),
        1 + argus_core::Exercise::names().count()
    );

    folder.write("big.argus", " ".repeat(300_000));
    folder.argusc("serve --no-open big.argus").is_refused("larger than the limit");
    folder.argusc("serve --no-open gone.argus").is_refused("cannot read gone.argus");
    folder.argusc("serve --no-open --exercise tidi").is_refused("did you mean tidy?");
}

#[test]
fn positions_count_as_javascript_does() {
    let answer = Server::new().ask("check", json!({ "text": "//🐕é\nprocedure main { foward; }" }));
    assert_eq!(answer["tokens"][0], json!([[0, 5], "comment"]));
    assert_eq!(answer["tokens"][1], json!([[6, 15], "keyword"]));
    assert_eq!(
        answer["problems"][0]["fix"],
        json!({ "range": [23, 29], "replacement": "forward" })
    );
}

#[test]
fn a_trace_is_the_same_from_anywhere_and_ends_as_a_run_does() {
    let server = Server::new();
    for text in [
        &example("there-and-back.argus"),
        &example("fetch-home.argus"),
        "procedure main { turn; go; } procedure go { idle; forward; } procedure idle {}",
        "procedure main { assert(hasBone); }",
        "procedure main {}",
    ] {
        let whole = server.trace(text, "", 0, 500);
        let frames = whole["frames"].as_array().unwrap();
        for from in 0..frames.len() + 2 {
            let (part, index) =
                (server.trace(text, "", from as u64, 1), from.min(frames.len() - 1));
            assert_eq!((&part["from"], &part["frames"]), (&json!(index), &json!([frames[index]])));
        }

        let run = Folder::with_program(text).argusc("run p.argus --allow-recursion --json").stdout;
        let (run, last): (Value, _) = (serde_json::from_str(&run).unwrap(), frames.last().unwrap());
        assert_eq!(last["ending"]["outcome"], run["outcome"]);
        assert_eq!((&last["actions"], &last["stack"][0][1]), (&run["actions"], &run["line"]));
        for part in ["at", "facing", "bone", "door"] {
            assert_eq!(last["pose"][part], run[part]);
        }
    }
}

#[test]
fn a_change_that_makes_no_world_is_refused() {
    let server = Server::new();
    for (change, words) in [
        (json!({ "argus": [5, 1] }), "outside the 4x3 world"),
        (json!({ "bone": [0, 0] }), "outside the 4x3 world"),
        (json!({ "edge": [[9, 9], "east"] }), "outside the 4x3 world"),
        (json!({ "edge": [[1, 1], "north"] }), "keep their walls"),
        (json!({ "edge": [[1, 1], "up"] }), "expected north"),
        (json!({ "size": [4097, 3] }), "not 4097x3"),
        (json!({ "command": "fly" }), "no such command"),
    ] {
        server.refuses("world", json!({ "world": "", "change": change }), words);
    }
    assert_eq!(server.post("world", "{").0, 422);
}

#[test]
fn sizes_are_bounded() {
    let server = Server::new();
    assert_eq!(server.post("check", &" ".repeat((8 << 20) + 1)).0, 413);
    server.refuses("check", json!({ "text": " ".repeat((256 << 10) + 1) }), "limit");
    server.refuses("world", json!({ "world": " ".repeat((4 << 20) + 1) }), "limit");

    let listing = |body: String| {
        let program = json!({ "text": format!("procedure main {{ {body} }}") });
        json!({ "program": program, "stage": "asm", "guards": true })
    };
    server.refuses("listing", listing("turn;".repeat(3000)), "argusc dump");
    let deepest = server.ask("listing", listing("{".repeat(999) + "turn;" + &"}".repeat(999)));
    assert_eq!(deepest["lines"][0]["text"], "main:");
}

#[test]
fn work_is_bounded() {
    let server = Server::new();
    // This would finish, after 2^60 calls.
    let calls = (0..60).map(|n| format!("procedure p{n} {{ p{0}; p{0}; }}\n", n + 1));
    let text = calls.collect::<String>() + "procedure p60 {} procedure main { p0; }";
    assert_eq!(server.trace(&text, "", 0, u64::MAX)["frames"].as_array().unwrap().len(), 500);
    assert_eq!(server.trace(&text, "", u64::MAX, 1)["frames"][0]["ending"]["outcome"], "limit");

    let verify = |world| json!({ "program": { "text": text }, "world": world });
    for world in ["", "size = '100x100'"] {
        let reply = server.ask("verify", verify(world));
        assert_eq!((&reply["verdict"], &reply["causes"]), (&json!("unfinished"), &json!(0)));
    }

    let world = "size = '4096x3'\n[start]\nat = [1, 1]\nfacing = 'east'";
    let deep = &server.trace(&example("there-and-back.argus"), world, 3 * 4095, 1)["frames"][0];
    assert_eq!((&deep["depth"], deep["stack"].as_array().unwrap().len()), (&json!(4096), 100));
}

#[test]
fn a_course_is_offered_alone_and_without_its_solutions() {
    let folder = Folder::new();
    folder.write("course.toml", "title = 'Week 1'\nexercises = ['e.toml', 'tidy']");
    folder.write(
        "e.toml",
        "solution = 'procedure main { turn; } // secret'\n[goal]\nfacing = 'north'",
    );
    let server = Server::start(&folder, "--exercise course.toml --port 0");
    let setup = server.ask("setup", json!(null));
    let ids: Vec<_> = setup["exercises"].as_array().unwrap().iter().map(|it| &it["id"]).collect();
    assert_eq!(
        json!([setup["course"], setup["chosen"], ids]),
        json!(["Week 1", "e", ["e", "tidy"]])
    );
    assert!(!setup.to_string().contains("secret"));

    // A proof is against the file as it is now.
    let request =
        json!({ "program": { "text": "procedure main { turn; }", "exercise": "e" }, "world": "" });
    assert_eq!(server.ask("verify", request.clone())["verdict"], "verified");
    folder.write("e.toml", "[goal]\nfacing = 'east'");
    assert_eq!(server.ask("verify", request.clone())["verdict"], "failed");
    folder.write("e.toml", "\n[goal");
    server.refuses("verify", request, "`e.toml`, line 2");
}

#[test]
fn starts_that_the_budget_did_not_reach_are_not_failures() {
    let program =
        json!({ "text": "procedure main { while (isClear) forward; assert(!hasBone); }" });
    let reply =
        Server::new().ask("verify", json!({ "program": program, "world": "size = '20x20'" }));
    let count = |key: &str| reply["summary"][key].as_u64().unwrap();
    assert_eq!((&reply["verdict"], &reply["causes"]), (&json!("failed"), &json!(1)));
    assert!(count("unrun") > 0);
    assert_eq!(
        reply["summary"]["failures"][0]["count"],
        count("starts") - count("passed") - count("unrun")
    );
}

#[test]
fn the_archive_is_a_zip_of_the_programs() {
    let folder = Folder::new();
    folder.write("été.toml", "[goal]\nfacing = 'north'");
    let programs = [("été", "// 🐕\n"), ("tidy", ""), ("corner", "procedure main {}")];
    let request = programs.map(|(exercise, text)| json!({ "exercise": exercise, "text": text }));
    let bytes =
        Server::start(&folder, "--exercise été.toml --port 0").ask("archive", json!(request));
    let bytes: Vec<u8> = serde_json::from_value(bytes).unwrap();
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(bytes)).unwrap();
    assert_eq!(zip.len(), 3);
    for (exercise, text) in programs {
        let entry = zip.by_name(&format!("{exercise}.argus")).unwrap();
        assert_eq!(std::io::read_to_string(entry).unwrap(), text);
    }
}

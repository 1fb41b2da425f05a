//! The environment's requests, on a program and a world of the usual size, and on ten times that.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::commands::{many_procedures, walled_world};
use crate::{fastest, time};

fn post(address: &str, route: &str, question: &Value) {
    let (mut stream, body) = (TcpStream::connect(address).unwrap(), question.to_string());
    let headers = "host: localhost\r\ncontent-type: application/json\r\nconnection: close";
    let length = body.len();
    let request = format!(
        "POST /api/{route} HTTP/1.1\r\n{headers}\r\ncontent-length: {length}\r\n\r\n{body}"
    );
    stream.write_all(request.as_bytes()).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 200"), "{route}: {answer}");
}

fn questions(scale: usize) -> [(&'static str, Value); 5] {
    let (program, world) = (json!({ "text": many_procedures(50 * scale) }), walled_world(scale));
    [
        ("check", program.clone()),
        ("world", json!({ "world": world, "change": { "command": "turn" } })),
        ("trace", json!({ "program": program, "world": world, "from": 100 * scale, "count": 400 })),
        ("verify", json!({ "program": program, "world": "" })),
        ("listing", json!({ "program": program, "stage": "asm", "guards": true })),
    ]
}

pub fn each_request() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_argusc"));
    command.args(["serve", "--no-open", "--port", "0"]).stdout(Stdio::piped());
    let (mut server, mut greeting) = (command.spawn().unwrap(), String::new());
    BufReader::new(server.stdout.take().unwrap()).read_line(&mut greeting).unwrap();
    let address = greeting.split('/').nth(2).expect("an address");

    println!("{:16} {:>8} {:>8}", "request, in ms", "usual", "10x");
    for ((route, usual), (_, large)) in questions(1).into_iter().zip(questions(10)) {
        let [usual, large] =
            [usual, large].map(|question| fastest(5, || time(|| post(address, route, &question))));
        println!("{route:16} {usual:8.1} {large:8.1}");
    }
    server.kill().and_then(|()| server.wait()).unwrap();
}

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Child, Command, Stdio},
};

use serde_json::Value;

use crate::cli::{degroot, json, text, workshop};

struct Server {
    process: Child,
    address: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Server {
    fn start(folder: &Path, options: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_degroot"));
        let mut process = command
            .current_dir(folder)
            .args(["serve", "--port", "0", "--json"])
            .args(options)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let address = line.parse::<Value>().unwrap()["url"].as_str().unwrap().replace("http://", "").replace('/', "");
        Self { process, address }
    }

    fn open(&self, start: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let host = if headers.starts_with("Host") { String::new() } else { format!("Host: {}\r\n", self.address) };
        // A server that refuses a body need not read it all.
        let _ = write!(
            stream,
            "{start} HTTP/1.1\r\n{host}{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        stream
    }

    fn ask(&self, start: &str, headers: &str, body: &str) -> (u16, Value) {
        let mut answer = String::new();
        let _ = self.open(start, headers, body).read_to_string(&mut answer);
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.parse().unwrap_or_default())
    }

    fn get(&self, path: &str) -> (u16, Value) {
        self.ask(&format!("GET /api/{path}"), "", "")
    }
}

#[test]
fn the_api_gives_what_the_commands_give() {
    let workshop = workshop();
    let at = workshop.path();
    text(at, "learn games.pgn --method cases -o cases");
    text(at, "learn games.pgn --method chrest --chunks 500 -o net");
    let server = Server::start(at, &["--with", "clamp", "--with", "cases", "--with", "net"]);
    assert!(server.address.starts_with("127.0.0.1:"));
    for (request, command) in [
        ("suggest?position=e4+e5&elo=1500&with=built-in", "suggest e4_e5 --elo 1500"),
        ("suggest?position=d4", "suggest d4 --with clamp"),
        ("similar?position=e4&top=3", "similar e4 --top 3 --with cases"),
        ("find?pattern=Nd5", "find Nd5 --with cases"),
        ("connectivity?position=e4&along=true", "connectivity e4 --along"),
        ("recall?position=e4&with=net", "recall e4 --with net"),
    ] {
        assert_eq!(server.get(request), (200, json(at, command)), "{request}");
    }
    std::fs::write(at.join("short.pgn"), "1. f3 e5 2. g4 Qh4#").unwrap();
    assert_eq!(
        server.ask("POST /api/review?with=built-in", "", "1. f3 e5 2. g4 Qh4#"),
        (200, json(at, "review short.pgn"))
    );
    assert_eq!(server.get("mate?position=f3+e5+g4&in=1").1["keys"][0], "d8h4");
    assert_eq!(server.get("position?position=Nf3+Nf6+Ng1+Ng8+Nf3+Nf6+Ng1+Ng8").1["ending"], "threefold repetition");
}

#[test]
fn what_is_foreign_or_too_large_is_refused_and_a_busy_port_is_named() {
    let workshop = workshop();
    let server = Server::start(workshop.path(), &[]);
    for headers in [
        "Host: example.org\r\n",
        "Host: 127.0.0.1.example.org\r\n",
        "Origin: http://example.org\r\n",
        "Origin: null\r\n",
        "Sec-Fetch-Site: cross-site\r\n",
    ] {
        assert_eq!(server.ask("GET /api/info", headers, "").0, 403, "{headers}");
    }
    assert_eq!(server.ask("GET /api/info", "Host: localhost:1\r\nOrigin: http://localhost:1\r\n", "").0, 200);
    for request in [
        "suggest?position=e4&with=clamp",
        "suggest?position=e4&engine=x",
        "suggest?position=e5",
        "suggest",
        "evaluate?position=e4&think=10001",
        "mate?position=e4&seconds=NaN",
    ] {
        let (status, answer) = server.get(request);
        assert!(status == 400 && answer["error"].is_string(), "{request}");
    }
    assert_eq!(
        [server.get("nothing").0, server.get("review").0, server.ask("GET /../Cargo.toml", "", "").0],
        [404, 405, 404]
    );
    assert_eq!(server.ask("POST /api/games", "", &" ".repeat((2 << 20) + 1)).0, 413);
    let refusal = degroot(workshop.path(), &format!("serve --port {}", server.address.split_once(':').unwrap().1))
        .assert()
        .code(1);
    assert!(String::from_utf8_lossy(&refusal.get_output().stderr).contains("in use"));
}

/// Were they not stopped, these reviews would hold every turn for ten minutes, and the last search would time out.
#[test]
fn a_search_stops_when_its_client_leaves() {
    let server = Server::start(Path::new("."), &["--threads", "2"]);
    let game = crate::random_game(Default::default(), 1, 300).to_string();
    let clients = [0, 1].map(|_| server.open("POST /api/review?think=1000", "", &game));
    assert_eq!(server.get("suggest?position=e4").0, 200);
    drop(clients);
    let mut last = server.open("GET /api/evaluate?position=e4&think=1", "", "");
    last.set_read_timeout(Some(std::time::Duration::from_secs(120))).unwrap();
    last.read_to_end(&mut Vec::new()).unwrap();
}

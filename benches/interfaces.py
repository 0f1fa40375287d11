"""Running one job through each interface, for its seconds and its peak memory. It needs Linux and GNU time."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from features import Feature
from peers import output

MAX_BODY_BYTES = 2 << 20


class Cost(NamedTuple):
    seconds: float
    megabytes: int


@dataclass(frozen=True)
class Job:
    feature: Feature
    degroot: str
    input: Path
    knowledge: Path
    output: Path

    def positions(self) -> list[str]:
        """Each line, or each game's moves."""
        text = output(self.degroot, "games", "--moves", self.input) if self.input.suffix == ".pgn" else None
        return (text or self.input.read_text()).splitlines()


def peak(process: subprocess.Popen[str]) -> int:
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    assert found
    return int(found[1]) >> 10


def process(command: list[str], prints_seconds: bool = False) -> Cost:
    start, results = time.perf_counter(), subprocess.PIPE if prints_seconds else subprocess.DEVNULL
    ended = subprocess.run(["time", "-f", "%M", *command], stdout=results, stderr=subprocess.PIPE, check=False)
    if ended.returncode:
        raise SystemExit(f"{command} failed: {ended.stderr.decode()}")
    seconds = float(ended.stdout) if prints_seconds else time.perf_counter() - start
    return Cost(seconds, int(ended.stderr.split()[-1]) >> 10)


def command_line(job: Job, template: str, *program: str) -> Cost:
    """A command that takes one position is started for each."""
    files = {"input": job.input, "knowledge": job.knowledge, "output": job.output}
    costs = [
        process([*program, *(word.format(position=position, **files) for word in template.split())])
        for position in (job.positions() if "{position}" in template else [""])
    ]
    return Cost(sum(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def in_process(job: Job, *program: str) -> Cost:
    return process([*program, job.feature.name, *map(str, [job.input, job.knowledge, job.output])], True)


def python(job: Job) -> Cost:
    return in_process(job, sys.executable, str(Path(__file__).with_name("package.py")))


@contextmanager
def server(degroot: str, *options: str) -> Iterator[tuple[subprocess.Popen[str], str]]:
    command = [degroot, "serve", "--port", "0", "--json", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as running:
        try:
            assert running.stdout
            yield running, urlsplit(json.loads(running.stdout.readline())["url"]).netloc
        finally:
            running.kill()


def http(job: Job, request: str) -> Cost | None:
    """One client, one request after another. A body past the server's limit is not sent."""
    requests: list[tuple[str, bytes | None]]
    if job.feature.name == "review":
        requests = [(request, game) for game in re.split(rb"(?m)^(?=\[Event )", job.input.read_bytes())[1:]]
    elif request.startswith(("games", "review")):
        requests = [(request, job.input.read_bytes())]
    elif request.startswith("find"):
        requests = [(request, None)]
    else:
        requests = [(f"{request}&{urlencode({'position': position})}", None) for position in job.positions()]
    if any(len(body or b"") > MAX_BODY_BYTES for _, body in requests):
        return None
    with server(job.degroot, "--with", str(job.knowledge)) as (running, address):
        link, start = HTTPConnection(address), time.perf_counter()
        for path, body in requests:
            link.request("POST" if body else "GET", f"/api/{path}", body)
            response = link.getresponse()
            answer = response.read()
            if response.status != 200:
                raise SystemExit(f"{path} failed: {answer!r}")
        return Cost(time.perf_counter() - start, peak(running))


def uci(job: Job, go: str, program: str) -> Cost:
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as engine:

        def ask(lines: str, answer: str) -> None:
            assert engine.stdin and engine.stdout
            print(lines, file=engine.stdin)
            next(line for line in engine.stdout if line.startswith(answer))

        options = "".join(f"setoption name {option}\n" for option in job.feature.options)
        ask(f"uci\n{options}isready", "readyok")
        start = time.perf_counter()
        for line in job.positions():
            ask(f"position {'fen' if '/' in line else 'startpos moves'} {line}\n{go}", "bestmove")
        return Cost(time.perf_counter() - start, peak(engine))

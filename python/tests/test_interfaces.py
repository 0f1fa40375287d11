"""One request gets one answer, or one refusal, from the command line, the server and Python."""

import json
import subprocess
import sys
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path

import pytest

import degroot

PROGRAM = Path(sys.executable).with_name("degroot")
MORPHY = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"


@pytest.fixture(scope="module")
def served():
    with subprocess.Popen([PROGRAM, "serve", "--port", "0", "--json"], stdout=subprocess.PIPE) as server:
        yield json.loads(server.stdout.readline())["url"]
        server.kill()


def by_command_line(name, position, options):
    words = [f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}") for key, value in options.items()]
    done = subprocess.run([PROGRAM, name, position, *words, "--json"], capture_output=True, text=True)
    return " ".join(done.stderr.split()) if done.returncode else json.loads(done.stdout)


def by_http(url, name, position, options):
    query = {key: "true" if value is True else value for key, value in options.items()}
    query["pattern" if name == "find" else "position"] = position
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        return json.load(opener.open(f"{url}api/{name}?{urllib.parse.urlencode(query)}"))
    except urllib.error.HTTPError as refusal:
        assert refusal.code == 400
        return json.load(refusal)["error"]


def by_python(name, position, options):
    try:
        answer = getattr(degroot, name)(position, **options)
    except ValueError as error:
        return str(error)
    return {"moves": [move._asdict() for move in answer]} if name == "suggest" else answer.to_dict()


def gist(answer):
    if "moves" in answer:
        return [(move["uci"], move["probability"], len(move.get("reasons", []))) for move in answer["moves"]]
    return {key: value for key, value in answer.items() if key not in ("seconds", "nodes")}


@pytest.mark.parametrize(
    ("name", "position", "options"),
    [
        ("suggest", "e4 e5", {"think": 0}),
        ("suggest", "e4 e5", {"elo": 1500, "scale": "online", "top": 2}),
        ("explain", "e4 e5 Bc4 Nc6 Qh5", {"move": "Nf6", "elo": 1200}),
        ("connectivity", "e4 e5", {"along": True}),
        ("similar", "d4 d5 c4", {"top": 2}),
        ("find", "Nd5 pe6", {"year": "1950-", "either_colour": True, "top": 3}),
        ("mate", MORPHY, {"ordering": "beauty", "all_pieces": True, "solution": True, "depth": 1}),
    ],
)
def test_a_good_request_gets_the_same_answer(served, name, position, options):
    expected = gist(by_command_line(name, position, options))
    assert expected == gist(by_http(served, name, position, options)) == gist(by_python(name, position, options))


@pytest.mark.parametrize(
    ("name", "position", "options"),
    [
        ("suggest", "e4 Ke3", {}),
        ("suggest", "e4", {"elo": 9000}),
        ("suggest", "e4", {"think": -1}),
        ("suggest", "e4", {"scale": "banana"}),
        ("suggest", "e4", {"cascade": True}),
        ("similar", "e4", {"top": 0}),
        ("find", "Nd5", {"year": "1990-1980"}),
        ("mate", MORPHY, {"all_pieces": True}),
        ("mate", MORPHY, {"seconds": 0}),
    ],
)
def test_a_bad_request_gets_the_same_message(served, name, position, options):
    message = by_python(name, position, options)
    assert message == by_http(served, name, position, options) and message in by_command_line(name, position, options)


def test_an_option_of_another_command_is_refused(served):
    assert "--in" in by_command_line("suggest", "e4", {"in": "banana"})
    assert by_http(served, "suggest", "e4", {"in": 2}) == by_python("suggest", "e4", {"in": 2})
    assert "has no option" in by_python("suggest", "e4", {"in": 2})

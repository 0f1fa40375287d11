import json
import subprocess
import sys
from pathlib import Path

import pytest

import degroot

SAMPLE = Path(__file__).parents[2] / "assets" / "sample.pgn.zst"


@pytest.fixture(scope="session")
def sample():
    return SAMPLE


@pytest.fixture(scope="session")
def games(tmp_path_factory):
    """1,500 games, which fill several shards, with a bad one near the end."""
    texts = [str(game) for game in degroot.read_games(SAMPLE)[:1500]]
    texts.insert(1400, '[White "Bad"]\n\n1. e4 Ke3 *\n')
    path = tmp_path_factory.mktemp("games") / "games.pgn"
    path.write_text("\n".join(texts), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def few(tmp_path_factory):
    path = tmp_path_factory.mktemp("few") / "few.pgn"
    path.write_text("\n".join(map(str, degroot.read_games(SAMPLE)[:20])), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def command():
    """The JSON that the installed command prints."""

    def run(*arguments):
        program = Path(sys.executable).with_name("degroot")
        return json.loads(subprocess.run([program, *map(str, arguments), "--json"], capture_output=True).stdout)

    return run

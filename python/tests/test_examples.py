import re
import subprocess
import sys
from pathlib import Path

import chess
import chess.engine
import nbclient
import nbformat
import yaml

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_notebook_runs_and_draws():
    notebook = nbformat.read(EXAMPLES / "tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": EXAMPLES}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/svg+xml" in output.get("data", {}) for output in outputs) >= 5


def test_the_cluster_script_starts_a_cluster_of_its_own(few, tmp_path):
    command = [sys.executable, EXAMPLES / "cluster.py", few, tmp_path / "moves"]
    assert "20 games" in subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_the_bots_engine_takes_its_options_and_plays():
    settings = yaml.safe_load((EXAMPLES / "lichess-bot.yml").read_text())["engine"]
    with chess.engine.SimpleEngine.popen_uci(str(Path(sys.executable).with_name(settings["name"]))) as engine:
        engine.configure(settings["uci_options"])
        played = engine.play(chess.Board(), chess.engine.Limit(white_clock=10, black_clock=10))
    assert played.move in chess.Board().legal_moves


def test_the_manuals_first_example_runs(few, tmp_path, monkeypatch):
    page = (EXAMPLES.parent / "docs" / "python.md").read_text()
    games = re.sub(r'\[White ".*"\]', '[White "Tal"]', few.read_text())
    for name in ["games.pgn", "other-games.pgn"]:
        (tmp_path / name).write_text(games)
    monkeypatch.chdir(tmp_path)
    exec(page.split("```python")[1].split("```")[0])
    assert (tmp_path / "moves.parquet").stat().st_size > 1000

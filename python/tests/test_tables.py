import subprocess
import sys

import chess
import pyarrow.csv
import pyarrow.parquet
import pytest

import degroot


def test_predict_is_suggest_for_many():
    positions, ratings = ["e4 e5", chess.Board(), "f3 e5 g4 Qh4#", "d4"], [1200, None, None, 2700]
    expected = [
        {"position": place, "rank": rank, "uci": move.uci, "probability": move.probability}
        for place, (position, rating) in enumerate(zip(positions, ratings, strict=True))
        for rank, move in enumerate(degroot.suggest(position, rating, think=0)[:3], 1)
    ]
    assert degroot.predict(positions, ratings, top=3).to_pylist() == expected
    assert degroot.predict([]).num_rows == 0


def test_rows_follow_the_games_as_python_chess_plays_them(few):
    table = degroot.table(few)
    table.validate(full=True)
    rows = iter(table.to_pylist())
    for number, game in enumerate(degroot.read_games(few)):
        board = chess.Board(game.start)
        for move in game.moves:
            row = next(rows)
            assert (row["game"], row["ply"], row["move"], row["fen"]) == (number, board.ply(), move, board.fen())
            assert row["mobility"] == board.legal_moves.count()
            ranked = degroot.suggest(board, row["rating"], reasons=False, think=0)
            # The table also knows the speed that an event's name gives.
            if "blitz" not in game.headers["Event"]:
                assert ranked[row["rank"] - 1].probability == pytest.approx(row["probability"])
            board.push_uci(move)
    assert next(rows, None) is None


def test_parquet_and_csv_hold_the_same_rows(few, tmp_path):
    table = degroot.table(few)
    assert degroot.write_table(few, tmp_path / "moves.parquet").plies == table.num_rows
    subprocess.run([sys.executable, "-m", "degroot", "table", few, "-o", tmp_path / "moves.csv"], check=True)
    types = pyarrow.csv.ConvertOptions(column_types=table.schema)
    assert pyarrow.parquet.read_table(tmp_path / "moves.parquet").equals(table)
    assert pyarrow.csv.read_csv(tmp_path / "moves.csv", convert_options=types).equals(table)


def test_a_failed_export_leaves_the_earlier_file(few, sample, tmp_path):
    cut, output = tmp_path / "cut.pgn.zst", tmp_path / "moves.parquet"
    cut.write_bytes(sample.read_bytes()[:9000])
    output.write_text("earlier")
    with pytest.raises(ValueError, match="cut.pgn.zst"):
        degroot.write_table([few, cut], output)
    with pytest.raises(ValueError, match="overwrite"):
        degroot.write_table(few, few)
    assert output.read_text() == "earlier" and set(tmp_path.iterdir()) == {cut, output}

import io
import pickle
import random
import signal
import threading
import time
from xml.etree import ElementTree

import chess
import chess.pgn
import chess.variant
import pytest
from conftest import SAMPLE

import degroot

MORPHY = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"
SPANISH = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6"
SCHOLAR = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#"


def test_suggest_gives_the_commands_answer(command):
    ours, theirs = degroot.suggest(SPANISH, 1500), command("suggest", SPANISH, "--elo", 1500)["moves"]
    assert [(move.uci, move.san, move.probability) for move in ours] == [
        (move["uci"], move["san"], move["probability"]) for move in theirs
    ]
    assert [reason._asdict() for reason in ours[0].reasons] == theirs[0]["reasons"]
    assert degroot.suggest(SPANISH, reasons=False)[0].reasons == []


@pytest.mark.parametrize("seed", range(12))
def test_a_board_is_its_moves_and_has_python_chesss_legal_moves(seed):
    chance = random.Random(seed)
    board = chess.Board.from_chess960_pos(chance.randrange(960)) if seed % 3 == 0 else chess.Board()
    while board.ply() < 150 and not board.is_checkmate() and not board.is_stalemate():
        moves = degroot.suggest(board, reasons=False)
        assert {(board.parse_uci(move.uci), move.san) for move in moves} == {
            (move, board.san(move)) for move in board.legal_moves
        }
        if not board.chess960:
            history = " ".join(move.uci() for move in board.move_stack) or "startpos"
            assert moves == degroot.suggest(history, reasons=False)
        board.push(chance.choice(list(board.legal_moves)))


@pytest.mark.parametrize("change", [{"turn": chess.WHITE}, {"castling_rights": chess.BB_EMPTY}])
def test_a_board_that_was_changed_after_its_moves_is_taken_as_it_stands(change):
    board = chess.Board()
    board.push_san("Nf3")
    vars(board).update(change)
    assert degroot.connectivity(board).fen == board.fen()


def test_the_other_questions_give_their_commands_answers(command, few):
    assert degroot.similar(SPANISH).to_dict() == command("similar", SPANISH)
    assert degroot.find("Nd5 pe6", year=(1950, None)).to_dict() == command("find", "Nd5 pe6", "--year", "1950-")
    assert degroot.connectivity(SPANISH, along=True).to_dict() == command("connectivity", SPANISH, "--along")
    assert degroot.score(few).to_dict() == command("score", few) | {"skipped": []}
    assert degroot.mate(chess.Board(MORPHY), 2).keys == ["a1a6"]
    assert degroot.mate(MORPHY, 1).status == "none"
    assert degroot.beauty(MORPHY).found[0].to_dict() == command("beauty", MORPHY)


def test_games_are_given_in_any_form(tmp_path):
    game, path = chess.pgn.read_game(io.StringIO(SCHOLAR)), tmp_path / "game.pgn"
    path.write_text(SCHOLAR)
    for form in [SCHOLAR, game, game.end().board(), [game], path, str(path), degroot.read_games(path)]:
        [review] = degroot.review(form, think=5)
        assert review.moves[5].mistake and review.pgn and review.html
    assert degroot.beauty([game, game]).found[1].mate_in == 1


def test_results_draw_themselves_and_pickle(few):
    memory = degroot.learn(few, "chrest", chunks=500)
    results = [
        degroot.suggest(SPANISH),
        degroot.suggest(SCHOLAR),
        degroot.similar(SPANISH),
        degroot.find("Nd5"),
        degroot.recall(chess.Board(), memory),
        degroot.connectivity(SPANISH),
        degroot.mate(MORPHY),
        degroot.beauty(MORPHY),
        degroot.review(SCHOLAR, think=5),
        degroot.score(few),
    ]
    for result in results:
        assert ElementTree.fromstring(result._repr_svg_()).tag.endswith("svg")
        assert pickle.loads(pickle.dumps(result)) == result and "\x1b" not in repr(result)


@pytest.mark.parametrize("method", ["intuition", "clamp", "cases", "ggha", "chrest"])
def test_a_model_survives_saving_and_pickling(method, few, tmp_path):
    model = degroot.learn(few, method)
    model.save(tmp_path / "model")
    assert (model.method, model.summary.games) == (method, 20)
    expected = degroot.suggest(SPANISH, model=model)
    for copy in [pickle.loads(pickle.dumps(model)), degroot.load(tmp_path / "model"), tmp_path / "model"]:
        assert degroot.suggest(SPANISH, model=copy) == expected


@pytest.mark.parametrize(
    ("kind", "words", "call"),
    [
        (ValueError, "Ke3", lambda: degroot.suggest("1. e4 Ke3")),
        (ValueError, "empty", lambda: degroot.suggest(chess.Board(None))),
        (ValueError, "variant", lambda: degroot.suggest(chess.variant.AtomicBoard())),
        (ValueError, "elo", lambda: degroot.suggest("e4", -5)),
        (ValueError, "seconds", lambda: degroot.mate(MORPHY, seconds=float("nan"))),
        (ValueError, "position 1", lambda: degroot.predict(["e4", "e5"])),
        (ValueError, "top", lambda: degroot.similar("e4", top=-1)),
        (ValueError, "cases", lambda: degroot.similar("e4", model=degroot.load())),
        (ValueError, 'no option "size"', lambda: degroot.learn("games.pgn", "cases", size=3)),
        (ValueError, "knowledge file", lambda: degroot.load(__file__)),
        (ValueError, "epoch", lambda: degroot.learn(SAMPLE, "ggha", epochs=0)),
        (ValueError, "threshold", lambda: degroot.recall("e4", degroot.load(), threshold=float("nan"))),
        (TypeError, "position", lambda: degroot.suggest(7)),
        (FileNotFoundError, "missing.pgn", lambda: degroot.read_games("missing.pgn")),
        (FileNotFoundError, "missing.pgn", lambda: degroot.review("missing.pgn")),
        (FileNotFoundError, "missing", lambda: degroot.load("missing")),
    ],
)
def test_bad_input_is_an_ordinary_exception(kind, words, call):
    with pytest.raises(kind, match=words):
        call()


def test_skipped_games_can_be_inspected(games):
    with pytest.warns(match="Ke3"):
        read = degroot.read_games(games)
    [skipped] = read.skipped
    assert len(read) == 1500 and "Ke3" in games.read_text(encoding="utf-8").splitlines()[skipped.line - 1]


def test_ctrl_c_ends_long_calls_and_leaves_no_file(sample, tmp_path):
    calls = [
        lambda: degroot.mate("startpos", seconds=600),
        lambda: degroot.suggest("startpos", think=600_000),
        lambda: degroot.write_table([sample] * 50, tmp_path / "moves.parquet"),
        lambda: degroot.learn(sample, epochs=100, output=tmp_path / "model"),
        lambda: degroot.review(sample),
    ]
    for call in calls:
        start = time.monotonic()
        threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            call()
        assert time.monotonic() - start < 120, "it ran to its end"
    assert not list(tmp_path.iterdir())


def test_a_moves_point_is_found_when_it_is_read_and_survives_a_pickle():
    board = chess.Board()
    for san in ["e4", "e5", "Bc4", "Nc6", "Qh5"]:
        board.push_san(san)
    move = next(move for move in degroot.suggest(board) if move.san == "g6")
    board.reset()
    assert pickle.loads(pickle.dumps(move)).point == move.point == "Stops Qxf7 mate, and attacks the queen."
    assert move.ideas[0].move == "h5f7"


def test_plans_are_learned_as_the_command_learns_them(games, command, tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    with pytest.warns(UserWarning, match="skipped"):
        degroot.learn_plans(games, ours)
    command("learn", games, "--method", "plans", "-o", theirs)
    assert ours.read_bytes() == theirs.read_bytes()
    assert degroot.explain("e4 c5", "Nf3", plans=ours).plans != degroot.explain("e4 c5", "Nf3").plans

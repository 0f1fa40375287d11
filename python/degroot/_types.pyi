# Generated from the Rust structs by `UPDATE_TYPES=1 cargo test types`.
from typing import Any, Literal, TypeAlias, TypedDict

from ._inputs import File
from .models import Model
from .results import Record, Result

class Beauties(Record):
    found: list[BeautifulLine]
class Suggestion(Record):
    fen: str
    status: str | None
    confidence: Confidence | None
    opening: OpeningName | None
    structure: str | None
    plans: SidesPlans
    think: str
    chances: Chances | None
    thinking_time: float | None
    moves: list[Ranked]
class Confidence(Record):
    top4: float
    basis: str
class OpeningName(Record):
    eco: str
    name: str
class SidesPlans(Record):
    white: list[Plan]
    black: list[Plan]
class Plan(Record):
    text: str
    moves: list[str]
    share: float
    games: int
class Chances(Record):
    win: float
    draw: float
    loss: float
class Ranked(Record):
    uci: str
    san: str
    score: float
    probability: float
    chunks: int
    point: str
    ideas: list[Idea]
    reasons: list[Reason]
    remainder: float
class Idea(Record):
    kind: IdeaKind
    text: str
    squares: list[str]
    against: bool
    line: list[str]
    move: str | None
    material: int | None
IdeaKind: TypeAlias = Literal["mate"] | Literal["backRankMate"] | Literal["smotheredMate"] | Literal["hangingPiece"] | Literal["fork"] | Literal["pin"] | Literal["skewer"] | Literal["discoveredAttack"] | Literal["doubleCheck"] | Literal["trappedPiece"] | Literal["deflection"] | Literal["attraction"] | Literal["capturingDefender"] | Literal["interference"] | Literal["clearance"] | Literal["intermezzo"] | Literal["xRayAttack"] | Literal["sacrifice"] | Literal["promotion"] | Literal["zugzwang"] | Literal["winsMaterial"] | Literal["threat"] | Literal["defence"] | Literal["prophylaxis"] | Literal["recapture"] | Literal["escape"] | Literal["unpin"] | Literal["exchange"] | Literal["check"] | Literal["pressure"] | Literal["protection"] | Literal["development"] | Literal["castling"] | Literal["centre"] | Literal["space"] | Literal["pawnBreak"] | Literal["openFile"] | Literal["openDiagonal"] | Literal["seventhRank"] | Literal["outpost"] | Literal["manoeuvre"] | Literal["activity"] | Literal["passedPawn"] | Literal["blockade"] | Literal["minorityAttack"] | Literal["pawnStorm"] | Literal["kingAttack"] | Literal["kingSafety"] | Literal["bishopPair"] | Literal["badBishop"] | Literal["weakPawn"] | Literal["simplification"] | Literal["luft"] | Literal["kingActivity"] | Literal["opposition"] | Literal["keySquare"] | Literal["breakthrough"] | Literal["cutOff"] | Literal["rookBehindPawn"] | Literal["lucena"] | Literal["philidor"] | Literal["wrongBishop"] | Literal["fortress"] | Literal["stalemate"] | Literal["perpetual"] | Literal["repetition"] | Literal["fiftyMoves"] | Literal["theory"]
class Reason(Record):
    squares: list[str]
    text: str
    weight: float
class ScoreAnswer(Record):
    intervals: Record
    positions: int
    scored: float
    chance: Record
    against: AccuracyAnswer | None
    difference: Estimates | None
    skipped_games: int | None
    think: str
class AccuracyAnswer(Record):
    intervals: Record
    positions: int
    scored: float
    chance: Record
class Estimates(Record):
    intervals: Record
class SimilarAnswer(Record):
    fen: str
    known: Known | None
    cases: list[Case]
class Known(Record):
    games: int
    white_wins: int
    draws: int
    black_wins: int
    ended: int
    moves: list[KnownMove]
class KnownMove(Record):
    games: int
    white_wins: int
    draws: int
    black_wins: int
    uci: str
    san: str
class Case(Record):
    fen: str
    white: str
    black: str
    white_elo: int | None
    black_elo: int | None
    event: str | None
    date: str | None
    result: str
    game: int
    ply: int
    move_number: int
    similarity: float
    swapped: bool
    move: str
    san: str
    next: list[str]
    shared: list[str]
    pgn: str | None
class Found(Record):
    matches: int
    games: list[Cited]
class Cited(Record):
    fen: str
    white: str
    black: str
    white_elo: int | None
    black_elo: int | None
    event: str | None
    date: str | None
    result: str
    game: int
    ply: int
    move_number: int
class MateAnswer(Record):
    fen: str
    status: Status
    mate_in: int | None
    keys: list[str]
    line: list[str]
    nodes: int
    within: int | None
    no_mate_within: int
    seconds: float
    assumed_castling: str | None
    solution: SolutionTree | None
Status: TypeAlias = Literal["mate"] | Literal["none"] | Literal["unknown"]
class SolutionTree(Record):
    keys: list[AttackNode]
    tries: list[AttackNode]
    set_play: list[DefenceNode]
    complete: bool
    text: str
class AttackNode(Record):
    uci: str
    san: str
    mate_in: int
    threats: list[AttackNode]
    zugzwang: bool
    defences: list[DefenceNode]
    refutation: MoveNames | None
class DefenceNode(Record):
    uci: str
    san: str
    dual: bool
    answers: list[AttackNode]
class MoveNames(Record):
    uci: str
    san: str
class ConnectivityAnswer(Record):
    fen: str
    white: SideWithPieces
    black: SideWithPieces
    along: list[ConnectivityPoint] | None
class SideWithPieces(Record):
    connectivity: float
    entropy: float
    mobility: int
    phase: Phase
    pieces: list[ProtectedPiece]
Phase: TypeAlias = Literal["opening"] | Literal["middlegame"] | Literal["endgame"]
class ProtectedPiece(Record):
    square: str
    piece: str | None
    protectors: str
    connectivity: float
    entropy: float
class ConnectivityPoint(Record):
    ply: int
    white: Side
    black: Side
class Side(Record):
    connectivity: float
    entropy: float
    mobility: int
    phase: Phase
class BeautifulLine(Record):
    fen: str
    line: list[str]
    beauty: float
    principles: Principles
    themes: list[str]
    mate_in: int | None
    played: bool | None
    white: str | None
    black: str | None
    event: str | None
class Principles(Record):
    violate_heuristics: float
    weakest_piece: float
    full_power: float
    critical_pieces: float
    one_piece: float
    themes: float
    originality: float
    plausibility: float
class RecallAnswer(Record):
    fen: str
    correct: int
    missed: int
    wrong: int
    pieces: Recalled
    chunks: list[str]
    fixations: list[str]
class Recalled(Record):
    correct: list[str]
    missed: list[str]
    wrong: list[str]
class ReviewAnswer(Record):
    white: str | None
    black: str | None
    result: str
    fen: str
    scale: Scale
    think: str
    summary: Summaries
    labels: Labels
    chart: str
    moves: list[ReviewedMove]
Scale: TypeAlias = Literal["fide"] | Literal["fide-2024"] | Literal["lichess"] | Literal["lichess-bullet"] | Literal["lichess-blitz"] | Literal["lichess-rapid"] | Literal["lichess-classical"] | Literal["chesscom"] | Literal["chesscom-bullet"] | Literal["chesscom-blitz"] | Literal["chesscom-rapid"] | Literal["chesscom-classical"] | Literal["online"]
class Summaries(Record):
    white: Record
    black: Record
class Labels(Record):
    summary: list[list[str]]
    kind: Record
class ReviewedMove(Record):
    uci: str
    san: str
    probability: float | None
    mistake: bool
    point: str
    ideas: list[Idea]
    reasons: list[Reason]
    cost: float
    kind: Kind | None
    glyph: str | None
    text: str
    fen: str
    elo: int
    value: Evaluation
    best: BestMove
    stronger: StrongerMove
    trap: TrapSet | None
Kind: TypeAlias = Literal["natural_mistake"] | Literal["oversight"] | Literal["easy"] | Literal["rare"]
class Evaluation(Record):
    text: str
    mate: int | None
    winning_chance: float
class BestMove(Record):
    uci: str
    san: str
    probability: float
    reasons: list[Reason]
    line: list[str]
class StrongerMove(Record):
    uci: str
    san: str
    probability: float
    reasons: list[Reason]
    elo: int
    played: float
    best: float
class TrapSet(Record):
    uci: str
    san: str
    probability: float
    cost: float
    worked: bool
class ProfileAnswer(Record):
    player: list[str]
    games: int
    reviewed: int
    positions: int
    mistakes: int
    missed: list[Habit]
    over_trusted: list[Habit]
    openings: Repertoire
class Habit(Record):
    text: str
    chances: int
    mistakes: int
    cost: float
    examples: list[Instance]
class Instance(Record):
    uci: str
    san: str
    probability: float | None
    mistake: bool
    point: str
    ideas: list[Idea]
    reasons: list[Reason]
    cost: float
    kind: Kind | None
    glyph: str | None
    text: str
    fen: str
    elo: int
    value: Evaluation
    best: BestMove
    stronger: StrongerMove
    trap: TrapSet | None
    game: str
class Repertoire(Record):
    white: list[Opening]
    black: list[Opening]
class Opening(Record):
    move: str
    uci: str
    san: str
    games: int
    wins: int
    draws: int
    losses: int
    next: list[Opening]
class ServerInfo(Record):
    version: str
    elo: int | None
    scale: Scale | None
    scales: list[ScaleInfo]
    knowledge: list[Loaded]
class ScaleInfo(Record):
    name: Scale
    label: str
    range: list[int]
class Loaded(Record):
    name: str
    method: str
    games: int
    player: list[str] | None
    elo: int | None
    scale: Scale
class BoardPosition(Record):
    fen: str
    check: bool
    ending: str | None
    result: str
    moves: list[BoardMove]
class BoardMove(Record):
    uci: str
    san: str
    to: str | None
    fen: str
class GameTrees(Record):
    games: list[GameTree]
class GameTree(Record):
    title: str
    result: str
    fen: str
    comments: list[str]
    moves: list[TreeMove]
    pgn: str
class TreeMove(Record):
    uci: str
    san: str
    to: str | None
    fen: str
    parent: int | None
    comments: list[str]
    glyph: str | None
class EngineLine(Record):
    fen: str
    value: Evaluation
    depth: int
    line: list[str]
    text: str
class RatingCurves(Record):
    fen: str
    ratings: list[int]
    moves: list[RatingCurve]
class RatingCurve(Record):
    uci: str
    san: str
    probabilities: list[float]
class Explained(Record):
    fen: str
    uci: str
    san: str
    probability: float
    point: str
    ideas: list[Idea]
    reasons: list[Reason]
    opening: OpeningName | None
    structure: str | None
    plans: SidesPlans
    think: str
    chances: Chances | None
    thinking_time: float | None
class SuggestOptions(TypedDict, total=False):
    top: float | None
    move: str | None
    svg: File | None
    plans: File | None
    model: Model | File | None
    scale: str | None
    think: float | str | None
    engine: File | None
    engine_option: str | list[str] | None
    blend: File | None
    size: float | None
    area: float | None
    defensive: bool | None
    scoring: str | None
    direction: str | None
    cascade: bool | None
    rareness: bool | None
    opponent_elo: float | None
    time_control: str | None
    clock: float | str | None
    opponent_clock: float | str | None
class ExplainOptions(TypedDict, total=False):
    svg: File | None
    plans: File | None
    syzygy: File | None
    model: Model | File | None
    elo: float | None
    scale: str | None
    think: float | str | None
    engine: File | None
    engine_option: str | list[str] | None
    blend: File | None
    size: float | None
    area: float | None
    defensive: bool | None
    scoring: str | None
    direction: str | None
    cascade: bool | None
    rareness: bool | None
    opponent_elo: float | None
    time_control: str | None
    clock: float | str | None
    opponent_clock: float | str | None
class ExplainResult(Explained, Result): ...
class ScoreOptions(TypedDict, total=False):
    against: Model | File | None
    first_ply: float | None
    min_moves: float | None
    player: str | None
    bare: bool | None
    model: Model | File | None
    elo: float | None
    scale: str | None
    think: float | str | None
    engine: File | None
    engine_option: str | list[str] | None
    blend: File | None
    size: float | None
    area: float | None
    defensive: bool | None
    scoring: str | None
    direction: str | None
    cascade: bool | None
    rareness: bool | None
class ScoreResult(ScoreAnswer, Result): ...
class SimilarOptions(TypedDict, total=False):
    model: Model | File | None
    top: float | None
    boards: float | None
    pgn: bool | None
    svg: File | None
class SimilarResult(SimilarAnswer, Result): ...
class FindOptions(TypedDict, total=False):
    either_colour: bool | None
    model: Model | File | None
    player: str | None
    white: str | None
    black: str | None
    result: str | None
    pgn: bool | None
    output: File | None
class FindResult(Found, Result): ...
class RecallOptions(TypedDict, total=False):
    seconds: float | None
    threshold: float | None
    seed: float | None
    svg: File | None
class RecallResult(RecallAnswer, Result): ...
class ConnectivityOptions(TypedDict, total=False):
    along: bool | None
    game: float | None
    svg: File | None
class ConnectivityResult(ConnectivityAnswer, Result): ...
class MateOptions(TypedDict, total=False):
    first: bool | None
    seconds: float | None
    hash: float | None
    solution: bool | None
    pgn: bool | None
    depth: float | None
    ordering: str | None
    all_pieces: bool | None
    favoured: float | None
    plain: bool | None
class MateResult(MateAnswer, Result): ...
class BeautyOptions(TypedDict, total=False):
    seconds: float | None
    top: float | None
    pgn: bool | None
    svg: File | None
class BeautyResult(Beauties, Result): ...
class ReviewOptions(TypedDict, total=False):
    html: bool | None
    pgn: bool | None
    output: File | None
    syzygy: File | None
    model: Model | File | None
    elo: float | None
    scale: str | None
    think: float | str | None
    engine: File | None
    engine_option: str | list[str] | None
    blend: File | None
    size: float | None
    area: float | None
    defensive: bool | None
    scoring: str | None
    direction: str | None
    cascade: bool | None
    rareness: bool | None
class ProfileOptions(TypedDict, total=False):
    html: bool | None
    pgn: bool | None
    output: File | None
    games: float | None
    puzzles: File | None
    syzygy: File | None
    model: Model | File | None
    elo: float | None
    scale: str | None
    think: float | str | None
    engine: File | None
    engine_option: str | list[str] | None
    blend: File | None
    size: float | None
    area: float | None
    defensive: bool | None
    scoring: str | None
    direction: str | None
    cascade: bool | None
    rareness: bool | None
class ProfileResult(ProfileAnswer, Result): ...
class TableOptions(TypedDict, total=False):
    first_ply: float | None
    min_moves: float | None
    model: Model | File | None
    elo: float | None
    scale: str | None
    think: float | str | None
    engine: File | None
    engine_option: str | list[str] | None
    blend: File | None
    size: float | None
    area: float | None
    defensive: bool | None
    scoring: str | None
    direction: str | None
    cascade: bool | None
    rareness: bool | None
class LearnOptions(TypedDict, total=False):
    output: File | None
    sample: bool | None
    player: str | None
    seed: float | None
    epochs: float | None
    chunks: float | None
    active: float | None
    widths: float | list[float] | None
    from_scratch: bool | None
    resume: bool | None
    learning_rate: float | None
    scale: str | None
    without: str | list[str] | None
    collection_size: float | None
    support: float | None
    first_ply: float | None
    collections: File | None
    move_from: File | None
    min_frequency: float | None
    max_frequency: float | None
    engine: File | None
    engine_option: str | list[str] | None
    network: File | None
    positions: float | None
    depth: float | None
    think: float | str | None

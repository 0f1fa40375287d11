// Play: a game against a rating, or against a player's model.

import { ask, report } from "./api.js";
import { piecesOf } from "./board.js";
import { byId, download, field, onClick, onSubmit } from "./dom.js";
import { explore, loaded } from "./explore.js";
import { reviewGame } from "./review.js";
import { chooseScale, scale } from "./scale.js";
import { board, enter, go, play } from "./stage.js";
import { Tree, lineFrom, turnOf } from "./tree.js";

/** @import { BoardPosition } from "./types.js" */
/** @import { View } from "./stage.js" */

/** A reply that comes at once is hard to follow. */
const SHORTEST_MILLISECONDS = 300;

const game = { side: "white", elo: 1400, scale: "fide", with: "built-in", result: "*", ending: "" };

const tip = () => lineFrom(playing.tree.root).at(-1) ?? playing.tree.root;
const opponent = () => `${loaded.find(({ name }) => name === game.with)?.player?.[0] ?? "degroot"} (${game.elo})`;
const isOwnTurn = (/** @type {string} */ fen) => turnOf(fen) === game.side;

function verdict() {
  if (game.result === "1/2-1/2") return `Drawn: ${game.ending}.`;
  return `${(game.result === "1-0") === (game.side === "white") ? "You win" : "You lose"}: ${game.ending}.`;
}

/** @type {View} */
export const playing = {
  name: "play",
  tree: new Tree(),
  isFlipped: false,
  allowsMoves: (position) =>
    game.result === "*" && !position.ending && isOwnTurn(position.fen) && playing.tree.current === tip(),
  async show(position, signal) {
    const isLive = this.tree.current === tip();
    if (isLive && position.ending) Object.assign(game, { result: position.result, ending: position.ending });
    const isOver = game.result !== "*";
    const waiting = isOwnTurn(position.fen) ? "Your move." : "Your opponent is thinking…";
    byId("opponent").textContent = `against ${opponent()}`;
    byId("play-status").textContent = isOver ? verdict() : isLive ? waiting : "Go to the last move to play on.";
    byId("hint-text").textContent = "";
    field("hint").disabled = board.moves.length === 0;
    field("resign").disabled = isOver;
    for (const id of ["take-back", "download-game", "review-played"]) field(id).disabled = tip() === this.tree.root;
    if (isOver || !isLive || isOwnTurn(position.fen)) return;

    const pause = new Promise((resume) => setTimeout(resume, SHORTEST_MILLISECONDS));
    const { uci } = await ask(
      "play",
      { position: this.tree.position(), elo: game.elo, scale: game.scale, with: game.with },
      { signal },
    );
    await pause;
    signal.throwIfAborted();
    const move = position.moves.find((legal) => legal.uci === uci);
    if (move) play(move);
  },
};

function pgn() {
  const [white, black] = game.side === "white" ? ["You", opponent()] : [opponent(), "You"];
  const date = new Date().toLocaleDateString("sv").replaceAll("-", ".");
  const tags = {
    Event: "Casual game",
    Site: "degroot",
    Date: date,
    Round: "-",
    White: white,
    Black: black,
    Result: game.result,
  };
  return playing.tree.pgn(tip(), { ...tags, [game.side === "white" ? "BlackElo" : "WhiteElo"]: String(game.elo) });
}

/** Lights the chunk behind a good move, and names neither the move nor the chunk. */
async function hint() {
  const [asked, position] = [playing.tree.current, playing.tree.position()];
  const { moves } = await ask("suggest", {
    position,
    elo: 2800,
    scale: "fide",
    think: 200,
    top: 1,
    points: 0,
    with: "built-in",
  });
  const [own, plain] = [
    moves[0],
    await ask("suggest", { position, elo: 2800, scale: "fide", think: 0, points: 0, with: "built-in" }),
  ];
  if (asked !== playing.tree.current || document.body.dataset.view !== "play") return;
  const reasons = plain.moves.find(({ uci }) => uci === own.uci)?.reasons ?? [];
  const pieces = piecesOf(asked.move.fen);
  const squares = reasons
    .filter(({ weight }) => weight > 0)
    .map((reason) => reason.squares.filter((square) => pieces.has(square)));
  const lit = squares.find((some) => some.length > 1) ?? [own.uci.slice(0, 2)];
  board.draw({ lit });
  byId("hint-text").textContent = `Look at the pattern on ${lit.join(", ")}.`;
}

function takeBack() {
  let ply = tip().parent ?? playing.tree.root;
  if (!isOwnTurn(ply.move.fen)) ply = ply.parent ?? ply;
  ply.next = [];
  game.result = "*";
  go(ply);
}

const showRating = () => (byId("play-elo-shown").textContent = field("play-elo").value);
showRating();
field("play-elo").addEventListener("input", showRating);
field("play-with").addEventListener("change", () => {
  const model = loaded.find(({ name }) => name === field("play-with").value);
  if (model?.player?.length && model.elo) {
    chooseScale(model.scale);
    field("play-elo").value = String(model.elo);
  }
  showRating();
});
onSubmit("new-game", () => {
  Object.assign(game, {
    side: field("play-side").value,
    elo: Number(field("play-elo").value),
    scale: scale(),
    with: field("play-with").value,
    result: "*",
  });
  playing.tree = new Tree(field("play-from-here").checked ? explore.tree.current.move.fen : undefined);
  playing.isFlipped = game.side === "black";
  enter(playing);
});
onClick("hint", () => hint().catch(report));
onClick("take-back", takeBack);
onClick("resign", () => {
  Object.assign(game, { result: game.side === "white" ? "0-1" : "1-0", ending: "resignation" });
  go(tip());
});
onClick("download-game", () => download("game.pgn", pgn()));
onClick("review-played", () => {
  chooseScale(game.scale);
  reviewGame(pgn(), game.elo);
});

// What every view shares: the board, the game on it, and stepping through that game.

import { ask, report } from "./api.js";
import { Board } from "./board.js";
import { byId, field, onClick, onSubmit } from "./dom.js";
import { listMoves } from "./moves.js";
import { Tree, lineFrom, numberOf } from "./tree.js";

/** @import { BoardMove, BoardPosition, Evaluation } from "./types.js" */
/** @import { Ply } from "./tree.js" */

/**
 * @typedef {object} View
 * @property {string} name
 * @property {Tree} tree
 * @property {boolean} isFlipped
 * @property {(position: BoardPosition, signal: AbortSignal) => Promise<unknown> | void} show Fills its panels.
 * @property {(position: BoardPosition) => boolean} [allowsMoves]
 */

export const board = new Board(byId("board"));
/** @type {View} */
let view = { name: "", tree: new Tree(), isFlipped: false, show() {} };
let requests = new AbortController();

/** The name of the knowledge file that is chosen. */
export const knowledge = () => field("knowledge").value;

/** @param {View} next */
export function enter(next) {
  view = next;
  document.body.dataset.view = next.name;
  for (const button of document.querySelectorAll("nav button")) {
    button.setAttribute("aria-current", String(button.id === `view-${next.name}`));
  }
  board.onSquare = null;
  board.flip(next.isFlipped);
  byId("gauge").classList.toggle("flipped", next.isFlipped);
  go(next.tree.current);
}

/** Calls off whatever was asked about the last position, which stops its searches. */
export function leave() {
  requests.abort();
  requests = new AbortController();
  return requests.signal;
}

/** @param {Ply} ply */
export function go(ply = view.tree.current, slides = ply.parent === view.tree.current) {
  const [shown, signal] = [view, leave()];
  shown.tree.current = ply;
  board.show(ply.move, slides);
  listMoves(shown.tree, go);
  byId("status").textContent = ply.parent ? `${numberOf(ply)} ${ply.move.san}` : "The first position";
  byId("board").setAttribute("aria-busy", "true");
  ask("position", { position: shown.tree.position() }, { signal })
    .then((/** @type {BoardPosition} */ position) => {
      board.moves = shown.allowsMoves?.(position) === false ? [] : position.moves;
      byId("board").setAttribute("aria-busy", "false");
      return shown.show(position, signal);
    })
    .catch(report);
}

/**
 * Makes a move in the game that is shown.
 * @param {BoardMove} move
 */
export const play = (move, slides = true) => go(view.tree.add(move), slides);

/** @param {Evaluation | undefined} value */
export function gauge(value) {
  byId("gauge").style.setProperty("--white", `${value?.winning_chance ?? 50}%`);
}

function flip() {
  view.isFlipped = !view.isFlipped;
  board.flip(view.isFlipped);
  byId("gauge").classList.toggle("flipped", view.isFlipped);
}

/**
 * Goes to the variation before or after the one that is shown.
 * @param {number} step
 */
function sidestep(step) {
  const siblings = view.tree.current.parent?.next ?? [view.tree.current];
  go(siblings.at((siblings.indexOf(view.tree.current) + step) % siblings.length));
}

/** @type {Record<string, () => void>} */
const STEPS = {
  first: () => go(view.tree.root),
  back: () => go(view.tree.current.parent ?? view.tree.root),
  forward: () => go(view.tree.current.next[0]),
  last: () => go(lineFrom(view.tree.current).at(-1)),
  flip,
};
/** @type {Record<string, string>} */
const KEYS = { ArrowUp: "first", ArrowLeft: "back", ArrowRight: "forward", ArrowDown: "last", f: "flip" };

for (const [id, step] of Object.entries(STEPS)) onClick(id, step);
board.onMove = (move) => play(move, false);

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select, pre");
  if (
    !KEYS[event.key] ||
    isTyping ||
    board.onSquare ||
    event.defaultPrevented ||
    event.ctrlKey ||
    event.altKey ||
    event.metaKey
  )
    return;
  event.preventDefault();
  if (event.shiftKey && ["ArrowUp", "ArrowDown"].includes(event.key)) sidestep(event.key === "ArrowUp" ? -1 : 1);
  else STEPS[KEYS[event.key]]();
});

onSubmit("typed", async () => {
  const input = field("typed-move");
  byId("typed-error").textContent = "";
  try {
    const { fen } = await ask("position", { position: `${view.tree.current.move.fen} moves ${input.value}` });
    const move = board.moves.find((legal) => legal.fen === fen);
    if (!move)
      throw new Error(board.moves.length > 0 ? "Type one move, such as Nf3 or g1f3." : "No move can be made now.");
    input.value = "";
    play(move);
  } catch (error) {
    report(error, "typed-error");
  }
});

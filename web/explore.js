// Explore: everything that is known about the position on the board.

import { ask, report } from "./api.js";
import { ratingChart } from "./charts.js";
import { byId, field, onClick, onSubmit, percent } from "./dom.js";
import { showConnectivity, showEngine, showSimilar } from "./insights.js";
import { showPlans } from "./ideas.js";
import { LISTED, rest, resting, showLikely } from "./likely.js";
import { scale } from "./scale.js";
import { enter, knowledge } from "./stage.js";
import { START, Tree, lineFrom, turnOf } from "./tree.js";

/** @import { Explained, Loaded, BoardPosition, Suggestion } from "./types.js" */
/** @import { View } from "./stage.js" */

/** Searches wait this long, so that stepping through a game starts none. */
const PAUSE_MILLISECONDS = 120;

/** @type {Loaded[]} */
export const loaded = [];
/** @type {{ position: BoardPosition, signal: AbortSignal, points: Map<string, Promise<Explained>>, curves?: Parameters<typeof ratingChart>[0] } | null} */
let shown = null;
let asked = 0;

const chosen = () => loaded.find(({ name }) => name === knowledge());

/** @param {Suggestion} suggestion */
function forecast({ chances, fen }) {
  if (!chances) return "";
  const [side, { win, draw, loss }] = [turnOf(fen) === "white" ? "White" : "Black", chances];
  return `At this level ${side} wins ${percent(win)}, draws ${percent(draw)} and loses ${percent(loss)}.`;
}

async function suggest() {
  if (!shown) return;
  const [{ position, signal, points, curves }, elo, turn] = [shown, Number(field("elo").value), ++asked];
  const options = { position: explore.tree.position(), elo, scale: scale(), with: knowledge() };
  byId("elo-shown").textContent = String(elo);
  if (curves) byId("ratings").replaceChildren(ratingChart(curves, elo));
  const suggestion = await ask("suggest", { ...options, top: LISTED, points: 0 }, { signal });
  if (turn !== asked) return;
  // A point takes a search and is the same at any rating, so it is asked for once, when it is wanted.
  showLikely(position, suggestion.moves, (move) => {
    const point = points.get(move) ?? ask("explain", { position: options.position, move, think: 0 }, { signal });
    points.set(move, point);
    return point;
  });
  byId("forecast").textContent = forecast(suggestion);
  showPlans(suggestion, rest);
  history.replaceState(null, "", `?${new URLSearchParams({ ...options, elo: String(elo) })}`);
}

/** @type {View} */
export const explore = {
  name: "explore",
  tree: new Tree(),
  isFlipped: false,
  async show(position, signal) {
    const [text, heedsRatings] = [this.tree.position(), chosen()?.elo !== null];
    const own = (shown = { position, signal, points: new Map() });
    resting.labels = {};
    byId("turn").textContent = `${turnOf(position.fen) === "white" ? "White" : "Black"} to move`;
    field("elo").disabled = byId("ratings-panel").hidden = !heedsRatings;
    await suggest();
    const chart = async () => {
      const curves = await ask(
        "ratings",
        { position: text, elo: field("elo").value, scale: scale(), with: knowledge() },
        { signal },
      );
      Object.assign(own, { curves });
      byId("ratings").replaceChildren(ratingChart(curves, Number(field("elo").value)));
    };
    await Promise.all([heedsRatings && chart(), showConnectivity(position, signal)]);
    await new Promise((resume) => setTimeout(resume, PAUSE_MILLISECONDS));
    signal.throwIfAborted();
    const library = chosen()?.method === "cases" ? knowledge() : undefined;
    await Promise.all([showEngine(position, text, signal), showSimilar(position, library, open, signal)]);
  },
};

/**
 * Reads a FEN, moves or a game. What is on the board stays if that fails.
 * @param {string} text
 * @param {number} [ply] Where to stand; by default at the end.
 */
export async function load(text, ply) {
  // A position from the address may be a FEN with moves after it.
  const [fen, moves] = text.includes("[") ? [text] : text.split(" moves ");
  const body = moves === undefined ? text.replace(/^startpos$/, START) : `[FEN "${fen}"]\n\n${moves}`;
  const { games } = await ask("games", { top: 1 }, { body });
  const tree = Tree.of(games[0]);
  tree.current = [tree.root, ...lineFrom(tree.root)].at(ply ?? -1) ?? tree.root;
  await ask("position", { position: tree.position() });
  explore.tree = tree;
  enter(explore);
}

/**
 * @param {string} pgn
 * @param {number} ply
 */
function open(pgn, ply) {
  // The position that was left is one step back in the browser's history.
  history.pushState(null, "", location.href);
  load(pgn, ply).catch(report);
}

field("elo").addEventListener("input", () => suggest().catch(report));
onClick("reset", () => load(START).catch(report));
onClick("show-fen", () => {
  field("pasted").value = explore.tree.current.move.fen;
  field("pasted").select();
});
onSubmit("paste", () => {
  byId("paste-error").textContent = "";
  load(field("pasted").value.trim()).catch((error) => report(error, "paste-error"));
});

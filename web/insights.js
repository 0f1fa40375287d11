// The panels beside the board: the engine, a mate, connectivity, and similar games.

import { ask } from "./api.js";
import { byId, field, html, onPointing, row } from "./dom.js";
import { arrowOf, rest, resting } from "./likely.js";
import { board, gauge, play } from "./stage.js";
import { turnOf } from "./tree.js";

/** @import { Case, BoardPosition, SideWithPieces } from "./types.js" */

/** Mates this short are looked for even if the engine sees none, and longer ones than the second are not solved. */
const MATE_LENGTHS = [4, 7];

/** @type {{ position: BoardPosition, uci: string } | null} */
let best = null;
/** @type {SideWithPieces[]} */
let sides = [];

/**
 * @param {BoardPosition} position
 * @param {string} text The position with its moves.
 * @param {AbortSignal} signal
 */
export async function showEngine(position, text, signal) {
  best = null;
  byId("mate-panel").hidden = true;
  byId("depth").textContent = "thinking…";
  byId("best-line").textContent = "";
  const verdict = await ask("evaluate", { position: text }, { signal });
  best = { position, uci: verdict.line[0] };
  gauge(verdict.value);
  byId("value").textContent = verdict.value.text;
  byId("depth").textContent = verdict.depth > 0 ? `depth ${verdict.depth}` : "";
  byId("best-line").textContent = verdict.text.split(" ").slice(0, 8).join(" ");
  if (position.moves.length === 0) return;

  const announced = (verdict.value.mate ?? 0) * (turnOf(position.fen) === "white" ? 1 : -1);
  const within = announced > 0 ? Math.min(announced, MATE_LENGTHS[1]) : MATE_LENGTHS[0];
  const { mate_in: length } = await ask(
    "mate",
    { position: position.fen, in: within, first: true, seconds: 1 },
    { signal },
  );
  if (length === null) return;
  let mate = await ask("mate", { position: position.fen, in: length, solution: true, seconds: 2 }, { signal });
  if (mate.solution && mate.mate_in && mate.mate_in < length)
    mate = await ask("mate", { position: position.fen, in: mate.mate_in, solution: true }, { signal });
  if (!mate.solution) return;
  byId("mate-title").textContent = `Mate in ${mate.mate_in}`;
  // The key matters more here than the set play and tries that problemists put before it.
  byId("mate").textContent = mate.solution.text.trim().split("\n\n").reverse().join("\n\n");
  byId("mate-panel").hidden = false;
}

function labelPieces() {
  const pieces = field("show-connectivity").checked ? sides.flatMap((side) => side.pieces) : [];
  resting.labels = Object.fromEntries(pieces.map(({ square, connectivity }) => [square, connectivity.toFixed(0)]));
  rest();
}

/**
 * @param {BoardPosition} position
 * @param {AbortSignal} signal
 */
export async function showConnectivity(position, signal) {
  const { white, black } = await ask("connectivity", { position: position.fen }, { signal });
  sides = [white, black];
  byId("connectivity").replaceChildren(
    row(["", "White", "Black"], "th"),
    row(["Connectivity", ...sides.map((side) => side.connectivity.toFixed(0))]),
    row(["Entropy (less is safer)", ...sides.map((side) => side.entropy.toFixed(0))]),
    row(["Legal moves", ...sides.map((side) => side.mobility)]),
  );
  labelPieces();
}

/**
 * @param {BoardPosition} position
 * @param {string | undefined} library
 * @param {(pgn: string, ply: number) => void} open
 * @param {AbortSignal} signal
 */
export async function showSimilar(position, library, open, signal) {
  const { known, cases } = await ask(
    "similar",
    { position: position.fen, with: library, top: 5, pgn: true },
    { signal },
  );
  const item = (/** @type {Case} */ found) => {
    const surname = (/** @type {string} */ name) => name.split(",")[0];
    const players = html("strong", {}, `${surname(found.white)} – ${surname(found.black)}`);
    const facts = [
      found.date?.match(/\d{4}/)?.[0],
      found.result.replaceAll("1/2", "½"),
      found.swapped && "colours swapped",
    ].filter(Boolean);
    const details = html("span", { class: "note" }, `${facts.join(", ")} · ${found.next.slice(0, 3).join(" ")}`);
    const button = html(
      "button",
      { type: "button", title: "Open this game" },
      html("span", { class: "alike" }, `${Math.round(100 * found.similarity)}%`),
      players,
      details,
    );
    button.addEventListener("click", () => open(found.pgn ?? "", found.ply));
    const squares = found.shared.slice(0, 3).flatMap((chunk) => chunk.match(/[a-h][1-8]/g) ?? []);
    const lit = squares.map((square) => (found.swapped ? square[0] + (9 - Number(square[1])) : square));
    return onPointing(html("li", {}, button), () => board.draw({ lit }), rest);
  };
  byId("similar").replaceChildren(...cases.map(item));
  const counted =
    known &&
    `${known.games.toLocaleString("en")} reached this very position: +${known.white_wins} =${known.draws} −${known.black_wins}`;
  byId("known").textContent = counted ?? (cases.length > 0 ? "" : "No game is like this one.");
}

field("show-connectivity").addEventListener("change", labelPieces);
onPointing(byId("best-line"), () => best && board.draw({ arrows: arrowOf(best.position, best.uci, "best") }), rest);
byId("best-line").addEventListener("click", () => {
  const move = board.moves.find(({ uci }) => uci === best?.uci);
  if (move) play(move);
});

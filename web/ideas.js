// An idea's line and each side's plans, as arrows and words.

import { byId, html, onPointing, percent } from "./dom.js";
import { board } from "./stage.js";

/** @import { Idea, Plan, Suggestion } from "./types.js" */
/** @import { Arrow } from "./board.js" */

/** More of a line would hide the board. */
const DRAWN_PLIES = 5;

/**
 * @param {string} uci
 * @param {Arrow["kind"]} kind
 * @returns {Arrow}
 */
export const arrow = (uci, kind, weight = 0.5) => ({ from: uci.slice(0, 2), to: uci.slice(2, 4), weight, kind });

/**
 * The arrows of an idea, but for the move that it explains.
 * @param {Idea | undefined} idea
 * @param {string} played
 */
export function arrowsOf(idea, played) {
  const line = (idea?.line ?? []).slice(0, DRAWN_PLIES).map((uci, ply) => ({ uci, isOwn: ply % 2 === 0 }));
  if (idea?.move) line.push({ uci: idea.move, isOwn: !["defence", "prophylaxis", "escape"].includes(idea.kind) });
  return line.filter(({ uci }) => uci !== played).map(({ uci, isOwn }) => arrow(uci, isOwn ? "own" : "theirs", 0.1));
}

/**
 * @param {Suggestion} suggestion
 * @param {() => void} rest What the board goes back to.
 */
export function showPlans({ opening, structure, plans }, rest) {
  const side = (/** @type {string} */ name, /** @type {Plan[]} */ own = []) =>
    own.map(({ text, moves, share, games }) => {
      const words = html("span", {}, `${name}: ${text} `, html("span", { class: "note" }, `(${games}\u00a0games)`));
      const item = html("li", { tabindex: 0 }, html("span", { class: "weight" }, percent(share)), words);
      return onPointing(item, () => board.draw({ arrows: moves.map((uci) => arrow(uci, "own")) }), rest);
    });
  const items = [...side("White", plans?.white), ...side("Black", plans?.black)];
  byId("plans-panel").hidden = !opening && !structure && items.length === 0;
  byId("structure").textContent = structure ?? "";
  const legend = items.length > 0 ? "How often masters went on to play these within ten moves:" : "";
  byId("opening").textContent = (opening ? `${opening.name} (${opening.eco}). ` : "") + legend;
  byId("plans").replaceChildren(...items);
}

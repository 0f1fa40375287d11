// The likely moves as bars and arrows, and the point and the reasons of the one that is pointed at.

import { report } from "./api.js";
import { byId, html, onPointing, percent } from "./dom.js";
import { arrowsOf } from "./ideas.js";
import { board, play } from "./stage.js";

/** @import { Explained, Ranked, BoardPosition, Reason } from "./types.js" */
/** @import { Arrow } from "./board.js" */

export const LISTED = 6;
/** A move that is less likely than this gets no arrow. */
const FAINTEST = 0.04;

/** @type {{ arrows: Arrow[], labels: Record<string, string> }} What the board shows while nothing is pointed at. */
export const resting = { arrows: [], labels: {} };
export const rest = () => board.draw(resting);

/**
 * @param {BoardPosition} position
 * @param {string} uci
 * @param {Arrow["kind"]} kind
 * @returns {Arrow[]}
 */
export function arrowOf(position, uci, kind, weight = 0.6) {
  const { from, to } = position.moves.find((move) => move.uci === uci) ?? {};
  return from && to ? [{ from, to, weight, kind }] : [];
}

/**
 * @param {Ranked} choice
 * @param {(squares: string[]) => void} light
 */
function listReasons(choice, light) {
  const item = (/** @type {Reason} */ { squares, text, weight }) => {
    const size = html(
      "span",
      { class: weight > 0 ? "weight for" : "weight against" },
      `${weight > 0 ? "+" : "−"}${Math.abs(weight).toFixed(1)}`,
    );
    return onPointing(html("li", { tabindex: 0 }, size, html("span", {}, text)), () => light(squares), rest);
  };
  byId("reasons-title").textContent = `Why ${choice.san}`;
  byId("reasons").replaceChildren(...(choice.reasons ?? []).map(item));
  if (!choice.reasons?.length) byId("reasons").append(html("li", { class: "note" }, "No chunk stands out."));
}

/**
 * @param {BoardPosition} position
 * @param {Ranked[]} choices Best first.
 * @param {(uci: string) => Promise<Explained>} explained
 */
export function showLikely(position, choices, explained) {
  const list = byId("likely");
  /** @type {Element | null} */
  let pointed = null;
  const hadFocus = list.contains(document.activeElement);
  const items = choices.slice(0, LISTED).map((choice) => {
    const light = (/** @type {string[]} */ lit) =>
      board.draw({ lit, arrows: arrowOf(position, choice.uci, "pointed") });
    const explain = async () => {
      for (const other of list.children) other.classList.toggle("explained", other === item);
      listReasons(choice, light);
      byId("point").textContent = "";
      const { point, ideas } = await explained(choice.uci);
      if (!item.isConnected || !item.classList.contains("explained")) return;
      byId("point").textContent = point;
      const arrows = [...arrowOf(position, choice.uci, "pointed"), ...arrowsOf(ideas[0], choice.uci)];
      const draw = () => board.draw({ lit: ideas[0]?.squares, arrows });
      [byId("point").onpointerenter, byId("point").onpointerleave] = [draw, rest];
      if (pointed === item) draw();
    };
    const point = () => {
      pointed = item;
      light([]);
      explain().catch(report);
    };
    const leave = () => {
      pointed = null;
      rest();
    };
    const bar = html("span", { class: "bar" });
    bar.style.setProperty("--share", `${100 * choice.probability}%`);
    const button = html(
      "button",
      { type: "button" },
      html("strong", {}, choice.san),
      bar,
      html("span", {}, percent(choice.probability)),
    );
    const item = onPointing(html("li", {}, button), point, leave);
    // A finger cannot point without pressing, so its first tap only explains.
    let isExplaining = false;
    button.addEventListener(
      "pointerdown",
      (event) => (isExplaining = event.pointerType === "touch" && item.dataset.tapped !== "yes"),
    );
    button.addEventListener("click", () => {
      for (const other of items) other.item.dataset.tapped = other.item === item ? "yes" : "";
      const move = position.moves.find(({ uci }) => uci === choice.uci);
      if (isExplaining) point();
      else if (move && board.moves === position.moves) play(move);
    });
    return { item, button, explain };
  });
  list.replaceChildren(...items.map(({ item }) => item));
  byId("reasons-title").textContent = position.ending ? `The game is over: ${position.ending}.` : "";
  byId("reasons").replaceChildren();
  byId("point").textContent = "";
  const drawn = choices.slice(0, LISTED).filter(({ probability }) => probability >= FAINTEST);
  resting.arrows = drawn.flatMap(({ uci, probability }) => arrowOf(position, uci, "likely", probability));
  rest();
  items[0]?.explain().catch(report);
  if (hadFocus) items[0]?.button.focus({ preventScroll: true });
}

// The list of moves, with variations and comments.

import { byId, html } from "./dom.js";
import { numberOf } from "./tree.js";

/** @import { Ply, Tree } from "./tree.js" */

/** @type {Record<string, string>} */
const KINDS = { "?!": "mistake", "?": "mistake", "??": "blunder", "!": "good", "!!": "good" };
/** Variations deeper than this are not listed. */
const DEEPEST = 40;

/**
 * @param {Tree} tree
 * @param {(ply: Ply) => void} go
 */
export function listMoves(tree, go) {
  const list = byId("moves");
  const hadFocus = list.contains(document.activeElement);

  /**
   * @param {Ply} ply
   * @param {boolean} isNumbered
   */
  const button = (ply, isNumbered) => {
    const [number, isCurrent] = [numberOf(ply), ply === tree.current];
    // One stop for the Tab key is enough, since the arrow keys go through the moves.
    const attributes = {
      type: "button",
      class: KINDS[ply.glyph] ?? "",
      "aria-current": String(isCurrent),
      tabindex: isCurrent ? 0 : -1,
    };
    const element = html(
      "button",
      attributes,
      (isNumbered || number.endsWith(".")) && html("span", {}, number),
      ply.move.san + ply.glyph,
    );
    element.addEventListener("click", () => go(ply));
    return element;
  };

  /**
   * @param {Ply} first
   * @param {number} depth
   * @returns {HTMLElement[]}
   */
  const line = (first, depth) => {
    const parts = [];
    for (let ply = first, isNumbered = true; ply; ply = ply.next[0]) {
      const siblings = ply.parent?.next ?? [];
      const variations = siblings[0] === ply && depth < DEEPEST ? siblings.slice(1) : [];
      parts.push(button(ply, isNumbered));
      if (ply.comment) parts.push(html("span", { class: "comment" }, ply.comment));
      parts.push(...variations.map((other) => html("div", { class: "variation" }, ...line(other, depth + 1))));
      isNumbered = variations.length > 0 || ply.comment !== "";
    }
    return parts;
  };

  const parts = line(tree.root.next[0], 0);
  list.replaceChildren(...(parts.length > 0 ? parts : [html("p", { class: "note" }, "No move yet.")]));
  byId("game-title").textContent = tree.title;
  const current = list.querySelector('[aria-current="true"]');
  if (!(current instanceof HTMLElement)) return;
  list.scrollTop = current.offsetTop - list.clientHeight / 2;
  if (hadFocus) current.focus({ preventScroll: true });
}

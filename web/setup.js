// Setting up a position, piece by piece.

import { report } from "./api.js";
import { pieceImage, pieceName, piecesOf, placementOf } from "./board.js";
import { byId, field, html, onClick } from "./dom.js";
import { explore, load } from "./explore.js";
import { board, enter, leave } from "./stage.js";
import { START } from "./tree.js";

/** Each castling right, with the king and the rook that it needs. */
const CASTLING = { K: ["Ke1", "Rh1"], Q: ["Ke1", "Ra1"], k: ["ke8", "rh8"], q: ["ke8", "ra8"] };

/** @type {Map<string, string>} */
let pieces = new Map();
let brush = "P";

/** @param {Map<string, string>} next */
function place(next) {
  pieces = next;
  byId("setup-error").textContent = "";
  board.show({ fen: placementOf(pieces), from: null, to: null, san: "" });
}

function fen() {
  const isThere = (/** @type {string} */ placed) => pieces.get(placed.slice(1)) === placed[0];
  const rights = Object.entries(CASTLING).filter(
    ([, needs]) => field("setup-castling").checked && needs.every(isThere),
  );
  return `${placementOf(pieces)} ${field("setup-turn").value} ${rights.map(([right]) => right).join("") || "-"} - 0 1`;
}

const buttons = [..."KQRBNPkqrbnp"].map((letter) => {
  const button = html(
    "button",
    { type: "button", "aria-label": pieceName(letter), "aria-pressed": String(letter === brush) },
    pieceImage(letter),
  );
  button.addEventListener("click", () => {
    brush = letter;
    for (const other of buttons) other.setAttribute("aria-pressed", String(other === button));
  });
  return button;
});
byId("palette").append(...buttons);

onClick("set-up", () => {
  leave();
  document.body.dataset.view = "setup";
  field("setup-turn").value = explore.tree.current.move.fen.split(" ")[1];
  place(piecesOf(explore.tree.current.move.fen));
  board.onSquare = (square) => {
    if (pieces.get(square) === brush) pieces.delete(square);
    else pieces.set(square, brush);
    place(pieces);
  };
  buttons[0].focus();
});
onClick("setup-clear", () => place(new Map()));
onClick("setup-start", () => place(piecesOf(START)));
onClick("setup-cancel", () => enter(explore));
onClick("setup-done", () => load(fen()).catch((error) => report(error, "setup-error")));

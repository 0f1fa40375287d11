// The board: pieces, marks and arrows, and moving by drag, by click and by keyboard.

import { html, svg } from "./dom.js";

/** @import { BoardMove } from "./types.js" */
/** @typedef {{ from: string, to: string, weight: number, kind: "likely" | "pointed" | "best" | "mistake" | "own" | "theirs" }} Arrow */
/** @typedef {{ arrows?: Arrow[], lit?: string[], labels?: Record<string, string> }} Overlay */

const LETTERS = "PNBRQKpnbrqk";
const NAMES = ["pawn", "knight", "bishop", "rook", "queen", "king"];
const SQUARES = [..."87654321"].flatMap((rank) => [..."abcdefgh"].map((file) => file + rank));
/** @type {Record<string, [number, number]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {string} letter */
export const pieceName = (letter) =>
  `${LETTERS.indexOf(letter) < 6 ? "white" : "black"} ${NAMES[LETTERS.indexOf(letter) % 6]}`;

/** @param {string} letter */
export const pieceImage = (letter) =>
  svg(
    "svg",
    { viewBox: "0 0 48 48", class: "piece", "aria-hidden": "true" },
    svg("use", { href: `#piece${LETTERS.indexOf(letter)}` }),
  );

/**
 * The letter on each occupied square.
 * @param {string} fen
 * @returns {Map<string, string>}
 */
export function piecesOf(fen) {
  const letters = fen
    .split(" ")[0]
    .replaceAll("/", "")
    .replace(/\d/g, (run) => ".".repeat(Number(run)));
  return new Map(SQUARES.flatMap((square, index) => (letters[index] === "." ? [] : [[square, letters[index]]])));
}

/** @param {Map<string, string>} pieces */
export function placementOf(pieces) {
  const letters = SQUARES.map((square, index) => (index % 8 || !index ? "" : "/") + (pieces.get(square) ?? ".")).join(
    "",
  );
  return letters.replace(/\.+/g, (run) => String(run.length));
}

export class Board {
  /** @type {BoardMove[]} The moves that may be made. */
  moves = [];
  /** @type {(move: BoardMove) => void} */
  onMove = () => {};
  /** @type {((square: string) => void) | null} Takes the place of moving, while a position is set up. */
  onSquare = null;
  isFlipped = false;
  /** @type {Map<string, string>} */
  #pieces = new Map();
  /** @type {Overlay} */
  #overlay = {};
  /** @type {string | null} */
  #selected = null;
  #squares = new Map(
    SQUARES.map((square) => [square, html("div", { role: "button", "data-square": square, tabindex: -1 })]),
  );
  #grid = html("div", {
    class: "squares",
    role: "group",
    "aria-label": "Board. Arrow keys move about, and Enter picks a square.",
  });
  #arrows = svg("svg", { viewBox: "0 0 8 8", class: "arrows", "aria-hidden": "true" });
  #chooser = html("div", { class: "promotion", role: "group", "aria-label": "Promote to", hidden: "" });

  /** @param {HTMLElement} holder */
  constructor(holder) {
    holder.append(this.#grid, this.#arrows, this.#chooser);
    this.#grid.addEventListener("pointerdown", (event) => this.#press(event));
    this.#grid.addEventListener("keydown", (event) => this.#key(event));
    // Assistive software clicks without a pointer.
    this.#grid.addEventListener("click", (event) => event.detail === 0 && this.#pick(this.#squareOf(event.target)));
    this.#chooser.addEventListener("keydown", (event) => event.key === "Escape" && this.#closeChooser());
    this.#chooser.addEventListener("pointerdown", (event) => event.target === this.#chooser && this.#closeChooser());
    this.#cell("e2").tabIndex = 0;
    this.flip(false);
  }

  flip(isFlipped = !this.isFlipped) {
    this.isFlipped = isFlipped;
    for (const [index, square] of (isFlipped ? SQUARES.toReversed() : SQUARES).entries()) {
      const cell = this.#cell(square);
      cell.classList.toggle("dark", (index + (index >> 3)) % 2 === 1);
      cell.dataset.file = index >= 56 ? square[0] : "";
      cell.dataset.rank = index % 8 === 0 ? square[1] : "";
      this.#grid.append(cell);
    }
    this.draw(this.#overlay);
  }

  /**
   * Shows the position after a move, with no move allowed until `moves` is set.
   * @param {Pick<BoardMove, "fen" | "from" | "to" | "san">} move
   */
  show({ fen, from, to, san }, slides = false) {
    this.#pieces = piecesOf(fen);
    this.moves = [];
    this.#selected = null;
    this.#chooser.hidden = true;
    const checked = /[+#]$/.test(san) && (fen.includes(" w ") ? "K" : "k");
    for (const [square, cell] of this.#squares) {
      const letter = this.#pieces.get(square);
      cell.replaceChildren(...(letter ? [pieceImage(letter)] : []));
      cell.setAttribute("aria-label", letter ? `${square}, ${pieceName(letter)}` : square);
      cell.classList.toggle("last", square === from || square === to);
      cell.classList.toggle("check", letter === checked);
    }
    this.draw({});
    if (slides && from && to && !matchMedia("(prefers-reduced-motion)").matches) {
      const [[x, y], [toX, toY]] = [this.#place(from), this.#place(to)];
      const frames = { transform: [`translate(${100 * (x - toX)}%, ${100 * (y - toY)}%)`, "none"] };
      this.#cell(to).firstElementChild?.animate(frames, { duration: 160, easing: "ease-out" });
    }
  }

  /** @param {Overlay} overlay */
  draw(overlay) {
    this.#overlay = overlay;
    const targets = this.moves.filter(({ from }) => from === this.#selected).map(({ to }) => to);
    for (const [square, cell] of this.#squares) {
      cell.classList.toggle("lit", overlay.lit?.includes(square) ?? false);
      cell.classList.toggle("target", targets.includes(square));
      cell.setAttribute("aria-pressed", String(square === this.#selected));
    }
    const labels = Object.entries(overlay.labels ?? {}).map(([square, text]) => {
      const [x, y] = this.#place(square);
      const width = 0.12 + 0.13 * text.length;
      const tag = svg("rect", { x: x + 0.98 - width, y: y + 0.02, width, height: 0.28, rx: 0.08 });
      return svg("g", { class: "label" }, tag, svg("text", { x: x + 0.98 - width / 2, y: y + 0.235 }, text));
    });
    this.#arrows.replaceChildren(...(overlay.arrows ?? []).map((arrow) => this.#arrow(arrow)), ...labels);
  }

  /** @param {Arrow} arrow */
  #arrow({ from, to, weight, kind }) {
    const [[x, y], [toX, toY]] = [this.#place(from), this.#place(to)];
    const [length, half] = [Math.hypot(toX - x, toY - y) - 0.08, 0.035 + 0.085 * Math.sqrt(weight)];
    const [neck, wing] = [length - 0.16 - 2.2 * half, 0.06 + 2 * half];
    const turn = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
    const d = `M0.3 ${-half}H${neck}V${-wing}L${length} 0L${neck} ${wing}V${half}H0.3z`;
    return svg("path", { d, class: kind, transform: `translate(${x + 0.5} ${y + 0.5}) rotate(${turn})` });
  }

  /** @param {string} square */
  #cell(square) {
    return /** @type {HTMLElement} */ (this.#squares.get(square));
  }

  /**
   * A square's column and row, from the top left.
   * @param {string} square
   */
  #place(square) {
    const index = this.isFlipped ? 63 - SQUARES.indexOf(square) : SQUARES.indexOf(square);
    return [index % 8, index >> 3];
  }

  /** @param {EventTarget | null} target */
  #squareOf(target) {
    return (target instanceof Element && target.closest("[data-square]")?.getAttribute("data-square")) || null;
  }

  /**
   * Moves the selected piece to a square if it can go there, or else selects the piece that stands there.
   * @param {string | null} square
   */
  #pick(square) {
    if (square && this.onSquare) return this.onSquare(square);
    const choices = this.moves.filter(({ from, to }) => from === this.#selected && to === square);
    const canMove = square !== this.#selected && this.moves.some(({ from }) => from === square);
    this.#selected = canMove && choices.length === 0 ? square : null;
    this.draw(this.#overlay);
    if (choices.length === 1) this.onMove(choices[0]);
    else if (choices.length > 1) this.#choose(choices);
  }

  /** @param {BoardMove[]} promotions */
  #choose(promotions) {
    const buttons = [..."qnrb"]
      .flatMap((role) => promotions.filter(({ uci }) => uci.endsWith(role)))
      .map((move) => {
        const letter = piecesOf(move.fen).get(move.to ?? "") ?? "Q";
        const button = html("button", { type: "button", "aria-label": pieceName(letter) }, pieceImage(letter));
        button.addEventListener("click", () => this.onMove(move));
        return button;
      });
    this.#chooser.replaceChildren(...buttons);
    this.#chooser.hidden = false;
    buttons[0].focus();
  }

  #closeChooser() {
    this.#chooser.hidden = true;
  }

  /** @param {PointerEvent} press */
  #press(press) {
    const square = this.#squareOf(press.target);
    if (!square || press.button !== 0) return;
    // The board takes the focus only from the keyboard, so that the arrow keys go on stepping through the game.
    press.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    const wasSelected = square === this.#selected;
    if (!wasSelected) this.#pick(square);
    const piece = this.#cell(square).firstElementChild;
    if (square !== this.#selected || !(piece instanceof SVGElement)) return;

    const [box, dragging] = [this.#cell(square).getBoundingClientRect(), new AbortController()];
    /** @param {PointerEvent} event */
    const follow = ({ clientX, clientY }) => {
      piece.classList.add("dragged");
      piece.style.translate = `${clientX - box.x - box.width / 2}px ${clientY - box.y - box.height / 2}px`;
    };
    /** @param {PointerEvent} event */
    const drop = (event) => {
      dragging.abort();
      piece.classList.remove("dragged");
      piece.style.translate = "";
      const target =
        event.type === "pointerup" ? this.#squareOf(document.elementFromPoint(event.clientX, event.clientY)) : null;
      if (target !== square || wasSelected) this.#pick(target);
    };
    addEventListener("pointermove", follow, { signal: dragging.signal });
    addEventListener("pointerup", drop, { signal: dragging.signal });
    addEventListener("pointercancel", drop, { signal: dragging.signal });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const [square, step] = [this.#squareOf(event.target), STEPS[event.key]];
    if (!square || !(step || ["Enter", " ", "Escape"].includes(event.key))) return;
    event.preventDefault();
    if (!step) return this.#pick(event.key === "Escape" ? null : square);
    const [x, y] = this.#place(square).map((line, axis) => Math.min(7, Math.max(0, line + step[axis])));
    const next = /** @type {HTMLElement} */ (this.#grid.children[8 * y + x]);
    for (const cell of this.#squares.values()) cell.tabIndex = cell === next ? 0 : -1;
    next.focus();
  }
}

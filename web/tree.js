// A game with its variations.

/** @import { GameTree, BoardMove } from "./types.js" */

/**
 * @typedef {object} Ply
 * @property {BoardMove} move At the root, only its FEN is set.
 * @property {Ply | null} parent
 * @property {Ply[]} next The main line first.
 * @property {string} glyph
 * @property {string} comment
 */

export const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/** @param {string} fen */
export const turnOf = (fen) => (fen.split(" ")[1] === "b" ? "black" : "white");

/**
 * A move's number with its dots.
 * @param {Ply} ply
 */
export function numberOf(ply) {
  const fen = ply.parent?.move.fen ?? START;
  return fen.split(" ")[5] + (turnOf(fen) === "white" ? "." : "…");
}

/**
 * The moves from the root to this one.
 * @param {Ply} last
 */
export function pathTo(last) {
  const path = [];
  for (let ply = last; ply.parent; ply = ply.parent) path.push(ply);
  return path.reverse();
}

/**
 * The main line after a move.
 * @param {Ply} first
 */
export function lineFrom(first) {
  const line = [];
  for (let ply = first.next[0]; ply; ply = ply.next[0]) line.push(ply);
  return line;
}

export class Tree {
  constructor(fen = START, title = "") {
    /** @type {Ply} */
    this.root = {
      move: { uci: "", san: "", from: null, to: null, fen },
      parent: null,
      next: [],
      glyph: "",
      comment: "",
    };
    this.current = this.root;
    this.title = title;
  }

  /** @param {GameTree} game */
  static of(game) {
    const tree = new Tree(game.fen, game.title.startsWith("? - ?") ? "" : game.title);
    /** @type {Ply[]} */
    const plies = [];
    for (const listed of game.moves) {
      const ply = tree.add(listed, listed.parent === null ? tree.root : plies[listed.parent]);
      ply.glyph = listed.glyph ?? "";
      // Clocks and values are for programs.
      ply.comment = listed.comments
        .join(" ")
        .replace(/\[%[^\]]*\]/g, "")
        .trim();
      plies.push(ply);
    }
    return tree;
  }

  /**
   * The move after `parent`, which is added unless it is there.
   * @param {BoardMove} move
   */
  add(move, parent = this.current) {
    const known = parent.next.find((ply) => ply.move.uci === move.uci);
    if (known) return known;
    /** @type {Ply} */
    const ply = { move, parent, next: [], glyph: "", comment: "" };
    parent.next.push(ply);
    return ply;
  }

  /** A position with the moves that led to it, as the server takes it. */
  position(ply = this.current) {
    const moves = pathTo(ply)
      .map(({ move }) => move.uci)
      .join(" ");
    if (this.root.move.fen === START) return moves || "startpos";
    return this.root.move.fen + (moves && ` moves ${moves}`);
  }

  /**
   * The way to a move, as PGN.
   * @param {Ply} last
   * @param {Record<string, string>} tags
   */
  pgn(last, tags = {}) {
    const { fen } = this.root.move;
    const all = Object.entries(fen === START ? tags : { ...tags, SetUp: "1", FEN: fen });
    const head = all.map(([name, value]) => `[${name} "${value.replace(/["\\]/g, "\\$&").replace(/\s/g, " ")}"]\n`);
    const moves = pathTo(last).map((ply, index) => {
      const number = numberOf(ply).replace("…", "...");
      return index === 0 || !number.endsWith("...") ? `${number} ${ply.move.san}` : ply.move.san;
    });
    const text = [...moves, tags.Result ?? "*"].join(" ").replace(/(.{1,79})(?: |$)/g, "$1\n");
    return `${head.join("")}\n${text}`;
  }
}

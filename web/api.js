// Asking the server, which has all the rules of chess.

import { byId } from "./dom.js";

/** @typedef {{ uci: string, san: string, from: string | null, to: string | null, fen: string }} Move */
/** @typedef {{ fen: string, check: boolean, ending: string | null, result: string, moves: Move[] }} Position */
/** @typedef {{ squares: string[], text: string, weight: number }} Reason */
/** @typedef {{ uci: string, san: string, probability: number, reasons: Reason[] }} Choice */
/** @typedef {{ text: string, mate: number | null, winning_chance: number }} Value */
/** @typedef {Move & { parent: number | null, comments: string[], glyph?: string }} ListedMove */
/** @typedef {{ title: string, result: string, fen: string, moves: ListedMove[], pgn: string }} Game */
/** @typedef {{ name: string, method: string, player: string[] | null, elo: number | null }} Knowledge */
/** @typedef {Record<string, string | number | boolean | undefined>} Options */

/**
 * @param {string} command
 * @param {Options} options
 * @param {{ signal?: AbortSignal, body?: string }} more
 * @returns {Promise<any>}
 */
export async function ask(command, options = {}, { signal, body } = {}) {
  const given = Object.entries(options).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value)]],
  );
  const method = body === undefined ? "GET" : "POST";
  const response = await fetch(`api/${command}?${new URLSearchParams(given)}`, { method, body, signal });
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  signal?.throwIfAborted();
  if (!response.ok) throw new Error(answer.error);
  byId("trouble").hidden = true;
  return answer;
}

/**
 * Shows a failure beside its field, or else at the top of the page. A request that was called off is none.
 * @param {unknown} error
 * @param {string} where
 */
export function report(error, where = "trouble") {
  if (error instanceof DOMException && error.name === "AbortError") return;
  const isGone = error instanceof TypeError && /fetch|network|load/i.test(error.message);
  const message = error instanceof Error ? error.message : String(error);
  byId(where).textContent = isGone ? "The server does not answer. Is degroot still running?" : message;
  byId(where).hidden = false;
}

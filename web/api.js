// Asking the server, which has all the rules of chess.

import { byId } from "./dom.js";

/** @import { Answers } from "./types.js" */
/** @typedef {Record<string, string | number | boolean | undefined>} Options */

/**
 * @template {keyof Answers} Command
 * @param {Command} command
 * @param {Options} options
 * @param {{ signal?: AbortSignal, body?: string }} more
 * @returns {Promise<Answers[Command]>}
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

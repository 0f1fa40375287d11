// Review: a game, move by move.

import { ask, report } from "./api.js";
import { chanceChart } from "./charts.js";
import { byId, download, field, html, onClick, onSubmit, percent, row } from "./dom.js";
import { arrow, arrowsOf } from "./ideas.js";
import { scale } from "./scale.js";
import { board, enter, gauge, go, knowledge } from "./stage.js";
import { Tree, lineFrom, numberOf } from "./tree.js";

/** @import { Answers, ReviewedMove } from "./types.js" */

/** @import { View } from "./stage.js" */
/** @import { Ply } from "./tree.js" */
/** @type {(Answers["review"] & { plies: Ply[] }) | null} The first of the plies is the start. */
let done = null;
let request = new AbortController();

/**
 * @param {Ply} ply
 * @param {Required<ReviewedMove>} move
 */
function judge(ply, move) {
  const tags = [done?.labels.kind[move.kind ?? ""], move.trap && "Trap"].flatMap((name) =>
    name ? [html("span", { class: `tag ${move.kind}` }, name)] : [],
  );
  byId("judged-move").replaceChildren(`${numberOf(ply)} ${move.san}${move.glyph ?? ""}`, ...tags);
  byId("judged-text").textContent = move.text || move.point;
  const figures = [
    [`Likely at ${move.elo}`, percent(move.probability ?? 0)],
    ["Points lost", move.cost.toFixed(0)],
    ["Best", move.best.san],
    [`Likeliest at ${move.stronger.elo}`, move.stronger.san],
  ];
  byId("judged-figures").replaceChildren(
    ...figures.map(([name, figure]) => html("div", {}, html("dt", {}, name), html("dd", {}, figure))),
  );
  const arrows = move.mistake ? [arrow(move.uci, "mistake"), arrow(move.best.uci, "best")] : [];
  board.draw({
    arrows: [...arrows, ...arrowsOf(move.ideas[0], move.uci)],
    lit: move.text ? move.ideas[0]?.squares : [],
  });
}

/** @type {View} */
export const reviewing = {
  name: "review",
  tree: new Tree(),
  isFlipped: false,
  show() {
    byId("judgement").hidden = byId("summary").hidden = !done;
    if (!done) return gauge(undefined);
    const { plies, moves, chart } = done;
    const index = plies.indexOf(this.tree.current);
    const move = moves[index - 1];
    gauge(move?.value);
    byId("chances").replaceChildren(chanceChart(chart, moves.length, index, (at) => go(plies[at])));
    if (move?.best) return judge(this.tree.current, /** @type {Required<ReviewedMove>} */ (move));
    byId("judged-move").textContent = index === 0 ? "The start" : "Not a move of the game";
    byId("judged-text").textContent = "Step through the game with the arrow keys, or go from mistake to mistake.";
    byId("judged-figures").replaceChildren();
  },
};

/** @param {number} direction */
function toMistake(direction) {
  const { plies = [], moves = [] } = done ?? {};
  const here = plies.indexOf(reviewing.tree.current);
  const mistakes = plies.filter((_, index) => moves[index - 1]?.mistake && direction * (index - here) > 0);
  go(mistakes.at(direction > 0 ? 0 : -1));
}

async function review() {
  request.abort();
  const { signal } = (request = new AbortController());
  byId("review-error").textContent = "";
  byId("review-status").textContent = "Reviewing…";
  const { games } = await ask("games", {}, { body: field("review-pgn").value, signal });
  const index = Math.min(Number(field("review-game").value), games.length - 1);
  field("review-game").replaceChildren(
    ...games.map(({ title }, value) => html("option", { value }, `${value + 1}. ${title}`)),
  );
  field("review-game").value = String(index);
  byId("review-choice").hidden = games.length === 1;

  const elo = field("review-elo").value || undefined;
  const options = { elo, scale: elo && scale(), with: knowledge(), pgn: true, html: true };
  const answer = await ask("review", options, { body: games[index].pgn, signal });
  const tree = Tree.of(games[index]);
  const plies = [tree.root, ...lineFrom(tree.root)];
  done = { ...answer, plies };
  answer.moves.forEach(({ glyph }, ply) => (plies[ply + 1].glyph = glyph ?? plies[ply + 1].glyph));
  const totals = answer.labels.summary.map(([key, name]) =>
    row([name, answer.summary.white[key], answer.summary.black[key]]),
  );
  byId("totals").replaceChildren(row(["", "White", "Black"], "th"), ...totals);
  byId("review-status").textContent = "";
  tree.current = plies.find((_, ply) => answer.moves[ply - 1]?.mistake) ?? tree.root;
  reviewing.tree = tree;
  if (document.body.dataset.view === "review") enter(reviewing);
}

function start() {
  review().catch((error) => {
    if (!(error instanceof DOMException)) byId("review-status").textContent = "";
    report(error, "review-error");
  });
}

/**
 * @param {string} pgn
 * @param {number} elo
 */
export function reviewGame(pgn, elo) {
  field("review-pgn").value = pgn;
  field("review-elo").value = String(elo);
  enter(reviewing);
  start();
}

onSubmit("review-form", start);
field("review-game").addEventListener("change", start);
onClick("previous-mistake", () => toMistake(-1));
onClick("next-mistake", () => toMistake(1));
onClick("download-review", () => download("review.pgn", done?.pgn ?? ""));
onClick("download-report", () => download("review.html", done?.html ?? ""));

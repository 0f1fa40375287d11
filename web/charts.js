// The page's two charts. Lines differ in their dashes and carry their names, so that none needs colour.

import { percent, svg } from "./dom.js";

const DASHES = ["", "7 3", "2 3", "9 3 2 3"];

/**
 * How likely each move is, by rating.
 * @param {{ ratings: number[], moves: { san: string, probabilities: number[] }[] }} curves
 * @param {number} chosen
 */
export function ratingChart({ ratings, moves }, chosen) {
  const top = Math.min(1, Math.ceil(10 * Math.max(0.1, ...moves.flatMap((move) => move.probabilities))) / 10);
  const x = (/** @type {number} */ rating) => 34 + (216 * (rating - 1000)) / 1800;
  const y = (/** @type {number} */ probability) => 118 - (110 * probability) / top;
  const grid = [0, top / 2, top].flatMap((level) => [
    svg("path", { class: "grid", d: `M34 ${y(level)}H250` }),
    svg("text", { x: 29, y: y(level) + 3.5, "text-anchor": "end" }, `${Math.round(100 * level)}%`),
  ]);
  const ticks = [1000, 1600, 2200, 2800].map((rating) =>
    svg("text", { x: x(rating), y: 133, "text-anchor": "middle" }, String(rating)),
  );
  const ends = moves
    .map((move, index) => ({ move, index, height: y(move.probabilities.at(-1) ?? 0) }))
    .sort((a, b) => b.height - a.height);
  let free = Infinity;
  const lines = ends.map(({ move, index, height }) => {
    free = Math.min(height, free - 12);
    const points = move.probabilities.map((probability, at) => `${x(ratings[at])},${y(probability)}`).join(" ");
    const name = svg("text", { x: 255, y: Math.max(free, 6) + 4 }, move.san);
    return svg(
      "g",
      { class: `series series-${index}` },
      svg("polyline", { points, "stroke-dasharray": DASHES[index] }),
      name,
    );
  });
  const words = moves.map(
    ({ san, probabilities }) => `${san} from ${percent(probabilities[0])} to ${percent(probabilities.at(-1) ?? 0)}`,
  );
  const about = {
    viewBox: "0 0 304 138",
    class: "chart",
    role: "img",
    "aria-label": `From 1000 to 2800: ${words.join(", ")}`,
  };
  return svg("svg", about, ...grid, ...ticks, svg("path", { class: "cursor", d: `M${x(chosen)} 4V118` }), ...lines);
}

/**
 * White's winning chance along a game. A cross is a mistake, and a ring a move that few would find.
 * @param {{ chance: number, glyph: string }[]} points The first is the start.
 * @param {number} current
 * @param {(index: number) => void} go
 */
export function chanceChart(points, current, go) {
  const x = (/** @type {number} */ index) => 5 + (294 * index) / Math.max(1, points.length - 1);
  const y = (/** @type {number} */ chance) => 105 - chance;
  const curve = points.map(({ chance }, index) => `${x(index)},${y(chance)}`).join(" ");
  const marks = points.map(({ chance, glyph }, index) => {
    if (glyph === "!") return svg("circle", { class: "find", cx: x(index), cy: y(chance), r: 3.5 });
    return glyph && svg("path", { class: "cross", d: `M${x(index) - 3.5} ${y(chance) - 3.5}l7 7m0 -7l-7 7` });
  });
  const chart = svg(
    "svg",
    {
      viewBox: "0 0 304 110",
      class: "chart chances",
      role: "img",
      "aria-label": "White's winning chance after each move",
    },
    svg("rect", { class: "black", x: 5, y: 5, width: 294, height: 100 }),
    svg("polygon", { class: "white", points: `5,105 ${curve} 299,105` }),
    svg("path", { class: "grid", d: "M5 55H299" }),
    current >= 0 && svg("path", { class: "cursor", d: `M${x(current)} 1V109` }),
    ...marks,
  );
  chart.addEventListener("click", (event) => {
    const box = chart.getBoundingClientRect();
    const share = ((304 * (event.clientX - box.x)) / box.width - 5) / 294;
    go(Math.round(Math.min(1, Math.max(0, share)) * (points.length - 1)));
  });
  return chart;
}

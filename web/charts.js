// The page's two charts. Lines differ in their dashes and carry their names, so that none needs colour.

import { percent, svg } from "./dom.js";

const DASHES = ["", "7 3", "2 3", "9 3 2 3"];

/**
 * How likely each move is, by rating.
 * @param {import("./types.js").RatingCurves} curves
 * @param {number} chosen
 */
export function ratingChart({ ratings, moves }, chosen) {
  const top = Math.min(1, Math.ceil(10 * Math.max(0.1, ...moves.flatMap((move) => move.probabilities))) / 10);
  const [lowest, highest] = [Math.min(...ratings), Math.max(...ratings)];
  const x = (/** @type {number} */ rating) => 34 + (216 * (rating - lowest)) / (highest - lowest);
  const y = (/** @type {number} */ probability) => 118 - (110 * probability) / top;
  const grid = [0, top / 2, top].flatMap((level) => [
    svg("path", { class: "grid", d: `M34 ${y(level)}H250` }),
    svg("text", { x: 29, y: y(level) + 3.5, "text-anchor": "end" }, `${Math.round(100 * level)}%`),
  ]);
  const ticks = ratings
    .filter((_, place) => place % 6 === 0)
    .map((rating) => svg("text", { x: x(rating), y: 133, "text-anchor": "middle" }, String(rating)));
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
    "aria-label": `From ${lowest} to ${highest}: ${words.join(", ")}`,
  };
  return svg("svg", about, ...grid, ...ticks, svg("path", { class: "cursor", d: `M${x(chosen)} 4V118` }), ...lines);
}

/**
 * The review's chart of winning chances, with a cursor that a click moves.
 * @param {string} picture
 * @param {number} moves How many it shows.
 * @param {number} current 0 is the start.
 * @param {(index: number) => void} go
 */
export function chanceChart(picture, moves, current, go) {
  const chart = document.adoptNode(new DOMParser().parseFromString(picture, "image/svg+xml").documentElement);
  const plot = /** @type {SVGRectElement} */ (chart.querySelector("rect"));
  const x = plot.x.baseVal.value + (plot.width.baseVal.value * current) / Math.max(1, moves);
  if (current >= 0) chart.append(svg("path", { class: "cursor", d: `M${x} 1V109` }));
  chart.addEventListener("click", (event) => {
    const box = plot.getBoundingClientRect();
    go(Math.round(Math.min(1, Math.max(0, (event.clientX - box.x) / box.width)) * moves));
  });
  return chart;
}

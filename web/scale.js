// The rating scale that the user has chosen. Every rating on the page is on it.

import { byId, field, html } from "./dom.js";

/** @type {import("./types.js").ScaleInfo[]} */
const scales = [];

export const scale = () => field("scale").value;

/**
 * Keeps the sliders to the ratings that the model tells apart.
 * @param {string | null | undefined} name
 */
export function chooseScale(name) {
  const chosen = scales.find((known) => known.name === name) ?? scales[0];
  field("scale").value = chosen.name;
  for (const id of ["elo", "play-elo"]) {
    [field(id).min, field(id).max] = chosen.range.map(String);
    byId(`${id}-shown`).textContent = field(id).value;
  }
}

/** @param {import("./types.js").ServerInfo} info */
export function listScales(info) {
  scales.push(...info.scales);
  byId("scale").append(...scales.map(({ name, label }) => html("option", { value: name }, label)));
  chooseScale(info.scale ?? (info.elo ? null : localStorage.getItem("scale")));
}

field("scale").addEventListener("change", () => {
  localStorage.setItem("scale", scale());
  chooseScale(scale());
});

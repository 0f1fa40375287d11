// Starts the page: its views, its theme, and the position in its address.

import { ask, report } from "./api.js";
import { byId, field, html, onClick } from "./dom.js";
import { explore, load, loaded } from "./explore.js";
import { playing } from "./play.js";
import { reviewing } from "./review.js";
import { chooseScale, listScales } from "./scale.js";
import "./setup.js";
import { enter, go } from "./stage.js";

const root = document.documentElement;
root.dataset.theme = localStorage.getItem("theme") ?? "";
onClick("theme", () => {
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
});

for (const view of [explore, playing, reviewing]) onClick(`view-${view.name}`, () => enter(view));
for (const id of ["knowledge", "scale"]) {
  field(id).addEventListener("change", () => (document.body.dataset.view === "setup" ? null : go()));
}

async function followAddress() {
  const address = new URLSearchParams(location.search);
  if (loaded.some(({ name }) => name === address.get("with"))) field("knowledge").value = address.get("with") ?? "";
  if (address.has("elo") || address.has("scale")) chooseScale(address.get("scale"));
  field("elo").value = address.get("elo") ?? field("elo").value;
  const position = address.get("position") || "startpos";
  await load(position).catch((error) => {
    field("pasted").value = position;
    report(error, "paste-error");
    enter(explore);
  });
}

try {
  const info = await ask("info");
  loaded.push(...info.knowledge);
  for (const id of ["knowledge", "play-with"]) {
    byId(id).append(
      ...loaded.map(({ name, method, player }) =>
        html("option", { value: name }, `${name} (${player?.[0] ?? method})`),
      ),
    );
  }
  listScales(info);
  field("elo").value = String(info.elo ?? field("elo").value);
  addEventListener("popstate", followAddress);
  await followAddress();
} catch (error) {
  report(error);
}

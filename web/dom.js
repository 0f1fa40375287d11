// Making and finding elements. Text only ever enters the page as text.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 * @returns {E}
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children.flatMap((child) => (child ? [child] : [])));
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * An input, a select or a text area.
 * @param {string} id
 */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @param {string} id
 * @param {() => unknown} action
 */
export const onClick = (id, action) => byId(id).addEventListener("click", action);

/**
 * @param {string} id
 * @param {() => unknown} action
 */
export function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/**
 * Calls `show` while an element is pointed at or has the focus, and `hide` afterwards.
 * @param {HTMLElement} element
 * @param {() => void} show
 * @param {() => void} hide
 */
export function onPointing(element, show, hide) {
  for (const name of ["pointerenter", "focusin"]) element.addEventListener(name, show);
  for (const name of ["pointerleave", "focusout"]) element.addEventListener(name, hide);
  return element;
}

/**
 * A row of a table, whose first cell is its heading.
 * @param {(string | number)[]} cells
 * @param {string} tag
 */
export const row = ([heading, ...cells], tag = "td") =>
  html("tr", {}, html("th", {}, String(heading)), ...cells.map((cell) => html(tag, {}, String(cell))));

/** @param {number} probability */
export const percent = (probability) => (probability < 0.01 ? "<1%" : `${Math.round(100 * probability)}%`);

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const url = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

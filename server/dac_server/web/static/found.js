// A table of a source, and the results of a search.

import { h } from "./dom.js";

const MOST = 100; // The server sends one more if there are others.
const figure = (cell) => /^[^\p{L}]*\d[^\p{L}]*$/u.test(cell) && "figure";

export function grid({ sheet, title, letters, header, rows }, pickable) {
  const cell = (item) => (text, n) => h("td", { class: [figure(text), item.columns.includes(n) && "meant"].filter(Boolean).join(" ") }, text);
  const row = (item) => pickable(item, {}, h("th", { scope: "row" }, String(item.number)), item.cells.map(cell(item)));
  const heads = (texts, kind) => h("tr", { class: kind }, h("td"), texts.map((text, n) => h(text ? "th" : "td", { scope: text && "col", class: figure(rows[0].cells[n]) }, text)));
  return h(
    "table",
    {},
    (sheet || title) && h("caption", {}, sheet && h("b", {}, `Sheet ${sheet} `), title),
    h("thead", {}, letters && heads(letters, "letters"), header.some(Boolean) && heads(header)),
    h("tbody", {}, rows.map(row)),
  );
}

export function hits(words, found, show) {
  const hit = (p) => h("li", {}, h("button", { click: () => show(p) }, h("b", {}, p.where), h("span", {}, p.pieces.map(([text, marked]) => (marked ? h("mark", {}, text) : text)))));
  const [matches, related] = [true, false].map((match) => found.filter((p) => p.match === match));
  const number = matches.length > MOST ? `The first ${MOST} matches` : `${matches.length} ${matches.length === 1 ? "match" : "matches"}`;
  return h(
    "div",
    { class: "hits" },
    h("h2", {}, matches.length ? `${number} for “${words}”` : `No source has “${words}”.`),
    h("ul", { id: "matches" }, matches.slice(0, MOST).map(hit)),
    related.length > 0 && [h("h2", {}, "Related, with only some of the words"), h("ul", { id: "related" }, related.map(hit))],
  );
}

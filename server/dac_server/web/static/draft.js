// The draft, with each sentence marked by its verdict.

import { $, differs, fill, h } from "./dom.js";
import { changed, described, FILTERS, noted, sign, signed } from "./sentences.js";

const elements = new Map();

export function drawDraft({ draft, selected, filter }, select) {
  const files = draft.files ?? [];
  if (differs($("draft"), files.map((file) => [file.name, file.blocks]))) {
    elements.clear();
    const slots = (keys) => keys.map((key) => [slot(key, select), " "]);
    const parts = files.map((file, n) => [
      n > 0 && h("p", { class: "file" }, file.name),
      file.blocks.map((item) => block(item, slots)),
    ]);
    fill($("draft"), parts);
  }
  for (const sentence of draft.sentences ?? []) {
    const dimmed = filter !== "all" && !FILTERS[filter].has(sentence);
    mark(elements.get(sentence.key), sentence, sentence.key === selected, dimmed);
  }
}

export function reveal(key, focus) {
  const element = elements.get(key);
  if (focus) element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: "nearest" });
}

function slot(key, select) {
  // Dragging over words to copy them is not a click.
  const click = () => getSelection().isCollapsed && select(key);
  elements.set(key, h("span", { role: "button", click }));
  return elements.get(key);
}

function block(item, slots) {
  if (item.kind === "table") {
    const row = (cells, n) => h("tr", {}, cells.map((keys) => h(n ? "td" : "th", {}, slots(keys))));
    return h("div", { class: "wide" }, h("table", {}, item.rows.map(row)));
  }
  const tag = item.kind === "heading" ? `h${item.level + 1}` : { code: "pre", quote: "blockquote" }[item.kind];
  return h(tag ?? "p", { class: `is-${item.kind}`, "data-bullet": item.bullet }, item.text, slots(item.sentences));
}

function mark(element, sentence, selected, dimmed) {
  if (!differs(element, [sentence, selected, dimmed])) return;
  const { verdict, decision, runs, text } = sentence;
  const classes = ["sentence", verdict, decision?.action, signed(sentence) && "signed", dimmed && "dimmed"];
  element.className = classes.filter(Boolean).join(" ");
  element.tabIndex = selected ? 0 : -1;
  element.setAttribute("aria-current", selected);
  element.setAttribute("aria-label", `${described(sentence)}: ${text}`);
  const own = decision?.action ?? (!["skipped", "pending"].includes(verdict) && verdict);
  const signs = [own, changed(sentence) && "changed", noted(sentence) && "note"].filter(Boolean);
  fill(
    element,
    h("span", { class: "words" }, runs.map(([piece, styles]) => (styles ? h("span", { class: styles }, piece) : piece))),
    signs.length > 0 && h("span", { class: "signs", title: described(sentence) }, signs.map(sign)),
  );
}

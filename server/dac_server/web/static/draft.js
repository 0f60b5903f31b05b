// The draft, with each sentence marked by its verdict.

import { $, differs, fill, h, styled } from "./dom.js";
import { added, changed, described, FILTERS, noted, sign, signed } from "./sentences.js";

const elements = new Map();
let byKey = new Map();

export function drawDraft({ draft, selected, filter }, select) {
  const { title, files = [], order = [], sentences = [] } = draft;
  byKey = new Map(sentences.map((sentence) => [sentence.key, sentence]));
  const blocks = order.map(([file, n]) => ({ ...files[file].blocks[n], start: null }));
  if (differs($("draft"), [title, blocks])) {
    elements.clear();
    const slots = (keys) => keys.map((key) => [slot(key, select), " "]);
    // Screen readers want no gaps between the levels of headings, and drafts often have some.
    const outer = [];
    const rank = ({ kind, level = 0 }) => {
      if (!["title", "heading"].includes(kind)) return 0;
      while (outer.at(-1) >= level) outer.pop();
      return outer.push(level);
    };
    const all = [...(title ? [{ kind: "title", text: title, sentences: [] }] : []), ...blocks];
    fill($("draft"), all.map((item) => (item.kind === "table" ? table(item, slots) : block(item, rank(item), slots))));
  }
  for (const sentence of sentences) {
    const dimmed = filter !== "all" && !FILTERS[filter].has(sentence);
    if (elements.has(sentence.key)) mark(elements.get(sentence.key), sentence, sentence.id === selected?.id, dimmed);
  }
}

export function reveal(key, focus) {
  const element = elements.get(key);
  if (focus) element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: "nearest" });
}

function slot(key, select) {
  // Dragging over words to copy them is not a click.
  const click = () => getSelection().isCollapsed && select(byKey.get(key));
  elements.set(key, h("span", { role: "button", click }));
  return elements.get(key);
}

function table({ rows, widths, texts, header }, slots) {
  const cell = (keys, n, at) => h(n < header && keys.length ? "th" : "td", { colspan: widths[n][at] }, slots(keys), texts[n][at]);
  return h("div", { class: "wide" }, h("table", {}, rows.map((cells, n) => h("tr", {}, cells.map((keys, at) => cell(keys, n, at))))));
}

function block({ kind, level, bullet, depth, text, sentences }, rank, slots) {
  const tag = rank ? `h${Math.min(rank + 1, 6)}` : ({ code: "pre", quote: "blockquote" }[kind] ?? "p");
  const element = h(tag, { class: `is-${kind}`, "data-level": level }, bullet && h("span", { class: "bullet" }, bullet, " "), text, slots(sentences));
  if (depth) element.style.setProperty("--depth", depth);
  return element;
}

function mark(element, sentence, selected, dimmed) {
  if (!differs(element, [sentence, selected, dimmed])) return;
  const { verdict, decision, runs } = sentence;
  const classes = ["sentence", verdict, decision?.action, signed(sentence) && "signed", dimmed && "dimmed"];
  element.className = classes.filter(Boolean).join(" ");
  element.tabIndex = selected ? 0 : -1;
  element.setAttribute("aria-current", selected);
  element.setAttribute("aria-label", `${described(sentence)}: ${runs.map(([piece]) => piece).join("").trim()}`);
  const own = decision?.action ?? (!["skipped", "pending"].includes(verdict) && verdict);
  const signs = [own, changed(sentence) && "changed", added(sentence) && "added", noted(sentence) && "note"].filter(Boolean);
  fill(
    element,
    h("span", { class: "words" }, styled(runs)),
    signs.length > 0 && h("span", { class: "signs", title: described(sentence) }, signs.map(sign)),
  );
}

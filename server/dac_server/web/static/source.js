// The source beside the draft: a PDF's own page, a grid, or text, opened at the passage.

import { address, ask } from "./api.js";
import { $, count, differs, fill, h } from "./dom.js";

export class SourceView {
  #draft = "";
  #place = null; // The source, with the page or the offset on view.
  #passages = [];
  #asText = false;
  #turn = 0;
  #sha256 = "";
  #picked = new Set();

  constructor() {
    $("sources").addEventListener("change", () => {
      const source = $("sources").value;
      this.show(this.#passages.find((p) => p.source === source) ?? { source, start: 0 });
    });
    $("searching").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#search($("words").value);
    });
  }

  get attachment() {
    return { source: this.#place.source, sha256: this.#sha256, units: [...this.#picked] };
  }

  follow(name, { files, sources = [], revision }, sentence) {
    if (differs($("sources"), sources)) {
      const names = sources.map((path) => path.split("/").at(-1));
      const labels = new Set(names).size === names.length ? names : sources;
      const options = sources.map((value, n) => h("option", { value }, labels[n]));
      fill($("sources"), h("option", { value: "", hidden: "" }, "Choose a source"), options);
    }
    $("sources").hidden = $("searching").hidden = !sources.length;
    this.#draft = name;
    this.#passages = sentence?.nearest ? [sentence.nearest, ...sentence.evidence] : (sentence?.evidence ?? []);
    if (!differs($("viewer"), [name, revision, sentence?.key, sentence?.verdict, this.#passages])) return;
    if (this.#passages.length) this.show(this.#passages[0]);
    else if (!files) this.#say("");
    else if (!sources.length) this.#say("This draft has no sources yet. Drop a file on the page to add one.");
    else if (sentence?.verdict === "pending") this.#say("Looking for a passage…");
    else this.#say(`${sentence ? "No passage goes with this sentence. " : ""}Choose a source or search them all, then click a passage to attach it.`);
  }

  unpick() {
    this.#picked.clear();
    this.#drawPicks();
  }

  async show({ source, start, page }, marks = this.#passages) {
    const pdf = /\.pdf$/i.test(source);
    const place = { source, start, page: pdf ? (page ?? 1) : 0, marks };
    const query = {
      draft: this.#draft,
      source,
      at: start,
      page: this.#asText ? 0 : place.page,
      marks: marks.filter((p) => p.source === source).flatMap((p) => [p.start, p.end]),
    };
    const answer = await this.#load("source", query);
    if (!answer) return;
    this.#place = place;
    this.#sha256 = answer.sha256;
    $("sources").value = source;
    fill($("paging"), pdf && this.#paging(answer));
    fill($("viewer"), answer.parts ? this.#text(answer) : this.#page(answer, query));
    const units = [...$("viewer").querySelectorAll("[data-start]")];
    const target = units.find((unit) => Number(unit.dataset.start) === start) ?? $("viewer").querySelector(".marked");
    $("viewer").scrollTo(0, 0);
    if (start >= 0) target?.scrollIntoView({ block: "center", inline: "nearest" });
  }

  // An answer that comes after a later question is dropped. Until then the old view is veiled.
  async #load(route, query) {
    const turn = ++this.#turn;
    this.unpick();
    $("viewer").ariaBusy = "true";
    try {
      const answer = await ask(route, query);
      if (turn === this.#turn) $("viewer").ariaBusy = "false";
      return turn === this.#turn ? answer : null;
    } catch (error) {
      if (turn === this.#turn) this.#say(error.message);
      return null;
    }
  }

  #say(...content) {
    this.#turn++;
    this.unpick();
    $("viewer").ariaBusy = "false";
    $("sources").value = "";
    fill($("paging"));
    fill($("viewer"), typeof content[0] === "string" ? h("p", { class: "empty" }, content) : content);
  }

  async #search(words) {
    const found = await this.#load("search", { draft: this.#draft, words });
    if (!found) return;
    const hit = (p) => h("li", {}, h("button", { click: () => this.show(p, [p]) }, h("b", {}, p.where), h("span", {}, p.quote)));
    this.#say(found.length ? h("ul", { class: "hits" }, found.map(hit)) : `No source has “${words}”.`);
  }

  #paging({ pages }) {
    const place = this.#place;
    const go = (change) => () => this.show({ ...place, ...change }, place.marks);
    const turn = (by, label, sign) =>
      h("button", { class: "quiet", "aria-label": label, disabled: !(place.page + by >= 1 && place.page + by <= pages), click: go({ page: place.page + by, start: -1 }) }, sign);
    const toggle = () => {
      this.#asText = !this.#asText;
      const first = Number($("viewer").querySelector("[data-start]")?.dataset.start ?? 0);
      go({ start: place.start < 0 ? first : place.start })();
    };
    return [
      pages && [turn(-1, "Previous page", "‹"), `${place.page} / ${pages}`, turn(1, "Next page", "›")],
      h("button", { class: "quiet", click: toggle }, this.#asText ? "Page" : "Text"),
    ];
  }

  #unit(tag, { unit, start, marked }, attributes, ...children) {
    const pick = () => {
      if (!this.#picked.delete(unit)) this.#picked.add(unit);
      this.#drawPicks();
    };
    const keydown = (event) => event.key === "Enter" && pick();
    const own = { class: `unit${marked ? " marked" : ""}`, "data-unit": unit, "data-start": start, tabindex: 0 };
    return h(marked && tag === "span" ? "mark" : tag, { ...own, ...attributes, click: pick, keydown }, children);
  }

  #drawPicks() {
    for (const element of $("viewer").querySelectorAll(".unit")) {
      element.classList.toggle("picked", this.#picked.has(Number(element.dataset.unit)));
    }
    $("attaching").hidden = !this.#picked.size;
    fill($("picked"), `${count(this.#picked.size, "passage")} selected`);
  }

  #text({ parts, earlier, later }) {
    const { source, marks } = this.#place;
    const more = (start, label) => start !== null && h("button", { class: "more", click: () => this.show({ source, start }, marks) }, label);
    const figure = (cell) => /^[^\p{L}]*\d[^\p{L}]*$/u.test(cell) && "figure";
    const row = (item) => this.#unit("tr", item, {}, h("th", { scope: "row" }, String(item.number)), item.cells.map((cell) => h("td", { class: figure(cell) }, cell)));
    const grid = ({ header, rows }) => {
      const heads = header.map((cell, n) => h("th", { scope: "col", class: figure(rows[0].cells[n]) }, cell));
      return h("table", {}, h("thead", {}, h("tr", {}, h("td"), heads)), h("tbody", {}, rows.map(row)));
    };
    const paragraph = ({ where, units }) => h("p", { "data-where": where }, units.map((item) => [this.#unit("span", item, {}, item.text), " "]));
    return h("div", { class: "text" }, more(earlier, "Earlier"), parts.map((part) => (part.rows ? grid(part) : paragraph(part))), more(later, "Later"));
  }

  #page({ size, units, sha256 }, { draft, source, page }) {
    const box = (item, [left, top, right, bottom], n) => {
      const element = this.#unit("div", item, n ? { tabindex: -1, "aria-hidden": true } : { role: "button", "aria-label": item.text });
      element.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
      return element;
    };
    const picture = h("img", { src: address("picture", { draft, source, page, sha256 }), alt: `Page ${page} of ${source}` });
    const sheet = h("div", { class: "sheet" }, picture, units.map((item) => item.boxes.map((edges, n) => box(item, edges, n))));
    sheet.style.aspectRatio = size.join(" / ");
    const lost = units.filter((item) => item.marked && !item.boxes.length);
    return [lost.map((item) => h("p", { class: "lost" }, "On this page: ", h("mark", {}, item.text))), sheet];
  }
}

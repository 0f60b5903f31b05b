// The source beside the draft: a PDF's own page, a grid, or text, opened at the passage.

import { address, ask } from "./api.js";
import { $, count, differs, fill, h, toast } from "./dom.js";
import { grid, hits } from "./found.js";
import { keep, picks } from "./unsent.js";

export class SourceView {
  #draft = "";
  #place = null; // The source, with the page or the offset on view.
  #passages = [];
  #asText = false;
  #turn = 0;
  #sha256 = "";
  #entry = null; // Where the picks are kept.
  #most = 0;
  #removable = [];
  #sentence = null;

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

  follow(name, { files, sources = [], sourceStamps, removable = [], mostPicks }, sentence, entry) {
    [this.#entry, this.#most, this.#removable] = [entry, mostPicks, removable];
    if (differs($("sources"), sources)) {
      const chosen = $("sources").value;
      const names = sources.map((path) => path.split("/").at(-1));
      const labels = new Set(names).size === names.length ? names : sources;
      const options = sources.map((value, n) => h("option", { value }, labels[n]));
      fill($("sources"), h("option", { value: "", hidden: "" }, "Choose a source"), options);
      $("sources").value = sources.includes(chosen) ? chosen : "";
    }
    $("sources").hidden = $("searching").hidden = !sources.length;
    this.#draft = name;
    this.#drawPicks();
    // A save of the draft checks every sentence again. The reviewer keeps their place meanwhile.
    if (sentence?.verdict === "pending" && sentence.id === this.#sentence) return;
    this.#sentence = sentence?.id;
    this.#passages = sentence?.nearest ? [sentence.nearest, ...sentence.evidence] : (sentence?.evidence ?? []);
    if (!differs($("viewer"), [name, sourceStamps, sentence?.id, sentence?.verdict, this.#passages])) return;
    if (this.#passages.length) this.show(this.#passages[0]);
    else if (!files) this.#say("");
    else if (!sources.length) this.#say("This draft has no sources yet. Drop a file on the page to add one.");
    else if (sentence?.verdict === "pending") this.#say("Looking for a passage…");
    else this.#say(`${sentence ? "No passage goes with this sentence. " : ""}Choose a source or search them all, then click a passage to attach it.`);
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
      cells: marks.filter((p) => p.source === source).flatMap((p) => p.cells),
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
    if (start >= 0) (target?.querySelector(".meant") ?? target)?.scrollIntoView({ block: "center", inline: "nearest" });
    this.#drawPicks();
  }

  // An answer that comes after a later question is dropped. Until then the old view is veiled.
  async #load(route, query) {
    const turn = ++this.#turn;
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
    $("viewer").ariaBusy = "false";
    $("sources").value = "";
    fill($("paging"));
    fill($("viewer"), typeof content[0] === "string" ? h("p", { class: "empty" }, content) : content);
    this.#drawPicks();
  }

  async #search(words) {
    const found = await this.#load("search", { draft: this.#draft, words });
    if (!found) return;
    this.#say(hits(words, found, (p) => this.show(p, [p])));
    $("viewer").scrollTo(0, 0);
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
      if (!this.#entry) return;
      const units = this.#picked();
      if (!units.includes(unit) && picks(this.#entry) >= this.#most) return toast(`A decision takes at most ${this.#most} passages.`, true);
      this.#entry.picks[this.#place.source] = { sha256: this.#sha256, units: units.includes(unit) ? units.filter((n) => n !== unit) : [...units, unit] };
      keep();
      this.#drawPicks();
    };
    const keydown = (event) => event.key === "Enter" && pick();
    const own = { class: `unit${marked ? " marked" : ""}`, "data-unit": unit, "data-start": start, tabindex: 0 };
    return h(marked && tag === "span" ? "mark" : tag, { ...own, ...attributes, click: pick, keydown }, children);
  }

  // Those of the source on view. If it has changed, its numbers mean other passages now.
  #picked() {
    const own = this.#entry?.picks[this.#place?.source];
    return own && own.sha256 === this.#sha256 ? own.units : [];
  }

  #drawPicks() {
    for (const element of $("viewer").querySelectorAll(".unit")) {
      element.classList.toggle("picked", this.#picked().includes(Number(element.dataset.unit)));
    }
    const number = this.#entry ? picks(this.#entry) : 0;
    $("attaching").hidden = !number;
    const words = `${count(number, "passage")} of at most ${this.#most}, to go with your next decision`;
    if (differs($("picked"), words)) fill($("picked"), words);
    $("remove").hidden = !this.#removable.includes($("sources").value);
  }

  #text({ parts, earlier, later }) {
    const { source, marks } = this.#place;
    const more = (start, label) => start !== null && h("button", { class: "more", click: () => this.show({ source, start }, marks) }, label);
    const paragraph = ({ where, units }) => h("p", { "data-where": where }, units.map((item) => [this.#unit("span", item, {}, item.text), " "]));
    return h("div", { class: "text" }, more(earlier, "Earlier"), parts.map((part) => (part.rows ? grid(part, (...given) => this.#unit("tr", ...given)) : paragraph(part))), more(later, "Later"));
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

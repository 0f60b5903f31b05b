// The page's state, and drawing it.

import { drawClaim, drawUnsent } from "./claim.js";
import { $ } from "./dom.js";
import { drawDraft, reveal } from "./draft.js";
import { FILTERS, listed } from "./sentences.js";
import { SourceView } from "./source.js";
import { drawSummary } from "./summary.js";
import { allUnsent, filled, unsent } from "./unsent.js";

export const UNREAD = { version: -1, checking: true, activity: { label: "Reading the draft" } };

// `selected` is the last known form of that sentence. `writing` is what the reason's box shows.
export const page = { name: "", draft: UNREAD, selected: null, writing: null, filter: "all", undo: [], rewording: null, offline: false, commands: {} };
export const source = new SourceView();
export const sentences = () => page.draft.sentences ?? [];
export const byId = (id) => sentences().find((s) => s.id === id);
export const current = () => byId(page.selected?.id);
export const fileOf = (sentence) => page.draft.files.find((file) => file.name === sentence.file);

export function draw() {
  const sentence = current();
  // Words begun on a sentence that has since changed stay in the box, and wait for their writer.
  if (!page.writing || !filled(page.writing)) page.writing = sentence && unsent(page.name, sentence);
  const reason = page.writing?.reason ?? "";
  if ($("reason").value !== reason) $("reason").value = reason;
  drawSummary(page, page.commands);
  drawDraft(page, select);
  drawClaim(sentence, sentence && fileOf(sentence).editable, page.commands);
  drawUnsent(allUnsent(page.name).filter((entry) => !byId(entry.id)), page.commands);
  source.follow(page.name, page.draft, sentence, page.writing);
  $("offline").hidden = !page.offline;
  $("reword").hidden = !page.rewording;
  $("deciding").hidden = Boolean(page.rewording);
}

export function receive(draft, restarted = false) {
  if (draft.version <= page.draft.version && !restarted) return;
  const before = page.selected;
  const moved = draft.revision !== page.draft.revision;
  page.draft = draft;
  if (!current()) {
    const distance = (s) => Math.abs(s.start - before.start);
    const nearest = (list) => list.toSorted((a, b) => distance(a) - distance(b))[0];
    const own = sentences().filter((s) => s.file === before?.file);
    const heir = nearest(own.filter((s) => s.text === before.text)) ?? nearest(own);
    page.selected = heir ?? sentences().find(FILTERS.open.has) ?? sentences().find(listed) ?? before;
  }
  page.selected = current() ?? page.selected;
  draw();
  if (moved) reveal(current()?.key);
}

export function select(sentence = page.selected) {
  if (sentence?.id !== page.selected?.id) page.writing = null;
  page.selected = sentence;
  page.rewording = null;
  draw();
  reveal(current()?.key, true);
}

export function step(by, has = FILTERS[page.filter].has) {
  const all = by > 0 ? sentences() : sentences().toReversed();
  const at = all.indexOf(current());
  select([...all.slice(at + 1), ...all.slice(0, at + 1)].find(has));
}

// The page's state, and the commands that change it.

import { ask, send } from "./api.js";
import { drawClaim } from "./claim.js";
import { $, count, fill, h, toast } from "./dom.js";
import { drawDraft, reveal } from "./draft.js";
import { listen } from "./input.js";
import { FILTERS, listed, plainlySupported, STATES } from "./sentences.js";
import { SourceView } from "./source.js";
import { drawSummary } from "./summary.js";

const UNREAD = { version: -1, checking: true, activity: { label: "Reading the draft" } };
const page = { name: "", draft: UNREAD, selected: null, filter: "all", undo: [], rewording: null };
const source = new SourceView();
const sentences = () => page.draft.sentences ?? [];
const current = () => sentences().find((s) => s.key === page.selected);
const fileOf = (sentence) => page.draft.files.find((file) => file.name === sentence.file);
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

function draw() {
  const sentence = current();
  drawSummary(page, commands);
  drawDraft(page, select);
  drawClaim(sentence, sentence && fileOf(sentence).editable, commands);
  source.follow(page.name, page.draft, sentence);
  $("reword").hidden = !page.rewording;
  $("deciding").hidden = Boolean(page.rewording);
}

function receive(draft) {
  if (draft.version <= page.draft.version) return;
  const before = current();
  const moved = draft.revision !== page.draft.revision;
  page.draft = draft;
  if (moved) {
    // Sentences are numbered afresh, so find the same words, else what stands in their place.
    const nearest = (list) => list.toSorted((a, b) => Math.abs(a.start - before.start) - Math.abs(b.start - before.start))[0];
    const own = sentences().filter((s) => s.file === before?.file);
    const same = nearest(own.filter((s) => s.text === before.text)) ?? nearest(own);
    page.selected = (same ?? sentences().find(FILTERS.open.has) ?? sentences().find(listed))?.key;
  }
  draw();
  if (moved) reveal(page.selected);
}

function select(key) {
  if (key !== page.selected) $("reason").value = "";
  page.selected = key;
  page.rewording = null;
  draw();
  reveal(key, true);
}

function step(by, has = FILTERS[page.filter].has) {
  const all = by > 0 ? sentences() : sentences().toReversed();
  const at = all.findIndex((s) => s.key === page.selected);
  const next = [...all.slice(at + 1), ...all.slice(0, at + 1)].find(has);
  select(next?.key ?? page.selected);
}

async function change(route, body, query = {}) {
  const name = page.name;
  const answer = await send(route, { draft: name, ...query }, body);
  if (name === page.name) receive(answer.draft);
  return answer;
}

async function record(keys, action, more = {}) {
  const reviewer = $("reviewer").value;
  if (!reviewer.trim()) $("reviewer").focus();
  const { ids } = await change("decide", { revision: page.draft.revision, sentences: keys, action, reviewer, ...more });
  page.undo.push({ keys, revision: page.draft.revision, ids });
}

async function decide(action, more = {}) {
  if (!current()) return;
  await record([page.selected], action, { reason: $("reason").value, ...more });
  $("reason").value = "";
  toast(`${action === "note" ? "Noted" : STATES[action][0]}. U takes it back.`);
  if (action === "note") reveal(page.selected, true);
  else step(1, (s) => s.claim && !s.decision && FILTERS[page.filter].has(s));
}

async function edit(place, text) {
  const { back } = await change("edit", { ...place, text });
  page.undo.push({ back });
  select(page.selected);
  toast(`Saved ${place.file}. U takes it back.`);
}

const placeOf = (sentence, { start, end } = sentence) => ({ file: sentence.file, digest: fileOf(sentence).digest, start, end });
const retract = (ids) => change("undo", { ids, reviewer: $("reviewer").value });

const actions = {
  decide,
  step,
  retract,
  show: (passage) => void source.show(passage),
  retry: () => change("retry"),
  reattach: () => change("reattach"),
  filter(name) {
    page.filter = name;
    const has = FILTERS[name].has;
    select(current() && has(current()) ? page.selected : (sentences().find(has)?.key ?? page.selected));
  },
  async approveSupported() {
    const keys = sentences().filter(plainlySupported).map((s) => s.key);
    if (!keys.length) return toast("No supported claim is waiting.");
    await record(keys, "approve");
    toast(`Approved ${count(keys.length, "supported claim")}. U takes it back.`);
    if (current()?.decision) step(1, FILTERS.open.has);
  },
  async attach() {
    await decide("note", { attach: source.attachment });
    source.unpick();
  },
  async fix(n = 0) {
    const fix = current()?.fixes[n];
    if (fix) await edit(placeOf(current(), fix), fix.text);
  },
  note: () => $("reason").focus(),
  reword() {
    if (!current() || !fileOf(current()).editable) return;
    // The place is taken now, so that a file which changes while one types is not overwritten.
    page.rewording = placeOf(current());
    draw();
    $("wording").value = current().written;
    $("wording").focus();
  },
  saveWording: () => page.rewording && edit(page.rewording, $("wording").value),
  cancel() {
    source.unpick();
    select(page.selected);
  },
  async undo() {
    const last = page.undo.pop();
    if (!last) return toast("Nothing to undo. An earlier decision has its own Undo button.");
    await (last.back ? change("edit", last.back) : retract(last.ids));
    if (last.revision === page.draft.revision) select(last.keys[0]);
    toast("Undone.");
  },
  async addEvidence(file) {
    const answer = await change("evidence", file, { name: file.name });
    toast(`Added ${answer.source}.`);
  },
};

// Commands run in turn, so that keys pressed quickly each act on what the one before left.
// A failure drops those behind it, which were meant for a state that did not come about.
let queue = Promise.resolve();
let failures = 0;
const inTurn = (action) => (...given) => {
  const seen = failures;
  queue = queue
    .then(() => (seen === failures || action === actions.addEvidence) && action(...given))
    .catch((error) => {
      failures++;
      toast(error.message, true);
    });
  return queue;
};
const commands = Object.fromEntries(Object.entries(actions).map(([name, action]) => [name, inTurn(action)]));

let following;

async function open(name) {
  following?.abort();
  const { signal } = (following = new AbortController());
  Object.assign(page, { name, draft: UNREAD, selected: null, filter: "all", undo: [], rewording: null });
  draw();
  document.title = `${name} · dac review`;
  history.replaceState(null, "", `#${encodeURIComponent(name)}`);
  while (!signal.aborted) {
    try {
      const draft = await ask("draft", { draft: name, after: page.draft.version }, { signal });
      if (signal.aborted) return;
      $("offline").hidden = true;
      receive(draft);
      await pause(100 + sentences().length / 2);
    } catch (error) {
      if (signal.aborted) return;
      if (error.explained) toast(error.message, true);
      else $("offline").hidden = false;
      await pause(3000);
    }
  }
}

async function start() {
  const { drafts, reviewer } = await ask("drafts");
  $("reviewer").value = localStorage.reviewer || reviewer;
  $("reviewer").addEventListener("change", () => (localStorage.reviewer = $("reviewer").value));
  if (!drafts.length) throw new Error("No draft in this folder links any evidence. Run dac review with a draft's own path to add some.");
  const name = drafts.find((draft) => `#${encodeURIComponent(draft)}` === location.hash) ?? drafts[0];
  fill($("name"), drafts.length > 1 ? count(drafts.length, "draft") : name);
  fill($("drafts"), drafts.map((draft) => h("option", { value: draft, selected: draft === name }, draft)));
  $("drafts").hidden = drafts.length < 2;
  $("drafts").addEventListener("change", () => {
    open($("drafts").value);
    $("reading").focus();
  });
  listen(commands);
  open(name);
}

start().catch((error) => {
  document.body.classList.add("bare");
  fill($("draft"), h("p", { class: "empty", role: "alert" }, error.message));
});

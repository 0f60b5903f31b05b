// What a reviewer can do. Each action first gets what was on screen when it was asked for.

import { ask, send } from "./api.js";
import { $, agree, count, toast } from "./dom.js";
import { reveal } from "./draft.js";
import { byId, current, draw, fileOf, page, receive, select, sentences, source, step } from "./page.js";
import { reviewer } from "./reviewer.js";
import { FILTERS, live, plainlySupported, STATES } from "./sentences.js";
import { clear, keep, unsent } from "./unsent.js";

const ours = new Set(); // The decisions made in this tab, which its reviewer need not be shown.

async function change(route, body, query = {}) {
  const name = page.name;
  const answer = await send(route, { draft: name, ...query }, body);
  if (name === page.name) receive(answer.draft);
  return answer;
}

// `seen` are the sentences as they were on screen. The server refuses if it knows of more.
async function record(seen, action, more = {}) {
  const shown = seen.map((then) => {
    const now = byId(then.id);
    const decisions = live(now).filter((id) => ours.has(id) || live(then).includes(id));
    return [now.key, { decisions, verdict: then.verdict }];
  });
  const made = { reviewer: reviewer(), action };
  const asked = { revision: page.draft.revision, sentences: shown.map(([key]) => key), shown: Object.fromEntries(shown) };
  const undo = page.undo;
  const { ids } = await change("decide", { ...asked, ...made, ...more });
  for (const id of ids) ours.add(id);
  undo.push({ ...made, ids, sentence: seen[0].id });
}

async function decide(screen, action) {
  const sentence = current();
  if (!sentence) return;
  const ahead = sentence.id !== screen.sentence?.id;
  if (ahead && (screen.clicked || (["approve", "dismiss"].includes(action) && !plainlySupported(sentence)))) {
    throw new Error("This sentence had not been shown yet, so nothing was recorded on it.");
  }
  const entry = page.writing;
  if (entry.id !== sentence.id) throw new Error("What you wrote was for a sentence that has changed. Use it here, or discard it.");
  const attach = Object.entries(entry.picks).filter(([, { units }]) => units.length).map(([name, picks]) => ({ source: name, ...picks }));
  await record([ahead ? sentence : screen.sentence], action, { reason: entry.reason, attach });
  clear(entry);
  toast(`${action === "note" ? "Noted" : STATES[action][0]}. U takes it back.`);
  if (action === "note" || current()?.id !== sentence.id) select();
  else step(1, (s) => s.claim && !s.decision && FILTERS[page.filter].has(s));
}

// False if it was another's, and the reviewer thought better of it.
async function withdraw(ids, { reviewer: maker, action }) {
  const name = reviewer();
  const question = `Withdraw “${STATES[action][0]}” by ${maker}? The record will show that you did.`;
  if (name && maker !== name && !(await agree(question, "Withdraw"))) return false;
  const { undone } = await change("undo", { ids, reviewer: name });
  toast(undone.length ? "Undone." : "That had been withdrawn already, so nothing changed.");
  return true;
}

// `then` is the sentence as it was when the edit was begun, and `part` counts from its start.
async function edit(then, part, text) {
  const sentence = byId(then.id);
  if (sentence?.written !== then.written) throw new Error("That sentence has changed meanwhile, so it was left.");
  const [start, end] = [part.start, part.end].map((at) => at - then.start + sentence.start);
  const spot = { text: sentence.written, start: sentence.start, unique: !sentence.twin };
  const undo = page.undo;
  const { back } = await change("edit", { file: sentence.file, digest: fileOf(sentence).digest, start, end, text, spot });
  undo.push({ back });
  select();
  toast(`Saved ${sentence.file}. U takes it back.`);
}

async function remove(_, name) {
  await change("remove", { source: name });
  page.undo = page.undo.filter((done) => done.source !== name);
  toast(`Removed ${name}.`);
}

const actions = {
  decide,
  remove,
  step: (_, by) => step(by),
  show: (_, passage) => void source.show(passage),
  retry: () => change("retry"),
  reattach: () => change("reattach"),
  async showAttached(_, decision, at) {
    const passage = await ask("attached", { draft: page.name, decision, at });
    void source.show(passage, [passage]);
  },
  async retract(_, decision) {
    if (!(await withdraw([decision.id], decision))) return;
    for (const done of page.undo) done.ids &&= done.ids.filter((id) => id !== decision.id);
    page.undo = page.undo.filter((done) => done.ids?.length !== 0);
  },
  filter(_, name) {
    page.filter = name;
    const has = FILTERS[name].has;
    select(current() && has(current()) ? current() : sentences().find(has));
  },
  async approveSupported(screen) {
    const waiting = new Set(sentences().filter(plainlySupported).map((s) => s.id));
    const seen = screen.sentences.filter((s) => plainlySupported(s) && waiting.has(s.id));
    if (!seen.length) return toast("No supported claim is waiting.");
    await record(seen, "approve");
    toast(`Approved ${count(seen.length, "supported claim")}. U takes it back.`);
    if (current()?.decision) step(1, FILTERS.open.has);
  },
  async fix(screen, n = 0) {
    const sentence = screen.clicked ? screen.sentence : current();
    if (sentence?.fixes[n]) await edit(sentence, sentence.fixes[n], sentence.fixes[n].text);
  },
  note: () => $("reason").focus(),
  reword() {
    if (!current() || !fileOf(current()).editable) return;
    page.rewording = current();
    draw();
    $("wording").value = current().written;
    $("wording").focus();
  },
  saveWording: () => page.rewording && edit(page.rewording, page.rewording, $("wording").value),
  cancel: () => select(),
  adopt(_, entry) {
    const own = unsent(page.name, current());
    Object.assign(own, { reason: `${own.reason} ${entry.reason}`.trim(), picks: { ...entry.picks, ...own.picks } });
    actions.discard(_, entry);
    $("reason").focus();
  },
  discard(_, entry) {
    clear(entry);
    draw();
  },
  unpick() {
    page.writing.picks = {};
    keep();
    draw();
  },
  async undo(screen) {
    const last = page.undo.pop();
    if (!last) return toast("Nothing to undo. An earlier decision has its own Undo button.");
    try {
      if (last.source) return await remove(screen, last.source);
      if (last.back) {
        await change("edit", last.back);
        return toast("Undone.");
      }
      if (await withdraw(last.ids, last)) select(byId(last.sentence));
      else page.undo.push(last);
    } catch (error) {
      if (!error.explained) page.undo.push(last); // The server never heard of it.
      throw error;
    }
    reveal(current()?.key, true);
  },
  async addEvidence(_, file) {
    const answer = await change("evidence", file, { name: file.name });
    page.undo.push({ source: answer.source });
    toast(`Added ${answer.source}. U takes it back.`);
  },
};

// Commands run in turn, so that keys pressed quickly each act on what the one before left.
// A failure drops those behind it, which were meant for a state that did not come about.
let queue = Promise.resolve();
let failures = 0;
let clicked = false;
for (const type of ["click", "keydown"]) document.addEventListener(type, () => (clicked = type === "click"), true);

const inTurn = (action) => (...given) => {
  const screen = { name: page.name, sentence: current(), sentences: sentences(), clicked, failures };
  queue = queue
    .then(() => screen.name === page.name && (screen.failures === failures || action === actions.addEvidence) && action(screen, ...given))
    .catch((error) => {
      failures++;
      toast(error.message, true);
    });
  return queue;
};

export const commands = Object.fromEntries(Object.entries(actions).map(([name, action]) => [name, inTurn(action)]));

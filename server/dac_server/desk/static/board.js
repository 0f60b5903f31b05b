// The list of drafts.

import { showDetails } from "./details.js";
import { $, count, differs, fill, h } from "./review/dom.js";
import { sign } from "./review/sentences.js";
import { desk, edits, fileName, pageOf } from "./state.js";

const STANDINGS = {
  waiting: ["pending", "Waiting to be checked"],
  checking: ["pending", "Being checked"],
  incomplete: ["unchecked", "Check incomplete"],
  open: ["skipped", "Not signed off"],
  "signed-off": ["approve", "Signed off"],
};
const rows = new Map();

export function listenToBoard() {
  $("filter").addEventListener("input", () => drawBoard(desk.board));
}

export function drawBoard({ drafts, problems }) {
  const words = $("filter").value.trim().toLowerCase();
  const shown = drafts
    .filter(({ name, assigned }) => [name, ...assigned.map((person) => person.name)].some((text) => text.toLowerCase().includes(words)))
    .sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
  $("board").hidden = false;
  $("add-draft").hidden = !edits();
  $("filter").hidden = drafts.length < 8 && !words;
  $("drafts").hidden = !shown.length;
  $("no-drafts").hidden = shown.length > 0;
  const nothing = edits() ? "No drafts yet. Drop a Word, Markdown or LaTeX draft here, with its sources." : "No draft has been given to you yet.";
  fill($("no-drafts"), words ? "Nothing matches." : nothing);
  for (const draft of shown) draw(draft);
  if (differs($("draft-rows"), shown.map(({ name }) => name))) fill($("draft-rows"), shown.map(({ name }) => rows.get(name)));
  $("unlisted").hidden = !problems.length;
  if (differs($("problems"), problems)) fill($("problems"), problems.map((problem) => h("li", {}, problem)));
}

// A row keeps its link and its button, and with them the focus, while its figures change.
function draw(draft) {
  const { name, assigned, present, state, claims, done, errors, problem } = draft;
  if (!rows.has(name)) {
    const title = h("th", { scope: "row" }, h("a", { href: pageOf(name) }, fileName(name)), name.includes("/") && h("small", {}, name));
    const more = h("button", { "aria-label": `Manage ${name}`, click: () => showDetails(name) }, edits() ? "Manage" : "Files");
    if (!edits()) more.ariaLabel = `Files of ${name}`;
    rows.set(name, h("tr", {}, title, h("td"), h("td"), h("td"), h("td"), h("td", {}, more)));
  }
  if (!differs(rows.get(name), draft)) return;
  const [, who, open, progress, standing] = rows.get(name).children;
  const [mark, words] = STANDINGS[state];
  const checking = state === "checking";
  fill(who, assigned.map((person) => person.name).join(", ") || h("span", { class: "none" }, "Not assigned"), present.length > 0 && h("small", {}, `Here now: ${present.join(", ")}`));
  // Nought would be a pass, and nobody knows that until the check is whole.
  const none = ["open", "signed-off"].includes(state) ? "0 errors" : "Not known";
  fill(open, errors ? h("b", { class: "errors" }, count(errors, "error")) : h("span", { class: "none" }, none));
  const tally = `${done} of ${claims} ${checking ? "checked" : "signed off"}`;
  fill(progress, claims > 0 && [h("progress", { class: checking ? "pending" : "approve", value: done, max: claims, "aria-hidden": true }), h("small", {}, tally)]);
  fill(standing, h("span", { class: "standing" }, sign(mark), words), problem && h("small", { class: "problem" }, problem));
}

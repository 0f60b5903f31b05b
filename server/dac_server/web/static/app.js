// Starting the page, and following a draft on the server.

import { ask, rejoin } from "./api.js";
import { commands } from "./commands.js";
import { $, count, fill, h, toast } from "./dom.js";
import { joinDesk } from "./desk.js";
import { listen } from "./input.js";
import { draw, page, receive, sentences, UNREAD } from "./page.js";
import { askName } from "./reviewer.js";
import { keep } from "./unsent.js";

const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
let following;

async function open(name, resume) {
  following?.abort();
  const { signal } = (following = new AbortController());
  Object.assign(page, { name, draft: UNREAD, selected: null, writing: null, filter: "all", undo: [], rewording: null });
  draw();
  document.title = `${name} · dac review`;
  history.replaceState(null, "", `#${encodeURIComponent(name)}`);
  while (!signal.aborted) {
    // A server that has restarted counts its versions afresh.
    const afresh = page.offline;
    try {
      const draft = await ask("draft", { draft: name, after: afresh ? -1 : page.draft.version, at: page.selected?.start ?? 0 }, { signal });
      if (signal.aborted) return;
      page.offline = false;
      receive(draft, afresh);
      await pause(100 + sentences().length / 2);
    } catch (error) {
      if (signal.aborted) return;
      if ([401, 403].includes(error.status) && error.explained) return shut(error);
      if (error.explained) toast(error.message, true);
      else page.offline = true;
      draw();
      const restarted = error.run && error.run !== resume.run;
      if (restarted) await rejoin(resume, (resume.run = error.run));
      else await pause(error.explained ? 3000 : 1000);
    }
  }
}

async function start() {
  const { reviewer, resume, desk, drafts = [decodeURIComponent(location.hash.slice(1))] } = await ask("drafts");
  if (desk) joinDesk(reviewer, desk);
  else askName(reviewer);
  if (!drafts.length) throw new Error("No draft in this folder links any evidence. Run dac review with a draft's own path to add some.");
  const name = drafts.find((draft) => `#${encodeURIComponent(draft)}` === location.hash) ?? drafts[0];
  fill($("name"), drafts.length > 1 ? count(drafts.length, "draft") : name);
  fill($("drafts"), drafts.map((draft) => h("option", { value: draft, selected: draft === name }, draft)));
  $("drafts").hidden = drafts.length < 2;
  $("drafts").addEventListener("change", () => {
    open($("drafts").value, resume);
    $("reading").focus();
  });
  $("reason").addEventListener("input", () => {
    page.writing.reason = $("reason").value;
    keep();
  });
  listen((page.commands = commands));
  open(name, resume);
}

function shut(error) {
  const home = [401, 403].includes(error.status) && error.explained && h("a", { href: "/" }, "The desk");
  document.body.classList.add("bare");
  fill($("notices"));
  fill($("draft"), h("p", { class: "empty", role: "alert" }, error.message, " ", home));
}

start().catch(shut);

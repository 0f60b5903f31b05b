// The draft as a whole: progress, filters, problems, and what changed since the last review.

import { entry } from "./claim.js";
import { $, count, differs, fill, h, key } from "./dom.js";
import { added, changed, confirmed, FILTERS, plainlySupported, sign, signed } from "./sentences.js";

export function drawSummary({ draft, filter, offline }, commands) {
  const sentences = draft.sentences ?? [];
  drawProgress(draft, sentences.filter((s) => s.claim));
  drawStanding(draft, sentences, offline);
  const counts = Object.entries(FILTERS).map(([name, { has }]) => [name, sentences.filter(has).length]);
  if (differs($("filters"), [counts, filter])) {
    const offered = counts.filter(([name, number]) => number || name === filter);
    fill($("filters"), offered.map(([name, number]) => chip(name, number, name === filter, commands)));
  }
  const supported = sentences.filter(plainlySupported).length;
  $("approve-all").hidden = !supported;
  fill($("approve-all"), `Approve ${supported} supported`, key("⇧A"));
  const [lapsed, fresh] = [changed, added].map((has) => sentences.filter(has).length);
  const { error, problems = [], sourceChanges = {}, orphans = [], signedOff } = draft;
  if (differs($("notices"), [error, problems, sourceChanges, orphans, signedOff, lapsed, fresh])) {
    const open = $("notices").querySelector("details")?.open;
    fill(
      $("notices"),
      error && notice({ severity: "error", message: error }, commands),
      problems.map((problem) => notice(problem, commands)),
      signedOff && h("div", { class: "notice done" }, sign("approve"), h("p", {}, h("b", {}, "Signed off. "), "Every claim has a current approval or dismissal.")),
      changes(lapsed, fresh, Object.entries(sourceChanges), orphans, open, commands),
    );
  }
}

function drawStanding({ signedOff, checking, complete }, sentences, offline) {
  const open = sentences.filter((s) => s.claim && !s.decision && s.verdict !== "pending");
  const [errors, contradicted] = [sentences.filter(confirmed).length, open.filter((s) => s.verdict === "contradicted").length];
  const obstacles = [
    errors && count(errors, "confirmed error"),
    contradicted && `${contradicted} contradicted`,
    open.length > contradicted && `${open.length - contradicted} ${errors || contradicted ? "more " : ""}to review`,
    checking ? "still checking" : !complete && "the check is incomplete",
  ].filter(Boolean);
  const [state, words] = offline ? ["unchecked", "Not connected"] : signedOff ? ["approve", "Signed off"] : [errors ? "confirm" : "pending", "Not signed off"];
  const why = offline || signedOff ? "" : `: ${obstacles.join(", ")}`;
  if (differs($("standing"), [state, words, why])) fill($("standing"), sign(state), h("span", {}, h("b", {}, words), why));
}

function drawProgress(draft, claims) {
  const done = claims.filter(signed).length;
  const waiting = claims.filter((s) => s.verdict === "pending").length;
  let words = `${done} of ${count(claims.length, "claim")} signed off`;
  if (draft.checking) {
    const { label, fraction } = draft.activity ?? {};
    words = label ? `${label}${fraction ? ` (${Math.round(100 * fraction)}%)` : ""}…` : `Checking: ${waiting} to go…`;
  } else if (!draft.complete) words = claims.length ? `${words} · check incomplete` : "Nothing was checked";
  if (differs($("tally"), words)) fill($("tally"), words);
  $("bar").max = claims.length || 1;
  $("bar").value = draft.checking ? claims.length - waiting : done;
  $("bar").className = draft.checking ? "checking" : "";
}

function chip(name, number, pressed, commands) {
  const { label, sign: state } = FILTERS[name];
  const attributes = { class: "chip", "aria-pressed": String(pressed), click: () => commands.filter(name) };
  return h("button", attributes, state && sign(state), label, " ", h("b", {}, String(number)));
}

function notice({ code, severity, message }, commands) {
  const remedies = { "stray-log": ["Reattach", () => commands.reattach()], "no-evidence": ["Add evidence", () => $("files").click()] };
  const [label, click] = remedies[code] ?? (severity === "error" ? ["Try again", () => commands.retry()] : []);
  return h(
    "div",
    { class: `notice ${severity}`, role: severity === "error" && "alert" },
    sign(severity === "error" ? "unchecked" : "doubtful"),
    h("p", {}, message),
    label && h("button", { click }, label),
  );
}

function changes(lapsed, fresh, sources, orphans, open, commands) {
  const gone = new Set(orphans.map((decision) => decision.sentence)).size;
  const headlines = [
    lapsed && `${count(lapsed, "decision")} lapsed`,
    fresh && count(fresh, "new claim"),
    gone && `${count(gone, "reviewed sentence")} removed`,
    sources.length && `${count(sources.length, "source")} ${new Set(sources.map(([, how]) => how)).size > 1 ? "changed" : sources[0][1]}`,
  ].filter(Boolean);
  if (!headlines.length) return null;
  return h(
    "details",
    { class: "notice", open: Boolean(open) },
    h("summary", {}, h("b", {}, "Since the last review: "), headlines.join(", ")),
    lapsed > 0 && h("button", { click: () => commands.filter("changed") }, "Go through the lapsed decisions"),
    fresh > 0 && h("button", { click: () => commands.filter("added") }, "Go through the new claims"),
    h("ul", {}, sources.map(([name, how]) => h("li", {}, `${name} was ${how}.`))),
    h("ol", { class: "record" }, orphans.map((decision) => entry(decision, commands, true))),
  );
}

// The selected sentence: what the check found, what can be done, and what has been decided.

import { $, differs, fill, h, key, styled } from "./dom.js";
import { sign, STATES } from "./sentences.js";

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function drawClaim(sentence, editable, commands) {
  $("selected").hidden = !sentence;
  $("unselected").hidden = Boolean(sentence);
  if (!sentence) return;
  const { verdict, text, messages, fixes, evidence, skipped, decision, history } = sentence;
  if (differs($("finding"), [sentence.id, sentence.line, verdict, text, sentence.runs, messages, fixes, evidence, editable, decision?.action])) {
    const why = skipped ? `Passed over: ${skipped}. You can still decide on it.` : "";
    fill(
      $("finding"),
      h("h2", { class: verdict }, sign(verdict), STATES[verdict][0], decision && h("span", { class: `decided ${decision.action}` }, sign(decision.action), STATES[decision.action][0]), editable && h("small", {}, `line ${sentence.line}`)),
      h("p", { class: "said" }, styled(sentence.runs)),
      (messages.length ? messages : [why]).map((message) => message && h("p", { class: "message" }, message)),
      h(
        "div",
        { class: "buttons" },
        fixes.map((fix, n) => fixButton(fix, n, editable, commands)),
        evidence.length > 1 &&
          evidence.map((p) => h("button", { class: "quiet", title: p.quote, click: () => commands.show(p) }, p.where)),
      ),
    );
  }
  if (differs($("actions"), [verdict, editable])) {
    const button = (label, letter, click, more) =>
      h("button", { click, "aria-keyshortcuts": letter, ...more }, label, key(letter));
    const waiting = { disabled: verdict === "pending" };
    fill(
      $("actions"),
      button("Approve", "A", () => commands.decide("approve"), { ...waiting, class: verdict !== "contradicted" && "primary" }),
      button("Dismiss", "D", () => commands.decide("dismiss"), { ...waiting, title: "It is a false alarm" }),
      button("Confirm error", "C", () => commands.decide("confirm"), waiting),
      editable && button("Reword", "E", () => commands.reword()),
    );
  }
  if (differs($("record"), [decision, history])) {
    fill($("record"), [decision, ...history.toReversed()].map((item) => item && entry(item, commands)));
  }
}

// What was typed or picked for sentences that have since changed.
export function drawUnsent(entries, commands) {
  if (!differs($("stranded"), entries)) return;
  const item = (entry) =>
    h(
      "div",
      { class: "notice warning" },
      h("p", {}, entry.reason ? ["You wrote “", h("bdi", {}, entry.reason), "”"] : "You picked passages", " for a sentence that has changed: ", h("del", {}, entry.text)),
      h("button", { click: () => commands.adopt(entry) }, "Use it here"),
      h("button", { click: () => commands.discard(entry) }, "Discard"),
    );
  fill($("stranded"), entries.map(item));
}

function fixButton(fix, n, editable, commands) {
  const change = [h("del", {}, fix.old), " → ", h("ins", {}, fix.text)];
  if (!editable) return h("p", { class: "message" }, "Suggested fix: ", change);
  const attributes = { class: "fix", click: () => commands.fix(n) };
  return h("button", attributes, h("span", {}, "Fix ", change), n === 0 && key("F"));
}

export function entry(decision, commands, withSentence = false) {
  const { action, reviewer, time, reason, lapsed, withdrawn, diff, attachments } = decision;
  const attachment = ({ source, locator, quote, reading }, n) =>
    h(
      "blockquote",
      {},
      h("button", { class: "quoted", title: "Open it in the source", click: () => commands.showAttached(decision.id, n) }, quote, reading && h("small", {}, reading), h("cite", {}, [source.split("/").at(-1), locator].filter(Boolean).join(", "))),
    );
  return h(
    "li",
    { class: lapsed && "lapsed" },
    sign(withdrawn ? "withdrawn" : lapsed ? "changed" : action),
    h(
      "div",
      {},
      h("p", {}, h("b", {}, STATES[action][0]), " by ", h("bdi", {}, reviewer), h("time", { datetime: time }, TIME.format(new Date(time)))),
      reason && h("p", { class: "reason" }, reason),
      lapsed && h("p", { class: "why" }, withdrawn ? lapsed : `Lapsed. ${lapsed}`),
      diff && h("p", { class: "diff" }, diff.map(([tag, words]) => h(tag, {}, words))),
      withSentence && h("p", { class: "diff" }, h("del", {}, decision.sentence)),
      attachments.map(attachment),
    ),
    !withdrawn && h("button", { class: "quiet", "aria-label": `Undo: ${STATES[action][0]} by ${reviewer}`, click: () => commands.retract(decision) }, "Undo"),
  );
}

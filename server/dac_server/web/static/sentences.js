// What a sentence's verdict and decisions amount to, and the words and signs for them.

import { h } from "./dom.js";

export const STATES = {
  contradicted: ["Contradicted", "✕"],
  doubtful: ["Doubtful", "?"],
  unchecked: ["Unchecked", "!"],
  unsupported: ["Unsupported", "–"],
  supported: ["Supported", "✓"],
  pending: ["Being checked", "…"],
  skipped: ["Not checked", "·"],
  approve: ["Approved", "✓"],
  dismiss: ["Dismissed", "✓"],
  confirm: ["Error confirmed", "✕"],
  note: ["Note", "✎"],
  withdrawn: ["Withdrawn", "↶"],
  changed: ["Changed since it was reviewed", "↻"],
  added: ["New since the last review", "+"],
};

export const sign = (state) => h("span", { class: `sign ${state}`, "data-sign": STATES[state][1], "aria-hidden": true });

export const signed = (s) => ["approve", "dismiss"].includes(s.decision?.action);
export const confirmed = (s) => s.decision?.action === "confirm";
export const changed = (s) => !s.decision && s.history.some((d) => d.lapsed && !d.withdrawn && d.action !== "note");
export const added = (s) => Boolean(s.new) && s.claim && !s.decision && !changed(s);
export const noted = (s) => s.history.some((d) => d.action === "note" && !d.lapsed);
export const listed = (s) => s.claim || Boolean(s.decision) || s.history.length > 0;
export const live = (s) => [s.decision, ...s.history].filter((d) => d && !d.withdrawn).map((d) => d.id);

// A note or a confirmed error needs reading even when it has lapsed, so neither is passed in bulk.
export const plainlySupported = (s) => s.verdict === "supported" && !s.decision && !s.history.some((d) => ["note", "confirm"].includes(d.action));

const ofVerdict = (verdict) => ({ label: STATES[verdict][0], sign: verdict, has: (s) => s.verdict === verdict && !(verdict === "supported" && confirmed(s)) });

export const FILTERS = {
  all: { label: "All", has: listed },
  open: { label: "To review", has: (s) => (s.claim && !signed(s)) || confirmed(s) },
  confirmed: { label: "Errors confirmed", sign: "confirm", has: confirmed },
  ...Object.fromEntries(
    ["contradicted", "doubtful", "unchecked", "unsupported", "supported"].map((v) => [v, ofVerdict(v)]),
  ),
  changed: { label: "Changed", sign: "changed", has: changed },
  added: { label: "New", sign: "added", has: added },
};

export function described(s) {
  const states = [s.verdict, s.decision?.action, changed(s) && "changed", added(s) && "added", noted(s) && "note"];
  return states.filter(Boolean).map((state) => STATES[state][0]).join(", ");
}

// What a reviewer has typed or picked, and not yet recorded. It stays with its own sentence.

const kept = JSON.parse(sessionStorage.unsent ?? "{}");

export const picks = (entry) => Object.values(entry.picks).reduce((sum, { units }) => sum + units.length, 0);
export const filled = (entry) => Boolean(entry.reason.trim() || picks(entry));

// `reason` is the text in the box, and `picks` has `sha256` and `units` for each source.
export function unsent(draft, { id, text }) {
  return ((kept[draft] ??= {})[id] ??= { id, text, reason: "", picks: {} });
}

export const allUnsent = (draft) => Object.values(kept[draft] ?? {}).filter(filled);

export function keep() {
  const drafts = Object.keys(kept).map((draft) => [draft, Object.fromEntries(allUnsent(draft).map((entry) => [entry.id, entry]))]);
  sessionStorage.unsent = JSON.stringify(Object.fromEntries(drafts));
}

export function clear(entry) {
  Object.assign(entry, { reason: "", picks: {} });
  keep();
}

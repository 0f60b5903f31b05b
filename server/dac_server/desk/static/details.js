// One draft: who reviews it, its downloads and its versions.

import { address, ask, send } from "./review/api.js";
import { $, fill, h } from "./review/dom.js";
import { acting, desk, edits, fileName, when } from "./state.js";
import { offerUpload } from "./upload.js";

const HOW = { upload: "uploaded", edit: "edited on the page", folder: "changed in the folder" };

// In the dialog, which would hide a toast.
function tell(message, failed = false) {
  fill($("outcome"), message).className = failed ? "failed" : "";
}

const button = (label, act, more = {}) => h("button", { ...more, click: acting(() => (tell(""), act()), tell) }, label);

export async function showDetails(name) {
  const draft = desk.board.drafts.find((each) => each.name === name);
  const versions = h("ol");
  tell("");
  $("details").dataset.draft = name;
  fill($("details-title"), fileName(name));
  fill(
    $("details-body"),
    edits() && reviewers(draft),
    h("h3", {}, "Download"),
    h(
      "div",
      { class: "buttons" },
      /\.docx$/i.test(name) && button("Word copy with comments", () => download({ draft: name, kind: "word" })),
      button("Audit record", () => download({ draft: name, kind: "audit" })),
    ),
    draft.uploaded ? [h("h3", {}, "Versions"), versions] : h("p", { class: "hint" }, "This draft was put in the desk's folder by hand, and is changed there."),
    draft.uploaded && edits() && h(
      "div",
      { class: "buttons" },
      button("Upload a new version", () => ($("details").close(), offerUpload(name))),
      desk.board.fetch && button("Fetch cited web pages", () => fetchCited(name)),
    ),
  );
  $("details").showModal();
  try {
    fill(versions, (await ask("versions", { draft: name })).versions.toReversed().map((each) => version(name, each)));
  } catch (error) {
    tell(error.message, true);
  }
}

function reviewers({ name, assigned }) {
  const box = ({ id, name: person }) => {
    const change = acting(async ({ target }) => {
      try {
        await send("assign", { draft: name }, { person: id, given: target.checked });
      } catch (error) {
        target.checked = !target.checked;
        throw error;
      }
    }, tell);
    return h("label", { class: "choice" }, h("input", { type: "checkbox", checked: assigned.some((each) => each.id === id), change }), person);
  };
  return h("fieldset", {}, h("legend", {}, "Reviewers"), desk.board.people.map(box));
}

function version(draft, { number, how, by, time, files }) {
  const file = (name) => button(name, () => download({ draft, kind: "version", number, file: name }), { class: "quiet", "aria-label": `${name}, version ${number}` });
  return h("li", {}, h("b", {}, `${number}. `), files.map(file), h("small", {}, `${when(time)}, ${HOW[how]}${by && ` by ${by}`}`));
}

// Through a request, since a plain link would save a refusal as the file.
async function download(query) {
  const response = await fetch(address("download", query));
  if (!response.ok) throw new Error((await response.json().catch(() => null))?.error ?? "The desk cannot be reached.");
  const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  const link = h("a", { href: URL.createObjectURL(await response.blob()), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function fetchCited(draft) {
  tell("Fetching…");
  const { results } = await send("fetch", { draft });
  tell(results.join("\n") || "The draft cites no web address that lacks a file.");
}

// Choosing and sending a draft with its sources, or a new version of one.

import { ask } from "./review/api.js";
import { $, fill, h, toast } from "./review/dom.js";
import { desk, edits, fileName } from "./state.js";

const KINDS = [/\.docx$/i, /\.tex$/i, /\.(md|markdown|qmd|rmd|mdx)$/i, /\.te?xt$/i];
const LITTER = /^\.|^~\$|^(thumbs\.db|desktop\.ini)$/i;
const suffix = (name) => name.split(".").at(-1).toLowerCase();

// `of` is the draft that gets a new version. `picked` is whether the user has named the draft.
let form = null;

export function offerUpload(of = null) {
  form = { of, files: [], draft: null, picked: false, depths: new Map() };
  fill($("uploading-title"), of ? `A new version of ${fileName(of)}` : "Add a draft");
  fill($("uploading-hint"), of ? "Drop the corrected draft, new sources or both. Decisions that still hold stay, and the present version is kept." : "Drop a Word, Markdown or LaTeX draft with its sources, or their folder.");
  draw();
  $("uploading").showModal();
}

const mayBeDraft = (file) => (form.of ? suffix(file.name) === suffix(form.of) : KINDS.some((kind) => kind.test(file.name)));

// Sources are often Word files too, so this is only a first guess, which the user sees.
async function guess() {
  const stem = (name) => fileName(name).replace(/\.[^.]*$/, "").toLowerCase();
  const ranked = await Promise.all(
    form.files.filter(mayBeDraft).map(async (file) => {
      const head = /\.docx$/i.test(file.name) ? "" : await file.slice(0, 8000).text();
      const declared = /^evidence\s*:|\\documentclass/m.test(head) || (form.of && stem(file.name).includes(stem(form.of)));
      return { file, rank: 100 * !declared + 10 * form.depths.get(file) + KINDS.findIndex((kind) => kind.test(file.name)) };
    }),
  );
  return ranked.sort((a, b) => a.rank - b.rank)[0]?.file ?? null;
}

async function add(found) {
  for (const [file, depth] of found.filter(([file]) => !LITTER.test(file.name))) {
    form.files.push(file);
    form.depths.set(file, depth);
  }
  if (!form.picked) form.draft = await guess();
  draw();
}

function draw(refusal = "") {
  const item = (file) => {
    const change = ({ target }) => {
      const other = form.draft === file ? null : form.draft;
      Object.assign(form, { draft: target.value === "Draft" ? file : other, picked: true });
      draw();
    };
    const remove = () => {
      form.files = form.files.filter((each) => each !== file);
      if (form.draft === file) form.draft = null;
      draw();
    };
    const option = (role) => h("option", { selected: (role === "Draft") === (form.draft === file) }, role);
    return h(
      "li",
      {},
      h(form.draft === file ? "b" : "span", {}, file.name),
      mayBeDraft(file) ? h("select", { "aria-label": `Part played by ${file.name}`, change }, ["Draft", "Source"].map(option)) : h("span", { class: "hint" }, "Source"),
      h("button", { class: "quiet", "aria-label": `Leave out ${file.name}`, click: remove }, "✕"),
    );
  };
  fill($("chosen"), form.files.map(item));
  fill($("refusal"), refusal);
  fill($("upload"), "Upload and check").disabled = !form.files.length;
}

function refuseTooMuch(files) {
  const { files: most, upload, file: each } = desk.limits;
  const large = files.find(({ size }) => size > each);
  if (large) throw new Error(`${large.name} is past the limit of ${each / 1e6} MB. Split it.`);
  if (files.length > most || files.reduce((sum, { size }) => sum + size, 0) > upload) {
    throw new Error(`One upload takes at most ${most} files and ${upload / 1e6} MB. Add the rest as a new version.`);
  }
}

// On any failure the choice stays, to be put right and sent again.
async function upload() {
  const [body, { of, files, draft }] = [new FormData(), form];
  for (const file of files) body.append(file === draft ? "draft" : "sources", file, file.name);
  fill($("upload"), "Uploading…").disabled = true;
  try {
    refuseTooMuch(files);
    const { name, unused } = await ask(of ? "renew" : "upload", of ? { draft: of } : {}, { method: "POST", body });
    $("uploading").close();
    toast(unused.length ? `Saved, but not read as evidence: ${unused.join(", ")}.` : `${fileName(name)} is being checked.`, unused.length > 0);
    await desk.refresh();
  } catch (error) {
    draw(error.message);
    if (!$("uploading").open) toast(error.message, true);
  }
}

async function filesIn(entry, depth) {
  if (entry.isFile) return [[await new Promise((...ends) => entry.file(...ends)), depth]];
  const [reader, found] = [entry.createReader(), []];
  // A folder comes in batches, and the last is empty.
  for (let batch; !LITTER.test(entry.name) && (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const inner of batch) found.push(...(await filesIn(inner, depth + 1)));
  }
  return found;
}

export function listenToUploads() {
  if (!edits()) return;
  $("add-draft").addEventListener("click", () => offerUpload());
  $("choose").addEventListener("click", () => $("files").click());
  $("cancel-upload").addEventListener("click", () => $("uploading").close());
  $("upload").addEventListener("click", upload);
  $("files").addEventListener("change", () => {
    add(Array.from($("files").files, (file) => [file, 0]));
    $("files").value = "";
  });
  const withFiles = (type, act) =>
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      act(event);
    });
  withFiles("dragover", () => ($("drop").hidden = $("uploading").open));
  withFiles("dragleave", (event) => ($("drop").hidden ||= !event.relatedTarget));
  withFiles("drop", async ({ dataTransfer }) => {
    $("drop").hidden = true;
    const items = Array.from(dataTransfer.items).filter(({ kind }) => kind === "file");
    const found = items.map((item) => (item.webkitGetAsEntry() ? filesIn(item.webkitGetAsEntry(), 0) : [[item.getAsFile(), 0]]));
    if (!$("uploading").open) offerUpload($("details").open ? $("details").dataset.draft : null);
    $("details").close();
    await add((await Promise.all(found)).flat());
  });
}

// Keys, buttons and dropped files, as commands.

import { $, fill, h } from "./dom.js";

export function listen(commands) {
  // A field may have to wait its turn to open. Letters meant for it must not decide anything.
  let opening = false;
  const field = (open) => async () => {
    opening = true;
    await open();
    opening = false;
  };
  const keys = [
    [["j", "ArrowRight"], "J →", "Next sentence in the filter", () => commands.step(1)],
    [["k", "ArrowLeft"], "K ←", "Previous sentence", () => commands.step(-1)],
    [["a"], "A", "Approve", () => commands.decide("approve")],
    [["d"], "D", "Dismiss a false alarm", () => commands.decide("dismiss")],
    [["c"], "C", "Confirm the error", () => commands.decide("confirm")],
    [["n"], "N", "Write a note. Enter saves it; Ctrl+Enter approves with it as the reason", field(commands.note)],
    [["f"], "F", "Apply the fix", () => commands.fix()],
    [["e"], "E", "Reword the sentence", field(commands.reword)],
    [["u"], "U", "Undo", () => commands.undo()],
    [["A"], "⇧A", "Approve all supported claims", () => commands.approveSupported()],
    [["/"], "/", "Search the sources", () => $("words").focus()],
    [["?"], "?", "Show these keys", () => $("keys").showModal()],
  ];
  fill($("key-list"), keys.map(([, shown, meaning]) => [h("dt", {}, h("kbd", {}, shown)), h("dd", {}, meaning)]));

  document.addEventListener("keydown", (event) => {
    if (opening || document.querySelector("dialog[open]") || event.isComposing) return;
    if (event.key === "Escape") return commands.cancel();
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea, select")) return;
    // Caps Lock must not turn "approve" into "approve all", nor a held key approve a whole draft.
    const locked = event.key.length === 1 && event.getModifierState("CapsLock");
    const pressed = !locked ? event.key : event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
    const found = keys.findIndex(([names]) => names.includes(pressed));
    if (found < 0 || (event.repeat && found > 1)) return;
    event.preventDefault();
    keys[found][3]();
  });

  // The second click of a double click would land on the next claim, or the next entry.
  const single = (event) => {
    if (event.detail < 2 || !event.target.closest(":is(#claim, #notices, #attaching, dialog) button, #approve-all, #remove")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  document.addEventListener("click", single, true);

  const on = (id, type, act) =>
    $(id).addEventListener(type, (event) => {
      if (type === "submit") event.preventDefault();
      act(event);
    });
  const onEnter = (id, wanted, act) =>
    on(id, "keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing || !wanted(event)) return;
      event.preventDefault();
      act();
    });
  on("noting", "submit", () => ($("reason").value.trim() ? commands.decide("note") : $("reason").focus()));
  onEnter("reason", (event) => event.ctrlKey || event.metaKey, () => commands.decide("approve"));
  on("reword", "submit", () => commands.saveWording());
  onEnter("wording", (event) => !event.shiftKey, () => commands.saveWording());
  onEnter("reviewer", () => true, () => $("reading").focus());
  on("cancel-reword", "click", () => commands.cancel());
  on("approve-all", "click", () => commands.approveSupported());
  on("attach", "click", () => commands.decide("note"));
  on("unpick", "click", () => commands.unpick());
  on("remove", "click", () => commands.remove($("sources").value));
  on("enlarge", "click", () => ($("enlarge").ariaPressed = String(document.body.classList.toggle("enlarged"))));
  on("show-keys", "click", () => $("keys").showModal());
  on("add", "click", () => $("files").click());
  on("files", "change", () => {
    for (const file of $("files").files) commands.addEvidence(file);
    $("files").value = "";
  });

  const withFiles = (type, act) =>
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      act(event);
    });
  withFiles("dragover", () => ($("drop").hidden = false));
  withFiles("dragleave", (event) => ($("drop").hidden = !event.relatedTarget));
  withFiles("drop", (event) => {
    $("drop").hidden = true;
    for (const file of event.dataTransfer.files) commands.addEvidence(file);
  });
}

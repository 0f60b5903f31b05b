/** Which draft the commands, the status bar and the list of claims are about. */
import * as vscode from "vscode";
import { LANGUAGES, SCHEMES } from "./protocol";

function isDraft(document: vscode.TextDocument): boolean {
  return LANGUAGES.includes(document.languageId) && SCHEMES.includes(document.uri.scheme);
}

let latest: vscode.TextDocument | undefined;

/** The active one or, from the walkthrough, a preview or the log, the one that was last active. */
export function currentDraft(): vscode.TextDocument | undefined {
  const active = vscode.window.activeTextEditor?.document;
  if (active && SCHEMES.includes(active.uri.scheme)) latest = active;
  return latest && !latest.isClosed && isDraft(latest) ? latest : undefined;
}

export function requireDraft(): vscode.TextDocument {
  const draft = currentDraft();
  if (!draft) throw new Error("Open a Markdown, text or LaTeX draft first.");
  return draft;
}

export function requireFile(): vscode.TextDocument {
  const draft = requireDraft();
  if (draft.isUntitled) throw new Error("Save the draft first, in the folder where it belongs.");
  return draft;
}

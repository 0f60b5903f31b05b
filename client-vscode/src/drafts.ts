/** Which draft the commands, the status bar and the list of claims are about. */
import * as vscode from "vscode";
import { LANGUAGES, SCHEMES } from "./protocol";

function isDraft(document: vscode.TextDocument): boolean {
  return LANGUAGES.includes(document.languageId) && SCHEMES.includes(document.uri.scheme);
}

/** The active one or, from the walkthrough or the log, one that is in view. */
export function currentDraft(): vscode.TextDocument | undefined {
  const active = vscode.window.activeTextEditor?.document;
  if (active && SCHEMES.includes(active.uri.scheme)) return isDraft(active) ? active : undefined;
  return vscode.window.visibleTextEditors.map((editor) => editor.document).find(isDraft);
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

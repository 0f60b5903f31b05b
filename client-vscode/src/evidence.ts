/** Linking evidence with a file picker. */
import * as path from "node:path";
import * as vscode from "vscode";
import { requireFile } from "./drafts";
import type { Session } from "./session";

export async function pickEvidence(session: Session, folders: boolean): Promise<void> {
  const draft = requireFile().uri;
  const picked = await vscode.window.showOpenDialog({
    title: `Evidence for ${path.basename(draft.fsPath)}`,
    openLabel: "Link",
    defaultUri: vscode.Uri.joinPath(draft, ".."),
    canSelectFiles: !folders,
    canSelectFolders: folders,
    canSelectMany: true,
  });
  const link = (files: string[]) =>
    session.ask<{ outside: string[] } | null>("dac.linkEvidence", draft.toString(), ...files);
  const files = picked?.map((uri) => uri.fsPath) ?? [];
  const outside = files.length ? (await link(files))?.outside : undefined;
  if (!outside || !(await copyIn(draft, outside))) return;
  const inside = files.filter((file) => !outside.includes(file));
  if (inside.length) await link(inside);
  await session.ask("dac.check", draft.toString());
}

/** Whatever lies in the folder named after a draft is its evidence, with no link. */
async function copyIn(draft: vscode.Uri, files: string[]): Promise<boolean> {
  const name = `${path.parse(draft.fsPath).name}.evidence`;
  const names = files.map((file) => path.basename(file)).join(", ");
  const detail = `A draft can link only visible files in its own project. Copy ${names} into ${name}, beside the draft?`;
  if (
    !(await vscode.window.showInformationMessage(
      "Copy into the project?",
      { modal: true, detail },
      "Copy",
    ))
  ) {
    return false;
  }
  for (const file of files) {
    // A hidden copy would not be read.
    const copy = vscode.Uri.joinPath(draft, "..", name, path.basename(file).replace(/^\.+/, ""));
    if (await vscode.workspace.fs.stat(copy).then(Boolean, () => false)) {
      throw new Error(`${name} already has ${path.basename(copy.fsPath)}. Rename one of the two.`);
    }
    await vscode.workspace.fs.copy(vscode.Uri.file(file), copy, { overwrite: false });
  }
  return true;
}

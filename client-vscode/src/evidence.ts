/** Linking evidence with a file picker. */
import * as path from "node:path";
import * as vscode from "vscode";
import { requireFile } from "./drafts";
import type { Session } from "./session";

/** The files that lie outside the project, and the open folder that would hold them. */
interface Outside {
  outside: string[];
  workspace?: string;
}

const WIDEN = "Use the Workspace";
const COPY = "Copy";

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
  if (picked?.length) {
    await link(
      session,
      draft,
      picked.map((uri) => uri.fsPath),
    );
  }
}

async function link(session: Session, draft: vscode.Uri, files: string[]): Promise<void> {
  const ask = <T>(command: string, paths: string[]) =>
    session.ask<T>(command, draft.toString(), ...paths);
  const answer = await ask<Outside | null>("dac.linkEvidence", files);
  const choice = answer && (await choose(draft, answer));
  if (!answer || !choice) return;
  const done = await ask<boolean>(
    choice === WIDEN ? "dac.makeProject" : "dac.copyEvidence",
    answer.outside,
  );
  const rest = files.filter((file) => choice === WIDEN || !answer.outside.includes(file));
  if (done && rest.length) await link(session, draft, rest);
}

function choose(draft: vscode.Uri, { outside, workspace }: Outside) {
  const names = outside.map((file) => path.basename(file)).join(", ");
  const copy = `${names} into ${path.parse(draft.fsPath).name}.evidence, beside the draft`;
  const offer = workspace
    ? `Make ${path.basename(workspace)} the project, by adding a dac.toml, or copy ${copy}?`
    : `Copy ${copy}?`;
  return vscode.window.showInformationMessage(
    workspace ? "Make the workspace the project?" : "Copy into the project?",
    { modal: true, detail: `A draft can link only visible files in its own project. ${offer}` },
    ...(workspace ? [WIDEN, COPY] : [COPY]),
  );
}

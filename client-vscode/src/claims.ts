/** The list of the draft's claims by verdict, and the marks on supported sentences. */
import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";
import { currentDraft } from "./drafts";
import { GROUPS, type Claim, type Passage } from "./protocol";
import type { Session } from "./session";

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
const PAUSE = 150;

/** Labels and tooltips are plain strings, so a source's text stays text. */
type Row = Partial<vscode.TreeItem> & { children?: Row[] };

function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

function opening(uri: vscode.Uri, range: Range, viewColumn?: vscode.ViewColumn): vscode.Command {
  const options = { selection: toRange(range), viewColumn, preserveFocus: true };
  return { title: "Open", command: "vscode.open", arguments: [uri, options] };
}

function passageRow({ where, quote, location }: Passage): Row {
  return {
    label: quote,
    description: where,
    tooltip: `“${quote}”\n\n${where}`,
    iconPath: new vscode.ThemeIcon("quote"),
    command: opening(vscode.Uri.parse(location.uri), location.range, vscode.ViewColumn.Beside),
  };
}

function claimRow(claim: Claim, open: boolean): Row {
  const decisions = claim.decisions.map((label) => ({
    label,
    iconPath: new vscode.ThemeIcon("comment"),
  }));
  const nearest = claim.nearest && { ...claim.nearest, where: `nearest: ${claim.nearest.where}` };
  const passages = nearest ? [nearest, ...claim.passages] : claim.passages;
  const children = [...passages.map(passageRow), ...decisions];
  return {
    label: claim.text,
    tooltip: `${claim.text}\n\n${claim.message}`,
    command: opening(vscode.Uri.parse(claim.uri), claim.range),
    collapsibleState: children.length ? (open ? Expanded : Collapsed) : None,
    children,
  };
}

function rows(claims: Claim[]): Row[] {
  return GROUPS.flatMap(({ group, label, icon, color }) => {
    const members = claims.filter((claim) => claim.group === group);
    const flagged = ["contradicted", "confirmed", "doubtful"].includes(group);
    const row = {
      id: group,
      label,
      description: String(members.length),
      iconPath: new vscode.ThemeIcon(icon, new vscode.ThemeColor(color)),
      collapsibleState: Expanded,
      children: members.map((claim) => claimRow(claim, flagged)),
    };
    return members.length ? [row] : [];
  });
}

export function showClaims(session: Session): vscode.Disposable {
  let top: Row[] = [];
  let timer: NodeJS.Timeout | undefined;
  const changes = new vscode.EventEmitter<undefined>();
  const treeDataProvider: vscode.TreeDataProvider<Row> = {
    onDidChangeTreeData: changes.event,
    getTreeItem: (row) => Object.assign(new vscode.TreeItem(""), row),
    getChildren: (row) => (row ? row.children : top),
  };
  const view = vscode.window.createTreeView("dac.claimsView", { treeDataProvider });
  const mark = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("diffEditor.insertedLineBackground"),
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });

  const claimsOf = async (draft: vscode.TextDocument | undefined, parts = false) =>
    draft && session.statuses.has(draft.uri.toString())
      ? session.ask<Claim[]>("dac.claims", draft.uri.toString(), parts).catch(() => [])
      : [];

  const refresh = async () => {
    timer = undefined;
    if (view.visible) {
      const draft = currentDraft();
      const claims = await claimsOf(draft, true);
      top = rows(claims);
      view.message = draft && session.statuses.get(draft.uri.toString())?.problems.join("\n");
      changes.fire(undefined);
    }
    const wanted = vscode.workspace.getConfiguration("dac").get("markSupported");
    for (const editor of vscode.window.visibleTextEditors) {
      const version = editor.document.version;
      const claims = wanted ? await claimsOf(editor.document) : [];
      const backed = claims.filter(
        (claim) => claim.verdict === "supported" && claim.group !== "confirmed",
      );
      if (editor.document.version === version) {
        editor.setDecorations(
          mark,
          backed.map((claim) => toRange(claim.range)),
        );
      }
    }
  };
  const soon = () => (timer ??= setTimeout(() => void refresh(), PAUSE));

  return vscode.Disposable.from(
    view,
    mark,
    session.onChange(soon),
    view.onDidChangeVisibility(soon),
    vscode.window.onDidChangeActiveTextEditor(soon),
    vscode.window.onDidChangeVisibleTextEditors(soon),
    vscode.workspace.onDidChangeConfiguration(soon),
  );
}

/** The status bar item, and a notification for the one long wait: the model's download. */
import * as vscode from "vscode";
import { currentDraft } from "./drafts";
import { inert } from "./messages";
import { GROUPS, type Status } from "./protocol";
import type { Phase, Session } from "./session";

interface Look {
  view: string; // Picks the words that an empty list of claims shows.
  text: string;
  tooltip: string;
  command: string;
  alarm?: boolean;
}

const CLAIMS = "dac.claimsView.focus";
const STARTING: Look = {
  view: "checking",
  text: "$(loading~spin) dac",
  tooltip: "Starting",
  command: "dac.showLog",
};
const PHASES: Record<Exclude<Phase, "running">, Look> = {
  starting: STARTING,
  installing: { ...STARTING, text: "$(loading~spin) dac: setting up", tooltip: "Installing" },
  untrusted: {
    view: "untrusted",
    text: "$(shield) dac: off",
    tooltip: "Nothing is checked in Restricted Mode.",
    command: "workbench.trust.manage",
  },
  missing: {
    view: "missing",
    text: "$(cloud-download) dac: set up",
    tooltip: "The checker is not set up yet, so nothing is checked.",
    command: "dac.install",
    alarm: true,
  },
  stopped: {
    view: "stopped",
    text: "$(debug-disconnect) dac: stopped",
    tooltip: "Nothing is being checked. Click to restart.",
    command: "dac.restart",
    alarm: true,
  },
};

function look(status: Status): Look {
  const shown = GROUPS.filter(({ group }) => status.counts[group]);
  const counts = shown.map(({ group, icon }) => `  $(${icon}) ${status.counts[group]}`).join("");
  const lines = shown.map(({ group, label }) => `${label}: ${status.counts[group]}`);
  const tooltip = [...lines, ...status.problems].join("\n");
  const base = { view: status.state, tooltip, command: CLAIMS };
  if (status.state === "checking" && status.sources !== 0) {
    const doing =
      status.activity?.label ?? (status.pending ? `${status.pending} to check` : "checking");
    return { ...base, text: `$(loading~spin) dac: ${doing}${counts}` };
  }
  if (status.problems.length || status.counts.unchecked) {
    return { ...base, text: `dac: incomplete${counts}`, alarm: true };
  }
  if (status.unasked) {
    const tooltip = "It only links other pages, so it is not checked against them until you ask.";
    return {
      view: "stale",
      text: `$(refresh) dac: check now${counts}`,
      tooltip,
      command: "dac.checkNow",
    };
  }
  if (!status.sources) {
    const text = `$(link) dac: link evidence${counts}`;
    const tooltip = "With no evidence, only calculations are checked.";
    return { view: "noEvidence", text, tooltip, command: "dac.pickEvidence" };
  }
  if (status.state === "stale") {
    return { ...base, text: `$(refresh) dac: check now${counts}`, command: "dac.checkNow" };
  }
  return { ...base, text: counts ? `dac${counts}` : "dac: no claims" };
}

export function showStatus(session: Session): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "dac";
  const download = new Download();
  const update = () => {
    const draft = currentDraft();
    const status = draft && session.statuses.get(draft.uri.toString());
    const now = session.phase === "running" ? status && look(status) : PHASES[session.phase];
    void vscode.commands.executeCommand("setContext", "dac.view", now?.view ?? "noDraft");
    void vscode.commands.executeCommand("setContext", "dac.running", session.phase === "running");
    download.show([...session.statuses.values()].find((each) => each.activity)?.activity);
    if (!draft || !now) {
      item.hide();
      return;
    }
    const { text, tooltip, command } = now;
    const backgroundColor = now.alarm && new vscode.ThemeColor("statusBarItem.warningBackground");
    Object.assign(item, { text, tooltip, command, backgroundColor: backgroundColor || undefined });
    item.show();
  };
  return vscode.Disposable.from(
    item,
    session.onChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
  );
}

class Download {
  private progress: vscode.Progress<{ message: string; increment: number }> | undefined;
  private end: (() => void) | undefined;
  private percent = 0;

  show(activity: Status["activity"] | undefined): void {
    if (!activity || !/^(Downloading|Converting) /.test(activity.label)) {
      this.end?.();
      [this.progress, this.end, this.percent] = [undefined, undefined, 0];
      return;
    }
    if (!this.end) {
      const ended = new Promise<void>((resolve) => (this.end = resolve));
      const options = { title: "dac", location: vscode.ProgressLocation.Notification };
      void vscode.window.withProgress(options, (progress) => {
        this.progress = progress;
        return ended;
      });
    }
    const increment = Math.max((activity.fraction ?? 0) * 100 - this.percent, 0);
    this.percent += increment;
    this.progress?.report({ message: inert(activity.label), increment });
  }
}

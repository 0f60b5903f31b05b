/** The extension finds and starts the server, and shows what it says. It checks nothing itself. */
import * as vscode from "vscode";
import type { ExecuteCommandSignature } from "vscode-languageclient";
import { showClaims } from "./claims";
import { requireDraft } from "./drafts";
import { Environment } from "./environment";
import { pickEvidence } from "./evidence";
import { cause, complain } from "./messages";
import { addOcr, offerOcr } from "./ocr";
import { ReviewPages } from "./review";
import { Session } from "./session";
import { needsRestart } from "./settings";
import { showStatus } from "./status";

const PROMPTS: Record<string, vscode.InputBoxOptions | undefined> = {
  approve: { title: "Approve this sentence", placeHolder: "Why, if you like: confirmed by phone" },
  note: {
    title: "Leave a note",
    validateInput: (note) => (note.trim() ? null : "Write something."),
  },
};

let running: Session | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("dac", { log: true });
  const session = (running = new Session(new Environment(context, log), log, withPrompts));
  const pages = new ReviewPages(log);
  const commands: Record<string, () => unknown> = {
    pickEvidence: () => pickEvidence(session, false),
    pickEvidenceFolder: () => pickEvidence(session, true),
    checkNow: () => session.ask("dac.check", requireDraft().uri.toString()),
    openReview: () => pages.open(session.program),
    toggleSupported: () => {
      const settings = vscode.workspace.getConfiguration("dac");
      return settings.update("markSupported", !settings.get("markSupported"), true);
    },
    showLog: () => {
      log.show();
    },
    addOcr: () => addOcr(session, log),
    restart: () => session.restart(),
    install: async () => {
      if (session.phase === "running") {
        void vscode.window.showInformationMessage("dac is set up and running.");
      } else if (session.phase !== "installing") {
        await session.install();
      }
    },
  };
  const start = async () => {
    await session.restart();
    if (session.phase !== "missing") return;
    const offer =
      "dac needs to set up its checker. This downloads Python packages into a folder of its own.";
    if (await vscode.window.showInformationMessage(offer, "Set Up")) {
      await vscode.commands.executeCommand("dac.install");
    }
  };
  context.subscriptions.push(
    log,
    pages,
    showStatus(session),
    showClaims(session),
    offerOcr(session),
    ...Object.entries(commands).map(([name, command]) =>
      vscode.commands.registerCommand(`dac.${name}`, async () => {
        try {
          await command();
        } catch (error) {
          complain(cause(error));
        }
      }),
    ),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) =>
      session.tellVisible(textEditor),
    ),
    vscode.workspace.onDidGrantWorkspaceTrust(start),
    vscode.workspace.onDidChangeConfiguration((change) =>
      needsRestart(change) ? start() : change.affectsConfiguration("dac") && session.reconfigure(),
    ),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      session.forget(uri);
    }),
  );
  void start();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

/** Asks for what the protocol cannot: a file, or a line of text. */
async function withPrompts(
  command: string,
  values: unknown[],
  next: ExecuteCommandSignature,
): Promise<unknown> {
  if (command === "dac.linkEvidence") return vscode.commands.executeCommand("dac.pickEvidence");
  const prompt = command === "dac.decide" ? PROMPTS[String(values.at(-1))] : undefined;
  if (!prompt) return next(command, values);
  const reason = await vscode.window.showInputBox(prompt);
  return reason === undefined ? undefined : next(command, [...values, reason]);
}

/** The language client: starting it, stopping it, and what it last heard about each draft. */
import * as os from "node:os";
import * as vscode from "vscode";
import { LanguageClient, State, type Middleware } from "vscode-languageclient/node";
import type { Environment } from "./environment";
import { locate } from "./locate";
import { cause, complain } from "./messages";
import { LANGUAGES, SCHEMES, type Status } from "./protocol";
import * as settings from "./settings";

export type Phase = "untrusted" | "missing" | "installing" | "starting" | "running" | "stopped";

export class Session {
  phase: Phase = "starting";
  program: string | undefined;
  readonly statuses = new Map<string, Status>();
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onChange = this.changes.event;
  private client: LanguageClient | undefined;
  private turn = Promise.resolve();

  constructor(
    private readonly own: Environment,
    private readonly log: vscode.LogOutputChannel,
    private readonly executeCommand: Middleware["executeCommand"],
  ) {}

  restart(): Promise<void> {
    this.turn = this.turn.then(async () => {
      try {
        await this.stop();
        await this.start();
      } catch (error) {
        this.enter("stopped");
        complain(`dac did not start. ${cause(error)}`, {
          "Open Settings": ["workbench.action.openSettings", "dac.path"],
          "Show Log": ["dac.showLog"],
        });
      }
    });
    return this.turn;
  }

  async install(): Promise<void> {
    this.enter("installing");
    if (await this.own.install()) await this.restart();
    else this.enter(vscode.workspace.isTrusted ? "missing" : "untrusted");
  }

  forget(uri: vscode.Uri): void {
    if (this.statuses.delete(uri.toString())) this.changes.fire();
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // It ends the process itself if there is no answer.
    await client?.dispose().catch((error: unknown) => {
      this.log.warn(cause(error));
    });
  }

  /** Has the server ask for its settings again. */
  async reconfigure(): Promise<void> {
    await this.turn;
    if (this.client?.isRunning()) {
      await this.client.sendNotification("workspace/didChangeConfiguration", { settings: {} });
    }
  }

  /** What is on screen is checked first. */
  async tellVisible({ document, visibleRanges }: vscode.TextEditor): Promise<void> {
    const [uri, first, last] = [document.uri.toString(), visibleRanges[0], visibleRanges.at(-1)];
    if (first && last && this.statuses.has(uri) && this.client?.isRunning()) {
      const range = this.client.code2ProtocolConverter.asRange(first.union(last));
      await this.client.sendNotification("dac/visible", { uri, range });
    }
  }

  /** Runs one of the server's commands. */
  async ask<T>(command: string, ...values: unknown[]): Promise<T> {
    await this.turn;
    if (!this.client?.isRunning())
      throw new Error("dac is not running. Click it in the status bar.");
    return this.client.sendRequest("workspace/executeCommand", { command, arguments: values });
  }

  private async start(): Promise<void> {
    this.enter(vscode.workspace.isTrusted ? "starting" : "untrusted");
    if (!vscode.workspace.isTrusted) return;
    this.program = await locate(this.own, this.log);
    if (!this.program) {
      this.enter("missing");
      return;
    }
    const client = (this.client = this.connect(this.program));
    client.onNotification("dac/status", (status: Status) => {
      // One may still be on its way when its draft is closed.
      if (!vscode.workspace.textDocuments.some(({ uri }) => uri.toString() === status.uri)) return;
      const known = this.statuses.has(status.uri);
      this.statuses.set(status.uri, status);
      if (!known)
        for (const editor of vscode.window.visibleTextEditors) void this.tellVisible(editor);
      this.changes.fire();
    });
    client.onDidChangeState(({ newState }) => {
      if (this.client !== client) return;
      const stopped = newState !== State.Starting && newState !== State.Running;
      this.enter(stopped ? "stopped" : newState === State.Running ? "running" : "starting");
    });
    await client.start();
  }

  private connect(command: string): LanguageClient {
    const options = { cwd: os.homedir(), env: settings.environment() };
    const client = new LanguageClient(
      "dac",
      "dac",
      { command, args: ["lsp"], options },
      {
        documentSelector: SCHEMES.flatMap((scheme) =>
          LANGUAGES.map((language) => ({ scheme, language })),
        ),
        outputChannel: this.log,
        middleware: {
          executeCommand: this.executeCommand,
          // VS Code shows these right above the hover, which has the whole quotation.
          handleDiagnostics: (uri, diagnostics, next) => {
            for (const related of diagnostics.flatMap((each) => each.relatedInformation ?? [])) {
              related.message = "the passage";
            }
            next(uri, diagnostics);
          },
          workspace: {
            configuration: ({ items }) =>
              items.map(({ scopeUri }) =>
                settings.forDraft(scopeUri ? vscode.Uri.parse(scopeUri) : undefined),
              ),
          },
        },
      },
    );
    client.registerFeature({
      fillClientCapabilities(capabilities) {
        capabilities.experimental = { dacStatus: true };
        // The status bar item shows progress.
        capabilities.window = { ...capabilities.window, workDoneProgress: false };
      },
      initialize: () => undefined,
      getState: () => ({ kind: "static" }),
      clear: () => undefined,
    });
    return client;
  }

  private enter(phase: Phase): void {
    this.phase = phase;
    if (phase !== "running") this.statuses.clear();
    this.changes.fire();
  }
}

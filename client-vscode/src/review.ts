/** The review page: one `dac review` a draft, for as long as the window is open. */
import { spawn, type ChildProcess } from "node:child_process";
import * as path from "node:path";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import { requireFile } from "./drafts";
import * as settings from "./settings";

export class ReviewPages {
  private readonly pages = new Map<string, { child: ChildProcess; url: Promise<string> }>();

  constructor(private readonly log: vscode.LogOutputChannel) {}

  async open(program: string | undefined): Promise<void> {
    if (!program) throw new Error("dac is not running. Click it in the status bar.");
    const draft = requireFile();
    // The page reads the file, not the buffer.
    if (draft.isDirty && !(await draft.save())) return;
    const page = this.pages.get(draft.fileName) ?? this.start(program, draft.fileName);
    const url = await page.url;
    if (vscode.env.uiKind === vscode.UIKind.Desktop) {
      await vscode.env.openExternal(vscode.Uri.parse(url));
      return;
    }
    // In a browser, VS Code would go through its port proxy, which the page turns away.
    const message = `The review page is at ${url} on the machine that runs dac.`;
    if (await vscode.window.showInformationMessage(message, "Copy Address")) {
      await vscode.env.clipboard.writeText(url);
    }
  }

  dispose(): void {
    for (const { child } of this.pages.values()) child.kill();
  }

  private start(program: string, file: string) {
    const options = { cwd: path.dirname(file), env: settings.environment() };
    const child = spawn(program, ["review", file, "--no-open"], options);
    let last = "";
    createInterface(child.stderr).on("line", (line) => {
      this.log.info((last = line));
    });
    const url = new Promise<string>((resolve, reject) => {
      createInterface(child.stdout).on("line", (line) => {
        const address = /http:\/\/\S+/.exec(line);
        if (address) resolve(address[0]);
      });
      child.on("error", reject).on("close", () => {
        this.pages.delete(file);
        reject(new Error(`The review page did not start. ${last}`));
      });
    });
    this.pages.set(file, { child, url });
    return { child, url };
  }
}
